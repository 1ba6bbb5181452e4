"""The exact optimum, from what floats found.

Solve the small program exactly. Where its answer contradicts what was assumed of some terms, open them; where its
forces call for more knots or blocks, add those. Neither is ever undone, so this ends, whatever the floats were worth.
"""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from symcert import progress
from symcert.exact.column import Array, Column, Index, dot
from symcert.model.linear import spread, zeros
from symcert.model.solution import Solution
from symcert.solvers import sparse
from symcert.solvers.algebra.room import require_room_for
from symcert.solvers.restricted.floats import Found
from symcert.solvers.restricted.program import small_program
from symcert.solvers.restricted.restriction import Restriction
from symcert.solvers.restricted.states import Assumed, State
from symcert.solvers.scaling import in_lowest_terms
from symcert.solvers.terms import Terms


@dataclass(frozen=True)
class _Fit:
    """The restriction's unknowns, the covariates' coefficients, and the residuals of each `Terms`."""

    values: Column
    coefficients: Column
    residuals: list[Column]

    @staticmethod
    def of(answer: sparse.Answer, restriction: Restriction, assumed: list[Assumed]) -> _Fit | None:
        """None if the small program is infeasible."""
        if answer.values is None:
            return None
        unknowns = in_lowest_terms(answer.values[: restriction.size + len(assumed[0].terms.covariates)])
        values, coefficients = unknowns[: restriction.size], unknowns[restriction.size :]
        require_room_for(values[restriction.cells])
        heights = restriction.heights(values)
        return _Fit(values, coefficients, [_residuals(part.terms, heights, coefficients) for part in assumed])


def finish(terms: list[Terms], found: Found) -> Solution:
    """The optimum, or the multipliers that show that the bounds on the heights cannot be met."""
    restriction = found.restriction
    if np.isfinite(found.loss):
        restriction = restriction.changed(np.empty(0, np.intp), found.guess.tight)
    with np.errstate(all="ignore"):
        assumed = [Assumed.of(*parts, found.guess) for parts in zip(terms, found.residuals, found.forces)]
    assumed = [_pinned(part, restriction) for part in assumed]
    most, chosen = len(restriction.slots), restriction.likely(found.heights)
    while True:
        program = small_program(restriction, chosen, assumed)
        progress.report(f"solving exactly, {program.matrix.width:,} unknowns")
        answer = sparse.solve(program)
        if answer.outcome == "unbounded":
            wrong = [_has_limits(part.terms) for part in assumed]
        elif len(violated := _violated(answer, restriction)):
            chosen = np.union1d(chosen, violated)
            continue
        else:
            fit = _Fit.of(answer, restriction, assumed)
            wrong = [] if fit is None else [part.contradicted(e) for part, e in zip(assumed, fit.residuals)]
        if answer.outcome == "unbounded" or any(some.any() for some in wrong):
            most *= 2
            assumed = [part.opened(some, restriction.cells, most) for part, some in zip(assumed, wrong)]
            continue
        lifted = _lifted(answer, fit, restriction, chosen, assumed)
        if isinstance(lifted, Solution):
            return lifted
        restriction = restriction.changed(lifted)
        chosen = restriction.likely(found.heights)


def _violated(answer: sparse.Answer, restriction: Restriction) -> Index:
    """The restriction's constraints that the answer breaks, since they were not chosen."""
    if answer.values is None:
        return np.empty(0, np.intp)
    excesses = restriction.constraints @ answer.values[: restriction.size] + restriction.constants
    return np.flatnonzero(excesses.signs() > 0)


def _pinned(part: Assumed, restriction: Restriction) -> Assumed:
    """Forces that jump leave the program flat in between. So open enough terms to hold each cell from both sides."""
    if part.terms.ramp.compliance != 0:
        return part
    unknowns = len(restriction.slots)
    part = part.opened(part.states == State.HELD, restriction.cells, 2 * (unknowns + len(part.terms.covariates)))
    return part.opened(part.states != State.HELD, restriction.cells, unknowns)


def _has_limits(terms: Terms) -> Array:
    return np.full(len(terms), terms.ramp.low is not None or terms.ramp.high is not None)


def _lifted(
    answer: sparse.Answer, fit: _Fit | None, restriction: Restriction, chosen: Index, assumed: list[Assumed]
) -> Solution | Index:
    """The problem's solution from an answer that bears out all that was assumed, or else the points that are wanted."""
    multipliers = in_lowest_terms(answer.multipliers or zeros(0))
    forces, start = [], len(chosen)
    for part in assumed:
        is_open = part.having(State.OPEN)
        forces.append(spread(multipliers[start : start + len(is_open)], is_open, len(part.terms)))
        start += len(is_open)
    if fit is not None:
        forces = [force + _settled_forces(part, e) for force, part, e in zip(forces, assumed, fit.residuals)]
    m = len(restriction.cells)
    at_points = reduce(add, (spread(force, part.terms.points, m) for force, part in zip(forces, assumed)))
    of_constraints = spread(multipliers[: len(chosen)], chosen, restriction.constraints.height)
    lifted = restriction.lifted(None if fit is None else fit.values, at_points, of_constraints)
    if not isinstance(lifted, Solution):
        return lifted
    if fit is None:
        return lifted.changed(outcome="infeasible")
    if len(fit.coefficients):
        on_rows = reduce(add, (force for force, part in zip(forces, assumed) if not part.terms.are_bounds))
        return lifted.changed(coefficients=fit.coefficients, subgradients=on_rows)
    return lifted


def _residuals(terms: Terms, heights: Column, coefficients: Column) -> Column:
    residuals = terms.targets - heights[terms.points]
    return residuals - dot(terms.covariates, coefficients.values()) if terms.covariates else residuals


def _settled_forces(part: Assumed, residuals: Column) -> Column:
    if part.terms.ramp.compliance == 0:
        return part.constant_forces()
    return part.constant_forces() + part.stiffnesses() * residuals
