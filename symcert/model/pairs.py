"""The families with a row for each ordered pair of points. All m² rows are never built: a lemma covers most of them."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from symcert.exact.column import Array, Column, Index, dot
from symcert.exact.dominance import is_dominated
from symcert.exact.region import Region
from symcert.exact.screen import not_surely_negative
from symcert.model.blocks import Block
from symcert.model.form import Family
from symcert.model.linear import Edges, Entries, Linear
from symcert.model.points import first_alike, ranks
from symcert.model.requirement import Places, paired
from symcert.model.solution import Keys, Solution

ALL_PAIRS = 12
"""Up to this many points every pair is simply evaluated, which spares a reader the lemmas."""

_BATCH = 20_000
"""Pairs evaluated at a time, so that their long values need not all be in memory."""

NEIGHBOURS = (
    "On a line, the pairs of neighbours imply all the others: they make the slopes and the chords between them "
    "monotone, so a tangent only falls further behind beyond its neighbour."
)
SHARED_PLANES = (
    "Points whose planes are identical have the same constraints, so each of the {:,} distinct planes is compared once "
    "with every point: by an exact integer bound where that shows strict inequality, and by evaluation elsewhere."
)
TRANSITIVE = "On a line, the pairs of neighbours imply all the others, since the order is transitive."
RANKED = "The heights were ranked exactly, and the ranks compared for every ordered pair."


@dataclass(frozen=True, eq=False, kw_only=True)
class Pairs(Family):
    """`line` has the points in order, if they lie on one."""

    heights: Block
    line: Index | None

    @abstractmethod
    def has(self, i: Any, j: Any) -> Array:
        """Whether each pair i->j has a row, for arrays that broadcast."""

    def every_pair(self) -> Keys:
        points = np.arange(self.heights.size)
        return np.nonzero(self.has(points[:, None], points))

    def enough(self) -> Keys:
        if self.line is None:
            return self.every_pair()
        i, j = np.concatenate([self.line[:-1], self.line[1:]]), np.concatenate([self.line[1:], self.line[:-1]])
        kept = self.has(i, j)
        return i[kept], j[kept]

    def places(self, keys: Keys) -> Places:
        return paired(*keys)

    def multipliers(self, solution: Solution) -> tuple[Keys, Column]:
        return solution.part(self.part).keys, solution.column(self.part)


@dataclass(frozen=True, eq=False, kw_only=True)
class Supports(Pairs):
    """(3): s g_ij <= 0, where g_ij = θ_i + ζ_i·(x_j − x_i) − θ_j, and the `sign` s is −1 for a concave fit."""

    slopes: tuple[Block, ...]
    x: tuple[Column, ...]
    sign: int

    @property
    def blocks(self) -> tuple[Block, ...]:
        return self.heights, *self.slopes

    def has(self, i: Any, j: Any) -> Array:
        return np.asarray(i != j)

    def rows(self, keys: Keys) -> Linear:
        i, j = keys
        rises = (Entries(zeta, i, (x[j] - x[i]) * self.sign) for zeta, x in zip(self.slopes, self.x))
        return Linear((Edges(self.heights, keys, self.sign), *rises))

    def cover(self, solution: Solution, region: Region) -> Iterator[tuple[Keys, str]]:
        theta, *zeta = (block.of(solution) for block in self.blocks)
        if len(theta) > ALL_PAIRS and self.line is not None:
            yield self.enough(), NEIGHBOURS
        elif len(theta) <= ALL_PAIRS or any(column.symbolic for column in (theta, *zeta, *self.x)):
            yield self.every_pair(), ""
        else:
            yield from self._by_planes(theta, zeta)

    def _by_planes(self, theta: Column, zeta: list[Column]) -> Iterator[tuple[Keys, str]]:
        x, lifted = [column - column[0] for column in self.x], theta - theta[0]  # centred, for tighter bounds
        intercept = lifted - dot(zeta, x)
        leaders = _first_with_each_plane(zeta, intercept)
        planes = [*(z[leaders] for z in zeta), intercept[leaders], Column([-1] * len(leaders))]
        points = [*x, Column([1] * len(theta)), lifted]  # g_ij is the dot product of plane i with point j
        for p, j in not_surely_negative([self.sign * column for column in planes], points):
            for start in range(0, max(len(j), 1), _BATCH):
                batch = slice(start, start + _BATCH)
                yield (leaders[p[batch]], j[batch]), SHARED_PLANES.format(len(leaders))


def _first_with_each_plane(zeta: list[Column], intercept: Column) -> Index:
    """Points among which every plane occurs. A plane that occurs twice among them only costs time."""
    like = first_alike(zeta)
    is_first, is_parallel = like == np.arange(len(like)), (intercept - intercept[like]).signs() != 0
    return np.flatnonzero(is_first | is_parallel)


@dataclass(frozen=True, eq=False, kw_only=True)
class Order(Pairs):
    """θ_i − θ_j <= 0 wherever ranks[k, i] <= ranks[k, j] in every coordinate k."""

    ranks: Array

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (self.heights,)

    def has(self, i: Any, j: Any) -> Array:
        return np.asarray(np.all([rank[i] <= rank[j] for rank in self.ranks], axis=0) & (i != j))

    def rows(self, keys: Keys) -> Linear:
        return Linear((Edges(self.heights, keys),))

    def cover(self, solution: Solution, region: Region) -> Iterator[tuple[Keys, str]]:
        theta = self.heights.of(solution)
        if len(theta) > ALL_PAIRS and self.line is not None:
            yield self.enough(), TRANSITIVE
        elif len(theta) <= ALL_PAIRS or theta.symbolic:
            yield self.every_pair(), ""
        else:
            yield self._out_of_order(ranks(theta, region)), RANKED

    def _out_of_order(self, rank: Index) -> Keys:
        """For each point, the first few that come after it and have a lower rank."""
        points = np.arange(len(rank))
        too_high = np.flatnonzero(is_dominated(np.vstack([self.ranks, 1 - rank]), np.vstack([self.ranks, -rank])))
        found = [(i, j) for i in too_high for j in np.flatnonzero(self.has(i, points) & (rank[i] > rank))[:ALL_PAIRS]]
        return tuple(np.array(found, np.intp).reshape(-1, 2).T)
