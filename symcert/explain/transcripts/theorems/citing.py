"""How the transcript of a certificate cites one of our general theorems, or prints it in full."""

from dataclasses import replace
from functools import cache

from symcert.explain.theorems import stated
from symcert.explain.transcripts.theorems import proposition_and_proof, what_was_checked
from symcert.kernel.theorems import Judgement, derive
from symcert.kernel.verdict import Check
from symcert.render.proof import Block, Blocks, Equation, Paragraph, Reference, Step


@cache
def _derived(name: str) -> Judgement:
    return derive(stated(name))


def checks(name: str) -> tuple[Check, ...]:
    """The kernel's checks of a theorem, which is proved again here."""
    return _derived(name).verdict.checks


def in_full(name: str, prefix: str = "T") -> Blocks:
    """A theorem with its proof. Its labels, such as (T.8), have a prefix that keeps them apart from those around it."""
    theorem, judgement = stated(name), _derived(name)
    yield from (_relabelled(block, prefix) for block in proposition_and_proof(theorem, judgement))
    yield Step(what_was_checked(theorem, judgement), checks(name))


def _relabelled(block: Block, prefix: str) -> Block:
    if isinstance(block, Equation) and block.label:
        return replace(block, label=f"{prefix}.{block.label}")
    if isinstance(block, Paragraph | Step):
        spans = (Reference(f"({prefix}.{span[1:]}") if isinstance(span, Reference) else span for span in block.line)
        return replace(block, line=tuple(spans))
    return block
