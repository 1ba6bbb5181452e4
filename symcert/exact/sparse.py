"""Sparse matrices of exact values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from symcert.exact.column import Column, Index
from symcert.exact.values import Value

type Triples = tuple[Index, Index, Column]
"""Some entries of a matrix: their rows, their columns and their values."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """entries[k] stands in row rows[k] and column columns[k]. Entries at one place add up.

    >>> (Matrix.of([{0: 1, 1: 2}, {1: 3}], 2) @ Column([10, 1])).values()
    [12, 3]
    """

    height: int
    width: int
    rows: Index
    columns: Index
    entries: Column

    @staticmethod
    def of(rows: Sequence[Mapping[int, Value | int]], width: int) -> Matrix:
        """From each row's entries by column."""
        places = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        columns = np.array([column for row in rows for column in row], np.intp)
        return Matrix(len(rows), width, places, columns, Column.of(entry for row in rows for entry in row.values()))

    @staticmethod
    def zero(height: int, width: int) -> Matrix:
        return Matrix.assembled([], height, width)

    @staticmethod
    def assembled(pieces: Sequence[Triples], height: int, width: int) -> Matrix:
        """From any number of groups of entries."""
        nothing = np.empty(0, np.intp), np.empty(0, np.intp), Column(np.empty(0, np.int64))
        rows, columns, entries = zip(nothing, *pieces)
        return Matrix(height, width, np.concatenate(rows), np.concatenate(columns), Column.joined(*entries))

    @staticmethod
    def saddle(corner: Matrix, pulls: Matrix, below: Matrix) -> Matrix:
        """The matrix [[corner, pullsᵀ], [below, 0]]."""
        rows = np.concatenate([corner.rows, pulls.columns, corner.height + below.rows])
        columns = np.concatenate([corner.columns, corner.width + pulls.rows, below.columns])
        entries = Column.joined(corner.entries, pulls.entries, below.entries)
        return Matrix(corner.height + below.height, corner.width + pulls.height, rows, columns, entries)

    @staticmethod
    def stacked(*parts: Matrix) -> Matrix:
        """Matrices of one width, each below the last."""
        starts = np.cumsum([0, *(part.height for part in parts)])
        rows = np.concatenate([part.rows + start for part, start in zip(parts, starts)])
        columns, entries = np.concatenate([p.columns for p in parts]), Column.joined(*(p.entries for p in parts))
        return Matrix(int(starts[-1]), parts[0].width, rows, columns, entries.unified())

    def __matmul__(self, vector: Column) -> Column:
        used = np.flatnonzero((vector.tops != 0)[self.columns])  # at a vertex, most of a vector is zero
        return (self.entries[used] * vector[self.columns[used]]).sum_by(self.rows[used], self.height)

    def transposed(self) -> Matrix:
        return Matrix(self.width, self.height, self.columns, self.rows, self.entries)

    def taken(self, rows: Index) -> Matrix:
        """Some distinct rows, in the order given."""
        places = np.full(self.height, -1)
        places[rows] = np.arange(len(rows))
        kept = np.flatnonzero(places[self.rows] >= 0)
        return Matrix(len(rows), self.width, places[self.rows[kept]], self.columns[kept], self.entries[kept])

    def scaled(self, factors: Column | int) -> Matrix:
        """With one factor, or one for each entry."""
        return Matrix(self.height, self.width, self.rows, self.columns, self.entries * factors)

    def merged(self) -> Matrix:
        """The same matrix with one entry at each place that is not zero, row by row."""
        places, which = np.unique(self.rows * self.width + self.columns, return_inverse=True)
        if len(places) < len(which):
            entries = self.entries.sum_by(which, len(places))
        else:
            entries = self.entries[np.argsort(which)]
        kept = np.flatnonzero(entries.tops != 0)
        return Matrix(self.height, self.width, *np.divmod(places[kept], max(self.width, 1)), entries[kept])

    def plus(self, *others: Matrix) -> Matrix:
        parts = self, *others
        rows, columns = np.concatenate([p.rows for p in parts]), np.concatenate([p.columns for p in parts])
        return Matrix(self.height, self.width, rows, columns, Column.joined(*(p.entries for p in parts))).merged()

    def part(self, rows: Index, columns: Index) -> Matrix:
        """Some distinct rows and columns, in the order given."""
        return self.taken(rows).transposed().taken(columns).transposed()

    def dense(self) -> list[Column]:
        """Each row whole."""
        return [Column.of(row.get(c, 0) for c in range(self.width)) for row in self.by_row()]

    def by_row(self) -> list[dict[int, Value]]:
        """The way back from `of`, without the zeros."""
        rows: list[dict[int, Value]] = [{} for _ in range(self.height)]
        for r, c, entry in zip(self.rows.tolist(), self.columns.tolist(), self.entries):
            rows[r][c] = rows[r][c] + entry if c in rows[r] else entry
        return [{c: entry for c, entry in row.items() if entry != 0} for row in rows]
