"""Values as text that reads back to the same value, and as short text for people."""

from flint import fmpq, fmpz

from symcert.errors import UndecidedError
from symcert.exact.values import RationalFunction, Value, denominator, numerator, sign, terms


def text(value: Value) -> str:
    """The exact value: `24/19`, or a rational function in factors."""
    if not isinstance(value, RationalFunction):
        return str(value)
    try:
        constant, factors = value.factors
    except UndecidedError:
        return f"({_expanded(numerator(value))})/({_expanded(denominator(value))})"
    if len(factors) == 1 and abs(constant) == 1 and set(factors.values()) == {1}:
        return _expanded(value)
    powers = sorted(((_expanded(factor), power) for factor, power in factors.items()), key=lambda f: (" " in f[0], f))
    above = _product(abs(constant.p), [(factor, power) for factor, power in powers if power > 0]) or ["1"]
    below = _product(constant.q, [(factor, -power) for factor, power in powers if power < 0])
    divided = "" if not below else f"/{below[0]}" if len(below) == 1 else f"/({'*'.join(below)})"
    return "-" * (constant < 0) + "*".join(above) + divided


def _product(constant: fmpz | fmpq, powers: list[tuple[str, int]]) -> list[str]:
    factors = [(f"({base})" if " " in base else base) + (f"^{power}" if power > 1 else "") for base, power in powers]
    return [str(constant)] * (constant != 1) + factors


def _expanded(polynomial: Value) -> str:
    """A polynomial term by term, starting with a positive term if it has one."""
    signed = [(c < 0, "*".join(_product(abs(c), list(powers))) or "1") for powers, c in terms(polynomial).items()]
    signed.insert(0, signed.pop(next((k for k, (negative, _) in enumerate(signed) if not negative), 0)))
    joined = "".join((" - " if negative else " + ") + term for negative, term in signed)
    return "-" * signed[0][0] + joined[3:]


def decimal_text(value: Value) -> str:
    """The exact value, as a decimal if that ends."""
    if isinstance(value, RationalFunction) or value.q == 1:
        return text(value)
    places = value.q.bit_length()  # more than the power of 2 or of 5 in the denominator
    shifted, rest = divmod(abs(value.p) * fmpz(10) ** places, value.q)
    if rest:
        return text(value)
    digits = str(shifted).zfill(places + 1)
    return "-" * (value < 0) + f"{digits[:-places]}.{digits[-places:].rstrip('0')}"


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
        if len(exact := decimal if len(decimal) < len(fraction) + (value.q > 10) else fraction) <= most:
            return exact
    return "≈" + rounded(value)
