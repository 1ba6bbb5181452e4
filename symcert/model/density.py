"""The monotone density of greatest likelihood (G1), and its reduction to a form."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from symcert.errors import InputError, counted, inside
from symcert.exact.column import Column, Index
from symcert.exact.functions import log
from symcert.exact.ordering import tally
from symcert.exact.values import ZERO, NoValueError, Value
from symcert.model.atoms import Likelihood
from symcert.model.blocks import Block, Stationarity
from symcert.model.form import Form, Listed, Wording
from symcert.model.keys import one_of
from symcert.model.labels import own_names, shared_index
from symcert.model.layouts import InOrder, Layout
from symcert.model.linear import Entries, Linear, Total
from symcert.model.points import ranks, read_beside, read_inputs
from symcert.model.problem import Problem
from symcert.model.quantities import Quantity, listed, single
from symcert.model.requirement import nowhere, numbered
from symcert.model.solution import LeftOutError, Solution

_INSIDE = {
    "decreasing": "an observation must lie above the origin, {}: at the origin a narrow spike makes the likelihood as "
    "large as one likes (G6), and below it every density has likelihood zero",
    "increasing": "an observation must lie below the end, {}: at the end a narrow spike makes the likelihood as large "
    "as one likes (G6), and above it every density has likelihood zero",
}


class Density(Problem):
    """Maximise Σ p_j log q_j over decreasing densities on (origin, ∞), given positions `x` with optional `counts`.

    With `shape="increasing"` the densities are increasing on (−∞, end], and everything is mirrored.
    `positions` are the distinct x in increasing order, `masses` their p_j, and `gaps` their Δ_j: the distance from each
    to its neighbour on the side of the `mode`, which is the origin or the end. `outward` lists them from the mode.
    Raises InputError for a position at or beyond the mode, where the likelihood has no maximum (G6).

    >>> Density(x=[1, 2], counts=[1, 3]).objective
    log(q_1)/4 + 3*log(q_2)/4
    """

    kind = "density"
    has_loss = False
    by_row = ("x", "counts")
    d, covariates = 1, ()
    """As for a fit: an input is one number."""

    def __init__(
        self,
        x: Any,
        counts: Any = None,
        *,
        origin: Any = None,
        shape: str = "decreasing",
        end: Any = None,
        parameters: Any = (),
        assume: Any = (),
    ) -> None:
        reader, rows = self._open(parameters), {"x": x, "counts": counts}
        self.row_index = shared_index(rows)
        self.x, *others = read_inputs(reader, x)
        if others:
            raise InputError("a density has one coordinate", "x")
        self.counts = read_beside(reader, counts, "counts", len(self.x))
        self.column_names = own_names(rows)
        with inside("shape"):
            self.shape = one_of(shape, _INSIDE, "shape")
        self.decreases = self.shape == "decreasing"
        mode = self._given_mode(origin, end)
        with inside("origin" if self.decreases else "end"):
            self.mode = reader.value(mode)
        self._close(reader, assume)
        self._require(self.counts, ">", "counts", "a count must be positive")
        self._require(self.x - self.mode, ">" if self.decreases else "<", "x", _INSIDE[self.shape].format(self.mode))
        self._find_points(counted_once=counts is None)

    def _given_mode(self, origin: Any, end: Any) -> Any:
        if self.decreases and end is not None:
            raise InputError("a decreasing density has an origin; an end is for the shape increasing", "end")
        if not self.decreases and (end is None or origin is not None):
            raise InputError("an increasing density needs its upper end, and has no origin", "end")
        return end if end is not None else 0 if origin is None else origin

    @cached_property
    def of_row(self) -> Index:
        """The position of each row."""
        return ranks(self.x, self.region)

    def _find_points(self, counted_once: bool) -> None:
        if counted_once and not self.x.symbolic:
            self.positions, counts = tally(self.x)
        else:
            self.positions = self.x[np.unique(self.of_row, return_index=True)[1]]
            counts = self.counts.sum_by(self.of_row, len(self.positions))
        self.m, self.masses = len(self.positions), counts / counts.total()
        self.outward = slice(None) if self.decreases else slice(None, None, -1)
        mode = self.positions[:1] * 0 + self.mode  # over the positions' denominator, so that the gaps need no other
        self.edges = Column.joined(mode, self.positions) if self.decreases else Column.joined(self.positions, mode)
        """The m + 1 ends of the steps, from left to right."""
        self.gaps = self.edges[1:] - self.edges[:-1]

    @cached_property
    def form(self) -> Form:
        """The multiplier of the total mass is always 1, and q is 0 beyond the last point outward."""
        inner, outer, last = slice(0, self.m - 1), slice(1, self.m), slice(self.m - 1, self.m)
        before, after = "k−1", "k+1"
        if not self.decreases:
            inner, outer, last, before, after = outer, inner, slice(0, 1), after, before
        stationarity = Stationarity("height-stationarity", "(G3)", f"(η_k − η_{{{before}}} − Δ_k) q_k + p_k")
        q = Block("heights", self.m, "q_k", "q_{}", numbered(), stationarity)
        product = f"η_k (q_k − q_{{{after}}})"
        wording = Wording(f"q_{{{after}}} − q_k", "η_k", product, product_sign=-1, equation="(G3)", own="(G1)")

        def falls(points: slice, *terms: Entries) -> Listed:
            numbers = np.arange(points.start, points.stop)
            return Listed(
                wording=wording,
                part="multipliers",
                linear=Linear(terms),
                numbers=numbers,
                size=self.m,
                at=numbered(numbers),
            )

        mass = Listed(
            wording=Wording("Σ_j Δ_j q_j − 1", own="(G1)", condition="total-mass"),
            part="",
            equalities=True,
            linear=Linear((Total(q, self.gaps),), Column([-1])),
            numbers=np.arange(1),
            size=1,
            at=nowhere,
            label="mass",
        )
        families = falls(inner, Entries(q, outer), Entries(q, inner, -1)), falls(last, Entries(q, last, -1)), mass
        likelihood = Likelihood(Linear((Entries(q, slice(None)),)), numbered(), self.masses)
        return Form((q,), (likelihood,), families, sense=-1)

    @cached_property
    def layouts(self) -> Mapping[str, Layout]:
        return {
            "heights": InOrder(self.m, "point", symbols=("q",)),
            "multipliers": InOrder(self.m, "point", symbols=("η", "eta")),
        }

    @property
    def unique(self) -> frozenset[str]:
        return frozenset({"heights", "multipliers", "cdf", "mean_log_likelihood"})

    def fitted(self, solution: Solution) -> Column:
        """The density at each row."""
        return solution.column("heights")[self.of_row]

    def cdf(self, heights: Column) -> Column:
        """The integral of the steps up to each position."""
        steps = self.gaps * heights
        return steps.cumulative() if self.decreases else steps.cumulative() - steps

    def quantities(self, solution: Solution) -> dict[str, Quantity]:
        columns = {
            "x": lambda: self.positions,
            "gaps": lambda: self.gaps,
            "masses": lambda: self.masses,
            "raw_heights": lambda: self.masses / self.gaps,
            "cdf": lambda: self.cdf(solution.column("heights")),
            "empirical_cdf": self.masses.cumulative,
        }
        found = {name: listed(column, "point") for name, column in columns.items()}
        return found | {"mean_log_likelihood": single(lambda: self.mean_log_likelihood(solution.column("heights")))}

    def mean_log_likelihood(self, heights: Column) -> Value:
        """Σ p_j log q_j. Heights that are not positive have none, and fail the kernel's other conditions."""
        steps: dict[Value, Value] = {}
        for height, mass in zip(heights, self.masses):
            steps[height] = steps.get(height, ZERO) + mass
        try:
            return sum((mass * log(height) for height, mass in steps.items()), ZERO)
        except NoValueError:
            raise LeftOutError from None

    def fields(self) -> dict[str, Any]:
        mode = {"origin": self.mode} if self.decreases else {"shape": self.shape, "end": self.mode}
        return {"x": self.x, "counts": self.counts, **mode}

    def __str__(self) -> str:
        mode = f"from {self.mode}" if self.decreases else f"up to {self.mode}"
        return f"{self.shape} density {mode}, {counted(len(self.x), 'row')} at {counted(self.m, 'point')}"
