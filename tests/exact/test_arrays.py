"""Machine arithmetic at the edge of overflow, and bulk reading and writing, against Python's own numbers."""

import random
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest
from flint import fmpq, fmpz

import symcert
from symcert.exact import arrays
from symcert.exact.column import Column
from symcert.exact.printing import decimal_text, text
from symcert.exact.reading import Reader
from symcert.files.saving import tree

EDGES = [0, 1, 2, 3, 2**31 - 1, 2**31, 2**32 + 1, 3037000500, 2**61, 2**62 - 1, 2**62, 2**63 - 1]


def machine_integers(rng, n):
    pool = [*rng.sample([sign * edge for edge in EDGES for sign in (1, -1)] + [-(2**63)], 3), 0, 1]
    return np.array(rng.choices(pool, k=n), np.int64)


def column(rng, n):
    """With the fractions that it stands for."""
    tops = machine_integers(rng, n)
    tops = rng.choice([tops, tops, tops.astype(object) * rng.choice([1, 2**64, fmpz(3) ** 200])])
    bottoms = rng.choices([1, 1, 6, *EDGES[1:], 10**30, 3**200], k=rng.randint(1, 3))
    which = np.array(rng.choices(range(len(bottoms)), k=n), np.intp)
    return Column(tops, map(fmpz, bottoms), which), [Fraction(int(top), bottoms[k]) for top, k in zip(tops, which)]


def fractions(values):
    return [Fraction(int(value.p), int(value.q)) for value in values]


def test_columns_never_overflow():
    rng = random.Random(1)
    for _ in range(800):
        n = rng.randint(0, 5)
        (a, u), (b, v) = column(rng, n), column(rng, rng.choice([n, n, 1]))
        pairs = list(zip(u, v * n))
        assert fractions(a + b) == [p + q for p, q in pairs]
        assert fractions(a - b) == [p - q for p, q in pairs]
        assert fractions(b - a) == [q - p for p, q in pairs]
        assert fractions(a * b) == fractions(b * a) == [p * q for p, q in pairs]
        assert not all(v) or fractions(a / b) == [p / q for p, q in pairs]
        assert fractions(a.cumulative()) == list(accumulate(u))
        assert fractions(a.sum_by(np.arange(n) % 2, 2)) == [sum(u[::2]), sum(u[1::2])]
        assert fractions([a.total()]) == [sum(u)]
        assert fractions(a.unified()) == u


def test_distinct_agrees_with_sorting():
    rng = random.Random(2)
    for _ in range(500):
        machine = machine_integers(rng, rng.randint(0, 8))
        close = np.array([2**100 + rng.randint(0, 3) - int(entry) * 2**40 for entry in machine], object)
        for entries in machine, machine % 3 + np.int64(2**63 - 3), close, close * fmpq(1, 3):
            found, places = arrays.distinct(entries)
            assert found.tolist() == sorted(set(entries.tolist()))
            assert found[places].tolist() == entries.tolist()


def test_texts_of_every_length_are_read_exactly():
    rng = random.Random(3)

    def digits():
        return "0" * rng.choice([0, 0, 1, 5, 21]) + "9" * rng.choice([1, 2, 8, 9, 10, 17, 18, 19, 20])

    def number():
        forms = [digits(), f"{digits()}.{digits()}", f"0.{digits()}", f"{digits()}/{digits()}", "0", "1e-3"]
        return rng.choice(["", "-"]) + rng.choice(forms)

    for _ in range(400):
        texts = rng.choices([number() for _ in range(4)], k=rng.randint(1, 6))
        assert fractions(Reader().column(texts)) == [Fraction(item) for item in texts]


@pytest.mark.parametrize("bad", ["1,2", "1/0", "1..2", "", "1 2", "1\n2", "-"])
def test_a_bad_text_among_plain_ones_is_named(bad):
    with pytest.raises(symcert.InputError) as caught:
        Reader().column(["1", "1", "2.5", bad, "3"])
    assert caught.value.path == (3,)


def test_columns_are_written_as_their_values_print():
    rng = random.Random(4)
    for _ in range(300):
        values = rng.choice([column(rng, 6)[0], Column(machine_integers(rng, 6), [10 ** rng.randint(0, 18)])])
        written = tree(symcert.Certificate(symcert.Isotonic(range(6), values), heights=values))
        assert written["problem"]["y"] == [decimal_text(value) for value in values]
        assert written["solution"]["heights"] == [text(value) for value in values]


def test_a_factor_that_no_entry_uses_hides_no_overflow():
    top, one = Column(np.array([2**63 - 1] * 2), [1, 4], np.array([0, 0])), Column([1, 1], [1, 4], np.array([0, 0]))
    assert (top + one).values() == (one + top).values() == [2**63] * 2


def test_factors_that_only_begin_with_ones_are_applied():
    assert arrays.times(np.array([1] * 100 + [2]), np.arange(101)).tolist() == [*range(100), 200]
