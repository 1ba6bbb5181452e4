"""Seeded regression data: a design for the inputs, a convex trend, and Gaussian noise."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]


def _uniform(rng: np.random.Generator, m: int, d: int) -> Floats:
    return rng.uniform(-1, 1, (m, d))


def _grid(rng: np.random.Generator, m: int, d: int) -> Floats:
    """m nodes of the smallest square grid that has as many, in their natural order."""
    side = 1
    while side**d < m:
        side += 1
    nodes = np.sort(rng.choice(side**d, m, replace=False))
    # A spacing of two significant digits survives rounding, so lines of nodes stay straight.
    spacing = float(f"{2 / side:.2g}")
    return (np.column_stack(np.unravel_index(nodes, (side,) * d)) - side // 2) * spacing


def _heavy_tailed(rng: np.random.Generator, m: int, d: int) -> Floats:
    return rng.standard_t(3, (m, d)) / 2


DESIGNS: dict[str, Callable[[np.random.Generator, int, int], Floats]] = {
    "uniform": _uniform,
    "grid": _grid,
    "heavy-tailed": _heavy_tailed,
}
TRENDS: dict[str, Callable[[Floats], Floats]] = {
    "quadratic": lambda x: (x**2).sum(axis=1),
    "cone": lambda x: np.linalg.norm(x, axis=1),
    "softplus": lambda x: np.logaddexp(0, 2 * x.sum(axis=1)) / 2,
    "affine": lambda x: x.sum(axis=1),
}


@dataclass(frozen=True)
class Sample:
    """Observations, each the float nearest to a short decimal. Inputs may repeat."""

    x: Floats
    y: Floats


def sample(
    m: int,
    d: int,
    *,
    design: str = "uniform",
    trend: str = "quadratic",
    noise: float = 0.3,
    decimals: int = 3,
    seed: int = 0,
) -> Sample:
    """Draw m observations in d dimensions, rounded to `decimals` places."""
    rng = np.random.default_rng(seed)
    x = DESIGNS[design](rng, m, d).round(decimals)
    return Sample(x, (TRENDS[trend](x) + noise * rng.standard_normal(m)).round(decimals))
