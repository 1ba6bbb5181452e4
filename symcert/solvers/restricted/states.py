"""What the exact finish assumes of each term, so that only a few need a place of their own in its program."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from symcert.exact.column import Array, Column, Index
from symcert.model.linear import spread
from symcert.solvers.restricted.restriction import Guess
from symcert.solvers.rounding import places_for, short, to_float, to_floats
from symcert.solvers.terms import Terms

_NEAR = 1e-8
"""A residual so near to the end of its ramp, in units of a typical one, may be on either side. Floats reach 1e-11."""
_HELD_PLACES = 12
"""Decimal places of a held force over its weight. The open terms must make up for the rounding errors."""


class State(IntEnum):
    LOW = 0
    """Its force is at the lower limit."""
    HIGH = 1
    """Its force is at the upper limit."""
    CURVED = 2
    """Its force is proportional to its residual."""
    HELD = 3
    """Its residual is 0, where the force jumps, and it keeps the force that floats found. Tied data have thousands."""
    OPEN = 4
    """Nothing is assumed."""


@dataclass(frozen=True)
class Assumed:
    """Some terms, each in a state. `margins` rank them: those with the least are the first to be opened."""

    terms: Terms
    states: Array
    margins: Array
    held: Column
    """The force over the weight of each held term, and 0 for the others."""

    @staticmethod
    def of(terms: Terms, residuals: Array, forces: Array, guess: Guess) -> Assumed:
        """The states that some residuals and forces in floats suggest."""
        compliance, (low, high) = to_float(terms.ramp.compliance), terms.ramp.float_limits()
        start, stop = (limit * compliance if np.isfinite(limit) else limit for limit in (low, high))
        margins = np.minimum(np.abs(residuals - start), np.abs(residuals - stop)) / guess.height_unit
        states = np.select([residuals < start, residuals > stop], [State.LOW, State.HIGH], State.CURVED)
        shares, places = forces / to_floats(terms.weights), 0
        if compliance == 0:
            states[np.abs(residuals) < _NEAR * guess.height_unit] = State.HELD
            states[(states == State.HELD) & ~((low < shares) & (shares < high))] = State.OPEN
            states[states == State.CURVED] = State.OPEN  # a ramp that jumps has no such state, so floats gave NaN
            # Held terms are opened in no particular order, so that they lie far apart and pin the fit down.
            margins = np.where(states == State.HELD, np.random.default_rng(0).random(len(terms)), margins)
        elif np.isfinite(low) or np.isfinite(high):
            states[~(margins > _NEAR)] = State.OPEN
        shares = np.where(states == State.HELD, shares, 0)
        if shares.any():
            places = places_for(np.abs(shares).max()) + _HELD_PLACES
        held = short(shares, places)
        for limit, side in (terms.ramp.low, -1), (terms.ramp.high, 1):
            if limit is not None:
                states[((held - limit).signs() == side) & (states == State.HELD)] = State.OPEN
        return Assumed(terms, states, margins, held)

    def having(self, state: State) -> Index:
        return np.flatnonzero(self.states == state)

    def opened(self, candidates: Array, cells: Index, most: int) -> Assumed:
        """With up to `most` of the candidates opened, of each state in each cell."""
        chosen = np.flatnonzero(candidates & (self.states != State.OPEN))
        groups = cells[self.terms.points[chosen]] * len(State) + self.states[chosen]
        order = np.lexsort((self.margins[chosen], groups))
        place_in_group = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        states = self.states.copy()
        states[chosen[order[place_in_group < most]]] = State.OPEN
        return replace(self, states=states)

    def constant_forces(self) -> Column:
        """The forces of the terms that are at a limit or held, and 0 for the others."""
        ramp = self.terms.ramp
        limits = {State.LOW: ramp.low, State.HIGH: ramp.high}
        shares = Column.of(limits.get(state) or 0 for state in State)[self.states]
        if len(held := self.having(State.HELD)):
            shares += spread(self.held[held], held, len(shares))
        return shares * self.terms.weights

    def stiffnesses(self) -> Column:
        """What multiplies the residual of each curved term in its force, and 0 for the others."""
        return Column((self.states == State.CURVED).astype(np.int64)) * self.terms.weights / self.terms.ramp.compliance

    def contradicted(self, residuals: Column) -> Array:
        """Whether each exact residual is outside the range that its state assumes."""
        ramp, states = self.terms.ramp, self.states
        wrong = (states == State.HELD) & (residuals.tops != 0)
        for limit, state, outward in (ramp.low, State.LOW, -1), (ramp.high, State.HIGH, 1):
            if limit is not None:
                end = limit * ramp.compliance
                beyond = outward * (residuals - end if end else residuals).signs()
                wrong |= (states == state) & (beyond < 0)
                wrong |= (states == State.CURVED) & (beyond > 0)
        return np.asarray(wrong)
