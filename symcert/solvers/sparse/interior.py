"""Guesses at the active constraints of a quadratic program, from interior points."""

import numpy as np

from symcert.exact.column import Array
from symcert.solvers.algebra.magnitudes import exactly
from symcert.solvers.sparse.barriers import Iterate, interior_point
from symcert.solvers.sparse.floats import Balanced, Guess, View
from symcert.solvers.sparse.program import Point

CONVINCING = 1e-4
"""A larger residual suggests that there is no optimum."""
FIRM = 1e6
"""In a magnified view, a price this large will not change its sign."""
FAR = 1e6
"""Nor will a limit this far away be reached."""
FAR_AT_FIRST = 1e15
"""Before anything is known of the optimum, a limit is dropped only if it would drown numbers of size 1."""
SPARE_ZOOM = 3
"""Bits by which a view magnifies less than the last error would allow, since that error is only an estimate."""
MOST_ZOOM = 17
"""Bits by which one view may magnify the last, a little less than FIRM has."""
DOUBTFUL = 1e3
"""If neither of a slack and its multiplier is so many times the other, both may vanish at the optimum."""


class Interior:
    """Each guess after the first magnifies the program around the last one's approximate optimum."""

    def __init__(self, balanced: Balanced) -> None:
        self.balanced = balanced
        self.zoom, self.error = 0, 1.0
        """The last view's magnification in bits, and how far its iterate may be from the optimum in that view."""

    def first(self, start: Point) -> Guess:
        view = self.balanced.around(start)
        return self._searched(start, view, np.where(view.low == view.high, -1, 0), FAR_AT_FIRST)

    def refined(self, last: Guess, point: Point) -> Guess | None:
        centre = last.near or point
        self.zoom += int(np.clip(-np.log2(self.error) - SPARE_ZOOM, 0, MOST_ZOOM))
        view = self.balanced.around(centre, self.zoom, self.zoom)
        at_low = ((view.prices > FIRM) & (abs(view.low) < FIRM)) | (view.low == view.high)
        at_high = (view.prices < -FIRM) & (abs(view.high) < FIRM)
        guess = self._searched(centre, view, np.select([at_low, at_high], [-1, 1]), FAR)
        return guess if guess.convincing else None

    def _searched(self, centre: Point, view: View, settled: Array, far: float) -> Guess:
        """A coordinate whose side is `settled` is fixed at that limit, which makes its price irrelevant."""
        program, n = self.balanced.program, self.balanced.program.n
        level = np.where(settled > 0, view.high, view.low)
        low = np.where(settled != 0, level, np.where(view.low < -far, -np.inf, view.low))
        high = np.where(settled != 0, level, np.where(view.high > far, np.inf, view.high))
        prices = np.where(settled == 0, view.prices, 0)
        found = interior_point(view.hessian, view.matrix.tocsr(), prices[:n] + view.matrix.T @ prices[n:], low, high)
        self.error = max(found.residual, found.complementarity() ** 0.5, 1e-300)
        values = centre.x[:n] + exactly(found.values, view.value_units[:n])
        multipliers = exactly(found.multipliers + prices[n:], view.price_units[n:]) - centre.y[n:]
        sides, doubts = _sides(found)
        near = program.point(values, multipliers)
        return Guess(np.where(settled != 0, settled, sides), found.residual < CONVINCING, near, doubts)


def _sides(found: Iterate) -> tuple[Array, Array]:
    """The `sides` and `doubts` of a guess.

    Towards the optimum a slack or its multiplier vanishes, so a limit is active if its multiplier is the larger.
    """
    of_low, of_high = found.duals / np.maximum(found.slacks, 1e-100)
    nearer, ratio = np.where(of_low > of_high, -1, 1), np.maximum(of_low, of_high)
    return np.where(ratio > 1, nearer, 0), np.where((ratio > 1 / DOUBTFUL) & (ratio < DOUBTFUL), nearer, 0)
