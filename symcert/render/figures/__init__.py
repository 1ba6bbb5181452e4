"""Figures of a certificate. They are drawn in floats and prove nothing; the kernel's verdict decides their labels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from textwrap import fill
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from symcert.model.certificate import Certificate
from symcert.render.figures import density, family, fits, flow
from symcert.render.figures.scene import GREY, RED, Canvas, Scene, clipped

KINDS = {
    "fit": fits.fit,
    "flow": flow.flow,
    "density": density.steps,
    "cdf": density.distribution,
    "family": family.family,
}
_BY_KIND = {"regression": ["fit", "flow"], "isotonic": ["fit", "flow"], "density": ["density", "cdf"]}
FORMATS: dict[str, dict[str, Any]] = {
    ".png": {"Software": None},
    ".svg": {"Date": None, "Creator": None},
    ".pdf": {"CreationDate": None},
}
"""Each with the metadata to leave out, so that the bytes do not depend on the day."""
_CORNERS = 4000
"""A layer with more, at five to a mark, is drawn in pixels even in an SVG or a PDF, so that the file stays small."""
_FALLBACKS = [
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
]
"""Fonts for the Chinese characters that matplotlib's own font lacks."""
_STYLE = {
    "figure.figsize": (6, 3.8),
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-7, 8),
    "legend.frameon": False,
    "text.parse_math": False,  # a user's $ is a dollar
    "svg.fonttype": "none",  # text stays text, in the reader's fonts
    "svg.hashsalt": "symcert",
    "pdf.fonttype": 42,
    "agg.path.chunksize": 10_000,
}


class NotebookFigure(Figure):
    """It shows in a notebook that has not imported pyplot, which is what teaches Jupyter to show a plain Figure."""

    def _repr_png_(self) -> bytes:
        return image(self, ".png", dpi=110)


def kinds(certificate: Certificate) -> list[str]:
    """The figures that apply, the default first."""
    problem = certificate.problem
    if problem.parameters:
        drawn = any(family.drawn(case.solution) is not None for case in certificate.branches)
        return ["family"] if drawn else []
    solution = problem.spelled_out(certificate.solution)
    missing = set(problem.missing(solution)) - {"slopes"}
    if "heights" not in solution or "coefficients" in missing or solution.formulas():
        return []
    return [kind for kind in _BY_KIND[problem.kind] if kind != "flow" or not missing]


def draw(scenes: list[Scene], kind: str, axes: Any = None) -> tuple[Figure, str]:
    """One of the `kinds` of a certificate, or the fits of several, on a new figure or on `axes`; and its caption."""
    with _styled():
        canvas = Canvas(NotebookFigure() if axes is None else axes.figure, axes)
        if len(scenes) > 1:
            caption = fits.several(scenes, canvas)
        else:
            caption = _labelled(scenes[0], canvas, KINDS[kind](scenes[0], canvas))
        for drawn in canvas.figure.axes if axes is None else [axes]:
            _rasterize_crowds(drawn)
    return canvas.figure, caption


def _labelled(scene: Scene, canvas: Canvas, caption: str) -> str:
    """Put the title over the figure, and any warning there and in the caption."""
    axes = canvas.figure.axes[0] if canvas.given is None else canvas.given
    if title := scene.certificate.title:
        set_title = canvas.figure.suptitle if canvas.given is None else axes.set_title
        set_title(fill(clipped(title, 120), 60), fontsize=10.5)
    if scene.proved:
        return caption
    warning = f"Not proved: this certificate is {scene.status}."
    if scene.status == "bounded":
        warning = "A proved bound, not the exact optimum."
    axes.set_title(warning, loc="left", color=GREY if scene.status == "bounded" else RED, fontsize=9)
    return f"{warning} {caption}"


def _rasterize_crowds(axes: Any) -> None:
    for line in axes.lines:
        line.set_rasterized(len(line.get_xydata()) * (5 if line.get_marker() == "o" else 1) > _CORNERS)
    for marks in axes.collections:
        corners = sum(len(path.vertices) + 5 for path in marks.get_paths()) + 5 * len(marks.get_offsets())
        marks.set_rasterized(corners > _CORNERS)


def image(figure: Figure, suffix: str, dpi: int = 300) -> bytes:
    """A figure in one of the `FORMATS`."""
    with _styled():
        figure.savefig(buffer := BytesIO(), format=suffix[1:], dpi=dpi, metadata=FORMATS[suffix])
    return buffer.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    """Our look, whatever the user's settings are: one of those would hand every title to TeX."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = {"font.family": ["DejaVu Sans", *(name for name in _FALLBACKS if name in installed), "sans-serif"]}
    with style.context(["default", _STYLE | fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        yield
