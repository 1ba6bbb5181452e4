"""The scikit-learn estimator."""

import importlib
import sys
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from sympy import Rational

import symcert
from symcert.sklearn import ShapeRegressor


@parametrize_with_checks([ShapeRegressor(flexibility=None)])
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("masked", ["X", "y", "sample_weight"])
def test_what_is_under_a_mask_is_not_fitted(masked):
    given = {"X": np.arange(4)[:, None], "y": np.array([3, 1, -999, 2]), "sample_weight": np.ones(4)}
    given[masked] = np.ma.array(given[masked], mask=[0, 0, 1, 0])
    with pytest.raises(symcert.InputError, match=rf"{masked}\[3\]: a value is missing"):
        ShapeRegressor().fit(**given)


@pytest.mark.parametrize(
    "given",
    [
        {"X": list(np.ma.array([[1], [-999], [3]], mask=[[0], [1], [0]]))},
        {"X": np.array([["2020-01-01"], ["NaT"], ["2020-01-03"]], "M8[D]")},
        {"X": np.array([[1], ["NaT"], [3]], "m8[D]")},
        {"y": np.array([1, "NaT", 3], "m8[D]")},
    ],
)
def test_a_missing_value_is_never_fitted_as_a_number(given):
    with pytest.raises(symcert.InputError):
        ShapeRegressor().fit(**{"X": [[1], [2], [3]], "y": [1, 0, 2]} | given)


@pytest.mark.parametrize("lipschitz", [[[1]], {"a": 1}])
def test_a_lipschitz_bound_is_one_number_for_each_feature(lipschitz):
    with pytest.raises(symcert.InputError, match="lipschitz: expected one number"):
        ShapeRegressor(lipschitz=lipschitz).fit([[1], [2], [3]], [1, 0, 2])


def test_each_entry_of_a_list_keeps_its_own_value():
    model = ShapeRegressor().fit([np.float32([0.1]), [Fraction(1, 3)], [2**60 + 1]], [0.5, 0, 2**60 + 1])
    problem = model.certificate_.problem
    assert list(map(str, problem.x[0])) == ["1/10", "1/3", str(2**60 + 1)] and problem.y[2] == 2**60 + 1


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_floats_are_decimals_and_points_keep_their_order(dtype):
    x = np.array([[0.3], [0.0], [7.0], [0.1]], dtype)
    model = ShapeRegressor().fit(x, [0, 0, 9, 2], sample_weight=[1, 1, 0, 2])
    assert model.certificate_.heights == [Rational(k, 19) for k in (12, 24, 20)]
    assert symcert.check(model.certificate_).proved
    assert "decimals that they print as" in model.certificate_.notes
    assert model.predict(np.array([[0.2]], dtype)).tolist() == [16 / 19]


@pytest.mark.parametrize(
    ("options", "heights"),
    [
        ({"shape": "concave"}, [0, 3, 0]),
        ({}, [1, 1, 1]),
        ({"shape": "concave", "monotone": "increasing"}, [0, 1.5, 1.5]),
        ({"shape": "concave", "monotone": ["decreasing"]}, [1.5, 1.5, 0]),
        ({"shape": "concave", "lipschitz": 1.5}, [0.5, 2, 0.5]),
        ({"shape": "concave", "monotone": "increasing", "lipschitz": [0]}, [1, 1, 1]),
    ],
)
def test_options(options, heights):
    x = [[0], [1], [2]]
    assert ShapeRegressor(**options).fit(x, [0, 3, 0]).predict(x).tolist() == heights


@pytest.mark.parametrize(
    "options",
    [
        *({"shape": "round"}, {"monotone": "up"}, {"monotone": [None] * 2}, {"lipschitz": -1}, {"lipschitz": "x"}),
        *({"flexibility": value} for value in (-1, "some", True, np.nan)),
        *({"covariates": value} for value in (0, [1], "z")),
        *({"quantile": 2}, {"height_min": [0, 0]}, {"gap": -1}, {"ridge": 1, "shape": None}),
    ],
)
def test_bad_options(options):
    with pytest.raises(symcert.InputError, match=next(iter(options))):
        ShapeRegressor(**options).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_cross_validation_picks_the_true_shape(frame):
    a, b, noise = np.random.default_rng(0).uniform(-1, 1, (3, 45))
    pipeline = make_pipeline(StandardScaler(), ShapeRegressor(lipschitz=2))
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, {"shaperegressor__shape": ["concave", "convex"]}, cv=folds, error_score="raise")
    search.fit(frame({"a": a, "b": b}), a**2 + b**2 + noise / 20)
    assert search.best_params_ == {"shaperegressor__shape": "convex"}
    assert search.best_score_ > 0.5
    model = ShapeRegressor().fit(frame({"a": [0, 1], "b": [0.5, 0.1]}), [1, 2])
    assert (list(model.feature_names_in_), model.certificate_.heights) == (["a", "b"], [1, 2])


def test_without_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.utils.validation", None)
    monkeypatch.delitem(sys.modules, "symcert.sklearn")
    with pytest.raises(ImportError, match=r"pip install '\.\[sklearn\]'"):
        importlib.import_module("symcert.sklearn")


def test_a_frame_is_read_column_by_column_and_matched_by_name():
    x = pd.DataFrame({"a": np.float32([0.1, 0.2, 0.7]), "b": pd.array([0.3, 0.1, 0.7], dtype="Float32"), "c": 0.5})
    model = ShapeRegressor().fit(x, pd.Series([0.1, 0.2, 0.3], dtype="Float32"))
    problem = model.certificate_.problem
    assert [str(column[0]) for column in (*problem.x, problem.y)] == ["1/10", "3/10", "1/2", "1/10"]
    assert model.predict(x[["c", "b", "a"]]).tolist() == [0.1, 0.2, 0.3]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(x.rename(columns={"a": "z"}))


def bowl(m=40, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(m, 2)).round(2)
    return x, ((x**2).sum(axis=1) + random.normal(size=m)).round(2)


def test_the_default_is_tamer_than_the_plain_fit_and_keeps_the_shape():
    """Two close points on the edge differ by ordinary noise, and the plain fit must follow that slope of 200."""
    (x, y), (at, _) = bowl(), bowl(400, seed=1)
    x, y = np.vstack([x, [[2.5, 0], [2.51, 0]]]), np.append(y, [6.3, 8.3])
    default, plain = (ShapeRegressor(**options).fit(x, y) for options in ({}, {"flexibility": None}))
    assert plain.predict([[3, 0]]) > 50
    assert default.predict([[3, 0]]) == pytest.approx(9, abs=3)
    assert symcert.check(default.certificate_).proved
    assert f"flexibility {default.flexibility_:g}, which cross-validation chose" in default.certificate_.notes
    assert (plain.flexibility_, plain.certificate_.problem.bounded) == (None, False)
    a, b = 10 * at[:200], 10 * at[200:]
    assert (default.predict(a) + default.predict(b) - 2 * default.predict((a + b) / 2) > -1e-9).all()


def test_a_weight_is_a_repeat_and_the_order_of_rows_is_nothing():
    (x, y), weights = bowl(15), np.arange(15) % 3
    rows = np.random.default_rng(2).permutation(np.repeat(np.arange(15), weights))
    weighted, repeated = ShapeRegressor().fit(x, y, weights), ShapeRegressor().fit(x[rows], y[rows])
    assert weighted.validation_losses_ == pytest.approx(repeated.validation_losses_)
    assert weighted.predict(x).tolist() == repeated.predict(x).tolist()


@pytest.mark.parametrize("shape", ["convex", "concave"])
def test_no_flexibility_is_the_straight_line(shape):
    (x, y), weights = bowl(), np.arange(1, 41)
    design = np.column_stack([x, np.ones(40)])
    line = design @ np.linalg.lstsq(design * weights[:, None] ** 0.5, y * weights**0.5)[0]
    assert ShapeRegressor(shape, flexibility=0).fit(x, y, weights).predict(x) == pytest.approx(line, abs=1e-3)


def test_a_flexibility_bounds_the_slopes_about_the_line():
    """The line through (−1, 0), (1, 6) has the slope 3, and sd(y) / sd(x) is 3 too."""
    problem = ShapeRegressor(monotone="increasing", flexibility=2).fit([[-1], [1]], [0, 6]).certificate_.problem
    assert (problem.slope_min, problem.slope_max) == ((0,), (9,))


@pytest.mark.parametrize(
    "options",
    [
        {"quantile": 0.8},
        {"expectile": 0.2, "height_min": 1.5, "flexibility": 1},
        {"huber": 0.5, "covariates": 1},
        {"returns": "constant", "flexibility": 1},
        {"ridge": 0.1},
        {"shape": None, "quantile": 0.5, "covariates": [0]},
    ],
)
def test_the_models(options):
    x, y = bowl(12)
    model = ShapeRegressor(**options).fit(x, y)
    stated = model.certificate_.problem.fields()
    assert symcert.check(model.certificate_).proved
    assert options.keys() - {"shape", "flexibility"} <= stated.keys()
    assert model.predict(x) == pytest.approx(model.certificate_.to_frame()["fitted"])


def test_a_scaled_grid_is_bounded_on_its_own_rows_and_fits_like_the_grid(monkeypatch):
    monkeypatch.setattr("symcert.solvers.planes.heights.Heights.wider", None)  # doubles must do
    random = np.random.default_rng(3)
    x = np.column_stack(np.divmod(np.sort(random.choice(169, 150, replace=False)), 13)) * 15 / 100
    y, scaled = (
        ((x - 1) ** 2).sum(axis=1).round(2) + random.integers(-5, 6, 150) / 10,
        StandardScaler().fit_transform(x),
    )
    raw, near = (ShapeRegressor(flexibility=None, gap=gap).fit(t, y) for t, gap in ((x, None), (scaled, 1e-9)))
    assert symcert.check(raw.certificate_).status == "proved"
    assert symcert.check(near.certificate_).status == "bounded"
    assert near.certificate_.problem.x[0].values() == symcert.decimals(scaled).columns[0].values()
    assert near.predict(scaled) == pytest.approx(raw.predict(x), abs=1e-3)


def test_unrounded_features_are_fitted_exactly_by_default():
    x = np.random.default_rng(0).normal(size=(51, 2))
    model = ShapeRegressor(flexibility=None).fit(x, np.arange(51) % 3 + (x**2).sum(axis=1).round())
    assert symcert.check(model.certificate_).proved


def test_a_gap():
    x, y = bowl()
    near, exact = (ShapeRegressor(flexibility=1, gap=gap).fit(x / 3, y) for gap in (1e-6, None))
    assert symcert.check(near.certificate_, gap=1e-6).status == "bounded"
    assert near.predict(x / 3) == pytest.approx(exact.predict(x / 3), abs=0.02)


@pytest.mark.parametrize("monotone", [None, "decreasing"])
def test_the_isotonic_fit_is_that_of_scikit_learn(monotone):
    (x, y), at = bowl(), np.linspace(-4, 4, 33)
    theirs = IsotonicRegression(increasing=not monotone, out_of_bounds="clip").fit(x[:, 0], y).predict(at)
    assert ShapeRegressor(None, monotone).fit(x[:, :1], y).predict(at[:, None]) == pytest.approx(theirs)


@pytest.mark.parametrize("shape", [None, "convex"])
@pytest.mark.parametrize("monotone", [False, True, 0, "", [False]])
def test_only_a_direction_or_none_is_monotone(shape, monotone):
    with pytest.raises(symcert.InputError, match="monotone"):
        ShapeRegressor(shape, monotone).fit([[1], [2], [3]], [3, 2, 1])


def test_a_series_of_options_is_matched_by_name():
    x, y = pd.DataFrame({"a": [0, 1, 0], "z": [0, 0, 0], "b": [0, 0, 1]}), [0, 1, -1]
    options = {"monotone": pd.Series({"b": "decreasing", "a": "increasing"}), "covariates": "z"}
    problem = ShapeRegressor(lipschitz=pd.Series({"b": 2, "a": 3}), **options).fit(x, y).certificate_.problem
    assert (problem.slope_min, problem.slope_max) == ((0, -2), (3, 0))
    assert ShapeRegressor(None, **options).fit(x, y).predict(x).tolist() == y
    with pytest.raises(symcert.InputError, match="labelled b, a"):
        ShapeRegressor(**options).fit(x.rename(columns={"a": "c"}), y)


DOSES = np.array([0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100])


@pytest.mark.parametrize(
    ("x", "curve"),
    [
        (np.tile(DOSES, 3), lambda x: 100 * x / (x + 0.3)),
        (np.logspace(-3, 3, 25), np.log),
        (np.linspace(0.02, 5, 30), lambda x: -1 / x),
    ],
)
def test_the_default_follows_a_sharp_turn(x, curve):
    model = ShapeRegressor("concave", "increasing").fit(x[:, None], curve(x).round(1))
    assert model.predict(x[:, None]) == pytest.approx(curve(x), abs=0.1)
