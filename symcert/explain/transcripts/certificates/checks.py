"""The kernel's checks in words, condition by condition."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from symcert.errors import counted
from symcert.exact.region import describe
from symcert.exact.relations import SYMBOLS
from symcert.exact.values import names
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, all_of, place_in_words, table
from symcert.explain.worked import failing_sum, sum_at
from symcert.kernel.verdict import Check, Failure, status_of
from symcert.model.requirement import Requirement
from symcert.render.proof import Line, Step, joined, listed, say

_FAILURES = 5
"""The most places at which one step is shown to fail."""
_HOLDS = {"coverage": " every allowed value of the parameters is in some case.", "problem": " it is the one required."}
_WORDS = re.compile(r"\b(the|an?) |\bminus\b|,")
"""A requirement says what its values are either in a formula or, if it has one of these, in words."""


def steps(checks: Iterable[Check]) -> list[Step]:
    """One step for each run of checks that say the same of different places."""

    def subject(check: Check) -> object:
        if (rule := check.requirement) is None:
            return check
        about = rule.at(0) if check.condition == "claim" else rule.formula
        return check.case, check.condition, about, rule.operator, rule.lemma, rule.where

    return [_step(tuple(run)) for _, run in groupby((check for check in checks if not check.skipped), subject)]


def _step(checks: tuple[Check, ...]) -> Step:
    first, rule = checks[0], checks[0].requirement
    name = first.condition.replace("-", " ")
    name = (f"case {first.case}, {name}" if first.case else name).capitalize()
    if rule is None:
        finding = _problems_with(checks, "") or _HOLDS.get(first.condition, " it holds.")
        return Step(say(t"{name}:{finding}"), checks)
    if rule.condition == "claim":
        finding = _problems_with(checks, ":") or " holds."
        return Step(say(t"{name} “{str(rule.at(0))}”{finding}"), checks)
    if rule.equation and rule.condition != "loss":
        name += f" {rule.equation}"
    verb = ":" if status_of(checks) == "proved" else " needs"
    lemma = f" {rule.lemma}" if rule.lemma else ""
    return Step(say(t"{name}{verb} {_required(rule)}{_where(rule)}.{_problems_with(checks)}{lemma}"), checks)


def _where(rule: Requirement) -> Line:
    relations = [relation for relation in rule.where if names(relation.value)]
    return say(t" where {all_of(relations)}") if relations else ()


def _required(rule: Requirement) -> Line:
    subject = (rule.formula,) if _WORDS.search(rule.formula) else say(t"${rule.formula}$")
    if rule.shown is not None:
        return say(t"{subject} {rule.allowed.removeprefix('may be ')}")
    return say(t"{subject} ${SYMBOLS[rule.operator]} 0$")


def _problems_with(checks: Sequence[Check], opening: str = " But") -> Line:
    """Where some checks fail or are open, in sentences. Empty if they all hold."""
    first = [*(f for c in checks for f in c.failures), *(d for c in checks for d in c.doubts)][:_FAILURES]
    if not first:
        return ()
    more = sum(check.unmet for check in checks) - len(first)
    rest = f"; and so on at {counted(more, 'more place')} at least" if more > 0 else ""
    return say(t"{opening}{joined(map(_failure, first), ';')}{rest}.")


def _failure(failure: Failure) -> Line:
    rule, when = failure.requirement, f" when {describe(failure.point)}" if failure.point else ""
    at = "" if not failure.at or (rule and rule.condition == "claim") else f" at {place_in_words(failure.place)}"
    if failure.exact is None:
        return (f"{at} {failure.reason}{when}",)
    subject = rule.formula if rule and rule.condition == "claim" else "it"
    worked = failing_sum(failure)
    value = say(t"{failure.exact}") if worked is None else say(t"${worked} = {failure.exact}$")
    fails = f", which fails{when}" if when else ""
    return say(t"{at} {subject} is {value}{fails}")


def with_values(checks: Iterable[Check], most: int, witness: Witness | None = None) -> Passages:
    """Each step, and then a table of the values that it decided. Given their witness, each is worked out."""
    for step in steps(checks):
        rules = [check.requirement for check in step.checks if check.requirement]
        if rules and not any(len(rule.values) for rule in rules):
            continue
        yield step
        yield from _values(rules, most, witness)


def _values(rules: list[Requirement], most: int, witness: Witness | None) -> Passages:
    entries = [(rule, k) for rule in rules for k in range(min(len(rule.values), most))]

    def place(row: int) -> Line:
        rule, k = entries[row]
        return (rule.formula if rule.condition == "claim" else place_in_words(rule.at(k)),)

    def value(row: int) -> Line:
        rule, k = entries[row]
        exact = (rule.values if rule.shown is None else rule.shown)[k]
        if witness is None or (worked := sum_at(rule, k)) is None:
            return say(t"{exact}")
        return say(t"{witness.worked_out(worked, exact)}")

    count = sum(len(rule.values) for rule in rules)
    if count == 1 and place(0) == ("",):
        if rules[0].subject is not None or rules[0].operator != "==":
            yield say(t"It is {value(0)}.")
    else:
        yield from table({"at": place, "value": value}, count, most, "value")


def tally(checks: Iterable[Check], with_counts: bool = True) -> Line:
    """Each condition with the number of values that were decided, as in "feasibility at 6 places and coverage"."""
    counts: Counter[str] = Counter()
    for check in checks:
        counts[check.condition] += len(check.requirement.values) if check.requirement else 1
    names = (
        ("definedness" if name == "defined" else name.replace("-", " "), count)
        for name, count in counts.items()
        if count
    )
    return listed((f"{name} at {count:,} places" if count > 1 and with_counts else name,) for name, count in names)
