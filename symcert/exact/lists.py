"""Lists, rows, arrays and data frames, taken apart into columns."""

import sys
from collections.abc import Callable, Iterable, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np

from symcert.errors import InputError, inside, quoted
from symcert.exact import limits
from symcert.exact.arrays import largest
from symcert.exact.column import Array, Column
from symcert.exact.labels import names_of
from symcert.exact.lookalikes import refuse_date_column
from symcert.exact.numerals import read_numerals
from symcert.exact.values import Value

_NO_LISTS = (str, bytes, Mapping, Set)


def is_list(given: object) -> bool:
    """Whether something is a run of values in a definite order."""
    return isinstance(given, Iterable) and not isinstance(given, _NO_LISTS) and getattr(given, "ndim", 1) > 0


def entries(given: Any) -> list[Any]:
    """The items of a list, an array or a series. In a list None may say "no bound", but in a series it is a gap."""
    if not is_list(given):
        raise InputError("expected a list, such as [1, 2, 3]")
    if isinstance(given, np.ndarray) or not hasattr(given, "__array__"):
        return list(given)
    if hasattr(given, "columns"):  # pandas would give the labels of a frame's columns
        return entries(_only_column(given))
    items = given.to_pylist() if hasattr(given, "to_pylist") else list(given)  # Arrow's own items are no numbers
    for k, item in enumerate(items):
        if item is None:
            raise InputError("a value is missing", k)
    array = as_array(given)
    if array is not None and array.ndim == 1 and array.dtype in (np.float16, np.float32):
        return list(array)  # a series hands these out as Python's floats, which print with more digits
    return items


def is_sympy(given: object) -> bool:
    return "sympy" in sys.modules and isinstance(given, sys.modules["sympy"].Basic)


def as_array(given: Any) -> Array | None:
    """An array or a series as a NumPy array, unless that would lose a mask, or NumPy has no type as wide."""
    if not hasattr(given, "__array__") or np.ma.is_masked(given):
        return None
    if not isinstance(given, np.ndarray) and "Int128" in str(getattr(given, "dtype", "")):
        return None
    return np.asarray(given)


def as_number(given: Any) -> Any:
    """Among data, True is 1 and False is 0."""
    return int(given) if isinstance(given, bool | np.bool_) else given


def read_column(given: Any, value: Callable[[Any], Value]) -> Column:
    """A list, an array, a series or a frame of one column. `value` reads an entry that has no quicker way."""
    if isinstance(given, Column) and not given.symbolic:
        return given
    if hasattr(given, "columns") or getattr(given, "ndim", 1) == 2:  # a frame, a matrix, or from `decimals`
        return read_column(_only_column(given), value)
    array = as_array(given)
    if array is not None and array.ndim == 1 and array.dtype.kind in "biu" and np.can_cast(array.dtype, np.int64):
        return Column(array.astype(np.int64))
    try:
        return _read_entries(entries(given), value)
    except InputError as error:
        if names := names_of(given):
            error.message = f"column {quoted(names[0])}: {error.message}"
        raise


def _only_column(given: Any) -> Any:
    first, *others = split_columns(given)
    if others:
        raise InputError(f"expected one column, not {len(others) + 1}")
    return first


def _read_entries(items: list[Any], value: Callable[[Any], Value]) -> Column:
    def entry(k: int) -> Value:
        try:  # not `with inside(k)`, which costs more than most entries do
            return value(as_number(items[k]))
        except InputError as error:
            error.path = (k, *error.path)
            raise

    kinds = set(map(type, items))
    if kinds == {int}:
        return Column(items)
    if kinds == {str}:
        refuse_date_column(items)
        return read_numerals(items, entry)
    return Column.of(map(entry, range(len(items))))


def as_data(column: Column) -> Column:
    """A fit's exact answer may be as long in every row as the longest entry of its data, so that must leave room."""
    if column.symbolic:
        return column
    longest = max((largest(part) for part in (column.tops, column.bottoms) if part.dtype == object), default=0)
    if limits.swells(longest.bit_length(), len(column), 0):  # which is rare, so only now are the fractions cancelled
        lengths = np.array([value.height_bits() for value in column.values()])
        if limits.swells(int(lengths.max()), len(column), int(lengths.sum())):
            raise InputError(
                f"this number has {lengths.max():,} bits, and with it the {len(column):,} rows grow past the limit of "
                f"{limits.GROWTH:,} bits; write it with fewer digits, or leave the row out",
                int(lengths.argmax()),
            )
    return column


def split_columns(given: Any) -> list[Any]:
    """Rows that are values or lists of d values, or a data frame, as d columns that are still to be read."""
    if not (parts := list(_columns(given))):
        raise InputError("a row needs at least one coordinate")
    return parts


def _columns(given: Any) -> Iterable[Any]:
    """A frame's columns are taken one by one, so that each keeps its own type."""
    if isinstance(given, Column):
        return [given]
    if isinstance(given, tuple) and given and all(isinstance(part, Column) for part in given):
        return given  # another problem's x
    if hasattr(given, "get_columns"):  # polars
        return list(given.get_columns())
    if hasattr(given, "columns") and not is_sympy(given):  # pandas, or else Arrow or `decimals`
        return [series for _, series in given.items()] if hasattr(given, "items") else list(given.columns)
    if isinstance(given, np.ndarray) and given.ndim == 2:
        return list(np.asarray(given).T if isinstance(given, np.matrix) else given.T)
    if len(getattr(given, "shape", ())) == 1 and not any(map(is_list, islice(given, 1))):  # a series
        return [given]
    return _transposed(given.tolist() if getattr(given, "is_Matrix", False) else entries(given))


def _transposed(rows: list[Any]) -> list[Any]:
    if set(map(type, rows)) <= {str, int}:
        return [rows]
    rows = [_row(k, row) for k, row in enumerate(rows)]
    for k, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"this row has {len(row)} coordinates, but the first has {len(rows[0])}", k)
    return list(zip(*rows))


def _row(k: int, given: Any) -> Any:
    if type(given) in (list, tuple):
        return given
    if not is_list(given):
        return [given]
    with inside(k):
        return entries(given)
