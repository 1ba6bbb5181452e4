"""Bounds as a user gives them: one value or a list, in which an infinity or None is no bound."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from symcert.errors import InputError, inside
from symcert.exact.column import Array, Column
from symcert.exact.grammar import plain
from symcert.exact.labels import Labelled
from symcert.exact.lists import entries, is_list, is_sympy
from symcert.exact.reading import Reader
from symcert.exact.values import Value
from symcert.model.typed import untyped


@dataclass(frozen=True, eq=False)
class Limits:
    """`values` are bounds where they are `present`, and 0 elsewhere. `absent` spells no bound: "-inf" or "inf"."""

    values: Column
    present: Array
    absent: str
    is_single: bool

    def each(self) -> tuple[Value | None, ...]:
        return tuple(value if present else None for value, present in zip(self.values, self.present))

    def written(self) -> Any:
        """What reads back as the same: a column, or a list if some are absent."""
        return self.values if self.present.all() else [self.absent if v is None else v for v in self.each()]


def read_limits(reader: Reader, given: Any, key: str, count: int, noun: str) -> Limits:
    """`key` ends in min or max, and `noun` says what there are `count` of."""
    absent = "-inf" if key.endswith("min") else "inf"
    with inside(key):
        given = untyped(given)
        if isinstance(given, Column | Labelled):
            values = reader.column(given)
            present = np.ones(len(values), bool)
        else:
            items = entries(given) if is_list(given) else [given]
            present = np.array([item is not None and infinity(item) != absent for item in items], bool)
            values = reader.column(given if is_list(given) and present.all() else _with_zeros(items, present))
        if is_single := not is_list(given):
            values, present = values[np.zeros(count, np.intp)], present.repeat(count)
        if len(values) != count:
            raise InputError(f"there are {len(values)} bounds, but x has {count} {noun}")
    return Limits(values, present, absent, is_single)


def _with_zeros(items: list[Any], present: Array) -> list[Any]:
    return [item if kept else 0 for item, kept in zip(items, present)]


def read_pair(given: Any) -> list[Any]:
    """A variable's lower and upper bound, still to be read as values."""
    if not is_list(given) or len(pair := entries(given)) != 2:
        raise InputError("expected a lower and an upper bound, such as [0, inf]")
    return pair


def infinity(given: Any) -> str:
    """A spelling of ±∞ as `inf` or `-inf`, and something else for anything else."""
    if not isinstance(given, str | float | np.floating) and not (is_sympy(given) and given.is_infinite):
        return ""
    return plain(str(given)).lower().replace("oo", "inf").replace(".inf", "inf").removeprefix("+")
