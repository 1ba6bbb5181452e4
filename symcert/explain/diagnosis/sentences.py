"""What the diagnoses of all forms say alike."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from symcert.errors import InputError, UndecidedError
from symcert.exact.region import describe
from symcert.kernel.verdict import Failure
from symcert.model.certificate import Certificate
from symcert.model.solution import Solution


def true_outcome(stated: Solution, best: Solution) -> str:
    outcome = "solvable" if best.outcome == "optimal" else best.outcome
    return f"The problem is {'indeed' if stated.outcome == best.outcome else 'in fact'} {outcome}."


def where_it_fails(
    family: Certificate, failure: Failure, sentences_of: Callable[[Certificate], Iterable[str | None]]
) -> Iterator[str]:
    """The sentences on the member of a family at whose parameters a failure was found."""
    point = {name: (failure.point or {}).get(name) for name in family.problem.parameters}
    with suppress(InputError, UndecidedError):  # at a pole or an irrational point there is no member to solve
        member = family.cases[(failure.case or 1) - 1].subs(point)
        for k, sentence in enumerate(filter(None, sentences_of(member))):
            yield sentence if k else f"At {describe(point)}: {sentence[0].lower()}{sentence[1:]}"
