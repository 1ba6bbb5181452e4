"""From exact columns to floats, and from floats or long fractions to short decimals."""

import math
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact import arrays
from symcert.exact.column import Array, Column
from symcert.exact.sparse import Matrix
from symcert.solvers.scaling import over_one_denominator

PRECISION = 1e-14
"""Short numbers are rounded to this share of their typical size. That costs a gap about as much as floats do anyway."""
_POWER = 300
"""Ten to a power much greater than this is no float."""


def is_moderate(*sizes: float) -> bool:
    """Whether some positive sizes are so far inside the range of floats that products of a few of them are too."""
    return all(1e-100 < size < 1e100 for size in sizes)


def to_float(value: Any) -> float:
    """An exact number, which is infinite if it is beyond the range of floats."""
    return _quotient(value.numerator, value.denominator)


def to_floats(column: Column) -> Array:
    """The entries to about 16 digits. One that is beyond the range of floats is infinite."""
    try:
        floats, bottoms = column.tops.astype(float), column.bottoms.astype(float)
    except OverflowError, TypeError:
        return np.fromiter(map(_quotient, column.tops.tolist(), column.bottoms[column.which].tolist()), float)
    floats /= bottoms if len(bottoms) == 1 else bottoms.take(column.which)
    return floats


def to_sparse_floats(matrix: Matrix) -> Any:
    """The matrix as one of SciPy's."""
    from scipy.sparse import csr_array

    return csr_array((to_floats(matrix.entries), (matrix.rows, matrix.columns)), (matrix.height, matrix.width))


def _quotient(top: Any, bottom: Any) -> float:
    try:
        return int(top.numerator) / int(top.denominator * bottom)
    except OverflowError:
        return math.inf if top > 0 else -math.inf


def places_for(precision: float) -> int:
    """The number of decimal places whose last is worth at most `precision`. It is negative for tens and more."""
    return -math.floor(math.log10(precision))


def short(floats: Array, places: int) -> Column:
    """Finite floats, rounded to so many decimal places. Rounding never reverses the order of two of them."""
    first = int(np.clip(places, -_POWER, _POWER))
    digits = np.rint(floats * 10.0**first * 10.0 ** (places - first))
    fits = np.abs(digits).max(initial=0) < 2**62
    return Column(digits.astype(np.int64) if fits else map(int, digits.tolist())) * fmpq(10) ** -places


def shortened(numerators: Column, denominators: Column, places: int) -> Column:
    """Quotients by positive numbers, rounded down to so many decimal places."""
    (tops, top_scale), (bottoms, bottom_scale) = (over_one_denominator(c).scaled() for c in (numerators, denominators))
    factor = fmpq(10) ** places * bottom_scale / top_scale
    tops, bottoms = (arrays.times(a, Column([b]).tops) for a, b in ((tops, factor.p), (bottoms, factor.q)))
    return Column(arrays.narrowed(tops // bottoms)) * fmpq(10) ** -places
