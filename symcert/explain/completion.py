"""Supply the parts that a certificate leaves out, or refute the parts that it has."""

from dataclasses import dataclass
from typing import Any

from symcert.errors import InputError, UndecidedError
from symcert.explain.feasibility import shape_checks
from symcert.kernel import check
from symcert.kernel.judge import doubt
from symcert.kernel.optimum import against_optimum, states_values
from symcert.kernel.verdict import Check, Verdict
from symcert.model.certificate import Case, Certificate
from symcert.model.nonlinear import NonlinearProgram
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.model.standalone import refuse_standalone
from symcert.solvers import optimum_of

_BESIDE_MULTIPLIERS = {"convexity", "loss", "claim", "coverage"}
"""What may fail though the multipliers are right."""


@dataclass(frozen=True)
class Completion:
    """`certificate` is what the user wrote, with the parts named in `supplied` added."""

    certificate: Certificate
    supplied: tuple[str, ...]
    verdict: Verdict

    @property
    def proved(self) -> bool:
        return self.verdict.proved

    def __bool__(self) -> bool:
        return bool(self.verdict)

    def __repr__(self) -> str:
        return f"supplied: {', '.join(self.supplied) or 'nothing'}\n{self.verdict}"


def complete(certificate: Certificate, problem: Problem | None = None, *others: Problem, gap: Any = None) -> Completion:
    """Find the missing parts and check the whole, or refute the heights by a Jensen inequality (6) or a better fit.

    Any optimal values go with any optimal multipliers, so those can be taken from the solver's answer.

    >>> from symcert import Regression
    >>> complete(Certificate(Regression(x=[0, 1, 2], y=[0, 1, 0]), heights=["1/3", "1/3", "1/3"]))
    supplied: slopes, multipliers
    proved
    """
    refuse_standalone(certificate)
    verdict, missing = check(certificate, problem, *others, gap=gap), _missing(certificate)
    if not missing or any(failure.condition in ("defined", "convexity") for failure in verdict.failures):
        return Completion(certificate, (), verdict)
    try:
        found = _with_own_multipliers(certificate) or _completed_or_refuted(certificate, verdict)
    except (InputError, UndecidedError) as error:
        found = [doubt("search", str(error))]
    if not isinstance(found, Certificate):
        return Completion(certificate, (), verdict.also(found))
    left = _missing(found)
    supplied = tuple(part for part in missing if part not in left)
    return Completion(found, supplied, check(found, problem, *others, gap=gap))


def _missing(certificate: Certificate) -> list[str]:
    """The parts that any of its cases leaves out."""
    parts = (part for case in certificate.branches for part in certificate.problem.missing(case.solution))
    return list(dict.fromkeys(parts))


def _completed_or_refuted(certificate: Certificate, verdict: Verdict) -> Certificate | list[Check]:
    """With the missing parts taken from the optimum; or else the checks that refute it, if its `verdict` does not."""
    if any(_is_blank(case.solution) for case in certificate.branches):
        raise UndecidedError("there is no answer to complete")
    best = optimum_of(certificate.problem, certificate.hints)
    valued = _with_values(certificate, best)
    refutations = [found for found in against_optimum(valued or certificate, best) if found.failures]
    if valued is not None and not refutations:
        return certificate.replace(cases=_filled_cases(valued, best))
    if any(failure.condition in ("feasibility", "total-mass") for failure in verdict.failures):
        return []
    return [found for found in shape_checks(certificate) if found.failures] or refutations


def _with_own_multipliers(certificate: Certificate) -> Certificate | None:
    """Without convexity another optimum's multipliers need not fit, and a point may be optimal that no solver finds."""
    problem, cases = certificate.problem, []
    if not isinstance(problem, NonlinearProgram):
        return None
    from symcert.solvers.nonlinear import with_multipliers

    for case in certificate.branches:
        solution: Solution | None = case.solution
        if missing := problem.missing(case.solution):
            is_point = missing == ["multipliers"] and case.solution.outcome == "optimal"
            solution = with_multipliers(problem, case) if is_point else None
        if solution is None:
            return None
        cases.append(Case(case.assume, solution))
    completed = certificate.replace(cases=cases)
    return completed if {failure.condition for failure in check(completed).failures} <= _BESIDE_MULTIPLIERS else None


def _is_blank(stated: Solution) -> bool:
    """Completing this would only prove the solver's own answer. `multipliers: {}` does say that all are zero."""
    return not stated.parts and stated.loss is None and stated.outcome == "optimal"


def _with_values(certificate: Certificate, best: Certificate) -> Certificate | None:
    """Where optima differ, the solver's slopes need not go with the stated heights. None if no slopes do."""
    problem, parts = certificate.problem, certificate.problem.form.value_parts()
    for stated in (problem.spelled_out(case.solution) for case in certificate.branches):
        given = [part for part in parts if part in stated]
        both_optimal = stated.outcome == "optimal" and any(c.solution.outcome == "optimal" for c in best.branches)
        if set(given) <= problem.unique or given == parts or not both_optimal:
            continue
        if problem.parameters:
            raise UndecidedError(f"the {given[0]} need not be unique, so in a family give the {' and '.join(parts)}")
        from symcert.solvers.pinning import with_best_values

        found = with_best_values(problem.form, certificate.solution)
        return None if found is None else certificate.replace(solution=found)
    return certificate


def _filled_cases(certificate: Certificate, best: Certificate) -> list[Case]:
    problem, cases = certificate.problem, []
    for case in certificate.branches:
        for optimal in best.branches:
            assume = tuple(dict.fromkeys([*case.assume, *optimal.assume]))
            if not problem.region.where(*assume).is_empty():
                cases.append(Case(assume, _filled(problem, case.solution, problem.spelled_out(optimal.solution))))
    return cases


def _filled(problem: Problem, stated: Solution, best: Solution) -> Solution:
    if not states_values(problem, stated) and stated.loss is None and best.outcome == "infeasible":
        stated = stated.changed(outcome=best.outcome)
    return stated.changed(**{part: best.parts.get(part) for part in problem.missing(stated)})
