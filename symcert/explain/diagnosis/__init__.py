"""Why a certificate was rejected, and what would be right. Nothing here changes the verdict."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symcert.errors import InputError, UndecidedError
from symcert.exact.printing import brief
from symcert.exact.region import describe
from symcert.explain.diagnosis import nonlinear
from symcert.explain.diagnosis.nearness import nearness
from symcert.explain.diagnosis.slips import loss_slip, slip
from symcert.explain.shapes import worst_violation
from symcert.explain.summaries import objective_in_words
from symcert.explain.terminal import first_values
from symcert.explain.worked import worked
from symcert.kernel import check
from symcert.kernel.certificates import argument, judged
from symcert.kernel.optimum import against_optimum, states_values
from symcert.kernel.verdict import Check, Failure, Verdict
from symcert.model.certificate import Certificate
from symcert.model.formulas import Formulas
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.solvers import optimum_of, solve

BUDGET = 2000
"""A diagnosis solves a problem only if its `size` is at most this, which takes well under a second."""

_BESIDE_THE_FIT = {"loss", "claim", "problem", "coverage"}


def diagnose(certificate: Certificate, verdict: Verdict | None = None) -> list[str]:
    """Sentences on a rejection: the failing equations in the user's numbers, the slip, and the true optimum.

    >>> from symcert import Regression
    >>> wrong = Certificate(Regression(x=[0, 1, 2], y=[0, 1, 0]), heights=["1/3"] * 3, chord_multipliers={2: "2/3"})
    >>> print(*diagnose(wrong), sep="\\n")
    (8) at 1 reads 1·(1/3 − 0) + 2/3·(-1) = -1/3.
    The multipliers are twice the right ones, as for a loss without its factor 1/2.
    The fit is optimal, but this witness is wrong.
    """
    verdict = check(certificate) if verdict is None else verdict
    firsts: dict[str, Failure] = {}
    for failure in verdict.failures:
        firsts.setdefault(failure.condition, failure)
    sentences: list[str | None] = []
    for failure in firsts.values():
        sentences.append(worked(failure))
        if failure.condition == "loss":
            sentences += _right_loss(certificate, failure)
    if deep := [failure for name, failure in firsts.items() if name not in _BESIDE_THE_FIT]:
        sentences += _cause_and_optimum(certificate, deep[0])
    elif firsts and set(firsts) <= {"loss", "claim"} and not verdict.doubts and check(_bare(certificate)).proved:
        sentences.append("The fit is optimal and its witness is valid; only a further statement is false.")
    return [sentence for sentence in sentences if sentence]


def fit_is_right(certificate: Certificate) -> bool | None:
    """Whether the values that a certificate states are optimal, whatever its witness. None if that is not known."""
    problem = certificate.problem
    if size(problem) > BUDGET or not all(states_values(problem, case.solution) for case in certificate.branches):
        return None
    with suppress(InputError, UndecidedError):
        if (feasible := _is_feasible(certificate)) is False:
            return False
        checks = against_optimum(certificate, optimum_of(problem))
        if any(check.failures for check in checks):
            return False
        if checks and all(check.holds for check in checks):
            return True if problem.form.value_parts()[0] in problem.unique else feasible
    return None


def _is_feasible(certificate: Certificate) -> bool | None:
    """Whether the heights or values meet the constraints in every case, whatever the slopes. None if not known."""
    problem, checks = certificate.problem, list[Check]()
    for case in certificate.branches:
        if worst_violation(problem, case.solution):
            return False
        region = problem.region.where(*case.assume)
        checks += judged(argument(problem.form, case.solution.changed(slopes=None), region).feasible(), region)
    if any(check.failures for check in checks):
        return False
    needs_slopes = bool(problem.parameters) and "slopes" in problem.layouts
    return None if needs_slopes or any(check.doubts for check in checks) else True


def size(problem: Problem) -> int:
    """Roughly the work of solving: points × d² for a fit, and 20 for each variable and constraint of a program."""
    form = problem.form
    named = sum(len(getattr(layout, "names", ())) for part, layout in problem.layouts.items() if part != "ray")
    return 20 * named or form.blocks[0].size * max(1, len(form.blocks) - 1) ** 2


def _right_loss(certificate: Certificate, failure: Failure) -> Iterator[str | None]:
    case = certificate.branches[(failure.case or 1) - 1]
    right: Any = certificate.problem.loss(case.solution, certificate.problem.region.where(*case.assume))
    yield f"The loss here is {brief(right)}."
    yield loss_slip(certificate.problem, case.solution.loss, right)


def _bare(certificate: Certificate) -> Certificate:
    cases = [replace(case, solution=case.solution.changed(loss=None)) for case in certificate.branches]
    return certificate.replace(cases=cases, claims=())


def _cause_and_optimum(certificate: Certificate, failure: Failure) -> Iterator[str | None]:
    problem = certificate.problem
    if isinstance(problem.form, Formulas):
        yield from nonlinear.cause_and_optimum(certificate, failure)
    elif failure.condition == "convexity":
        yield "The objective is not convex, so a stationary point need not be optimal."
    elif size(problem) > BUDGET:
        yield from nearness(certificate, None)
        yield "The problem is too large to solve in passing. To see if the fit is optimal, run `symcert solve`."
    elif not problem.parameters:
        yield slip(certificate, optimum_of(problem))
        yield from against(certificate)
        yield from nearness(certificate, optimum_of(problem))
    else:
        yield slip(certificate, None)
        point = failure.point or {}
        with suppress(InputError, UndecidedError):  # at a pole or an irrational point there is no instance to solve
            first, *rest = against(certificate.cases[(failure.case or 1) - 1].subs(point))
            yield from [f"At {describe(point)}: {first[0].lower()}{first[1:]}", *rest]


def against(certificate: Certificate) -> Iterator[str]:
    """How a solution without parameters compares with the proved optimum."""
    problem, stated = certificate.problem, certificate.solution.changed(gap=None)
    best, part = optimum_of(problem).solution, problem.form.value_parts()[0]
    if not stated.outcome == best.outcome == "optimal" or part not in stated:
        outcome = best.outcome.replace("optimal", "solvable")
        yield f"The problem is {'indeed' if stated.outcome == best.outcome else 'in fact'} {outcome}."
        return
    if (right := fit_is_right(certificate.replace(solution=stated))) is not False:
        yield "The fit is optimal, but this witness is wrong." if right else "Only the whole fit can be compared."
        return
    fault = infeasibility(problem, stated)
    yield f"The fit is not optimal, since it is not even feasible: {fault}." if fault else "The fit is not optimal."
    which = f"The optimal {part} are" if part in problem.unique else f"Optimal {part} are"
    (name, least), (_, ours) = objective_in_words(problem, best), objective_in_words(problem, stated)
    compared = f", against {ours} for these" if ours else ""
    yield f"{which} {first_values(best.column(part))}, with {name} {least}{compared}."
    if "slopes" in problem.layouts:
        from symcert.kernel.questions.pooling import pooled_heights

        with suppress(InputError):  # pooling is a method for least squares on a line only
            if not (pooled_heights(problem, partial(solve, method="fast")) - stated.column(part)).signs().any():
                yield "These heights come from pooling slopes, which gives the right shape but not the least loss."


def infeasibility(problem: Problem, stated: Solution) -> str:
    """In words, a constraint that numeric heights or values break, whatever the slopes; empty if none is known."""
    if violation := worst_violation(problem, stated):
        return f"{violation}, against (6)"
    alone = stated.changed(slopes=None)
    checks = judged(argument(problem.form, alone, problem.region).feasible(), problem.region)
    return next((str(failure) for check in checks for failure in check.failures), "")
