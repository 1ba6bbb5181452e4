"""Convex and concave regression in any dimension: a search in floats, finished in exact arithmetic.

The unknowns are the `heights` under the Jensen inequalities (6), or with a ridge the heights and `slopes` under the
pairs (3). Either kind of inequality is called a cut. `search` guesses which cuts are active. From that guess
`bounding` rounds a fit that is within a gap, and `finish` solves for the optimum. Plain least squares has the
`active_set` method instead, which corrects any guess. If all else fails, the general solver starts from the guess.
"""

from collections.abc import Callable, Iterable

import numpy as np
from flint import fmpq

from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.solvers.planes.active_set import minimise
from symcert.solvers.planes.heights import Heights
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.one_plane import one_plane
from symcert.solvers.planes.pool import DivergedError
from symcert.solvers.planes.search import approaches, hints
from symcert.solvers.planes.shape import Hint
from symcert.solvers.planes.slopes import Slopes
from symcert.solvers.rounding import to_float


def solve(
    problem: Regression, guesses: Callable[[Objective], Iterable[Hint]] = hints, gap: fmpq | None = None
) -> Solution | None:
    """The optimum of a regression without parameters, or a fit within the gap, not yet checked.

    No guess can change the least loss. Raises UndecidedError if the exact answer would not fit in memory.
    """
    if problem.constant_returns and not any(x.signs().any() for x in problem.points.x):
        return None  # the origin is the only point
    if problem.is_plain and None not in problem.slope_min and problem.slope_min == problem.slope_max:
        return one_plane(problem)
    shape = Heights(problem) if problem.ridge == 0 else Slopes(problem)
    objective = Objective(shape)
    try:
        if gap is not None and (found := _within(objective, gap)) is not None:
            return found
        if isinstance(shape, Heights) and problem.is_plain:
            return minimise(shape, objective, guesses(objective))
        return _optimum(objective, guesses(objective))
    except DivergedError as error:
        return _in_general(objective, error.hint)


def _within(objective: Objective, gap: fmpq) -> Solution | None:
    from symcert.solvers.planes.bounding import bounded

    for hint in approaches(objective, to_float(gap / (objective.force * objective.shape.spread))):
        if (found := bounded(objective, hint, gap)) is not None:
            return found
    return None


def _optimum(objective: Objective, guesses: Iterable[Hint]) -> Solution:
    from symcert.solvers.planes.finish import finish

    for hint in guesses:
        if (found := finish(objective, hint)) is not None:
            return found
    return _in_general(objective, hint)


def _in_general(objective: Objective, hint: Hint) -> Solution:
    """The general solver's answer, from the pairs in the hint's cuts and faces."""
    from symcert.solvers.general import solve_form

    problem, m = objective.shape.problem, objective.shape.problem.m
    rows = hint.cuts, np.column_stack([np.arange(m), hint.bases])
    i = np.concatenate([np.repeat(part[:, 0], part.shape[1]) for part in rows])
    j = np.concatenate([part.ravel() for part in rows])
    pairs = np.unique((m * i + j)[(i != j) & (i < m) & (j < m)])
    return solve_form(problem.form, start={problem.pairs: np.divmod(pairs, m)})
