"""A shape with the heights and the slopes for unknowns, under the pairs (3), as a ridge needs it."""

from typing import Any

import numpy as np
from flint import fmpq
from scipy.spatial import KDTree

from symcert.exact.column import Array, Column, Index
from symcert.model.linear import ones, zeros
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.solvers.planes.cholesky import Cholesky
from symcert.solvers.planes.cuts import Cuts
from symcert.solvers.planes.doubles import Doubles, lowest_sites
from symcert.solvers.planes.objective import largest
from symcert.solvers.planes.shape import Shape
from symcert.solvers.planes.sites import reach, tempered
from symcert.solvers.scaling import integers
from symcert.solvers.terms import Ramp, Terms


class Slopes(Shape):
    """Site (k + 1) m + i is the slope of point i along coordinate k, per unit of its integer inputs `x`.

    The last site is the origin, with the height 0. The cut of the pair i->j has the sites i, j and i's slopes.
    Under constant returns each point also has a pair with the origin, which holds with either sign.
    """

    def __init__(self, problem: Regression) -> None:
        self.problem, m, y = problem, problem.m, tempered(problem, problem.points.y) * problem.sign
        self.count, self.has_equalities = m * (problem.d + 1), problem.constant_returns
        self.must_be_feasible = not self.has_equalities
        columns, self.scales = zip(*map(integers, problem.points.x))
        self.x = np.column_stack(columns)
        centred = self.x if problem.constant_returns else self.x - self.x[0]
        self.ranges = np.maximum(abs(centred).max(axis=0), 1)
        self.terms = [terms for k in range(problem.d) for terms in self._terms(k)]
        level = zeros(m) if problem.constant_returns else ones(m) * y[np.argsort(integers(y)[0])[m // 2]]
        self.origin = Column.joined(level, zeros(self.count - m + 1))
        forced = [terms.targets[0] * terms.side * self.ranges[terms.points[0] // m - 1] for terms in self.terms]
        self.spread = max(largest(y - level), reach(problem, level), *forced) or fmpq(1)
        self.units = Column.of([1, *(fmpq(1, size) for size in self.ranges)])[np.arange(self.count) // m] * self.spread
        self.floats = np.asarray(centred / self.ranges, float)

    def _terms(self, k: int) -> list[Terms]:
        """The ridge and the bounds on one coordinate. Their forces are derivatives, as the objective has them."""
        problem, m, zero = self.problem, self.problem.m, fmpq(0)
        at, scale = (k + 1) * m + np.arange(m), self.scales[k]
        found = [Terms(Ramp(fmpq(1), None, None), at, zeros(m), ones(m) * (problem.ridge * scale**2))]
        for side, bound in (-1, problem.slope_min[k]), (1, problem.slope_max[k]):
            if bound is not None:
                ramp = Ramp(zero, zero, None) if side == problem.sign else Ramp(zero, None, zero)
                found.append(Terms(ramp, at, ones(m) * (bound * problem.sign / scale), ones(m), are_bounds=True))
        return found

    def sites(self, i: Index, j: Index) -> Index:
        return np.column_stack([i, j, i[:, None] + self.problem.m * np.arange(1, self.problem.d + 1)])

    def doubles(self) -> _InDoubles:
        return _InDoubles(self)

    def wider(self, bases: Index, bits: int) -> None:
        return None

    def seeds(self, numbers: Any) -> tuple[Index, Array]:
        m, d = self.floats.shape
        near = KDTree(self.floats).query(self.floats, range(1, min(2 * d + 3, m) + 1))[1]
        i, j = np.repeat(np.arange(m), near.shape[1]), near.ravel()
        return numbers.rows(i[i != j], j[i != j])  # type: ignore[no-any-return]

    def exactly(self, sites: Index, signs: Index) -> tuple[Cuts, Array]:
        i, j, m = sites[:, 0], sites[:, 1], self.problem.m
        valid = np.where(j < m, (i != j) & (signs > 0), self.problem.constant_returns & (j == self.count)) & (i < m)
        i, j, signs = i[valid], j[valid], signs[valid].astype(object)
        rises = np.where(j[:, None] < m, self.x[j % m], 0) - self.x[i]
        return Cuts(self.sites(i, j), np.column_stack([signs, -signs, rises * signs[:, None]])), valid

    def examine(self, values: Column, bases: Index) -> tuple[tuple[Column, ...], Cuts]:
        problem, (heights, slopes) = self.problem, self.tangents(values, bases)
        fit, m = Solution.of(heights=heights * problem.sign, slopes=slopes), problem.m
        found = []
        for keys, _ in problem.pairs.cover(fit, problem.region):
            violated = problem.pairs.rows(keys).at(fit).signs() > 0
            found.append(np.column_stack([*keys, np.ones(len(violated), np.intp)])[violated])
        if problem.constant_returns:
            signs = problem.form.families[1].rows(()).at(fit).signs() * problem.sign
            found.append(np.column_stack([np.arange(m), np.full(m, self.count), signs])[signs != 0])
        i, j, signs = np.vstack([np.empty((0, 3), np.intp), *found]).T
        return slopes, self.exactly(self.sites(i, j), signs)[0]

    def tangents(self, values: Column, bases: Index) -> tuple[Column, tuple[Column, ...]]:
        m, sign = self.problem.m, self.problem.sign
        return values[:m], tuple(values[k * m : (k + 1) * m] * (sign * scale) for k, scale in enumerate(self.scales, 1))

    def lifted(self, cuts: Cuts, multipliers: Column) -> tuple[Index, Index, Column, Column]:
        m, (i, j) = self.problem.m, cuts.sites.T[:2]
        signed = multipliers * Column(cuts.coefficients[:, 0]) * self.problem.sign
        return i[j < m], j[j < m], multipliers[j < m], signed[j >= m].sum_by(i[j >= m], m)


class _InDoubles:
    bits = Doubles.bits
    ratios = staticmethod(Doubles.ratios)

    def __init__(self, shape: Slopes) -> None:
        self.shape, self.m, self.x = shape, shape.problem.m, shape.floats
        self.y, self.bases = np.zeros(shape.count + 1), np.empty((self.m, 0), np.intp)
        self.factorise = Cholesky(np.tile(self.x, (shape.problem.d + 1, 1))).factorise

    def rows(self, i: Index, j: Index) -> tuple[Index, Array]:
        """The cuts of these pairs, and under constant returns those with the origin."""
        m, signs, rises = self.m, np.ones(len(i)), self.x[j] - self.x[i]
        if self.shape.problem.constant_returns:
            i, j = np.append(i, np.tile(np.arange(m), 2)), np.append(j, np.full(2 * m, self.shape.count))
            signs, rises = np.append(signs, np.repeat([1, -1], m)), np.vstack([rises, -self.x, self.x])
        return self.shape.sites(i, j), np.column_stack([signs, -np.ones(len(i)), rises])

    def cuts(self, values: Array, roughly: bool = False) -> tuple[Index, Array]:
        """For each plane, the pair with the point that is furthest below it."""
        heights, slopes = values[: self.m], values[self.m : -1].reshape(-1, self.m).T
        normals = np.column_stack([-slopes, (slopes * self.x).sum(axis=1) - heights, np.ones(self.m)])
        lowest = lowest_sites(normals, np.column_stack([self.x, np.ones(self.m), heights]))
        others = np.flatnonzero(lowest != np.arange(self.m))
        return self.rows(others, lowest[others])
