"""What the rules of every kind share."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from symcert.exact.column import Array, Column, Index, dot
from symcert.exact.extended import Extended
from symcert.exact.polyhedra import Polyhedron
from symcert.exact.region import Region
from symcert.model.linear import ones, zeros
from symcert.model.points import ranks
from symcert.model.solution import Solution


class Rules:
    """The rules of one feasible solution in numbers, at the inputs `at`. Each of its `names` is a property."""

    names: ClassVar[tuple[str, ...]] = ()

    def __init__(self, problem: Any, solution: Solution, at: Sequence[Column]) -> None:
        self.problem, self.solution, self.at = problem, solution, at
        self.heights = solution.column("heights")

    @staticmethod
    def width(problem: Any) -> int:
        """How many numbers an input has."""
        return 1

    def values(self, rule: str) -> Extended | None:
        """None if the rule does not apply to this solution."""
        found: Extended = getattr(self, rule)
        return found

    @property
    def point_values(self) -> Column:
        """Those of the first rule, which applies to every solution and is finite everywhere."""
        values: Any = self.values(self.names[0])
        finite: Column = values.finite
        return finite

    @cached_property
    def outside(self) -> Array:
        """Whether each input lies beyond the data."""
        raise NotImplementedError


class FitRules(Rules):
    """An input is x and then any covariates z. The properties are about the function of x, and `values` adds z·δ."""

    def __init__(self, problem: Any, solution: Solution, at: Sequence[Column]) -> None:
        super().__init__(problem, solution, at)
        self.x, self.covariates = at[: problem.d], at[problem.d :]

    @staticmethod
    def width(problem: Any) -> int:
        return int(problem.d) + len(problem.covariates)

    def values(self, rule: str) -> Extended | None:
        """`lowest` and `highest` are over the fits with these heights, so those must be all the optimal fits."""
        if rule in ("lowest", "highest") and (self.solution.gap is not None or "heights" not in self.problem.unique):
            return None
        found: Extended = getattr(self, rule)
        return found + dot(self.covariates, self.solution.column("coefficients").values()) if self.covariates else found

    @cached_property
    def outside(self) -> Array:
        """Whether x is outside the hull of the points: then some affine function is <= 0 on them, and large at x."""
        points, m = self.problem.points.x, self.problem.m
        if self.problem.d == 1:
            first, last = (points[0][self.problem.line[end]] for end in (0, -1))
            return np.asarray(((self.x[0] - first).signs() < 0) | ((self.x[0] - last).signs() > 0))
        hull = Polyhedron([ones(m), *(x - x[0] for x in points), zeros(m)], m)
        return np.asarray(hull.maxima([ones(len(self.x[0])), *(c - x[0] for c, x in zip(self.x, points))]).infinite > 0)


def joint_ranks(points: Column, at: Column) -> tuple[Index, Index]:
    """Whole numbers for the entries of two columns, which compare as the entries do."""
    both = ranks(Column.joined(points, at), Region())
    return both[: len(points)], both[len(points) :]


def count_below(rising: Column, at: Column) -> Index:
    """For each entry of `at`, how many entries of an increasing column are less than it."""
    return np.searchsorted(*joint_ranks(rising, at))
