"""Inputs that fuzzing found, and others built to be slow: each must end, with an answer or one of our errors."""

import pytest
from cases import MOTZKIN
from flint import fmpq

from symcert import InputError, SymcertError, Theorem, UndecidedError, read_table, transcript
from symcert.exact import limits, printing
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.signs import gram

NAMES = ("a", "b", "t")


def region(text):
    return Region(NAMES, Reader(NAMES).assumptions(text))


@pytest.mark.parametrize("text", ["a^21 <= t< b != 8"])
def test_a_point_is_found_without_a_long_search_for_a_contradiction(text):
    point = region(text).point()
    assert all(relation.holds(point) for relation in region(text).assumptions)


def test_the_search_for_a_contradiction_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "COMBINING", 100_000)
    with pytest.raises(UndecidedError):
        region(f"{MOTZKIN} + (t - a)^20 < 0, t < b + a").point()


def test_the_search_for_real_roots_stops_at_its_limit(monkeypatch):
    """Two roots of this polynomial of Mignotte's agree to 1,500 digits."""
    monkeypatch.setattr(limits, "ISOLATING", 1_000_000)
    with pytest.raises(UndecidedError, match="real roots"):
        region("a^100 == 2*(1e30*a - 1)^2").point()


def test_a_tower_of_powers_is_not_enclosed():
    with pytest.raises(SymcertError, match="exponential is past the limit"):
        Reader(functions=True).value("log(exp(exp(exp(9))) - 3)")


def test_a_long_name_still_leaves_room_for_its_formula():
    theorem = Theorem({"rows": ["r"]}, assume={"w" * 200: "w[r] > 1"}, show={"total": "sum(r, w[r]) > 0"})
    assert "w" * 200 in transcript(theorem).latex()


@pytest.mark.parametrize("written", ["t^366661^666666666666666666666666^t", "log(2^70*990000999901)"])
def test_a_long_number_under_a_function_is_read_back_in_the_same_form(written):
    reader = Reader(NAMES, functions=True)
    value = reader.value(written)
    assert reader.value(printing.text(value)) == value


@pytest.mark.parametrize(
    "written",
    [
        "6t^44^66666666^66^9966.6666666^66^96666$^66666666^66^9966.6666666666^66^9966.6666666^66^96666$^t",
        "t^21^6666^21^6666666667**6666341^6666^21^6666666667**66663^t",
    ],
)
def test_a_tower_of_powers_is_refused_before_it_is_too_long_to_print(written):
    with pytest.raises(InputError, match="2,000 others inside"):
        Reader(NAMES, functions=True).value(written)


def test_a_blank_line_is_no_header(tmp_path):
    (tmp_path / "t.csv").write_bytes(b"\r\0id,x,")
    with pytest.raises(InputError):
        read_table(tmp_path / "t.csv", header=True)["y"]


def test_squares_in_long_coordinates_count_as_more_work():
    """A search that kept reducing its bases ran for eight times the stated limit. The square is (c b)² = c² b²."""

    def work(c):
        effort, face = limits.Effort(10**12, "operations"), gram._Face(0, [{0: c}], [[{"b²": c**2}]])
        (square,) = gram._search([face], [], {"b²": c**2}, effort).squares
        assert square.weight * square.coordinates[0] ** 2 == c**2
        return effort.spent

    assert work(fmpq(2**64 + 1, 2**64)) > work(fmpq(1))
