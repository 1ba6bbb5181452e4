"""The exact optimum of any objective, if a hint was right about which cuts are tight and which forces at a limit.

Those assumptions make the optimality conditions linear. Where they leave a value or a force open, it stays as in the
hint. That lies well inside the set of optima, so the inequalities that were not assumed tight still hold.
"""

import numpy as np

from symcert.exact.bounds import only_where
from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix
from symcert.model.linear import spread, zeros
from symcert.model.solution import Solution
from symcert.progress import report
from symcert.solvers.algebra.systems import System
from symcert.solvers.planes.basis import require_room_with, well_conditioned
from symcert.solvers.planes.cuts import Cuts
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.reading import assembled, rounded_cuts, rounded_forces, rounded_values
from symcert.solvers.planes.shape import Hint

_ROUNDS = 5
"""A hint that needs more corrections than this is better replaced by a more precise one."""


def finish(objective: Objective, hint: Hint) -> Solution | None:
    """None if the hint was too poor."""
    if not hint.is_finite():
        return None
    shape, limited = objective.shape, hint.limited
    start, forces = rounded_values(objective, hint), rounded_forces(objective, hint)
    cuts, multipliers = rounded_cuts(shape, hint, objective.force)
    for _ in range(_ROUNDS):
        report(f"exact stage: {len(cuts)} active inequalities")
        values, found, amounts = _solved(objective, cuts, limited, start, forces, multipliers)
        rows, excess = cuts.matrix(len(values)), objective.matrix @ values - objective.targets
        corrected, signs = _corrected(objective, limited, excess, found), amounts.signs()
        kept = (signs >= 0) & ((rows @ values).signs() >= 0)
        slopes, violated = shape.examine(values[: len(shape.origin)], hint.bases)
        if kept.all() and not len(violated) and (corrected == limited).all():
            imbalance = objective.matrix.transposed() @ found + rows.transposed() @ amounts
            pinned = (limited == 0) & ~objective.curved
            if imbalance[objective.units.signs() > 0].signs().any() or excess[pinned].signs().any():
                return None
            solution = assembled(shape, cuts[signs > 0], amounts[signs > 0]).changed(
                slopes=slopes, **objective.fit(values)
            )
            return solution.changed(subgradients=objective.subgradients(found)) if objective.centres else solution
        cuts, multipliers = cuts[kept] + violated, Column.joined(multipliers[kept], zeros(len(violated)))
        limited = corrected
    return None


def _solved(
    objective: Objective, cuts: Cuts, limited: Index, values: Column, forces: Column, multipliers: Column
) -> tuple[Column, Column, Column]:
    """Values, forces and multipliers under the assumptions, from a step of Newton's method that starts at these."""
    terms, rows, free = objective.matrix, cuts.matrix(len(values)), np.flatnonzero(objective.units.signs())
    curved, pinned = (limited == 0) & objective.curved, (limited == 0) & ~objective.curved
    basic, pins = well_conditioned(cuts, objective.shape.count), np.flatnonzero(pinned)
    require_room_with(cuts[basic], objective.shape.problem.m)
    limits = only_where(limited < 0, objective.low) + only_where(limited > 0, objective.high)
    stiffnesses, excess = only_where(curved, objective.stiffnesses), terms @ values - objective.targets
    forces = limits + only_where(pinned, forces) + stiffnesses * excess
    imbalance = (terms.transposed() @ forces + rows.transposed() @ multipliers)[free]
    held = _in_columns(_stacked(rows.taken(basic), terms.taken(pins)), free)
    unmet = Column.joined((rows @ values)[basic], excess[pins])
    if curved.any():
        hessian = _hessian(_in_columns(terms.taken(np.flatnonzero(curved)), free), stiffnesses[curved])
        both = System(Matrix.saddle(hessian, held, held)).solve(-Column.joined(imbalance, unmet))
        step, change = both[: len(free)], both[len(free) :]
    else:
        system = System(held)
        step, change = system.solve(-unmet), system.solve(-imbalance, transposed=True)
    step = spread(step, free, len(values))
    forces += stiffnesses * (terms @ step) + spread(change[len(basic) :], pins, len(forces))
    return values + step, forces, multipliers + spread(change[: len(basic)], basic, len(cuts))


def _corrected(objective: Objective, limited: Index, excess: Column, forces: Column) -> Array:
    """A force that has passed a limit is put at it, and one whose excess no longer holds it there is released."""
    corrected = limited.copy()
    for side, limit, present in (-1, objective.low, objective.has_low), (1, objective.high, objective.has_high):
        corrected[present & ((forces - limit).signs() == side)] = side
        beyond = objective.stiffnesses * excess - only_where(objective.curved, limit)
        corrected[(limited == side) & (beyond.signs() == -side)] = 0
    return corrected


def _in_columns(matrix: Matrix, columns: Index) -> Matrix:
    return matrix.transposed().taken(columns).transposed()


def _stacked(upper: Matrix, lower: Matrix) -> Matrix:
    rows, columns = np.append(upper.rows, upper.height + lower.rows), np.append(upper.columns, lower.columns)
    return Matrix(upper.height + lower.height, upper.width, rows, columns, Column.joined(upper.entries, lower.entries))


def _hessian(rows: Matrix, stiffnesses: Column) -> Matrix:
    """rowsᵀ diag(stiffnesses) rows."""
    order, counts = np.argsort(rows.rows, kind="stable"), np.bincount(rows.rows, minlength=rows.height)
    starts, pairs = np.cumsum(counts) - counts, []
    for k in range(counts.max()):
        first = np.flatnonzero(counts[rows.rows] > k)
        pairs.append((first, order[starts[rows.rows[first]] + k]))
    a, b = map(np.concatenate, zip(*pairs))
    entries = stiffnesses[rows.rows[a]] * rows.entries[a] * rows.entries[b]
    return Matrix(rows.width, rows.width, rows.columns[a], rows.columns[b], entries)
