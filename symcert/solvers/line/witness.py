"""From a convex broken line and the multipliers ν of its bends to the parts of a solution.

The bend at point i is s_i − s_{i−1} >= 0, where s_i is the slope of the chord from i to i + 1, and the bounds on the
slope stand in for the missing chords at the two ends. With a ridge, the slope ζ_i at a point is the nearest to 0
between its two chords. Point i then sends (ν_i + ρ ζ_i⁺) / h_{i−1} to the left and (ν_i + ρ ζ_i⁻) / h_i to the right,
which meets (9). At an end, what is not sent is the multiplier of the bound.
"""

from collections.abc import Callable

import numpy as np

from symcert.exact.column import Column
from symcert.model.flow import GRAPH_EDGES
from symcert.model.linear import zeros
from symcert.model.solution import Part, Solution
from symcert.solvers.line.points import Line
from symcert.solvers.rounding import PRECISION, places_for, shortened, to_floats


def exact_witness(line: Line, heights: Column | None, chords: Callable[[], Column], nu: Column) -> Solution:
    """Without heights, the multipliers show that the bounds on heights cannot be met."""
    if _goes_by_chords(line) and heights is not None:
        return _in_chord_form(line, heights, nu[1:-1] / (line.gaps[:-1] * line.gaps[1:]))
    slopes, leftward, rightward = _slopes(line, chords() if heights is not None else None)
    left, right = (nu[1:] + leftward[1:]) / line.gaps, (nu[:-1] + rightward[:-1]) / line.gaps
    return _by_pairs(line, heights, slopes, left, right)


def short_witness(line: Line, heights: Column, chords: Column, nu: Column, force_unit: float) -> Solution:
    """With multipliers in short decimals. Rounding μ_i = ν_i / (h_{i−1} h_i), and not the flows, keeps (9) exact."""
    h, precision = line.gaps, PRECISION * force_unit
    mu = shortened(nu[1:-1], h[:-1] * h[1:], places_for(precision / to_floats(h).max()))
    if _goes_by_chords(line):
        return _in_chord_form(line, heights, mu)
    slopes, leftward, rightward = _slopes(line, chords)
    inner = zeros(len(mu))
    left = shortened(leftward[1:] + Column.joined(inner, nu[-1:]), h, places_for(precision))
    right = shortened(rightward[:-1] + Column.joined(nu[:1], inner), h, places_for(precision))
    left, right = left + Column.joined(mu * h[1:], zeros(1)), right + Column.joined(zeros(1), mu * h[:-1])
    return _by_pairs(line, heights, slopes, left, right)


def _goes_by_chords(line: Line) -> bool:
    """The chord form is quicker to check. On a short line that gains little, and transcripts show the pairs' flow."""
    return len(line.x) > GRAPH_EDGES and line.low is None and line.high is None and line.ridge == 0


def _in_chord_form(line: Line, heights: Column, mu: Column) -> Solution:
    at_every_point = Column.joined(zeros(1), mu, zeros(1))
    return Solution.of(heights=line.restored(heights), chord_multipliers=at_every_point[line.places])


def _slopes(line: Line, chords: Column | None) -> tuple[Column | None, Column, Column]:
    """The slopes ζ_i, and the ridge ρ times their positive parts ζ_i⁺ and their negative parts ζ_i⁻."""
    m = len(line.x)
    if chords is None:
        return None, zeros(m), zeros(m)
    if line.ridge == 0:  # any slope between a point's two chords will do
        return chords[np.minimum(np.arange(m), m - 2)], zeros(m), zeros(m)
    choices = Column.joined(Column.of([line.low or 0]), chords, Column.of([line.high or 0]), zeros(1))
    signs, points = choices.signs(), np.arange(m)
    rising, falling = signs[:m] > 0, signs[1 : m + 1] < 0
    slopes = choices[np.select([rising, falling], [points, points + 1], m + 1)]
    pulls = slopes * line.ridge
    return slopes, pulls * Column(rising.astype(np.int64)), pulls * Column(-falling.astype(np.int64))


def _by_pairs(line: Line, heights: Column | None, slopes: Column | None, left: Column, right: Column) -> Solution:
    """left[k] flows from the point k + 1 to the point k, and right[k] the other way."""
    amounts, order = Column.joined(left, right), line.order
    used = np.flatnonzero(amounts.signs())
    pairs = np.concatenate([order[1:], order[:-1]])[used], np.concatenate([order[:-1], order[1:]])[used]
    return Solution.of(
        heights=None if heights is None else line.restored(heights),
        slopes=None if slopes is None else line.restored(slopes),
        multipliers=Part.keyed(pairs, amounts[used]),
    )
