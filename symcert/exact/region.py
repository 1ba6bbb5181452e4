"""The set of parameter values that some assumptions allow. Without parameters it is a single point."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symcert.errors import UndecidedError
from symcert.exact import limits, roots
from symcert.exact.relations import Relation
from symcert.exact.satisfy import Point, satisfy
from symcert.exact.values import ZERO, RationalFunction, Value, denominator, names


@dataclass(frozen=True)
class Region:
    parameters: tuple[str, ...] = ()
    assumptions: tuple[Relation, ...] = ()

    def where(self, *relations: Relation) -> Region:
        return replace(self, assumptions=(*self.assumptions, *relations))

    def point(self) -> Point | None:
        """A point of the region, or None if it is empty. Raises UndecidedError if it cannot tell."""
        found = satisfy(self.assumptions)
        return None if found is None else {name: found.get(name, ZERO) for name in self.parameters}

    def counterexample(self, relation: Relation) -> Point | None:
        """A point of the region where the opposite relation holds, or None. Raises UndecidedError if it cannot tell."""
        if not isinstance(relation.value, RationalFunction) and relation.holds({}):
            return None
        return self.where(relation.opposite()).point()

    def proves(self, relation: Relation) -> bool:
        """True only if the relation holds at every point of the region where its value is defined."""
        with suppress(UndecidedError):
            return self.counterexample(relation) is None
        return False

    def knowing(self, summands: Sequence[Value]) -> Region:
        """The same set, with the sign of a sum among its assumptions if each summand is shown not to be negative."""
        total = sum(summands, ZERO)
        defined = all(self.proves(Relation(denominator(summand), "!=")) for summand in summands)
        if not defined or not all(self.proves(Relation(summand, ">=")) for summand in summands):
            return self
        return self.where(Relation(total, ">" if any(self.proves(Relation(s, ">")) for s in summands) else ">="))

    def uncovered(self, cases: Sequence[Sequence[Relation]]) -> Point | None:
        """A point of the region at which no case has all its relations true, or None if the cases cover it."""
        values = [relation.value for case in (self.assumptions, *cases) for relation in case]
        if len(used := names(*values)) <= 1:
            for sample in roots.samples(values):
                inside = (all(roots.holds(r, sample) for r in case) for case in (self.assumptions, *cases))
                if next(inside) and not any(inside):
                    return {name: sample if name in used else ZERO for name in self.parameters}
            return None
        pending = [(self, 0)]
        for _ in range(limits.PIECES):
            if not pending:
                return None
            left, k = pending.pop()
            if k < len(cases):
                pending += [(piece, k + 1) for piece in left.without(cases[k])]
            elif (point := left.point()) is not None:
                return point
        raise UndecidedError(f"the cases cut the region into over {limits.PIECES:,} pieces")

    def without(self, relations: Sequence[Relation]) -> list[Region]:
        """Pieces that hold every point at which some relation is false: the first, or else the second, and so on."""
        if self.where(*relations).is_empty():
            return [self]
        pieces = (
            self.where(*relations[:n], false)
            for n, relation in enumerate(relations)
            for false in (relation.opposite(), Relation(denominator(relation.value), "=="))
        )
        return [piece for piece in pieces if not piece.is_empty()]

    def is_empty(self) -> bool:
        """True only if no point meets the assumptions."""
        with suppress(UndecidedError):
            return self.point() is None
        return False


def describe(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())
