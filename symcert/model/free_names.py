"""Inequalities and theorems take any word for a name, though its writer may have meant a product or a power.

To read a product as one name only makes a statement more general, unless a power follows: ax^2 is not (ax)^2.
"""

import re
import unicodedata
from collections.abc import Collection
from string import ascii_lowercase

from symcert.errors import InputError
from symcert.exact.grammar import NAME, plain

_FACTOR = re.compile(r"[^\W\d_₀-₉](?:_?[0-9]+|[₀-₉]+)?")
"""A letter, and any number that is its subscript."""
_WORD = re.compile(rf"({NAME})(\s*(?:\^|\*\*))?")
"""A name, and the sign of any power of it."""
_SPELLED = ("mu", "nu", "xi", "pi", "eta", "rho", "tau", "phi", "chi", "psi", "eps", "lam")


def factors(word: str) -> list[str]:
    """Those of the product that a word could be. There are none for a word such as `x1` or `x_max`.

    >>> factors("x_1x_2"), factors("x_max")
    (['x_1', 'x_2'], [])
    """
    found = _FACTOR.findall(word)
    return found if len(found) > 1 and "".join(found) == word else []


def refuse_misleading(text: str, declared: Collection[str] = ()) -> None:
    """Raise InputError for `ax^2` and `2ˣ`, unless such a name was declared."""
    for word, power in _WORD.findall(plain(text)):
        if word in declared:
            continue
        if any(unicodedata.decomposition(letter).startswith("<super>") for letter in word):
            raise InputError(f"{word} would be one name: write a power with ^")
        if power and _seems_a_product(word):
            advice = f"write {'*'.join(factors(word))} for the product, or ({word}) for one name"
            raise InputError(f"a power of {word} is ambiguous: {advice}")


def bracketed(text: str) -> str:
    """Text that was written from sympy, in which every word is known to be one name.

    >>> bracketed("dx^2 + mu^2 >= dx")
    '(dx)^2 + mu^2 >= dx'
    """

    def mended(found: re.Match[str]) -> str:
        word, power = found.groups()
        return f"({word}){power}" if power and _seems_a_product(word) else found[0]

    return _WORD.sub(mended, text)


def _seems_a_product(word: str) -> bool:
    """As `xy`, `axy` and `abcd` do, and `rho` and `cost` do not."""
    if word.lower() in _SPELLED or not (found := factors(word)):
        return False
    return len(found) <= 3 or "".join(sorted(word)) in ascii_lowercase
