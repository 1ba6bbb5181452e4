"""The shortcuts by which a check passes over pairs of points, against every pair in Python's integers."""

import random

import numpy as np
import pytest

from symcert.exact import dominance, screen
from symcert.exact.column import Column


@pytest.mark.parametrize("n", [2, 3, 7])
@pytest.mark.parametrize("extra_bits", [range(0, 1000, 5), [0, 0, 0, 3] * 300])
def test_no_product_of_zero_is_rounded_away(n, extra_bits):
    """Entries just under a power of two, in vectors of unusual lengths, lose the most when rounded down."""
    rng, left, right = random.Random(n), [], []
    for k, extra in enumerate(extra_bits):
        a, b = ([2 ** (40 + extra) - rng.getrandbits(35 + extra) for _ in range(n)] for _ in range(2))
        if k % 2:
            b[-1] = -(sum(u * v for u, v in zip(a[:-1], b)) // a[-1])  # so the product is barely at least 0
        left.append(a)
        right.append(b)
    columns = ([Column(entries) for entries in zip(*side)] for side in (left, right))
    kept = np.concatenate([i[i == j] for i, j in screen.not_surely_negative(*columns)])
    assert sorted(kept) == list(range(len(left)))


@pytest.mark.parametrize("n", [2, 3, 7])
def test_vectors_far_from_the_usual_length_cannot_overflow_a_bound(n, monkeypatch):
    """A bound on a box adds up to 4n products."""
    rounded = []
    monkeypatch.setattr(screen, "doubtful_blocks", lambda a, b, _: rounded.extend([a, b]) or ())
    left, right = Column([1, 1, 1, 2**78 - 1], [2**40]), Column([1, 1, 1, 2**78 - 1])
    assert not list(screen.not_surely_negative([left] * n, [right] * n))
    a, b = (int(abs(side).max()) for side in rounded)
    assert 2**55 < 4 * n * a * b < 2**63


@pytest.mark.parametrize("size", [3, 2**29])
def test_boxes_rule_out_only_products_that_are_too_small(size, monkeypatch):
    for name in "_BLOCK", "_NARROW", "_FEW":
        monkeypatch.setattr(screen, name, 1)
    rng = np.random.default_rng(0)
    a, b = rng.integers(-size, size, (2, 40, 3)) + rng.integers(-size, size, 3)
    a[:20], b[:20] = a[20:], b[20:]  # the bound is then attained, in a box that is one point
    products = a.astype(object) @ b.astype(object).T
    ruled_out = 0
    for least in np.sort(products.max(axis=1))[::3]:
        doubtful = np.zeros(products.shape, bool)
        for rows, columns in screen.doubtful_blocks(a, b, least):
            doubtful[np.ix_(rows, columns)] = True
        assert (products[~doubtful] < least).all()
        ruled_out += (~doubtful).sum()
    assert ruled_out > 0


def test_every_point_is_found_to_dominate_what_it_does(monkeypatch):
    monkeypatch.setattr(dominance, "BLOCK", 130)
    x, y = np.random.default_rng(0).integers(1000, size=(2, 300))
    points = np.array([x, y, -x - y])  # none is at least as great as another
    queries = np.hstack([points, points + 1, points - 20])
    expected = (points[:, None, :] >= queries[:, :, None]).all(axis=0)
    assert dominance.is_dominated(queries, points).tolist() == expected.any(axis=1).tolist()
    for count in 65, 300:
        words = dominance.at_least_as_great(queries, points[:, :count]).tolist()
        assert [[row[k // 64] >> k % 64 & 1 for k in range(count)] for row in words] == expected[:, :count].tolist()
