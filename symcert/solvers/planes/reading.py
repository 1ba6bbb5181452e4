"""From the floats of a hint to exact decimals, and from the multipliers of cuts to those of the problem."""

import numpy as np
from flint import fmpq, fmpz

from symcert.exact.column import BRIEFLY, Array, Column, Index
from symcert.exact.precision import precision
from symcert.model.solution import Part, Solution
from symcert.solvers.planes.cuts import Cuts
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.shape import Hint, Shape
from symcert.solvers.scaling import integers


def rounded_values(objective: Objective, hint: Hint) -> Column:
    """The sites' values and the coefficients. Those that are fixed are exact, and the others decimals."""
    places, free = hint.bits // 4 + 2, objective.units.signs() > 0
    values = objective.origin + _decimals(np.where(free, hint.values, 0), places, hint.bits) * objective.units
    shortened = _shortened(values[free], objective.units[free], places)
    return Column.joined(shortened, values[~free])[np.argsort(np.argsort(~free, kind="stable"))].unified()


def rounded_forces(objective: Objective, hint: Hint) -> Column:
    places, units = hint.bits // 4 + 2, objective.force_units
    return _shortened(_decimals(hint.forces, places, hint.bits) * units, units, places)


def rounded_cuts(shape: Shape, hint: Hint, unit: fmpq, digits: int = 0) -> tuple[Cuts, Column]:
    """The hint's true cuts, the strongest first, with decimals for multipliers.

    The weakest of those keeps a fifth as many digits as the hint has bits, unless the `unit` is to keep so many.
    """
    sizes = hint.multipliers.astype(float)
    usable = np.flatnonzero((sizes > 1e-250) & (sizes < 1e20))
    usable = usable[np.argsort(-sizes[usable], kind="stable")]
    cuts, valid = shape.exactly(hint.cuts[usable], hint.signs[usable])
    own = abs(cuts.coefficients[:, 0])
    places = digits or hint.bits // 5 + int(-np.log10(sizes[usable].min(initial=1)))
    scale = fmpz(10) ** (places + len(str((own.max(initial=1) / unit).ceil())))
    tops = _decimals(hint.multipliers[usable[valid]], places, hint.bits).tops.astype(object)
    return cuts, Column(tops * (unit * scale).floor() // own // 10**places, [scale])


def assembled(shape: Shape, cuts: Cuts, multipliers: Column) -> Solution:
    """The problem's multipliers. Lifts add."""
    m, (i, j, amounts, of_returns) = shape.problem.m, shape.lifted(cuts, multipliers)
    pairs, which = np.unique(m * i + j, return_inverse=True)
    return Solution.of(
        multipliers=Part.keyed(np.divmod(pairs, m), _sums(amounts, which, len(pairs))),
        returns_multipliers=of_returns if shape.problem.constant_returns else None,
    )


def _sums(amounts: Column, groups: Index, count: int) -> Column:
    """As `sum_by`, but a sum of short numbers stays short. Most multipliers of a large face are."""
    is_long = np.array([bottom.bit_length() > BRIEFLY for bottom in amounts.bottoms.tolist()])[amounts.which]
    has_long = np.bincount(groups, is_long, count) > 0
    parts = []
    for chosen in (part for part in (~has_long, has_long) if part.any()):
        some, places = amounts[chosen[groups]], (np.cumsum(chosen) - 1)[groups[chosen[groups]]]
        used, which = np.unique(some.which, return_inverse=True)
        parts.append(Column(some.tops, some.bottoms[used], which).sum_by(places, int(chosen.sum())))
    return Column.joined(*parts)[np.argsort(np.argsort(has_long, kind="stable"))] if parts else amounts


def decimal_places(size: fmpq) -> int:
    """So many that the last is worth between 1/100 of a positive size and all of it."""
    return len(str(size.q)) - len(str(size.p)) + 1


def floored(values: Column, places: int) -> Column:
    """Rounded down to so many decimal places."""
    scaled = values * fmpq(10) ** places
    return Column((scaled.tops // scaled.bottoms[scaled.which]).tolist()) * fmpq(10) ** -places


def _decimals(floats: Array, places: int, bits: int) -> Column:
    with precision(bits):
        return Column((int(value * 10**places) for value in floats.tolist()), [10**places])


def _shortened(values: Column, units: Column, digits: int) -> Column:
    """With so many digits of the least unit."""
    tops, scale = integers(units)
    return floored(values, digits + decimal_places(fmpq(tops.min(), scale)))
