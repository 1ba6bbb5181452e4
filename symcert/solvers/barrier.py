"""Mehrotra's interior-point method, in floats, for a sum of the terms of `terms.py`.

Term k has the residual e_k = b_k − (M v)_k and the force s_k. The sum is least where the forces balance, Mᵀ s = 0,
and e = κ s − α + β. Here κ is the compliance, and α and β are the multipliers of s >= low and s <= high.
Each step solves one system in the unknowns v, which are meant to be far fewer than the terms.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import qdldl
from scipy import sparse

from symcert.exact.column import Array

_STEPS = 150
_CLOSE = 1e-15
"""The last mean of a slack times its multiplier. A residual of 1e-8 can then be told from one of 0."""
_TO_BOUNDARY = 0.9995
"""The share of the way to the nearest limit that a step may go."""
_DAMPING = 1e-15
"""Added to the system's diagonal, relative to it, since unknowns such as collinear covariates can make it singular."""
_LEAST_COMPLIANCE = 1e-11
"""A tight constraint grows ever stiffer. Without this cap it would swamp the other terms' share of the system."""
_DIVERGED = 1e12
"""A force so much greater than the data's shows that the bounds cannot all be met."""


@dataclass(frozen=True)
class FloatTerms:
    """M, b, κ and the limits, which may be infinite. Residuals and forces should be of size about 1."""

    matrix: Any
    targets: Array
    compliances: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Iterate:
    """`slacks` are the distances from the forces to their finite limits, and `multipliers` those limits' α and β."""

    values: Array
    forces: Array
    slacks: Array
    multipliers: Array

    @property
    def gap(self) -> float:
        """By how much the sum exceeds its least value, once the equations hold."""
        return float(self.slacks @ self.multipliers)

    def moved(self, step: Iterate, length: float) -> Iterate:
        return Iterate(
            self.values + length * step.values,
            self.forces + length * step.forces,
            self.slacks + length * step.slacks,
            self.multipliers + length * step.multipliers,
        )


def minimise(terms: FloatTerms) -> tuple[Iterate, bool]:
    """An iterate that is as near to the optimum as floats can get, and whether the terms seem to be feasible."""
    path = _Path(terms)
    point, unmet = path.start(), 1.0  # a step of length t leaves 1 − t of what the equations lack
    for _ in range(_STEPS):
        if point.gap <= _CLOSE * len(point.slacks) and unmet <= _CLOSE:
            break
        if np.abs(point.forces).max() > _DIVERGED:
            return point, False
        try:
            step, length = path.step(point)
        except RuntimeError, ValueError:  # a zero pivot; in an update qdldl ignores one, and the test below fails
            break
        if not (length > 0 and np.isfinite(step.values).all()):
            break
        point, unmet = point.moved(step, length), unmet * (1 - length)
    return point, True


class _Path:
    """Limit j belongs to the term `owners[j]`. Its sign is 1 if it is a lower limit, and −1 if an upper."""

    def __init__(self, terms: FloatTerms) -> None:
        self.terms, self.transposed = terms, terms.matrix.T.tocsr()
        lower, upper = np.flatnonzero(np.isfinite(terms.low)), np.flatnonzero(np.isfinite(terms.high))
        self.owners, self.signs = np.concatenate([lower, upper]), np.repeat([1.0, -1.0], [len(lower), len(upper)])
        self.limits = np.concatenate([terms.low[lower], terms.high[upper]])
        self._solver: Any = None
        self._pattern = np.empty(0, np.intp)

    def start(self) -> Iterate:
        """No force, except that one whose limit is 0 starts a unit away from it."""
        terms = self.terms
        forces = (terms.low == 0) * np.minimum(terms.high / 2, 1) + (terms.high == 0) * np.maximum(terms.low / 2, -1)
        slacks = self.signs * (forces[self.owners] - self.limits)
        excess = terms.targets - terms.compliances * forces
        multipliers = np.maximum(-self.signs * excess[self.owners], 0) + 1 / np.maximum(slacks, 1)
        return Iterate(np.zeros(terms.matrix.shape[1]), forces, slacks, multipliers)

    def step(self, point: Iterate) -> tuple[Iterate, float]:
        """The predictor aims at a gap of 0, and how far it gets says where the corrector should aim."""
        terms, ratios = self.terms, point.multipliers / point.slacks
        stiffness = 1 / (terms.compliances + self._by_term(ratios) + _LEAST_COMPLIANCE)
        system = self._factored(stiffness)
        excess = terms.targets - terms.matrix @ point.values - terms.compliances * point.forces

        def newton(aims: Array | float) -> Iterate:
            """Towards the point at which each slack times its multiplier is its aim."""
            pushes = aims / point.slacks
            unmoved = stiffness * (excess + self._by_term(self.signs * pushes))
            values = system.solve(self.transposed @ (point.forces + unmoved))
            forces = unmoved - stiffness * (terms.matrix @ values)
            slacks = self.signs * forces[self.owners]
            return Iterate(values, forces, slacks, pushes - point.multipliers - ratios * slacks)

        predictor = newton(0.0)
        if not len(self.owners):
            return predictor, _TO_BOUNDARY  # the further steps then make up for rounding errors
        reached = point.moved(predictor, _longest(point, predictor)).gap
        aim = (reached / point.gap) ** 3 * point.gap / len(self.owners)
        corrector = newton(aim - predictor.slacks * predictor.multipliers)
        return corrector, _TO_BOUNDARY * _longest(point, corrector)

    def _by_term(self, amounts: Array) -> Array:
        return np.bincount(self.owners, amounts, len(self.terms.targets))

    def _factored(self, stiffness: Array) -> Any:
        """Mᵀ diag(stiffness) M. The order of elimination is kept for as long as the same entries are not 0."""
        scaled = self.transposed.copy()
        scaled.data *= stiffness[scaled.indices]
        system = scaled @ self.terms.matrix
        system = system + sparse.diags_array(_DAMPING * system.diagonal() + np.finfo(float).tiny)
        upper = sparse.triu(system, format="csc")
        pattern = np.concatenate([upper.indptr, upper.indices])
        if np.array_equal(pattern, self._pattern):
            self._solver.update(upper, upper=True)
        else:
            self._solver, self._pattern = qdldl.Solver(upper, upper=True), pattern
        return self._solver


def _longest(point: Iterate, step: Iterate) -> float:
    """The greatest length, up to 1, that leaves no slack or multiplier negative."""
    fastest = max(-(step.slacks / point.slacks).min(), -(step.multipliers / point.multipliers).min())
    return float(1 / max(fastest, 1))
