"""Our own grammar for values and relations. Text is never evaluated as Python."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NoReturn

from flint import fmpq, fmpz

from symcert.errors import InputError, quoted
from symcert.exact import limits
from symcert.exact.relations import SIGNS, Relation
from symcert.exact.values import ONE, ZERO, RationalFunction, Value, bits

Lookup = Callable[[str, tuple[str, ...]], Value]
"""The value of a name, given what stands in the square brackets after it."""

NAME = r"[^\W\d]\w*"
_PASTED = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(  # full-width ASCII first
    {"−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "⁄": "/", "∕": "/", "→": "->", "∞": "inf"}
    | {"≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "$": " "}
)
_COMMANDS = {"cdot": "*", "times": "*", "left": "", "right": "", "to": "->", "le": "<=", "leq": "<=", "ge": ">="}
_COMMANDS |= {"geq": ">=", "ne": "!=", "neq": "!=", "dfrac": r"\frac", "tfrac": r"\frac"}
_RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "-0123456789")
_NUMBER = re.compile(r"(?=\.?[0-9])([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|{NAME}(?:\[[^][]*\])*|\\frac|\*\*|[<>=!]=|\S")
_CLOSING = {"(": ")", "{": "}"}
_BITS = limits.DIGITS * 10 // 3


def plain(text: str) -> str:
    """Text as pasted from a paper or typed in full width, in ASCII notation."""
    text = re.sub(r"\\([a-z]+)", lambda found: _COMMANDS.get(found[1], found[0]), text.translate(_PASTED))
    return re.sub(f"[{_RAISED}]+", lambda found: f"^({found[0].translate(_LOWERED)})", text).strip()


class Arithmetic:
    """Arithmetic on input. It keeps each divisor, which cancelling would hide, and holds the limits on size."""

    def __init__(self) -> None:
        self.divisors: list[Value] = []
        self.room = limits.GROWTH

    def within_limits(self, value: Value) -> Value:
        self._spend(bits(value))
        return value

    def _spend(self, size: int) -> None:
        self.room -= size
        if size > _BITS:
            raise InputError(f"a value is past the limit of {limits.DIGITS:,} digits")
        if self.room < 0:
            raise InputError(f"the values together grow past the limit of {limits.GROWTH:,} bits")

    def reciprocal(self, value: Value) -> Value:
        if value == 0:
            raise InputError("division by zero")
        if isinstance(value, RationalFunction):
            self.divisors.append(value)
        return 1 / value

    def power(self, base: Value, exponent: Value) -> Value:
        if not isinstance(exponent, fmpq) or exponent.q != 1:
            raise InputError("an exponent must be a whole number")
        if abs(exponent) > limits.EXPONENT:
            raise InputError(f"an exponent is past the limit of {limits.EXPONENT:,}")
        count = abs(int(exponent.p))
        self._spend(bits(base) * count)
        base = self.reciprocal(base) if exponent < 0 else base
        result: Value = ONE
        if isinstance(base, fmpq):
            return base**count
        for _ in range(count):  # a polynomial's terms multiply, so its size is watched at each step
            result = self.within_limits(result * base)
        return result


class Parser:
    """One text, read by recursive descent with the usual precedence."""

    def __init__(self, text: str, lookup: Lookup, arithmetic: Arithmetic) -> None:
        self.text, self.lookup, self.arithmetic = plain(text), lookup, arithmetic
        self.tokens = _TOKEN.finditer(self.text)
        self.token, self.start, self.depth = "", 0, 0
        self._take()

    def summands(self) -> list[Value]:
        """The whole text as a sum, term by term."""
        found = [self._product()]
        while self.token in ("+", "-"):
            found.append(self._product())
        self._expect("")
        return found

    def value(self) -> Value:
        found = self._sum()
        self._expect("")
        return found

    def relations(self) -> list[Relation]:
        """The whole text as relations, in chains like `0 < a <= b` joined by commas or `and`."""
        found, start, left = [], self.start, self._sum()
        while True:
            operator = "==" if self.token == "=" else self.token
            if operator not in SIGNS:
                self._fail("one of < <= == != >= >")
            self._take()
            middle, right = self.start, self._sum()
            found.append(Relation(left - right, operator, self.text[start : self.start].strip()))
            if self.token in (",", "and"):
                self._take()
                middle, right = self.start, self._sum()
            elif not self.token:
                return found
            start, left = middle, right

    def _take(self) -> str:
        taken, found = self.token, next(self.tokens, None)
        self.token, self.start = (found[0], found.start()) if found else ("", len(self.text))
        self.arithmetic.room += 2000 + 8 * len(taken)  # long text may take room in proportion
        return taken

    def _expect(self, token: str) -> None:
        if self.token != token:
            self._fail(repr(token) if token else "an operator or the end")
        self._take()

    def _fail(self, expected: str) -> NoReturn:
        found = quoted(self.token) if self.token else "the end"
        advice = " (write decimals with a point, and put lists in brackets)" if self.token == "," else ""
        raise InputError(f"expected {expected}, found {found}{advice}")

    def _sum(self) -> Value:
        total = self._product()
        while self.token in ("+", "-"):
            total = self.arithmetic.within_limits(total + self._product())
        return total

    def _product(self) -> Value:
        total = self._signed(coefficient=True)
        while self.token in ("*", "/"):
            factor = self._signed(True) if self._take() == "*" else self.arithmetic.reciprocal(self._signed(False))
            total = self.arithmetic.within_limits(total * factor)
        return total

    def _signed(self, coefficient: bool) -> Value:
        """A signed power. A number may stand straight before a name, as in 2t, but not where 1/2t is ambiguous."""
        self.depth += 1
        if self.depth > limits.NESTING:
            raise InputError(f"nesting is past the limit of {limits.NESTING}")
        if self.token in ("+", "-"):
            value = (ONE if self._take() == "+" else -ONE) * self._signed(coefficient)
        else:
            number, value = _NUMBER.fullmatch(self.token), self._atom()
            if self.token in ("^", "**"):
                self._take()
                value = self.arithmetic.power(value, self._signed(False))
            elif coefficient and number and self.token != "and" and re.match(NAME, self.token):
                value = value * self._signed(False)
        self.depth -= 1
        return value

    def _atom(self) -> Value:
        if number := _NUMBER.fullmatch(self.token):
            self._take()
            return self._number(*number.groups("0"))
        if re.match(NAME, self.token):
            name, *indices = re.split(r"\]\[|[][,]|->", self._take().removesuffix("]"))
            return self.lookup(name, tuple(index.strip() for index in indices))
        if self.token == r"\frac":
            self._take()
            return self.arithmetic.within_limits(self._bracketed() * self.arithmetic.reciprocal(self._bracketed()))
        return self._bracketed()

    def _bracketed(self) -> Value:
        if self.token not in _CLOSING:
            self._fail("a number, a name or a bracket")
        closing, value = _CLOSING[self._take()], self._sum()
        self._expect(closing)
        return value

    def _number(self, whole: str, places: str, exponent: str) -> Value:
        if len(whole) + len(places) + len(exponent) > limits.DIGITS:
            raise InputError(f"a number is past the limit of {limits.DIGITS:,} digits")
        digits = fmpq(fmpz(whole + places), fmpz(10) ** len(places))
        return digits * self.arithmetic.power(fmpq(10), ZERO + fmpz(exponent.removeprefix("+")))
