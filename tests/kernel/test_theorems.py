"""The verdict on a theorem rests on nothing that a search says, and tells when a result may be empty."""

from dataclasses import replace

import pytest
from flint import fmpq
from terms import claim

from symcert import InputError, SymcertError, Theorem, UndecidedError, check, transcript
from symcert.exact.grammar import parse
from symcert.exact.syntax import Reciprocal, Sum, children, mapped
from symcert.kernel.theorems import derive
from symcert.kernel.theorems.instances import Evaluation, Instance
from symcert.kernel.theorems.rules import Derivation, verify
from symcert.model.theorems.terms import ONE, ZERO


def changed_terms(tree):
    """The tree with 2t + 1 for one of its parts t, in every way."""
    yield Sum((tree, tree, ONE))
    for k, child in enumerate(children(tree)):
        for changed in changed_terms(child):
            parts = iter([*children(tree)[:k], changed, *children(tree)[k + 1 :]])
            yield mapped(tree, lambda _, parts=parts: next(parts))


def changed_derivations(derivation):
    """The derivation with one entry changed, or one part left out, in every way."""
    for field, change in ("arguments", changed_terms), ("parts", changed_derivations):
        items = getattr(derivation, field)
        for k, item in enumerate(items):
            yield from (replace(derivation, **{field: (*items[:k], one, *items[k + 1 :])}) for one in change(item))
    for k in range(len(derivation.parts)):
        yield replace(derivation, parts=derivation.parts[:k] + derivation.parts[k + 1 :])


@pytest.mark.parametrize(
    ("assume", "show", "by"),
    [
        ("w[i] > 0", "sum(i, w[i]) >= w[j]", "others(sum(i, H1), j)"),
        ("", "sum(i, x[i+1] - x[i]) == x[m+1] - x[1]", "telescope(sum(i, x[i]))"),
        ("x[1] >= 0; x[i] <= x[i+1] if i < m", "x[i] >= 0", "induction(i)"),
        ("s^3 > 0", "s > 0", "contradiction"),
        ("y >= 1 if t <= 0; y >= 2 if t > 0", "y >= 1", "cases(t, 0)"),
        ("s == t", "f(s) == f(t)", "same(f(s), f(t))"),
        ("t > 0", "log(t)/t <= (t - 1)/t", "log_tangent(t)/H1"),
    ],
)
def test_no_entry_of_a_derivation_can_be_changed_or_left_out(assume, show, by):
    stated = claim(assume, show).tree()["theorem"] | {"show": [{"that": show, "by": by}]}
    goal, derivation = derive(Theorem(**stated)).outcomes[0].derived[-1]
    for changed in changed_derivations(derivation):
        with pytest.raises(InputError):
            verify(goal, changed)


@pytest.mark.parametrize(
    "lie",
    [
        Derivation("identity", (parse("t^2"),)),
        Derivation("contradiction"),
        Derivation("identity", (Reciprocal(ZERO),)),
        Instance({}, {("t", ()): 2}),
        Instance({}, {("t", ()): -1}),
    ],
    ids=["wrong witness", "goal left", "over zero", "holds there", "breaks a hypothesis"],
)
def test_a_search_that_lies_gets_no_verdict(lie, monkeypatch):
    monkeypatch.setattr("symcert.derivations.attempt", lambda *_: lie)
    with pytest.raises(SymcertError, match="was rejected"):
        check(Theorem(assume=["t >= 0"], show=["t >= 1"]))


def test_no_instance_is_taken_to_meet_a_hypothesis_for_all_numbers(monkeypatch):
    monkeypatch.setattr("symcert.derivations.attempt", lambda *_: Instance({}, {("a", ()): -1, ("$t", ()): 2}))
    with pytest.raises(SymcertError, match="none can be checked"):
        check(Theorem(assume=["a + t^2 >= 0 for all t"], show=["a >= 0"]))


@pytest.mark.parametrize(
    ("lie", "message"),
    [
        (Instance({"m": 1}, {("t", ()): fmpq(-1)}), "does not meet H1"),
        (Instance({"m": 1}, {("t", ()): fmpq(1)}), "conditions hold nowhere"),
        (Derivation("identity", (ONE,)), "derivation was rejected"),
    ],
    ids=["hypothesis", "condition", "contradiction"],
)
def test_a_search_that_lies_about_the_hypotheses_gets_no_verdict(lie, message, monkeypatch):
    monkeypatch.setattr("symcert.derivations.instance_or_contradiction", lambda *_: lie)
    with pytest.raises(SymcertError, match=message):
        check(claim("t >= 0", "t > 1 if t > 2"))


def test_a_step_that_is_not_proved_is_no_fact_and_nor_is_what_it_needs(monkeypatch):
    facts = []

    def attempt(theorem, goal, line, is_step):
        facts.append([str(fact) for key, fact in goal.facts.items() if key.startswith(("(", "defined"))])

    monkeypatch.setattr("symcert.derivations.attempt", attempt)
    assert derive(claim("", "1/t > 0; t > 0; t > -1")).verdict.status == "undecided"
    assert facts == [[], [], []]


@pytest.mark.parametrize(
    ("assume", "show", "message"),
    [
        ("w[i] > 0; sum(i, w[i]) < 0", "0 == 1", "contradict each other.*H"),
        ("x[i] != x[j]", "x[i] > 0", "contradict each other"),
        ("1/0 == t", "t == 5", "contradict each other"),
        ("t > 0", "t == 5 if t < 0", "conditions never hold"),
        ("f(t) >= 1/(t - 2) for all t", "f(3) > 0", "contradict each other"),
    ],
)
def test_a_theorem_that_says_nothing_is_refused(assume, show, message):
    with pytest.raises(InputError, match=message):
        check(claim(assume, show))


@pytest.mark.parametrize(
    ("assume", "show", "unmet"),
    [("t^2 == 2", "t^4 == 4", "the hypotheses"), ("", "t^4 == 4 if t^2 == 2", "the conditions of S1")],
)
def test_it_is_said_when_no_instance_is_found(assume, show, unmet, monkeypatch):
    monkeypatch.setattr("symcert.derivations.instance_or_contradiction", lambda *_: None)
    assert repr(check(claim("", "t^2 >= 0"))) == "proved"
    theorem, words = claim(assume, show), f"No instance that meets {unmet} was found"
    assert check(theorem).proved
    assert words in str(check(theorem)) and words in " ".join(transcript(theorem).text().split())


def test_an_instance_has_no_empty_range_and_gives_every_value_exactly():
    theorem = Theorem({"m": "i a"}, fixed="a", show=["f(sqrt(x[a])) > 0"])
    for numbers in {"m": 0, "a": 0}, {"a": 1}, {"m": 1, "a": 2}, {"m": 1}:
        with pytest.raises(InputError, match="range"):
            Evaluation(theorem.scope, Instance(numbers, {}))
    with pytest.raises(InputError, match="range empty"):
        Evaluation(claim("", "t > 0").scope, Instance({"m": 0}, {}))

    def meets(x):
        instance = Instance({"m": 2, "a": 2}, {("x", (2,)): fmpq(x), ("f", (fmpq(2),)): fmpq(1)})
        return Evaluation(theorem.scope, instance).meets(theorem.steps[0].statement)

    assert meets(4)
    with pytest.raises(InputError, match="no value for f"):
        meets(9)
    with pytest.raises(UndecidedError, match="rational numbers only"):
        meets(2)
