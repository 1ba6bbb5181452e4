"""Which problems a question is about, and how its witnesses are required to hold."""

from collections.abc import Callable, Iterable
from typing import Any

from symcert.errors import InputError, substituting
from symcert.exact.column import Column
from symcert.kernel.certificates import require_proved
from symcert.kernel.judge import confirm
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.requirement import Requirement, numbered

FITS = ("regression", "isotonic")

type Solver = Callable[[Problem], Certificate]
"""An untrusted search for a problem's optimum."""


def about(given: Any, *kinds: str) -> Any:
    """A problem, or a certificate's problem, if it is of one of these kinds and has no parameters."""
    problem = given.problem if isinstance(given, Certificate) else given
    if not isinstance(problem, Problem) or problem.kind not in kinds:
        found = f"an object of type {type(problem).__name__}"
        if isinstance(problem, Problem):
            found = f"this {problem.kind_in_files or problem.kind}"
        raise InputError(f"this question is for a problem of kind {' or '.join(kinds)}, not {found}")
    if problem.parameters:
        listed = ", ".join(problem.parameters)
        raise InputError(f"this is a family in {listed}: put in numbers first, with {substituting(problem.parameters)}")
    return problem


def applies(condition: bool, needs: str, problem: Problem) -> None:
    if not condition:
        raise InputError(f"this question needs {needs}, so it does not apply to {problem}")


def heights_of(certificate: Certificate) -> Column:
    """Refuses a certificate that has no fit in rational numbers."""
    if certificate.outcome != "optimal":
        raise InputError("the problem is infeasible, so there is no fit to ask about")
    require_rational(certificate)
    return certificate.solution.column("heights")


def require_rational(certificate: Certificate) -> None:
    """Data without parameters are rational, but a solution that is not unique may be given with roots."""
    if formulas := certificate.solution.formulas():
        raise InputError(f"this needs a solution in rational numbers, and {formulas[0]} is not one")


def optimal_heights(problem: Problem, certificate: Certificate) -> Column:
    """Those of a certificate that is proved, and is about this very problem."""
    require("whether the certificate is about another problem", [int(certificate.problem is not problem)], "==")
    return heights_of(require_proved(certificate))


def require(formula: str, values: Column | Iterable[Any], operator: str) -> None:
    column = values if isinstance(values, Column) else Column.of(values)
    confirm(Requirement("witness", "", formula, column, operator, numbered()))
