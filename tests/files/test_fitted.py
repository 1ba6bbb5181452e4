"""A table is written again with each fit beside its own row, in the table's own notation."""

import numpy as np
import pytest

from symcert import read_table
from symcert.exact.column import Column
from symcert.files.fitted import write_fitted
from symcert.files.roles import all_names, columns_among


def rewritten(folder, text, name="out.csv", **options):
    """With a fit of 1/2 and 2 for the two rows that are kept, and a slope for the second alone."""
    (folder / "t.csv").write_text(text)
    table = read_table(folder / "t.csv", ["x"], **options)
    floats = {"fitted": np.array([0.5, 2]), "slope": np.array([np.nan, -1.25])}
    write_fitted(folder / name, table, floats, Column([1, 4], [2]))
    return (folder / name).read_text().splitlines()


def test_a_dropped_row_gets_no_fit_and_only_formulas_get_an_apostrophe(tmp_path):
    lines = rewritten(tmp_path, "x,note\n-1.5,=A1\n,b\n3,c\n", drop_missing=True)
    assert lines == ["x,note,fitted,slope,fitted_exact", "-1.5,'=A1,0.5,,1/2", ",b,,,", "3,c,2,-1.25,2"]


@pytest.mark.parametrize(
    ("text", "name", "last"),
    [
        ("x;y\n1,5;0\n3;0\n", "out.csv", "3;0;2;-1,25;2"),
        ("x;y\n1.5;0\n3;0\n", "out.csv", "3;0;2;-1.25;2"),
        ("x\ty\n1,5\t0\n3\t0\n", "out.tsv", "3\t0\t2\t-1,25\t2"),
        ("x,y\n1.5,0\n3,0\n", "out.tsv", "3\t0\t2\t-1.25\t2"),
    ],
)
def test_the_separator_and_the_decimal_mark(text, name, last, tmp_path):
    assert rewritten(tmp_path, text, name)[-1] == last


def test_no_new_column_takes_the_name_of_an_old_one(tmp_path):
    header = rewritten(tmp_path, "x,slope,fitted_2\n1,0,0\n3,0,0\n")[0]
    assert header == "x,slope,fitted_2,fitted_3,slope_3,fitted_exact_3"


@pytest.mark.parametrize(("bound", "names"), [("1.5", []), ("-inf", []), ("floor", ["floor"])])
def test_a_bound_is_a_number_or_a_column(bound, names):
    assert all_names(columns_among({"x": ["1", "age"], "height_min": bound})) == ["1", "age", *names]
