"""What a figure is drawn from, and the look that all figures share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column
from symcert.kernel.verdict import Verdict
from symcert.model.certificate import Certificate
from symcert.model.fit import Fit
from symcert.model.signs import suspects
from symcert.render.figures.scale import Scale
from symcert.render.formulas import subscript
from symcert.render.notation import visible

BLUE, ORANGE, RED, INK, GREY = "#0072b2", "#e69f00", "#c1121f", "#222222", "#8a8a8a"
COLOURS = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#d55e00"]
LABELLED = 12
"""Up to this many points, each is labelled."""

type Ends = tuple[fmpq | None, fmpq | None]
"""The lowest and highest values of optimal fits at one input; None is infinite."""


@dataclass(frozen=True)
class Scene:
    """A certificate with its `status`, the kernel's `objection` to it if any, and a way to ask for its band."""

    certificate: Certificate
    status: str
    objection: Verdict | None
    band: Callable[[list[fmpq]], list[Ends]]

    @property
    def problem(self) -> Any:
        return self.certificate.problem

    @cached_property
    def solution(self) -> Any:
        return self.problem.spelled_out(self.certificate.branches[0].solution)

    @property
    def proved(self) -> bool:
        return self.status == "proved"

    @property
    def has_band(self) -> bool:
        """Whether the functions through these heights are all the optimal fits, and those only."""
        problem = self.problem
        only_shape = len(problem.form.atoms) == len(problem.form.families) == 1
        return self.proved and "heights" in problem.unique and only_shape and problem.is_plain

    @property
    def adjective(self) -> str:
        return {"proved": "optimal", "bounded": "nearly optimal"}.get(self.status, "claimed")

    def broken(self, condition: str) -> list[int]:
        """The points, counted from 0, at which the kernel found a condition on points to fail."""
        checks = () if self.objection is None else self.objection.checks
        rules = (c.requirement for c in checks if c.condition == condition and c.case in (None, 1))
        return sorted({i for rule in rules if rule for i in suspects(rule.values, rule.operator)})

    def name(self, coordinate: int | None = None) -> str:
        """The table's name for a coordinate of x, or for y."""
        if names := self.problem.column_names.get("y" if coordinate is None else "x"):
            return clipped(names[coordinate or 0], 40)
        if coordinate is None:
            return "y"
        return f"x{subscript(coordinate + 1)}" if self.problem.d > 1 else "x"

    def inputs(self, k: int) -> tuple[Array, str]:
        """Where each point is drawn along coordinate k, and the label of that axis."""
        scale = Scale.of(column := self.problem.points.x[k])
        return scale(column), scale.label(self.name(k))


def along(problem: Fit) -> int | None:
    """If the inputs lie on one line, a coordinate that tells them apart."""
    if problem.m == 1 or problem.d == 1:
        return 0
    steps = [x - x[0] for x in problem.points.x]
    k = next(k for k, step in enumerate(steps) if step[1] != 0)
    crossed: list[Column] = [step * steps[k][1] - steps[k] * step[1] for step in steps]
    return None if any(column.signs().any() for column in crossed) else k


def dots(count: int) -> dict[str, Any]:
    """The style of so many observations: smaller and fainter as they crowd."""
    size, alpha = np.interp(np.log10(count), [1, 2, 3, 5], [5, 3.5, 2.2, 1]), min(1, 4 * count**-0.32)
    return {"linestyle": "", "marker": "o", "markersize": size, "markeredgewidth": 0, "color": INK, "alpha": alpha}


class Canvas:
    """Where a figure is drawn: on a figure of our own, or on axes that the user gave, whose figure is left alone."""

    def __init__(self, figure: Any, given: Any = None) -> None:
        self.figure, self.given = figure, given

    def axes(self) -> Any:
        return self.figure.subplots() if self.given is None else self.given

    def stacked(self) -> tuple[Any, Any]:
        """Two panels that share their horizontal axis."""
        if self.given is None:
            above, below = self.figure.subplots(2, sharex=True)
            return above, below
        self.given.axis("off")
        above = self.given.inset_axes([0, 0.55, 1, 0.45])
        return above, self.given.inset_axes([0, 0, 1, 0.45], sharex=above)

    def resize(self, width: float, height: float) -> None:
        if self.given is None:
            self.figure.set_size_inches(width, height)

    def colour_key(self, marks: Any, axes: Any, label: str) -> None:
        self.figure.colorbar(marks, ax=axes, label=label, aspect=28).outline.set_visible(False)

    def legend(self, axes: Any) -> None:
        """On our own figure it goes under the axes, where it hides nothing."""
        handles, labels = axes.get_legend_handles_labels()
        if not handles:
            return
        if self.given is None:
            key = self.figure.legend(handles, labels, loc="outside lower center", ncols=min(len(handles), 6))
        else:
            key = axes.legend(handles, labels, loc="best")
        for handle in key.legend_handles:
            if getattr(handle, "get_marker", str)() == "o" and handle.get_markersize() < 4:
                handle.set(markersize=4, alpha=1)


def clipped(text: str, most: int) -> str:
    """A user's text on one line."""
    line = visible(text)
    return line if len(line) <= most else line[: most - 1] + "…"


def legend_label(text: str, most: int) -> str:
    """matplotlib would leave a label out of the legend if it began with an underscore."""
    line = clipped(text, most)
    return f" {line}" if line.startswith("_") else line
