"""A relation says that a value has one of some signs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from flint import fmpq

from symcert.exact.printing import text
from symcert.exact.values import ZERO, RationalFunction, Value, degree, denominator, sign, substitute, terms

SIGNS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
_OPERATORS = {signs: operator for operator, signs in SIGNS.items()}


@dataclass(frozen=True)
class Relation:
    """`value operator 0`. It is false at a pole of the value, and so is its opposite."""

    value: Value
    operator: str
    written: str = field(default="", compare=False)

    @staticmethod
    def among(value: Value, signs: frozenset[int]) -> Relation:
        return Relation(value, _OPERATORS[signs])

    @property
    def signs(self) -> frozenset[int]:
        return SIGNS[self.operator]

    def opposite(self) -> Relation:
        return Relation.among(self.value, frozenset({-1, 0, 1}) - self.signs)

    def holds(self, point: Mapping[str, fmpq]) -> bool:
        """Whether it is true at a point that gives all its parameters."""
        try:
            value = substitute(self.value, point)
        except ZeroDivisionError:
            return False
        return isinstance(value, fmpq) and sign(value) in self.signs

    def __str__(self) -> str:
        if self.written:
            return self.written
        value, signs = self.value, self.signs
        if not isinstance(value, RationalFunction) or denominator(value) != 1 or degree(value) > 1:
            return f"{text(value)} {self.operator} 0"
        constant, (leading, *others) = terms(value).get((), ZERO), [c for m, c in terms(value).items() if m]
        scale = leading
        for coefficient in others:
            scale = scale.gcd(coefficient) * sign(leading)
        operator = _OPERATORS[frozenset(s * sign(scale) for s in signs)]
        return f"{text((value - constant) / scale)} {operator} {text(-constant / scale)}"
