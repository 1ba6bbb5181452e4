"""The steps of a density."""

import math
from collections.abc import Iterator

import numpy as np

from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.explain.terminal import ROWS, abridged, readable, table
from symcert.model.density import Density
from symcert.model.solution import Solution


def lines(problem: Density, solution: Solution) -> Iterator[str]:
    heights = solution.column("heights")
    if not problem.parameters:
        yield f"mean log-likelihood: {log_likelihood(problem, heights)}"
    edges = [0, *(np.flatnonzero((heights[1:] - heights[:-1]).tops != 0) + 1).tolist(), problem.m]
    interval = "({}, {}]" if problem.decreases else "[{}, {})"

    def step(k: int) -> list[str]:
        start, stop = edges[k : k + 2]
        return [interval.format(brief(problem.edges[start]), brief(problem.edges[stop])), readable(heights[start])]

    yield from table(["interval", "height"], abridged(step, len(edges) - 1, ROWS))
    last = brief(problem.positions[-1 if problem.decreases else 0])
    yield f"The density is 0 {'above' if problem.decreases else 'below'} {last}."


def objective_in_words(problem: Density, solution: Solution) -> tuple[str, str]:
    heights = solution.column("heights")
    is_density = (heights.signs() > 0).all() and (problem.gaps * heights).total() == 1
    return "mean log-likelihood", log_likelihood(problem, heights) if is_density else ""


def log_likelihood(problem: Density, heights: Column) -> str:
    """ℓ as a marked decimal, for display only."""
    rises = np.concatenate([[0], (heights[1:] - heights[:-1]).signs() != 0]).cumsum()
    masses = problem.masses.sum_by(rises, int(rises[-1]) + 1).values()
    steps = heights[np.flatnonzero(np.diff(rises, prepend=-1))].values()
    return f"≈{math.fsum(float(p) * (math.log(int(q.p)) - math.log(int(q.q))) for p, q in zip(masses, steps)):.10g}"
