"""A regression on a line, seen from left to right and as a convex one."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Column, Index
from symcert.model.regression import Regression
from symcert.solvers.scaling import over_one_denominator


@dataclass(frozen=True, eq=False)
class Line:
    """`order` lists the points from left to right, and `x` has their inputs in that order.

    The fit times `sign` is convex, and has slopes from `low` to `high`. None is no bound.
    """

    order: Index
    x: Column
    sign: int
    low: fmpq | None
    high: fmpq | None
    ridge: fmpq

    @staticmethod
    def of(problem: Regression) -> Line:
        order: Any = problem.line
        low: Any = problem.slope_min[0]
        high: Any = problem.slope_max[0]
        if problem.sign < 0:
            low, high = None if high is None else -high, None if low is None else -low
        ridge: Any = problem.ridge
        return Line(order, over_one_denominator(problem.points.x[0])[order], problem.sign, low, high, ridge)

    @cached_property
    def places(self) -> Index:
        """Each point's place from the left."""
        places = np.empty_like(self.order)
        places[self.order] = np.arange(len(self.order))
        return places

    @cached_property
    def gaps(self) -> Column:
        """h_i, from each point to the next."""
        return self.x[1:] - self.x[:-1]

    def restored(self, column: Column) -> Column:
        """Heights, slopes or forces of the convex fit from left to right, as the problem's own."""
        return column[self.places] * self.sign

    def rising(self, slopes: list[dict[int, Any]]) -> tuple[list[dict[int, Any]], Column]:
        """Rows and constants that keep some slopes in order, from `low` to `high`. A slope is a sum of unknowns."""
        chain = [(slope, fmpq(0)) for slope in slopes]
        if self.low is not None:
            chain.insert(0, ({}, self.low))
        if self.high is not None:
            chain.append(({}, self.high))
        rows, constants = [], []
        for (before, constant_before), (after, constant_after) in pairwise(chain):
            rows.append({k: before.get(k, 0) - after.get(k, 0) for k in before | after})
            constants.append(constant_before - constant_after)
        return rows, Column.of(constants)
