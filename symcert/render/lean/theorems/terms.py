"""The terms of a theorem as Lean reads them.

An index is a number there, and an array a function, so `x[i+1]` is the call x(i + 1). To put a value for a letter then
changes nothing else, just as in Lean.
"""

from collections.abc import Callable

from symcert.derivations.spelling import number
from symcert.exact.reading import Reader
from symcert.exact.relations import SYMBOLS
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Power, Product, Reciprocal, Sum, Tree, mapped
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import Statement, as_sum, position
from symcert.render.lean import writing

_DEFINED = {"abs": "absolute", "max": "greater", "min": "lesser"}
_TAKEN = {"R", "Nat", "members", *_DEFINED.values()}
_SUM, _PRODUCT, _POWER, _CALL, _ATOM = range(5)
"""How tightly a term binds."""


def identifier(name: str) -> str:
    """A user's name, which can be neither a keyword nor one of the file's own names. A law's `$t` is t."""
    name = name.removeprefix("$")
    return writing.identifier(f"the {name}" if name in _TAKEN or name.startswith("_") else name)


def membership(letter: str) -> str:
    """The name of the fact that a letter is in its range."""
    return f"«_in {letter}»"


def sealed(tree: Tree) -> Tree:
    """The same term, which never turns the + before it into a −."""
    return Sum((tree,)) if isinstance(tree, Negative) else tree


def is_numeral(tree: Tree) -> bool:
    """Whether it is a number, or one over a number that is not zero."""
    if isinstance(tree, Reciprocal):
        return isinstance(tree.operand, Number) and tree.operand.written != "0"
    return isinstance(tree, Number)


def is_leaf(tree: Tree) -> bool:
    """Whether the algebra of fields takes it as one unknown."""
    return isinstance(tree, Name | Call | Reciprocal) and not is_numeral(tree)


class Writer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def converted(self, tree: Tree) -> Tree:
        """With definitions written out, arrays as functions, and decimals as fractions."""

        def convert(part: Tree) -> Tree:
            if isinstance(part, Number):
                return number(Reader().number(part))  # type: ignore[arg-type]
            if isinstance(part, Name) and part.indices:
                return Call(part.name, tuple(position(index).tree for index in part.indices))
            return mapped(part, convert)

        return convert(self.scope.unfolded(tree))

    def size(self, letter: str) -> str:
        return identifier(str(self.scope.range_of(letter)))

    def statement(self, statement: Statement) -> str:
        quantifiers = "".join(f"∀ {self.bound(variable)}, " for variable in statement.variables)
        return quantifiers + " → ".join(map(self.relation, (*statement.conditions, statement.relation)))

    def bound(self, variable: str) -> str:
        if self.scope.range_of(variable) is None:
            return f"{identifier(variable)} : R"
        return f"{identifier(variable)} ∈ members (R := R) {self.size(variable)}"

    def relation(self, relation: Comparison) -> str:
        return f"{self.term(relation.left)} {SYMBOLS[relation.operator]} {self.term(relation.right)}"

    def argument(self, tree: Tree) -> str:
        return self.term(tree, _ATOM)

    def term(self, tree: Tree, least: int = _SUM, leaf: Callable[[Tree], str] | None = None) -> str:
        """In brackets if it binds less tightly than `least`. `leaf`, if given, names each leaf."""
        if leaf and is_leaf(tree):
            return leaf(tree)
        text, binding = self._written(tree, lambda part, tightness: self.term(part, tightness, leaf))
        return f"({text})" if binding < least else text

    def _written(self, tree: Tree, inner: Callable[[Tree, int], str]) -> tuple[str, int]:
        match tree:
            case Number(digits):
                return f"({digits} : R)", _ATOM
            case Name(name):
                return f"({identifier(name)} : R)" if name in self.scope.ranges else identifier(name), _ATOM
            case Sum((first, *others)):
                rest = (
                    f" - {inner(t.operand, _PRODUCT)}" if isinstance(t, Negative) else f" + {inner(t, _PRODUCT)}"
                    for t in others
                )
                return inner(first, _SUM) + "".join(rest), _SUM
            case Product((first, *others)):
                return " * ".join([inner(first, _PRODUCT), *(inner(factor, _POWER) for factor in others)]), _PRODUCT
            case Negative(operand):
                return f"-{inner(operand, _CALL)}", _SUM
            case Reciprocal(operand):
                return f"{inner(operand, _ATOM)}⁻¹", _CALL
            case Power(base, Number(digits)):
                return f"{inner(base, _CALL)} ^ {digits}", _POWER
            case Call(function, arguments):
                if found := as_sum(tree):
                    letter, body = found
                    return f"(∑ {identifier(letter)} ≤ {self.size(letter)}, {inner(body, _PRODUCT)} : R)", _ATOM
                return " ".join([self.function(function), *(inner(argument, _ATOM) for argument in arguments)]), _CALL
        raise TypeError(f"{tree} is no term of a theorem")

    def function(self, name: str) -> str:
        return f"{_DEFINED[name]} (R := R)" if name in _DEFINED else identifier(name)
