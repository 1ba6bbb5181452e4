"""The exact active-set method of Lawson and Hanson, on the multipliers of the inequalities (6).

A round ends at the best fit on which the active cuts are tight, with multipliers >= 0. Its loss is a lower bound
on the optimum and depends on that set of cuts alone. Each round raises it, so no set comes twice.
In a large fit the first few rounds may be helped by floats, which promise no such thing.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import inf

import numpy as np
from flint import fmpq, fmpz

from symcert.exact.column import Column
from symcert.model.solution import Solution
from symcert.progress import report
from symcert.solvers.algebra.lifting import IllConditionedError
from symcert.solvers.planes.basis import surely_independent, well_conditioned
from symcert.solvers.planes.cuts import evaluated
from symcert.solvers.planes.doubles import Doubles
from symcert.solvers.planes.equalities import densely, project, sparsely
from symcert.solvers.planes.heights import Heights
from symcert.solvers.planes.hull import Hull
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.reading import assembled, rounded_cuts
from symcert.solvers.planes.shape import Hint
from symcert.solvers.planes.sifting import sifted
from symcert.solvers.rounding import to_floats
from symcert.solvers.scaling import integers

FIRST_PRIME = 2**61
PATIENCE = 60  # corrections that a hint is worth
MANY = 1500  # points, from which a correction in floats is worth trying first
SIFTED_ROUNDS = 3  # that may start with corrections in floats
FEW = 30  # cuts, up to which the dense method is the faster


class _PoorHintError(Exception):
    """A more precise search is now likely to be quicker than more corrections."""


def minimise(shape: Heights, objective: Objective, hints: Iterable[Hint]) -> Solution:
    """Go on from the first hint that needs few corrections, or else from the last, however many it needs."""
    for tried, given in enumerate(hints):
        hint = _sifted(shape, given)
        with suppress(_PoorHintError):
            # A dense solve counts as m corrections. The later hints are for systems that may need one.
            return _ActiveSet(shape, objective, hint, PATIENCE + shape.count * bool(tried)).run()
    return _ActiveSet(shape, objective, hint, inf).run()


def _is_worth_sifting(shape: Heights, hint: Hint) -> bool:
    """Whether exact corrections would be dear, and doubles have been precise enough so far."""
    return hint.bits <= Doubles.bits and shape.count >= MANY and hint.is_finite()


def _sifted(shape: Heights, hint: Hint) -> Hint:
    """Without the cuts that floats can rule out."""
    if not _is_worth_sifting(shape, hint):
        return hint
    cuts, true = shape.exactly(hint.cuts, hint.signs)
    if not len(cuts) or not true.all():
        return hint
    sites, weights = shape.sites, Doubles.ratios(shape.sites.weights, shape.sites.weights.max())
    heights = np.append(hint.values[: sites.m], to_floats(sites.levelled[sites.m :]))
    with np.errstate(all="ignore"):
        values = evaluated(cuts.sites, cuts.in_floats(Doubles.ratios), heights)
        kept, multipliers = sifted(cuts, hint.multipliers, values, weights)
    return replace(hint, cuts=hint.cuts[kept], signs=hint.signs[kept], multipliers=multipliers)


class _ActiveSet:
    """Cuts with multipliers >= 0, which only ever move uphill in the dual problem."""

    def __init__(self, shape: Heights, objective: Objective, hint: Hint, patience: float) -> None:
        self.shape, self.sites, self.hull, self.patience = shape, shape.sites, Hull(shape.sites, hint.bases), patience
        self.hint, self.unit = hint, objective.force * self.sites.weight_scale
        self.cuts, self.multipliers = rounded_cuts(shape, hint, self.unit)
        self.primes = (n for n in count(FIRST_PRIME) if fmpz(n).is_prime())

    def run(self) -> Solution:
        siftings = SIFTED_ROUNDS if _is_worth_sifting(self.shape, self.hint) else 0
        while True:
            heights = self._settle()
            planes, violated = self.hull.descend(heights)
            if not len(violated):
                sites = self.sites
                solution = assembled(self.shape, self.cuts, self.multipliers * fmpq(1, sites.weight_scale))
                return solution.changed(heights=heights[: sites.m] * sites.problem.sign, slopes=sites.slopes(planes))
            self._spend(len(violated))
            self.cuts += violated
            self.multipliers = Column.joined(self.multipliers, Column([0] * len(violated)))
            if siftings:
                siftings -= 1
                self._sift(heights)

    def _sift(self, heights: Column) -> None:
        """Drop the cuts that floats find the new ones to displace, and make the multipliers short again.

        Each exact correction would drop just one, and lengthen the multipliers for the next.
        """
        cuts, weights, (tops, scale) = self.cuts, self.sites.weights, integers(heights)
        signs = Column(cuts.coefficients[:, 0]).signs()
        own = Column(abs(cuts.coefficients[:, 0]))  # in floats each cut is divided by this
        values = to_floats(Column(cuts.values(tops), [scale]) / own * (weights.max() / self.unit))
        sizes = to_floats(self.multipliers * own / self.unit)
        sizes[sizes == 0] = sizes[sizes > 0].min(initial=1) / 10**6  # a cut with none would be dropped
        with np.errstate(all="ignore"):
            kept, sizes = sifted(cuts, sizes, values, Doubles.ratios(weights, weights.max()))
        hint = replace(self.hint, cuts=cuts.sites[kept], signs=signs[kept], multipliers=sizes)
        self.cuts, self.multipliers = rounded_cuts(self.shape, hint, self.unit)

    def _settle(self) -> Column:
        """Drop cuts until the rest can all be tight with positive multipliers, and give those heights.

        Until a step has positive length, uphill means raising the multiplier of some violated cut. So they are
        not all dropped before then, and the round makes progress.
        """
        while True:
            report(f"exact stage: {len(self.cuts)} active inequalities")
            heights, target, ascent = self._solve()
            if (target.signs() < 0).any():
                self._spend(1 + heights.bottoms.item(0).bit_length() / (8 * self.sites.m))  # long numbers cost more
                self._advance(self.multipliers, target - self.multipliers)
            elif ascent is not None:
                self._advance(target, ascent)
            else:
                active = target.signs() > 0
                self.cuts, self.multipliers = self.cuts[active], target[active]
                return heights

    def _solve(self) -> tuple[Column, Column, Column | None]:
        """The best heights with a basis of the cuts tight, their multipliers, and a way up if some cut stays loose."""
        sites, cuts = self.sites, self.cuts
        if len(cuts) > FEW:
            with suppress(IllConditionedError):
                heights, target = project(sites, cuts, well_conditioned(cuts, sites.m), self.multipliers, sparsely)
                if not any(cuts.values(integers(heights)[0])):
                    return heights, target, None
            self._spend(sites.m)
        basic = surely_independent(cuts, sites.m, next(self.primes))
        heights, target = project(sites, cuts, basic, self.multipliers, densely)
        loose = Column(cuts.values(integers(heights)[0])).signs()
        if not loose.any():
            return heights, target, None
        # Under slope bounds, dependent cuts need not be tight together. Trading their multipliers against the
        # basic ones then leaves the heights alone and raises the dual at a constant rate.
        return heights, target, project(sites, cuts, basic, target + Column(loose), densely)[1] - target

    def _advance(self, start: Column, direction: Column) -> None:
        """Move until multipliers fall to 0, and drop their cuts. Some do, unless the prime was unlucky."""
        falling = direction.signs() < 0
        moved = start + direction * min((-start[falling] / direction[falling]).values(), default=0)
        kept = ~falling | (moved.signs() > 0)
        self.cuts, self.multipliers = self.cuts[kept], Column.of(moved[kept])

    def _spend(self, corrections: float) -> None:
        self.patience -= corrections
        if self.patience < 0:
            raise _PoorHintError
