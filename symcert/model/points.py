"""From the user's rows to distinct points, and their order along a coordinate."""

from collections.abc import Sequence
from functools import cmp_to_key
from itertools import combinations

import numpy as np

from symcert.errors import InputError, UndecidedError, inside
from symcert.exact import limits, ordering
from symcert.exact.column import Column, Index, distinct
from symcert.exact.lists import as_data
from symcert.exact.reading import Reader
from symcert.exact.region import Region, describe
from symcert.exact.relations import Relation
from symcert.exact.values import Value
from symcert.model.typed import untyped


def read_inputs(reader: Reader, x: object) -> tuple[Column, ...]:
    with inside("x"):
        coordinates = tuple(map(as_data, reader.coordinates(untyped(x))))
        if not len(coordinates[0]):
            raise InputError("there are no rows")
        if len(coordinates[0]) > limits.SYMBOLIC_ROWS and any(column.symbolic for column in coordinates):
            raise InputError(f"inputs with parameters are past the limit of {limits.SYMBOLIC_ROWS} rows")
    return coordinates


def read_beside(reader: Reader, given: object, key: str, rows: int) -> Column:
    """One value for each row, which is 1 if none is given."""
    with inside(key):
        column = Column(np.ones(rows, np.int64)) if given is None else as_data(reader.column(untyped(given)))
        if len(column) != rows:
            raise InputError(f"there are {len(column)} values, but x has {rows} rows")
    return column


def ranks(column: Column, region: Region) -> Index:
    """Each entry's place among the distinct entries, in an order that holds throughout the region."""
    if not column.symbolic:
        return ordering.ranks(column)

    def compare(a: Value, b: Value) -> int:
        if region.proves(Relation(a - b, "<")):
            return -1
        if (point := region.counterexample(Relation(a - b, ">"))) is None:
            return 1
        if (other := region.counterexample(Relation(a - b, "<"))) is None:
            return -1
        where = f"{a} <= {b} at {describe(point)}, and {a} >= {b} at {describe(other)}"
        raise InputError(f"the assumptions must fix a strict order of the inputs, but {where}", "x")

    values = column.values()
    ordered = sorted(dict.fromkeys(values), key=cmp_to_key(compare))
    return np.array([ordered.index(value) for value in values])


def group_rows(x: tuple[Column, ...], region: Region) -> tuple[Index, Index]:
    """The first row of each point, in order of first appearance, and the point of each row."""
    if any(column.symbolic for column in x):
        codes = _distinct_throughout(list(zip(*x)), region)
    else:
        codes = ranks(x[0], region)
        for column in x[1:]:
            codes = distinct(codes * len(column) + ranks(column, region))[1]
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return np.sort(first), np.argsort(np.argsort(first))[places]


def first_alike(columns: Sequence[Column]) -> Index:
    """For each row of some columns of numbers, the first row that is stored in the same way, and so is equal to it.

    Equal rows that are stored differently are missed, which spares cancelling their fractions.
    """
    first: dict[tuple[object, ...], int] = {}
    stored = zip(*(part.tolist() for column in columns for part in (column.tops, column.bottoms[column.which])))
    return np.array([first.setdefault(row, k) for k, row in enumerate(stored)])


def _distinct_throughout(rows: list[tuple[Value, ...]], region: Region) -> Index:
    codes = [rows.index(row) for row in rows]
    for i, j in combinations(sorted(set(codes)), 2):
        rule = f"rows {i + 1} and {j + 1} must be identical or always distinct"
        try:
            point = region.where(*(Relation(a - b, "==") for a, b in zip(rows[i], rows[j]))).point()
        except UndecidedError as error:
            raise UndecidedError(f"x: {rule}, which is undecided: {error}") from None
        if point is not None:
            raise InputError(f"{rule}, but they meet at {describe(point)}; add an assumption", "x", j)
    return np.array(codes)
