"""The tree of an expression: what sympy's becomes, and the walks that miss no part of it."""

import pytest
import sympy

from symcert import InputError
from symcert.exact.grammar import parse
from symcert.exact.syntax import Name, from_sympy, mapped, subtrees

a, b = sympy.symbols("a b")
EVERY_KIND = "max(a, b)^c - d*e/f"


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (sympy.E, "exp(1)"),
        (sympy.exp(a), "exp(a)"),
        (sympy.log(a), "log(a)"),
        (sympy.Abs(a), "abs(a)"),
        (sympy.Max(a, b), "max(a, b)"),
        (sympy.Min(a, b), "min(a, b)"),
    ],
    ids=str,
)
def test_sympys_functions_are_ours(given, text):
    assert from_sympy(given) == parse(text)


@pytest.mark.parametrize("given", [sympy.pi, sympy.sin(a), sympy.Function("log")(a)], ids=str)
def test_any_other_is_refused_even_under_the_same_name(given):
    with pytest.raises(InputError, match="is not made of"):
        from_sympy(given)


def test_a_walk_meets_every_name():
    assert sorted(part.name for part in subtrees(parse(EVERY_KIND)) if isinstance(part, Name)) == list("abcdef")


def test_a_change_reaches_every_name():
    def renamed(tree):
        return Name(f"{tree.name}2") if isinstance(tree, Name) else mapped(tree, renamed)

    assert renamed(parse(EVERY_KIND)) == parse("max(a2, b2)^c2 - d2*e2/f2")
