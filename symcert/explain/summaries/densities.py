"""The steps of a density."""

import math
from collections.abc import Iterator

import numpy as np

from symcert.exact.column import Column, Index
from symcert.exact.printing import brief
from symcert.explain.terminal import ROWS, abridged, readable, table
from symcert.model.density import Density
from symcert.model.solution import Solution


def lines(problem: Density, solution: Solution) -> Iterator[str]:
    heights = solution.column("heights")
    if not problem.parameters:
        yield f"mean log-likelihood: {log_likelihood(problem, heights)}"
    edges = [*_starts(heights).tolist(), problem.m]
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
    starts = _starts(heights)
    step_of = np.searchsorted(starts, np.arange(problem.m), side="right") - 1
    masses = problem.masses.sum_by(step_of, len(starts)).values()
    logs = (math.log(int(q.p)) - math.log(int(q.q)) for q in heights[starts].values())  # q may be beyond the floats
    return f"≈{math.fsum(float(p) * log for p, log in zip(masses, logs)):.10g}"


def _starts(heights: Column) -> Index:
    """The first position of each run of equal heights."""
    return np.concatenate([[0], np.flatnonzero((heights[1:] - heights[:-1]).tops != 0) + 1])
