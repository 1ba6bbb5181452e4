"""Conditions that compare what a solution states with a proved optimum. They can refute it, but never prove it."""

from collections.abc import Iterator
from itertools import product

from symcert.errors import SymcertError
from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.kernel.certificates import require_proved
from symcert.kernel.comparisons import same_problem
from symcert.kernel.judge import decide
from symcert.kernel.seal import refuted
from symcert.kernel.verdict import Check, Failure
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.requirement import Requirement
from symcert.model.solution import Solution


def against_optimum(certificate: Certificate, best: Certificate) -> list[Check]:
    """For each case of the one and each of the other that meet, whether the stated values could be optimal there."""
    problem, checks = certificate.problem, list[Check]()
    if not same_problem(require_proved(best).problem, problem).holds:
        raise SymcertError("the optimum is that of another problem")
    for case, optimal in product(certificate.branches, best.branches):
        region = problem.region.where(*case.assume, *optimal.assume)
        if case.solution.gap is None and not region.is_empty():
            checks += _as_good(problem, case.solution, optimal.solution, region)
    return checks


def states_values(problem: Problem, solution: Solution) -> bool:
    """Whether it says anything of what the answer is, beyond multipliers."""
    return solution.outcome != "optimal" or any(part in solution for part in problem.form.value_parts())


def _as_good(problem: Problem, stated: Solution, best: Solution, region: Region) -> Iterator[Check]:
    if not states_values(problem, stated):
        return
    if stated.outcome != best.outcome:
        yield refuted(Failure("optimality", point=region.point(), reason=f"the problem is in fact {best.outcome}"))
        return
    unique = [block for block in problem.form.blocks if block.part in problem.unique and block.part in stated]
    for block in unique:
        formula, differences = f"{block.letter} minus its optimal value", block.of(stated) - block.of(best)
        yield decide(Requirement("optimality", "", formula, differences, "==", block.places), region)
    if unique:
        return
    ours, least = problem.loss(stated, region), problem.loss(best, region)
    if ours is not None and least is not None:
        formula = "the objective minus the optimal one"
        yield decide(Requirement("optimality", "", formula, Column.of([ours - least]), "=="), region)
