"""The sentences of a proof, and which of them rests on which."""

from dataclasses import dataclass

from symcert.exact.relations import Relation
from symcert.explain.transcripts.reasons.structure import scaled
from symcert.render.proof import Line


@dataclass(frozen=True)
class Sentence:
    """It shows the relations that it `gives` from those that it `needs`. A law's sentence says `why` in a few words."""

    needs: tuple[Relation, ...]
    gives: tuple[Relation, ...]
    line: Line
    why: str = ""
    is_identity: bool = False
    """Whether it needs only that its logarithms are defined."""


def _supports(sentence: Sentence, relation: Relation) -> bool:
    """Whether it gives a relation on a multiple of the same value, and one that does not conflict."""
    wanted = scaled(relation)
    return any(one.value == wanted.value and one.signs & wanted.signs for one in map(scaled, sentence.gives))


def position_of(relation: Relation, sentences: list[Sentence]) -> int:
    """That of the last sentence that supports a relation, or −1."""
    return max((k for k, sentence in enumerate(sentences) if _supports(sentence, relation)), default=-1)


def source_of(relation: Relation, sentences: list[Sentence]) -> Sentence | None:
    return sentences[k] if (k := position_of(relation, sentences)) >= 0 else None


def needed(sentences: list[Sentence], last: list[Relation]) -> list[Sentence]:
    """Those on which the `last` relations rest."""
    wanted, kept = {scaled(one).value for one in last}, []
    for sentence in reversed(sentences):
        if any(scaled(one).value in wanted for one in sentence.gives):
            wanted |= {scaled(one).value for one in sentence.needs}
            kept.append(sentence)
    return kept[::-1]
