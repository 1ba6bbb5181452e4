"""A linear or quadratic program as a table of coefficients, which is what text, arrays and MPS files all become."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from symcert.exact.bounds import Bounds, only_where
from symcert.exact.column import Column, Index
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.sparse import Matrix
from symcert.exact.values import Value
from symcert.model.linear import ones, zeros
from symcert.model.signs import suspects

_SUFFIXES = {">=": ".lower", "<=": ".upper"}


class Rows(NamedTuple):
    """Constraints with one side each. Row k of g = matrix v + constants is 0 if operators[k] is `==`, and else <= 0.

    The operator says which way round the row was written: `a·v >= b` has g = b − a·v, and the others g = a·v − b.
    """

    names: tuple[str, ...]
    operators: tuple[str, ...]
    matrix: Matrix
    constants: Column


@dataclass(frozen=True, eq=False)
class Coefficients:
    """Minimise or maximise ½ vᵀ hessian v + costs·v + constant, with matrix v within `sides` and v within `bounds`.

    The hessian is symmetric and has both of its triangles. `constraints` names the rows of the matrix.
    """

    variables: tuple[str, ...]
    maximize: bool
    hessian: Matrix
    costs: Column
    constant: Value
    constraints: tuple[str, ...]
    matrix: Matrix
    sides: Bounds
    bounds: Bounds

    def one_sided(self) -> Rows:
        """A row with two different sides becomes NAME.lower and NAME.upper, and one with none becomes 0 <= 0."""
        sides, is_equality = self.sides, self.sides.fixed()
        lower = np.flatnonzero(sides.has_low & ~is_equality)
        upper = np.flatnonzero(sides.has_high)  # with the equalities
        free = np.flatnonzero(~sides.has_low & ~sides.has_high)
        matrix = Matrix.stacked(
            self.matrix.taken(lower).scaled(-1), self.matrix.taken(upper), Matrix.zero(len(free), self.matrix.width)
        )
        constants = Column.joined(sides.low[lower], -sides.high[upper], zeros(len(free))).unified()
        operators = np.concatenate([[">="] * len(lower), np.where(is_equality[upper], "==", "<="), ["<="] * len(free)])

        # Put the rows back in the order of the constraints that they came from.
        sources = np.concatenate([lower, upper, free])
        order = np.argsort(sources, kind="stable")
        operators, is_range = operators[order].tolist(), (sides.has_low & sides.has_high & ~is_equality).tolist()
        names = (
            self.constraints[k] + _SUFFIXES[operator] if is_range[k] else self.constraints[k]
            for k, operator in zip(sources[order].tolist(), operators)
        )
        return Rows(tuple(names), tuple(operators), matrix.taken(order).merged(), constants[order])

    def crossed(self, region: Region) -> Index:
        """The variables whose lower bound exceeds their upper one throughout a region of the parameters."""
        both = np.flatnonzero(self.bounds.has_low & self.bounds.has_high)
        widths = self.bounds.high[both] - self.bounds.low[both]
        return both[[k for k in suspects(widths, ">=") if region.proves(Relation(widths[k], "<"))]]

    def with_upper_bounds_as_rows(self, variables: Index) -> Coefficients:
        """The same program, in which the upper bounds of these variables are last constraints, NAME.upper_bound."""
        if not (count := len(variables)):
            return self
        bounds, has_high = self.bounds, self.bounds.has_high.copy()
        has_high[variables] = False
        rows = Matrix(count, self.matrix.width, np.arange(count), variables, ones(count))
        sides = Bounds(zeros(count), bounds.high[variables], np.zeros(count, bool), np.ones(count, bool))
        return replace(
            self,
            constraints=(*self.constraints, *(f"{self.variables[k]}.upper_bound" for k in variables.tolist())),
            matrix=Matrix.stacked(self.matrix, rows),
            sides=Bounds.joined(self.sides, sides),
            bounds=replace(bounds, high=only_where(has_high, bounds.high), has_high=has_high),
        )
