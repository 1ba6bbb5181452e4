"""A claimed optimum with its witness: named parts, each of exact values. Nothing here has been checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from symcert.exact.column import Column, Index
from symcert.exact.relations import Relation, domain
from symcert.exact.values import RationalFunction, Value
from symcert.model.frozen import locked

type Keys = tuple[Index, ...]
"""Some rows of a family, such as the pairs keys[0][k] -> keys[1][k]. Points are counted from 0 here."""


class LeftOutError(Exception):
    """A solution was asked for a part that it leaves out."""


@dataclass(frozen=True, eq=False)
class Part:
    """One column, or one for each coordinate. Multipliers that are listed only where needed have `keys`."""

    columns: tuple[Column, ...]
    keys: Keys = ()

    @staticmethod
    def keyed(keys: Keys, amounts: Column) -> Part:
        return Part((amounts,), tuple(keys))

    def mapped(self, change: Callable[[Column], Column]) -> Part:
        return Part(tuple(map(change, self.columns)), self.keys)


@dataclass(frozen=True, eq=False)
class Solution:
    """The values of a form's blocks, the multipliers of its families, and what is claimed of them.

    >>> Solution.of(heights=Column([1, 2])).column("heights").values()
    [1, 2]
    """

    parts: Mapping[str, Part] = field(default_factory=dict)
    outcome: str = "optimal"
    loss: Value | None = None
    gap: Value | None = None
    """If it is stated, the claim is only that the optimum is better by at most this."""
    obligations: tuple[Relation, ...] = ()
    """Where it is defined as written, which simplifying may have removed from the values."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "parts", locked(dict(self.parts)))

    @staticmethod
    def of(**given: Any) -> Solution:
        return Solution().changed(**given)

    def changed(self, **given: Any) -> Solution:
        """With another `outcome`, `loss` or `gap`, or other parts: each a Part, a column, several, or None for none."""
        claimed = {key: given.pop(key) for key in ("outcome", "loss", "gap", "obligations") if key in given}
        parts = {name: part for name, part in self.parts.items() if name not in given}
        for name, part in given.items():
            if isinstance(part, Column):
                parts[name] = Part((part,))
            elif part is not None:
                parts[name] = part if isinstance(part, Part) else Part(tuple(part))
        return replace(self, parts=parts, **claimed)

    def __contains__(self, name: str) -> bool:
        return name in self.parts

    def part(self, name: str) -> Part:
        if name not in self.parts:
            raise LeftOutError(name)
        return self.parts[name]

    def column(self, name: str, coordinate: int = 0) -> Column:
        return self.part(name).columns[coordinate]

    def get(self, name: str) -> Column | None:
        return self.column(name) if name in self.parts else None

    def formulas(self) -> list[Value]:
        """Its values that are not rational numbers."""
        columns = [column for part in self.parts.values() for column in part.columns if column.symbolic]
        values = [*chain(*columns), self.loss, self.gap]
        return [value for value in values if isinstance(value, RationalFunction)]

    def domain(self) -> list[Relation]:
        """Where its values are defined, as they stand."""
        return list(dict.fromkeys(relation for value in self.formulas() for relation in domain(value)))
