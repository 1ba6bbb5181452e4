"""Fits on a line that bend only at given knots. The unknowns are the heights there.

Given the force F_i on each point, stationarity fixes the multipliers of all the bends (see `witness.py`):
ν_{i+1} − ν_i = −h_i Σ_{j <= i} F_j − ρ s_i. A restricted optimum is the optimum if none of them is negative.
"""

from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from symcert.exact.bounds import clipped
from symcert.exact.column import Array, Column, Index
from symcert.exact.sparse import Matrix
from symcert.model.linear import zeros
from symcert.model.solution import Solution
from symcert.solvers.line.points import Line
from symcert.solvers.line.witness import exact_witness, short_witness
from symcert.solvers.restricted.restriction import Guess, Restriction, Slot
from symcert.solvers.rounding import PRECISION, is_moderate, places_for, short, to_float, to_floats
from symcert.solvers.scaling import in_lowest_terms, over_one_denominator, running_totals
from symcert.solvers.terms import Terms

_FIRST_KNOTS = 100
"""The search starts from so many. A round costs hardly more with these than with two."""
_NEW_KNOTS = 8
"""A round tries at most so many in one segment. Long chains of unused knots make the system ill-conditioned."""
_NEGATIVE = 1e-11
"""A multiplier that is less negative, in units of a typical force times its segment's width, is a rounding error."""


class Knots(Restriction):
    """`knots` are places from the left, and include both ends. Segment j runs from knot j up to the next."""

    def __init__(self, line: Line, knots: Index) -> None:
        self.line, self.knots, self.size = line, knots, len(knots)
        self.segments = np.minimum(np.searchsorted(knots, np.arange(len(line.x)), "right") - 1, self.size - 2)
        self.widths = line.x[knots[1:]] - line.x[knots[:-1]]
        self.offsets = line.x - line.x[knots][self.segments]
        self.cells = self.segments[line.places]
        shares = (self.offsets * (Column([1]) / self.widths)[self.segments])[line.places]
        self.slots = [Slot(self.cells, 1 - shares), Slot(self.cells + 1, shares)]
        slopes: Any = [{j: -line.sign / width, j + 1: line.sign / width} for j, width in enumerate(self.widths)]
        rows, self.constants = line.rising(slopes)
        self.constraints = Matrix.of(rows, self.size)
        self.constrained = np.arange(len(rows)) + (line.low is None)
        """The knot whose bend each constraint is."""
        self.ridge = Matrix.of(slopes if line.ridge != 0 else [], self.size)
        self.ridge_weights = Column(np.diff(knots)[: self.ridge.height]) * line.ridge

    @staticmethod
    def even(line: Line) -> Knots:
        return Knots(line, np.unique(np.linspace(0, len(line.x) - 1, _FIRST_KNOTS).round().astype(np.intp)))

    def needed(self, bounds: Terms) -> Terms:
        """A convex fit that is below a constant at two points is so between them."""
        if bounds.side != self.line.sign or (bounds.targets - bounds.targets[0]).signs().any():
            return bounds
        places = self.line.places[bounds.points]
        return bounds[np.unique([places.argmin(), places.argmax()])]

    def changed(self, wanted: Index, tight: Array | None = None) -> Knots:
        kept = self.knots if tight is None else np.delete(self.knots, self.constrained[tight])
        return Knots(self.line, np.unique(np.concatenate([kept, wanted, self.knots[[0, -1]]])))

    def wanted(self, guess: Guess) -> Index:
        """Some of the places at which ν is clearly negative."""
        x, widths = to_floats(self.line.x - self.line.x[0]), to_floats(self.widths)
        ridge_pulls = to_float(self.line.ridge) * (np.diff(guess.values) / widths)[self.segments[:-1]]
        steps = to_floats(self.line.gaps) * np.cumsum(guess.forces[self.line.order])[:-1] + ridge_pulls
        nu = np.append(0, np.cumsum(-self.line.sign * steps))
        nu += np.interp(x, x[self.knots], self._at_knots(guess) - nu[self.knots])  # rounding errors add up on the way
        negative = nu < -_NEGATIVE * guess.force_unit * widths[self.segments]
        negative[self.knots] = False
        return self._some(np.flatnonzero(negative), nu[negative], _NEW_KNOTS)

    def _at_knots(self, guess: Guess) -> Array:
        return np.bincount(self.constrained, guess.multipliers, self.size)

    def _some(self, places: Index, nu: Array, most: int) -> Index:
        """Of some places in each segment, the one with the least multiplier, and others that are evenly spread."""
        _, starts, sizes = np.unique(self.segments[places], return_index=True, return_counts=True)
        least = np.lexsort((nu, self.segments[places]))[starts]
        spread = starts[:, None] + sizes[:, None] * np.arange(1, most) // most
        return np.asarray(places[np.union1d(least, spread)])

    def _multipliers(self, forces: Column, slopes: Column, first: Column) -> Column:
        """ν at every point, given that at the first, and the convex fit's slope on each segment."""
        line, segments = self.line, self.segments[:-1]
        steps = running_totals(forces[line.order[:-1]], segments) * (line.gaps * -line.sign)
        if line.ridge != 0:
            steps -= (slopes * line.ridge)[segments]
        return running_totals(Column.joined(first, steps), np.append(0, segments))

    def lifted(self, values: Column | None, forces: Column, multipliers: Column) -> Solution | Index:
        line, heights, slopes = self.line, None, zeros(self.size - 1)
        if values is not None:
            slopes = in_lowest_terms((values[1:] - values[:-1]) / self.widths * line.sign)
            heights = self._broken_line(in_lowest_terms(values * line.sign), slopes)
        nu = self._multipliers(forces, slopes, zeros(1) if line.low is None else multipliers[:1])
        if len(negative := np.flatnonzero(nu.signs() < 0)):
            return self._some(negative, to_floats(nu[negative]), most=2)
        return exact_witness(line, heights, lambda: slopes[self.segments[:-1]], nu)

    def _broken_line(self, at_knots: Column, slopes: Column) -> Column:
        return at_knots[self.segments] + slopes[self.segments] * self.offsets

    def rounded(self, guess: Guess) -> Solution | None:
        """The slopes are rounded, once they are in order, and the heights follow from them exactly."""
        line, widths, values = self.line, to_floats(self.widths), self.line.sign * guess.values
        if not is_moderate(to_floats(line.gaps).min(), widths.sum()):
            return None
        in_order = isotonic_regression(np.diff(values) / widths, weights=widths).x
        slopes = short(in_order, places_for(PRECISION * guess.height_unit / widths.sum()))
        slopes = over_one_denominator(clipped(slopes, line.low, line.high))
        first = guess.short_heights(values[:1]) + line.sign * guess.origin
        heights = self._broken_line(Column.joined(first, slopes * self.widths).cumulative(), slopes)
        precision = PRECISION * guess.force_unit * to_floats(line.gaps).min()
        nu = self._multipliers(guess.short_forces(), slopes, short(self._at_knots(guess)[:1], places_for(precision)))
        return short_witness(line, heights, slopes[self.segments[:-1]], self._mended(nu, precision), guess.force_unit)

    def _mended(self, nu: Column, precision: float) -> Column:
        """Rounding leaves ν a little negative in places, and not quite 0 at an end that has no bound.

        A line and a parabola mend that with the least change of the forces, which are ν's second differences.
        """
        along = self.line.x - self.line.x[0]
        width = to_float(along[-1])
        ends_at_zero = self.line.high is None or nu[-1:].signs()[0] < 0
        if ends_at_zero:
            nu -= along * short(to_floats(nu[-1:]) / width, places_for(precision / width))
        if len(negative := np.flatnonzero(nu[1:-1].signs() < 0) + 1):
            parabola = along * (along[-1] - along)
            factor = 2 * np.max(-to_floats(nu[negative]) / to_floats(parabola[negative]), keepdims=True)
            nu += parabola * short(factor, places_for(factor[0]) + 1)
        return Column.joined(nu[:-1], zeros(1)) if ends_at_zero else nu
