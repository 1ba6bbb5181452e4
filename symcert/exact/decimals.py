"""Floats, read on request as the decimals that they print as."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from symcert.errors import InputError, quoted, unknown
from symcert.exact.column import Column
from symcert.exact.labels import Labelled, index_of, names_of
from symcert.exact.lists import as_array, as_number, is_list, is_sympy
from symcert.exact.reading import Reader
from symcert.exact.shortest import shortest_decimals
from symcert.exact.values import Value


class Decimals(Labelled, Sequence[Any]):
    """Exact values that read as a list of fractions, or of rows of them, and go into a problem at no cost."""

    def __init__(
        self, columns: tuple[Column, ...], ndim: int, names: tuple[str, ...] | None = None, row_labels: Any = None
    ) -> None:
        self.columns, self.ndim = columns, ndim
        self.names, self.row_labels = names, row_labels

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, at: Any) -> Any:
        """Some rows by position, or as in a frame, some columns by name."""
        if isinstance(at, str):
            return Decimals((self._named(at),), 1, (at,), self.row_labels)
        if isinstance(at, list) and at and all(isinstance(name, str) for name in at):
            return Decimals(tuple(map(self._named, at)), 2, tuple(at), self.row_labels)
        if not isinstance(at, int | np.integer):
            row_labels = None if self.row_labels is None else self.row_labels[at]
            return Decimals(tuple(column[at] for column in self.columns), self.ndim, self.names, row_labels)
        row = [_fraction(column[at]) for column in self.columns]
        return row if self.ndim == 2 else row[0]

    def _named(self, name: str) -> Column:
        names = list(self.names or ())
        if name not in names:
            raise InputError(unknown("column", name, names))
        if names.count(name) > 1:
            raise InputError(f"several columns are named {quoted(name)}")
        return self.columns[names.index(name)]

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __eq__(self, other: Any) -> bool:
        return is_list(other) and list(self) == list(other)

    def __repr__(self) -> str:
        more = " …" if len(self) > 10 else ""
        return f"decimals({list(self[:10])}{more})"


def decimals(values: Any) -> Any:
    """Read floats as the decimals that they print as: 0.1 becomes 1/10, not the binary number nearest to it.

    Takes a number, a list, rows, an array, a data frame, or sympy expressions and relations, which stay in sympy.
    Exact values pass unchanged; NaN and infinity are refused.

    >>> list(decimals([0.1, 2, 1e-3]))
    [Fraction(1, 10), Fraction(2, 1), Fraction(1, 1000)]
    >>> import sympy
    >>> decimals(0.5 * sympy.Symbol("u") >= 0.1)
    u/2 >= 1/10
    """
    reader = _FloatReader()
    if _is_formula(values):
        return values.xreplace({number: _rational(number) for number in values.atoms(sys.modules["sympy"].Float)})
    if isinstance(values, Mapping):
        return {key: decimals(item) for key, item in values.items()}
    if not is_list(values) and not getattr(values, "is_Matrix", False):
        return _fraction(reader.value(as_number(values)))
    values = values if hasattr(values, "__len__") else list(values)
    if _holds_a_formula(values):
        return [decimals(item) for item in values]
    flat = len(getattr(values, "shape", [0])) == 1 and not any(map(is_list, islice(values, 1)))
    return Decimals(reader.coordinates(values), 1 if flat else 2, names_of(values), index_of(values))


def _is_formula(given: Any) -> bool:
    """Whether something is in sympy, and more than a number or a matrix of numbers."""
    if "sympy" in sys.modules and isinstance(given, sys.modules["sympy"].MatrixBase):
        return any(map(_is_formula, given))
    return is_sympy(given) and not given.is_Number


def _holds_a_formula(values: Any) -> bool:
    may_hold_one = isinstance(values, list | tuple) or getattr(values, "dtype", None) == np.dtype(object)
    if "sympy" not in sys.modules or not may_hold_one or set(map(type, values)) <= {float, int, str}:
        return False
    return any(_is_formula(item) or _holds_a_formula(item) for item in values)


def _rational(number: Any) -> Any:
    return sys.modules["sympy"].Rational(_fraction(_FloatReader().value(number)))


class _FloatReader(Reader):
    def value(self, given: Any) -> Value:
        floating = isinstance(given, float | np.floating) or (is_sympy(given) and given.is_Float)
        if floating and given == given:
            if abs(given) == float("inf"):
                raise InputError(f"{given} is not a finite number")
            given = _printed(given)
        return super().value(given)

    def column(self, given: Any) -> Column:
        floats = isinstance(given, list | tuple) and set(map(type, given)) == {float}
        array = np.asarray(given) if floats else as_array(given)
        if array is None or array.ndim != 1 or array.dtype.kind != "f" or not np.isfinite(array).all():
            return super().column(given)
        if array.dtype == np.float64:
            return shortest_decimals(array)
        return super().column(list(map(_printed, array)))  # as Python's floats, these would print with more digits


def _printed(number: Any) -> str:
    """The shortest digits that tell a float from others of its width. NumPy's `str` has fewer under some options."""
    if isinstance(number, float):
        return float.__repr__(number)
    return np.format_float_scientific(number, trim="-") if isinstance(number, np.floating) else str(number)


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))
