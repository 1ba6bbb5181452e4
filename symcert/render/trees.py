"""Formulas with exact values in them, built as trees so that what is printed is also what the kernel is asked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq

from symcert.exact.printing import text
from symcert.exact.reading import Reader
from symcert.exact.relations import Relation
from symcert.exact.syntax import (
    Comparison,
    Name,
    Negative,
    Number,
    Power,
    Product,
    Reciprocal,
    Sum,
    Tree,
    mapped,
    subtrees,
)
from symcert.exact.values import ZERO, Value, degree, denominator, names, terms
from symcert.exact.writing import unsigned


@dataclass(frozen=True, slots=True)
class Known(Number):
    """An exact value, which may have parameters. `numerals.py` spells it when it is printed."""

    value: Value


@dataclass(frozen=True, slots=True)
class Own(Name):
    """A letter that a transcript brings in. It is never the user's name, and `lettering.py` keeps the two apart."""


HALF = Product((Number("1"), Reciprocal(Number("2"))))


def known(value: Value) -> Known:
    return Known("…", value)


def own(letter: str, *places: int) -> Own:
    """A letter with subscripts, for places that are counted from 0."""
    return Own(letter, tuple(str(place + 1) for place in places))


def is_negative(value: Value) -> bool:
    """Whether it is written with a minus sign in front."""
    return value < 0 if isinstance(value, fmpq) else text(value).startswith("-")


def signed(value: Value) -> Tree:
    """A value as a term of a sum."""
    return Negative(known(-value)) if is_negative(value) else known(value)


def times(coefficient: Value, tree: Tree) -> Tree:
    """A product with its sign in front, and without a factor of 1."""
    if isinstance(tree, Negative):
        return times(-coefficient, tree.operand)
    if is_negative(coefficient):
        return Negative(times(-coefficient, tree))
    return tree if coefficient == 1 else Product((known(coefficient), tree))


def total(summands: Iterable[Tree]) -> Tree:
    listed = tuple(summands)
    if len(listed) > 1:
        return Sum(listed)
    return listed[0] if listed else known(ZERO)


def term_by_term(summands: Sequence[Tree]) -> Tree:
    """A total in which the first term, if it is a sum, has brackets like the others. It is a product of one factor."""
    if len(summands) > 1 and (
        isinstance(first := summands[0], Sum) or (isinstance(first, Known) and names(first.value))
    ):
        return total([Product((first,)), *summands[1:]])
    return total(summands)


def plus(summands: Iterable[Tree], constant: Value) -> list[Tree]:
    """Some terms and then a constant, unless that is zero."""
    return [*summands] if constant == 0 else [*summands, signed(constant)]


def positive_first(summands: list[Tree]) -> list[Tree]:
    """The same terms, starting with one that has no minus sign if there is one: 2 − t, not −t + 2."""
    first = next((k for k, term in enumerate(summands) if not unsigned(term)[0]), 0)
    return [*summands[first : first + 1], *summands[:first], *summands[first + 1 :]]


def compared(relation: Relation) -> Comparison:
    """A relation as people write it, with no minus sign in front and the constant of a linear one on the right."""
    value, signs = relation.value, relation.signs
    is_linear = denominator(value) == 1 and degree(value) == 1
    constant = terms(value).get((), ZERO) if is_linear else ZERO
    if not isinstance(value, fmpq) and is_negative(value - constant):
        value, constant, signs = -value, -constant, frozenset(-sign for sign in signs)
    return Comparison(known(value - constant), Relation.among(value, signs).operator, known(-constant))


def square(tree: Tree) -> Tree:
    return Power(tree, Number("2"))


def replaced(tree: Tree, meaning: Callable[[Tree], Tree | None]) -> Tree:
    """The tree with every part that has a meaning replaced by it."""
    return meaning(tree) or mapped(tree, lambda child: replaced(child, meaning))


def parts_of(formula: Tree | Comparison) -> list[Tree]:
    """Every tree within a formula."""
    roots = (formula.left, formula.right) if isinstance(formula, Comparison) else (formula,)
    return [tree for root in roots for tree in subtrees(root)]


class _Values(Reader):
    def number(self, number: Number) -> Value:
        return number.value if isinstance(number, Known) else Reader().number(number)

    def named(self, name: Name) -> Value:
        if isinstance(name, Own):
            raise TypeError("an unknown has no value")
        self.known.append(name.name)
        return super().named(Name(name.name))


def value_of(tree: Tree) -> Value:
    """That of a formula which has no unknowns."""
    return _Values(functions=True).evaluate(tree)
