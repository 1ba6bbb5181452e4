"""A search in floats for what shows that a symmetric matrix is semidefinite, or that it is not."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import eigh
from scipy.linalg.lapack import dpstrf

from symcert import progress
from symcert.exact import limits
from symcert.exact.column import Array, Column, Index, dot
from symcert.exact.sparse import Matrix
from symcert.kernel.sparse_semidefinite import Squares
from symcert.solvers.algebra.magnitudes import Magnitudes, exactly, in_integers

NEGLIGIBLE = 1e-11
"""Beside a diagonal of about 1, a smaller pivot or eigenvalue may be rounding error."""
FLATTEST = 8
"""Directions without curvature in floats that are looked at exactly. Rounding error is seldom convex in so many."""
INVERSE_ITERATIONS = 12
"""Enough to find the least eigenvalue within a factor of 2, as a rule."""


def squares_or_direction(hessian: Matrix) -> Squares | Column | None:
    """For a matrix without zero rows. None leaves the question to exact elimination."""
    n, sizes = hessian.width, Magnitudes.of(hessian.entries)
    diagonal, shifts = hessian.rows == hessian.columns, np.zeros(n, np.int64)
    if np.count_nonzero(sizes.mantissas[diagonal] > 0) < n:
        return _two_variables(hessian)
    shifts[hessian.rows[diagonal]] = -(sizes.exponents[diagonal] // 2)
    floats = sizes.floats(shifts[hessian.rows] + shifts[hessian.columns])
    if abs(floats).max() > 2:  # more than the diagonal allows, and perhaps too large for floats
        k = abs(floats).argmax()
        direction = np.zeros(n)
        direction[[hessian.rows[k], hessian.columns[k]]] = 1, -np.sign(floats[k])
        return in_integers(exactly(direction, shifts, 0))
    balanced, kept = sparse.csc_array((floats, (hessian.rows, hessian.columns)), (n, n)), np.arange(n)
    with progress.native_call():
        root = _root(balanced)
        if root is None and n <= limits.DENSE_RANK:
            least, vectors = eigh(balanced.toarray(), subset_by_index=[0, min(n, FLATTEST) - 1])
            if least[0] < -NEGLIGIBLE:
                return in_integers(exactly(_shortened(vectors[:, 0], balanced, least[0]), shifts, 0))
            if (slight := _among_flat(hessian, vectors[:, least < NEGLIGIBLE], shifts)) is not None:
                return slight
            kept = _independent(balanced)
            root = _root(sparse.csc_array(balanced[kept][:, kept]))
    if root is None:
        return None
    factor, spare = root
    bits = min(int(np.log2(len(kept) / spare)) + 4, 56)  # so that rounding costs each row less than is to spare
    entries = Column(np.rint(np.ldexp(factor.data, bits)).astype(np.int64))
    whole = Matrix(len(kept), len(kept), factor.row.astype(np.intp), factor.col.astype(np.intp), entries)
    return Squares(kept, exactly(np.ones(len(kept)), shifts[kept] + bits, 0), whole)


def _shortened(vector: Array, matrix: sparse.csc_array, eigenvalue: float) -> Array:
    """A multiple of an eigenvector, rounded to the shortest integers that keep half of its negative curvature."""
    for bits in range(52):
        rounded = np.rint(np.ldexp(vector / vector[abs(vector).argmax()], bits))
        if rounded @ (matrix @ rounded) < eigenvalue / 2 * (rounded @ rounded):
            break
    return np.asarray(rounded)


def _among_flat(hessian: Matrix, vectors: Array, shifts: Array) -> Column | None:
    """A direction of negative curvature too slight for floats, as a matrix of low rank has once it is rounded.

    The errors of near null vectors change their exact products under H only to second order.
    """
    basis = [exactly(vector, shifts) for vector in vectors.T]
    images = [hessian @ vector for vector in basis]
    products = Magnitudes.of(Column.of((vector * image).total() for vector in basis for image in images))
    if not products.mantissas.any():
        return None
    floats = products.floats(-products.exponents[products.mantissas != 0].max())
    least, mixtures = eigh(floats.reshape(len(basis), -1))
    if least[0] > -NEGLIGIBLE:
        return None
    direction: Column = dot(basis, exactly(mixtures[:, 0], np.zeros(len(basis), np.int64)).values())
    return direction


def _root(matrix: sparse.csc_array) -> tuple[Any, float] | None:
    """B and ε > 0 with matrix = B Bᵀ + ε I, roughly, if the matrix is clearly positive definite."""
    if (solver := _factorised(matrix)) is None:
        return None
    vector = np.random.default_rng(0).standard_normal(matrix.shape[0])
    for _ in range(INVERSE_ITERATIONS):
        vector = solver.solve(vector / np.linalg.norm(vector))
    spare = float(1 / np.linalg.norm(vector)) / 4
    if not spare > NEGLIGIBLE / 100:
        return None
    identity = sparse.eye_array(matrix.shape[0])
    if (solver := _factorised(matrix - spare * identity)) is None:
        return None
    lower, pivots, order = solver.factors()
    factor = sparse.coo_array((lower + identity) @ sparse.diags_array(np.sqrt(pivots)))
    return sparse.coo_array((factor.data, (order[factor.row], factor.col)), factor.shape), spare


def _factorised(matrix: sparse.csc_array) -> Any:
    """None unless all its pivots are positive."""
    import qdldl

    try:
        solver = qdldl.Solver(sparse.csc_matrix(matrix))
    except RuntimeError, ValueError:
        return None
    return solver if solver.factors()[1].min() > NEGLIGIBLE / 100 else None


def _independent(matrix: sparse.csc_array) -> Index:
    """The rows that Cholesky's method takes, with the largest pivot first, before the rest is negligible."""
    _, order, rank, _ = dpstrf(matrix.toarray(), tol=NEGLIGIBLE)
    return np.sort(np.asarray(order[:rank], np.intp) - 1)


def _two_variables(hessian: Matrix) -> Column:
    """A direction in a row whose diagonal entry is not positive, and in one other if it is zero."""
    rows: Any = hessian.by_row()
    i = next(i for i, row in enumerate(rows) if row.get(i, 0) <= 0)
    direction: dict[int, Any] = {i: 1}
    if i not in rows[i]:
        j, entry = next(iter(rows[i].items()))
        direction = {i: -(abs(rows[j].get(j, 0)) + abs(entry)) / entry, j: 1}
    return Column.of(direction.get(k, 0) for k in range(hessian.width))
