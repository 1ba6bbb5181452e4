"""The door: whatever a user gives as a value or a relation becomes an exact one here, or is refused."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

from flint import fmpq, fmpz

from symcert.errors import InputError, UndecidedError, inside, quoted, unknown
from symcert.exact.arithmetic import Arithmetic
from symcert.exact.column import Column
from symcert.exact.grammar import parse, parse_comparisons
from symcert.exact.lists import is_list, is_sympy, read_column, split_columns
from symcert.exact.lookalikes import refuse_dates
from symcert.exact.relations import SIGNS, Relation, domain
from symcert.exact.syntax import Comparison, Name, Number, Sum, from_sympy, inexact
from symcert.exact.values import RationalFunction, Value, names, symbol

_NAME_IN_A_NUMBER = re.compile(r"[eE][0-9]*")
_MISSING = ("NAType", "MaskedConstant")
"""The types of pandas' NA and of a masked entry in NumPy."""


@contextmanager
def reading(given: object) -> Iterator[None]:
    """Say which text an error of this block is about. A value too large to expand is unusable input."""
    try:
        yield
    except ZeroDivisionError:
        raise InputError(f"{quoted(given)} has no value anywhere") from None
    except RecursionError:  # text has a limit on nesting, but a sympy expression has none
        raise InputError("this expression is nested too deeply") from None
    except (InputError, UndecidedError) as error:
        raise InputError(f"cannot read {quoted(given)}: {error}" if isinstance(given, str) else str(error)) from None


def comparisons(given: Any) -> list[Comparison]:
    """The trees of the relations in a text or in sympy."""
    if isinstance(given, str):
        return parse_comparisons(given)
    if getattr(given, "rel_op", None) in SIGNS:
        return [Comparison(from_sympy(given.lhs), given.rel_op, from_sympy(given.rhs))]
    if isinstance(given, bool) or (is_sympy(given) and given.is_Boolean and given.is_Atom):
        raise InputError(f"this is already {given}, not a relation: use sympy.Eq for ==, or write it as text")
    if is_sympy(given) and type(given).__name__ == "And":
        return [comparison for part in given.args for comparison in comparisons(part)]
    raise InputError(f"expected a relation such as 't >= 0', not {_described(given)}")


class Reader(Arithmetic):
    """Reads values in some named parameters. If `open_ended`, a sympy symbol may bring a new name."""

    def __init__(self, known: Iterable[str] = (), open_ended: bool = False, functions: bool = False) -> None:
        super().__init__(functions)
        self.known, self.open_ended = list(known), open_ended
        self.symbols: dict[str, Any] = {}

    def named(self, name: Name) -> Value:
        if name.symbol is not None:
            if self.symbols.setdefault(name.name, name.symbol) != name.symbol:
                raise InputError(f"two different sympy symbols are named {quoted(name.name)}")
            if self.open_ended and name.name not in self.known:
                self.known.append(name.name)
        if name.indices or name.name not in self.known:
            raise InputError(unknown("name", name.name, self.known) if self.known else "it is not a number")
        return symbol(name.name)

    def is_name(self, text: str) -> bool:
        return text in self.known

    def number(self, number: Number) -> Value:
        """`2e-1` is a fifth, but beside a parameter e it may as well be 2 e − 1."""
        if (found := _NAME_IN_A_NUMBER.search(number.written)) and self.is_name(found[0]):
            raise InputError(
                f"{number.written} is ambiguous, since {found[0]} is a name here; write * before {found[0]}, "
                "or a power of ten as 10^n"
            )
        return super().number(number)

    def value(self, given: Any) -> Value:
        refuse_dates(given)
        if isinstance(given, Decimal):
            return Reader().value(str(given))
        if isinstance(given, fmpq | RationalFunction) and names(given) <= set(self.known):
            return self._taken(given)
        if is_sympy(given) and given.is_Rational:
            return fmpq(int(given.p), int(given.q))
        if isinstance(given, str) or is_sympy(given):
            with reading(given):
                return self.evaluate(parse(given) if isinstance(given, str) else from_sympy(given))
        if isinstance(given, Integral | fmpz) and not isinstance(given, bool):
            return fmpq(int(given))
        if isinstance(given, Fraction):
            return fmpq(int(given.numerator), int(given.denominator))
        if given is None or (isinstance(given, Real) and given != given) or type(given).__name__ in _MISSING:
            raise InputError("a value is missing")
        raise inexact(given) if isinstance(given, Real) else InputError(f"expected a number, not {_described(given)}")

    def _taken(self, value: Value) -> Value:
        if isinstance(value, fmpq):
            return value
        self.obligations += domain(value)
        return self.noted(value)

    def summands(self, text: str) -> list[Value]:
        """A sum, term by term."""
        with reading(text):
            tree = parse(text)
            return [self.evaluate(term) for term in (tree.terms if isinstance(tree, Sum) else [tree])]

    def column(self, given: Any) -> Column:
        return read_column(given, self.value)

    def coordinates(self, given: Any) -> tuple[Column, ...]:
        """Rows that are values or lists of d values, or a data frame, as d columns."""
        return tuple(self.column(part) for part in split_columns(given))

    def relation(self, comparison: Comparison) -> Relation:
        difference = self.evaluate(comparison.left) - self.evaluate(comparison.right)
        return Relation(difference, comparison.operator, comparison.written)

    def relations(self, given: Any) -> list[Relation]:
        if isinstance(given, Relation):
            return [Relation(self.value(given.value), given.operator, given.written)]
        with reading(given):
            return [self.relation(comparison) for comparison in comparisons(given)]

    def assumptions(self, given: Any) -> tuple[Relation, ...]:
        """Relations to assume. Each is true only where it is defined as written."""
        found, before = [], len(self.obligations)
        for k, item in enumerate(given if is_list(given) else [given]):
            if type(item).__name__ != "BooleanTrue":  # as t > 0 is, for a positive t
                with inside(k):
                    found += self.relations(item)
        found += self.obligations[before:]
        del self.obligations[before:]
        return tuple(dict.fromkeys(found))

    def oblige_nonzero(self, given: Any) -> None:
        """Further denominators."""
        self.obligations += [Relation(value, "!=") for value in self.column(given)]

    def oblige_all(self, given: Any) -> None:
        self.obligations += self.assumptions(given)


def _described(given: object) -> str:
    if is_list(given):
        return "a list"
    return "a mapping" if isinstance(given, Mapping) else quoted(given)
