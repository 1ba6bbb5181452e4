"""The door: whatever a user gives as a value becomes an exact one here, or is refused."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from flint import fmpq, fmpz

from symcert.errors import InputError, UndecidedError, inside, quoted, unknown
from symcert.exact import limits
from symcert.exact.arrays import Array, Index, changes, distinct
from symcert.exact.column import Column
from symcert.exact.grammar import Arithmetic, Lookup, Parser
from symcert.exact.relations import SIGNS, Relation
from symcert.exact.values import ONE, ZERO, RationalFunction, Value, denominator, names, symbol

T = TypeVar("T")
_DATE = re.compile(r"[0-9]{4}([-/])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/])[0-9]{1,2}\2[0-9]{4}|[12][0-9]{3}-[01][0-9]")
_NO_LISTS = (str, bytes, Mapping, Set)
_SHORT = r"-?(?:[0-9]{1,18}+(?:/[1-9][0-9]{0,17}+)?|0\.0{0,20}[0-9]{1,18}+|(?=[0-9.]{3,19}+(?:,|\Z))[0-9]++\.[0-9]++)"
"""A fraction or decimal whose integers have at most 18 significant digits, and so are machine integers."""
_SIMPLE = re.compile(r"(-?[0-9]+)(?:\.([0-9]{1,400})|/([1-9][0-9]*))?")


def is_list(given: object) -> bool:
    """Whether something is a run of values in a definite order."""
    return isinstance(given, Iterable) and not isinstance(given, _NO_LISTS) and getattr(given, "ndim", 1) > 0


def entries(given: Any) -> list[Any]:
    if not is_list(given):
        raise InputError("expected a list, such as [1, 2, 3]")
    return list(given)


def is_sympy(given: object) -> bool:
    return "sympy" in sys.modules and isinstance(given, sys.modules["sympy"].Basic)


class Reader(Arithmetic):
    """Reads values in some named parameters. If `open_ended`, a sympy symbol may bring a new name."""

    def __init__(self, known: Iterable[str] = (), open_ended: bool = False, lookup: Lookup | None = None) -> None:
        super().__init__()
        self.known, self.open_ended, self.lookup = list(known), open_ended, lookup or self.parameter
        self.symbols: dict[str, Any] = {}

    def parameter(self, name: str, indices: tuple[str, ...] = ()) -> Value:
        if indices or name not in self.known:
            raise InputError(unknown("name", name, self.known) if self.known else "it is not a number")
        return symbol(name)

    def parsed(self, text: str, rule: Callable[[Parser], T]) -> T:
        try:
            return rule(Parser(text, self.lookup, self))
        except (InputError, UndecidedError) as error:
            raise InputError(f"cannot read {quoted(text)}: {error}") from None

    def value(self, given: Any) -> Value:
        if isinstance(given, np.timedelta64) or (isinstance(given, str) and _DATE.fullmatch(given.strip())):
            raise InputError(f"{quoted(given)} looks like a date or a time; give a number, such as of days")
        if isinstance(given, str | Decimal):
            return self.parsed(str(given), Parser.value)
        if isinstance(given, fmpq | RationalFunction) and names(given) <= set(self.known):
            return self._taken(given)
        if is_sympy(given):
            return self._expression(given)
        if isinstance(given, Integral | fmpz) and not isinstance(given, bool):
            return fmpq(int(given))
        if isinstance(given, Fraction):
            return fmpq(int(given.numerator), int(given.denominator))
        if given is None or (isinstance(given, Real) and given != given) or type(given).__name__ == "NAType":
            raise InputError("a value is missing")
        raise _inexact(given) if isinstance(given, Real) else InputError(f"expected a number, not {_kind(given)}")

    def _taken(self, value: Value) -> Value:
        if isinstance(divisor := denominator(value), RationalFunction):
            self.divisors.append(divisor)
        return value

    def column(self, given: Any) -> Column:
        if isinstance(given, Column) and not given.symbolic:
            return given
        if hasattr(given, "columns") or getattr(given, "ndim", 1) == 2:  # a frame, a matrix, or from `decimals`
            first, *others = self.coordinates(given)
            if others:
                raise InputError(f"expected one column, not {len(others) + 1}")
            return first
        array = np.asarray(given) if hasattr(given, "__array__") and not np.ma.is_masked(given) else None
        if array is not None and array.ndim == 1 and array.dtype.kind in "iu" and np.can_cast(array.dtype, np.int64):
            return Column(array.astype(np.int64))
        items = entries(given)
        kinds = set(map(type, items))
        if kinds == {int}:
            return Column(items)
        if kinds == {str}:
            return self._texts(items)
        return Column.of(self._entry(k, item) for k, item in enumerate(items))

    def _entry(self, k: int, item: Any) -> Value:
        try:
            return self.value(item)
        except InputError as error:
            error.path = (k, *error.path)
            raise

    def _texts(self, items: list[str]) -> Column:
        """Plain decimals and fractions are the bulk of any large file, so they skip the parser and every gcd."""
        texts = np.fromiter(items, object, len(items))
        rows = np.flatnonzero(new := changes(texts))  # neighbours are often equal
        short = _are_short(texts[rows].tolist())
        column = Column.joined(_short_numbers(texts[rows[short]].tolist()), self._others(items, rows[~short].tolist()))
        column = Column.of(column) if column.symbolic else column.unified()
        places = np.where(short, np.cumsum(short), np.cumsum(~short) + short.sum()) - 1
        of_row: Index = places[np.cumsum(new) - 1]
        return column[of_row]

    def _others(self, items: list[str], rows: list[int]) -> Column:
        tops: list[Any] = []
        groups: dict[Any, int] = {}  # by the text below the line, or the number of decimal places
        which = []
        top: Any
        for k in rows:
            if len(items[k]) <= limits.DIGITS and (simple := _SIMPLE.fullmatch(items[k])):
                whole, places, below = simple.groups("")
                top, key = fmpz(whole + places), below or len(places)
            elif isinstance(value := self._entry(k, items[k]), fmpq):
                top, key = value.p, str(value.q)
            else:
                top, key = value, 0
            tops.append(top)
            which.append(groups.setdefault(key, len(groups)))
        bottoms = [fmpz(key) if isinstance(key, str) else fmpz(10) ** key for key in groups]
        return Column(tops, bottoms, np.array(which, np.intp))

    def coordinates(self, given: Any) -> tuple[Column, ...]:
        """Rows that are values or lists of d values, or a data frame, as d columns."""
        if isinstance(given, tuple) and given and all(isinstance(part, Column) for part in given):
            parts: Any = given  # another problem's x
        elif hasattr(given, "columns") and not is_sympy(given):
            frame = given.columns if isinstance(given.columns, tuple) else None
            parts = frame or (given.get_columns() if hasattr(given, "get_columns") else [c for _, c in given.items()])
        elif isinstance(given, np.ndarray) and given.ndim == 2:
            parts = list(np.asanyarray(given).T.tolist() if isinstance(given, np.matrix) else given.T)
        elif isinstance(given, Column) or getattr(given, "ndim", 0) == 1:
            parts = _transposed(entries(given)) if getattr(given, "dtype", None) == np.dtype(object) else [given]
        else:
            parts = _transposed(given.tolist() if getattr(given, "is_Matrix", False) else entries(given))
        if not parts:
            raise InputError("a row needs at least one coordinate")
        return tuple(self.column(part) for part in parts)

    def relations(self, given: Any) -> list[Relation]:
        if isinstance(given, str):
            return self.parsed(given, Parser.relations)
        if isinstance(given, Relation):
            return [Relation(self.value(given.value), given.operator, given.written)]
        if getattr(given, "rel_op", None) in SIGNS:
            return [Relation(self.value(given.lhs) - self.value(given.rhs), given.rel_op)]
        if isinstance(given, bool) or (is_sympy(given) and given.is_Boolean and given.is_Atom):
            raise InputError(f"this is already {given}, not a relation: use sympy.Eq for ==, or write it as text")
        if is_sympy(given) and type(given).__name__ == "And":
            return [relation for part in given.args for relation in self.relations(part)]
        raise InputError(f"expected a relation such as 't >= 0', not {_kind(given)}")

    def assumptions(self, given: Any) -> tuple[Relation, ...]:
        """Relations to assume. One that divides is true only where its divisors are not zero."""
        found, before = [], len(self.divisors)
        for k, item in enumerate(given if is_list(given) else [given]):
            with inside(k):
                found += (
                    [] if type(item).__name__ == "BooleanTrue" else self.relations(item)
                )  # as t > 0 is, for a positive t
        found += [Relation(divisor, "!=") for divisor in self.divisors[before:]]
        del self.divisors[before:]
        return tuple(dict.fromkeys(found))

    def _expression(self, given: Any) -> Value:
        if given.is_Rational:
            return fmpq(int(given.p), int(given.q))
        if given.is_Symbol:
            if self.symbols.setdefault(given.name, given) != given:
                raise InputError(f"two different sympy symbols are named {quoted(given.name)}")
            if self.open_ended and given.name not in self.known:
                self.known.append(given.name)
            return self.parameter(given.name)
        if given.is_Float:
            raise _inexact(given)
        if not (given.is_Add or given.is_Mul or given.is_Pow):
            raise InputError(f"{quoted(given)} is not a rational function of the parameters")
        try:
            parts = [self._expression(part) for part in given.args]
            if given.is_Pow:
                return self.power(*parts)
            total: Value = ZERO if given.is_Add else ONE
            for part in parts:
                total = total + part if given.is_Add else total * part
        except UndecidedError as error:
            raise InputError(str(error)) from None
        return total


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


def _transposed(rows: list[Any]) -> list[Any]:
    if set(map(type, rows)) <= {str, int}:
        return [rows]
    rows = [list(row) if is_list(row) else [row] for row in rows]
    for k, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"this row has {len(row)} coordinates, but the first has {len(rows[0])}", k)
    return list(zip(*rows))


def _kind(given: object) -> str:
    return "a list" if is_list(given) else "a mapping" if isinstance(given, Mapping) else quoted(given)


def _inexact(given: object) -> InputError:
    return InputError(f"{given} is a float, which is not exact; symcert.decimals(values) reads floats as they print")
