"""Covering all m(m − 1) ordered pairs: each is evaluated, or follows from those that are by a stated lemma."""

from collections.abc import Iterator

import numpy as np

from symcert.exact.column import Column, Index, dot
from symcert.exact.screen import not_surely_negative
from symcert.model.formulas import support_gap
from symcert.model.isotonic import Isotonic
from symcert.model.points import ranks
from symcert.model.regression import Regression

FEW = 12
"""Up to this many points, every pair is simply evaluated."""
_BLOCK = 20_000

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


def gaps(problem: Regression, theta: Column, zeta: tuple[Column, ...], i: Index, j: Index) -> Column:
    """s g_ij for some pairs."""
    x = problem.points.x
    g: Column = support_gap(theta[i], [z[i] for z in zeta], [c[i] for c in x], theta[j], [c[j] for c in x])
    return problem.sign * g


def supporting_pairs(
    problem: Regression, theta: Column, zeta: tuple[Column, ...]
) -> Iterator[tuple[Index, Index, Column, str]]:
    """Blocks of pairs i, j with their s g_ij, and the lemma by which every other pair holds if these do."""
    if problem.m > FEW and (line := problem.line) is not None:
        i, j = np.concatenate([line[:-1], line[1:]]), np.concatenate([line[1:], line[:-1]])
        yield i, j, gaps(problem, theta, zeta, i, j), NEIGHBOURS
    elif problem.m <= FEW or any(column.symbolic for column in (theta, *zeta, *problem.points.x)):
        i, j = np.nonzero(~np.eye(problem.m, dtype=bool))
        yield i, j, gaps(problem, theta, zeta, i, j), ""
    else:
        yield from _distinct_planes(problem, theta, zeta)


def _distinct_planes(
    problem: Regression, theta: Column, zeta: tuple[Column, ...]
) -> Iterator[tuple[Index, Index, Column, str]]:
    x, lifted = [column - column[0] for column in problem.points.x], theta - theta[0]  # centred, for tighter bounds
    intercept = lifted - dot(zeta, x)
    leaders = _first_with_each_plane(zeta, intercept)
    planes = [*(z[leaders] for z in zeta), intercept[leaders], Column([-1] * len(leaders))]
    points = [*x, Column([1] * problem.m), lifted]  # g_ij is the dot product of plane i with point j
    for p, j in not_surely_negative([problem.sign * column for column in planes], points):
        for start in range(0, max(len(j), 1), _BLOCK):
            sources, targets = leaders[p[start : start + _BLOCK]], j[start : start + _BLOCK]
            values = gaps(problem, theta, zeta, sources, targets)
            yield sources, targets, values, SHARED_PLANES.format(len(leaders))
            if (values.signs() > 0).any():
                return  # the certificate is rejected, and might have m² more failures to list


def _first_with_each_plane(zeta: tuple[Column, ...], intercept: Column) -> Index:
    """Points among which every plane occurs. Slopes stored alike are equal; a missed match only costs time."""
    first: dict[tuple[object, ...], int] = {}
    stored = zip(*(part.tolist() for z in zeta for part in (z.tops, z.bottoms[z.which])))
    like = np.array([first.setdefault(slope, i) for i, slope in enumerate(stored)])
    return np.flatnonzero((like == np.arange(len(like))) | ((intercept - intercept[like]).signs() != 0))


def ordered_pairs(problem: Isotonic, theta: Column) -> tuple[Index, Index, str]:
    """Pairs with x_i <= x_j, and the lemma by which θ_i <= θ_j for every such pair if it holds for these."""
    every = np.arange(problem.m)
    if problem.m > FEW and problem.d == 1:
        line = np.argsort(problem.ranks[0])
        return line[:-1], line[1:], TRANSITIVE
    if problem.m <= FEW or theta.symbolic:
        i, j = np.nonzero(problem.precedes(every[:, None], every))
        return i, j, ""
    rank = ranks(theta, problem.region)
    broken = [(i, j) for i in every for j in np.flatnonzero(problem.precedes(i, every) & (rank[i] > rank))[:FEW]]
    i, j = np.array(broken, np.intp).reshape(-1, 2).T
    return i, j, RANKED
