"""Parameters: declaring them, and putting in numbers for them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from flint import fmpq

from symcert.errors import InputError, inside, quoted
from symcert.exact import limits
from symcert.exact.column import Column
from symcert.exact.grammar import NAME, plain
from symcert.exact.lists import entries, is_sympy
from symcert.exact.reading import Reader
from symcert.exact.region import describe
from symcert.exact.relations import Relation, restricted
from symcert.exact.values import RationalFunction, names, substitute, symbol
from symcert.model.solution import Part

_RESERVED = re.compile(r"inf|and|loss|constant|(theta|zeta|lambda|mu|eta|q)_[0-9_]+")
SIGNED = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
DECLARATIONS = ("complex", "finite", "real", *SIGNED)
"""The words with which a sympy symbol may be declared."""


def declare(reader: Reader, given: Any) -> list[str]:
    """Tell a reader some names, given as text or sympy symbols."""
    found: list[str] = []
    for k, item in enumerate([given] if isinstance(given, str) or is_sympy(given) else entries(given)):
        with inside(k):
            if not isinstance(item, str) and not getattr(item, "is_Symbol", False):
                raise InputError("expected a name")
            name = plain(item) if isinstance(item, str) else item.name
            require_name(name)
            if name in reader.known:
                raise InputError(f"{name} is declared twice")
            if len(reader.known) >= limits.NAMES:
                raise InputError(f"past the limit of {limits.NAMES} parameters and variables")
            reader.known.append(name)
            reader.value(item)
            found.append(name)
    return found


def require_name(name: str) -> None:
    if not re.fullmatch(NAME, name) or plain(name) != name:
        raise InputError(f"{quoted(name)} is not a name: use letters, digits and _, starting with a letter")
    if _RESERVED.fullmatch(name):
        raise InputError(f"the name {name} is reserved; choose another")


def declared_as(given: Any) -> str:
    """The one word with which a sympy symbol could have been declared, which is empty for a plain one."""
    for word in ("", *DECLARATIONS):
        if given.assumptions0 == sympy_symbol(given.name, word).assumptions0:
            return word
    raise InputError(
        f"a name ranges over the real numbers, or those of one sign, but {given.name} is declared otherwise"
    )


def sympy_symbol(name: str, word: str) -> Any:
    import sympy

    return sympy.Symbol(name, **({word: True} if word else {}))


def own_assumptions(given: Any) -> list[Relation]:
    """What a sympy symbol says of its own sign."""
    word = "" if given is None else declared_as(given)
    return [Relation(symbol(given.name), SIGNED[word])] if word in SIGNED else []


def narrowed(relations: Iterable[Relation], point: Mapping[str, fmpq]) -> list[Relation] | None:
    """What some relations still say once a point is put in, or None if one of them has become false."""
    left = restricted(relations, point)
    if not all(relation.holds({}) for relation in left if not names(relation.value)):
        return None
    return list(dict.fromkeys(relation for relation in left if names(relation.value)))


def require_defined(obligations: Iterable[Relation], point: Mapping[str, fmpq]) -> None:
    for obligation in obligations:
        if narrowed([obligation], point) is None:
            fault = f"the denominator {obligation.value} is zero"
            fault = fault if obligation.operator == "!=" else f"a root or logarithm of {obligation.value} has no value"
            raise InputError(f"{fault} at {describe({**point})}")


def substituted(tree: Any, point: Mapping[str, fmpq]) -> Any:
    """Any nest of values, with numbers for some parameters."""
    if isinstance(tree, RationalFunction):
        return substitute(tree, point)
    if isinstance(tree, Column) and tree.symbolic:
        return Column.of(substitute(value, point) for value in tree)
    if isinstance(tree, Part):
        return tree.mapped(lambda column: substituted(column, point))
    if isinstance(tree, Relation):
        return Relation(substitute(tree.value, point), tree.operator)
    if isinstance(tree, Mapping):
        return {key: substituted(item, point) for key, item in tree.items()}
    return type(tree)(substituted(item, point) for item in tree) if isinstance(tree, list | tuple) else tree
