"""Pooling adjacent violators (G2): the increasing sequence nearest to the ratios amount / weight.

A block of neighbours has the mean Σ amounts / Σ weights. It belongs within one block of the answer if no initial
part of it has a lower mean than the whole, and pooling two such blocks whose means fall gives another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symcert.errors import UndecidedError
from symcert.exact.arrays import bit_lengths, combination, running_sums, sums, times
from symcert.exact.column import Array, Column, Index
from symcert.solvers.algebra.room import require_room
from symcert.solvers.rounding import to_floats

UNHINTED = 2000
"""Up to this many entries, pooling them one by one is quicker than importing SciPy."""
_PART = 2**16
"""So many entries are pooled in floats at a time, since fresh memory for all of them costs as much as the pooling."""


@dataclass(frozen=True)
class Pooled:
    """Entry k lies in block[k]. The multiplier of k and k + 1 is surplus[k] = Σ_{j <= k} (amount − weight × mean)."""

    block: Index
    means: Column
    surplus: Column


def pool(amounts: Column, weights: Column, hint: Index | None = None) -> Pooled:
    """The exact answer, for positive weights. `hint` guesses the entries that start a block, and may be wrong.

    This goes round at most three times: to break up the blocks that are unsound, to merge, and to find nothing to do.
    """
    starts = np.union1d(0, _guess(amounts, weights) if hint is None else hint)
    while True:
        block = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(amounts)))
        totals, sizes, surplus = _by_block(amounts, weights, block, starts)
        unsound = block[surplus.tops < 0]  # an initial part of each has a lower mean than the whole
        if len(unsound):
            starts = np.union1d(starts, np.flatnonzero(np.isin(block, unsound)))
        elif ((totals[1:] * sizes[:-1] - totals[:-1] * sizes[1:]).signs() < 0).any():
            starts = np.delete(starts, [middle for _, middle, _ in violators(totals.values(), sizes.values())])
        else:
            return Pooled(block, totals / sizes, surplus)


def _by_block(amounts: Column, weights: Column, block: Index, starts: Index) -> tuple[Column, Column, Column]:
    """Each block's amount and weight, and the surplus within it up to each entry. Each has its own denominator."""
    amounts, weights = (column.by_groups(block, len(starts)) for column in (amounts, weights))
    totals, sizes = (sums(column.tops, block, len(starts)) for column in (amounts, weights))
    if totals.dtype == object or sizes.dtype == object:
        require_room(int((bit_lengths(totals) + bit_lengths(sizes))[block].sum()), error=UndecidedError)
    steps = combination(np.subtract, (amounts.tops, sizes), (weights.tops, totals), block)
    surplus = running_sums(steps)  # 0 again at the end of each block
    return (
        Column(totals, amounts.bottoms, amounts.which[starts]),
        Column(sizes, weights.bottoms, weights.which[starts]),
        Column(surplus, times(sizes, amounts.bottoms[amounts.which[starts]]), block),
    )


def violators(amounts: Sequence[Any], weights: Sequence[Any]) -> Iterator[tuple[int, int, int]]:
    """Each merge from left to right, as (start, middle, stop): the entries start:middle pool with middle:stop."""
    blocks: list[tuple[int, Any, Any]] = []
    for k, (amount, weight) in enumerate(zip(amounts, weights, strict=True)):
        middle = k
        while blocks and blocks[-1][1] * weight > amount * blocks[-1][2]:
            start, amount_before, weight_before = blocks.pop()
            yield start, middle, k + 1
            middle, amount, weight = start, amount + amount_before, weight + weight_before
        blocks.append((middle, amount, weight))


@np.errstate(all="ignore")
def _guess(amounts: Column, weights: Column) -> Index:
    """The starts of the blocks in floats. Pooling may go in any order, so each part is first pooled by itself."""
    if len(amounts) <= UNHINTED:
        return np.arange(len(amounts))
    found = []
    for offset in range(0, len(amounts), _PART):
        part = slice(offset, offset + _PART)
        sizes = np.maximum(to_floats(weights[part]), np.finfo(float).tiny)
        starts, means, sizes = _in_floats(to_floats(amounts[part]) / sizes, sizes)
        found.append((offset + starts, means, sizes))
    starts, means, sizes = map(np.concatenate, zip(*found))
    return np.asarray(starts[_in_floats(means, sizes)[0]])


def _in_floats(ratios: Array, weights: Array) -> tuple[Index, Array, Array]:
    """Each block's first entry, its mean and its weight."""
    from scipy.optimize import isotonic_regression

    fit = isotonic_regression(ratios, weights=weights)
    return fit.blocks[:-1], fit.x[fit.blocks[:-1]], fit.weights
