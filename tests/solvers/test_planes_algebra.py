"""The linear algebra and geometry under the solver for any dimension, against dense routines and linear programs."""

import random

import numpy as np
import pytest
from flint import fmpz_mat
from scipy import sparse
from scipy.optimize import linprog

from symcert.solvers.planes import cholesky, dissection
from symcert.solvers.planes.batches import inverses
from symcert.solvers.planes.triangles import triangles_below


@pytest.mark.parametrize("size, largest", [(1, 3), (2, 2), (3, 2), (3, 400), (3, 10**6), (5, 10**20)])
def test_inverses_of_a_batch(size, largest):
    rng = random.Random(size)
    vectors = np.array(
        [[rng.choice([0, largest, rng.randint(-largest, largest)]) for _ in range(size)] for _ in range(9)]
    )
    bases = np.array([rng.choices(range(9), k=size) for _ in range(60)])
    for basis, scaled, determinant in zip(bases, *inverses(vectors.astype(object), bases)):
        matrix = fmpz_mat(vectors[basis].tolist())
        assert int(determinant) == abs(matrix.det())
        assert not determinant or scaled.tolist() == (matrix.inv() * int(determinant)).tolist()


@pytest.mark.parametrize(
    "settings", [{"_SMALL": 99}, {"_DENSE_SHARE": 0}, {"_DENSE_SIZE": 0}, {"_DENSE_SIZE": 0, "_MANY_ENTRIES": 0}]
)
def test_each_factorisation_solves_its_system(settings, monkeypatch):
    for name, value in ({"_SMALL": 0} | settings).items():
        monkeypatch.setattr(cholesky, name, value)
    rng = np.random.default_rng(0)
    sites = np.array([rng.permutation(22)[:4] for _ in range(30)])
    weights, coefficients, stiffness, right = rng.random(20), rng.normal(size=(30, 4)), rng.random(30), rng.random(20)
    a = np.zeros((30, 22))
    np.put_along_axis(a, sites, coefficients, axis=1)
    system = np.diag(weights) + (a.T * stiffness @ a)[:20, :20]
    solve = cholesky.Cholesky(rng.random((20, 2))).factorise(weights, sites, coefficients, stiffness)
    assert system @ solve(right) == pytest.approx(right)


@pytest.mark.parametrize("reach", [0, 0.1, 0.3, 2])
def test_a_dissection_solves_its_system_however_far_the_couplings_reach(reach, monkeypatch):
    monkeypatch.setattr(dissection, "_LEAF", 5)
    rng = np.random.default_rng(0)
    positions, right = rng.random((90, 2)), rng.random(90)
    near = np.linalg.norm(positions[:, None] - positions, axis=2) <= reach
    system = near * np.outer(right, right) + 90 * np.eye(90)
    leaves = dissection.leaves(positions)
    assert dissection.Dissected(sparse.csc_array(system), leaves).solve(right) == pytest.approx(
        np.linalg.solve(system, right)
    )
    with pytest.raises(FloatingPointError):
        dissection.Dissected(sparse.csc_array(-system), leaves)


@pytest.mark.parametrize("on_a_grid", [False, True])
def test_the_triangle_below_a_point_is_the_lowest_combination_there(on_a_grid):
    rng = np.random.default_rng(0)
    x = np.argwhere(np.ones((6, 6))) / 5 if on_a_grid else rng.random((36, 2))
    vectors, heights = np.column_stack([1 - x.sum(axis=1), x]), (x**2).sum(axis=1) + rng.normal(0, 0.1, 36)
    targets = 0.999 * vectors + 0.001 * np.array([0.21, 0.42, 0.37])
    found, triangles = triangles_below(targets, vectors, heights)
    assert found.tolist() == list(range(36))
    for target, triangle in zip(targets, triangles):
        lowest = linprog(heights, A_eq=vectors.T, b_eq=target).fun
        assert np.linalg.solve(vectors[triangle].T, target) @ heights[triangle] == pytest.approx(lowest)
    assert len(triangles_below(targets, vectors, x.sum(axis=1))[0]) == 0
