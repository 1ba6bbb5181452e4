"""Newton's equations at an interior point: their directions, and how far those can be followed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from symcert.exact.column import Array
from symcert.solvers.planes.cuts import evaluated, summed

if TYPE_CHECKING:
    from symcert.solvers.planes.interior import InteriorPoint

_GIVE = 0.62
"""As a power of the rounding unit; 1e-10 in doubles. No cut grows stiffer than 1 over this, or the weights would be
rounded away beside it. With more give, the last steps converge slowly."""
_DAMPING = 8
"""Rounding units of its own diagonal that are added to a system which may be singular, as under the quantile loss."""
_OVERRUN = 1000
"""Among very many cuts, a few would always cut a step short. One in so many may be overrun, and is then put back."""
_WORTH_OVERRUNNING, _LONGEST_OVERRUN = 0.8, 0.9
"""None is overrun for a step that could have had that share of its length anyway, and no such step counts as full."""
_PROBES = 4
"""Random right sides from which the leverages are estimated, each to within a factor of about two."""


@dataclass(frozen=True)
class Direction:
    values: Array
    forces: Array
    multipliers: Array  # of the sides, and then of the cuts
    slacks: Array


class Newton:
    """The linearised optimality conditions, reduced to the unknowns and factorised once."""

    def __init__(self, state: InteriorPoint) -> None:
        self.state, terms, mu, count = state, state.terms, state.multipliers, state.count
        self.multipliers, self.slacks = np.append(state.distances, mu), np.append(state.side_slacks, state.slacks)
        give = state.epsilon**_GIVE
        masses = np.maximum(state.masses(state.sites, state.coefficients), mu)
        self.stiffness = mu / (state.slacks + give * mu / masses)
        self.loose = evaluated(state.sites, state.coefficients, state.values) + state.slacks
        # A term's force changes by its softened stiffness times the change of its excess, plus a push.
        softness = self._by_term(state.side_slacks / state.distances) + ~terms.curved * give / state.weights[terms.at]
        share = 1 / (terms.curved + terms.stiffnesses * softness)
        self.softened = share * terms.stiffnesses
        reach = state.excess() + self._by_term(terms.signs * state.side_slacks)
        self.unmet = self.softened * reach - share * terms.curved * state.forces
        extra = state.weights - terms.masses
        self.held_back = extra * (state.values[:count] - state.numbers.y[:count])
        weights, damping = extra + summed(terms.at, self.softened, count), _DAMPING * state.epsilon
        if len(terms.owners):
            entries = (state.coefficients * state.coefficients * self.stiffness[:, None]).ravel()
            weights += damping * (weights + summed(state.sites.ravel(), entries, len(state.values))[:count])
        self.solve = state.numbers.factorise(weights, state.sites, state.coefficients, self.stiffness)
        for c, z in enumerate(terms.covariates):
            pull = self.softened * z
            row = np.append(summed(terms.at, pull, count), (terms.covariates[: c + 1] * pull).sum(axis=1))
            self.solve = _bordered(self.solve, row[:-1], row[-1], damping**_GIVE * 1e-4)

    def _by_term(self, amounts: Array) -> Array:
        return summed(self.state.terms.owners, amounts, len(self.state.forces))

    def displacement(self, push: Array) -> Array:
        """How far these forces move the values. Those that are fixed stay."""
        count, first, values = self.state.count, self.state.first_coefficient, np.zeros_like(push)
        found = self.solve(np.append(push[:count], push[first:]))
        values[:count], values[first:] = found[:count], found[count:]
        return values

    def towards(self, change: Array) -> Direction:
        """The step that meets the linear conditions and changes each multiplier · slack by `change`."""
        state, terms, count = self.state, self.state.terms, self.state.count
        wanted, sides = change / self.multipliers, len(state.distances)
        push, term_push = self.stiffness * (self.loose + wanted[sides:]), self.unmet
        if sides:
            term_push = term_push + self.softened * self._by_term(terms.signs * wanted[:sides])
        right = -state.imbalance(state.forces + term_push, state.multipliers + push)
        right[:count] -= self.held_back
        values = self.displacement(right)
        forces = self.softened * state.along(values) + term_push
        of_cuts = self.stiffness * evaluated(state.sites, state.coefficients, values) + push
        multipliers = np.append(terms.signs * forces[terms.owners], of_cuts)
        return Direction(values, forces, multipliers, (change - self.slacks * multipliers) / self.multipliers)

    def products(self, move: Direction, length: float) -> Array:
        return np.asarray((self.multipliers + length * move.multipliers) * (self.slacks + length * move.slacks))

    def falls(self, move: Direction, margin: float) -> Array:
        """For each side and cut, 1 over the length at which its multiplier or slack is down to that fraction."""
        relative = np.minimum(move.multipliers / self.multipliers, move.slacks / self.slacks)
        return np.asarray(-relative.astype(float) / (1 - margin))

    def longest(self, move: Direction, margin: float) -> float:
        """At most 1, and leaving every multiplier and slack that fraction of its size, but for a few it overruns."""
        falls, sides, leeway = self.falls(move, margin), len(self.state.distances), self.state.leeway
        spared = (len(falls) - sides) // _OVERRUN if leeway and leeway.may_overrun else 0
        careful = 1 / max(1, falls.max())
        if not spared:
            return float(careful)
        # A side's distance is tied to its force, and so cannot be put back.
        bold = 1 / max(falls[:sides].max(initial=1), np.partition(falls[sides:], -1 - spared)[-1 - spared])
        return float(careful if careful > _WORTH_OVERRUNNING * bold else min(bold, _LONGEST_OVERRUN))

    def leverages(self) -> Array:
        """About each cut's share of all the stiffness along it. The other cuts can replace one with a small share."""
        state, noise = self.state, np.random.default_rng(len(self.slacks))
        responses = []
        for signs in noise.choice([-1, 1], (_PROBES, len(state.slacks))):
            push = state.imbalance(0 * state.forces, np.sqrt(self.stiffness) * signs)
            responses.append(evaluated(state.sites, state.coefficients, self.displacement(push)))
        stiffness_without_give = (self.multipliers / self.slacks)[len(state.distances) :]
        return np.asarray(np.mean(np.square(responses), axis=0) * stiffness_without_give)


def _bordered(solve: Callable[[Array], Array], edge: Array, corner: float, damping: float) -> Callable[[Array], Array]:
    """The solver of a symmetric system with one more row and column, which may depend on the others."""
    response = solve(edge)
    pivot = abs(corner - edge @ response) + damping * corner or 1

    def bordered(right: Array) -> Array:
        last = (right[-1] - response @ right[:-1]) / pivot
        return np.append(solve(right[:-1]) - response * last, last)

    return bordered
