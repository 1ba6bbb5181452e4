"""Exact least squares with independent cuts held as equalities."""

from collections.abc import Callable

import numpy as np
from flint import fmpq, fmpq_mat

from symcert.exact.column import Array, Column, Index
from symcert.progress import native_call
from symcert.solvers.algebra.lifting import IllConditionedError, solve_sparse
from symcert.solvers.algebra.room import require_room
from symcert.solvers.planes.basis import require_room_with
from symcert.solvers.planes.cuts import Cuts
from symcert.solvers.planes.sites import Sites
from symcert.solvers.scaling import integers

_DENSE_COPIES = 6
"""FLINT's dense solve holds the matrix, its products and their remainders."""

type Method = Callable[[Index, Index, Array, Array, Array], Column]
"""From A (the cut, point and value of each entry), the weights and the right side, to θ and then μ."""


def project(sites: Sites, cuts: Cuts, basic: Index, given: Column, method: Method) -> tuple[Column, Column]:
    """Heights on which the `basic` cuts are tight, and multipliers that satisfy (8) and are as `given` elsewhere.

    With A the basic cuts on the points, this solves W θ + Aᵀ μ = W y − (outflow of the other cuts), A θ = level.
    """
    m, held = sites.m, cuts[basic]
    require_room_with(held, m)
    others = np.setdiff1d(np.arange(len(cuts)), basic)
    _, at, flow = cuts[others].terms(given[others])
    pull = Column.of(sites.y[:m] * Column(sites.weights)) - flow.sum_by(at, len(sites.y))[:m]
    rays, scale = integers(sites.y[m:])
    level = Column(-held.values(np.concatenate([np.zeros(m, object), rays])), [scale])
    right, scale = integers(Column.joined(pull, level))
    solution = method(*held.entries(m), sites.weights, right) * fmpq(1, scale)
    multipliers = Column.joined(solution[m:], given[others])[np.argsort(np.concatenate([basic, others]))]
    return Column.joined(solution[:m], sites.y[m:]), multipliers


def sparsely(cut: Index, point: Index, entries: Array, weights: Array, right: Array) -> Column:
    """Quick, but raises `IllConditionedError` where floats do not suffice."""
    m, bits = len(weights), np.vectorize(int.bit_length, [np.int64])
    exponents = np.full(len(right), -(2**40))
    exponents[:m] = (bits(weights) + 1) // 2
    np.maximum.at(exponents, m + cut, bits(entries) - exponents[point])
    rows, columns = np.concatenate([np.arange(m), m + cut, point]), np.concatenate([np.arange(m), point, m + cut])
    system = rows, columns, np.concatenate([weights, entries, entries]), right
    # Scaling the block W down brings the condition near that of A, rather than its square.
    slant = np.where(np.arange(len(right)) < m, 1, -1)
    try:
        return solve_sparse(*system, exponents + 9 * slant, bits=24)
    except IllConditionedError:
        return solve_sparse(*system, exponents + 16 * slant, bits=8)


def densely(cut: Index, point: Index, entries: Array, weights: Array, right: Array) -> Column:
    """By the normal equations A W⁻¹ Aᵀ μ = A W⁻¹ pull − level, whatever their condition."""
    m, count = len(weights), len(right) - len(weights)
    require_room(_DENSE_COPIES * m * count * (64 + max((entry.bit_length() for entry in entries), default=0)))
    a, spread = fmpq_mat(count, m), fmpq_mat(m, count)
    for k, i, entry in zip(cut.tolist(), point.tolist(), entries):
        a[k, i], spread[i, k] = entry, fmpq(entry, weights[i])
    free = fmpq_mat(m, 1, list(map(fmpq, right[:m], weights)))
    with native_call():
        multipliers = (a * spread).solve(a * free - fmpq_mat(count, 1, right[m:].tolist()))
    return Column.of((free - spread * multipliers).entries() + multipliers.entries())
