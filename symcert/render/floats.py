"""Exact numbers as the nearest floats, for figures and for tables that other programs read."""

import math

import numpy as np

from symcert.exact.column import Array, Column
from symcert.exact.extended import Extended

_EXACT = 2**53
"""Integers up to this size are floats, so one division of two of them rounds correctly."""


def nearest_floats(column: Column) -> Array:
    """A number beyond the range of floats is an infinity."""
    tops, bottoms = column.tops, column.bottoms[column.which]
    if tops.dtype == bottoms.dtype == np.int64 and max(np.abs(tops).max(initial=0), bottoms.max(initial=0)) <= _EXACT:
        return np.asarray(tops / bottoms)
    return np.array([_quotient(int(top), int(bottom)) for top, bottom in zip(tops.tolist(), bottoms.tolist())], float)


def extended_floats(values: Extended) -> Array:
    return np.where(values.infinite == 0, nearest_floats(values.finite), np.copysign(np.inf, values.infinite))


def _quotient(top: int, bottom: int) -> float:
    try:
        return top / bottom
    except OverflowError:
        return math.inf if top > 0 else -math.inf
