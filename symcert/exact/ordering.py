"""The order of the numbers in a column."""

import numpy as np

from symcert.exact import arrays
from symcert.exact.arrays import Array, Index, changes, distinct
from symcert.exact.column import Column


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
