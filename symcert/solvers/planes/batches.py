"""Exact linear algebra on very many small integer matrices at once."""

from typing import Any

import numpy as np

from symcert.exact.column import Array


def times(rows: Array, matrices: Array) -> Array:
    """Each row times its own matrix."""
    return np.asarray(np.einsum("ni,nij->nj", rows, matrices))


def pivot(tables: Array, row: Array, column: int, previous: Any) -> Array:
    """One fraction-free change of basis (Bareiss) in a table of vectors, or in a stack of tables.

    The vector `row` replaces basis vector `column`. Coordinates go in multiplied by the `previous` pivot, and
    come out multiplied by this one.
    """
    result: Array = (tables * row[..., column, None] - tables[..., column, None] * row) // previous
    result[..., column] = tables[..., column]
    return result


def inverses(vectors: Array, bases: Array) -> tuple[Array, Array]:
    """For each basis, |det| times the inverse of the matrix with those rows, and |det|, which may be 0."""
    count, size = bases.shape
    # By Hadamard's bound on the minors, a difference of products of two of them then fits in a machine word.
    kind = np.int64 if 2 * size**size * (abs(vectors).max(axis=0) ** 2).prod() < 2**63 else object
    tables = np.concatenate([vectors.astype(kind)[bases], np.tile(np.eye(size, dtype=kind), (count, 1, 1))], axis=1)
    each, scale, regular = np.arange(count), np.ones((count, 1, 1), kind), np.ones(count, bool)
    for k in range(size):
        other = k + (tables[:, k, k:] != 0).argmax(axis=1)
        tables[each, :, k], tables[each, :, other] = tables[each, :, other], tables[each, :, k].copy()
        regular &= tables[:, k, k] != 0
        tables[~regular] = 1
        tables, scale = pivot(tables, tables[:, k, None], k, scale), tables[:, k, k, None, None]
    return tables[:, size:] * np.sign(scale), abs(scale[:, 0, 0]) * regular
