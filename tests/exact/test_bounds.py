from flint import fmpq

from symcert.exact.bounds import Bounds, clipped
from symcert.exact.column import Column


def test_bounds_keep_their_sides_and_only_equal_ones_fix_an_entry():
    bounds = Bounds.of([None, fmpq(-1), fmpq(2), fmpq(0)], [fmpq(0), fmpq(1), fmpq(2), None])
    assert (bounds.low.values(), bounds.high.values()) == ([0, -1, 2, 0], [0, 1, 2, 0])
    assert (bounds.has_low.tolist(), bounds.has_high.tolist()) == ([False, True, True, True], [True, True, True, False])
    assert bounds.fixed().tolist() == [False, False, True, False]


def test_clipping():
    assert clipped(Column([-3, 0, 5]), fmpq(-1), fmpq(2)).values() == [-1, 0, 2]
    assert clipped(Column([-3, 0, 5]), None, fmpq(2)).values() == [-3, 0, 2]
