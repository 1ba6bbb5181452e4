"""A table file as a header and even rows of text, without the titles above it and the notes below."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import itemgetter

from symcert.errors import InputError, counted, quoted, unknown
from symcert.files import disk
from symcert.files.cells import is_number, is_text
from symcert.files.formats import refuse_other_formats
from symcert.files.grids import Grid, Separated
from symcert.files.headers import Start, find_start, folded
from symcert.files.typed import unfenced

MOST = 256 * disk.MB
_SEPARATORS = ",;\t| "
_ZIP = b"PK\x03\x04"
_RULE = re.compile(r"\s*(:?[-=+]+:?)?\s*")
"""A cell of the line that Markdown and databases draw under a header."""
_ERROR = re.compile(r"(?i)#(n/a|[\w/]+[!?])\s*")
"""What a spreadsheet writes for a formula that has no value."""
_HEADING = re.compile(r"(?i)[#*†]+\s|(sources?|notes?|quellen?|fuentes?|fontes?|notas?|.{0,2}来源|.?注)\s*[:：]")


@dataclass(frozen=True)
class Sheet:
    """The header, and the rows below it with the line on which each ends. A worksheet has no `separator`.

    `notes` are the lines of text under the table, and `hidden` the lines that a spreadsheet does not show.
    """

    header: list[str]
    rows: list[list[str]]
    lines: list[int]
    separator: str
    notes: Sequence[int] = ()
    hidden: frozenset[int] = frozenset()

    def column(self, place: int) -> list[str]:
        return list(map(itemgetter(place), self.rows))

    def place(self, name: str) -> int:
        """Which column has this name. Letter case and stray spaces matter only if they tell two apart."""
        places = [c for c, written in enumerate(self.header) if written == name.strip()]
        places = places or [c for c, written in enumerate(self.header) if folded(written) == folded(name)]
        if not places:
            garbled = self.separator and not name.isascii() and not all(map(str.isascii, self.header))
            advice = "; if the names are garbled, give the file's --encoding" if garbled else ""
            if whole := [written for written in self.header if folded(name) in map(folded, written.split(","))]:
                advice = f"""; a name with a comma goes in double quotes: '"{quoted(whole[0])[1:-1]}"'"""
            raise InputError(unknown("column", name, self.header) + advice)
        if len(places) > 1:
            raise InputError(f"the name {quoted(name)} is repeated, in columns {places[0] + 1} and {places[1] + 1}")
        return places[0]

    def error(self, k: int, message: str) -> InputError:
        return InputError(f"line {self.lines[k]} (row {k + 1}), {message}")


def read_sheet(
    path: disk.FileName,
    names: Sequence[str],
    worksheet: str | None,
    encoding: str | None,
    header: bool | None,
    mark: str | None,
) -> Sheet:
    """The reading of a file whose header best shows the names wanted."""
    grids = _grids(disk.read(path, MOST), worksheet, encoding)
    at_commas = grids.get(",")
    if header is False and mark == "," and isinstance(at_commas, Separated) and '"' not in at_commas.as_typed(1):
        del grids[","]  # nothing else would show that 1,5 is one cell
    wanted = set(map(folded, names))
    starts = {key: start for key, grid in grids.items() if (start := find_start(grid, wanted, header))}
    if not starts:
        raise InputError("the table is empty")
    best = max(starts, key=lambda key: (starts[key].has_numbers or bool(wanted), starts[key].score))
    grid, start = grids[best], starts[best]
    if not grid.separator:
        _require_one_worksheet(starts, wanted)
    if start.doubt:
        raise InputError(start.doubt)
    sheet = _without_notes(_body(grid, start))
    _refuse_swallowed_rows(sheet)
    _refuse_comments(sheet, grid)
    _make_even(sheet)
    return sheet


def _grids(data: bytes, worksheet: str | None, encoding: str | None) -> dict[str, Grid]:
    refuse_other_formats(data)
    if data.startswith(_ZIP):
        from symcert.files.workbooks import worksheets

        return {**worksheets(data, worksheet, MOST)}
    if worksheet is not None:
        raise InputError("only an .xlsx file has worksheets")
    text = unfenced(disk.decoded(data, encoding).rstrip("\x1a"))
    return {separator: Separated(text, separator) for separator in _SEPARATORS}


def _require_one_worksheet(starts: Mapping[str, Start], wanted: set[str]) -> None:
    if wanted:
        rivals = [name for name, start in starts.items() if start.score.names_found == len(wanted)]
    else:
        rivals = [name for name, start in starts.items() if start.has_numbers]
    if len(rivals) > 1:
        what = "these columns" if wanted else "tables"
        raise InputError(f"the worksheets {', '.join(map(repr, rivals))} all have {what}; pick one with --sheet")


def _body(grid: Grid, start: Start) -> Sheet:
    """Blank rows are skipped, but in a table of one column `""` is how a missing cell is written."""
    lone = len(start.names) == 1 and grid.separator
    lines, rows = [], []
    for line, row in islice(grid.lines(), start.below, None):
        if "".join(row).strip() or (lone and row == [""]):
            lines.append(line)
            rows.append(row)
    if rows and _is_rule(rows[0]):
        del lines[0], rows[0]
    return Sheet(start.names, rows, lines, grid.separator, hidden=frozenset(grid.hidden()))


def _is_rule(row: list[str]) -> bool:
    """A row of nothing but `-` and `--` is one of missing cells."""
    return all(map(_RULE.fullmatch, row)) and any(":" in cell or len(cell.strip()) > 2 for cell in row)


def _without_notes(sheet: Sheet) -> Sheet:
    """Notes are the last rows, hold no data, and open with a row that is set apart, is short or reads as prose."""
    end = len(sheet.rows)
    while end > 1 and _holds_no_data(sheet, sheet.rows[end - 1]):
        end -= 1
    for k in range(end, len(sheet.rows)):
        text = " ".join(sheet.rows[k]).strip()
        apart = sheet.lines[k] > sheet.lines[k - 1] + 1
        marked = re.search(r"^[#*†(]|[^\W\d] ?[:：]", text)
        short = sheet.separator and len(sheet.rows[k]) < len(sheet.header)
        if apart or marked or short or (len(text.split()) >= 3 and len(sheet.header) > 1):
            return replace(sheet, rows=sheet.rows[:k], lines=sheet.lines[:k], notes=sheet.lines[k:])
    return sheet


def _holds_no_data(sheet: Sheet, row: list[str]) -> bool:
    """A note may have been split at its own commas or spaces, as in `Source: field book, 2024`."""
    if sheet.separator == " " and row[0] == "#" and sheet.rows[0][0] != "#":
        return True
    filled = [cell.strip() for cell in row if cell.strip()]
    if not filled or not is_text(filled[0]) or not re.search(r"[^\W\d]{2}", " ".join(filled)):
        return False
    if _HEADING.match(" ".join(filled)) and not _HEADING.match(" ".join(sheet.rows[0])):
        return True
    return not any(map(is_number, filled)) and (len(filled) == 1 or all(map(is_text, filled)))


def _refuse_comments(sheet: Sheet, grid: Grid) -> None:
    """A row that starts with `#` may have been commented out. `#1 Motors` among names that are words was not."""
    if not sheet.separator:
        return
    firsts = sheet.column(0)
    marked = [k for k, cell in enumerate(firsts) if cell.startswith("#") and not _ERROR.fullmatch(cell)]
    unmarked = next((cell for cell in firsts if not cell.startswith("#")), None)
    if not marked or unmarked is None or grid.as_typed(sheet.lines[marked[0]]).startswith('"'):
        return
    for k in marked:
        after = firsts[k][1:2]
        if not after.isalnum() or after.isalpha() == unmarked[:1].isalpha():
            advice = "delete it if it is a comment, or else put its first cell in quotes"
            raise sheet.error(k, f"this row starts with #, and others do not; {advice}")


def _refuse_swallowed_rows(sheet: Sheet) -> None:
    """Two stray quotes make one cell of all between them. Such a row is the first, or ends after a gap in the lines."""
    lines = sheet.lines
    if not lines or not sheet.separator:
        return
    suspects = [0]
    if lines[-1] - lines[0] >= len(lines):
        suspects += [k for k in range(1, len(lines)) if lines[k] > lines[k - 1] + 1]
    for k in suspects:
        if any(_holds_a_row(sheet, cell) for cell in sheet.rows[k]):
            raise sheet.error(k, "a quoted cell that ends here seems to hold whole rows; check the quotes")


def _holds_a_row(sheet: Sheet, cell: str) -> bool:
    inner = (line.split(sheet.separator) for line in cell.splitlines()[1:])
    return any(len(row) == len(sheet.header) and any(re.match(r" *-?[0-9]", part) for part in row) for row in inner)


def _make_even(sheet: Sheet) -> None:
    """Every row has a cell under each name, and nothing beyond. A worksheet leaves out the empty cells at the end."""
    header = sheet.header
    if set(map(len, sheet.rows)) <= {len(header)}:
        return
    width = max((c for c, name in enumerate(header, 1) if name), default=0)
    for k, row in enumerate(sheet.rows):
        if sheet.separator and (len(row) < width or any(map(str.strip, row[len(header) :]))):
            message = f"this row is ragged: it has {counted(len(row), 'cell')}, and the header {width}"
            if sheet.separator == "," and len(row) > width:
                message += "; a number with a decimal comma needs quotes"
            if k == 0 and len(row) == width + 1:
                message += "; if each row starts with its name, give that column a name in the header"
            raise sheet.error(k, message)
        row += [""] * (len(header) - len(row))
