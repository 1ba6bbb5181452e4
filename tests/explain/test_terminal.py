"""Numbers as the terminal shows them."""

from decimal import ROUND_CEILING, Context, Decimal
from itertools import product

from flint import fmpq

from symcert.explain.terminal import at_most


def test_a_bound_is_rounded_up_to_the_next_number_of_two_digits():
    assert [at_most(fmpq(481, 10**10)), at_most(fmpq(501, 10**8)), at_most(fmpq(0))] == ["4.9e-8", "5.1e-6", "0"]
    upwards = Context(prec=2, rounding=ROUND_CEILING)
    for p, q in product([1, 10, 99, 100, 101, 480, 991, 999, 1001, 10**400 + 1], [1, 3, 7, 99, 1000, 10**400]):
        assert Decimal(at_most(fmpq(p, q))) == upwards.divide(p, q)
