"""How near to optimal a rejected solution in decimals is."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flint import fmpq

from symcert.exact.constants import roughly
from symcert.exact.printing import decimal_text
from symcert.exact.reading import Reader
from symcert.explain.terminal import at_most
from symcert.kernel import check
from symcert.kernel.duality import Duality
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.solution import LeftOutError, Solution

_SAMPLE = 100
"""Entries of each part that are looked at to see whether it is written in decimals."""


def has_decimals(solution: Solution) -> bool:
    columns = (column for part in solution.parts.values() for column in part.columns if not column.symbolic)
    return any("." in decimal_text(value) for column in columns for value in column[:_SAMPLE])


def nearness(certificate: Certificate, best: Certificate | None) -> Iterator[str]:
    """Its distance from the proved optimum, if that is known, and any gap with which the kernel would accept it."""
    problem, stated = certificate.problem, certificate.branches[0].solution
    columns = [column for part in stated.parts.values() for column in part.columns]
    if problem.parameters or stated.outcome != "optimal" or any(column.symbolic for column in columns):
        return
    if stated.gap is None and not has_decimals(stated):
        return
    if best is not None:
        yield from distance(problem, stated, best.solution)
    if (gap := _accepted_gap(certificate)) is not None:
        yield f"With `gap: {gap}` in the solution, it is a proved bound: the optimum is better by at most that."


def distance(problem: Problem, stated: Solution, best: Solution) -> Iterator[str]:
    """Of a solution in decimals from the optimum."""
    part = problem.form.value_parts()[0]
    if part not in stated or part not in best or not (has_decimals(stated) or stated.gap is not None):
        return
    if largest := max(abs(roughly(difference)) for difference in stated.column(part) - best.column(part)):
        sentence = f"These {part} are within {at_most(largest)} of those"
        ours, least = problem.loss(stated), problem.loss(best)
        if ours is not None and least is not None:
            sentence += f", and their loss within {at_most(abs(roughly(ours - least)))} of the optimum"
        yield f"{sentence}."


def _accepted_gap(certificate: Certificate) -> str | None:
    problem, stated = certificate.problem, certificate.solution
    with suppress(LeftOutError, ZeroDivisionError):
        gaps: list[Any] = [Duality(form, read, problem.region).gap[0] for form, read in problem.readings(stated)]
        gap = at_most(max(*gaps, fmpq(0)))
        bounded = stated.changed(gap=Reader().value(gap), loss=None)
        if check(certificate.replace(solution=bounded, claims=())).status == "bounded":
            return gap
    return None
