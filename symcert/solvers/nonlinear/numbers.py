"""Values in floats, and the way back to fractions."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from symcert.exact.values import Value
from symcert.signs.floats import evaluate

type Floats = dict[str, Any]
"""For each name a float, or an array with one for each of many points."""

DIFFERENCE = 1e-6
"""The relative step of a central difference, which leaves about ten digits of a slope."""


def at(value: Value, point: Floats) -> Any:
    """It is nan where the value has none."""
    with np.errstate(all="ignore"):
        return evaluate(value, point)[0]


def smallness(value: Value, point: Floats) -> float:
    """The size of a value beside that of its terms: nearly 0 where they cancel or all vanish, and at most 1."""
    with np.errstate(all="ignore"):
        number, size = evaluate(value, point)
        return float(np.nan_to_num(abs(number) / (size + 1e-300), nan=1))


def slopes(values: Sequence[Value], names: Sequence[str], point: Floats) -> Any:
    """The Jacobian, with a row for each value. At the edge of a domain the difference is taken on one side."""
    n, x = len(names), np.array([point[name] for name in names])
    steps = DIFFERENCE * (np.abs(x) + 1e-2)
    probes = np.vstack([x + np.diag(steps), x - np.diag(steps), [x]])  # a step up in each name, a step down, and none
    around = point | dict(zip(names, probes.T))
    found = np.array([at(value, around) + np.zeros(2 * n + 1) for value in values]).reshape(len(values), 2 * n + 1)
    with np.errstate(all="ignore"):
        right, left = (found[:, :n] - found[:, -1:]) / steps, (found[:, -1:] - found[:, n:-1]) / steps
        both = np.where(np.isnan(right), left, np.where(np.isnan(left), right, (left + right) / 2))
    return np.nan_to_num(both, nan=0, posinf=0, neginf=0)


def fraction(number: float, most: int) -> fmpq:
    """The nearest with a denominator of at most `most`."""
    near = Fraction(float(number)).limit_denominator(most)
    return fmpq(near.numerator, near.denominator)
