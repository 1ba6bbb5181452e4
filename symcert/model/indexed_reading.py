"""Formulas about a solution, in which a letter may run over the points or rows: `sum(i, heights[i])`."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from math import prod

from flint import fmpq

from symcert.errors import InputError, counted, unknown
from symcert.exact import limits
from symcert.exact.grammar import NAME
from symcert.exact.reading import Reader
from symcert.exact.syntax import Call, Name, Tree, subtrees
from symcert.exact.values import ZERO, Value, bits
from symcert.model.layouts import NoSuchNumberError
from symcert.model.quantities import Quantity

type Rule = Callable[[Sequence[Value]], Value]
"""A prediction, such as planes(1/2, 1/2), given its input."""

_SHIFTED = re.compile(rf"({NAME})\s*(?:([-+])\s*([0-9]{{1,9}}))?")
_ROOM_FOR_A_BIT = 8
"""An entry was read within the limits once, so a claim may spend a few times its length on it again."""


class IndexedReader(Reader):
    """Reads the names of `quantities` and calls of `rules`. `bound` gives the number of each letter in scope."""

    def __init__(self, parameters: Sequence[str], quantities: dict[str, Quantity], rules: dict[str, Rule]) -> None:
        super().__init__(parameters, functions=True)
        self.quantities, self.rules = quantities, rules
        self.predicted: set[str] = set()
        self.bound: dict[str, int] = {}
        self.used: dict[str, tuple[str, ...]] = {}
        """The quantities that were read, each with one of the places at which it was."""
        self.narrowed: dict[str, None] = {}
        """In words, each range that a shifted index has cut short."""
        self.instances = 0

    def named(self, name: Name) -> Value:
        if name.name in self.bound and not name.indices:
            return fmpq(self.bound[name.name])
        if name.name in self.known and not name.indices:
            return super().named(name)
        if name.name not in self.quantities:
            raise InputError(unknown("name", name.name, [*self.quantities, *self.known]))
        indices = self.used[name.name] = tuple(map(self._number, name.indices))
        value = self.quantities[name.name](indices)
        self.room += _ROOM_FOR_A_BIT * bits(value)
        return value

    def _number(self, index: str) -> str:
        letter, shift = _letter_and_shift(index)
        return str(self.bound[letter] + shift) if letter in self.bound else index

    def called(self, call: Call) -> Value:
        if call.function in self.rules:
            self.predicted.add(call.function)
            value = self.rules[call.function]([self.evaluate(argument) for argument in call.arguments])
            self.room += _ROOM_FOR_A_BIT * bits(value)
            return value
        if call.function != "sum":
            return super().called(call)
        letters, body = _parts_of_sum(call)
        total: Value = ZERO
        for _ in self.running(letters, [body], [body]):
            total = self.within_limits(total + self.evaluate(body))
        return total

    def running(self, letters: Sequence[str], trees: Sequence[Tree], context: Sequence[Tree]) -> Iterator[None]:
        """Bind some new letters to each of their values in turn, which are those at which the trees have entries.

        The `context` says what each letter runs over, since it may stand alone in the trees.
        """
        for k, letter in enumerate(letters):
            if letter in (*self.bound, *self.known, *self.quantities, *letters[:k]):
                raise InputError(f"{letter} has a meaning here already; take another letter for the index")
        ranges = [self._range(letter, trees, self._count(letter, context)) for letter in letters]
        self.instances += prod(map(len, ranges))
        if self.instances > limits.INSTANCES:
            raise InputError(f"its indices take more values than the limit of {limits.INSTANCES:,}")
        for numbers in product(*ranges):
            with self._binding(dict(zip(letters, numbers))):
                yield

    @contextmanager
    def _binding(self, numbers: dict[str, int]) -> Iterator[None]:
        outer, self.bound = self.bound, self.bound | numbers
        try:
            yield
        finally:
            self.bound = outer

    def _range(self, letter: str, trees: Sequence[Tree], count: int) -> range:
        """The points or rows i for which every entry that is named, such as heights[i + 1], exists."""
        shifts = [0, *(shift for _, _, shift in _uses(letter, trees))]
        found = range(1 - min(shifts), count - max(shifts) + 1)
        if not found:
            raise InputError(f"there is no {letter} at which every entry that it names exists, so it claims nothing")
        if len(found) < count:
            self.narrowed[f"{letter} runs from {found[0]} to {found[-1]}"] = None
        return found

    def _count(self, letter: str, trees: Sequence[Tree]) -> int:
        extents = filter(None, (self._extent(name, position) for name, position, _ in _uses(letter, trees)))
        counts = {extent.count: counted(extent.count, extent.noun) for extent in extents}
        if not counts:
            raise InputError(f"{letter} is no parameter, and no entry such as heights[{letter}] gives it a range")
        if len(counts) > 1:
            raise InputError(f"{letter} would run over both {' and '.join(list(counts.values())[:2])}")
        return min(counts)

    def _extent(self, name: Name, position: int) -> NoSuchNumberError | None:
        """Numbers start at 1, so a quantity refuses 0, and says how many there are."""
        if name.name not in self.quantities:
            raise InputError(unknown("name", name.name, list(self.quantities)))
        try:
            self.quantities[name.name](tuple("0" if k == position else "1" for k in range(len(name.indices))))
        except NoSuchNumberError as extent:
            return extent
        return None


def _letter_and_shift(index: str) -> tuple[str, int]:
    """("i", -1) for `i - 1`. An index of any other shape has no letter."""
    found = _SHIFTED.fullmatch(index)
    if found is None:
        return "", 0
    return found[1], int(found[2] + found[3]) if found[2] else 0


def _uses(letter: str, trees: Sequence[Tree]) -> Iterator[tuple[Name, int, int]]:
    """Each entry that has the letter in an index, with the position of that index and its shift."""
    for name in (part for tree in trees for part in subtrees(tree) if isinstance(part, Name)):
        for position, (used, shift) in enumerate(map(_letter_and_shift, name.indices)):
            if used == letter:
                yield name, position, shift


def _parts_of_sum(call: Call) -> tuple[list[str], Tree]:
    *heads, body = call.arguments
    letters = [head.name for head in heads if isinstance(head, Name) and not head.indices]
    if not letters or len(letters) < len(heads):
        raise InputError("write a sum with its index first, as in sum(i, heights[i])")
    return letters, body
