"""Columns against Python's own fractions, above all at the edge of machine integers."""

import operator
from collections import Counter
from fractions import Fraction
from itertools import accumulate, product
from random import Random

import numpy as np
import pytest
from cases import fractions
from flint import fmpq, fmpz

from symcert.exact import arrays, dominance, screen
from symcert.exact.arrays import narrowed
from symcert.exact.column import Column, dot
from symcert.exact.dominance import is_dominated
from symcert.exact.ordering import tally
from symcert.exact.region import Region
from symcert.exact.screen import not_surely_negative
from symcert.exact.values import symbol
from symcert.model.points import ranks


def sample(random, n):
    """A column, and the fractions that it stands for."""
    size, below = (random.choice([5, 2**31, 3 * 2**30, 2**61, 2**62, 2**63 - 1, 10**40]) for _ in range(2))
    tops = [random.choice([size, -size, size - 1, random.randint(-size, size), 0]) for _ in range(n)]
    bottoms = [random.randint(1, below) for _ in range(random.choice([1, 2, 9]))]
    which = [random.randrange(len(bottoms)) for _ in tops]
    held = np.array(tops, np.int64) if size < 2**63 else tops
    return Column(held, bottoms, np.array(which, np.intp)), [Fraction(t, bottoms[k]) for t, k in zip(tops, which)]


@pytest.mark.parametrize("seed", range(100))
def test_arithmetic(seed):
    random = Random(seed)
    n = random.choice([0, 1, 2, 9, 9])
    (a, left), (b, right) = sample(random, n), sample(random, n)
    for op in operator.add, operator.sub, operator.mul:
        assert fractions(op(a, b)) == list(map(op, left, right))
        assert fractions(op(a, fmpq(-2, 3))) == [op(v, Fraction(-2, 3)) for v in left]
        assert fractions(op(2, a)) == [op(2, v) for v in left]
    if all(right):
        assert fractions(a / b) == [u / v for u, v in zip(left, right)]
    else:
        with pytest.raises(ZeroDivisionError):
            a / b
    groups = np.array([random.randrange(3) for _ in left], np.intp)
    assert fractions(a.sum_by(groups, 4)) == [sum(v for v, k in zip(left, groups) if k == g) for g in range(4)]
    grouped = a.by_groups(groups, 4)
    assert fractions(grouped) == left
    assert len(set(zip(groups, grouped.which))) == len(set(groups))
    assert fractions(a.times_cancelling(b)) == [u * v for u, v in zip(left, right)]
    assert list(zip(*map(fractions, tally(a)))) == sorted(Counter(left).items())
    assert fractions([a.total()]) == [sum(left)]
    assert fractions(a.cumulative()) == list(accumulate(left))
    assert a.signs().tolist() == [(v > 0) - (v < 0) for v in left]
    assert fractions(Column.joined(a, b)[::-1]) == (left + right)[::-1]
    assert fractions(Column.of(a)) == fractions(a.unified()) == fractions(a[k] for k in range(n)) == left
    assert ranks(a, Region()).tolist() == [sorted(set(left)).index(v) for v in left]


@pytest.mark.parametrize("seed", range(8))
def test_long_columns_with_runs_and_zeros(monkeypatch, seed):
    """Long ones go by runs and in chunks, of which only some overflow."""
    monkeypatch.setattr(arrays, "_CHUNK", 257)
    random = Random(seed)
    (a, left), (b, right) = (sample(random, 9) for _ in range(2))
    i, j = (np.repeat(random.choices(range(9), k=12), 100)[start:][:1030] for start in (0, 33))
    rarely = np.array(random.choices([0, 1], [99, 1], k=1030))
    a, b, left, right = a[i], b[j], np.array(left)[i], np.array(right)[j]
    assert fractions(a - b) == list(left - right)
    for few in np.zeros(1030, np.int64), (np.arange(1030) == 1).astype(np.int64):
        assert fractions(a - Column(few)) == list(left - few.astype(object))
    assert fractions(a * (b * Column(rarely))) == list(left * right * rarely.astype(object))
    assert fractions(a.sum_by(j, 9)) == [sum(left[j == g]) for g in range(9)]
    with pytest.raises(ValueError, match="broadcast"):
        Column(i[:257]) + Column(i[:258])


def test_a_single_entry_meets_every_chunk_and_only_a_late_one_overflows(monkeypatch):
    monkeypatch.setattr(arrays, "_CHUNK", 2)
    tops = [1, 2, 3, 2**63 - 1, 5]
    assert (Column(np.array(tops)) + 1).values() == [top + 1 for top in tops]
    third = Column([1, 1], [2, 3])[1:]
    assert (Column(range(5)) + third).values() == [k + fmpq(1, 3) for k in range(5)]
    assert (Column([1, 1]) * 7).values() == (Column([7]) * Column([1, 1])).values() == [7, 7]


def test_a_single_entry_meets_a_long_column_of_zeros():
    zeros = Column(np.zeros(1001, np.int64))
    assert (Column([2]) + zeros).values() == [2] * 1001
    assert (Column([2]) * zeros).values() == [0] * 1001


def test_a_join_of_one_column_and_of_several():
    parts = [Column([1, 1], [2, 3]), Column([1], [5]), Column([1, 1, 1], [7, 11, 13]), Column([1, 1], [17, 19])]
    assert Column.joined(*parts).values() == [fmpq(1, q) for q in (2, 3, 5, 7, 11, 13, 17, 19)]
    assert Column.joined(parts[1]).values() == [fmpq(1, 5)]


@pytest.mark.parametrize("edge", [2**31 - 1, 2**31, -(2**31) - 1])
def test_a_tally_at_the_edge_of_short_integers(edge):
    assert [c.values() for c in tally(Column([edge, 0, edge]))] == [sorted([0, edge]), [1, 2] if edge > 0 else [2, 1]]


def test_an_order_that_floats_cannot_see():
    tops = np.array([10**18 + 1, 10**18, 10**17, 10**18 + 2, 10**18 - 1])
    column = Column(tops, [10**18, 10**17], np.array([0, 0, 1, 0, 0]))
    assert ranks(column, Region()).tolist() == [2, 1, 1, 3, 0]


def test_cancelling_keeps_apart_denominators_with_one_remainder():
    column = Column([1, 1], [2, 2**61 + 1])
    assert column.times_cancelling(Column([3, 1])).values() == [fmpq(3, 2), fmpq(1, 2**61 + 1)]


@pytest.mark.parametrize("d", [1, 3, 5])
def test_dominance_is_that_of_all_pairs(monkeypatch, d):
    monkeypatch.setattr(dominance, "BLOCK", 128)
    rng = np.random.default_rng(d)
    points, queries = rng.integers(0, 9, (d, 300)), rng.integers(3, 11, (d, 400))
    expected = (queries[:, :, None] <= points[:, None, :]).all(axis=0).any(axis=1)
    assert expected.any() and not expected.all()
    assert is_dominated(queries, points).tolist() == expected.tolist()


def test_the_edge_of_machine_integers():
    edges = [s * v for s in (1, -1) for v in (1, 2, 2**31, 2**32, 2**62, 2**63 - 1)] + [-(2**63)]
    for a, b in product(edges, repeat=2):
        p, q = Column(np.array([a, 0])), Column(np.array([b, 0]))
        assert [(p + q)[0], (p - q)[0], (p * q)[0], (p / q[:1])[0]] == [a + b, a - b, a * b, fmpq(a, b)]
        both = Column(np.array([a, b]))
        assert both.total() == both.cumulative()[1] == a + b


@pytest.mark.parametrize("shift", [-1500, -1, 0, 1, 300])
def test_many_places_nearly_in_a_row(shift):
    column, places = Column(np.arange(1500), [2, 3], np.arange(1500) % 2), np.arange(1200) + shift
    for at in places, places[[0, 2, 1, *range(3, 1200)]], places[[0, 0, *range(2, 1200)]], np.delete(places, 5):
        assert column[at].values() == [fmpq(k % 1500, 2 + k % 2) for k in at.tolist()]
    with pytest.raises(IndexError):
        column[np.arange(301, 1501)]


@pytest.mark.parametrize("left_out", [[5, 7], range(1, 1199)])
def test_increasing_places_with_holes_are_no_slice(left_out):
    at = np.delete(np.arange(2400), left_out)[:1200]
    assert Column(np.arange(2400))[at].values() == at.tolist()


def test_a_narrow_index_of_denominators_does_not_wrap_round():
    which = np.arange(100, dtype=np.int8)
    a, b = Column([1] * 100, range(1, 101), which), Column([1] * 100, range(1, 101), which[::-1])
    assert (a * b).values() == [fmpq(1, k * (101 - k)) for k in range(1, 101)]


@pytest.mark.parametrize("size", [1, 10**30])
def test_the_places_of_signs(size):
    column = Column([-size, 0, size])
    for allowed in (), (-1,), (0,), (1,), (-1, 0), (-1, 1), (0, 1):
        assert column.places_outside(allowed).tolist() == [k for k in range(3) if k - 1 not in allowed]


def test_symbolic_entries():
    t = symbol("t")
    column = Column.of([t, fmpq(1, 2)]) / Column([2, 3], [5])
    assert column.symbolic
    assert column.values() == [5 * t / 2, fmpq(5, 6)]
    assert (Column([1, 1], [3]) / column).values() == [2 / (15 * t), fmpq(2, 5)]
    assert column.total() == column.sum_by(np.array([0, 0]), 1)[0] == column.cumulative()[1] == 5 * t / 2 + fmpq(5, 6)


@pytest.mark.parametrize(
    "parts",
    [
        ([0.5],),
        (np.array([1.0]),),
        ([Fraction(1, 2)],),
        ([1], [0]),
        ([1], [-1]),
        ([1], [fmpq(1, 2)]),
        ([1, 2, 3], [1, 2]),
        ([1], []),
        ([1, 1], [2, 3], np.array([0, -1])),
        ([1, 1], [2, 3], np.array([0, 2])),
        ([1, 1], [2, 3], np.array([True, False])),
    ]
    + [(np.array([[1]]),), (np.array([1], np.int32),)],
)
def test_only_exact_values_get_in(parts):
    with pytest.raises(TypeError):
        Column(*parts)


@pytest.mark.parametrize("seed", range(60))
def test_the_screen_leaves_out_only_negative_products(seed):
    random, n = Random(seed), [2, 3, 4, 7, 8][seed % 5]

    def entry():
        if seed % 3 == 0:  # as large as the scaling allows, so that any overflow shows
            return Fraction(random.choice([1, 1, -1]) * (2**70 - random.randint(1, 2**42)), 2**35)
        return Fraction(random.randint(-(10**20), 10**20), random.randint(1, 10**20)) * Fraction(10) ** random.choice(
            scales
        )

    scales = [0] if seed % 2 else [-400, -3, 0, 0, 0, 50]
    left, right = ([[entry() for _ in range(n)] for _ in range(12)] for _ in range(2))
    for a, b in zip(left[:8], right):  # products that are zero, or barely positive
        a[-1] = (random.choice([0, Fraction(1, 10**60)]) - sum(map(operator.mul, a[:-1], b))) / b[-1]
    left[-1][0] = right[-1][1] = Fraction(0)
    columns = ([Column.of(fmpq(v.numerator, v.denominator) for v in c) for c in zip(*side)] for side in (left, right))
    kept = {pair for block in not_surely_negative(*columns) for pair in zip(*block)}
    products = {(i, j): sum(map(operator.mul, a, b)) for (i, a), (j, b) in product(enumerate(left), enumerate(right))}
    assert kept >= {pair for pair, value in products.items() if value >= 0}
    assert len(kept) < len(products)


def test_small_numerators_over_large_denominators_do_not_overflow():
    large, small = Column([2**40], [3]), Column([1], [2**40 + 1])
    assert (large + small)[0] == (small + large)[0] == fmpq(2**40, 3) + fmpq(1, 2**40 + 1)
    assert (-large).values() == [fmpq(-(2**40), 3)]
    assert dot([large, 2], [3, 5]).values() == [2**40 + 10]
    with pytest.raises(ValueError, match="zip"):
        dot([1, 2], [1])


def test_narrowing_never_rounds_and_a_column_cannot_be_changed():
    assert narrowed(np.array([fmpq(1, 2), 3], object)).tolist() == [fmpq(1, 2), 3]
    assert Column([fmpq(1, 2), 3, fmpz(2) ** 300, symbol("t")])[0] == fmpq(1, 2)
    assert not Column([3, fmpz(2) ** 300]).symbolic
    with pytest.raises(ValueError, match="read-only"):
        Column([1]).tops[0] = 2


def test_the_screen_numbers_pairs_across_its_blocks(monkeypatch):
    monkeypatch.setattr(screen, "_BLOCK", 4)
    blocks = not_surely_negative([Column([-1, -1, -1, 1, -1, 0])], [Column([1, 2])])
    assert [pair for block in blocks for pair in zip(*block)] == [(3, 0), (3, 1), (5, 0), (5, 1)]


@pytest.mark.parametrize("flatness", [1, 10**6, 10**18])
def test_boxes_and_shears_leave_out_only_negative_products(flatness, monkeypatch):
    """Tangents of a bowl, each raised by 0, 1 or 2, over points whose last two inputs are nearly the same."""
    for name, size in ("_BLOCK", 64), ("_NARROW", 4), ("_FEW", 2):
        monkeypatch.setattr(screen, name, size)
    u, v, rise = np.random.default_rng(0).integers([-9, -9, 0], [10, 10, 3], (150, 3)).astype(object).T
    points = np.array([u, flatness * u + v, u * 0 + 1, u * u + v * v])
    planes = np.array([2 * u - 2 * flatness * v, 2 * v, rise - u * u - v * v, u * 0 - 1])
    blocks = not_surely_negative(*([Column(row) for row in side] for side in (planes, points)))
    kept = [pair for block in blocks for pair in zip(*block)]
    assert sorted(kept) == list(zip(*np.nonzero(planes.T @ points >= 0)))


def test_sums_of_many_entries_over_few_denominators():
    column = Column([k * 10**30 for k in range(60)], [7, 3**90], np.arange(60) % 3 // 2)
    groups = np.arange(60) % 4
    assert column.sum_by(groups, 5).values() == [sum(column[groups == g].values(), fmpq(0)) for g in range(5)]


def test_the_screen_bears_a_coordinate_that_is_zero_throughout():
    blocks = not_surely_negative([Column([1]), Column([1])], [Column([-5, 5]), Column([0, 0])])
    assert [(i.tolist(), j.tolist()) for i, j in blocks] == [([0], [1])]
