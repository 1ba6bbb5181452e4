"""The least-squares broken line with given knots, in floats or exactly.

The problem is convex, on sorted points. Its slopes, from `low` through the chords to `high`, must not fall, which is
one constraint at each point: its bend is at least 0. Knots are the points whose bend is left free. An end with no
bound is always a knot; otherwise the line goes on beyond the outer knot with the bound as its slope.

The unknowns are the heights at the knots, whose normal equations are tridiagonal. The multiplier ν_i of the bend
at point i is the double sum Σ_{j < i} w_j (θ_j − y_j)(x_i − x_j), plus the constant that makes it 0 at the knots.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq, fmpz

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
        self.slopes = np.diff(self.values) / self.widths[:-1]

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
        tails = (slice(self.knots[0]), self.data.low), (slice(self.knots[-1] + 1, None), self.data.high)
        return [(tail, slope) for tail, slope in tails if slope is not None]

    @cached_property
    def bends(self) -> Array:
        """At each knot. An end with no bound has no constraint, and is given the bend 1 so that it stays a knot."""
        low, high = self.data.low, self.data.high
        bends = np.diff(np.concatenate([[low or 0], self.slopes, [high or 0]]))
        bends[[end for end, bound in ((0, low), (-1, high)) if bound is None]] = 1
        return bends

    def _double_sums(self, residuals: Array) -> Array:
        steps = np.concatenate([[0], np.cumsum(residuals[:-1]) * np.diff(self.data.x)])
        steps[0] = -steps[: self.knots[0] + 1].sum()
        return np.cumsum(steps)

    @abstractmethod
    def _solve(self, uu: Array, ut: Array, tt: Array, yu: Array, yt: Array) -> Array:
        """The heights at the knots."""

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
    def pulls(self) -> Array:
        x, w = self.data.x, self.data.w
        slopes = self.spread(np.append(self.slopes, 0))
        for tail, slope in self._tails():
            slopes[tail] = slope
        nu = self._double_sums(w * (self.spread(self.values) + slopes * self.offsets) - self.data.wy)
        nu -= np.interp(x, x[self.knots], nu[self.knots])  # rounding errors add up along the line
        nu[np.abs(nu) < self.spread(_ROUNDING * np.add.reduceat(w, self.starts) * self.widths)] = 0
        nu[self.knots] = 0
        return nu

    def multipliers(self, points: Index) -> Array:
        return self.pulls[points]


class ExactSpline(Spline):
    """For integers. Adjacent knots cut the equations into independent blocks, each with a denominator of its own."""

    def _solve(self, uu: Array, ut: Array, tt: Array, yu: Array, yt: Array) -> Array:
        h, g = self.widths, np.roll(self.widths, 1)  # after and before each knot; its equation is multiplied by g² h²
        diagonal, right = uu * g * g + np.roll(tt, 1) * h * h, (yu * g + np.roll(yt, 1) * h) * g * h
        rows = list(zip(np.roll(ut, 1) * h * h, diagonal, ut * g * g, right))
        self.blocks = list(pairwise([0, *(np.flatnonzero(ut == 0) + 1).tolist()]))
        return np.array([value for start, stop in self.blocks for value in _tridiagonal(rows[start:stop])], object)

    @cached_property
    def heights(self) -> Column:
        """Over one denominator in each block, which also clears the slopes within it."""
        values, slopes = self.values.tolist(), [*self.slopes.tolist(), fmpq(0)]
        bottoms = []
        for start, stop in self.blocks:
            slopes[stop - 1], bottom = fmpq(0), values[start].q
            for slope in slopes[start : stop - 1]:
                bottom = bottom.lcm(slope.q)
            bottoms.append(bottom)
        block = np.repeat(np.arange(len(bottoms)), [stop - start for start, stop in self.blocks])
        at_knots, rises = (
            self.spread(np.array([v.p * (bottoms[b] // v.q) for v, b in zip(part, block.tolist())], object))
            for part in (values, slopes)
        )
        which = self.spread(block)
        for tail, slope in self._tails():
            rises[tail] = slope * bottoms[0 if tail.start is None else -1]
        return Column(at_knots + rises * self.offsets, bottoms, which)

    @cached_property
    def pulls(self) -> Array:
        """Both sums are 0 again at the end of each block, so its denominator is never mixed with the next."""
        theta = self.heights
        return self._double_sums(self.data.w * theta.tops - self.data.wy * theta.bottoms.astype(object)[theta.which])

    @property
    def nu(self) -> Column:
        return Column(self.pulls, self.heights.bottoms, self.heights.which)

    def multipliers(self, points: Index) -> Array:
        return np.array(self.nu[points].values(), object)


def _tridiagonal(rows: list[tuple[int, int, int, int]]) -> list[fmpq]:
    """Solve a_j v_{j−1} + b_j v_j + c_j v_{j+1} = r_j, where only the first a and the last c are 0.

    Elimination keeps the leading minors and their right sides, so a long number is only ever multiplied by a short one.
    By Cramer's rule the last minor clears every denominator, which makes the divisions on the way back exact.
    """
    before, minor, side, c_before = fmpz(0), fmpz(1), fmpz(0), 0
    for a, b, c, r in rows:
        before, minor, side, c_before = minor, b * minor - a * c_before * before, r * minor - a * side, c
    tops = [fmpz(0), side]
    for a, b, c, r in rows[:0:-1]:
        tops.append((r * minor - b * tops[-1] - c * tops[-2]) // a)
    return [fmpq(top, minor) for top in tops[:0:-1]]
