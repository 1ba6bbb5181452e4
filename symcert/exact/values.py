"""Exact values: rationals, and rational functions of variables. A variable is a name, or a function of other values.

Fractions are cancelled, and a rational number is always an `fmpq`, so equal values are the same function. Without
functions the converse holds too. With them it does not: log(2t) − log(2) − log(t) is no `fmpq`, so only a `Region` can
say that a value is not zero.

Simplifying may extend a value to points where it had none, as cancelling a pole does, but never changes it elsewhere.
So whoever reads a value keeps the obligations of what was written.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from hashlib import sha256
from math import prod
from typing import Any

from flint import arb, fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from symcert.errors import UndecidedError
from symcert.exact import limits

type Value = fmpq | RationalFunction
type Variable = str | Applied
type Monomial = tuple[tuple[Variable, int], ...]
"""Variables with their positive powers: names in order, and then functions. The empty monomial is 1."""
type Conditions = list[tuple[Value, str]]
"""Each is `value operator 0`."""
type Rule = Callable[..., tuple[fmpq_mpoly, fmpq_mpoly]]
"""What an operator makes of a/b and c/d."""

ZERO, ONE = fmpq(0), fmpq(1)
_NUMBERS = (fmpq, int, fmpz)
_FEW_PRODUCTS = 1000
"""Up to so many pairs of terms, measuring a product would cost more than expanding it."""


class NoValueError(ZeroDivisionError):
    """A root or a logarithm is taken where it has no real value. Whoever allows for a pole allows for this."""


@dataclass(frozen=True)
class Applied(ABC):
    """A function at some arguments. `functions.py` has the functions, and alone builds these."""

    arguments: tuple[Value, ...]
    index: int = 0
    """If it is not 0, this power of the function is its argument."""

    @abstractmethod
    def at(self, arguments: Sequence[Value]) -> Value:
        """The same function at other arguments."""

    @abstractmethod
    def partials(self) -> list[Value]:
        """The derivative in each argument, where it is `smooth`."""

    @abstractmethod
    def facts(self, y: Value) -> Conditions:
        """What holds if y is its value."""

    def domain(self) -> Conditions:
        """Where it has a value, given that its arguments do. It is continuous there."""
        return []

    def smooth(self) -> Conditions:
        """Strict conditions under which it is differentiable."""
        return []

    def enclosed(self, argument: arb) -> arb:
        """A ball that holds its value if the given one holds its argument."""
        return arb("nan")


def _require_expandable(one: RationalFunction, other: RationalFunction) -> None:
    ours, theirs = max(len(one.top), len(one.bottom)), max(len(other.top), len(other.bottom))
    if ours * theirs <= _FEW_PRODUCTS:
        return
    if ours * theirs > limits.TERM_PRODUCTS or ours * bits(other) + theirs * bits(one) > limits.PRODUCT_BITS:
        most = f"{limits.TERM_PRODUCTS:,} pairs of terms, with {limits.PRODUCT_BITS:,} bits"
        raise UndecidedError(f"a product of polynomials has too many terms, or too long ones: the limit is {most}")


def _combined(rule: Rule, one: RationalFunction, other: Any) -> Value:
    """What an operator makes of two rational functions, in a ring that has the variables of both."""
    if not isinstance(other, RationalFunction):
        return NotImplemented  # type: ignore[no-any-return]
    _require_expandable(one, other)
    ring, parts = one.top.context(), [one.top, one.bottom, other.top, other.bottom]
    if other.top.context() is not ring:
        ring = fmpq_mpoly_ctx.get(sorted({*ring.names(), *other.top.context().names()}), "lex")
        parts = [part.project_to_context(ring) for part in parts]
    return _quotient(*rule(*parts))


class RationalFunction:
    """top/bottom, not constant, in lowest terms, with a monic bottom. Build one from `symbol` by arithmetic."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        self.top, self.bottom = top, bottom

    def __add__(self, other: Any) -> Value:
        if isinstance(other, _NUMBERS):  # which leaves it in lowest terms, and not constant
            return RationalFunction(self.top + self.bottom * other, self.bottom) if other else self
        if self._is_like(other):
            return self._sum(self.top + other.top)
        return _combined(lambda a, b, c, d: (a + c, b) if b == d else (a * d + c * b, b * d), self, other)

    def __sub__(self, other: Any) -> Value:
        if self._is_like(other):
            return self._sum(self.top - other.top)
        return self + -other if isinstance(other, (*_NUMBERS, RationalFunction)) else NotImplemented

    def _is_like(self, other: Any) -> bool:
        """Whether both are polynomials of one ring."""
        if not isinstance(other, RationalFunction):
            return False
        return bool(self.bottom.is_one() and other.bottom.is_one() and self.top.context() is other.top.context())

    def _sum(self, top: fmpq_mpoly) -> Value:
        """A sum of two such polynomials as a value. It has nothing to cancel, and no higher power of a root."""
        if top.is_constant():
            return top.leading_coefficient() if top else ZERO
        _require_small(top)
        return RationalFunction(top, self.bottom)

    def __rsub__(self, other: Any) -> Value:
        return -self + other if isinstance(other, _NUMBERS) else NotImplemented

    def __mul__(self, other: Any) -> Value:
        if isinstance(other, _NUMBERS):
            return RationalFunction(self.top * other, self.bottom) if other else ZERO
        return _combined(lambda a, b, c, d: (a * c, b * d), self, other)

    def __truediv__(self, other: Any) -> Value:
        if isinstance(other, _NUMBERS):
            return self * (ONE / other)
        return _combined(lambda a, b, c, d: (a * d, b * c), self, other)

    def __rtruediv__(self, other: Any) -> Value:
        return _quotient(self.bottom * other, self.top) if isinstance(other, _NUMBERS) else NotImplemented

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> RationalFunction:
        return RationalFunction(-self.top, self.bottom)

    def __pow__(self, power: int) -> Value:
        result: Value = ONE
        for _ in range(abs(power)):  # one step at a time, so that the limits on size stop it early
            result = result * self
        return result if power >= 0 else 1 / result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RationalFunction) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (_variables_of(self.top.context()), self.top.to_dict(), self.bottom.to_dict())

    def __repr__(self) -> str:
        from symcert.exact.printing import text

        return text(self)

    @cached_property
    def _key(self) -> tuple[str, str]:
        return str(self.top), str(self.bottom)  # every ring orders its names alike, so this is canonical

    @cached_property
    def terms(self) -> dict[Monomial, fmpq]:
        """The numerator's coefficients, leading term first."""
        ring = _variables_of(self.top.context())
        return {tuple((n, int(k)) for n, k in zip(ring, powers) if k): c for powers, c in self.top.terms()}

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        degrees = zip(_variables_of(self.top.context()), self.top.degrees(), self.bottom.degrees())
        return tuple(variable for variable, above, below in degrees if above or below)

    @cached_property
    def functions(self) -> tuple[Applied, ...]:
        """Those among its variables and inside their arguments, each after those inside it."""
        if not _has_functions(self.top.context()):
            return ()
        outer = [variable for variable in self.variables if isinstance(variable, Applied)]
        return tuple(dict.fromkeys(found for one in outer for found in (*functions(*one.arguments), one)))

    @cached_property
    def names(self) -> frozenset[str]:
        ring = _variables_of(self.top.context())
        if len(ring) == 1 and isinstance(ring[0], str):  # it is not constant, so it has that one
            return frozenset([ring[0]])
        inner = (names(*function.arguments) for function in self.functions)
        return frozenset(variable for variable in self.variables if isinstance(variable, str)).union(*inner)

    @cached_property
    def factors(self) -> tuple[fmpq, dict[RationalFunction, int]]:
        """A constant, and irreducible polynomials with their powers, which are negative in the denominator."""
        if max(self.top.total_degree(), self.bottom.total_degree()) > 1 and bits(self) > limits.FACTORED_BITS:
            raise UndecidedError(f"a polynomial has over {limits.FACTORED_BITS:,} bits in its coefficients")
        (a, above), (b, below) = self.top.factor(), self.bottom.factor()
        one = self.top.context().constant(1)
        powers = [*above, *((factor, -power) for factor, power in below)]
        return a / b, {RationalFunction(factor, one): int(power) for factor, power in powers}


def _unpickled(variables: tuple[Variable, ...], *parts: Any) -> Value:
    return _quotient(*map(fmpq_mpoly_ctx.get([*map(_encoded, variables)], "lex").from_dict, parts))


def _quotient(top: fmpq_mpoly, bottom: fmpq_mpoly) -> Value:
    for k, root in _roots_of(top.context()):
        if max(top.degrees()[k], bottom.degrees()[k]) >= root.index:
            return _lowered(top, k, root) / _lowered(bottom, k, root)
    if not bottom.is_one():
        if bottom.is_zero():
            raise ZeroDivisionError
        _require_small(top, bottom)
        common = top.gcd(bottom)
        common *= bottom.leading_coefficient() / common.leading_coefficient()
        top, bottom = top / common, bottom / common
    if top.is_constant() and bottom.is_one():
        return top.leading_coefficient() if top else ZERO
    _require_small(top)
    return RationalFunction(top, bottom)


def _lowered(polynomial: fmpq_mpoly, k: int, root: Applied) -> Value:
    """A polynomial with u for r^n, where its k-th variable r is the n-th root of u."""
    ring = polynomial.context()
    multiple, rest = divmod(polynomial, ring.gen(k) ** root.index)
    return _quotient(multiple, ring.constant(1)) * root.arguments[0] + _quotient(rest, ring.constant(1))


def _require_small(*polynomials: fmpq_mpoly) -> None:
    for polynomial in polynomials:
        if len(polynomial) > limits.TERMS or polynomial.total_degree() > limits.DEGREE:
            raise UndecidedError(f"a polynomial grows past degree {limits.DEGREE} or {limits.TERMS:,} terms")


_DECODED: dict[str, Variable] = {}


def _encoded(variable: Variable) -> str:
    """flint takes ASCII names only. These keep the order of our names, and put functions after them."""
    if isinstance(variable, str):
        code = "v" + variable.encode().hex()
    else:
        arguments = [one._key if isinstance(one, RationalFunction) else str(one) for one in variable.arguments]
        code = "w" + sha256(repr((type(variable).__name__, variable.index, arguments)).encode()).hexdigest()
    _DECODED.setdefault(code, variable)
    return code


@cache
def _variables_of(ring: fmpq_mpoly_ctx) -> tuple[Variable, ...]:
    return tuple(_DECODED[code] for code in ring.names())


@cache
def _has_functions(ring: fmpq_mpoly_ctx) -> bool:
    return any(isinstance(variable, Applied) for variable in _variables_of(ring))


@cache
def _roots_of(ring: fmpq_mpoly_ctx) -> tuple[tuple[int, Applied], ...]:
    return tuple((k, one) for k, one in enumerate(_variables_of(ring)) if isinstance(one, Applied) and one.index)


def symbol(variable: Variable) -> RationalFunction:
    ring = fmpq_mpoly_ctx.get([_encoded(variable)], "lex")
    return RationalFunction(ring.gen(0), ring.constant(1))


def variable_of(value: Value) -> Variable | None:
    """The variable that a value is, if it is nothing more."""
    if isinstance(value, RationalFunction) and value == symbol(value.variables[0]):
        return value.variables[0]
    return None


def functions(*values: Value) -> tuple[Applied, ...]:
    """All that are applied in some values, each after those inside it."""
    return tuple(dict.fromkeys(f for value in values if isinstance(value, RationalFunction) for f in value.functions))


def names(*values: Value) -> frozenset[str]:
    """The parameters on which the values depend."""
    return frozenset().union(*[value.names for value in values if isinstance(value, RationalFunction)])


def terms(polynomial: Value) -> dict[Monomial, fmpq]:
    if isinstance(polynomial, RationalFunction):
        return polynomial.terms
    return {(): polynomial} if polynomial else {}


def degree(polynomial: Value) -> int:
    return int(polynomial.top.total_degree()) if isinstance(polynomial, RationalFunction) else 0


def affine(value: Value) -> tuple[str, fmpq, fmpq] | None:
    """The name t, the slope a and the root r of a value that is a (t − r) with a ≠ 0. None for any other value."""
    if not isinstance(value, RationalFunction) or not value.bottom.is_one() or value.top.total_degree() != 1:
        return None
    ring = _variables_of(value.top.context())
    name, *others = ring if len(ring) == 1 else value.variables
    if others or not isinstance(name, str):
        return None
    slope, *constant = value.top.coeffs()
    return name, slope, -constant[0] / slope if constant else ZERO


def monomial(powers: Monomial) -> Value:
    return prod((symbol(name) ** power for name, power in powers), start=ONE)


def numerator(value: Value) -> Value:
    return _quotient(value.top, value.top.context().constant(1)) if isinstance(value, RationalFunction) else value


def denominator(value: Value) -> Value:
    """The polynomial below the line, which is 1 for any polynomial or number."""
    if not isinstance(value, RationalFunction) or value.bottom.is_one():
        return ONE
    return _quotient(value.bottom, value.top.context().constant(1))


def bits(value: Value) -> int:
    """The room that a value takes."""
    if isinstance(value, RationalFunction):
        return sum(c.height_bits() for c in (*value.top.coeffs(), *value.bottom.coeffs()))
    return value.height_bits()


def sign(number: fmpq) -> int:
    return (number > 0) - (number < 0)


def partial(value: Value, variable: Variable) -> Value:
    """The derivative with every other variable held fixed, even one that is a function of this one."""
    if not isinstance(value, RationalFunction) or variable not in value.variables:
        return ZERO
    a, b, code = value.top, value.bottom, _encoded(variable)
    return _quotient(a.derivative(code) * b - a * b.derivative(code), b * b)


def derivative(value: Value, name: str) -> Value:
    """By the chain rule. It is right where the value is defined and each of its functions of that name is smooth."""
    total = partial(value, name)
    for function in functions(value):
        if name in names(*function.arguments) and (outer := partial(value, function)) != 0:
            for slope, argument in zip(function.partials(), function.arguments):
                total += outer * slope * derivative(argument, name)
    return total


def substitute(value: Value, point: Mapping[Any, Value]) -> Value:
    """The value with others for some variables, all at once. Raises ZeroDivisionError where it plainly has none."""
    if not isinstance(value, RationalFunction):
        return value
    given: Any = {variable: point[variable] for variable in value.variables if variable in point}
    if value.functions or RationalFunction in map(type, given.values()):
        images = {variable: _image(variable, point) for variable in value.variables}
        return _composed(numerator(value), images) / _composed(denominator(value), images)
    if len(given) == len(value.variables):  # evaluating is several times faster than substituting
        numbers = [given.get(variable, ZERO) for variable in _variables_of(value.top.context())]
        return value.top(*numbers) / value.bottom(*numbers)
    given = {_encoded(name): number for name, number in given.items()}
    return _quotient(value.top.subs(given), value.bottom.subs(given))


def _image(variable: Variable, point: Mapping[Any, Value]) -> Value:
    if variable in point or isinstance(variable, str):
        return point.get(variable, symbol(variable))
    arguments = tuple(substitute(argument, point) for argument in variable.arguments)
    return symbol(variable) if arguments == variable.arguments else variable.at(arguments)


def _composed(polynomial: Value, images: Mapping[Variable, Value]) -> Value:
    products = (prod((images[variable] ** k for variable, k in m), start=c) for m, c in terms(polynomial).items())
    return sum(products, ZERO)
