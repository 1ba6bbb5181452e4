"""What the search needs of ordinary floats: the lower hull."""

from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from symcert.exact.column import Array, Index
from symcert.exact.screen import doubtful_blocks
from symcert.solvers.planes.batches import times
from symcert.solvers.planes.cholesky import Cholesky
from symcert.solvers.planes.sites import Sites, middle
from symcert.solvers.planes.triangles import triangles_below
from symcert.solvers.scaling import integers

TINY = 1e-12
"""A share or a reduced cost that is smaller than this may be a rounding error."""
FAR = 10**6
"""No bound counts as looser than this many times the spread of the responses."""
_NUDGE = 1e-9
"""Far above rounding errors, and far below the distances between measured inputs."""
_CLEARLY = 1e-8
"""A point that is so far above some basis, despite its nudge, is no corner of the hull."""
_PIVOTS = 100
_BLOCK = 2**16
"""Reduced costs that are computed at once, so that they stay in the cache."""
_LOCALLY, _NEIGHBOURS = 2**21, 5
"""From so many reduced costs, it pays to look first at the bases of so many neighbours."""
_BOXED, _BOXED_SITES = 2**25, 1000
"""From so many reduced costs and sites, it pays to rule most of them out by boxes."""
_QHULL_POINTS = 3000
"""From so many points in the plane, it is quicker to build the hull anew than to pivot."""


class Doubles:
    """For each point, `bases` has the sites whose combination is lowest there: the linear program (13).

    All points pivot in step. Heights are only the costs, so a basis stays feasible when they change and is kept for
    the next call. Each point is nudged towards the middle of the frame. That breaks ties, and picks for a corner of
    the hull a face that looks inwards rather than a steep sliver on the rim. Under constant returns the points
    may be of any size, so their `vectors` are divided by their `lengths`.
    """

    bits = 53

    def __init__(self, sites: Sites) -> None:
        self.factorise = Cholesky(sites.positions).factorise
        m, size = sites.m, len(sites.frame)
        unit, (tops, spread) = sites.framed[sites.frame[0], 0], integers(sites.levelled)
        lengths = np.concatenate([np.full(m, unit, object), abs(sites.framed[m:]).max(axis=1)])
        self.vectors = self.ratios(sites.framed, lengths[:, None])
        self.y = self.ratios(np.minimum(tops * unit, FAR * spread * lengths), spread * lengths)
        self.lengths = np.ones(len(lengths))
        if sites.problem.constant_returns:
            sizes = abs(self.vectors).max(axis=1)
            self.lengths[sizes > 0] = sizes[sizes > 0]
            self.vectors /= self.lengths[:, None]
        is_plane = self.vectors.shape == (m, 3) and not sites.problem.constant_returns
        self._suits_qhull = is_plane and m >= _QHULL_POINTS
        inwards = middle(size) / middle(size).sum()
        self.targets = self.vectors[:m] + _NUDGE * inwards
        self.bases, self.inverses = np.tile(sites.frame, (m, 1)), np.tile(np.eye(size), (m, 1, 1))
        points = np.flatnonzero(self.vectors[:m].any(axis=1))
        self._enter(points, points, (abs(self.vectors[points]) / inwards).argmax(axis=1))

    @staticmethod
    def ratios(tops: Array, bottoms: Array | int) -> Array:
        return np.asarray(tops / bottoms, float)

    def cuts(self, heights: Array, roughly: bool = False) -> tuple[Index, Array]:
        """The sites and coefficients of θ_i − Σ α_j θ_j <= 0, for the points that are not corners of the hull.

        Under constant returns no plane at all may be feasible. The cuts that show it come last.
        """
        rebuilt = roughly and self._suits_qhull and self._rebuild(heights)
        unbounded = [] if rebuilt else self._descend(heights / self.lengths)
        points = np.flatnonzero((self.bases != np.arange(len(self.bases))[:, None]).all(axis=1))
        bases, inverses = self.bases[points], self.inverses[points]
        alpha = times(self.vectors[points], inverses)
        alpha += times(self.vectors[points] - times(alpha, self.vectors[bases]), inverses)
        alpha[abs(alpha) < TINY] = 0
        inside = (alpha >= 0).all(axis=1)
        found = np.column_stack([points, bases])[inside], np.column_stack([np.ones(len(points)), -alpha])[inside]
        sites, coefficients = map(np.vstack, zip(found, *unbounded))
        return sites, coefficients * (self.lengths[sites[:, :1]] / self.lengths[sites])

    def _rebuild(self, heights: Array) -> bool:
        """Take the bases from Qhull, if it finds any."""
        points, triangles = triangles_below(self.targets, self.vectors, heights)
        self.bases[points], self.inverses[points] = triangles, np.linalg.inv(self.vectors[triangles])
        return len(points) > 0

    def _descend(self, heights: Array) -> list[tuple[Index, Array]]:
        """Pivot until no site is below any point's plane. Returns the cuts of sites that allow no pivot."""
        # One Newton step removes the rounding that updates have left in the inverses.
        self.inverses += self.inverses - self.inverses @ (self.vectors[self.bases] @ self.inverses)
        lifted = np.column_stack([self.vectors, heights])
        points, may_be_corner, unbounded = np.arange(len(self.bases)), np.ones(len(lifted), bool), []
        for _ in range(_PIVOTS):
            self._descend_locally(points, lifted)
            normals = self._normals(points, lifted)
            sizes = abs(normals).sum(axis=1)
            may_be_corner[points] &= np.einsum("nj,nj->n", normals, lifted[points]) < _CLEARLY * sizes
            if not len(corners := np.flatnonzero(may_be_corner)):
                break  # as no plane is feasible
            lowest = corners[lowest_sites(normals, lifted[corners])]
            below = np.einsum("nj,nj->n", lifted[lowest], normals) < -TINY * sizes
            points, lowest = points[below], lowest[below]
            if not len(points):
                break
            if (stuck := self._pivot(points, lowest)).any():
                unbounded.append(self._adding_up_to_zero(lowest[stuck], points[stuck]))
                may_be_corner[lowest[stuck]] = False  # so that the other sites get their turn
        return unbounded

    def _descend_locally(self, points: Index, lifted: Array) -> None:
        """Among many sites most pivots can be found far more cheaply, in the bases of a point's neighbours."""
        for _ in range(_PIVOTS):
            if len(points) * len(lifted) < _LOCALLY:
                return
            near = np.hstack([self._neighbours[points], self.bases[points] % len(self.bases)])
            candidates = self.bases.take(near, axis=0).reshape(len(points), -1)
            normals, each = self._normals(points, lifted), np.arange(len(points))
            products = (lifted.take(candidates, axis=0) @ normals[:, :, None])[:, :, 0]
            best = products.argmin(axis=1)
            below = products[each, best] < -TINY * abs(normals).sum(axis=1)
            points = points[below][~self._pivot(points[below], candidates[each, best][below])]

    @cached_property
    def _neighbours(self) -> Index:
        points = self.vectors[: len(self.bases)]
        return np.asarray(KDTree(points).query(points, range(2, _NEIGHBOURS + 2))[1])

    def _normals(self, points: Index, lifted: Array) -> Array:
        """(−p, 1) for the plane p of each basis. Its product with a lifted site is that site's height above p."""
        planes = np.einsum("nij,nj->ni", self.inverses[points], lifted[self.bases[points], -1])
        return np.column_stack([-planes, np.ones(len(points))])

    def _pivot(self, points: Index, entering: Index) -> Array:
        """The ratio test and the exchange. Returns whether each point is stuck, since no site can leave its basis."""
        inverses = self.inverses[points]
        rates, shares = times(self.vectors[entering], inverses), times(self.targets[points], inverses)
        leaving = np.where(rates > _NUDGE, shares / rates, np.inf).argmin(axis=1)
        moves = rates[np.arange(len(points)), leaving] > _NUDGE
        self._enter(points[moves], entering[moves], leaving[moves])
        return np.asarray(~moves)

    def _adding_up_to_zero(self, entering: Index, points: Index) -> tuple[Index, Array]:
        """The cuts of sites that have no positive coordinate in their bases, each with its heaviest point first."""
        sites, rates = (
            np.column_stack([entering, self.bases[points]]),
            times(self.vectors[entering], self.inverses[points]),
        )
        shares = np.column_stack([np.ones(len(sites)), np.where(rates < -TINY, -rates, 0)])
        order = np.argsort(-shares * (sites < len(self.bases)), axis=1)
        sites, shares = (np.take_along_axis(part, order, axis=1) for part in (sites, shares))
        usable = (sites[:, 0] < len(self.bases)) & (shares[:, 0] > 0)
        return sites[usable], -shares[usable] / shares[usable, :1]

    def _enter(self, points: Index, entering: Index, leaving: Index) -> None:
        inverses, each = self.inverses[points], np.arange(len(points))
        rates = times(self.vectors[entering], inverses)
        column = inverses[each, :, leaving] / rates[each, leaving, None]
        inverses -= column[:, :, None] * rates[:, None, :]
        inverses[each, :, leaving] = column
        self.inverses[points], self.bases[points, leaving] = inverses, entering


def lowest_sites(normals: Array, lifted: Array) -> Index:
    """For each row of `normals`, the row of `lifted` whose product with it is least. If none is negative, any row."""
    if len(normals) * len(lifted) > _BOXED and len(lifted) > _BOXED_SITES:
        lowest, least = np.zeros(len(normals), np.intp), np.zeros(len(normals))
        for planes, sites in doubtful_blocks(-normals, lifted, 0):
            products = normals[planes] @ lifted[sites].T
            best = products.argmin(axis=1)
            found = products[np.arange(len(planes)), best]
            lower = found < least[planes]
            lowest[planes[lower]], least[planes[lower]] = sites[best[lower]], found[lower]
        return lowest
    columns, rows = lifted.T.copy(), _BLOCK // len(lifted) + 1
    blocks = (normals[start : start + rows] for start in range(0, len(normals), rows))
    return np.concatenate([(block @ columns).argmin(axis=1) for block in blocks])
