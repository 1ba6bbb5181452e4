"""Columns of exact numbers from a CSV, TSV or xlsx table, with the way back to its lines."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from symcert.errors import InputError, counted, inside, quoted
from symcert.exact.column import Column
from symcert.exact.decimals import Decimals
from symcert.exact.lists import as_data
from symcert.exact.reading import Reader
from symcert.files import disk
from symcert.files.cells import MARKS, is_text
from symcert.files.notation import MISSING, Notation, Numbers, holds_numbers
from symcert.files.sheets import Sheet, read_sheet
from symcert.files.summaries import summary_rows
from symcert.model.keys import one_of


@dataclass(frozen=True)
class Table:
    """`table["y"]` is a column, and `table[["a", "b"]]` rows of several. `kept` lists the sheet's rows in use.

    `dropped` are the lines left out for a missing cell, and `skipped` those left out as summaries of other rows.
    """

    path: str
    notation: Notation
    kept: Sequence[int]
    dropped: list[int] = field(default_factory=list)
    skipped: list[int] = field(default_factory=list)
    _read: dict[int, Numbers] = field(default_factory=dict, repr=False, compare=False)

    @property
    def sheet(self) -> Sheet:
        return self.notation.sheet

    @property
    def decimal_comma(self) -> bool:
        """Whether any column so far was read with one."""
        return any(numbers.mark == "," for numbers in self._read.values())

    def __repr__(self) -> str:
        return f"<table {self.path}: {counted(len(self.kept), 'row')} of {', '.join(self.sheet.header)}>"

    def __getitem__(self, names: str | Sequence[str]) -> Decimals:
        wanted = [names] if isinstance(names, str) else names
        columns = tuple(map(self.column, wanted))
        written = tuple(self.sheet.header[self.sheet.place(name)] for name in wanted)
        return Decimals(columns, 1 if isinstance(names, str) else 2, written)

    def column(self, name: str) -> Column:
        with _in_file(self.path):
            numbers = self._numbers(self.sheet.place(name))
            if faulty := self._among_kept(numbers.faults):
                raise self.sheet.error(faulty[0], f"column {quoted(name)}: {numbers.fault(faulty[0])}")
        whole = len(self.kept) == len(numbers.texts)
        texts = numbers.texts if whole else [numbers.texts[k] for k in self.kept]
        with self.located({name: name}), inside(name):
            return as_data(Reader().column(texts))

    def _numbers(self, place: int) -> Numbers:
        if place not in self._read:
            self._read[place] = self.notation.numbers(place)
        return self._read[place]

    def _among_kept(self, rows: Iterable[int]) -> list[int]:
        rows = set(rows)
        return [k for k in self.kept if k in rows] if rows else []

    def _gaps(self, names: Sequence[str]) -> dict[int, str]:
        """The rows in use that lack a cell in one of these columns, in order, each with such a column's name."""
        faults = {name: self._numbers(self.sheet.place(name)).faults for name in names}
        gaps = {k: name for name in reversed(faults) for k, fault in faults[name].items() if fault == MISSING}
        return {k: gaps[k] for k in self._among_kept(gaps)}

    def _kept_without(self, rows: Collection[int]) -> Sequence[int]:
        return [k for k in self.kept if k not in rows] if rows else self.kept

    def _lines(self, rows: Iterable[int]) -> list[int]:
        return [self.sheet.lines[k] for k in rows]

    def complete(self, names: Sequence[str], drop_missing: bool) -> Table:
        """The table with a cell in each of these columns of every row."""
        with _in_file(self.path):
            gaps = self._gaps(names)
            if gaps and not drop_missing:
                k, name = next(iter(gaps.items()))
                advice = f"fill it in, or leave out such rows ({len(gaps):,} in all) with --drop-missing"
                if not self.sheet.separator:
                    advice += ". If it is a formula, have a spreadsheet calculate and save it"
                raise self.sheet.error(k, f"column {quoted(name)}: {MISSING}; {advice}")
            if len(gaps) == len(self.kept):
                raise InputError("every row has a missing cell" if gaps else "there are no rows below the header")
        return replace(self, kept=self._kept_without(gaps), dropped=sorted(self.dropped + self._lines(gaps)))

    def of_data(self, names: Sequence[str], summaries: str | None, drop_missing: bool = False) -> Table:
        """The table without its summary rows, judged by these columns or else by all that hold numbers.

        Such a row is an error unless `summaries` is "keep" or "skip", or it is to be dropped anyway.
        """
        if summaries is not None and one_of(summaries, ("keep", "skip"), "choice for summary rows") == "keep":
            return self
        sheet = self.sheet
        with _in_file(self.path):
            places = {sheet.place(name) for name in names}
            places = places or {c for c in range(len(sheet.header)) if holds_numbers(sheet.column(c))}
            found = summary_rows(sheet, [self._numbers(place).texts for place in sorted(places)])
            if summaries is not None:
                return replace(self, kept=self._kept_without(found), skipped=self._lines(found))
            dropped = self._gaps(names) if found and drop_missing else {}
            if rows := [k for k in found if k not in dropped]:
                raise sheet.error(rows[0], _summary_message(sheet, rows, found[rows[0]]))
        return self

    def remarks(self) -> list[str]:
        """What a user should be told of the rows that were and were not read, apart from those dropped."""
        hidden = [line for k in self.kept if (line := self.sheet.lines[k]) in self.sheet.hidden]
        lines = {
            f"used {counted(len(hidden), 'row')} that the worksheet hides": hidden,
            f"skipped {counted(len(self.skipped), 'summary row')}": self.skipped,
            "skipped the notes under the table": self.sheet.notes,
        }
        return [f"{remark} ({on_lines(numbers)})" for remark, numbers in lines.items() if numbers]

    @contextmanager
    def located(self, columns: Mapping[str, Any]) -> Iterator[None]:
        """Turn the key and row of an error, such as weights[3], into the line and column of the table."""
        try:
            yield
        except InputError as error:
            match error.path:
                case (str(key), int(k)) if key in columns:
                    name = columns[key] if isinstance(columns[key], str) else ",".join(columns[key])
                    with _in_file(self.path):
                        raise self.sheet.error(self.kept[k], f"column {quoted(name)}: {error.message}") from None
            raise


def read_table(
    path: disk.FileName,
    columns: Sequence[str] = (),
    *,
    drop_missing: bool = False,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    summary_rows: str | None = None,
) -> Table:
    """Read a table, or standard input for `-`. Cells are read as text, so decimals stay exact.

    The header is the first row that has the names in `columns`. A cell that is missing from one of those is an
    error, unless `drop_missing`. The other keywords settle what a table leaves open, and an error asks for each:
    `decimal` is "point" or "comma", `summary_rows` is "keep" or "skip", and with `header=False` the columns are
    named "1", "2" and so on. Hidden rows are used and notes under the table are not, each with a warning.
    """
    columns = [columns] if isinstance(columns, str) else list(columns)
    table = open_table(path, columns, decimal=decimal, sheet=sheet, encoding=encoding, header=header)
    for remark in table.remarks():
        warnings.warn(f"{path}: {remark}", stacklevel=2)
    return table.of_data(columns, summary_rows, drop_missing).complete(columns, drop_missing)


def open_table(
    path: disk.FileName,
    columns: Sequence[str] = (),
    *,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    suggested_mark: str | None = None,
) -> Table:
    """A table with all its rows, before any is left out."""
    mark = None if decimal is None else MARKS[one_of(decimal, MARKS, "decimal mark")]
    with _in_file(str(path)):
        found = read_sheet(path, columns, sheet, encoding, header, mark)
    return Table(str(path), Notation(found, mark, suggested_mark), range(len(found.rows)))


def on_lines(lines: Sequence[int], most: int = 10) -> str:
    listed = ", ".join(map(str, lines[:most]))
    if len(lines) > most:
        listed += f" and {len(lines) - most:,} more"
    return f"line {listed}" if len(lines) == 1 else f"lines {listed}"


def _summary_message(sheet: Sheet, rows: list[int], statistic: str) -> str:
    label = next((quoted(cell.strip()) for cell in sheet.rows[rows[0]] if is_text(cell)), "this")
    message = f"{label} looks like a row of {statistic}, not of data"
    if rows[1:]:
        message += f", and there is more of the kind ({on_lines([sheet.lines[k] for k in rows[1:]])})"
    return f"{message}; leave such rows out with --summary-rows skip, or use them with --summary-rows keep"


@contextmanager
def _in_file(path: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.source = path + error.source.removeprefix(path)
        raise
