"""Sparse matrices and bases, in and out of HiGHS."""

import highspy
import numpy as np
from highspy import HighsBasisStatus as Status
from scipy import sparse

from symcert.errors import SymcertError
from symcert.exact.column import Array

type Limits = tuple[Array, Array]
"""Lower and upper ones."""
LARGEST = 1e14
"""HiGHS refuses a matrix with an entry of 1e15."""
SMALLEST = 1e-12
"""It drops entries of up to this size, which is the least that can be set."""


def loaded(matrix: sparse.csc_array, costs: Array, of_columns: Limits, of_rows: Limits) -> highspy.Highs:
    """A silent solver with the program: minimise costs·v, with v and matrix v within their limits."""
    solver, (height, width) = highspy.Highs(), matrix.shape
    solver.silent()
    set_options(solver, small_matrix_value=SMALLEST)
    by_column, minimise = int(highspy.MatrixFormat.kColwise), int(highspy.ObjSense.kMinimize)
    sizes, entries = (width, height, matrix.nnz), (matrix.indptr, matrix.indices, matrix.data.clip(-LARGEST, LARGEST))
    offset, continuous = 0.0, np.zeros(width, np.int32)
    status = solver.passModel(*sizes, by_column, minimise, offset, costs, *of_columns, *of_rows, *entries, continuous)
    _require_accepted(status, "the program")
    return solver


def set_options(solver: highspy.Highs, **options: float | str) -> None:
    """Never set `threads`: HiGHS keeps one pool of them, and will not run if another caller has sized it otherwise."""
    for name, value in options.items():
        _require_accepted(solver.setOptionValue(name, value), f"the option {name} = {value}")


def _require_accepted(status: highspy.HighsStatus, what: str) -> None:
    """HiGHS raises nothing. It returns a status, and goes on without what it refused."""
    if status == highspy.HighsStatus.kError:
        raise SymcertError(f"HiGHS refused {what}")


def set_sides(solver: highspy.Highs, of_columns: Array, of_rows: Array) -> None:
    """Start from a basis: −1 at a lower limit, 1 at an upper one, 0 if basic. HiGHS repairs one that is singular."""
    basis, status = highspy.HighsBasis(), {-1: Status.kLower, 0: Status.kBasic, 1: Status.kUpper}
    basis.col_status = [status[side] for side in of_columns.tolist()]
    basis.row_status = [status[side] for side in of_rows.tolist()]
    basis.alien = True
    solver.setBasis(basis)


def sides(solver: highspy.Highs) -> tuple[Array, Array]:
    """Its basis in the same terms. If it has none, all rows are basic. A free variable that is held counts as −1."""
    basis = solver.getBasis()
    if not basis.valid:
        return np.full(solver.getNumCol(), -1), np.zeros(solver.getNumRow(), int)
    return _sides(basis.col_status), _sides(basis.row_status)


def _sides(statuses: list[Status]) -> Array:
    codes = np.fromiter(map(int, statuses), int, len(statuses))
    return np.select([codes == Status.kBasic.value, codes == Status.kUpper.value], [0, 1], -1)
