"""The float search: which inequalities (6) are active, and with about what multipliers."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from symcert.exact.column import Index
from symcert.solvers.planes.float_hull import TINY, FloatHull, jensen
from symcert.solvers.planes.integers import Floats, Mask
from symcert.solvers.planes.interior import InteriorPoint
from symcert.solvers.planes.sites import Sketch

ITERATIONS = 300
PIVOTS = 50
VIOLATED = 1e-11
FIRST_SLACK, FIRST_GAP, ROUGH_GAP, FINAL_GAP = 0.03, 0.01, 1e-13, 1e-18
ACTIVE, SLACK, TIGHT = 100, 10, 1e-7
PATIENCE, NEW_SLACK = 0.01, 0.03


@dataclass(frozen=True)
class Hint:
    """A guess at the answer. A poor one, NaN included, costs time and nothing else."""

    cuts: Index  # a row per inequality: a point, then a basis that surrounds it
    multipliers: Floats  # in the sketch's unit, with the point's own coefficient 1
    bases: Index  # for each point, a face of the lower hull


def search(sketch: Sketch) -> Hint:
    with np.errstate(all="ignore"):
        hull, state = FloatHull(sketch), InteriorPoint(sketch)
        hull.descend(sketch.y, PIVOTS)
        if (state.values(*hull.cuts()) > VIOLATED).any():
            for sites, coefficients in (_local_cuts(sketch), hull.cuts()):
                new = _unseen(state, sites, coefficients)
                state.add(sites[new], coefficients[new], np.full(new.sum(), FIRST_SLACK), FIRST_GAP)
            _converge(state, hull, ROUGH_GAP)
            _anchor(state, hull)
            _converge(state, hull, FINAL_GAP)
            state.keep(state.multipliers > ACTIVE * state.slacks)
            hull.descend(_raised(state), PIVOTS)
        return Hint(state.sites, state.multipliers * state.masses(), hull.bases)


def _converge(state: InteriorPoint, hull: FloatHull, final_gap: float) -> None:
    """After each step, trade the cuts that have gone slack for those that the hull finds violated."""
    pending = 0.0
    for _ in range(ITERATIONS):
        if not len(state.slacks) or not np.isfinite(state.gap):
            return
        try:
            state.step(min(state.gap, PATIENCE * pending))
        except RuntimeError:  # the factorisation broke down
            return
        gap = state.gap
        state.keep(state.slacks < np.maximum(SLACK * state.multipliers, np.sqrt(gap)))
        hull.descend(state.heights, PIVOTS)
        sites, coefficients = hull.cuts()
        values = state.values(sites, coefficients)
        new = (values > VIOLATED) & _unseen(state, sites, coefficients)
        if gap < final_gap and not new.any():
            return
        state.add(sites[new], coefficients[new], np.maximum(values[new], NEW_SLACK * gap**0.5), gap)
        pending = values[new].sum() / len(state.weights)


def _anchor(state: InteriorPoint, hull: FloatHull) -> None:
    """Add for each point inside a face a cut to corners of that face.

    These are implied, but the exact stage eliminates a point by such a cut in one short step.
    """
    hull.descend(_raised(state), PIVOTS)
    sites, coefficients = hull.cuts()
    new = (state.values(sites, coefficients) > -TIGHT) & _unseen(state, sites, coefficients)
    state.add(sites[new], coefficients[new], np.full(new.sum(), NEW_SLACK * state.gap**0.5), state.gap)


def _raised(state: InteriorPoint) -> Floats:
    """Heights with the same lower hull, on which only the corners of faces remain."""
    heights = state.heights.copy()
    heights[state.sites[state.multipliers > state.slacks, 0]] += 1e-3
    return heights


def _local_cuts(sketch: Sketch) -> tuple[Index, Floats]:
    """Cuts to random simplices of near neighbours; the hull alone is slow to find short ones."""
    m, size = len(sketch.weights), len(sketch.frame)
    vectors, random = sketch.vectors, np.random.default_rng(0)
    position = np.linalg.svd(vectors[:m] - vectors[:m].mean(axis=0), full_matrices=False)[0][:, :-1]
    reach = min(8 * (size - 1), m - 1)
    neighbours = KDTree(position).query(position, range(2, reach + 2))[1]
    points = np.repeat(np.arange(m), 16)
    within = np.resize([reach, (reach + 1) // 2], len(points))[:, None]
    bases = neighbours[points[:, None], random.integers(0, within, (len(points), size))]
    regular = abs(np.linalg.det(vectors[bases])) > TINY
    points, bases = points[regular], bases[regular]
    return jensen(vectors, points, bases, np.linalg.inv(vectors[bases]))


def _unseen(state: InteriorPoint, sites: Index, coefficients: Floats) -> Mask:
    """Which cuts are neither in the pool nor repeats, by a hash of their centres and supports."""
    codes = np.random.default_rng(0).integers(2**62, size=len(state.y))
    sites = np.concatenate([state.sites, sites])
    support = np.concatenate([state.coefficients, coefficients]) != 0
    keys = np.einsum("nj,nj->n", codes[sites], support) + sites[:, 0]
    first = np.zeros(len(keys), bool)
    first[np.unique(keys, return_index=True)[1]] = True
    return first[len(state.sites) :]
