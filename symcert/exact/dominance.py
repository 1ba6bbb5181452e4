"""Which points are at least as great as others in every coordinate. Each point is a column of an array of integers."""

import numpy as np

from symcert.exact.arrays import Array

BLOCK = 1024
"""So many points are compared at a time with all the others, as the bits of a few machine words."""


def is_dominated(queries: Array, points: Array) -> Array:
    """For each column of `queries`, whether some column of `points` is at least as great in every row."""
    found = np.zeros(queries.shape[1], bool)
    points = points[:, np.argsort(points[-1])]  # so that the last coordinate alone spares many queries a block
    for start in range(0, points.shape[1], BLOCK):
        block = points[:, start : start + BLOCK]
        asked = np.flatnonzero((queries <= block.max(axis=1, keepdims=True)).all(axis=0))
        found[asked] |= at_least_as_great(queries[:, asked], block).any(axis=1)
    return found


def at_least_as_great(queries: Array, block: Array) -> Array:
    """For each column of `queries`, the set of the block's columns that are at least as great in every row.

    A set is a row of words, in which point k is bit k % 64 of word k // 64. The points that are great enough in one
    coordinate are a tail of their order in it, so a table has all such sets, and a query needs one from each table.
    """
    count = block.shape[1]
    words = (count + 63) // 64
    common = np.full((queries.shape[1], words), 2**64 - 1, np.uint64)
    for least, values in zip(queries, block, strict=True):
        order = np.argsort(values)
        tails = np.zeros((count + 1, words), np.uint64)
        tails[np.arange(count), order // 64] = np.uint64(1) << (order % 64).astype(np.uint64)
        tails = np.bitwise_or.accumulate(tails[::-1])[::-1]  # tails[k] holds the points order[k:]
        common &= np.ascontiguousarray(tails).take(np.searchsorted(values[order], least), axis=0)
    return common
