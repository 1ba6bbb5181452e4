"""The planes that convex or concave heights allow, as a polyhedron.

A plane a + ζ·x is feasible if ζ meets the bounds and s (a + ζ·x_j) <= s θ_j at every point, where s is −1 for a
concave fit and otherwise 1. With constant returns a is 0. The functions with these heights are the maxima (concave:
minima) of feasible planes among which one passes through each point. So every question is a linear program.

In the polyhedron a plane is p = s (its height at an origin, ζ). The origin is the first point with its height, which
keeps the numbers small, or with constant returns 0. A point is the site (1, x_j, s θ_j), with 0 for the 1 under
constant returns, and a bound on s ζ_k is the site ±(0, e_k, s × bound).
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from symcert import untrusted
from symcert.exact.column import Column, Index, dot
from symcert.exact.extended import Extended
from symcert.exact.polyhedra import Polyhedron, Vectors, product_signs, taken
from symcert.exact.screen import not_surely_negative
from symcert.model.linear import ones
from symcert.model.points import first_alike
from symcert.model.regression import Regression
from symcert.model.solution import Solution


class Planes:
    """For the heights of a solution at all its points, or at some. Its own slopes may be left out until needed."""

    def __init__(self, problem: Regression, solution: Solution, points: Index | None = None) -> None:
        self.problem, self.sign, self.lead = problem, problem.sign, int(not problem.constant_returns)
        self.points = np.arange(problem.m) if points is None else points
        x, heights = taken(problem.points.x, self.points), solution.column("heights")[self.points]
        self.origin, self.level = [c[0] * self.lead for c in x], heights[0] * self.lead
        lifted = [*self.targets(x), (heights - self.level) * self.sign]
        sites = [Column.joined(column, Column.of(ray[k] for ray in self._rays())) for k, column in enumerate(lifted)]
        known, known_at, self.owners = (), None, self.points[:0]
        if "slopes" in solution:
            known, known_at, self.owners = self._own_planes(solution, lifted)
        self.polyhedron = Polyhedron(sites, len(self.points), known, known_at)

    def targets(self, at: Sequence[Column]) -> list[Column]:
        """The vectors t for which p·t is s times a plane's height at x, less the origin's."""
        return [ones(len(at[0])) * self.lead, *(x - origin for x, origin in zip(at, self.origin, strict=True))]

    def _rays(self) -> list[list[Any]]:
        rays = []
        for side, bounds in (-1, self.problem.slope_min), (1, self.problem.slope_max):
            for k, bound in enumerate(bounds):
                if bound is not None:
                    rays.append([0, *(side * self.sign * int(c == k) for c in range(len(bounds))), side * bound])
        return rays

    def _own_planes(self, solution: Solution, lifted: Vectors) -> tuple[Any, Any, Index]:
        """The solution's distinct planes as normals, which of them each point has, and the first point with each."""
        slopes = [column[self.points] * self.sign for column in solution.part("slopes").columns]
        normals = [lifted[-1] - dot(slopes, lifted[1:-1]), *slopes, -ones(len(self.points))]
        leaders, known_at = np.unique(first_alike(slopes), return_inverse=True)  # feasible planes are never parallel
        return taken(normals, leaders), known_at, self.points[leaders]

    def heights(self, values: Extended) -> Extended:
        """The way back from p·t to a plane's height."""
        return values * self.sign + Column.of([self.level])

    def own(self, at: Sequence[Column]) -> tuple[Extended, Index]:
        """(4) at each x, and a point whose plane gives it. A guess is bettered until no plane is beyond it."""
        known, targets = self.polyhedron.known, self.targets(at)
        best = np.array(untrusted.ask("highest_normals", self.polyhedron, targets)).reshape(len(targets[0]))
        unsettled = np.arange(len(best))
        while len(unsettled):
            goals = taken(targets, unsettled)
            goals.append(dot(taken(known[:-1], best[unsettled]), goals))
            before = best[unsettled]
            for k, q in not_surely_negative(known, goals):
                k, q = k[k != before[q]], q[k != before[q]]
                is_beyond = product_signs(known, k, goals, q) > 0
                best[unsettled[q[is_beyond]]] = k[is_beyond]
            unsettled = unsettled[best[unsettled] != before]
        return self.heights(Extended.of(dot(taken(known[:-1], best), targets))), self.owners[best]

    def outer(self, at: Sequence[Column]) -> Extended:
        """(13): the furthest that any feasible plane reaches at x, upwards if convex and downwards if concave."""
        return self.heights(self.polyhedron.maxima(self.targets(at)))

    def inner(self, at: Sequence[Column]) -> Extended:
        """The other end at x. Every point's plane leans away as far as it can, and the nearest of them counts."""
        every_face = np.broadcast_to(np.arange(len(self.points)), (len(at[0]), len(self.points)))
        return self.heights(self.polyhedron.maxima([-column for column in self.targets(at)], every_face) * -1)

    def slope_ranges(self, points: Index) -> list[tuple[Extended, Extended]]:
        """For each coordinate, the least and the greatest slope of a feasible plane through each of some points."""
        ends = 2 * self.problem.d
        maxima = self.polyhedron.maxima(*self._slope_programs(points))
        by_end = [maxima[np.arange(end, ends * len(points), ends)] for end in range(ends)]
        return [(low * -1, high) for low, high in zip(by_end[::2], by_end[1::2])]

    def _slope_programs(self, points: Index) -> tuple[Vectors, Index]:
        """For each point in turn, the programs for −ζ_1, ζ_1, −ζ_2 and so on."""
        axes = np.eye(self.problem.d + 1, dtype=np.int64)[1:] * self.sign
        targets = np.tile([way * axis for axis in axes for way in (-1, 1)], (len(points), 1))
        return [Column(column) for column in targets.T], np.repeat(points, 2 * self.problem.d)[:, None]
