"""Roots, log, exp, abs, max and min as exact values, against mpmath on the text as it was written."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from random import Random

import flint
import mpmath
import pytest
import sympy
from flint import arb, fmpq
from formulas import high_precision, random_formula

import symcert
from symcert import InputError, UndecidedError
from symcert.exact import constants
from symcert.exact.constants import roughly, sign_of
from symcert.exact.expressions import expression
from symcert.exact.printing import text
from symcert.exact.reading import Reader
from symcert.exact.relations import Relation, smooth
from symcert.exact.values import derivative, substitute

ZERO_IN_DISGUISE = "sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)"


def read(given):
    return Reader("xy", functions=True).value(given)


def near(value, expected, digits=25):
    found = roughly(value, 200)
    with mpmath.workdps(80):
        return abs(mpmath.mpf(int(found.p)) / int(found.q) - expected) <= 10.0**-digits * (1 + abs(expected))


@pytest.mark.parametrize("seed", range(4))
def test_values_obligations_text_sympy_and_derivatives(seed):
    random, defined = Random(seed), 0
    for _ in range(25):
        written, reader = random_formula(random, 3), Reader("xy", functions=True)
        point = {name: fmpq(random.randint(-6, 12), 4) for name in "xy"}
        expected = high_precision(written, point)
        try:
            value = reader.value(written)
        except InputError:
            assert expected is None, written
            continue
        assert all(obligation.holds(point) for obligation in reader.obligations) == (expected is not None), written
        assert read(text(value)) == value == pickle.loads(pickle.dumps(value))
        if expected is not None:
            defined += 1
            assert near(substitute(value, point), expected), written
            assert near(substitute(read(expression(value)), point), expected), written
            if all(relation.holds(point) for relation in (*smooth(value, "x"), *_inside(reader))):
                slope = high_precision(written, point, slope_in="x")
                assert slope is None or near(substitute(derivative(value, "x"), point), slope, 12), written
    assert defined >= 8


def _inside(reader):
    return (Relation(obligation.value, "!=") for obligation in reader.obligations)


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("sqrt(1/2)", "sqrt(2)/2"),
        ("sqrt(2)*sqrt(3) + sqrt(24)", "3*sqrt(6)"),
        ("8^(2/3) + 4^(1/2) + log(1) + exp(0)", "7"),
        ("log(45) - log(5)", "2*log(3)"),
        ("exp(2*log(3)) + log(exp(x))", "x + 9"),
        ("sqrt(x)^3", "x*sqrt(x)"),
        ("exp(x/2)^2", "exp(x)"),
        ("x^0.4", "x^(2/5)"),
        ("log(2*sqrt(x)/exp(y)) - log(2) - log(x)/2", "-y"),
        ("log(exp(-31*x)) + 13*log(exp(x/13))", "-30*x"),
        ("|1 - sqrt(2)|", "sqrt(2) - 1"),
        ("||x| - |-y||", "abs(abs(x) - abs(y))"),
        ("min(x, x + 1, y)", "min(x, y)"),
        (r"\sqrt{x} + 2√x + ln(y) - \log(y)", "3*sqrt(x)"),
    ],
)
def test_the_form_in_which_a_value_is_kept(written, printed):
    assert text(read(written)) in (printed, printed.replace("abs(x) - abs(y)", "abs(y) - abs(x)"))


@pytest.mark.parametrize(
    ("formula", "x"),
    [("sqrt(x)", "-1"), ("sqrt(x)", "1 - sqrt(2)"), ("log(x)", "0"), ("log(x)", ZERO_IN_DISGUISE)]
    + [(formula, ZERO_IN_DISGUISE) for formula in ("exp(1/x)", "1/x", "max(1/x, 1)")],
)
def test_a_function_has_no_value_outside_its_domain(formula, x):
    with pytest.raises(ZeroDivisionError):
        sign_of(substitute(read(formula), {"x": read(x)}))


def test_the_root_of_zero_is_zero():
    assert substitute(read("sqrt(x)"), {"x": read(ZERO_IN_DISGUISE)}) == read("sqrt(0)") == 0


@pytest.mark.parametrize(
    ("constant", "sign"),
    [
        ("log(1 + 1e-40)", 1),
        ("log(1 + 1e-400) - 1e-400", -1),
        ("exp(1e-50) - 1 - 1e-50", 1),
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)", 0),
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2) + 1e-500", 1),
        ("sqrt(3 - 2*sqrt(2)) - 1 + sqrt(2)", 1),
        ("(2 + sqrt(5))^(1/3) - (1 + sqrt(5))/2", 0),
        ("2^(1/3)*2^(1/6) - sqrt(2)", 0),
        ("log(3)*(sqrt(5 + 2*sqrt(6)) - sqrt(2) - sqrt(3))", 0),
        ("exp(1/2)*exp(1/3) - exp(5/6)", 0),
        ("log(3)^2*(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))", 0),
        ("sqrt(1/(3 - 2*sqrt(2))) - 1 - sqrt(2)", 0),
        ("sqrt(1/(3 - 2*sqrt(2))) - 1 - sqrt(2) - 1e-300", -1),
        ("log(3)^2*sqrt(2) - 2*log(3)*sqrt(2) + (2*log(3) - log(3)^2)*sqrt(2 + 1e-300)", 1),
        ("sqrt(1000000000039*1000000000061) - sqrt(1000000000039)*sqrt(1000000000061)", 0),
        ("exp(1)^3 - 20.0855369231876677409285296545817178969879078385541501443789342296", 1),
    ],
)
def test_signs_of_constants(constant, sign):
    assert sign_of(read(constant)) == sign


def test_a_small_ball_is_never_taken_for_zero():
    with pytest.raises(UndecidedError):
        sign_of(read("exp(exp(-200000)) - 1"))
    with pytest.raises(UndecidedError, match="past the limit"):
        sign_of(read("exp(1e13) - 1"))


@pytest.mark.parametrize("end", [-1, 0, 1])
def test_a_ball_that_touches_zero_gives_no_sign(end, monkeypatch):
    monkeypatch.setattr(constants, "enclosure", lambda *_: arb(end, (abs(end), 0)))
    assert constants._sign_of_polynomial.__wrapped__(read("log(2)")) is None


def test_the_cofactor_of_a_constant_vanishes_at_it():
    """If z = √2 − 1, then z² + 2z − 1 = 0."""
    cofactor = constants._cofactor(read("sqrt(2) - 1"))
    z = cofactor.context().gen(0)
    assert cofactor / cofactor.leading_coefficient() == z**2 + 2 * z - 1


def test_what_is_assumed_of_flints_balls():
    """A comparison holds only if it does at every point, and nothing compares where some point has no value."""
    touching, third = arb(1, 1), arb(fmpq(1, 3))
    for ball in touching, touching.log(), (touching.log() / 2).exp(), 1 / touching, arb(-1).log(), 3 * third - 1:
        assert not (ball > 0 or ball < 0)
    assert third.lower().fmpq() < fmpq(1, 3) < third.upper().fmpq()


@pytest.mark.parametrize(
    "written",
    [
        *["log(0)", "0*log(0)", "log(-1)", "sqrt(1 - sqrt(2))", "(-8)^(1/3)", "0^x", "(-1)^x", "max(x)", "log(x, 2)"],
        *["1/(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))", "log(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))", "sin(x)", "|x"],
        "1/(sqrt(x^2) - x)/(sqrt(x^2) + x)",
        sympy.Function("log")(sympy.Symbol("x")),
        sympy.pi,
    ],
)
def test_what_has_no_value_is_refused(written):
    with pytest.raises(InputError):
        read(written)


def test_threads_leave_the_precision_as_it_was():
    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda k: sign_of(read(f"log(1 + 1e-{k})")), range(30, 330, 5))) == {1}
    assert flint.ctx.prec == before


def test_a_family_may_have_functions_of_its_parameters(tmp_path):
    data = {"x": [0, 1, 3], "weights": [1, 2, 1], "parameters": ["t"]}
    family = symcert.solve(symcert.Regression(y=[0, "log(t)", 0], assume="t > 0", **data))
    assert [case.heights[1] for case in family.cases] == [k * sympy.log("t") for k in (1, sympy.Rational(10, 19))]
    root = symcert.solve(symcert.Regression(y=[0, "t", 0], assume="t == sqrt(2)", **data))
    assert root.heights[1] == 10 * sympy.Symbol("t") / 19

    hidden = symcert.Regression(y=[0, "-sqrt(t)^2", 0], **data)
    symcert.save(symcert.Certificate(hidden, heights=[0, "-t", 0]), tmp_path / "hidden.yaml")
    failures = symcert.check(symcert.load(tmp_path / "hidden.yaml")).failures
    assert [failure.point["t"] < 0 for failure in failures if failure.condition == "defined"] == [True]
    with pytest.raises(InputError, match="not rational"):
        symcert.Regression([0, 1], [0, "sqrt(2)"])
