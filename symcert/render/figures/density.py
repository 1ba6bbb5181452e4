"""A monotone density, and its distribution function over the empirical one."""

from typing import Any

import numpy as np

from symcert.exact.column import Array, Column
from symcert.render.figures.scale import Scale
from symcert.render.figures.scene import BLUE, GREY, INK, LABELLED, Canvas, Scene

_BINS = 50
"""Past so many positions, a histogram with so many bins stands behind the fit in place of the raw heights."""


def steps(scene: Scene, canvas: Canvas) -> str:
    (axes, across, knots), problem = _frame(scene, canvas), scene.problem
    many, raw = problem.m > _BINS, problem.masses / problem.gaps
    fitted = scene.solution.column("heights")
    scale = Scale.from_zero(fitted) if many else Scale.from_zero(fitted, raw)
    heights, masses, caption = scale(fitted), Scale()(problem.masses), ""
    positions = knots[1:] if problem.decreases else knots[:-1]
    if many:
        amounts, edges = np.histogram(positions, _BINS, (knots[0], knots[-1]), weights=masses)
        behind = amounts / np.diff(edges) * 10.0 ** np.clip(-across.power - scale.power, -200, 200)
    else:
        behind, edges = scale(raw), knots
    axes.stairs(behind, edges, fill=True, color=GREY, alpha=0.3, label="histogram" if many else "raw heights p/Δ")
    outward, levels = knots[problem.outward], heights[problem.outward]
    axes.step([*outward, outward[-1]], [levels[0], *levels, 0], color=BLUE, label=f"{scene.adjective} density")
    if problem.m <= LABELLED:
        axes.plot(positions, heights, "o", color=BLUE, markersize=4.5)
    if many and heights.max() > (top := 1.5 * behind.max()):  # the first steps are often a narrow spike
        axes.set_ylim(min(0, heights.min()), top)
        caption = f" Its highest step, {heights.max() / top:.2g} times the height of the frame, is cut off."
    axes.set_ylabel(scale.label("density"))
    canvas.legend(axes)
    side = "left" if problem.decreases else "right"
    return f"The {scene.adjective} {problem.shape} density, which is continuous from the {side}.{caption}"


def distribution(scene: Scene, canvas: Canvas) -> str:
    (axes, _, knots), problem = _frame(scene, canvas), scene.problem
    masses = problem.masses, problem.gaps * scene.solution.column("heights")
    scale = Scale.from_zero(Column([1]), masses[1])
    empirical, fitted = (np.cumsum([0, *scale(mass)]) for mass in masses)
    hull = "least concave majorant" if problem.decreases else "greatest convex minorant"
    name = hull if scene.proved else f"{scene.adjective} distribution function"
    axes.step(
        knots,
        empirical,
        where="post" if problem.decreases else "pre",
        color=INK,
        linewidth=0.9,
        zorder=3,
        label="empirical distribution",
    )
    axes.plot(knots, fitted, color=BLUE, label=name)
    axes.set_ylabel(scale.label("probability"))
    canvas.legend(axes)
    return f"The empirical distribution function and the {name}, whose slope is the {scene.adjective} density."


def _frame(scene: Scene, canvas: Canvas) -> tuple[Any, Scale, Array]:
    """The axes, their horizontal scale, and on it the ends of the steps."""
    knots = scene.problem.edges
    axes, scale = canvas.axes(), Scale.of(knots)
    axes.set_xlabel(scale.label(scene.name(0)))
    return axes, scale, scale(knots)
