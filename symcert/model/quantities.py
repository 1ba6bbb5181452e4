"""The things that a claim may name. Each is computed only if a claim does."""

from collections.abc import Callable
from functools import cache

from symcert.exact.column import Column
from symcert.exact.values import Value
from symcert.model.layouts import InOrder, require_count
from symcert.model.solution import Part

type Quantity = Callable[[tuple[str, ...]], Value]
"""The value of a name, given what stands in the brackets after it."""


def single(value: Callable[[], Value]) -> Quantity:
    value = cache(value)

    def quantity(indices: tuple[str, ...]) -> Value:
        require_count(indices, 0, "no brackets")
        return value()

    return quantity


def listed(values: Callable[[], Column | tuple[Column, ...]], noun: str) -> Quantity:
    """A value, or a value in each coordinate, for each point or row."""
    values = cache(values)

    def quantity(indices: tuple[str, ...]) -> Value:
        columns = found if isinstance(found := values(), tuple) else (found,)
        return InOrder(len(columns[0]), noun, len(columns)).entry(Part(columns), indices)

    return quantity
