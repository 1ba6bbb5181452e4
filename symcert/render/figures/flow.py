"""The multipliers as a flow between points, with the residuals that it must balance."""

from typing import Any

import numpy as np
from matplotlib.colors import CenteredNorm
from matplotlib.patches import FancyArrowPatch

from symcert.exact.column import Array, Column
from symcert.exact.printing import brief, rounded
from symcert.kernel.duality import Duality
from symcert.render.figures.scale import Scale
from symcert.render.figures.scene import BLUE, GREY, INK, LABELLED, ORANGE, RED, Canvas, Scene, along, dots

_ABREAST = 8
"""The most points that are labelled side by side."""
_ARROWS = 3000
"""More arrows than this only blacken a figure, so the largest are drawn."""
_HEADS = {"headwidth": 5, "headlength": 8, "headaxislength": 7}
_RESIDUAL = "weighted residual"
_MARKS = {
    "height-stationarity": ("o", 1, "balance (8) broken"),
    "slope-stationarity": ("s", 1.22, "condition (9) broken"),
}


def flow(scene: Scene, canvas: Canvas) -> str:
    problem, solution = scene.problem, scene.solution
    used = np.flatnonzero(solution.column("multipliers").signs())
    edges, amounts = np.column_stack(solution.part("multipliers").keys)[used], solution.column("multipliers")[used]
    k = along(problem)
    residuals = (
        problem.residuals(solution)
        if problem.is_plain
        else -Duality(problem.form, solution, problem.region).pull(problem.heights)
    )
    if problem.m <= (LABELLED if k is None else _ABREAST) and len(edges) <= 2 * LABELLED:
        detail = _labelled(scene, canvas, k, edges, amounts, residuals)
    elif k is not None:
        detail = _on_a_line(scene, canvas, k, edges, amounts, residuals)
    else:
        detail = _on_a_plane(scene, canvas, edges, amounts, residuals)
    rule = "inflow less outflow" if problem.sign == 1 else "outflow less inflow"
    balance = f"At each point the weighted residual w(θ − y) {'equals' if scene.proved else 'must equal'} {rule} (8)."
    if not problem.is_plain:
        balance = "At each point is the derivative that the flow balances in (8), in place of a weighted residual."
    return f"The multipliers λ as a flow{detail}. {balance}"


def _labelled(scene: Scene, canvas: Canvas, k: int | None, edges: Array, amounts: Column, residuals: Column) -> str:
    axes, places, m = canvas.axes(), _layout(scene, k), scene.problem.m
    if k is None:
        canvas.resize(6, 4.8)
    else:
        canvas.resize(max(6, 0.9 * m), 2.4 if scene.proved else 3.2)  # with room for a warning and a legend
    axes.axis("off")
    colours = [(BLUE, GREY, "#b36200")[sign + 1] for sign in residuals.signs()]
    axes.scatter(*places.T, 17**2, colours, alpha=0.3, linewidth=0, clip_on=False)
    boxed = {"fontsize": 8, "ha": "center", "va": "center", "bbox": {"fc": "white", "ec": "none", "pad": 0.8}}
    for i, (place, residual) in enumerate(zip(places, residuals.values())):
        axes.text(*place, str(i + 1), ha="center", va="center_baseline")
        axes.annotate(_short(residual), place, (0, -20), textcoords="offset points", color=colours[i], **boxed)
    joined = set(map(tuple, edges.tolist()))
    for (i, j), amount, width in zip(edges.tolist(), amounts.values(), _relative(amounts)):
        (a, b), colour = places[[i, j]], RED if amount < 0 else INK
        bend = 0.2 if (j, i) in joined or _passes_a_point(places, a, b) else 0
        if k is not None:  # every arc goes over the line, clear of the residuals; those to the left go higher
            bend = (-0.35 if a[0] < b[0] else 0.9) / abs(b[0] - a[0]) ** 0.5
        shape = {"arrowstyle": "-|>", "mutation_scale": 10, "shrinkA": 10, "shrinkB": 10, "lw": 0.6 + 1.2 * width}
        axes.add_patch(FancyArrowPatch(a, b, connectionstyle=f"arc3,rad={bend}", color=colour, **shape))
        middle = (a + b) / 2 + bend / 2 * np.array([b[1] - a[1], a[0] - b[0]])
        axes.text(*middle, _short(amount), color=colour, **boxed)
        axes.update_datalim([middle])
    axes.update_datalim(places if k is None else places - [0, 0.15])
    axes.set_aspect("equal", "datalim")
    axes.margins(0.1)
    _mark(scene, canvas, axes, places, 21)
    return ", with each point's residual under it" + ("" if len(edges) else "; every multiplier is zero")


def _layout(scene: Scene, k: int | None) -> Array:
    """In order along a line; at the inputs if they are in a plane and well apart; and otherwise round a circle."""
    m = scene.problem.m
    if k is not None:
        return np.column_stack([scene.inputs(k)[0].argsort(kind="stable").argsort(), np.zeros(m)])
    if scene.problem.d == 2:
        places = np.column_stack([(x - x.min()) / (np.ptp(x) or 1) for x, _ in map(scene.inputs, (0, 1))])
        if (np.linalg.norm(places - places[:, None], axis=2) + np.eye(m)).min() > 0.2:
            return places
    angles = 2 * np.pi * np.arange(m) / m
    return np.column_stack([np.sin(angles), np.cos(angles)])


def _passes_a_point(places: Array, a: Array, b: Array) -> bool:
    way = a + np.linspace(0, 1, 50)[:, None] * (b - a)
    return bool((np.linalg.norm(places - way[:, None], axis=2).min(axis=0) < 0.07).sum() > 2)


def _on_a_line(scene: Scene, canvas: Canvas, k: int, edges: Array, amounts: Column, residuals: Column) -> str:
    (above, below), (x, label) = canvas.stacked(), scene.inputs(k)
    scales, ends = (Scale.from_zero(amounts), Scale.from_zero(residuals)), x[edges]
    levels, heights = scales[0](amounts), scales[1](residuals)
    for name, colour, width, way in ("rightwards", BLUE, 0.8, 1), ("leftwards", ORANGE, 0.4, -1):
        if (chosen := np.sign(ends[:, 1] - ends[:, 0]) == way).any():
            gaps = np.full((chosen.sum(), 1), np.nan)  # one broken line is far quicker than a segment for each edge
            across, up = np.hstack([ends[chosen], gaps]).ravel(), levels[chosen].repeat(3)
            above.plot(across, up, color=colour, linewidth=width * dots(len(x))["markersize"], solid_capstyle="round")
            below.plot([], [], color=colour, linewidth=2, label=f"flow {name}")
    below.plot(x, heights, **dots(len(x)))
    for axes, scale, name in zip((above, below), scales, ("multiplier λ", _RESIDUAL)):
        axes.axhline(0, color=GREY, linewidth=0.6, zorder=1)
        axes.set_ylabel(scale.label(name))
    below.set_xlabel(label)
    canvas.resize(6, 4.4)
    canvas.figure.align_ylabels()
    _mark(scene, canvas, below, np.column_stack([x, heights]), 7)
    return ": each edge spans its two inputs, at the height of its multiplier"


def _on_a_plane(scene: Scene, canvas: Canvas, edges: Array, amounts: Column, residuals: Column) -> str:
    axes, ((u, across), (v, up)) = canvas.axes(), map(scene.inputs, (0, 1))
    scale, widths, size = Scale.from_zero(residuals), _relative(amounts), 1.8 * dots(len(u))["markersize"]
    shown = np.argsort(widths, kind="stable")[-_ARROWS:]
    if len(shown):
        (i, j), colours = edges[shown].T, np.where(amounts.signs()[shown] < 0, RED, INK)
        style = {"units": "inches", "width": size / 800, "alpha": 0.2 + 0.75 * widths[shown] ** 0.6, **_HEADS}
        axes.quiver(
            u[i], v[i], u[j] - u[i], v[j] - v[i], color=colours, angles="xy", scale_units="xy", scale=1, **style
        )
    heights = scale(residuals)
    colouring = {"cmap": "PuOr_r", "norm": CenteredNorm(halfrange=np.abs(heights).max() or 1), "edgecolor": GREY}
    nodes = axes.scatter(u, v, size**2, heights, linewidth=size / 20, zorder=0.5, **colouring)
    canvas.colour_key(nodes, axes, scale.label(_RESIDUAL))
    axes.set(xlabel=across, ylabel=up)
    canvas.resize(5.8, 4.6)
    _mark(scene, canvas, axes, np.column_stack([u, v]), size + 4)
    most = f"; the largest {_ARROWS:,} of {len(edges):,} are drawn" if len(edges) > _ARROWS else ""
    over = ", over the first two coordinates" if scene.problem.d > 2 else ""
    return f", darker where they are larger{over}{most}"


def _mark(scene: Scene, canvas: Canvas, axes: Any, places: Array, size: float) -> None:
    for condition, (marker, growth, label) in _MARKS.items():
        if broken := scene.broken(condition):
            style = {"linestyle": "", "marker": marker, "color": RED, "markerfacecolor": "none", "clip_on": False}
            axes.plot(*places[broken].T, markersize=size * growth, zorder=4, gid=condition, **style)
            axes.plot([], [], markersize=7, label=label, **style)
    canvas.legend(axes)


def _relative(amounts: Column) -> Array:
    sizes = np.abs(Scale.from_zero(amounts)(amounts))
    return np.asarray(sizes / sizes.max(initial=1e-300))


def _short(value: Any) -> str:
    exact = brief(value, 8)
    return ("≈" + rounded(value, 3) if exact.startswith("≈") else exact).replace("-", "−")
