"""The keys of a problem that hold a value for each row, and so can come from the columns of a table."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from symcert.files.cells import is_number


class Takes(Enum):
    ONE_COLUMN = auto()
    SEVERAL_COLUMNS = auto()
    COLUMN_OR_NUMBER = auto()


ROLES = {
    "x": Takes.SEVERAL_COLUMNS,
    "y": Takes.ONE_COLUMN,
    "weights": Takes.ONE_COLUMN,
    "counts": Takes.ONE_COLUMN,
    "covariates": Takes.SEVERAL_COLUMNS,
    "height_min": Takes.COLUMN_OR_NUMBER,
    "height_max": Takes.COLUMN_OR_NUMBER,
}

type Columns = Mapping[str, str | list[str]]
"""For each role, the name of its column or the names of its columns."""


def columns_among(given: Mapping[str, Any]) -> Columns:
    """The roles for which a command's options name columns, and not a number."""
    named = {role: given[role] for role in ROLES if given.get(role) not in (None, [])}
    return {role: name for role, name in named.items() if not _is_a_number_for(role, name)}


def _is_a_number_for(role: str, given: str) -> bool:
    return ROLES[role] is Takes.COLUMN_OR_NUMBER and (is_number(given) or given.lstrip("+-") == "inf")


def listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


def all_names(columns: Columns) -> list[str]:
    return [name for names in columns.values() for name in listed(names)]
