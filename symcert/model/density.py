"""The decreasing density of greatest likelihood (G1)."""

from functools import cached_property
from typing import Any

import numpy as np

from symcert.errors import InputError, counted, inside
from symcert.exact.column import Column
from symcert.exact.values import ZERO, Value
from symcert.model.points import ranks, read_beside, read_inputs
from symcert.model.problem import Problem

_ABOVE_ORIGIN = (
    "an observation must lie above the origin, {}: at the origin a narrow spike makes the likelihood as large as one "
    "likes (G6), and below it every density has likelihood zero"
)


class Density(Problem):
    """Maximise Σ p_j log q_j over decreasing densities on [origin, ∞), given positions `x` with optional `counts`.

    `positions` are the distinct x in increasing order, `gaps` their Δ_j and `masses` their p_j.
    Raises InputError for a position at or below the origin, where the likelihood has no maximum (G6).

    >>> Density(x=[1, 2], counts=[1, 3]).objective
    log(q_1)/4 + 3*log(q_2)/4
    """

    kind = "density"
    parts = ("heights", "multipliers")

    def __init__(self, x: Any, counts: Any = None, *, origin: Any = 0, parameters: Any = (), assume: Any = ()) -> None:
        reader = self._open(parameters)
        self.x, *others = read_inputs(reader, x)
        if others:
            raise InputError("a density has one coordinate", "x")
        self.counts = read_beside(reader, counts, "counts", len(self.x))
        with inside("origin"):
            self.origin = reader.value(origin)
        self._close(reader, assume)
        self._require(self.counts, ">", "counts", "a count must be positive")
        self._require(self.x - self.origin, ">", "x", _ABOVE_ORIGIN.format(self.origin))
        self.of_row = ranks(self.x, self.region)
        self.m = int(self.of_row.max()) + 1
        a_row = np.empty(self.m, np.intp)
        a_row[self.of_row] = np.arange(len(self.x))
        self.positions = self.x[a_row]
        self.gaps = self.positions - previous(self.positions, self.origin)
        self.masses = self.counts.sum_by(self.of_row, self.m) / self.counts.total()

    @cached_property
    def variables(self) -> tuple[Any, ...]:
        import sympy

        return tuple(sympy.Symbol(f"q_{j + 1}") for j in range(self.m))

    @cached_property
    def objective(self) -> Any:
        """ℓ of (G1), which is maximised."""
        import sympy

        return sympy.Add(*(p * sympy.log(q) for p, q in zip(self.expressions(self.masses), self.variables)))

    @cached_property
    def constraints(self) -> dict[Any, Any]:
        """q_{k+1} − q_k <= 0 by k, where q_{m+1} = 0, and the total mass by "mass"."""
        import sympy

        q = self.variables
        mass = sympy.Add(*(gap * height for gap, height in zip(self.expressions(self.gaps), q)))
        falls = {k: after - before <= 0 for k, (before, after) in enumerate(zip(q, [*q[1:], 0]), 1)}
        return {**falls, "mass": sympy.Eq(mass, 1)}

    def fields(self) -> dict[str, Any]:
        return {"x": self.x, "counts": self.counts, "origin": self.origin}

    def __str__(self) -> str:
        return f"decreasing density from {self.origin}, {counted(len(self.x), 'row')} at {counted(self.m, 'point')}"


def previous(column: Column, first: Value = ZERO) -> Column:
    """Each entry's predecessor, such as η_{k−1} for η_k."""
    return Column.joined(Column.of([first]), column[:-1])


def following(column: Column) -> Column:
    """Each entry's successor, with 0 after the last, such as q_{k+1} for q_k."""
    return Column.joined(column[1:], Column([0]))
