"""A proof that closed polyhedra cover a convex region: whoever leaves one of them through a wall is inside another.

Suppose that some open part of the region were uncovered, and walk there in a straight line from near a point that is
strictly inside a case. Almost every such line meets no two distinct hyperplanes at one point. Its last covered point z
is on a wall of some case, through which the line leaves. Each relation of that wall's neighbour either is the same
wall seen from the other side, or holds at z and lies in another hyperplane, and so holds strictly. So the line goes on
inside the neighbour, which is absurd. The cases are closed, so they cover the region's boundary too.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from flint import fmpq

from symcert.exact.refutations import Premises, Refutation, require, unmet
from symcert.exact.relations import Outside, Premise, Relation, is_linear, strictly
from symcert.exact.values import Value, terms

type Relations = tuple[Relation, ...]


@dataclass(frozen=True)
class Crossing:
    """The case beyond a wall, and a proof of each of its `other_relations` on the wall.

    If the wall does not meet the region's interior, there is no neighbour, and the one proof shows that.
    """

    neighbour: int | None
    proofs: tuple[Refutation, ...]


@dataclass(frozen=True)
class Walls(Refutation):
    """`inner` is strictly inside the region and the first case. Each relation of each case has a crossing."""

    region: Relations
    cases: tuple[Relations, ...]
    inner: tuple[tuple[str, fmpq], ...]
    crossings: tuple[tuple[Crossing, ...], ...]

    def _check(self) -> Iterable[Premise]:
        require(are_polyhedra(self.region, self.cases), "the region and the cases are not polyhedra")
        point: Mapping[str, Value] = dict(self.inner)
        require(all(strictly(one).holds(point) for one in (*self.region, *self.cases[0])), "no point is well inside")
        require([*map(len, self.cases)] == [*map(len, self.crossings)], "a wall has no crossing")
        for case, crossings in zip(self.cases, self.crossings):
            for wall, crossing in zip(case, crossings):
                self._check_crossing(wall, on_wall(self.region, case, wall), crossing)
        return *self.region, *map(Outside, self.cases)

    def _check_crossing(self, wall: Relation, known: Relations, crossing: Crossing) -> None:
        denials: list[Relations] = [()]
        if crossing.neighbour is not None:
            require(0 <= crossing.neighbour < len(self.cases), "there is no such case")
            others = other_relations(self.cases[crossing.neighbour], wall)
            require(half_space(wall) not in map(half_space, others), "the neighbour is on the same side of the wall")
            denials = [(relation.opposite(),) for relation in others]
        require(len(denials) == len(crossing.proofs), "a relation of the neighbour has no proof")
        for denial, proof in zip(denials, crossing.proofs):
            used: Premises = proof.premises
            require(not unmet(used, (*known, *denial)), "a proof rests on something that is not known on the wall")


def are_polyhedra(region: Relations, cases: Iterable[Relations]) -> bool:
    """Whether the region is convex, and there are cases, which are all closed."""
    closed = [all(is_linear(wall) and wall.operator in ("<=", ">=") for wall in case) for case in cases]
    return bool(closed) and all(closed) and all(is_linear(one) and one.operator != "==" for one in region)


def on_wall(region: Relations, case: Relations, wall: Relation) -> Relations:
    return *map(strictly, region), *case, Relation(wall.value, "==")


def other_relations(neighbour: Relations, wall: Relation) -> list[Relation]:
    """Those that are not the wall itself, seen from the other side."""
    return [relation for relation in neighbour if half_space(relation) != -half_space(wall)]


def half_space(inequality: Relation) -> Value:
    """The value that is not negative where a linear inequality holds, scaled so that equal sets have equal values."""
    largest = max(map(abs, terms(inequality.value).values()))
    return inequality.value * sum(inequality.signs) / largest
