"""Lists and arrays are taken apart into columns without the loss of any entry."""

import numpy as np
import pytest
from cases import fractions

from symcert import InputError, Isotonic
from symcert.exact.reading import Reader
from symcert.exact.values import symbol


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([0, 1], np.array([[1, 2], [3, 4]]), "one column, not 2"),
        ([[0, 1], [2]], [0, 1], "1 coordinates, but the first has 2"),
        ([[0], [1, 2]], [0, 1], "2 coordinates, but the first has 1"),
        ([[], []], [0, 1], "at least one coordinate"),
    ],
)
def test_no_coordinate_is_dropped(x, y, message):
    with pytest.raises(InputError, match=message):
        Isotonic(x, y)


@pytest.mark.parametrize("length", range(17, 22))
def test_numerals_on_either_side_of_a_machine_integer(length):
    nines = "9" * length
    texts = [nines, f"-{nines}", f"1/{nines}", f"{nines}/7", f"9.{nines[1:]}", f"-0.000{nines}", f"{nines}.5"]
    assert fractions(Reader().column(texts)) == fractions(texts)
    assert [fractions(Reader().column([text]))[0] for text in texts] == fractions(texts)


def test_numerals_among_formulas():
    t = symbol("t")
    column = Reader(["t"]).column(["1/2", "t", "0.25", "t/3", "t/3"])
    assert [12 * value for value in column] == [6, 12 * t, 3, 4 * t, 4 * t]
    assert (column * column).values()[1] == t * t
