"""The exact solution of a sparse integer system from one factorisation in floats.

Each step solves for the next 24 bits in floats and updates the residual exactly (Z. Wan, "An algorithm to solve
integer linear systems exactly using numerical methods"). Enough bits determine the fractions.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from flint import fmpz, fmpz_mat
from scipy import sparse
from scipy.sparse.linalg import splu

from symcert.exact.column import Array, Column, Index

BITS = 24
BASE = 1 << BITS
NOISE = 2 * BITS  # this many trailing bits of an approximation are not trusted
SPARE = 12  # digits beyond the length of a denominator, to find the short factors that it lacks


class IllConditionedError(Exception):
    """The system is singular, or too nearly so for floats."""


def solve_sparse(rows: Index, columns: Index, entries: Array, right: Array, exponents: Array) -> Column:
    """A solution, checked exactly. Raises `IllConditionedError` if floats cannot find one.

    Entry (i, j) is at most 2^(exponents[i] + exponents[j]) in size, and is divided by that to balance the system.
    """
    size, powers = len(right), exponents.astype(object)
    matrix = _digits(entries, powers[rows] + powers[columns])
    shift = max(b.bit_length() - e for b, e in zip(right, powers)) + NOISE  # so that the solution is below 1
    place, at = np.nonzero(matrix)
    stacked = sparse.csr_array((matrix[place, at], (place * size + rows[at], columns[at])), (len(matrix) * size, size))
    stream = _expansion(stacked, _digits(right, powers + shift))
    mixture = np.random.default_rng(0).integers(1, 2**16, size)
    digits: list[Array] = []
    probe = 0
    while len(digits) < 4 * size * (len(matrix) + 1) + abs(shift) + 100:  # well past Hadamard's bound
        wanted = len(digits) // 6 + 2 * SPARE
        more = list(islice(stream, wanted))
        if len(more) < wanted:
            break
        for digit in more:
            probe = (probe << BITS) + int(mixture @ digit)
        digits += more
        if denominator := _denominator(probe, BITS * len(digits) - shift):
            enough = digits[: (denominator.bit_length() + max(shift, 0)) // BITS + SPARE]
            tops, denominator = _fractions(_integers(enough), BITS * len(enough) - shift, denominator)
            tops, denominator = tops << (powers.max() - powers), denominator << powers.max()
            left = np.zeros(size, object)
            np.add.at(left, rows, entries * tops[columns])
            if (left == right * denominator).all():
                return Column(tops, [denominator])
    raise IllConditionedError


def _digits(values: Array, exponents: Array) -> Array:
    """A row for each digit after the point of values / 2^exponents, with the values' signs."""
    count = max(-(-exponents.max() // BITS), 1)
    sizes = abs(values) << (BITS * count - exponents)
    digits = [sizes >> (BITS * (count - 1)), *(sizes >> (BITS * k) & (BASE - 1) for k in reversed(range(count - 1)))]
    return np.asarray(np.array(digits, np.int64) * np.sign(values).astype(np.int64))


def _expansion(stacked: sparse.csr_array, right: Array) -> Iterator[Array]:
    """Signed digits of the solution, for as long as floats keep up. Residuals are rows of digits without carries."""
    size = stacked.shape[1]
    count = stacked.shape[0] // size
    residual = np.zeros((max(count, len(right), 4) + 1, size), np.int64)
    residual[: len(right)] = right
    worth = 1 / float(BASE) ** np.arange(4)
    rough = sum(stacked[k * size : (k + 1) * size] * worth[k] for k in range(min(count, 4)))
    try:
        factors = splu(sparse.csc_array(rough), relax=1)
    except RuntimeError:  # singular, to floats
        return
    while True:
        residual[0] = residual[0] * BASE + residual[1]
        residual[1:-1] = residual[2:]
        estimate = factors.solve(worth @ residual[:4])
        if not abs(estimate).max() < 8 * BASE:
            return
        digit = np.rint(estimate).astype(np.int64)
        residual[:count] -= (stacked @ digit).reshape(count, size)
        yield digit.astype(np.int32)


def _integers(digits: list[Array]) -> Array:
    """The numbers that have these signed digits, the most significant first."""
    table = np.array([*reversed(digits), np.zeros_like(digits[0])], "<i4")
    for k in range(len(digits)):
        table[k + 1] += table[k] >> BITS
    octets = table.T.copy().view(np.uint8).reshape(table.shape[1], -1, 4)[:, :, : BITS // 8]
    return np.fromiter((fmpz(int.from_bytes(row, "little", signed=True)) for row in octets.copy()), object)


def _denominator(value: int | fmpz, point: int) -> fmpz | None:
    """The denominator of a fraction that is far closer to value / 2^point than chance would allow."""
    point -= NOISE
    if point <= 0:
        return None
    shortest = fmpz_mat([[1, (value >> NOISE) % (1 << point)], [0, 1 << point]]).lll().tolist()[0]
    return abs(shortest[0]) if 2 * max(a.bit_length() for a in shortest) + NOISE < point else None


def _fractions(values: Array, point: int, denominator: fmpz) -> tuple[Array, fmpz]:
    """Round values / 2^point to multiples of 1 / denominator, after giving it any factors that it lacks."""
    products, half = values * denominator, fmpz(1) << (point - 1)
    blur, extra = denominator.bit_length(), fmpz(1)
    for product in products:
        rest = (product >> blur) * extra % (1 << (point - blur))
        if min(rest, (1 << (point - blur)) - rest) >> NOISE > extra:
            extra *= _denominator(rest, point - blur) or 1
    return (products * extra + half) >> point, denominator * extra
