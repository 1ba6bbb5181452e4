"""Figures show the right numbers, say no more than the kernel does, and survive any data or text."""

import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from symcert import Certificate, Density, Inequality, InputError, Isotonic, Program, Regression, plot, solve
from symcert.explain.plots import svgs

pytestmark = pytest.mark.filterwarnings("error")

UNEQUAL = Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])
FIT = {"heights": ["24/19", "20/19", "12/19"], "slopes": ["-4/19"] * 3}
PROVED = Certificate(UNEQUAL, **FIT, multipliers={"2->1": "24/19", "2->3": "12/19"})
BLOCKS = Density(x=[1, 2, 4, 5], counts=[1, 3, 1, 3])
FAMILY = Regression(x=[0, 1, 3], y=[0, "t", 0], weights=[1, 2, 1], parameters=["t"])


def drawn(figure, label):
    (artist,) = (a for axes in figure.axes for a in axes.get_children() if a.get_label() == label)
    return artist


def marked(figure, condition):
    return [x for axes in figure.axes for line in axes.lines if line.get_gid() == condition for x in line.get_xdata()]


def words(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def in_band(certificate, points):
    (outline,) = drawn(plot(certificate), "all optimal fits").get_paths()
    return [outline.contains_point(point) for point in points]


def test_data_and_fit_on_a_line():
    figure = plot(PROVED)
    assert drawn(figure, "data").get_xydata().tolist() == [[0, 0], [1, 2], [3, 0]]
    assert drawn(figure, "optimal fit").get_ydata() * 19 == pytest.approx([24, 20, 12])


@pytest.mark.parametrize(("shape", "s"), [("convex", 1), ("concave", -1)])
def test_the_band_lies_between_the_chord_and_the_extended_neighbours(shape, s):
    """Through x² at 0, 1, 2, 3 a convex function takes 3/2 to 5/2 at 3/2, and past 3 anything over the last chord."""
    certificate = solve(Regression(x=[0, 1, 2, 3], y=[0, s, 4 * s, 9 * s], shape=shape))
    points = [(1.5, 1.45), (1.5, 1.55), (1.5, 2.45), (1.5, 2.55), (3.05, 9.2), (3.05, 9.3), (3.05, 100)]
    assert in_band(certificate, [(x, s * y) for x, y in points]) == [False, True, True, False, False, True, True]


def test_the_band_of_a_decreasing_fit():
    certificate = solve(Isotonic(x=[0, 1, 2], y=[1, 3, 0], directions=["decreasing"]))  # pools to 2, 2, 0
    inside, outside = [(1.1, 0.1), (1.9, 1.9), (-0.02, 9), (2.02, -9)], [(0.5, 1.9), (1.5, 2.1), (-0.02, 1)]
    assert in_band(certificate, inside + outside) == [True] * 4 + [False] * 3


@pytest.mark.parametrize(("shape", "s"), [("convex", 1), ("concave", -1)])
@pytest.mark.parametrize(("centre", "spokes"), [(-2, 4), (2, 0)])
def test_faces_of_the_square_and_its_centre(shape, s, centre, spokes):
    """A centre that sinks makes a pyramid; one that rises is pooled into a single face."""
    x = [[0, 0], [2, 0], [0, 2], [2, 2], [1, 1]]
    figure = plot(solve(Regression(x=x, y=[0, 0, 0, 0, s * centre], shape=shape)))
    lengths = sorted(((a - b) ** 2).sum() for a, b in figure.axes[0].collections[-1].get_segments())
    assert lengths == [2] * spokes + [4] * 4


def test_an_isotonic_fit_in_the_plane_follows_its_directions():
    problem = Isotonic(x=[[0, 0], [1, 0], [0, 1], [1, 1]], y=[2, 3, 0, 1], directions=["increasing", "decreasing"])
    levels = plot(solve(problem)).axes[0].images[0].get_array()  # rows run upwards
    assert [levels[5, 100], levels[5, -5], levels[300, 100], levels[300, -5]] == [2, 3, 0, 1]
    assert levels.mask[-5, -5]


def test_the_flow_shows_multipliers_and_residuals():
    figure = plot(PROVED, kind="flow")
    texts = [text.get_text() for text in figure.axes[0].texts]
    assert texts == ["1", "24/19", "2", "−36/19", "3", "12/19", "24/19", "12/19"]
    assert len(figure.axes[0].patches) == 2 and not figure.axes[0].lines


def test_broken_conditions_are_marked_where_they_break():
    figure = plot(Certificate(UNEQUAL, **FIT, multipliers={"2->1": "24/19"}), kind="flow")
    assert (marked(figure, "height-stationarity"), marked(figure, "slope-stationarity")) == ([1, 2], [1])


@pytest.mark.parametrize("d", [1, 2, 3])
def test_a_broken_balance_is_marked_among_many_points(d):
    problem = Isotonic(x=[[k**p for p in range(1, d + 1)] for k in range(30)], y=range(30))
    wrong = Certificate(problem, heights=range(30), multipliers={(8, 21): 1})
    assert marked(plot(wrong, kind="flow"), "height-stationarity") == [7, 20]


@pytest.mark.parametrize(
    ("certificate", "status"),
    [
        (Certificate(UNEQUAL, heights=[1, 1, 1], chord_multipliers={2: 1}), "rejected"),
        (Certificate(UNEQUAL, **FIT), "undecided"),
        (Certificate(BLOCKS, heights=["1/5"] * 4, multipliers=[0] * 4), "rejected"),
        (Certificate(FAMILY, heights=[0, "1/t", 0], chord_multipliers={}), "rejected"),
    ],
)
def test_nothing_unproved_is_called_optimal(certificate, status):
    found = svgs(certificate)
    assert found
    for caption, svg in found:
        assert f"Not proved: this certificate is {status}." in words(svg) and caption.startswith("Not proved")
        assert "optimal" not in caption + svg and "majorant" not in caption + svg


def test_a_density_and_its_distribution():
    certificate = solve(BLOCKS)
    assert drawn(plot(certificate), "optimal density").get_ydata() * 12 == pytest.approx([3, 3, 3, 2, 2, 0])
    figure = plot(certificate, kind="cdf")
    assert drawn(figure, "least concave majorant").get_ydata() * 12 == pytest.approx([0, 3, 6, 10, 12])
    assert drawn(figure, "empirical distribution").get_ydata() * 8 == pytest.approx([0, 1, 4, 5, 8])


def test_a_family_follows_each_case():
    curves = [line.get_xydata() for line in plot(solve(FAMILY)).axes[0].lines if len(line.get_xdata()) > 2]
    t, middle = np.concatenate(curves[1::3]).T
    assert t.min() < 0 < t.max() and middle == pytest.approx(np.where(t > 0, 10 * t / 19, t))


def test_a_family_keeps_to_its_assumptions_and_names_what_it_holds_fixed():
    problem = Program(["u"], minimize="(u - a*b)^2", parameters=["a", "b"], assume=["a^2 < 2", "b == 3"])
    figure = plot(Certificate(problem, values={"u": "a*b"}, multipliers={}))
    a, u = drawn(figure, "u").get_xydata().T
    assert u == pytest.approx(3 * a) and 1.9 < (a**2).max() < 2
    assert figure.axes[0].get_xlabel() == "a, at b = 3"


def test_scales_beyond_floats():
    figure = plot(solve(Regression(x=[f"1 + {k}e-400" for k in (0, 1, 3)], y=[0, "2e400", 0])))
    assert drawn(figure, "data").get_xydata().tolist() == [[0, 0], [1, 2], [3, 0]]
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("x − 1  (unit 10⁻⁴⁰⁰)", "y  (unit 10⁴⁰⁰)")


@pytest.mark.parametrize(
    ("problem", "phrase"),
    [
        (Regression(x=[5], y=[0]), "band"),
        (Density(x=["1e-400"]), "density"),
        (Regression(x=[[7, 0], [7, 1], [7, 3]], y=[0, 2, 0]), "along the line"),
        (Regression(x=[[0, 0], [1, "1 + 1e-400"], [2, 2]], y=[0, 0, 0]), "too thin"),
        (Regression(x=[[0, 0, 0], [1, 0, 0], [0, 1, 0]], y=[0, 1, 2]), "against its height"),
    ],
)
def test_degenerate_designs(problem, phrase):
    (caption, _), _ = svgs(solve(problem))
    assert phrase in caption


def test_text_stays_text_whatever_the_settings(tmp_path):
    title, x, y = "$\\frac{$ <script>&", "\\input{a} $x$", "价格_%"
    certificate = PROVED.replace(title=title + "\n\0", source={"columns": {"x": [x], "y": y}})
    with matplotlib.rc_context({"text.usetex": True}):
        for name in "a.png", "a.pdf", "a.svg":
            plot(certificate, tmp_path / name)
        assert matplotlib.rcParams["text.usetex"]
    assert {title + " \\x00", x, y} <= set(words((tmp_path / "a.svg").read_bytes()))


@pytest.mark.parametrize("source", ["a table", {"columns": ["x"]}, {"columns": {"x": ["a", "b"], "y": ["c"]}}])
def test_a_source_of_another_form_is_passed_over(source):
    (axes,) = plot(Certificate(UNEQUAL, **FIT, source=source)).axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("x", "y")


def test_another_process_writes_the_same_bytes_without_pyplot(tmp_path):
    names = {"a.png": b"\x89PNG", "a.svg": b"<?xml", "a.pdf": b"%PDF"}
    script = f"""
import sys, symcert
for name in {list(names)}:
    symcert.plot(symcert.solve(symcert.Density(x=[1, 2, 4, 5], counts=[1, 3, 1, 3])), name)
sys.exit("matplotlib.pyplot" in sys.modules)
"""
    subprocess.run([sys.executable, "-O", "-c", script], cwd=tmp_path, check=True)
    for name, start in names.items():
        plot(solve(BLOCKS), again := tmp_path / f"again-{name}")
        assert again.read_bytes() == (tmp_path / name).read_bytes() and again.read_bytes().startswith(start)


def test_figures_of_many_rows_stay_small():
    y = np.arange(100_000) + np.random.default_rng(0).integers(0, 30_000, 100_000)
    sizes = [len(svg) for _, svg in svgs(solve(Isotonic(x=np.arange(100_000), y=y)))]
    assert len(sizes) == 2 and max(sizes) < 400_000


def test_refusals(tmp_path):
    program = solve(Program(["u"], minimize="u^2"))
    assert svgs(program) == svgs(Certificate(UNEQUAL)) == []
    for arguments, message in [
        ((program,), "nothing to draw"),
        ((UNEQUAL,), "expected a certificate"),
        ((PROVED, None, "cdf"), "no cdf figure, only fit and flow"),
        ((PROVED, None, "flwo"), "did you mean 'flow'"),
        ((Certificate(FAMILY, heights=[0, "t", 0]), None, "fit"), r"\.subs"),
        ((PROVED, tmp_path / "a.jpg"), r"\.png, \.svg or \.pdf"),
    ]:
        with pytest.raises(InputError, match=message):
            plot(*arguments)
    assert not list(tmp_path.iterdir())


def test_a_name_that_starts_with_an_underscore_is_in_the_legend():
    family = solve(Program(["_u", "v"], minimize="(_u - t)^2 + v^2", parameters=["t"]))
    assert [text.get_text().strip() for text in plot(family).legends[0].get_texts()] == ["_u", "v"]


@pytest.mark.parametrize(("most", "lines"), [(8, [8]), (7, [])])
def test_edges_are_drawn_only_while_they_are_few(most, lines, monkeypatch):
    """A square pyramid on its tip has eight edges."""
    monkeypatch.setattr("symcert.render.figures.fits._MOST_EDGES", most)
    pyramid = solve(Regression(x=[[0, 0], [0, 2], [2, 0], [2, 2], [1, 1]], y=[1, 1, 1, 1, 0]))
    shown = plot(pyramid).axes[0].collections
    assert [len(one.get_segments()) for one in shown if isinstance(one, LineCollection)] == lines


def test_what_is_no_certificate_or_no_axes_is_refused():
    with pytest.raises(InputError, match="an inequality in 1 name, not a certificate"):
        plot(Inequality("x^2 >= 0"))
    with pytest.raises(InputError, match="ax: expected one matplotlib Axes"):
        plot(solve(Regression(x=[0, 1], y=[0, 1])), ax=Figure().subplots(1, 2))
