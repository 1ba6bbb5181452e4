"""A program in floats, as the numerical searches see it: balanced by powers of two, and magnified around a point.

Around an exact point, the program for the step to the optimum has the same matrices. Its limits are the distances
to the program's, and its costs are the point's prices. Floats solve it to their usual relative accuracy however near
the point is, so each search adds correct digits. This is the iterative refinement of Gleixner, Steffy and Wolter.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from symcert.exact.column import Array, Column
from symcert.solvers.algebra.magnitudes import Magnitudes, balanced, largest_by
from symcert.solvers.sparse.program import Point, QuadraticProgram

FAR_UNITS = 40
"""Bits by which the units as written may differ from the balanced ones. Floats have only 53."""
LOWER_PRICES = 8
"""Bits by which `with_low_prices` makes prices smaller."""


@dataclass(frozen=True, eq=False)
class View:
    """Minimise ½ dᵀ hessian d + prices·(d, matrix d), with low <= (d, matrix d) <= high.

    A step of 1 in coordinate j is 2^value_units[j] in the program, and a price of 1 is 2^price_units[j].
    """

    hessian: sparse.csc_array
    matrix: sparse.csc_array
    low: Array
    high: Array
    prices: Array
    value_units: Array
    price_units: Array


@dataclass(frozen=True, eq=False)
class Guess:
    """x_j seems to be at its lower limit where sides[j] is −1, at its upper where 1, and between them where 0.

    It is `convincing` if the search believes that it found an optimum. `near` is that optimum, roughly, for a
    search whose sides need not determine it. `doubts` has the side of each limit whose slack and multiplier are both
    small, and 0 elsewhere.
    """

    sides: Array
    convincing: bool
    near: Point | None = None
    doubts: Array | None = None


class Balanced:
    """x_j is measured in units of 2^value_units[j], and y_j in units of 2^price_units[j]."""

    def __init__(self, program: QuadraticProgram, chosen: tuple[Array, int] | None = None) -> None:
        """The exponents of the values' units and of the objective's may be `chosen`."""
        self.program = program
        a, p, n = program.matrix, program.hessian, program.n
        entries, curvatures = Magnitudes.of(a.entries), Magnitudes.of(p.entries)
        units, objective_unit = chosen or _units(program, entries, curvatures)
        self.objective_unit = objective_unit
        self.value_units, self.price_units = units, objective_unit - units
        floats = entries.floats(units[a.columns] - units[n + a.rows])
        self.matrix = sparse.csc_array((floats, (a.rows, a.columns)), (a.height, a.width))
        floats = curvatures.floats(units[p.rows] + units[p.columns] - objective_unit)
        self.hessian = sparse.csc_array((floats, (p.rows, p.columns)), (n, n))

    def as_written(self) -> Balanced:
        """In the program's own units, but for any so far from the balanced ones that floats might overflow."""
        units = np.where(abs(self.value_units) > FAR_UNITS, self.value_units, 0)
        return Balanced(self.program, (units, self.objective_unit if abs(self.objective_unit) > FAR_UNITS else 0))

    def with_low_prices(self) -> Balanced:
        """Multipliers are often far larger than the costs, by which the objective's unit was chosen."""
        return Balanced(self.program, (self.value_units, self.objective_unit + LOWER_PRICES))

    def around(self, point: Point, value_zoom: int = 0, price_zoom: int = 0) -> View:
        """Values are magnified by 2^value_zoom and prices by 2^price_zoom. Under a hessian these must be equal."""
        limits = self.program.limits
        value_units, price_units = self.value_units - value_zoom, self.price_units - price_zoom
        low = np.where(limits.has_low, Magnitudes.of(limits.low - point.x).floats(-value_units), -np.inf)
        high = np.where(limits.has_high, Magnitudes.of(limits.high - point.x).floats(-value_units), np.inf)
        prices = Magnitudes.of(point.y).floats(-price_units)
        return View(self.hessian, self.matrix, low, high, prices, value_units, price_units)


def _units(program: QuadraticProgram, entries: Magnitudes, curvatures: Magnitudes) -> tuple[Array, int]:
    """Exponents for each coordinate and for the objective, in which the program's numbers are near 1."""
    n, m, a, p = program.n, program.m, program.matrix, program.hessian
    present, diagonal = entries.mantissas != 0, (p.rows == p.columns) & (curvatures.mantissas != 0)
    rows, columns, sizes = a.rows[present], a.columns[present], entries.exponents[present]
    curved, curvature_sizes = p.rows[diagonal], curvatures.exponents[diagonal]

    # 1. Balance the columns. The roots of the hessian's diagonal are one more row, which counts as much as the rest.
    votes = np.maximum(np.bincount(columns, minlength=n)[curved], 1)
    all_rows, all_columns = np.append(rows, np.full(votes.sum(), m)), np.append(columns, curved.repeat(votes))
    of_variables = -balanced(all_rows, all_columns, np.append(sizes, curvature_sizes.repeat(votes) / 2), (m + 1, n))

    # 2. Give each row the unit in which its largest entry is between 1 and 2.
    units = np.append(of_variables, largest_by(rows, sizes + of_variables[columns], m) - 1)

    # 3. That leaves a common factor free. Choose it so that the median limit is about 1.
    limits = Magnitudes.of(Column.joined(program.limits.low, program.limits.high))
    units += _median((limits.exponents - np.tile(units, 2))[limits.mantissas != 0])

    # 4. Give the objective the unit in which the median cost or curvature is about 1.
    costs = Magnitudes.of(program.linear)
    cost_sizes = (costs.exponents + units[:n])[costs.mantissas != 0]
    return units, _median(np.append(cost_sizes, curvature_sizes + 2 * units[curved]))


def _median(exponents: Array) -> int:
    return int(np.sort(exponents)[len(exponents) // 2]) if len(exponents) else 0
