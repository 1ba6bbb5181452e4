"""The sign of a value without names, such as log(3) − sqrt(2).

A strict sign comes from a ball that holds the value and not zero. flint's balls are rigorous at any precision.
Where an operation has no value on part of a ball, as log has none at 0, the result is NaN and no comparison holds.
Zero comes from algebra, never from a ball's being small.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import comb, prod

from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.precision import precision
from symcert.exact.values import Value, denominator, functions, numerator, sign, terms

FIRST_BITS, BITS_BEFORE_ALGEBRA = 128, 512
"""Nearly every sign shows at the first. A value whose sign does not show at the second is likely to be zero."""


def sign_of(value: Value) -> int:
    """Raises ZeroDivisionError if its denominator is zero, and UndecidedError if a sign is too close to tell."""
    if isinstance(value, fmpq):
        return sign(value)
    below, above = _sign_of_polynomial(denominator(value)), _sign_of_polynomial(numerator(value))
    if below == 0:
        raise ZeroDivisionError
    if below is None or above is None:
        raise UndecidedError(
            f"the sign of a constant is past the limits of {limits.PRECISION:,} bits to tell it from zero "
            f"and of roots of degree {limits.ALGEBRAIC_DEGREE} to show that it is zero"
        )
    return below * above


def enclosure(value: Value, bits: int) -> arb:
    """A ball that holds the value. It may be the whole line."""
    with precision(bits):
        return _ball(value, _balls(value))


def roughly(value: Value, bits: int = 64) -> fmpq:
    """A rational number near a constant, for display and for searches."""
    if isinstance(value, fmpq):
        return value
    if sign_of(value) == 0:
        return fmpq(0)
    working = 2 * bits
    while (ball := enclosure(value, working)).rel_accuracy_bits() < bits and working <= limits.PRECISION:
        working *= 4
    if not ball.is_finite() or abs(ball.mid().man_exp()[1]) > 4 * limits.DIGITS:
        raise UndecidedError(f"a constant is past the limit of {limits.DIGITS:,} digits")
    mantissa, exponent = ball.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _balls(value: Value) -> dict[object, arb]:
    balls: dict[object, arb] = {}
    for function in functions(value):
        balls[function] = function.enclosed(_ball(function.arguments[0], balls))
    return balls


def _ball(value: Value, balls: dict[object, arb]) -> arb:
    def polynomial(part: Value) -> arb:
        return sum((_product(c, ((balls[f], k) for f, k in m)) for m, c in terms(part).items()), arb(0))

    return polynomial(numerator(value)) / polynomial(denominator(value))


def _product(coefficient: fmpq, powers: Iterable[tuple[arb, int]]) -> arb:
    """By repeated multiplication, since flint's power of a ball that holds zero is no number."""
    return prod((ball for ball, power in powers for _ in range(power)), start=arb(coefficient))


@lru_cache(maxsize=4096)
def _sign_of_polynomial(value: Value) -> int | None:
    if isinstance(value, fmpq):
        return sign(value)
    bits, cofactor = FIRST_BITS, None
    while bits <= limits.PRECISION:
        ball = enclosure(value, bits)
        if ball > 0 or ball < 0:  # a comparison of balls is true only if it is so for all their points
            return 1 if ball > 0 else -1
        if bits == BITS_BEFORE_ALGEBRA:
            cofactor = _cofactor(value)
        if cofactor is not None and _is_apart_from_zero(cofactor, value, bits):
            return 0
        bits *= 4
    return None


def _is_apart_from_zero(cofactor: fmpq_mpoly, value: Value, bits: int) -> bool:
    """Whether a ball shows that the value's cofactor is not zero."""
    with precision(bits):
        balls = _balls(value)
        point = [_ball(value, balls), *balls.values()]
        total = sum((_product(c, zip(point, map(int, powers))) for powers, c in cofactor.terms()), arb(0))
    return bool(total > 0 or total < 0)


def _cofactor(value: Value) -> fmpq_mpoly | None:
    """A polynomial Q in z and the value's functions, with z·Q = 0 where z is the value. So if Q is not zero, z is.

    It starts from z − value. A resultant vanishes where both its polynomials do, so one with the equation of a root
    eliminates that root. What is left is a power of z times Q.
    """
    applied = functions(value)
    ring = fmpq_mpoly_ctx.get(("x", 1 + len(applied)), "lex")
    z, *others = ring.gens()
    variables: dict[object, fmpq_mpoly] = dict(zip(applied, others))

    def polynomial(part: Value) -> fmpq_mpoly:
        products = (prod((variables[f] ** k for f, k in m), start=ring.constant(c)) for m, c in terms(part).items())
        return sum(products, ring.constant(0))

    vanishing, degree = z - polynomial(value), 1
    for position, root in reversed(list(enumerate(applied, 1))):
        if root.index and vanishing.degrees()[position] > 0:
            degree *= root.index
            if degree > limits.ALGEBRAIC_DEGREE or _terms_of_product(vanishing, root.index) > limits.ALGEBRAIC_TERMS:
                return None
            above, below = polynomial(numerator(root.arguments[0])), polynomial(denominator(root.arguments[0]))
            vanishing = vanishing.resultant(variables[root] ** root.index * below - above, position)
    if not vanishing:
        return None
    return vanishing / z ** min(int(powers[0]) for powers in vanishing.monoms())


def _terms_of_product(like: fmpq_mpoly, factors: int) -> int:
    """The most terms in a product of polynomials with these monomials. Eliminating a root multiplies its conjugates."""
    variables = sum(degree > 0 for degree in like.degrees())
    by_degree = comb(factors * int(like.total_degree()) + variables - 1, variables - 1)
    return min(by_degree, comb(len(like) + factors - 1, factors))
