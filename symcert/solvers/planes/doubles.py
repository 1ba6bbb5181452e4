"""What the search needs of ordinary floats: the lower hull, and a sparse factorisation."""

from collections.abc import Callable

import numpy as np
import qdldl
from scipy import sparse

from symcert.exact.column import Array, Index
from symcert.solvers.planes.batches import times
from symcert.solvers.planes.sites import Sites, middle
from symcert.solvers.scaling import integers

NUDGE = 1e-9
TINY = 1e-12
FAR = 10**6  # no bound counts as looser than this many times the spread of the responses
PIVOTS = 100
BLOCK = 2**16  # reduced costs computed at once, so that they stay in the cache


class Doubles:
    """For each point, `bases` has the sites whose combination is lowest there: the linear program (13).

    All points pivot in step. Heights are only the costs, so a basis stays feasible when they change and is kept for
    the next call. Each point is nudged towards the middle of the frame. That breaks ties, and picks for a corner of
    the hull a face that looks inwards rather than a steep sliver on the rim.
    """

    bits = 53

    def __init__(self, sites: Sites) -> None:
        m, size = sites.m, len(sites.frame)
        unit, (tops, spread) = sites.framed[sites.frame[0], 0], integers(sites.levelled)
        lengths = np.concatenate([np.full(m, unit, object), abs(sites.framed[m:]).max(axis=1)])
        self.vectors = self.ratios(sites.framed, lengths[:, None])
        self.y = self.ratios(np.minimum(tops * unit, FAR * spread * lengths), spread * lengths)
        self.weights = self.ratios(sites.weights, sites.weights.max())
        inwards = middle(size) / middle(size).sum()
        self.targets = self.vectors[:m] + NUDGE * inwards
        self.bases, self.inverses = np.tile(sites.frame, (m, 1)), np.tile(np.eye(size), (m, 1, 1))
        self._enter(np.arange(m), np.arange(m), (self.vectors[:m] / inwards).argmax(axis=1))

    @staticmethod
    def ratios(tops: Array, bottoms: Array | int) -> Array:
        return np.asarray(tops / bottoms, float)

    def cuts(self, heights: Array) -> tuple[Index, Array]:
        """The sites and coefficients of θ_i − Σ α_j θ_j <= 0, for the points that are not corners of the hull."""
        self._descend(heights)
        points = np.flatnonzero((self.bases != np.arange(len(self.bases))[:, None]).all(axis=1))
        bases, inverses = self.bases[points], self.inverses[points]
        alpha = times(self.vectors[points], inverses)
        alpha += times(self.vectors[points] - times(alpha, self.vectors[bases]), inverses)
        alpha[abs(alpha) < TINY] = 0
        inside = (alpha >= 0).all(axis=1)
        return np.column_stack([points, bases])[inside], np.column_stack([np.ones(len(points)), -alpha])[inside]

    @staticmethod
    def factorise(weights: Array, sites: Index, coefficients: Array, stiffness: Array) -> Callable[[Array], Array]:
        """The solver of W + Aᵀ diag(stiffness) A, where A has a row per cut."""
        m, (a, b) = len(weights), np.triu_indices(sites.shape[1], 1)
        at, root = sites.T, coefficients.T * np.sqrt(stiffness)
        diagonal = weights + np.bincount(at.ravel(), (root * root).ravel(), m)[:m]
        rows, columns, entries = np.minimum(at[a], at[b]), np.maximum(at[a], at[b]), root[a] * root[b]
        kept, every = (columns < m) & (entries != 0), np.arange(m)
        places = np.append(rows[kept], every), np.append(columns[kept], every)
        upper = sparse.csc_matrix((np.append(entries[kept], diagonal), places), (m, m))
        try:
            solve: Callable[[Array], Array] = qdldl.Solver(upper, upper=True).solve
        except RuntimeError as error:
            raise FloatingPointError from error
        return solve

    def _descend(self, heights: Array) -> None:
        # One Newton step removes the rounding that updates have left in the inverses.
        self.inverses += self.inverses - self.inverses @ (self.vectors[self.bases] @ self.inverses)
        lifted = np.column_stack([self.vectors, heights])
        columns, rows, points = lifted.T.copy(), BLOCK // len(lifted) + 1, np.arange(len(self.bases))
        for _ in range(PIVOTS):
            planes = np.einsum("nij,nj->ni", self.inverses[points], heights[self.bases[points]])
            normals = np.column_stack([-planes, np.ones(len(points))])
            blocks = (normals[start : start + rows] for start in range(0, len(points), rows))
            lowest = np.concatenate([(block @ columns).argmin(axis=1) for block in blocks])
            below = np.einsum("nj,nj->n", lifted[lowest], normals) < -TINY * abs(normals).sum(axis=1)
            points, lowest = points[below], lowest[below]
            if not len(points):
                return
            shares = times(self.targets[points], self.inverses[points])
            rates = times(self.vectors[lowest], self.inverses[points])
            self._enter(points, lowest, np.where(rates > NUDGE, shares / rates, np.inf).argmin(axis=1))

    def _enter(self, points: Index, entering: Index, leaving: Index) -> None:
        inverses, each = self.inverses[points], np.arange(len(points))
        rates = times(self.vectors[entering], inverses)
        column = inverses[each, :, leaving] / rates[each, leaving, None]
        inverses -= column[:, :, None] * rates[:, None, :]
        inverses[each, :, leaving] = column
        self.inverses[points], self.bases[points, leaving] = inverses, entering
