"""From guesses in floats to an exact optimum."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.errors import counted
from symcert.exact.bounds import only_where
from symcert.exact.column import Array, Column
from symcert.model.linear import zeros
from symcert.solvers.algebra.magnitudes import exactly
from symcert.solvers.sparse.basis import Basis, Equations
from symcert.solvers.sparse.floats import Balanced, Guess
from symcert.solvers.sparse.interior import Interior
from symcert.solvers.sparse.pivoting import pivoted
from symcert.solvers.sparse.program import Point, QuadraticProgram, choose
from symcert.solvers.sparse.simplex import Simplex

PATIENCE = 2
"""So many guesses, or corrections of one, may fail to improve on the best before the next method takes over."""
READABLE = 300
"""Variables and rows. Nobody reads a larger answer, so its numbers need not be the shortest."""


@dataclass(frozen=True, eq=False)
class _Trial:
    """A guess with its exact point, and the coordinates in which that is not optimal."""

    guess: Guess
    equations: Equations
    point: Point
    faults: Array

    @property
    def fault_count(self) -> int:
        return int(self.faults.sum())


def find_optimum(balanced: Balanced, start: Column, known_to_exist: bool, central: bool = False) -> Point | None:
    """None if there is no optimum. Unless one is known to exist, it is enough that there seems to be none."""
    program = balanced.program
    origin = program.point(start, zeros(program.m))
    search = Simplex(balanced) if program.is_linear and not central else Interior(balanced)
    progress.report("searching in floats")
    guess = search.first(origin)
    if not (guess.convincing or known_to_exist):
        return None
    searches = [_refinements(search, guess, known_to_exist)]
    if isinstance(search, Interior):
        searches += [_in_other_units(balanced, origin, way) for way in (Balanced.as_written, Balanced.with_low_prices)]
    best: list[_Trial] = []
    for trial in _in_turns(searches):
        if trial is None:
            return None
        if not trial.fault_count:
            return trial.point if central else _in_short_numbers(program, trial)
        best = [_best([*best, trial])]
        progress.report(f"refining, with {counted(best[0].fault_count, 'condition')} still to meet")
    return _finished(balanced, best[0])


def _refinements(search: Simplex | Interior, first: Guess, known_to_exist: bool) -> Iterator[_Trial | None]:
    """Trials for as long as they improve. None says that there seems to be no optimum after all."""
    program, trials = search.balanced.program, list[_Trial]()
    guess: Guess | None = first
    while guess is not None:
        if not (guess.convincing or known_to_exist):
            yield None
        trials.append(_tried(program, guess) if guess.near is None else _corrected(program, guess))
        yield trials[-1]
        guess = search.refined(guess, trials[-1].point) if _improving(trials) else None


def _in_other_units(balanced: Balanced, origin: Point, way: Callable[[Balanced], Balanced]) -> Iterator[_Trial | None]:
    """Which limits seem active at an interior point depends on the units, and no choice suits every program."""
    search = Interior(way(balanced))
    if (guess := search.first(origin)).convincing:
        yield from _refinements(search, guess, known_to_exist=True)


def _in_turns(searches: list[Iterator[_Trial | None]]) -> Iterator[_Trial | None]:
    """One trial from each search in turn, until all have ended."""
    waiting = deque(searches)
    while waiting:
        search = waiting.popleft()
        for trial in islice(search, 1):
            yield trial
            waiting.append(search)


def _tried(program: QuadraticProgram, guess: Guess, weak: Array | None = None) -> _Trial:
    progress.report("solving exactly")
    basis = Basis.at_limits(program, guess.sides)
    equations = Equations(program, basis.held, weak)
    point = equations.point(basis.levels, program.linear, guess.near)
    return _Trial(guess, equations, point, program.faults(point))


def _corrected(program: QuadraticProgram, guess: Guess) -> _Trial:
    """The best of a guess and its corrections, which hold each violated limit and release each with a wrong price.

    An interior point cannot tell on which side to put a limit whose slack and multiplier both vanish. So the first
    correction asks that both be zero.
    """
    trials = [_tried(program, guess)]
    if trials[0].fault_count and guess.doubts is not None and (weak := guess.doubts != 0).any():
        trial = _tried(program, replace(guess, sides=np.where(weak, guess.doubts, guess.sides)), weak)
        if not trial.fault_count:
            return trial
    while (last := trials[-1]).fault_count and _improving(trials):
        sides = np.where(last.faults, program.beyond(last.point), last.guess.sides)
        if (sides == last.guess.sides).all():
            break
        trials.append(_tried(program, replace(guess, sides=sides)))
    return _best(trials)


def _in_short_numbers(program: QuadraticProgram, trial: _Trial) -> Point:
    """Of many optima, one that a person can read. The unknowns that were left open have all the digits of floats."""
    if trial.guess.near is None or not len(trial.equations.dependent) or program.n + program.m > READABLE:
        return trial.point
    levels = Basis.at_limits(program, trial.guess.sides).levels
    for places in None, 0, 1, 2, 4:
        near = None if places is None else Point(_rounded(trial.point.x, places), _rounded(trial.point.y, places))
        if not program.faults(point := trial.equations.point(levels, program.linear, near)).any():
            return point
    return trial.point


def _rounded(values: Column, places: int) -> Column:
    return Column([(value * 10**places + fmpq(1, 2)).floor() for value in values.values()], [10**places])


def _best(trials: list[_Trial]) -> _Trial:
    return min(trials, key=lambda trial: trial.fault_count)


def _improving(trials: list[_Trial]) -> bool:
    return _best(trials) in trials[-PATIENCE:]


def _finished(balanced: Balanced, trial: _Trial) -> Point | None:
    """By pivots. They need a nonsingular basis, so each unknown that is left open stays where the trial has it."""
    program, equations = balanced.program, trial.equations
    while len(equations.dependent):
        held = equations.held.copy()
        held[equations.dependent] ^= True
        equations = Equations(program, held)
    # A value must be held within its limits, and a price may only press on a limit that exists.
    (x, y), limits, beyond = (trial.point.x, trial.point.y), program.limits, program.beyond(trial.point)
    x = choose(beyond == 0, x, choose(beyond < 0, limits.low, limits.high))
    y = only_where(np.where(y.signs() > 0, limits.has_low, limits.has_high), y)
    basis = Basis(equations.held, choose(equations.held, x, y))
    value_widths, price_widths = np.random.default_rng(0).uniform(1, 2, (2, program.n + program.m))
    widths = exactly(value_widths, balanced.value_units, 40), exactly(price_widths, balanced.price_units, 40)
    return pivoted(program, basis, *widths)
