"""Inputs that fuzzing found, and others built to be slow: each must end, with an answer or one of our errors."""

import pytest
from cases import MOTZKIN

from symcert import UndecidedError
from symcert.exact import limits
from symcert.exact.reading import Reader
from symcert.exact.region import Region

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
