"""Rich display in Jupyter. Showing a problem or a certificate checks nothing, and says so."""

from symcert.explain.transcripts.certificates import proposition
from symcert.explain.transcripts.certificates.checks import steps
from symcert.explain.transcripts.certificates.outline import title_of
from symcert.explain.transcripts.certificates.rejection import stated
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, paragraphs
from symcert.explain.transcripts.stories import story_of
from symcert.kernel.verdict import Verdict
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.render.html import element
from symcert.render.numerals import Numerals
from symcert.render.proof import Block, Heading, Proof, paragraph
from symcert.render.typesetting import typeset

_CASES, _STEPS, _ROWS = 4, 20, 30
"""The most that are shown, so that a cell's output stays within a screen or two."""


def html(shown: Problem | Certificate | Verdict) -> str:
    """A short piece of HTML with typeset mathematics, however large the thing shown."""
    if isinstance(shown, Verdict):
        return element(Proof("", typeset(_verdict(shown), Numerals())))
    certificate = shown if isinstance(shown, Certificate) else Certificate(shown)
    story = story_of(certificate.problem)
    passages = _certificate(certificate) if shown is certificate else [*proposition.task(story), *story.data(_ROWS)]
    blocks = [Heading(title_of(certificate), 2), *paragraphs(passages)]
    return element(Proof("", typeset(blocks, story.numerals, story.problem.parameters)))


def _verdict(verdict: Verdict) -> list[Block]:
    found = sorted(steps(verdict.checks), key=lambda step: ("rejected", "undecided", "proved").index(step.status))
    blocks: list[Block] = [Heading(verdict.status.capitalize(), 2), *found[:_STEPS]]
    if rest := found[_STEPS:]:
        blocks.append(paragraph(t"There are {len(rest):,} more steps."))
    return blocks


def _certificate(certificate: Certificate) -> Passages:
    story, count = story_of(certificate.problem), len(certificate.branches)
    yield from proposition.scope(certificate.problem)
    for k in range(min(count, _CASES)):
        yield from stated(story, Witness(certificate, k), _ROWS)
    yield NEW_PARAGRAPH
    if count > _CASES:
        yield (f"There are {count} cases in all.",)
    yield ("symcert.check gives the verdict, and symcert.transcript the proof.",)
