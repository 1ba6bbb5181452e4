"""Each rule for convexity, beside formulas that only just escape it. A kink keeps the Hessian from standing in."""

import pytest

from symcert import Program
from symcert.exact.values import ONE
from symcert.kernel.convexity import why_convex

QUADRANT = "x > 0, y > 0"


def why(formula, domain="", **keys):
    problem = Program(["x", "y"], minimize=formula, domain=domain or [], **keys)
    return why_convex(problem.form, problem.region, [(ONE, problem.form.tree)])


@pytest.mark.parametrize(
    ("formula", "domain", "rule"),
    [
        ("exp(abs(x))", "", "exponential of a convex"),
        ("-3*(x - max(x^2, y))/2", "", "maximum of convex"),
        ("abs(x - 2*y)", "", "absolute value"),
        ("log(1 + 2*exp(abs(x))*exp(y))", "", "sum of exponentials"),
        ("(x - y)^4", "", "even power"),
        ("sqrt(1 + (x - y)^2)", "", "Euclidean norm"),
        ("(x^2 + y^2)^(1/2)", "", "Euclidean norm"),
        ("abs(x)^(3/2)", "", "power, of at least 1"),
        ("1/(sqrt(min(x, y))*y^2)", QUADRANT, "negative powers"),
        ("-log(min(x, y))", QUADRANT, "logarithm of a concave"),
        ("-min(x, -y^2)", "", "minimum of concave"),
        ("-sqrt(min(x, 1)*y)", QUADRANT, "geometric mean"),
        ("-x^(1/3)*y^(2/3)", "x >= 0, y >= 0", "geometric mean"),
        ("x^2 + x*y + y^2", "", "second derivative"),
        ("2*x^2 - (x - y)^2 + 2*y^2", "", "second derivative"),
        ("x*log(x)", "", "second derivative"),
        ("x^3 - x^2", "3*x >= 1", "second derivative"),
        ("-x*y", "x + y == 1", "second derivative"),
        ("-log(1 - x^2 - y^2)", "", "logarithm of a concave"),
        ("-x^4 + 6*x^2", "x^2 <= 1", "second derivative"),
    ],
)
def test_a_convex_formula_gets_its_rule(formula, domain, rule):
    _, (reason,) = why(formula, domain)
    assert rule in reason.rule


@pytest.mark.parametrize(
    ("formula", "domain"),
    [
        ("exp(-abs(x))", ""),
        ("-exp(abs(x))", ""),
        ("max(x, -y^2)", ""),
        ("-max(x, y)", ""),
        ("min(x, y)", ""),
        ("-min(x, y^2)", ""),
        ("abs(x^2 - 1)", ""),
        ("exp(x) - abs(y)", ""),
        ("abs(y) - x^2", ""),
        ("log(1 + exp(-abs(x)))", ""),
        ("log(exp(abs(x)) - 1/2)", ""),
        ("log(exp(abs(x)) + (-1/2))", ""),
        ("log(1 + abs(x))", ""),
        ("-log(1 + abs(x))", ""),
        ("-log(1 + x^2)", ""),
        ("(x - y)^3", ""),
        ("(x^2 - 1)^2", ""),
        ("(abs(x) - 1)^2", ""),
        ("x^-2", ""),
        ("sqrt(abs(x))", ""),
        ("abs(x)^(9/10)", ""),
        ("sqrt(x^2 - 1)", "x >= 1"),
        ("sqrt(x*y)", QUADRANT),
        ("sqrt(1 + (x^2 - 1)^2)", ""),
        ("sqrt(1 + abs(x))", ""),
        ("(x^2)^(1/3)", ""),
        ("(x^2 - 1)^(1/2)", "x >= 1"),
        ("min(x, 1)^2", QUADRANT),
        ("abs(x)*abs(y)", ""),
        ("1/(1 + abs(x))", ""),
        ("1/min(x, -1)", ""),
        ("min(x, 1)/y", QUADRANT),
        ("-sqrt(1 + abs(x))", ""),
        ("-min(x, 1)^(11/10)", QUADRANT),
        ("-sqrt(min(x, 1))*y^(2/3)", QUADRANT),
        ("-sqrt(x)/min(y, 1)", QUADRANT),
        ("-(-2)^3*sqrt(x)", QUADRANT),
        ("-sqrt(min(x, 1))*(y - y - 1)", QUADRANT),
        ("x^2 + 3*x*y + y^2", ""),
        ("x^2/4 + 2*x*y + y^2", ""),
        ("-x*y", "x == y"),
        ("-x*y", "x + y <= 1"),
        ("-sqrt(x^2)", ""),
        ("1/x^2", "x != 0"),
        ("-log(x^2 - 1)", ""),
        ("x^4 - 6*x^2", "x^2 >= 1"),
        ("x^4 - 6*x^2", "x^2 == 1"),
        ("x^4 - 6*x^2", "1 == x^2"),
        ("x^4 - 6*x^2", "1 - x^2 < 0"),
        ("x^4 - 6*x^2", "1/x^2 <= 1"),
    ],
)
def test_what_is_not_convex_on_a_convex_set_gets_no_rule(formula, domain):
    assert why(formula, domain) is None


def test_a_rule_holds_for_all_the_parameters():
    for formula, enough, too_little in [
        ("t*abs(x)", "t >= 0", "t >= -1"),
        ("(1 + abs(x))^t", "t >= 1", "t >= 1/2"),
        ("sqrt(x^2 + t)", "t >= 0", "t >= -1"),
    ]:
        assert why(formula, "x >= 1" if "sqrt" in formula else "", parameters="t", assume=enough)
        assert not why(formula, "x >= 1" if "sqrt" in formula else "", parameters="t", assume=too_little)


def test_no_set_is_given_on_part_of_which_a_formula_has_no_value():
    assert why("x^2 + 0*log(x^2 - 1)") is None


def test_of_the_constraints_only_the_affine_ones_narrow_the_set():
    within, _ = why("x^3", constraints=["x >= 0", "x^2 + y^2 <= 1", "x*y >= 0"])
    assert [str(relation) for relation in within] == ["-x <= 0"]


def test_a_maximum_is_the_minimum_of_the_negative():
    for keys, is_convex in ({"maximize": "log(x)"}, True), ({"maximize": "exp(x)"}, False):
        problem = Program(["x"], **keys)
        assert bool(why_convex(problem.form, problem.region, [(ONE, problem.form.tree)])) == is_convex
