"""Convexity of large objectives. Matrices are built as sums of squares, less one more where they must be indefinite."""

from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

from symcert import Certificate, InputError, Program, UndecidedError, check, solve
from symcert.exact import limits
from symcert.exact.column import Column
from symcert.exact.sparse import Matrix
from symcert.kernel import sparse_semidefinite as kernel
from symcert.solvers import curvature as search


def exact(rows):
    return Program.from_arrays(rows, [0] * len(rows)).hessian


def gram(seed, rank, n=20):
    root = np.random.default_rng(seed).integers(-9, 10, (rank, n))
    return (root.T @ root).astype(object)


def is_refuted(rows):
    found = kernel.curvature(exact(rows))
    if isinstance(found, kernel.Semidefinite):
        assert min(found.values) >= 0
        return False
    r = np.array([Fraction(int(v.p), int(v.q)) for v in found])
    assert r @ np.array(rows, object) @ r < 0
    return True


@pytest.mark.parametrize("searching", [True, False])
@pytest.mark.parametrize("rank", [1, 8, 19, 40])
def test_the_least_shift_is_noticed(rank, searching, monkeypatch):
    if not searching:
        monkeypatch.setattr(search, "squares_or_direction", lambda _: None)
    identity = np.eye(20, dtype=int).astype(object)
    assert not is_refuted(gram(0, rank))
    assert not is_refuted(gram(0, rank) + identity * Fraction(1, 10**30))
    assert is_refuted(gram(0, rank) - identity * Fraction(1, 10**30)) == (rank < 20)
    assert is_refuted(gram(0, rank) - gram(1, 1) * 100)


@pytest.mark.parametrize("searching", [True, False])
@pytest.mark.parametrize(
    "rows", [[[0, 1], [1, 5]], [[5, -1], [-1, 0]], [[0, 1], [1, -5]], [[1, 10**400], [10**400, 1]]]
)
def test_a_diagonal_that_is_too_small(rows, searching, monkeypatch):
    if not searching:
        monkeypatch.setattr(search, "squares_or_direction", lambda _: None)
    assert is_refuted(rows)


@pytest.mark.parametrize("rank", [8, 40])
def test_floats_find_the_squares_in_any_units(rank):
    units = np.array([Fraction(10) ** (50 * k - 500) for k in range(20)])
    assert kernel.curvature(exact(gram(2, rank) * np.outer(units, units))).lemma == kernel.SQUARES


def test_a_product_of_low_rank_in_floats_is_refuted_without_elimination(monkeypatch):
    monkeypatch.setattr(kernel, "_eliminated", None)
    root = np.random.default_rng(0).normal(size=(5, 20))
    assert is_refuted([[Fraction(entry) for entry in row] for row in (root.T @ root).tolist()])


def test_a_false_proposal_decides_nothing(monkeypatch):
    def squares(kept, factor):
        return kernel.Squares(np.array(kept), Column([1] * len(kept)), Matrix.of(factor, 2))

    lies = [
        squares([0], [{}]),
        squares([0, 0], [{}, {}]),
        squares([0, -1], [{}, {}]),
        squares([0, 1], [{0: 1}, {0: 2}]),
        squares([0, 1], [{0: 2**32, 1: fmpq(1, 3)}, {0: 2**32}]),
        squares([0, 1], [{0: 2**70}, {0: 2**71}]),
        Column([1, 0]),
        Column([0, 0]),
        Column([-1, 1]),
        Column([-2, 1]),
        Column([1, 0], [2]),
    ]
    for lie in lies:
        monkeypatch.setattr(search, "squares_or_direction", lambda _, lie=lie: lie)
        assert is_refuted([[1, 2], [2, 3]])
        assert not is_refuted([[1, 2], [2, 4]])


def test_squares_on_a_singular_part_say_nothing_of_the_rest(monkeypatch):
    """The rank is 2, but one of its two eigenvalues lies outside the two variables that are kept."""
    lie = kernel.Squares(np.arange(2), Column([1, 1]), Matrix.zero(2, 2))
    monkeypatch.setattr(search, "squares_or_direction", lambda _: lie)
    assert is_refuted([[1, 1, 0], [1, 1, 0], [0, 0, -1]])


@pytest.mark.parametrize("seed", range(40))
def test_elimination_of_sparse_matrices_agrees_with_the_eigenvalues(seed, monkeypatch):
    """With such small integers, an eigenvalue that is not zero is far from it."""
    monkeypatch.setattr(search, "squares_or_direction", lambda _: None)
    random = np.random.default_rng(seed)
    root = random.integers(-3, 4, (7, 7)) * (random.random((7, 7)) < 0.3)
    rows = root.T @ root
    k = random.integers(7)
    rows[k, k] -= seed % 3
    assert is_refuted(rows.tolist()) == (np.linalg.eigvalsh(rows)[0] < -1e-9)


def test_a_direction_from_elimination_is_checked_too(monkeypatch):
    monkeypatch.setattr(search, "squares_or_direction", lambda _: None)
    monkeypatch.setattr(kernel, "_completed", lambda *_: Column([0, 0]))
    origin = Certificate(Program(["u", "v"], minimize="u*v"), values={"u": 0, "v": 0}, multipliers={})
    assert check(origin).status == "undecided"


def test_elimination_stops_at_its_limit(monkeypatch):
    """A dense matrix of 20 rows takes about 20³/3 operations."""
    monkeypatch.setattr(search, "squares_or_direction", lambda _: None)
    monkeypatch.setattr(limits, "ELIMINATING", 2000)
    with pytest.raises(UndecidedError, match="convex"):
        kernel.curvature(exact(gram(0, 40)))


def test_pivots_that_were_not_reached_prove_nothing(monkeypatch):
    monkeypatch.setattr(limits, "SPLITS", 1)
    problem = Program(["u", "v"], minimize="u^2 + t*v^2", parameters=["t"])
    assert check(Certificate(problem, values={"u": 0, "v": 0}, multipliers={})).status == "undecided"


def test_a_large_matrix_with_margins_of_zero_is_convex():
    """Σ (v_k − v_(k+1))² is least, at 0, wherever all are equal."""
    differences = np.diff(np.eye(20, dtype=int), axis=0)
    assert solve(Program.from_arrays(differences.T @ differences, [0] * 20)).loss == 0


def test_a_factor_that_is_too_wide_for_machine_integers_is_ignored():
    assert not len(kernel._gram(Matrix.of([{0: 1}], 2**20 + 1)).rows)


def test_long_factors_are_multiplied_exactly():
    rows = np.random.default_rng(0).integers(-(2**61), 2**61, (5, 5)).astype(object)
    found = kernel._gram(Matrix.of([dict(enumerate(row)) for row in rows.tolist()], 5))
    assert [row.values() for row in found.dense()] == (rows @ rows.T).tolist()


def test_a_refusal_names_the_direction():
    with pytest.raises(InputError, match=r"convex.* the direction r with u = -?1, v = -?1"):
        solve(Program(["u", "v"], minimize="u^2 + v^2 - 3*u*v"))
