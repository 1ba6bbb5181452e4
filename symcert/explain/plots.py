"""Figures of a certificate, labelled by what the kernel says of it."""

from contextlib import suppress
from functools import partial
from typing import Any

from flint import fmpq
from matplotlib.figure import Figure

from symcert.errors import InputError, NotProvedError, UndecidedError, inside
from symcert.explore.predictions import predict
from symcert.files import disk
from symcert.kernel import check, require_proved
from symcert.model.certificate import Certificate
from symcert.model.keys import one_of
from symcert.render import figures
from symcert.render.figures.scene import Ends, Scene


def plot(certificate: Certificate, path: disk.FileName | None = None, kind: str | None = None) -> Figure:
    """A matplotlib figure of a certificate, proved or not, which is also written to a .png, .svg or .pdf `path`.

    `kind` is "fit" or "flow" for a regression or an isotonic fit, "density" or "cdf" for a density, and "family" for a
    certificate with parameters; the first of each is the default. Raises InputError for one that does not apply.

    >>> from symcert import Regression, solve
    >>> plot(solve(Regression(x=[0, 1, 3], y=[0, 2, 0]))).axes[0].get_legend_handles_labels()[1]
    ['data', 'optimal fit', 'all optimal fits']
    """
    if path is not None and disk.suffix(path) not in figures.FORMATS:
        raise InputError("a figure's name must end in .png, .svg or .pdf", source=str(path))
    scene, kinds = _scene(certificate), figures.kinds(certificate)
    if not kinds:
        raise InputError("there is nothing to draw: a figure needs a fit with heights, or a family with values")
    with inside("kind"):
        if kind is not None and one_of(kind, figures.KINDS, "figure") not in kinds:
            advice = "; for the others, put in numbers with .subs()" * (kinds == ["family"])
            raise InputError(f"this certificate has no {kind} figure, only {' and '.join(kinds)}{advice}")
    figure, _ = figures.draw(scene, kind or kinds[0])
    if path is not None:
        disk.write(path, figures.image(figure, disk.suffix(path)))
    return figure


def svgs(certificate: Certificate) -> list[tuple[str, str]]:
    """The caption and the SVG text of each figure that applies, if any does."""
    scene, found = _scene(certificate), []
    for kind in figures.kinds(certificate):
        with suppress(InputError, UndecidedError):  # a family that has nothing to draw, or is past the limits on size
            figure, caption = figures.draw(scene, kind)
            found.append((caption, figures.image(figure, ".svg", dpi=130).decode()))
    return found


def _scene(certificate: Certificate) -> Scene:
    objection = None
    try:
        require_proved(certificate)  # which costs nothing if it was proved before
    except (NotProvedError, UndecidedError):
        objection = check(certificate)
    return Scene(certificate, objection, partial(_band, certificate))


def _band(certificate: Certificate, places: list[fmpq]) -> list[Ends]:
    def exact(end: Any) -> fmpq | None:
        return fmpq(end.p, end.q) if end.is_finite else None

    return [(exact(found.lowest), exact(found.highest)) for found in predict(certificate, places)]
