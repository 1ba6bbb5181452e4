"""The proof of a small certificate, with its own numbers put in."""

from contextlib import suppress
from typing import Any

from symcert.errors import UndecidedError
from symcert.exact.syntax import Negative
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates import claims
from symcert.explain.transcripts.certificates.expansion import Expansion
from symcert.explain.transcripts.certificates.signs import note_signs, pending_signs
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import (
    NEW_PARAGRAPH,
    Passage,
    Passages,
    all_of,
    chain,
    cite,
    display,
    opening,
    paragraphs,
)
from symcert.render.proof import Line, say
from symcert.render.trees import known, plus, positive_first, term_by_term, total
from symcert.render.typesetting import inexact

CASES = 4
"""A family with more cases than this is argued in symbols."""


def proof(story: Story[Any], witnesses: list[Witness]) -> list[Passage] | None:
    """None if it is too large, has a number that would be rounded, or has a step that the kernel cannot decide."""
    if story.is_small and len(witnesses) <= CASES:
        with suppress(UndecidedError):
            passages = list(_worked(story, witnesses))
            if not inexact(paragraphs(passages), story.numerals):
                return passages
    for witness in witnesses:
        witness.start_again()
    return None


def _worked(story: Story[Any], witnesses: list[Witness]) -> Passages:
    compared = [witness for witness in witnesses if witness.outcome != "unbounded"]
    solved = [witness for witness in compared if witness.outcome != "infeasible"]
    if len(witnesses) > 1:
        yield from list(story.any_competitor(compared)) or [("We take the cases in turn.",)]
    for witness in witnesses:
        yield from opening_of_case(witness)
        if witness.outcome != "infeasible":
            note_signs(witness, story.multiplier, ("defined", "feasibility"))
            yield from story.attained(witness)
            yield from pending_signs(witness)
        note_signs(witness, story.multiplier)
        if witness.outcome == "unbounded":
            yield from story.worked_ray(witness)
        else:
            if len(witnesses) == 1:
                if solved:
                    yield NEW_PARAGRAPH
                yield from story.any_competitor(compared)
            yield from story.own_argument(witness) or _by_identity(story, witness, is_first=witness in solved[:1])
        yield from claims.proofs(story, witness)


def _by_identity(story: Story[Any], witness: Witness, is_first: bool) -> Passages:
    """That no competitor does better, or that there is none. Only the first identity has the number (10)."""
    expansion = Expansion(witness, story.unknown, story.constraint)
    yield from story.multipliers(expansion)
    terms, value, sense = term_by_term(expansion.terms), expansion.dual.value, story.problem.form.sense
    if witness.outcome == "infeasible":
        witness.needs(value, ">", "for the contradiction")
        yield from pending_signs(witness)
        yield ("Expanding gives",)
        yield display(t"{witness.expanded(terms, known(-value), expansion.definitions)}.")
        yield (f"{_no_term(story, expansion, 'left')}, but the right side is.",)
        return
    yield from pending_signs(witness)
    minimised = story.objective if sense > 0 else Negative(story.objective)
    identity = witness.expanded(total(positive_first(plus([minimised], -value))), terms, expansion.definitions)
    yield say(t"Expanding therefore gives identity {cite('10')},") if is_first else ("Expanding gives",)
    yield display(t"{identity}.", label="10" if is_first else "")
    yield _conclusion(story, witness, _no_term(story, expansion, "right"), sense * value)


def _no_term(story: Story[Any], expansion: Expansion, side: str) -> str:
    has_equalities = any(held.family.equalities for held in expansion.dual.held)
    none = "the terms of equalities vanish, and no other" if has_equalities else "no term"
    return f"{story.wherever}{none} on the {side} is negative".capitalize()


def _conclusion(story: Story[Any], witness: Witness, no_term: str, bound: Value) -> Line:
    """The identity shows that no competitor is beyond the `bound`, which must be the loss or within the gap of it."""
    if witness.outcome == "bounded":
        sense = story.problem.form.sense
        best = witness.loss - sense * witness.gap
        witness.needs(sense * (bound - best), ">=", "for the gap")
        bounds = [story.objective, *map(known, dict.fromkeys([bound, best]))]
        return say(t"{no_term}, so {chain(bounds, '≥' if sense > 0 else '≤')}.")
    witness.vanish([bound - witness.loss])
    return (f"{no_term}, and all vanish only at the stated values." if story.is_unique else f"{no_term}.",)


def opening_of_case(witness: Witness) -> Passages:
    if witness.number:
        yield opening(f"Case {witness.number}.")
        if witness.assume:
            yield say(t"Suppose that {all_of(witness.assume)}.")
