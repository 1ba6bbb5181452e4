"""Bases: in each coordinate either the value or the price is held at a level, and a linear system gives the other."""

from dataclasses import dataclass

import numpy as np

from symcert.exact.bounds import only_where
from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix
from symcert.model.linear import spread
from symcert.solvers.algebra.systems import System
from symcert.solvers.sparse.program import Point, QuadraticProgram, choose


@dataclass(frozen=True, eq=False)
class Basis:
    """Where `held`, x_j is levels[j], and elsewhere y_j is. As a rule x_j is held at a limit, and y_j at 0."""

    held: Array
    levels: Column

    @staticmethod
    def at_limits(program: QuadraticProgram, sides: Array) -> Basis:
        """x_j is held at its lower limit where sides[j] is −1 and at its upper where 1, and y_j at 0 elsewhere.

        Where that limit is missing, x_j is held at the other, or at 0 if it has neither.
        """
        limits = program.limits
        at_low = limits.has_low & ((sides < 0) | ~limits.has_high)
        return Basis(sides != 0, only_where(sides != 0, choose(at_low, limits.low, limits.high)))


class Equations:
    """The system for the variables F that are not held and the multipliers of the rows R that are.

        hessian_FF v_F + matrix_RFᵀ λ_R = …    (the prices of F)
        matrix_RF v_F                   = …    (the values of R)

    Without hessian_FF these are two systems with one matrix. `dependent` lists the coordinates of F and R whose
    unknowns the system leaves open. A coordinate that is `weak` is held and has the price 0 as well, which gives the
    system more equations than unknowns.
    """

    def __init__(
        self, program: QuadraticProgram, held: Array, weak: Array | None = None, nonsingular: bool = False
    ) -> None:
        self.program, self.held, n = program, held, program.n
        has_price = held if weak is None else held & ~weak
        self.free, self.priced = np.flatnonzero(~held[:n]), np.flatnonzero(has_price[n:])
        """The unknowns: the variables whose values are to be found, and the rows whose multipliers are."""
        self.unpriced, self.active = np.flatnonzero(~has_price[:n]), np.flatnonzero(held[n:])
        """The equations: the variables whose prices are given, and the rows whose values are."""
        hessian, matrix = program.hessian.part(self.unpriced, self.free), program.matrix.part(self.active, self.free)
        self.is_split = weak is None and not len(hessian.rows)
        if self.is_split:
            self.system = System(matrix, nonsingular)
            solved = np.append(self.system.columns, len(self.free) + self.system.rows)
        else:
            gradients = program.matrix.part(self.priced, self.unpriced)
            self.system = System(Matrix.saddle(hessian, gradients, matrix), nonsingular)
            solved = self.system.columns
        self.dependent: Index = np.delete(np.append(self.free, n + self.priced), solved)

    def point(self, levels: Column, costs: Column, near: Point | None = None) -> Point:
        """The unknowns that are left open take their values from the point `near`, or else are 0."""
        program, n = self.program, self.program.n
        x, y = only_where(self.held, levels), only_where(~self.held, levels)
        values, multipliers = x[:n], -y[n:]
        if near is not None and len(self.dependent):
            is_open = np.isin(np.arange(len(levels)), self.dependent)
            values, multipliers = choose(is_open[:n], near.x[:n], values), choose(is_open[n:], -near.y[n:], multipliers)
        start = program.point(values, multipliers, costs)
        prices = y[self.unpriced] - start.y[self.unpriced]
        sides = x[n + self.active] - start.x[n + self.active]
        if self.is_split:
            steps = self.system.solve(sides), self.system.solve(prices, transposed=True)
        else:
            both = self.system.solve(Column.joined(prices, sides))
            steps = both[: len(self.free)], both[len(self.free) :]
        values += spread(steps[0], self.free, n)
        multipliers += spread(steps[1], self.priced, program.m)
        return program.point(values, multipliers, costs)
