"""Values in their simplest terms, where the signs of their factors are known.

Each result equals the value that it came from, and has a value, wherever that one has and the signs are as given. With
every factor under a root or a logarithm of its own, most identities between formulas in parameters show at sight.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import prod

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.constants import sign_of
from symcert.exact.functions import Extreme, Logarithm, Radical, log, root
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.values import (
    ZERO,
    Applied,
    RationalFunction,
    Value,
    Variable,
    degree,
    denominator,
    derivative,
    functions,
    monomial,
    names,
    numerator,
    substitute,
    symbol,
    terms,
)

type Sign = Callable[[Value], int]
"""1 for a value that is never negative, −1 for one that is never positive, and 0 if neither is known."""


def simplified(value: Value, region: Region) -> Value:
    """Throughout a region: x for abs(x) or sqrt(x²) if x >= 0 there, log a + log b for log(a b), and so on."""
    with suppress(UndecidedError, ZeroDivisionError):
        return by_signs(value, partial(sign_in, region.in_haste()))
    return value


def sign_in(region: Region, value: Value) -> int:
    if region.proves(Relation(value, ">=")):
        return 1
    return -1 if region.proves(Relation(value, "<=")) else 0


def by_signs(value: Value, sign: Sign) -> Value:
    for function in functions(value):
        if (simpler := _simpler(function, sign)) != symbol(function):
            return by_signs(substitute(value, {function: simpler}), sign)
    return value


def leader(extreme: Extreme, arguments: list[Value], sign: Sign) -> Value | None:
    """The one of some arguments that is their maximum, or their minimum, if one is known to be."""
    leading = (a for a in arguments if all(sign(extreme.side * (a - other)) == 1 for other in arguments))
    return next(leading, None)


def _simpler(function: Applied, sign: Sign) -> Value:
    first = function.arguments[0]
    if isinstance(function, Extreme):
        found = leader(function, [*function.arguments], sign)
        return symbol(function) if found is None else found
    if not isinstance(function, Radical | Logarithm) or not isinstance(first, RationalFunction):
        return symbol(function)
    if not names(first) and (plainer := _rationalised(first)) != first:
        return function.at([plainer])
    if function.index == 2 and (unnested := _unnested(first)) is not None:
        return unnested
    return _by_factors(function, first, sign)


def _by_factors(function: Applied, argument: RationalFunction, sign: Sign) -> Value:
    """A root or a logarithm of a product, as a product or a sum, if the sign of every factor is known."""
    constant, powers = argument.factors
    signs = {factor: sign(factor) for factor in powers}
    constant *= prod(s ** abs(powers[factor]) for factor, s in signs.items())
    if constant <= 0:  # a sign is unknown, or the argument is never positive
        return symbol(function)
    parts = [(constant, 1), *((s * factor, powers[factor]) for factor, s in signs.items())]
    if isinstance(function, Logarithm):
        return sum((power * log(base) for base, power in parts), ZERO)
    return prod((root(base, function.index) ** power for base, power in parts), start=fmpq(1))


def _unnested(value: Value) -> Value | None:
    """The square root of a + b >= 0 is √((a + d)/2) ± √((a − d)/2), where d = √(a² − b²), with the sign of b.

    That is simpler if a, b² and d are rational, as for 3 + 2√2.
    """
    a = terms(value).get((), ZERO)
    if names(value) or denominator(value) != 1 or a <= 0:
        return None
    b = value - a
    square = a * a - b * b
    if not isinstance(square, fmpq) or square <= 0 or not isinstance(d := root(square), fmpq):
        return None
    return root((a + d) / 2) + sign_of(b) * root((a - d) / 2)


def tidy(value: Value) -> Value:
    """With fewer roots below the line. A value with names is changed only if it becomes shorter."""
    if not functions(value):
        return value
    if not names(value):
        return _rationalised(value)
    cancelled = _cancelled(value)
    return min(value, cancelled, _rationalised(cancelled), key=lambda one: len(repr(one)))


def _cancelled(value: Value) -> Value:
    """By the factors that show once a t + b is taken as the square of √(a t + b), and likewise for other roots."""
    there: dict[Variable, Value] = {}
    back: dict[str, Value] = {}
    for k, radical in enumerate(functions(value)):
        inner, r = radical.arguments[0], symbol(f"r′{k}")
        is_linear = len(names(inner)) == degree(inner) == 1 and denominator(inner) == 1 and not functions(inner)
        if radical.index and is_linear and (name := min(names(inner))) not in there:
            there |= {radical: r, name: symbol(name) + (r**radical.index - inner) / derivative(inner, name)}
            back[f"r′{k}"] = symbol(radical)
    return substitute(substitute(value, there), back)


def _rationalised(value: Value) -> Value:
    """Top and bottom are multiplied by what clears a root from the bottom: a power of it, or a conjugate.

    Neither is zero: a root that divides the bottom is not zero where the value is defined, and a conjugate is tested.
    """
    result = value
    for radical in reversed([function for function in functions(value) if isinstance(function, Radical)]):
        below = denominator(result)
        powers = {dict(m).get(radical, 0) for m in terms(below)}
        if len(powers) == 1 and 0 not in powers:
            other = symbol(radical) ** (radical.index - powers.pop())
        elif powers == {0, 1} and radical.index == 2 and not names(below):
            other = below - 2 * sum((c * monomial(m) for m, c in terms(below).items() if radical in dict(m)), ZERO)
            if sign_of(other) == 0:
                continue
        else:
            continue
        result = numerator(result) * other / (below * other)
    return result
