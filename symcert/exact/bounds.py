"""Lower and upper bounds on the entries of a vector."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symcert.exact.column import Array, Column
from symcert.exact.values import ZERO, Value


@dataclass(frozen=True, eq=False)
class Bounds:
    """Entry k is at least low[k] if has_low[k], and at most high[k] if has_high[k]. A missing bound is stored as 0."""

    low: Column
    high: Column
    has_low: Array
    has_high: Array

    @staticmethod
    def of(low: Sequence[Value | None], high: Sequence[Value | None]) -> Bounds:
        """From values, with None for a missing bound."""
        columns = [Column.of(ZERO if bound is None else bound for bound in side) for side in (low, high)]
        present = [np.array([bound is not None for bound in side], bool) for side in (low, high)]
        return Bounds(columns[0], columns[1], present[0], present[1])

    @staticmethod
    def joined(*parts: Bounds) -> Bounds:
        return Bounds(
            Column.joined(*(part.low for part in parts)),
            Column.joined(*(part.high for part in parts)),
            np.concatenate([part.has_low for part in parts]),
            np.concatenate([part.has_high for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.has_low)

    def __getitem__(self, at: slice | Array) -> Bounds:
        return Bounds(self.low[at], self.high[at], self.has_low[at], self.has_high[at])

    def fixed(self) -> Array:
        """Whether each entry's two bounds are the same value."""
        return np.asarray(self.has_low & self.has_high & ((self.high - self.low).tops == 0))


def only_where(kept: Array, values: Column) -> Column:
    """The values, with 0 for those that are not kept."""
    return Column(np.where(kept, values.tops, 0), values.bottoms, values.which)


def clipped(values: Column, low: Value | None, high: Value | None) -> Column:
    """Each number, or the nearest one between two bounds. None is no bound."""
    for bound, side in (low, -1), (high, 1):
        if bound is not None:
            beyond = values - bound
            values = values - only_where(beyond.signs() == side, beyond)
    return values
