"""The proof in symbols, for a certificate that is too large to work out."""

from collections.abc import Iterable
from typing import Any

from symcert.exact.values import Value
from symcert.explain.transcripts.certificates import claims
from symcert.explain.transcripts.certificates.conditions import conditions
from symcert.explain.transcripts.certificates.in_numbers import opening_of_case
from symcert.explain.transcripts.certificates.signs import note_signs, pending_signs
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages, cite, display, quotations
from symcert.kernel.verdict import Check
from symcert.render.proof import say

CASES, ROWS = 8, 6
"""So many cases get a line each, and the table that shows some of the conditions has so many rows."""
_GAP = "Σ_a (φ_a(e_a) + φ_a^*(u_a) − u_a e_a) − Σ_k λ_k g_k + Σ_v R(v) (v − b_v)"


def argument(story: Story[Any], outcomes: set[str]) -> Passages:
    """What a witness of these outcomes must meet, and for an optimum, why that is enough."""
    yield from story.notation()
    if outcomes & {"optimal", "bounded"}:
        yield ("The witness must meet",)
        yield from conditions(story.problem.form, outcomes)
    if "optimal" in outcomes:
        yield from story.identity()


def proof(story: Story[Any], witnesses: list[Witness]) -> Passages:
    yield from argument(story, {witness.outcome for witness in witnesses})
    shown = witnesses if witnesses[0].full else witnesses[:CASES]
    if len(witnesses) == 1:
        yield NEW_PARAGRAPH
        yield from _where_it_is(witnesses[0])
    for witness in shown:
        yield from opening_of_case(witness)
        note_signs(witness, story.multiplier)
        if witness.outcome == "bounded":
            yield from _within_gap(witness)
        elif witness.outcome == "infeasible":
            yield from _contradiction(witness)
        elif witness.outcome == "unbounded":
            yield from story.ray(witness)
        elif witness.number and not witness.signs:
            yield ("The conditions hold identically.",)
        yield from pending_signs(witness)
        if witness.outcome == "optimal" and not witness.number:
            yield from story.balance(witness, ROWS)
        yield from claims.proofs(story, witness)
    if len(shown) < len(witnesses):
        yield NEW_PARAGRAPH
        yield (f"The other {len(witnesses) - len(shown):,} cases go the same way, as the full transcript shows.",)


def _where_it_is(witness: Witness) -> Passages:
    """Which parts of the certificate are the witness, and which rows were evaluated."""
    given = witness.given.parts
    derived = [name for name in witness.solution.parts if name not in given]
    rest = say(t", from which {quotations(derived)} follow") if derived else ()
    yield say(t"The certificate holds the witness under {quotations(given)}{rest}.")
    yield from ((lemma,) for lemma in _lemmas(witness.checks))


def _lemmas(checks: Iterable[Check]) -> list[str]:
    rules = (check.requirement for check in checks if check.requirement)
    return list(dict.fromkeys(rule.lemma for rule in rules if rule.lemma))


def _within_gap(witness: Witness) -> Passages:
    """(D2), with the kernel's value of it."""
    stated, room = witness.gap, _value_of(witness, "gap")
    yield say(
        "Write what is minimised as a sum of convex terms $φ_a(e_a)$ with conjugates $φ_a^*$, and every constraint as "
        "$g_k ≤ 0$ or $g_k = 0$. Take a slope $u_a$ for each term, and let $R$ be the gradient of the Lagrangian with "
        "those slopes. It is zero but where it points into a bound $b_v$ of a variable $v$. By weak duality, nothing "
        "feasible improves on the stated values by more than"
    )
    yield display(_GAP + ".", label="D2")
    shown = () if room == 0 else say(t"{stated - room}, and so at most ")
    yield say(t"With the certificate's numbers, {cite('D2')} is at most {shown}{stated}.")


def _value_of(witness: Witness, condition: str) -> Value:
    """The one value by which the kernel decided a condition."""
    (rule,) = (check.requirement for check in witness.checks if check.requirement and check.condition == condition)
    return rule.values[0]


def _contradiction(witness: Witness) -> Passages:
    """For a witness that nothing is feasible."""
    least = _value_of(witness, "contradiction")
    has_bounds = any(block.bounds() for block in witness.problem.form.blocks)
    where = " within the bounds on the variables" if has_bounds else ""
    yield say(
        t"Write every constraint as $g_k ≤ 0$ or $g_k = 0$. The multipliers of the inequalities are not negative, so "
        t"at a feasible point $Σ_k λ_k g_k ≤ 0$. But this sum is affine, and its least value{where} is ${least} > 0$."
    )
