"""A refutation without the steps that it does not need, as when a search shows one lemma twice."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from symcert.exact.laws import Slope, Step, mean_value
from symcert.exact.refutations import Combination, Refutation, Split, WitnessError, unmet
from symcert.exact.relations import Outside, Premise, Relation
from symcert.model.steps import cited


def pruned(refutation: Refutation, assumed: Iterable[Premise] = ()) -> Refutation:
    """A checked refutation that rests on nothing but the same premises and those `assumed`."""
    known = refutation.premises.union(assumed)
    with suppress(WitnessError):  # a name that was new may no longer be
        if not unmet((shorter := _pruned(refutation, known)).premises, known):
            return shorter
    return refutation


def _pruned(step: Refutation, known: frozenset[Premise]) -> Refutation:
    match step := _deepest(step, known):
        case Split(value, branches):
            shorter = ((sign, _pruned(rest, known | {Relation(value, sign)})) for sign, rest in branches)
            step = Split(value, tuple(shorter))
        case Step():
            step = replace(step, rest=_pruned(step.rest, known | {*step.deduction.gives}))
        case Slope():
            _, given, shown, gives = mean_value(
                step.value, step.name, step.start, step.side, step.operator, step.between
            )
            proof = _pruned(step.proof, known | {*given, Outside(tuple(shown))})
            step = replace(step, proof=proof, rest=_pruned(step.rest, known | {*gives}))
        case Combination(terms):
            step = Combination(tuple(term for term in terms if term.value != 0 or term.signs == {1}))
    return _deepest(step, known)


def _deepest(step: Refutation, known: frozenset[Premise]) -> Refutation:
    """The step, or one that it leads to which needs only what is known already."""
    while earlier := next((one for one in cited(step) if not unmet(one.premises, known)), None):
        step = earlier
    return step
