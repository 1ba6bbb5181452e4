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
from symcert.exact.column import Column
from symcert.exact.grammar import Arithmetic, Lookup, Parser
from symcert.exact.relations import SIGNS, Relation
from symcert.exact.values import ONE, ZERO, RationalFunction, Value, denominator, names, symbol

T = TypeVar("T")
_NO_LISTS = str | bytes | Mapping | Set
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
        if isinstance(held := getattr(given, "columns", None), tuple) and getattr(given, "ndim", 0) == 1:
            return self.column(held[0])  # from `decimals`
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
        tops: list[Any] = []
        groups: dict[Any, int] = {}  # by the text below the line, or the number of decimal places
        which, last, top, group = [], None, None, 0
        for k, item in enumerate(items):
            if item != last:
                last = item
                if len(item) <= limits.DIGITS and (simple := _SIMPLE.fullmatch(item)):
                    whole, places, below = simple.groups("")
                    top = int(whole + places) if len(whole) < 100 else fmpz(whole + places)
                    group = groups.setdefault(below or len(places), len(groups))
                elif isinstance(value := self._entry(k, item), fmpq):
                    top, group = value.p, groups.setdefault(str(value.q), len(groups))
                else:
                    top, group = value, groups.setdefault(0, len(groups))
            tops.append(top)
            which.append(group)
        bottoms = [fmpz(key) if isinstance(key, str) else fmpz(10) ** key for key in groups]
        column = Column(tops, bottoms, np.array(which))
        return Column.of(column) if column.symbolic else column.unified()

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
                found += self.relations(item)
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
