"""From exact values to floats that can be drawn, whatever their size and however close together they are."""

from dataclasses import dataclass
from math import floor, log10

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column
from symcert.exact.printing import brief
from symcert.exact.values import ZERO
from symcert.render.floats import nearest_floats
from symcert.render.formulas import superscript

_TEN = fmpq(10)


@dataclass(frozen=True)
class Scale:
    """An axis on which v is drawn at (v − offset) / 10^power. Both are zero for values of ordinary size and spread."""

    power: int = 0
    offset: fmpq = ZERO

    @staticmethod
    def of(*columns: Column) -> Scale:
        """With an offset if the values agree in their first five digits."""
        plain = Scale.from_zero(*columns)
        drawn = np.concatenate([plain(column) for column in columns])
        if np.ptp(drawn) > 1e-5 * np.abs(drawn).max():
            return plain
        first = columns[0][:1].values()[0]
        if (spread := _magnitude(*(column - first for column in columns))) is None:
            return plain
        unit = _TEN ** (spread + 2)
        offset = (first / unit + fmpq(1, 2)).floor() * unit
        return Scale(Scale.from_zero(*(column - offset for column in columns)).power, offset)

    @staticmethod
    def from_zero(*columns: Column) -> Scale:
        power = _magnitude(*columns) or 0
        return Scale(0 if -3 <= power <= 5 else power)

    def __call__(self, column: Column) -> Array:
        column = column - self.offset if self.offset else column
        return nearest_floats(column * _TEN**-self.power if self.power else column)

    def exact(self, drawn: float) -> fmpq:
        """The value that is drawn at a place."""
        return fmpq(*drawn.as_integer_ratio()) * _TEN**self.power + self.offset

    def label(self, name: str) -> str:
        if self.offset:
            name = f"{name} {'−' if self.offset > 0 else '+'} {brief(abs(self.offset))}"
        return f"{name}  (unit 10{superscript(self.power)})" if self.power else name


def _magnitude(*columns: Column) -> int | None:
    """The power of ten of the largest entry, or None if every entry is zero."""
    sizes = []
    for column in columns:
        used = np.flatnonzero(column.tops)
        sizes += (_logarithms(column.tops[used]) - _logarithms(column.bottoms)[column.which[used]]).tolist()
    return floor(max(sizes) + 1e-9) if sizes else None


def _logarithms(whole: Array) -> Array:
    if whole.dtype == object:
        return np.array([log10(abs(int(entry))) for entry in whole.tolist()])
    return np.asarray(np.log10(np.abs(whole.astype(float))))
