"""The rules of theorems are sound: tried on random derivations at small sizes, and on the classic mistakes."""

import re
from itertools import product
from random import Random

import mpmath
import pytest
import terms
from terms import COMPARE, SCOPE, World

from symcert import InputError, Theorem, UndecidedError
from symcert.derivations.spelling import Speller
from symcert.exact.grammar import parse
from symcert.exact.relations import SIGNS
from symcert.exact.syntax import Call, Comparison, Name, Negative
from symcert.exact.writing import written
from symcert.kernel.theorems import assuming
from symcert.kernel.theorems.goals import Goal, definedness, facts_of_ranges
from symcert.kernel.theorems.rules import RULES, Derivation, verify
from symcert.kernel.theorems.sums import form_of
from symcert.kernel.theorems.witnesses import Reading
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.terms import ZERO, Statement, free, mapped, put


def test_a_term_has_the_value_of_its_canonical_form():
    random = Random(1)
    for _ in range(400):
        term, world = terms.term(random, 4), World(random)
        spelled = Speller(SCOPE, "ijk").expanded(form_of(term, SCOPE))
        env = random.choice(world.choices("ijk", world.start))
        assert world.value(spelled, env) == world.value(term, env), written(term)


def test_putting_an_index_into_a_term_captures_nothing():
    random = Random(2)
    for _ in range(400):
        term, world = terms.term(random, 3), World(random)
        env = random.choice(world.choices("ijk", world.start))
        changed = put(term, {"i": parse("j + 1"), "j": parse("i")})
        assert world.value(changed, env) == world.value(term, env | {"i": env["j"] + 1, "j": env["i"]}), written(term)


def statement(random, depth):
    relation = terms.relation(random, depth)
    letters = SCOPE.running(free(relation))
    conditions = (terms.relation(random, 0) for _ in range(random.randint(0, 2)))
    return Statement(relation, tuple(c for c in conditions if set(SCOPE.running(free(c))) <= set(letters)), letters)


def test_a_random_witness_has_the_sign_that_is_read_wherever_its_needs_are_met():
    random, tested = Random(3), 0
    for _ in range(45):
        world = World(random)
        true = filter(lambda fact: world.meets(fact, world.start), (statement(random, 1) for _ in range(12)))
        facts = {f"({k})": fact for k, fact in enumerate(true)} | facts_of_ranges(SCOPE)
        for _ in range(12):
            letters, conditions = ("i", "j", "k"), (terms.relation(random, 0),)
            blank = Goal(SCOPE, facts, ("a",), Statement(Comparison(ZERO, "==", ZERO), conditions, letters))
            witness = terms.witness(random, blank.opened().facts, random.randint(0, 3))
            if 1 not in Reading(blank.opened()).read(witness).signs:
                witness = Negative(witness)
            signed = Reading(blank.opened()).read(witness)
            for operator in [operator for operator in ("==", ">", ">=", "!=") if signed.signs <= SIGNS[operator]][:1]:
                goal = blank.about(Statement(Comparison(signed.value, operator, ZERO), conditions, letters))
                if all(map(world.satisfies, RULES["identity"](goal, witness))):
                    assert world.satisfies(goal), written(witness)
                    tested += 1
    assert tested > 150


@pytest.mark.parametrize("rule", ["contradiction", "cases", "induction"])
def test_a_false_goal_leaves_a_false_goal(rule):
    random, tested = Random(4), 0
    for _ in range(400):
        world, goal = World(random), Goal(SCOPE, {}, ("a",), statement(random, 1))
        if goal.statement.variables and not world.satisfies(goal):
            letter = Name(random.choice(goal.statement.variables))
            arguments = {"contradiction": (), "cases": (letter, parse("x[a]")), "induction": (letter,)}[rule]
            assert not all(map(world.satisfies, RULES[rule](goal, *arguments))), goal.statement
            tested += 1
    assert tested > 50


@pytest.mark.parametrize("name", LAWS)
def test_each_law_is_true_of_numbers(name):
    """To 50 digits. Outside its domain a function is given a value that no law could expect."""
    law, met = LAWS[name], 0
    world = World(Random(0))
    world.number = mpmath.mpf
    world.functions |= {
        "log": lambda t: mpmath.log(t) if t > 0 else 77,
        "sqrt": lambda t: mpmath.sqrt(t) if t >= 0 else -77,
        "exp": mpmath.exp,
    }

    def holds(relation, values):
        difference = world.value(relation.left, values) - world.value(relation.right, values)
        return COMPARE[relation.operator](mpmath.chop(difference, 1e-40), 0)

    with mpmath.workdps(50):
        for point in product(map(mpmath.mpf, [-2, -1, 0, 0.5, 1, 2, 4]), repeat=len(law.variables)):
            values = dict(zip(law.variables, point))
            if all(holds(condition, values) for condition in law.conditions):
                assert holds(law.relation, values), values
                met += 1
    assert met


def citing(tree):
    """H1(i) cites the first hypothesis, and H1(o) one that has no index."""
    if isinstance(tree, Call) and re.fullmatch(r"H\d", tree.function):
        return Call(f"({tree.function})", tuple(a for a in tree.arguments if a != Name("o")))
    return mapped(tree, citing)


UNSOUND = {
    "a sum has the sign of its terms, not the reverse": ("sum(i, p[i]) >= 0", "p[i] >= 0", "H1(o)", "expand"),
    "a sum is not one of its terms": ("", "sum(i, p[i]) == p[i]", "0", "expand"),
    "a square of a sum": ("", "sum(i, p[i])^2 == sum(i, p[i]^2)", "0", "expand"),
    "a double sum is not its diagonal": ("", "sum(i, sum(j, p[i,j])) == sum(i, p[i,i])", "0", "expand"),
    "points are not coordinates": ("", "sum(i, t) == sum(k, t)", "0", "expand"),
    "a sum does not pass through a function": ("", "sum(i, f(p[i])) == f(sum(i, p[i]))", "0", "expand"),
    "nor does its letter": ("", "sum(i, f(sum(j, p[i,j]))) == sum(i, f(sum(j, p[j,i])))", "0", "expand"),
    "free indices cannot be exchanged": ("", "sum(j, p[i,j]) == sum(j, p[j,i])", "0", "expand"),
    "capture": ("sum(j, p[i,j]) == 0", "sum(j, p[j,j]) == 0 if 1 <= 2", "H1(j)", "neither summed"),
    "capture under a sum": ("sum(j, p[i,j]) == 0", "m*sum(j, p[j,j]) == 0", "sum(j, H1(j))", "expand"),
    "an index is no constant": ("p[i] == i", "p[i] == p[j]", "H1(i) - H1(j)", "expand"),
    "nor is a function of it": ("p[i] == f(i)", "p[i] == p[j]", "H1(i) - H1(j)", "expand"),
    "nor is it the same function": ("p[i] == f(i)", "f(i) == f(j)", "same(f(i), f(j))", "leaves 1"),
    "a particular index is not any": ("p[a] == 0", "p[i] == 0", "H1(i)", "takes 0"),
    "an index past the end": ("p[i] == 0", "p[i+1] == 0", "H1(i+1)", "leaves 2"),
    "a second point": ("p[i] == 0", "p[2] == 0", "H1(2)", "leaves 2"),
    "an index of another range": ("f(i) == 0", "f(k) == 0", "H1(k)", "leaves 2"),
    "a number for an index": ("f(i) == 0", "f(t) == 0", "H1(t)", "not an index"),
    "a dropped condition": ("p[i] > 0 if i < m", "p[i] > 0", "H1(i)", "leaves 1"),
    "a condition inside a product": ("p[i] > 0 if i < m", "2*p[i] > 0", "2*H1(i)", "leaves 1"),
    "a factor of unknown sign": ("p[i] >= 0", "t*p[i] >= 0", "t*H1(i)", "sign"),
    "a negative factor": ("p[i] >= 0", "-p[i] >= 0", "-H1(i)", "sign"),
    "a zero factor": ("p[i] > 0", "0*p[i] > 0", "0*H1(i)", "sign"),
    "weak to strict": ("p[i] >= 0", "sum(i, p[i]) > 0", "sum(i, H1(i))", "sign"),
    "opposite inequalities": ("s > 0; t > 0", "s - t != 0", "H1(o) - H2(o)", "sign"),
    "summing what is not zero": ("p[i] != 0", "sum(i, p[i]) != 0", "sum(i, H1(i))", "sign"),
    "the others may be none": ("p[i] > 0", "sum(j, p[j]) > p[i]", "others(sum(j, H1(j)), i)", "sign"),
    "a cancelled divisor": ("", "t/t == 1", "0", "expand"),
    "a divisor that may be zero": ("", "t/t == 1", "inverse(t)", "leaves 1"),
    "a shifted telescope": ("", "sum(i, p[i+1] - p[i]) == p[m] - p[0]", "telescope(sum(i, p[i]))", "expand"),
    "the log of any number": ("", "log(t) <= t - 1", "log_tangent(t)", "leaves 1"),
    "one function for another": ("", "f(t) == g(t)", "same(f(t), g(t))", "one function"),
    "one array for another": ("", "p[i] == q[i]", "same(p[i], q[i])", "one function"),
    "a sum is no function": ("", "sum(i, p[i]) == sum(j, p[i])", "same(sum(i, p[i]), sum(j, p[i]))", "one function"),
    "a number is not an array": ("", "p[i] == 1", "same(p[i], 1)", "one function"),
    "two entries": ("", "p[i] == p[j]", "same(p[i], p[j])", "leaves 1"),
    "one past the last": ("p[i] == 0", "p[m+1] == 0", "H1(m+1)", "leaves 2"),
    "one before the first": ("p[i] == 0", "p[0] == 0", "H1(0)", "leaves 2"),
    "the last of another range": ("f(i) == 0", "f(d) == 0", "H1(d)", "leaves 2"),
    "a term that the sum lacks": ("p[i] >= 0", "sum(j, p[j]) >= p[0]", "others(sum(j, H1(j)), 0)", "leaves 2"),
    "a difference, the other way round": ("s > 0; t > 0", "t - s != 0", "-H1(o) + H2(o)", "sign"),
    "a square may be zero": ("", "t^2 > 0", "t^2", "sign"),
    "a cube is no square": ("", "t^3 >= 0", "t^3", "sign"),
    "an inner sum keeps its letter": (
        "",
        "sum(i, f(sum(j, p[i,j]))) == sum(i, f(sum(j, p[j,j])))",
        "0",
        "expand",
    ),
    "also at the third level": (
        "",
        "sum(i, f(sum(j, f(sum(i', p[i,j,i']))))) == sum(i, f(sum(j, f(sum(i', p[i',j,i'])))))",
        "0",
        "expand",
    ),
    "citing itself": ("", "t > 0", "S1(t)", "unknown name"),
}


@pytest.mark.parametrize("name", UNSOUND)
def test_an_unsound_witness_is_refused(name):
    assume, show, witness, reason = UNSOUND[name]
    indices = {"m": ["i", "j", "a"], "d": ["k"]}
    theorem = Theorem(indices, fixed=["a"], assume=assume.split(";") if assume else [], show=[show])
    with pytest.raises(InputError, match=reason):
        goal = assuming(theorem).about(theorem.steps[0].statement)
        verify(goal, Derivation("identity", (citing(parse(witness)),)))


def goal_of(show, assume=""):
    theorem = terms.claim(assume, show)
    return assuming(theorem).about(theorem.steps[0].statement)


@pytest.mark.parametrize(
    ("show", "witness"),
    [
        ("sum(i, p[i+1] - p[i]) == p[m+1] - p[1]", "telescope(sum(i, p[i]))"),
        ("sum(i, p[i-1] - p[i-2]) == p[m-1] - p[-1]", "telescope(sum(i, p[i-2]))"),
        ("sum(i, (i + 1)^2 - i^2) == (m + 1)^2 - 1", "telescope(sum(i, i^2))"),
        ("sum(i, 1) == m", "0"),
        ("sum(i, f(sum(j, p[i,j]))) == sum(j, f(sum(i, p[j,i])))", "0"),
    ],
)
def test_a_sound_witness_leaves_nothing(show, witness):
    assert RULES["identity"](goal_of(show), parse(witness)) == []


@pytest.mark.parametrize("letter", ["j", "t", "m", "i[1]", "i + 1"])
def test_induction_is_on_a_free_index(letter):
    with pytest.raises(InputError, match="free indices"):
        RULES["induction"](goal_of("p[i] > t"), parse(letter))


def test_a_fact_is_cited_only_inside_its_range():
    left = RULES["identity"](goal_of("p[i-1] == 0", "p[i] == 0"), citing(parse("H1(i - 1)")))
    assert [str(goal.statement) for goal in left] == ["1 <= i - 1", "i - 1 <= m"]


def test_what_each_rule_leaves():
    def left(rule, *arguments):
        goals = RULES[rule](goal_of("p[i] <= p[j] if i < j"), *map(parse, arguments))
        return [[str(goal.statement), *(str(f) for key, f in goal.facts.items() if "given" in key)] for goal in goals]

    assert left("contradiction") == [["0 != 0 if p[i] > p[j]", "i < j"]]
    assert left("cases", "i", "2") == [["p[i] <= p[j] if i <= 2", "i < j"], ["p[i] <= p[j] if i > 2", "i < j"]]
    assert left("induction", "j") == [
        ["p[i] <= p[1] if i < 1"],
        ["p[i] <= p[j+1] if i < j + 1", "j + 1 <= m", "p[i] <= p[j] if i < j"],
    ]


def test_what_is_true_of_every_range_is_true_of_small_ones():
    random = Random(5)
    for world in (World(random) for _ in range(12)):
        assert all(world.meets(fact, world.start) for fact in facts_of_ranges(SCOPE).values())


@pytest.mark.parametrize(
    ("show", "needs"),
    [
        ("sqrt(s) + log(t) > 1/u", "s >= 0; t > 0; u != 0"),
        ("sqrt(2) + log(3) > 1/4", ""),
        ("log(0) > 1/0.0", "0 > 0; 0.0 != 0"),
        ("log(1/t) > 0", "t != 0; 1/t > 0"),
        ("1/s > 0 if t > 0 and log(t) > 1", "t > 0 if t > 0; s != 0 if t > 0 and log(t) > 1"),
        ("p[i] > sum(i, 1/p[i]) if i < m", "p[i'] != 0 if i < m"),
    ],
)
def test_what_a_statement_needs_to_be_defined(show, needs):
    goal = goal_of(show)
    found = definedness(goal.statement, goal.scope)
    assert "; ".join(map(str, found)) == needs
    assert all(set(goal.scope.running(free(c))) <= set(need.variables) for need in found for c in need.comparisons)


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("t^100*t", "past degree"),
        ("((1e9999)^5)^5", "too long"),
        ("sum(i, sum(j, sum(i', sum(j', sum(i'', sum(j'', sum(i''', p[i,j,i',j',i'',j'',i'''])))))))", "over 6"),
    ],
)
def test_a_term_past_a_limit_is_undecided(term, message):
    goal = goal_of(f"{term} > 0")
    with pytest.raises(UndecidedError, match=message):
        form_of(goal.statement.relation.left, goal.scope)
