"""The search in floats: which cuts are active and which forces at their limits, and about where the optimum is."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy

import numpy as np

from symcert.exact.column import Array
from symcert.exact.precision import precision
from symcert.progress import report
from symcert.solvers.planes.cuts import evaluated
from symcert.solvers.planes.interior import InteriorPoint, Leeway
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.pool import (
    ACTIVE,
    BARELY_VIOLATED,
    ROUGH_HULL,
    Seeds,
    admit,
    hint_at,
    is_large,
    started,
    steps,
)
from symcert.solvers.planes.shape import Hint

_WIDER = 192, 384, 768
"""The bits of the searches that follow if one in doubles was not enough."""
_TINY_FIT = 20
"""Points up to which exact corrections are quicker than a wider search."""
_SPARE_STEPS = 6
"""That may follow the final gap."""
_BALANCING_STEPS = 12
"""About three are usual."""
_MOST_MARGIN = 1e-8
"""For a gap the bounds on heights are tightened, so that rounded planes still meet them, but by no more than this."""
_INDISTINCT, _MANY = 1e-9, 1000
"""Within so small a gap for each point, a check must evaluate every pair in a face, which is slow for many points."""
_FLATTENING = 30
"""Making the faces flat widens the gap by up to about this factor."""

# Tolerances, as powers of the rounding unit, with their values in doubles.
_TIGHT = 0.44
"""1e-7. At the rough gap an active cut has less slack than this, and an inactive one nearly always more."""
_ROUGH_GAP, _FINAL_GAP = 0.81, 1.13
"""1e-13 and 1e-18. Below the last, the slacks of active cuts are lost in rounding errors."""
_BALANCED = 0.62
"""1e-10. The exact stage makes up for what is left, which can take a weak multiplier below 0."""


def hints(objective: Objective) -> Iterator[Hint]:
    """Ever more precise guesses at the optimum, of which the first is nearly always right."""
    shape = objective.shape
    seeds = shape.seeds(doubles := shape.doubles())
    yield (hint := _search(started(objective, doubles, seeds)))
    for bits in _WIDER if shape.problem.m > _TINY_FIT else ():
        with precision(bits):
            if (numbers := shape.wider(hint.bases, bits)) is None:
                return
            state = _head_start(objective, seeds, bits) if bits == _WIDER[0] else None
            if state is None:
                cuts = shape.exactly(seeds[0], np.ones(len(seeds[0]), np.intp))[0]
                state = started(objective, numbers, (cuts.sites, cuts.in_floats(numbers.ratios)))
            hint = _search(state)
        yield hint


def approaches(objective: Objective, gap: float) -> Iterator[Hint]:
    """Points of a search in doubles that seem to be within the gap, each much closer than the last.

    A second search has the exact hull, in case the inputs' rounding errors hid some cut from the first, or made one up.
    """
    shape = objective.shape
    seeds = shape.seeds(doubles := shape.doubles())
    margin = min(gap / (10 * len(objective.at)), _MOST_MARGIN)
    yield from _approaches(started(objective, doubles, seeds, margin), gap)
    if (numbers := shape.wider(doubles.bases, doubles.bits)) is not None:
        yield from _approaches(started(objective, numbers, seeds, margin), gap)


def _approaches(state: InteriorPoint, gap: float) -> Iterator[Hint]:
    """The last is wherever the search ends.

    It goes no further than the gap needs, since on the central path the slacks leave room for rounding.
    """
    problem = state.objective.shape.problem
    flat = gap < _INDISTINCT * problem.m and problem.m > _MANY and problem.ridge == 0 and not problem.height_bounds.any
    gap /= _FLATTENING if flat else 1
    walk, spare = steps(state), _SPARE_STEPS
    while spare > 0:
        may_rebalance = is_large(state) and not state.objective.shape.must_be_feasible
        state.leeway = Leeway(least_total=gap / 4, may_overrun=may_rebalance or state.total_gap > gap)
        with np.errstate(all="ignore"):
            try:
                settled = next(walk)
            except ArithmeticError:
                break
            seeming = _seeming_gap(state) if state.total_gap < gap else np.inf
            is_within = seeming < gap and seeming + _cost_of_imbalance(state) < gap
        spare -= settled and (state.total_gap < gap or _has_converged(state, state.epsilon**_FINAL_GAP))
        if is_within:
            yield from _hints_here(state, flat)
            gap, spare = gap / 8, spare - 2
        elif seeming < gap and may_rebalance:
            yield from _hints_here(_balanced(state, gap), flat)
            gap /= 8
    yield from _hints_here(state, flat)


def _balanced(state: InteriorPoint, gap: float) -> InteriorPoint:
    """The same values, with forces and multipliers that balance but for a part of the gap.

    Each new or overrun cut upsets the balance, and in a large pool some keep coming long after the values are good.
    """
    other = copy(state)
    with np.errstate(all="ignore"), suppress(ArithmeticError):
        for _ in range(_BALANCING_STEPS):
            if _cost_of_imbalance(other) < gap / 8:
                break
            report("balancing the multipliers")
            other.rebalance(state.gap)
    other.values = state.values
    return other


def _hints_here(state: InteriorPoint, flat: bool) -> Iterator[Hint]:
    """With the faces' corners alone for bases, the points of a face share a plane, which is far quicker to check."""
    for heights in [_raised(state), state.heights] if flat else [state.heights]:
        with np.errstate(all="ignore"):
            state.numbers.cuts(heights)
        yield hint_at(state)


def _seeming_gap(state: InteriorPoint) -> float:
    """The products of (D2), and about what it costs to make the values feasible."""
    sites, shares = state.numbers.cuts(state.heights, roughly=state.gap > ROUGH_HULL)
    violations = evaluated(sites, shares, state.values).clip(0)
    if state.objective.shape.must_be_feasible and (violations > state.epsilon**BARELY_VIOLATED).any():
        return np.inf
    unmet = abs(evaluated(state.sites, state.coefficients, state.values) + state.slacks) @ state.multipliers
    return float(state.total_gap + unmet + violations @ (_pulls(state)[sites[:, 0]] + violations))


def _cost_of_imbalance(state: InteriorPoint) -> float:
    """About what is added to the gap when the forces are made to balance."""
    imbalance = abs(state.imbalance(state.forces, state.multipliers))
    if len(state.terms.owners):
        return float(imbalance.max() * _pulls(state).sum())
    return float((imbalance[: state.count] ** 2 / state.terms.masses).sum() + imbalance[state.count :].sum())


def _pulls(state: InteriorPoint) -> Array:
    return np.bincount(state.terms.at, abs(state.forces), len(state.values))


def _head_start(objective: Objective, seeds: Seeds, bits: int) -> InteriorPoint | None:
    """A wide search whose early steps, which are the dearest, were taken in ordinary floats, if those could."""
    shape = objective.shape
    state = started(objective, shape.doubles(), seeds)
    with np.errstate(all="ignore"), suppress(ArithmeticError):
        for next_bits, gap in (state.numbers.bits, 1e-6), (bits, 1e-12):
            for _ in steps(state):
                if _has_converged(state, gap):
                    break
            state.adopt(shape.wider(state.numbers.bases, next_bits) or state.numbers)
            if evaluated(*state.numbers.cuts(state.heights), state.values).max(initial=0) > gap**0.4:
                return None  # they were far off, and an interior point recovers slowly
        return state
    return None


def _search(state: InteriorPoint) -> Hint:
    with np.errstate(all="ignore"):
        with suppress(ArithmeticError):  # what the method has reached is still a hint
            _converge(state, state.epsilon**_ROUGH_GAP)
            # Cuts straight to the corners of faces follow from the others, but make the exact stage's best basis.
            admit(state, _raised(state), -(state.epsilon**_TIGHT))
            for _ in range(_SPARE_STEPS):  # while some cut is not clearly active, or the forces do not balance
                _converge(state, state.epsilon**_FINAL_GAP)
                balanced = abs(state.imbalance(state.forces, state.multipliers)).max() < state.epsilon**_BALANCED
                if balanced and (state.firmness() > state.epsilon ** (2 * ACTIVE)).all():
                    break
            state.numbers.cuts(_raised(state))
        state.keep(state.firmness() > state.epsilon**ACTIVE)
        return hint_at(state)


def _has_converged(state: InteriorPoint, gap: float) -> bool:
    count = len(state.slacks) + len(state.side_slacks)
    return state.total_gap < count * max(gap * state.weights.min(), 1e-270)


def _converge(state: InteriorPoint, gap: float) -> None:
    for settled in steps(state):
        if settled and _has_converged(state, gap):
            return


def _raised(state: InteriorPoint) -> Array:
    """Heights with the same lower hull, on which only the corners of faces remain."""
    heights = state.heights.copy()
    if state.count == state.objective.shape.problem.m:
        heights[state.sites[(state.firmness() > 1) & (state.signs() > 0), 0]] += 1e-3
    return heights
