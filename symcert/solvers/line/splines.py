"""The least-squares broken line with given knots, in floats or exactly.

The problem is convex, on sorted points. Its slopes, from `low` through the chords to `high`, must not fall, which is
one constraint at each point: its bend is at least 0. Knots are the points whose bend is left free. An end with no
bound is always a knot; otherwise the line goes on beyond the outer knot with the bound as its slope.

The unknowns are the heights at the knots, whose normal equations are tridiagonal. The multiplier ν_i of the bend
at point i is the double sum Σ_{j < i} w_j (θ_j − y_j)(x_i − x_j), plus the constant that makes it 0 at the knots.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpz

from symcert.exact.arrays import narrowed, times
from symcert.exact.column import Array, Column, Index

_ROUNDING = 1e-15


@dataclass(frozen=True)
class Data:
    """Increasing x, weights w, products w y, and bounds on the slope or None. All are integers, or all floats."""

    x: Array
    w: Array
    wy: Array
    low: Any
    high: Any


class Spline(ABC):
    """Segment j holds knot j and the points up to the next. The first also holds any points before its knot."""

    def __init__(self, data: Data, knots: Index) -> None:
        self.data, self.knots = data, knots
        self.starts = np.concatenate([[0], knots[1:]])
        self.sizes = np.diff(self.starts, append=len(data.x))
        self.widths = np.append(np.diff(data.x[knots]), 1)
        self.offsets = data.x - self.spread(data.x[knots])
        self.values = self._solve(*self._moments())

    def spread(self, per_segment: Array) -> Array:
        return np.repeat(per_segment, self.sizes)

    def _moments(self) -> list[Array]:
        """Σ w u², Σ w u t, Σ w t², Σ w y u and Σ w y t on each segment, where t and u are the distances to its ends."""
        w, wy, t = self.data.w, self.data.wy.copy(), self.offsets.copy()
        for tail, slope in self._tails():
            wy[tail] -= w[tail] * t[tail] * slope
            t[tail] = 0
        u = self.spread(self.widths) - t
        wu = w * u
        return [np.add.reduceat(terms, self.starts) for terms in (wu * u, wu * t, w * t * t, wy * u, wy * t)]

    def _tails(self) -> list[tuple[slice, Any]]:
        """The points beyond each outer knot, and their slope. There are none where there is no bound."""
        return [(slice(self.knots[0]), self.data.low or 0), (slice(self.knots[-1] + 1, None), self.data.high or 0)]

    @cached_property
    def wrong(self) -> Array:
        """Whether each knot bends the wrong way. An end with no bound has no constraint, so it never does."""
        wrong = self._bend_signs() < 0
        wrong[0] &= self.data.low is not None
        wrong[-1] &= self.data.high is not None
        return wrong

    def _double_sums(self, residuals: Array) -> Array:
        steps = np.concatenate([[0], np.cumsum(residuals[:-1]) * np.diff(self.data.x)])
        steps[0] = -steps[: self.knots[0] + 1].sum()
        return np.cumsum(steps)

    @abstractmethod
    def _solve(self, uu: Array, ut: Array, tt: Array, yu: Array, yt: Array) -> Any:
        """The heights at the knots."""

    @property
    @abstractmethod
    def bends(self) -> Array:
        """At each knot."""

    def _bend_signs(self) -> Array:
        return self.bends

    @property
    @abstractmethod
    def pulls(self) -> Array:
        """The multipliers, times a positive scale on each segment."""

    @abstractmethod
    def multipliers(self, points: Index) -> Array:
        """ν at some points."""


class FloatSpline(Spline):
    """For x and y of size about 1."""

    def _solve(self, uu: Array, ut: Array, tt: Array, yu: Array, yt: Array) -> Array:
        from scipy.linalg.lapack import dptsv

        h = self.widths
        diagonal, right = uu / h**2 + np.roll(tt / h**2, 1), yu / h + np.roll(yt / h, 1)
        return np.asarray(dptsv(diagonal, (ut / h**2)[:-1], right)[2] if len(h) > 1 else right / diagonal)

    @cached_property
    def _slopes(self) -> Array:
        """Before the first knot, and after each."""
        return np.concatenate([[self.data.low or 0], np.diff(self.values) / self.widths[:-1], [self.data.high or 0]])

    @cached_property
    def bends(self) -> Array:
        return np.diff(self._slopes)

    @cached_property
    def pulls(self) -> Array:
        x, w = self.data.x, self.data.w
        slopes = self.spread(self._slopes[1:])
        slopes[: self.knots[0]] = self._slopes[0]
        nu = self._double_sums(w * (self.spread(self.values) + slopes * self.offsets) - self.data.wy)
        nu -= np.interp(x, x[self.knots], nu[self.knots])  # rounding errors add up along the line
        nu[np.abs(nu) < self.spread(_ROUNDING * np.add.reduceat(w, self.starts) * self.widths)] = 0
        nu[self.knots] = 0
        return nu

    def multipliers(self, points: Index) -> Array:
        return self.pulls[points]


class ExactSpline(Spline):
    """For integers. Adjacent knots cut the equations into independent blocks, each with a denominator of its own."""

    def _solve(self, uu: Array, ut: Array, tt: Array, yu: Array, yt: Array) -> Column:
        h, g = self.widths, np.roll(self.widths, 1)  # after and before each knot; its equation is multiplied by g² h²
        diagonal, right = uu * g * g + np.roll(tt, 1) * h * h, (yu * g + np.roll(yt, 1) * h) * g * h
        rows = list(zip(np.roll(ut, 1) * h * h, diagonal, ut * g * g, right))
        self._last = np.flatnonzero(ut == 0)  # knot of each block
        tops, bottoms = [], []
        for start, stop in pairwise([0, *(self._last + 1).tolist()]):
            heights, bottom = _tridiagonal(rows[start:stop])
            # The determinant clears the slopes too, as it is a multiple of the one that they have as unknowns.
            rises = [(after - before) // width for (before, after), width in zip(pairwise(heights), h[start:stop])]
            common = reduce(fmpz.gcd, rises, bottom.gcd(heights[0]))
            tops += [height // common for height in heights]
            bottoms.append(bottom // common)
        return Column(tops, bottoms, np.cumsum(np.roll(ut, 1) == 0) - 1)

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
        rises[self._last] = 0
        rises = self.spread(rises)
        for (tail, slope), end in zip(self._tails(), (0, -1)):
            rises[tail] = slope * self.values.bottoms.item(end)
        return rises

    def _over_blocks(self, tops: Array) -> Column:
        return Column(tops, self.values.bottoms, self.spread(self.values.which))

    @cached_property
    def heights(self) -> Column:
        return self._over_blocks(self.spread(self.values.tops) + self._rises * self.offsets)

    def chords(self) -> Column:
        """The slope from each point to the next, over the denominator of the heights wherever it can be."""
        places = np.arange(m := len(self.data.x))
        places[self.knots[self._last]] = m + np.arange(len(self._last))
        return Column.joined(self._over_blocks(self._rises), self._slopes[self._last + 1])[places[:-1]]

    @cached_property
    def pulls(self) -> Array:
        """Both sums are 0 again at the end of each block, so its denominator is never mixed with the next."""
        theta, w = self.heights, narrowed(self.data.w)
        return self._double_sums(times(theta.tops, w) - self.data.wy * theta.bottoms[theta.which])

    @property
    def nu(self) -> Column:
        return self._over_blocks(self.pulls)

    def multipliers(self, points: Index) -> Array:
        return np.array(self.nu[points].values(), object)


def _tridiagonal(rows: list[tuple[int, int, int, int]]) -> tuple[list[fmpz], fmpz]:
    """Solve a_j v_{j−1} + b_j v_j + c_j v_{j+1} = r_j, where only the first a and the last c are 0, by Cramer's rule.

    Elimination keeps the leading minors and their right sides, so a long number is only ever multiplied by a short one.
    The last minor is the determinant, which clears every denominator and makes the divisions on the way back exact.
    """
    before, minor, side, c_before = fmpz(0), fmpz(1), fmpz(0), 0
    for a, b, c, r in rows:
        before, minor, side, c_before = minor, b * minor - a * c_before * before, r * minor - a * side, c
    tops = [fmpz(0), side]
    for a, b, c, r in rows[:0:-1]:
        tops.append((r * minor - b * tops[-1] - c * tops[-2]) // a)
    return tops[:0:-1], minor
