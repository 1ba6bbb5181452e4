"""Convex and concave regression in one dimension."""

import numpy as np
from flint import fmpq

from symcert.exact.bounds import clipped
from symcert.exact.column import Column
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.solvers.line import least_squares
from symcert.solvers.line.points import Line


def solve(problem: Regression, gap: fmpq | None = None) -> Solution:
    """The optimum, or a fit within the gap. Plain least squares has a search of its own, which is quicker."""
    line = Line.of(problem)
    if problem.is_plain and problem.m > 1:
        return least_squares.solve(problem, line, gap)
    from symcert.solvers import restricted
    from symcert.solvers.isotonic.blocks import Blocks
    from symcert.solvers.isotonic.transport import Order
    from symcert.solvers.line.knots import Knots
    from symcert.solvers.line.rays import Rays

    if problem.constant_returns:
        return restricted.solve(problem, Rays(line), gap)
    if problem.m > 1:
        return restricted.solve(problem, Knots.even(line), gap)
    one_point = restricted.solve(problem, Blocks.grid(Order(np.zeros((1, 1), np.intp))), None)
    return one_point.changed(slopes=line.restored(clipped(Column([0]), line.low, line.high)))
