"""A table's own rows, written again with the fit beside them."""

import csv
import io
import math
import re
from collections.abc import Mapping

from symcert.exact.column import Array, Column
from symcert.files import disk
from symcert.files.saving import as_texts
from symcert.files.tables import Table

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[-+][0-9., ]*([eE][-+]?[0-9]+|/[0-9]+)?\s*")


def write_fitted(path: disk.FileName, table: Table, floats: Mapping[str, Array], exact: Column) -> None:
    """Every row in its order, dropped ones too, with some columns of floats, and the first of them `exact` too."""
    sheet = table.sheet
    has_commas = sheet.separator and (table.decimal_comma or set(table.notation.shown) == {","})
    mark = "," if has_commas else "."
    added = {name: [_cell(value, mark) for value in part.tolist()] for name, part in floats.items()}
    added[f"{next(iter(floats))}_exact"] = as_texts(exact)
    results, blanks = dict(zip(table.kept, zip(*added.values()))), [""] * len(added)
    width = max(map(len, [sheet.header, *sheet.rows]))

    def copied(row: list[str]) -> list[str]:
        return [*map(_inert, row), *[""] * (width - len(row))]

    out = io.StringIO()
    separator = "\t" if disk.suffix(path) == ".tsv" else sheet.separator.strip() or ","
    writer = csv.writer(out, delimiter=separator, lineterminator="\n")
    writer.writerow([*copied(sheet.header), *_new_names(list(added), sheet.header)])
    writer.writerows([*copied(row), *results.get(k, blanks)] for k, row in enumerate(sheet.rows))
    disk.write(path, out.getvalue())


def _new_names(wanted: list[str], taken: list[str]) -> list[str]:
    """The names wanted, all with _2, _3 and so on if the table already has one of them."""
    names, number = wanted, 1
    while any(name in taken for name in names):
        number += 1
        names = [f"{name}_{number}" for name in wanted]
    return names


def _cell(value: float, mark: str) -> str:
    return "" if math.isnan(value) else repr(value).removesuffix(".0").replace(".", mark)


def _inert(cell: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
