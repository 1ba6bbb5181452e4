"""A shape with the heights alone for unknowns, under the Jensen inequalities (6). The lower hull gives the slopes."""

import numpy as np
from scipy.spatial import KDTree

from symcert.exact.column import Array, Column, Index, dot
from symcert.model.linear import ones
from symcert.model.regression import Regression
from symcert.solvers.planes.cuts import Cuts, surrounding
from symcert.solvers.planes.doubles import TINY, Doubles
from symcert.solvers.planes.hull import Hull
from symcert.solvers.planes.mending import mended
from symcert.solvers.planes.shape import Shape
from symcert.solvers.planes.sites import Sites, tempered
from symcert.solvers.planes.wide import Hulled, Wide

_TRIES, _MOST_TRIES = 10, 30
"""Random simplices for each point, of which about one in six surrounds it. More save steps, but fill the factor."""
_POINTS_PER_TRY = 200
"""A large fit gains more by the steps."""


class Heights(Shape):
    def __init__(self, problem: Regression) -> None:
        self.problem, self.sites = problem, Sites(problem, tempered(problem, problem.points.y))
        self.count, self.spread = problem.m, self.sites.spread
        self.origin = Column.joined(self.sites.origin[: self.count], self.sites.y[self.count :])
        self.units, self.terms = ones(problem.m) * self.spread, []

    def doubles(self) -> Doubles:
        return Doubles(self.sites)

    def wider(self, bases: Index, bits: int) -> Hulled:
        return Hulled(self.sites, bases) if bits == Hulled.bits else Wide(self.sites, bases, bits)

    def seeds(self, numbers: Doubles) -> tuple[Index, Array]:
        cuts = surrounding(self.sites, _local_simplices(self.sites, numbers.vectors))[0]
        return cuts.sites, cuts.in_floats(numbers.ratios)

    def exactly(self, sites: Index, signs: Index) -> tuple[Cuts, Array]:
        return surrounding(self.sites, sites, signs)

    def mended(self, sites: Index, signs: Index) -> Index:
        rows = sites.copy()
        rows[signs > 0] = mended(self.sites, sites[signs > 0])
        return rows

    def examine(self, values: Column, bases: Index) -> tuple[tuple[Column, ...], Cuts]:
        planes, violated = Hull(self.sites, bases).descend(values)
        return self.sites.slopes(planes), violated

    def tangents(self, values: Column, bases: Index) -> tuple[Column, tuple[Column, ...]]:
        hull = Hull(self.sites, bases)
        hull.bases[hull.regular] = bases[hull.regular]  # one that misses its point by a rounding error will do
        planes = hull.planes(values)
        return dot(planes, [Column(c) for c in self.sites.vectors[: self.count].T]), self.sites.slopes(planes)

    def lifted(self, cuts: Cuts, multipliers: Column) -> tuple[Index, Index, Column, Column]:
        """A cut with multiplier μ lifts to λ_ij = μ α_j. What goes to rays is what is left of (9)."""
        m, (centres, others, terms) = self.count, cuts.terms(-multipliers)
        point, edge = others < m, (others < m) & (others != centres)
        return centres[edge], others[edge], terms[edge], terms[point].sum_by(centres[point], m) * -self.problem.sign


def _local_simplices(sites: Sites, vectors: Array) -> Index:
    """Points with random simplices of near neighbours around them. The hull alone is slow to find short cuts."""
    vectors, rays = vectors[: sites.m, sites.frame < sites.m], sites.frame[sites.frame >= sites.m]
    m, size = vectors.shape
    if m == size or size < 2:
        return np.empty((0, len(sites.frame) + 1), np.intp)
    reach = min(8 * (size - 1), m - 1)
    neighbours = KDTree(sites.positions).query(sites.positions, range(2, reach + 2))[1]
    points = np.repeat(np.arange(m), np.clip(m // _POINTS_PER_TRY, _TRIES, _MOST_TRIES))[:, None]
    among = np.resize([reach, (reach + 1) // 2], points.shape)
    picks = np.random.default_rng(0).integers(among, size=(len(points), size))
    rows = np.hstack([points, neighbours[points, picks]])
    volumes = np.linalg.det(vectors[rows[:, 1:]])
    rows = rows[abs(volumes) > TINY]
    shares = np.linalg.solve(vectors[rows[:, 1:]].mT, vectors[rows[:, 0], :, None])
    rows = rows[(shares > -TINY).all(axis=(1, 2))]
    return np.hstack([rows, np.tile(rays, (len(rows), 1))])
