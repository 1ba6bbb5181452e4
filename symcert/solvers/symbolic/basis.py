"""The linear system w = M z, solved for as many basic unknowns as it has rows, in numbers or in rational functions.

z_a has the key a, and w_a the key ~a. Only the active block of M is factorised: its rows are the w that are held at
zero, and its columns the basic z.
"""

from collections.abc import Iterable
from typing import Any

from flint import fmpq

from symcert.exact.limits import Effort
from symcert.exact.values import ZERO, Value, bits
from symcert.solvers.algebra.elimination import Elimination, Step

type Sparse = dict[int, Any]
"""The values that are not zero, by the key of their unknown."""

FORMULA = 20
"""An operation on small rational functions takes about as long as this many on small numbers."""


def cost(value: Value) -> int:
    """The time of one operation on values like this one, in operations on small numbers. It grows with their bits."""
    return 1 + bits(value) // 200 if isinstance(value, fmpq) else FORMULA + bits(value) // 10


class _CountedElimination(Elimination):
    def __init__(self, rows: dict[int, Sparse], effort: Effort) -> None:
        super().__init__(rows)
        self.effort = effort

    def _accounted(self, step: Step) -> float:
        self.effort.spend((len(step.beside) + 2) * (len(step.below) + 2) * cost(step.pivot))
        return 0


class Basis:
    """`columns` holds the entries of M for each z, by the key of their w."""

    def __init__(self, columns: dict[int, Sparse], basic: Iterable[int], effort: Effort) -> None:
        self.columns, self.basic, self.effort = columns, dict.fromkeys(basic), effort
        self._factorise()

    def _factorise(self) -> None:
        self._factored = set(self.basic)
        block: dict[int, Sparse] = {}
        for z in (key for key in self.basic if key >= 0):
            for w, entry in self.columns[z].items():
                if w not in self.basic:
                    block.setdefault(w, {})[z] = entry
        elimination = _CountedElimination(block, self.effort)
        elimination.finish()
        self._steps = elimination.steps
        self._length = sum(len(step.beside) + len(step.below) + 1 for step in self._steps)
        self._exchanges: list[tuple[int, int, Sparse]] = []
        """Each since the block was factorised: what left, what entered, and the rates along that."""
        self._rates: dict[int, Sparse] = {}

    def rates(self, key: int) -> Sparse:
        """How fast each basic unknown grows with one that is not basic."""
        if key not in self._rates:
            self._rates[key] = self.response(self.columns[key] if key >= 0 else {key: fmpq(-1)})
        return self._rates[key]

    def response(self, push: Sparse) -> Sparse:
        """The basic unknowns of w = M z + push."""
        held = {w: -entry for w, entry in push.items() if w not in self._factored}
        found = _substituted(self._steps, held)
        others = {w: entry for w, entry in push.items() if w in self._factored}
        for z, value in found.items():
            add_multiple(others, value, {w: entry for w, entry in self.columns[z].items() if w in self._factored})
        found |= others
        for exchange in self._exchanges:
            _follow(found, *exchange)
        size = self._length + len(found) * (2 + len(self._exchanges))
        self.effort.spend(size * cost(next(iter(found.values()), ZERO)))
        return found

    def moved_by(self, w: int) -> set[int]:
        """The unknowns that are not basic, and with which a basic w changes."""
        if self._exchanges:
            self._factorise()
        row = {z: column[w] for z, column in self.columns.items() if w in column}
        through = _substituted([step.transposed() for step in self._steps], {z: row[z] for z in row if z in self.basic})
        self.effort.spend(self._length + sum(map(len, self.columns.values())))
        found = set(through)
        for z, column in self.columns.items():
            undone = sum((entry * through[held] for held, entry in column.items() if held in through), ZERO)
            if z not in self.basic and row.get(z, ZERO) != undone:
                found.add(z)
        return found

    def exchange(self, leaving: int, entering: int, *responses: Sparse) -> None:
        """Make one unknown basic in place of another. Any results of `response` are brought up to date in place."""
        rates = self.rates(entering)
        self._exchanges.append((leaving, entering, rates))
        for levels in responses:
            _follow(levels, leaving, entering, rates)
            self.effort.spend(len(rates) * cost(rates[leaving]))
        del self.basic[leaving]
        self.basic[entering] = None
        self._rates = {}
        if sum(len(rates) for _, _, rates in self._exchanges) > 2 * self._length:
            self._factorise()

    def set_column(self, key: int, entries: Sparse) -> None:
        """For an unknown that is not basic."""
        if key in self._factored:
            self._factorise()
        self.columns[key] = entries
        self._rates.pop(key, None)


def _substituted(steps: list[Step], right: Sparse) -> Sparse:
    """The solution of the system that the steps factorise, by forward and back substitution."""
    right, found = dict(right), dict[int, Any]()
    for row, _, pivot, _, below in steps:
        if row in right:
            add_multiple(right, -right[row] / pivot, below)
    for row, column, pivot, beside, _ in reversed(steps):
        rest = right.get(row, ZERO)
        for j in beside.keys() & found.keys():
            rest -= beside[j] * found[j]
        if rest:
            found[column] = rest / pivot
    return found


def _follow(levels: Sparse, leaving: int, entering: int, rates: Sparse) -> None:
    """Move the entering unknown until the leaving one is zero, and the other basic ones along with it."""
    if leaving in levels:
        levels[entering] = -levels[leaving] / rates[leaving]
        add_multiple(levels, levels[entering], rates)


def add_multiple(total: Sparse, factor: Value, entries: Sparse) -> None:
    """Add factor × entries to the total, in place."""
    for key, entry in entries.items():
        if value := total[key] + factor * entry if key in total else factor * entry:
            total[key] = value
        else:
            total.pop(key, None)
