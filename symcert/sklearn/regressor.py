"""The estimator: from scikit-learn's arrays and parameters to a problem, and from its certificate to floats."""

import math
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from symcert.errors import InputError, inside, unknown
from symcert.exact.decimals import Decimals, decimals
from symcert.exact.labels import names_of
from symcert.exact.lists import entries, is_list
from symcert.kernel.certificates import read_tolerance
from symcert.kernel.questions.predictions import rules
from symcert.model.certificate import Certificate
from symcert.model.isotonic import Isotonic
from symcert.model.keys import one_of
from symcert.model.labels import in_order_of
from symcert.model.regression import Regression
from symcert.render.floats import nearest_floats
from symcert.sklearn.flexibility import FEWEST, choose
from symcert.sklearn.ordering import restored, sorted_rows, with_rows
from symcert.sklearn.straight import StraightLine
from symcert.solvers import confirmed, search

_NUMBERS = ("quantile", "expectile", "huber", "height_min", "height_max")
_NOTE = "Floats were read as the decimals that they print as. Rows of weight zero were left out."


class ShapeRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Convex, concave or monotone regression. Floats are read as the decimals that they print as: 0.1 is 1/10.

    `shape` is "convex", "concave", or None for an isotonic fit. `monotone` is "increasing", "decreasing" or None, and
    `lipschitz` is a bound on the size of a partial slope or None; each is one value, or a list with one for each
    feature that is no covariate. With the `flexibility` c, slope k stays within c sd(y) / sd(x_k) of the least-squares
    line's. "auto" chooses c by cross-validation, and None is the plain fit. `covariates` has the names or positions of
    features that enter linearly. The other keywords are those of `symcert.Regression` and `symcert.solve`.

    After `fit`, `certificate_` is the proved certificate, or with a `gap` perhaps a bounded one.
    `flexibility_` is the c that was used, if any, and `validation_losses_` has the mean held-out loss of each that was
    tried, with `inf` for the plain fit.

    >>> model = ShapeRegressor(flexibility=None).fit([[0.0], [0.1], [0.3]], [0, 2, 0], sample_weight=[1, 2, 1])
    >>> model.certificate_.heights
    [24/19, 20/19, 12/19]
    """

    def __init__(
        self,
        shape: str | None = "convex",
        monotone: Any = None,
        lipschitz: Any = None,
        *,
        flexibility: Any = "auto",
        quantile: Any = None,
        expectile: Any = None,
        huber: Any = None,
        covariates: Any = None,
        height_min: Any = None,
        height_max: Any = None,
        returns: str | None = None,
        ridge: Any = None,
        gap: Any = None,
    ) -> None:
        self.shape, self.monotone, self.lipschitz, self.flexibility = shape, monotone, lipschitz, flexibility
        self.quantile, self.expectile, self.huber, self.covariates = quantile, expectile, huber, covariates
        self.height_min, self.height_max = height_min, height_max
        self.returns, self.ridge, self.gap = returns, ridge, gap

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Choose the flexibility, find the optimum under it, and have the kernel check that."""
        self.__dict__.pop("certificate_", None)  # a fit that fails must not leave the last one to answer for it
        tolerance, problem = read_tolerance(self.gap), self._problem(self._rows(X, y, sample_weight))
        rows = sorted_rows(problem)
        ordered = with_rows(problem, rows)
        self.flexibility_, self.validation_losses_ = self._flexibility(ordered)
        notes = _NOTE
        if self.flexibility_ is not None:
            bounds = StraightLine(ordered).bounds(self.flexibility_)
            problem, ordered = problem.replace(**bounds), ordered.replace(**bounds)
            notes += f" The bounds on the slopes are those of the flexibility {self.flexibility_:g}"
            notes += ", which cross-validation chose." if self.validation_losses_ else "."
        solution = restored(problem, rows, ordered, search(ordered, tolerance))
        certificate = confirmed(Certificate(problem, solution, notes=notes), self.gap)
        if certificate.outcome != "optimal":
            advice = "" if self.flexibility_ is None else "; try flexibility=None"
            raise InputError(f"no fit of this shape meets the bounds on the heights{advice}")
        self.certificate_ = certificate
        return self

    def predict(self, X: Any) -> Any:
        """The planes (4) or an isotonic fit's `value` at each row. `symcert.predict` has every rule, exactly."""
        check_is_fitted(self, "certificate_")
        names, given = list(getattr(self, "feature_names_in_", ())), names_of(X) or ()
        if names and sorted(names) == sorted(given):
            X = X[names]
        validate_data(self, X, dtype=float, reset=False)
        columns = _as_printed(X).columns
        return nearest_floats(rules(self.certificate_, [columns[k] for k in self._features]).point_values)

    def _rows(self, X: Any, y: Any, sample_weight: Any) -> list[Any]:
        """X, y and the weights as decimals, without the rows of weight zero."""
        _, responses = validate_data(self, X, y, dtype=float)
        weights = np.ones(len(responses), np.int64) if sample_weight is None else sample_weight
        sizes = check_array(weights, dtype=float, ensure_2d=False, input_name="sample_weight")
        if sizes.shape != responses.shape or (sizes < 0).any() or not sizes.any():
            raise InputError("expected a weight for each row, with none negative and not all zero", "sample_weight")
        parts = []
        for key, given in ("X", X), ("y", y), ("sample_weight", weights):
            with inside(key):
                parts.append(_as_printed(given)[np.flatnonzero(sizes)])
        return parts

    def _problem(self, rows: list[Any]) -> Regression | Isotonic:
        """What the parameters state, before any flexibility."""
        table, y, weights = rows
        with inside("covariates"):
            linear = self._covariates()
        shaped = [k for k in range(self.n_features_in_) if k not in linear]
        self._features = [*shaped, *linear]
        model: dict[str, Any] = {key: self._setting(key) for key in _NUMBERS}
        model["covariates"] = _selected(table, linear) if linear else None
        x = _selected(table, shaped)
        with inside("monotone"):
            ways = list(map(_direction, _each(self.monotone, x)))
        if self.shape is None:
            self._require_isotonic(ways)
            return Isotonic(x, y, weights, directions=ways if any(ways) else None, **model)
        with inside("lipschitz"):
            sizes = list(map(_number, _each(self.lipschitz, x)))
            if any(size is not None and size < 0 for size in sizes):
                raise InputError("it must not be negative")
        lows = [None if size is None else -size for size in sizes]
        model["slope_min"] = [0 if way == "increasing" else low for way, low in zip(ways, lows)]
        model["slope_max"] = [0 if way == "decreasing" else size for way, size in zip(ways, sizes)]
        model |= {"shape": self.shape, "returns": self.returns, "ridge": self._setting("ridge")}
        return Regression(x, y, weights, **model)

    def _setting(self, key: str) -> Fraction | None:
        with inside(key):
            return _number(getattr(self, key))

    def _covariates(self) -> list[int]:
        """The positions of the features that enter linearly."""
        if self.covariates is None:
            return []
        given = self.covariates if is_list(self.covariates) else [self.covariates]
        names, found = list(getattr(self, "feature_names_in_", ())), []
        for feature in given:
            if isinstance(feature, str) and feature not in names:
                raise InputError(unknown("feature", feature, names))
            place = names.index(feature) if isinstance(feature, str) else feature
            if isinstance(place, bool) or not isinstance(place, Integral) or not 0 <= int(place) < self.n_features_in_:
                raise InputError(f"expected the names of features, or positions from 0 to {self.n_features_in_ - 1}")
            found.append(int(place))
        if len(set(found)) < len(found) or len(found) == self.n_features_in_:
            raise InputError("name each once, and leave at least one feature for the shape")
        return found

    def _require_isotonic(self, ways: list[Any]) -> None:
        if any(ways) and not all(ways):
            raise InputError("with shape=None, every feature needs a direction", "monotone")
        for key in "lipschitz", "returns", "ridge", "flexibility":
            if (given := getattr(self, key)) is not None and not (key == "flexibility" and given == "auto"):
                raise InputError("it is about slopes, and a fit with shape=None has none", key)

    def _flexibility(self, ordered: Any) -> tuple[float | None, dict[float, float]]:
        """A ridge, or a Lipschitz bound on every feature, is the user's own choice of how to regularise."""
        given = self.flexibility
        if isinstance(given, Real) and not isinstance(given, bool) and 0 <= float(given) < math.inf:
            return float(given), {}
        if given is not None and not (isinstance(given, str) and given == "auto"):
            raise InputError("expected 'auto', None, or a number that is not negative", "flexibility")
        if given is None or self.shape is None or ordered.m < FEWEST:
            return None, {}
        if ordered.ridge != 0 or all(bound is not None for bound in (*ordered.slope_min, *ordered.slope_max)):
            return None, {}
        choice = choose(ordered)
        return choice.flexibility, choice.losses


def _as_printed(given: Any) -> Any:
    """The user's own values, and never the array that scikit-learn's checks return.

    Those drop masks, turn a missing date into a number, round fractions and long integers, and widen 0.1 in 32 bits
    to 0.10000000149011612.
    """
    return decimals(given if is_list(given) else np.asarray(given))


def _selected(table: Decimals, features: list[int]) -> Decimals:
    names = table.names and tuple(table.names[k] for k in features)
    return Decimals(tuple(table.columns[k] for k in features), 2, names, table.row_labels)


def _number(given: Any) -> Fraction | None:
    if given is None:
        return None
    if is_list(given) or not isinstance(number := decimals(given), Fraction):
        raise InputError("expected one number")
    return number


def _direction(given: Any) -> str | None:
    if given is not None and not isinstance(given, str):
        raise InputError(f"expected 'increasing', 'decreasing' or None, not {given!r}")
    return None if given is None else one_of(given, ("increasing", "decreasing"), "direction")


def _each(given: Any, x: Decimals) -> list[Any]:
    given, count = in_order_of(x.names, given), len(x.columns)
    if len(values := entries(given) if is_list(given) else [given] * count) != count:
        raise InputError(f"there are {len(values)} values for {count} features")
    return values
