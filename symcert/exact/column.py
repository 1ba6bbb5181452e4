"""Vectors of exact values, with arithmetic entry by entry.

Answers have thousands of digits and data a million rows, so a column never cancels a fraction until asked for it.
It holds numerators over a few shared denominators, and leaves the arithmetic on them to `arrays`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from flint import fmpq, fmpz

from symcert.errors import UndecidedError
from symcert.exact import arrays, limits
from symcert.exact.arrays import Array as Array
from symcert.exact.arrays import Index as Index
from symcert.exact.arrays import distinct as distinct
from symcert.exact.values import ONE, RationalFunction, Value

type Operand = Column | Value | fmpz | int

_PRIME = 2**61 - 1
"""Long denominators are looked up by their remainder on division by this, since hashing them is slow."""
_ZERO = bytes(np.dtype(np.intp).itemsize)
_LONG = 1000
"""Past this length it pays to look for a short cut, such as that a column is 0 in most places."""
_SPARE = 64
"""Bits by which numbers may grow for the sake of a common denominator."""
BRIEFLY = 2048
"""Bits by which numbers that are only being summed may grow, since that still costs less than a gcd for each."""


class Column:
    """The values tops[k] / bottoms[which[k]]. `bottoms` are positive integers, and `which` may be left out if
    there is one of them, or one for each entry. `tops` are integers, unless the column is `symbolic`.

    >>> (Column([1, 2, 3], [2]) * Column.of([fmpq(2, 3), 1, 0]) - 1).values()
    [-2/3, 0, -1]
    """

    __array_ufunc__ = None  # NumPy must not take a column apart in `array * column`

    def __init__(self, tops: Iterable[Any], bottoms: Iterable[Any] = (1,), which: Index | None = None) -> None:
        (tops, symbolic), (bottoms, fractional) = _exact(tops), _exact(bottoms)
        if which is None and len(bottoms) != 1:
            which = np.arange(len(bottoms))
        misplaced = which is not None and (which.shape != tops.shape or not _are_places(which, len(bottoms)))
        if misplaced or fractional or bottoms.min(initial=1) <= 0:
            raise TypeError("a column needs a positive whole denominator for each entry")
        self._hold(tops, bottoms, which, symbolic)

    def _hold(self, tops: Array, bottoms: Array, which: Index | None, symbolic: bool) -> None:
        """A column of at most one entry keeps one denominator, so that it can meet every entry of another."""
        if len(tops) <= 1 and which is not None:
            bottoms = bottoms[which] if len(which) else np.ones(1, np.int64)
        if len(bottoms) == 1 or which is None:
            which = np.ndarray(len(tops), np.intp, _ZERO, strides=(0,))  # zeros that take no memory
        self.tops, self.bottoms = _read_only(tops), _read_only(bottoms)
        self.which, self.symbolic = _read_only(which.astype(np.intp, copy=False)), symbolic

    @staticmethod
    def _computed(sources: Iterable[Column], tops: Array, bottoms: Array, which: Index | None) -> Column:
        """A column that was computed from others. Integers give integers, so its entries need no second look."""
        if any(source.symbolic for source in sources) or tops.ndim != 1:
            return Column(tops, bottoms, which)
        result = Column.__new__(Column)
        result._hold(tops, bottoms, which, symbolic=False)
        return result

    @staticmethod
    def of(values: Iterable[Value | fmpz | int]) -> Column:
        """A column of these values."""
        entries: list[Any] = list(values)
        if not entries or RationalFunction in map(type, entries):
            return Column(entry if isinstance(entry, RationalFunction) else ONE * entry for entry in entries)
        groups: dict[Any, int] = {}
        which = np.array([groups.setdefault(entry.denominator, len(groups)) for entry in entries])
        return Column((entry.numerator for entry in entries), groups, which).unified()

    @staticmethod
    def joined(*columns: Column) -> Column:
        """The entries of each column in turn."""
        tops, bottoms = np.concatenate([c.tops for c in columns]), np.concatenate([c.bottoms for c in columns])
        if (bottoms == bottoms[0]).all():
            return Column._computed(columns, tops, bottoms[:1], None)
        which, entries_before, bottoms_before = np.empty(len(tops), np.intp), 0, 0
        for column in columns:
            np.add(column.which, bottoms_before, out=which[entries_before : entries_before + len(column)])
            entries_before += len(column)
            bottoms_before += len(column.bottoms)
        return Column._computed(columns, tops, bottoms, which)

    def __len__(self) -> int:
        return len(self.tops)

    @overload
    def __getitem__(self, at: int | np.integer[Any]) -> Value: ...
    @overload
    def __getitem__(self, at: slice | Array) -> Column: ...
    def __getitem__(self, at: Any) -> Value | Column:
        if isinstance(at, int | np.integer):
            return _divided(self.tops.item(at), self.bottoms.item(self.which[at]))
        at = _as_a_slice(at, len(self))
        return Column._computed([self], self.tops[at], self.bottoms, self.which[at] if len(self.bottoms) > 1 else None)

    def __iter__(self) -> Iterator[Value]:
        return map(_divided, self.tops.tolist(), self.bottoms[self.which].tolist())

    def values(self) -> list[Any]:
        """Every entry in lowest terms, at the price of a gcd each."""
        return list(self)

    def __repr__(self) -> str:
        return f"Column({self[:10].values()}{' …' * (len(self) > 10)})"

    def __add__(self, other: Operand) -> Column:
        return self._combined(np.add, _column(other))

    def __sub__(self, other: Operand) -> Column:
        return self._combined(np.subtract, _column(other))

    def _combined(self, operation: np.ufunc, other: Column) -> Column:
        """a/p ± b/q = (a q′ ± b p′) / (p q′), where p′ and q′ are p and q divided by their gcd."""
        if other._is(0) or (len(self) == len(other) > _LONG and arrays.are_zeros(other.tops)):
            return self
        p, q, which = self._paired(other)
        common = arrays.gcd(p, q)
        for_self, for_other = arrays.narrowed(q // common), arrays.narrowed(p // common)
        tops = arrays.combination(operation, (self.tops, for_self), (other.tops, for_other), which)
        return Column._computed([self, other], tops, arrays.times(p, for_self), which)

    def __mul__(self, other: Operand) -> Column:
        other = _column(other)
        if other._is(1):
            return self
        if len(self) == len(other) > _LONG and not self.symbolic and not other.symbolic:
            for factor in other, self:
                if (places := arrays.few_nonzero(factor.tops)) is not None:
                    return (self[places] * other[places]).placed(places, len(self))
        p, q, which = self._paired(other)
        return Column._computed([self, other], arrays.times(self.tops, other.tops), arrays.times(p, q), which)

    __radd__, __rmul__ = __add__, __mul__

    def times_cancelling(self, other: Column) -> Column:
        """The product of two columns of one length, where the short numbers of `other` cancel much of these long ones.

        The plain product would have a long denominator for nearly every entry, which makes each later sum slow.
        """
        if self.symbolic or other.symbolic or 8 * len(self.bottoms) * len(other.bottoms) < len(self):
            return self * other
        tops, bottoms, which = [], list[fmpz](), []
        places: dict[fmpz, int] = {}
        sides = self.tops, self.bottoms[self.which], other.tops, other.bottoms[other.which]
        for a, b, c, d in zip(*(map(fmpz, side.tolist()) for side in sides), strict=True):
            g, h = a.gcd(d), b.gcd(c)
            tops.append(a // g * (c // h))
            bottom = b // h * (d // g)
            place = places.setdefault(bottom % _PRIME, len(bottoms))
            if place == len(bottoms) or bottoms[place] != bottom:
                place = len(bottoms)
                bottoms.append(bottom)
            which.append(place)
        return Column(tops, bottoms, np.array(which, np.intp))

    def _is(self, number: int) -> bool:
        """Whether it is just that one whole number."""
        return len(self) == 1 and not self.symbolic and self.tops.item(0) == number * self.bottoms.item(0)

    def __neg__(self) -> Column:
        return self * -1

    def __rsub__(self, other: Operand) -> Column:
        return _column(other) - self

    def __truediv__(self, other: Operand) -> Column:
        other = _column(other)
        if other.symbolic:
            return self * Column.of(1 / value for value in other)
        signs = other.signs()
        if not signs.all():
            raise ZeroDivisionError
        tops, bottoms = arrays.times(signs, other.bottoms[other.which]), arrays.times(signs, other.tops)
        return self * Column(tops, *distinct(bottoms))

    def placed(self, places: Index, size: int) -> Column:
        """A column of that size with these entries at some distinct places, and 0 elsewhere."""
        if not self.symbolic and not self.tops.any():
            return Column(np.zeros(size, np.int64))
        tops, which = np.zeros(size, self.tops.dtype), np.zeros(size, np.intp)
        tops[places], which[places] = self.tops, self.which + 1
        return Column._computed([self], tops, np.append(1, self.bottoms), which)

    def _paired(self, other: Column) -> tuple[Array, Array, Index | None]:
        """Each pair of denominators that meet, and which pair each entry has. A single entry meets every other."""
        if len(other.bottoms) == 1:
            return self.bottoms, other.bottoms, None if len(self.bottoms) == 1 else self.which
        if len(self.bottoms) == 1:
            return self.bottoms, other.bottoms, other.which
        own, others, which = arrays.distinct_pairs(self.which, other.which, len(other.bottoms))
        return self.bottoms[own], other.bottoms[others], which

    def signs(self) -> Array:
        """−1, 0 or 1 for each entry of a column without parameters."""
        if self.tops.dtype != object:
            return np.asarray(np.sign(self.tops))
        signs = self.tops.astype(bool).astype(np.int64)
        signs[np.flatnonzero(signs)[self.tops[signs != 0] < 0]] = -1
        return signs

    def places_outside(self, allowed: Collection[int]) -> Index:
        """Where the sign of an entry is not among those allowed, in a column without parameters."""
        entries = self.signs() if self.tops.dtype == object else self.tops
        outside = np.zeros(len(self), bool)
        for sign, compare in (-1, np.less), (0, np.equal), (1, np.greater):
            if sign not in allowed:
                outside |= compare(entries, 0)
        return np.flatnonzero(outside)

    def scaled(self, spare: int = _SPARE) -> tuple[Array, fmpz]:
        """Entries times a scale, and that positive scale. They are integers unless that would make them much longer."""
        if len(self.bottoms) == 1:
            return self.tops, fmpz(self.bottoms.item(0))
        if (scale := self._common_denominator(spare)) is not None:
            return self._times_a_multiple(scale), scale
        scale = fmpz(max(self.bottoms.tolist()))  # likely to share its long factors with the others
        if self._would_swell(scale):
            scale = fmpz(1)
        factors, _ = _exact(fmpq(scale, bottom) for bottom in self.bottoms.tolist())
        return arrays.times(self.tops, factors[self.which]), scale

    def _times_a_multiple(self, scale: fmpz) -> Array:
        """The entries times a multiple of all the denominators."""
        factors, _ = _exact(scale // bottom for bottom in self.bottoms.tolist())
        return arrays.times(self.tops, factors[self.which])

    def _common_denominator(self, spare: int, growth: int = 2) -> fmpz | None:
        """The least, or None if it has more than `growth` times the bits of the longest one, and `spare` more.

        It is None too if it would swell the column.
        """
        bottoms = self.bottoms.tolist()
        scale = fmpz(max(bottoms))
        most = growth * scale.bit_length() + spare
        for bottom in bottoms:
            scale = scale.lcm(bottom)
            if scale.bit_length() > most:
                return None
        return None if self._would_swell(scale) else scale

    def _would_swell(self, scale: fmpz) -> bool:
        """Whether a long scale would make many entries long that are short as they stand."""
        if not limits.swells(scale.bit_length(), len(self), 0):
            return False
        lengths = arrays.bit_lengths(self.bottoms)[self.which[self.tops.astype(bool)]]
        return limits.swells(scale.bit_length(), len(lengths), int(lengths.sum()))

    def unified(self, at: Index | None = None) -> Column:
        """The same values, or those `at` some places that may repeat, over one denominator if that is cheap."""
        taken = self if at is None else self[at]
        if self.symbolic or len(taken.bottoms) == 1 or (scale := taken._common_denominator(_SPARE)) is None:
            return taken
        result = Column._computed([self], self._times_a_multiple(scale), Column([scale]).tops, None)
        return result if at is None else result[at]

    @staticmethod
    def unscaled(entries: Iterable[Any], scale: fmpz) -> Column:
        """The way back from `scaled`."""
        column = Column(entries, [scale])
        if not column.symbolic or RationalFunction in map(type, column.tops):
            return column
        return Column.of(column.tops.tolist()) * fmpq(1, scale)

    def by_groups(self, groups: Index, count: int) -> Column:
        """The same values, with one denominator for all the entries of each group. The groups are below `count`."""
        if len(self.bottoms) == 1:
            return self
        tops, bottoms, of_group = self._regrouped(groups, count)
        return Column._computed([self], tops, bottoms, of_group[groups])

    def _regrouped(self, groups: Index, count: int) -> tuple[Array, Array, Index]:
        """Numerators and denominators for the same values, and which of those denominators each group has."""
        of_group = np.zeros(count, np.intp)
        of_group[groups] = self.which  # that of any one member
        is_mixed = np.zeros(count, bool)
        is_mixed[groups[of_group[groups] != self.which]] = True
        if not is_mixed.any():
            return self.tops, self.bottoms, of_group
        # A group with several denominators gets their least common multiple, as a new one.
        mixed = np.flatnonzero(is_mixed[groups])
        of_pair, kinds, of_entry = arrays.distinct_pairs(groups[mixed], self.which[mixed], len(self.bottoms))
        own, is_first = self.bottoms[kinds], arrays.changes(of_pair)
        common = arrays.lcms(own, np.flatnonzero(is_first))
        of_common = np.cumsum(is_first) - 1
        if arrays.bit_lengths(common)[of_common[of_entry]].sum() > limits.REGROUPED:
            most = limits.REGROUPED // 8_000_000
            raise UndecidedError(f"the fractions in some sums need over {most:,} MB with a common denominator")
        factors = arrays.narrowed(common[of_common] // own)
        of_group[is_mixed] = len(self.bottoms) + np.arange(len(common))
        tops = arrays.mended(self.tops.copy(), mixed, arrays.times(self.tops[mixed], factors[of_entry]))
        return tops, np.concatenate([self.bottoms, common]), of_group

    def sum_by(self, groups: Index, count: int) -> Column:
        """For each g below `count`, the sum of the entries whose group is g."""
        kinds = len(self.bottoms)
        if not self.symbolic and self.tops.dtype == object and kinds > 1 and 2 * kinds * count < len(self):
            # Adding up the entries over each denominator first spares the short ones from being lengthened.
            sums = arrays.sums(self.tops, groups * kinds + self.which, count * kinds)
            groups, which = np.divmod(np.arange(count * kinds), kinds)
            return Column(sums, self.bottoms, which).sum_by(groups, count)
        if not self.symbolic and not self._common_denominator(_SPARE, growth=1):  # each sum keeps its own, then
            tops, bottoms, of_group = self._regrouped(groups, count)
            used, of_group = distinct(of_group)
            return Column._computed([self], arrays.sums(tops, groups, count), bottoms[used], of_group)
        tops, scale = self.scaled(BRIEFLY)
        return Column.unscaled(arrays.sums(tops, groups, count), scale)

    def total(self) -> Value:
        """The sum of all the entries."""
        sums = arrays.sums(self.tops, self.which, len(self.bottoms))
        parts: list[Any] = [fmpq(0), *map(_divided, sums.tolist(), self.bottoms.tolist())]
        while len(parts) > 1:  # in pairs, since a running sum over many denominators takes quadratic time
            parts = [sum(parts[k : k + 2]) for k in range(0, len(parts), 2)]
        return parts[0]  # type: ignore[no-any-return]

    def cumulative(self) -> Column:
        """The sum of the entries up to each."""
        tops, scale = self.scaled()
        return Column.unscaled(arrays.running_sums(tops), scale)


def dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
    """Σ left_k right_k, for coordinates that are values, columns or sympy expressions."""
    first, *rest = (a * b for a, b in zip(left, right, strict=True))
    return sum(rest, first)


def _exact(entries: Iterable[Any]) -> tuple[Array, bool]:
    """Entries as an array, and whether any is not an integer. Floats never get past here."""
    array = entries if isinstance(entries, np.ndarray) else np.fromiter(entries, object)
    kinds = {int} if array.dtype == np.int64 else set(map(type, array))
    if array.ndim != 1 or not kinds <= {int, fmpz, fmpq, RationalFunction}:
        raise TypeError(f"a column holds exact values, not {kinds}")
    whole = kinds <= {int, fmpz}
    if whole and array is not entries:
        array = arrays.narrowed(array)
    return array, not whole


def _are_places(which: Index, count: int) -> bool:
    """Whether they are whole numbers from 0 to count − 1. A negative one would be misread once columns are joined."""
    return which.dtype.kind == "i" and bool(which.min(initial=0) >= 0 and which.max(initial=-1) < count)


def _as_a_slice(at: Any, size: int) -> Any:
    """Many consecutive places as a slice, whose entries need not be copied. Any other index stays as it is."""
    if not isinstance(at, np.ndarray) or at.dtype != np.intp or at.ndim != 1 or len(at) <= _LONG:
        return at
    start, stop = int(at[0]), int(at[-1]) + 1
    consecutive = start >= 0 and stop <= size and stop - start == len(at) and (at[1:] > at[:-1]).all()
    return slice(start, stop) if consecutive else at


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _column(operand: Operand) -> Column:
    if isinstance(operand, Column):
        return operand
    return Column([operand.p], [operand.q]) if isinstance(operand, fmpq) else Column([operand])


def _divided(top: Any, bottom: Any) -> Value:
    if isinstance(top, (fmpq, RationalFunction)):
        return top if bottom == 1 else top / bottom
    return fmpq(top, bottom)
