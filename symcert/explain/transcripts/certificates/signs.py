"""The sign of each value that has parameters, with the reason that the kernel checked."""

from collections.abc import Callable, Collection

from symcert.exact.refutations import Refutation
from symcert.exact.relations import SYMBOLS, Relation
from symcert.exact.syntax import Tree
from symcert.exact.values import names
from symcert.explain.transcripts.certificates.witness import Sign, Witness
from symcert.explain.transcripts.passages import Passages, all_of, chain, place_in_words
from symcert.model.requirement import Place, Requirement
from symcert.render.proof import Line, joined, listed, math, say
from symcert.render.text import words
from symcert.render.trees import known

SIGNS, REASON = 20, 400
"""Unless a transcript is full, it has at most so many signs in a case, and so many characters in a reason."""
_PURPOSES = {"ray": "along the ray", "contradiction": "for the contradiction", "loss": "for the stated loss"}


def note_signs(witness: Witness, multiplier: Callable[[Place], Tree], conditions: Collection[str] = ()) -> None:
    """Put the signs that the kernel found for some conditions, or for all but claims, among those to be printed."""
    for check in witness.checks:
        rule = check.requirement
        if rule is None or check.condition == "claim" or (conditions and check.condition not in conditions):
            continue
        for k, refutation in check.witnesses:
            relation = Relation(rule.values[k], rule.operator)
            if check.condition == "multiplier-sign":
                witness.signs.setdefault(relation, Sign(refutation)).names.append(multiplier(rule.at(k)))
            else:
                witness.note(relation, _unnamed(rule, k, refutation))


def _unnamed(rule: Requirement, k: int, refutation: Refutation) -> Sign:
    if rule.condition == "defined":
        return Sign(refutation, purpose=f"as {rule.formula}")
    at: Line = (f" at {place}",) if (place := place_in_words(rule.at(k))) else ()
    where = say(t" where {all_of(rule.where)}") if rule.where else ()
    return Sign(
        refutation, purpose=_PURPOSES.get(rule.condition, f"for {rule.condition.replace('-', ' ')}"), at=at + where
    )


def pending_signs(witness: Witness) -> Passages:
    """A sentence with the signs that have not been printed yet. Those with the same reason stand together."""
    signs, witness.signs = list(witness.signs.items()), {}
    shown = signs if witness.full else signs[:SIGNS]
    alike: dict[str, dict[Line, list[Line]]] = {}
    for relation, sign in shown:
        why = reason(witness, relation, sign.refutation)
        alike.setdefault(sign.purpose, {}).setdefault(why, []).append(_stated(relation, sign))
    for purpose, by_reason in alike.items():
        clauses = joined((say(t"{listed(facts)}, {why}") for why, facts in by_reason.items()), "; ")
        yield say(t"Here {clauses}." if purpose == "here" else t"{purpose.capitalize()}, {clauses}.")
    if len(shown) < len(signs):
        yield (f"The full transcript has the reasons for {len(signs) - len(shown):,} more signs.",)


def reason(witness: Witness, relation: Relation, refutation: Refutation) -> Line:
    """The lemmas of a reason that is left out have not been proved to the reader."""
    if not names(relation.value):
        return ("by evaluation",)
    reasons = witness.reasons
    proved = set(reasons.proved)
    found = reasons.because(relation, reasons.readable(relation, refutation))
    if witness.full or len(words(found)) <= REASON:
        return found
    reasons.proved = proved
    return ("for a reason that the full transcript gives",)


def _stated(relation: Relation, sign: Sign) -> Line:
    fact = math(t"{chain([*sign.names, known(relation.value)])} {SYMBOLS[relation.operator]} 0")
    return fact, *sign.at
