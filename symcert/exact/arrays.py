"""Exact arithmetic on NumPy arrays, of machine integers where they suffice and of Python objects elsewhere.

Machine integers wrap round silently. So each function here keeps a machine result only where a bound, itself exact,
shows that it has not.
"""

from typing import Any, TypeAlias

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
"""Of int64, or of objects."""
Index: TypeAlias = NDArray[np.intp]

_SAFE = 2**62 - 1
"""The sum or difference of two numbers of at most this size is a machine integer."""
_LONG = 256
"""Bits from which flint's integers are quicker than Python's."""


def narrowed(array: Array) -> Array:
    """The same entries. Integers go into the quickest type that holds them all: the machine's, or else Python's."""
    if array.dtype != object or not _whole(array):
        return array
    if (largest := _largest(array)) <= _SAFE:
        return array.astype(np.int64)
    return np.fromiter(map(int, array), object) if largest.bit_length() < _LONG else array


def times(a: Array, b: Array) -> Array:
    for factors, other in (a, b), (b, a):
        if factors.dtype == np.int64 and len(factors) in (1, len(other)) and (factors == 1).all():
            return other
    if not a.dtype == b.dtype == np.int64:
        return np.asarray(np.multiply(a, b, dtype=object))
    if _largest(a) * _largest(b) <= _SAFE:
        return np.asarray(a * b)
    a, b = np.broadcast_arrays(a, b)
    large = np.flatnonzero(_beyond(b, _SAFE) | _beyond(a, _SAFE // np.maximum(np.abs(b), 1)))
    return _mended(a * b, large, np.multiply(a[large], b[large], dtype=object))


def combination(
    operation: np.ufunc, left: tuple[Array, Array], right: tuple[Array, Array], which: Index | None
) -> Array:
    """a f[which] ± b g[which], for left = (a, f) and right = (b, g) with positive whole factors f and g.

    `which` is None if there is only one of each.
    """
    (a, f), (b, g) = left, right
    if not a.dtype == b.dtype == np.int64:
        return np.asarray(operation(_stretched(a, f, which), _stretched(b, g, which), dtype=object))
    if _largest(a) * _largest(f) <= _SAFE and _largest(b) * _largest(g) <= _SAFE and f.dtype == g.dtype == np.int64:
        return np.asarray(operation(_stretched(a, f, which), _stretched(b, g, which)))
    a, b, which = np.broadcast_arrays(a, b, 0 if which is None else which)
    # A factor past the safe size leaves room only for the entry 0, so capping it changes no result that is kept.
    room_a, room_b, capped_f, capped_g = (
        part.astype(np.int64)[which] for part in (_SAFE // f, _SAFE // g, np.minimum(f, _SAFE), np.minimum(g, _SAFE))
    )
    large = np.flatnonzero(_beyond(a, room_a) | _beyond(b, room_b))
    exact = operation(*(_stretched(c[large].astype(object), h, which[large]) for c, h in ((a, f), (b, g))))
    return _mended(operation(a * capped_f, b * capped_g), large, exact)


def gcd(a: Array, b: Array) -> Array:
    return np.asarray(np.gcd(a, b) if a.dtype == b.dtype == np.int64 else np.frompyfunc(_gcd, 2, 1)(a, b))


def sums(entries: Array, groups: Index, count: int) -> Array:
    """For each g below `count`, the sum of the entries whose group is g."""
    if entries.dtype != object and _largest(entries) * len(entries) > _SAFE:
        if len(entries) < 2**30:  # so that the halves can be summed as they are
            high, low = (sums(half, groups, count).astype(object) for half in np.divmod(entries, 2**32))
            return narrowed(high * 2**32 + low)
        entries = entries.astype(object)
    totals = np.zeros(count, entries.dtype)
    np.add.at(totals, groups, entries)
    return totals


def running_sums(entries: Array) -> Array:
    """If the entries and the machine's sums are all of a safe size, then by induction no step overflowed."""
    totals = np.cumsum(entries)
    safe = entries.dtype == object or max(_largest(entries), _largest(totals)) <= _SAFE
    return totals if safe else np.cumsum(entries.astype(object))


def distinct(entries: Array) -> tuple[Array, Index]:
    """The distinct entries in increasing order, and each entry's place among them."""
    machine = entries.dtype == np.int64 and len(entries)
    if machine and int(entries.max()) - int(least := entries.min()) < 4 * len(entries):
        seen = np.bincount(offsets := entries - least) > 0  # over so short a range, a table beats sorting
        return np.flatnonzero(seen) + least, (np.cumsum(seen) - 1)[offsets]
    starts = np.flatnonzero(changes(entries))  # long runs are common, and need not be sorted
    order = _order(heads := entries[starts])
    new, places = changes(heads[order]), np.empty(len(starts), np.intp)
    places[order] = np.cumsum(new) - 1
    return heads[order[new]], np.repeat(places, np.diff(starts, append=len(entries)))


def changes(entries: Array) -> Array:
    """Whether each entry is the first, or differs from the one before."""
    return np.append(True, entries[1:] != entries[:-1])[: len(entries)]


def _order(entries: Array) -> Index:
    """Long integers are sorted by their leading bits first, which leaves the exact sort little to do."""
    if entries.dtype != object or not len(entries) or not _whole(entries):
        return np.argsort(entries)
    rough = np.argsort((entries >> max(_largest(entries).bit_length() - 62, 0)).astype(np.int64))
    return rough[np.argsort(entries[rough], kind="stable")]


def _stretched(entries: Array, factors: Array, which: Index | None) -> Array:
    """entries × factors[which]. Most factors are 1, and even that product would copy a long number."""
    if (factors == 1).all():
        return entries
    if which is None or entries.dtype != object or len(entries) == 1:
        return times(entries, factors if which is None else factors[which])
    stretched, places = entries.copy(), np.flatnonzero((factors != 1)[which])
    stretched[places] = times(entries[places], factors[which[places]])
    return stretched


def _mended(machine: Array, places: Index, exact: Array) -> Array:
    """A machine result, with exact values at the places where it may have overflowed."""
    exact = narrowed(exact)
    mended = machine.astype(exact.dtype, copy=False)
    mended[places] = exact
    return mended


def _beyond(entries: Array, limits: Any) -> Array:
    return np.asarray((entries > limits) | (entries < -limits))


def _largest(array: Array) -> int:
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def _whole(array: Array) -> bool:
    return set(map(type, array)) <= {int, fmpz}


def _gcd(a: Any, b: Any) -> fmpz:
    return fmpz(a).gcd(b)
