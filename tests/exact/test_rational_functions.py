"""Arithmetic on rational functions, against the same arithmetic on numbers."""

import operator
import pickle
from itertools import product

import pytest
from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.functions import log
from symcert.exact.printing import brief, decimal_text, rounded, text
from symcert.exact.reading import Reader
from symcert.exact.values import affine, degree, derivative, sign, substitute, symbol

S, T = symbol("s"), symbol("t")
FORMULAS = [
    lambda s, t: fmpq(-3, 2),
    lambda s, t: t,
    lambda s, t: 1 - t,
    lambda s, t: (s + 2) / (3 * t + 1),
    lambda s, t: -2 * s * s / ((3 * t + 1) * (s - t) ** 2),
    lambda s, t: t**-2 - s / 5,
]
POINT = {"s": fmpq(7, 3), "t": fmpq(-5, 2)}


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_arithmetic_commutes_with_putting_in_numbers(operation):
    for f, g in product(FORMULAS, repeat=2):
        value, expected = operation(f(S, T), g(S, T)), operation(f(**POINT), g(**POINT))
        assert substitute(value, POINT) == expected
        assert substitute(substitute(value, {"s": POINT["s"]}), {"t": POINT["t"]}) == expected
        assert substitute(substitute(value, {"s": T, "t": S}), {"s": POINT["t"], "t": POINT["s"]}) == expected
        assert Reader(["s", "t"]).value(text(value)) == pickle.loads(pickle.dumps(value)) == value


def test_equal_functions_have_one_form():
    assert (2 * T + 2) / (4 * T * T - 4) == 1 / (T - 1) / 2
    assert [1, 0, 0, fmpq(-2, 3)] == [(T + 1) / (T + 1), T - T, T * 0, (2 * T) / (-3 * T)]
    assert 1 / T != 1 / S != 2 / S


@pytest.mark.parametrize("point", [{"s": fmpq(0)}, {"s": fmpq(0), "t": fmpq(1)}], ids=["some", "all"])
def test_there_is_no_value_at_a_pole(point):
    for value in 1 / (S * T), (S + 2 * S * T) / (S * T + S * S * T + S * S) / S:
        with pytest.raises(ZeroDivisionError):
            substitute(value, point)


def test_derivatives_degrees_and_signs():
    assert derivative(S * T / (T + 1), "t") == S / (T + 1) ** 2
    assert derivative(S, "t") == 0
    assert [degree(value) for value in (fmpq(2), T, S * T * T + 1)] == [0, 1, 3]
    assert [sign(fmpq(k, 2)) for k in (-1, 0, 1)] == [-1, 0, 1]


@pytest.mark.parametrize("limit", ["TERM_PRODUCTS", "PRODUCT_BITS"])
def test_a_large_product_is_refused_before_it_is_expanded(limit, monkeypatch):
    left, right = (S + 1) ** 40, (T + 1) ** 40
    monkeypatch.setattr(limits, limit, 41 * 41 - 1)
    with pytest.raises(UndecidedError, match="too many terms"):
        left * right


@pytest.mark.parametrize(
    ("number", "decimal", "three_digits", "short"),
    [
        (fmpq(-1, 8), "-0.125", "-0.125", "-1/8"),
        (fmpq(0), "0", "0", "0"),
        (fmpq(2, 3), "2/3", "0.667", "2/3"),
        (fmpq(19991, 20), "999.55", "1e3", "999.55"),
        (fmpq(-3, 10**7), "-0.0000003", "-3e-7", "-0.0000003"),
        (fmpq(10**30 + 1, 3), f"{10**30 + 1}/3", "3.33e29", "≈3.333333333e29"),
    ],
    ids=str,
)
def test_numbers_as_text(number, decimal, three_digits, short):
    assert (decimal_text(number), rounded(number, 3), brief(number)) == (decimal, three_digits, short)


def test_only_a_line_in_one_name_is_affine():
    assert affine(S + 2 * T + 3 - S) is not None
    assert affine(S + 2 * T + 3 - S) == affine(2 * T + 3)
    for value in fmpq(1), S + T, T * T, T / (T + 1), log(T):
        assert affine(value) is None


def test_a_sum_over_two_denominators():
    assert substitute(T / (S + 1) + S / (T - 1), {"s": fmpq(2), "t": fmpq(5)}) == fmpq(5, 3) + fmpq(2, 4)
