"""The set of parameter values that some assumptions allow. Without parameters it is a single point."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.refutations import Cells, Refutation
from symcert.exact.relations import Outside, Premise, Relation
from symcert.exact.satisfy import NO_HINTS, Hints, Point, satisfy
from symcert.exact.values import ZERO, Value, affine, sign


@dataclass(frozen=True)
class Region:
    parameters: tuple[str, ...] = ()
    assumptions: tuple[Relation, ...] = ()
    hints: Hints = NO_HINTS

    def where(self, *relations: Relation) -> Region:
        return replace(self, assumptions=(*self.assumptions, *relations))

    def knowing(self, summands: Sequence[Value]) -> Region:
        """The same set, with a hint for the search: the terms of a sum, of which none should be negative."""
        return replace(self, hints=self.hints._replace(sums=(*self.hints.sums, tuple(summands))))

    def tight_at(self, anchor: Mapping[str, Value]) -> Region:
        """The same set, with a hint for the search: where the inequality in question should be an equality."""
        return replace(self, hints=self.hints._replace(anchor=tuple(anchor.items())))

    def in_haste(self) -> Region:
        """The same set, for questions that may as well stay undecided: the search gives up ten times sooner."""
        return replace(self, hints=self.hints._replace(haste=10))

    def settle(self, *premises: Premise) -> Point | Refutation:
        """A point of the region that meets further premises, or a checked proof that there is none.

        Raises UndecidedError if it cannot tell, as do the next three methods.
        """
        if len(premises) == 1 and isinstance(premises[0], Relation) and self._is_beyond_the_ends(premises[0]):
            return Cells((*self.assumptions, *premises))
        try:
            found = satisfy((*self.assumptions, *premises), self.hints)
        except RecursionError:  # as when a thousand cases are cut out, each from what the last one left
            raise UndecidedError("its cases are nested past Python's limit on recursion") from None
        return found if isinstance(found, Refutation) else {name: found.get(name, ZERO) for name in self.parameters}

    def _is_beyond_the_ends(self, relation: Relation) -> bool:
        """Whether it gives a (t − r) the wrong sign, where the region is an interval of t on one side of r.

        That is nearly every question about a family in one parameter, and it takes no search.
        """
        if self._interval is None or (line := affine(relation.value)) is None:
            return False
        (name, slope, root), (own_name, low, high) = line, self._interval
        if name == own_name and low is not None and root < low:
            return sign(slope) not in relation.signs
        if name == own_name and high is not None and root > high:
            return -sign(slope) not in relation.signs
        return False

    @cached_property
    def _interval(self) -> tuple[str, fmpq | None, fmpq | None] | None:
        """If all the assumptions are affine in one name: that, and any lower and upper bound which they put on it."""
        used, lows, highs = set(), [], []
        for assumption in self.assumptions:
            if (line := affine(assumption.value)) is None:
                return None
            name, slope, root = line
            used.add(name)
            if -sign(slope) not in assumption.signs:  # it is false wherever t < root
                lows.append(root)
            if sign(slope) not in assumption.signs:
                highs.append(root)
        return (used.pop(), max(lows, default=None), min(highs, default=None)) if len(used) == 1 else None

    def point(self) -> Point | None:
        """A point of the region, or None if it is empty."""
        return _point(self.settle())

    def counterexample(self, relation: Relation) -> Point | None:
        """A point of the region where the opposite relation holds, or None."""
        if isinstance(relation.value, fmpq) and relation.holds({}):
            return None
        return _point(self.settle(relation.opposite()))

    def uncovered(self, cases: Sequence[Sequence[Relation]]) -> Point | None:
        """A point of the region at which no case has all its relations true, or None if the cases cover it."""
        return _point(self.settle(*(Outside(tuple(case)) for case in cases)))

    def proves(self, relation: Relation) -> bool:
        """True only if the relation holds at every point of the region where its value is defined."""
        with suppress(UndecidedError):
            return self.counterexample(relation) is None
        return False

    def is_empty(self) -> bool:
        """True only if no point meets the assumptions."""
        with suppress(UndecidedError):
            return self.point() is None
        return False


def _point(found: Point | Refutation) -> Point | None:
    return None if isinstance(found, Refutation) else found


def describe(point: Point) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())
