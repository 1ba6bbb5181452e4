"""Functions, relations and obligations mean what was written, and what may mean two things is refused."""

import pytest
import sympy

from symcert import InputError
from symcert.exact.functions import exp, log
from symcert.exact.grammar import parse, parse_comparisons
from symcert.exact.reading import Reader
from symcert.exact.relations import Relation
from symcert.exact.syntax import Name
from symcert.exact.values import symbol

a, b = symbol("a"), symbol("b")


@pytest.fixture
def reader():
    return Reader(["a", "b", "e"], functions=True)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("sqrt(9) + 1", 4),
        ("sqrt{9} + 7", 10),
        ("√9 + 7", 10),
        ("√(9 + 7)", 4),
        ("|2 - 5| + 1", 4),
        ("max(1, 5, 2) - min(4, 3)", 2),
        ("ln(a)", log(a)),
        ("exp(0)", 1),
        ("8^(2/3)", 4),
        ("a^b", exp(b * log(a))),
    ],
    ids=str,
)
def test_functions(written, value, reader):
    assert reader.value(written) == value


def test_a_sum_of_one_term(reader):
    assert reader.summands("2a") == [2 * a]


def test_a_negative_term_may_follow_a_plus(reader):
    assert reader.value("a+-3") == reader.value("a + -3") == a - 3


def test_arguments_may_all_lack_their_spaces(reader):
    assert [reader.value(text) for text in ("max(1,3,2)", "max(1,100)", "max(1, 200, 3)")] == [3, 100, 200]


def test_indices():
    assert (parse("x[1][k]"), parse("m[1->2]")) == (Name("x", ("1", "k")), Name("m", ("1", "2")))


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("a^1/2", r"as \^\(1/2\)"),
        ("2e-1", r"since e is a name here; write \* before e,"),
        ("a(2)", "not a function"),
        ("max(a)", "two or more"),
        ("log(8, 2)", "one argument"),
        ("sqrt(4, 3)", "one argument"),
        ("√(-2)^2", "no real root"),
        ("sqrt(4", "expected"),
        ("a{4}", "expected"),
        (r"\sqrt[3]{4}", r"as a power, such as x\^\(1/3\)"),
        ("sqrt[4](16)", r"as a power, such as x\^\(1/4\)"),
        ("+-1", r"\+- is ambiguous"),
        ("1.5 +- 0.2", r"\+- is ambiguous"),
        ("-+1", r"\+- is ambiguous"),
        ("+ -1", r"\+- is ambiguous"),
        ("a^+ - b", "positive part"),
        ("a^- b", "positive part"),
        ("max(1,5, 2)", "comma between digits"),
        ("min(a,1,000)", "comma between digits"),
        (r"2\a", "expected"),
        ("log a", "argument in brackets"),
        ("2|a|", r"write \* for a product"),
        ("|a", "expected"),
    ],
)
def test_a_value_that_may_mean_something_else_is_refused(written, message, reader):
    with pytest.raises(InputError, match=message):
        reader.value(written)


@pytest.mark.parametrize("written", ["0 < a, b < 1", "1 >= a, b > 0", "e > 0, 0 < e < a, b <= 1"])
def test_a_range_that_two_names_may_share_is_refused(written, reader):
    with pytest.raises(InputError, match="ambiguous"):
        reader.relations(written)


@pytest.mark.parametrize(
    "written", ["0 < a and b < 1", "0 < a, a < 1", "0 < a, b > 1", "0 < a, 0 < b", "a < 1, b < 1", "0 == a, b == 1"]
)
def test_two_plain_relations_are_two(written, reader):
    assert len(reader.relations(written)) == 2


@pytest.mark.parametrize(
    "written",
    [
        "a >= 1 b >= 2",
        "a >= 0b >= 0",
        "a >= -1.5\nb = 2",
        "0 <= a <= 1 sqrt(b) <= 2",
        "1 <= (2 a) + 3 √b <= 2",
        "a + b >= 4 -a + b >= 1",
        "a <= (b + 1) -b <= 1",
        "a <= |b| -b <= 1",
        r"a \ge 2 \sqrt{b} \ge 2",
        r"$a \ge 1$ $b \ge 2$",
    ],
)
def test_relations_that_may_have_run_together_are_refused(written, reader):
    with pytest.raises(InputError, match="a relation may end after"):
        reader.relations(written)


@pytest.mark.parametrize("written", ["0 <= 1,5*a + b <= 10", "b < 2,000a < 9", "a < 1,000", "a > 0,5", "a < 1,05 < b"])
def test_a_comma_inside_a_number_does_not_join_two_relations(written, reader):
    with pytest.raises(InputError, match="comma between digits"):
        reader.relations(written)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0 <= 2 a <= 4", "0 <= 2*a and 2*a <= 4"),
        ("b <= 2a <= 3 b", "b <= 2*a and 2*a <= 3*b"),
        ("b <= (2 a -1) <= 4", "b <= 2*a - 1 and 2*a - 1 <= 4"),
        ("b <= -a - 1 <= 4", "b <= -1 - a and -1 - a <= 4"),
        ("b <= 10a + 0.1b <= 4", "b <= 10*a + b/10 and 10*a + b/10 <= 4"),
        ("0<a<1,0<b<1", "0 < a < 1 and 0 < b < 1"),
    ],
)
def test_a_chain_with_one_reading_is_read(written, meant, reader):
    assert reader.relations(written) == reader.relations(meant)


@pytest.mark.parametrize("written", ["a", "a ; b", "a < 1 or b < 1"])
def test_what_is_not_a_relation_is_refused(written, reader):
    with pytest.raises(InputError, match="expected one of"):
        reader.relations(written)


@pytest.mark.parametrize(("written", "sign"), [("sqrt(a)", ">="), ("a^(1/3)", ">="), ("log(a)", ">"), ("a^b", ">")])
def test_a_function_that_cancels_leaves_its_domain(written, sign, reader):
    assert reader.value(f"0*{written}") == 0
    assert reader.obligations == [Relation(a, sign)]


def test_no_obligation_replaces_an_earlier_one(reader):
    reader.value("log(a)")
    reader.value(1 / b)
    reader.oblige_nonzero(["a - 1"])
    reader.oblige_all(["b > 2"])
    assert reader.obligations == [Relation(a, ">"), Relation(b, "!="), Relation(a - 1, "!="), Relation(b - 2, ">")]


def test_two_symbols_of_one_name_are_not_taken_for_one(reader):
    with pytest.raises(InputError, match="two different sympy symbols"):
        reader.value(sympy.Symbol("a") - sympy.Symbol("a", positive=True))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("0 <= |a -1| <= 2", "0 <= abs(a - 1) <= 2"),
        (r"a + b \ge 2\sqrt{a*b} > 0", "a + b >= 2*sqrt(a*b) > 0"),
        (r"b \le 2\exp(a) + 0.5\ln(b) \le 1", "b <= 2*exp(a) + 0.5*log(b) <= 1"),
    ],
)
def test_no_relation_ends_between_bars_or_before_a_command(written, meant):
    found, wanted = ([(link.left, link.right) for link in parse_comparisons(text)] for text in (written, meant))
    assert found == wanted


@pytest.mark.parametrize("written", [r"\sqrt2 > 1", r"3\log2 > 1", r"a1\log(b) > 1"])
def test_a_command_is_never_part_of_a_name(written):
    with pytest.raises(InputError, match="expected"):
        parse_comparisons(written)
