"""The exact solver for linear and convex quadratic programs, on plain sparse matrices.

Floats guess which constraints are active, and an exact linear system gives the point of that guess. If the point is
not optimal, the program is magnified around it and the floats guess again. When that stops helping, exact pivots
finish. Where there seems to be no optimum, two linear programs decide whether that is so, and give the witness.
"""

import numpy as np

from symcert.errors import SymcertError
from symcert.exact.column import Column
from symcert.model.linear import zeros
from symcert.solvers.algebra.magnitudes import exactly, in_integers
from symcert.solvers.sparse import witnesses
from symcert.solvers.sparse.floats import Balanced
from symcert.solvers.sparse.interior import Interior
from symcert.solvers.sparse.optimum import find_optimum
from symcert.solvers.sparse.program import Answer, Point, QuadraticProgram

__all__ = ["Answer", "QuadraticProgram", "roughly", "solve"]

READABLE_INTEGER = 10**6


def roughly(program: QuadraticProgram) -> Column | None:
    """Values near an optimum and well inside the set of all optima, or None if there seems to be none."""
    guess = Interior(Balanced(program)).first(program.point(zeros(program.n), zeros(program.m)))
    return guess.near.x[: program.n] if guess.convincing and guess.near else None


def solve(program: QuadraticProgram, central: bool = False) -> Answer:
    """The exact answer, which nothing has checked. Raises UndecidedError if its numbers would not fit in memory.

    A linear program gets a vertex, unless a `central` optimum is preferred.
    """
    balanced, n = Balanced(program), program.n
    point = find_optimum(balanced, zeros(n), known_to_exist=False, central=central)
    if point is None:  # floats saw no optimum: is anything feasible, and then is there a ray?
        units = exactly(np.ones(n + program.m), balanced.value_units, places=0)
        relaxed = _sure_optimum(witnesses.least_violation(program, units))
        if relaxed.x[n] != 0:
            return Answer("infeasible", multipliers=_normalised(witnesses.conflict(program, -relaxed.y[n + 1 :])))
        feasible, ray = relaxed.x[:n], _sure_optimum(witnesses.steepest_ray(program, units)).x[:n]
        if (program.linear * ray).total() != 0:
            return Answer("unbounded", values=feasible, ray=_normalised(ray))
        point = _sure_optimum(program, feasible)
    return Answer("optimal", point.x[:n], -point.y[n:])


def _sure_optimum(program: QuadraticProgram, start: Column | None = None) -> Point:
    point = find_optimum(Balanced(program), zeros(program.n) if start is None else start, known_to_exist=True)
    if point is None:
        raise SymcertError("the pivots found no optimum of a program that has one")
    return point


def _normalised(direction: Column) -> Column:
    """Its multiple in short integers if there is one, and otherwise the one whose largest entry is 1 in size."""
    whole = in_integers(direction)
    largest = int(abs(whole.tops).max())
    return whole if largest < READABLE_INTEGER else Column(whole.tops, [largest])
