"""Exact values in floats, at many points at once."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial, reduce
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.functions import Exponential, Greatest, Least, Logarithm
from symcert.exact.relations import Relation, shortfall
from symcert.exact.values import Monomial, Value, denominator, functions, numerator, terms

UNDEFINED, INSIDE = 1e30, 1e-9
"""A descent takes an undefined value to be this large, and keeps this far inside a strict inequality."""


def as_float(number: fmpq) -> float:
    """Infinite past the range of floats."""
    if abs(number) < 2**1000:
        return float(number)
    return np.inf if number > 0 else -np.inf


def evaluate(value: Value, columns: Mapping[str, Any]) -> tuple[Any, Any]:
    """The value, which is nan where it is undefined, and the size of the terms that were added up to give it."""
    known: dict[Any, Any] = dict(columns)
    for function in functions(value):
        arguments = [_quotient(argument, known)[0] for argument in function.arguments]
        match function:
            case Logarithm():
                known[function] = np.log(np.where(arguments[0] > 0, arguments[0], np.nan))
            case Exponential():
                known[function] = np.exp(arguments[0])
            case Greatest() | Least():
                known[function] = reduce(np.maximum if function.side > 0 else np.minimum, arguments)
            case _:
                known[function] = np.power(arguments[0], 1 / function.index)
    return _quotient(value, known)


def _quotient(value: Value, known: Mapping[Any, Any]) -> tuple[Any, Any]:
    (top, size), (bottom, _) = (_polynomial(part, known) for part in _parts(value))
    bottom = np.where(bottom == 0, np.nan, bottom)
    return top / bottom, size / np.abs(bottom)


@lru_cache(maxsize=4096)
def _parts(value: Value) -> list[list[tuple[Monomial, float]]]:
    return [[(m, as_float(c)) for m, c in terms(part).items()] for part in (numerator(value), denominator(value))]


def _polynomial(parts: list[tuple[Monomial, float]], known: Mapping[Any, Any]) -> tuple[Any, Any]:
    total, size = np.float64(0), np.float64(0)
    for powers, term in parts:
        for variable, power in powers:
            term = term * (known[variable] if power == 1 else known[variable] ** power)
        total, size = total + term, size + np.abs(term)
    return total, size


def descend(objective: Value, relations: Iterable[Relation], names: Sequence[str], start: Any) -> Any:
    """Near a local minimum of a value under some relations, by sequential quadratic programming; or None."""
    from scipy.optimize import minimize

    def at(value: Value, x: Any) -> float:
        return float(np.nan_to_num(evaluate(value, dict(zip(names, x)))[0], nan=UNDEFINED, posinf=UNDEFINED))

    def slack(relation: Relation, x: Any) -> float:
        return -at(shortfall(relation), x) - (0 if 0 in relation.signs else INSIDE)

    kinds = ((relation, "eq" if relation.operator == "==" else "ineq") for relation in relations)
    constraints = [{"type": kind, "fun": partial(slack, r)} for r, kind in kinds if r.operator != "!="]
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
        found = minimize(
            partial(at, objective), start, method="SLSQP", jac="3-point", constraints=constraints, tol=1e-14
        )
    return found.x if np.isfinite(found.x).all() else None
