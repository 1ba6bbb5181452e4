"""The rules of prediction, against their definitions on designs small enough to see."""

from itertools import product

import pytest
from sympy import Rational, oo

from symcert import Certificate, Density, Isotonic, Regression, predict


def exact_fit(problem, **parts):
    return Certificate(problem, heights=problem.y, multipliers={}, **parts)


@pytest.mark.parametrize("shape", ["convex", "concave"])
def test_through_one_point_the_slope_bounds_decide(shape):
    fit = exact_fit(Regression([[1, 1]], [10], shape=shape, slope_min=[1, 2], slope_max=[3, 5]), slopes=[[2, 2]])
    ends = [(found.lowest, found.highest) for found in predict(fit, [[2, 2], [0, 2]])]
    assert ends == [(13, 18), (9, 14)]


def test_under_constant_returns_one_point_fixes_the_line():
    found = predict(exact_fit(Regression([2], [6], returns="constant"), slopes=[3], returns_multipliers=[0]), 5)
    assert (found.planes, found.lowest, found.highest) == (15, 15, 15)


def test_an_isotonic_fit_on_a_line():
    found = predict(exact_fit(Isotonic([1, 5, 9], [2, 10, 14])), [0, 1, 2, 8, 9, 10])
    assert [(one.lowest, one.value, one.highest) for one in found] == [
        (-oo, 2, 2),
        (2, 2, 2),
        (2, 4, 10),
        (10, 13, 14),
        (14, 14, 14),
        (14, 14, oo),
    ]
    assert [(one.before, one.after) for one in found[::5]] == [(None, 1), (3, None)]


@pytest.mark.parametrize("first", range(4))
def test_an_isotonic_fit_in_the_plane(first):
    rows = [((1, 1), 1), ((3, 1), 4), ((1, 3), 6), ((3, 3), 12)]
    x, y = zip(*rows[first:], *rows[:first])
    inputs = list(product(range(5), repeat=2))
    for at, found in zip(inputs, predict(exact_fit(Isotonic(x, y)), inputs)):
        below = [height for p, height in rows if p[0] <= at[0] and p[1] <= at[1]]
        above = [height for p, height in rows if p[0] >= at[0] and p[1] >= at[1]]
        assert (found.lowest, found.highest) == (max(below, default=-oo), min(above, default=oo))
        assert (found.before is None, found.after is None) == (not below, not above)
        assert found.value == Rational(max(below, default=1) + min(above, default=12), 2)


def test_every_step_of_a_density_is_inside():
    fit = Certificate(Density([1, 3], [2, 1]), heights=["2/3", "1/6"], multipliers=[0, 0])
    found = predict(fit, [0, 1, 3, 4])
    assert [(6 * one.pdf, one.step) for one in found] == [(0, None), (4, 1), (1, 2), (0, None)]
