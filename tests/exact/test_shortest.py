"""The digits of floats, against Python's own."""

from fractions import Fraction

import numpy as np
import pytest

from symcert import decimals
from symcert.exact.shortest import shortest_decimals

RNG = np.random.default_rng(0)
POWERS = np.concatenate([2.0 ** np.arange(-40, 60), [float(f"1e{k}") for k in range(-12, 25)]])
FLOATS = {
    "every size": RNG.normal(size=9000) * 10.0 ** RNG.integers(-12, 19, 9000),
    "short among long": np.concatenate([*(RNG.normal(size=100).round(k) for k in range(18)), [0.0, -0.0, 1200.0]]),
    "beside powers": np.concatenate([POWERS + k * np.spacing(POWERS) / 2 for k in range(-4, 7)]),
    "halfway between two decimals": RNG.integers(2**40, 2**53, 3000) / 2.0 ** RNG.integers(1, 14, 3000),
    "extreme": np.array([5e-324, -2.2250738585072014e-308, 1.7976931348623157e308, 1e22, 1e23, 0.3]),
    "a late long one": np.append(np.arange(9000) / 8, 1 / 3),
    "fifteen digits": np.array([999999999999.999, -0.001]),
    "sixteen digits between them": np.array([9999999999999.99, 0.001]),
    "none": np.array([]),
}


@pytest.mark.parametrize("name", FLOATS)
def test_floats_are_what_they_print_as(name):
    column = shortest_decimals(FLOATS[name])
    found = map(Fraction, map(int, column.tops), map(int, column.bottoms[column.which]))
    assert list(found) == [Fraction(repr(value)) for value in FLOATS[name].tolist()]


def test_numpys_options_for_printing_change_no_value():
    with np.printoptions(legacy="1.13"):
        assert decimals(np.float64(0.1234567890123456)) == Fraction("0.1234567890123456")
        assert list(decimals(np.float32([0.12345678, -2, 0]))) == [Fraction("0.12345678"), -2, 0]
