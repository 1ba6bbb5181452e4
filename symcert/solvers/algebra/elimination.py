"""Gaussian elimination of a sparse matrix in rationals. It finds the rank, whatever the matrix's condition."""

import heapq
from typing import NamedTuple

from flint import fmpq

from symcert.solvers.algebra.room import require_room

type Line = dict[int, fmpq]
"""The nonzero entries of a row by their column, or of a column by their row."""
OVERHEAD = 200
"""What Python needs to keep one entry, counted as `require_room` counts the bits of an answer."""


class Step(NamedTuple):
    """A pivot, with the rest of its row and of its column as they were when it was taken."""

    row: int
    column: int
    pivot: fmpq
    beside: Line
    below: Line

    def transposed(self) -> Step:
        return Step(self.column, self.row, self.pivot, self.below, self.beside)


class Elimination:
    """`steps` are the pivots taken so far, and `rows` what is left of the matrix. It changes the rows it is given."""

    def __init__(self, rows: dict[int, Line]) -> None:
        self.rows = {i: row for i, row in rows.items() if row}
        self.columns: dict[int, set[int]] = {}
        """The rows in which each column still has an entry."""
        for i, row in self.rows.items():
            for j in row:
                self.columns.setdefault(j, set()).add(i)
        self.steps: list[Step] = []
        self._bits = 0

    def take_singletons(self) -> None:
        """Pivot on entries that are alone in their column or row, which changes no other entry."""
        lone_columns = [j for j, rows in self.columns.items() if len(rows) == 1]
        lone_rows = [i for i, row in self.rows.items() if len(row) == 1]
        while lone_columns or lone_rows:
            if lone_columns:
                if len(self.columns.get(j := lone_columns.pop(), ())) == 1:
                    (i,) = self.columns[j]
                    lone_columns += [k for k in self._removed(i, j).beside if len(self.columns[k]) == 1]
            elif len(self.rows.get(i := lone_rows.pop(), ())) == 1:
                (j,) = self.rows[i]
                lone_rows += [k for k in self._removed(i, j).below if len(self.rows[k]) == 1]

    def finish(self, most_work: float = float("inf")) -> bool:
        """Pivot on the sparsest column, in its sparsest row, until nothing is left.

        Gives up, and returns False, once it seems that this will take more operations than `most_work`.
        """
        queue = [(len(rows), j) for j, rows in self.columns.items()]
        heapq.heapify(queue)
        work = 0.0
        while queue:
            count, j = heapq.heappop(queue)
            if not count or len(self.columns.get(j, ())) != count:
                continue  # the column has changed since it was queued, and was queued again
            step = self._removed(min(self.columns[j], key=lambda i: len(self.rows[i])), j)
            cost = self._accounted(step)
            work += cost
            still_to_come = cost * min(len(self.rows), len(self.columns)) / 3  # as if the rest were dense
            if work + still_to_come > most_work:
                return False
            self._subtract(step)
            for k in step.beside:
                heapq.heappush(queue, (len(self.columns[k]), k))
        return True

    def _removed(self, i: int, j: int) -> Step:
        """Take a pivot's row and column out of the matrix."""
        beside = self.rows.pop(i)
        for k in beside:
            self.columns[k].remove(i)
        step = Step(i, j, beside.pop(j), beside, {k: self.rows[k].pop(j) for k in self.columns.pop(j)})
        self.steps.append(step)
        return step

    def _subtract(self, step: Step) -> None:
        """From each row below the pivot, the multiple of the pivot's row that cleared its entry."""
        for i, entry in step.below.items():
            row, factor = self.rows[i], -entry / step.pivot
            for j, value in step.beside.items():
                if j not in row:
                    row[j] = factor * value
                    self.columns[j].add(i)
                elif total := row[j] + factor * value:
                    row[j] = total
                else:
                    del row[j]
                    self.columns[j].remove(i)

    def _accounted(self, step: Step) -> float:
        """Count the room that a step keeps, and return its cost in operations on short fractions."""
        bits = max(entry.height_bits() for entry in (step.pivot, *step.beside.values()))
        self._bits += (bits // 2 + OVERHEAD) * (len(step.beside) + len(step.below))
        require_room(self._bits)
        per_operation = 1 + (bits / 100) ** 1.25  # the gcds of long fractions grow a little faster than their length
        return float((len(step.beside) + 1) * (len(step.below) + 1) * per_operation)
