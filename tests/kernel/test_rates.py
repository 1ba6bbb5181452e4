"""One-sided derivatives, worked by hand. In a slope, x and y are the coordinates of the direction."""

import pytest

from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.kernel.rates import NoRateError, Rates


def read(text):
    return Reader("xyt", functions=True).value(text)


def relations(text):
    return Reader("xyt", functions=True).relations(text) if text else []


def rates(assume=""):
    """At x = 1, y = 2."""
    return Rates({"x": read("1"), "y": read("2")}, Region(("t",), tuple(relations(assume))))


@pytest.mark.parametrize(
    ("formula", "slope"),
    [
        ("x^2*y + log(y) + sqrt(t)", "4*x + 3*y/2"),
        ("exp(x^2)/sqrt(2*y)", "exp(1)*(x - y/8)"),
        ("max(2*x, y, x*y - 1)", "max(2*x, y)"),
        ("min(x^2, y)", "2*x"),
        ("3*sqrt((x - 1)^2 + 2*(y - 2)^2)", "3*sqrt(x^2 + 2*y^2)"),
    ],
)
def test_slopes(formula, slope):
    at = rates()
    assert (at.of(read(formula)), at.provisos) == (read(slope), [])


@pytest.mark.parametrize(
    "formula",
    [
        "sqrt(x - 1)",
        "((x - 1)^2)^(1/3)",
        "sqrt((x - 1)^2 + (y - 2)^4)",
        "sqrt((x - 1)^2*exp(y))",
        "sqrt((x - 1)^2/y)",
        "max(x, t)",
    ],
)
def test_what_has_no_slope_that_can_be_stated(formula):
    with pytest.raises(NoRateError):
        rates().of(read(formula))


@pytest.mark.parametrize(
    ("assume", "slope", "provisos"),
    [("t == 1", "max(x, 0)", ""), ("t <= 1", "x", "t - 1 != 0"), ("t > 1", "0", "1 - t != 0")],
)
def test_a_kink_that_moves_with_a_parameter_leaves_a_proviso(assume, slope, provisos):
    at = rates(assume)
    assert (at.of(read("max(x, t)")), at.provisos) == (read(slope), relations(provisos))


@pytest.mark.parametrize(
    ("relation", "enough"),
    [
        ("x > 0", ""),
        ("x >= 0", ""),
        ("x + y <= 3", "x + y <= 0"),
        ("2*x == y", "2*x - y == 0"),
        ("x^2 + y^2 <= 5", "2*x + 4*y < 0"),
        ("x*y >= 2", "2*x + y > 0"),
    ],
)
def test_directions_that_stay_within_a_relation(relation, enough):
    assert rates().staying_within(*relations(relation)) == relations(enough)


def test_a_root_of_what_is_positive_for_some_parameters_leaves_a_proviso():
    at = rates("t >= 0")
    assert (at.of(read("sqrt(x - 1 + t)")), at.provisos) == (read("x/(2*sqrt(t))"), relations("t != 0"))


def test_no_direction_is_known_to_stay_on_a_curve():
    with pytest.raises(NoRateError):
        rates().staying_within(*relations("x*y == 2"))
