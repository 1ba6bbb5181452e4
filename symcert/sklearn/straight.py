"""The least-squares straight line, and bounds on how far the slopes of a fit may stray from its slopes.

Near the edge of the data every least-squares convex fit can be absurdly steep. With the flexibility c, slope k stays
within c sd(y) / sd(x_k) of the line's. That is a bound on the slopes, so the fit keeps its shape and has a certificate.
"""

import math
from typing import Any

import numpy as np
from flint import fmpq
from scipy.optimize import lsq_linear

from symcert.exact.bounds import clipped
from symcert.exact.column import Array, Column, Index
from symcert.model.regression import Regression
from symcert.solvers.rounding import places_for, to_float, to_floats

_PRECISION = 1e-4
"""Bounds are rounded to this share of sd(y) / sd(x_k), since long numbers make a solve slow."""
_COLLINEAR = 1e-4
"""A ridge on the line's standardised slopes, as a root. It keeps them finite where features repeat each other."""


class StraightLine:
    """The weighted least-squares line of some rows, under the problem's own bounds on slopes."""

    def __init__(self, problem: Regression, rows: Index | slice = slice(None)) -> None:
        self.problem, d = problem, problem.d
        self.table = np.column_stack([to_floats(column) for column in (*problem.x, *problem.covariates, problem.y)])
        weights = to_floats(problem.weights)[rows]
        self.weights, self.rows = weights / weights.sum(), rows
        moved = self.table[rows] if problem.constant_returns else self._centred(self.table[rows])
        sizes = _root_mean_squares(moved, self.weights)
        self.units = np.divide(sizes[-1], sizes[:-1], out=np.zeros(len(sizes) - 1), where=sizes[:-1] > 0)
        """sd(y) / sd(x_k), or 0 for a column that is constant. Under constant returns, deviations are from 0."""
        standard = moved / np.where(sizes > 0, sizes, 1) * np.sqrt(self.weights)[:, None]
        self.slopes = self._standard_slopes(standard[:, :-1], standard[:, -1]) * self.units
        self.slopes[:d] = [to_float(self._allowed(k, slope)) for k, slope in enumerate(self.slopes[:d])]

    def _centred(self, table: Array) -> Array:
        moved = table - table[0]  # which leaves a constant column at exactly 0
        return np.asarray(moved - self.weights @ moved)

    def _standard_slopes(self, x: Array, y: Array) -> Array:
        """The bounded least-squares slopes of a standardised table."""
        n = x.shape[1]
        low, high = np.full(n, -np.inf), np.full(n, np.inf)
        for limits, bounds in (low, self.problem.slope_min), (high, self.problem.slope_max):
            for k, bound in enumerate(bounds):
                if bound is not None and self.units[k] > 0:
                    limits[k] = to_float(bound) / self.units[k]
        rows, right = np.vstack([x, _COLLINEAR * np.eye(n)]), np.append(y, np.zeros(n))
        return np.asarray(lsq_linear(rows, right, (low, np.maximum(high, np.nextafter(low, np.inf))), "bvls").x)

    def _allowed(self, k: int, slope: float) -> Any:
        """A slope of coordinate k as a short decimal, within the problem's own bounds."""
        rounded = fmpq(0)
        if 0 < self.units[k] * _PRECISION < math.inf:
            step = fmpq(10) ** -places_for(self.units[k] * _PRECISION)
            rounded = round(slope / to_float(step)) * step
        return clipped(Column.of([rounded]), self.problem.slope_min[k], self.problem.slope_max[k])[0]

    def bounds(self, flexibility: float) -> dict[str, list[fmpq]]:
        """The keywords of a problem with this flexibility."""
        ends = {
            "slope_min": self.slopes - flexibility * self.units,
            "slope_max": self.slopes + flexibility * self.units,
        }
        coordinates = range(self.problem.d)
        return {key: [self._allowed(k, end[k]) for k in coordinates] for key, end in ends.items()}

    def errors(self) -> Array:
        """The residual of every row of the problem, with the best intercept for the line's own rows."""
        residuals = self.table[:, -1] - self.table[:, :-1] @ self.slopes
        return np.asarray(residuals - self.weights @ residuals[self.rows])


def _root_mean_squares(table: Array, weights: Array) -> Array:
    largest = np.abs(table).max(axis=0)  # dividing by it keeps the squares within the range of floats
    return np.asarray(largest * np.sqrt(weights @ (table / np.where(largest > 0, largest, 1)) ** 2))
