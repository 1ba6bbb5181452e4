"""Columns of rational numbers, any of which may be infinite."""

from dataclasses import dataclass

import numpy as np

from symcert.exact.column import Array, Column, Index


@dataclass(frozen=True, eq=False)
class Extended:
    """Entry k is finite[k] where infinite[k] is 0, and −∞ or ∞ where that is −1 or 1."""

    finite: Column
    infinite: Array

    @staticmethod
    def of(finite: Column) -> Extended:
        return Extended(finite, np.zeros(len(finite), np.int64))

    @staticmethod
    def joined(*parts: Extended) -> Extended:
        finite = Column.joined(*(part.finite for part in parts))
        return Extended(finite, np.concatenate([part.infinite for part in parts]))

    def __getitem__(self, index: Index) -> Extended:
        return Extended(self.finite[index], self.infinite[index])

    def __add__(self, other: Column) -> Extended:
        return Extended(self.finite + other, self.infinite)

    def __mul__(self, factors: Column | int) -> Extended:
        """An infinity times 0 is 0."""
        signs = factors.signs() if isinstance(factors, Column) else np.sign(factors)
        return Extended(self.finite * factors, self.infinite * signs)

    def exceeds(self, other: Extended) -> Array:
        both_finite = (self.infinite == 0) & (other.infinite == 0)
        return np.where(both_finite, (self.finite - other.finite).signs() > 0, self.infinite > other.infinite)

    def maximum(self, other: Extended) -> Extended:
        count = len(self.infinite)
        return Extended.joined(self, other)[np.arange(count) + count * other.exceeds(self)]
