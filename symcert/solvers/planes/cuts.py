"""Jensen inequalities (6) with integer coefficients."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix
from symcert.solvers.planes.batches import inverses, times
from symcert.solvers.planes.sites import Sites


@dataclass(frozen=True)
class Cuts:
    """A row per inequality Σ coefficients · heights[sites] <= 0.

    The first site is the centre, a point, and has a positive coefficient. The others are a basis that surrounds
    it, with coefficients <= 0. Under constant returns the centre's may be negative too: sites that add up to the
    zero vector have a total height of at least 0. With a ridge, the rows are those of the pairs (3) instead.
    """

    sites: Index
    coefficients: Array

    def __len__(self) -> int:
        return len(self.sites)

    def __getitem__(self, chosen: Array) -> Cuts:
        return Cuts(self.sites[chosen], self.coefficients[chosen])

    def __add__(self, other: Cuts) -> Cuts:
        return Cuts(np.vstack([self.sites, other.sites]), np.vstack([self.coefficients, other.coefficients]))

    def values(self, heights: Array) -> Array:
        """Positive where violated."""
        return evaluated(self.sites, self.coefficients, heights)

    def in_floats(self, ratios: Callable[[Array, Array], Array]) -> Array:
        """The coefficients over the size of the centre's."""
        return ratios(self.coefficients, abs(self.coefficients[:, :1]))

    def denominator_bits(self) -> int:
        """About the length of the exact fit's denominator if these cuts are a basis: 0.6 to 1.6 times it, as a rule.

        Each simplex contributes its volume, which the cuts in one face share.
        """
        return sum(int(volume).bit_length() for volume in set(self.coefficients[:, 0].tolist()))

    def rows_in_floats(self, m: int) -> sparse.csr_array:
        """The points' coefficients over the size of the centre's."""
        cut, point, entries = self.entries(m)
        return sparse.csr_array(
            ((entries / abs(self.coefficients[cut, 0])).astype(float), (cut, point)), (len(self), m)
        )

    def matrix(self, width: int) -> Matrix:
        cut, site, entries = self.entries(width)
        return Matrix(len(self), width, cut, site, Column(entries.tolist()))

    def entries(self, m: int) -> tuple[Index, Index, Array]:
        """The cut, the point and the value of each nonzero coefficient of a point."""
        cut, place = np.nonzero((self.coefficients != 0) & (self.sites < m))
        return cut, self.sites[cut, place], self.coefficients[cut, place]

    def terms(self, multipliers: Column) -> tuple[Index, Index, Column]:
        """Each nonzero coefficient times its cut's multiplier, after the cut's centre and the coefficient's site."""
        cut, place = np.nonzero(self.coefficients)
        return self.sites[cut, 0], self.sites[cut, place], multipliers[cut] * Column(self.coefficients[cut, place])


def surrounding(sites: Sites, rows: Index, signs: Index | int = 1) -> tuple[Cuts, Array]:
    """The cuts of those rows (a point, then a basis) that make one with these signs, and which rows do."""
    scaled, sizes = inverses(sites.vectors, rows[:, 1:])
    coefficients = np.column_stack([sizes, -times(sites.vectors.astype(scaled.dtype)[rows[:, 0]], scaled)])
    coefficients *= np.reshape(signs, (-1, 1))
    valid = (
        (sizes > 0)
        & (rows[:, 0] < sites.m)
        & (coefficients[:, 1:] <= 0).all(axis=1)
        & (rows[:, 1:] != rows[:, :1]).all(axis=1)
    )
    coefficients = coefficients[valid]
    return Cuts(rows[valid], (coefficients // abs(np.gcd.reduce(coefficients, axis=1))[:, None]).astype(object)), valid


def evaluated(sites: Index, coefficients: Array, heights: Array) -> Array:
    return np.asarray(np.einsum("nj,nj->n", coefficients, heights[sites]))


def summed(groups: Index, amounts: Array, count: int) -> Array:
    """As `np.bincount`, for floats of any width."""
    total = np.zeros(count, amounts.dtype)
    np.add.at(total, groups, amounts)
    return total
