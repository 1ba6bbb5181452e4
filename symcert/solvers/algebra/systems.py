"""Exact solutions of sparse linear systems of any shape and rank, each by the quickest method that can do it.

Entries that are alone in their row or column are eliminated first, which costs nothing. What is left is the core.
Elimination goes on there if its numbers stay few and short. Otherwise the core is solved by lifting from floats, and
if its condition is too bad for that, by elimination after all.
"""

from typing import Any

import numpy as np

from symcert.exact.column import Column, Index
from symcert.exact.sparse import Matrix
from symcert.solvers.algebra.cores import LiftedCore, lifted_core
from symcert.solvers.algebra.elimination import Elimination, Line
from symcert.solvers.algebra.lifting import IllConditionedError
from symcert.solvers.algebra.substitution import Substitution

WORK_PER_ENTRY, WORK_TO_START = 12, 20_000
"""Lifting costs about as much as this many operations of elimination: for each entry of the core, and to set it up."""


class System:
    """A factorised matrix. Its `rows` and `columns` are those of a nonsingular part that is as large as its rank.

    In a core that is lifted, floats judge the rank unless the matrix is known to be `nonsingular`. They may take it
    for less than it is. The other rows' equations are never looked at, so a caller must check them.

    >>> System(Matrix.of([{0: 2, 1: 1}, {0: 4, 1: 2}, {1: 3}], 2)).solve(Column([2, 4, 1])).values()
    [5/6, 1/3]
    """

    def __init__(self, matrix: Matrix, nonsingular: bool = False) -> None:
        self.height, self.width = matrix.height, matrix.width
        rows: Any = matrix.by_row()
        elimination = Elimination(dict(enumerate(rows)))
        elimination.take_singletons()
        self._steps = elimination.steps
        self._lifted: LiftedCore | None = None
        core = {i: row for i, row in elimination.rows.items() if row}
        if not self._eliminated(core, WORK_TO_START + WORK_PER_ENTRY * sum(map(len, core.values()))):
            self._lifted = lifted_core(core, nonsingular)
            if self._lifted is None:
                self._eliminated(core)
        lifted_rows, lifted_columns = (self._lifted.rows, self._lifted.columns) if self._lifted else ([], [])
        self.rows: Index = np.array([step.row for step in self._steps] + lifted_rows, np.intp)
        self.columns: Index = np.array([step.column for step in self._steps] + lifted_columns, np.intp)

    def _eliminated(self, core: dict[int, Line], most_work: float = float("inf")) -> bool:
        elimination = Elimination({i: dict(row) for i, row in core.items()})
        if finished := elimination.finish(most_work):
            self._steps += elimination.steps
        return finished

    def solve(self, right: Column, transposed: bool = False) -> Column:
        """The x with matrix x = right in the `rows` that is zero outside the `columns`, or so for the transpose."""
        steps = [step.transposed() for step in self._steps] if transposed else self._steps
        substitution = Substitution(right, self.height if transposed else self.width)
        substitution.forward(steps)
        if self._lifted is not None:
            try:
                self._lifted.substitute(substitution, transposed)
            except IllConditionedError:
                self._eliminated(self._lifted.part())
                self._lifted = None
                return self.solve(right, transposed)
        substitution.backward(steps)
        return substitution.result()
