"""Untrusted searches. Whatever they find goes through the kernel before anyone sees it."""

from importlib import import_module

from symcert import progress
from symcert.errors import InputError, NotProvedError, SymcertError, UndecidedError, inside
from symcert.kernel import check
from symcert.model.certificate import Case, Certificate
from symcert.model.density import Density
from symcert.model.isotonic import Isotonic
from symcert.model.keys import one_of
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.regression import Regression

METHODS = ("auto", "symbolic", "fast")
SMALL = 6
"""Up to this many points and dimensions, `auto` solves a least-squares fit symbolically."""


def solve(problem: Problem | Certificate, method: str = "auto") -> Certificate:
    """The exact optimum of a problem, as a certificate that the kernel has proved.

    "symbolic" differentiates the Lagrangian in sympy and solves its KKT system over active sets. "fast" searches in
    floats and finishes exactly. "auto" takes the first for small problems, programs and families. Given a
    certificate, this solves its problem and keeps its title, notes, hints and claims.
    Raises UndecidedError for a family that is past a stated size, or whose signs the kernel cannot decide.

    >>> solve(Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])).heights
    [24/19, 20/19, 12/19]
    """
    blank = problem if isinstance(problem, Certificate) else Certificate(problem)
    with inside("method"):
        method = one_of(method, METHODS, "method")
    if blank.problem.parameters or isinstance(blank.problem, Program):
        _require_well_posed(blank.replace(solution={}, claims=()))
    progress.report("searching")
    certificate = blank.replace(cases=_search(blank.problem, method))
    progress.report("checking")
    verdict = check(certificate)
    if {failure.condition for failure in verdict.failures} == {"claim"}:
        raise NotProvedError(f"the problem was solved, but a claim about it is {verdict}")
    if verdict.failures:
        raise SymcertError(f"the solver's answer was {verdict}")
    if not verdict.proved:
        raise UndecidedError(f"the solver's answer is {verdict}")
    return certificate


def _require_well_posed(blank: Certificate) -> None:
    """Some conditions are on the problem alone: that it is defined, and convex."""
    verdict = check(blank)
    if verdict.failures:
        raise InputError(f"the solver needs a problem that is convex and defined throughout: {verdict.failures[0]}")
    for doubt in verdict.doubts:
        if doubt.condition != "complete":
            raise UndecidedError(str(doubt))


def _search(problem: Problem, method: str) -> list[Case]:
    fast = None if problem.parameters else _fast_solver(problem)
    if method == "fast" and fast is None:
        raise InputError("programs and families have no fast method; use auto or symbolic", "method")
    small = isinstance(problem, Regression | Isotonic) and max(problem.m, problem.d) <= SMALL
    if fast is None or method == "symbolic" or (method == "auto" and small):
        from symcert.solvers import symbolic

        return symbolic.solve(problem)
    return [Case((), import_module(f"symcert.solvers.{fast}").solve(problem))]


def _fast_solver(problem: Problem) -> str | None:
    if isinstance(problem, Regression):
        return "line" if problem.d == 1 else "planes"
    return "order" if isinstance(problem, Isotonic) else "density" if isinstance(problem, Density) else None
