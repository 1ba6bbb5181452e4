"""The pool of cuts on which an interior point works: its start, and what joins and leaves it after each step."""

from collections.abc import Iterator

import numpy as np

from symcert.exact.column import Array, Index
from symcert.progress import report
from symcert.solvers.planes.cuts import evaluated
from symcert.solvers.planes.interior import InteriorPoint
from symcert.solvers.planes.newton import Newton
from symcert.solvers.planes.objective import Objective
from symcert.solvers.planes.shape import Hint, Numbers

_STEPS = 150
"""And one more for each bit. Thirty to sixty are usual."""
_FIRST_SLACK = _FIRST_GAP = _NEW_SLACK = 0.03
"""Of a cut, in units of the spread. Much less blocks the first steps, and much more takes steps to work off."""
_NEARLY = 1e-3
"""Responses that violate no cut by more than this are their own fit but for so little."""
_DIVERGED = 1e9
"""Forces are of size 1. One that passes this shows that the bounds on the heights cannot all be met."""
ROUGH_HULL = 1e-11
"""Down to this gap, the heights bend enough for a rough hull to show the cuts that matter."""
_FIRM, _BARELY_FIRM, _EARLY_STEPS = 0.5, 0.005, 30
"""The firmness that keeps a cut in a crowded pool during the early steps, and in any pool afterwards."""
_FIRST_STEPS, _WIDE_GAP = 15, 1e-5
"""Until either is passed, a cut that carries under a tenth of its centre's flow can be spared."""
_CUTS_PER_UNKNOWN, _LARGE_POOL = 4, 20_000
"""In a large face no cut ever goes slack. A pool with more than these is thinned by the cuts' leverages."""
_LITTLE_LEVERAGE, _LAST_THINNING = 0.03, 1e-9
"""Cuts with more leverage, or at a smaller gap, come straight back."""
_LARGE_SHARE = 0.5
"""Leverages are only estimates, and a point that loses the main cut that holds it up drags the whole hull down."""
_VIOLATED = 0.69
"""As a power of the rounding unit; 1e-11 in doubles.
A smaller violation may be a rounding error of the hull, and its cut would come and go for ever."""
BARELY_VIOLATED = 0.92
"""Likewise; 2e-15. A pair needs no hull, so this is the least that can be seen. It matters only for a gap."""
ACTIVE = -0.125
"""Likewise; 100. The firmness from which a cut enters a hint.
One whose slack and multiplier both vanish stays near 1."""

type Seeds = tuple[Index, Array]


class DivergedError(Exception):
    """The bounds seem to conflict. The cuts of this hint probably show it."""

    def __init__(self, hint: Hint) -> None:
        self.hint = hint


def started(objective: Objective, numbers: Numbers, seeds: Seeds, margin: float = 0) -> InteriorPoint:
    """From the seeds, and the hull's cuts at points that have none; or from nothing, if y is the optimum."""
    report(f"search in {numbers.bits} bits: the first hull")
    state = InteriorPoint(objective, numbers, _FIRST_GAP, margin)
    with np.errstate(all="ignore"):
        sites, shares = numbers.cuts(state.heights, roughly=True)
        if not (evaluated(sites, shares, state.values) > _NEARLY).any():
            # A rough hull may hide so small a violation. Where it was the true hull, this takes no pivot.
            sites, shares = numbers.cuts(state.heights)
        worst = float(evaluated(sites, shares, state.values).max(initial=0)) if objective.shape.problem.is_plain else 1
        unseeded = ~np.isin(sites[:, 0], seeds[0][:, 0])
        sites, shares = np.vstack([seeds[0], sites[unseeded]]), np.vstack([seeds[1], shares[unseeded]])
        new = state.unseen(sites, shares) & (worst > state.epsilon**_VIOLATED)
        # Where y is very nearly feasible, the fit is as near to it, and the search starts on that scale.
        scale, room = min(worst / _NEARLY, 1), -evaluated(sites[new], shares[new], state.values).astype(float)
        state.add(sites[new], shares[new], _FIRST_SLACK * scale + (1 - scale) * room.clip(0), _FIRST_GAP * scale**2)
    return state


def steps(state: InteriorPoint) -> Iterator[bool]:
    """After each step, trade the cuts that have gone slack for those that the hull finds violated.

    Yields whether the step was long and left none violated. Raises FloatingPointError when the steps run out.
    """
    is_strict = state.objective.shape.must_be_feasible and state.leeway is not None
    least_violation = state.epsilon ** (BARELY_VIOLATED if is_strict else _VIOLATED)
    for step in range(_STEPS + state.numbers.bits):
        length, equations = state.step()
        report(f"search in {state.numbers.bits} bits: {len(state.slacks)} inequalities, gap {state.gap:.0e}")
        if abs(state.forces).max() > _DIVERGED:
            raise DivergedError(hint_at(state))
        _thin(state, step, equations)
        # Cuts that are violated a little further on are added before they can block a step.
        ahead = (state.values + state.aim)[: len(state.heights)] / 2
        added = admit(state, ahead, least_violation, roughly=state.gap > ROUGH_HULL)
        yield length > 0.9 and not added
    raise FloatingPointError


def is_large(state: InteriorPoint) -> bool:
    return len(state.slacks) > _LARGE_POOL


def _thin(state: InteriorPoint, step: int, equations: Newton) -> None:
    """Keep the factorisation cheap. Only a crowded pool is thinned boldly, and only early, or cuts come and go."""
    # A search for the exact optimum needs every cut that is active, however little its leverage.
    is_sparing = state.leeway is not None and is_large(state)
    if is_sparing and len(state.slacks) > _CUTS_PER_UNKNOWN * state.count and state.gap > _LAST_THINNING:
        # Many cuts may share one job. Each then has little leverage, so only half of them go at a time.
        lucky = np.random.default_rng(step).random(len(state.slacks)) < 1 / 2
        state.keep(lucky | (equations.leverages() > _LITTLE_LEVERAGE) | (_largest_shares(state) > _LARGE_SHARE))
    crowded = len(state.slacks) > 2 * state.count
    firm = state.firmness() > (_FIRM if crowded and step < _EARLY_STEPS else _BARELY_FIRM)
    # Once the gap is small, a badly violated cut takes some steps to grow firm, and would only come back anew.
    violated = evaluated(state.sites, state.coefficients, state.values) > 0
    state.keep(firm | (violated & is_sparing & (state.gap < _WIDE_GAP)))
    if crowded and step < _FIRST_STEPS and state.gap > _WIDE_GAP:
        # A large face gathers far more cuts than it needs, and the strong ones easily take over from the weak.
        centres, flows = state.sites[:, 0], state.multipliers.astype(float)
        state.keep(flows > np.bincount(centres, flows)[centres] / 10)


def _largest_shares(state: InteriorPoint) -> Array:
    """For each cut, the largest share that it has in the upward or the downward force on any of its sites."""
    forces = abs(state.coefficients * state.multipliers[:, None]).astype(float)
    groups = 2 * state.sites + (state.coefficients > 0)
    totals = np.bincount(groups.ravel(), forces.ravel())
    return np.asarray((forces / totals[groups].clip(1e-300)).max(axis=1))


def admit(state: InteriorPoint, heights: Array, threshold: float, roughly: bool = False) -> int:
    """Add, well centred, the hull's new cuts whose values pass the threshold, and count them."""
    sites, shares = state.numbers.cuts(heights, roughly)
    values = evaluated(sites, shares, state.values)
    if (new := (evaluated(sites, shares, heights) if threshold > 0 else values) > threshold).any():
        new[new] = state.unseen(sites[new], shares[new])
        # The slack is about the size of the violation. With far more the cut is too soft to undo that.
        least, size = state.gap / state.masses(sites[new], shares[new]), values[new].astype(float)
        slacks = np.minimum(_NEW_SLACK * np.sqrt(least), 10 * abs(size) if threshold > 0 else np.inf)
        state.add(sites[new], shares[new], np.max([slacks, size / 3, -size, least], axis=0), state.gap)
    return int(new.sum())


def hint_at(state: InteriorPoint) -> Hint:
    terms, limited = state.terms, np.zeros(len(state.forces), np.intp)
    with np.errstate(all="ignore"):
        passed = terms.signs * ((terms.stiffnesses * state.excess())[terms.owners] - terms.limits) < 0
        firmness = state.side_firmness()
    # Where a force jumps, both limits may seem to be reached. The one that is more clearly so is written last.
    reached = np.flatnonzero(np.where(terms.curved[terms.owners], passed, firmness < state.epsilon**ACTIVE))
    reached = reached[np.argsort(-firmness[reached])]
    limited[terms.owners[reached]] = -terms.signs[reached]
    bases, bits = state.numbers.bases.copy(), state.numbers.bits
    return Hint(state.sites, state.signs(), state.multipliers, bases, state.values, state.forces, limited, bits)
