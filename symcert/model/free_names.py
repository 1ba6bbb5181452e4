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
_WORD = re.compile(rf"({NAME})((?:\[[^][]*\])*+'*\s*(?:\^|\*\*))?")
"""A name, and anything from there to the sign of its power."""
_LONGEST = 100
"""Letters in a word that may be a product."""
_SPELLED = re.compile("(?i)[bz]?eta|theta|mu|nu|xi|pi|rho|tau|phi|chi|psi|eps|lam")
"""Greek letters that could pass for products."""


def refuse_misleading(text: str, declared: Collection[str] = ()) -> None:
    """Raise InputError for `ax^2` and `2ˣ`, unless such a name was declared."""
    for word, power in _WORD.findall(plain(text)):
        if word in declared:
            continue
        if any(unicodedata.decomposition(letter).startswith("<super>") for letter in word):
            raise InputError(f"{word} would be one name: write a power with ^")
        if unicodedata.decomposition(word[0]).startswith("<sub>"):
            raise InputError(f"the subscript {word} follows no name")
        if power and (factors := _likely_factors(word)):
            advice = f"write {'*'.join(factors)} for the product, or put brackets round what is raised"
            raise InputError(f"a power of {word} is ambiguous: {advice}")


def bracketed(text: str) -> str:
    """Text that was written from sympy, in which every word is known to be one name.

    >>> bracketed("dx[i]^2 + mu^2 >= dx[i]")
    '(dx[i])^2 + mu^2 >= dx[i]'
    """

    def mended(found: re.Match[str]) -> str:
        return f"({found[0].removesuffix('^')})^" if found[2] and _likely_factors(found[1]) else found[0]

    return _WORD.sub(mended, text)


def refuse_product(word: str, names: Collection[str]) -> None:
    """Raise InputError for a word that is other names in a row, as `2ab` has beside `a` and `b`."""
    splits: dict[int, list[str]] = {0: []}  # of the starts of the word, by their lengths
    for start in range(min(len(word), _LONGEST)):
        for name in names if start in splits else ():
            if name != word and word.startswith(name, start):
                splits.setdefault(start + len(name), [*splits[start], name])
    if len(word) in splits and not _SPELLED.fullmatch(word):
        product = "*".join(splits[len(word)])
        raise InputError(f"{word} is ambiguous: write {product} for the product, or choose another name")


def _likely_factors(word: str) -> list[str]:
    """Those of a word that looks like a product whatever the other names are.

    >>> [_likely_factors(word) for word in ("x_1x_2", "abcd", "rho", "cost", "x_max")]
    [['x_1', 'x_2'], ['a', 'b', 'c', 'd'], [], [], []]
    """
    found = _FACTOR.findall(word)
    if len(found) < 2 or "".join(found) != word or _SPELLED.fullmatch(word):
        return []
    return found if len(found) <= 3 or "".join(sorted(word)) in ascii_lowercase else []
