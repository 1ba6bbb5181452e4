"""The exact hull, and floats of hundreds of bits, for data whose faces turn on what ordinary floats cannot see."""

import numpy as np
from flint import arf

from symcert.exact.column import Array, Column, Index
from symcert.solvers.algebra.room import NoRoomError
from symcert.solvers.planes.cholesky import Cholesky, Solver
from symcert.solvers.planes.doubles import Doubles
from symcert.solvers.planes.hull import Hull
from symcert.solvers.planes.sites import Sites
from symcert.solvers.scaling import integers

_wide = np.frompyfunc(arf, 1, 1)
_MOST_WORK = 2 * 10**7
"""Entries of a matrix, or operations in one factorisation. So many take seconds, and a search needs some dozens."""


def _require_small(work: int) -> None:
    if work > _MOST_WORK:
        raise NoRoomError("the exact solution turns on digits that floats lack, and is too large to find in wider ones")


def _whole(value: float | arf, shift: int) -> int:
    """About value × 2^shift. A double is converted without flint, whose precision another thread may have set."""
    if isinstance(value, arf):
        return int(value * arf(1 << shift))
    top, bottom = value.as_integer_ratio()
    return (top << shift) // bottom


class Hulled:
    """What `Doubles` offers, but with the exact hull, so that every cut is a true one."""

    bits = Doubles.bits
    ratios = staticmethod(Doubles.ratios)

    def __init__(self, sites: Sites, bases: Index) -> None:
        self.hull = Hull(sites, bases)
        self.bases = self.hull.bases
        self.y = self.ratios(*integers(sites.levelled))
        self._cholesky = Cholesky(sites.positions)

    def factorise(self, weights: Array, sites: Index, coefficients: Array, stiffness: Array) -> Solver:
        return self._cholesky.factorise(weights, sites, coefficients, stiffness)

    def cuts(self, heights: Array, roughly: bool = False) -> tuple[Index, Array]:
        shift = self.bits + abs(self.hull.sites.vectors).max().bit_length()  # rays have heights per unit of x
        cuts = self.hull.descend(Column(_whole(height, shift) for height in heights.tolist()))[1]
        return cuts.sites, cuts.in_floats(self.ratios)


class Wide(Hulled):
    """The same in so many bits, which must be flint's working precision."""

    def __init__(self, sites: Sites, bases: Index, bits: int) -> None:
        super().__init__(sites, bases)
        self.bits = bits

    @staticmethod
    def ratios(tops: Array, bottoms: Array | int) -> Array:
        return np.asarray(_wide(tops) / _wide(bottoms))

    def factorise(self, weights: Array, sites: Index, coefficients: Array, stiffness: Array) -> Solver:
        """Symmetric elimination, each time of the point with the fewest neighbours."""
        m, count = len(weights), int(sites.max(initial=len(weights))) + 1
        _require_small(count * count // 2)
        matrix, linked = np.zeros((count, count), object), np.eye(count, dtype=bool)
        matrix[range(m), range(m)] = weights
        pairs = sites[:, :, None], sites[:, None, :]
        np.add.at(matrix, pairs, (coefficients * stiffness[:, None])[:, :, None] * coefficients[:, None, :])
        linked[pairs] = True
        linked = linked[:m, :m]
        degrees, steps, work = linked.sum(axis=1), [], 0
        for _ in range(m):
            k = degrees.argmin()
            linked[:, k] = False
            near = np.flatnonzero(linked[k])
            _require_small(work := work + len(near) ** 2 // 2)
            column, (a, b) = matrix[k, near] / matrix[k, k], np.triu_indices(len(near))
            i, j = near[a], near[b]
            matrix[i, j] = matrix[j, i] = matrix[i, j] - column[a] * matrix[k, j]
            linked[np.ix_(near, near)] = True
            degrees[near], degrees[k] = linked[near].sum(axis=1), m + 1
            steps.append((k, near, column, matrix[k, k]))

        def solve(right: Array) -> Array:
            result = right.copy()
            for k, near, column, _ in steps:
                result[near] -= column * result[k]
            for k, near, column, diagonal in reversed(steps):
                result[k] = result[k] / diagonal - column @ result[near]
            return result

        return solve
