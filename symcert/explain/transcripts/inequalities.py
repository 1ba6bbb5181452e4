"""An inequality as it would stand in a paper: the proposition, the witness of each sign, and what was checked."""

from collections.abc import Iterator

from flint import fmpq

from symcert.exact.refutations import Refutation
from symcert.exact.relations import Relation
from symcert.exact.syntax import Name
from symcert.explain.proving import remarks
from symcert.explain.transcripts.document import Transcript
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, chained, formulas, opening, paragraphs
from symcert.explain.transcripts.reasons import Reasons
from symcert.kernel import check
from symcert.kernel.verdict import Verdict
from symcert.model.inequality import NO_EXAMPLE, Inequality
from symcert.render.numerals import Numerals
from symcert.render.proof import Equation, Proof, Step, joined, math, say
from symcert.render.trees import compared
from symcert.render.typesetting import typeset

_CHECKED = "Each identity above was expanded, and each sign decided, in exact arithmetic."


def transcript(inequality: Inequality) -> Transcript:
    verdict = check(inequality)
    passages = [opening("Proposition." if verdict.proved else "Claim, not proved."), *_statement(inequality)]
    if verdict.proved:
        passages += [opening("Proof."), *argument(inequality, verdict), ("∎",), Step((_CHECKED,), verdict.checks)]
    else:
        passages += [Step((" ".join(verdict.lines()),), verdict.checks), *((r,) for r in remarks(inequality, verdict))]
    if inequality.example is None:
        passages += [NEW_PARAGRAPH, (f"Note that {NO_EXAMPLE}.",)]
    blocks = typeset(paragraphs(passages), Numerals(), inequality.names)
    return Transcript(Proof(str(inequality).capitalize(), blocks), verdict, inequality)


def _statement(inequality: Inequality) -> Passages:
    assumed = chained(inequality.assume) if inequality.assume else ()
    if inequality.names:
        names = formulas(map(Name, inequality.names))
        yield say(t"For all real {names} with {assumed}," if assumed else t"For all real {names},")
    yield from (Equation(math(t"{link}")) for link in inequality.claim)


def argument(inequality: Inequality, verdict: Verdict) -> Passages:
    """Why the claim is defined, and then why each of its relations holds."""
    reasons, claimed = Reasons(inequality.assumptions), list(_signs(verdict, "claim"))
    yield from _defined(reasons, list(_signs(verdict, "defined")))
    for link, (relation, refutation) in zip(inequality.claim, claimed, strict=True):
        if refutation is None:
            yield say(t"In {link}, the left side minus the right expands to {relation.value}.")
            continue
        reasons.spell(relation.value, link.left, link.right)
        yield from reasons.told(relation, reasons.readable(relation, refutation), is_claim=len(claimed) == 1)


def _signs(verdict: Verdict, condition: str) -> Iterator[tuple[Relation, Refutation | None]]:
    """Each relation of a condition, with its witness. One between rational numbers needs none."""
    for found in verdict.checks:
        if found.condition == condition and (rule := found.requirement) is not None:
            witnesses = dict(found.witnesses)
            for k, value in enumerate(rule.values):
                yield Relation(value, rule.operator), None if isinstance(value, fmpq) else witnesses[k]


def _defined(reasons: Reasons, signs: list[tuple[Relation, Refutation | None]]) -> Passages:
    clauses = []
    for relation, refutation in signs:
        if refutation is not None and relation not in reasons.assumed:
            why = reasons.because(relation, reasons.readable(relation, refutation))
            clauses.append(say(t"{compared(relation)}, {why}"))
    if clauses:
        yield say(t"It is defined: {joined(clauses, '; ')}.")
    elif signs:
        yield ("It is defined, by the assumptions.",)
