"""A checked certificate in a few readable lines. Each kind of problem has a module here, with its `lines`."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from symcert.errors import counted
from symcert.exact.printing import brief
from symcert.explain.terminal import ROWS, at_most
from symcert.model.certificate import Certificate
from symcert.model.problem import Problem
from symcert.model.solution import Solution

_MODULES = {
    "regression": "fits",
    "isotonic": "fits",
    "density": "densities",
    "program": "programs",
    "nonlinear": "programs",
}


def _module(problem: Problem) -> Any:
    return import_module(f"{__name__}.{_MODULES[problem.kind]}")


def headline(certificate: Certificate) -> str:
    """Which problem a certificate is about, and what it says of it if that is not an optimum."""
    problem, words = certificate.problem, str(certificate.problem)
    if problem.parameters:
        words += f", for all {', '.join(problem.parameters)}"
    if problem.assume:
        words += f" with {', '.join(map(str, problem.assume))}"
    outcomes = list(dict.fromkeys(case.solution.outcome for case in certificate.branches))
    if outcomes != ["optimal"]:
        words += f", which is {' or '.join(outcomes).replace('optimal', 'solved')}"
    return f"{words} ({certificate.title})" if certificate.title else words


def summary(certificate: Certificate) -> Iterator[str]:
    cases, lines = certificate.branches, _module(certificate.problem).lines
    for k, case in enumerate(cases[:ROWS], 1):
        if case.assume:
            yield f"case {k}: {', '.join(map(str, case.assume))}"
            problem = certificate.problem.replace(assume=[*certificate.problem.assume, *case.assume])
            yield from (f"  {line}" for line in lines(problem, case.solution))
        else:
            yield from lines(certificate.problem, case.solution)
    if len(cases) > ROWS:
        yield f"… and {counted(len(cases) - ROWS, 'more case')}"
    yield from bound(certificate)


def bound(certificate: Certificate) -> Iterator[str]:
    """What its gap says, if it states one. By (D2), for squares that also bounds the distance to the exact fit."""
    problem: Any = certificate.problem
    gap: Any = certificate.branches[0].solution.gap
    if gap is not None:
        yield f"This is a bound, not the optimum: the optimum is better by at most {at_most(gap)}."
        if getattr(problem, "levels", None) == {}:
            yield f"Its weighted squared distance from the exact fitted values is at most {at_most(2 * gap)}."


def objective_in_words(problem: Problem, solution: Solution) -> tuple[str, str]:
    """What the objective is called, and its value, which is empty if it has none."""
    if not problem.has_loss:
        named: tuple[str, str] = _module(problem).objective_in_words(problem, solution)
        return named
    loss = problem.loss(solution)
    return "loss", "" if loss is None else brief(loss, 200)
