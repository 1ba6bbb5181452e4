"""The variables of a form, in named blocks that may have bounds."""

from dataclasses import dataclass

from symcert.exact.column import Column, Index
from symcert.model.requirement import Places
from symcert.model.solution import Solution


@dataclass(frozen=True, eq=False)
class Bound:
    """values[k] bounds the variable index[k] of a block. It needs no multiplier: stationarity gives that."""

    name: str
    index: Index
    values: Column


@dataclass(frozen=True)
class Stationarity:
    """How a report names a block's condition, and the derivative of the Lagrangian in one of its variables."""

    condition: str
    equation: str
    formula: str


@dataclass(frozen=True, eq=False)
class Block:
    """`size` variables, whose values are one column of the solution's `part`.

    `letter` stands for any of them in a report, and `names` has their names in sympy, or a pattern for them.
    """

    part: str
    size: int
    letter: str
    names: str | tuple[str, ...]
    places: Places
    stationarity: Stationarity
    coordinate: int = 0
    low: Bound | None = None
    high: Bound | None = None

    def of(self, solution: Solution) -> Column:
        return solution.column(self.part, self.coordinate)

    def name(self, k: int) -> str:
        return self.names.format(k + 1) if isinstance(self.names, str) else self.names[k]

    def sides(self) -> tuple[tuple[int, Bound | None], tuple[int, Bound | None]]:
        """Each bound after the sign s for which it says s (v − bound) <= 0."""
        return (-1, self.low), (1, self.high)

    def bounds(self) -> list[tuple[int, Bound]]:
        return [(sign, bound) for sign, bound in self.sides() if bound is not None]
