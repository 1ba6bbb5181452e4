"""The transcript of a certificate that is rejected or undecided: what fails comes first."""

from typing import Any

from symcert.errors import counted
from symcert.explain.transcripts.certificates import proposition
from symcert.explain.transcripts.certificates.checks import steps, tally
from symcert.explain.transcripts.certificates.conditions import conditions
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, all_of, opening
from symcert.explain.worked import worked
from symcert.kernel.verdict import Verdict, status_of
from symcert.model.certificate import Certificate
from symcert.render.proof import Heading, Step, checks_of, say

FAILING, CASES, ROWS = 12, 2, 12
"""At most so many failing steps, cases, and rows of a table are printed."""
_OUTCOMES = {
    "rejected": "This certificate proves nothing. That alone does not show that its solution is wrong.",
    "undecided": "No condition was found to fail, but not all could be checked, so nothing is proved.",
}


def rejection(certificate: Certificate, verdict: Verdict, story: Story[Any], witnesses: list[Witness]) -> Passages:
    yield opening(f"{verdict.status.capitalize()}.")
    yield (_OUTCOMES[verdict.status],)
    failing = [step for step in steps(verdict.checks) if step.status != "proved"]
    failing.sort(key=lambda step: step.status != "rejected")
    yield from failing[:FAILING]
    if rest := failing[FAILING:]:
        yield Step((f"The same goes for {counted(len(rest), 'further step')}.",), checks_of(rest))
    if names := tally(holding := [check for check in verdict.checks if check.condition in verdict.passed]):
        yield Step(say(t"These conditions hold: {names}."), tuple(holding))
    if verdict.failures:
        from symcert.explain.diagnosis import diagnose

        above = {worked(failure) for step in failing for check in step.checks for failure in check.failures[:FAILING]}
        if sentences := [sentence for sentence in diagnose(certificate, verdict) if sentence not in above]:
            yield opening("Diagnosis.")
            yield (" ".join(sentences),)
    yield Heading("The problem")
    yield from proposition.task(story)
    yield NEW_PARAGRAPH
    yield from story.notation()
    yield ("A witness of an optimum must meet",)
    yield from conditions(story.problem.form)
    yield Heading("The certificate")
    for witness in sorted(witnesses, key=lambda witness: status_of(witness.checks) == "proved")[:CASES]:
        yield from stated(story, witness, ROWS)


def stated(story: Story[Any], witness: Witness, most: int) -> Passages:
    """What a case of a certificate gives, whether or not it is right."""
    yield opening(f"Case {witness.number}.") if witness.number else NEW_PARAGRAPH
    if witness.assume:
        yield say(t"For {all_of(witness.assume)}.")
    if witness.outcome != "optimal":
        yield (f"It claims the outcome “{witness.outcome}”.",)
    yield from list(story.tables(witness.solution, most)) or [("No values are given.",)]
