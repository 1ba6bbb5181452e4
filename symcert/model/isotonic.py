"""Regression under order alone, and its reduction to a form."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from symcert.errors import InputError, inside
from symcert.exact.column import Array
from symcert.exact.lists import entries
from symcert.model.fit import Fit
from symcert.model.form import Form, Wording
from symcert.model.frozen import locked
from symcert.model.keys import one_of
from symcert.model.layouts import Layout
from symcert.model.pairs import Order
from symcert.model.points import ranks


class Isotonic(Fit):
    """Minimise 1/2 Σ w_r (f(x_r) − y_r)² over all f that are monotone in each coordinate.

    `directions` has "increasing" (the default) or "decreasing" for each coordinate. The rest, with the other losses,
    covariates and bounds on heights of the `model`, is as for `Regression`.

    >>> list(Isotonic(x=[1, 2], y=[3, 0], directions=["decreasing"]).constraints.items())
    [((2, 1), -theta_1 + theta_2 <= 0)]
    """

    kind = "isotonic"
    by_input = ("directions",)
    sign = 1

    def __init__(
        self,
        x: Any,
        y: Any,
        weights: Any = None,
        *,
        directions: Any = None,
        parameters: Any = (),
        assume: Any = (),
        **model: Any,
    ) -> None:
        reader = self._open(parameters)
        self._read_rows(reader, {"x": x, "y": y, "weights": weights}, model)
        directions = "increasing" if directions is None else self._for_each_input(directions, "directions")
        with inside("directions"):
            words = [directions] * self.d if isinstance(directions, str) else entries(directions)
            self.directions = tuple(one_of(word, ("increasing", "decreasing"), "direction") for word in words)
            if len(words) != self.d:
                raise InputError(f"there are {len(words)} directions, but x has {self.d} coordinates")
        self._close(reader, assume)
        self._settle_rows()
        self.turns = tuple(1 if way == "increasing" else -1 for way in self.directions)
        places = [ranks(turn * x, self.region) for turn, x in zip(self.turns, self.points.x)]
        self.ranks: Array = locked(np.array(places))
        """ranks[k, i] is the place of point i along coordinate k, in that coordinate's direction."""

    @cached_property
    def pairs(self) -> Order:
        return Order(
            wording=Wording("θ_i − θ_j", "λ_ij", "λ_ij (θ_i − θ_j)"),
            part="multipliers",
            heights=self.heights,
            line=np.argsort(self.ranks[0]) if self.d == 1 else None,
            ranks=self.ranks,
        )

    @cached_property
    def form(self) -> Form:
        return Form((self.heights, *self.coefficients), (self.losses,), (self.pairs,), self.constant)

    @cached_property
    def layouts(self) -> Mapping[str, Layout]:
        return self._layouts()

    def fields(self) -> dict[str, Any]:
        return {**super().fields(), "directions": list(self.directions)}

    def __str__(self) -> str:
        return self._described(f"isotonic regression ({', '.join(self.directions)})")
