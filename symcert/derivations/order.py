"""Relations between indices, such as i + 1 <= m. They are asked so often that shortest paths decide them first."""

from collections import defaultdict
from contextlib import suppress
from itertools import permutations, product
from math import inf

from symcert.errors import InputError
from symcert.exact.syntax import Call, Comparison, Tree
from symcert.kernel.theorems.goals import Goal
from symcert.model.theorems.terms import Position, position


class Order:
    """What the facts of an opened goal say of its fixed letters and the sizes of the ranges. The base "" is zero."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.scope = goal, goal.scope
        self.most: dict[tuple[str, str], float] = defaultdict(lambda: inf)
        """For bases a and b, the most that a − b can be."""
        self.bases = ["", *goal.fixed, *goal.scope.ranges]
        self.stated = [
            found
            for fact in goal.facts.values()
            if not fact.variables and not fact.conditions and (found := self._compared(fact.relation))
        ]
        for base in self.bases:
            self.most[base, base] = 0
            if base:
                self.most["", base] = -1
                self.most[base, self.scope.range_of(base) or base] = 0
        for lesser, operator, greater in self.stated:
            if operator != "!=":
                self._note(lesser.shifted(1) if operator == "<" else lesser, greater)
            if operator == "==":
                self._note(greater, lesser)
        for via, one, other in product(self.bases, repeat=3):
            self.most[one, other] = min(self.most[one, other], self.most[one, via] + self.most[via, other])
        self.clashes = [
            (one, other)
            for one, operator, other in self.stated
            if operator == "!=" and max(self._excess(one, other), self._excess(other, one)) <= 0
        ]
        """The positions that are said to differ, but must be equal."""
        self.is_impossible = bool(self.clashes) or any(self.most[base, base] < 0 for base in self.bases)

    def _note(self, lesser: Position, greater: Position) -> None:
        pair = lesser.base, greater.base
        self.most[pair] = min(self.most[pair], greater.offset - lesser.offset)

    def _compared(self, relation: Comparison) -> tuple[Position, str, Position] | None:
        """A relation between two positions, turned round if it has > or >=."""
        with suppress(InputError):
            left, right = position(relation.left), position(relation.right)
            if all(at.base in self.bases or self.scope.range_of(at.base) for at in (left, right)):
                turned = relation.operator.replace(">", "<")
                return (left, turned, right) if turned == relation.operator else (right, turned, left)
        return None

    def _excess(self, one: Position, other: Position) -> float:
        """The most by which one position can exceed another. A letter that is not fixed may be any member."""
        if one.base == other.base:
            return one.offset - other.offset
        top = one.base if one.base in self.bases else str(self.scope.range_of(one.base))
        bottom = other if other.base in self.bases else Position("", 1 + other.offset)
        return self.most[top, bottom.base] + one.offset - bottom.offset

    def decides(self, relation: Comparison) -> bool | None:
        """Whether a relation follows, if it is between two positions."""
        if (found := self._compared(relation)) is None:
            return None
        left, operator, right = found
        above, below = self._excess(left, right), self._excess(right, left)
        is_stated = found in self.stated or (right, operator, left) in self.stated
        return {
            "<": above < 0,
            "<=": above <= 0,
            "==": max(above, below) <= 0,
            "!=": min(above, below) < 0 or is_stated,
        }[operator]

    def following(self) -> list[Tree]:
        """For each stated i < j, the citation that gives i + 1 <= j."""
        found: list[Tree] = []
        for lesser, operator, greater in self.stated:
            if operator == "<" and (base := lesser.base or greater.base):
                found.append(Call(f"next {self.scope.range_of(base) or base}", (lesser.tree, greater.tree)))
        return found

    def equal(self) -> list[tuple[Position, Position]]:
        """Each fixed letter with every position that it must equal."""
        pairs = ((a, b) for a, b in permutations(self.bases, 2) if a in self.goal.fixed)
        return [
            (Position(a), Position(b, int(self.most[a, b]))) for a, b in pairs if self.most[a, b] == -self.most[b, a]
        ]
