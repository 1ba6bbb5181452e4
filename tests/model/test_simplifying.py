"""Simplifying keeps each value, and uses only the signs that are known. The results are worked by hand."""

import pytest

from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.model.simplifying import simplified, tidy


def read(text):
    return Reader("st", functions=True).value(text)


@pytest.mark.parametrize(
    ("assume", "given", "result"),
    [
        ("t >= 0", "sqrt(t^2) + abs(t)", "2*t"),
        ("t <= 0", "sqrt(t^2) + 2*abs(t)", "-3*t"),
        ("s > 0, t < 0", "sqrt(-2*s^3/t)", "sqrt(2)*s*sqrt(s)/sqrt(-t)"),
        ("s > 0, t < 0", "log(s^2*t^4/3)", "2*log(s) + 4*log(-t) - log(3)"),
        ("s < 0, t < 0", "(s*t)^(1/3)", "(-s)^(1/3)*(-t)^(1/3)"),
        ("s >= t, t >= 1", "max(s, t, 0) - 2*min(s, t)", "s - 2*t"),
        ("s > 0", "sqrt(s*t^2) + log(s*t) + max(s, t) + exp(s*t)", None),
        ("s > 0", "sqrt(s*t^2)", None),
        ("s > 0, t >= 0", "sqrt(-s*t)", None),
        ("s > 0", "sqrt(3 + 2*sqrt(2))", "1 + sqrt(2)"),
        ("s > 0", "sqrt(5 - 2*sqrt(6))", "sqrt(3) - sqrt(2)"),
        ("s > 0", "sqrt(1/(3 - 2*sqrt(2)))", "1 + sqrt(2)"),
        ("s > 0", "sqrt(2 + sqrt(2)) + sqrt(1 + sqrt(2)) + (3 + 2*sqrt(2))^(1/3) + sqrt(5 + log(2))", None),
        ("s > 0", "sqrt(3*sqrt(2) - 4) + log(3 + 2*sqrt(2))", None),
    ],
)
def test_simplified(assume, given, result):
    region = Region(("s", "t"), tuple(Reader("st").relations(assume)))
    assert simplified(read(given), region) == read(result or given)


@pytest.mark.parametrize(
    ("given", "result"),
    [
        ("1/2^(1/3)", "2^(2/3)/2"),
        ("1/(sqrt(3) - sqrt(2))", "sqrt(3) + sqrt(2)"),
        ("1/(1 + 3*sqrt(2))", "(3*sqrt(2) - 1)/17"),
        ("1/(1 + 2^(1/3))", None),
        ("(t - 1)/(sqrt(t) + 1)", "sqrt(t) - 1"),
        ("(2*t + 2)/(sqrt(2*t + 3) + 1)", "sqrt(2*t + 3) - 1"),
        ("1/(sqrt(t) + 1) + sqrt(s*t) + sqrt(t^2 + 1) + sqrt(1/t) + sqrt(log(t))", None),
    ],
)
def test_tidy(given, result):
    assert tidy(read(given)) == read(result or given)


def test_no_denominator_is_multiplied_by_a_conjugate_that_is_zero():
    """The two terms below the line are equal."""
    value = read("1/(sqrt(3 + 2*sqrt(2)) + 1 + sqrt(2))")
    assert Region().proves(*Reader(functions=True).relations(f"{tidy(value)} == (sqrt(2) - 1)/2"))
