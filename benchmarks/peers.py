"""Floating-point solvers of the convex program (3), to measure symcert against."""

from dataclasses import dataclass

import numpy as np
import piqp
from numpy.typing import NDArray
from scipy import sparse
from scipy.spatial import KDTree

type Floats = NDArray[np.float64]
type Indices = NDArray[np.intp]

TOLERANCE = 1e-6
CUTS_PER_ROUND = 3
BLOCK = 256  # rows of g evaluated at once, so that they stay in the cache


@dataclass(frozen=True)
class Fit:
    """A peer's fitted value for each row, and its loss (1) over the rows."""

    fitted: Floats
    loss: float


def piqp_cutting_planes(x: Floats, y: Floats) -> Fit:
    """The main peer: PIQP on a growing subset of the pairs.

    It starts from each point's 2d + 2 nearest neighbours, and each round adds each point's
    three worst violations, until none exceeds 1e-6.
    """
    points, means, weights, place = _merge(x, y)
    pairs = first_pairs(points)
    while True:
        heights, slopes = _piqp(pair_rows(points, pairs), means, weights)
        new = np.setdiff1d(worst_violations(points, heights, slopes), pairs)
        if not len(new):
            return _fit(heights[place], y)
        pairs = np.union1d(pairs, new)


def cvxpy_full_program(x: Floats, y: Floats, solver: str | None = None) -> Fit:
    """What people use today: cvxpy on all m(m - 1) pairs, by default with its own choice of solver."""
    import cvxpy

    points, means, weights, place = _merge(x, y)
    m, d = points.shape
    unknowns = cvxpy.Variable(m * (d + 1))
    g = pair_rows(points, np.flatnonzero(~np.eye(m, dtype=bool)))
    loss = cvxpy.sum_squares(cvxpy.multiply(np.sqrt(weights), unknowns[:m] - means)) / 2
    cvxpy.Problem(cvxpy.Minimize(loss), [g @ unknowns <= 0]).solve(solver=solver)
    return _fit(unknowns.value[place], y)


def _merge(x: Floats, y: Floats) -> tuple[Floats, Floats, Floats, Indices]:
    """Distinct inputs, their mean responses and weights (2), and the point of each row."""
    points, place, counts = np.unique(x, axis=0, return_inverse=True, return_counts=True)
    return points, np.bincount(place, y) / counts, counts.astype(float), place


def _fit(fitted: Floats, y: Floats) -> Fit:
    return Fit(fitted, float(((fitted - y) ** 2).sum() / 2))


def first_pairs(points: Floats) -> Indices:
    m, d = points.shape
    neighbours = KDTree(points).query(points, range(1, min(2 * d + 3, m) + 1))[1][:, 1:]
    return np.asarray(m * np.arange(m)[:, None] + neighbours).ravel()


def pair_rows(x: Floats, pairs: Indices) -> sparse.csc_matrix:
    """The matrix of g_ij on (heights, slopes), for pairs coded as m i + j."""
    m, d = x.shape
    i, j = np.divmod(pairs, m)
    columns = np.column_stack([i, j, m + d * i[:, None] + np.arange(d)])
    values = np.column_stack([np.ones(len(i)), -np.ones(len(i)), x[j] - x[i]])
    rows = np.repeat(np.arange(len(i)), d + 2)
    return sparse.csc_matrix((values.ravel(), (rows, columns.ravel())), (len(i), m * (d + 1)))


def _piqp(g: sparse.csc_matrix, y: Floats, weights: Floats) -> tuple[Floats, Floats]:
    m = len(y)
    padding = np.zeros(g.shape[1] - m)
    solver = piqp.SparseSolver()
    solver.settings.kkt_solver = piqp.KKTSolver.sparse_ldlt_ineq_cond
    solver.setup(
        P=sparse.diags(np.concatenate([weights, padding]), format="csc"),
        c=np.concatenate([-weights * y, padding]),
        G=g,
        h_u=np.zeros(g.shape[0]),
    )
    solver.solve()
    return solver.result.x[:m].copy(), solver.result.x[m:].reshape(m, -1).copy()


def worst_violations(x: Floats, heights: Floats, slopes: Floats) -> Indices:
    m = len(x)
    planes = np.column_stack([slopes, heights - (slopes * x).sum(axis=1), -np.ones(m)])
    lifted = np.column_stack([x, np.ones(m), heights]).T
    found = []
    for start in range(0, m, BLOCK):
        g = planes[start : start + BLOCK] @ lifted
        rows = np.arange(len(g))
        for _ in range(CUTS_PER_ROUND):
            worst = g.argmax(axis=1)
            found.append((m * (start + rows) + worst)[g[rows, worst] > TOLERANCE])
            g[rows, worst] = 0
    return np.concatenate(found)
