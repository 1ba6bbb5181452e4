"""Whether heights alone have a fit's shape, whatever their slopes might be."""

from typing import Any

from symcert.errors import UndecidedError
from symcert.kernel.questions.shapes import refutation
from symcert.kernel.verdict import Check
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.solution import Solution


def worst_violation(problem: Problem, solution: Solution) -> Any:
    """That of (6) by numeric heights, in a problem whose constraints also have slopes."""
    from symcert.explore.interpolation import interpolate

    if problem.parameters or "slopes" not in problem.layouts or "heights" not in solution:
        return None
    if problem.form.blocks[0].bounds():  # the kernel reports those itself
        problem = problem.replace(height_min=None, height_max=None)
    try:
        return interpolate(problem, solution.column("heights")).violation
    except UndecidedError:
        return None


def breach_of_shape(certificate: Certificate) -> list[Check]:
    violation = worst_violation(certificate.problem, certificate.branches[0].solution)
    return [] if violation is None else [refutation(violation.breach)]
