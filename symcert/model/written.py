"""A solution as a person writes it, in a file or in Python: lists, and mappings by pair, point or name."""

import re
from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from symcert.errors import InputError, inside, quoted
from symcert.exact.column import Column, Index
from symcert.exact.grammar import plain
from symcert.exact.reading import Reader
from symcert.model.keys import one_of, require_keys
from symcert.model.least_squares import LeastSquares
from symcert.model.problem import Problem
from symcert.model.program import Program
from symcert.model.solution import WITNESSES, Solution

_PAIR = re.compile(r"([0-9]{1,15})\s*->\s*([0-9]{1,15})")


def read_solution(problem: Problem, given: Any) -> Solution:
    reader = Reader(problem.parameters)
    parts: dict[str, Any] = {}
    for key, item in require_keys(given, [*problem.parts, "denominators"]).items():
        with inside(key):
            if key == "outcome":
                parts[key] = one_of(item, WITNESSES, "outcome")
            elif key == "loss":
                parts[key] = reader.value(item)
            elif key == "denominators":
                reader.divisors.extend(reader.column(item))
            elif key == "slopes":
                parts[key] = reader.coordinates(item)
            elif isinstance(problem, Program):
                names = list(problem.relations) if key == "multipliers" else problem.names
                parts[key] = _by_name(reader, _renamed(item, str), names, names if key == "values" else ())
            elif isinstance(problem, LeastSquares) and key == "multipliers":
                parts["pairs"], parts[key] = _by_pair(reader, item)
            elif isinstance(problem, LeastSquares) and key == "chord_multipliers":
                points = [str(i + 1) for i in range(problem.m)]
                parts[key] = _by_name(reader, _renamed(item, lambda i, m=problem.m: str(point_number(i, m))), points)
            else:
                parts[key] = reader.column(item)
    return Solution(**parts, divisors=tuple(dict.fromkeys(reader.divisors)))


def point_number(given: Any, m: int) -> int:
    """The number of one of m points, counted from 1."""
    written = plain(str(given))
    if not re.fullmatch("[0-9]{1,15}", written) or not 1 <= int(written) <= m:
        raise InputError(f"there is no point {quoted(given)}: points are numbered from 1 to {m}")
    return int(written)


def _mapping(given: Any, example: str) -> Mapping[Any, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"expected keys with values, such as {example}, or {{}} for none")
    return given


def _renamed(given: Any, name: Any) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, item in _mapping(given, "{name: 1/3}").items():
        with inside(str(key)):
            if name(key) in found:
                raise InputError("this key is repeated")
            found[name(key)] = item
    return found


def _by_name(reader: Reader, given: dict[str, Any], names: Sequence[str], required: Sequence[str] = ()) -> Column:
    """One value for each name, in order; one left out is zero."""
    if set(given) - set(names) or required:
        require_keys(given, names, required)
    return _column(reader, names, [given.get(name, "0") for name in names])


def _by_pair(reader: Reader, given: Any) -> tuple[tuple[Index, Index], Column]:
    keys = list(_mapping(given, "{2->1: 1/3}"))
    ends = np.array([_pair(key) for key in keys], np.intp).reshape(-1, 2) - 1
    return (ends[:, 0], ends[:, 1]), _column(reader, keys, list(given.values()))


def _pair(key: Any) -> tuple[int, int]:
    if isinstance(key, str) and (found := _PAIR.fullmatch(key) or _PAIR.fullmatch(plain(key))):
        return int(found[1]), int(found[2])
    if isinstance(key, tuple) and len(key) == 2 and all(isinstance(i, Integral) and abs(int(i)) < 2**50 for i in key):
        return key
    raise InputError(f"{quoted(key)} is not a pair of points; write it as 2->1", str(key))


def _column(reader: Reader, keys: Sequence[Any], items: list[Any]) -> Column:
    try:
        return reader.column(items)
    except InputError as error:
        error.path = tuple(str(keys[int(k)]) for k in error.path[:1])
        raise
