"""From the arrays of `Program.from_arrays` to coefficients."""

from typing import Any

import numpy as np

from symcert.errors import InputError, counted, inside
from symcert.exact.bounds import Bounds
from symcert.exact.column import Array, Column
from symcert.exact.decimals import Decimals, decimals
from symcert.exact.labels import index_of, names_of
from symcert.exact.lists import entries, is_list, split_columns
from symcert.exact.reading import Reader
from symcert.exact.sparse import Matrix
from symcert.exact.values import ZERO
from symcert.model.bounds import infinity
from symcert.model.coefficients import Coefficients
from symcert.model.linear import zeros

_WHOLE = 2**53
"""Below this size, a whole float can only stand for that integer."""


def read_arrays(P: Any, q: Any, G: Any, h: Any, A: Any, b: Any, lb: Any, ub: Any, as_decimals: bool) -> Coefficients:
    _require_one_order({"q": q, "P": P, "lb": lb, "ub": ub}, by_column={"P": P, "G": G, "A": A})
    _require_one_order({"G": G, "h": h}, by_column={})
    _require_one_order({"A": A, "b": b}, by_column={})
    with inside("q"):
        costs = _column(q, as_decimals)
        if not (n := len(costs)):
            raise InputError("there are no variables")
    arrays = _Arrays(n, as_decimals)
    hessian = arrays.matrix("P", P, n)
    _require_symmetric(hessian)
    (high, has_high), (sides, _) = arrays.limits("h", h, "inf"), arrays.limits("b", b, None)
    for names, matrix, right in ("G and h", G, h), ("A and b", A, b):
        if (matrix is None) != (right is None):
            raise InputError(f"give both of {names}, or neither")
    matrix = Matrix.stacked(arrays.matrix("G", G, len(high)), arrays.matrix("A", A, len(sides)))
    rows = [f"{letter}{k + 1}" for letter, count in (("G", len(high)), ("A", len(sides))) for k in range(count)]
    every = np.ones(len(sides), bool)
    inequalities = Bounds(zeros(len(high)), high, np.zeros(len(high), bool), has_high)
    (lower, has_lower), (upper, has_upper) = arrays.bounds("lb", lb, "-inf"), arrays.bounds("ub", ub, "inf")
    return Coefficients(
        variables=tuple(f"v{k + 1}" for k in range(n)),
        maximize=False,
        hessian=hessian,
        costs=costs,
        constant=ZERO,
        constraints=tuple(rows),
        matrix=matrix,
        sides=Bounds.joined(inequalities, Bounds(sides, sides, every, every)),
        bounds=Bounds(lower, upper, has_lower, has_upper),
    )


class _Arrays:
    """Reads the arrays of a program with n variables."""

    def __init__(self, n: int, as_decimals: bool) -> None:
        self.n, self.as_decimals = n, as_decimals

    def matrix(self, name: str, given: Any, height: int) -> Matrix:
        if given is None or (not height and not np.size(given)):
            return Matrix.zero(height, self.n)
        with inside(name):
            found = self._sparse(given) if hasattr(given, "tocoo") else self._dense(given, height)
            if (found.height, found.width) != (height, self.n):
                raise InputError(f"its shape is {found.height} × {found.width}, but must be {height} × {self.n}")
        return found.merged()

    def _sparse(self, given: Any) -> Matrix:
        listed = given.tocoo()
        rows, columns = listed.row.astype(np.intp), listed.col.astype(np.intp)
        height, width = listed.shape if listed.ndim == 2 else (1, *listed.shape)
        try:
            return Matrix(height, width, rows, columns, _column(listed.data, self.as_decimals))
        except InputError as error:
            if error.path:
                k = int(error.path[0])
                error.path = int(rows[k]), int(columns[k])
            raise

    def _dense(self, given: Any, height: int) -> Matrix:
        parts = []
        for j, part in enumerate(split_columns(given)):
            try:
                parts.append(_column(part, self.as_decimals))
            except InputError as error:
                error.path = (*error.path, j)
                raise
        shape = len(parts[0]), len(parts)
        if height == 1 and shape == (self.n, 1):  # one row may be given flat
            shape = 1, self.n
        columns, rows = np.divmod(np.arange(shape[0] * shape[1]), max(shape[0], 1))
        return Matrix(*shape, rows, columns, Column.joined(*parts).unified())

    def limits(self, name: str, given: Any, absent: str | None) -> tuple[Column, Array]:
        """The values, and whether each is present, and not None or the infinity `absent`."""
        with inside(name):
            given = [] if given is None else given if is_list(given) else [given]
            if absent is None or isinstance(given, Decimals):
                return (values := _column(given, self.as_decimals)), np.ones(len(values), bool)
            items = entries(given)
            spellings = [absent if item is None else infinity(item) for item in items]
            if (opposite := "-inf" if absent == "inf" else "inf") in spellings:
                raise InputError(f"nothing can meet this side; {absent} stands for none", spellings.index(opposite))
            present = np.array([spelling != absent for spelling in spellings], bool)
            return _column([item if kept else 0 for item, kept in zip(items, present)], self.as_decimals), present

    def bounds(self, name: str, given: Any, absent: str) -> tuple[Column, Array]:
        values, present = self.limits(name, given if is_list(given) else [given] * self.n, absent)
        if len(values) != self.n:
            raise InputError(f"it has {counted(len(values), 'bound')} for {counted(self.n, 'variable')}", name)
        return values, present


def _column(given: Any, as_decimals: bool) -> Column:
    if isinstance(given, Column | Decimals):
        return Reader().column(given)
    if as_decimals:
        return Reader().column(decimals(given) if is_list(given) and len(given) else given)
    return _WholeFloats().column(given)


class _WholeFloats(Reader):
    """Also takes the floats that are integers, since arrays of floats so often hold nothing else."""

    def value(self, given: Any) -> Any:
        if not isinstance(given, float | np.floating) or np.isnan(given):
            return super().value(given)
        if not (given == np.rint(given) and abs(float(given)) < _WHOLE):
            raise InputError(f"{given} is a float, which is not exact; decimals=True reads floats as they print")
        return ZERO + int(given)


def _require_one_order(by_row: dict[str, Any], by_column: dict[str, Any]) -> None:
    """Entries are paired by position. So the rows of some frames and the columns of others must not be labelled alike
    but in different orders.
    """
    axes = [(f"the rows of {key}", key, index_of(given)) for key, given in by_row.items()]
    axes += [(f"the columns of {key}", key, names_of(given)) for key, given in by_column.items()]
    first_with: dict[frozenset[str], tuple[str, list[str]]] = {}
    for axis, key, labels in axes:
        own = [] if labels is None else list(map(str, labels))
        other_axis, other = first_with.setdefault(frozenset(own), (axis, own))
        if len(own) == len(other) and own != other:
            advice = "align them with .loc or .reindex, or pair them by position with .to_numpy()"
            raise InputError(f"{axis} have the labels of {other_axis} in another order; {advice}", key)


def _require_symmetric(hessian: Matrix) -> None:
    """Some solvers read only one triangle, so taking the symmetric part might not be what was meant."""
    skew = hessian.plus(hessian.transposed().scaled(-1))
    if len(skew.rows):
        rule = "P must be symmetric, but this entry differs from its mirror image; (P + P.T)/2 has the same objective"
        raise InputError(rule, "P", int(skew.rows[0]), int(skew.columns[0]))
