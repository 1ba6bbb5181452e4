"""The search over knots, which is the same in floats and in exact arithmetic.

It moves from one convex spline to a better one until no multiplier is negative. Each is the least-squares spline on
its knots, so exactly no set of knots can come twice, and the search ends.
"""

from collections.abc import Iterator

import numpy as np

from symcert.exact.column import Array, Index
from symcert.solvers.line.splines import Data, Spline


def descent[S: Spline](kind: type[S], data: Data, knots: Index) -> Iterator[S]:
    """Ever better convex splines, starting from any knots. In exact arithmetic the last is optimal."""
    # An end without a bound is always a knot. If there are no knots, both ends are, since a spline needs one.
    ends = [end for end, bound in ((0, data.low), (len(data.x) - 1, data.high)) if bound is None or not len(knots)]
    spline = _pruned(kind(data, np.union1d(knots, np.array(ends, np.intp))))
    while True:
        yield spline
        if not len(wanted := _candidates(spline)):
            return
        with_all = _pruned(kind(data, np.union1d(spline.knots, wanted)))
        if _is_better(with_all, spline):
            spline = with_all
        else:
            spline = _with_knot(spline, wanted[spline.multipliers(wanted).argmin()])


def _pruned[S: Spline](spline: S) -> S:
    """Drop the knots that bend the wrong way, until none does."""
    while spline.wrong.any():
        spline = type(spline)(spline.data, spline.knots[~spline.wrong])
    return spline


def _candidates(spline: Spline) -> Index:
    """In each segment, the point with the most negative multiplier, if any is negative."""
    points = np.flatnonzero(spline.scaled_multipliers < 0)
    _, starts, sizes = np.unique(np.searchsorted(spline.knots, points), return_index=True, return_counts=True)
    nu = spline.scaled_multipliers[points]
    return np.extract(nu == np.repeat(np.minimum.reduceat(nu, starts), sizes), points)


def _is_better(new: Spline, old: Spline) -> bool:
    """By (10) both ways round, 2 (L_new − L_old) = ν_old · bends_new − ν_new · bends_old. Floats resolve that well."""
    return bool(old.multipliers(new.knots) @ new.bends < new.multipliers(old.knots) @ old.bends)


def _with_knot[S: Spline](spline: S, point: int) -> S:
    """Lawson and Hanson's step, which is sure to gain, for a point whose multiplier is negative.

    Move towards the best spline with the new knot; where a bend reaches 0 on the way, drop that knot and aim again.
    If the two bounds are equal no move is possible, but the one knot goes to a point with a lower double sum.
    """
    place = np.searchsorted(spline.knots, point)
    knots, bends = np.insert(spline.knots, place, point), np.insert(spline.bends, place, 0)
    while True:
        spline = type(spline)(spline.data, knots)
        if not len(wrong := np.flatnonzero(spline.wrong)):
            return spline
        shares: Array = bends[wrong] / (bends[wrong] - spline.bends[wrong])
        first = shares.argmin()
        bends = bends + (spline.bends - bends) * shares[first]
        knots, bends = np.delete(knots, wrong[first]), np.delete(bends, wrong[first])
