"""Fits under any loss, covariates and bounds, for shapes whose optimum has few knots or blocks.

With those given, a fit has few unknowns, and an interior point finds it quickly however many rows there are. Its
forces then show where more knots or blocks are needed. The last such fit in floats is either rounded to short
numbers, or tells the exact finish where to start.
"""

import numpy as np
from flint import fmpq

from symcert.exact.column import Column, dot
from symcert.model.fit import Fit
from symcert.model.linear import zeros
from symcert.model.solution import Solution
from symcert.solvers.gaps import with_subgradients, within_gap
from symcert.solvers.restricted.floats import Found
from symcert.solvers.restricted.restriction import Restriction
from symcert.solvers.restricted.search import best_fits
from symcert.solvers.rounding import PRECISION, places_for, short, to_float, to_floats
from symcert.solvers.terms import Terms, terms_of

_IDLE = 1e-11
"""A bound whose force is less than this share of a typical one is not reached. An interior point gives none 0."""


def solve(problem: Fit, start: Restriction, gap: fmpq | None) -> Solution:
    """The optimum, or a fit within the gap if floats find one."""
    terms = [start.needed(part) if part.are_bounds else part for part in terms_of(problem)]
    for found in best_fits(terms, start, gap):
        if not gap or (near := _rounded(problem, terms, found, gap)) is None:
            continue
        if (bounded := within_gap(problem, near, gap)) is not None:
            return bounded
    from symcert.solvers.restricted.finish import finish

    return finish(terms, found)


def _rounded(problem: Fit, terms: list[Terms], found: Found, gap: fmpq) -> Solution | None:
    """The fit of floats in short numbers, with what (D2) needs to bound its gap."""
    if not (np.isfinite(found.loss) and found.guess.can_be_rounded()):
        return None
    if (solution := found.restriction.rounded(found.guess)) is None:
        return None
    heights = solution.column("heights")
    if problem.covariates:
        largest = max(np.abs(to_floats(z - centre)).max() for z, centre in zip(problem.covariates, found.centres))
        coefficients = short(found.coefficients, places_for(PRECISION * found.guess.height_unit / (largest or 1)))
        heights -= dot(coefficients.values(), found.centres)
        solution = solution.changed(coefficients=coefficients)
    solution = solution.changed(heights=_moved_within(terms, heights))
    if found.loss * found.guess.height_unit * found.guess.force_unit < to_float(gap) / 2:
        return _without_forces(problem, solution)
    on_rows, on_bounds = np.zeros(len(problem.y)), np.zeros(problem.m)
    for part, forces in zip(terms, found.forces):
        if part.are_bounds:
            on_bounds[part.points] += np.where(np.abs(forces) < _IDLE * found.guess.force_unit, 0, forces)
        else:
            on_rows += forces
    return with_subgradients(problem, solution, on_rows, on_bounds)


def _without_forces(problem: Fit, solution: Solution) -> Solution:
    """No loss is negative, so data with hardly any noise need no multipliers to bound theirs."""
    ((form, _),) = problem.readings(solution)
    nothing = {family.part: solution.part(family.part).mapped(lambda c: zeros(len(c))) for family in form.families}
    return solution.changed(**nothing, subgradients=None if problem.merges else zeros(len(problem.y)))


def _moved_within(terms: list[Terms], heights: Column) -> Column:
    """Raised or lowered as a whole, which keeps the shape, by the most that rounding has broken a bound."""
    for bounds in (part for part in terms if part.are_bounds):
        beyond = (heights[bounds.points] - bounds.targets) * bounds.side
        if len(broken := np.flatnonzero(beyond.signs() > 0)):
            heights -= max(beyond[broken].values()) * bounds.side
    return heights
