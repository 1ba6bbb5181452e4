"""Guesses at the optimal basis of a linear program, from the simplex method of HiGHS."""

import highspy
import numpy as np
from scipy import sparse

from symcert.exact.bounds import only_where
from symcert.exact.column import Array, Column
from symcert.solvers.algebra import highs
from symcert.solvers.algebra.magnitudes import Magnitudes
from symcert.solvers.sparse.floats import Balanced, Guess, View
from symcert.solvers.sparse.program import Point, choose

TOLERANCE = 1e-9
"""At the default, 1e-7, more bases are not exactly optimal. Nearer to rounding error, the method stalls."""
HUGE = 1e12
"""A limit further away than this is dropped, and a larger price or violation capped, lest they drown the others."""
MOST_STEPS = 100
"""For each variable and row. HiGHS has no limit of its own, and as a rule takes fewer than 10."""
PRESOLVED = 5000
"""With fewer entries in the matrix, presolving as a rule takes longer than it saves."""


class Simplex:
    """Each guess after the first starts from the last basis, and magnifies what is wrong with its exact point."""

    def __init__(self, balanced: Balanced) -> None:
        self.balanced = balanced
        self.value_zoom = self.price_zoom = 0

    def first(self, start: Point) -> Guess:
        return _solved(self.balanced.around(start), None)

    def refined(self, last: Guess, point: Point) -> Guess | None:
        program = self.balanced.program
        limits, beyond = program.limits, program.beyond(point)
        excess = only_where(beyond != 0, point.x - choose(beyond < 0, limits.low, limits.high))
        wrong_prices = only_where(program.faults(point), point.y)
        self.value_zoom = _zoom(excess, self.balanced.value_units, self.value_zoom)
        self.price_zoom = _zoom(wrong_prices, self.balanced.price_units, self.price_zoom)
        return _solved(self.balanced.around(point, self.value_zoom, self.price_zoom), last.sides)


def _zoom(errors: Column, units: Array, last: int) -> int:
    """The magnification at which the largest error is about 1. With no errors it stays, so that none come back."""
    sizes = Magnitudes.of(errors)
    exponents = (sizes.exponents - units)[sizes.mantissas != 0]
    return -int(exponents.max()) if len(exponents) else last


def _solved(view: View, start: Array | None) -> Guess:
    """HiGHS has no costs on rows. So a row with a price becomes an equality, with a new column for its value."""
    m, n = view.matrix.shape
    low = np.where(view.low < -HUGE, -np.inf, np.minimum(view.low, HUGE))
    high = np.where(view.high > HUGE, np.inf, np.maximum(view.high, -HUGE))
    priced = np.flatnonzero((view.prices[n:] != 0) & (low[n:] != high[n:]))
    matrix, columns = view.matrix, np.append(np.arange(n), n + priced)
    if len(priced):
        matrix = sparse.hstack([matrix, -sparse.eye_array(m, format="csc")[:, priced]], "csc")
    row_low, row_high = low[n:].copy(), high[n:].copy()
    row_low[priced] = row_high[priced] = 0
    costs = np.clip(view.prices[columns], -HUGE, HUGE)
    solver = highs.loaded(matrix, costs, (low[columns], high[columns]), (row_low, row_high))
    highs.set_options(
        solver,
        primal_feasibility_tolerance=TOLERANCE,
        dual_feasibility_tolerance=TOLERANCE,
        simplex_iteration_limit=min(MOST_STEPS * (n + m), highspy.kHighsIInf),
    )
    if matrix.nnz < PRESOLVED:
        highs.set_options(solver, presolve="off")
    if start is not None:
        highs.set_sides(solver, start[columns], start[n:])
    solver.run()
    of_columns, of_rows = highs.sides(solver)
    of_rows[priced] = np.where(of_rows[priced] == 0, 0, of_columns[n:])
    return Guess(np.append(of_columns[:n], of_rows), solver.getModelStatus() == highspy.HighsModelStatus.kOptimal)
