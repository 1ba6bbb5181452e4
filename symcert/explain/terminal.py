"""Numbers and tables as the terminal shows them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from flint import fmpq

from symcert.exact.column import Column
from symcert.exact.constants import roughly
from symcert.exact.printing import brief, rounded
from symcert.exact.values import Value, functions, names

ROWS = 12
"""Of a table that are shown, and likewise cases and values in a list."""


def readable(value: Value) -> str:
    """A short fraction as it is, and a long one as a marked decimal of six digits."""
    text = brief(value, 11)
    is_long = text.startswith("≈") or ("/" in text and len(text.lstrip("-")) > 6)
    return f"≈{rounded(value, 6)}" if isinstance(value, fmpq) and is_long else text


def exact_and_decimal(value: Value) -> str:
    exact = brief(value, 24)
    if functions(value) and not names(value):
        return f"{exact} ≈ {rounded(roughly(value))}"
    return f"{exact} ≈ {rounded(value)}" if isinstance(value, fmpq) and "/" in exact else exact


def at_most(value: fmpq) -> str:
    """The least number of two significant digits that is no less than a value, which is not negative."""
    if not value:
        return "0"
    unit = fmpq(10) ** (len(str(value.p)) - len(str(value.q)) - 2)  # the value is between 10 and 1000 of these
    if value > 100 * unit:
        unit *= 10
    return rounded((value / unit).ceil() * unit, 2)


def first_values(values: Column) -> str:
    listed = [brief(value) for value in values[:ROWS]]
    return f"[{', '.join(listed)}{', …' if len(values) > ROWS else ''}]"


def abridged(row: Callable[[int], list[str]], count: int, most: int) -> list[list[str]]:
    """All of `count` rows if they are few, and otherwise the first and the last with a row of dots between."""
    if count <= most + 1:
        return [row(k) for k in range(count)]
    first, last = [row(k) for k in range(most // 2)], [row(k) for k in range(count - most // 2, count)]
    return [*first, ["…"] * len(first[0]), *last]


def table(header: list[str], rows: Iterable[list[Any]]) -> Iterator[str]:
    """Aligned columns."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines)]
    yield from ("  ".join(cell.ljust(width) for cell, width in zip(line, widths)).rstrip() for line in lines)
