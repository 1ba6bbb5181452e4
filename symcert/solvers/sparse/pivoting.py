"""Exact pivots from any basis to an optimal one. This needs no floats, and cannot cycle.

In each coordinate one of x_j and y_j is held, and the other, the basic one, must lie in an interval. Widen every
interval by τ times a random width. For a large τ the basis is then optimal. Let τ fall to 0, and whenever a basic
quantity reaches the end of its interval, hold it there and release its partner. This is the self-dual parametric
method of Dantzig and Lemke. The random widths break the ties of a degenerate program, so no basis comes twice.
"""

from itertools import count
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.errors import counted
from symcert.exact.column import Column
from symcert.exact.limits import Effort
from symcert.exact.values import ZERO
from symcert.model.linear import spread, zeros
from symcert.solvers.sparse.basis import Basis, Equations
from symcert.solvers.sparse.program import Point, QuadraticProgram, choose

MOST_WORK = 12_000_000
"""A minute or two of pivots."""
WORK_FOR_ANY_PIVOT, BITS_PER_UNIT = 1000, 2000
"""A pivot counts this much in itself, and for each coefficient 1, and 1 more for each so many bits of its numbers."""


def pivoted(program: QuadraticProgram, basis: Basis, value_widths: Column, price_widths: Column) -> Point | None:
    """An optimum, or None if there is none. The basis must be nonsingular."""
    path = _Path(program, basis, value_widths, price_widths)
    effort = Effort(MOST_WORK, "units of work on exact pivots, since floats cannot tell which constraints are active")
    for pivots in count():
        equations = Equations(program, path.held.copy(), nonsingular=True)
        point = equations.point(Column.of(path.levels), program.linear)
        faults = np.flatnonzero(program.faults(point)).tolist()
        if not faults:
            return point
        effort.spend(_work(program, point))
        progress.report(f"{counted(pivots, 'exact pivot')}, {counted(len(faults), 'condition')} still to meet")
        if not path.pivot(equations, point, faults):
            break
    return None


def _work(program: QuadraticProgram, point: Point) -> int:
    entries = len(program.matrix.rows) + len(program.hessian.rows) + len(point.x)
    bits = int(max(*point.x.bottoms.tolist(), *point.y.bottoms.tolist())).bit_length()
    return WORK_FOR_ANY_PIVOT + entries * (1 + bits // BITS_PER_UNIT)


class _Stop(NamedTuple):
    """After so much `time`, x_j (if `is_value`) or y_j reaches this `end` of its interval, on this `side`."""

    time: fmpq
    j: int
    is_value: bool
    side: int
    end: fmpq


class _Path:
    """The held quantity of coordinate j is levels[j] + τ drifts[j]."""

    def __init__(self, program: QuadraticProgram, basis: Basis, value_widths: Column, price_widths: Column) -> None:
        self.program, self.value_widths, self.price_widths = program, value_widths, price_widths
        self.held, self.levels = basis.held.copy(), basis.levels.values()
        self.drifts = [ZERO] * len(self.levels)

    def pivot(self, equations: Equations, point: Point, faults: list[int]) -> bool:
        """Follow τ down to the next change of basis. False if the program turns out to have no optimum."""
        no_costs = zeros(self.program.n)
        values, rates = self._basic(point), self._basic(equations.point(Column.of(self.drifts), no_costs))
        tau, k, side, end = max(self._arrival(j, values[j], rates[j]) for j in faults)
        # The basic quantity of k has reached its end. See how all respond if its partner is pushed off its level.
        push = spread(Column([-side]), np.array([k]), len(self.held))
        response = self._basic(equations.point(push, no_costs))
        if response[k] != 0:
            self._hold(k, not self.held[k], side, end)
            return True
        # Its partner cannot bring it back. So at this τ the partner moves freely, until something else stops it.
        stops = [self._stop(k, self.held[k], end, self.levels[k] + tau * self.drifts[k], fmpq(-side), tau)]
        for j in np.flatnonzero(response.signs()).tolist():
            stops.append(self._stop(j, not self.held[j], self.levels[j], values[j] + tau * rates[j], response[j], tau))
        if not any(stops):
            return False
        first = min(filter(None, stops))
        self._hold(k, not self.held[k], side, end)
        self._hold(first.j, first.is_value, first.side, first.end)
        return True

    def _basic(self, point: Point) -> Column:
        return choose(self.held, point.y, point.x)

    def _arrival(self, j: int, value: Any, rate: Any) -> tuple[fmpq, int, int, fmpq]:
        """The τ at which value + τ rate leaves its widened interval; j; the side on which it does, and that end."""
        is_value = not self.held[j]
        low, high = self._interval(j, is_value, self.levels[j])
        side, end = (-1, low) if low is not None and value < low else (1, high)
        return side * (value - end) / (self._width(j, is_value) - side * rate), j, side, end

    def _stop(self, j: int, is_value: bool, partner: fmpq, start: Any, speed: Any, tau: fmpq) -> _Stop | None:
        """Where x_j or y_j leaves its widened interval if it moves at this speed, or None if it never does."""
        side = 1 if speed > 0 else -1
        end = self._interval(j, is_value, partner)[side > 0]
        if end is None:
            return None
        return _Stop((end + side * tau * self._width(j, is_value) - start) / speed, j, is_value, side, end)

    def _interval(self, j: int, is_value: bool, partner: fmpq) -> tuple[Any, Any]:
        """The ends, or None, between which x_j must lie if y_j is `partner`, or y_j if x_j is."""
        limits = self.program.limits
        low, high = limits.low[j] if limits.has_low[j] else None, limits.high[j] if limits.has_high[j] else None
        if not is_value:
            return None if partner == high else ZERO, None if partner == low else ZERO
        if partner == 0:
            return low, high
        return (low, low) if partner > 0 else (high, high)

    def _width(self, j: int, is_value: bool) -> Any:
        return self.value_widths[j] if is_value else self.price_widths[j]

    def _hold(self, j: int, is_value: bool, side: int, end: fmpq) -> None:
        self.held[j], self.levels[j], self.drifts[j] = is_value, end, side * self._width(j, is_value)
