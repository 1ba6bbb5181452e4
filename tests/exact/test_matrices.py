"""Sparse matrices, against NumPy's dense ones."""

import numpy as np

from symcert.exact.sparse import Matrix

A = np.array([[1, 0, 2], [0, 0, -3]])


def sparse(array):
    return Matrix.of([{c: entry for c, entry in enumerate(row) if entry} for row in array.tolist()], array.shape[1])


def dense(matrix):
    return [row.values() for row in matrix.dense()]


def test_entries_that_are_not_listed_are_zero():
    assert dense(sparse(A)) == dense(Matrix.stacked(sparse(A))) == A.tolist()


def test_a_multiple():
    assert dense(sparse(A).scaled(2)) == (2 * A).tolist()
