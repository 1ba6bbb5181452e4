"""A convex quadratic program on plain matrices, and the terms in which this package speaks of it.

Variables and rows are treated alike, as n + m coordinates. Coordinate j has a value x_j within its `limits`, and a
price y_j. For the variables v and the multipliers λ,

    x = (v, matrix v)    and    y = (hessian v + linear + matrixᵀ λ, −λ).

The point is optimal if each x_j is within its limits, at the lower one where y_j > 0, and at the upper where y_j < 0.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symcert.exact.bounds import Bounds, only_where
from symcert.exact.column import Array, Column
from symcert.exact.sparse import Matrix
from symcert.model.linear import zeros


@dataclass(frozen=True, eq=False)
class Point:
    x: Column
    y: Column


@dataclass(frozen=True, eq=False)
class QuadraticProgram:
    """Minimise ½ vᵀ hessian v + linear·v within the bounds, with matrix v + constants <= 0 (== 0 at `equalities`).

    The hessian has both of its triangles and is positive semidefinite. No lower bound exceeds its upper one.
    """

    hessian: Matrix
    linear: Column
    matrix: Matrix
    constants: Column
    equalities: Array
    bounds: Bounds

    @property
    def n(self) -> int:
        return self.matrix.width

    @property
    def m(self) -> int:
        return self.matrix.height

    @cached_property
    def is_linear(self) -> bool:
        return not self.hessian.entries.signs().any()

    @cached_property
    def limits(self) -> Bounds:
        sides = -self.constants
        rows = Bounds(only_where(self.equalities, sides), sides, self.equalities, np.ones(self.m, bool))
        return Bounds.joined(self.bounds, rows)

    def point(self, values: Column, multipliers: Column, costs: Column | None = None) -> Point:
        """With the program's own costs, or with others."""
        prices, rows = self.linear if costs is None else costs, zeros(self.m)
        if multipliers.tops.any():  # a search starts from zeros, and on a small program each product counts
            prices = prices + self.matrix.transposed() @ multipliers
        if values.tops.any():
            rows = self.matrix @ values
            prices = prices if self.is_linear else prices + self.hessian @ values
        return Point(Column.joined(values, rows), Column.joined(prices, -multipliers))

    def faults(self, point: Point) -> Array:
        """Whether each coordinate breaks the conditions for an optimum."""
        (above_low, below_high), price = self._slacks(point), point.y.signs()
        outside = (above_low < 0) | (below_high < 0)
        return np.asarray(outside | ((price > 0) & (above_low > 0)) | ((price < 0) & (below_high > 0)))

    def beyond(self, point: Point) -> Array:
        """−1 where a value is below its limits, 1 where it is above them, and 0 elsewhere."""
        above_low, below_high = self._slacks(point)
        return np.select([above_low < 0, below_high < 0], [-1, 1])

    def _slacks(self, point: Point) -> tuple[Array, Array]:
        """The signs of x − low and high − x."""
        limits = self.limits
        above_low = np.where(limits.has_low, (point.x - limits.low).signs(), 1)
        return above_low, np.where(limits.has_high, (limits.high - point.x).signs(), 1)


@dataclass(frozen=True, eq=False)
class Answer:
    """An optimum has values and multipliers. Multipliers alone show that a program is infeasible, and feasible values
    with a ray that it is unbounded. Only rows have multipliers: those of the bounds are whatever is left over.
    """

    outcome: str
    values: Column | None = None
    multipliers: Column | None = None
    ray: Column | None = None


def choose(first: Array, one: Column, other: Column) -> Column:
    """The entry of `one` where `first` is true, and elsewhere that of the `other`."""
    places = np.arange(len(first))
    return Column.joined(one, other)[np.where(first, places, len(one) + places)]
