"""A table file as rows of text: which separator or worksheet it has, and where its header stands."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice

from symcert.errors import InputError
from symcert.files import disk

MOST = 256 * disk.MB
_SEPARATORS = ",;\t| "
_ZIP = b"PK\x03\x04"
_TOP = 50
"""Rows among which the header must stand."""

Lines = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class Sheet:
    """The header, and the rows below it with the line on which each ends. A worksheet has no `separator`."""

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    separator: str


def folded(name: str) -> str:
    """A column name without its letter case and stray spaces."""
    return " ".join(name.replace("\ufeff", "").split()).casefold()


def read_sheet(path: disk.FileName, names: Sequence[str], worksheet: str | None) -> Sheet:
    """The reading of a file whose header best shows the names wanted."""
    data = disk.read(path, MOST)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or protected Excel file; save it as .xlsx or .csv")
    if worksheet is not None and not data.startswith(_ZIP):
        raise InputError("only an .xlsx file has worksheets")
    readings = _worksheets(data, worksheet) if (workbook := data.startswith(_ZIP)) else _separated(data)
    scores = {key: _header(read(), {folded(name) for name in names}) for key, read in readings.items()}
    best = max(scores, key=lambda key: scores[key][0])
    if workbook and len(rivals := [key for key in scores if scores[key][0][0] == len(set(names)) > 0]) > 1:
        raise InputError(f"the worksheets {', '.join(map(repr, rivals))} all have these columns; pick one with --sheet")
    if (place := scores[best][1]) is None:
        raise InputError("the table is empty")
    (_, header), *body = islice(readings[best](), place, None)
    header = [name.strip() for name in header]
    lone = len(header) == 1 and not workbook  # there `""` is how a missing cell is written
    kept = [(line, row) for line, row in body if any(map(str.strip, row)) or (lone and row == [""])]
    return Sheet(header, [row for _, row in kept], [line for line, _ in kept], "" if workbook else best)


def _header(lines: Lines, wanted: set[str]) -> tuple[tuple[int, ...], int | None]:
    """How good a reading is, and which row is its header: the first with most of the names, or else the fullest."""
    top: list[list[str]] = []
    with suppress(InputError):  # if this reading is still the best, the error comes again
        top.extend(row for _, row in islice(lines, _TOP))
    filled = [sum(bool(cell.strip()) for cell in row) for row in top]
    found = [len(wanted & set(map(folded, row))) for row in top]
    if not any(filled):
        return (0,), None
    place = found.index(max(found)) if any(found) else filled.index(max(filled))
    even = sum(len(row) == len(top[place]) for row in top[place + 1 :])
    return (found[place], even * (len(top[place]) > 1), even, filled[place]), place


def _separated(data: bytes) -> dict[str, Callable[[], Lines]]:
    text = disk.decoded(data).rstrip("\x1a")

    def read(separator: str) -> Lines:
        source: Iterable[str] = io.StringIO(text, newline="")
        source = map(str.strip, source) if separator == " " else source
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield from ((reader.line_num, row) for row in reader)
        except csv.Error as error:
            raise InputError(
                f"cannot split it into cells ({error}); check the quotes", source=f":{reader.line_num}"
            ) from None

    return {separator: partial(read, separator) for separator in _SEPARATORS}


def _worksheets(data: bytes, worksheet: str | None) -> dict[str, Callable[[], Lines]]:
    import openpyxl

    def read(name: str) -> Lines:
        book[name].reset_dimensions()  # a wrong recorded size would hide rows
        try:
            for line, row in enumerate(book[name].iter_rows(values_only=True), 1):
                yield line, ["" if cell is None else str(cell) for cell in row]
        except Exception as error:  # a damaged workbook raises whatever its XML parser does
            raise InputError(f"cannot read the worksheet {name!r}: {error}") from None

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST:
                raise ValueError(f"unpacked, it is past the limit of {MOST // disk.MB} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        names = [sheet.title for sheet in book.worksheets if worksheet in (None, sheet.title)]
    except Exception as error:
        raise InputError(f"cannot read it as an .xlsx workbook: {error}") from None
    if not names:
        raise InputError(f"it has no worksheet {worksheet!r}, only {', '.join(map(repr, book.sheetnames))}")
    return {name: partial(read, name) for name in names}
