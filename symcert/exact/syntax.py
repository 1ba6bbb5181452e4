"""The tree of an expression, as it was written in text or in sympy. Nothing here is evaluated or simplified.

Everything that reads a formula starts from this tree: values, programs, claims, theorems and their printing.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from flint import fmpz

from symcert.errors import InputError, quoted


@dataclass(frozen=True, slots=True)
class Number:
    """Digits without a sign, such as `12`, `1.5` or `1e-3`."""

    written: str


@dataclass(frozen=True, slots=True)
class Name:
    """A name, with what stands in the square brackets after it. `symbol` is the user's own, if it came from sympy."""

    name: str
    indices: tuple[str, ...] = ()
    symbol: Any = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple[Tree, ...]


@dataclass(frozen=True, slots=True)
class Sum:
    """a − b is the sum of a and the negative of b."""

    terms: tuple[Tree, ...]


@dataclass(frozen=True, slots=True)
class Negative:
    operand: Tree


@dataclass(frozen=True, slots=True)
class Product:
    """a/b is the product of a and the reciprocal of b."""

    factors: tuple[Tree, ...]


@dataclass(frozen=True, slots=True)
class Reciprocal:
    operand: Tree


@dataclass(frozen=True, slots=True)
class Power:
    base: Tree
    exponent: Tree


Tree = Number | Name | Call | Sum | Negative | Product | Reciprocal | Power  # not a `type`: isinstance takes it


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Tree
    operator: str
    right: Tree
    written: str = field(default="", compare=False)


def children(tree: Tree) -> tuple[Tree, ...]:
    match tree:
        case Sum(parts) | Product(parts) | Call(_, parts):
            return parts
        case Negative(operand) | Reciprocal(operand):
            return (operand,)
        case Power(base, exponent):
            return base, exponent
    return ()


def mapped(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """A tree with each of its children changed."""
    match tree:
        case Sum(parts) | Product(parts):
            return type(tree)(tuple(map(change, parts)))
        case Call(function, arguments):
            return Call(function, tuple(map(change, arguments)))
        case Negative(operand) | Reciprocal(operand):
            return type(tree)(change(operand))
        case Power(base, exponent):
            return Power(change(base), change(exponent))
    return tree


def subtrees(tree: Tree) -> Iterator[Tree]:
    """The tree and everything in it."""
    pending = [tree]
    while pending:
        yield (found := pending.pop())
        pending += children(found)


def from_sympy(given: Any) -> Tree:
    if given.is_Rational:
        return _rational(int(given.p), int(given.q))
    if given.is_Symbol:
        return Name(given.name, symbol=given)
    if given.is_Float:
        raise inexact(given)
    if given.is_Add:
        return Sum(tuple(map(from_sympy, given.args)))
    if given.is_Mul:
        return Product(tuple(map(from_sympy, given.args)))
    if given.is_Pow:
        return Power(from_sympy(given.base), from_sympy(given.exp))
    if (kind := type(given).__name__) == "Exp1":
        return Call("exp", (Number("1"),))
    if kind in ("log", "exp", "Abs", "Max", "Min") and type(given) is getattr(sys.modules["sympy"], kind):
        return Call(kind.lower(), tuple(map(from_sympy, given.args)))
    raise InputError(f"{quoted(given)} is not made of numbers, parameters, powers, log, exp, Abs, Max and Min")


def _rational(top: int, bottom: int) -> Tree:
    """flint prints integers of any length, and Python does not."""
    tree: Tree = Number(str(fmpz(abs(top))))
    if bottom != 1:
        tree = Product((tree, Reciprocal(Number(str(fmpz(bottom))))))
    return Negative(tree) if top < 0 else tree


def inexact(given: object) -> InputError:
    return InputError(f"{given} is a float, which is not exact; symcert.decimals(values) reads floats as they print")
