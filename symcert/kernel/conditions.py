"""The conditions that every kind of problem shares."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from symcert.exact.column import Column, Index
from symcert.exact.values import Value
from symcert.model.verdict import Requirement

Place = Callable[[int], str]
Requirements = Iterator[Requirement]


def feasibility(g: Column, name: str, at: Place, equation: str = "(7)", lemma: str = "") -> Requirement:
    """(7), first part: g <= 0."""
    return Requirement("feasibility", equation, name, g, "<=", at, lemma)


def multiplier_sign(multipliers: Column, name: str, at: Place, equation: str = "(7)") -> Requirement:
    """(7), second part: λ >= 0."""
    return Requirement("multiplier-sign", equation, name, multipliers, ">=", at)


def complementarity(multipliers: Column, g: Column, name: str, at: Place, equation: str = "(7)") -> Requirement:
    """(7), third part: λ g = 0."""
    return Requirement("complementarity", equation, name, multipliers * g, "==", at)


def loss(stated: Value, computed: Value, equation: str = "(1)") -> Requirement:
    difference = Column.of([stated - computed])
    return Requirement("loss", equation, "the stated loss minus the computed one", difference, "==", named([""]))


def numbered(points: Index | None = None, pattern: str = "{}") -> Place:
    return partial(_place, pattern, [points])


def paired(i: Index, j: Index) -> Place:
    return partial(_place, "{}->{}", [i, j])


def _place(pattern: str, ends: list[Index | None], k: int) -> str:
    return pattern.format(*(1 + (k if points is None else points[k]) for points in ends))


def named(names: Sequence[str]) -> Place:
    return names.__getitem__
