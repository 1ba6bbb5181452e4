"""The conditions on a block with bounds. The gradient r of the Lagrangian stands for the bounds' multipliers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from symcert.exact.column import Array, Column
from symcert.exact.region import Region
from symcert.exact.values import ZERO, Value
from symcert.model.atoms import Interval
from symcert.model.blocks import Block, Bound
from symcert.model.linear import spread
from symcert.model.requirement import Places, Requirement, among
from symcert.model.signs import signs_throughout
from symcert.model.solution import Solution

_OPERATORS = {-1: "<=", 1: ">="}
"""By side, −1 for lower and 1 for upper: the signs that r may have away from that bound."""
_WORDS = {-1: "positive", 1: "negative"}
"""The sign that it may have only at that bound."""


def within(block: Block, solution: Solution) -> Iterator[Requirement]:
    """The values meet the bounds."""
    for side, bound in block.bounds():
        formula = f"{bound.name} − {block.letter}" if side < 0 else f"{block.letter} − {bound.name}"
        beyond = (block.of(solution)[bound.index] - bound.values) * side
        yield Requirement("feasibility", "(7)", formula, beyond, "<=", _places(block, bound))


def stationary(block: Block, gradient: Interval, solution: Solution, subject: object) -> Iterator[Requirement]:
    """Some r between the two ends is zero, or positive at a lower bound, or negative at an upper one."""
    (low, high), words = gradient, block.stationarity
    name = words.condition, words.equation
    if low is high and not block.bounds():
        yield Requirement(*name, words.formula, low, "==", block.places, subject=subject)
        return
    for (side, bound), r, end in zip(block.sides(), gradient, ("least", "greatest")):
        formula = words.formula if low is high else f"the {end} value of {words.formula}"
        rule = Requirement(*name, formula, r, _OPERATORS[side], block.places, subject=subject)
        if bound is not None:
            away = r * _away(block, bound, block.of(solution))
            rule = replace(rule, values=away, shown=r, allowed=f"may be {_WORDS[side]} only at {bound.name}")
        yield rule


def _away(block: Block, bound: Bound, v: Column) -> Column:
    """For each variable, 0 if it is at this bound, and otherwise something positive."""
    distance = v[bound.index] - bound.values
    positive = distance * distance if distance.symbolic else Column(np.abs(distance.signs()))
    return spread(positive - 1, bound.index, block.size) + 1


def pressing(block: Block, r: Column, v: Column, weights: Column | int) -> Array:
    """For numbers, whether r points into a bound that takes it more cheaply than a square of that weight would.

    In (D2) the bound costs |r| times its distance, and the square r²/(2 × weight). No verdict rests on the choice.
    """
    found = np.zeros(block.size, bool)
    for side, bound in block.bounds():
        reach = (r / (2 * weights))[bound.index]
        is_near = (v[bound.index] - reach - bound.values).signs() != -side
        found[bound.index] |= is_near & (reach.signs() == -side)
    return found


def least(block: Block, r: Column, region: Region, formula: str) -> tuple[Value, list[Requirement]]:
    """The least of r·v within the bounds, and the requirements that it is finite."""
    name = block.stationarity.condition, block.stationarity.equation, formula
    if not block.bounds():
        return ZERO, [Requirement(*name, r, "==", block.places)]
    total: Value = ZERO
    needed = []
    for side, bound in block.sides():
        free = np.arange(block.size) if bound is None else np.setdiff1d(np.arange(block.size), bound.index)
        needed.append(Requirement(*name, r[free], _OPERATORS[side], among(block.places, free)))
        if bound is not None:
            used = np.flatnonzero(signs_throughout(r[bound.index], region, formula) == -side)
            total = total + (r[bound.index[used]] * bound.values[used]).total()
    return total, needed


def recedes(block: Block, ray: Column) -> Iterator[Requirement]:
    """A ray leads into no bound."""
    for side, bound in block.bounds():
        yield Requirement(
            "ray", "", f"r, beside {bound.name},", ray[bound.index], _OPERATORS[-side], _places(block, bound)
        )


def _places(block: Block, bound: Bound) -> Places:
    return among(block.places, bound.index)
