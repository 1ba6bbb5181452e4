"""The problem that a command's options pose about a table."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

import symcert
from symcert.cli import tables
from symcert.cli.options import not_negative
from symcert.errors import InputError, unknown

if TYPE_CHECKING:
    from symcert.files.tables import Table
    from symcert.model.certificate import Certificate


def posed(path: str, shape: str, given: dict[str, Any]) -> tuple[Table, Certificate]:
    """The table, and its problem in a certificate that records the source and has no solution yet."""
    from symcert.files import roles

    columns = roles.columns_among(given)
    audited = {"fitted": given["fitted"]} if given.get("fitted") else {}
    table = tables.read(path, [*roles.all_names(columns), *audited.values()], given)
    for role in (role for role in roles.ROLES if role not in columns):
        if (number := given.get(role)) and number in table.sheet.header:
            advice = f"rename the column, or write {number}/1"
            raise InputError(f"{number} is both a number and a column; {advice}", _option(role))
    kind: Any = {"density": symcert.Density, "isotonic": symcert.Isotonic}.get(shape, symcert.Regression)
    keywords = _keywords(kind, given) | _settings(shape, given)
    keywords |= {role: table[names] for role, names in columns.items()}
    with table.located(columns):
        try:
            problem = kind(**keywords)
        except InputError as error:
            _in_options(error, shape, given, columns)
            raise
    source = {"table": os.path.basename(path), "columns": columns, **audited, **tables.recorded(table, given)}
    return table, symcert.Certificate(problem, source=source)


def _keywords(kind: Any, given: dict[str, Any]) -> dict[str, Any]:
    """The options that are named as the problem's keywords are. One that only another kind has is refused."""
    from symcert.model.kinds import KINDS

    stated = {key: item for key, item in given.items() if item not in (None, [])}
    for key in stated:
        if key not in kind.keywords() and any(key in other.keywords() for other in KINDS.values()):
            raise InputError(f"it does not apply to {kind.kind} fits", _option(key))
    return {key: item for key, item in stated.items() if key in kind.keywords()}


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _in_options(error: InputError, shape: str, given: dict[str, Any], columns: Any) -> None:
    """Word an error about a keyword as one about its option."""
    key = error.path[0] if error.path else None
    if shape == "density" and key == "x" and len(error.path) == 2:  # all that an x can do wrong
        where = "starts with --origin, below" if given["direction"] == "decreasing" else "ends with --end, above"
        error.message += f". Say where the density {where} every observation"
    elif key in given and key not in columns:
        error.path = (_option(key),)


def _settings(shape: str, given: dict[str, Any]) -> dict[str, Any]:
    """The keywords for the shape, which no one option gives."""
    if shape == "density":
        return {"shape": given["direction"]}
    rising, falling = (_chosen(given["x"], given.get(key, []), f"--{key}") for key in ("increasing", "decreasing"))
    if any(up and down for up, down in zip(rising, falling)):
        raise InputError("an input is named in both --increasing and --decreasing")
    limit = not_negative(given.get("lipschitz"), "--lipschitz")
    if shape == "isotonic":
        if limit is not None:
            raise InputError("an isotonic fit has no slopes to bound", "--lipschitz")
        return {"directions": ["decreasing" if down else "increasing" for down in falling]}
    least = None if limit is None else -limit
    slope_min = [0 if up else least for up in rising]
    slope_max = [0 if down else limit for down in falling]
    return {"shape": shape, "slope_min": slope_min, "slope_max": slope_max}


def _chosen(inputs: list[str], named: list[str], flag: str) -> list[bool]:
    """For each input, whether an option names it."""
    from symcert.files.headers import folded

    chosen = set()
    for name in named:
        if not (same := [x for x in inputs if x == name] or [x for x in inputs if folded(x) == folded(name)]):
            raise InputError(unknown("input", name, inputs), flag)
        chosen.add(same[0])
    return [name in chosen for name in inputs]
