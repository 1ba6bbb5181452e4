"""The semidefinite program of `gram.py`, in floats, by Clarabel."""

from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from symcert import progress
from symcert.exact.limits import Effort
from symcert.signs.floats import as_float

TOLERANCE = 1e-11
"""A kernel is known only to about the square root of this."""
STEPS = 60
"""Of the interior-point method, which as a rule takes 10 to 25."""
LEAST_SCALE = 1e-7
"""A solution that is smaller than this multiple of the target solves only the equations without it."""


class Solution(NamedTuple):
    grams: list[Any]
    multiples: Any
    least: float
    """The least eigenvalue, when the traces of the scaled matrices add up to about 1."""
    scaled: list[tuple[Any, Any, Any]]
    """For each block: the scale of each element of its basis, and in that basis its Gram matrix and its dual."""


def triangle(n: int) -> Iterator[tuple[int, int]]:
    """The upper triangle by columns, as Clarabel lists it."""
    return ((i, j) for j in range(n) for i in range(j + 1))


def most_definite(
    tables: Sequence[Sequence[Sequence[Mapping[Any, fmpq]]]],
    free: Sequence[Mapping[Any, fmpq]],
    target: Mapping[Any, fmpq],
    effort: Effort,
) -> Solution | None:
    """Maximise t, with Gram matrices X ⪰ t I that give τ >= t times the target, and with τ + Σ trace X = 1.

    This has an interior even if no X is definite, and its dual then shows where every X vanishes.
    """
    import clarabel
    from scipy import sparse

    tables = [*tables, [[{key: -c for key, c in target.items()}]]]  # τ is one more block
    scales = [np.array([_size(row[i]) ** -0.5 for i, row in enumerate(table)]) for table in tables]
    places = [(k, i, j) for k, table in enumerate(tables) for i, j in triangle(len(table))]
    columns = [(tables[k][i][j], scales[k][i] * scales[k][j] * (1 if i == j else sqrt(2))) for k, i, j in places]
    columns += [(vector, 1 / _size(vector)) for vector in free]
    rows = {key: r for r, key in enumerate(dict.fromkeys(key for vector, _ in columns for key in vector))}
    cubes = sum((len(table) * (len(table) + 1) // 2) ** 3 for table in tables)
    effort.spend(5_000_000 + 20_000 * len(columns) + 8 * (cubes + len(rows) ** 3))
    entries = [
        (rows[key], n, as_float(c) * scale) for n, (vector, scale) in enumerate(columns) for key, c in vector.items()
    ]
    at_rows, at_columns, numbers = zip(*entries) if entries else ((), (), ())
    equations = sparse.csr_array((numbers, (at_rows, at_columns)), shape=(len(rows), len(columns) + 1))
    if not entries or not np.isfinite(equations.data).all():
        return None
    diagonal = np.array([float(i == j) for _, i, j in places])
    trace = sparse.csr_array([[*diagonal, *[0.0] * (len(free) + 1)]])
    slack = sparse.hstack([-sparse.eye(len(places), len(columns)), sparse.csr_array(diagonal[:, None])])
    cones = [clarabel.ZeroConeT(len(rows) + 1)]
    cones += [clarabel.PSDTriangleConeT(len(t)) if len(t) > 1 else clarabel.NonnegativeConeT(1) for t in tables]
    right, costs = np.zeros(len(rows) + 1 + len(places)), np.zeros(len(columns) + 1)
    right[len(rows)], costs[-1] = 1, -1
    matrix, hessian = sparse.vstack([equations, trace, slack]), sparse.csc_matrix((len(costs), len(costs)))
    try:
        with progress.native_call():
            answer = clarabel.DefaultSolver(
                hessian, costs, sparse.csc_matrix(matrix), right, cones, _settings()
            ).solve()
    except BaseException as error:  # where an eigenvalue routine fails, Clarabel panics, which is no Exception
        if type(error).__name__ != "PanicException":
            raise
        return None
    x, z = np.array(answer.x), np.array(answer.z)[len(rows) + 1 :]
    if "Infeasible" in str(answer.status) or not np.isfinite([*x, *z]).all() or x[len(places) - 1] < LEAST_SCALE:
        return None
    primal, dual = _matrices(x, places), _matrices(z, places)
    tau = x[len(places) - 1] * scales[-1][0] ** 2
    grams = [gram * np.outer(scale, scale) / tau for gram, scale in zip(primal[:-1], scales)]
    multiples = [x[n] * columns[n][1] / tau for n in range(len(places), len(columns))]
    return Solution(grams, multiples, x[-1], list(zip(scales, primal, dual))[:-1])


def _settings() -> Any:
    import clarabel

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, STEPS, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = TOLERANCE
    settings.chordal_decomposition_enable = False
    return settings


def _size(vector: Mapping[Any, fmpq]) -> float:
    return max((abs(as_float(c)) for c in vector.values()), default=0.0) or 1.0


def _matrices(packed: Any, places: list[tuple[int, int, int]]) -> list[Any]:
    sizes = {k: j + 1 for k, _, j in places}
    matrices = [np.zeros((n, n)) for n in sizes.values()]
    for (k, i, j), entry in zip(places, packed):
        matrices[k][i, j] = matrices[k][j, i] = entry if i == j else entry / sqrt(2)
    return matrices
