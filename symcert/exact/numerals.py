"""Plain decimals and fractions are the bulk of any large file, so they skip the parser and every gcd."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from symcert.exact import limits
from symcert.exact.arrays import Array, Index, changes, distinct
from symcert.exact.column import Column
from symcert.exact.values import Value

_SHORT = r"-?(?:[0-9]{1,18}+(?:/[1-9][0-9]{0,17}+)?|0\.0{0,20}[0-9]{1,18}+|(?=[0-9.]{3,19}+(?:,|\Z))[0-9]++\.[0-9]++)"
"""A fraction or decimal whose integers have at most 18 significant digits, and so are machine integers."""
_SIMPLE = re.compile(r"(-?[0-9]+)(?:\.([0-9]{1,400})|/([1-9][0-9]*))?")


def read_numerals(items: list[str], other: Callable[[int], Value]) -> Column:
    """Texts as a column. `other(k)` reads the k-th if it is no plain decimal or fraction."""
    texts = np.fromiter(items, object, len(items))
    rows = np.flatnonzero(new := changes(texts))  # neighbours are often equal
    short = _are_short(texts[rows].tolist())
    column = Column.joined(_short_numbers(texts[rows[short]].tolist()), _others(items, rows[~short].tolist(), other))
    places = np.where(short, np.cumsum(short), np.cumsum(~short) + short.sum()) - 1
    of_row: Index = places[np.cumsum(new) - 1]
    return Column.of(column)[of_row] if column.symbolic else column.unified(of_row)


def _others(items: list[str], rows: list[int], other: Callable[[int], Value]) -> Column:
    tops: list[Any] = []
    groups: dict[Any, int] = {}  # by the text below the line, or the number of decimal places
    which = []
    top: Any
    for k in rows:
        if len(items[k]) <= limits.DIGITS and (simple := _SIMPLE.fullmatch(items[k])):
            whole, places, below = simple.groups("")
            top, key = fmpz(whole + places), below or len(places)
        elif isinstance(value := other(k), fmpq):
            top, key = value.p, str(value.q)
        else:
            top, key = value, 0
        tops.append(top)
        which.append(groups.setdefault(key, len(groups)))
    bottoms = [fmpz(key) if isinstance(key, str) else fmpz(10) ** key for key in groups]
    return Column(tops, bottoms, np.array(which, np.intp))


def _are_short(items: list[str]) -> Array:
    """Which texts match _SHORT. Usually all do, and one match over them all is quicker than one for each."""
    text = ",".join([*items, ""]) if max(map(len, items)) < 50 else ""
    if text.count(",") == len(items) and re.fullmatch(f"(?:{_SHORT},)*+", text):
        return np.ones(len(items), bool)
    return np.fromiter(map(bool, map(re.compile(_SHORT).fullmatch, items)), bool)


def _short_numbers(items: list[str]) -> Column:
    """Texts that match _SHORT, all at once. A fraction gives two integers, and a decimal one without its point."""
    text = ",".join(items)
    numbers = np.fromstring(text.replace(".", "").replace("/", ","), np.int64, sep=",")
    ends, points, lines = (np.flatnonzero(np.frombuffer(f"{text},".encode(), np.uint8) == mark) for mark in b",./")
    decimals, fractions = np.searchsorted(ends, points), np.searchsorted(ends, lines)
    below = fractions + np.arange(1, len(fractions) + 1)  # where the denominators are among the numbers
    keys = np.zeros(len(items), np.int64)  # a denominator, or minus the number of decimal places
    keys[fractions], keys[decimals] = numbers[below], points + 1 - ends[decimals]
    keys, which = distinct(keys)
    return Column(np.delete(numbers, below), (key if key > 0 else 10**-key for key in keys.tolist()), which)
