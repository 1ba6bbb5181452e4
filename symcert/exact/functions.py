"""Roots, log, exp, max and min of exact values: what each means, and the one form in which each is kept.

Each function here gives a value that equals what was asked for wherever that is defined. At constant arguments it
decides whether it is defined, so a function without names in it always has a value.
"""

from collections.abc import Sequence
from itertools import combinations
from math import prod
from typing import Any, ClassVar

from flint import arb, fmpq, fmpz

from symcert.errors import UndecidedError
from symcert.exact import limits
from symcert.exact.constants import sign_of
from symcert.exact.values import (
    ONE,
    ZERO,
    Applied,
    Conditions,
    NoValueError,
    RationalFunction,
    Value,
    denominator,
    monomial,
    names,
    numerator,
    symbol,
    terms,
    variable_of,
)

PRIMES, LARGEST_PRIME = 1000, 7919
"""Numbers are split into the first so many primes, and one further factor."""
SPLIT_ABOVE, SPLIT_BELOW = 30, 12
"""exp(p/q · m) is kept as the p-th power of the q-th root of exp(m) up to these p and q, and past them whole."""


class Radical(Applied):
    """The root that is not negative, of an argument that is not negative."""

    def at(self, arguments: Sequence[Value]) -> Value:
        return root(arguments[0], self.index)

    def partials(self) -> list[Value]:
        return [1 / (self.index * symbol(self) ** (self.index - 1))]

    def facts(self, y: Value) -> Conditions:
        return [(y, ">="), (y**self.index - self.arguments[0], "==")]

    def domain(self) -> Conditions:
        return [(self.arguments[0], ">=")]

    def smooth(self) -> Conditions:
        return [(self.arguments[0], ">")]

    def enclosed(self, argument: arb) -> arb:
        return (argument.log() / self.index).exp()


class Logarithm(Applied):
    def at(self, arguments: Sequence[Value]) -> Value:
        return log(arguments[0])

    def partials(self) -> list[Value]:
        return [1 / self.arguments[0]]

    def facts(self, y: Value) -> Conditions:
        return []

    def domain(self) -> Conditions:
        return [(self.arguments[0], ">")]

    def enclosed(self, argument: arb) -> arb:
        return argument.log()


class Exponential(Applied):
    def at(self, arguments: Sequence[Value]) -> Value:
        return exp(arguments[0])

    def partials(self) -> list[Value]:
        return [symbol(self)]

    def facts(self, y: Value) -> Conditions:
        return [(y, ">")]

    def enclosed(self, argument: arb) -> arb:
        if abs(argument) > limits.EXPONENTIAL:
            raise UndecidedError(f"the argument of an exponential is past the limit of {limits.EXPONENTIAL:,}")
        return argument.exp()


class Extreme(Applied):
    """The argument a for which side · a is greatest."""

    side: ClassVar[int]

    def at(self, arguments: Sequence[Value]) -> Value:
        return _extreme(type(self), arguments)

    def partials(self) -> list[Value]:
        """Each is 1 where its argument is the extreme one, and 0 where another is."""
        own = symbol(self)
        return [prod(((own - b) / (a - b) for b in self.arguments if b != a), start=ONE) for a in self.arguments]

    def facts(self, y: Value) -> Conditions:
        return [(self.side * (y - argument), ">=") for argument in self.arguments]

    def smooth(self) -> Conditions:
        return [(a - b, "!=") for a, b in combinations(self.arguments, 2)]


class Greatest(Extreme):
    side = 1


class Least(Extreme):
    side = -1


def root(argument: Value, index: int = 2) -> Value:
    """That of a rational number is a product of roots of primes: sqrt(1/6) is sqrt(2) sqrt(3)/6."""
    if not names(argument):
        if (s := sign_of(argument)) < 0:
            raise NoValueError
        if s == 0:
            return ZERO
    if index == 1:
        return argument
    if isinstance(argument, RationalFunction):
        return symbol(Radical((argument,), index))
    result: Value = ONE
    for base, power in _primes(argument):
        whole, rest = divmod(power, index)
        exact = base.root(index)
        radical = fmpq(exact) if exact**index == base else symbol(Radical((fmpq(base),), index))
        result *= fmpq(base) ** whole * radical**rest
    return result


def log(argument: Value) -> Value:
    """That of a product of primes, roots and exponentials is a sum. None of those is negative, so all are positive."""
    if not names(argument) and sign_of(argument) <= 0:
        raise NoValueError
    if isinstance(argument, fmpq):
        return sum((power * symbol(Logarithm((fmpq(base),))) for base, power in _primes(argument)), ZERO)
    above, below = terms(numerator(argument)), terms(denominator(argument))
    if len(above) == len(below) == 1 and all(isinstance(one, Radical | Exponential) for one in argument.variables):
        ((top, coefficient),), (bottom,) = above.items(), below
        if coefficient > 0:
            powers = [*top, *((factor, -power) for factor, power in bottom)]
            return sum((power * _log_of_function(factor) for factor, power in powers), log(coefficient))
    return symbol(Logarithm((argument,)))


def _log_of_function(function: Any) -> Value:
    """Of a root or an exponential."""
    return log(function.arguments[0]) / function.index if isinstance(function, Radical) else function.arguments[0]


def exp(argument: Value) -> Value:
    """That of a sum is a product, in which exp(log a) is a."""
    if (below := denominator(argument)) != 1:
        if not names(below) and sign_of(below) == 0:
            raise NoValueError
        return symbol(Exponential((argument,)))
    return prod((_exp_of_term(c, monomial(powers)) for powers, c in terms(argument).items()), start=ONE)


def _exp_of_term(coefficient: fmpq, term: Value) -> Value:
    if abs(coefficient.p) > SPLIT_ABOVE or coefficient.q > SPLIT_BELOW:
        whole = symbol(Exponential((abs(coefficient) * term,)))
        return whole if coefficient > 0 else 1 / whole
    inner = variable_of(term)
    base = inner.arguments[0] if isinstance(inner, Logarithm) else symbol(Exponential((term,)))
    return root(base, int(coefficient.q)) ** int(coefficient.p)


def greatest(*arguments: Value) -> Value:
    return _extreme(Greatest, arguments)


def least(*arguments: Value) -> Value:
    return _extreme(Least, arguments)


def absolute(argument: Value) -> Value:
    return greatest(argument, -argument)


def _extreme(kind: type[Extreme], arguments: Sequence[Value]) -> Value:
    """Of arguments that differ by a constant, only one is kept."""
    kept: list[Value] = []
    for argument in arguments:
        rival = next((k for k, other in enumerate(kept) if not names(argument - other)), None)
        if rival is None:
            kept.append(argument)
        elif sign_of(argument - kept[rival]) == kind.side:
            kept[rival] = argument
    return kept[0] if len(kept) == 1 else symbol(kind(tuple(sorted(kept, key=repr))))


def _primes(number: fmpq) -> list[tuple[fmpz, int]]:
    """Whole numbers with powers, whose product is a positive number. A large one need not be prime."""
    sides = (number.p, 1), (number.q, -1)
    return [(base, s * power) for part, s in sides for base, power in _factors(part)]


def _factors(whole: fmpz) -> list[tuple[fmpz, int]]:
    """No factor splits further by itself, or a printed value would be read back in another form.

    FLINT factors a machine integer fully, but not one that trial division leaves of a longer number.
    """
    found = whole.factor(trial_limit=PRIMES)
    if len(found) == 1 and found[0][0] == whole:
        return [(whole, 1)]
    return [(base, int(power) * further) for factor, power in found for base, further in _factors(factor)]
