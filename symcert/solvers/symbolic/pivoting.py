"""Solve a KKT system by exchanging active sets: Lemke's method, with the lexicographic rule against cycling.

Entries are rational functions of the parameters, so the answer is a formula. Only the choice of each pivot looks at
one sample of the parameters, at which the formula is then known to hold.
"""

from dataclasses import dataclass
from itertools import count

from symcert import progress
from symcert.exact.values import ONE, ZERO, RationalFunction, Value
from symcert.solvers.symbolic.lagrangian import System
from symcert.solvers.symbolic.samples import Sample

Sparse = dict[int, Value]


@dataclass(frozen=True)
class Answer:
    """A solution z of the system, or else a direction z that shows that it has none."""

    z: list[Value]
    solved: bool


class Basis:
    """w = M z, solved for as many basic unknowns as it has rows. z_a has the key a, and w_a the key ~a.

    Only the inverse of the active block is kept: each basic z in terms of the w that are held at zero.
    """

    def __init__(self, matrix: list[Sparse]) -> None:
        self.rows: dict[int, Sparse] = {~a: dict(row) for a, row in enumerate(matrix)}
        self.columns: dict[int, Sparse] = {b: {} for b in range(len(matrix))}
        for w, row in self.rows.items():
            for b, entry in row.items():
                self.columns[b][w] = entry
        self.inverse: dict[int, Sparse] = {}
        self.basic = dict.fromkeys(self.rows)
        self._known: dict[tuple[int, int], Value] = {}

    def set_column(self, key: int, entries: Sparse) -> None:
        self.columns[key] = {w: entry for w, entry in entries.items() if entry}
        for w, row in self.rows.items():
            row[key] = entries.get(w, ZERO)
        self._known.clear()

    def rate(self, unknown: int, key: int) -> Value:
        """How fast an unknown grows with a non-basic one."""
        if unknown not in self.basic or key in self.basic:
            return ONE * int(unknown == key)
        if (found := self._known.get((unknown, key))) is None:
            if unknown < 0:
                row = self.rows[unknown]
                found = sum((c * self.rate(b, key) for b, c in row.items() if b in self.inverse), row.get(key, ZERO))
            elif key < 0:
                found = self.inverse[unknown].get(key, ZERO)
            else:
                row = self.inverse[unknown]
                found = -sum((c * row[w] for w, c in self.columns[key].items() if w in row), ZERO)
            self._known[unknown, key] = found
        return found

    def exchange(self, leaving: int, entering: int) -> None:
        scale = -1 / self.rate(leaving, entering)
        held = (w for w in self.rows if w not in self.basic and w != entering)
        new = {w: scale * rate for w in held if (rate := self.rate(leaving, w))} | (
            {leaving: -scale} if leaving < 0 else {}
        )
        self.inverse.pop(leaving, None)
        for row, factor in [(row, self.rate(z, entering)) for z, row in self.inverse.items()]:
            row.pop(entering, None)
            for w, entry in new.items() if factor else ():
                row[w] = row.get(w, ZERO) + factor * entry
        if entering >= 0:
            self.inverse[entering] = new
        del self.basic[leaving]
        self.basic[entering] = None
        self._known.clear()


class Lemke:
    """Two further columns follow those of the system: its constants, and Lemke's artificial unknown."""

    def __init__(self, system: System, sample: Sample) -> None:
        self.system, self.basis = system, Basis(system.matrix)
        self.constant = self.n = len(system.free)
        self.artificial = self.n + 1
        self.reusable = not any(isinstance(entry, RationalFunction) for row in system.matrix for entry in row.values())
        """Whether the basis is sure to be sound at another sample."""
        for a in range(self.n):
            if system.free[a] and ~a in self.basis.basic:
                self._eliminate(a, sample)

    def _eliminate(self, a: int, sample: Sample) -> None:
        """Solve w_a = 0 for z_a, or else trade with a partner. If nothing can change w_a, z_a stays 0."""
        others = (b if ~b in self.basis.basic else ~b for b in range(self.n))
        for b in [a, *sorted((b for b in others if b >= 0 or self._signed(b)), key=self._signed)]:
            if sample.sign(self.basis.rate(~a, b)):
                self.basis.exchange(~a, b)
                if b != a:
                    self.basis.exchange(~b, a)
                return

    def _signed(self, key: int) -> bool:
        return key >= self.n or not self.system.free[max(key, ~key)]

    def solve(self, sample: Sample) -> Answer:
        basis, constants = self.basis, {~a: constant for a, constant in enumerate(self.system.constants)}
        basis.set_column(self.constant, {w: sample.reduced(constant) for w, constant in constants.items()})
        for w in basis.basic:
            if w < 0 and not self._signed(w) and (s := sample.sign(basis.rate(w, self.constant))):
                return Answer([-s * basis.rate(a, ~w) for a in range(self.n)], False)
        if (ray := self._pivot_to_the_end(sample)) is not None:
            self.reusable = False
        basis.set_column(self.constant, constants)
        return Answer([basis.rate(a, self.constant if ray is None else ray) for a in range(self.n)], ray is None)

    def _pivot_to_the_end(self, sample: Sample) -> int | None:
        """Bring every signed unknown up to zero, or give the one that can grow without end."""
        basis, start = self.basis, [key for key in self.basis.basic if self._signed(key)]
        if all(sample.sign(basis.rate(key, self.constant)) >= 0 for key in start):
            return None
        raised = set(start)  # the column that raises each of these by one, and nothing else
        lift = {
            w: int(w in raised) - sum((c for b, c in row.items() if b in raised), ZERO) for w, row in basis.rows.items()
        }
        basis.set_column(self.artificial, lift)
        entering = self.artificial
        rates: Sparse = dict.fromkeys(start, ONE)
        for step in count(1):
            progress.report(f"active set {step}")
            basis.exchange(leaving := self._first_to_zero(rates, start, sample), entering)
            entering = ~leaving
            if leaving == self.artificial:
                return None
            falls = ((key, sample.reduced(-basis.rate(key, entering))) for key in basis.basic if self._signed(key))
            if not (rates := {key: rate for key, rate in falls if sample.sign(rate) > 0}):
                break
        return entering

    def _first_to_zero(self, rates: Sparse, start: list[int], sample: Sample) -> int:
        """The ratio test. Ties are broken as if the k-th unknown of the starting basis were ε^k larger."""
        tied = list(rates)
        for key in [self.constant, *start]:
            s = 1 if key == self.constant or key in self.basis.basic else -1
            tied = sample.least({b: s * sample.reduced(self.basis.rate(b, key)) / rates[b] for b in tied})
            if len(tied) == 1 or self.artificial in tied:
                break
        return self.artificial if self.artificial in tied else tied[0]
