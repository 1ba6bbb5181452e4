"""The exact active-set method of Lawson and Hanson, on the multipliers of the inequalities (6).

A round ends at the best fit on which the active cuts are tight, with multipliers >= 0. Its loss is a lower bound
on the optimum and depends on that set of cuts alone. Each round raises it, so no set comes twice.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count

import numpy as np
from flint import fmpq, fmpz

from symcert.exact.column import Column, Index
from symcert.progress import report
from symcert.solvers.planes.basis import surely_independent, well_conditioned
from symcert.solvers.planes.cuts import Cuts, surrounding
from symcert.solvers.planes.equalities import densely, project, sparsely
from symcert.solvers.planes.hull import Hull
from symcert.solvers.planes.integers import python_integers, whole
from symcert.solvers.planes.lifting import IllConditioned
from symcert.solvers.planes.search import Hint
from symcert.solvers.planes.sites import Sites

DIGITS = 12
FEW = 30  # cuts, up to which the dense method is the faster


@dataclass(frozen=True)
class Fit:
    heights: Column
    cuts: Cuts  # all tight
    multipliers: Column  # all positive


def minimise(sites: Sites, hint: Hint, unit: fmpq) -> tuple[Fit, list[Column]]:
    """The optimal fit, and the coordinates of a feasible plane through each point."""
    primes = (n for n in count(2**61) if fmpz(n).is_prime())
    hull = Hull(sites, hint.bases)
    fit = _settle(sites, *_rounded(sites, hint, unit), primes, hasty=True)
    for number in count(1):
        planes, violated = hull.descend(fit.heights)
        if not len(violated):
            break
        report(f"exact round {number}: {len(violated)} points above the hull")
        start = fit.cuts + violated, Column.joined(fit.multipliers, Column([0] * len(violated)))
        attempt = _settle(sites, *start, primes, hasty=True)
        fit = attempt if _loss(sites, attempt) > _loss(sites, fit) else _settle(sites, *start, primes, hasty=False)
    return fit, planes


def _rounded(sites: Sites, hint: Hint, unit: fmpq) -> tuple[Cuts, Column]:
    """The hint's true cuts, the strongest first, with short decimals for multipliers."""
    usable = np.flatnonzero((hint.multipliers > 1e-150) & (hint.multipliers < 1e50))
    usable = usable[np.argsort(-hint.multipliers[usable], kind="stable")]
    cuts, valid = surrounding(sites, hint.cuts[usable])
    guessed, own = hint.multipliers[usable[valid]], cuts.coefficients[:, 0]
    places = DIGITS + int(-np.log10(guessed.min(initial=1)))
    scale = fmpz(10) ** (places + len(str((own.max(initial=1) / unit).ceil())))
    tops = python_integers(guessed * 10.0**places) * (unit * scale).floor()
    return cuts, Column(tops // own // 10**places, [scale])


def _settle(sites: Sites, cuts: Cuts, multipliers: Column, primes: Iterator[int], hasty: bool) -> Fit:
    """Drop cuts until the rest can all be tight with multipliers >= 0.

    Haste drops every cut that objects, and promises nothing. Otherwise the multipliers only move uphill in the
    dual, and a cut goes when its own reaches 0. Such a direction raises the multiplier of some violated cut, so
    not all of those go before a step of positive length.
    """
    while True:
        basic, heights, target = _projected(sites, cuts, multipliers, next(primes), hasty)
        values = cuts.values(whole(heights)[0])
        negative, loose = target.signs() < 0, values.astype(bool)
        if not (negative | loose).any():
            active = target.signs() > 0
            return Fit(heights, cuts[active], target[active])
        report(f"exact stage: {len(cuts)} active inequalities")
        if hasty:
            cuts, multipliers = cuts[~(negative | loose)], multipliers[~(negative | loose)]
        elif negative.any():
            cuts, multipliers = _advance(cuts, multipliers, target - multipliers)
        else:
            # Under slope bounds, cuts can be parallel yet not tight together. Trading the multiplier of one
            # against the basic ones leaves the heights alone and raises the dual at a constant rate.
            k = loose.argmax()
            nudged = target + Column((np.arange(len(cuts)) == k) * (1 if values[k] > 0 else -1))
            cuts, multipliers = _advance(cuts, target, project(sites, cuts, basic, nudged, densely)[1] - target)


def _projected(sites: Sites, cuts: Cuts, given: Column, prime: int, hasty: bool) -> tuple[Index, Column, Column]:
    if hasty and len(cuts) > FEW:
        with suppress(IllConditioned):
            basic = well_conditioned(cuts, sites.m)
            return basic, *project(sites, cuts, basic, given, sparsely)
    basic = surely_independent(cuts, sites.m, prime)
    return basic, *project(sites, cuts, basic, given, densely)


def _advance(cuts: Cuts, multipliers: Column, direction: Column) -> tuple[Cuts, Column]:
    """Move until a multiplier falls to 0, and drop its cut. Only an unlucky prime gives a direction where none falls."""
    falling = direction.signs() < 0
    moved = multipliers + direction * min((-multipliers[falling] / direction[falling]).values(), default=0)
    kept = ~falling | (moved.signs() > 0)
    return cuts[kept], Column.of(moved[kept])


def _loss(sites: Sites, fit: Fit) -> fmpq:
    residuals, scale = whole((fit.heights - sites.y)[: sites.m])
    return fmpq(residuals**2 @ sites.weights, 2 * scale**2)
