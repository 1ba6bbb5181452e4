"""The factorisation that each step of the search needs, by the method that suits its size and density."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
import qdldl
from scipy import linalg, sparse

from symcert.exact.column import Array, Index
from symcert.progress import native_call
from symcert.solvers.planes.dissection import Dissected, leaves

type Solver = Callable[[Array], Array]

_SMALL = 250
"""Up to so many unknowns, even building a sparse matrix takes longer than factorising a dense one."""
_DENSE_SHARE, _DENSE_SIZE = 1 / 36, 4000
"""With a greater share of its entries present, the factor is full enough for LAPACK to win, up to that size."""
_MANY_ENTRIES = 60_000
"""From so many, the dense blocks of a dissection make up for their bookkeeping. Below, QDLDL is the quicker."""


class Cholesky:
    """`positions` has a row for each unknown, with its place in space."""

    def __init__(self, positions: Array) -> None:
        self.leaves = leaves(positions)

    def factorise(self, weights: Array, sites: Index, coefficients: Array, stiffness: Array) -> Solver:
        """The solver of W + Aᵀ diag(stiffness) A, with a row of A per cut. Raises FloatingPointError at a zero pivot.

        If rounding has made a pivot negative, only QDLDL goes on.
        """
        m = len(weights)
        roots = np.where(sites < m, coefficients * np.sqrt(stiffness)[:, None], 0)
        if m <= _SMALL:
            with suppress(FloatingPointError):
                return _densely(_small_system(weights, sites % m, roots))
        system = _sparse_system(weights, sites, roots)
        with suppress(FloatingPointError):
            if _SMALL < m <= _DENSE_SIZE and system.nnz > _DENSE_SHARE * m * m:
                return _densely(system.toarray("F"))
            if m > _SMALL and system.nnz > _MANY_ENTRIES:
                return Dissected(system, self.leaves).solve
        try:
            with native_call():
                solve: Solver = qdldl.Solver(_upper(system), upper=True).solve
        except RuntimeError as error:
            raise FloatingPointError from error
        return solve


def _sparse_system(weights: Array, sites: Index, roots: Array) -> sparse.csc_array:
    m, used = len(weights), roots != 0
    starts = np.cumsum(np.concatenate([[0], used.sum(axis=1), np.ones(m, np.intp)]))
    entries, columns = np.append(roots[used], np.sqrt(weights)), np.append(sites[used], np.arange(m))
    root = sparse.csr_array((entries, columns, starts), (len(sites) + m, m))
    return root.T @ root


def _upper(system: sparse.csc_array) -> sparse.csc_matrix:
    kept = system.indices <= np.repeat(np.arange(system.shape[0]), np.diff(system.indptr))
    starts = np.append(0, np.cumsum(kept))[system.indptr]
    return sparse.csc_matrix((system.data[kept], system.indices[kept], starts), system.shape)


def _small_system(weights: Array, sites: Index, roots: Array) -> Array:
    m = len(weights)
    places, products = sites[:, :, None] * m + sites[:, None, :], roots[:, :, None] * roots[:, None, :]
    return np.asarray(np.bincount(places.ravel(), products.ravel(), m * m).reshape(m, m) + np.diag(weights)).T


def _densely(system: Array) -> Solver:
    factor, failed = linalg.lapack.dpotrf(system, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise FloatingPointError

    def solve(right: Array) -> Array:
        halfway = linalg.blas.dtrsv(factor, right, lower=True)
        return np.asarray(linalg.blas.dtrsv(factor, halfway, lower=True, trans=1))

    return solve
