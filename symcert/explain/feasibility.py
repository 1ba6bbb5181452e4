"""Whether the heights or values of a certificate meet the constraints, whatever their slopes might be."""

from symcert.errors import UndecidedError
from symcert.explore.interpolation import Violation
from symcert.explore.kinds import hull_of
from symcert.kernel.certificates import argument, judged
from symcert.kernel.judge import doubt
from symcert.kernel.questions.shapes import Breach, breach_of_shape, refutation
from symcert.kernel.verdict import Check, Failure
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.regression import Regression


def shape_checks(certificate: Certificate) -> list[Check]:
    """Whether a regression's heights have any slopes, by Jensen's inequalities (6). There is no check if they do."""
    problem, solution = certificate.problem, certificate.branches[0].solution
    if not isinstance(problem, Regression) or "heights" not in solution:
        return []
    if problem.parameters:
        return [doubt("feasibility", "slopes are not searched for in a family")]
    theta = solution.column("heights")
    try:
        breach = breach_of_shape(problem, theta, hull_of(problem, theta))
    except UndecidedError as error:
        return [doubt("feasibility", str(error))]
    return [] if breach is None else [refutation(breach)]


def feasibility_checks(certificate: Certificate) -> list[Check]:
    """Those of the shape, and in each case those of every constraint that has no slope in it."""
    problem, checks = certificate.problem, shape_checks(certificate)
    for case in certificate.branches:
        region = problem.region.where(*case.assume)
        checks += judged(argument(problem.form, case.solution.changed(slopes=None), region).feasible(), region)
    return checks


def in_words(problem: Problem, failure: Failure) -> str:
    """A failure of one of these checks."""
    breach = failure.requirement.subject if failure.requirement else None
    if isinstance(breach, Breach) and isinstance(problem, Regression):
        return f"{Violation(problem, breach)}, against (6)"
    return str(failure)
