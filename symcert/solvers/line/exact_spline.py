"""The least-squares broken line with given knots, exactly, for data that are integers.

Two adjacent knots have no point between them to tie their heights together. So they cut the equations into independent
blocks, each with a denominator of its own, which keeps the numbers short.
"""

from functools import cached_property, reduce
from itertools import pairwise

import numpy as np
from flint import fmpz

from symcert.exact.arrays import narrowed, times
from symcert.exact.column import Array, Column, Index
from symcert.solvers.algebra.room import FEW_COPIES, require_room, require_room_for
from symcert.solvers.line.splines import Moments, Spline, previous


class ExactSpline(Spline):
    """`values` is a column whose denominators are those of the blocks."""

    def _solve(self, moments: Moments) -> Column:
        """A knot's equation is multiplied by g² h², where g and h are the widths before and after it."""
        h, g = self.widths, previous(self.widths)
        below, above = previous(moments.ut) * h * h, moments.ut * g * g
        diagonal = moments.uu * g * g + previous(moments.tt) * h * h
        right = (moments.yu * g + previous(moments.yt) * h) * g * h
        rows = list(zip(below, diagonal, above, right))
        self._last_of_block = np.flatnonzero(above == 0)
        tops, bottoms = [], []
        for start, stop in pairwise([0, *(self._last_of_block + 1).tolist()]):
            heights, bottom = _tridiagonal(rows[start:stop])
            # The determinant clears the slopes too, as it is a multiple of the one that they have as unknowns.
            rises = [(after - before) // width for (before, after), width in zip(pairwise(heights), h[start:stop])]
            common = reduce(fmpz.gcd, rises, bottom.gcd(heights[0]))
            tops += [height // common for height in heights]
            bottoms.append(bottom // common)
        return Column(tops, bottoms, np.cumsum(below == 0) - 1)

    @cached_property
    def _slopes(self) -> Column:
        """Before the first knot, and after each."""
        between = (self.values[1:] - self.values[:-1]) / Column(self.widths[:-1].tolist())
        return Column.joined(Column([self.data.low or 0]), between, Column([self.data.high or 0]))

    def _bend_signs(self) -> Array:
        return (self._slopes[1:] - self._slopes[:-1]).signs()

    @cached_property
    def bends(self) -> Array:
        return np.array((self._slopes[1:] - self._slopes[:-1]).values(), object)

    @cached_property
    def _rises(self) -> Array:
        """The numerator of the slope after each point, over its block's denominator; 0 between two blocks."""
        rises = np.diff(self.values.tops.astype(object), append=0) // self.widths
        rises[self._last_of_block] = 0
        rises = self.spread(rises)
        for (tail, slope), end in zip(self._tails(), (0, -1)):
            rises[tail] = slope * self.values.bottoms.item(end)
        return rises

    def _over_blocks(self, tops: Array) -> Column:
        """Numerators at each point, over the denominator of its block."""
        return Column(tops, self.values.bottoms, self.spread(self.values.which))

    @cached_property
    def heights(self) -> Column:
        at_left_knots = self.values[self.spread(np.arange(len(self.knots)))]
        require_room_for(at_left_knots, FEW_COPIES)
        return self._over_blocks(at_left_knots.tops + self._rises * self.offsets)

    def chords(self) -> Column:
        """The slope from each point to the next, over the denominator of the heights wherever it can be."""
        m, between_blocks = len(self.data.x), self._slopes[self._last_of_block + 1]
        places = np.arange(m)
        places[self.knots[self._last_of_block]] = m + np.arange(len(between_blocks))
        return Column.joined(self._over_blocks(self._rises), between_blocks)[places[:-1]]

    @cached_property
    def scaled_multipliers(self) -> Array:
        """Both sums are 0 again at the end of each block, so its denominator is never mixed with the next."""
        theta, w = self.heights, narrowed(self.data.w)
        return self._double_sums(times(theta.tops, w) - self.data.wy * theta.bottoms[theta.which])

    @property
    def nu(self) -> Column:
        return self._over_blocks(self.scaled_multipliers)

    def multipliers(self, points: Index) -> Array:
        return np.array(self.nu[points].values(), object)


def _tridiagonal(rows: list[tuple[int, int, int, int]]) -> tuple[list[fmpz], fmpz]:
    """Solve a_j v_{j−1} + b_j v_j + c_j v_{j+1} = r_j, where only the first a and the last c are 0, by Cramer's rule.

    Elimination keeps the leading minors and their right sides, so a long number is only ever multiplied by a short one.
    The last minor is the determinant, which clears every denominator and makes the divisions on the way back exact.
    """
    require_room(len(rows) * sum(b.bit_length() for _, b, _, _ in rows), FEW_COPIES)
    minor_before, minor, side, c_before = fmpz(0), fmpz(1), fmpz(0), 0
    for a, b, c, r in rows:
        side = r * minor - a * side
        minor_before, minor = minor, b * minor - a * c_before * minor_before
        c_before = c
    backwards = [fmpz(0), side]
    for a, b, c, r in reversed(rows[1:]):
        backwards.append((r * minor - b * backwards[-1] - c * backwards[-2]) // a)
    return backwards[:0:-1], minor
