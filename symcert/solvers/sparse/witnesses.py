"""Two linear programs that always have an optimum, and which show whether another program has one.

`units` has a natural size for each coordinate of that program, so that these two are as well scaled as it can be.
"""

import numpy as np

from symcert.exact.bounds import Bounds, only_where
from symcert.exact.column import Column
from symcert.exact.sparse import Matrix
from symcert.exact.values import ZERO
from symcert.model.linear import zeros
from symcert.solvers.sparse.program import QuadraticProgram


def least_violation(program: QuadraticProgram, units: Column) -> QuadraticProgram:
    """Minimise t >= 0, a last variable, such that no row is violated by more than t units.

    An equality gives a second row, of the other sign, after all the others. If t > 0 then the multipliers show that the
    program is infeasible. Those of a basis are a vertex of all that do, so no constraint that they use can be left out
    of the conflict (Gleeson and Ryan).
    """
    n, equal = program.n, np.flatnonzero(program.equalities)
    rows = Matrix.stacked(program.matrix, program.matrix.taken(equal).scaled(-1))
    of_t = np.arange(rows.height), np.full(rows.height, n), -Column.joined(units[n:], units[n + equal])
    return QuadraticProgram(
        hessian=Matrix.zero(n + 1, n + 1),
        linear=Column.joined(zeros(n), Column([1])),
        matrix=Matrix.assembled([(rows.rows, rows.columns, rows.entries), of_t], rows.height, n + 1),
        constants=Column.joined(program.constants, -program.constants[equal]).unified(),
        equalities=np.zeros(rows.height, bool),
        bounds=Bounds.joined(program.bounds, Bounds.of([ZERO], [None])),
    )


def conflict(program: QuadraticProgram, multipliers: Column) -> Column:
    """Those of `least_violation`, on the program's own rows."""
    rows = np.append(np.arange(program.m), np.flatnonzero(program.equalities))
    return Column.joined(multipliers[: program.m], -multipliers[program.m :]).sum_by(rows, program.m)


def steepest_ray(program: QuadraticProgram, units: Column) -> QuadraticProgram:
    """Minimise costs·r over the directions r, of at most a unit, that no constraint stops and that do not curve."""
    n, bounds, curved = program.n, program.bounds, program.hessian.taken(np.unique(program.hessian.rows))
    present = np.ones(n, bool)
    low, high = only_where(~bounds.has_low, -units[:n]), only_where(~bounds.has_high, units[:n])
    return QuadraticProgram(
        hessian=Matrix.zero(n, n),
        linear=program.linear,
        matrix=Matrix.stacked(program.matrix, curved),
        constants=zeros(program.m + curved.height),
        equalities=np.append(program.equalities, np.ones(curved.height, bool)),
        bounds=Bounds(low, high, present, present),
    )
