"""Floats of hundreds of bits, for data whose faces turn on differences that ordinary floats cannot see."""

from collections.abc import Callable

import numpy as np
from flint import arf

from symcert.exact.column import Array, Column, Index
from symcert.solvers.planes.hull import Hull
from symcert.solvers.planes.sites import Sites
from symcert.solvers.scaling import integers

_wide = np.frompyfunc(arf, 1, 1)


class Wide:
    """What `Doubles` offers, at flint's working precision of `bits`, and with the exact hull."""

    def __init__(self, sites: Sites, bases: Index, bits: int) -> None:
        self.bits, self.hull = bits, Hull(sites, bases)
        self.bases = self.hull.bases
        tops, scale = integers(sites.levelled)
        self.y, self.weights = self.ratios(tops, scale), self.ratios(sites.weights, sites.weights.max())

    @staticmethod
    def ratios(tops: Array, bottoms: Array | int) -> Array:
        return np.asarray(_wide(tops) / _wide(bottoms))

    def cuts(self, heights: Array) -> tuple[Index, Array]:
        shift = self.bits + abs(self.hull.sites.vectors).max().bit_length()  # rays have heights per unit of x
        cuts = self.hull.descend(Column(map(int, heights * arf(1 << shift))))[1]
        return cuts.sites, self.ratios(cuts.coefficients, cuts.coefficients[:, :1])

    def factorise(
        self, weights: Array, sites: Index, coefficients: Array, stiffness: Array
    ) -> Callable[[Array], Array]:
        """Symmetric elimination, each time of the point with the fewest neighbours."""
        m, count = len(self.weights), len(self.y)
        matrix, linked = np.zeros((count, count), object), np.eye(count, dtype=bool)
        matrix[range(m), range(m)] = weights
        pairs = sites[:, :, None], sites[:, None, :]
        np.add.at(matrix, pairs, (coefficients * stiffness[:, None])[:, :, None] * coefficients[:, None, :])
        linked[pairs] = True
        linked = linked[:m, :m]
        degrees, steps = linked.sum(axis=1), []
        for _ in range(m):
            k = degrees.argmin()
            linked[:, k] = False
            near = np.flatnonzero(linked[k])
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
