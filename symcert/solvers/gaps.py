"""The last steps from a rounded fit to a proved bound: exact stationarity, and the gap that (D2) then gives.

Rounded multipliers balance the forces on the rows only nearly. The rows' subgradients can make up for that, as long
as they stay within the slopes that the loss has.
"""

from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from symcert.exact.column import Array, Column, Index, distinct
from symcert.exact.sparse import Matrix
from symcert.kernel import boxes
from symcert.kernel.duality import Duality
from symcert.model.fit import Fit
from symcert.model.form import Form
from symcert.model.linear import ones, spread
from symcert.model.signs import suspects
from symcert.model.solution import Part, Solution
from symcert.solvers.rounding import PRECISION, places_for, short, to_floats, to_sparse_floats

_LEAST_LEVER = 1e-3
"""A flow that is weaker than this, in units of a typical force, might have to change by more than its own size."""


def within_gap(problem: Fit, solution: Solution, most: fmpq) -> Solution | None:
    """A fit of the right shape, with its gap stated to about two digits. None unless that is at most `most`."""
    ((form, reading),) = problem.readings(solution)
    gap: Any
    gap, needed = Duality(form, reading, problem.region).gap
    needed += boxes.within(problem.heights, reading)
    if gap > most or any(suspects(requirement.values, requirement.operator) for requirement in needed):
        return None
    if gap > 0:
        unit = fmpq(10) ** (len(str(gap.p)) - len(str(gap.q)) - 2)
        gap = min((gap / unit).ceil() * unit, most)
    return solution.changed(gap=gap)


def with_subgradients(problem: Fit, solution: Solution, on_rows: Array, on_bounds: Array) -> Solution | None:
    """The solution with subgradients that balance its multipliers exactly, or None if none were found.

    `on_rows` has w_r ℓ′(e_r) in floats, and `on_bounds` the upward force of each point's bounds. The multipliers must
    meet (9) exactly. They may come back changed a little, but those that leave one point keep their ratios.
    """
    if problem.merges:
        return solution
    ((form, _),) = problem.readings(solution)
    unit, of_row = float(np.abs(on_rows).mean()) or 1.0, problem.points.of_row
    u, held = (short(forces, places_for(PRECISION * unit)) for forces in (on_rows, on_bounds))
    by_weight = np.argsort(to_floats(problem.weights))
    heaviest = np.empty(problem.m, np.intp)
    heaviest[of_row[by_weight]] = by_weight  # each point's heaviest row, which is written last
    excess = Duality(form, solution, problem.region).pull(problem.heights) - held - spread(u, of_row, problem.m)
    u += spread(excess, heaviest, len(u))
    if problem.covariates:
        if (levelled := _levelled(problem, form, solution, u, heaviest, unit)) is None:
            return None
        solution, u = levelled
    if (factor := _shrinkage(problem, u)) == 1:
        return solution.changed(subgradients=u)
    shrunk = {family.part: solution.part(family.part).mapped(lambda c: c * factor) for family in form.families}
    return solution.changed(**shrunk, subgradients=u * factor)


def _levelled(
    problem: Fit, form: Form, solution: Solution, u: Column, heaviest: Index, unit: float
) -> tuple[Solution, Column] | None:
    """Make Σ_r u_r z_r = 0 exactly for each covariate z, by moving as many of the `_levers` as there are covariates."""
    levers = _levers(problem, form, solution, heaviest, unit)
    chosen = _most_effective(levers, problem.covariates, unit)
    levers = levers.taken(chosen)
    lengths = _a_solution([[*(levers @ z), -(u * z).total()] for z in problem.covariates])
    if lengths is None or suspects(1 + lengths[chosen < problem.m], ">="):  # no multiplier may turn negative
        return None
    factors = ones(problem.m) + spread(lengths, chosen, problem.m + len(u))[: problem.m]
    scaled = {}
    for family in form.families:
        held = solution.part(family.part)
        scaled[family.part] = Part((held.columns[0] * (factors[held.keys[0]] if held.keys else factors),), held.keys)
    moved, of_entry = distinct(levers.columns)
    changes = (levers.entries * lengths[levers.rows]).sum_by(of_entry, len(moved))
    return solution.changed(**scaled), u + spread(changes, moved, len(u))


def _levers(problem: Fit, form: Form, solution: Solution, heaviest: Index, unit: float) -> Matrix:
    """Changes of the subgradients that keep every point balanced: a row for each point, and then for each observation.

    The lever of a point scales all the multipliers that leave it. The lever of an observation moves a unit of force to
    it from the `heaviest` observation at its point.
    """
    count, levers, observations, changes = len(problem.y), [], [], []
    for family in form.families:
        keys, amounts = family.multipliers(solution)
        for part in (term.matrix() for term in family.rows(keys).terms if term.block is problem.heights):
            levers.append(keys[0][part.rows])
            observations.append(heaviest[part.columns])
            changes.append(part.entries * amounts[part.rows])
    each, force = np.arange(count), ones(count) * short(np.array([unit]), places_for(unit))
    levers += [problem.m + each, problem.m + each]
    observations += [each, heaviest[problem.points.of_row]]
    entries = Column.joined(*changes, force, -force)
    return Matrix(problem.m + count, count, np.concatenate(levers), np.concatenate(observations), entries)


def _most_effective(levers: Matrix, covariates: tuple[Column, ...], unit: float) -> Index:
    """A lever for each covariate, such that together they do the most for the force that they move."""
    from scipy import linalg

    floats, z = to_sparse_floats(levers), np.column_stack([to_floats(column) for column in covariates])
    effects = floats @ (z / np.maximum(np.abs(z).max(axis=0), np.finfo(float).tiny))
    effects /= abs(floats).sum(axis=1)[:, None] + _LEAST_LEVER * unit
    return np.asarray(linalg.qr(effects.T, mode="r", pivoting=True)[1][: len(covariates)], np.intp)


def _a_solution(equations: list[list[Any]]) -> Column | None:
    """A solution of linear equations whose right sides come last, if there is one. Free unknowns are 0."""
    reduced, rank = fmpq_mat(equations).rref()
    values = [fmpq(0)] * (len(equations[0]) - 1)
    for row in reduced.tolist()[:rank]:
        pivot = next(k for k, entry in enumerate(row) if entry != 0)
        if pivot == len(values):
            return None
        values[pivot] = row[-1]
    return Column((value.p for value in values), (value.q for value in values))


@np.errstate(all="ignore")
def _shrinkage(problem: Fit, u: Column) -> fmpq:
    """A factor that brings each u_r / w_r within the slopes of the loss. Stationarity survives scaling all by it."""
    pieces: Any = problem.row_loss.pieces
    worst = 0.0
    for piece in (piece for piece in (pieces[0], pieces[-1]) if piece.curvature == 0 and piece.slope != 0):
        limits = problem.weights * piece.slope
        worst = max(worst, (to_floats(u - limits) / to_floats(limits)).max())
    if not 0 < worst < 0.5:
        return fmpq(1)
    places = places_for(worst)
    return 1 - fmpq(int(worst * 10**places) + 2, 10**places)
