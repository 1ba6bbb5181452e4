"""Data and floating-point peers for a line and for a density."""

import numpy as np
import piqp
from scipy import sparse
from scipy.optimize import isotonic_regression

from benchmarks.designs import Floats, Sample

LISWET = {
    "LISWET1": np.sqrt,
    "LISWET3": np.square,
    "LISWET8": lambda t: np.sin(2 * np.pi * t),
    "LISWET9": lambda t: np.sin(4 * np.pi * t),
}
DISTRIBUTIONS = {
    "exponential": lambda rng, n: rng.exponential(size=n),
    "uniform": lambda rng, n: rng.uniform(size=n),
    "heavy-tailed": lambda rng, n: rng.pareto(2, size=n),
}


def liswet(name: str, m: int = 10_002) -> Sample:
    """Li and Swetits's problems: y_i = g((i − 1)/(m − 1)) + sin(i)/10 at x_i = i.

    The collection of Maros and Mészáros has them to six digits; rounding to nine first gives the same last digits.
    """
    i = np.arange(1.0, m + 1)
    y = LISWET[name]((i - 1) / (m - 1)) + 0.1 * np.sin(i)
    return Sample(i[:, None], np.array([float(f"{float(f'{value:.9g}'):.6g}") for value in y]))


def observations(n: int, distribution: str, decimals: int | None, seed: int) -> Floats:
    """Positive draws, rounded up to `decimals` places, or with all their digits."""
    x = DISTRIBUTIONS[distribution](np.random.default_rng(seed), n)
    return x if decimals is None else np.ceil(x * 10**decimals) / 10**decimals


def piqp_chord_form(x: Floats, y: Floats) -> float:
    """The loss that PIQP reaches under the constraints (11), for distinct increasing x."""
    m, h = len(y), np.diff(x[:, 0])
    chords = sparse.diags([-h[1:], h[:-1] + h[1:], -h[:-1]], [0, 1, 2], (m - 2, m), format="csc")
    solver = piqp.SparseSolver()
    solver.settings.kkt_solver = piqp.KKTSolver.sparse_ldlt_ineq_cond
    solver.setup(P=sparse.identity(m, format="csc"), c=-y, G=chords, h_u=np.zeros(m - 2))
    solver.solve()
    return float(((solver.result.x - y) ** 2).sum() / 2)


def scipy_density(x: Floats) -> tuple[Floats, Floats]:
    """The count and the fitted height at each distinct position, by (G2) in floats."""
    positions, counts = np.unique(x, return_counts=True)
    gaps = np.diff(positions, prepend=0)
    return counts, isotonic_regression(counts / (len(x) * gaps), weights=gaps, increasing=False).x


def log_likelihood(fit: tuple[Floats, Floats]) -> float:
    """Summed over the observations, from weights at the positions and the heights there."""
    counts, heights = fit
    return float(counts @ np.log(heights))
