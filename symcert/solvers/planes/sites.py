"""A regression as a convex one in homogeneous integer coordinates, where a slope bound is one more site.

A point is the vector (1, x) and has an unknown height. The bound ζ_k <= u is the ray (0, e_k) with the fixed
height u, and l <= ζ_k is the ray (0, −e_k) with height −l. A plane p is then feasible exactly when p·v <= height
at every site v, and the Jensen inequalities (6) need no second form for bounds. Under constant returns the
leading 1 is a 0, and the same holds.
"""

from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column, Index
from symcert.model.regression import Regression
from symcert.solvers.planes.batches import pivot
from symcert.solvers.scaling import integers

_OUTLYING = 30
"""Interquartile ranges beyond a quartile."""
_STEEPEST = 10**12
"""Under constant returns a point's coordinates may add up to 0. None counts as more than this times their sum."""


class Sites:
    """The m points, then the rays.

    `vectors` has a row for each, in the coordinates that earlier ones do not fix, and `y` a point's response or a
    ray's height. `frame` is a well-spread basis among them. Floats see only `framed`, the vectors in that basis
    times a positive integer, and `levelled`, which is y less the frame's plane, `origin`, in units of `spread`.
    Since these are computed exactly, wild scales, a nearly flat design and a steep affine trend are nothing special.
    """

    def __init__(self, problem: Regression, y: Column) -> None:
        self.problem, self.m = problem, problem.m
        self.weights, self.weight_scale = integers(problem.points.weights)
        x, self._scales = zip(*map(integers, problem.points.x))
        leading = 0 if problem.constant_returns else 1
        rows, fixed = [np.column_stack([np.full(self.m, leading, object), *x])], []
        for k, column in enumerate(x):
            for side, bound in (-1, problem.slope_min[k]), (1, problem.slope_max[k]):
                if bound is not None and any(column != leading * column[0]):
                    rows.append(problem.sign * side * np.eye(1, problem.d + 1, k + 1, object))
                    fixed.append(side * bound / self._scales[k])
        vectors, self.y = np.vstack(rows), Column.joined(y * problem.sign, Column.of(fixed))
        heights, y_scale = integers(self.y)
        self.frame, self._kept, table, scale = _framed(vectors, heights, self.m)
        self.vectors, self.framed, heights = vectors[:, self._kept], table[:, self._kept], table[:, -1]
        forced = -heights[self.m :] * scale // abs(self.framed[self.m :]).max(axis=1)  # by bounds that the plane breaks
        levelled = Column(heights, [scale * y_scale])
        self.origin = self.y - levelled
        spread = fmpq(max(abs(heights[: self.m]).max(), *forced, 0), scale * y_scale)
        self.spread = max(spread, reach(problem, self.origin)) or fmpq(1, y_scale)
        self.levelled = levelled / self.spread

    @cached_property
    def positions(self) -> Array:
        """The points in floats, spread alike in every direction. Under constant returns, only their directions."""
        vectors = self.framed[: self.m, self.frame < self.m]
        if vectors.shape[1] < 2:
            return np.zeros((self.m, 1))
        totals = np.maximum(abs(vectors.sum(axis=1)), abs(vectors).max(axis=1) // _STEEPEST + 1)
        shares = np.asarray(vectors / totals[:, None], float)
        return np.asarray(np.linalg.svd(shares - shares.mean(axis=0), full_matrices=False)[0][:, :-1])

    def slopes(self, planes: list[Column]) -> tuple[Column, ...]:
        """The problem's slopes for a plane at each point: as near 0 as may be along a coordinate that was dropped."""
        problem, found = self.problem, dict(zip(self._kept, planes))
        bounds: list[Any] = list(zip(problem.slope_min, problem.slope_max))
        flattest = (max(low or 0, 0) + min(high or 0, 0) for low, high in bounds)
        return tuple(
            found[k] * (problem.sign * scale) if k in found else Column.of([flat] * self.m)
            for k, (scale, flat) in enumerate(zip(self._scales, flattest), 1)
        )


def tempered(problem: Regression, y: Column) -> Column:
    """Responses without wild outliers, if the loss lets the fit ignore those. They would cost the rest their digits."""
    pieces = problem.row_loss.pieces
    if pieces[0].curvature != 0 or pieces[-1].curvature != 0:
        return y
    (tops, scale), (rows, row_scale) = integers(y), integers(problem.y)
    low, high = np.sort(rows)[[len(rows) // 4, -1 - len(rows) // 4]] * scale // row_scale
    room = _OUTLYING * (high - low)
    return Column(tops.clip(low - room, high + room), [scale]) if room else y


def reach(problem: Regression, heights: Column) -> fmpq:
    """How far from these heights, of a convex fit, there is a row that is not merged or a bound that they break."""
    distances = [Column([0])]
    if not problem.merges:
        residuals = tempered(problem, problem.y) * problem.sign - heights[problem.points.of_row]
        distances += [residuals, -residuals]
    for side, bound in problem.heights.bounds():
        distances.append((heights[bound.index] * problem.sign - bound.values) * side)
    tops, scale = integers(Column.joined(*distances))
    return fmpq(tops.max(), scale)


def middle(size: int) -> Array:
    """Coordinates of a spot well inside the frame, uneven so that it lies on no line of a grid."""
    return 3001 + np.arange(size) ** 3 * 397 % 1009


def _framed(vectors: Array, heights: Array, m: int) -> tuple[Index, list[int], Array, int]:
    """Elimination on the largest entry, of a point if possible: the pivots' rows and columns, the table, its scale."""
    table, scale = np.column_stack([vectors, heights]), 1
    frame, kept = [], []
    for column in range(vectors.shape[1]):
        sizes = abs(table[:, column])
        site = (sizes[:m] if any(sizes[:m]) else sizes).argmax() if column else vectors[:m, -1].argmax()
        if sizes[site]:
            table, scale = pivot(table, table[site], column, scale), table[site, column]
            frame.append(site)
            kept.append(column)
    return np.array(frame), kept, table * (1 if scale > 0 else -1), abs(scale)
