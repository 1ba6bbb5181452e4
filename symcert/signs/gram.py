"""Exact sums of squares from a semidefinite program in floats.

A `Vector` has a rational for each key, such as the coefficient of each monomial. A `Block` is a symmetric table whose
entry (i, j) is the vector of b_i b_j g, for some basis b and a factor g. So the square (Σ v_i b_i)² g has the vector
Σ v_i v_j block[i][j]. The task is to write a target as a sum of such squares and of free multiples of some vectors.

If the Gram matrices can be positive definite, rounding them and solving the equations exactly keeps them so. If the
inequality is tight they cannot. Their kernels are then guessed as rational subspaces, and the search goes on in the
smaller bases that are left (facial reduction).
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat

from symcert.exact.limits import Effort
from symcert.exact.values import ONE, ZERO
from symcert.signs import semidefinite
from symcert.signs.guessing import complements

type Vector = dict[Any, fmpq]
type Block = Sequence[Sequence[Vector]]
type Coordinates = dict[int, fmpq]

DEFINITE, INDEFINITE = 1e-9, -1e-6
"""Least eigenvalues, at trace 1. Above the first, rounding is tried. Below the second there is no solution."""
GRIDS = (1, 2, 4, 12, 60, 360, 10**4, 10**6, 10**9, 10**12)
"""Denominators to round to. The coarsest that works gives the shortest proof."""


class Square(NamedTuple):
    """weight · (Σ coordinates[i] b_i)² in the basis b of one block, with a positive weight."""

    block: int
    weight: fmpq
    coordinates: Coordinates


class Decomposition(NamedTuple):
    squares: list[Square]
    multiples: list[fmpq]
    """One for each free vector."""


@dataclass(frozen=True)
class _Face:
    """A block in a smaller basis, which is given in the coordinates of the first."""

    block: int
    basis: list[Coordinates]
    table: Block

    def within(self, basis: list[Coordinates]) -> _Face:
        table = [[_square(self.table, u, v) for v in basis] for u in basis]
        return _Face(self.block, [_sum((c, self.basis[i]) for i, c in u.items()) for u in basis], table)


def decompose(blocks: Sequence[Block], free: Sequence[Vector], target: Vector, effort: Effort) -> Decomposition | None:
    """The target as a sum of squares and free multiples, if one is found. Raises UndecidedError past the effort."""
    faces = [_Face(k, [{i: ONE} for i in range(len(table))], table) for k, table in enumerate(blocks)]
    return _search(faces, free, {key: c for key, c in target.items() if c}, effort)


def _search(faces: list[_Face], free: Sequence[Vector], target: Vector, effort: Effort) -> Decomposition | None:
    faces = _without_zero_rows(faces, {*target, *(key for vector in free for key in vector)})
    found = semidefinite.most_definite([face.table for face in faces], free, target, effort)
    if found is None or found.least < INDEFINITE:
        return None
    if found.least > DEFINITE and (exact := _rounded(faces, free, target, found, effort)):
        return exact
    for bases in complements(found):
        smaller = [face if basis is None else face.within(basis) for face, basis in zip(faces, bases)]
        if exact := _search(smaller, free, target, effort):
            return exact
    return None


def _without_zero_rows(faces: list[_Face], reachable: set[Hashable]) -> list[_Face]:
    """If only diagonal entries have some key, all with one sign, they must be zero, and so must their rows."""
    while True:
        signs: dict[Hashable, set[int]] = defaultdict(set)
        for face in faces:
            for i, j in semidefinite.triangle(len(face.table)):
                for key, c in face.table[i][j].items():
                    signs[key].add(0 if i != j else 1 if c > 0 else -1)
        forced = {key for key, found in signs.items() if found in ({1}, {-1})} - reachable
        if not forced:
            return [face for face in faces if face.table]
        kept = [[i for i, row in enumerate(face.table) if forced.isdisjoint(row[i])] for face in faces]
        faces = [
            _Face(face.block, [face.basis[i] for i in rows], [[face.table[i][j] for j in rows] for i in rows])
            for face, rows in zip(faces, kept)
        ]


def _rounded(
    faces: list[_Face], free: Sequence[Vector], target: Vector, found: semidefinite.Solution, effort: Effort
) -> Decomposition | None:
    """Round the unknowns that the equations leave free, and solve exactly for the others."""
    places = [(k, i, j) for k, face in enumerate(faces) for i, j in semidefinite.triangle(len(face.table))]
    columns = [*free, *(_sum([(fmpq(1 + (i != j)), faces[k].table[i][j])]) for k, i, j in places), target]
    floats = [*found.multiples, *(found.grams[k][i, j] for k, i, j in places)]
    rows = {key: r for r, key in enumerate(dict.fromkeys(key for column in columns for key in column))}
    effort.spend(20 * len(rows) ** 2 * len(columns) * _slowness(faces))
    equations = fmpq_mat(len(rows), len(columns))
    for c, column in enumerate(columns):
        for key, entry in column.items():
            equations[rows[key], c] = entry
    echelon, rank = equations.rref()
    pivots = list(_pivots(echelon, rank))
    if len(floats) in pivots or not np.isfinite(floats).all():
        return None
    for grid in GRIDS:
        unknowns = [fmpq(round(x * grid), grid) for x in floats]
        misses = (echelon * fmpq_mat(len(columns), 1, [*unknowns, -ONE])).entries()
        for pivot, miss in zip(pivots, misses):
            unknowns[pivot] -= miss
        grams = [fmpq_mat(len(face.table), len(face.table)) for face in faces]
        for (k, i, j), entry in zip(places, unknowns[len(free) :]):
            grams[k][i, j] = grams[k][j, i] = entry
        squares = [square for face, gram in zip(faces, grams) for square in _completed_squares(face, gram)]
        if all(square.weight > 0 for square in squares):
            return Decomposition(squares, unknowns[: len(free)])
    return None


def _slowness(faces: list[_Face]) -> int:
    """How many times longer exact elimination takes in these bases. Each reduction lengthens their coordinates."""
    longest = max((c.height_bits() for face in faces for vector in face.basis for c in vector.values()), default=0)
    return int(1 + longest // 8) ** 2


def _pivots(echelon: fmpq_mat, rank: int) -> Iterator[int]:
    column = 0
    for row in range(rank):
        while echelon[row, column] == 0:
            column += 1
        yield column


def _completed_squares(face: _Face, gram: Any) -> Iterator[Square]:
    """By L D Lᵀ. If the matrix is not semidefinite, it ends with a weight that is not positive."""
    n = gram.nrows()
    for k in range(n):
        pivot, row = gram[k, k], [gram[k, j] for j in range(n)]
        if pivot > 0:
            yield Square(face.block, pivot, _sum((c / pivot, vector) for c, vector in zip(row, face.basis)))
            gram = gram - fmpq_mat(n, 1, row) * fmpq_mat(1, n, row) / pivot
        elif any(row):
            yield Square(face.block, pivot, {})
            return


def _square(table: Block, u: Coordinates, v: Coordinates) -> Vector:
    return _sum((a * b, table[i][j]) for i, a in u.items() for j, b in v.items())


def _sum(multiples: Any) -> Vector:
    total: Vector = {}
    for factor, vector in multiples:
        for key, c in vector.items():
            total[key] = total.get(key, ZERO) + factor * c
    return {key: c for key, c in total.items() if c}
