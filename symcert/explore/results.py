"""What the questions share: the numbers of points, and the way that answers print."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from itertools import islice
from numbers import Integral
from typing import Any

from flint import fmpq

from symcert.errors import InputError
from symcert.exact.extended import Extended
from symcert.exact.printing import brief
from symcert.exact.values import Value
from symcert.model.certificate import Certificate
from symcert.model.fit import Fit
from symcert.model.problem import Problem

_LISTED = 8


@dataclass(frozen=True, repr=False)
class Result:
    """Prints long numbers as marked decimals, and long lists by their first entries."""

    def __repr__(self) -> str:
        parts = (f"{field.name}={shown(getattr(self, field.name))}" for field in fields(self) if field.repr)
        return f"{type(self).__name__}({', '.join(parts)})"


def shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + listed((f"{key}: {shown(item)}" for key, item in value.items()), len(value)) + "}"
    if isinstance(value, tuple | list):
        return ("({})" if isinstance(value, tuple) else "[{}]").format(listed(map(shown, value), len(value)))
    return brief(fmpq(value.p, value.q)) if getattr(value, "is_Rational", False) else repr(value)


def listed(texts: Iterable[str], count: int) -> str:
    first = ", ".join(islice(texts, _LISTED))
    return f"{first}, …" if count > _LISTED else first


def number(problem: Problem, value: Value | None, infinity: int) -> Any:
    """A value in sympy, or for None the infinity of the given sign."""
    import sympy

    return infinity * sympy.oo if value is None else problem.expression(value)


def numbers(problem: Problem, values: Extended) -> list[Any]:
    """In sympy, infinities too."""
    signs = enumerate(values.infinite.tolist())
    return [number(problem, None if infinite else values.finite[k], infinite) for k, infinite in signs]


def by_point(problem: Problem, values: Mapping[int, fmpq]) -> dict[int, Any]:
    """In sympy, with the points numbered from 1."""
    return {j + 1: problem.expression(value) for j, value in sorted(values.items())}


def optimum(problem: Problem) -> Certificate:
    from symcert.solvers import solve

    return solve(problem, "fast")


def index(problem: Fit, point: Any) -> int:
    """A point's number, counted from 0."""
    if isinstance(point, bool) or not isinstance(point, Integral) or not 1 <= int(point) <= problem.m:
        raise InputError(f"points are numbered from 1 to {problem.m}", "point")
    return int(point) - 1
