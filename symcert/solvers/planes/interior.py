"""A primal-dual interior-point method, on a pool of cuts that may change between steps."""

from dataclasses import dataclass

import numpy as np

from symcert.exact.column import Array, Index
from symcert.solvers.planes.cuts import evaluated, surrounding
from symcert.solvers.planes.doubles import Doubles
from symcert.solvers.planes.wide import Hulled

CORRECTORS = 4
HEAVIER = 30
GIVE = 0.62  # as a power of the rounding unit


@dataclass(frozen=True)
class Direction:
    heights: Array
    multipliers: Array
    slacks: Array


class InteriorPoint:
    """Minimises the loss subject to Σ coefficients · heights[sites] + slack = 0 for each cut.

    The barrier would fling light points far off, so they count as HEAVIER × gap until their own weight is more.
    """

    def __init__(self, numbers: Doubles | Hulled) -> None:
        self.numbers, self.heights = numbers, numbers.y.copy()
        self.weights = np.ones(len(numbers.weights))
        self.codes = np.random.default_rng(0).integers(2**62, size=len(numbers.y))
        self.sites = np.empty((0, numbers.bases.shape[1] + 1), np.intp)
        self.coefficients = np.empty(self.sites.shape, self.heights.dtype)
        self.multipliers = self.slacks = np.empty(0, self.heights.dtype)

    def adopt(self, numbers: Hulled) -> None:
        """Go on in other numbers, without the cuts that only seemed true."""
        cuts, true = surrounding(numbers.hull.sites, self.sites)
        self.keep(true)
        self.numbers, m = numbers, len(self.weights)
        self.coefficients = numbers.ratios(cuts.coefficients, cuts.coefficients[:, :1])
        self.multipliers, self.slacks = numbers.ratios(self.multipliers, 1), numbers.ratios(self.slacks, 1)
        self.heights = np.append(numbers.ratios(self.heights[:m], 1), numbers.y[m:])

    @property
    def epsilon(self) -> float:
        return 0.5**self.numbers.bits

    @property
    def gap(self) -> float:
        """The mean product of multiplier and slack. Raises FloatingPointError on a breakdown, or an empty pool."""
        total = float((self.multipliers * self.slacks).sum())
        if not 1e-300 < total < 1e100:
            raise FloatingPointError
        return total / len(self.slacks)

    def masses(self, sites: Index, coefficients: Array) -> Array:
        """For each cut, the multiplier that would move its value by 1."""
        lightness = np.zeros(len(self.heights))
        lightness[: len(self.weights)] = 1 / self.weights
        return 1 / evaluated(sites, coefficients.astype(float) ** 2, lightness)

    def firmness(self) -> Array:
        """Tends to infinity for an active cut and to 0 for an inactive one."""
        return np.asarray(self.multipliers / self.slacks / self.masses(self.sites, self.coefficients), float)

    def unseen(self, sites: Index, coefficients: Array) -> Array:
        """Which cuts are neither in the pool nor repeats, by a hash of their centres and supports."""
        sites, support = np.vstack([self.sites, sites]), np.vstack([self.coefficients, coefficients]) != 0
        first = np.zeros(len(sites), bool)
        first[np.unique(evaluated(sites, support, self.codes) + sites[:, 0], return_index=True)[1]] = True
        return first[len(self.sites) :]

    def add(self, sites: Index, coefficients: Array, slacks: Array, gap: float) -> None:
        self.sites = np.concatenate([self.sites, sites])
        self.coefficients = np.concatenate([self.coefficients, coefficients])
        self.slacks = np.concatenate([self.slacks, slacks])
        self.multipliers = np.concatenate([self.multipliers, gap / slacks])

    def keep(self, chosen: Array) -> None:
        self.sites, self.coefficients = self.sites[chosen], self.coefficients[chosen]
        self.multipliers, self.slacks = self.multipliers[chosen], self.slacks[chosen]

    def step(self) -> float:
        """Mehrotra's predictor and corrector, then Gondzio's correctors while they help. Returns the step's length."""
        mu, s, gap = self.multipliers, self.slacks, self.gap
        self.weights = np.maximum(self.numbers.weights, np.minimum(self.weights, HEAVIER * gap))
        newton = _Newton(self)
        move = newton.towards(-mu * s)
        length = self._longest(move, 1e-9)
        shrinkage = float(self._products(move, length).mean()) / gap
        target = gap * max(shrinkage**3, self.epsilon**0.75, 1e-24)
        margin = min(0.01, (target / gap) ** 0.5)
        change = target - mu * s - length * move.multipliers * move.slacks
        move = newton.towards(change)
        length = self._longest(move, margin)
        for _ in range(CORRECTORS):
            if length > 0.9:
                break
            hoped = min(1, 1.5 * length + 0.2)
            products = self._products(move, hoped)
            change = change + np.maximum(products.clip(target / 10, 10 * target) - products, -10 * target) / hoped
            other = newton.towards(change)
            if (longer := self._longest(other, margin)) < length:
                break
            move, length = other, longer
        self.heights += length * move.heights
        self.multipliers, self.slacks = mu + length * move.multipliers, s + length * move.slacks
        return length

    def _products(self, move: Direction, length: float) -> Array:
        return np.asarray((self.multipliers + length * move.multipliers) * (self.slacks + length * move.slacks))

    def _longest(self, move: Direction, margin: float) -> float:
        """At most 1, and leaving every multiplier and slack that fraction of its size."""
        fall = min((move.multipliers / self.multipliers).min(), (move.slacks / self.slacks).min())
        return 1 / max(1, -float(fall) / (1 - margin))


class _Newton:
    """The linearised optimality conditions, reduced to the heights and factorised once."""

    def __init__(self, state: InteriorPoint) -> None:
        self.state, mu = state, state.multipliers
        # A proximal term caps a cut's stiffness, or the weights would be rounded away beside it.
        give = state.epsilon**GIVE * mu / np.maximum(state.masses(state.sites, state.coefficients), mu)
        self.stiffness = mu / (state.slacks + give)
        self.solve = state.numbers.factorise(state.weights, state.sites, state.coefficients, self.stiffness)
        self.residuals = state.weights * (state.heights - state.numbers.y)[: len(state.weights)]
        self.excess = evaluated(state.sites, state.coefficients, state.heights) + state.slacks

    def towards(self, change: Array) -> Direction:
        """The step that meets the linear conditions and changes each multiplier · slack by `change`."""
        state, m = self.state, len(self.residuals)
        push = self.stiffness * (self.excess + change / state.multipliers)
        outflow, heights = np.zeros((2, len(state.heights)), state.heights.dtype)
        np.add.at(outflow, state.sites.ravel(), (state.coefficients * (state.multipliers + push)[:, None]).ravel())
        heights[:m] = self.solve(-self.residuals - outflow[:m])
        multipliers = self.stiffness * evaluated(state.sites, state.coefficients, heights) + push
        return Direction(heights, multipliers, (change - state.slacks * multipliers) / state.multipliers)
