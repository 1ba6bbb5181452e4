"""The tables of a fit: its data, its solution, and the balance of its flow."""

from functools import reduce
from operator import add

import numpy as np

from symcert.exact.column import Column
from symcert.explain.transcripts.certificates.multipliers import Dual
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Columns, Passages, cite, number, table
from symcert.explain.transcripts.stories.flows import degrees
from symcert.model.fit import Fit
from symcert.model.solution import Keys, Solution
from symcert.render.proof import say

_BY_POINT = {"heights": "$θ_i$", "slopes": "$ζ_i$", "chord_multipliers": "$μ_i$", "returns_multipliers": "$ν_i$"}
"""The heading of each part of a solution that has an entry for each point."""


def data(fit: Fit, most: int) -> Passages:
    columns: Columns = {"$r$": number, "$x_r$": fit.x, "$y_r$": fit.y, "$w_r$": fit.weights}
    yield from table(columns | {"$z_r$": fit.covariates or None}, len(fit.y), most)


def solution(fit: Fit, given: Solution, most: int) -> Passages:
    columns: Columns = {heading: given.part(part).columns for part, heading in _BY_POINT.items() if part in given}
    if columns:
        yield from table({"$i$": number, "$x_i$": fit.points.x, **columns}, fit.m, most, "point")
    if (delta := given.get("coefficients")) is not None:
        yield from table({"$k$": number, "$δ_k$": delta}, len(delta), most, "coefficient")
    if (u := given.get("subgradients")) is not None:
        yield from table({"$r$": number, "$u_r$": u}, len(u), most)
    if "multipliers" in given:
        yield from _edges(*fit.pairs.multipliers(given), most)


def balance(fit: Fit, witness: Witness, most: int) -> Passages:
    """A table of (8) at the first points."""
    count = min(fit.m, most)
    if fit.merges:
        name, slopes = "$w_i (θ_i − y_i)$", fit.residuals(witness.solution)[:count]
    else:
        u = Dual(witness).u[fit.losses]
        name, slopes = "$∂L/∂θ_i$", reduce(add, fit.losses.argument.gradient(u, fit.heights))[:count]
    outflow, inflow = degrees(fit, witness, count)
    columns: Columns = {"$i$": number, "$θ_i$": witness.solution.column("heights"), name: slopes}
    columns |= {"outflow": outflow, "inflow": inflow}
    if fit.heights.bounds():
        columns["$R(θ_i)$"] = slopes + (outflow - inflow) * fit.sign
    else:
        witness.vanish(slopes + (outflow - inflow) * fit.sign)
    yield say(t"Point by point, {cite('8')} reads:")
    yield from table(columns, fit.m, most, "point")


def _edges(pairs: Keys, amounts: Column, most: int) -> Passages:
    """A table of the multipliers that are listed."""
    first = np.lexsort(pairs[::-1])[:most]
    i, j = (ends[first] + 1 for ends in pairs)
    yield from table({"pair": lambda k: (f"{i[k]}→{j[k]}",), "$λ_ij$": amounts[first]}, len(amounts), most, "pair")
