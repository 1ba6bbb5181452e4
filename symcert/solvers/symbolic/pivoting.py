"""Solve a KKT system by exchanging active sets: Lemke's method, with the lexicographic rule against cycling.

The pivots are taken in numbers, at one sample of the parameters. The last active set is then solved in rational
functions of the parameters, so the answer is a formula that is known to hold at the sample.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from symcert import progress
from symcert.exact.limits import Effort
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, ZERO, RationalFunction, Value, denominator, monomial, numerator, terms
from symcert.solvers.symbolic.basis import Basis, Sparse, add_multiple
from symcert.solvers.symbolic.lagrangian import System
from symcert.solvers.symbolic.samples import Sample


@dataclass(frozen=True)
class Answer:
    """A solution z of the system, or else a direction z that shows that it has none."""

    z: list[Value]
    solved: bool
    conditions: tuple[Relation, ...] = ()
    """On the parameters, for z to be a solution."""


class Lemke:
    """A further column follows those of the system: Lemke's artificial unknown."""

    def __init__(self, system: System, sample: Sample, effort: Effort) -> None:
        self.system, self.effort = system, effort
        self.artificial = self.n = len(system.free)
        self.columns: dict[int, Sparse] = {b: {} for b in range(self.n)}
        for a, row in enumerate(system.matrix):
            for b, entry in row.items():
                self.columns[b][~a] = entry
        self.constants: Sparse = {~a: constant for a, constant in enumerate(system.constants) if constant}
        self.numeric = not any(isinstance(entry, RationalFunction) for row in system.matrix for entry in row.values())
        self.reusable = self.numeric
        """Whether the basis is sure to be sound at another sample."""
        self._responses: dict[Value, Sparse] = {}
        """If they are known, the basis's response to each of the `_terms`."""
        at_sample = {b: _reduced(column, sample) for b, column in self.columns.items()}
        self.basis = Basis(at_sample, (~a for a in range(self.n)), effort)
        for a in range(self.n):
            if system.free[a] and ~a in self.basis.basic:
                self._eliminate(a, sample)

    def _eliminate(self, a: int, sample: Sample) -> None:
        """Solve w_a = 0 for z_a, or else trade with a partner. If nothing can change w_a, z_a stays 0."""
        if sample.sign(self.basis.rates(a).get(~a, ZERO)):
            self.basis.exchange(~a, a)
            return
        partners = (b for b in self.basis.moved_by(~a) if b >= 0 or self._signed(b))
        for b in sorted(partners, key=lambda b: (self._signed(b), max(b, ~b))):
            if sample.sign(self.basis.rates(b)[~a]):
                self.basis.exchange(~a, b)
                self.basis.exchange(~b, a)
                return

    def _signed(self, key: int) -> bool:
        """Whether the unknown must not be negative."""
        return key >= self.n or not self.system.free[max(key, ~key)]

    def solve(self, sample: Sample) -> Answer:
        """Pivot from the present basis to one that is optimal at the sample."""
        levels = self._levels(sample)
        for w in self.basis.basic:
            if w < 0 and not self._signed(w) and (s := sample.sign(levels.get(w, ZERO))):
                return Answer([-s * z for z in self._direction(~w)], False)
        self._cross_one_wall(levels, sample)
        if (ray := self._pivot_to_the_end(levels, sample)) is not None:
            self.reusable = False
            return Answer(self._direction(ray), False)
        found = self._by_terms() if self.numeric else self._in_formulas().response(self.constants)
        return Answer([found.get(a, ZERO) for a in range(self.n)], True, tuple(self._conditions(found)))

    def _levels(self, sample: Sample) -> Sparse:
        """The basic unknowns at the sample."""
        if not self._responses:
            return self.basis.response(_reduced(self.constants, sample))
        levels: Sparse = {}
        for term, response in self._responses.items():
            add_multiple(levels, sample.reduced(term), response)
        return levels

    def _conditions(self, found: Sparse) -> Iterator[Relation]:
        for key, value in found.items():
            if isinstance(value, RationalFunction) and (self._signed(key) or key < 0):
                yield Relation(value, ">=" if self._signed(key) else "==")

    def _in_formulas(self) -> Basis:
        return self.basis if self.numeric else Basis(self.columns, self.basis.basic, self.effort)

    def _direction(self, key: int) -> list[Value]:
        rates = self._in_formulas().rates(key) | {key: ONE}
        return [rates.get(a, ZERO) for a in range(self.n)]

    def _by_terms(self) -> Sparse:
        """The solution is linear in the constants, so each of their terms takes one solve in numbers."""
        if not self._responses:
            self._responses = {term: self.basis.response(numbers) for term, numbers in self._terms.items()}
        found: Sparse = {}
        for term, response in self._responses.items():
            add_multiple(found, term, response)
            self.effort.spend(len(response))
        return found

    @cached_property
    def _terms(self) -> dict[Value, Sparse]:
        """The constants as a sum of terms, each times a vector of numbers."""
        found: dict[Value, Sparse] = {}
        for w, constant in self.constants.items():
            for powers, coefficient in terms(numerator(constant)).items():
                found.setdefault(monomial(powers) / denominator(constant), {})[w] = coefficient
        return found

    def _negative(self, levels: Sparse, sample: Sample) -> list[int]:
        """The basic unknowns that break their sign."""
        return [key for key, level in levels.items() if self._signed(key) and sample.sign(level) < 0]

    def _cross_one_wall(self, levels: Sparse, sample: Sample) -> None:
        """Just beyond a wall of the last case one unknown is negative. As a rule its partner simply takes its place."""
        if len(negative := self._negative(levels, sample)) == 1:
            (key,) = negative
            if sample.sign(self.basis.rates(~key).get(key, ZERO)) > 0:
                self.basis.exchange(key, ~key, levels, *self._responses.values())

    def _pivot_to_the_end(self, levels: Sparse, sample: Sample) -> int | None:
        """Bring every signed unknown up to zero, or give the one that can grow without end."""
        if not self._negative(levels, sample):
            return None
        basis, start = self.basis, [key for key in self.basis.basic if self._signed(key)]
        self._responses = {}  # to follow many pivots would cost more than to solve anew
        self._set_artificial(start, sample)
        entering = self.artificial
        falls: Sparse = dict.fromkeys(start, ONE)
        for step in count(1):
            progress.report(f"active set {step}")
            leaving = self._first_to_zero(levels, falls, start, sample)
            basis.exchange(leaving, entering, levels)
            if leaving == self.artificial:
                return None
            entering = ~leaving
            rates = basis.rates(entering).items()
            falls = {key: -rate for key, rate in rates if self._signed(key) and sample.sign(rate) < 0}
            if not falls:
                break
        return entering

    def _set_artificial(self, raised: list[int], sample: Sample) -> None:
        """Give it the column with which it raises each of some basic unknowns by one, and no other."""
        lift = {w: ONE for w in raised if w < 0}
        for z in (key for key in raised if key >= 0):
            for w, entry in self.columns[z].items():
                lift[w] = lift.get(w, ZERO) - entry
        self.columns[self.artificial] = {w: entry for w, entry in lift.items() if entry}
        self.basis.set_column(self.artificial, _reduced(lift, sample))

    def _first_to_zero(self, levels: Sparse, falls: Sparse, start: list[int], sample: Sample) -> int:
        """The ratio test. Ties are broken as if the k-th unknown of the starting basis were ε^k larger."""
        tied = sample.least({b: levels.get(b, ZERO) / fall for b, fall in falls.items()})
        for key in start:
            if len(tied) == 1 or self.artificial in tied:
                break
            shifts = {key: ONE} if key in self.basis.basic else {b: -r for b, r in self.basis.rates(key).items()}
            tied = sample.least({b: shifts.get(b, ZERO) / falls[b] for b in tied})
        return self.artificial if self.artificial in tied else tied[0]


def _reduced(entries: Sparse, sample: Sample) -> Sparse:
    return {key: value for key, entry in entries.items() if (value := sample.reduced(entry))}
