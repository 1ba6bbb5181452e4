"""The options that name a table's columns, and the problem that they ask for."""

from __future__ import annotations

import csv
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from symcert.cli.console import say
from symcert.errors import InputError, inside, unknown

if TYPE_CHECKING:
    from symcert.files.tables import Table
    from symcert.model.certificate import Certificate


def options(*decorators: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def split_names(text: str) -> list[str]:
    """Names joined by commas. One that holds a comma goes in double quotes, as in CSV."""
    return [name.strip() for name in next(csv.reader([text.replace("，", ",")], skipinitialspace=True)) or [""]]


def _names(_context: object, _option: object, given: tuple[str, ...]) -> list[str]:
    return [name for part in given for name in split_names(part)]


def _columns(flag: str, text: str, required: bool = False) -> Callable[[Any], Any]:
    return click.option(flag, metavar="A,B", multiple=True, required=required, callback=_names, help=text)


X = _columns("--x", "The columns of the inputs.", required=True)
RESPONSE = options(
    click.option("--y", metavar="C", required=True, help="The column of the responses."),
    click.option("--weights", metavar="W", help="The column of the weights."),
)
DECREASING = _columns("--decreasing", "Inputs in which the fit may not rise.")
BOUNDS = options(
    _columns("--increasing", "Inputs in which the fit may not fall."),
    DECREASING,
    click.option("--lipschitz", metavar="L", help="A bound on the size of every partial slope."),
)
FORMAT = options(
    click.option(
        "--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, where 1,234 is ambiguous."
    ),
    click.option("--sheet", metavar="NAME", help="The worksheet of an .xlsx file."),
)
READING = options(click.option("--drop-missing", is_flag=True, help="Leave out rows with a missing cell."), FORMAT)


def posed(path: str, shape: str, given: dict[str, Any]) -> tuple[Table, Certificate]:
    """The table, and its problem in a certificate that records the source and has no solution yet."""
    import symcert
    from symcert.errors import counted

    columns = {key: given[key] for key in ("x", "y", "weights", "counts") if given.get(key) is not None}
    names = [*given["x"], *(name for key, name in columns.items() if key != "x"), *filter(None, [given.get("fitted")])]
    table = symcert.read_table(path, names, **{key: given[key] for key in ("drop_missing", "decimal", "sheet")})
    kind = {"density": symcert.Density, "isotonic": symcert.Isotonic}.get(shape, symcert.Regression)
    with table.located(columns):
        problem = kind(**{key: table[name] for key, name in columns.items()}, **_settings(shape, given))
    source: dict[str, Any] = {"table": os.path.basename(path), "columns": columns}
    source |= {key: given[key] for key in ("decimal", "sheet", "fitted") if given.get(key)}
    if given["drop_missing"]:
        say(f"dropped {counted(len(table.dropped), 'row').replace(',', '')} with a missing cell")
    return table, symcert.Certificate(problem, source=source | ({"dropped": table.dropped} if table.dropped else {}))


def _settings(shape: str, given: dict[str, Any]) -> dict[str, Any]:
    if shape == "density":
        return {"origin": given["origin"]}
    rising, falling = (_chosen(given["x"], given.get(key, []), f"--{key}") for key in ("increasing", "decreasing"))
    if any(up and down for up, down in zip(rising, falling)):
        raise InputError("an input is named in both --increasing and --decreasing")
    limit = not_negative(given.get("lipschitz"), "--lipschitz")
    if shape == "isotonic":
        if limit is not None:
            raise InputError("an isotonic fit has no slopes to bound", "--lipschitz")
        return {"directions": ["decreasing" if down else "increasing" for down in falling]}
    low = [0 if up else None if limit is None else -limit for up in rising]
    return {"shape": shape, "slope_min": low, "slope_max": [0 if down else limit for down in falling]}


def _chosen(inputs: list[str], named: list[str], flag: str) -> list[bool]:
    from symcert.files.sheets import folded

    chosen = set()
    for name in named:
        if not (same := [x for x in inputs if x == name] or [x for x in inputs if folded(x) == folded(name)]):
            raise InputError(unknown("input", name, inputs), flag)
        chosen.add(same[0])
    return [name in chosen for name in inputs]


def not_negative(given: str | None, flag: str) -> Any:
    from symcert.exact.reading import Reader

    with inside(flag):
        value: Any = None if given is None else Reader().value(given)
        if value is not None and value < 0:
            raise InputError("it must not be negative")
    return value
