"""The rules of a convex or concave fit."""

from functools import cached_property, lru_cache

from symcert.exact.column import Array, Index
from symcert.exact.extended import Extended
from symcert.model.predictions.line import Line
from symcert.model.predictions.planes import Planes
from symcert.model.predictions.rules import FitRules
from symcert.model.regression import Regression
from symcert.model.solution import Solution


@lru_cache(maxsize=2)  # a fit is often asked several questions in a row
def geometry(problem: Regression, solution: Solution) -> Line | Planes:
    solution = problem.spelled_out(solution)
    return Line(problem, solution) if problem.d == 1 and not problem.constant_returns else Planes(problem, solution)


def slope_ranges(problem: Regression, solution: Solution, points: Index) -> list[tuple[Extended, Extended]]:
    """For each coordinate, the least and the greatest slope that goes with these heights at each of some points."""
    if "slopes" in problem.unique:
        return [(Extended.of(slopes[points]),) * 2 for slopes in solution.part("slopes").columns]
    return geometry(problem, solution).slope_ranges(points)


class RegressionRules(FitRules):
    """`planes` is (4) and `envelope` is (13), which is infinite where it has no value."""

    names = ("planes", "envelope", "lowest", "highest")

    @cached_property
    def own(self) -> tuple[Extended, Index]:
        """(4), and a point whose plane gives it."""
        self.problem.spelled_out(self.solution).part("slopes")
        return geometry(self.problem, self.solution).own(self.x)

    @property
    def planes(self) -> Extended:
        return self.own[0]

    @cached_property
    def envelope(self) -> Extended:
        return geometry(self.problem, self.solution).outer(self.x)

    @cached_property
    def _inner(self) -> Extended:
        """Where every optimal fit has these slopes, none can lean further from x than (4) does."""
        planes = self.planes
        return planes if "slopes" in self.problem.unique else geometry(self.problem, self.solution).inner(self.x)

    @property
    def lowest(self) -> Extended:
        return self._inner if self.problem.sign == 1 else self.envelope

    @property
    def highest(self) -> Extended:
        return self.envelope if self.problem.sign == 1 else self._inner

    @cached_property
    def outside(self) -> Array:
        if self.problem.bounded or self.problem.constant_returns:
            return super().outside
        return self.envelope.infinite != 0
