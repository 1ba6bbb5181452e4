"""What regression and isotonic fits share: weighted rows at distinct points, a loss, covariates and height bounds."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from symcert.errors import InputError, UndecidedError, counted, inside
from symcert.exact.column import Column, Index
from symcert.exact.lists import as_data
from symcert.exact.reading import Reader
from symcert.exact.values import ZERO, Value
from symcert.model.atoms import Losses
from symcert.model.blocks import Block, Stationarity
from symcert.model.bounds import read_limits
from symcert.model.constant_fit import least_constant_loss
from symcert.model.frozen import locked
from symcert.model.height_bounds import HeightBounds
from symcert.model.keys import require_keys
from symcert.model.labels import in_order_of, own_names, shared_index
from symcert.model.layouts import ByPair, InOrder, Layout
from symcert.model.linear import Dense, Entries, Linear, Term
from symcert.model.losses import LOSSES, SQUARED
from symcert.model.pairs import Pairs
from symcert.model.points import group_rows, ranks, read_beside, read_inputs
from symcert.model.problem import Problem
from symcert.model.quantities import Quantity, listed, single
from symcert.model.requirement import by_row, numbered
from symcert.model.solution import Solution
from symcert.model.typed import untyped

MODEL_KEYS = (*LOSSES, "covariates", "height_min", "height_max")


@dataclass(frozen=True)
class Points:
    """The distinct inputs with their merged responses and weights (2). `of_row` leads back from the rows."""

    x: tuple[Column, ...]
    y: Column
    weights: Column
    of_row: Index


class Fit(Problem):
    """Minimise Σ_r w_r ℓ(e_r), where e_r is y_r less the height at its point and less z_r·δ for any covariates z.

    `x` and `covariates` hold several columns, and `y` and `weights` one each, with the rows as given.
    """

    by_row = ("x", "y", "weights", "covariates", "height_min", "height_max")
    sign: int
    """What multiplies each g_ij in its constraint: −1 for a concave fit, and otherwise 1."""

    @classmethod
    def keywords(cls) -> dict[str, bool]:
        return super().keywords() | dict.fromkeys(MODEL_KEYS, False)

    def _read_rows(self, reader: Reader, rows: dict[str, Any], model: dict[str, Any]) -> None:
        given = {key: item for key, item in (rows | model).items() if item is not None}
        require_keys(model, self.keywords())
        self.row_index = shared_index(given)
        self.x = read_inputs(reader, rows["x"])
        self.d, count = len(self.x), len(self.x[0])
        if "y" not in given:
            raise InputError("the responses are missing", "y")
        self.y, self.weights = (read_beside(reader, rows[key], key, count) for key in ("y", "weights"))
        with inside("covariates"):
            covariates = reader.coordinates(untyped(given["covariates"])) if "covariates" in given else ()
            self.covariates = tuple(map(as_data, covariates))
            if self.covariates and len(self.covariates[0]) != count:
                raise InputError(f"there are {len(self.covariates[0])} rows, but x has {count}")
        self.height_min, self.height_max = (
            read_limits(reader, given.get(key), key, count, "rows") for key in ("height_min", "height_max")
        )
        self.levels: Mapping[str, Value] = self._read_levels(reader, given)
        """The key of the loss with its level, unless the loss is squared."""
        self.column_names = own_names(given)

    def _for_each_input(self, given: Any, key: str) -> Any:
        with inside(key):
            return in_order_of(self.column_names.get("x"), given)

    def _read_levels(self, reader: Reader, given: dict[str, Any]) -> Any:
        levels: dict[str, Value] = {}
        for key in (key for key in LOSSES if key in given):
            with inside(key):
                if levels:
                    raise InputError(f"a fit has one loss, but {' and '.join([*levels, key])} are both given")
                levels[key] = reader.value(given[key])
        return locked(levels)

    def _settle_rows(self) -> None:
        """Once the region is known: refuse what is unusable, and find the points."""
        self._require(self.weights, ">", "weights", "a weight must be positive")
        for key, level in self.levels.items():
            below = LOSSES[key].below
            rule = "its level must be positive" if below is None else f"its level must be between 0 and {below}"
            self._require(level if below is None else level * (below - level), ">", key, rule)
        self.row_loss = next((LOSSES[key].at(level) for key, level in self.levels.items()), SQUARED)
        first, of_row = group_rows(self.x, self.region)
        self.m = len(first)
        weights = self.weights.sum_by(of_row, self.m)
        y = self.y if self.m == len(self.y) else (self.weights * self.y).sum_by(of_row, self.m) / weights
        self.points = Points(tuple(column[first] for column in self.x), y, weights, locked(of_row))
        self.height_bounds = HeightBounds(self.height_min, self.height_max, of_row, self.region)

    @property
    def merges(self) -> bool:
        """Whether (2) merges the rows of each point, which it does for the squared loss without covariates."""
        return not self.levels and not self.covariates

    @property
    def is_plain(self) -> bool:
        """Whether it is least squares under the shape alone, with at most bounds on the slopes."""
        return self.merges and not self.height_bounds.any

    @cached_property
    def line(self) -> Index | None:
        """The points from left to right, if d = 1 and the assumptions fix their order."""
        try:
            return locked(np.argsort(ranks(self.points.x[0], self.region))) if self.d == 1 else None
        except InputError, UndecidedError:
            return None

    @property
    @abstractmethod
    def pairs(self) -> Pairs:
        """The family of the shape's constraints."""

    @cached_property
    def heights(self) -> Block:
        pull = "w_i (θ_i − y_i)" if self.merges else "∂L/∂θ_i"
        flow = "+ outflow − inflow" if self.sign == 1 else "− outflow + inflow"
        stationarity = Stationarity("height-stationarity", "(8)", f"{pull} {flow}")
        low, high = self.height_bounds.low, self.height_bounds.high
        return Block("heights", self.m, "θ_i", "theta_{}", numbered(), stationarity, low=low, high=high)

    @cached_property
    def coefficients(self) -> tuple[Block, ...]:
        """The block of δ, if there are covariates."""
        if not self.covariates:
            return ()
        stationarity = Stationarity("coefficient-stationarity", "", "∂L/∂δ_k")
        return (Block("coefficients", len(self.covariates), "δ_k", "delta_{}", numbered(), stationarity),)

    @cached_property
    def row_losses(self) -> Losses:
        """(1), over the rows as given."""
        index = slice(None) if self.m == len(self.y) else self.points.of_row
        terms: list[Term] = [Entries(self.heights, index, -1)]
        terms += [Dense(block, tuple(-z for z in self.covariates)) for block in self.coefficients]
        return Losses(Linear(tuple(terms), self.y), by_row, self.row_loss, self.weights, "subgradients")

    @cached_property
    def losses(self) -> Losses:
        """The atom of the form, which is `row_losses` less `constant`."""
        if not self.merges:
            return self.row_losses
        residuals = Linear((Entries(self.heights, slice(None), -1),), self.points.y)
        return Losses(residuals, numbered(), SQUARED, self.points.weights)

    @cached_property
    def constant(self) -> Value:
        """What merging takes from the loss in (2): Σ_r w_r y_r²/2 − Σ_i w_i y_i²/2."""
        if not self.merges or self.m == len(self.y):
            return ZERO
        rows, points = ((part.weights * part.y * part.y).total() for part in (self, self.points))
        return (rows - points) / 2

    def fitted(self, solution: Solution) -> Column:
        """The fitted value of each row."""
        return -self.row_losses.argument.along(solution)

    def residuals(self, solution: Solution) -> Column:
        """Σ w_r (fitted − y_r) over the rows of each point, which without covariates is w_i (θ_i − y_i)."""
        if not self.covariates:
            return self.points.weights * (solution.column("heights") - self.points.y)
        return (self.weights * (self.fitted(solution) - self.y)).sum_by(self.points.of_row, self.m)

    def gap_unit(self, solution: Solution) -> Value:
        return least_constant_loss(self.row_loss, self.y, self.weights)

    @property
    def objective(self) -> Any:
        """Over the rows as given."""
        others = (atom for atom in self.form.atoms if atom is not self.losses)
        return sum(map(self.in_sympy.atom, [self.row_losses, *others]))

    def _layouts(self) -> dict[str, Layout]:
        hint = " (rows that share an input are one point, with one height)" if self.m < len(self.y) else ""
        found: dict[str, Layout] = {
            "heights": InOrder(self.m, "point", hint=hint, symbols=("θ", "ϑ", "theta")),
            "multipliers": ByPair(self.pairs, symbols=("λ", "lambda")),
        }
        if self.covariates:
            found["coefficients"] = InOrder(len(self.covariates), "covariate", symbols=("δ", "delta"))
        if not self.merges:
            found["subgradients"] = InOrder(len(self.y), "row")
        return found

    @property
    def outcomes(self) -> tuple[str, ...]:
        return ("optimal", "infeasible") if self.height_bounds.any else ("optimal",)

    @property
    def unique(self) -> frozenset[str]:
        if not self.row_loss.strictly_convex:
            return super().unique
        return super().unique | ({"fitted"} if self.covariates else {"fitted", "heights"})

    def quantities(self, solution: Solution) -> dict[str, Quantity]:
        responses = listed(lambda: self.points.y, "point")
        return {
            "x": listed(lambda: self.points.x, "point"),
            "y": responses,
            "responses": responses,
            "weights": listed(lambda: self.points.weights, "point"),
            "constant": single(lambda: self.constant),
            "fitted": listed(lambda: self.fitted(solution), "row"),
        }

    def fields(self) -> dict[str, Any]:
        found = {"x": self.x, "y": self.y, "weights": self.weights, **self.levels}
        if self.covariates:
            found["covariates"] = self.covariates
        for key, limits in ("height_min", self.height_min), ("height_max", self.height_max):
            if limits.present.any():
                found[key] = limits.values[0] if limits.is_single else limits.written()
        return found

    def statement(self) -> dict[str, Any]:
        """A bound that is given once is the same as one that is given for each row."""
        sides = {"height_min": self.height_min, "height_max": self.height_max}
        return super().statement() | {key: limits.written() for key, limits in sides.items() if limits.present.any()}

    def _model(self) -> list[str]:
        """What sets it apart from plain least squares, in words."""
        words = [f"the {key} loss at {level}" for key, level in self.levels.items()]
        words += [counted(len(self.covariates), "covariate")] if self.covariates else []
        return words + (["bounded heights"] if self.height_bounds.any else [])

    def _described(self, name: str) -> str:
        words = self._model()
        if len(words) > 1:
            words = [", ".join(words[:-1]), words[-1]]
        model = f" with {' and '.join(words)}" if words else ""
        merged = f" at {counted(self.m, 'point')}" if self.m < len(self.y) else ""
        return f"{name}{model}, {counted(len(self.y), 'row')}{merged} in {counted(self.d, 'dimension')}"
