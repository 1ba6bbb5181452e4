"""How far some fitted values are from those of any feasible fit, from the form alone."""

from dataclasses import replace
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.sparse import Matrix
from symcert.kernel.duality import Duality
from symcert.kernel.judge import confirm
from symcert.model.blocks import Block, Stationarity
from symcert.model.fit import Fit
from symcert.model.form import Form, Listed, Wording
from symcert.model.linear import Entries, Linear, Sparse, ones
from symcert.model.quadratic import Quadratic
from symcert.model.requirement import by_row, nowhere
from symcert.model.solution import Solution
from symcert.solvers.general import solve_form


def nearest_fit(problem: Fit, values: Column) -> tuple[fmpq, int, Solution]:
    """The least t such that a feasible fit is within t of every value; a row that forces it; and such a fit.

    The problem must be feasible. Rows are counted from 0.
    """
    count, form = len(values), problem.smallest_form
    t = Block("distance", 1, "t", ("t",), nowhere, Stationarity("stationarity", "", "∂L/∂t"))
    objective = Quadratic(Linear((Entries(t, slice(None)),)), nowhere, Matrix.of([{}], 1), ones(1))
    excess, less_t = _excess(problem, values), Entries(t, np.zeros(count, np.intp), -1)
    shortfall = tuple(Sparse(term.block, term.matrix().scaled(-1)) for term in excess.terms)
    sides = {"above": Linear((*excess.terms, less_t), values), "below": Linear((*shortfall, less_t), -values)}
    families = [_family(part, rows, count, equalities=False) for part, rows in sides.items()]
    found = _proved_optimum(Form((*form.blocks, t), (objective,), (*form.families, *families)))
    pulls: Any = found.column("above") + found.column("below")
    distance: Any = found.column("distance")[0]
    return distance, max(range(count), key=pulls.__getitem__), found


def least_penalty(problem: Fit, fit: Solution) -> Any:
    """The least that the rest of the objective, such as a ridge, can be with the fitted values of this feasible fit."""
    form, values = problem.form, problem.fitted(fit)
    penalties = tuple(atom for atom in form.atoms if atom is not problem.losses)
    if not penalties:
        return fmpq(0)
    same = _family("same", _excess(problem, values), len(values), equalities=True)
    form = Form(form.blocks, penalties, (*form.families, same))
    return form.objective(_proved_optimum(form), Region())


def _excess(problem: Fit, values: Column) -> Linear:
    """Each value less the fit's own."""
    return replace(problem.row_losses.argument, constant=values)


def _family(part: str, rows: Linear, count: int, equalities: bool) -> Listed:
    words, numbers = Wording(part, "λ", "λ g"), np.arange(count)
    return Listed(wording=words, part=part, equalities=equalities, linear=rows, numbers=numbers, size=count, at=by_row)


def _proved_optimum(form: Form) -> Solution:
    solution = solve_form(form)
    for _, requirements in Duality(form, solution, Region()).conditions():
        confirm(*requirements)
    return solution
