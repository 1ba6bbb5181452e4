"""What regression and isotonic fits share: weighted rows, merged by (2), and the loss (1)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symcert.errors import InputError, UndecidedError, counted
from symcert.exact.column import Column, Index
from symcert.exact.reading import Reader
from symcert.exact.values import Value
from symcert.model.formulas import squared_error
from symcert.model.points import group_rows, ranks, read_beside, read_inputs
from symcert.model.problem import Problem


@dataclass(frozen=True)
class Points:
    """The distinct inputs with their merged responses and weights (2). `of_row` leads back from the rows."""

    x: tuple[Column, ...]
    y: Column
    weights: Column
    of_row: Index


class LeastSquares(Problem):
    """`x` holds d columns, and `y` and `weights` one each, with the rows as given. `points` holds them merged."""

    sign: int
    """What multiplies each g_ij in its constraint: −1 for a concave fit, and otherwise 1."""

    def _read_rows(self, reader: Reader, x: Any, y: Any, weights: Any) -> None:
        self.x = read_inputs(reader, x)
        self.d = len(self.x)
        if y is None:
            raise InputError("the responses are missing", "y")
        self.y = read_beside(reader, y, "y", len(self.x[0]))
        self.weights = read_beside(reader, weights, "weights", len(self.y))

    def _merge_rows(self) -> None:
        self._require(self.weights, ">", "weights", "a weight must be positive")
        first, of_row = group_rows(self.x, self.region)
        self.m = len(first)
        weights = self.weights.sum_by(of_row, self.m)
        y = self.y if self.m == len(self.y) else (self.weights * self.y).sum_by(of_row, self.m) / weights
        self.points = Points(tuple(column[first] for column in self.x), y, weights, of_row)

    @cached_property
    def line(self) -> Index | None:
        """The points from left to right, if d = 1 and the assumptions fix their order."""
        try:
            return np.argsort(ranks(self.points.x[0], self.region)) if self.d == 1 else None
        except (InputError, UndecidedError):
            return None

    def loss(self, heights: Column) -> Value:
        """(1), over the rows as given."""
        errors: Column = squared_error(self.weights, heights[self.points.of_row], self.y)
        return errors.total()

    def residuals(self, heights: Column) -> Column:
        """w_i (θ_i − y_i) at each point."""
        return self.points.weights * (heights - self.points.y)

    @cached_property
    def constant(self) -> Value:
        """What merging takes from the loss in (2)."""
        return self.loss(self.points.y)

    @cached_property
    def theta(self) -> tuple[Any, ...]:
        """The heights, as sympy symbols."""
        import sympy

        return tuple(sympy.Symbol(f"theta_{i + 1}") for i in range(self.m))

    @cached_property
    def objective(self) -> Any:
        import sympy

        rows = zip(self.expressions(self.weights), self.points.of_row, self.expressions(self.y))
        return sympy.Add(*(squared_error(w, self.theta[i], y) for w, i, y in rows))

    def is_pair(self, key: Any) -> bool:
        """Whether a key is two different points, numbered from 1."""
        two = isinstance(key, tuple) and len(key) == 2 and key[0] != key[1]
        return two and all(isinstance(i, int | np.integer) and 1 <= i <= self.m for i in key)

    def fields(self) -> dict[str, Any]:
        return {"x": self.x, "y": self.y, "weights": self.weights}

    def _size(self) -> str:
        merged = f" at {counted(self.m, 'point')}" if self.m < len(self.y) else ""
        return f"{counted(len(self.y), 'row')}{merged} in {counted(self.d, 'dimension')}"
