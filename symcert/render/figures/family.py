"""The heights of a family, or the variables of a program, against a parameter."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import InputError
from symcert.exact import roots
from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.exact.relations import Relation
from symcert.exact.values import ZERO, Value, denominator, substitute
from symcert.model.parameters import narrowed, substituted
from symcert.model.solution import Solution
from symcert.render.figures.scale import Scale
from symcert.render.figures.scene import COLOURS, GREY, LABELLED, Canvas, Scene, clipped, legend_label
from symcert.render.formulas import subscript

_SAMPLES = 240
_DASHES = ["-", "--", "-.", ":"]

type Piece = tuple[list[Relation], list[Value]]
"""Where a case holds, and the values that are drawn for it, both in the one parameter that varies."""
type Sample = tuple[int, Column]
"""A place on the grid, and the values there."""


def drawn(solution: Solution) -> Column | None:
    return solution.get("values" if "values" in solution and solution.outcome == "optimal" else "heights")


def family(scene: Scene, canvas: Canvas) -> str:
    problem, (name, *others) = scene.problem, scene.problem.parameters
    inside = problem.region.point()
    held = {other: _rational(inside[other]) for other in others}
    names = _names(problem)
    chosen = np.unique(np.linspace(0, len(names) - 1, LABELLED).round().astype(int))
    pieces = list(_pieces(scene, held, chosen))
    breaks, grid = _grid(pieces)
    curves = [list(_samples(piece, name, grid)) for piece in pieces]
    if not (found := [sample for curve in curves for sample in curve]):
        raise InputError(f"no case has values to draw at a rational value of {name}")
    across = Scale.of(Column.of(grid[k] for k, _ in found))
    up, axes = Scale.of(*(values for _, values in found)), canvas.axes()
    for run in (run for curve in curves for run in _unbroken(curve)):
        x, ys = across(Column.of(grid[k] for k, _ in run)), np.array([up(values) for _, values in run])
        for n, y in enumerate(ys.T):
            style = {"color": COLOURS[n % 6], "linestyle": _DASHES[n % 4], "marker": "o" if len(run) == 1 else ""}
            axes.plot(x, y, label=names[chosen[n]] if len(axes.lines) < len(chosen) else None, **style)
    first, last = grid[min(k for k, _ in found)], grid[max(k for k, _ in found)]
    for place in across(Column.of(t for t in breaks if first < t < last)):
        axes.axvline(place, color=GREY, linewidth=0.7, linestyle=":", zorder=1)
    what = f"{scene.adjective} {problem.form.blocks[0].part}"
    fixed = "".join(f", at {other} = {brief(value)}" for other, value in held.items())
    axes.set(xlabel=clipped(across.label(name) + fixed, 70), ylabel=up.label(what))
    canvas.legend(axes)
    some = f" {len(chosen)} of the {len(names)} are drawn." if len(chosen) < len(names) else ""
    return f"The {what} against {name}{fixed}.{some}"


def _names(problem: Any) -> list[str]:
    block = problem.form.blocks[0]
    if isinstance(block.names, tuple):
        return [legend_label(name, 12) for name in block.names]
    return [block.letter[0] + subscript(i + 1) for i in range(block.size)]


def _pieces(scene: Scene, held: dict[str, fmpq], chosen: Any) -> Iterator[Piece]:
    for case in scene.certificate.branches:
        where, values = narrowed([*scene.problem.assume, *case.assume], held), drawn(case.solution)
        if where is not None and values is not None:
            with suppress(ZeroDivisionError):  # a pole at the values held, in a certificate that is rejected
                yield where, substituted(values[chosen].values(), held)


def _grid(pieces: Sequence[Piece]) -> tuple[list[fmpq], list[fmpq]]:
    """Where a case or a denominator may end, and samples from before the first such place to after the last."""
    limits = [r.value for where, _ in pieces for r in where] + [denominator(v) for _, values in pieces for v in values]
    breaks = [_rational(cell) for cell in roots.samples(limits)[1::2]]
    first, last = (breaks[0], breaks[-1]) if breaks else (ZERO, ZERO)
    margin = (last - first) / 2 or abs(first) or fmpq(2)
    count = max(_SAMPLES // (len(breaks) + 1), 4)
    stretches = pairwise([first - margin, *breaks, last + margin])
    return breaks, [a + (b - a) * k / count for a, b in stretches for k in range(count)] + [last + margin]


def _samples(piece: Piece, name: str, grid: list[fmpq]) -> Iterator[Sample]:
    where, values = piece
    for k, t in enumerate(grid):
        if all(relation.holds({name: t}) for relation in where):
            with suppress(ZeroDivisionError):
                yield k, Column.of([substitute(value, {name: t}) for value in values])


def _unbroken(curve: list[Sample]) -> Iterator[list[Sample]]:
    """The runs of samples between which a curve has a pole, or leaves its case."""
    for _, run in groupby(enumerate(curve), lambda entry: entry[1][0] - entry[0]):
        yield [sample for _, sample in run]


def _rational(place: fmpq | roots.Root) -> fmpq:
    """The place, or a number too near it to tell apart in a figure."""
    return place.roughly() if isinstance(place, roots.Root) else place
