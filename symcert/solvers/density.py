"""The decreasing density, by pooling (G2).

The heights p_j / Δ_j must fall, so their reciprocals Δ_j / p_j must rise. Pooling those leaves the surplus
Σ_{j <= k} (Δ_j − p_j / q_j), which is η_k of (G3).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import InputError
from symcert.exact.arrays import changes
from symcert.exact.column import Column, Index
from symcert.exact.values import ZERO, Value
from symcert.model.atoms import Losses
from symcert.model.density import Density
from symcert.model.form import Form
from symcert.model.linear import Entries, Linear
from symcert.model.losses import SQUARED
from symcert.model.solution import Solution
from symcert.solvers.pooling import pool, violators


@dataclass(frozen=True)
class Merge:
    """Two adjacent blocks of points, counted from 0, whose heights rise, and the height that they pool to."""

    left: range
    right: range
    left_height: Value
    right_height: Value
    height: Value


def solve(problem: Density, gap: Any = None) -> Solution:
    pooled = pool(problem.gaps[problem.outward], problem.masses[problem.outward])
    means: list[fmpq] = pooled.means.values()  # in lowest terms, and each over its own denominator, to stay short
    heights = Column((mean.q for mean in means), (mean.p for mean in means))
    eta = _with_plain_zeros(pooled.surplus, np.flatnonzero(changes(pooled.block))[1:] - 1)
    return Solution.of(heights=heights[pooled.block[problem.outward]], multipliers=eta[problem.outward])


def _with_plain_zeros(surplus: Column, zeros: Index) -> Column:
    """With 0/1 at the places between blocks. There (G3) would multiply two denominators, and outgrow the machine's."""
    which = surplus.which.copy()
    which[zeros] = len(surplus.bottoms)
    return Column(surplus.tops, np.append(surplus.bottoms, 1), which)


def as_least_squares(problem: Density) -> Form:
    """By (G2) the heights are the monotone least-squares fit to p_j/Δ_j with weights Δ_j."""
    (q,), (falls, *_) = problem.form.blocks, problem.form.families
    residuals = Linear((Entries(q, slice(None), -1),), problem.masses / problem.gaps)
    return Form((q,), (Losses(residuals, q.places, SQUARED, problem.gaps),), (falls,))


def with_multipliers(problem: Density, solution: Solution) -> Solution:
    """(G3) gives η from the optimal heights."""
    steps = problem.gaps - problem.masses / solution.column("heights")
    return solution.changed(multipliers=steps[problem.outward].cumulative()[problem.outward])


def merges(problem: Density) -> list[Merge]:
    """The merges of (G2) in order, from left to right. Neighbours of equal height are left apart.

    >>> merges(Density(x=[1, 2], counts=[1, 3]))
    [Merge(left=range(0, 1), right=range(1, 2), left_height=1/4, right_height=3/4, height=1/2)]
    """
    if problem.parameters:
        raise InputError("the order of the merges depends on the parameters; give them values first")
    length, mass = ([ZERO, *column.cumulative()] for column in (problem.gaps, problem.masses))

    def height(start: int, stop: int) -> Value:
        return (mass[stop] - mass[start]) / (length[stop] - length[start])

    return [
        Merge(range(a, b), range(b, c), height(a, b), height(b, c), height(a, c))
        for a, b, c in violators(problem.gaps.values(), problem.masses.values())
    ]
