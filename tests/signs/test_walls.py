"""Coverage by crossing walls. The cases are the orders of three numbers, or the quadrants of a box."""

from dataclasses import replace
from itertools import permutations

import pytest

from symcert.exact.reading import Reader
from symcert.exact.refutations import WitnessError
from symcert.exact.relations import Outside
from symcert.exact.walls import Crossing
from symcert.signs.crossing import walls


def relations(text):
    return tuple(Reader("abc").relations(text)) if text else ()


ORDERS = [relations(" <= ".join(order)) for order in permutations("abc")]
BOX = relations("-1 <= a <= 1 and -1 <= b < 1")
QUADRANTS = [relations(f"a {one} 0 and 2*b {other} 0 and a <= 1") for one in ("<=", ">=") for other in ("<=", ">=")]


@pytest.mark.parametrize(("region", "cases"), [((), ORDERS), (BOX, QUADRANTS)])
def test_all_the_cases_cover_and_no_fewer(region, cases):
    assert walls(region, cases).premises == {*region, *map(Outside, cases)}
    for k in range(len(cases)):
        assert walls(region, cases[:k] + cases[k + 1 :]) is None


def test_a_wall_that_is_not_the_regions_own_must_be_crossed():
    assert walls(relations("-1 <= b <= 1"), QUADRANTS) is None
    with pytest.raises(WitnessError, match="not known on the wall"):
        _ = replace(walls(BOX, QUADRANTS), region=relations("-1 <= b <= 1")).premises


def test_no_other_neighbour_is_accepted():
    right = walls((), ORDERS)
    first, *rest = right.crossings[0]
    for neighbour in {None, -1, *range(7)} - {first.neighbour}:
        for proofs in first.proofs, (), first.proofs * 2:
            crossings = ((Crossing(neighbour, proofs), *rest), *right.crossings[1:])
            with pytest.raises(WitnessError):
                _ = replace(right, crossings=crossings).premises


@pytest.mark.parametrize(
    ("cases", "inner", "fault"),
    [
        (["a < 0", "a > 0"], -1, "not polyhedra"),
        (["a^2 <= 0", "a^2 >= 0"], 0, "not polyhedra"),
        (["a <= 0", "a >= 0"], 0, "well inside"),
        (["a <= 0", "3*a <= 0"], -1, "same side"),
    ],
)
def test_what_the_argument_needs(cases, inner, fault):
    right = walls((), [relations("a <= 0"), relations("a >= 0")])
    wrong = replace(right, cases=tuple(map(relations, cases)), inner=(("a", Reader().value(inner)),))
    with pytest.raises(WitnessError, match=fault):
        _ = wrong.premises


@pytest.mark.parametrize("region", ["a^2 >= 1", "a != 1", "a == b"])
def test_the_region_must_be_convex_with_an_interior(region):
    right = walls((), [relations("a <= 0"), relations("a >= 0")])
    with pytest.raises(WitnessError, match="not polyhedra"):
        _ = replace(right, region=relations(region)).premises


def test_no_wall_goes_without_a_crossing():
    """Alone, a <= 0 does not cover the line."""
    right = walls((), [relations("a <= 0"), relations("a >= 0")])
    for crossings in (), ((),):
        with pytest.raises(WitnessError, match="no crossing"):
            _ = replace(right, cases=right.cases[:1], crossings=crossings).premises
