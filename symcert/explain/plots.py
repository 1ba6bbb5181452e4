"""Figures of a certificate, labelled by what the kernel says of it."""

from contextlib import suppress
from functools import partial
from typing import Any

from flint import fmpq
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from symcert.errors import InputError, NotProvedError, UndecidedError, inside, substituting
from symcert.explore.predictions import predict
from symcert.files import disk
from symcert.kernel import check, require_checked
from symcert.model.certificate import Certificate
from symcert.model.keys import one_of
from symcert.model.standalone import refuse_standalone
from symcert.render import figures
from symcert.render.figures.scene import Ends, Scene


def plot(certificate: Any, path: disk.FileName | None = None, kind: str | None = None, *, ax: Any = None) -> Figure:
    """A matplotlib figure of a certificate, proved or not, which is also written to a .png, .svg or .pdf `path`.

    It is drawn on the axes `ax`, if those are given. A list of fits of one table on a line are drawn together.
    `kind` is "fit" or "flow" for a regression or an isotonic fit, "density" or "cdf" for a density, and "family" for a
    certificate with parameters; the first of each is the default. Raises InputError for one that does not apply.

    >>> from symcert import Regression, solve
    >>> plot(solve(Regression(x=[0, 1, 3], y=[0, 2, 0]))).axes[0].get_legend_handles_labels()[1]
    ['data', 'optimal fit', 'all optimal fits']
    """
    if path is not None and disk.suffix(path) not in figures.FORMATS:
        raise InputError("a figure's name must end in .png, .svg or .pdf", source=str(path))
    if ax is not None and not isinstance(ax, Axes):
        raise InputError("expected one matplotlib Axes, such as axes[0] of several", "ax")
    scenes = [_scene(one) for one in (certificate if isinstance(certificate, list | tuple) else [certificate])]
    if len(scenes) != 1:
        _require_one_table(scenes, kind)
    figure, _ = figures.draw(scenes, _chosen(scenes[0].certificate, kind), ax)
    if path is not None:
        disk.write(path, figures.image(figure, disk.suffix(path)))
    return figure


def _chosen(certificate: Certificate, kind: str | None) -> str:
    if not (kinds := figures.kinds(certificate)):
        raise InputError("there is nothing to draw: a figure needs a fit in rational numbers, or a family with values")
    with inside("kind"):
        if (chosen := one_of(kind or kinds[0], figures.KINDS, "figure")) not in kinds:
            parameters = certificate.problem.parameters
            advice = f"; for the others, put in numbers with {substituting(parameters)}" if parameters else ""
            raise InputError(f"this certificate has no {kind} figure, only {' and '.join(kinds)}{advice}")
    return chosen


def _require_one_table(scenes: list[Scene], kind: str | None) -> None:
    if not scenes or any(_chosen(scene.certificate, kind) != "fit" or scene.problem.d > 1 for scene in scenes):
        raise InputError("only fits on a line can share a figure; draw others side by side")
    first = scenes[0].problem
    for problem in (scene.problem for scene in scenes):
        pairs = (problem.x[0], first.x[0]), (problem.y, first.y)
        if problem.covariates or len(problem.y) != len(first.y) or any((a - b).signs().any() for a, b in pairs):
            raise InputError("fits that share a figure must be of the same rows, without covariates")


def svgs(certificate: Certificate) -> list[tuple[str, str]]:
    """The caption and the SVG text of each figure that applies, if any does."""
    scene, found = _scene(certificate), []
    for kind in figures.kinds(certificate):
        with suppress(InputError, UndecidedError):  # a family that has nothing to draw, or is past the limits on size
            figure, caption = figures.draw([scene], kind)
            found.append((caption, figures.image(figure, ".svg", dpi=130).decode()))
    return found


def _scene(certificate: Certificate) -> Scene:
    refuse_standalone(certificate)
    try:
        return Scene(certificate, require_checked(certificate), None, partial(_band, certificate))  # free, if known
    except NotProvedError, UndecidedError:
        objection = check(certificate)
        return Scene(certificate, objection.status, objection, partial(_band, certificate))


def _band(certificate: Certificate, places: list[fmpq]) -> list[Ends]:
    def exact(end: Any) -> fmpq | None:
        return fmpq(end.p, end.q) if end.is_finite else None

    return [(exact(found.lowest), exact(found.highest)) for found in predict(certificate, places)]
