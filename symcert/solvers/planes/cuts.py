"""Jensen inequalities (6) with integer coefficients."""

from dataclasses import dataclass

import numpy as np

from symcert.exact.column import Array, Column, Index
from symcert.solvers.planes.batches import inverses, times
from symcert.solvers.planes.sites import Sites


@dataclass(frozen=True)
class Cuts:
    """A row per inequality Σ coefficients · heights[sites] <= 0.

    The first site is the centre, a point, and has a positive coefficient. The others are a basis that surrounds
    it, with coefficients <= 0.
    """

    sites: Index
    coefficients: Array

    def __len__(self) -> int:
        return len(self.sites)

    def __getitem__(self, chosen: Array) -> "Cuts":
        return Cuts(self.sites[chosen], self.coefficients[chosen])

    def __add__(self, other: "Cuts") -> "Cuts":
        return Cuts(np.vstack([self.sites, other.sites]), np.vstack([self.coefficients, other.coefficients]))

    def values(self, heights: Array) -> Array:
        """Positive where violated."""
        return evaluated(self.sites, self.coefficients, heights)

    def entries(self, m: int) -> tuple[Index, Index, Array]:
        """The cut, the point and the value of each nonzero coefficient of a point."""
        cut, place = np.nonzero((self.coefficients != 0) & (self.sites < m))
        return cut, self.sites[cut, place], self.coefficients[cut, place]

    def terms(self, multipliers: Column) -> tuple[Index, Index, Column]:
        """Each nonzero coefficient times its cut's multiplier, after the cut's centre and the coefficient's site."""
        cut, place = np.nonzero(self.coefficients)
        return self.sites[cut, 0], self.sites[cut, place], multipliers[cut] * Column(self.coefficients[cut, place])


def surrounding(sites: Sites, rows: Index) -> tuple[Cuts, Array]:
    """The cuts of those rows (a point, then other sites) that make one, and which rows they are."""
    scaled, sizes = inverses(sites.vectors, rows[:, 1:])
    coefficients = np.column_stack([sizes, -times(sites.vectors.astype(scaled.dtype)[rows[:, 0]], scaled)])
    valid = (sizes > 0) & (coefficients[:, 1:] <= 0).all(axis=1) & (rows[:, 1:] != rows[:, :1]).all(axis=1)
    coefficients = coefficients[valid]
    return Cuts(rows[valid], (coefficients // np.gcd.reduce(coefficients, axis=1)[:, None]).astype(object)), valid


def evaluated(sites: Index, coefficients: Array, heights: Array) -> Array:
    return np.asarray(np.einsum("nj,nj->n", coefficients, heights[sites]))
