"""The search in floats: which inequalities (6) are active, and with about what multipliers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from flint import ctx
from scipy.spatial import KDTree

from symcert.exact.column import Array, Index
from symcert.progress import report
from symcert.solvers.planes.cuts import Cuts, evaluated, surrounding
from symcert.solvers.planes.doubles import TINY, Doubles
from symcert.solvers.planes.interior import InteriorPoint
from symcert.solvers.planes.sites import Sites
from symcert.solvers.planes.wide import Hulled, Wide

WIDER = 192, 384, 768  # bits
FEW = 20  # points, up to which exact corrections are quicker than a wider search
HANDOVERS = (Hulled, 1e-6), (Wide, 1e-12)  # the numbers to go on in, and the gap from which
STEPS = 150  # and one more for each bit
TRIES = 10  # random simplices for each point
FIRST_SLACK = FIRST_GAP = NEW_SLACK = 0.03
NEARLY = 1e-3  # feasible, in units of the spread
ACTIVE = -0.125  # the firmness above which a cut enters the hint, as a power of the rounding unit
VIOLATED, TIGHT, ROUGH_GAP, FINAL_GAP = 0.69, 0.44, 0.81, 1.13  # tolerances, as powers of the rounding unit


@dataclass(frozen=True)
class Hint:
    """A guess at the answer. A poor one, NaN included, costs time and nothing else."""

    cuts: Index  # a row per inequality: a point, then a basis that surrounds it
    multipliers: Array  # in units of the spread times the largest weight, with the point's own coefficient 1
    bases: Index  # for each point, a face of the lower hull
    bits: int = Doubles.bits  # of the multipliers


def hints(sites: Sites) -> Iterator[Hint]:
    """Ever more precise guesses, of which the first is nearly always right."""
    doubles = Doubles(sites)
    seeds = surrounding(sites, _local_simplices(sites, doubles.vectors))[0]
    yield (hint := _search(InteriorPoint(doubles), seeds))
    for bits in WIDER if sites.m > FEW else ():
        with ctx.workprec(bits):
            state = _head_start(sites, seeds) if bits == WIDER[0] else None
            hint = _search(state or InteriorPoint(Wide(sites, hint.bases)), seeds)
        yield hint


def _head_start(sites: Sites, seeds: Cuts) -> InteriorPoint | None:
    """A wide search whose early steps, which are the dearest, were taken in ordinary floats, if those could."""
    state = InteriorPoint(Doubles(sites))
    with np.errstate(all="ignore"), suppress(ArithmeticError):
        _seed(state, seeds)
        for numbers, gap in HANDOVERS:
            for _ in _steps(state):
                if state.gap < gap * state.weights.min():
                    break
            state.adopt(numbers(sites, state.numbers.bases))
            if evaluated(*state.numbers.cuts(state.heights), state.heights).max(initial=0) > gap**0.4:
                return None  # they were far off, and an interior point recovers slowly
        return state
    return None


def _search(state: InteriorPoint, seeds: Cuts) -> Hint:
    with np.errstate(all="ignore"):
        with suppress(ArithmeticError):  # what the method has reached is still a hint
            if not len(state.slacks):
                _seed(state, seeds)
            _converge(state, state.epsilon**ROUGH_GAP)
            # Cuts straight to the corners of faces follow from the others, but make the exact stage's best basis.
            _admit(state, _raised(state), -(state.epsilon**TIGHT))
            for _ in range(5):  # a few steps more, while some cut is not clearly active
                _converge(state, state.epsilon**FINAL_GAP)
                if (state.firmness() > state.epsilon ** (2 * ACTIVE)).all():
                    break
            state.numbers.cuts(_raised(state))
        state.keep(state.firmness() > state.epsilon**ACTIVE)
    return Hint(state.sites, state.multipliers, state.numbers.bases, state.numbers.bits)


def _seed(state: InteriorPoint, seeds: Cuts) -> None:
    """Start from the seeds, and the hull's cuts at points that have none; or from nothing, if y is feasible."""
    sites, shares = state.numbers.cuts(state.heights)
    if (worst := float(evaluated(sites, shares, state.heights).max(initial=0))) > state.epsilon**VIOLATED:
        seeded = state.numbers.ratios(seeds.coefficients, seeds.coefficients[:, :1])
        unseeded = ~np.isin(sites[:, 0], seeds.sites[:, 0])
        sites, shares = np.vstack([seeds.sites, sites[unseeded]]), np.vstack([seeded, shares[unseeded]])
        new = state.unseen(sites, shares)
        # Where y is very nearly feasible, the fit is as near to it, and the search starts on that scale.
        scale, room = min(worst / NEARLY, 1), -evaluated(sites[new], shares[new], state.heights).astype(float)
        state.add(sites[new], shares[new], FIRST_SLACK * scale + (1 - scale) * room.clip(0), FIRST_GAP * scale**2)


def _converge(state: InteriorPoint, final_gap: float) -> None:
    for settled in _steps(state):
        if settled and state.gap < max(final_gap * state.weights.min(), 1e-270):
            return


def _steps(state: InteriorPoint) -> Iterator[bool]:
    """After each step, trade the cuts that have gone slack for those that the hull finds violated.

    Yields whether the step was long and left none violated. Raises FloatingPointError when the steps run out.
    """
    for step in range(STEPS + state.numbers.bits):
        length = state.step()
        report(f"search in {state.numbers.bits} bits: {len(state.slacks)} inequalities, gap {state.gap:.0e}")
        _thin(state, step)
        added = _admit(state, state.heights, state.epsilon**VIOLATED)
        yield length > 0.9 and not added
    raise FloatingPointError


def _thin(state: InteriorPoint, step: int) -> None:
    """Keep the factorisation cheap. Only a crowded pool is thinned boldly, and only early, or cuts come and go."""
    crowded = len(state.slacks) > 2 * len(state.weights)
    state.keep(state.firmness() > (0.5 if crowded and step < 30 else 0.005))
    if crowded and step < 15 and state.gap > 1e-5:
        # A large face gathers far more cuts than it needs, and the strong ones easily take over from the weak.
        centres, flows = state.sites[:, 0], state.multipliers.astype(float)
        state.keep(flows > np.bincount(centres, flows)[centres] / 10)


def _admit(state: InteriorPoint, heights: Array, threshold: float) -> int:
    """Add, well centred, the hull's new cuts whose values pass the threshold, and count them."""
    sites, shares = state.numbers.cuts(heights)
    values = evaluated(sites, shares, state.heights)
    if (new := values > threshold).any():
        new[new] = state.unseen(sites[new], shares[new])
        # The slack is at least the violation. It is not far more, since the difference is slow to work off.
        least, size = state.gap / state.masses(sites[new], shares[new]), values[new].astype(float)
        slacks = np.minimum(NEW_SLACK * np.sqrt(least), 10 * size if threshold > 0 else np.inf)
        state.add(sites[new], shares[new], np.max([slacks, size, least], axis=0), state.gap)
    return int(new.sum())


def _raised(state: InteriorPoint) -> Array:
    """Heights with the same lower hull, on which only the corners of faces remain."""
    heights = state.heights.copy()
    heights[state.sites[state.firmness() > 1, 0]] += 1e-3
    return heights


def _local_simplices(sites: Sites, vectors: Array) -> Index:
    """Points with random simplices of near neighbours around them. The hull alone is slow to find short cuts."""
    vectors, rays = vectors[: sites.m, sites.frame < sites.m], sites.frame[sites.frame >= sites.m]
    m, size = vectors.shape
    if m == size:
        return np.empty((0, len(sites.frame) + 1), np.intp)
    position = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)[0][:, :-1]
    reach = min(8 * (size - 1), m - 1)
    neighbours = KDTree(position).query(position, range(2, reach + 2))[1]
    points = np.repeat(np.arange(m), TRIES)[:, None]
    among = np.resize([reach, (reach + 1) // 2], points.shape)
    picks = np.random.default_rng(0).integers(among, size=(len(points), size))
    rows = np.hstack([points, neighbours[points, picks]])
    rows = rows[abs(np.linalg.det(vectors[rows[:, 1:]])) > TINY]
    rows = rows[(np.linalg.solve(vectors[rows[:, 1:]].mT, vectors[rows[:, 0], :, None]) > -TINY).all(axis=(1, 2))]
    return np.hstack([rows, np.tile(rays, (len(rows), 1))])
