"""Exact sparse systems, against flint's dense routines or by putting the answer back in."""

import random

import numpy as np
import pytest
from flint import fmpq, fmpq_mat

from symcert.exact.column import Column
from symcert.exact.sparse import Matrix
from symcert.solvers.algebra import room, systems


@pytest.mark.parametrize("lifted", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_systems_of_any_rank(seed, lifted, monkeypatch):
    if lifted:
        monkeypatch.setattr(systems, "WORK_TO_START", -(10**9))
    random = np.random.default_rng(seed)
    whole = random.integers(-9, 10, (14, 6 + 2 * seed)) @ random.integers(-9, 10, (6 + 2 * seed, 12))
    matrix = Matrix.of([dict(enumerate(row)) for row in whole.tolist()], 12)
    right = matrix @ Column.of(fmpq(k, 7) for k in range(12))
    system = systems.System(matrix)
    assert len(system.rows) == fmpq_mat(whole.tolist()).rank()
    assert (matrix @ system.solve(right)).values() == right.values()


@pytest.mark.parametrize("blocks", [1, 20])
def test_an_answer_that_fits_is_not_refused(blocks, monkeypatch):
    """Elimination along a band meets a new denominator at each step, and each block has its own in the answer.

    By Cramer's rule and Hadamard's bound, a block of k rows with entries of 300 bits has numbers of about 300 k bits.
    """
    n, size, rng = 60, 60 // blocks, random.Random(0)
    rows = [{j: rng.getrandbits(300) for j in (i - 1, i, i + 1) if j // size == i // size} for i in range(n)]
    matrix, right = Matrix.of(rows, n), Column(range(n))
    monkeypatch.setattr(systems, "WORK_TO_START", 10**12)
    monkeypatch.setattr(room, "MOST_BITS", 5 * n * 300 * size)
    assert (matrix @ systems.System(matrix).solve(right)).values() == right.values()
