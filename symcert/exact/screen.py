"""Exact bounds that settle the signs of most of very many dot products at the price of machine integers."""

from collections.abc import Iterator, Sequence

import numpy as np

from symcert.exact.column import Array, Column, Index

_BLOCK = 1 << 20


def not_surely_negative(left: Sequence[Column], right: Sequence[Column]) -> Iterator[tuple[Index, Index]]:
    """Blocks of pairs (i, j). For every pair left out, Σ_k left[k][i] right[k][j] < 0.

    Signs do not change if coordinate k is scaled up on one side and down on the other, nor if a whole vector is
    scaled. So bring every vector under 2^p in size and round down: a = A + s and b = B + t with s, t in [0, 1) and
    |A|, |B| <= 2^p. Then ab <= AB + 2^(p+1) + 1. With n coordinates, n 2^(2p) < 2^62 rules out overflow.
    """
    n = len(left)
    p = (62 - n.bit_length()) // 2
    typical = [int(np.median(e)) if len(e := _exponents(column)[column.signs() != 0]) else 0 for column in right]
    a, b = _rounded_down(left, typical, p), _rounded_down(right, [-shift for shift in typical], p)
    step = max(1, _BLOCK // b.shape[1])
    for start in range(0, a.shape[1], step):
        i, j = np.nonzero(a[:, start : start + step].T @ b + n * (2 ** (p + 1) + 1) >= 0)
        yield i + start, j


def _exponents(column: Column) -> Array:
    """For each entry v, an e with |v| < 2^e."""
    above = np.array([top.bit_length() or -(2**40) for top in column.tops.tolist()], np.int64)
    below = np.array([bottom.bit_length() for bottom in column.bottoms.tolist()], np.int64)
    return np.asarray(above - below[column.which] + 1)


def _rounded_down(coordinates: Sequence[Column], shifts: list[int], p: int) -> Array:
    """floor(coordinate k × 2^shifts[k] × 2^r), with r chosen for each vector to bring it under 2^p."""
    r = p - np.max([_exponents(column) + shift for column, shift in zip(coordinates, shifts)], axis=0)
    rows = []
    for column, shift in zip(coordinates, shifts):
        entries = zip(column.tops.tolist(), column.bottoms[column.which].tolist(), (r + shift).tolist())
        rows.append([top and int((top << by if by >= 0 else top >> -by) // bottom) for top, bottom, by in entries])
    return np.array(rows, np.int64)
