"""Exact numbers of any size as floats, scaled by powers of two, and back."""

from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from flint import fmpz

from symcert.exact.column import Array, Column, Index, distinct
from symcert.solvers.scaling import integers

PASSES = 12
"""Of balancing rows against columns. Most of the gain comes in the first few."""
HUGE = 2.0**900
"""It leaves room in a float for the binary places that are kept."""


@dataclass(frozen=True, eq=False)
class Magnitudes:
    """The numbers mantissas × 2^exponents. A mantissa is 0, or between 1/2 and 1 in size."""

    mantissas: Array
    exponents: Array

    @staticmethod
    def of(column: Column) -> Magnitudes:
        (tops, above), (bottoms, below) = _split(column.tops), _split(column.bottoms)
        mantissas, exponents = np.frexp(tops / bottoms[column.which])
        return Magnitudes(mantissas, exponents + above - below[column.which])

    def floats(self, shift: Any = 0) -> Array:
        """The numbers times 2^shift. One that is too large for a float becomes 1e300 or so."""
        return np.asarray(np.ldexp(self.mantissas, np.clip(self.exponents + shift, -2000, 1000)))


def _split(integers: Array) -> tuple[Array, Array]:
    """The leading bits of each integer as a float, and the number of bits after them."""
    if integers.dtype != object:
        return integers.astype(float), np.zeros(len(integers), np.int64)
    dropped = [max(value.bit_length() - 62, 0) for value in integers.tolist()]
    leading = [int(value >> count) for value, count in zip(integers.tolist(), dropped)]
    return np.array(leading, float), np.array(dropped, np.int64)


def exactly(values: Array, shift: Array, places: int = 52) -> Column:
    """The floats, rounded to some binary places, times 2^shift. Those past ±HUGE count as that, and NaN as 0."""
    values = np.nan_to_num(values).clip(-HUGE, HUGE)
    tops = np.array([int(value) for value in np.rint(np.ldexp(values, places)).tolist()], object)
    least = min(int(shift.min(initial=0)) - places, 0)
    shifts, which = distinct(shift.astype(np.int64) - places - least)
    return Column((tops * np.array([1 << k for k in shifts.tolist()], object)[which]).tolist(), [1 << -least])


def in_integers(direction: Column) -> Column:
    """Its least positive multiple whose entries are integers."""
    tops, _ = integers(direction)
    return Column((tops // int(reduce(fmpz.gcd, tops.tolist(), fmpz(0)))).tolist())


def largest_by(groups: Index, exponents: Array, count: int) -> Array:
    """For each g below `count`, the largest of the exponents whose group is g, or 0 if there are none."""
    least = np.iinfo(np.int64).min
    largest = np.full(count, least)
    np.maximum.at(largest, groups, exponents)
    return np.where(largest == least, 0, largest)


def balanced(rows: Index, columns: Index, exponents: Array, shape: tuple[int, int]) -> Array:
    """An exponent for each column such that, with one for each row, their sums are near those of a matrix's entries.

    Rows and columns take turns to take the mean of what the others leave. So the balanced matrix hardly depends on
    the units in which it was written.
    """
    of_columns = np.zeros(shape[1])
    in_row, in_column = (np.maximum(np.bincount(at, minlength=count), 1) for at, count in zip((rows, columns), shape))
    for _ in range(PASSES):
        of_rows = np.bincount(rows, exponents - of_columns[columns], shape[0]) / in_row
        of_columns = np.bincount(columns, exponents - of_rows[rows], shape[1]) / in_column
    return np.rint(of_columns).astype(np.int64)
