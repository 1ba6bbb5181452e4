"""Convex and concave least squares in any dimension: a search in floats, finished in exact arithmetic.

The heights are the projection of the responses onto the cone of the Jensen inequalities (6), here called cuts.
`search` guesses which cuts are active. `active_set` solves for that guess exactly, and corrects it until the exact
lower `hull` passes through every point. The faces of that hull are the slopes.
"""

from collections.abc import Callable

import numpy as np
from flint import fmpq

from symcert.exact.column import Column, Index
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.solvers.planes.active_set import Fit, minimise
from symcert.solvers.planes.integers import python_integers, whole
from symcert.solvers.planes.search import Hint, search
from symcert.solvers.planes.sites import Sketch, arrange


def solve(problem: Regression, guess: Callable[[Sketch], Hint] = search) -> Solution:
    """The exact optimum of a regression without parameters, with slopes and pairwise multipliers; not yet checked.

    The heights are the same whatever `guess` suggests.
    """
    points, sign = problem.points, problem.sign
    m = len(points.y)
    x, scales = zip(*map(whole, points.x))
    weights, weight_scale = whole(points.weights)
    varying = [k for k, column in enumerate(x) if (column != column[0]).any()]
    vectors = [np.column_stack([np.ones(m, object), *(python_integers(x[k]) for k in varying)])]
    fixed = []
    for place, k in enumerate(varying, 1):
        for side, bound in ((-1, problem.slope_min[k]), (1, problem.slope_max[k])):
            if bound is not None:
                vectors.append(sign * side * np.eye(1, len(varying) + 1, place, object))
                fixed.append(side * bound / scales[k])
    y = Column.joined(points.y * sign, Column.of(fixed))
    sites, sketch, kept = arrange(np.vstack(vectors), y, python_integers(weights))
    fit, planes = minimise(sites, guess(sketch), sketch.unit)
    slopes = [Column.of([_nearest_zero(*bounds)] * m) for bounds in zip(problem.slope_min, problem.slope_max)]
    for place, plane in zip(kept[1:], planes[1:]):
        slopes[varying[place - 1]] = plane * (sign * scales[varying[place - 1]])
    pairs, flow = _lifted(fit, m)
    return Solution(fit.heights[:m] * sign, tuple(slopes), pairs, flow * fmpq(1, weight_scale))


def _nearest_zero(lower: fmpq | None, upper: fmpq | None) -> fmpq:
    """The slope along a coordinate of which the inputs say nothing."""
    return fmpq(0) + max(lower or 0, 0) + min(upper or 0, 0)


def _lifted(fit: Fit, m: int) -> tuple[tuple[Index, Index], Column]:
    """A cut with multiplier μ lifts to λ_ij = μ α_j, and lifts add. What goes to rays is the residue of (9)."""
    centres, sites, terms = fit.cuts.terms(fit.multipliers)
    edge = (sites < m) & (sites != centres)
    pairs, which = np.unique(m * centres[edge] + sites[edge], return_inverse=True)
    return np.divmod(pairs, m), -terms[edge].sum_by(which, len(pairs))
