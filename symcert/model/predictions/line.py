"""The questions of `planes.py` on a line, where by (11) the chords between neighbours answer them all."""

from collections.abc import Sequence

import numpy as np

from symcert.exact.column import Column, Index
from symcert.exact.extended import Extended
from symcert.model.predictions.rules import count_below
from symcert.model.regression import Regression
from symcert.model.solution import Solution


class Line:
    """Places count the points from left to right. Heights and slopes are taken times s, so that they are convex.

    Chord k has the slope from place k − 1 to place k. Before the first place and after the last, that is the bound,
    or infinite. A feasible line through place k has any slope from that of chord k to that of chord k + 1.
    """

    def __init__(self, problem: Regression, solution: Solution) -> None:
        self.order = np.asarray(problem.line)
        self.sign, self.solution = problem.sign, solution
        self.x, self.heights = problem.points.x[0][self.order], solution.column("heights")[self.order]
        left, right = (problem.slope_min[0], problem.slope_max[0])[:: self.sign]
        finite = Column.of(0 if bound is None else bound * self.sign for bound in (left, right))
        self.outermost = Extended(finite, np.array([-int(left is None), int(right is None)]))

    def _chords(self, k: Index) -> Extended:
        is_inner = (k > 0) & (k < len(self.x))
        inner = k[is_inner]
        slopes = (self.heights[inner] - self.heights[inner - 1]) / (self.x[inner] - self.x[inner - 1]) * self.sign
        chosen = np.where(is_inner, 1 + np.cumsum(is_inner), k > 0)
        return Extended.joined(self.outermost, Extended.of(slopes))[chosen]

    def _along(self, places: Index, slopes: Extended, x: Column) -> Extended:
        """The heights at x of the lines with these slopes through these places."""
        return slopes * (x - self.x[places]) + self.heights[places] * self.sign

    def neighbours(self, x: Column) -> tuple[Index, Index]:
        """The places on either side of x, or twice the nearest. The lines of all others fall further behind at x."""
        k = count_below(self.x, x)
        return np.maximum(k - 1, 0), np.minimum(k, len(self.x) - 1)

    def own(self, at: Sequence[Column]) -> tuple[Extended, Index]:
        slopes, places = self.solution.column("slopes"), self.neighbours(at[0])
        left, right = (self._along(k, Extended.of(slopes[self.order[k]] * self.sign), at[0]) for k in places)
        return left.maximum(right) * self.sign, self.order[np.where(right.exceeds(left), places[1], places[0])]

    def outer(self, at: Sequence[Column]) -> Extended:
        k = count_below(self.x, at[0])
        return self._along(np.minimum(k, len(self.x) - 1), self._chords(k), at[0]) * self.sign

    def inner(self, at: Sequence[Column]) -> Extended:
        """Each neighbour's line takes the slope of the chord on its far side from x."""
        (x,) = at
        left, right = (self._along(k, self._chords(k + ((x - self.x[k]).signs() < 0)), x) for k in self.neighbours(x))
        return left.maximum(right) * self.sign

    def slope_ranges(self, points: Index) -> list[tuple[Extended, Extended]]:
        k = np.argsort(self.order)[points]
        low, high = (self._chords(k) * self.sign, self._chords(k + 1) * self.sign)[:: self.sign]
        return [(low, high)]
