"""Keep a transcript's own letters apart from the user's names: beside a parameter t, its t₁ becomes z₁."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, count
from string import ascii_letters

from symcert.exact.syntax import Call, Comparison, Name, Tree, mapped
from symcert.render.formulas import LETTERS, as_text
from symcert.render.proof import Math, Piece
from symcert.render.trees import Own, parts_of

_ALPHABET = "".join(letter for letter in [*LETTERS, *ascii_letters] if letter != "Σ")
_ALIKE = {"t": "zh", "i": "ab", "j": "bc", "k": "nl", "r": "np", "L": "JQ", "H": "QP", "λ": "μκ", "ℓ": "φψ", "θ": "φψ"}
"""Letters that suit the same part. Failing those a letter changes its case, and then any other will do."""
_IN_NOTATION = re.compile(r"(?<=_)[a-z]+|(?<=_\{)[a-z]+|[a-z]{2,}|[^\W\d_]")
"""In a formula of ours: subscripts, which are letters side by side; a word, such as log; and a letter."""


class Lettering:
    """The change of letters for all the formulas of one proof, given the user's `names` that may not be in them."""

    def __init__(self, formulas: Iterable[Math], names: Iterable[str] = ()) -> None:
        pieces = list(dict.fromkeys(piece for formula in formulas for piece in formula.pieces))
        ours = {letter for piece in pieces for letter in _own_letters(piece)}
        theirs = {stem(name) for name in chain(names, *map(_users_names, pieces))}
        self.changes: dict[str, str] = {}
        for letter in sorted(ours & theirs):
            taken = ours | theirs | set(self.changes.values())
            self.changes[letter] = next(other for other in _replacements(letter) if other not in taken)

    def applied(self, formula: Math) -> Math:
        return Math(tuple(_changed(piece, self.changes) for piece in formula.pieces)) if self.changes else formula


def stem(name: str) -> str:
    """What a name prints as, without its subscripts and primes: `lambda_1` has the stem λ."""
    return as_text(Name(re.split(r"(?<=.)[_0-9']", name)[0]))


def _replacements(letter: str) -> Iterator[str]:
    other_case = letter.swapcase()
    yield from _ALIKE.get(letter, "")
    if other_case in _ALPHABET:
        yield other_case
    yield from _ALPHABET
    yield from (letter * times for times in count(2))


def _users_names(piece: Piece) -> list[str]:
    trees = [] if isinstance(piece, str) else parts_of(piece)
    return [tree.name for tree in trees if isinstance(tree, Name) and not isinstance(tree, Own)]


def _is_word(found: re.Match[str]) -> bool:
    return len(found[0]) > 1 and not found.string[: found.start()].endswith(("_", "_{"))


def _own_letters(piece: Piece) -> str:
    """A function of one letter is ours: the user's are log, sqrt and their like."""
    if isinstance(piece, str):
        return "".join(found[0] for found in _IN_NOTATION.finditer(piece) if not _is_word(found))
    names = (tree.name for tree in parts_of(piece) if isinstance(tree, Own))
    functions = (tree.function for tree in parts_of(piece) if isinstance(tree, Call) and len(tree.function) == 1)
    return "".join(chain(names, functions))


def _changed(piece: Piece, changes: Mapping[str, str]) -> Piece:
    def in_notation(found: re.Match[str]) -> str:
        letters = found[0] if _is_word(found) else "".join(changes.get(letter, letter) for letter in found[0])
        needs_braces = letters != found[0] and found.string[: found.start()].endswith("_")  # θ_J is no subscript
        return f"{{{letters}}}" if needs_braces else letters

    def in_tree(tree: Tree) -> Tree:
        if isinstance(tree, Own):
            return Own(changes.get(tree.name, tree.name), tree.indices)
        if isinstance(tree, Call):
            tree = Call(changes.get(tree.function, tree.function), tree.arguments)
        return mapped(tree, in_tree)

    if isinstance(piece, str):
        return _IN_NOTATION.sub(in_notation, piece)
    if isinstance(piece, Comparison):
        return Comparison(in_tree(piece.left), piece.operator, in_tree(piece.right))
    return in_tree(piece)
