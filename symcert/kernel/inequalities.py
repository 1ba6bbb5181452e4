"""The verdict on an inequality: wherever its assumptions hold, it is defined and its opposite does not hold."""

from collections.abc import Iterator, Sequence

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.refutations import Refutation, WitnessError, unmet
from symcert.exact.relations import Relation
from symcert.exact.satisfy import clash
from symcert.kernel import families
from symcert.kernel.judge import caveat, decide, doubt
from symcert.kernel.seal import decided, issue, refuted
from symcert.kernel.verdict import Check, Failure, Verdict
from symcert.model.inequality import NO_EXAMPLE, Inequality
from symcert.model.requirement import Place, Requirement, named


def check(inequality: Inequality) -> Verdict:
    """By its witness alone if it has one, and otherwise by what a search finds."""
    verdict = issue(_searched(inequality) if inequality.witness is None else _replayed(inequality, inequality.witness))
    return verdict.also([caveat("claim", NO_EXAMPLE)]) if verdict.proved and inequality.example is None else verdict


def _requirements(inequality: Inequality) -> Iterator[Requirement]:
    yield from families.defined(inequality.obligations)
    for relation in inequality.relations:
        values, at = Column.of([relation.value]), named([str(relation)])
        yield Requirement("claim", "", "the left side minus the right", values, relation.operator, at)


def _searched(inequality: Inequality) -> Iterator[Check]:
    """One counterexample is enough."""
    for requirement in _requirements(inequality):
        yield (found := decide(requirement, inequality.region))
        if found.failures:
            return


def _replayed(inequality: Inequality, witness: Sequence[tuple[str, Refutation]]) -> Iterator[Check]:
    """Every step is right, and for each requirement some step refutes its opposite from the assumptions alone."""
    beyond = []
    for number, step in witness:
        try:
            beyond.append((step, unmet(step.premises, inequality.assumptions)))
        except WitnessError as error:
            yield refuted(Failure("witness", Place(name=f"step {number}"), reason=error.fault))
            return
        except UndecidedError as error:
            yield doubt("witness", str(error), f"step {number}")
            return
    for requirement in _requirements(inequality):
        found: dict[int, Refutation] = {}
        for k, value in enumerate(requirement.values):
            opposite = Relation(value, requirement.operator).opposite()
            proofs = (step for step, left in beyond if not unmet(left, [opposite]))
            proof = clash([opposite]) or next(proofs, None)
            if proof is None:
                yield refuted(Failure("witness", requirement.at(k), reason="no step shows it from the assumptions"))
                return
            found[k] = proof
        yield decided(requirement.condition, requirement=requirement, witnesses=tuple(found.items()))
