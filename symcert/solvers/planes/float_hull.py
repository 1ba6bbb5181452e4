"""The lower hull of the sites in floats: a simplex method for each point, all in step."""

import numpy as np

from symcert.exact.column import Index
from symcert.solvers.planes.integers import Floats, times
from symcert.solvers.planes.sites import Sketch, middle

NUDGE = 1e-9
TINY = 1e-12
BLOCK = 2**16  # reduced costs computed at once, so that they stay in the cache


class FloatHull:
    """For each point, the sites whose combination is lowest there: the linear program (13).

    Heights are only its costs, so a basis stays feasible when they change and is kept for the
    next call. Each point is nudged towards the middle of the frame. That breaks ties, and picks
    for a vertex of the hull a face that looks inwards rather than a steep sliver on the rim.
    """

    def __init__(self, sketch: Sketch) -> None:
        m, size = len(sketch.weights), len(sketch.frame)
        self.vectors = sketch.vectors
        inwards = middle(size) / middle(size).sum()
        self.targets = self.vectors[:m] + NUDGE * inwards
        self.bases = np.tile(sketch.frame, (m, 1))
        self.inverses = np.tile(np.eye(size), (m, 1, 1))
        self._enter(np.arange(m), np.arange(m), (self.vectors[:m] / inwards).argmax(axis=1))

    def planes(self, heights: Floats, points: Index | slice = slice(None)) -> Floats:
        planes: Floats = np.einsum("nij,nj->ni", self.inverses[points], heights[self.bases[points]])
        return planes

    def descend(self, heights: Floats, pivots: int) -> None:
        """Pivot until every basis is optimal, at most `pivots` times."""
        # One Newton step removes the rounding that updates have left in the inverses.
        self.inverses += self.inverses - self.inverses @ (self.vectors[self.bases] @ self.inverses)
        lifted = np.column_stack([self.vectors, heights])
        columns, rows = lifted.T.copy(), BLOCK // len(lifted) + 1
        points = np.arange(len(self.bases))
        for _ in range(pivots):
            normals = np.column_stack([-self.planes(heights, points), np.ones(len(points))])
            blocks = (normals[start : start + rows] for start in range(0, len(points), rows))
            lowest = np.concatenate([(block @ columns).argmin(axis=1) for block in blocks])
            below = np.einsum("nj,nj->n", lifted[lowest], normals) < -TINY * abs(normals).sum(axis=1)
            points, lowest = points[below], lowest[below]
            if not len(points):
                return
            shares = times(self.targets[points], self.inverses[points])
            rates = times(self.vectors[lowest], self.inverses[points])
            self._enter(points, lowest, np.where(rates > NUDGE, shares / rates, np.inf).argmin(1))

    def cuts(self) -> tuple[Index, Floats]:
        """The inequalities (6) of the points that are not in their own basis."""
        points = np.flatnonzero((self.bases != np.arange(len(self.bases))[:, None]).all(axis=1))
        return jensen(self.vectors, points, self.bases[points], self.inverses[points])

    def _enter(self, points: Index, entering: Index, leaving: Index) -> None:
        inverses, each = self.inverses[points], np.arange(len(points))
        rates = times(self.vectors[entering], inverses)
        column = inverses[each, :, leaving] / rates[each, leaving, None]
        inverses -= column[:, :, None] * rates[:, None, :]
        inverses[each, :, leaving] = column
        self.inverses[points], self.bases[points, leaving] = inverses, entering


def jensen(vectors: Floats, points: Index, bases: Index, inverses: Floats) -> tuple[Index, Floats]:
    """Sites and coefficients of θ_i - Σ α_j θ_j <= 0, for the points that lie in their bases."""
    alpha = times(vectors[points], inverses)
    alpha += times(vectors[points] - times(alpha, vectors[bases]), inverses)
    alpha[abs(alpha) < TINY] = 0
    inside = (alpha >= 0).all(axis=1)
    coefficients = np.column_stack([np.ones(len(points)), -alpha])
    return np.column_stack([points, bases])[inside], coefficients[inside]
