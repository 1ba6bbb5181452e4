"""Whether a large symmetric matrix of numbers is positive semidefinite.

A search proposes squares that show it is, or a direction that shows it is not. Exact elimination decides the rest.
"""

import heapq
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from symcert import untrusted
from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.column import Column, Index
from symcert.exact.sparse import Matrix
from symcert.exact.values import ONE, ZERO
from symcert.model.linear import spread

DOMINANT = (
    "H is semidefinite, since each entry of its diagonal is at least the sum of the sizes of the rest of its row."
)
SQUARES = (
    "On as many variables as its rank, and with those scaled, H is B Bᵀ for a matrix B of integers, plus a matrix in "
    "which each entry of the diagonal exceeds the sum of the sizes of the rest of its row. So H is semidefinite."
)
ELIMINATED = "H = L D Lᵀ, by exact elimination: no pivot may be negative, and a zero pivot needs a zero row."

_LIMB = 21
"""Bits. A sum of up to 2^20 products of two such numbers is a machine integer."""


@dataclass(frozen=True, eq=False)
class Squares:
    """On the `kept` variables, S H S is claimed to be a little more than B Bᵀ, where S has `scales` on its diagonal."""

    kept: Index
    scales: Column
    factor: Matrix


@dataclass(frozen=True, eq=False)
class Semidefinite:
    """By the `lemma`, H is semidefinite because none of these `values` is negative. They belong to the `rows`."""

    lemma: str
    rows: Index
    values: Column


@lru_cache(maxsize=1)  # a solver asks before it starts, and again with its answer
def curvature(hessian: Matrix) -> Semidefinite | Column:
    """The reason why H is semidefinite, or else a direction r with rᵀHr < 0."""
    hessian = hessian.merged()
    used = np.unique(hessian.rows)  # the other rows and columns are zero
    h = hessian.part(used, used)
    if ((margins := _margins(h)).signs() >= 0).all():
        return Semidefinite(DOMINANT, used, margins)
    proposed = untrusted.ask("squares_or_direction", h)
    if isinstance(proposed, Squares) and (margins_left := _after_squares(h, proposed)) is not None:
        return Semidefinite(SQUARES, used[proposed.kept], margins_left)
    if isinstance(proposed, Column) and curvature_along(h, proposed) < 0:
        return spread(proposed, used, hessian.width)
    found = _eliminated(h)
    if not isinstance(found, Column):
        return Semidefinite(ELIMINATED, used[list(found)], Column.of(found.values()))
    if curvature_along(h, found) < 0:
        return spread(found, used, hessian.width)
    raise UndecidedError("elimination found neither pivots that show convexity, nor a direction that refutes it")


def curvature_along(hessian: Matrix, direction: Column) -> Any:
    """rᵀHr for the direction r."""
    return (direction * (hessian @ direction)).total()


def _margins(h: Matrix) -> Column:
    """Each entry of the diagonal, less the sizes of the others in its row. No eigenvalue is below them all."""
    signs = np.where(h.rows == h.columns, 1, -h.entries.signs())
    return (h.entries * Column(signs)).sum_by(h.rows, h.height)


def _after_squares(h: Matrix, squares: Squares) -> Column | None:
    """The margins of S H S − B Bᵀ on the kept variables, if they show that H is semidefinite.

    If all are positive then H is positive definite on those k variables, so it has at least k positive eigenvalues.
    If its rank is k too, it has no others but zero.
    """
    kept, scales, k = squares.kept, squares.scales, len(squares.kept)
    if len(np.unique(kept[kept >= 0])) != k or squares.factor.height != k:
        return None
    part = h.part(kept, kept)
    scaled = part.scaled(scales[part.rows] * scales[part.columns])
    margins = _margins(scaled.plus(_gram(squares.factor).scaled(-1)))
    return margins if (margins.signs() > 0).all() and (k == h.height or k == _rank(h)) else None


def _gram(b: Matrix) -> Matrix:
    """B Bᵀ for the numerators of B, or 0 if they are too long or too many: any semidefinite matrix will do.

    They are cut into limbs, whose products in machine integers cannot overflow.
    """
    from scipy import sparse

    b = b.merged()
    if b.entries.tops.dtype != np.int64 or b.width > 2**20:
        return Matrix.zero(b.height, b.height)
    sizes, signs, limbs = np.abs(b.entries.tops), b.entries.signs(), []
    while sizes.any():
        sizes, digits = np.divmod(sizes, 2**_LIMB)
        limbs.append(sparse.csr_array((digits * signs, (b.rows, b.columns)), (b.height, b.width)))
    total = Matrix.zero(b.height, b.height)
    for p, left in enumerate(limbs):
        for q, right in enumerate(limbs[: p + 1]):
            listed = (left @ right.T).tocoo()
            entries = Column(listed.data) * 2 ** (_LIMB * (p + q))
            product = Matrix(b.height, b.height, listed.row.astype(np.intp), listed.col.astype(np.intp), entries)
            total = total.plus(product) if p == q else total.plus(product, product.transposed())
    return total


def _rank(h: Matrix) -> int | None:
    """That of the rows scaled to integers, or None for a matrix that is too large to hold dense."""
    if h.height > limits.DENSE_RANK:
        return None
    whole = fmpz_mat(h.height, h.width)
    rows: Any = h.by_row()
    for i, row in enumerate(rows):
        common = ONE.q
        for entry in row.values():
            common = common.lcm(entry.q)
        for j, entry in row.items():
            whole[i, j] = (entry * common).p
    return int(whole.rank())


def _eliminated(h: Matrix) -> dict[int, fmpq] | Column:
    """The pivots by row, taken from the sparsest rows first, or a direction with rᵀHr < 0.

    With a positive pivot p and the rest b of its row, the form is p (r_i + b·r/p)² plus that of the Schur complement.
    """
    rows: Any = dict(enumerate(h.by_row()))
    queue = sorted((len(row), i) for i, row in rows.items())
    steps: list[tuple[int, fmpq, dict[int, fmpq]]] = []
    effort = limits.Effort(limits.ELIMINATING, "operations to tell whether the objective is convex")
    while queue:
        count, i = heapq.heappop(queue)
        if not count or len(rows.get(i, ())) != count:
            continue  # a zero row needs no pivot, and one that has changed was queued again
        row = rows.pop(i)
        pivot = row.pop(i, ZERO)
        if pivot < 0:
            return _completed({i: ONE}, steps, h.width)
        if pivot == 0:  # along t e_i + e_j the form is 2 t h_ij + h_jj, which this t makes −1
            j, entry = next(iter(row.items()))
            return _completed({i: -(rows[j].get(j, ZERO) + 1) / (2 * entry), j: ONE}, steps, h.width)
        _spend(effort, [pivot, *row.values()])
        steps.append((i, pivot, row))
        for j, entry in row.items():
            below, factor = rows[j], entry / pivot
            del below[i]
            for k, beside in row.items():
                if left := below.pop(k, ZERO) - factor * beside:
                    below[k] = left
            heapq.heappush(queue, (len(below), j))
    return {i: pivot for i, pivot, _ in steps}


def _spend(effort: limits.Effort, row: list[fmpq]) -> None:
    """Count the step that clears a row. It leaves a dense block of that size, so stop now if that is past the limit."""
    per_operation = 1 + max(entry.height_bits() for entry in row) // 100
    this_step, dense_block = len(row) ** 2 * per_operation, len(row) ** 3 * per_operation // 3
    effort.spend(this_step if dense_block <= effort.most else dense_block)


def _completed(direction: dict[int, fmpq], steps: list[tuple[int, fmpq, dict[int, fmpq]]], width: int) -> Column:
    """A direction of the Schur complement, with the entries that make the square of each earlier step zero."""
    for i, pivot, row in reversed(steps):
        direction[i] = -sum((entry * direction.get(j, ZERO) for j, entry in row.items()), ZERO) / pivot
    return Column.of(direction.get(k, ZERO) for k in range(width))
