"""How the parts of a solution are written: as lists, as rows, or as mappings by name, point or pair."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np

from symcert.errors import InputError, counted, inside, quoted, unknown
from symcert.exact.column import Array, Column, Index
from symcert.exact.grammar import plain
from symcert.exact.reading import Reader
from symcert.exact.values import ZERO, Value
from symcert.model.keys import require_keys
from symcert.model.linear import spread
from symcert.model.pairs import Pairs
from symcert.model.solution import Part
from symcert.model.typed import untyped

type Show = Callable[[Column], list[Any]]
"""A column's values as text, or in sympy."""

_PAIR = re.compile(r"[(\[]?\s*([0-9]{1,15})\s*(?:->|,)\s*([0-9]{1,15})\s*[)\]]?")


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout(ABC):
    symbols: tuple[str, ...] = ()
    """Other keys under which people write this part."""

    @abstractmethod
    def read(self, reader: Reader, given: Any) -> Part: ...

    @abstractmethod
    def require(self, name: str, part: Part) -> None:
        """Refuse a part of the wrong shape."""

    @abstractmethod
    def written(self, part: Part, show: Show) -> Any:
        """The way back from `read`."""

    @abstractmethod
    def entry(self, part: Part, indices: tuple[str, ...]) -> Value:
        """The value that a claim names by these indices."""


@dataclass(frozen=True, eq=False)
class InOrder(Layout):
    """A value for each of `count` things, or a list of `width` values for each."""

    count: int
    noun: str
    width: int = 1
    hint: str = ""

    def read(self, reader: Reader, given: Any) -> Part:
        return Part(reader.coordinates(untyped(given)))

    def require(self, name: str, part: Part) -> None:
        for column in part.columns:
            if len(column) != self.count:
                raise InputError(f"there are {len(column)} {name} for {counted(self.count, self.noun)}{self.hint}")
        if len(part.columns) != self.width:
            raise InputError(f"each of these needs {counted(self.width, 'coordinate')}, not {len(part.columns)}")

    def written(self, part: Part, show: Show) -> Any:
        columns = [show(column) for column in part.columns]
        return columns[0] if len(columns) == 1 else [list(row) for row in zip(*columns)]

    def entry(self, part: Part, indices: tuple[str, ...]) -> Value:
        if self.width == 1 and len(indices) == 1:
            indices = (*indices, "1")
        example = f"a {self.noun}, as in [2]," if self.width == 1 else f"a {self.noun} and a coordinate, as in [2][1],"
        number, coordinate = require_count(indices, 2, example)
        column = part.columns[number_among(coordinate, self.width, "coordinate") - 1]
        return column[number_among(number, self.count, self.noun) - 1]


@dataclass(frozen=True, eq=False)
class ByName(Layout):
    """A value for each of some names, kept in their order. One left out is zero, unless all are `required`."""

    names: tuple[str, ...]
    noun: str
    required: bool = False

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: k for k, name in enumerate(self.names)}

    def read(self, reader: Reader, given: Any) -> Part:
        found = _renamed(given, str, "{name: 1/3}")
        require_keys(found, self.names, self.names if self.required else ())
        return Part((_column(reader, self.names, [found.get(name, "0") for name in self.names]),))

    def require(self, name: str, part: Part) -> None:
        InOrder(len(self.names), self.noun).require(name, part)

    def written(self, part: Part, show: Show) -> Any:
        return dict(zip(self.names, show(part.columns[0])))

    def entry(self, part: Part, indices: tuple[str, ...]) -> Value:
        (name,) = require_count(indices, 1, "a name in brackets")
        if name not in self.numbers:
            raise InputError(unknown("name", name, list(self.names)))
        return part.columns[0][self.numbers[name]]


@dataclass(frozen=True, eq=False)
class ByMiddle(Layout):
    """A value for some inner points of a `line`. It is kept as one for every point, with zero for those left out."""

    line: Index

    def read(self, reader: Reader, given: Any) -> Part:
        found = _renamed(given, lambda key: number_among(key, len(self.line), "point"), "{2: 1/3}")
        amounts = _column(reader, list(found), list(found.values()))
        return Part((spread(amounts, np.array(list(found), np.intp) - 1, len(self.line)),))

    def require(self, name: str, part: Part) -> None:
        InOrder(len(self.line), "point").require(name, part)
        for end in self.line[[0, -1]]:
            if part.columns[0][end] != 0:
                rule = f"point {end + 1} is an end of the line; a chord goes by its middle point, numbered from 1"
                raise InputError(rule, str(end + 1))

    def written(self, part: Part, show: Show) -> Any:
        used = np.flatnonzero(part.columns[0].tops != 0)
        return dict(zip((used + 1).tolist(), show(part.columns[0][used])))

    def entry(self, part: Part, indices: tuple[str, ...]) -> Value:
        return InOrder(len(self.line), "point").entry(part, indices)


@dataclass(frozen=True, eq=False)
class ByPair(Layout):
    """A value for some pairs of a family, and zero for the others."""

    family: Pairs

    def read(self, reader: Reader, given: Any) -> Part:
        keys = list(_mapping(given, "{2->1: 1/3}"))
        ends = np.array([_pair(key) for key in keys], np.intp).reshape(-1, 2) - 1
        return Part.keyed((ends[:, 0], ends[:, 1]), _column(reader, keys, list(given.values())))

    def require(self, name: str, part: Part) -> None:
        def refuse(wrong: Array, reason: str) -> None:
            if wrong.any():
                k = wrong.argmax()
                raise InputError(reason, f"{i[k] + 1}->{j[k] + 1}")

        if len(part.keys) != 2 or part.keys[0].shape != part.keys[1].shape:
            raise InputError("a pair needs both its ends")
        (i, j), m = part.keys, self.family.heights.size
        InOrder(len(i), "pair").require(name, part)
        refuse((np.minimum(i, j) < 0) | (np.maximum(i, j) >= m), f"points are numbered from 1 to {m}")
        refuse(i == j, "a pair needs two different points")
        repeated = np.ones(len(i), np.intp)
        repeated[np.unique(i * m + j, return_index=True)[1]] = 0
        refuse(repeated, "this pair is repeated")
        refuse(~self.family.has(i, j), "there is no such constraint: in i->j, point i must come before j in the order")

    def written(self, part: Part, show: Show) -> Any:
        return dict(zip(zip(*((end + 1).tolist() for end in part.keys)), show(part.columns[0])))

    def entry(self, part: Part, indices: tuple[str, ...]) -> Value:
        m = self.family.heights.size
        i, j = (number_among(index, m, "point") - 1 for index in require_count(indices, 2, "[2->1]"))
        return next((part.columns[0][k] for k in np.flatnonzero((part.keys[0] == i) & (part.keys[1] == j))), ZERO)


class NoSuchNumberError(InputError):
    def __init__(self, given: Any, count: int, noun: str) -> None:
        super().__init__(f"there is no {noun} {quoted(given)}: {noun}s are numbered from 1 to {count}")
        self.count, self.noun = count, noun


def number_among(given: Any, count: int, noun: str) -> int:
    """The number of one of so many things, counted from 1."""
    written = plain(str(given))
    if not re.fullmatch("[0-9]{1,15}", written) or not 1 <= int(written) <= count:
        raise NoSuchNumberError(given, count, noun)
    return int(written)


def require_count(indices: tuple[str, ...], count: int, example: str) -> tuple[str, ...]:
    if len(indices) != count:
        raise InputError(f"this name takes {example} after it")
    return indices


def _mapping(given: Any, example: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected keys with values, such as {example}, or {{}} for none")
    return given


def _renamed(given: Any, name: Callable[[Any], Any], example: str) -> dict[Any, Any]:
    found = {}
    for key, item in _mapping(given, example).items():
        with inside(str(key)):
            if name(key) in found:
                raise InputError("this key is repeated")
            found[name(key)] = item
    return found


def _pair(key: Any) -> tuple[int, int]:
    if isinstance(key, str) and (found := _PAIR.fullmatch(key) or _PAIR.fullmatch(plain(key))):
        return int(found[1]), int(found[2])
    if isinstance(key, tuple) and len(key) == 2 and all(isinstance(i, Integral) and abs(int(i)) < 2**50 for i in key):
        return key
    raise InputError(f"{quoted(key)} is not a pair of points; write it as 2->1", str(key))


def _column(reader: Reader, keys: Sequence[Any], items: list[Any]) -> Column:
    """A column whose errors name the key, not the position."""
    try:
        return reader.column(items)
    except InputError as error:
        error.path = tuple(str(keys[int(k)]) for k in error.path[:1])
        raise
