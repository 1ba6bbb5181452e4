"""Vectors of exact values, with arithmetic entry by entry.

Answers have thousands of digits and data a million rows, so a column never cancels a fraction until asked for it.
It holds numerators over a few shared denominators. Machine integers are used only where a bound, computed in
unbounded integers, shows that they cannot overflow.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias, overload

import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from symcert.exact.values import ONE, RationalFunction, Value

Array: TypeAlias = NDArray[Any]
"""Of int64, or of objects."""
Index: TypeAlias = NDArray[np.intp]
Operand: TypeAlias = "Column | Value | fmpz | int"

_MACHINE = 2**63


class Column:
    """The values tops[k] / bottoms[which[k]]. `bottoms` are positive integers, and `which` may be left out if
    there is one of them, or one for each entry. `tops` are integers, unless the column is `symbolic`.

    >>> (Column([1, 2, 3], [2]) * Column.of([fmpq(2, 3), 1, 0]) - 1).values()
    [-2/3, 0, -1]
    """

    __array_ufunc__ = None  # NumPy must not take a column apart in `array * column`

    def __init__(self, tops: Iterable[Any], bottoms: Iterable[Any] = (1,), which: Index | None = None) -> None:
        (self.tops, self.symbolic), (self.bottoms, fractional) = _exact(tops), _exact(bottoms)
        if len(self.tops) <= 1 and which is not None:
            self.bottoms = self.bottoms[which] if len(which) else np.ones(1, np.int64)
        if len(self.bottoms) == 1:
            which = np.broadcast_to(np.intp(0), len(self.tops))
        self.which = np.arange(len(self.bottoms)) if which is None else which
        if fractional or not (self.bottoms > 0).all() or self.which.shape != self.tops.shape:
            raise TypeError("a column needs a positive whole denominator for each entry")

    @staticmethod
    def of(values: Iterable[Value | fmpz | int]) -> Column:
        entries: list[Any] = list(values)
        if not entries or RationalFunction in map(type, entries):
            return Column(ONE * entry for entry in entries)
        groups: dict[Any, int] = {}
        which = np.array([groups.setdefault(entry.denominator, len(groups)) for entry in entries])
        return Column((entry.numerator for entry in entries), groups, which).unified()

    @staticmethod
    def joined(*columns: Column) -> Column:
        starts = np.cumsum([0, *(len(column.bottoms) for column in columns)])
        which = np.concatenate([column.which + start for column, start in zip(columns, starts)])
        return Column(np.concatenate([c.tops for c in columns]), np.concatenate([c.bottoms for c in columns]), which)

    def __len__(self) -> int:
        return len(self.tops)

    @overload
    def __getitem__(self, at: int | np.integer[Any]) -> Value: ...
    @overload
    def __getitem__(self, at: slice | Array) -> Column: ...
    def __getitem__(self, at: Any) -> Value | Column:
        if isinstance(at, int | np.integer):
            return _divided(self.tops.item(at), self.bottoms.item(self.which[at]))
        return Column(self.tops[at], self.bottoms, self.which[at] if len(self.bottoms) > 1 else None)

    def __iter__(self) -> Iterator[Value]:
        return map(_divided, self.tops.tolist(), self.bottoms[self.which].tolist())

    def values(self) -> list[Any]:
        """Every entry in lowest terms, at the price of a gcd each."""
        return list(self)

    def __repr__(self) -> str:
        return f"Column({self[:10].values()}{' …' * (len(self) > 10)})"

    def __add__(self, other: Operand) -> Column:
        other = _column(other)
        p, q, which = self._paired(other)
        common = np.gcd(p, q) if p.dtype == q.dtype == np.int64 else np.frompyfunc(_gcd, 2, 1)(p, q)
        for_self, for_other = _exact((q // common).tolist())[0], _exact((p // common).tolist())[0]
        tops = _plus(_times(self.tops, _each(for_self, which)), _times(other.tops, _each(for_other, which)))
        return Column(tops, _times(p, for_self), which)

    def __mul__(self, other: Operand) -> Column:
        other = _column(other)
        p, q, which = self._paired(other)
        return Column(_times(self.tops, other.tops), _times(p, q), which)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Column:
        return self * -1

    def __sub__(self, other: Operand) -> Column:
        return self + -other

    def __rsub__(self, other: Operand) -> Column:
        return -self + other

    def __truediv__(self, other: Operand) -> Column:
        other = _column(other)
        if other.symbolic:
            return self * Column.of(1 / value for value in other)
        signs = other.signs()
        if not signs.all():
            raise ZeroDivisionError
        return self * Column(_times(signs, other.bottoms[other.which]), *distinct(_times(signs, other.tops)))

    def _paired(self, other: Column) -> tuple[Array, Array, Index | None]:
        """Each pair of denominators that meet, and which pair each entry has. A single entry meets every other."""
        if len(other.bottoms) == 1 or len(self.bottoms) == 1:
            shared = len(self.bottoms) == len(other.bottoms)
            return self.bottoms, other.bottoms, None if shared else max(self, other, key=lambda c: len(c.bottoms)).which
        pairs, which = distinct(self.which * len(other.bottoms) + other.which)
        return self.bottoms[pairs // len(other.bottoms)], other.bottoms[pairs % len(other.bottoms)], which

    def signs(self) -> Array:
        """−1, 0 or 1 for each entry of a column without parameters."""
        if self.tops.dtype != object:
            return np.asarray(np.sign(self.tops))
        signs = self.tops.astype(bool).astype(np.int64)
        signs[np.flatnonzero(signs)[self.tops[signs != 0] < 0]] = -1
        return signs

    def scaled(self) -> tuple[Array, fmpz]:
        """Entries times a scale, and that positive scale. They are integers unless that would make them much longer."""
        if len(self.bottoms) == 1:
            return self.tops, fmpz(self.bottoms.item(0))
        bottoms = self.bottoms.tolist()
        scale = fmpz(max(bottoms, default=1))
        most = 2 * scale.bit_length() + 64
        for bottom in bottoms:
            if scale.bit_length() > most:
                break
            scale = scale.lcm(bottom)
        factors = [fmpq(scale, bottom) for bottom in bottoms]
        whole = all(factor.q == 1 for factor in factors)
        return _times(self.tops, _exact(factor.p if whole else factor for factor in factors)[0][self.which]), scale

    def unified(self) -> Column:
        """The same values, over one denominator if that is cheap."""
        tops, scale = self.scaled()
        column = Column(tops, [scale])
        return self if column.symbolic else column

    @staticmethod
    def unscaled(entries: Iterable[Any], scale: fmpz) -> Column:
        """The way back from `scaled`."""
        column = Column(entries, [scale])
        if not column.symbolic or RationalFunction in map(type, column.tops):
            return column
        return Column.of(column.tops.tolist()) * fmpq(1, scale)

    def sum_by(self, groups: Index, count: int) -> Column:
        """For each g below `count`, the sum of the entries whose group is g."""
        tops, scale = self.scaled()
        if tops.dtype != object and _largest(tops) * len(tops) >= _MACHINE:
            tops = tops.astype(object)
        sums = np.zeros(count, tops.dtype)
        np.add.at(sums, groups, tops)
        return Column.unscaled(sums, scale)

    def total(self) -> Value:
        sums = Column(self.tops).sum_by(self.which, len(self.bottoms))
        parts: list[Any] = [fmpq(0), *(part / bottom for part, bottom in zip(sums, self.bottoms.tolist()))]
        while len(parts) > 1:  # in pairs, since a running sum over many denominators takes quadratic time
            parts = [sum(parts[k : k + 2]) for k in range(0, len(parts), 2)]
        return parts[0]  # type: ignore[no-any-return]

    def cumulative(self) -> Column:
        tops, scale = self.scaled()
        fits = tops.dtype != object and _largest(tops) * len(tops) < _MACHINE
        return Column.unscaled(np.cumsum(tops if fits else tops.astype(object)), scale)


def dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
    """Σ left_k right_k, for coordinates that are values, columns or sympy expressions."""
    first, *rest = (a * b for a, b in zip(left, right, strict=True))
    return sum(rest, first)


def distinct(entries: Array) -> tuple[Array, Index]:
    """The distinct entries in increasing order, and each entry's place among them. Quick on long runs."""
    starts = np.flatnonzero(np.concatenate([[True], entries[1:] != entries[:-1]])[: len(entries)])
    found, places = np.unique(entries[starts], return_inverse=True)
    return found, np.repeat(places, np.diff(starts, append=len(entries)))


def _exact(entries: Iterable[Any]) -> tuple[Array, bool]:
    """Entries as a read-only array, and whether any is not an integer. Floats never get past here."""
    array = entries if isinstance(entries, np.ndarray) else np.fromiter(entries, object)
    kinds = {int} if array.dtype == np.int64 else set(map(type, array))
    if array.ndim != 1 or not kinds <= {int, fmpz, fmpq, RationalFunction}:
        raise TypeError(f"a column holds exact values, not {kinds}")
    whole = kinds <= {int, fmpz}
    if whole and array is not entries and all(entry.bit_length() < 63 for entry in array):
        array = array.astype(np.int64)
    array = array.view()
    array.flags.writeable = False
    return array, not whole


def _column(operand: Operand) -> Column:
    if isinstance(operand, Column):
        return operand
    return Column([operand.p], [operand.q]) if isinstance(operand, fmpq) else Column([operand])


def _divided(top: Any, bottom: Any) -> Value:
    return top / bottom if isinstance(top, fmpq | RationalFunction) else fmpq(top, bottom)  # type: ignore[no-any-return]


def _gcd(a: Any, b: Any) -> fmpz:
    return fmpz(a).gcd(b)


def _each(per_group: Array, which: Index | None) -> Array:
    return per_group if which is None else per_group[which]


def _largest(array: Array) -> int:
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def _times(a: Array, b: Array) -> Array:
    if b.shape == (1,) and b.dtype != object and b[0] == 1:
        return a
    fits = a.dtype == b.dtype == np.int64 and _largest(a) * _largest(b) < _MACHINE
    return np.multiply(a, b, dtype=np.int64 if fits else object)  # type: ignore[no-any-return]


def _plus(a: Array, b: Array) -> Array:
    fits = a.dtype == b.dtype == np.int64 and _largest(a) + _largest(b) < _MACHINE
    return np.add(a, b, dtype=np.int64 if fits else object)  # type: ignore[no-any-return]
