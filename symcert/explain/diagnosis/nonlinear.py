"""Why the certificate of a program in any formulas was rejected."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

from symcert.errors import InputError, UndecidedError
from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.exact.region import describe
from symcert.exact.roots import Root
from symcert.exact.values import Value
from symcert.explain.diagnosis.nearness import distance
from symcert.explain.diagnosis.sentences import true_outcome, where_it_fails
from symcert.explain.diagnosis.slips import slip
from symcert.explain.terminal import exact_and_decimal
from symcert.kernel import check
from symcert.kernel.minimum import ON_FEASIBLE
from symcert.kernel.optimum import against_optimum
from symcert.kernel.verdict import Failure
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.solvers import optimum_of


def cause_and_optimum(certificate: Certificate, failure: Failure) -> Iterator[str | None]:
    """With parameters, the optimum is that at the values where the failure was found."""
    if not certificate.problem.parameters:
        with suppress(InputError, UndecidedError):
            yield from _of_instance(certificate, failure, find_slip=True)
        return
    if failure.condition != "convexity":
        yield slip(certificate, None)
    yield from where_it_fails(certificate, failure, partial(_of_instance, failure=failure, find_slip=False))


def _of_instance(certificate: Certificate, failure: Failure, find_slip: bool) -> Iterator[str | None]:
    problem, stated, best = certificate.problem, certificate.solution, None
    with suppress(UndecidedError):
        best = optimum_of(problem)
    if failure.condition == "convexity":
        yield _not_least(certificate, failure)
    elif find_slip:
        yield slip(certificate, best)
    if best is None:
        return
    if not stated.outcome == best.outcome == "optimal" or "values" not in stated:
        yield true_outcome(stated, best.solution)
        return
    checks = against_optimum(certificate.replace(solution=stated.changed(gap=None)), best)
    if failure.condition != "feasibility" and checks and all(one.holds for one in checks):
        yield "The point is optimal, but these multipliers do not show it."
        return
    values = dict(zip(problem.layouts["values"].names, best.solution.column("values")))  # type: ignore[attr-defined]
    ours = "" if failure.condition in ("feasibility", "convexity") else _against(problem, stated)
    yield f"An optimum is {_listed(values)}, with the value {_value(problem, best.solution)}{ours}."
    yield from distance(problem, stated, best.solution)


def _not_least(certificate: Certificate, failure: Failure) -> str:
    problem, stated, rule = certificate.problem, certificate.solution, failure.requirement
    variables = rule.over if rule and rule.over else ()
    point = {name: at for name, at in (failure.point or {}).items() if name in variables}
    if rule is None or rule.lemma != ON_FEASIBLE:
        return f"The point does not minimise the Lagrangian, which is lower at {describe(point)}: see (D3)."
    though = ", though it meets the KKT conditions" if "stationarity" in check(certificate).passed else ""
    sentence = f"The point is not optimal{though}: {describe(point)} is feasible and better"
    if any(isinstance(at, Root) for at in point.values()):
        return f"{sentence}."
    better = Solution.of(values=Column.of(point.values()))
    return f"{sentence}, with the value {_value(problem, better)}{_against(problem, stated)}."


def _listed(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {brief(value)}" for name, value in values.items())


def _value(problem: Problem, solution: Solution) -> str:
    loss = problem.loss(solution)
    return "" if loss is None else exact_and_decimal(loss)


def _against(problem: Problem, stated: Solution) -> str:
    return f", against {value} here" if (value := _value(problem, stated)) else ""
