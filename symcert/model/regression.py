"""Convex and concave regression (1), (3), and its reduction to a form."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from symcert.errors import inside
from symcert.exact.column import Column
from symcert.exact.relations import Relation
from symcert.exact.values import ZERO
from symcert.model.atoms import Losses
from symcert.model.blocks import Block, Bound, Stationarity
from symcert.model.bounds import read_limits
from symcert.model.chords import Chords
from symcert.model.fit import Fit
from symcert.model.form import Form, Listed, Wording
from symcert.model.keys import one_of
from symcert.model.layouts import ByMiddle, InOrder, Layout
from symcert.model.linear import Entries, Linear, ones
from symcert.model.losses import SQUARED
from symcert.model.pairs import Supports
from symcert.model.requirement import numbered
from symcert.model.solution import Solution

_NO_CHORDS = (
    "the chord form needs d = 1, assumptions that fix the order of the inputs, and no slope bounds, ridge or returns"
)


class Regression(Fit):
    """Minimise 1/2 Σ w_r (f(x_r) − y_r)² over all convex, or all concave, functions f.

    `x` has a value, or a list of d values, for each row. `slope_min` and `slope_max` bound each partial slope, with
    "-inf" and "inf" for no bound. `returns="constant"` puts every plane through the origin, and a `ridge` ρ adds
    ρ/2 Σ_i |ζ_i|² over the points. The `model` may have one of the losses `quantile`, `expectile` and `huber` with its
    level; `covariates`, a row for each observation; and `height_min` and `height_max`, a value or one for each row.
    Any value may depend on `parameters`, under the relations in `assume`.
    Raises InputError for a float, a weight that is not positive, unequal lengths or no rows.

    >>> Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1]).constraints[2, 1]
    -theta_1 + theta_2 - zeta_2 <= 0
    """

    kind = "regression"
    by_input = ("slope_min", "slope_max")

    def __init__(
        self,
        x: Any,
        y: Any,
        weights: Any = None,
        *,
        shape: str = "convex",
        slope_min: Any = None,
        slope_max: Any = None,
        returns: str | None = None,
        ridge: Any = None,
        parameters: Any = (),
        assume: Any = (),
        **model: Any,
    ) -> None:
        reader = self._open(parameters)
        with inside("shape"):
            self.shape = one_of(shape, ("convex", "concave"), "shape")
        self.sign = 1 if self.shape == "convex" else -1
        self._read_rows(reader, {"x": x, "y": y, "weights": weights}, model)
        self.slope_min, self.slope_max = (
            read_limits(reader, self._for_each_input(given, key), key, self.d, "coordinates").each()
            for key, given in (("slope_min", slope_min), ("slope_max", slope_max))
        )
        self.bounded = any(bound is not None for bound in (*self.slope_min, *self.slope_max))
        with inside("returns"):
            self.constant_returns = one_of(returns or "variable", ("constant", "variable"), "returns") == "constant"
        with inside("ridge"):
            self.ridge = ZERO if ridge is None else reader.value(ridge)
        self._close(reader, assume)
        room = (0 if low is None or high is None else high - low for low, high in zip(self.slope_min, self.slope_max))
        self._require(Column.of(room), ">=", "slope_max", "it must be at least slope_min")
        self._require(self.ridge, ">=", "ridge", "it must not be negative")
        self._settle_rows()

    @property
    def is_plain(self) -> bool:
        return super().is_plain and not self.constant_returns and self.ridge == 0

    @cached_property
    def slopes(self) -> tuple[Block, ...]:
        """A block for each coordinate."""
        return tuple(map(self._slope_block, range(self.d)))

    def _slope_block(self, k: int) -> Block:
        def bound(name: str, value: Any) -> Bound | None:
            return None if value is None else Bound(name, np.arange(self.m), ones(self.m) * value)

        formula = "Σ_j λ_ij (x_j − x_i)" if self.sign == 1 else "−Σ_j λ_ij (x_j − x_i)"
        formula += " + ρ ζ_i" if self.ridge != 0 else ""
        formula += " − ν_i x_i" if self.constant_returns else ""
        name, places = ("zeta_{}", numbered()) if self.d == 1 else (f"zeta_{{}}_{k + 1}", numbered(coordinate=k))
        low, high = bound("slope_min", self.slope_min[k]), bound("slope_max", self.slope_max[k])
        return Block(
            "slopes", self.m, "ζ_i", name, places, Stationarity("slope-stationarity", "(9)", formula), k, low, high
        )

    @cached_property
    def pairs(self) -> Supports:
        row, product = ("g_ij", "λ_ij · g_ij") if self.sign == 1 else ("−g_ij", "λ_ij · (−g_ij)")
        return Supports(
            wording=Wording(row, "λ_ij", product),
            part="multipliers",
            heights=self.heights,
            line=self.line,
            slopes=self.slopes,
            x=self.points.x,
            sign=self.sign,
        )

    def _through_the_origin(self) -> Listed:
        """θ_i − ζ_i·x_i = 0."""
        rises = (Entries(zeta, slice(None), -x) for zeta, x in zip(self.slopes, self.points.x))
        return Listed(
            wording=Wording("θ_i − ζ_i·x_i", "ν_i", equation=""),
            part="returns_multipliers",
            equalities=True,
            linear=Linear((Entries(self.heights, slice(None)), *rises)),
            numbers=np.arange(self.m),
            size=self.m,
            at=numbered(),
            label="returns_{}",
        )

    @cached_property
    def form(self) -> Form:
        penalised = self.slopes if self.ridge != 0 else ()
        ridge = [
            Losses(Linear((Entries(z, slice(None)),)), z.places, SQUARED, ones(self.m) * self.ridge) for z in penalised
        ]
        families = (self.pairs, self._through_the_origin()) if self.constant_returns else (self.pairs,)
        return Form((self.heights, *self.slopes, *self.coefficients), (self.losses, *ridge), families, self.constant)

    @cached_property
    def chords(self) -> Chords | None:
        """None unless the heights alone, under (11), state the whole problem."""
        if self.line is None or self.bounded or self.constant_returns or self.ridge != 0:
            return None
        return Chords(self.points.x[0], self.line)

    @cached_property
    def smallest_form(self) -> Form:
        if self.chords is None:
            return self.form
        family = self.chords.family(self.heights, self.sign)
        return Form((self.heights, *self.coefficients), (self.losses,), (family,), self.constant)

    def readings(self, solution: Solution) -> list[tuple[Form, Solution]]:
        if "chord_multipliers" not in solution:
            return [(self.form, solution)]
        if "slopes" not in solution and "multipliers" not in solution:
            return [(self.smallest_form, solution)]
        return [(self.smallest_form, solution), (self.form, self.spelled_out(solution))]

    def spelled_out(self, solution: Solution) -> Solution:
        if self.chords is None or "chord_multipliers" not in solution:
            return solution
        if "slopes" not in solution and "heights" in solution:
            solution = solution.changed(slopes=self.chords.slopes(solution.column("heights")))
        if "multipliers" not in solution:
            solution = solution.changed(multipliers=self.chords.lifted(solution.column("chord_multipliers")))
        return solution

    @cached_property
    def layouts(self) -> Mapping[str, Layout]:
        shared = self._layouts()
        found = {
            "heights": shared["heights"],
            "slopes": InOrder(self.m, "point", self.d, symbols=("ζ", "zeta")),
        } | shared
        if self.chords is not None:
            found["chord_multipliers"] = ByMiddle(self.chords.line, symbols=("μ", "µ", "mu"))
        if self.constant_returns:
            found["returns_multipliers"] = InOrder(self.m, "point", symbols=("ν", "nu"))
        return found

    @property
    def unavailable(self) -> Mapping[str, str]:
        return dict.fromkeys(["chord_multipliers", "μ", "mu"], _NO_CHORDS)

    @property
    def unique(self) -> frozenset[str]:
        penalised = self.region.proves(Relation(self.ridge, ">"))
        return super().unique | ({"slopes"} if penalised else set())

    def fields(self) -> dict[str, Any]:
        found = {"shape": self.shape, **super().fields()}
        for key, bounds, absent in ("slope_min", self.slope_min, "-inf"), ("slope_max", self.slope_max, "inf"):
            if any(bound is not None for bound in bounds):
                found[key] = [absent if bound is None else bound for bound in bounds]
        if self.constant_returns:
            found["returns"] = "constant"
        if self.ridge != 0:
            found["ridge"] = self.ridge
        return found

    def _model(self) -> list[str]:
        own = {"bounded slopes": self.bounded, "constant returns": self.constant_returns}
        own[f"a ridge of {self.ridge}"] = self.ridge != 0
        return super()._model() + [words for words, applies in own.items() if applies]

    def __str__(self) -> str:
        return self._described(f"{self.shape} regression")
