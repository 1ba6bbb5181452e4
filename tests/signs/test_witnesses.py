"""Witnesses of signs: what the checker refuses, and that a fault in a search never gives a wrong answer."""

import pytest
from cases import MOTZKIN
from flint import fmpq

import symcert
from symcert import signs
from symcert.exact import satisfy
from symcert.exact.reading import Reader
from symcert.exact.refutations import Cells, Clash, Combination, Factors, Inside, Split, Term, WitnessError
from symcert.exact.region import Region
from symcert.exact.relations import Outside
from symcert.signs import covering, gram, linear, products, search, simplex, splitting
from symcert.signs.spelling import spelled_out

NAMES = ("a", "b")


def value(text):
    return Reader(NAMES).value(text)


def relations(text):
    return tuple(Reader(NAMES).relations(text)) if text else ()


def term(weight, base="1", facts=""):
    return Term(value(weight), value(base), relations(facts))


@pytest.fixture(autouse=True)
def forgetful():
    """No answer comes from before a fault was planted, or outlives it."""
    caches = satisfy._connected, linear.linear_point, products.contradiction
    yield [cache.cache_clear() for cache in caches]
    for cache in caches:
        cache.cache_clear()


@pytest.mark.parametrize(
    ("refutation", "premises"),
    [
        (Clash(relations("a > 0, a <= 0")), "a > 0, a <= 0"),
        (Combination((term("1", "a - b"), term("-1", facts="a^2 + b^2 < 2*a*b"))), None),
        (Combination((term("1", "a - b"), term("-1", facts="a^2 + b^2 - 2*a*b < 0"))), "a^2 + b^2 < 2*a*b"),
        (Combination((term("-b", facts="a == 0"), term("1", facts="a*b > 0"))), "a == 0, a*b > 0"),
        (Combination((term("1", "1/a"), term("-1", facts="1/a^2 < 0"))), "a != 0, 1/a^2 < 0"),
        (Factors(*relations("a/b^3 < 0"), relations("a >= 0, b >= 0")), "a/b^3 < 0, a >= 0, b >= 0"),
        (Factors(*relations("1 < 0"), ()), "1 < 0"),
        (Factors(*relations("a/b >= 0"), relations("b == 0")), "a/b >= 0, b == 0"),
        (Split(value("1/a"), (("<=", Clash(relations("1/a <= 0, 1/a > 0"))), (">", Clash(relations("1 < 0"))))), None),
    ],
)
def test_a_refutation_says_what_it_rests_on(refutation, premises):
    if premises is not None:
        assert refutation.premises == set(relations(premises))
    assert Region(NAMES, tuple(refutation.premises)).is_empty()


def test_a_split_needs_its_value_to_be_defined():
    branches = tuple((op, Factors(*relations(f"1/a {op} 0"), relations("a == 0"))) for op in ("<", ">="))
    assert Split(value("1/a"), branches).premises == set(relations("a == 0, a != 0"))


@pytest.mark.parametrize(
    "refutation",
    [
        Clash(relations("a >= 0, a <= 0")),
        Clash(relations("a > 0, b < 0")),
        Clash(relations("0 <= 0")),
        Clash(()),
        Combination(()),
        Combination((term("1", facts="a >= 0"), term("-1", facts="a <= 0"))),
        Combination((term("1", facts="a > 0"), term("-1", facts="a > 0"))),
        Combination((term("1", facts="a > 0"), term("-1", facts="a + 1e-99 < 0"))),
        Combination((term("1", "a", "b > 0"), term("-1", facts="a^2*b <= 0"))),
        Combination((term("b", facts="a > 0"), term("-1", facts="a*b < 0"))),
        Combination((term("1", facts="a != 0"), term("-1", facts="a < 0"))),
        Combination((term("0"),)),
        Factors(*relations("a*b <= 0"), relations("a >= 0, b > 0")),
        Factors(*relations("a^2*b > 0"), relations("a < 0, b > 0")),
        Factors(*relations("-a*b < 0"), relations("a > 0, b > 0")),
        Cells(relations("a^2 == 2, a > 1.414")),
        Cells(relations("a > 1, b < 0")),
        Cells((Outside(relations("a > 0")), Outside(relations("a < 0")))),
        Split(value("a"), (("<", Clash(relations("a < 0, a == 0"))), (">", Clash(relations("a > 0, a == 0"))))),
    ],
)
def test_a_wrong_refutation_is_refused(refutation):
    with pytest.raises(WitnessError):
        refutation.premises  # noqa: B018


@pytest.mark.parametrize(
    "witness",
    [
        {"a": fmpq(0), "b": fmpq(0)},
        {"a": fmpq(-1)},
        {"a": 1.0, "b": 2.0},
        {},
        Clash(relations("b > a, b <= a")),
        Clash(relations("1 < 0")),
        Inside(()),
        Split(value("b - a"), ((">", Clash(relations("b > a, b <= a"))), ("<=", Clash(relations("b > a, b <= a"))))),
    ],
)
def test_a_wrong_witness_is_an_error(monkeypatch, witness):
    monkeypatch.setattr(signs, "settle", lambda *_: witness)
    with pytest.raises(WitnessError):
        Region(NAMES, relations("a >= 0, b > a")).point()


def test_a_point_on_a_cancelled_pole_is_refused(monkeypatch):
    monkeypatch.setattr(signs, "settle", lambda *_: {"a": fmpq(0)})
    with pytest.raises(WitnessError):
        Region(NAMES, relations("a/b + 1 > 0, b == 0")).point()


def test_a_point_is_made_of_numbers():
    with pytest.raises(WitnessError, match="not constant"):
        satisfy.accepted({"a": value("b"), "b": fmpq(1)}, relations("b > 0"))


def test_a_point_says_nothing_of_other_names(monkeypatch):
    monkeypatch.setattr(signs, "settle", lambda *_: {"a": fmpq(1), "b": fmpq(0), "c": fmpq(0)})
    assert Region((*NAMES, "c"), Reader("abc").assumptions(["c > 0", "a > b"])).point()["c"] > 0


def _outcome(status, point=(), dual=-1):
    return lambda a, *_: simplex.Outcome(status, {k: fmpq(1) for k in point}, [fmpq(dual)] * a.nrows(), {})


@pytest.mark.parametrize(
    ("module", "name", "fault", "question"),
    [
        (simplex, "minimize", _outcome("optimal", [1, 2]), "a + b >= 0, a + b <= 0, a > b"),
        (simplex, "minimize", _outcome("optimal"), "a > b"),
        (simplex, "minimize", _outcome("infeasible"), "a > b, b > a"),
        (products, "_in_own_names", lambda found, _: Term(found.weight), "a > 1, b > a, a*b < 1"),
        (search, "along_axes", lambda _, start, __: start, "a^2 + b^2 < 0"),
        (
            gram,
            "_completed_squares",
            lambda face, _: [gram.Square(face.block, fmpq(1), {0: fmpq(1)})],
            f"{MOTZKIN} < 0",
        ),
        (splitting, "_cases", lambda *_, **__: [">", "<"], "(a - b - 1)*(a + b - 7) == 0"),
        (splitting, "signs_by_factors", lambda *_: frozenset(), "(a - b)*(a^2 + b^2 - 1e9) == 0, a > b, a*b > 1e8"),
    ],
)
def test_a_fault_in_a_search_is_an_error(monkeypatch, module, name, fault, question):
    monkeypatch.setattr(search, "FIRST_PROBES", 2 if name == "along_axes" else 0)
    monkeypatch.setattr(search.Cloud, "point", lambda _: None)
    monkeypatch.setattr(module, name, fault)
    with pytest.raises((WitnessError, symcert.UndecidedError)):
        Region(NAMES, relations(question)).point()


def test_a_fault_in_the_search_for_a_cover_is_an_error(monkeypatch):
    monkeypatch.setattr(covering, "guarded", lambda case: case[:1])
    with pytest.raises(WitnessError):
        Region(NAMES).uncovered([relations("a >= b, a != 7"), relations("a <= b")])


def _rules(refutation):
    branches = refutation.branches if isinstance(refutation, Split) else ()
    return {type(refutation)}.union(*(_rules(branch) for _, branch in branches))


def test_checks_keep_their_witnesses_and_these_can_be_spelled_out():
    family = symcert.solve(symcert.Regression(x=[0, 1, 3], y=[0, "a", 0], weights=[1, 2, 1], parameters=["a"]))
    checks = {(check.condition, check.case): check for check in symcert.check(family).checks if check.witnesses}
    signed = checks["multiplier-sign", 2]
    for k, refutation in signed.witnesses:
        assert str(signed.requirement.values[k]) in ("12*a/19", "6*a/19")
        assert isinstance(reason := spelled_out(refutation), Combination)
        assert reason.premises == set(relations(f"{signed.requirement.values[k]} < 0, a >= 0"))
    assert _rules(spelled_out(checks["coverage", None].witnesses[0][1])) <= {Split, Inside, Clash, Combination}


def test_cells_stay_where_nothing_else_is_found(monkeypatch):
    monkeypatch.setattr(search.limits, "SEARCHING", 0)
    needed = relations("a^5 - a - 1 > 0, a < 1.16")
    assert set(spelled_out(Cells((*needed, *relations("a < 7")))).relations) == set(needed)
