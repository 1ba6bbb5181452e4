"""The layout of an MPS file: its sections, the words on each line, and its numbers. `mps.py` gives them meaning.

A section is taken apart as a whole, into arrays of words, since a loop over its lines would take longer than solving.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import repeat
from math import log2
from typing import NoReturn

import numpy as np

from symcert.errors import InputError, quoted
from symcert.exact import limits
from symcert.exact.column import Array, Column, Index

SENSES = ("MIN", "MINIMIZE", "MAX", "MAXIMIZE")
_SETTINGS = ("NAME", "OBJSENSE", "OBJNAME")
_WITH_ARGUMENT = (*_SETTINGS, "QSECTION", "QCMATRIX", "CSECTION")
_FIELDS = slice(1, 3), slice(4, 12), slice(14, 22), slice(24, 36), slice(39, 47), slice(49, None)
"""Where the fixed format has a type, a name, and two pairs of a name and a number."""
_FIXED_ROW = re.compile(r" (?:\S | \S) .{1,8}")
_FIXED_ENTRY = re.compile(r" .. .{8}  .{8}  (?:.{1,12}|.{12}   .{8}  +\S+)| (?:FR|MI|PL) .{8}  .{1,8}")
_NUMBER = re.compile(r"([-+]?(?=\.?[0-9])[0-9]*)(?:\.([0-9]*))?(?:[eEdD]([-+]?[0-9]+))?")
"""Its groups are the whole part, the decimal places and the exponent."""
_LONGEST = 2000
"""Characters in a number. Python converts no more than 4,300 digits."""


def fail(line: int, message: str) -> NoReturn:
    raise InputError(message, source=f":{line}")


@dataclass(frozen=True, eq=False)
class Words:
    """texts[k] stands on line lines[k] of the file."""

    texts: Array
    lines: Index

    def __getitem__(self, at: Array) -> Words:
        return Words(self.texts[at], self.lines[at])

    def refuse(self, wrong: Array, message: str) -> None:
        """Fail at the first word that is wrong. The message may have {} for that word."""
        if wrong.any():
            k = wrong.argmax()
            fail(self.lines[k], message.replace("{}", quoted(self.texts[k])))

    def among(self, known: Mapping[str, int], message: str) -> Index:
        """The number that `known` has for each word."""
        found = np.fromiter(map(known.get, self.texts.tolist(), repeat(-1)), np.intp, len(self.texts))
        self.refuse(found < 0, message)
        return found

    def distinct(self) -> tuple[dict[str, int], Index]:
        """The different words, numbered in the order in which they first appear, and the number of each word."""
        numbered = {text: k for k, text in enumerate(dict.fromkeys(self.texts.tolist()))}
        return numbered, self.among(numbered, "")

    def numbers(self) -> Column:
        """The words as exact decimals over one power of ten. Files repeat few numbers, so each is read once."""
        written, which = self.distinct()
        found = list(map(_NUMBER.fullmatch, written))

        def refuse(wrong: list[bool], message: str) -> None:
            if any(wrong):
                self.refuse(np.array(wrong)[which], message)

        refuse([number is None for number in found], "expected a number such as -1.5 or 2e-3, not {}")
        refuse([len(text) > _LONGEST for text in written], f"{{}} is past the limit of {_LONGEST:,} characters")
        parts = [number.groups("") for number in found if number]
        exponents = [int(exponent or 0) for _, _, exponent in parts]
        refuse([abs(e) > limits.EXPONENT for e in exponents], f"{{}} is past the limit of 10^±{limits.EXPONENT:,}")
        digits = np.array([int(whole + places) for whole, places, _ in parts], object)
        powers = np.array(exponents, np.int64) - np.array([len(places) for _, places, _ in parts], np.int64)
        least = int(powers.min(initial=0))
        if ((powers - least) * log2(10) - limits.ROOM)[which].sum() > limits.GROWTH:
            message = f"with exponents like that of {{}}, the numbers grow past the limit of {limits.GROWTH:,} bits"
            self.refuse(which == abs(powers).argmax(), message)
        shifts, shift_of = np.unique(powers - least, return_inverse=True)
        tops = digits * np.array([10**shift for shift in shifts.tolist()], object)[shift_of]
        return Column(tops.tolist(), [10**-least])[which]


@dataclass(frozen=True, eq=False)
class Cards:
    """The lines of a section that are not blank. The k-th has counts[k] of the words, from starts[k] on."""

    words: Words
    starts: Index
    counts: Index

    def word(self, place: int | Index) -> Words:
        """Each line's word at a place, counted from 0."""
        return self.words[self.starts + place]

    def pairs(self, first: int | Index) -> tuple[Index, Words, Words]:
        """From place `first` on, a line has one or two pairs of a name and a number. Gives each pair's line too."""
        of_pair = np.repeat(np.arange(len(self.starts)), (self.counts - first) // 2)
        is_second = np.diff(of_pair, prepend=-1) == 0
        places = (self.starts + first)[of_pair] + 2 * is_second
        return of_pair, self.words[places], self.words[places + 1]

    def require(self, well_formed: Array, expected: str) -> None:
        if not well_formed.all():
            k = well_formed.argmin()
            found = self.words.texts[self.starts[k] : self.starts[k] + self.counts[k]]
            advice = "a name may hold spaces only if every line keeps to the fixed columns"
            fail(self.words.lines[self.starts[k]], f"expected {expected}, not {quoted(' '.join(found))} ({advice})")


@dataclass(frozen=True)
class Section:
    """`argument` is what follows the keyword on line `start`, and `lines` come next, with comments made blank."""

    keyword: str
    argument: str
    start: int
    lines: list[str]

    def setting(self) -> str:
        """The word of OBJSENSE or OBJNAME, which may stand beside the keyword or below it."""
        return " ".join([self.argument, *self.lines]).strip()

    def cards(self, split: Callable[[str], list[str]]) -> Cards:
        words: list[str] = []
        ends = [0]
        for line in self.lines:
            words += split(line)
            ends.append(len(words))
        counts = np.diff(ends)
        lines = np.repeat(np.arange(len(counts)) + self.start + 1, counts)
        return Cards(
            Words(np.array(words, object), lines), np.array(ends[:-1], np.intp)[counts > 0], counts[counts > 0]
        )


def sections(text: str) -> list[Section]:
    """A keyword starts in the first column. A line that starts with `*` is a comment, as is what follows a lone `$`."""
    lines = re.sub(r" \$ .*", "", text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
    starts = []
    for k in [k for k, line in enumerate(lines) if line[:1].strip()]:
        first, *rest = lines[k].upper().split()
        if first.startswith("*"):
            lines[k] = ""
        elif first in _WITH_ARGUMENT or not (rest or first in SENSES):
            starts.append(k)  # other lines are data that their writer did not indent
    for k, line in enumerate(lines[: starts[0] if starts else None]):
        if line.strip():
            fail(k + 1, f"an MPS file starts with NAME or ROWS in the first column, not with {quoted(line.strip())}")
    found = []
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        keyword, *rest = lines[start].split(None, 1)
        found.append(Section(keyword.upper(), "".join(rest).strip(), start + 1, lines[start + 1 : end]))
    return found


def splitter(parts: list[Section]) -> Callable[[str], list[str]]:
    """Blanks separate the words, unless the whole file keeps to the fixed columns and some name has a space."""
    data = [section for section in parts if section.keyword not in _SETTINGS]
    names = {line[4:12] for section in data for line in section.lines}
    if not any(" " in name.strip() for name in names):
        return str.split
    for section in data:
        layout = _FIXED_ROW if section.keyword == "ROWS" else _FIXED_ENTRY
        if not all(layout.fullmatch(line.rstrip()) for line in section.lines if line.strip()):
            return str.split
    return _fixed_words


def _fixed_words(line: str) -> list[str]:
    return [word for field in _FIELDS if (word := line[field].strip())]
