"""The exact value of a tree. It keeps the obligations that simplifying would hide, and holds the limits on size."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache
from math import ceil, log2
from typing import Any

from flint import fmpq, fmpz

from symcert.errors import InputError, quoted
from symcert.exact import functions, limits, values
from symcert.exact.grammar import NUMBER
from symcert.exact.relations import Relation
from symcert.exact.syntax import Call, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree
from symcert.exact.values import ONE, ZERO, Applied, Value, bits, names

_BITS = ceil(limits.DIGITS * log2(10))
"""Those of the greatest number that has no more digits than the limit."""
_ROOM_FOR_A_DIGIT = 8
"""Bits. Long input may take room in proportion to its length."""

FUNCTIONS: dict[str, Callable[..., Value]] = {
    "sqrt": functions.root,
    "log": functions.log,
    "exp": functions.exp,
    "abs": functions.absolute,
    "max": functions.greatest,
    "min": functions.least,
}


class Arithmetic(ABC):
    """A subclass says what names mean. Unless it takes `functions`, every value is a rational function of them."""

    def __init__(self, functions: bool = False) -> None:
        self.takes_functions, self.room = functions, limits.GROWTH
        self.obligations: list[Relation] = []
        """What was written has a value exactly where these hold. Each is defined where those before it hold."""
        self.applied: set[Applied] = set()
        """The functions that were met, even if they cancelled."""

    @abstractmethod
    def named(self, name: Name) -> Value: ...

    def called(self, call: Call) -> Value:
        name = call.function
        if name not in FUNCTIONS:
            advice = "; write * for a product" if len(name) <= 2 else ""
            raise InputError(f"{quoted(name)} is not a function that symcert has: {', '.join(FUNCTIONS)}{advice}")
        takes_several = name in ("max", "min")
        if takes_several and len(call.arguments) == 1:
            raise InputError(f"{name} takes two or more arguments")
        if not takes_several and len(call.arguments) > 1:
            raise InputError(f"{name} takes one argument")
        arguments = [self.evaluate(argument) for argument in call.arguments]
        if name == "sqrt":
            self.oblige(Relation(arguments[0], ">="), "a negative number has no real root")
        if name == "log":
            self.oblige(Relation(arguments[0], ">"), "only a positive number has a logarithm")
        return self.noted(FUNCTIONS[name](*arguments))

    def noted(self, value: Value) -> Value:
        """A value that may hold functions."""
        self.applied.update(applied := values.functions(value))
        if applied and not self.takes_functions:
            raise InputError(f"{quoted(value)} is not rational, as it must be here")
        if any(_functions_inside(function) > limits.FUNCTIONS for function in applied):
            raise InputError(f"written out, a function is past the limit of {limits.FUNCTIONS:,} others inside it")
        return self.within_limits(value) if applied else value

    def oblige(self, relation: Relation, otherwise: str) -> None:
        if names(relation.value):
            self.obligations.append(relation)
        elif not relation.holds({}):
            raise InputError(otherwise)

    def evaluate(self, tree: Tree) -> Value:
        self.room += limits.ROOM
        match tree:
            case Number():
                return self.number(tree)
            case Name():
                return self.named(tree)
            case Call():
                return self.called(tree)
            case Negative(operand):
                return -self.evaluate(operand)
            case Reciprocal(operand):
                return self.reciprocal(self.evaluate(operand))
            case Power(base, exponent):
                return self.power(self.evaluate(base), self.evaluate(exponent))
            case Sum(terms):
                total: Value = ZERO
                for term in terms:
                    total = self.within_limits(total + self.evaluate(term))
                return total
            case Product(factors):
                total = ONE
                for factor in factors:
                    total = self.within_limits(total * self.evaluate(factor))
                return total

    def number(self, number: Number) -> Value:
        if len(number.written) > limits.DIGITS:
            raise InputError(f"a number is past the limit of {limits.DIGITS:,} digits")
        self.room += _ROOM_FOR_A_DIGIT * len(number.written)
        parts: Any = NUMBER.fullmatch(number.written)
        whole, places, exponent = parts.groups("")
        digits = fmpq(fmpz(whole + places), fmpz(10) ** len(places))
        if not exponent:
            return digits
        scaled = digits * self.power(fmpq(10), fmpq(fmpz(exponent.removeprefix("+"))))
        _require_short(bits(scaled))
        return scaled

    def within_limits(self, value: Value) -> Value:
        self._spend(bits(value))
        return value

    def _spend(self, size: int) -> None:
        _require_short(size)
        self.room -= size
        if self.room < 0:
            raise InputError(f"the values together grow past the limit of {limits.GROWTH:,} bits")

    def reciprocal(self, value: Value) -> Value:
        self.oblige(Relation(value, "!="), "division by zero")
        return 1 / value

    def power(self, base: Value, exponent: Value) -> Value:
        if not isinstance(exponent, fmpq) or exponent.q != 1:
            return self._real_power(base, exponent)
        if abs(exponent) > limits.EXPONENT:
            raise InputError(f"an exponent is past the limit of {limits.EXPONENT:,}")
        count = abs(int(exponent.p))
        base = self.reciprocal(base) if exponent < 0 else base
        if isinstance(base, fmpq):
            _require_short((bits(base) - 1) * count)  # the least that the power takes, before it is computed
            return self.within_limits(base**count)
        self._spend(bits(base) * count)
        result: Value = ONE
        for _ in range(count):  # a polynomial's terms multiply, so its size is watched at each step
            result = self.within_limits(result * base)
        return result

    def _real_power(self, base: Value, exponent: Value) -> Value:
        """b^(p/q) is the p-th power of the q-th root, and any other power is exp(exponent · log b)."""
        if isinstance(exponent, fmpq) and exponent.q <= limits.ROOT:
            self.oblige(Relation(base, ">="), "a negative number has only whole powers")
            return self.power(self.noted(functions.root(base, int(exponent.q))), fmpq(exponent.p))
        self.oblige(Relation(base, ">"), "this power needs a positive base")
        return self.noted(functions.exp(exponent * functions.log(base)))


def _require_short(size: int) -> None:
    if size > _BITS:
        raise InputError(f"a value is past the limit of {limits.DIGITS:,} digits")


@lru_cache(maxsize=4096)
def _functions_inside(function: Applied) -> int:
    """Counted each time that they are written. They multiply in a tower of powers, as 6^t is 2^t · 3^t."""
    count = 0
    for argument in function.arguments:
        for monomial in [*values.terms(values.numerator(argument)), *values.terms(values.denominator(argument))]:
            count += sum(1 + _functions_inside(factor) for factor, _ in monomial if isinstance(factor, Applied))
    return count
