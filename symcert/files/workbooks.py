"""The worksheets of an .xlsx file, as rows of cells that hold what a spreadsheet would show."""

import io
import re
import warnings
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

from symcert.errors import InputError
from symcert.files import disk
from symcert.files.cells import Stored, Uncalculated
from symcert.files.formats import unread_format
from symcert.files.grids import Lines

DIGITS = 15
"""A spreadsheet shows and compares so many digits. The two more that it stores are noise, as in =0.1+0.2."""
_TRUE = rb"""=["'](1|true)"""


class _Survey(NamedTuple):
    """What openpyxl's quick reader does not tell: the hidden lines, and each line's uncalculated columns."""

    hidden: set[int]
    uncalculated: dict[int, list[int]]


@dataclass(frozen=True)
class Worksheet:
    """`stale` says that a program wrote the workbook and left its formulas for a spreadsheet to calculate."""

    sheet: Any
    archive: zipfile.ZipFile
    stale: bool
    separator = ""

    def lines(self) -> Lines:
        self.sheet.reset_dimensions()  # a wrong recorded size would hide rows
        try:
            for line, values in enumerate(self.sheet.iter_rows(values_only=True), 1):
                row = list(map(_cell, values))
                for column in self._survey.uncalculated.get(line, ()):
                    row[column - 1] = Uncalculated("=?")
                yield line, row
        except Exception as error:  # a damaged workbook raises whatever its XML parser does
            raise InputError(f"cannot read the worksheet {self.sheet.title!r}: {error}") from None

    def hidden(self) -> set[int]:
        return self._survey.hidden

    def as_typed(self, line: int) -> str:
        return ""

    @cached_property
    def _survey(self) -> _Survey:
        """A program stores nothing as a formula's value, or 0, as XlsxWriter does for pandas."""
        hidden: set[int] = set()
        uncalculated: dict[int, list[int]] = {}
        filled: list[Any] = []  # the blocks of cells that array formulas fill: left, top, right and bottom
        xml, line = self.archive.read(self.sheet._worksheet_path), 0
        if not re.search(b"hidden" + _TRUE, xml) and not (self.stale and re.search(rb"[<:]f[ />]", xml)):
            return _Survey(hidden, uncalculated)
        for row in (element for _, element in iterparse(io.BytesIO(xml)) if element.tag.endswith("}row")):
            line, column = int(float(row.get("r", line + 1))), 0
            filled = [block for block in filled if block[3] >= line]
            if row.get("hidden") in ("1", "true"):
                hidden.add(line)
            for cell in row if self.stale else ():
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                if (formula := cell.find("{*}f")) is not None and formula.get("t") == "array":
                    filled.append(range_boundaries(formula.get("ref", "")))
                is_computed = formula is not None or any(a <= column <= c and b <= line <= d for a, b, c, d in filled)
                if is_computed and cell.findtext("{*}v") in (None, "", "0"):
                    uncalculated.setdefault(line, []).append(column)
            row.clear()
        return _Survey(hidden, uncalculated)


def _cell(value: Any) -> str:
    if type(value) is float:
        return Stored(f"{value:.{DIGITS}g}")
    if type(value) is int:
        return Stored(value)
    return "" if value is None else str(value)


def worksheets(data: bytes, wanted: str | None, most: int) -> dict[str, Worksheet]:
    """Every worksheet by its name, or only the one wanted. `most` limits the bytes once they are unpacked."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        if sum(member.file_size for member in archive.infolist()) > most:
            raise ValueError(f"unpacked, it is past the limit of {most // disk.MB} MB")
        books = [name for name in archive.namelist() if re.fullmatch(r"xl/workbook\w*\.xml", name)]
        # Not openpyxl's own `fullCalcOnLoad`, which is True also where the file does not say so.
        stale = any(re.search(b"fullCalcOnLoad" + _TRUE, archive.read(name)) for name in books)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True) if books else None
    except Exception as error:
        raise InputError(f"cannot read it as an .xlsx workbook: {error}") from None
    if book is None:
        raise unread_format("a ZIP archive, or a document other than an .xlsx workbook")
    found = {
        sheet.title: Worksheet(sheet, archive, stale) for sheet in book.worksheets if wanted in (None, sheet.title)
    }
    if not found:
        raise InputError(f"it has no worksheet {wanted!r}, only {', '.join(map(repr, book.sheetnames))}")
    return found
