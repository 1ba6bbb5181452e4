"""Reading and printing exact values, and the traps of the libraries beneath."""

import sys
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy
from flint import fmpq

from symcert import InputError, Regression, UndecidedError, decimals
from symcert.exact.expressions import expression
from symcert.exact.printing import brief, decimal_text, rounded, text
from symcert.exact.reading import Reader
from symcert.exact.values import degree, denominator, derivative, monomial, numerator, sign, substitute, symbol, terms

NAMES = ["a", "b", "t", "θ", "beta", "E", "I"]


def read(given):
    return Reader(NAMES).value(given)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[("0.1", "1/10"), ("-.5", "-1/2"), ("2.", "2"), ("1e-3", "1/1000"), ("1.5e+2", "150"), ("007", "7")],
        *[("1 + 1/19", "20/19"), ("1 - 2 - 3", "-4"), ("8/4/2", "1"), ("2 + 3*4", "14"), ("(2 + 3)*4", "20")],
        *[("-2^2", "-4"), ("2^3^2", "512"), ("2**-2", "1/4"), ("--3", "3"), ("+3", "3"), ("2*-3", "-6"), ("5^0", "1")],
        *[("−4/19", "-4/19"), ("2×3·4", "24"), ("３／４", "3/4"), ("2²", "4"), ("10⁻³", "1/1000"), ("2^{3}", "8")],
        *[(r"\frac{12}{19}", "12/19"), (r"$-\dfrac{1}{2} \cdot \left(3\right)$", "-3/2"), ("6÷4", "3/2"), ("⅔", "2/3")],
    ],
)
def test_notation(written, value):
    assert read(written) == fmpq(value)
    assert Reader().column([written, "1", written]).values() == [fmpq(value), 1, fmpq(value)]


@pytest.mark.parametrize(
    "written",
    [
        *[
            "",
            " ",
            "1 2",
            "1,5",
            "1/2t",
            "2^2t",
            "(1",
            "1)",
            "(1}",
            "1 +",
            "1..2",
            "0x10",
            "1_000",
            "1½",
            "1 1/2",
            "2(3)",
        ],
        *["t 2", "a b", "2^t", "5^(1/2)", "1/0", "1/(t - t)", "0^-1", "nan", "inf", "sqrt(2)", "t[1]", "t < 1", "1/00"],
        *["__import__('os')", "len('ab')", "1 if 1 else 2", "\\frac12", "9^(9^(9^9))", "1e10001", "1e-10001", "٣"],
        *[
            "(10^10000)^10000",
            "(" * 60 + "1" + ")" * 60,
            "-" * 10**4 + "1",
            "t^101",
            "(1e7000*a + 1e7000*b + 1e7000*t + 1)^47",
            "(a + b + t + θ + E + 1)^99",
        ],
    ],
)
def test_what_is_not_a_value(written):
    with pytest.raises(InputError):
        read(written)
    with pytest.raises(InputError, match=r"^\[2\]: cannot read"):
        Reader(NAMES).column(["1", written])


def test_limits_are_on_size_and_not_on_ordinary_use():
    assert read("1e10000") == fmpq(10) ** 10000
    assert read("t^100") == symbol("t") ** 50 * symbol("t") ** 50
    assert read("(" * 40 + "1" + ")" * 40) == 1
    assert read(" + ".join(["(1)"] * 200)) == 200
    for column in ["1" * 1_000_001], ["(9^9999)^100" + " " * k for k in range(200)]:
        with pytest.raises(InputError, match="limit"):
            Reader().column(column)


def test_python_values_are_converted_once():
    big = np.int64(2**62)
    given = [3, big, Fraction(big), Fraction(1, 3), Decimal("0.1"), sympy.Rational(2, 7), fmpq(1, 9), np.uint64(2**63)]
    expected = [12, 2**64, 2**64, fmpq(4, 3), fmpq(2, 5), fmpq(8, 7), fmpq(4, 9), 2**65]
    assert (Reader().column(given) * 4).values() == expected
    assert (Reader().column(np.array([2**64 - 1], np.uint64)) + 1).values() == [2**64]


@pytest.mark.parametrize(
    "given",
    [
        0.5,
        2.0,
        np.float32(1),
        sympy.Float(1),
        sympy.Symbol("t") * 0.5,
        float("nan"),
        Decimal("NaN"),
        True,
        None,
        1j,
        [1],
    ]
    + [sympy.sqrt(2), sympy.pi, sympy.log(2), sympy.oo, sympy.Symbol("other"), symbol("other")],
)
def test_what_is_not_exact_is_refused(given):
    with pytest.raises(InputError):
        read(given)


@pytest.mark.parametrize(
    "given", [np.array([1.0]), np.ma.array([1], mask=[True]), "12", {1, 2}, {1: 2}, 5, np.array(5)]
)
def test_what_is_not_an_exact_list_is_refused(given):
    with pytest.raises(InputError):
        Reader().column(given)


def test_a_problem_keeps_its_own_copy():
    y = np.array([1, 2])
    problem = Regression(np.array([[0, 1], [2, 3]]), y)
    y[0] = 9
    assert [column.values() for column in (*problem.x, problem.y)] == [[0, 2], [1, 3], [1, 2]]


def test_decimals_are_as_printed():
    random = Random(0)
    for floats in [
        [0.1, -2.5, 1e-3],
        [0.1 + 0.2, 1.0],
        [1e22, 5e-324, -0.0, 1.7976931348623157e308],
        [0.5] * 100 + [0.123],
        [999999999999999.9, 0.1],
        [random.random() * 10 ** random.randint(-9, 9) for _ in range(300)],
    ]:
        assert decimals(floats) == decimals(np.array(floats)) == [Fraction(repr(value)) for value in floats]
    assert decimals(np.array([[0.1, 0.7]], np.float32)) == [[Fraction(1, 10), Fraction(7, 10)]]
    assert decimals([[0.1, "1/3"], [2, 0.25]]) == [[Fraction(1, 10), Fraction(1, 3)], [2, Fraction(1, 4)]]
    assert decimals(0.1) == Fraction(1, 10)
    for value in "nan", "inf", "-inf":
        with pytest.raises(InputError, match=r"\[2\]"):
            decimals(np.array([1, float(value)]))


def random_formula(random, depth):
    if not depth:
        return random.choice([*NAMES, "2", "3/4", "-5"])
    left, right = random_formula(random, depth - 1), random_formula(random, random.randrange(depth))
    return random.choice(
        [f"({left}) {op} ({right})" for op in "+-*/"] + [f"({left})^2", f"2/({left})", f"1 - ({left})"]
    )


@pytest.mark.parametrize("seed", range(40))
def test_rational_functions_agree_with_sympy_and_read_back(seed):
    written, symbols = random_formula(Random(seed), 3), {name: sympy.Symbol(name) for name in NAMES}
    expected = sympy.sympify(written, locals=symbols)
    value = read(written)
    assert sympy.cancel(expression(value) - expected) == 0
    assert sympy.cancel(expression(derivative(value, "t")) - expected.diff(symbols["t"])) == 0
    assert sympy.cancel(expression(substitute(value, {"a": fmpq(7, 11)})) - expected.subs("a", "7/11")) == 0
    assert read(text(value)) == read(expected) == value
    assert hash(read(text(value))) == hash(value)


def test_equal_functions_have_one_form():
    assert read("(a^2 - b^2)/(2*a - 2*b) + t - t") == read("b/2 + a/2") != read("(a + b)/t")
    assert read("12t/19") == read("12*t/19")
    assert read("2t^2") == read("2*(t^2)")
    assert isinstance(read("(t + 1)/(2*t + 2)"), fmpq)
    assert read("1/t") != read("1/a")
    assert read("t^-2") == 1 / (symbol("t") * symbol("t"))


def test_denominators_are_kept_as_written():
    for written in (
        "(t - 1)/(t - 1)",
        r"\frac{0}{t - 1}",
        "0*(t - 1)^-2",
        1 / (sympy.Symbol("t") - 1),
        read("3/(t - 1)"),
    ):
        reader = Reader(["t"])
        reader.value(written)
        assert [str(relation) for relation in reader.obligations] == ["t != 1"]


def test_expansion_stops_at_its_limits():
    wide = read("(a + b + t + θ + 1)^14")
    with pytest.raises(UndecidedError, match="terms"):
        wide * wide


def test_printing():
    assert [decimal_text(fmpq(v)) for v in ["-83/10", "1/1024", "1/3", "1/6", "5", "-1/20"]] == (
        ["-8.3", "0.0009765625", "1/3", "1/6", "5", "-0.05"]
    )
    assert [brief(read(v)) for v in ["24/19", "83/10", "1/2", "1/3 + 1e-40", "-2e400/3", "1e-400"]] == (
        ["24/19", "8.3", "1/2", "≈0.3333333333", "≈-6.666666667e399", "≈1e-400"]
    )
    assert [rounded(fmpq(v), 3) for v in ["0", "9996/10", "12345/100", "-2/3"]] == ["0", "1e3", "123", "-0.667"]


def test_numbers_past_pythons_limit_on_digits():
    limit, digits = sys.get_int_max_str_digits(), "7" * 5000 + "/" + "3" * 4999 + "1"
    (value,) = Reader().column([digits])
    shown = expression(value)
    assert str(shown) == sympy.latex(shown) == text(value) == text(read(digits)) == text(read(shown)) == digits
    assert {sympy.Rational(shown.p, shown.q): "found"}[shown] == "found"
    assert sys.get_int_max_str_digits() == limit


def test_the_parts_of_a_value():
    t, value = symbol("t"), read("(3*a*t^2 + 5)/(t - 1)")
    assert (numerator(value), denominator(value), numerator(fmpq(1, 2))) == (read("3*a*t^2 + 5"), t - 1, fmpq(1, 2))
    assert terms(numerator(value)) == {(("a", 1), ("t", 2)): 3, (): 5}
    assert (terms(fmpq(2)), terms(fmpq(0)), degree(fmpq(2)), degree(numerator(value))) == ({(): 2}, {}, 0, 3)
    assert (monomial((("t", 2),)), t**-2, t**0, -t) == (t * t, 1 / (t * t), 1, 0 - t)
    assert read("-2*t^2/(t - 1)").factors == (-2, {t: 2, t - 1: -1})
    assert [sign(fmpq(k)) for k in (-2, 0, 2)] == [-1, 0, 1]
    assert read("t^2 + 1e10000*t").factors[0] == 1
    with pytest.raises(UndecidedError, match="bits"):
        _ = read("t^2 + (1e10000)^7").factors


@pytest.mark.parametrize(
    "written", ["t^2", "-1/t", "2*t + 2", "t*(t + 1)", "-t - 1", "(t/2 + 1/3)*(1e10000)^7*t - 1/2"]
)
def test_printed_functions_read_back(written):
    assert read(text(read(written))) == read(written)


def test_relations_and_sums():
    a, b = sympy.symbols("a b")
    reader = Reader(NAMES)
    found = reader.assumptions(
        ["1 < a <= b, b = 2 and 1/t > 0", sympy.Ne(a, b), sympy.And(a > 3, a > 3 + b), sympy.true]
    )
    expected = {"1 - a": "<", "a - b": "<=", "b - 2": "==", "1/t": ">", "a - 3": ">", "a - b - 3": ">", "t": "!="}
    assert {(r.value, r.operator) for r in found} == {(read(v), op) for v, op in [*expected.items(), ("a - b", "!=")]}
    assert reader.assumptions("a > 0") == reader.assumptions(["a > 0"])
    assert reader.summands("a^2 - (b + 1) + 2") == [read("a^2"), read("-b - 1"), 2]
    for given in True, sympy.false, a, sympy.Or(a > 0, b > 0), 5:
        with pytest.raises(InputError):
            reader.relations(given)


def test_decimals_never_pass_an_exact_value_through_a_float():
    assert list(decimals([0.5, 2**60 + 1])) == [Fraction(1, 2), 2**60 + 1]
    assert list(decimals([1 / 11])) == [Fraction("0.09090909090909091")]
    assert decimals([0.5]) != [1]
    with pytest.raises(InputError):
        decimals(np.ma.array([0.5, 1], mask=[True, False]))


def test_columns_of_every_form_hold_the_same_values():
    reader, t = Reader(["t"]), symbol("t")
    assert reader.column(["5/1", "t", "0.5", "3*2t", "0^0"]).values() == [5, t, fmpq(1, 2), 6 * t, 1]
    assert read(text(value := read("(1e10000)^7*t^2 + t/2 - 1/3"))) == value
    rows = [[1, 2], [3, 4]]
    frames = pd.DataFrame(rows), pl.DataFrame(rows, orient="row"), sympy.Matrix(rows), pd.Series(rows), decimals(rows)
    for given in *frames, np.array(rows):
        assert [column.values() for column in reader.coordinates(given)] == [[1, 3], [2, 4]]
    for given in pd.DataFrame([[7], [8]]), np.array([[7], [8]]), decimals([7, 8]):
        assert reader.column(given).values() == [7, 8]
    for given in ["2024-01-05"], np.array([1], "timedelta64[ns]"), Reader(["s"]).column(["s"]):
        with pytest.raises(InputError):
            reader.column(given)
    assert Reader(open_ended=True).value(sympy.Symbol("t")) == t


def test_tuples_generators_and_arrays_of_every_type():
    for given in (
        (1, 2),
        np.array([[1], [2]]).view(np.matrix),
        decimals(iter([1.0, 2.0])),
        decimals(np.array([1.0, "2"], object)),
    ):
        assert [column.values() for column in Reader().coordinates(given)] == [[1, 2]]
    assert decimals(np.array([1.2345678e-20], np.float32)) == [Fraction(12345678, 10**27)]


def test_a_number_before_a_name_multiplies_only_at_the_head_of_a_term():
    for ambiguous in "2^2t", "2^0t", "2t^2t":
        with pytest.raises(InputError):
            read(ambiguous)


def test_a_value_too_long_to_factor_still_becomes_the_same_expression():
    t = sympy.Symbol("t")
    assert expression(read("(t^2 + (1e10000)^7)/(t + 2)")).subs(t, 0) * 2 == 10**70000
