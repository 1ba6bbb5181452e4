"""Values as text that reads back to the same value, and as short text for people."""

from collections.abc import Iterable
from math import gcd

from flint import fmpq, fmpz

from symcert.errors import UndecidedError
from symcert.exact.functions import LARGEST_PRIME, Exponential, Greatest, Least, Logarithm, Radical, exp
from symcert.exact.values import (
    ONE,
    Applied,
    RationalFunction,
    Value,
    Variable,
    denominator,
    numerator,
    sign,
    symbol,
    terms,
    variable_of,
)


def text(value: Value) -> str:
    """The exact value: `24/19`, or a rational function in factors."""
    if not isinstance(value, RationalFunction):
        return str(value)
    try:
        constant, factors = value.factors
    except UndecidedError:
        return f"({expanded(numerator(value))})/({expanded(denominator(value))})"
    if len(factors) == 1 and abs(constant) == 1 and set(factors.values()) == {1}:
        return expanded(value)
    above = _product(abs(constant.p), {factor: power for factor, power in factors.items() if power > 0})
    below = _product(constant.q, {factor: -power for factor, power in factors.items() if power < 0})
    written = "*".join(above) or "1"
    if below:
        written += f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return f"-{written}" if constant < 0 else written


def _product(constant: fmpz, powers: dict[RationalFunction, int]) -> list[str]:
    """The factors of a product as text: the number, then single variables, then sums."""
    single = [(variable, power) for factor, power in powers.items() if (variable := variable_of(factor)) is not None]
    sums = sorted((expanded(factor), power) for factor, power in powers.items() if variable_of(factor) is None)
    return [*_monomial(constant, single), *(_raised(f"({base})", power) for base, power in sums)]


def _monomial(constant: fmpz | fmpq, powers: Iterable[tuple[Variable, int]]) -> list[str]:
    """The number, the square roots of small primes under one sign, the names, and then other functions."""
    radicand, own, applied = ONE, [], []
    for variable, power in powers:
        if isinstance(variable, str):
            own.append((variable, power))
        elif variable.index == 2 and isinstance(prime := variable.arguments[0], fmpq) and prime <= LARGEST_PRIME:
            radicand *= prime
        else:
            applied.append(_function(variable, power))
    numbers = [
        written for number, written in ((constant, str(constant)), (radicand, f"sqrt({radicand})")) if number != 1
    ]
    return [*numbers, *(_raised(name, power) for name, power in sorted(own)), *sorted(applied)]


def _raised(base: str, power: int) -> str:
    return base if power == 1 else f"{base}^{power}"


def _function(function: Applied, power: int) -> str:
    name, arguments = call_of(function)
    if name != "root":
        return _raised(f"{name}({', '.join(map(text, arguments))})", power)
    base = text(arguments[0])
    base = base if base.isalnum() else f"({base})"
    if gcd(power, function.index) == 1:
        return f"{base}^({power}/{function.index})"
    return f"({base}^(1/{function.index}))^{power}"  # in lowest terms it would read back as another root


def call_of(function: Applied) -> tuple[str, tuple[Value, ...]]:
    """The name and the arguments by which people know a function. A root of higher index is named "root"."""
    first, *others = function.arguments
    if isinstance(function, Radical):
        inner = variable_of(first)
        if isinstance(inner, Exponential) and exp(inner.arguments[0] / function.index) == symbol(function):
            return "exp", (inner.arguments[0] / function.index,)
        return "sqrt" if function.index == 2 else "root", (first,)
    if isinstance(function, Greatest) and others == [-first]:
        return "abs", (min(first, -first, key=lambda value: (text(value).startswith("-"), text(value))),)
    return {Logarithm: "log", Exponential: "exp", Greatest: "max", Least: "min"}[type(function)], function.arguments


def expanded(polynomial: Value) -> str:
    """A polynomial term by term, starting with a positive term if it has one."""
    signed = [("-" if c < 0 else "+", "*".join(_monomial(abs(c), m)) or "1") for m, c in terms(polynomial).items()]
    start = next((k for k, (operator, _) in enumerate(signed) if operator == "+"), 0)
    operator, first = signed.pop(start)
    return " ".join([first if operator == "+" else f"-{first}", *map(" ".join, signed)])


def decimal_text(value: Value) -> str:
    """The exact value, as a decimal if that ends."""
    if isinstance(value, RationalFunction) or value.q == 1:
        return text(value)
    places = value.q.bit_length()  # more than the power of 2 or of 5 in the denominator
    shifted, rest = divmod(abs(value.p) * fmpz(10) ** places, value.q)
    if rest:
        return text(value)
    digits = str(shifted).zfill(places + 1)
    size = f"{digits[:-places]}.{digits[-places:].rstrip('0')}"
    return f"-{size}" if value < 0 else size


def rounded(number: fmpq, digits: int = 10) -> str:
    """A number to so many significant digits, also beyond the range of floats."""
    if not number:
        return "0"
    power = (number.p.bit_length() - number.q.bit_length()) * 30103 // 100000 - 2  # a little under log10
    while len(leading := str((abs(number) * fmpq(10) ** (digits - 1 - power) + fmpq(1, 2)).floor())) > digits:
        power += 1
    mantissa = fmpq(sign(number) * fmpz(leading), 10 ** (digits - 1))
    return decimal_text(mantissa * fmpq(10) ** power) if -5 <= power < digits else f"{decimal_text(mantissa)}e{power}"


def brief(value: Value, most: int = 24) -> str:
    """The exact value if it is short or has parameters, and otherwise a decimal marked with ≈."""
    if isinstance(value, RationalFunction):
        return text(value)
    if value.height_bits() <= 4 * most:
        fraction, decimal = text(value), decimal_text(value)
        choices = (decimal, fraction) if value.q > 10 else (fraction, decimal)  # the first wins a tie
        if len(exact := min(choices, key=len)) <= most:
            return exact
    return "≈" + rounded(value)
