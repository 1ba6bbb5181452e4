"""A column of dates is not one of fractions, and a column of fractions is not one of dates."""

from contextlib import nullcontext
from fractions import Fraction

import pytest
from cases import fractions

from symcert import InputError
from symcert.exact.lookalikes import as_saved
from symcert.exact.reading import Reader


def read(texts):
    return fractions(Reader().column(texts.split()))


@pytest.mark.parametrize("texts", ["11/23 12/23 1/24", "1/24 12/23", "03/15 4/15", "3/05", "2019/20 2020/21 2022"])
def test_dates_are_refused_again_once_a_saved_file_has_been_read(texts):
    with as_saved():
        assert read("12/23 1/24") == [Fraction(12, 23), Fraction(1, 24)]
    with pytest.raises(InputError, match="look like dates"):
        read(texts)


def test_days_from_the_first_of_the_year_to_the_last_are_refused():
    with pytest.raises(InputError, match="look like dates"):
        read("1/1 1/15 6/30 12/24 12/31")


@pytest.mark.parametrize(
    "texts", ["3/15 4/15", "12/23 5/24", "11/23 1/24", "12/23 1/24 13/24", "1/2023", "1/2000 3/2048", "2019 2020"]
)
def test_fractions_that_only_resemble_dates(texts):
    assert read(texts) == fractions(texts.split())


@pytest.mark.parametrize(
    ("texts", "saved"), [("2019/20 2020/21 2022", True), ("01/23 2/23", False), ("2/2024 3/2024", False)]
)
def test_only_fractions_in_lowest_terms_can_have_been_saved(texts, saved):
    with as_saved(), nullcontext() if saved else pytest.raises(InputError, match="look like dates"):
        assert read(texts) == fractions(texts.split())
