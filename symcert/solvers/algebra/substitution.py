"""Forward and back substitution with the steps of an elimination."""

from flint import fmpq, fmpz

from symcert.exact.column import Column
from symcert.exact.values import ZERO
from symcert.solvers.algebra.elimination import Step
from symcert.solvers.algebra.room import require_room

LONG = 512
"""Bits of a denominator from which it is quicker to multiply every number by it than to pay for its gcds."""
MOST_GROWTH = 4
"""The scale may be this many times as long as the denominator for whose sake it grows. Independent parts of a system
have different denominators, and their product would make every number as long as all of them together."""


class Substitution:
    """A right side and the unknowns found so far, all multiplied by `scale` to keep their denominators short."""

    def __init__(self, right: Column, unknowns: int) -> None:
        self.right: list[fmpq] = right.values()
        self.solution = [ZERO] * unknowns
        self.scale = fmpz(1)

    def forward(self, steps: list[Step]) -> None:
        """Do to the right side what the steps did to the rows."""
        right = self.right
        for row, _, pivot, beside, below in steps:
            if below and right[row]:
                factor = right[row] / pivot
                for i, entry in below.items():
                    right[i] -= entry * factor
                self._require_room(factor)
                if not beside:  # so the factor is an unknown. Any other has a denominator that will cancel.
                    self._clear_denominator(factor)

    def backward(self, steps: list[Step]) -> None:
        """Solve for each step's unknown in turn, from the last."""
        right, solution = self.right, self.solution
        for row, column, pivot, beside, _ in reversed(steps):
            rest, right[row] = right[row], ZERO
            for j, entry in beside.items():
                rest -= entry * solution[j]
            if rest:
                solution[column] = rest / pivot
                self._require_room(solution[column])
                self._clear_denominator(solution[column])

    def _require_room(self, value: fmpq) -> None:
        """For as many numbers of its length as there are equations."""
        if (bits := value.height_bits()) > LONG:
            require_room(bits * len(self.right))

    def _clear_denominator(self, unknown: fmpq) -> None:
        """Take a long denominator into the scale, since the unknowns that follow are likely to share it."""
        if (bits := unknown.q.bit_length()) > LONG:
            own = (unknown / self.scale).q
            if self.scale.bit_length() + bits <= MOST_GROWTH * own.bit_length():
                self.multiply(unknown.q)

    def multiply(self, factor: fmpz) -> None:
        self.scale *= factor
        for values in self.right, self.solution:
            values[:] = [value * factor if value else value for value in values]

    def result(self) -> Column:
        """Without the factors that the scale has gathered and no unknown needs."""
        found = Column.of(self.solution)
        if self.scale == 1:
            return found
        needless = self.scale
        for top in found.tops.tolist():
            if needless > 1 and top % needless:
                needless = needless.gcd(top)
        tops = found.tops if needless == 1 else found.tops.astype(object) // needless
        return Column(tops, found.bottoms, found.which) * fmpq(needless, self.scale)
