"""The search in floats for the knots or blocks that the optimum needs."""

from collections.abc import Iterator

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.solvers.restricted.floats import Found, InFloats
from symcert.solvers.restricted.restriction import Restriction
from symcert.solvers.rounding import PRECISION, to_float
from symcert.solvers.terms import Terms

_ROUNDS = 60
"""Ten or twenty are usual. A search that takes so many is following rounding errors."""
_GAIN = 1e-9
"""A round that lowers the loss by less, in typical units, drops nothing, so that the search cannot go in circles."""
_MARGIN = 100 * PRECISION
"""For a gap the bounds on heights are tightened by so much, in typical residuals, so that a rounded fit meets them."""


def best_fits(terms: list[Terms], restriction: Restriction, gap: fmpq | None) -> Iterator[Found]:
    """Solve a restricted problem, add what its forces call for, drop what it left unused, and go round again.

    This gives the last fit, and before it the first one, if any, that gained so little that it may be within the gap.
    """
    with np.errstate(all="ignore"):
        floats = InFloats(terms, restriction, 0 if gap is None else _MARGIN)
    little = -np.inf if gap is None else to_float(gap) / floats.height_unit / floats.force_unit
    loss, near = np.inf, np.zeros(len(restriction.cells))
    for _ in range(_ROUNDS):
        progress.report(f"searching in floats, {restriction.size:,} unknowns")
        with np.errstate(all="ignore"):
            found = floats.best(restriction, near)
            wanted = restriction.wanted(found.guess)
        if not len(wanted):
            break
        if min(found.loss, loss - found.loss) < little / 2:
            yield found
            little = -np.inf
        gained = found.loss < loss - _GAIN
        restriction = restriction.changed(wanted, found.guess.tight if gained else None)
        loss, near = min(loss, found.loss), found.heights
    yield found
