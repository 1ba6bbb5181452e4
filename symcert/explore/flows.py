"""The multipliers as paths from the points that send flow to those that take it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from symcert.explore.results import Result, shown
from symcert.kernel.questions.flows import Edges, Walk, decomposed, outflows
from symcert.model.certificate import Certificate

_HUB = -1


@dataclass(frozen=True)
class Path:
    """An `amount` on each edge along `points`. A cycle ends where it starts."""

    points: tuple[int, ...]
    amount: Any

    def __repr__(self) -> str:
        return f"{'->'.join(map(str, self.points))}: {shown(self.amount)}"


@dataclass(frozen=True, repr=False)
class Flow(Result):
    """The `paths` and `cycles` add up to the multipliers. Cycles cancel in (8), but (9) can need them."""

    paths: list[Path]
    cycles: list[Path]


def flow_paths(certificate: Certificate) -> Flow:
    """One way to write the multipliers of a proved or bounded fit as paths from sources to sinks, and cycles.

    A source sends more than it takes. In plain least squares, by (8), it has y_i > θ_i, or the reverse if concave.

    >>> from symcert import Regression, solve
    >>> flow_paths(solve(Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])))
    Flow(paths=[2->1: 24/19, 2->3: 12/19], cycles=[])
    """
    paths, cycles = (
        [Path(tuple(j + 1 for j in points), certificate.problem.expression(amount)) for points, amount in walks]
        for walks in decomposed(certificate, _walks)
    )
    return Flow(paths, cycles)


def _walks(edges: Edges) -> Iterator[Walk]:
    """A hub feeds the sources and drains the sinks. Then paths are the cycles that pass through it."""
    spokes = {(_HUB, i) if net > 0 else (i, _HUB): abs(net) for i, net in sorted(outflows(edges).items())}
    for cycle, amount in _cycles(spokes | dict(sorted(edges.items()))):
        yield tuple(point for point in cycle if point != _HUB), amount


def _cycles(edges: Edges) -> Iterator[tuple[list[int], Any]]:
    """Walk a balanced flow until the walk meets itself, take that cycle away, and go on from there."""
    left: dict[int, dict[int, Any]] = defaultdict(dict)
    for (i, j), amount in reversed(list(edges.items())):
        if amount:
            left[i][j] = amount
    for start in sorted(left):
        walk, places = [start], {start: 0}
        while left[walk[-1]]:
            walk.append(after := next(reversed(left[walk[-1]])))
            if (place := places.setdefault(after, len(walk) - 1)) == len(walk) - 1:
                continue
            cycle, walk = walk[place:], walk[: place + 1]
            amount = min(left[i][j] for i, j in pairwise(cycle))
            yield cycle, amount
            for i, j in pairwise(cycle):
                left[i][j] -= amount
                if not left[i][j]:
                    del left[i][j]
            for passed in cycle[1:-1]:
                del places[passed]
