"""Everything in a regression but its shape, as one list of terms: the loss, any ridge, and the bounds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix
from symcert.model.linear import ones, zeros
from symcert.solvers.planes.doubles import FAR
from symcert.solvers.planes.shape import Numbers, Shape
from symcert.solvers.rounding import to_floats
from symcert.solvers.scaling import integers
from symcert.solvers.terms import Ramp, Terms, terms_of


@dataclass(frozen=True)
class FloatTerms:
    """The objective in the search's units. `masses` has, for each unknown, the weight of the loss on it.

    Each finite limit of a force is a side. It has its owner among the terms, and the sign 1 if it is a lower limit.
    """

    at: Index
    covariates: Array
    targets: Array
    stiffnesses: Array
    curved: Array
    masses: Array
    owners: Index
    signs: Array
    limits: Array


class Objective:
    """Term k has the excess t = v[at[k]] + Σ_c covariates[c][k] δ_c − targets[k], and its derivative is its force.

    If the term is `curved`, that is stiffnesses[k] × t, cut off at its limits. If not, it jumps from one limit to the
    other at t = 0. The coefficients δ follow the shape's sites in the vector v. The covariates are measured from
    their `centres`, and the heights in v make up for that.
    """

    def __init__(self, shape: Shape) -> None:
        self.shape, problem = shape, shape.problem
        self.centres = [fmpq(0) if problem.constant_returns else _median(z) for z in problem.covariates]
        own = terms_of(problem)
        if problem.merges:
            own[0] = Terms(own[0].ramp, np.arange(problem.m), problem.points.y, problem.points.weights)
        self.parts = parts = [*map(self._turned, own), *shape.terms]
        self.of_part = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        self.at = np.concatenate([part.points for part in parts])
        self.targets = Column.joined(*(part.targets for part in parts))
        self.covariates = [
            Column.joined(*(part.covariates[c] if part.covariates else zeros(len(part)) for part in parts))
            for c in range(len(self.centres))
        ]
        self.curved = self._each(lambda part: part.ramp.compliance != 0)
        self.stiffnesses = Column.joined(*(part.weights / (part.ramp.compliance or 1) for part in parts))
        self.low = Column.joined(*(part.weights * (part.ramp.low or 0) for part in parts))
        self.high = Column.joined(*(part.weights * (part.ramp.high or 0) for part in parts))
        self.has_low = self._each(lambda part: part.ramp.low is not None)
        self.has_high = self._each(lambda part: part.ramp.high is not None)
        self.are_bounds = self._each(lambda part: part.are_bounds)
        self.heaviest = largest(problem.points.weights)
        self.force = self.heaviest * max(_strength(part.ramp, shape.spread) for part in own if not part.are_bounds)
        """The unit of the forces on heights, and of the multipliers."""
        self.origin = Column.joined(shape.origin, zeros(len(self.centres)))
        ranges = Column.of(largest(z) or 1 for z in self.covariates)
        self.units = Column.joined(
            shape.units, zeros(len(shape.origin) - shape.count), ones(len(ranges)) / ranges * shape.spread
        )
        """Of each entry of v, and 0 for those that are fixed."""

    def _turned(self, terms: Terms) -> Terms:
        """The excess of a convex fit is minus the residual. That of a concave fit, turned over, is the residual."""
        ramp, sign = terms.ramp, self.shape.problem.sign
        if sign == 1:
            ramp = Ramp(ramp.compliance, *(None if limit is None else -limit for limit in (ramp.high, ramp.low)))
        given = terms.covariates or [zeros(len(terms))] * len(self.centres)
        covariates = tuple(z - centre for z, centre in zip(given, self.centres))
        return replace(terms, ramp=ramp, targets=terms.targets * sign, covariates=covariates)

    def _each(self, test: Callable[[Terms], bool]) -> Array:
        return np.array([test(part) for part in self.parts])[self.of_part]

    @cached_property
    def matrix(self) -> Matrix:
        """The excesses are matrix @ v − targets."""
        count, first = len(self.at), len(self.shape.origin)
        rows = np.tile(np.arange(count), 1 + len(self.covariates))
        columns = np.append(self.at, np.repeat(first + np.arange(len(self.covariates)), count))
        entries = Column.joined(ones(count), *self.covariates).unified()
        used = entries.signs() != 0
        return Matrix(count, len(self.origin), rows[used], columns[used], entries[used])

    @cached_property
    def force_units(self) -> Column:
        """Of each term. Times the unit of its unknown, it is the same for all."""
        return ones(len(self.at)) * (self.force * self.shape.spread) / self.units[self.at]

    def in_floats(self, numbers: Numbers, margin: float = 0) -> FloatTerms:
        """No bound or limit counts as more than FAR away: a greater number would only cost the others their digits."""

        def floats(column: Column, most: int = 10**100) -> Array:
            tops, scale = integers(column)
            return numbers.ratios(tops.clip(-most * scale, most * scale), scale)

        problem, units, first = self.shape.problem, self.units[self.at], len(self.shape.origin)
        stiffnesses = np.where(self.curved, floats(self.stiffnesses * units / self.force_units), 1)
        masses = np.bincount(self.at, stiffnesses.astype(float) * ~self.are_bounds, self.shape.count)
        masses[: problem.m] = to_floats(problem.points.weights / self.heaviest)
        covariates = [floats(z * self.units[first + c] / units) for c, z in enumerate(self.covariates)]
        lower, upper = np.flatnonzero(self.has_low), np.flatnonzero(self.has_high)
        owners = np.append(lower, upper)
        inwards = np.where(self.has_high, margin, -margin) * (self.are_bounds & (self.at < problem.m))
        return FloatTerms(
            self.at,
            np.array(covariates, stiffnesses.dtype).reshape(-1, len(self.at)),
            floats((self.targets - self.origin[self.at]) / units, FAR) + inwards,
            stiffnesses,
            self.curved,
            masses,
            owners,
            np.repeat([1, -1], [len(lower), len(upper)]),
            floats(Column.joined(self.low[lower], self.high[upper]) / self.force_units[owners], FAR),
        )

    def fit(self, values: Column) -> dict[str, Column]:
        """The problem's heights, and its coefficients if it has any."""
        problem = self.shape.problem
        heights, coefficients = values[: problem.m] * problem.sign, values[len(self.shape.origin) :] * problem.sign
        if not self.centres:
            return {"heights": heights}
        return {"heights": heights - (coefficients * Column.of(self.centres)).total(), "coefficients": coefficients}

    def subgradients(self, forces: Column) -> Column:
        """w_r ℓ′(e_r) for each row, of a problem whose rows are not merged."""
        problem = self.shape.problem
        of_loss = forces[~self.are_bounds & (self.at < problem.m)]
        return of_loss.sum_by(np.arange(len(of_loss)) % len(problem.y), len(problem.y)) * -problem.sign


def largest(column: Column) -> fmpq:
    """The greatest size of an entry."""
    tops, scale = integers(column)
    return fmpq(abs(tops).max(initial=0), scale)


def _median(column: Column) -> Any:
    return column[np.argsort(integers(column)[0])[len(column) // 2]]


def _strength(ramp: Ramp, excess: fmpq) -> fmpq:
    """The size of the force of a unit weight at such an excess, on the stronger side."""
    caps = [excess / ramp.compliance] if ramp.compliance else []
    if ramp.low is not None and ramp.high is not None:
        caps.append(max(-ramp.low, ramp.high))
    return min(caps)
