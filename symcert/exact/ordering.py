"""The order of the numbers in a column."""

import numpy as np

from symcert.exact import arrays
from symcert.exact.arrays import Array, Index, changes, distinct
from symcert.exact.column import Column

BLOCK = 1024
"""So many points are compared at a time with all the others, as the bits of a few machine words."""


def ranks(column: Column) -> Index:
    """Each entry's place among the distinct entries.

    >>> ranks(Column([1, 1, 2], [2, 3, 4])).tolist()
    [1, 0, 1]
    """
    if (found := _by_floats(column)) is None:
        return distinct(column.scaled()[0])[1]
    order, _, is_new = found
    places = np.empty(len(column), np.intp)
    places[order] = np.cumsum(is_new) - 1
    return places


def tally(column: Column) -> tuple[Column, Column]:
    """The distinct entries in increasing order, and how often each occurs."""
    if (found := _by_floats(column)) is None:
        tops, scale = column.scaled()
        tops = arrays.in_order(tops)
        in_order, is_new = Column.unscaled(tops, scale), changes(tops)
    else:
        _, in_order, is_new = found
    edges = np.flatnonzero(np.append(is_new, True))
    return in_order[edges[:-1]], Column(np.diff(edges))


def _by_floats(column: Column) -> tuple[Index, Column, Array] | None:
    """The order of the entries, the entries in that order, and whether each then differs from the one before.

    This is for short numbers whose common denominator would make them long, such as floats read as decimals. Floats
    only propose the order. It is returned if the exact differences between neighbours confirm it.
    """
    if len(column.bottoms) == 1 or column.tops.dtype != np.int64 or column.bottoms.max() >= 2**1000:
        return None
    order = np.argsort(column.tops / column.bottoms.astype(float).take(column.which))
    in_order = column[order]
    steps = (in_order[1:] - in_order[:-1]).signs()
    return None if (steps < 0).any() else (order, in_order, np.append(True, steps > 0))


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
