"""The core of a sparse system, made ready for lifting: in integers, balanced, and cut down to a nonsingular part."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import fmpq, fmpz
from scipy import sparse

from symcert.exact.column import Array, Column, Index
from symcert.exact.values import ZERO
from symcert.solvers.algebra.conditioning import solvable_part
from symcert.solvers.algebra.elimination import Line
from symcert.solvers.algebra.lifting import solve_sparse
from symcert.solvers.algebra.magnitudes import Magnitudes, balanced, largest_by
from symcert.solvers.algebra.substitution import Substitution


@dataclass(frozen=True, eq=False)
class LiftedCore:
    """A square part of a core. Its k-th entry is entries[k] / scales[i] in row rows[i] and column columns[j], where
    i and j are at_row[k] and at_column[k]. The exponents and `bits` are as `solve_sparse` takes them.
    """

    rows: list[int]
    columns: list[int]
    at_row: Index
    at_column: Index
    entries: Array
    scales: Array
    row_exponents: Array
    column_exponents: Array
    bits: int

    def substitute(self, substitution: Substitution, transposed: bool) -> None:
        """Find its unknowns from its equations' right sides. Raises IllConditionedError if floats fail after all."""
        by_row = self.rows, self.at_row, self.row_exponents
        by_column = self.columns, self.at_column, self.column_exponents
        (equations, i, of_i), (unknowns, j, of_j) = (by_column, by_row) if transposed else (by_row, by_column)
        right = [substitution.right[i] for i in equations]
        if not any(right):
            return
        if not transposed:
            right = [value * scale for value, scale in zip(right, self.scales.tolist())]
        whole, common = _whole(right)
        found = solve_sparse(i, j, self.entries, np.array(whole, object), of_i, self.bits, of_j)
        for equation in equations:
            substitution.right[equation] = ZERO
        substitution.multiply(common * found.bottoms.item(0))
        for unknown, top in zip(unknowns, (found.tops * self.scales if transposed else found.tops).tolist()):
            substitution.solution[unknown] = fmpq(top)

    def part(self) -> dict[int, Line]:
        """Its rows in rationals again, for elimination."""
        rows: dict[int, Line] = {row: {} for row in self.rows}
        for i, j, entry in zip(self.at_row.tolist(), self.at_column.tolist(), self.entries.tolist()):
            rows[self.rows[i]][self.columns[j]] = fmpq(entry, self.scales[i])
        return rows


def lifted_core(core: dict[int, Line], nonsingular: bool) -> LiftedCore | None:
    """The core with each row in integers, and balanced so that no entry exceeds 1. None if floats cannot solve it."""
    rows = np.array(list(core))
    at_row = np.repeat(np.arange(len(core)), [len(row) for row in core.values()])
    columns, at_column = np.unique([j for row in core.values() for j in row], return_inverse=True)
    in_integers = [_whole(list(row.values())) for row in core.values()]
    entries = [entry for whole, _ in in_integers for entry in whole]
    sizes = Magnitudes.of(Column(entries))
    column_exponents = balanced(at_row, at_column, sizes.exponents, (len(rows), len(columns)))
    row_exponents = largest_by(at_row, sizes.exponents - column_exponents[at_column], len(rows))
    column_exponents = largest_by(at_column, sizes.exponents - row_exponents[at_row], len(columns))
    floats = sizes.floats(-row_exponents[at_row] - column_exponents[at_column])
    kept_rows, kept_columns, bits = solvable_part(sparse.csc_array((floats, (at_row, at_column))), whole=nonsingular)
    if not bits:
        return None
    kept = np.isin(at_row, kept_rows) & np.isin(at_column, kept_columns)
    return LiftedCore(
        rows[kept_rows].tolist(),
        columns[kept_columns].tolist(),
        np.searchsorted(kept_rows, at_row[kept]),
        np.searchsorted(kept_columns, at_column[kept]),
        np.array(entries, object)[kept],
        np.array([scale for _, scale in in_integers], object)[kept_rows],
        row_exponents[kept_rows],
        column_exponents[kept_columns],
        bits,
    )


def _whole(values: list[fmpq]) -> tuple[list[int], fmpz]:
    """The values times their common denominator, and that."""
    common = reduce(fmpz.lcm, (value.q for value in values))
    return [int((value * common).p) for value in values], common
