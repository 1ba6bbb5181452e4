"""Untrusted searches. Whatever they find goes through the kernel before anyone sees it."""

from functools import lru_cache
from importlib import import_module
from typing import Any

from symcert import progress
from symcert.errors import InputError, NotProvedError, SymcertError, UndecidedError, inside
from symcert.kernel.certificates import check, read_tolerance
from symcert.model.atoms import Losses
from symcert.model.certificate import Case, Certificate
from symcert.model.form import Listed
from symcert.model.formulas import Formulas
from symcert.model.keys import one_of
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.solvers.algebra.room import NoRoomError

METHODS = ("auto", "symbolic", "fast")

FAST = {"regression": "regression", "isotonic": "isotonic", "density": "density", "program": "general"}
"""By kind, the module whose `solve(problem, gap)` gives a solution, or None to leave it to the general solver."""

SMALL = 6
"""Up to this many points, rows and dimensions, or variables, `auto` solves a problem symbolically."""

_USE_A_GAP = 'with --gap 1e-9, or gap="1e-9" in Python, the answer is a proved bound in short numbers'
_GAP_MISSED = "floats did not come within the gap, so try a larger --gap"


def solve(problem: Problem | Certificate, method: str = "auto", *, gap: Any = None) -> Certificate:
    """The exact optimum of a problem, as a certificate that the kernel has proved.

    "symbolic" differentiates the Lagrangian in sympy and solves its KKT system over active sets. "fast" searches in
    floats and finishes exactly. "auto" takes the first for small problems and families. With a `gap`, the answer may
    be a proved bound in short numbers, within `gap` times the least loss of a constant fit. Given a certificate,
    this solves its problem and keeps its title, notes, hints and claims.
    Raises UndecidedError for a family that is past a stated size, or whose signs the kernel cannot decide.

    >>> from symcert import Regression
    >>> solve(Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])).heights
    [24/19, 20/19, 12/19]
    """
    blank = problem if isinstance(problem, Certificate) else Certificate(problem)
    with inside("method"):
        method = one_of(method, METHODS, "method")
    _require_well_posed(blank.replace(solution={}, claims=()))
    progress.report("searching")
    return confirmed(blank.replace(cases=_search(blank.problem, method, read_tolerance(gap))), gap)


def search(problem: Problem, tolerance: Any = None) -> Solution:
    """The fast solver's answer to a problem without parameters, not yet checked."""
    (case,) = _search(problem, "fast", tolerance)
    return case.solution


def confirmed(certificate: Certificate, gap: Any = None) -> Certificate:
    """A solver's answer, if the kernel accepts it."""
    progress.report("checking")
    verdict = check(certificate, gap=gap)
    if {failure.condition for failure in verdict.failures} == {"claim"}:
        raise NotProvedError(f"the problem was solved, but a claim about it is {verdict}")
    if verdict.failures:
        raise SymcertError(f"the solver's answer was {verdict}")
    if not verdict:
        raise UndecidedError(f"the solver's answer is {verdict}")
    return certificate


@lru_cache(maxsize=1)  # a class is marked against one problem
def optimum_of(problem: Problem, hints: tuple[str, ...] = ()) -> Certificate:
    """The proved optimum, by whichever method is quickest."""
    return solve(Certificate(problem, hints=hints), "fast" if _fast_solver(problem) else "auto")


def _require_well_posed(blank: Certificate) -> None:
    """Some conditions are on the problem alone: that it is defined, and convex."""
    hessians = (atom.hessian for atom in blank.problem.form.atoms)
    if not blank.problem.obligations and not any(len(hessian.rows) for hessian in hessians if hessian):
        return
    verdict = check(blank)
    if verdict.failures:
        raise InputError(f"the solver needs a problem that is convex and defined throughout: {verdict.failures[0]}")
    for doubt in verdict.doubts:
        if doubt.condition != "complete":
            raise UndecidedError(str(doubt))


def _search(problem: Problem, method: str, tolerance: Any) -> list[Case]:
    if isinstance(problem.form, Formulas):
        return list(import_module("symcert.solvers.nonlinear").solve(problem, tolerance))
    fast = _fast_solver(problem)
    if method == "fast" and fast is None:
        raise InputError("families have no fast method; use auto or symbolic", "method")
    if fast is not None and (method == "fast" or (method == "auto" and not _is_small(problem))):
        found = _solved_fast(problem, fast, tolerance)
        if found is not None:
            return [Case((), found)]
    return list(import_module("symcert.solvers.symbolic").solve(problem))


def _solved_fast(problem: Problem, fast: str, tolerance: Any) -> Solution | None:
    """By the solver of that name, or else by the general one."""
    gap = tolerance * problem.gap_unit(Solution()) if tolerance else None
    try:
        found: Solution | None = import_module(f"symcert.solvers.{fast}").solve(problem, gap=gap or None)
        if found is None:
            found = import_module("symcert.solvers.general").solve(problem, gap=gap or None)
    except NoRoomError as error:
        if fast == "general":  # it always solves exactly
            raise
        raise NoRoomError(f"{error}; {_GAP_MISSED if gap else _USE_A_GAP}") from None
    return found


def _is_small(problem: Problem) -> bool:
    """Whether the symbolic solver is as quick. Of several optima it also finds one in short numbers."""
    form = problem.form
    if not problem.has_loss:  # a likelihood is quicker by pooling, however small
        return False
    unknowns, dimensions = form.blocks[0].size, len(form.blocks) - 1
    rows = [len(atom.weights) for atom in form.atoms if isinstance(atom, Losses)]
    constraints = [len(family.numbers) // SMALL for family in form.families if isinstance(family, Listed)]
    return max(unknowns, dimensions, *rows, *constraints) <= SMALL


def _fast_solver(problem: Problem) -> str | None:
    return None if problem.parameters else FAST.get(problem.kind)
