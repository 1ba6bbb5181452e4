"""An inequality as it would stand in a paper: the proposition, the witness of each sign, and what was checked."""

from collections.abc import Iterator

from flint import fmpq

from symcert.exact.functions import Radical
from symcert.exact.refutations import Combination, Refutation, Split
from symcert.exact.relations import Relation
from symcert.exact.syntax import Name
from symcert.exact.values import variable_of
from symcert.explain.proving import remarks
from symcert.explain.transcripts.document import Transcript
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, chained, formulas, opening, paragraphs
from symcert.explain.transcripts.reasons import Reasons
from symcert.kernel import check
from symcert.kernel.verdict import Verdict
from symcert.model.inequality import NO_EXAMPLE, Inequality
from symcert.model.steps import in_order
from symcert.render.numerals import Numerals
from symcert.render.proof import Equation, Line, Proof, Step, joined, math, say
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
        yield say("For all real @@,", formulas(map(Name, inequality.names)), say(" with @", assumed) if assumed else ())
    yield from (Equation(math("@", link)) for link in inequality.claim)


def argument(inequality: Inequality, verdict: Verdict) -> Iterator[Line]:
    """A sentence for each sign that has a witness: first those by which the claim is defined."""
    reasons = _WithLemmas(inequality.assumptions)
    for one, rule in ((one, one.requirement) for one in verdict.checks if one.requirement is not None):
        witnesses = dict(one.witnesses)
        for k, value in enumerate(rule.values):
            if isinstance(value, fmpq):
                yield say("The left side minus the right expands to @.", value)
                continue
            relation = Relation(value, rule.operator)
            why = reasons.because(relation, reasons.readable(witnesses[k], relation.opposite()))
            if one.condition == "defined":
                yield say("For it to be defined, @, @.", compared(relation), why)
            else:
                yield say("It comes to @, which holds @.", relation, why)


class _WithLemmas(Reasons):
    """Of two opposite cases, the one that is quicker to rule out is told as a lemma, so that cases do not nest."""

    def absurd(self, refutation: Refutation) -> Line:
        proved = set(self.proved)  # what is shown on the way to a contradiction holds only there
        found = self._by_lemma(refutation) or super().absurd(refutation)
        self.proved = proved
        return found

    def _by_lemma(self, step: Refutation) -> Line:
        if not isinstance(step, Split) or len(step.branches) != 2:
            return ()
        (denied, proof), (sign, rest) = sorted(step.branches, key=lambda branch: len(in_order([branch[1]])))
        if (lemma := Relation(step.value, sign)).opposite().operator != denied:
            return ()
        said = () if _only_turns(proof) else self.lemma(lemma, proof)
        return joined(filter(None, [said, self.absurd(rest)]), "; so ")

    def because(self, goal: Relation, refutation: Refutation) -> Line:
        roots = (variable_of(sign * goal.value) for sign in (1, -1) if {0, sign} <= goal.signs)
        if any(isinstance(root, Radical) for root in roots):
            return ("as a root is not negative",)
        return super().because(goal, refutation)


def _only_turns(proof: Refutation) -> bool:
    """Whether it only takes a relation on a value to one on its negative, which is printed the same."""
    if not isinstance(proof, Combination) or [len(term.facts) for term in proof.terms] != [1, 1]:
        return False
    return proof.terms[0].facts[0].value == -proof.terms[1].facts[0].value
