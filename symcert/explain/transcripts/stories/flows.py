"""A fit's multipliers as a flow. The networkx graph of that flow gives the balance at each point."""

import numpy as np

from symcert.exact.column import Column
from symcert.exact.syntax import Comparison, Tree
from symcert.exact.values import ZERO
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, formulas, vector
from symcert.model.fit import Fit
from symcert.model.flow import flow_graph
from symcert.render.proof import say
from symcert.render.trees import known


def degrees(fit: Fit, witness: Witness, count: int) -> tuple[Column, Column]:
    """The outflow and the inflow of the first so many points."""
    (i, j), amounts = fit.pairs.multipliers(witness.solution)
    near = np.flatnonzero((i < count) | (j < count))
    graph, points = flow_graph((i[near], j[near]), amounts[near], range(1, count + 1)), range(1, count + 1)
    outflow = Column.of(ZERO + graph.out_degree(point, weight="weight") for point in points)
    return outflow, Column.of(ZERO + graph.in_degree(point, weight="weight") for point in points)


def balanced(fit: Fit, witness: Witness, moments: list[Tree | Comparison | None]) -> Passages:
    """(8) and (9) in a sentence, for plain least squares. The `moments` are the sums of (9)."""
    residuals, (outflow, inflow) = fit.residuals(witness.solution), degrees(fit, witness, fit.m)
    witness.vanish(residuals + (outflow - inflow) * fit.sign)
    centred = formulas(dict.fromkeys(moment for moment in moments if moment is not None))
    rest = say(t", and they are centred on the point that they leave: {centred}") if centred else ()
    flow, net = "inflow" if fit.sign > 0 else "outflow", vector([known(r) for r in residuals])
    yield say(
        t"As a flow between the points they leave at each a net {flow} equal to its weighted residual, {net}{rest}."
    )
