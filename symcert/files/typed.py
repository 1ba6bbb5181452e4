"""YAML as people type it, mended where it has one meaning. Every line keeps its number.

Left alone, YAML takes `{2->1:24/19}` for one key, `[1，2]` for one entry, and `{(2,1): 1}` for two. Only the
punctuation between keys and values is changed: never a comment, quoted text, or a title, notes or source.
"""

import re
from collections.abc import Callable

from symcert.errors import InputError, quoted
from symcert.exact.grammar import AMBIGUOUS_COMMA, COMMA_IN_A_NUMBER

FREE_TEXT = ("title", "notes", "source")
_ASCII = str.maketrans("，、：［］【】｛｝（）\u00a0\u3000", ",,:[][]{}()  ")
_CLOSING = {"[": "]", "{": "}", "(": ")"}

_FENCED = re.compile(r"\A(\s*)(```+|~~~+)[ \w]*(\r?\n.*\n)\2\s*\Z", re.DOTALL)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'|“[^“”"\\\n]*+”""", re.DOTALL)
_INDENT, _DASHES, _SPACES = re.compile(" *+"), re.compile("(?:- +)*+"), re.compile("[ \t]*+")
_PAIR = re.compile(r"[(\[] *+([0-9]++) *+, *+([0-9]++) *+[)\]](?= *:)")
"""A key such as (2, 1)."""
_SHORT_KEY = re.compile(r"""(\w++(?: *+(?:->|→|-) *+\w++)?|"[^"\n]*+"|'[^'\n]*+'|“[^”\n]*+”) *+:""")
"""A word, a pair such as 2->1 or quoted text, before a colon that may lack its space."""
_ANY_KEY = re.compile(r"""([^\s#"'\[{][^#\n]*?):(?=\s|\Z)""")
"""Whatever YAML itself takes for a key."""
_ANOTHER_COLON = re.compile(r"""[^\s,\[{"':]*+:\s""")
"""The rest of a key that holds a colon, as `r:1` does."""
_OVER_ONE_DENOMINATOR = re.compile(r"\[([^][#\n]*+)\](?= */)")
"""The list of [24, 20]/19."""
_BLANKS = re.compile(r"(?:\s|(?<=\s)#.*)*+")
_NUMERALS = re.compile(r"(?:[-0-9./>\s]*+(?::\s[-0-9./\s]++|\[[-0-9./,\s]*+\])?,)++", re.ASCII)
"""A run of entries that need no mending, each with its comma."""
_WITH_COMMAS = r"-?[0-9]++(?:(?:,[0-9]{3})++(?:\.[0-9]++)?(?![0-9])|,[0-9]++)?"
"""A number that may have commas between its thousands, or a decimal comma."""
_SPACED_LIST = re.compile(rf"\[ *+({_WITH_COMMAS}(?:, ++{_WITH_COMMAS})++) *+\]")
_RELATION = re.compile("[<=≤≥≠⩽⩾]|(?<!-)>")
_PUNCTUATION = re.compile(r"[][{}(),]|:\s|\s#")


class _UnmendableError(Exception):
    """The rest must stay as it is: its brackets do not match, which YAML will report, or they hold free text."""


def mended(text: str) -> str:
    """The text that YAML reads as this one was meant.

    >>> mended("heights:[1，2]\\nmultipliers: {(2,1):1/3}")
    'heights: [1,2]\\nmultipliers: {2->1: 1/3}'
    """
    text = unfenced(re.sub("\r\n?", "\n", text))
    if "\n\t" in text:
        text = "".join(map(_without_tabs, re.split(r"(?<=\n)(?=[^\s#])", text)))
    return _Mender(text).document()


def unfenced(text: str) -> str:
    """A text without the lines of backquotes that Markdown puts round it."""
    return found[1] + found[3] if (found := _FENCED.match(text)) else text


def _without_tabs(section: str) -> str:
    """A top-level key and all under it. Beside spaces a tab has no one width, unless there is only one level."""
    if widths := set(re.findall(r"\n( +)[^\s#]", section)):
        nested = len(widths) > 1 or re.search(r"\n\t\s|\n\s.*: *(\n|#)|: *[|>]", section)
        return section if nested else section.replace("\n\t", "\n" + widths.pop())
    tabs = r"\n\t" if re.match(r".*: *[|>]", section) else r"\n\t+"  # in a block of text, only the first indents
    return re.sub(tabs, lambda found: found[0].replace("\t", "    "), section)


class _Mender:
    """One pass over `text`. `plain` is the same text, place for place, with ASCII punctuation."""

    def __init__(self, text: str) -> None:
        self.text, self.plain = text, text.translate(_ASCII)
        self.place = 0
        self.pieces: list[str] = []

    def document(self) -> str:
        try:
            while self.place < len(self.text):
                self._line()
        except _UnmendableError:
            self._copy(len(self.text))
        return "".join(self.pieces)

    def _copy(self, end: int) -> None:
        self._write(self.text[self.place : end], end)

    def _write(self, piece: str, end: int) -> None:
        self.pieces.append(piece)
        self.place = end

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.plain, self.place)

    def _take(self, pattern: re.Pattern[str]) -> str:
        """Pass over whatever matches, and write it with ASCII punctuation."""
        taken = found[0] if (found := self._match(pattern)) else ""
        self._write(taken, self.place + len(taken))
        return taken

    def _next(self) -> str:
        return self.plain[self.place : self.place + 1]

    def _line(self) -> None:
        """A line, and all the further lines of a value that starts on it."""
        indent, dashes = self._take(_INDENT), self._take(_DASHES)
        key = self._key(in_a_list=bool(dashes))
        self._take(_SPACES)
        free = key in FREE_TEXT and not indent + dashes
        is_scalar = self._next() not in ("", "\n", "#", "[", "{")
        if in_quotes := _QUOTED.match(self.text, self.place):
            self._copy(in_quotes.end())
        elif key is not None and not free and (shared := self._match(_OVER_ONE_DENOMINATOR)):
            self._write(f"({shared[1]})", shared.end())
        elif not free and self._next() in ("[", "{"):
            self._collection()
        self._copy_line()
        if free:
            self._copy_lines_while(lambda line: line[0] in " -#\n")
        elif is_scalar and (key is not None or dashes):
            deeper = " " * (len(indent if key is None else indent + dashes) + 1)
            self._copy_lines_while(lambda line: line.startswith(deeper) or line.isspace())

    def _line_number(self) -> int:
        return self.text.count("\n", 0, self.place) + 1

    def _end_of_line(self) -> int:
        return self.text.find("\n", self.place) + 1 or len(self.text)

    def _copy_line(self) -> None:
        self._copy(self._end_of_line())

    def _copy_lines_while(self, belongs: Callable[[str], bool]) -> None:
        while self.place < len(self.text) and belongs(self.text[self.place : self._end_of_line()]):
            self._copy_line()

    def _key(self, in_a_list: bool = False, in_brackets: bool = False) -> str | None:
        """Take a key and its colon, if they come next. In a list, `10:30` is no key, but `assume:[` starts with one."""
        if pair := self._match(_PAIR):
            self._write(f"{pair[1]}->{pair[2]}", self.plain.index(":", pair.end()))
            return self._colon(pair[0])
        if (short := self._match(_SHORT_KEY)) and not _ANOTHER_COLON.match(self.plain, short.end()):
            proper = self.text[short.end() - 1 : short.end() + 1] in (": ", ":\n", ":")
            if proper or not in_a_list or self.plain[short.end() : short.end() + 2].lstrip()[:1] in ("[", "{"):
                written = self.text[self.place : short.end() - 1]
                self._write(re.sub("[“”]", '"', written) if written[0] == "“" else written, short.end() - 1)
                return self._colon(short[1].strip("\"'“”"))
        if not in_brackets and (key := _ANY_KEY.match(self.text, self.place)):
            self._copy(key.end())
            return key[1]
        return None

    def _colon(self, key: str) -> str:
        self._write(":" if self.plain[self.place + 1 : self.place + 2].isspace() else ": ", self.place + 1)
        return key

    def _collection(self) -> None:
        """A list in [ ] or a mapping in { }, with all that is inside it."""
        opened: list[str] = []
        starts_entry = False
        while True:
            if starts_entry and (numerals := _NUMERALS.match(self.text, self.place)):  # the bulk of a large file
                self._copy(numerals.end())
            self._take(_BLANKS)
            if starts_entry and opened[-1] == "{" and (key := self._key(in_brackets=True)) is not None:
                if key in ("title", "notes") and len(opened) == 1:
                    raise _UnmendableError
                starts_entry = False
                continue
            sign = self._next()
            if sign in ("[", "{"):
                self._refuse_commas_in_numbers()
                opened.append(sign)
            elif sign in ("]", "}", "") and sign != _CLOSING[opened.pop()]:
                raise _UnmendableError
            starts_entry = sign in ("[", "{", ",")
            if sign in "[]{},:":
                self._write(sign, self.place + 1)
            elif in_quotes := _QUOTED.match(self.text, self.place):
                self._write(f'"{in_quotes[0][1:-1]}"' if sign == "“" else in_quotes[0], in_quotes.end())
            else:
                self._entry(in_a_list=opened[-1] == "[")
            if not opened:
                return

    def _refuse_commas_in_numbers(self) -> None:
        """`[0,5, 1,5]` and `[1,000, 2]` are likely two numbers. One missing space, as in `[1,2, 3]`, is only a slip."""
        if found := self._match(_SPACED_LIST):
            joined = [number for number in re.split(", +", found[1]) if "," in number]
            if len(joined) > 1 or (joined and re.search(",0[0-9]", joined[0])):
                line = self._line_number()
                advice = "write a number with a decimal point and no commas, or put a space after each comma"
                raise InputError(f"{quoted(joined[0])} could be one number or several; {advice}", source=f":{line}")

    def _entry(self, in_a_list: bool) -> None:
        """Unquoted text between commas. Its own brackets, as in `heights[1]` or `max(a, b)`, get it quotes."""
        depth, needs_quotes = 0, False
        for found in _PUNCTUATION.finditer(self.plain, self.place):
            if found[0] in _CLOSING:
                depth += 1
            elif depth and found[0] in _CLOSING.values():
                depth -= 1
            elif not depth and found[0] != ")":
                break
            needs_quotes = needs_quotes or found[0] not in "()"
        else:
            raise _UnmendableError
        written = self.text[self.place : found.start()].rstrip()
        end = self.place + max(len(written), 1)
        if COMMA_IN_A_NUMBER.match(self.text, end) and _RELATION.search(written):
            raise InputError(AMBIGUOUS_COMMA, source=f":{self._line_number()}")
        if not needs_quotes:
            self._copy(end)
        elif in_a_list and (point := re.fullmatch(r"\(([^][(){}]*)\)", self.plain[self.place : end])):
            self._write(f"[{point[1]}]", end)
        else:
            self._write("'" + written.replace("'", "''") + "'", end)
