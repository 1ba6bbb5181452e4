"""Why a certificate was rejected, and what would be right. Nothing here changes the verdict."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from symcert.errors import InputError, UndecidedError
from symcert.exact.printing import brief
from symcert.explain.diagnosis import nonlinear
from symcert.explain.diagnosis.nearness import nearness
from symcert.explain.diagnosis.sentences import true_outcome, where_it_fails
from symcert.explain.diagnosis.slips import loss_slip, slip
from symcert.explain.feasibility import feasibility_checks, in_words
from symcert.explain.summaries import objective_in_words
from symcert.explain.terminal import first_values
from symcert.explain.worked import worked
from symcert.kernel import check
from symcert.kernel.optimum import against_optimum, states_values
from symcert.kernel.questions.pooling import pooled_heights
from symcert.kernel.verdict import Failure, Verdict, status_of
from symcert.model.certificate import Certificate
from symcert.model.formulas import Formulas
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.solvers import optimum_of, solve

BUDGET = 2000
"""A diagnosis solves a problem only if its `_size` is at most this, which takes well under a second."""

_BESIDE_THE_FIT = {"loss", "claim", "problem", "coverage"}
"""The conditions that can fail though the fit and its witness are right."""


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
        answer = _answer(certificate.problem)
        sentences.append(f"The {answer} is optimal and its witness is valid; only a further statement is false.")
    return [sentence for sentence in sentences if sentence]


def fit_is_right(certificate: Certificate) -> bool | None:
    """Whether the values that a certificate states are optimal, whatever its witness. None if that is not known."""
    problem = certificate.problem
    if _size(problem) > BUDGET or not all(states_values(problem, case.solution) for case in certificate.branches):
        return None
    with suppress(InputError, UndecidedError):
        feasibility = feasibility_checks(certificate)
        if any(check.failures for check in feasibility):
            return False
        optimality = against_optimum(certificate, optimum_of(problem))
        if any(check.failures for check in optimality):
            return False
        is_the_optimum = problem.form.value_parts()[0] in problem.unique  # otherwise only its loss is known to be least
        if status_of(optimality) == "proved" and (is_the_optimum or not any(check.doubts for check in feasibility)):
            return True
    return None


def _answer(problem: Problem) -> str:
    """What a solution is called."""
    return "fit" if "heights" in problem.layouts else "point"


def _size(problem: Problem) -> int:
    """Roughly the work of solving: points × d² for a fit, and 20 for each variable and constraint of a program."""
    form = problem.form
    named = sum(len(getattr(layout, "names", ())) for part, layout in problem.layouts.items() if part != "ray")
    if named:
        return 20 * named
    heights, *others = form.blocks
    return heights.size * max(1, len(others)) ** 2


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
    elif _size(problem) > BUDGET:
        yield from nearness(certificate, None)
        yield "The problem is too large to solve in passing. To see if the fit is optimal, run `symcert solve`."
    elif not problem.parameters:
        yield slip(certificate, optimum_of(problem))
        yield from _against_optimum(certificate)
        yield from nearness(certificate, optimum_of(problem))
    else:
        yield slip(certificate, None)
        yield from where_it_fails(certificate, failure, _against_optimum)


def _against_optimum(certificate: Certificate) -> Iterator[str]:
    """How a solution without parameters compares with the proved optimum."""
    problem, stated = certificate.problem, certificate.solution.changed(gap=None)
    best, part = optimum_of(problem).solution, problem.form.value_parts()[0]
    if not stated.outcome == best.outcome == "optimal" or part not in stated:
        yield true_outcome(stated, best)
        return
    answer = _answer(problem)
    if (right := fit_is_right(certificate.replace(solution=stated))) is not False:
        yield f"The {answer} is optimal, but this witness is wrong." if right else "Only the whole fit can be compared."
        return
    if faults := [failure for check in feasibility_checks(certificate) for failure in check.failures]:
        yield f"The {answer} is not optimal, since it is not even feasible: {in_words(problem, faults[0])}."
    else:
        yield f"The {answer} is not optimal."
    which = f"The optimal {part} are" if part in problem.unique else f"Optimal {part} are"
    (name, least), (_, ours) = objective_in_words(problem, best), objective_in_words(problem, stated)
    compared = f", against {ours} for these" if ours else ""
    yield f"{which} {first_values(best.column(part))}, with {name} {least}{compared}."
    if "slopes" in problem.layouts and _comes_from_pooling(problem, stated):
        yield "These heights come from pooling slopes, which gives the right shape but not the least loss."


def _comes_from_pooling(problem: Problem, stated: Solution) -> bool:
    try:
        pooled = pooled_heights(problem, partial(solve, method="fast"))
    except InputError:  # pooling is a method for least squares on a line only
        return False
    return not (pooled - stated.column("heights")).signs().any()
