"""Where a table starts in a grid of cells: its header, and the first row of data."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from symcert.errors import InputError
from symcert.files.cells import is_missing, is_number, is_text
from symcert.files.grids import Grid

TOP = 50
"""Rows among which the header must stand."""
_YEAR = re.compile(r"\s*(1[5-9]|2[01])[0-9]{2}\s*")
_NO_HEADER = (
    "if there is no header, give --no-header and name the columns 1, 2, …; if this is the header, give --header"
)


def folded(name: str) -> str:
    """A column name without its letter case, stray spaces, and the `# ` that `numpy.savetxt` puts before a header."""
    return " ".join(name.replace("\ufeff", "").split()).casefold().removeprefix("# ")


class Score(NamedTuple):
    """How well a separator or a worksheet shows a table. Earlier fields count first, and more is better."""

    names_found: int
    even_rows_of_several_cells: int
    even_rows: int
    leaves_no_other_separator: bool
    names: int


@dataclass(frozen=True)
class Start:
    """The names of the columns, and the place in the grid of the first row below them.

    `doubt` says why these names may be no header. Of two starts, that with the higher `score` is the likelier.
    """

    names: list[str]
    below: int
    score: Score
    has_numbers: bool
    doubt: str = ""


def find_start(grid: Grid, wanted: set[str], header: bool | None) -> Start | None:
    """None for an empty grid. `header` is what the user said of there being one."""
    top: list[tuple[int, list[str]]] = []
    with suppress(InputError):  # if this grid is still the likeliest, the error comes again
        top.extend(islice(grid.lines(), TOP))
    rows = [row for _, row in top]
    if not any(map(_filled, rows)):
        return None
    if header is False:
        comments = _first_uncommented(rows) if grid.separator else 0
        below, doubt = comments + _first_of_data(rows[comments:]), ""
        names = [str(k + 1) for k in range(len(rows[below]) if grid.separator else max(map(len, rows)))]
    else:
        place = _place_of_header(rows, wanted, header)
        below, names = place + 1, [name.strip() for name in rows[place]]
        doubt = "" if header else _doubt(top, place, wanted)
    body = [(line, row) for line, row in top[below:] if _filled(row)]
    if header is not False and grid.separator and _have_row_names(grid, top[below - 1][0], names, body):
        names = ["", *names]
    elif grid.separator == " " and _is_a_comment(names, body):
        names = names[1:]
    elif header is not False and grid.separator and names:
        doubt = doubt or _doubt_of_row_names(grid.separator, names, body, wanted)
    found = len(wanted & set(map(folded, names)))
    even = sum(len(row) == len(names) for _, row in body)
    fully_split = not any(re.search("[;\t|]", cell) for _, row in body[:1] for cell in row)
    score = Score(found, even if len(names) > 1 else 0, even, fully_split, _filled(names))
    return Start(names, below, score, any(any(map(is_number, row)) for _, row in body), doubt)


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _is_a_comment(names: list[str], body: list[tuple[int, list[str]]]) -> bool:
    """Whether a `#` before the names only marks their line, and names no column. A footer has that mark too.

    A column that is called `#` labels the rows or counts them one by one, so it holds no measurements.
    """
    rows = [row for _, row in body if row[0] != "#"]
    numbers = [row[0] for row in rows if is_number(row[0])]
    has_measurements = bool(numbers) and not (_are_counting(numbers) or _are_counting(numbers, first=0))
    return names[:1] == ["#"] and (has_measurements or all(len(row) < len(names) for row in rows))


def _first_of_data(rows: list[list[str]]) -> int:
    """Titles have no number, and fewer cells than the table."""
    first = next((k for k, row in enumerate(rows) if any(map(is_number, row))), 0)
    return next(k for k, row in enumerate(rows) if k >= first or _filled(row) >= _filled(rows[first]))


def _first_uncommented(rows: list[list[str]]) -> int:
    return next((k for k, row in enumerate(rows) if _filled(row) and not re.match(r"#(\s|$)", row[0])), 0)


def _place_of_header(rows: list[list[str]], wanted: set[str], header: bool | None) -> int:
    """The first row with most of the names wanted. Without any, the fullest row of names, or else the fullest row."""
    found = [len(wanted & set(map(folded, row))) for row in rows]
    if any(found):
        return found.index(max(found))
    last = max((k for k, row in enumerate(rows) if any(map(is_number, row))), default=len(rows))
    places = [k for k, row in enumerate(rows[:last]) if _filled(row) and _are_names(row, rows[k + 1 :])]
    if header and not any(_filled(rows[k]) > 1 for k in places):
        return _first_of_data(rows)
    fullness = [(sum(not is_missing(cell) for cell in row), sum(map(is_text, row)) if places else 0) for row in rows]
    return max(places or range(len(rows)), key=fullness.__getitem__)


def _are_names(row: list[str], below: list[list[str]], places: Sequence[int] | None = None) -> bool:
    """Whether no cell of a row, or none of those in `places`, is a number. A year above other numbers is a name."""
    following = next(filter(_filled, below), [])
    for c in range(len(row)) if places is None else places:
        names_a_year = _YEAR.fullmatch(row[c]) and not any(map(_YEAR.fullmatch, following[c : c + 1]))
        if is_number(row[c]) and not names_a_year:
            return False
    return True


def _doubt(top: list[tuple[int, list[str]]], place: int, wanted: set[str]) -> str:
    """A row of data must not be taken for the header, nor stand above it as if it were a title."""
    rows, (line, row) = [row for _, row in top], top[place]
    asked = [c for c, name in enumerate(row) if folded(name) in wanted]
    asked_in_words = any(is_text(row[c]) for c in asked) and len(asked) == len(wanted)
    if not asked_in_words and not _are_names(row, rows[place + 1 :], asked or None):
        return f"line {line} holds numbers, but the header must name the columns; {_NO_HEADER}"
    first = next((row for row in rows[place + 1 :] if any(map(is_number, row))), [])
    for above, earlier in top[:place]:
        if first and _kinds(earlier) == _kinds(first):
            return f"line {line} would be the header, but line {above} above it looks like data; {_NO_HEADER}"
    return ""


def _kinds(row: list[str]) -> dict[int, bool]:
    """For each cell that is not blank, whether it is a number."""
    return {c: is_number(cell) for c, cell in enumerate(row) if cell.strip()}


def _have_row_names(grid: Grid, header_line: int, names: list[str], body: list[tuple[int, list[str]]]) -> bool:
    """R's `write.table` starts each row with its name, and has nothing above those in the header.

    The extra cell might instead be a last one: blank after a trailing separator, or split off by a decimal comma.
    """
    rows = [row for _, row in body if any(map(is_number, row))]
    labels = [row[0] for row in rows]
    if not rows or any(len(row) != len(names) + 1 for row in rows) or len(set(labels)) < len(labels):
        return False
    # R quotes the header and each row's name, even if that is a number, and it quotes no other number.
    quoted = all(grid.as_typed(line).lstrip().startswith('"') for line in (header_line, body[0][0]))
    if not any(row[-1].strip() for row in rows):
        return quoted and bool(re.search(f"[{grid.separator}][-0-9]", grid.as_typed(body[0][0])))
    if quoted:
        return True
    are_names = _are_counting(labels) or all(map(is_text, labels))
    return are_names and grid.separator != "," and len(names) > 1 and not any(is_text(row[-1]) for row in rows)


def _doubt_of_row_names(separator: str, names: list[str], body: list[tuple[int, list[str]]], wanted: set[str]) -> str:
    """Rows that start with 1, 2, … may be R's, though they can be read without row names too."""
    rows = [row for _, row in body]
    if len(names) == 1:
        rows = [separator.join(row).split(" ") for row in rows]  # as in `1 120`, which may be one number
    elif separator == "," or folded(names[-1]) in wanted or any(row[-1].strip() for row in rows):
        return ""
    if len(rows) < 2 or any(len(row) != len(names) + 1 for row in rows) or not _are_counting([row[0] for row in rows]):
        return ""
    return (
        f"from line {body[0][0]} the rows start with 1, 2, …, which may be their names or their first values; "
        "if they are names, add a cell above them, and if not, take out the spaces or the blank last cells"
    )


def _are_counting(labels: list[str], first: int = 1) -> bool:
    return labels == [str(first + k) for k in range(len(labels))]
