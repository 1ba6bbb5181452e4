"""Multipliers as a flow between points."""

from collections.abc import Iterable
from typing import Any

from symcert.exact.column import BRIEFLY, Column
from symcert.model.solution import Keys

GRAPH_EDGES = 4000
"""Up to this many edges the networkx graph gives the balance. It costs a microsecond an edge, which past that shows."""


def flow_graph(pairs: Keys, amounts: Iterable[Any], points: Iterable[int] = ()) -> Any:
    """The networkx graph with an edge i→j of weight λ_ij, counting from 1. A repeated pair would overwrite."""
    import networkx

    graph = networkx.DiGraph()
    graph.add_nodes_from(points)
    graph.add_weighted_edges_from(zip((pairs[0] + 1).tolist(), (pairs[1] + 1).tolist(), amounts, strict=True))
    return graph


def net_outflow(m: int, pairs: Keys, multipliers: Column) -> Column:
    """Σ_j λ_ij − Σ_j λ_ji at each point i: the difference of its weighted degrees in the flow graph."""
    if not len(multipliers):  # which spares a small check the import of networkx
        return Column([0] * m)
    if len(multipliers) > GRAPH_EDGES:
        starts, ends = pairs
        return multipliers.sum_by(starts, m) - multipliers.sum_by(ends, m)
    amounts, scale = multipliers.scaled(BRIEFLY)
    graph, net = flow_graph(pairs, amounts.tolist()), [0] * m
    for point, outflow in graph.out_degree(weight="weight"):
        net[point - 1] = outflow - graph.in_degree(point, weight="weight")
    return Column.unscaled(net, scale)
