"""Formulas as polynomials in a program's variables, in time that is linear in their length.

The variables are only numbers here, and no symbols of the exact values, so there may be any number of them.
"""

from typing import Any

from flint import fmpq

from symcert.errors import InputError, inside, quoted, unknown
from symcert.exact import limits
from symcert.exact.grammar import plain
from symcert.exact.lists import entries, is_sympy
from symcert.exact.reading import Reader
from symcert.exact.syntax import Call, Name, Negative, Power, Product, Reciprocal, Sum, Tree, subtrees
from symcert.exact.values import ONE, ZERO, Value, symbol
from symcert.model.parameters import require_name

type Polynomial = dict[tuple[int, ...], Value]
"""The coefficient of each product of variables, whose numbers are in order. None of the coefficients is zero."""

_PRODUCTS_FOR_A_NODE = 100
"""Long input may take work in proportion to its length."""


class _NoPolynomialError(Exception):
    """A part of a formula is no polynomial in the variables, or has too high a degree."""


class PolynomialReader(Reader):
    """Reads polynomials in the `variables`. Their coefficients are values in the parameters."""

    def __init__(self) -> None:
        super().__init__(open_ended=True, functions=True)
        self.variables: dict[str, int] = {}
        self._products_left = limits.TERM_PRODUCTS

    def declare_variables(self, given: Any, in_formulas: bool) -> None:
        """Any text will do for a name, unless it has to stand `in_formulas`."""
        for k, item in enumerate([given] if isinstance(given, str) or is_sympy(given) else entries(given)):
            with inside(k):
                if getattr(item, "is_Symbol", False):
                    name, self.symbols[item.name] = item.name, item
                elif isinstance(item, str) and item:
                    name = plain(item) if in_formulas else str(item)
                else:
                    raise InputError("expected a name")
                if in_formulas:
                    require_name(name)
                if name in self.known or name in self.variables:
                    raise InputError(f"{name} is declared twice")
                self.variables[name] = len(self.variables)
        if not self.variables:
            raise InputError("there are none")

    def named(self, name: Name) -> Value:
        if self._is_variable(name):
            return symbol(name.name)
        if name.symbol is None and name.name not in self.known:
            raise InputError(unknown("name", name.name, [*self.known, *self.variables]))
        return super().named(name)

    def is_name(self, text: str) -> bool:
        return text in self.variables or super().is_name(text)

    def _is_variable(self, name: Name) -> bool:
        if name.indices or name.name not in self.variables:
            return False
        if name.symbol is not None and self.symbols.setdefault(name.name, name.symbol) != name.symbol:
            raise InputError(f"two different sympy symbols are named {quoted(name.name)}")
        return True

    def polynomial(self, tree: Tree, degree: int) -> Polynomial | None:
        """None unless it is one of at most this degree."""
        try:
            found = self._expanded(tree)
        except _NoPolynomialError:
            return None
        return found if _degree(found) <= degree else None

    def _expanded(self, tree: Tree) -> Polynomial:
        self._products_left += _PRODUCTS_FOR_A_NODE
        match tree:
            case Name() if self._is_variable(tree):
                return {(self.variables[tree.name],): ONE}
            case Negative(operand):
                return {key: -c for key, c in self._expanded(operand).items()}
            case Sum(terms):
                total: Polynomial = {}
                for term in terms:
                    for key, c in self._expanded(term).items():
                        total[key] = self._sized(total[key] + c) if key in total else c
                return _without_zeros(total)
            case Product((first, *others)):
                total = self._expanded(first)
                for factor in others:
                    total = self._times(total, self._expanded(factor))
                return total
            case Reciprocal(operand):
                return {(): self.reciprocal(self._constant(operand))}
            case Power(base, exponent):
                return self._power(self._expanded(base), self._constant(exponent))
            case Call() if any(isinstance(part, Name) and self._is_variable(part) for part in subtrees(tree)):
                raise _NoPolynomialError
        return _without_zeros({(): self.evaluate(tree)})

    def _constant(self, tree: Tree) -> Value:
        found = self._expanded(tree)
        if _degree(found):
            raise _NoPolynomialError
        return found.get((), ZERO)

    def _power(self, base: Polynomial, exponent: Value) -> Polynomial:
        if not _degree(base):
            return _without_zeros({(): self.power(base.get((), ZERO), exponent)})
        if not isinstance(exponent, fmpq) or exponent.q != 1 or not 0 <= exponent <= limits.CANCELLING_DEGREE:
            raise _NoPolynomialError
        total: Polynomial = {(): ONE}
        for _ in range(int(exponent.p)):
            total = self._times(total, base)
        return total

    def _times(self, one: Polynomial, other: Polynomial) -> Polynomial:
        degree = _degree(one) + _degree(other)
        if degree > limits.CANCELLING_DEGREE or (degree > 2 and len(one) * len(other) > limits.TERMS):
            raise _NoPolynomialError
        self._products_left -= len(one) * len(other)
        if self._products_left < 0:
            raise InputError(f"expanding this takes over {limits.TERM_PRODUCTS:,} products; give a square a variable")
        total: Polynomial = {}
        for a, c in one.items():
            for b, d in other.items():
                key = tuple(sorted(a + b))
                total[key] = self._sized(total[key] + c * d if key in total else c * d)
        return _without_zeros(total)

    def _sized(self, value: Value) -> Value:
        """Short numbers are already limited by the count of products."""
        return value if isinstance(value, fmpq) and value.height_bits() < 1000 else self.within_limits(value)


def _degree(polynomial: Polynomial) -> int:
    return max(map(len, polynomial), default=0)


def _without_zeros(polynomial: Polynomial) -> Polynomial:
    return {key: c for key, c in polynomial.items() if c != 0}
