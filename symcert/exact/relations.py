"""A relation says that a value has one of some signs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from flint import fmpq

from symcert.exact.constants import sign_of
from symcert.exact.printing import text
from symcert.exact.values import (
    ZERO,
    Conditions,
    RationalFunction,
    Value,
    degree,
    denominator,
    functions,
    names,
    substitute,
    terms,
)

type Signs = frozenset[int]

ANY_SIGN = frozenset({-1, 0, 1})
SIGNS = {
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
    ">=": frozenset({0, 1}),
    ">": frozenset({1}),
}
SYMBOLS = {"<": "<", "<=": "≤", "==": "=", "!=": "≠", ">=": "≥", ">": ">"}
_OPERATORS = {signs: operator for operator, signs in SIGNS.items()}


@dataclass(frozen=True)
class Relation:
    """`value operator 0`. It is false where the value is not defined, and so is its opposite."""

    value: Value
    operator: str
    written: str = field(default="", compare=False)

    @staticmethod
    def among(value: Value, signs: Signs) -> Relation:
        return Relation(value, _OPERATORS[signs])

    @property
    def signs(self) -> Signs:
        return SIGNS[self.operator]

    def opposite(self) -> Relation:
        return Relation.among(self.value, ANY_SIGN - self.signs)

    def holds(self, point: Mapping[str, Value]) -> bool:
        """Whether it is true at a point that gives all its names. Raises UndecidedError if it cannot tell."""
        try:
            values = [(substitute(one.value, point), one.signs) for one in guarded([self])]
            return all(not names(value) and sign_of(value) in signs for value, signs in values)
        except ZeroDivisionError:
            return False

    def __str__(self) -> str:
        """It reads back as the same value, not just the same set: a constraint's scale is that of its multiplier."""
        plain = denominator(self.value) == 1 and degree(self.value) == 1
        constant = terms(self.value).get((), ZERO) if plain else ZERO
        return self.written or f"{text(self.value - constant)} {self.operator} {text(-constant)}"


FALSE = Relation(ZERO, "!=")


@dataclass(frozen=True)
class Outside:
    """Some relation of `case` is false."""

    case: tuple[Relation, ...]

    def holds(self, point: Mapping[str, Value]) -> bool:
        return not all(relation.holds(point) for relation in self.case)


type Premise = Relation | Outside


def is_linear(relation: Relation) -> bool:
    """Whether it is a half-space or a hyperplane."""
    value = relation.value
    if not isinstance(value, RationalFunction) or relation.operator == "!=":
        return False
    return value.top.total_degree() == 1 and value.bottom.is_one() and not value.functions


def strictly(relation: Relation) -> Relation:
    """An inequality without its boundary. Any other relation stays as it is."""
    return Relation(relation.value, {"<=": "<", ">=": ">"}.get(relation.operator, relation.operator))


def shortfall(inequality: Relation) -> Value:
    """The value that an inequality says is below zero, or not above it."""
    return inequality.value if -1 in inequality.signs else -inequality.value


def values_in(premises: Iterable[Premise]) -> list[Value]:
    cases = (premise.case if isinstance(premise, Outside) else (premise,) for premise in premises)
    return [relation.value for case in cases for relation in case]


def domain(value: Value) -> list[Relation]:
    """Relations that all hold exactly where a value is defined. Each is defined where those before it hold."""
    if not isinstance(value, RationalFunction) or (value.bottom.is_one() and not value.functions):
        return []
    conditions: Conditions = []
    for function in value.functions:
        conditions += [*((denominator(argument), "!=") for argument in function.arguments), *function.domain()]
    conditions.append((denominator(value), "!="))
    # A function of rational numbers is built only where it is defined.
    return [Relation(*condition) for condition in dict.fromkeys(conditions) if not isinstance(condition[0], fmpq)]


def smooth(value: Value, varying: Iterable[str]) -> list[Relation]:
    """Relations under which a value is defined, and differentiable in some names."""
    moving = (function for function in functions(value) if names(*function.arguments) & set(varying))
    return [*domain(value), *(Relation(*condition) for function in moving for condition in function.smooth())]


def guarded(relations: Iterable[Relation]) -> list[Relation]:
    """Each relation, after those that say where it is defined."""
    return [one for relation in relations for one in (*domain(relation.value), relation)]


def restricted(relations: Iterable[Relation], point: Mapping[str, Value]) -> tuple[Relation, ...]:
    """What some relations say of the other names once a point is put in. That may cancel a pole, so domains stay."""
    try:
        return tuple(Relation(substitute(one.value, point), one.operator) for one in guarded(relations))
    except ZeroDivisionError:
        return (FALSE,)
