"""Which part of a sparse matrix floats can solve, and how accurately."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import maximum_flow
from scipy.sparse.linalg import splu

from symcert import progress
from symcert.exact.column import Index
from symcert.solvers.algebra import highs

SPARE_BITS = 3
"""By which a solution in floats must be more accurate than a digit of the lifting is long."""
MOST_REPAIRS = 40
"""Each costs two factorisations. HiGHS is rarely wrong about more than a few pivots."""


def solvable_part(matrix: sparse.csc_array, whole: bool) -> tuple[Index, Index, int]:
    """The rows and columns of a largest part that seems nonsingular, and the bits of the digits that floats get right.

    There are no such bits if none is found, or if the `whole` matrix is asked for and is too ill-conditioned.
    """
    height, width = matrix.shape
    bits = _digit_bits(matrix) if height == width else 0
    if bits or whole:
        return np.arange(height), np.arange(width), bits
    rows, columns = _pivots(matrix)
    random = np.random.default_rng(0)
    for _ in range(MOST_REPAIRS):
        part = sparse.csc_array(matrix[rows][:, columns])
        if bits := _digit_bits(part):
            break
        # Some pivot was mere rounding error. Solutions are then nearly null vectors, which show a row and a column that
        # depend on the others. The noise keeps a pivot from being exactly zero.
        part.data *= 1 + 1e-15 * random.standard_normal(part.nnz)
        if (factors := _factorised(part)) is None:
            break
        right = random.standard_normal(len(rows))
        rows = np.delete(rows, abs(factors.solve(right, "T")).argmax())
        columns = np.delete(columns, abs(factors.solve(right)).argmax())
    return rows, columns, bits


def _pivots(matrix: sparse.csc_array) -> tuple[Index, Index]:
    """Told that every column is basic, HiGHS keeps those for which its factorisation finds a pivot."""
    height, width = matrix.shape
    solver = highs.loaded(matrix, np.zeros(width), (np.zeros(width),) * 2, (np.zeros(height),) * 2)
    highs.set_sides(solver, np.zeros(width, int), np.full(height, -1))
    of_columns, of_rows = highs.sides(solver)
    return np.flatnonzero(of_rows != 0), np.flatnonzero(of_columns == 0)


def _digit_bits(matrix: sparse.csc_array) -> int:
    """The longest digits, of 24, 16 or 8 bits, that floats get right in some known solutions. 0 if they get none."""
    if (factors := _factorised(matrix)) is None:
        return 0
    known = np.random.default_rng(0).uniform(-1, 1, (matrix.shape[0], 3))
    found = np.array([factors.solve(matrix @ known), factors.solve(matrix.T @ known, "T")])
    error = abs(found - known).max()
    return next((bits for bits in (24, 16, 8) if error < 2.0 ** -(bits + SPARE_BITS)), 0)


def _factorised(matrix: sparse.csc_array) -> Any:
    """SuperLU's factors, or None for a matrix that is singular by its pattern or has a pivot of exactly zero."""
    if not matrix.nnz or _structural_rank(matrix) < matrix.shape[0]:
        return None  # SuperLU would print errors
    try:
        with progress.native_call():
            return splu(matrix, relax=1)
    except RuntimeError:
        return None


def _structural_rank(matrix: sparse.csc_array) -> int:
    """The most entries in distinct rows and columns, as a flow. SciPy's `structural_rank` is slow on a grid."""
    size, (rows, columns) = matrix.shape[0], matrix.nonzero()
    every, source, sink = np.arange(size), 2 * size, 2 * size + 1
    tails = np.concatenate([np.full(size, source), rows, size + every]).astype(np.int32)
    heads = np.concatenate([every, size + columns, np.full(size, sink)]).astype(np.int32)
    network = sparse.csr_array((np.ones(len(tails), np.int32), (tails, heads)), (sink + 1, sink + 1))
    return int(maximum_flow(network, source, sink).flow_value)
