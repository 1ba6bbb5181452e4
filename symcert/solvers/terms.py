"""A fit's loss and its bounds on heights, as one kind of term.

A term has a residual e, its target less the fitted value, and pulls the fit upwards with the force
w × clip(e / compliance, low, high). That force is the term's derivative, so the term is convex. With a compliance of
0 the force jumps from low to high at e = 0, and may be anything between them there.

    squared loss     compliance 1, no limits          quantile τ     compliance 0, from τ − 1 to τ
    Huber c          compliance 1, from −c to c       lower bound    compliance 0, from 0 up
    expectile        a term for each side             upper bound    compliance 0, up to 0
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.column import Column, Index
from symcert.model.fit import Fit
from symcert.model.losses import Loss
from symcert.solvers.rounding import to_float

_ZERO = fmpq(0)


@dataclass(frozen=True)
class Ramp:
    """The force clip(e / compliance, low, high) for a unit weight. None is no limit, and low <= 0 <= high."""

    compliance: fmpq
    low: fmpq | None
    high: fmpq | None

    def float_limits(self) -> tuple[float, float]:
        return -np.inf if self.low is None else to_float(self.low), np.inf if self.high is None else to_float(self.high)


@dataclass(frozen=True)
class Terms:
    """Terms with one ramp. Term k has the residual targets[k] − θ[points[k]] − Σ_c covariates[c][k] δ_c.

    They are either bounds on heights, or one part of the loss with a term for each row.
    """

    ramp: Ramp
    points: Index
    targets: Column
    weights: Column
    covariates: tuple[Column, ...] = ()
    are_bounds: bool = False

    def __len__(self) -> int:
        return len(self.points)

    @property
    def side(self) -> int:
        """For bounds: −1 if they are lower bounds, and 1 if they are upper."""
        return -1 if self.ramp.high is None else 1

    def __getitem__(self, at: Index) -> Terms:
        covariates = tuple(z[at] for z in self.covariates)
        return Terms(self.ramp, self.points[at], self.targets[at], self.weights[at], covariates, self.are_bounds)


def terms_of(problem: Fit) -> list[Terms]:
    """The parts of the loss, and then the bounds."""
    rows = problem.points.of_row
    found = [
        Terms(ramp, rows, problem.y - centre, problem.weights, problem.covariates)
        for centre, ramp in ramps(problem.row_loss)
    ]
    bounds = problem.height_bounds
    for bound, ramp in (bounds.low, Ramp(_ZERO, _ZERO, None)), (bounds.high, Ramp(_ZERO, None, _ZERO)):
        if bound is not None:
            weights = Column(np.ones(len(bound.index), np.int64))
            found.append(Terms(ramp, bound.index, bound.values, weights, are_bounds=True))
    return found


def ramps(loss: Loss) -> Iterator[tuple[fmpq, Ramp]]:
    """Ramps in e − centre, each after its centre, that add up to the derivative of a loss that is least at 0.

    There is one for each curved piece and one for each kink.

    >>> from symcert.model.losses import LOSSES
    >>> list(ramps(LOSSES["huber"].at(fmpq(3))))
    [(0, Ramp(compliance=1, low=-3, high=3))]
    """
    breaks: Any = loss.breaks
    pieces: Any = loss.pieces
    for piece, start, stop in zip(pieces, [None, *breaks], [*breaks, None]):
        if piece.curvature != 0:
            centre = start if start is not None and start > 0 else stop if stop is not None and stop < 0 else _ZERO
            low, high = (None if end is None else piece.curvature * (end - centre) for end in (start, stop))
            yield centre, Ramp(1 / piece.curvature, low, high)
    for kink, left, right in zip(breaks, pieces, pieces[1:]):
        before, after = (piece.curvature * kink + piece.slope for piece in (left, right))
        if before != after:
            nearest_to_zero = min(max(before, _ZERO), after)
            yield kink, Ramp(_ZERO, before - nearest_to_zero, after - nearest_to_zero)
