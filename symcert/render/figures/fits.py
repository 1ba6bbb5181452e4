"""The data and the fit: along a line, over a plane, or against each other."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap, Normalize
from matplotlib.ticker import MaxNLocator
from matplotlib.tri import Triangulation

from symcert.exact.column import Array, Column
from symcert.exact.printing import decimal_text
from symcert.render.figures.scale import Scale
from symcert.render.figures.scene import BLUE, COLOURS, GREY, INK, LABELLED, Canvas, Scene, along, dots, legend_label

_SHADES = LinearSegmentedColormap.from_list("heights", ["#2b6cb0", "#41b6c4", "#a1dab4", "#ffffbf"])
_SAMPLES = 200
"""Places across the figure at which the band is asked for."""
_FAR = 1e3
"""Infinity is drawn this many times the height of the axes away."""
_MOST_EDGES = 1000
"""Of an envelope's faces. More would hide its colours."""


def fit(scene: Scene, canvas: Canvas) -> str:
    problem, axes, responses = scene.problem, canvas.axes(), _responses(scene)
    scale = Scale.of(responses, scene.solution.column("heights"))
    y, theta = scale(responses), scale(scene.solution.column("heights"))
    name = f"the {scene.adjective} {problem.fields().get('shape', 'isotonic')} fit"
    if (k := along(problem)) is not None:
        caption = f"The data and {name}" + _on_a_line(scene, axes, k, scale, y, theta)
    elif problem.d == 2:
        caption = f"The inputs, coloured by response, and {name}" + _on_a_plane(scene, canvas, axes, scale, y, theta)
    else:
        axes.plot(theta[problem.points.of_row], y, **dots(len(y)), label="data")
        ends = [theta.min(), theta.max()]
        axes.plot(ends, ends, color=BLUE, label="no residual")
        axes.set(xlabel=scale.label(f"{scene.adjective} height"), ylabel=scale.label(_response_name(scene)))
        caption = f"Each response against its height in {name}."
    canvas.legend(axes)
    return caption


def several(scenes: list[Scene], canvas: Canvas) -> str:
    """Fits of one table on a line, such as its quantiles, each under a name of its own."""
    first, axes = scenes[0], canvas.axes()
    heights = [scene.solution.column("heights") for scene in scenes]
    scale, (x, label) = Scale.of(first.problem.y, *heights), first.inputs(0)
    axes.plot(x[first.problem.points.of_row], scale(first.problem.y), **dots(len(first.problem.y)), label="data")
    for scene, theta, name, colour in zip(scenes, heights, _names(scenes), cycle(COLOURS)):
        name += "" if scene.proved else f" ({scene.status})"
        axes.plot(np.sort(x), scale(theta)[np.argsort(x)], color=colour, label=name)
    axes.set(xlabel=label, ylabel=scale.label(first.name()))
    canvas.legend(axes)
    return f"The data and {len(scenes)} fits."


def _names(scenes: list[Scene]) -> list[str]:
    """A fit's title, or else its loss, after its shape if shapes differ. Names that are still alike are numbered."""
    shapes = [scene.problem.fields().get("shape") or f"isotonic {scene.problem.directions[0]}" for scene in scenes]
    names = []
    for scene, shape in zip(scenes, shapes):
        losses = [f"{key} {decimal_text(level)}" for key, level in scene.problem.levels.items()] or ["least squares"]
        model = f"{shape}, {losses[0]}" if len(set(shapes)) > 1 else losses[0]
        names.append(legend_label(scene.certificate.title or "", 30) or model)
    return [f"{k}: {name}" if names.count(name) > 1 else name for k, name in enumerate(names, 1)]


def _responses(scene: Scene) -> Column:
    """Less the part that any covariates explain, which leaves what the heights are fitted to."""
    problem = scene.problem
    if not problem.covariates:
        return problem.y  # type: ignore[no-any-return]
    residuals: Column = problem.y - problem.fitted(scene.solution)
    return residuals + scene.solution.column("heights")[problem.points.of_row]  # type: ignore[no-any-return]


def _response_name(scene: Scene) -> str:
    return f"{scene.name()}, less the covariates' part" if scene.problem.covariates else scene.name()


def _is_stepped(scene: Scene) -> bool:
    return "slopes" not in scene.problem.layouts


def _on_a_line(scene: Scene, axes: Any, k: int, scale: Scale, y: Array, theta: Array) -> str:
    problem, (x, label) = scene.problem, scene.inputs(k)
    at, order, few = x[problem.points.of_row], np.argsort(x), problem.m <= 2 * LABELLED
    if few:
        axes.vlines(at, y, theta[problem.points.of_row], color=GREY, linewidth=0.6, linestyle=":")
    axes.plot(at, y, **dots(len(y)), label="data")
    x, theta = x[order], theta[order]
    style = {"marker": "o" if few else "", "markerfacecolor": "none", "markersize": 7.5, "color": BLUE}
    axes.plot(x, theta, **style, label=f"{scene.adjective} fit")
    axes.margins(0.04, 0.12)
    axes.set(xlabel=label, ylabel=scale.label(_response_name(scene)), xlim=axes.get_xlim(), ylim=axes.get_ylim())
    if problem.d > 1:
        return ", along the line that holds the inputs."
    if not scene.has_band:
        return "."
    bottom, top = axes.get_ylim()
    far = bottom - _FAR * (top - bottom), top + _FAR * (top - bottom)
    if _is_stepped(scene):
        band = _order_band(x, theta, axes.get_xlim(), far[:: problem.turns[0]])
    else:
        band = _convex_band(scene, x, order, axes.get_xlim(), scale, far)
    axes.fill_between(*band, color=BLUE, alpha=0.16, linewidth=0, label="all optimal fits")
    return ". The band holds the values of all optimal fits; where it leaves the frame it may have no end."


def _order_band(x: Array, theta: Array, window: tuple[float, float], far: tuple[float, ...]) -> tuple[Array, ...]:
    """Between two neighbours a monotone fit takes any value between their heights: a box, closed at each end."""
    heights, edges = np.array([far[0], *theta, far[1]]), np.array([window[0], *x, window[1]])
    rises = np.flatnonzero(np.diff(heights))
    before, after = heights[rises], heights[rises + 1]
    left, right = edges[rises], edges[rises + 1]
    boxes = [left, left, right, right], [before, before, before, after], [before, after, after, after]
    return tuple(np.column_stack(corners).ravel() for corners in boxes)


def _convex_band(
    scene: Scene, x: Array, order: Array, window: tuple[float, float], scale: Scale, far: tuple[float, float]
) -> tuple[Array, ...]:
    """The exact interval on a grid, and at the inputs on either side of each place on it, where the band closes."""
    inputs, grid = scene.problem.points.x[0], np.linspace(*window, _SAMPLES)
    across, after = Scale.of(inputs), np.searchsorted(x, grid)
    beside = order[np.unique(np.clip([after - 1, after], 0, len(x) - 1))]
    places = sorted({*map(across.exact, grid.tolist()), *inputs[beside].values()})
    low, high = map(scale.exact, far)
    ends = zip(*((low if a is None else a, high if b is None else b) for a, b in scene.band(places)))
    return across(Column.of(places)), *(scale(Column.of(min(max(v, low), high) for v in end)) for end in ends)


def _on_a_plane(scene: Scene, canvas: Canvas, axes: Any, scale: Scale, y: Array, theta: Array) -> str:
    problem, ((u, across), (v, up)) = scene.problem, map(scene.inputs, (0, 1))
    low, high = min(y.min(), theta.min()), max(y.max(), theta.max())
    levels = MaxNLocator(16, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high) if low < high else [low - 1, low + 1]
    stepped = _is_stepped(scene)
    colours = {
        "cmap": _SHADES,
        "norm": Normalize(levels[0], levels[-1]) if stepped else BoundaryNorm(levels, _SHADES.N),
    }
    size, rows = 1.4 * dots(len(y))["markersize"], problem.points.of_row
    data = axes.scatter(u[rows], v[rows], size**2, y, edgecolor=INK, linewidth=size / 16, zorder=3, **colours)
    canvas.colour_key(data, axes, scale.label(_response_name(scene)))
    axes.set(xlabel=across, ylabel=up, xlim=axes.get_xlim(), ylim=axes.get_ylim())
    canvas.resize(5.8, 4.6)
    if stepped:
        _staircase(axes, u, v, theta, problem.directions, colours)
        return ": each place has the colour of the greatest height at or before it in the order."
    triangles, creases = _faces(np.column_stack([u, v]), problem.sign * theta)
    if not len(triangles):
        return ", whose faces are too thin to draw."
    axes.tricontourf(Triangulation(u, v, triangles), theta, levels, **colours)
    if len(creases) > _MOST_EDGES:
        return ": the contours of its envelope (13) in colour. Its faces are too many to draw."
    edges = list(np.dstack([u[creases], v[creases]]))
    axes.add_collection(LineCollection(edges, color=INK, linewidth=min(0.6, size / 10)))
    return ": the faces of its envelope (13) in black, and its contours in colour."


def _staircase(axes: Any, u: Array, v: Array, theta: Array, directions: tuple[str, str], colours: Any) -> None:
    window, pixels = (*axes.get_xlim(), *axes.get_ylim()), 600
    levels = np.full((pixels, pixels), np.nan)
    cells = [np.interp(x, ends, [0, pixels - 1]).astype(int) for x, ends in ((v, window[2:]), (u, window[:2]))]
    np.fmax.at(levels, tuple(cells), theta)
    for axis, way in zip((1, 0), directions):
        turn = () if way == "increasing" else axis
        levels = np.flip(np.fmax.accumulate(np.flip(levels, turn), axis), turn)
    axes.imshow(levels, extent=window, origin="lower", aspect="auto", interpolation="nearest", **colours)


def _faces(x: Array, heights: Array) -> tuple[Array, Array]:
    """The triangles of the lower hull of the points (x, height), and the edges along which it bends or ends."""
    from scipy.spatial import ConvexHull

    centred = x - x.mean(axis=0)
    round_x, widths, _ = np.linalg.svd(centred / np.abs(centred).max(axis=0).clip(1e-300), full_matrices=False)
    if widths[1] < 1e-7 * widths[0]:
        return np.empty(0), np.empty(0)
    lifted = np.column_stack([round_x / np.abs(round_x).max(), (heights - heights.min()) / (np.ptp(heights) or 1)])
    hull = ConvexHull([*lifted, [0, 0, 2]], qhull_options="Qt Q12 C-1e-10")  # a point on top gives a flat fit a volume
    lower = np.flatnonzero((hull.equations[:, 2] < -1e-9) & (hull.simplices < len(x)).all(axis=1))
    bends = np.abs(hull.equations[hull.neighbors[lower]] - hull.equations[lower, None]).max(axis=2) > 1e-7
    opposite = hull.simplices[lower][:, [[1, 2], [0, 2], [0, 1]]]
    return hull.simplices[lower], np.unique(np.sort(opposite[bends]), axis=0)
