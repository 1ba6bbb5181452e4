"""Solve a KKT system by exchanging active sets: Lemke's method, with the lexicographic rule against cycling.

Entries are rational functions of the parameters, so the answer is a formula. Only the choice of each pivot looks at
one sample of the parameters, at which the formula is then known to hold.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cmp_to_key

from flint import fmpq

from symcert import progress
from symcert.exact import roots
from symcert.exact.relations import Relation
from symcert.exact.satisfy import Point
from symcert.exact.values import ONE, ZERO, RationalFunction, Value, sign, substitute
from symcert.solvers.symbolic.lagrangian import System

Row = dict[int, Value]


class Sample:
    """Values of the parameters, of which one may be irrational."""

    def __init__(self, point: Point) -> None:
        self.numbers = {name: value for name, value in point.items() if isinstance(value, fmpq)}
        self.root = next((value for value in point.values() if isinstance(value, roots.Root)), None)

    def reduced(self, value: Value) -> Value:
        return substitute(value, self.numbers)

    def sign(self, value: Value) -> int:
        if not isinstance(value := self.reduced(value), RationalFunction) or (root := self.root) is None:
            return sign(value)  # type: ignore[arg-type]
        cells = (cell for cell in roots.samples([value, root.polynomial]) if isinstance(cell, roots.Root))
        same = next(c for c in cells if c.polynomial == root.polynomial and c.high > root.low and c.low < root.high)
        return roots.holds(Relation(value, ">"), same) - roots.holds(Relation(value, "<"), same)

    def least(self, keys: Iterable[int], value: Callable[[int], Value]) -> list[int]:
        """The keys at which a value is least."""
        values = {key: self.reduced(value(key)) for key in keys}
        low = min(values.values(), key=cmp_to_key(lambda a, b: self.sign(a - b)))
        return [key for key, other in values.items() if not self.sign(other - low)]


@dataclass(frozen=True)
class Answer:
    """A solution z of the system, or else a direction z that shows that it has none."""

    z: list[Value]
    solved: bool


class Tableau:
    """Each basic unknown in terms of the others. z_a has the key a and w_a the key ~a, so that ~ gives the partner."""

    def __init__(self, system: System, sample: Sample) -> None:
        self.n, self.free = len(system.free), system.free
        self.constant, self.artificial = self.n, self.n + 1
        self.rows = {~a: {**row, self.constant: c} for a, (row, c) in enumerate(zip(system.matrix, system.constants))}
        self.reusable = not any(isinstance(entry, RationalFunction) for row in system.matrix for entry in row.values())
        """Whether the pivots so far are sure to be sound at another sample."""
        for a in range(self.n):
            if self.free[a] and ~a in self.rows:
                self._eliminate(a, sample)

    def _eliminate(self, a: int, sample: Sample) -> None:
        """Solve w_a = 0 for z_a, or for a partner's unknown if z_a is not in it. If nothing is, z_a stays 0."""
        usable = [b for b, entry in self.rows[~a].items() if b != self.constant and sample.sign(entry)]
        if usable:
            b = min(usable, key=lambda b: (b != a, self._signed(b), b))
            self._pivot(~a, b)
            if b != a:
                self._pivot(~b, a)

    def _signed(self, key: int) -> bool:
        return key >= self.n or not self.free[max(key, ~key)]

    def _pivot(self, leaving: int, entering: int) -> None:
        old = self.rows.pop(leaving)
        inverse = 1 / old.pop(entering)
        new = {key: -inverse * entry for key, entry in old.items()}
        if self._signed(leaving) and leaving != self.artificial:  # the others are zero for good
            new[leaving] = inverse
        for row in self.rows.values():
            if (factor := row.pop(entering, None)) is not None:
                for key, entry in new.items():
                    if total := row.get(key, ZERO) + factor * entry:
                        row[key] = total
                    else:
                        row.pop(key, None)
        self.rows[entering] = new

    def _entry(self, basic: int, key: int) -> Value:
        return self.rows[basic].get(key, ZERO)

    def _column(self, key: int) -> list[Value]:
        return [self._entry(a, key) if a in self.rows else ONE * int(a == key) for a in range(self.n)]

    def solve(self, sample: Sample) -> Answer:
        for a in range(self.n):
            if self.free[a] and ~a in self.rows and (s := sample.sign(self._entry(~a, self.constant))):
                return Answer([-s * entry for entry in self._column(a)], False)
        start = [key for key in self.rows if self._signed(key)]
        if all(sample.sign(self._entry(key, self.constant)) >= 0 for key in start):
            return Answer(self._column(self.constant), True)
        for key in start:
            self.rows[key][self.artificial] = ONE
        entering, rates = self.artificial, dict.fromkeys(start, ONE)
        for count in range(1, 1 << 62):
            progress.report(f"active set {count}")
            self._pivot(leaving := self._first_to_zero(rates, start, sample), entering)
            if leaving == self.artificial:
                break
            entering = ~leaving
            falls = ((key, -row[entering]) for key, row in self.rows.items() if entering in row and self._signed(key))
            rates = {key: sample.reduced(rate) for key, rate in falls if sample.sign(rate) > 0}
            if not rates:
                self.reusable = False
                return Answer(self._column(entering), False)
        return Answer(self._column(self.constant), True)

    def _first_to_zero(self, rates: Row, start: list[int], sample: Sample) -> int:
        """The ratio test. Ties are broken as if the k-th constant of the starting basis were ε^k larger."""
        tied = sample.least(rates, lambda key: sample.reduced(self._entry(key, self.constant)) / rates[key])
        if self.artificial in tied:
            return self.artificial
        for first in start:
            if len(tied) > 1:
                tied = sample.least(tied, lambda key, k=first: (int(key == k) - self._entry(key, k)) / rates[key])  # type: ignore[misc]
        return tied[0]
