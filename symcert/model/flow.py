"""Multipliers as a flow between points, and the lift of the chord form to such a flow."""

from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from symcert.exact.column import BRIEFLY, Column, Index
from symcert.model.problem import Problem
from symcert.model.regression import Regression
from symcert.model.solution import Solution

_WEIGHT = itemgetter("weight")
_EDGES = 4000
"""In one part of a large graph, which then stays in the cache."""


def flow_graph(pairs: tuple[Index, Index], amounts: Iterable[Any], points: Iterable[int] = ()) -> Any:
    """The networkx graph with an edge i→j of weight λ_ij, counting from 1. A repeated pair would overwrite."""
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(points)
    graph.add_weighted_edges_from(zip((pairs[0] + 1).tolist(), (pairs[1] + 1).tolist(), amounts, strict=True))
    return graph


def outflow_and_inflow(m: int, pairs: tuple[Index, Index], multipliers: Column) -> tuple[Column, Column]:
    """Σ_j λ_ij and Σ_j λ_ji at each point i: its weighted degrees in the flow graph, summed over parts of it."""
    amounts, scale = multipliers.scaled(BRIEFLY)
    out, into = [0] * m, [0] * m
    for start in range(0, len(amounts), _EDGES):
        part = slice(start, start + _EDGES)
        graph = flow_graph((pairs[0][part], pairs[1][part]), amounts[part].tolist())
        for degrees, view in (out, graph), (into, graph.reverse(copy=False)):
            for point, edges in view.adjacency():
                degrees[point - 1] = sum(map(_WEIGHT, edges.values()), degrees[point - 1])
    return Column.unscaled(out, scale), Column.unscaled(into, scale)


def chords(problem: Regression, line: Index) -> tuple[Index, Index, Index, Column, Column]:
    """Each three points that are adjacent on the line, and the two gaps h_{i−1} and h_i between them."""
    x, before, middle, after = problem.points.x[0], line[:-2], line[1:-1], line[2:]
    return before, middle, after, x[middle] - x[before], x[after] - x[middle]


def chord_slopes(problem: Regression, line: Index, heights: Column) -> Column:
    """At each point the slope of the chord to its right, and at the last point that of the chord to its left."""
    if problem.m == 1:
        return Column([0])
    x, k = problem.points.x[0], np.minimum(np.argsort(line), problem.m - 2)
    left, right = line.take(k), line.take(k + 1)
    slopes: Column = (heights[right] - heights[left]) / (x[right] - x[left])
    return slopes


def lifted(problem: Regression, line: Index, mu: Column) -> tuple[tuple[Index, Index], Column]:
    """λ_{i,i−1} = μ_i h_i and λ_{i,i+1} = μ_i h_{i−1}, leaving out the zeros."""
    before, middle, after, h_before, h_after = chords(problem, line)
    amounts = Column.joined(mu[middle] * h_after, mu[middle] * h_before)
    kept = np.flatnonzero(np.tile(mu[middle].tops != 0, 2))
    return (np.tile(middle, 2)[kept], np.concatenate([before, after])[kept]), amounts[kept]


def pairwise(problem: Problem, solution: Solution) -> Solution:
    """The solution, with any slopes and multipliers that its chord form stands for filled in."""
    if not isinstance(problem, Regression) or problem.line is None or solution.chord_multipliers is None:
        return solution
    if solution.slopes is None and solution.heights is not None:
        solution = replace(solution, slopes=(chord_slopes(problem, problem.line, solution.heights),))
    if solution.multipliers is None:
        pairs, amounts = lifted(problem, problem.line, solution.chord_multipliers)  # type: ignore[arg-type]
        solution = replace(solution, pairs=pairs, multipliers=amounts)
    return solution
