"""The solver for cvxpy, and what it assumes of the data that cvxpy hands over. Answers are worked by hand."""

from fractions import Fraction

import cvxpy as cp
import numpy as np
import pytest

from symcert.cvxpy import Exact


def test_values_and_the_signs_of_duals():
    x = cp.Variable(2, nonneg=True)
    constraints = [x[0] + 2 * x[1] == 1, x[0] <= 0.1]
    problem = cp.Problem(cp.Maximize(7 - cp.sum_squares(x)), constraints)
    problem.solve(solver=Exact())
    assert [*x.value, *(c.dual_value for c in constraints)] == [0.1, 0.45, -0.45, 0.25]
    assert problem.solver_stats.extra_stats["certificate"].loss == Fraction("0.2125") - 7


def test_outcomes():
    x = cp.Variable(2, nonneg=True)
    for status, objective, more in ("infeasible", 0, [x[0] <= -1]), ("unbounded", -x[1], []):
        problem = cp.Problem(cp.Minimize(objective), [x[0] <= 1, *more])
        problem.solve(solver=Exact())
        assert problem.status == status


def test_both_triangles_bounds_infinite_sides_and_new_values_of_parameters():
    """With y at its bound 1, 2x² + 2xy + 2y² − c x is least at x = (c − 2)/4."""
    v, c = cp.Variable(2, bounds=[np.array([-np.inf, 1]), np.array([9, 9])]), cp.Parameter()
    problem = cp.Problem(cp.Minimize(cp.quad_form(v, np.array([[2, 1], [1, 2]])) - c * v[0] + c), [v <= np.inf])
    for c.value, x, least in (6, 1, 6), (-2, -1, -2):
        assert (problem.solve(solver=Exact()), v.value.tolist()) == (least, [x, 1])


@pytest.mark.parametrize(
    ("objective", "options"),
    [(cp.norm(cp.Variable(2)), {}), (cp.abs(cp.Variable(integer=True) - 0.5), {}), (cp.Variable() ** 2, {"eps": 1})],
)
def test_cones_integers_and_options_are_refused(objective, options):
    with pytest.raises(cp.SolverError):
        cp.Problem(cp.Minimize(objective)).solve(solver=Exact(), **options)
