"""The choice of a flexibility, which `straight.py` defines, by cross-validation.

Nothing here needs to be trusted: it only chooses which problem is then solved and proved.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from flint import fmpq

from symcert.exact.column import Array, Column, Index
from symcert.model.losses import Loss
from symcert.model.predictions.regression import RegressionRules
from symcert.model.regression import Regression
from symcert.model.solution import Solution
from symcert.sklearn.ordering import with_rows
from symcert.sklearn.straight import StraightLine
from symcert.solvers import search
from symcert.solvers.rounding import is_moderate, places_for, short, to_float, to_floats

FEWEST = 6
"""The fewest points on which a choice can be validated."""
_MANY = 1000
"""From this many points on, one fold tells as much as three do on fewer."""
_FOLDS = 3
_STEP = 4
_GREATER = {1: (16, 64, 256, math.inf), _FOLDS: (64, math.inf)}
"""By the number of folds, the flexibilities that may be tried after 4. An infinite one is the plain fit."""
_STILL_FALLING = 0.95
"""The share of the loss at 4 that a greater flexibility must be under, for the loss to have gone on falling."""
_FAR_LESS = 0.25
"""A gain does not rest on a few rows if it leaves less than this share of the median loss."""
_CLEARLY_CURVED = 0.6
"""If the flexibility 1 leaves less than this share of the line's loss, the best one is likely to be greater."""
_NEGLIGIBLE = 0.003
"""A fit that is only validated may miss its optimum by this share of the least held-out loss so far."""
_ROUGHLY = 1e-4
"""Validated inputs are rounded to this share of sd(x_k), since long numbers make a solve slow."""
_ROUNDING = 1e-9
"""Losses that differ by less than this share may differ by rounding alone."""


class _Validation:
    """Fits on two thirds of the points, each judged on the others. The problem's rows must be sorted."""

    def __init__(self, problem: Regression) -> None:
        # On a line long numbers cost little, and rounding would merge the low doses of a dilution series.
        self.problem = problem if problem.d == 1 else problem.replace(x=tuple(map(_shortened, problem.x)))
        of_row = problem.points.of_row
        fold = _folds(problem.m)[of_row]
        count = _FOLDS if problem.m < _MANY else 1
        self.folds = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]
        self.lines = [StraightLine(self.problem, kept) for kept, _ in self.folds]
        held_out = np.concatenate([rows for _, rows in self.folds])
        self.points, weights = of_row[held_out], to_floats(problem.weights)
        self.weights = weights[held_out] / weights[held_out].sum()
        self.unit = to_float(problem.gap_unit(Solution())) / weights.sum()
        self.tried: dict[float, Array] = {}
        """For each flexibility, the loss of each row that was held out."""

    def attempt(self, flexibility: float) -> None:
        """Fit each fold with this flexibility, unless that has been done."""
        if flexibility not in self.tried:
            errors = [self._errors(flexibility, line, *fold) for line, fold in zip(self.lines, self.folds)]
            self.tried[flexibility] = _losses(self.problem.row_loss, np.concatenate(errors))

    def loss(self, flexibility: float) -> float:
        """The mean of the problem's own loss on the rows held out. It is infinite if the bounds leave no fit."""
        self.attempt(flexibility)
        mean = float(self.weights @ self.tried[flexibility])
        return math.inf if math.isnan(mean) else mean

    def _errors(self, flexibility: float, line: StraightLine, kept: Index, held_out: Index) -> Array:
        problem = self.problem
        if flexibility == 0 and problem.is_plain:
            return np.asarray(line.errors()[held_out])
        part = with_rows(problem, kept, **(line.bounds(flexibility) if flexibility < math.inf else {}))
        if (solution := search(part, self._tolerance())).outcome != "optimal":
            return np.full(len(held_out), np.nan)
        rules = RegressionRules(part, solution, [column[held_out] for column in (*problem.x, *problem.covariates)])
        return to_floats(problem.y[held_out] - rules.point_values)

    def _tolerance(self) -> fmpq | None:
        """The gap that a validated fit may have. Least squares on a line is quicker without one."""
        if (self.problem.is_plain and self.problem.d == 1) or not 0 < self.unit < math.inf:
            return None
        share = min([1, *(self.loss(flexibility) / self.unit for flexibility in self.tried)])
        return fmpq(1, 10 ** places_for(max(share * _NEGLIGIBLE, _ROUNDING)))

    def best(self) -> float:
        return min(sorted(self.tried), key=self.loss)

    def is_as_good(self, flexibility: float, other: float) -> bool:
        """Whether its loss is within one standard error of the other's, and its median loss is not far greater.

        A point's rows count as one observation. The median sees past a sharp turn, whose few points swamp the mean.
        """
        if self._median(other) < _FAR_LESS * self._median(flexibility) - _ROUNDING * self.unit:
            return False
        excess = self.tried[flexibility] - self.tried[other]
        mean = self.weights @ excess
        error = np.linalg.norm(np.bincount(self.points, self.weights * (excess - mean)))
        return bool(mean <= error + _ROUNDING * self.loss(other))

    def _median(self, flexibility: float) -> float:
        order = np.argsort(losses := self.tried[flexibility])
        return float(losses[order[np.searchsorted(self.weights[order].cumsum(), 0.5 - _ROUNDING)]])

    def chosen(self) -> float:
        """The least flexibility that does as well as any other. A gain that rests on a few rows does not count.

        On a line it does if it went on past 4, since only the few rows at one end can show a sharp turn there.
        """
        best = self.best()
        if self.problem.d == 1 and best > _STEP and self.loss(best) < _STILL_FALLING * self.loss(_STEP):
            return best
        return next((c for c in sorted(self.tried) if self.is_as_good(c, best)), best)


@dataclass(frozen=True)
class Choice:
    """`losses` has the mean loss on held-out rows of each flexibility that was tried. None is the plain fit."""

    flexibility: float | None
    losses: dict[float, float]


@np.errstate(all="ignore")
def choose(problem: Regression) -> Choice:
    """Try the line, 1, and 4 or 1/4. While the greatest does best go on up, as far as the plain fit.

    Where a step is dear, which is with several folds and several inputs, the greatest must do clearly best.
    """
    validation = _Validation(problem)
    loss, folds = validation.loss, len(validation.folds)
    if loss(0) * _CLEARLY_CURVED <= loss(1):
        validation.attempt(1 / _STEP)
    if validation.best() == 1:
        validation.attempt(_STEP)
    leader = validation.best if problem.d == 1 or folds == 1 else validation.chosen
    for last, greater in pairwise((_STEP, *_GREATER[folds])):
        if leader() != last:
            break
        validation.attempt(greater)
    chosen = validation.chosen()
    return Choice(chosen if chosen < math.inf else None, {c: loss(c) for c in sorted(validation.tried)})


def _shortened(column: Column) -> Column:
    floats = to_floats(column)
    precision = float(floats.std()) * _ROUGHLY
    return short(floats, places_for(precision)) if is_moderate(precision) else column


def _folds(m: int) -> Index:
    """Each run of three points has one in each fold. They are shuffled, or a fold could be a whole side of a grid."""
    runs = np.tile(np.arange(_FOLDS), (-(-m // _FOLDS), 1))
    return np.random.default_rng(0).permuted(runs, axis=1).ravel()[:m]


def _losses(loss: Loss, errors: Array) -> Array:
    pieces = np.array([[to_float(c) for c in (p.curvature, p.slope, p.offset)] for p in loss.pieces])
    curvature, slope, offset = pieces[np.searchsorted([to_float(at) for at in loss.breaks], errors)].T
    return np.asarray(curvature * errors**2 / 2 + slope * errors + offset)
