"""A proved bound in short numbers, from a hint and with no exact solve.

The greatest of some planes is convex, however they were rounded. Any multipliers on exact cuts meet (9) exactly.
What those two leave unmet of the other conditions is the gap (D2).
"""

from dataclasses import replace
from math import lcm
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.bounds import clipped
from symcert.exact.column import Column, Index, dot
from symcert.exact.screen import not_surely_negative
from symcert.model.linear import ones, zeros
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.progress import report
from symcert.solvers.gaps import with_subgradients, within_gap
from symcert.solvers.planes.objective import Objective, largest
from symcert.solvers.planes.reading import (
    assembled,
    decimal_places,
    floored,
    rounded_cuts,
    rounded_forces,
    rounded_values,
)
from symcert.solvers.planes.shape import Hint
from symcert.solvers.rounding import to_floats
from symcert.solvers.scaling import integers

_DIGITS = 15
"""Of the spread, and of the unit of force. Doubles have no more that are right."""


def bounded(objective: Objective, hint: Hint, gap: fmpq) -> Solution | None:
    """None if the hint does not come within the gap."""
    if not hint.is_finite():
        return None
    report("rounding the planes")
    shape, problem = objective.shape, objective.shape.problem
    values = rounded_values(objective, hint)
    heights, slopes = shape.tangents(values[: len(shape.origin)], hint.bases)
    fit = objective.fit(Column.joined(heights, values[problem.m :]))
    fit["heights"], slopes = _envelope(problem, fit["heights"], slopes, shape.spread / 10**_DIGITS)
    fit["heights"] += _shift(problem, fit["heights"])
    hint = replace(hint, cuts=shape.mended(hint.cuts, hint.signs))
    cuts, multipliers = rounded_cuts(shape, hint, objective.force, _DIGITS)
    used = multipliers.signs() > 0
    solution: Solution | None = assembled(shape, cuts[used], multipliers[used]).changed(slopes=slopes, **fit)
    if solution and not problem.merges:
        forces, holding = rounded_forces(objective, hint), objective.are_bounds & (objective.at < problem.m)
        on_bounds = forces[holding].sum_by(objective.at[holding], problem.m) * -problem.sign
        solution = with_subgradients(problem, solution, to_floats(objective.subgradients(forces)), to_floats(on_bounds))
    return solution and within_gap(problem, solution, gap)


def _envelope(
    problem: Regression, heights: Column, slopes: tuple[Column, ...], error: fmpq
) -> tuple[Column, tuple[Column, ...]]:
    """The heights and slopes of the greatest of these planes, or the least, once each is rounded by about `error`."""
    x = [column if problem.constant_returns else column - column[0] for column in problem.points.x]
    intercepts = zeros(problem.m) if problem.constant_returns else heights - dot(slopes, x)
    intercepts = floored(intercepts, decimal_places(error))
    limits: Any = zip(problem.slope_min, problem.slope_max)
    slopes = tuple(
        clipped(floored(zeta, decimal_places(error / (largest(column) or 1))), low, high)
        for zeta, column, (low, high) in zip(slopes, x, limits)
    )
    planes = [problem.sign * column for column in (*slopes, intercepts, -ones(problem.m))]
    best = _leading(planes, [*x, ones(problem.m), intercepts + dot(slopes, x)])
    slopes = tuple(zeta[best] for zeta in slopes)
    return intercepts[best] + dot(slopes, x), slopes


def _leading(planes: list[Column], points: list[Column]) -> Index:
    """For each point, the plane whose product with it is greatest. That of its own plane is 0."""
    (left, left_scales), (right, right_scales) = (zip(*map(integers, side)) for side in (planes, points))
    scales = [a * b for a, b in zip(left_scales, right_scales)]
    distinct = _first_of_each(np.column_stack(left))
    report(f"comparing {len(distinct)} planes with the points")
    planes = [Column((tops[distinct] * (lcm(*scales) // scale)).tolist()) for tops, scale in zip(left, scales)]
    points = [Column(tops.tolist()) for tops in right]
    best, greatest = np.arange(len(right[0])), np.zeros(len(right[0]), object)
    for p, j in not_surely_negative(planes, points):
        products = dot([column[p] for column in planes], [column[j] for column in points]).tops.astype(object)
        np.maximum.at(greatest, j, products)
        leads = (products > 0) & (products == greatest[j])
        best[j[leads]] = distinct[p[leads]]
    return best


def _shift(problem: Regression, heights: Column) -> fmpq:
    """The constant that mends the worst breach of a bound, as at a point whose two bounds are the same."""
    for side, bound in () if problem.constant_returns else problem.heights.bounds():
        beyond = (heights[bound.index] - bound.values) * side
        if (broken := beyond.signs() > 0).any():
            return -side * largest(beyond[broken])
    return fmpq(0)


def _first_of_each(rows: Any) -> Index:
    first: dict[tuple[int, ...], int] = {}
    return np.unique([first.setdefault(tuple(row), k) for k, row in enumerate(rows.tolist())])
