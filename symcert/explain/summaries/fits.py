"""A fit as its reader wants it: how well it fits, and its pieces, blocks or slopes under the table's own names."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import counted, on_command_line
from symcert.exact.column import Array, Column, Index
from symcert.exact.printing import brief, rounded
from symcert.explain.rows import input_names
from symcert.explain.terminal import ROWS, abridged, exact_and_decimal, readable, table
from symcert.kernel.duality import Duality
from symcert.kernel.questions.predictions import scope_of_ranges
from symcert.model.fit import Fit
from symcert.model.points import ranks
from symcert.model.predictions.regression import slope_ranges
from symcert.model.solution import Solution
from symcert.render.floats import nearest_floats

_DIGITS = 6
"""Of the RMSE and of R²."""
_RANGED = 600
"""The most slopes whose ranges a summary finds. That takes about as long as the solve did."""
_CONFLICTING = 20
"""Rows of a conflict that are named."""


def lines(problem: Fit, solution: Solution) -> Iterator[str]:
    solution = problem.spelled_out(solution)
    if solution.outcome == "infeasible":
        yield conflict(problem, solution)
        return
    loss: Any = problem.loss(solution) if solution.loss is None else solution.loss
    yield f"loss: {exact_and_decimal(loss)} ({_loss_in_words(problem)})"
    if not problem.parameters:
        yield _goodness(problem, solution, loss)
    if problem.covariates:
        names = problem.column_names.get("covariates") or [f"z{k + 1}" for k in range(len(problem.covariates))]
        values = map(readable, solution.column("coefficients"))
        yield f"coefficients: {', '.join(f'{name} = {value}' for name, value in zip(names, values))}"
    if problem.parameters or (problem.d > 1 and problem.m <= ROWS):
        yield from _points(problem, solution)
    elif "slopes" not in solution:
        yield from _blocks(problem, solution.column("heights"))
    elif problem.line is not None and problem.m > 1:
        yield from _pieces(problem, solution.column("heights"), problem.line)
    else:
        yield from _slopes(problem, solution)
    if solution.gap is None:
        yield from _other_optima(problem, solution)


def _other_optima(problem: Fit, solution: Solution) -> Iterator[str]:
    if "slopes" in solution and (scope := scope_of_ranges(problem)):
        yield f"The slopes and their ranges are for {scope}."
    if "fitted" not in problem.unique:
        yield "This is one optimal fit. Under this loss, others may have other heights."
    elif "heights" not in problem.unique:
        yield "The fitted values are unique. Their split into heights and coefficients need not be."


def conflict(problem: Fit, solution: Solution, kept: Sequence[int] | None = None) -> str:
    """The bounds against which a witness of infeasibility pushes the heights. `kept` places the rows in a table."""
    bounds, push = problem.height_bounds, Duality(problem.form, solution, problem.region).pull(problem.heights)
    found = []
    for side, name, rows in (1, "height_min", bounds.low_rows), (-1, "height_max", bounds.high_rows):
        at = push[problem.points.of_row[rows]]
        pushed = rows[at.tops != 0 if at.symbolic else at.signs() == side].tolist()
        if used := sorted(1 + (row if kept is None else kept[row]) for row in pushed):
            listed = ", ".join(map(str, used[:_CONFLICTING])) + (", …" if len(used) > _CONFLICTING else "")
            found.append(f"the {name} of {'rows' if len(used) > 1 else 'row'} {listed}")
    return f"no fit of this shape meets {' together with '.join(found)}"


def _loss_in_words(problem: Fit) -> str:
    weighted = "weighted " if ((problem.weights - 1).tops != 0).any() else ""
    if problem.levels:
        (key,) = problem.levels
        words = f"the {weighted}sum of the {key} loss"
    else:
        words = f"half the {weighted}sum of squares"
    return f"{words}, plus the ridge" if len(problem.form.atoms) > 1 else words


def _goodness(problem: Fit, solution: Solution, loss: Any) -> str:
    """The root mean square error and R², both weighted."""
    w, y = problem.weights, problem.y
    if problem.levels or len(problem.form.atoms) > 1:
        errors = y - problem.fitted(solution)
        loss = (w * errors * errors).total() / 2
    total: Any = w.total()
    spread: Any = (w * y * y).total() - (w * y).total() ** 2 / total
    explained = f", R²: {_about(1 - 2 * loss / spread)}" if spread else ""
    return f"RMSE: {_about(_root(2 * loss / total))}{explained}"


def _root(square: fmpq) -> fmpq:
    """To many more digits than are shown, also beyond the range of floats."""
    scale = 2**64
    return fmpq((square.p * square.q * scale * scale).isqrt(), square.q * scale)


def _about(value: fmpq) -> str:
    text = rounded(value, _DIGITS)
    return text if brief(value) == text else f"≈{text}"


def _response(problem: Fit) -> str:
    """What a height is called. With covariates it is not the fitted response."""
    name = problem.column_names.get("y", ("y",))[0]
    return "height" if problem.covariates else f"fitted {name}"


def _points(problem: Fit, solution: Solution) -> Iterator[str]:
    header = ["point", *input_names(problem), _response(problem)]
    parts = [*problem.points.x, solution.column("heights")]
    slopes = solution.part("slopes").columns if "slopes" in solution else ()
    if slopes:
        header += ["slope"] if problem.d == 1 else [f"slope in {name}" for name in input_names(problem)]
    is_open = _open_slopes(problem, solution)

    def point(i: int) -> list[str]:
        marks = ["*" if is_open is not None and is_open[k, i] else "" for k in range(len(slopes))]
        own = (readable(slope[i]) + mark for slope, mark in zip(slopes, marks))
        return [str(i + 1), *(readable(part[i]) for part in parts), *own]

    yield from table(header, abridged(point, problem.m, ROWS))
    if is_open is not None and is_open.any():
        what = "These heights" if scope_of_ranges(problem) else "The data"
        yield f"* {what} do not determine this slope. {_ranges_advice()}"
    elif is_open is None and slopes and not problem.parameters:
        yield from _one_choice(problem, solution)


def _open_slopes(problem: Any, solution: Solution) -> Array | None:
    """By input and point, whether the heights leave that slope open. None if that is unknown, or slow to find."""
    if problem.parameters or solution.gap is not None or "slopes" not in solution:
        return None
    if problem.m * problem.d > _RANGED and "slopes" not in problem.unique:
        return None
    return np.array([high.exceeds(low) for low, high in slope_ranges(problem, solution, np.arange(problem.m))])


def _one_choice(problem: Fit, solution: Solution) -> Iterator[str]:
    if "slopes" not in problem.unique:
        advice = f" {_ranges_advice()}" if solution.gap is None else ""
        yield f"These slopes are one choice: the same heights may allow others.{advice}"


def _ranges_advice() -> str:
    how = "--fitted-out FILE --slope-ranges" if on_command_line.get() else "to_frame(slope_ranges=True)"
    return f"{how} gives the ranges."


def _pieces(problem: Fit, heights: Column, line: Index) -> Iterator[str]:
    x, theta = problem.points.x[0][line], heights[line]
    rises, runs = theta[1:] - theta[:-1], x[1:] - x[:-1]
    bends = np.flatnonzero((rises[1:] * runs[:-1] - rises[:-1] * runs[1:]).signs()) + 1
    knots, (name,) = [0, *bends.tolist(), problem.m - 1], input_names(problem)

    def knot(k: int) -> list[str]:
        at = knots[k]
        return [brief(x[at]), readable(theta[at]), readable(rises[at] / runs[at]) if at < problem.m - 1 else ""]

    between = f", with {counted(len(bends), 'knot')} between the ends" if len(bends) else ""
    yield f"{counted(len(knots) - 1, 'straight piece')}{between}:"
    yield from table([name, _response(problem), "slope to the next"], abridged(knot, len(knots), ROWS))


def _blocks(problem: Fit, heights: Column) -> Iterator[str]:
    """The rows that share each fitted value, with the range of each input among them."""
    level = ranks(heights, problem.region)
    places = [ranks(x, problem.region) for x in problem.points.x]
    rows, names = np.bincount(level[problem.points.of_row]), input_names(problem)
    order = np.arange(len(rows))
    if problem.line is not None and level[problem.line[0]] > level[problem.line[-1]]:
        order = order[::-1]

    def block(k: int) -> list[str]:
        members = np.flatnonzero(level == order[k])
        spans = []
        for x, place in zip(problem.points.x, places):
            least, most = (brief(x[members[end(place[members])]]) for end in (np.argmin, np.argmax))
            spans.append(least if least == most else f"{least} to {most}")
        return [*spans, readable(heights[members[0]]), f"{rows[order[k]]:,}"]

    yield f"{counted(len(rows), 'block')} of equal height:"
    yield from table([*names, _response(problem), "rows"], abridged(block, len(rows), ROWS))


def _slopes(problem: Fit, solution: Solution) -> Iterator[str]:
    """The least, the median and the greatest of this certificate's slopes in each input, over the rows."""

    def spread(name: str, slopes: Column) -> list[str]:
        order = problem.points.of_row[np.argsort(nearest_floats(slopes)[problem.points.of_row])]
        return [name, *(readable(slopes[order[k]]) for k in (0, (len(order) - 1) // 2, -1))]

    rows = list(map(spread, input_names(problem), solution.part("slopes").columns))
    header, is_open = ["slope in", "least", "median", "greatest"], _open_slopes(problem, solution)
    if is_open is None:
        yield from table(header, rows)
        yield from _one_choice(problem, solution)
        return
    by_row = is_open[:, problem.points.of_row]
    counts = (counted(int(count), "row") for count in by_row.sum(axis=1))
    header.append("open for these heights at" if scope_of_ranges(problem) else "not determined at")
    yield from table(header, ([*row, count] for row, count in zip(rows, counts)))
    if count := int(by_row.any(axis=0).sum()):
        yield f"At {count:,} of the {len(problem.y):,} rows the slopes are one choice among many. {_ranges_advice()}"
