"""The exact solution of a sparse integer system from one factorisation in floats.

Each step solves for the next digit in floats and updates the residual exactly (the numeric lifting of Z. Wan).
Enough digits determine the fractions.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from flint import fmpz, fmpz_mat
from scipy import sparse
from scipy.sparse.linalg import splu

from symcert.exact.column import Array, Column, Index
from symcert.solvers.algebra.room import require_room

NOISE = 48
"""Trailing bits of an approximation that are not trusted."""
SPARE = 6 * NOISE
"""Bits beyond the length of a denominator, to find any short factors that it lacks."""


class IllConditionedError(Exception):
    """The system is singular, or too nearly so for floats."""


def solve_sparse(
    rows: Index,
    columns: Index,
    entries: Array,
    right: Array,
    exponents: Array,
    bits: int,
    column_exponents: Array | None = None,
) -> Column:
    """A solution, checked exactly, found in digits of 8, 16 or 24 `bits`. Shorter ones bear a worse condition.

    Entry (i, j) is at most 2^(exponents[i] + column_exponents[j]) in size, and is divided by that to balance the
    system. Without `column_exponents` it is taken to be symmetric.
    """
    size, powers = len(right), exponents.astype(object)
    column_powers = powers if column_exponents is None else column_exponents.astype(object)

    # 1. Write the balanced system in digits, with the right side so small that the solution is below 1.
    matrix = _digits(entries, powers[rows] + column_powers[columns], bits)
    place, at = np.nonzero(matrix)
    stacked = sparse.csr_array((matrix[place, at], (place * size + rows[at], columns[at])), (len(matrix) * size, size))
    shift = max(b.bit_length() - e for b, e in zip(right, powers)) + NOISE
    ordering = "MMD_AT_PLUS_A" if column_exponents is None else "COLAMD"  # the first can fill a third as much
    stream = _expansion(stacked, _digits(right, powers + shift, bits), bits, ordering)

    # 2. Take a sixth more digits at a time, until a random sum of the unknowns shows their common denominator.
    mixture, probe = np.random.default_rng(0).integers(1, 2**16, size), 0
    digits: list[Array] = []
    most_digits = 4 * size * (len(matrix) + 1) + abs(shift) + SPARE  # well past Hadamard's bound
    while len(digits) < most_digits:
        require_room(size * bits * len(digits) // 2)  # half the digits are for the denominator
        for digit in islice(stream, len(digits) // 6 + 2 * SPARE // bits):
            probe = (probe << bits) + int(mixture @ digit)
            digits.append(digit)
        if not (denominator := _denominator(probe, bits * len(digits) - shift)):
            continue

        # 3. Round each unknown to a fraction over that, undo the balancing, and put the answer into the equations.
        enough = digits[: (denominator.bit_length() + max(shift, 0) + SPARE) // bits]
        tops, denominator = _fractions(_integers(enough, bits), bits * len(enough) - shift, denominator)
        largest = max(column_powers.max(), 0)
        tops, denominator = tops << (largest - column_powers), denominator << largest
        left = np.zeros(size, object)
        np.add.at(left, rows, entries * tops[columns])
        if (left == right * denominator).all():
            return Column(tops, [denominator])
    raise IllConditionedError


def _digits(values: Array, exponents: Array, bits: int) -> Array:
    """A row for each digit after the point of values / 2^exponents, with the values' signs."""
    count = max(-(-exponents.max() // bits), 1)
    sizes = abs(values) << (bits * count - exponents)
    width = bits // 8
    octets = b"".join(int(size).to_bytes(width * (count + 1), "big") for size in sizes)
    table = np.frombuffer(octets, np.uint8).reshape(len(values), count + 1, width) @ 256 ** np.arange(width)[::-1]
    table[:, 1] += table[:, 0] << bits  # a value may be 1, which has a digit before the point
    return np.ascontiguousarray(table[:, 1:].T * np.sign(values).astype(np.int64))


def _expansion(stacked: sparse.csr_array, right: Array, bits: int, ordering: str) -> Iterator[Array]:
    """Signed digits of the solution, without end. The residual is kept as rows of digits that are never carried.

    `stacked` has the matrix of first digits, then that of second digits, and so on; `right` has a row for each digit.
    Those rows enter the residual one at a time, so that a long right side does not slow every step.
    """
    size, base = stacked.shape[1], 2**bits
    count, worth = stacked.shape[0] // size, 1 / float(base) ** np.arange(2 * NOISE // bits)
    depth = max(count, len(worth)) + 1
    residual, later = np.zeros((depth, size), np.int64), iter(right[depth:])
    residual[: len(right)] = right[:depth]
    rough = sum(stacked[k * size : (k + 1) * size] * unit for k, unit in enumerate(worth[:count]))
    try:
        factors = splu(sparse.csc_array(rough), ordering, relax=1)
    except RuntimeError as error:
        raise IllConditionedError from error
    while True:
        residual[0] = residual[0] * base + residual[1]  # move the point one digit to the right
        residual[1:-1] = residual[2:]
        residual[-1] = next(later, 0)
        estimate = factors.solve(worth @ residual[: len(worth)])
        if not abs(estimate).max() < 8 * base:  # so the last digit was far off, and the errors would grow
            raise IllConditionedError
        digit = np.rint(estimate).astype(np.int32)
        residual[:count] -= (stacked @ digit).reshape(count, size)
        yield digit


def _integers(digits: list[Array], bits: int) -> Array:
    """The numbers that have these signed digits, the most significant first."""
    table = np.array([*reversed(digits), np.zeros_like(digits[0])], "<i4")
    for k in range(len(digits)):  # carry, so that the low `bits` of the rows are the number in two's complement
        table[k + 1] += table[k] >> bits
    octets = table.T.copy().view(np.uint8).reshape(table.shape[1], -1, 4)[:, :, : bits // 8]
    return np.fromiter((fmpz(int.from_bytes(row, "little", signed=True)) for row in octets.copy()), object)


def _denominator(value: int | fmpz, point: int) -> fmpz | None:
    """The denominator of a fraction that is far closer to value / 2^point than chance would allow.

    A fraction p/q that is near x/2^point is a short vector (q, q x − p 2^point) of a lattice, which LLL finds.
    """
    point -= NOISE
    if point <= 0:
        return None
    shortest = fmpz_mat([[1, (value >> NOISE) % (1 << point)], [0, 1 << point]]).lll().tolist()[0]
    return abs(shortest[0]) if 2 * max(a.bit_length() for a in shortest) + NOISE < point else None


def _fractions(values: Array, point: int, denominator: fmpz) -> tuple[Array, fmpz]:
    """Round values / 2^point to multiples of 1 / denominator, after giving it any short factors that it lacks."""
    products, blur, extra = values * denominator, denominator.bit_length(), fmpz(1)
    one = fmpz(1) << (point - blur)
    for product in products:
        rest = (product >> blur) * extra % one  # the fractional part of value × denominator × extra, times `one`
        if min(rest, one - rest) >> NOISE > extra:
            extra *= _denominator(rest, point - blur) or 1
    return (products * extra + (fmpz(1) << (point - 1))) >> point, denominator * extra
