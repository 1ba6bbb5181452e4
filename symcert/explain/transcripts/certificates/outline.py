"""The transcript of a certificate: the result, its proof, and once, at the end, what the machine checked."""

from collections.abc import Mapping
from typing import Any

from symcert.explain.transcripts.certificates import claims, coverage, in_numbers, in_symbols, proposition
from symcert.explain.transcripts.certificates.checks import tally, with_values
from symcert.explain.transcripts.certificates.rejection import rejection, stated
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.document import Transcript, still_unstated
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, opening, paragraphs, quotations
from symcert.explain.transcripts.stories import story_of
from symcert.kernel import check
from symcert.kernel.verdict import Verdict
from symcert.model.certificate import Certificate
from symcert.render.proof import Blocks, Equation, Heading, Paragraph, Proof, Step, math, say
from symcert.render.typesetting import typeset

ROWS, NOTES = 1000, 2000
"""The most rows in a table of a full transcript, and the most characters of notes."""


def transcript(certificate: Certificate, full: bool) -> Transcript:
    verdict = check(certificate)
    story, holds = story_of(certificate.problem), verdict.status in ("proved", "bounded")
    witnesses = [Witness(certificate, k, verdict.checks, full) for k in range(len(certificate.branches))]
    passages = list((_proved if holds else rejection)(certificate, verdict, story, witnesses))
    passages += _remarks(certificate)
    if full:
        passages += _tables(verdict, story, witnesses)
    blocks, equations = paragraphs(passages), _equations(story)
    blocks += still_unstated(equations, blocks)
    printed = typeset(blocks, story.numerals, story.problem.parameters)
    if full and holds:
        printed += tuple(_theorems(story.theorems(witnesses)))
    spare = typeset(equations, story.numerals, story.problem.parameters)
    return Transcript(Proof(title_of(certificate), printed), verdict, certificate, spare)


def title_of(certificate: Certificate) -> str:
    described = str(certificate.problem)
    return certificate.title.strip() or described[0].upper() + described[1:]


def _proved(certificate: Certificate, verdict: Verdict, story: Story[Any], witnesses: list[Witness]) -> Passages:
    for witness in witnesses:
        witness.recheck_if_abbreviated()
    yield from _proposition(story, witnesses)
    worked = story.own_proof(witnesses) or in_numbers.proof(story, witnesses)
    yield from in_symbols.proof(story, witnesses) if worked is None else worked
    for found in (found for found in verdict.checks if found.condition == "coverage"):
        yield from coverage.covering(certificate, found.witnesses[0][1], ROWS if witnesses[0].full else coverage.PIECES)
    yield ("∎",)
    yield from story.afterword(witnesses)
    yield _checked(verdict, story, witnesses, [] if worked else story.theorems(witnesses))
    if worked and witnesses[0].full:
        yield Heading("The argument in general")
        yield from in_symbols.argument(story, {witness.outcome for witness in witnesses})


def _proposition(story: Story[Any], witnesses: list[Witness]) -> Passages:
    """As far as the start of the proof. Claims about an optimum are the headline, and the optimum then follows."""
    yield opening("Proposition.")
    yield from proposition.scope(story.problem)
    first = witnesses[0]
    if first.claims and all(witness.outcome == "optimal" for witness in witnesses):
        yield from story.subject()
        yield from claims.headline(story, first)
        yield opening("Proof.")
        yield (f"We show that the {story.noun}",)
        yield from proposition.result(story, witnesses)
        yield NEW_PARAGRAPH
        return
    yield from proposition.whole(story, witnesses)
    if first.claims:
        yield from claims.moreover(story, first)
    yield opening("Proof.")


def _checked(verdict: Verdict, story: Story[Any], witnesses: list[Witness], theorems: list[str]) -> Step:
    """The one step, which holds every decision of the kernel."""
    own = [found for witness in witnesses for found in witness.checks]
    own += [found for found in verdict.checks if found.condition == "coverage"]
    further = [found for witness in witnesses for found in witness.steps]
    is_expanded = any(found.condition == "identity" for found in further)
    conditions = tally(own, with_counts=not is_expanded) or ("none applies",)
    line = say(t"symcert decided these conditions in exact arithmetic: {conditions}.")
    if is_expanded:
        line += (" It also checked each sum above, and expanded each identity with sympy.",)
    if theorems:
        from symcert.explain.transcripts.theorems import (
            citing,  # only then, as the rules for theorems are slow to import
        )

        commands = quotations(f"symcert theorem {name}" for name in theorems)
        line += say(t" It proved the argument again for every size, as printed by {commands}.")
        further += [found for name in theorems for found in citing.checks(name)]
    if verdict.status == "bounded":
        line += (" The verdict is “bounded”, not “proved”.",)
    if story.limits and any(witness.outcome in ("optimal", "bounded") for witness in witnesses):
        line += (f" {story.limits}",)
    return Step(line, tuple(dict.fromkeys([*verdict.checks, *own, *further])))


def _remarks(certificate: Certificate) -> Passages:
    for name, given in ("Source.", certificate.source), ("Notes.", certificate.notes):
        if given is not None and (text := _flattened(given)):
            yield opening(name)
            yield (text if len(text) <= NOTES else text[:NOTES] + "…",)


def _flattened(given: Any) -> str:
    """A tree of notes on one line."""
    if isinstance(given, Mapping):
        return "; ".join(f"{key}: {_nested(item)}" for key, item in given.items())
    return ", ".join(map(_flattened, given)) if isinstance(given, list | tuple) else str(given).strip()


def _nested(item: Any) -> str:
    return f"({_flattened(item)})" if isinstance(item, Mapping) else _flattened(item)


def _tables(verdict: Verdict, story: Story[Any], witnesses: list[Witness]) -> Passages:
    if data := list(story.data(ROWS)):
        yield Heading("The data")
        yield from data
    yield Heading("The witness")
    for witness in witnesses:
        yield from stated(story, witness, ROWS)
    yield Heading("Every condition")
    for witness in witnesses:
        yield from with_values(witness.checks, ROWS, witness if story.is_small else None)
    yield from with_values((found for found in verdict.checks if found.condition == "coverage"), ROWS)


def _theorems(names: list[str]) -> Blocks:
    from symcert.explain.transcripts.theorems import citing

    for name, prefix in zip(names, "TUVWX"):
        yield Heading(f"The general theorem “{name}”")
        yield Paragraph(("Its letters are its own.",))
        yield from citing.in_full(name, prefix)


def _equations(story: Story[Any]) -> list[Equation]:
    """Every numbered equation, as it reads for this problem."""
    argued = in_symbols.argument(story, {"optimal"})
    by_label = {one.label: one for one in argued if isinstance(one, Equation) and one.label}
    by_label |= {label: Equation(math(formula), label) for label, formula in story.equations.items()}
    return list(by_label.values())
