"""Exact arithmetic on NumPy arrays, of machine integers where they suffice and of Python objects elsewhere.

Machine integers wrap round silently. So each function here keeps a machine result only where a bound, itself exact,
shows that it has not.
"""

from typing import Any

import numpy as np
from flint import fmpz
from numpy.typing import NDArray

type Array = NDArray[Any]
"""Of int64, or of objects."""
type Index = NDArray[np.intp]

_SAFE = 2**62 - 1
"""The sum or difference of two numbers of at most this size is a machine integer."""
_CHUNK = 2**15
"""Entries that are combined at a time, so that their products stay in the cache and long ones need little memory."""
_LONG = 256
"""Bits from which flint's integers are quicker than Python's."""


def narrowed(array: Array) -> Array:
    """The same entries. Integers go into the quickest type that holds them all: the machine's, or else Python's."""
    if array.dtype != object or not _whole(array):
        return array
    if (most := largest(array)) <= _SAFE:
        return array.astype(np.int64)
    return np.fromiter(map(int, array), object) if most.bit_length() < _LONG else array


def times(a: Array, b: Array) -> Array:
    """The products, entry by entry. Either array may be a single entry."""
    for factors, other in (a, b), (b, a):
        if len(factors) in (1, len(other)) and _are_ones(factors):
            return other
    if not a.dtype == b.dtype == np.int64:
        return np.asarray(np.multiply(a, b, dtype=object))
    if largest(a) * largest(b) <= _SAFE:
        return np.asarray(a * b)
    # Three roundings cannot make a product of 2^62 or more look smaller than 2^61.
    large = np.flatnonzero(np.abs(np.multiply(a, b, dtype=float)) >= 2.0**61)
    if 2 * len(large) > max(len(a), len(b)):
        return np.asarray(np.multiply(a, b, dtype=object))
    a, b = np.broadcast_arrays(a, b)
    return mended(a * b, large, np.multiply(a[large], b[large], dtype=object))


def _stretched(entries: Array, factors: Array, which: Index | None) -> Array:
    """entries × factors[which], where `which` is None for one factor. A product by 1 would copy a long number."""
    if _are_ones(factors):
        return entries
    if which is None:
        return times(entries, factors)
    changed = (factors != 1).take(which)
    if len(entries) == 1 or 2 * np.count_nonzero(changed) > len(which):
        return times(entries, factors.take(which))
    places = np.flatnonzero(changed)
    return mended(entries.copy(), places, times(entries[places], factors[which[places]]))


def combination(
    operation: np.ufunc, left: tuple[Array, Array], right: tuple[Array, Array], which: Index | None
) -> Array:
    """a f[which] ± b g[which], for left = (a, f) and right = (b, g). Either a or b may be a single entry."""
    (size,) = np.broadcast_shapes(left[0].shape, right[0].shape)
    result = np.empty(size, np.int64)
    for start in range(0, size, _CHUNK):
        part = slice(start, start + _CHUNK)
        a, b = (
            _stretched(entries if len(entries) == 1 else entries[part], factors, None if which is None else which[part])
            for entries, factors in (left, right)
        )
        fits = a.dtype == b.dtype == np.int64 and largest(a) + largest(b) < 2**63
        if not fits and result.dtype != object:
            result = np.concatenate([result[:start], np.empty(size - start, object)])
        operation(a, b, out=result[part], dtype=np.int64 if fits else object)
    return result


def mended(entries: Array, places: Index, exact: Array) -> Array:
    """The entries, which may be overwritten, with exact values at some places, such as where they overflowed."""
    if entries.dtype == np.int64 and (exact := narrowed(exact)).dtype == object:
        entries = entries.astype(object)
    entries[places] = exact
    return entries


def few_nonzero(integers: Array) -> Index | None:
    """The places of the entries that are not 0, if those are at most a tenth. A sample spares most arrays the test."""
    for part in integers[:: len(integers) // 64 + 1], integers:
        if 10 * np.count_nonzero(nonzero := part.astype(bool)) > len(part):
            return None
    return np.flatnonzero(nonzero)


def gcd(a: Array, b: Array) -> Array:
    return np.asarray(np.gcd(a, b) if a.dtype == b.dtype == np.int64 else np.frompyfunc(_gcd, 2, 1)(a, b))


def bit_lengths(entries: Array) -> Array:
    """The bits in each of some integers."""
    return np.fromiter((entry.bit_length() for entry in entries.tolist()), np.int64, len(entries))


def lcms(entries: Array, starts: Index) -> Array:
    """The least common multiple of each run of entries, from one of the `starts` to the next."""
    return narrowed(np.frompyfunc(_lcm, 2, 1).reduceat(entries.astype(object), starts))


def sums(entries: Array, groups: Index, count: int) -> Array:
    """For each g below `count`, the sum of the entries whose group is g."""
    if entries.dtype != object and largest(entries) * len(entries) > _SAFE:
        if len(entries) < 2**30:  # so that the halves can be summed as they are
            high = sums(entries >> 32, groups, count).astype(object)
            low = sums(entries & (2**32 - 1), groups, count).astype(object)
            return narrowed(high * 2**32 + low)
        entries = entries.astype(object)
    if (starts := _long_runs(groups)) is not None:
        entries, groups = np.add.reduceat(entries, starts), groups[starts]
    totals = np.zeros(count, entries.dtype)
    np.add.at(totals, groups, entries)
    return totals


def running_sums(entries: Array) -> Array:
    """If the entries and the machine's sums are all of a safe size, then by induction no step overflowed."""
    totals = np.cumsum(entries)
    safe = entries.dtype == object or max(largest(entries), largest(totals)) <= _SAFE
    return totals if safe else np.cumsum(entries.astype(object))


def distinct(entries: Array) -> tuple[Array, Index]:
    """The distinct entries in increasing order, and each entry's place among them."""
    if entries.dtype == np.int64 and len(entries):
        least = int(entries.min())
        if int(entries.max()) - least < 4 * len(entries):  # over so short a range, a table beats sorting
            offsets = entries - least
            seen = np.bincount(offsets) > 0
            return np.flatnonzero(seen) + least, (np.cumsum(seen) - 1)[offsets]
    starts = np.flatnonzero(changes(entries))  # long runs are common, and need not be sorted
    heads = entries[starts]
    order = _order(heads)
    new, places = changes(heads[order]), np.empty(len(starts), np.intp)
    places[order] = np.cumsum(new) - 1
    return heads[order[new]], np.repeat(places, np.diff(starts, append=len(entries)))


def in_order(entries: Array) -> Array:
    """The entries, sorted. Integers that fit in 32 bits are sorted as such, which is much quicker."""
    if entries.dtype != np.int64:
        return np.asarray(entries[np.argsort(distinct(entries)[1])])
    copy = entries.astype(np.int32 if largest(entries) < 2**31 else np.int64)
    copy.sort()
    return copy.astype(np.int64, copy=False)


def distinct_pairs(a: Index, b: Index, count: int) -> tuple[Index, Index, Index]:
    """The two sides of each distinct pair (a_k, b_k) in increasing order, and each k's pair. b_k is below `count`."""
    if (starts := _long_runs(a, b)) is None:
        pairs, which = distinct(a * count + b)
    else:
        pairs, of_run = distinct(a[starts] * count + b[starts])
        which = np.repeat(of_run, np.diff(starts, append=len(a)))
    return pairs // count, pairs % count, which


def changes(entries: Array) -> Array:
    """Whether each entry is the first, or differs from the one before."""
    return np.append(True, entries[1:] != entries[:-1])[: len(entries)]


def _long_runs(*indices: Index) -> Index | None:
    """The places at which any of them changes, if that is rare enough to be worth using."""
    if len(indices[0]) < 1000:
        return None
    new = np.logical_or.reduce([changes(index) for index in indices])
    return np.flatnonzero(new) if 8 * np.count_nonzero(new) < len(new) else None


def _order(entries: Array) -> Index:
    """Long integers are sorted by their leading bits first, which leaves the exact sort little to do."""
    if entries.dtype != object or not len(entries) or not _whole(entries):
        return np.argsort(entries)
    rough = np.argsort((entries >> max(largest(entries).bit_length() - 62, 0)).astype(np.int64))
    return rough[np.argsort(entries[rough], kind="stable")]


def are_zeros(array: Array) -> bool:
    """Whether they are machine integers, and all 0. A look at a sample spares most arrays the full test."""
    return array.dtype == np.int64 and not array[:: len(array) // 64 + 1].any() and not array.any()


def _are_ones(array: Array) -> bool:
    """A look at the first few spares most arrays the full test."""
    return array.dtype == np.int64 and bool((array[:64] == 1).all() and (array == 1).all())


def largest(array: Array) -> int:
    """The greatest absolute value of some integers. NumPy's own `abs` would leave −2^63 negative."""
    return max(int(array.max(initial=0)), -int(array.min(initial=0)))


def _whole(array: Array) -> bool:
    return set(map(type, array)) <= {int, fmpz}


def _gcd(a: Any, b: Any) -> fmpz:
    return fmpz(a).gcd(b)


def _lcm(a: Any, b: Any) -> fmpz:
    return fmpz(a).lcm(b)
