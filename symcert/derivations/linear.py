"""Coefficients with which some columns add up to a target. They are exact, though floats may pick the columns."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symcert.errors import UndecidedError
from symcert.exact.limits import COMBINING, Effort
from symcert.kernel.theorems.sums import Form, Monomial
from symcert.signs import simplex

_EXACT = 2500
"""Rows times columns. Up to here the exact simplex method is quicker than importing HiGHS."""
_USED = 1e-9
"""HiGHS returns a vertex, so the columns that it leaves out have exactly zero, or rounding error."""
_ITERATIONS = 50_000


class Column(NamedTuple):
    """Its coefficient has any sign if it is `free`, and is otherwise not negative."""

    form: Form
    free: bool
    strict: bool
    cost: int


def combine(columns: Sequence[Column], target: Form, strictly: bool = False) -> dict[int, fmpq] | None:
    """The cheapest coefficients. If `strictly`, some strict column has a positive one."""
    kept = _useful(columns, target)
    signed = [(k, sign) for k in kept for sign in ((1, -1) if columns[k].free else (1,))]
    rows = {m: r for r, m in enumerate(dict.fromkeys([*target, *(m for k in kept for m in columns[k].form)]))}
    entries = [{rows[m]: sign * c for m, c in columns[k].form.items()} for k, sign in signed]
    costs, right = [columns[k].cost for k, _ in signed], {rows[m]: c for m, c in target.items()}
    if strictly:
        # Σ c_k column_k = (1 + s) target, where s >= 0 and the strict coefficients add up to 1 or more.
        for entry, (k, _) in zip(entries, signed):
            if columns[k].strict:
                entry[len(rows)] = fmpq(1)
        entries += [{len(rows): fmpq(-1)}, {r: -c for r, c in right.items()}]
        costs, right = [*costs, 0, 0], right | {len(rows): fmpq(1)}
    found = _solve(entries, costs, right)
    if found is None:
        return None
    scale = 1 + found.get(len(signed) + 1, 0)
    return {signed[n][0]: signed[n][1] * c / scale for n, c in found.items() if n < len(signed)}


def _useful(columns: Sequence[Column], target: Form) -> list[int]:
    """A column is of no use if it has a monomial that nothing else can cancel."""
    kept = list(range(len(columns)))
    while True:
        supply: Counter[tuple[Monomial, bool]] = Counter((m, c < 0) for m, c in target.items())
        for column in (columns[k] for k in kept):
            supply.update((m, c > 0) for m, c in column.form.items())
            if column.free:
                supply.update((m, c < 0) for m, c in column.form.items())
        useful = [k for k in kept if _is_cancelled(columns[k], supply)]
        if len(useful) == len(kept):
            return kept
        kept = useful


def _is_cancelled(column: Column, supply: Counter[tuple[Monomial, bool]]) -> bool:
    """`supply` counts the columns that can give each monomial a positive sign, or a negative one."""
    if column.free:
        return all(supply[m, True] + supply[m, False] > 2 for m in column.form)
    return all(supply[m, c < 0] for m, c in column.form.items())


def _solve(entries: list[dict[int, fmpq]], costs: list[int], right: dict[int, fmpq]) -> dict[int, fmpq] | None:
    if not right:
        return {}
    if not set(right) <= {r for entry in entries for r in entry}:
        return None
    height = 1 + max(r for entry in entries for r in entry)
    chosen = list(range(len(entries))) if height * len(entries) <= _EXACT else _support(entries, costs, right, height)
    if not chosen:
        return None
    rows = sorted({*right, *(r for n in chosen for r in entries[n])})
    matrix = fmpq_mat([[entries[n].get(r, 0) for n in chosen] for r in rows])
    with suppress(UndecidedError):
        effort = Effort(10 * COMBINING, "operations")
        outcome = simplex.minimize(matrix, [right.get(r, 0) for r in rows], [costs[n] for n in chosen], effort)
        if outcome.status == "optimal":
            return {chosen[n]: c for n, c in sorted(outcome.point.items())}
    return None


def _support(entries: list[dict[int, fmpq]], costs: list[int], right: dict[int, fmpq], height: int) -> list[int]:
    """The columns of an optimal vertex, found in floats."""
    import highspy
    import numpy as np

    if any(c.height_bits() > 500 for entry in (*entries, right) for c in entry.values()):
        return []
    bounds = np.array([float(right.get(r, 0)) for r in range(height)])
    starts = np.cumsum([0, *map(len, entries[:-1])], dtype=np.int32)
    rows = np.array([r for entry in entries for r in entry], np.int32)
    numbers = np.array([float(c) for entry in entries for c in entry.values()])
    highs, count, none = highspy.Highs(), len(entries), np.zeros(0, np.int32)
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("simplex_iteration_limit", _ITERATIONS)
    highs.addRows(height, bounds, bounds, 0, none, none, np.zeros(0))
    highs.addCols(
        count, np.array(costs, float), np.zeros(count), np.full(count, np.inf), len(rows), starts, rows, numbers
    )
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [n for n, c in enumerate(highs.getSolution().col_value) if c > _USED]
