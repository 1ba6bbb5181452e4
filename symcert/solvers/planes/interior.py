"""A primal-dual interior-point method for the objective's terms, on a pool of cuts that may change between steps.

A cut has a multiplier and a slack. So has each side of a term: its distance, which is how far the force is from that
limit, stands for the multiplier, and its slack is how far the excess has gone past the place where the limit is
reached. With u the forces and t the excesses, the optimality conditions are

    the forces and the cuts' multipliers balance on each unknown,
    u = stiffness × (t + Σ sign × slack) for a curved term, and 0 = t + Σ sign × slack for one that jumps,
    each multiplier times its slack is 0.
"""

from dataclasses import dataclass

import numpy as np

from symcert.exact.column import Array, Index
from symcert.solvers.planes.cuts import evaluated, summed
from symcert.solvers.planes.newton import Direction, Newton
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.shape import Numbers

_CORRECTORS = 2
"""Each costs a solve, which is cheap beside the factorisation. More than these rarely lengthen a step."""
_PUT_BACK = 0.3
"""The share of its old size that an overrun multiplier or slack keeps. The next step makes up for the difference."""
_LEAST_KEPT = 0.05
"""Of a multiplier, when the forces are rebalanced. One that falls so far takes little part in the next step."""
_HEAVIER = 30
"""The barrier would fling light points far off, so they count as this times the gap until their own weight is more."""


@dataclass(frozen=True)
class Leeway:
    """What a search within a gap may do. Each of its short cuts would spoil the hint for an exact solve."""

    least_total: float
    """No step aims at a smaller total gap."""
    may_overrun: bool


class InteriorPoint:
    """A cut is Σ coefficients · values[sites] + slack = 0. The sides start with products of about `gap`.

    The bounds on the heights are tightened by the `margin`.
    """

    def __init__(self, objective: Objective, numbers: Numbers, gap: float, margin: float) -> None:
        self.objective, self.numbers, self.terms = objective, numbers, objective.in_floats(numbers, margin)
        terms, self.count, self.first_coefficient = self.terms, objective.shape.count, len(numbers.y)
        self.values = np.append(numbers.y, 0 * terms.covariates[:, 0])
        self.aim = self.values
        """Where the last step would have ended if nothing had cut it short."""
        self.weights = np.maximum(terms.masses, 1)
        self.leeway: Leeway | None = None
        """None in a search for the exact optimum."""
        self.codes = np.random.default_rng(0).integers(2**62, size=len(numbers.y))
        self.sites = np.empty((0, 0), np.intp)
        self.coefficients = np.empty(self.sites.shape, self.values.dtype)
        self.multipliers = self.slacks = np.empty(0, self.values.dtype)
        # A force starts at 0, or beside a limit if that is 0 or the excess is far beyond it.
        reached = terms.curved[terms.owners] * terms.limits / np.maximum(terms.stiffnesses[terms.owners], 1e-100)
        beyond = np.maximum(terms.signs * (reached - self.excess()[terms.owners]), 0)
        beside = terms.limits + terms.signs * gap / (gap**0.5 + beyond)
        moved = (terms.limits == 0) | ((beyond > 2) & (terms.signs * beside < 0))
        self.forces = 0 * terms.targets
        self.forces[terms.owners[moved]] = beside[moved]
        self.distances = terms.signs * (self.forces[terms.owners] - terms.limits)
        self.side_slacks = np.maximum(gap / self.distances, beyond)

    def adopt(self, numbers: Numbers) -> None:
        """Go on in other numbers, without the cuts that only seemed true."""
        cuts, true = self.objective.shape.exactly(self.sites, self.signs())
        self.keep(true)
        self.numbers, self.terms = numbers, self.objective.in_floats(numbers)
        self.coefficients = cuts.in_floats(numbers.ratios)
        for name in "values", "forces", "distances", "side_slacks", "multipliers", "slacks":
            setattr(self, name, numbers.ratios(getattr(self, name), 1))
        self.values[self.count : self.first_coefficient] = numbers.y[self.count :]

    @property
    def epsilon(self) -> float:
        return 0.5**self.numbers.bits

    @property
    def heights(self) -> Array:
        """The values of the sites."""
        return self.values[: self.first_coefficient]

    @property
    def total_gap(self) -> float:
        return float((self.multipliers * self.slacks).sum() + (self.distances * self.side_slacks).sum())

    @property
    def gap(self) -> float:
        """The mean product of multiplier and slack. Raises FloatingPointError on a breakdown, or if there is none."""
        if not 1e-300 < (total := self.total_gap) < 1e100:
            raise FloatingPointError
        return total / (len(self.slacks) + len(self.side_slacks))

    def signs(self) -> Index:
        return np.where(self.coefficients[:, :1] < 0, -1, 1).ravel()

    def along(self, values: Array) -> Array:
        """The excesses without their targets."""
        found: Array = values[self.terms.at]
        for z, coefficient in zip(self.terms.covariates, values[self.first_coefficient :]):
            found = found + z * coefficient
        return found

    def excess(self) -> Array:
        return np.asarray(self.along(self.values) - self.terms.targets)

    def imbalance(self, forces: Array, multipliers: Array) -> Array:
        """What these add up to on each value."""
        total = summed(self.sites.ravel(), (self.coefficients * multipliers[:, None]).ravel(), len(self.values))
        np.add.at(total, self.terms.at, forces)
        total[self.count : self.first_coefficient] = 0
        total[self.first_coefficient :] = (self.terms.covariates * forces).sum(axis=1)
        return total

    def masses(self, sites: Index, coefficients: Array) -> Array:
        """For each cut, the multiplier that would move its value by 1."""
        lightness = np.zeros(len(self.values))
        lightness[: self.count] = 1 / self.weights
        return 1 / evaluated(sites, coefficients.astype(float) ** 2, lightness)

    def firmness(self) -> Array:
        """A cut's multiplier over its slack, in its own units. It tends to infinity if it is active, and else to 0."""
        return np.asarray(self.multipliers / self.slacks / self.masses(self.sites, self.coefficients), float)

    def side_firmness(self) -> Array:
        """The same for each side. It tends to 0 if the force reaches that limit."""
        weights = self.weights[self.terms.at[self.terms.owners]]
        return np.asarray(self.distances / self.side_slacks / weights, float)

    def unseen(self, sites: Index, coefficients: Array) -> Array:
        """Which cuts are neither in the pool nor repeats, by a hash of their first sites and their signs."""
        pool = self.sites.reshape(-1, sites.shape[1]), self.coefficients.reshape(-1, sites.shape[1])
        sites, coefficients = np.vstack([pool[0], sites]), np.vstack([pool[1], coefficients])
        hashes = evaluated(sites, coefficients != 0, self.codes) + np.where(coefficients[:, 0] > 0, sites[:, 0], -1)
        first = np.zeros(len(sites), bool)
        first[np.unique(hashes, return_index=True)[1]] = True
        return first[len(self.sites) :]

    def add(self, sites: Index, coefficients: Array, slacks: Array, gap: float) -> None:
        self.sites = np.concatenate([self.sites.reshape(-1, sites.shape[1]), sites])
        self.coefficients = np.concatenate([self.coefficients.reshape(-1, sites.shape[1]), coefficients])
        self.slacks = np.concatenate([self.slacks, slacks])
        self.multipliers = np.concatenate([self.multipliers, gap / slacks])

    def keep(self, chosen: Array) -> None:
        self.sites, self.coefficients = self.sites[chosen], self.coefficients[chosen]
        self.multipliers, self.slacks = self.multipliers[chosen], self.slacks[chosen]

    def step(self) -> tuple[float, Newton]:
        """Mehrotra's predictor and corrector, then Gondzio's correctors while they help.

        Returns the step's length, and the equations that it solved.
        """
        gap = self.gap
        self.weights = np.maximum(self.terms.masses, np.minimum(self.weights, _HEAVIER * gap))
        if self.objective.shape.has_equalities:
            self.values[self.count] = gap / _HEAVIER
        newton = Newton(self)
        mu, s = newton.multipliers, newton.slacks
        move = newton.towards(-mu * s)
        length = newton.longest(move, 1e-9)
        shrinkage = float(newton.products(move, length).mean()) / gap
        enough = min(self.leeway.least_total / self.total_gap, 1) if self.leeway else 0
        target = gap * max(shrinkage**3, self.epsilon**0.75, 1e-24, enough)
        margin = min(0.01, (target / gap) ** 0.5)
        change = target - mu * s - length * move.multipliers * move.slacks
        move = newton.towards(change)
        length = newton.longest(move, margin)
        for _ in range(_CORRECTORS):
            if length > 0.9:
                break
            hoped = min(1, 1.5 * length + 0.2)
            products = newton.products(move, hoped)
            change = change + np.maximum(products.clip(target / 10, 10 * target) - products, -10 * target) / hoped
            other = newton.towards(change)
            if (longer := newton.longest(other, margin)) < length:
                break
            move, length = other, longer
        if not np.isfinite(float(move.values.sum() + move.multipliers.sum())):
            raise FloatingPointError
        self.aim = self.values + move.values
        mu, s = _moved(mu, length * move.multipliers, margin), _moved(s, length * move.slacks, margin)
        self._take(move, length, mu, s)
        return length, newton

    def rebalance(self, gap: float) -> None:
        """A step that only balances the forces, by the least relative change of the multipliers. It spoils the rest."""
        self.slacks = gap / self.multipliers
        newton, sides = Newton(self), len(self.distances)
        move = newton.towards(np.append(np.zeros(sides), -self.multipliers * newton.loose))
        length = 1 / max(1, newton.falls(move, _LEAST_KEPT)[:sides].max(initial=0))
        mu, s = newton.multipliers + length * move.multipliers, newton.slacks.copy()
        mu[sides:] = np.maximum(mu[sides:], _LEAST_KEPT * self.multipliers)
        s[:sides] += length * move.slacks[:sides]
        self._take(move, length, mu, s)

    def _take(self, move: Direction, length: float, multipliers: Array, slacks: Array) -> None:
        """End a step with these multipliers and slacks: those of the sides, and then those of the cuts."""
        self.values, self.forces = self.values + length * move.values, self.forces + length * move.forces
        self.distances, self.multipliers = np.split(multipliers, [len(self.distances)])
        self.side_slacks, self.slacks = np.split(slacks, [len(self.distances)])


def _moved(amounts: Array, changes: Array, margin: float) -> Array:
    """Those that the step overran are put back."""
    moved = amounts + changes
    return np.where(moved < amounts * margin / 2, amounts * _PUT_BACK, moved)
