"""The proof of a small certificate, with its own numbers put in."""

from contextlib import suppress
from typing import Any

from symcert.errors import UndecidedError
from symcert.explain.transcripts.certificates import claims
from symcert.explain.transcripts.certificates.signs import note_signs, pending_signs
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passage, Passages, all_of, opening, paragraphs
from symcert.render.proof import say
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
            yield from story.argument(witness, witness in solved[:1])
        yield from claims.proofs(story, witness)


def opening_of_case(witness: Witness) -> Passages:
    if witness.number:
        yield opening(f"Case {witness.number}.")
        if witness.assume:
            yield say("Suppose that @.", all_of(witness.assume))
