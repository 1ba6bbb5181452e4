"""Frames, lists and sympy expressions are read as their owners see them."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sympy

from symcert import InputError, Isotonic, Program, Regression, check, decimals, load, save, solve
from symcert.exact.reading import Reader

TENTHS = [Fraction(1, 10), Fraction(7, 10)]


@pytest.mark.parametrize(
    "series",
    [
        *(pd.Series([0.1, 0.7], dtype=dtype) for dtype in ["float16", "float32", "Float32", "Float64", object]),
        pd.Series([0.1, 0.7], dtype="float32").astype("category"),
        pl.Series("a", [0.1, 0.7], dtype=pl.Float32),
    ],
)
def test_floats_of_any_width_are_read_as_they_print(series):
    frame = pl.DataFrame if isinstance(series, pl.Series) else pd.DataFrame
    assert decimals(series) == TENTHS
    assert decimals(frame({"a": series, "b": [0.3, 2**53], "c": [2**60 + 1, 0]})) == [
        [TENTHS[0], Fraction(3, 10), 2**60 + 1],
        [TENTHS[1], 2**53, 0],
    ]


@pytest.mark.parametrize("kind", [list, np.array, pd.Series, pl.Series, lambda v: pd.Series(v, dtype="boolean")])
def test_booleans_are_0_and_1(kind):
    assert Reader().column(kind([True, False])).values() == list(map(int, decimals(kind([True, False])))) == [1, 0]


@pytest.mark.parametrize(
    "frame", [pd.DataFrame({"a": [1, 2], "b": pd.array([0.5, None], "Float32")}), pl.DataFrame({"b": [0.5, None]})]
)
def test_a_missing_value_is_named_by_its_column_and_row(frame):
    with pytest.raises(InputError, match=r"\[2\]: column 'b': a value is missing"):
        decimals(frame)


@pytest.mark.parametrize("dtype", [pl.Array(pl.Float32, 2), pl.List(pl.Float32)])
def test_rows_that_are_series_keep_the_width_of_their_floats(dtype):
    assert decimals(pl.Series([[0.1, 0.7], [0.7, 0.1]], dtype=dtype)) == [TENTHS, TENTHS[::-1]]


@pytest.mark.parametrize("series", [pl.Series([0.1, 0.7], dtype=pl.Float32), pd.Series([0.1, 0.7], dtype="float32")])
def test_bounds_keep_the_width_of_their_floats(series):
    best = solve(Program.from_arrays(None, [1, 1], lb=series, decimals=True))
    assert list(map(str, best.values.values())) == ["1/10", "7/10"]


@pytest.mark.parametrize("series", [pl.Series([1, None]), pd.Series([1, None], dtype=object)])
@pytest.mark.parametrize(
    "pose",
    [
        lambda series: Program.from_arrays(None, [1, 1], lb=series),
        lambda series: Program.from_arrays(None, [1, 1], G=[[-1, 0], [0, -1]], h=series),
        lambda series: Program(["x"], minimize="x", bounds={"x": series}),
        lambda series: Program(["x"], minimize="exp(x)", bounds={"x": series}),
        lambda series: Isotonic([0, 1], [0, 1], height_min=series),
        lambda series: Regression([[0, 0], [1, 2]], [0, 1], slope_max=series),
    ],
)
def test_a_null_among_bounds_is_missing_and_not_infinite(pose, series):
    with pytest.raises(InputError, match=r"\[2\]: a value is missing"):
        pose(series)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_a_frame_gives_its_values_and_never_its_labels(frame):
    assert solve(Program.from_arrays(None, [1], lb=frame([5]))).values == {"v1": 5}
    assert solve(Program.from_arrays(None, [-1], G=[[1]], h=frame([5]))).values == {"v1": 5}
    assert solve(Isotonic([1, 2], [0, 0], height_min=frame({"floor": [5, 6]}))).heights == [5, 6]
    with pytest.raises(InputError, match="expected one column, not 2"):
        Program.from_arrays(None, [1, 1], lb=frame(np.array([[5, 7], [6, 8]])))
    with pytest.raises(InputError, match="expected one column, not 2"):
        Program(["x"], minimize="x", bounds={"x": frame(np.array([[5, 6]]))})


def test_what_is_under_a_mask_is_not_read():
    x = np.ma.array([[0, 1], [2, -999]], mask=[[0, 0], [0, 1]])
    with pytest.raises(InputError, match=r"x\[2\].*a value is missing"):
        Isotonic(x, [0, 1])


def test_integers_wider_than_any_of_numpy():
    series = pl.Series([1, 2**100], dtype=pl.Int128)
    assert decimals(series) == [1, 2**100]
    assert Reader().column(series.to_frame()).values() == [1, 2**100]


def test_floats_in_sympy():
    u, v = sympy.symbols("u v")
    assert decimals(0.5 * u**2.0 + 1e-4) == u**2 / 2 + sympy.Rational(1, 10**4)
    assert decimals([u >= 0.1, sympy.Eq(0.25 * u, v), 0.7]) == [u >= TENTHS[0], sympy.Eq(u / 4, v), TENTHS[1]]
    assert decimals({"cap": u <= 0.7}) == {"cap": u <= TENTHS[1]}
    assert decimals([[0.1 * u, 1]]) == [[u / 10, 1]]
    assert decimals(sympy.Matrix([0.1 * u, 0.5])) == sympy.Matrix([u / 10, sympy.S.Half])


@pytest.mark.parametrize("text", ["18-24", "18 – 24", "0.5-1.5", "-5-0", "2019-20", "1/2/24", "31-12-23", "24/01/31"])
def test_a_date_or_a_range_is_not_arithmetic(text):
    for kind in list, pd.Series:
        with pytest.raises(InputError, match=r"x\[2\]: .*looks like a (date|range)"):
            Isotonic(kind(["1", text]), [0, 1])


@pytest.mark.parametrize("x", [["2019/20", "2020/21"], ["11/2023", "12/2023"], ["12/2023", "01/2024"]])
def test_a_column_of_seasons_or_months_is_not_one_of_fractions(x, run, tmp_path):
    with pytest.raises(InputError, match="look like dates"):
        Isotonic(x, [0, 1])
    (tmp_path / "p.yaml").write_text(f"symcert: 1\nproblem: {{kind: isotonic, x: {x}, y: [0, 1]}}")
    assert "look like dates" in run("solve p.yaml")[2]


@pytest.mark.parametrize("values", [["2019/20", "2020/21"], ["11/2023", "12/2023"], ["1/24", "12/23"]])
def test_saved_fractions_open_whatever_they_look_like(values, tmp_path):
    fractions = list(map(Fraction, values))
    save(solve(Isotonic(fractions, fractions), "fast"), tmp_path / "c.yaml")
    assert values[0] in (tmp_path / "c.yaml").read_text()
    assert check(load(tmp_path / "c.yaml")).proved


def test_arithmetic_still_is():
    assert list(decimals(["(18-24)", "3-1", "1-1/2", "24/19/2"])) == [-6, 2, Fraction(1, 2), Fraction(12, 19)]


def test_the_decimals_of_a_frame_give_their_columns_by_name():
    rows = decimals(pd.DataFrame({"dose": [0.1, 0.7], "age": [3, 4], "gain": [2.5, 1.5]}, index=["p", "q"]))
    assert rows["dose"] == TENTHS and rows[["age", "dose"]] == [[3, TENTHS[0]], [4, TENTHS[1]]]
    assert solve(Isotonic(rows[["dose"]], rows["gain"])).to_frame()["fitted"].to_dict() == {"p": 2, "q": 2}
    with pytest.raises(InputError, match="did you mean 'dose'"):
        rows["doze"]


def test_a_name_that_two_columns_have_gives_neither():
    with pytest.raises(InputError, match="several columns"):
        decimals(pd.DataFrame([[0.5, 1.5]], columns=["a", "a"]))["a"]


def test_some_rows_of_decimals_keep_their_labels():
    assert list(decimals(pd.Series([0.5, 1.5, 2.5], ["p", "q", "r"]))[1:].row_labels) == ["q", "r"]
    assert list(decimals([0.5, 1.0, 2.0])[1:]) == [1, 2]
