"""Where a formula holds: the fewest relations that say so, and points inside and just beyond."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from math import prod

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.constants import roughly
from symcert.exact.region import Region
from symcert.exact.relations import Relation, domain, is_linear, strictly
from symcert.exact.roots import Root
from symcert.exact.satisfy import Point
from symcert.exact.values import ONE, Value, affine, names, sign
from symcert.model.certificate import Case

STEP = fmpq(1, 10**9)
"""How far to go beyond a wall, as a share of the way to it. A case that is thinner is found later, at more cost."""


def beyond_walls(region: Region, assume: Sequence[Relation]) -> Iterator[Point]:
    """A point just across each flat wall of a case, where the next case is likely to be one pivot away."""
    if not all(map(is_linear, (*region.assumptions, *assume))):
        return
    if (inside := _interior(region.where(*assume)).point()) is None:
        return
    for wall in assume:
        others = _interior(region.where(*(other for other in assume if other is not wall)))
        if (on := others.where(Relation(wall.value, "==")).point()) is not None:
            point = {name: on[name] + STEP * (on[name] - inside[name]) for name in on}
            if all(relation.holds(point) for relation in region.assumptions):
                yield point


def tightest(relations: Iterable[Relation]) -> list[Relation]:
    """The relations, with only the strongest of those that bound one parameter from one side."""
    bounds: dict[tuple[str, int], tuple[tuple[fmpq, bool], Relation]] = {}
    others = []
    for relation in relations:
        if relation.operator in ("==", "!=") or (line := affine(relation.value)) is None:
            others.append(relation)
            continue
        name, slope, root = line
        side = 1 if sign(slope) in relation.signs else -1  # whether it holds above the root or below it
        room = -side * root, 0 in relation.signs
        if (name, side) not in bounds or room < bounds[name, side][0]:
            bounds[name, side] = room, relation
    return [relation for _, relation in bounds.values()] + others


def reduced(region: Region, relation: Relation) -> Relation:
    """The relation on a polynomial, without the factors whose sign the region fixes."""
    constant, factors = relation.value.factors  # type: ignore[union-attr]
    fixed_sign, kept = sign(constant), list[Value]()
    for factor, power in factors.items():
        if len(factors) > 1 and region.proves(Relation(factor, ">")):
            continue
        if len(factors) > 1 and region.proves(Relation(factor, "<")):
            fixed_sign *= (-1) ** abs(power)
        elif power % 2:
            kept.append(factor)
        elif power > 0:  # an even power in the denominator is positive wherever the value is defined
            kept.append(factor * factor)
    value = prod(kept, start=ONE)
    if (line := affine(value)) is not None:  # so that it reads t <= 17/8; the slope of a factor is positive
        value = value / line[1]
    return Relation.among(value, frozenset(fixed_sign * allowed for allowed in relation.signs))


def essential(region: Region, relations: Iterable[Relation]) -> tuple[Relation, ...]:
    """Relations that say as much in the region, none of which is known to follow from the others."""
    kept: list[Relation] = []
    for relation in dict.fromkeys(relations):
        if not region.where(*kept).proves(relation):
            kept.append(relation)
            for old in kept[:-1]:
                if region.where(*(other for other in kept if other is not old)).proves(old):
                    kept.remove(old)
    return tuple(sorted(kept, key=lambda relation: "<" in str(relation)))  # lower bounds first


def without(whole: Region, piece: Region, relations: tuple[Relation, ...]) -> list[Region]:
    """Pieces that hold every point of a piece at which some relation is false: the first, or else the second, …"""
    if piece.where(*relations).is_empty():
        return [piece]
    pieces = (
        piece.where(*relations[:n], false.opposite())
        for n, relation in enumerate(relations)
        for false in (relation, *domain(relation.value))
    )
    own = len(whole.assumptions)
    return [whole.where(*essential(whole, part.assumptions[own:])) for part in pieces if not part.is_empty()]


def _interior(region: Region) -> Region:
    return Region(region.parameters, tuple(map(strictly, region.assumptions)))


def inner_point(region: Region) -> Point | None:
    """A point off the boundary if there is one, since a formula found there is likely to hold all round it."""
    with suppress(UndecidedError):
        if (point := _interior(region).point()) is not None:
            return point
    try:
        return region.point()
    except UndecidedError as error:
        rest = ", ".join(map(str, region.assumptions))
        raise UndecidedError(f"cannot tell whether a case is left where {rest}: {error}") from None


def _is_thin(region: Region, case: Case) -> bool:
    has_equality = any(relation.operator == "==" for relation in case.assume)
    return has_equality or region.where(*map(strictly, case.assume)).is_empty()


def _is_covered(region: Region, case: Case, others: list[Case]) -> bool:
    with suppress(UndecidedError):
        return region.where(*case.assume).uncovered([other.assume for other in others]) is None
    return False


def tidied(region: Region, cases: list[Case]) -> list[Case]:
    """Without the thin cases that their neighbours cover, and from left to right if there is one parameter."""
    for case in list(cases):
        if _is_thin(region, case) and _is_covered(region, case, [other for other in cases if other is not case]):
            cases.remove(case)
    if len(used := names(*(r.value for case in cases for r in case.assume))) != 1:
        return cases

    def place(case: Case) -> fmpq:
        inside = (inner_point(region.where(*case.assume)) or {})[min(used)]
        return inside.low if isinstance(inside, Root) else roughly(inside)

    return sorted(cases, key=place)
