"""Plain least squares on a line: floats guess the knots, and an exact search goes on from there."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.exact.column import Column, Index
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.solvers.line.exact_spline import ExactSpline
from symcert.solvers.line.points import Line
from symcert.solvers.line.search import descent
from symcert.solvers.line.splines import Data, FloatSpline
from symcert.solvers.line.witness import exact_witness
from symcert.solvers.pooling import pool
from symcert.solvers.rounding import to_float, to_floats
from symcert.solvers.scaling import integers, weighted_sums

UNHINTED = 200
"""Up to this many points, the exact search alone is quicker than importing SciPy."""
_FLOAT_ROUNDS = 300
"""Twenty or so are usual. A search in floats that takes so many is following rounding errors."""
_PATIENCE = 6
"""Rounds of the exact search, after which it is clear that floats have missed many knots."""
_STEEP = 1e100
"""In floats a bound on the slope is at most this, so that it cannot overflow."""


@dataclass(frozen=True)
class _Scaled:
    """The convex problem in floats of size about 1. Its heights times `height_unit` are the true ones less `mean`."""

    data: Data
    mean: fmpq
    height_unit: fmpq
    weight_unit: fmpq
    width: fmpq


def solve(problem: Regression, line: Line, gap: fmpq | None) -> Solution:
    """For at least two points."""
    w, wy = problem.points.weights[line.order], weighted_sums(problem)[line.order] * line.sign
    if problem.m <= UNHINTED and gap is None:
        return exactly(line, w, wy, np.empty(0, np.intp))
    scaled = _in_floats(line, w, wy)
    with np.errstate(all="ignore"):
        for spline in islice(descent(FloatSpline, scaled.data, np.empty(0, np.intp)), _FLOAT_ROUNDS):
            progress.report(f"searching in floats, {len(spline.knots):,} knots")
    if gap is not None and (bounded := _within_gap(problem, line, scaled, spline, gap)):
        return bounded
    return exactly(line, w, wy, spline.knots)


def _in_floats(line: Line, w: Column, wy: Column) -> _Scaled:
    """Offsets and scales are taken out exactly, since floats could not hold every one."""
    mean: Any = _rough_mean(w, wy)
    centred, width = wy - w * mean, line.x[-1] - line.x[0]
    weight_unit = _size(w)
    height_unit = _size(centred) / weight_unit
    low, high = (
        None if bound is None else float(np.clip(to_float(bound * width / height_unit), -_STEEP, _STEEP))
        for bound in (line.low, line.high)
    )
    x, weights = to_floats((line.x - line.x[0]) / width), to_floats(w / weight_unit)
    data = Data(x, weights, to_floats(centred / (weight_unit * height_unit)), low, high)
    return _Scaled(data, mean, height_unit, weight_unit, width)  # type: ignore[arg-type]


def _rough_mean(w: Column, wy: Column) -> Any:
    """The weighted mean, rounded down to a number as short as the data."""
    unit = wy.bottoms.max()
    total: Any = wy.total() / w.total() * int(unit)
    return fmpq(total.floor(), int(unit))


def _size(column: Column) -> fmpq:
    """The largest absolute value, or 1 if that is 0."""
    tops, scale = column.scaled()
    return fmpq(max(int(np.abs(tops).max()), 1), scale)


def _within_gap(problem: Regression, line: Line, scaled: _Scaled, spline: FloatSpline, gap: fmpq) -> Solution | None:
    """The spline of floats in short numbers, if that is within the gap."""
    from symcert.solvers.gaps import within_gap
    from symcert.solvers.line.knots import Knots
    from symcert.solvers.restricted.restriction import Guess

    restriction = Knots(line, np.union1d(spline.knots, [0, problem.m - 1]))
    height, force = to_float(scaled.height_unit), to_float(scaled.height_unit * scaled.weight_unit)
    with np.errstate(all="ignore"):
        forces = (scaled.data.wy - scaled.data.w * spline.heights) * (force * line.sign)
        nu = spline.scaled_multipliers[restriction.knots[restriction.constrained]] * (force * to_float(scaled.width))
        values = spline.heights[restriction.knots] * (height * line.sign)
    guess = Guess(scaled.mean * line.sign, values, forces[line.places], nu, nu > 0, height, force)
    if not guess.can_be_rounded() or (near := restriction.rounded(guess)) is None:
        return None
    return within_gap(problem, near, gap)


def exactly(line: Line, w: Column, wy: Column, knots: Index) -> Solution:
    """The optimum for the convex fit's weights and weighted responses. The first `knots` affect only the time taken."""
    (x, x_scale), (weights, w_scale) = integers(line.x), integers(w)
    rises = Column.of(bound or 0 for bound in (line.low, line.high)) * fmpq(1, x_scale)
    whole, y_scale = integers(Column.joined(wy * w_scale, rises))
    low, high = (None if bound is None else rise for bound, rise in zip((line.low, line.high), whole[-2:]))
    for spline in _exact_search(Data(x, weights, whole[:-2], low, high), knots):
        progress.report(f"exact search, {len(spline.knots):,} knots")
    return exact_witness(
        line,
        spline.heights * fmpq(1, y_scale),
        lambda: spline.chords() * fmpq(x_scale, y_scale),
        spline.nu * fmpq(1, x_scale * w_scale * y_scale),
    )


def _exact_search(data: Data, knots: Index) -> Iterator[ExactSpline]:
    """A search that drags on starts once more, with the corners of the data's lower hull among its knots.

    Heights that grow by orders of magnitude hide most knots from floats, and each round would uncover only a few.
    """
    for rounds, spline in enumerate(descent(ExactSpline, data, knots)):
        yield spline
        if rounds == _PATIENCE:
            y = Column(data.wy) / Column(data.w)
            corners = np.flatnonzero(np.diff(pool(y[1:] - y[:-1], Column(np.diff(data.x))).block)) + 1
            yield from descent(ExactSpline, data, np.union1d(spline.knots, corners))
            return
