"""Questions about parameters, against z3."""

from random import Random

import pytest
import sympy
import z3
from cases import MOTZKIN, SQUARES
from flint import fmpq

from symcert import UndecidedError
from symcert.exact import limits
from symcert.exact.constants import roughly
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.exact.relations import SIGNS, Relation, domain, shortfall, smooth, strictly
from symcert.exact.roots import Root, samples
from symcert.exact.satisfy import in_groups
from symcert.exact.values import denominator, numerator, terms
from symcert.signs import products
from symcert.signs.linear import facts_of, linear_point

NAMES = ("a", "b", "c")


def region(*assumptions):
    return Region(NAMES, Reader(NAMES).assumptions(assumptions))


def relation(text):
    return Reader(NAMES).relations(text)[0]


def polynomial(p):
    products = ([z3.RealVal(str(c)), *(z3.Real(n) for n, k in m for _ in range(k))] for m, c in terms(p).items())
    return z3.Sum([z3.RealVal(0), *map(z3.Product, products)])


def formula(r):
    top, bottom = polynomial(numerator(r.value)), polynomial(denominator(r.value))
    return z3.And(bottom != 0, z3.Or([{-1: top * bottom < 0, 0: top == 0, 1: top * bottom > 0}[s] for s in r.signs]))


def pinned(point):
    for name, value in point.items():
        if isinstance(value, Root):
            yield z3.And(
                polynomial(value.polynomial) == 0, z3.Real(name) >= str(value.low), z3.Real(name) <= str(value.high)
            )
        elif isinstance(value, fmpq):
            yield z3.Real(name) == str(value)
        else:  # it has a square root, and z3 is left to find the last digits
            yield z3.And(
                z3.Real(name) > str(roughly(value) - fmpq(1, 10**15)),
                z3.Real(name) < str(roughly(value) + fmpq(1, 10**15)),
            )


def satisfiable(*formulas):
    solver = z3.SolverFor("QF_NRA")
    solver.add(*formulas)
    return {"sat": True, "unsat": False}[str(solver.check())]


def random_relations(random, kind, count):
    pool = {
        "one": [
            "a",
            "a - 1",
            "3*a + 1",
            "a^2 - 2",
            "a^2 + 1",
            "a^3 - a - 1",
            "5*a - 7",
            "a^2 - 2.0001",
            "-1",
            "2 - a^2",
        ],
        "linear": ["a", "b", "a - b", "a + b - 1", "c - a", "b - c + 1", "2*a + c", "-a - b", "a + b + c - 3", "0"],
        "curved": ["a", "b", "a - b", "a + b - 1", "a*b - 1", "a^2 + b^2", "a^2 - b", "1 - a^2 - b^2", "a^2 - 2", "-c"],
    }[kind]
    forms = ["{}"] if kind == "linear" else ["{}", "{}", "({})*({})", "({})/({})", "({})^2*({})", "({})/({})^2"]
    texts = (random.choice(forms).format(*random.sample(pool, 2)) for _ in range(count))
    return [Relation(Reader(NAMES).value(text), random.choice(list(SIGNS))) for text in texts]


@pytest.mark.parametrize("kind", ["one", "linear", "curved"])
@pytest.mark.parametrize("seed", [0, 1, 5])
def test_points_and_emptiness(kind, seed):
    random, answers = Random(seed), []
    for _ in range(25):
        relations = random_relations(random, kind, random.randint(1, 6 if kind == "linear" else 3))
        try:
            point = Region(NAMES, tuple(relations)).point()
        except UndecidedError:
            assert kind == "curved"
            continue
        assert satisfiable(*map(formula, relations), *pinned(point or {})) == (point is not None), relations
        answers.append(point is None)
    assert len(answers) >= 20


@pytest.mark.parametrize("kind", ["one", "linear", "curved"])
@pytest.mark.parametrize("seed", [0, 1])
def test_coverage(kind, seed):
    random, answers = Random(seed), []
    for _ in range(15):
        assumed, a, b, c = random_relations(random, kind, 4)
        cases = [[a, b], [a.opposite()], [b.opposite(), *[c] * random.randint(0, 1)], [c.opposite()]][
            : random.randint(2, 4)
        ]
        try:
            point = Region(NAMES, (assumed,)).uncovered(cases)
        except UndecidedError:
            assert kind == "curved"
            continue
        outside = [formula(assumed), *(z3.Not(z3.And([*map(formula, case)])) for case in cases)]
        assert satisfiable(*outside, *pinned(point or {})) == (point is not None), cases
        answers.append(point is None)
    assert len(answers) >= 10


@pytest.mark.parametrize(
    ("assumptions", "claim"),
    [
        ([], "a^2 - 2*a + 1 >= 0"),
        (["a^2 == 2", "a > 0"], "a^3 > 2.828"),
        (["a < b <= c"], "a != c"),
        (["a >= 0", "b >= 0", "a + b <= 0"], "a == 0"),
        (["a != 0"], "a^2 + a*b + b^2 > 0"),
        (["a > 0", "b > 0"], "(a - b)/(a + b) < 1"),
        (["0 < a < b < c"], "c^2*b - a^3 > 0"),
        ([], "2*a^2 - 6*a*b + 5*b^2 + (c - 3)^2 + 1/100 > 0"),
        (["a*b >= 1", "a > 0"], "b > 0"),
        (["a > 0", "b > 0", "c > 0"], "a^4*b^5*c + 2*a*b^3*c^6 + 3*a^6*b + 1 > 0"),
        (["b > 0", "c >= 0"], "b*(a - 3)^2 + c*(2a + 5)^2 >= 0"),
        (["a > 0", "b > a*c", "c > a^2"], "b > 0"),
        ([], "a^2*(a - 2b)^2 + (3b - c)^2 + (a*c - b)^2 + c^2 + a^2*b^2 >= 0"),
        (["b > 0"], "b*(a - c)^2 + 1 > 0"),
        (["a^2 + b^2 <= 1"], "a*b <= 1/2"),
        (["a^2 + b^2 <= 1"], "a*b >= -1/2"),
        (["a^2 + b^2 <= 1"], "a <= 1"),
        (["b > 0", "a*b > c", "c > 0"], "a > 0"),
        (["1/a > 0"], "a > 0"),
        (["a/a > 0"], "a != 0"),
    ],
)
def test_what_is_proved(assumptions, claim):
    assert region(*assumptions).proves(relation(claim))


@pytest.mark.parametrize(
    ("assumptions", "claim"),
    [
        ([], "(a - 7/3)^2 >= 1e-60"),
        ([], "(a^2 - 2)^2 > 0"),
        ([], "(2*a - 1)*(a - 1) >= 0"),
        ([], "a^2 + a*b + b^2 > 0"),
        (["a <= b <= c"], "a < c"),
        (["a >= 0", "b > 0"], "a*b + a^2*b^3 + c^2 > 0"),
        ([], "(a - 1/3)^2 + (b - 1/7)^2 >= 1e-60"),
        ([], "(a^2 - 2)^2 + (b^2 - 3)^2 > 0"),
        ([], "1 < 0"),
    ],
)
def test_false_statements_are_never_proved_however_narrowly_they_fail(assumptions, claim):
    assert not region(*assumptions).proves(relation(claim))


@pytest.mark.parametrize("seed", range(30))
def test_every_real_root_is_found_once(seed):
    random, a = Random(seed), sympy.Symbol("a")
    scales = [random.choice([1, 1, 1000, sympy.Rational(1, 1000)]) for _ in range(2)]
    polynomials = [
        sympy.prod(s * a - random.randint(-9, 9) for _ in range(1 + seed % 5)) + random.randint(-3, 3) for s in scales
    ]
    expected = sympy.real_roots(sympy.sqf_part(sympy.prod(polynomials)))
    cells = samples([Reader(NAMES).value(p) for p in polynomials])
    ends = [sympy.Rational(str(gap)) for gap in cells[::2]]
    assert len(cells) == 2 * len(expected) + 1
    assert all(low < root < high for low, root, high in zip(ends, expected, ends[1:]))


def test_roots_at_the_edge_of_the_bound_are_found():
    for text in "a^2 - a - 1", "a^3 - 7*a^2 - 63*a - 511", "a^3 + 7*a^2 - 63*a + 511", "a^2 - 3*a - 15":
        assert region(f"{text} == 0", "a^2 > 2").point() is not None


def test_an_irrational_counterexample_is_named():
    point = region("a > 0").counterexample(relation("(a^2 - 2)^2 > 0"))
    assert str(point["a"]).startswith("the root of a^2 - 2 in")
    assert str(point["a"]).endswith("(≈1.414214)")


def test_a_hint_is_used_only_if_every_summand_is_shown_not_to_be_negative(without_squares):
    def knowing(*summands):
        return region().knowing([Reader(NAMES).value(summand) for summand in summands])

    assert not region().proves(relation(f"{MOTZKIN} >= 0"))
    assert knowing(*SQUARES).proves(relation(f"{MOTZKIN} >= 0"))
    assert knowing(*SQUARES, "a^2 + b^2 + 1").proves(relation(f"{MOTZKIN} + 1 > 0"))
    assert not knowing(*SQUARES).proves(relation(f"{MOTZKIN} > 0"))
    nearly = f"{MOTZKIN} - 1e-9*a^2*b^2"
    assert not knowing(*SQUARES, "-1e-9*a^2*b^2*(a^2 + b^2 + 1)").proves(relation(f"{nearly} >= 0"))


@pytest.mark.parametrize(
    "text", ["2 - 3*a > 0", "a/2 + b/3 <= 1", "-a != b", "a^2 >= 2", "1/a < 0", "0 == 0", "b - a >= 0"]
)
def test_a_relation_reads_back_with_its_own_scale(text):
    original = relation(text)
    printed = relation(str(Relation(original.value, original.operator)))
    assert printed == original


def test_relations_as_people_write_them():
    a, b = sympy.symbols("a b")
    expected = list(map(relation, ["0 < a", "a <= b", "b != 2", "c == 1"]))
    assert Reader(NAMES).relations("0 < a ≤ b, b ≠ 2 and c = 1") == expected
    assert Reader(NAMES).relations(sympy.Ne(b, 2)) + Reader(NAMES).relations(a <= b) == [expected[2], expected[1]]


def test_running_out_of_work_proves_nothing(monkeypatch):
    monkeypatch.setattr(limits, "SEARCHING", 0)
    with pytest.raises(UndecidedError):
        region("(a^2 - 2)^2 + (b^2 - 11)^2 == 0").point()
    assert not region("(a^2 - 2)^2 + (b^2 - 11)^2 == 0").is_empty()


def test_names_that_are_linked_through_others_are_in_one_group():
    assert in_groups(["ab", "cd", "e", "bc", "a", "d"], frozenset) == [
        ({"e"}, ("e",)),
        ({*"abcd"}, ("ab", "cd", "bc", "a", "d")),
    ]


def test_a_point_gives_every_parameter():
    assert region("b == 2").point() == {"a": 0, "b": 2, "c": 0}


@pytest.mark.parametrize(
    ("text", "defined", "differentiable"),
    [
        ("a*b", "", ""),
        ("sqrt(a)", "a >= 0", "a > 0"),
        ("sqrt(b) + exp(1/a)", "b >= 0; a != 0", ""),
        ("log(log(a)/b)/c", "a > 0; b != 0; log(a)/b > 0; c != 0", ""),
        ("max(a, b)", "", "a - b != 0"),
    ],
)
def test_where_a_value_is_defined_and_smooth_in_a(text, defined, differentiable):
    def read(texts):
        return {one for text in texts.split(";") if text for one in Reader(NAMES, functions=True).relations(text)}

    value = Reader(NAMES, functions=True).value(text)
    assert set(domain(value)) == read(defined)
    assert set(smooth(value, "a")) == read(defined) | read(differentiable)


def test_the_sides_of_an_inequality():
    for text in "a - 1 < 0", "a - 1 <= 0", "1 - a > 0", "1 - a >= 0":
        assert shortfall(relation(text)) == relation("a < 1").value
        assert strictly(relation(text)) == relation(text.replace("=", ""))


def test_roots_are_not_isolated_among_functions():
    with pytest.raises(UndecidedError):
        samples([Reader(NAMES, functions=True).value("exp(a) - 2")])


def test_halving_keeps_the_root():
    for root in samples([relation("a^2 == 2").value])[1::2]:
        for _ in range(12):
            root, width = root.halved(), root.high - root.low
            assert 2 * (root.high - root.low) == width and (root.low**2 - 2) * (root.high**2 - 2) < 0


def test_a_search_for_a_combination_that_is_cut_short_finds_none():
    assert not products.contradiction(region("a^2 + 7b^2 < 5", "a > b").assumptions, 0, 1)[0]


@pytest.mark.parametrize(
    "squares",
    [
        "(2a + b - 3c)^2 + (5b + 7c)^2 + c^2/100",
        "(a^2 - b)^2 + (a^2 + c)^2 + (b + c*a)^2 + (c - 1)^2",
        "(a*b - 1)^2 + (b + a*c)^2 + (a*c + 1)^2 + a^2*b^4",
    ],
)
def test_a_sum_of_squares_is_recognised_once_expanded(squares):
    assert region().proves(relation(f"{squares} >= 0"))


def test_the_change_to_slack_coordinates_is_invertible():
    """With s = 2a − 3b + 1 in place of b, b is (2a + 1 − s)/3."""
    facts = facts_of(region("2*a - 3*b + 1 >= 0", "9*a*b^2 > c").assumptions)
    expected = ["b", "a*(2*a + 1 - b)^2 - c"]
    assert [fact.polynomial for fact in products._in_slacks(facts)[0]] == Reader(NAMES).column(expected).values()


def test_a_linear_point_meets_its_relations():
    relations = region("2*a > 7", "3*b > a + 11", "c < -a - b", "a + b < 9").assumptions
    assert all(r.holds(linear_point(relations)) for r in relations)


@pytest.mark.parametrize(
    "assumptions",
    [
        ["a^2 + b^2 + c^2 - a*b - b*c - a*c < 0"],
        ["3*a^2 + 5*b^2 + 11*c^2 + 7*a*b + 10*a*c + 13*b*c < 0"],
        ["a > 0", "a^2 + 3*a*b + 5*b^2 <= 0"],
        ["b > 0", "5*a^2 + 3*a*b + b^2 <= 0"],
        ["a^4 + b^2 + 1 < 0"],
        ["a^2 + b^2 < 2*a*b + c", "c < 0"],
        ["a^2 > 2", "a^3 < 2", "a > 0", "a*b > 1"],
        ["a >= 1", "b >= 1", "a + b <= 3", "a*b > 4"],
        [f"{MOTZKIN} < 0", "c^2 < 0"],
    ],
)
def test_what_is_shown_to_be_empty(assumptions):
    assert not satisfiable(*map(formula, region(*assumptions).assumptions))
    assert region(*assumptions).point() is None


def test_a_point_away_from_the_axes_is_found():
    curved = region("a*b*c > 5", "a^2 + b^2 + c^2 < 30")
    assert all(r.holds(curved.point()) for r in curved.assumptions)


def test_an_affine_value_on_an_interval_agrees_with_a_grid_finer_than_the_roots():
    random, grid = Random(0), [fmpq(k, 2) for k in range(-5, 6)]

    def line(name="a"):
        return relation(
            f"{random.choice([-3, -1, 2])}*({name} - ({random.randint(-2, 2)})) {random.choice([*SIGNS])} 0"
        )

    for _ in range(400):
        assumptions, asked = tuple(line() for _ in range(random.randint(1, 3))), line(random.choice("aaab"))
        points = ({"a": a, "b": b} for a in grid for b in (grid if "b" in asked.value.names else grid[:1]))
        possible = any(all(r.holds(point) for r in (*assumptions, asked)) for point in points)
        assert isinstance(Region(NAMES, assumptions).settle(asked), dict) == possible


@pytest.mark.parametrize("value", ["a + b", "a*a - 9", "a/(a - 5)", "a - sqrt(2)*5", "sqrt(a) - 2", "a + b - b - 4"])
def test_only_an_affine_value_is_judged_by_the_ends_of_an_interval(value):
    negative = Reader(NAMES, functions=True).relations(f"{value} < 0")[0]
    assert negative.holds(region("a >= 1").settle(negative))


def test_the_ends_of_two_names_make_no_interval():
    for assumptions in ("a >= 1", "b <= 5"), ("b <= 5", "a >= 1"):
        assert region(*assumptions).settle(relation("b < 0"))["b"] < 0
        assert region(*assumptions).settle(relation("a > 6"))["a"] > 6
