"""What the kernel is asked: that some values have a sign, and the place of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from symcert.exact.column import Column, Index
from symcert.exact.relations import Relation
from symcert.exact.values import Value


@dataclass(frozen=True)
class Place:
    """Where in a problem something is: a point or a pair, a row, or a name. Numbers count from 0, and print from 1."""

    points: tuple[int, ...] = ()
    coordinate: int | None = None
    row: int | None = None
    name: str = ""

    def __str__(self) -> str:
        parts = [self.name, "->".join(str(point + 1) for point in self.points)]
        if self.row is not None:
            parts.append(f"row {self.row + 1}")
        if self.coordinate is not None:
            parts.append(f"coordinate {self.coordinate + 1}")
        return ", ".join(part for part in parts if part)


type Places = Callable[[int], Place]
"""The place of the k-th of some values."""


def nowhere(_: int) -> Place:
    return Place()


def numbered(points: Index | None = None, coordinate: int | None = None) -> Places:
    """The k-th value is at points[k], or by default at point k."""
    return partial(_at_points, [points], coordinate)


def paired(i: Index, j: Index) -> Places:
    return partial(_at_points, [i, j], None)


def _at_points(ends: list[Index | None], coordinate: int | None, k: int) -> Place:
    return Place(tuple(k if points is None else int(points[k]) for points in ends), coordinate)


def among(places: Places, index: Index) -> Places:
    """The k-th value is at places(index[k])."""
    return partial(_at_index, places, index)


def _at_index(places: Places, index: Index, k: int) -> Place:
    return places(int(index[k]))


def by_row(k: int) -> Place:
    return Place(row=k)


def named(names: Sequence[str]) -> Places:
    return partial(_at_name, names)


def _at_name(names: Sequence[str], k: int) -> Place:
    return Place(name=names[k])


@dataclass(frozen=True, eq=False)
class Requirement:
    """Every one of `values` must be `operator` 0, at all the parameter values that also meet `where`.

    `condition` is its name in reports, `equation` its number, `formula` what the values are, and `at(k)` the place
    of the k-th. `lemma` says why these values are enough, if they are not all there are. `shown`, if given, is what
    a report prints in their place, and `allowed` then says in words which signs that may have.
    """

    condition: str
    equation: str
    formula: str
    values: Column
    operator: str
    at: Places = nowhere
    lemma: str = ""
    where: tuple[Relation, ...] = ()
    shown: Column | None = None
    allowed: str = ""
    subject: object = None
    """What the values are of, for whoever explains them, such as the rows of a family."""
    remark: str = ""
    """What a reader must be told even if it holds."""
    over: Mapping[str, Value] | None = None
    """Further names for all of whose values it must hold, each with a hint of where it is tight."""
