"""A primal-dual interior-point method in floats, on a pool of cuts that changes as it runs."""

from dataclasses import dataclass

import numpy as np
import qdldl
from scipy import sparse

from symcert.exact.column import Index
from symcert.solvers.planes.cuts import on_points
from symcert.solvers.planes.integers import Floats, Mask
from symcert.solvers.planes.sites import Sketch

REGULARISATION = 1e-10  # caps the stiffness of a cut, or the weights would be lost beside it
CORRECTORS = 2


@dataclass(frozen=True)
class Direction:
    heights: Floats
    multipliers: Floats
    slacks: Floats


class InteriorPoint:
    """Minimises the loss subject to Σ coefficients · heights[sites] + slack = 0 for each cut."""

    def __init__(self, sketch: Sketch) -> None:
        self.y, self.weights = sketch.y, sketch.weights
        self.heights = sketch.y.copy()
        self.sites = np.empty((0, len(sketch.frame) + 1), np.intp)
        self.coefficients = np.empty(self.sites.shape)
        self.multipliers, self.slacks = np.empty(0), np.empty(0)

    @property
    def gap(self) -> float:
        """The mean product of multiplier and slack."""
        return float((self.multipliers * self.slacks).sum() / max(len(self.slacks), 1))

    def masses(self) -> Floats:
        """How hard each cut is to move. Multipliers are kept in this unit, so that light points count as much."""
        lightness = np.concatenate([1 / self.weights, np.zeros(len(self.y) - len(self.weights))])
        return np.asarray(1 / np.einsum("nj,nj->n", self.coefficients**2, lightness[self.sites]))

    def values(self, sites: Index, coefficients: Floats) -> Floats:
        """Positive where a cut is violated."""
        values: Floats = np.einsum("nj,nj->n", coefficients, self.heights[sites])
        return values

    def add(self, sites: Index, coefficients: Floats, slacks: Floats, gap: float) -> None:
        self.sites = np.concatenate([self.sites, sites])
        self.coefficients = np.concatenate([self.coefficients, coefficients])
        self.slacks = np.concatenate([self.slacks, slacks])
        self.multipliers = np.concatenate([self.multipliers, gap / slacks])

    def keep(self, chosen: Mask) -> None:
        self.sites, self.coefficients = self.sites[chosen], self.coefficients[chosen]
        self.multipliers, self.slacks = self.multipliers[chosen], self.slacks[chosen]

    def step(self, least_gap: float) -> None:
        """Mehrotra's predictor and corrector, then Gondzio's correctors while they lengthen it."""
        mu, s, gap = self.multipliers, self.slacks, self.gap
        newton = _Newton(self)
        move = newton.towards(-mu * s)
        length = self._longest(move)
        target = max(gap * (self._products(move, length).mean() / gap) ** 3, least_gap)
        change = target - mu * s - length * move.multipliers * move.slacks
        move = newton.towards(change)
        length = self._longest(move)
        for _ in range(CORRECTORS):
            if length > 0.9:
                break
            hoped = min(1, 1.5 * length + 0.2)
            products = self._products(move, hoped)
            centring = products.clip(target / 10, 10 * target) - products
            change = change + np.maximum(centring, -10 * target) / hoped
            other = newton.towards(change)
            if self._longest(other) < length:
                break
            move, length = other, self._longest(other)
        self.heights[: len(self.weights)] += length * move.heights
        self.multipliers, self.slacks = mu + length * move.multipliers, s + length * move.slacks

    def _products(self, move: Direction, length: float) -> Floats:
        return (self.multipliers + length * move.multipliers) * (self.slacks + length * move.slacks)

    def _longest(self, move: Direction) -> float:
        fall = min((move.multipliers / self.multipliers).min(), (move.slacks / self.slacks).min())
        return float(1 / max(1, -fall / 0.99))


class _Newton:
    """The linearised optimality conditions, reduced to the heights and factorised once."""

    def __init__(self, state: InteriorPoint) -> None:
        m, self.mu, self.s = len(state.weights), state.multipliers, state.slacks
        self.stiffness = self.mu / (self.s + REGULARISATION * self.mu)
        self.a = on_points(state.sites, state.coefficients, m)
        self.transpose = on_points(state.sites, state.coefficients * state.masses()[:, None], m).T
        stiff = on_points(state.sites, state.coefficients * self.stiffness[:, None], m)
        self.factors = qdldl.Solver(self.transpose @ stiff + sparse.diags_array(state.weights, format="csc"))
        self.imbalance = state.weights * (state.heights - state.y)[:m] + self.transpose @ self.mu
        self.excess = state.values(state.sites, state.coefficients) + self.s

    def towards(self, change: Floats) -> Direction:
        """The step that clears both residuals and changes multiplier · slack by `change`."""
        push = self.stiffness * (self.excess + change / self.mu)
        heights = self.factors.solve(-self.imbalance - self.transpose @ push)
        multipliers = self.stiffness * (self.a @ heights) + push
        return Direction(heights, multipliers, (change - self.s * multipliers) / self.mu)
