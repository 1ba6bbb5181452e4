"""The solver for any form in numbers whose objective is made of linear and quadratic pieces.

A family with a row for each pair of points starts with a few rows. Those that the answer violates join it, first
with answers in floats, which are cheap, and then with exact ones.
"""

from collections.abc import Mapping

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.errors import counted
from symcert.exact.column import Array
from symcert.exact.region import Region
from symcert.model.form import Family, Form
from symcert.model.pairs import Pairs
from symcert.model.problem import Problem
from symcert.model.solution import Keys, Solution
from symcert.solvers import sparse
from symcert.solvers.algebra.magnitudes import Magnitudes
from symcert.solvers.quadratic import Reduction, in_full

ALL_ROWS = 40
"""Up to so many points, one program with every pair is quicker than several rounds."""
FOR_EACH_POINT = 3
"""Rows that join in one round. With fewer there are more rounds, and with more each takes longer."""
NOISE = 2.0**-27
"""A violation in floats is ignored if it is less than this share of the heights' range."""


def solve(problem: Problem, gap: fmpq | None = None) -> Solution:
    """The exact answer, which is within any gap. Nothing has checked it."""
    return in_full(problem, solve_form(problem.smallest_form))


def solve_form(form: Form, start: Mapping[Family, Keys] | None = None) -> Solution:
    """`start` may have, for a family of pairs, the rows that are likely to be needed."""
    growing = [f for f in form.families if isinstance(f, Pairs) and f.line is None and f.heights.size > ALL_ROWS]
    chosen: dict[Family, Keys] = {f: (start or {}).get(f, (np.empty(0, np.intp),) * 2) for f in growing}
    exact = not growing
    while True:
        reduction = Reduction(form, chosen)
        if growing:
            progress.report(f"solving with {counted(reduction.height, 'row')}")
        if exact:
            answer = sparse.solve(reduction.program, central=bool(growing))
            solution = reduction.solution(answer.values, answer.multipliers, answer.ray)
        elif (values := sparse.roughly(reduction.program)) is not None:
            solution = reduction.solution(values, None)
        else:
            exact = True
            continue
        if solution.outcome == "infeasible":
            return solution
        more = {family: _with_violated(family, chosen[family], solution, exact) for family in growing}
        if all(len(more[family][0]) == len(chosen[family][0]) for family in growing):
            if exact:
                return solution
            exact = True
        chosen.update(more.items())


def _with_violated(family: Pairs, keys: Keys, solution: Solution, exact: bool) -> Keys:
    """The rows so far, and for each point the worst few that the solution violates."""
    m, heights = family.heights.size, family.heights.of(solution)
    least = 0 if exact else NOISE * abs(Magnitudes.of(heights - heights[0]).floats()).max()
    known, pairs, sizes = keys[0] * m + keys[1], [np.empty(0, np.intp)], [np.empty(0)]
    for (i, j), _ in family.cover(solution, Region()):
        violations = Magnitudes.of(family.rows((i, j)).at(solution))
        wrong = (violations.mantissas > 0) & (violations.floats() >= least) & ~np.isin(i * m + j, known)
        pairs.append((i * m + j)[wrong])
        sizes.append(violations.floats()[wrong])
    every = np.concatenate(pairs)
    return np.divmod(np.union1d(known, every[_largest_few(every // m, np.concatenate(sizes))]), m)


def _largest_few(groups: Array, sizes: Array) -> Array:
    """The places of the largest sizes in each group."""
    order = np.lexsort((-sizes, groups))
    rank = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return np.asarray(order[rank < FOR_EACH_POINT])
