"""The laws of functions refuse every use that would prove something false."""

import pytest

from symcert.exact import laws
from symcert.exact.laws import Slope, Step, mean_value
from symcert.exact.reading import Reader
from symcert.exact.refutations import Cells, Clash, Combination, Inside, Split, Term, WitnessError


def value(text):
    return Reader("abxz", functions=True).value(text)


def relations(text):
    return tuple(Reader("abxz", functions=True).relations(text)) if text else ()


def denying(text):
    """Its premises are a relation and the opposite one."""
    (relation,) = relations(text)
    return Clash((relation, relation.opposite()))


@pytest.mark.parametrize(
    ("law", "arguments", "gives", "needs"),
    [
        ("bounded", ["sqrt(a)"], "sqrt(a) >= 0", "a >= 0"),
        ("bounded", ["min(a, 1/b)"], "a - min(a, 1/b) >= 0", "b != 0"),
        ("attained", ["min(a, b)", "a"], "min(a, b) == a", "b >= a"),
        ("attained", ["abs(a)", "-a"], "abs(a) == -a", "-2*a >= 0"),
        ("raised", ["a", "<", "b", 2], "a^2 < b^2", "a >= 0, b >= 0, a < b"),
        ("exponentiated", ["log(a)", "<", "1/b"], "a < exp(1/b)", "a > 0, b != 0, log(a) < 1/b"),
        ("logarithms", ["a", "<=", "b"], "log(a) <= log(b)", "a > 0, b > 0, a <= b"),
        ("log_of_product", ["a", "b"], "log(a*b) == log(a) + log(b)", "a > 0, b > 0"),
        ("exp_bound", ["log(a)", ">=", 1], "a >= 1 + log(a)", "a > 0"),
        ("exp_bound", ["a", ">", 3], "exp(a) > 1 + a + a^2/2 + a^3/6", "a != 0"),
        ("log_bound", ["a", "<"], "log(a) < a - 1", "a > 0, a != 1"),
        ("log_bound", ["a", "<="], "log(a) <= a - 1", "a > 0"),
    ],
)
def test_what_a_law_needs(law, arguments, gives, needs):
    given = tuple(value(item) if isinstance(item, str) and item[0] not in "<>" else item for item in arguments)
    assert Step(law, given, denying(gives)).premises == {*relations(needs), relations(gives)[0].opposite()}


@pytest.mark.parametrize(
    ("law", "arguments", "needs", "gives"),
    [
        (laws.named, ("z", value("a^(1/3)")), "a >= 0", "a^(1/3) == z, z >= 0, z^3 == a"),
        (laws.named, ("z", value("exp(1/a)")), "a != 0", "exp(1/a) == z, z > 0"),
        (laws.named, ("z", value("log(a)")), "a > 0", "log(a) == z"),
        (laws.named, ("z", value("max(a, b)")), "", "max(a, b) == z, z >= a and z >= b"),
        (laws.rewritten, (*relations("a*x > 1"), value("a"), value("1/b")), "a*x > 1, b != 0, a == 1/b", "x/b > 1"),
        (laws.rewritten, (*relations("1/a > 1"), value("a"), value("0")), "1/a > 1, a == 0", "0 != 0"),
        (laws.defined, relations("log(a)/b > 1"), "log(a)/b > 1", "a > 0, b != 0"),
    ],
)
def test_all_that_a_law_needs_and_gives(law, arguments, needs, gives):
    found = law(*arguments)
    assert (found.needs, found.gives) == (list(relations(needs)), list(relations(gives)))


@pytest.mark.parametrize(("side", "slope"), [(">", "3*z^2 >= 0"), ("<", "-3*z^2 >= 0")])
def test_the_relations_of_the_mean_value_theorem(side, slope):
    stated = f"x {side} a", f"z {side} a and x {side} z", slope, "x^3 >= a^3"
    assert mean_value(value("x^3"), "x", value("a"), side, ">=", "z") == tuple([*relations(text)] for text in stated)


@pytest.mark.parametrize("side", ["<=", "==", "!=", ">="])
def test_the_mean_value_theorem_needs_a_number_in_between(side):
    with pytest.raises(WitnessError):
        mean_value(value("x^3"), "x", value("a"), side, ">", "z")


@pytest.mark.parametrize(
    ("law", "arguments", "rest"),
    [
        ("evaluated", relations("log(3) < 1"), "a > 0"),
        ("evaluated", relations("log(a) < a"), "a > 0"),
        ("bounded", (value("-sqrt(a)"),), "a > 0"),
        ("attained", (value("max(a, b)"), value("x")), "a > 0"),
        ("attained", (value("sqrt(a)"), value("a")), "a > 0"),
        ("raised", (value("a"), "<", value("b"), 0), "a > 0"),
        ("raised", (value("a"), "<", value("b"), -1), "a > 0"),
        ("exp_bound", (value("a"), ">=", 2), "a > 0"),
        ("exp_bound", (value("a"), "<=", 1), "a > 0"),
        ("log_bound", (value("a"), ">="), "a > 0"),
        ("log_bound", (value("-1"), "<="), "a > 0"),
        ("exp_bound", (value("a"), ">=", -1), "a > 0"),
        ("rewritten", (*relations("a > 0"), value("2*a"), value("b")), "a > 0"),
        ("named", ("a", value("exp(a)")), "b > 0"),
        ("named", ("z", value("exp(a)")), "z > 0"),
    ],
)
def test_a_wrong_use_of_a_law_is_refused(law, arguments, rest):
    with pytest.raises(WitnessError):
        Step(law, arguments, denying(rest)).premises  # noqa: B018


def test_whatever_a_proof_brings_in_must_be_defined():
    """sqrt(a)² expands to a, so this square would show that no a is negative."""
    square = Combination((Term(value("1"), value("sqrt(a)")), Term(value("-1"), facts=relations("a < 0"))))
    assert square.premises == set(relations("a < 0, a >= 0"))
    sides = tuple((operator, denying(f"log(a) {operator} 0")) for operator in ("<", ">="))
    assert relations("a > 0")[0] in Split(value("log(a)"), sides).premises
    with pytest.raises(WitnessError):
        Cells(relations("sqrt(a) < 0")).premises  # noqa: B018


@pytest.mark.parametrize(
    ("f", "start", "smooth", "defined"),
    [("-1/x", "-1", "z != 0", "x != 0"), ("abs(x)", "1", "2*z != 0", ""), ("sqrt(x)", "0", "z > 0", "x >= 0")],
)
def test_the_mean_value_theorem_asks_for_smoothness_between(f, start, smooth, defined):
    needs, _, shown, _ = mean_value(value(f), "x", value(start), ">", ">=", "z")
    assert {*relations(smooth), *relations(f"-{smooth}")} & set(shown)
    assert not defined or relations(defined)[0] in needs


def test_the_mean_value_theorem_needs_a_defined_start_and_a_new_name():
    needs, *_ = mean_value(value("x*log(x + a)"), "x", value("0"), ">", ">=", "z")
    assert relations("a > 0")[0] in needs
    for between in "z", "x":
        shown = tuple(mean_value(value("x^3 - x"), "x", value("0"), ">", ">=", between)[2])
        with pytest.raises(WitnessError):
            Slope(value("x^3 - x"), "x", value("0"), ">", ">=", between, Inside(shown), denying("a > 0")).premises  # noqa: B018
