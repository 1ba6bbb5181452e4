"""The further obligations of a certificate with parameters or claims."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from symcert.errors import quoted
from symcert.exact.column import Column
from symcert.exact.printing import text
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.values import Value, names
from symcert.kernel.judge import covered, decide, doubt
from symcert.kernel.verdict import Check
from symcert.model.certificate import Case
from symcert.model.claims import Claim
from symcert.model.requirement import Place, Requirement, named

_OBLIGED = {
    "!=": ("a denominator", "1/({})"),
    ">=": ("the argument of a root", "the root of {}"),
    ">": ("the argument of a logarithm", "the logarithm of {}"),
}


def defined(obligations: Iterable[Relation]) -> Iterator[Requirement]:
    """What was written has a value. Every other sign is decided only where its value is defined, so this is needed.

    Each obligation is defined where those before it hold, so all hold if none has a counterexample.
    """
    distinct = list(dict.fromkeys(obligations))
    for operator in dict.fromkeys(obligation.operator for obligation in distinct):
        values = [obligation.value for obligation in distinct if obligation.operator == operator]
        formula, place = _OBLIGED.get(operator, ("an obligation", "{}"))
        yield Requirement("defined", "", formula, Column.of(values), operator, partial(_place, place, values))


def _place(pattern: str, values: Sequence[Value], k: int) -> Place:
    return Place(name=pattern.format(text(values[k])))


def coverage(region: Region, cases: Sequence[Case]) -> Check:
    """Every parameter value that the problem allows is in some case."""
    return covered(region, [case.assume for case in cases])


def claim(stated: Claim, region: Region, case: int | None, is_bound: bool) -> Iterator[Check]:
    """Throughout its range, a claim has a value and holds. `is_bound` says that its solution states a gap."""
    if stated.relations is None:
        yield doubt("claim", "it speaks of a part that the certificate leaves out", stated.text, case)
        return
    at, remark = named([stated.text]), _remark(stated, is_bound)
    signs = [(rule.formula, value, rule.operator) for rule in defined(stated.obligations) for value in rule.values]
    signs += [(f"in {r}, the left side minus the right", r.value, r.operator) for r in stated.relations]
    for formula, value, operator in signs:
        rule = Requirement("claim", "", formula, Column.of([value]), operator, at, where=stated.given, remark=remark)
        yield decide(rule, region, case)


def _remark(stated: Claim, is_bound: bool) -> str:
    """The ways in which a claim says less than it may seem to."""
    notes = []
    if stated.particular and is_bound:
        notes.append("is about this solution, which is not proved optimal")
    elif stated.particular:
        notes.append("is about this solution; other optimal ones may differ")
    if stated.narrowed:
        notes.append(f"has a shifted index, where {' or '.join(stated.narrowed)}")
    return f"the claim {quoted(stated.text)} {'; it '.join(notes)}" if notes else ""


def claim_is_in_range(stated: Claim, region: Region) -> Iterator[Check]:
    """`for all t >= 0` must not reach values of t that the problem excludes, where the certificate says nothing."""
    own = [r for r in region.assumptions if names(r.value) & stated.over]
    claimed = Region(region.parameters, (*(r for r in region.assumptions if r not in own), *stated.given))
    for assumption in own:
        if not claimed.proves(assumption):
            yield doubt("claim", f"its range is not within the assumption {assumption}", stated.text)
