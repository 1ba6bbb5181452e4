"""Decide whether values have the signs required of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import shorten

from flint import fmpq

from symcert.errors import SymcertError, UndecidedError
from symcert.exact.column import Column
from symcert.exact.refutations import Refutation
from symcert.exact.region import Region
from symcert.exact.relations import Outside, Relation
from symcert.exact.values import functions
from symcert.kernel.seal import decided, refuted
from symcert.kernel.verdict import Check, Failure
from symcert.model.requirement import Place, Requirement
from symcert.model.signs import suspects

LISTED = 1000
"""The failures of one requirement that a verdict lists; it counts the others."""

DOUBTS = 3
"""After so many undecided signs, each of which may take seconds, a requirement is left open."""


def decide(requirement: Requirement, region: Region, case: int | None = None) -> Check:
    """Look for a point of the region at which a value has the wrong sign. Without parameters there is one point."""
    region, values = region.where(*requirement.where), requirement.values
    if requirement.over:
        region = replace(region, parameters=(*region.parameters, *requirement.over))
        if functions(*values) or not functions(*requirement.over.values()):  # roots in a hint slow rational searches
            region = region.tight_at(requirement.over)
    shown = values if requirement.shown is None else requirement.shown
    places = suspects(values, requirement.operator)
    failures, doubts = list[Failure](), list[Failure]()
    witnesses: dict[int, Refutation] = {}
    for k in places:
        if len(failures) == LISTED or len(doubts) == DOUBTS:
            break
        relation = Relation(values[k], requirement.operator)
        if isinstance(relation.value, fmpq) and relation.holds({}):
            continue
        try:
            answer = region.settle(relation.opposite())
        except UndecidedError as error:
            reason = f"cannot decide {shorten(str(relation), 1000, placeholder=' …')}: {error}"
            doubts.append(Failure(requirement.condition, requirement.at(k), None, requirement, None, case, reason))
            continue
        if isinstance(answer, Refutation):
            witnesses[k] = answer
        else:
            failures.append(Failure(requirement.condition, requirement.at(k), shown[k], requirement, answer, case))
    return decided(
        requirement.condition,
        requirement=requirement,
        case=case,
        failures=tuple(failures),
        failed=len(places) if failures and not values.symbolic else len(failures),  # among numbers every suspect fails
        doubts=tuple(doubts),
        witnesses=tuple(witnesses.items()),
    )


def covered(region: Region, cases: Iterable[Sequence[Relation]]) -> Check:
    """Every point of the region is in some case, which is a list of relations."""
    try:
        answer = region.settle(*(Outside(tuple(case)) for case in cases))
    except UndecidedError as error:
        return doubt("coverage", f"cannot decide whether the cases cover the assumptions: {error}")
    if isinstance(answer, Refutation):
        return decided("coverage", witnesses=((0, answer),))
    return refuted(Failure("coverage", point=answer, reason="no case applies"))


def doubt(condition: str, reason: str, at: str = "", case: int | None = None) -> Check:
    """A condition that could not be decided."""
    return decided(condition, doubts=(Failure(condition, Place(name=at), case=case, reason=reason),), case=case)


def caveat(condition: str, words: str) -> Check:
    """A check that asks nothing, and has a verdict print what a reader must know."""
    return decided(condition, requirement=Requirement(condition, "", "", Column.of([]), "==", remark=words))


def confirm(*requirements: Requirement) -> None:
    """Return only if all of them hold. A witness that fails is a bug in the search, never an answer."""
    for requirement in requirements:
        if not (check := decide(requirement, Region())).holds:
            raise SymcertError(f"the search's witness was rejected: {[*check.failures, *check.doubts][0]}")
