"""Terms with indices and sums: what is bound, what is free, and how to put one term into another.

A term is a tree of `exact/syntax.py`. The call `sum(i, body)` binds the letter i in its body, and nothing else binds.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from symcert.errors import InputError, quoted
from symcert.exact.grammar import parse
from symcert.exact.relations import SIGNS
from symcert.exact.syntax import (
    Call,
    Comparison,
    Name,
    Negative,
    Number,
    Sum,
    Tree,
    children,
    mapped,
    subtrees,
)
from symcert.exact.writing import written

ZERO, ONE = Number("0"), Number("1")
_OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


class Position(NamedTuple):
    """What an index may be: a letter, the size of a range or nothing, plus a whole number."""

    base: str
    offset: int = 0

    def __str__(self) -> str:
        if not self.base:
            return str(self.offset)
        return f"{self.base}{self.offset:+}" if self.offset else self.base

    def shifted(self, offset: int) -> Position:
        return Position(self.base, self.offset + offset)

    @property
    def tree(self) -> Tree:
        size = Number(str(abs(self.offset)))
        number = Negative(size) if self.offset < 0 else size
        if not self.base:
            return number
        return Sum((Name(self.base), number)) if self.offset else Name(self.base)


@lru_cache(maxsize=4096)
def position(index: str | Tree) -> Position:
    """From the text between an array's brackets, or from a term."""
    match index:
        case str():
            return position(parse(index))
        case Name(name, ()):
            return Position(name)
        case Number(digits) if digits.isdigit() and len(digits) <= 6:
            return Position("", int(digits))
        case Negative(operand) if not position(operand).base:
            return Position("", -position(operand).offset)
        case Sum(terms) if sum(bool(position(term).base) for term in terms) <= 1:
            bases, offsets = zip(*map(position, terms))
            return Position("".join(bases), sum(offsets))
    raise InputError(f"{quoted(written(index))} is not an index: write a letter or a whole number, as in i, i+1 or 1")


def sum_over(letter: str, body: Tree) -> Call:
    return Call("sum", (Name(letter), body))


def as_sum(tree: Tree) -> tuple[str, Tree] | None:
    """The letter and the body, if the tree is a sum over an index."""
    match tree:
        case Call("sum", (Name(letter, ()), body)):
            return letter, body
    return None


@lru_cache(maxsize=65536)
def free(tree: Tree | Comparison) -> frozenset[str]:
    """The names that stand alone or in an index, and that no sum binds."""
    if isinstance(tree, Comparison):
        return free(tree.left) | free(tree.right)
    if isinstance(tree, Name):
        return frozenset({position(index).base for index in tree.indices} - {""} if tree.indices else {tree.name})
    if found := as_sum(tree):
        return free(found[1]) - {found[0]}
    return frozenset().union(*map(free, children(tree)))


def names_in(tree: Tree) -> set[str]:
    """The name of every number, array and function in a tree."""
    parts = list(subtrees(tree))
    return {part.name for part in parts if isinstance(part, Name)} | {p.function for p in parts if isinstance(p, Call)}


def fresh(letter: str, taken: Collection[str]) -> str:
    """The letter, with as many primes as keep it apart from those taken. Primes do not change its range."""
    while letter in taken:
        letter += "'"
    return letter


def put(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """A term with values for some free names, all at once. A sum that would capture a letter gets another."""
    values = {name: value for name, value in values.items() if name in free(tree)}
    if not values:
        return tree
    if isinstance(tree, Name) and tree.indices:
        return Name(tree.name, tuple(_put_index(index, values) for index in tree.indices))
    if isinstance(tree, Name):
        return values[tree.name]
    if found := as_sum(tree):
        letter, body = found
        renamed = fresh(letter, free(tree).union(*map(free, values.values())))
        return sum_over(renamed, put(body, {**values, letter: Name(renamed)}))
    return mapped(tree, lambda child: put(child, values))


def _put_index(index: str, values: Mapping[str, Tree]) -> str:
    base, offset = position(index)
    return str(position(values[base]).shifted(offset)) if base in values else index


def minus(left: Tree, right: Tree) -> Tree:
    if right == ZERO:
        return left
    return Negative(right) if left == ZERO else Sum((left, Negative(right)))


def slack(relation: Comparison) -> tuple[Tree, frozenset[int]]:
    """The greater side minus the lesser, or else the left minus the right; and the signs that this is said to have."""
    if relation.operator in ("<", "<="):
        return minus(relation.right, relation.left), SIGNS[relation.operator.replace("<", ">")]
    return minus(relation.left, relation.right), SIGNS[relation.operator]


def opposite(relation: Comparison) -> Comparison:
    return Comparison(relation.left, _OPPOSITES[relation.operator], relation.right)


@dataclass(frozen=True)
class Statement:
    """For all values of the `variables` that meet the `conditions`, the `relation` holds.

    A variable that is the letter of a range runs over that range. Any other runs over the real numbers, and its name
    starts with `$`, which keeps it apart from all the names of a theorem.
    """

    relation: Comparison
    conditions: tuple[Comparison, ...] = ()
    variables: tuple[str, ...] = ()

    def at(self, values: Mapping[str, Tree]) -> Statement:
        """With values for some variables. No value may mention a variable that is left."""
        left = tuple(variable for variable in self.variables if variable not in values)
        return Statement(*self._changed(lambda side: put(side, values)), left)

    def mapped(self, change: Callable[[Tree], Tree]) -> Statement:
        return Statement(*self._changed(change), self.variables)

    def _changed(self, change: Callable[[Tree], Tree]) -> tuple[Comparison, tuple[Comparison, ...]]:
        first, *rest = (Comparison(change(c.left), c.operator, change(c.right)) for c in self.comparisons)
        return first, tuple(rest)

    @property
    def reals(self) -> tuple[str, ...]:
        return tuple(variable for variable in self.variables if variable.startswith("$"))

    def unmarked(self) -> Statement:
        """For print only: with its real variables as they are written, and no longer bound."""
        return self.at({variable: Name(variable[1:]) for variable in self.reals})

    @property
    def comparisons(self) -> tuple[Comparison, ...]:
        return self.relation, *self.conditions

    @property
    def sides(self) -> list[Tree]:
        return [side for comparison in self.comparisons for side in (comparison.left, comparison.right)]

    def __str__(self) -> str:
        if self.reals:
            return f"{self.unmarked()}, for all real {', '.join(variable[1:] for variable in self.reals)}"
        conditions = " and ".join(map(written, self.conditions))
        return f"{written(self.relation)} if {conditions}" if conditions else written(self.relation)
