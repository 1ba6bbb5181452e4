"""The solution of a program: all of a small one, and of a large one its sizes and the constraints that matter most."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from symcert.errors import counted
from symcert.exact.column import Column, Index
from symcert.exact.printing import brief
from symcert.explain.terminal import ROWS, exact_and_decimal, readable, table
from symcert.model.program import Program
from symcert.model.solution import Solution
from symcert.solvers.algebra.magnitudes import Magnitudes

IN_FULL = 2 * ROWS
"""Up to so many variables, and so many multipliers that are not zero, all are listed."""
HARDEST = 8
"""The constraints of a large program that are listed."""

_OUTCOMES = {
    "infeasible": "infeasible: with these multipliers the constraints add up to a contradiction",
    "unbounded": "unbounded: from these feasible values the objective improves without end along the ray",
}


def lines(problem: Program, solution: Solution) -> Iterator[str]:
    loss = problem.loss(solution)
    yield _OUTCOMES[solution.outcome] if loss is None else f"loss: {exact_and_decimal(loss)}"
    for part in "values", "ray":
        if part in solution:
            yield from _variables(problem, part, solution.column(part))
    if "multipliers" in solution:
        yield from _constraints(problem, solution)
    if solution.outcome == "infeasible" and (bounds := _bounds_in_conflict(problem, solution.column("multipliers"))):
        yield f"the conflict also uses {counted(len(bounds), 'bound')}: {_first(bounds)}"


def _variables(problem: Program, part: str, values: Column) -> Iterator[str]:
    if len(values) <= IN_FULL:
        yield f"{part}: {_listed(problem.names, values, np.arange(len(values)))}"
    else:
        used = _nonzero(values)
        first = f": {_listed(problem.names, values, used[:HARDEST])}" if len(used) else ""
        more = ", …" if len(used) > HARDEST else ""
        yield f"{part}: {len(used):,} of {len(values):,} are not zero{first}{more}"


def _constraints(problem: Program, solution: Solution) -> Iterator[str]:
    multipliers = solution.column("multipliers")
    if len(used := _nonzero(multipliers)) <= IN_FULL:
        yield f"multipliers: {_listed(problem.row_names, multipliers, used) or 'all zero'}"
        return
    share = f"{len(used):,} of {counted(len(multipliers), 'constraint')}"
    if solution.outcome == "infeasible":
        yield f"the conflict is among {share}; these have the largest multipliers:"
    else:
        yield f"multipliers: {share} have one that is not zero; these bind hardest:"
    rows = ([_printable(problem.row_names[k]), readable(multipliers[k])] for k in _largest(multipliers, used))
    yield from (f"  {line}" for line in table(["constraint", "multiplier"], rows))


def _bounds_in_conflict(problem: Program, multipliers: Column) -> list[str]:
    """Where Σ λ ∇g is not zero, only a bound keeps the combination positive."""
    pull, bounds = problem.matrix.transposed() @ multipliers, problem.bounds
    found = []
    for k in _nonzero(pull).tolist():
        slope: Any = pull[k]
        name = _printable(problem.names[k])
        if pull.symbolic:
            found.append(f"those of {name}")
        else:
            found.append(f"{name} >= {brief(bounds.low[k])}" if slope > 0 else f"{name} <= {brief(bounds.high[k])}")
    return found


def _nonzero(values: Column) -> Index:
    return np.flatnonzero(values.tops != 0)


def _largest(values: Column, among: Index) -> list[int]:
    """Roughly, since the order is only for show."""
    if not values.symbolic:
        sizes = Magnitudes.of(values[among])
        among = among[np.lexsort((-abs(sizes.mantissas), -sizes.exponents))]
    return list(among[:HARDEST].tolist())


def _listed(names: tuple[str, ...], values: Column, places: Index) -> str:
    shown = brief if len(values) <= IN_FULL else readable
    return ", ".join(f"{_printable(names[k])} = {shown(values[k])}" for k in places.tolist())


def _first(items: list[str]) -> str:
    return ", ".join(items[:ROWS]) + (", …" if len(items) > ROWS else "")


def _printable(name: str) -> str:
    return name if name.isprintable() else repr(name)
