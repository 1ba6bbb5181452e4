"""Rational numbers and subspaces, guessed from floats."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat

from symcert.exact.values import ONE
from symcert.signs.semidefinite import Solution

type Basis = list[dict[int, fmpq]]

RATIOS = (1e4, 1e-2)
"""A direction is in the kernel if the dual matrix is so many times the Gram matrix there. Where both are tiny, the
direction is known less well, so only the second takes it in."""
TOLERANCES = (1e-5, 1e-3, 1e-7, 2e-2)
"""Errors to allow in a kernel. The first is usual; the larger are for zeros of high order."""
GUESSES = 3
"""Of the kernels of one solution. Each costs a search in the smaller bases."""


def simplest(number: float, tolerance: float) -> fmpq | None:
    """A short fraction near a float, unless so long a one would be near any float."""
    most = 1
    while most**2 * tolerance <= 1:
        near = Fraction(number).limit_denominator(most)
        if abs(near - Fraction(number)) <= tolerance:
            return fmpq(near.numerator, near.denominator)
        most += 1 + most // 2
    return None


def complements(found: Solution) -> Iterator[list[Basis | None]]:
    """Guesses at smaller bases that the Gram matrices live in, with None for a block that is to stay as it is."""
    seen: list[list[Basis | None]] = []
    for guess, tolerance in (*((_by_echelon, tolerance) for tolerance in TOLERANCES), (_by_lattice, TOLERANCES[0])):
        for ratio in RATIOS:
            kernels = [_kernel(*block, ratio) for block in found.scaled]
            bases = [guess(kernel, tolerance) if len(kernel) else None for kernel in kernels]
            allowed = len(seen) < GUESSES or guess is _by_lattice
            if allowed and bases not in seen and any(basis is not None for basis in bases):
                seen.append(bases)
                yield bases


def _kernel(scale: Any, gram: Any, dual: Any, ratio: float) -> Any:
    """Rows that span it, in the block's own basis."""
    values, vectors = np.linalg.eigh(dual)
    own = np.abs(np.einsum("ik,ij,jk->k", vectors, gram, vectors))
    return vectors.T[values > ratio * own] / scale


def _by_echelon(kernel: Any, tolerance: float) -> Basis | None:
    """The vectors orthogonal to a kernel whose reduced echelon form is near short fractions."""
    from scipy.linalg import qr

    order = qr(kernel, mode="r", pivoting=True)[1]
    pivots, others = order[: len(kernel)].tolist(), sorted(order[len(kernel) :].tolist())
    echelon = np.linalg.lstsq(kernel[:, pivots], kernel)[0]
    basis = []
    for column in others:
        entries = [simplest(float(entry), tolerance) for entry in echelon[:, column]]
        if None in entries:
            return None
        basis.append({column: ONE} | {pivot: -entry for pivot, entry in zip(pivots, entries) if entry})
    return basis


def _by_lattice(kernel: Any, tolerance: float) -> Basis | None:
    """The short integer vectors that are orthogonal to a kernel, which may be irrational."""
    n = kernel.shape[1]
    rows = np.linalg.qr(kernel.T)[0]
    lattice = fmpz_mat(np.hstack([np.eye(n), np.round(rows / tolerance * 10)]).astype(np.int64).tolist())
    vectors = [[int(entry) for entry in row[:n]] for row in lattice.lll().tolist()]
    short = [v for v in vectors if np.abs(np.array(v) @ rows).max() < tolerance and np.abs(v).sum() < 50]
    return [{i: fmpq(entry) for i, entry in enumerate(v) if entry} for v in short] if len(short) < n else None
