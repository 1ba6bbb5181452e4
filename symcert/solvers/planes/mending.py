"""Cuts that are true but for the inputs' own rounding errors, made exactly true.

On a grid a point often lies between two others. Once the grid has been rescaled in floats it lies just beside their
segment, perhaps outside the basis that the search chose. Some other basis has nearly the same shares.
"""

import numpy as np

from symcert.exact.column import Array, Index
from symcert.solvers.planes.batches import inverses, times
from symcert.solvers.planes.sites import Sites

_PIVOTS = 20
"""For each dimension one or two are usual."""
_LEAST_RATE = 1e-6
"""A site that enters at a lower rate would get a share that is more than a rounding error."""
_BLOCK = 2**20
"""Rates that are computed at once."""


def mended(sites: Sites, rows: Index) -> Index:
    """The rows (a point, then a basis) after the dual simplex method has removed what negative shares it can.

    The signs of the shares are exact. Floats choose the site that enters, at a cost of 0 for the first basis and about
    1 for the rest.
    """
    rows, first, open_rows = rows.copy(), rows[:, 1:], np.arange(len(rows))
    largest = abs(sites.framed).max(axis=1, keepdims=True)
    vectors = np.asarray(sites.framed / np.maximum(largest, 1), float)
    costs = np.random.default_rng(0).uniform(1, 2, len(vectors))
    for _ in range(_PIVOTS):
        scaled, sizes = inverses(sites.vectors, rows[open_rows, 1:])
        shares = times(sites.vectors[rows[open_rows, 0]], scaled)
        outside = (shares < 0).any(axis=1) & (sizes > 0)
        open_rows, leaving = open_rows[outside], shares[outside].argmin(axis=1)
        if not len(open_rows):
            break
        at_hand = np.union1d(first[open_rows], np.append(sites.frame, rows[open_rows]))
        entering = np.full(len(open_rows), -1)
        for candidates in at_hand, np.arange(len(vectors)):  # near the rim, none at hand may lie on the far side
            waiting = np.flatnonzero(entering < 0)
            for k in np.array_split(waiting, len(waiting) * len(candidates) // _BLOCK + 1):
                which = open_rows[k]
                entering[k] = _entering(vectors, costs, candidates, first[which], rows[which, 1:], leaving[k])
        open_rows, leaving = open_rows[entering >= 0], leaving[entering >= 0]
        rows[open_rows, 1 + leaving] = entering[entering >= 0]
    return rows


def _entering(vectors: Array, costs: Array, candidates: Index, first: Index, bases: Index, leaving: Index) -> Index:
    """The dual ratio test. It gives −1 where the point is outside the hull of the candidates."""

    def cost(sites: Index) -> Array:
        return np.where((sites[..., None] == first[:, None, :]).any(axis=2), 0, costs[sites])

    inverse, each = np.linalg.pinv(vectors[bases]), np.arange(len(bases))
    falls = -inverse[each, :, leaving] @ vectors[candidates].T
    reduced = cost(candidates[None]) - np.einsum("nij,nj->ni", inverse, cost(bases)) @ vectors[candidates].T
    ratios = np.where(falls > _LEAST_RATE, reduced.clip(0) / falls.clip(_LEAST_RATE), np.inf)
    entering: Index = np.where(np.isfinite(ratios.min(axis=1)), candidates[ratios.argmin(axis=1)], -1)
    return entering
