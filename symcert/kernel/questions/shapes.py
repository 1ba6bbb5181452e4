"""Whether heights have a problem's shape, and the vertices of (5)."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from math import comb
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.exact.region import Region
from symcert.exact.values import ZERO
from symcert.kernel import boxes
from symcert.kernel.duality import Duality
from symcert.kernel.judge import confirm, decide
from symcert.kernel.questions.scope import FITS, about, applies, require
from symcert.kernel.verdict import Check
from symcert.model.requirement import Requirement, numbered
from symcert.model.solution import Solution

SUPPORTS = 200_000
"""The most sets of points that `vertices` will try."""

type Alpha = Mapping[int, fmpq]


@dataclass(frozen=True)
class Hull:
    """A witness: the largest heights of the right shape under some given ones (concave: the smallest over them).

    They come with any slopes. `alpha(i)` has the weights of the inequality (6) that holds point i down.
    """

    heights: Column
    slopes: tuple[Column, ...]
    alpha: Callable[[int], Alpha]


@dataclass(frozen=True)
class Breach:
    """θ_point is beyond Σ alpha[j] θ_j + allowance by `amount`, which no feasible heights are.

    x_point = Σ alpha[j] x_j + shift, and `allowance` is each entry of `shift` times a slope bound. If the breach is of
    a `bound` on the heights, then `allowance` is that bound, and there is no alpha.
    """

    point: int
    amount: Any
    allowance: Any
    alpha: Alpha = field(default_factory=dict)
    shift: tuple[Any, ...] = ()
    bound: str | None = None


def breach_of_shape(problem: Any, theta: Column, hull: Hull) -> Breach | None:
    """The worst one, or None if θ with the hull's slopes meets every constraint but the bounds on heights."""
    form, lengths = about(problem, *FITS).form, [len(column) for column in (theta, hull.heights, *hull.slopes)]
    require("a column's length less m", [length - problem.m for length in lengths], "==")
    lowered = Solution.of(heights=hull.heights, slopes=hull.slopes or None)
    confirm(*(rule for block in _slope_blocks(problem) for rule in boxes.within(block, lowered)))
    confirm(*(rule for family in form.families for rule in Duality(form, lowered, problem.region).rows_hold(family)))
    # No inequality fails by more than the furthest that a height has to drop to these feasible ones.
    drops = problem.sign * (theta - hull.heights)
    require("a height's drop", drops, ">=")
    if not len(dropped := np.flatnonzero(drops.signs())):
        return None
    worst = int(max(dropped, key=drops.__getitem__))
    breach = _breach(problem, theta, worst, dict(hull.alpha(worst)))
    require("a height's drop less the violation", drops - breach.amount, "<=")
    return breach


def refutation(breach: Breach) -> Check:
    """The failure of (6) at a breach of the shape, which no choice of slopes can mend."""
    alpha = ", ".join(f"α_{j + 1} = {brief(weight)}" for j, weight in breach.alpha.items())
    formula, at = f"the breach of Jensen's inequality with {alpha},", numbered(np.array([breach.point]))
    amount = Column.of([breach.amount])
    return decide(Requirement("feasibility", "(6)", formula, amount, "<=", at, subject=breach), Region())


def _slope_blocks(problem: Any) -> list[Any]:
    return [block for block in problem.form.blocks if block.part == "slopes"]


def _breach(problem: Any, theta: Column, i: int, alpha: Alpha) -> Breach:
    """(6) is Σ_j α_j times the constraint i->j, in which the slope bounds limit what is left of ζ_i.

    Under constant returns the α_j need not sum to 1, since θ_i = ζ_i·x_i makes up the difference.
    """
    require("α_j", alpha.values(), ">=")
    is_pair = [0 <= j < problem.m and (j == i or problem.pairs.has(i, j)) for j in alpha]
    require("whether i->j has no constraint", [int(not has) for has in is_pair], "==")
    if "returns_multipliers" not in problem.layouts:
        require("Σ α_j − 1", [sum(alpha.values(), ZERO) - 1], "==")

    def mixed(column: Column) -> Any:
        return sum((weight * column[j] for j, weight in alpha.items()), ZERO)

    shift, allowance = [], ZERO
    for block, x in zip(_slope_blocks(problem), problem.points.x):
        shift.append(step := x[i] - mixed(x))
        if (bound := block.high if problem.sign * step > 0 else block.low) is None:
            require("x_i − Σ α_j x_j, where no bound applies,", [step], "==")
        else:
            allowance += step * bound.values[i]
    return Breach(i, problem.sign * (theta[i] - mixed(theta) - allowance), allowance, alpha, tuple(shift))


def breaches_of_bounds(problem: Any, theta: Column) -> Iterator[Breach]:
    """The worst on each side of the bounds on the heights."""
    for side, bound in problem.heights.bounds():
        beyond = (theta[bound.index] - bound.values) * side
        if len(broken := np.flatnonzero(beyond.signs() > 0)):
            k = max(broken, key=beyond.__getitem__)
            yield Breach(int(bound.index[k]), beyond[k], bound.values[k], bound=bound.name)


def vertices(problem: Any, i: int) -> list[Alpha]:
    """All those of A_i (5). No witness could show that none is missing, so every support is tried here."""
    applies(not about(problem, "regression").constant_returns, "variable returns", problem)
    sizes = range(2, problem.d + 2)
    if (count := sum(comb(problem.m - 1, size) for size in sizes)) > SUPPORTS:
        raise UndecidedError(f"there are {count:,} supports to try, past the limit of {SUPPORTS:,}")
    vectors, others = [(1, *x) for x in zip(*problem.points.x)], [j for j in range(problem.m) if j != i]
    found: list[Alpha] = [{i: fmpq(1)}]
    for support in (chosen for size in sizes for chosen in combinations(others, size)):
        table, rank = fmpq_mat([vectors[j] for j in (*support, i)]).transpose().rref()
        size = len(support)
        independent = rank == size and table[size - 1, size - 1] == 1
        if independent and all(table[k, size] > 0 for k in range(size)):
            found.append({j: table[k, size] for k, j in enumerate(support)})
    return found
