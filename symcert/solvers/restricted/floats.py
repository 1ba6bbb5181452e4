"""The best fit with given knots or blocks, in floats."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq
from scipy import sparse

from symcert.exact.column import Array, Column, Index
from symcert.solvers.barrier import FloatTerms, minimise
from symcert.solvers.restricted.restriction import Guess, Restriction
from symcert.solvers.rounding import to_float, to_floats, to_sparse_floats
from symcert.solvers.terms import Terms

_CLEARLY = 1e-4
"""A constraint is tight if its slack is less than this times its multiplier. One in doubt is better kept."""


@dataclass(frozen=True)
class Found:
    """A restriction and its best fit. `residuals` and `forces` have an array for each `Terms`.

    The guess is for covariates less their `centres`, since floats could not tell one far from 0 from a constant.
    """

    restriction: Restriction
    guess: Guess
    heights: Array
    coefficients: Array
    centres: list[fmpq]
    residuals: list[Array]
    forces: list[Array]
    loss: float


class InFloats:
    """All the terms in one list, in units that make a typical residual and a typical force 1.

    The bounds on heights are tightened by `margin`, in those units.
    """

    def __init__(self, terms: list[Terms], restriction: Restriction, margin: float) -> None:
        rows = terms[0]
        self.origin = _middle(rows.targets) if restriction.has_constants else fmpq(0)
        self.ends = np.cumsum([len(part) for part in terms])
        self.points = np.concatenate([part.points for part in terms])
        targets = [to_floats(part.targets - self.origin) for part in terms]
        self.height_unit = _typical(targets[0])
        strength = max(self._strength(part) for part in terms)
        self.force_unit = _typical(to_floats(rows.weights)) * strength or 1.0  # which may have underflowed
        margins = margin * ~_pinned(terms, len(restriction.cells))
        converted = [self._converted(part, target, margins[part.points]) for part, target in zip(terms, targets)]
        self.targets, self.compliances, self.low, self.high = map(np.concatenate, zip(*converted))
        covariates = np.zeros((len(self.points), len(rows.covariates)))
        losses = sum(not part.are_bounds for part in terms)
        may_centre = restriction.has_constants and losses == len(terms)  # centring shifts the heights
        self.centres = [_middle(z) if may_centre else fmpq(0) for z in rows.covariates]
        for c, (z, centre) in enumerate(zip(rows.covariates, self.centres)):
            covariates[: losses * len(rows), c] = np.tile(to_floats(z - centre), losses)
        self.covariates = sparse.csr_array(covariates)

    def _strength(self, terms: Terms) -> float:
        """The force of a unit weight at a typical residual."""
        if terms.are_bounds:
            return 0
        low, high = terms.ramp.float_limits()
        compliance = to_float(terms.ramp.compliance)
        return min(high - low, self.height_unit / compliance if compliance else np.inf)

    def _converted(self, terms: Terms, targets: Array, margins: Array) -> tuple[Array, Array, Array, Array]:
        """The targets, the compliances and the two limits, as `FloatTerms` has them."""
        weights, (low, high) = to_floats(terms.weights) / self.force_unit, terms.ramp.float_limits()
        inward = -terms.side * margins if terms.are_bounds else 0
        compliances = to_float(terms.ramp.compliance) / (weights * self.height_unit)
        return targets / self.height_unit + inward, compliances, low * weights, high * weights

    def best(self, restriction: Restriction, near: Array) -> Found:
        """The best restricted fit, given the heights of one that is near it."""
        chosen = restriction.likely(near)
        constraints, constants = to_sparse_floats(restriction.constraints), to_floats(restriction.constants)
        while True:
            found = self._best_under(restriction, chosen)
            violated = np.flatnonzero(constraints @ found.guess.values + constants > 0)
            if np.isin(violated, chosen).all():
                return found
            chosen = np.union1d(chosen, np.union1d(violated, restriction.likely(found.heights)))

    def _best_under(self, restriction: Restriction, chosen: Index) -> Found:
        """The best fit under the chosen constraints alone."""
        constraints, basis = to_sparse_floats(restriction.constraints)[chosen], _basis(restriction)
        sizes = abs(constraints).max(axis=1).toarray().ravel() if len(chosen) else np.empty(0)
        scaled = sparse.diags_array(1 / sizes) @ constraints, to_floats(restriction.constants[chosen]) / sizes
        terms = self._with_the_shape(restriction, basis, *scaled)
        point, feasible = minimise(terms)
        residuals = terms.targets - terms.matrix @ point.values
        loss = point.forces @ (residuals - terms.compliances * point.forces / 2) if feasible else np.inf
        own, constrained = slice(len(self.points)), slice(len(self.points), len(self.points) + len(chosen))
        values, forces = point.values * self.height_unit, point.forces * self.force_unit
        tight = -residuals[constrained] < _CLEARLY * point.forces[constrained]
        guess = Guess(
            origin=self.origin,
            values=values[: restriction.size],
            forces=np.bincount(self.points, forces[own], len(restriction.cells)),
            multipliers=np.bincount(chosen, forces[constrained] / sizes, restriction.constraints.height),
            tight=np.bincount(chosen[tight], minlength=restriction.constraints.height) > 0,
            height_unit=self.height_unit,
            force_unit=self.force_unit if feasible else np.abs(forces).max(),
        )
        return Found(
            restriction,
            guess,
            heights=basis @ guess.values,
            coefficients=values[restriction.size :],
            centres=self.centres,
            residuals=np.split(residuals[own] * self.height_unit, self.ends[:-1]),
            forces=np.split(forces[own], self.ends[:-1]),
            loss=loss,
        )

    def _with_the_shape(self, restriction: Restriction, basis: Any, constraints: Any, constants: Array) -> FloatTerms:
        """The terms, then one like a lower bound for each of `constraints` v + `constants` <= 0, and then the ridge."""
        ridge = to_sparse_floats(restriction.ridge)
        shape = sparse.vstack([-constraints, ridge])
        no_covariates = sparse.csr_array((shape.shape[0], self.covariates.shape[1]))
        rows = [sparse.hstack([basis[self.points], self.covariates]), sparse.hstack([shape, no_covariates])]
        hard, soft = np.zeros(len(constants)), np.zeros(ridge.shape[0])
        ridge_compliances = self.force_unit / (to_floats(restriction.ridge_weights) * self.height_unit)
        return FloatTerms(
            matrix=sparse.vstack(rows, format="csr"),
            targets=np.concatenate([self.targets, constants / self.height_unit, soft]),
            compliances=np.concatenate([self.compliances, hard, ridge_compliances]),
            low=np.concatenate([self.low, hard, soft - np.inf]),
            high=np.concatenate([self.high, hard + np.inf, soft + np.inf]),
        )


def _pinned(terms: list[Terms], m: int) -> Array:
    """Whether each point has two bounds that are equal."""
    pinned, bounds = np.zeros(m, bool), [part for part in terms if part.are_bounds]
    if len(bounds) == 2:
        low, high = bounds
        both, at_low, at_high = np.intersect1d(low.points, high.points, return_indices=True)
        pinned[both] = (high.targets[at_high] - low.targets[at_low]).signs() == 0
    return pinned


def _middle(column: Column) -> Any:
    return column[np.argpartition(to_floats(column), len(column) // 2)[len(column) // 2]]


def _typical(values: Array) -> float:
    """The median size of those that are not 0."""
    return float(np.median(np.abs(values[values != 0]))) if values.any() else 1.0


def _basis(restriction: Restriction) -> Any:
    """The matrix that takes the unknowns to the heights."""
    slots, m = restriction.slots, len(restriction.cells)
    entries = np.column_stack([to_floats(slot.entries) for slot in slots]).ravel()
    columns = np.column_stack([slot.unknowns for slot in slots]).ravel()
    return sparse.csr_array((entries, columns, np.arange(m + 1) * len(slots)), (m, restriction.size))
