"""The ways in which a file's content may be rows of cells: one for each separator, or for each worksheet."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from symcert.errors import InputError

type Lines = Iterator[tuple[int, list[str]]]
"""Rows of cells, each with the line on which it ends."""


class Grid(Protocol):
    @property
    def separator(self) -> str:
        """Empty for a worksheet."""

    def lines(self) -> Lines: ...

    def hidden(self) -> set[int]:
        """The lines that a spreadsheet does not show."""

    def as_typed(self, line: int) -> str:
        """A line with its quotes, if it has any."""


@dataclass(frozen=True)
class Separated:
    """Text, split at one separator."""

    text: str
    separator: str

    def lines(self) -> Lines:
        source: Iterable[str] = self._source()
        if self.separator == " ":
            source = map(str.strip, source)
        reader = csv.reader(source, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            yield from ((reader.line_num, row) for row in reader)
        except csv.Error as error:
            message = f"cannot split it into cells ({error}); check the quotes"
            raise InputError(message, source=f":{reader.line_num}") from None

    def hidden(self) -> set[int]:
        return set()

    def as_typed(self, line: int) -> str:
        return next(islice(self._source(), line - 1, None)).strip("\r\n")

    def _source(self) -> io.StringIO:
        return io.StringIO(self.text, newline="")
