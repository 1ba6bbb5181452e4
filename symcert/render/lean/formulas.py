"""Formulas for Lean, each in two spellings: `text` in the usual notation, and `code` for the checker of algebra.lean.

Lean itself checks that the two agree, so only the text has to be read.
"""

import operator
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from flint import fmpq, fmpz

from symcert.errors import InputError, quoted
from symcert.exact import printing
from symcert.exact.grammar import parse, parse_comparisons
from symcert.exact.reading import Reader
from symcert.exact.relations import SYMBOLS, Relation
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Sum, Tree
from symcert.exact.values import RationalFunction, Value, denominator, functions, numerator, symbol, terms
from symcert.exact.writing import factors_of, unsigned, written
from symcert.render.lean.writing import identifier

OPERATORS = {"<": ".lt", "<=": ".le", "==": ".eq", "!=": ".ne", ">=": ".ge", ">": ".gt"}
_SUM, _PRODUCT, _NEGATIVE, _POWER, _CLOSED = 65, 70, 74, 75, 100
_IMPLIES, _OR, _AND = 25, 30, 35
"""How tightly each notation binds."""
_BINARY = {
    "+": ("add", _SUM, operator.add),
    "-": ("sub", _SUM, operator.sub),
    "*": ("mul", _PRODUCT, operator.mul),
    "/": ("div", _PRODUCT, operator.truediv),
}
_TAKEN = re.compile(r"R|True|False|Feasible|objective|Claim[0-9]+|Nat|Rat|Prop|Type|proof|goal|_")
"""The names that the file itself uses where a variable is in scope. A variable with one of them gets a prime."""


@dataclass(frozen=True)
class Expr:
    """`divisors` are those inside it that are not plain numbers, each after those inside itself."""

    text: str
    code: str
    value: Value
    binding: int = _CLOSED
    divisors: tuple[Expr, ...] = ()

    @staticmethod
    def opaque(text: str, value: Value) -> Expr:
        """A function at some arguments, for a statement that the checker does not see."""
        return Expr(text, "", value, _CLOSED - 1)

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def __neg__(self) -> Expr:
        return Expr(f"-{self.within(_CLOSED)}", f"(.neg {self.code})", -self.value, _NEGATIVE, self.divisors)

    def __pow__(self, k: int) -> Expr:
        return Expr(f"{self.within(_CLOSED)} ^ {k}", f"(.pow {self.code} {k})", self.value**k, _POWER, self.divisors)

    def __add__(self, other: Expr) -> Expr:
        return self.joined("+", other)

    def __sub__(self, other: Expr) -> Expr:
        return self.joined("-", other)

    def __mul__(self, other: Expr) -> Expr:
        return self.joined("*", other)

    def joined(self, sign: str, other: Expr) -> Expr:
        name, binding, apply = _BINARY[sign]
        text = f"{self.within(binding)} {sign} {other.within(binding + 1)}"
        divisors = (*self.divisors, *(one for one in other.divisors if one not in self.divisors))
        return Expr(text, f"(.{name} {self.code} {other.code})", apply(self.value, other.value), binding, divisors)


def whole(number: fmpz | int) -> Expr:
    return Expr(str(number), f"(.num {number})", fmpq(number)) if number >= 0 else -whole(-number)


@dataclass(frozen=True)
class Formula:
    """`atoms` are the relations that it is the conjunction of, if it is one: each a difference and an operator."""

    text: str
    code: str
    binding: int = _CLOSED
    atoms: tuple[tuple[Expr, str], ...] = ()

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def implies(self, other: Formula, between: str = " ") -> Formula:
        if self == TRUE:
            return other
        text = f"{self.within(_IMPLIES + 1)} →{between}{other.within(_IMPLIES)}"
        return Formula(text, f"(.implies {self.code} {other.code})", _IMPLIES)

    @property
    def relations(self) -> tuple[Relation, ...]:
        return tuple(Relation(difference.value, sign) for difference, sign in self.atoms)


TRUE, FALSE = Formula("True", ".true"), Formula("False", ".false")


def all_of(parts: Sequence[Formula], between: str = " ") -> Formula:
    if len(parts) <= 1:
        return parts[0] if parts else TRUE
    text = f" ∧{between}".join(part.within(_AND + 1) for part in parts)
    code = "".join(f"(.and {part.code} " for part in parts[:-1]) + parts[-1].code + ")" * (len(parts) - 1)
    return Formula(text, code, _AND, tuple(atom for part in parts for atom in part.atoms))


def any_of(parts: Sequence[Formula]) -> Formula:
    if len(parts) == 1:
        return parts[0]
    rest = any_of(parts[1:])
    return Formula(f"{parts[0].within(_OR + 1)} ∨ {rest.within(_OR)}", f"(.or {parts[0].code} {rest.code})", _OR)


def applied(function: str, arguments: Iterable[Expr], meaning: Any) -> Any:
    """An expression or a formula, written as a definition at some arguments."""
    return replace(meaning, text=" ".join([function, *(one.within(_CLOSED) for one in arguments)]), binding=_CLOSED - 1)


class Formulas:
    """The variables of one statement, and its `named` parts, about which the checker keeps facts."""

    def __init__(self, names: Iterable[str], field: str = "R") -> None:
        self.field = field
        self.variables: dict[str, Expr] = {}
        self._named: dict[str, int] = {}
        self._terms: dict[Value, Expr] = {}
        for k, name in enumerate(names := list(names)):
            shown = unused(name, names) if _TAKEN.fullmatch(name) else name
            self.variables[name] = Expr(identifier(shown), f"(.var {k})", symbol(name))

    def named(self, expr: Expr) -> Expr:
        return replace(expr, code=f"e{self._named.setdefault(expr.code, len(self._named))}")

    def definitions(self) -> str:
        return "".join(f"noncomputable def e{k} : Expr := .named {k} {code}\n" for code, k in self._named.items())

    def quotient(self, above: Expr, below: Expr) -> Expr:
        if below.text.isdigit():
            return above.joined("/", below)
        below = self.named(below)
        return above.joined("/", replace(below, divisors=(*below.divisors, below)))

    def term(self, value: Value) -> Expr:
        """The one spelling of a value that proofs use: a polynomial over a number and over irreducible factors."""
        if value not in self._terms:
            if applied_functions := functions(value):
                raise unstated(symbol(applied_functions[-1]))
            poles = irreducible_factors(denominator(value))
            above = reduce(operator.mul, (factor**power for factor, power in poles.items()), value)
            found = self._polynomial(numerator(above))
            for factor, power in poles.items():
                found = reduce(lambda top, below: top.joined("/", below), [self.term(factor)] * power, found)
            self._terms[value] = self.named(found)
        return self._terms[value]

    def _polynomial(self, value: Value) -> Expr:
        scale = reduce(fmpz.lcm, (c.q for c in terms(value).values()), fmpz(1))
        found = []
        for powers, c in terms(value).items():
            factors = (self.variables[str(name)] ** k if k > 1 else self.variables[str(name)] for name, k in powers)
            found.append(reduce(operator.mul, factors, whole((c * scale).p)))
        top = balanced(found)
        return top if scale == 1 else top.joined("/", whole(scale))

    def of_value(self, value: Value) -> Expr:
        """A value as people write it."""
        return self.of_tree(parse(printing.text(value)))

    def of_tree(self, tree: Tree, meanings: Mapping[str, Expr] | None = None) -> Expr:
        """A formula as it was written, with `meanings` for some of its names."""
        negative, size = unsigned(tree)
        if negative and not isinstance(tree, Negative):
            return -self.of_tree(size, meanings)
        match tree:
            case Number():
                number: Any = Reader().number(tree)
                return whole(number.p) if number.q == 1 else whole(number.p).joined("/", whole(number.q))
            case Name(name):
                return (meanings or {}).get(name) or self.variables[name]
            case Call():
                raise unstated(written(tree))
            case Negative(operand):
                return -self.of_tree(operand, meanings)
            case Power(base, exponent):
                if not isinstance(k := self.of_tree(exponent).value, fmpq) or k.q != 1:
                    raise unstated(written(tree))
                raised = self.of_tree(base, meanings) ** abs(int(k.p))
                return raised if k >= 0 else self.quotient(whole(1), raised)
            case Sum((first, *rest)):
                total = self.of_tree(first, meanings)
                for negative, size in map(unsigned, rest):
                    total = total.joined("-" if negative else "+", self.of_tree(size, meanings))
                return total
        above, below = ([self.of_tree(factor, meanings) for factor in side] for side in factors_of(tree))
        return reduce(self.quotient, below, reduce(operator.mul, above or [whole(1)]))

    def compared(self, left: Expr, sign: str, right: Expr) -> Formula:
        """Lean would take numbers alone to be natural ones, so such a relation names its field."""
        difference = self.named(left - right)
        shown = left.text if re.search(r"[^\d ()^*/+-]", left.text + right.text) else f"({left.text} : {self.field})"
        text = f"{shown} {SYMBOLS[sign]} {right.text}"
        return Formula(text, f"({difference.code}.is {OPERATORS[sign]})", _CLOSED - 2, ((difference, sign),))

    def guards(self, *exprs: Expr) -> list[Formula]:
        """That nothing is divided by zero, which Lean would allow."""
        divisors = dict.fromkeys(divisor for expr in exprs for divisor in expr.divisors)
        return [self.compared(divisor, "!=", whole(0)) for divisor in divisors]

    def stated(
        self, given: Iterable[Comparison | Relation], meanings: Mapping[str, Expr] | None = None
    ) -> list[Formula]:
        """Each relation, after those that say that it is defined."""
        found: list[Formula] = []
        for one in given:
            link = one if isinstance(one, Comparison) else parse_comparisons(str(one))[0]
            left, right = self.of_tree(link.left, meanings), self.of_tree(link.right, meanings)
            found += [*self.guards(left, right), self.compared(left, link.operator, right)]
        return list(dict.fromkeys(found))


def unused(name: str, taken: Collection[str]) -> str:
    """The name, with as many primes as set it apart."""
    while name in taken:
        name += "'"
    return name


def balanced(terms: Sequence[Expr]) -> Expr:
    """A sum in halves, which is quicker to expand than one term by term."""
    if len(terms) <= 1:
        return terms[0] if terms else whole(0)
    return balanced(terms[: len(terms) // 2]) + balanced(terms[len(terms) // 2 :])


def irreducible_factors(value: Value) -> dict[RationalFunction, int]:
    return value.factors[1] if isinstance(value, RationalFunction) else {}


def unstated(what: object) -> InputError:
    return InputError(f"Lean cannot state {quoted(what)}: it takes only numbers, names, + - * / and whole powers")
