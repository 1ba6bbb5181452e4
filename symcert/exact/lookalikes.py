"""What would read as arithmetic, but was not meant as any: dates and ranges."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from math import gcd
from typing import Any

import numpy as np

from symcert.errors import InputError, quoted

_DAY, _MONTH, _YEAR = "(?:0?[1-9]|[12][0-9]|3[01])", "(?:0?[1-9]|1[0-2])", "(?:19|20)[0-9]{2}"
_DATE = re.compile(
    r"(?:[0-9]{4}([-/.])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2[0-9]{4})(?:[ T][0-9]{1,2}:.*)?"
    rf"|{_DAY}([-/.]){_MONTH}\3[0-9]{{2}}|{_MONTH}([-/.]){_DAY}\4[0-9]{{2}}|[0-9]{{2}}([-/.]){_MONTH}\5{_DAY}"
    rf"|[12][0-9]{{3}}-[01][0-9]|{_YEAR}[-–][0-9]{{2}}|[0-9]{{1,2}}(?::[0-9]{{2}}){{1,2}}"
)
_RANGE = re.compile(r"(-?[0-9]{1,15}(?:\.[0-9]{1,15})?) ?[-–—] ?([0-9]{1,15}(?:\.[0-9]{1,15})?)")
_OF_A_YEAR = re.compile(rf"{_MONTH}[/.]{_YEAR}|{_YEAR}/{_MONTH}|{_YEAR}")
_SEASON = re.compile(rf"({_YEAR})/([0-9]{{2}}|{_YEAR})")
_SHORT_DATE = re.compile("([0-9]{1,2})/([0-9]{1,2})")
_SAVED = ContextVar("saved", default=False)


def mistaken_for(text: str) -> str | None:
    """What a text is by itself, if not a number. Nobody writes −6 as 18-24."""
    if _DATE.fullmatch(text):
        return "a date or a time"
    if (ends := _RANGE.fullmatch(text)) and float(ends[1]) < float(ends[2]):
        return "a range"
    return None


def refuse_dates(given: Any) -> None:
    what = mistaken_for(given.strip()) if isinstance(given, str) else None
    if what or isinstance(given, np.timedelta64 | np.datetime64):
        advice = "such as its middle" if what == "a range" else "such as of days"
        raise InputError(
            f"{quoted(given)} looks like {what or 'a date or a time'}; give a number, {advice}, "
            "or put brackets round arithmetic"
        )


def are_dates(texts: Sequence[str]) -> bool:
    """Whether a whole column is seasons, months or days, each of which might by itself be a fraction.

    >>> are_dates(["2019/20", "2020/21"]), are_dates(["12/23", "1/24"]), are_dates(["19/20", "20/21"])
    (True, True, False)
    """
    if all(_OF_A_YEAR.fullmatch(text.strip()) or _is_season(text.strip()) for text in texts):
        parted = {text.strip() for text in texts if "/" in text}
        round_denominator = {text.partition("/")[2] for text in parted} <= {"2000", "2048"}
        return any(map(_is_padded, texts)) or (len(parted) > 1 and not round_denominator)
    if not all(_SHORT_DATE.fullmatch(text.strip()) for text in texts):
        return False
    parts = [tuple(map(int, text.split("/"))) for text in texts]
    turns_a_year = any(_is_new_year(a, b) or _is_new_year(b, a) for a, b in pairwise(parts))
    return any(map(_is_padded, texts)) or (turns_a_year and max(parts)[0] == 12) or _are_days(parts)


def _are_days(parts: Sequence[tuple[int, ...]]) -> bool:
    """Whether pairs are like 3/15, 3/22, 3/29, 4/5, 4/12: days in calendar order, with the month first or last.

    Fractions would be in lowest terms, or have one denominator.
    """
    if len(set(parts)) < 5 or all(gcd(*pair) == 1 for pair in parts) or len({pair[1] for pair in parts}) == 1:
        return False
    for dates in list(parts), [pair[::-1] for pair in parts]:
        in_calendar = all(1 <= month <= 12 and 1 <= day <= 31 for month, day in dates)
        share_a_month = len({month for month, _ in dates}) < len(set(dates))
        if in_calendar and share_a_month and sorted(dates) in (dates, dates[::-1]):
            return True
    return False


def _is_new_year(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """Whether two pairs of a month and a year are like 12/23 and 1/24."""
    month, year = before
    return month == 12 and after == (1, year + 1)


def _is_season(text: str) -> bool:
    years = _SEASON.fullmatch(text)
    return years is not None and str(int(years[1]) + 1).endswith(years[2])


def _is_padded(text: str) -> bool:
    return bool(re.search("(?:^|/)0[0-9]", text.strip()))


def refuse_date_column(texts: Sequence[str]) -> None:
    if are_dates(texts) and not (_SAVED.get() and all(map(_is_as_saved, texts))):
        k = next(k for k, text in enumerate(texts) if not text.strip().isdigit())
        raise InputError(
            f"{quoted(texts[k])} and the values beside it look like dates; give numbers, such as of months, "
            "or, if they are fractions, multiply both parts of one by 10",
            k,
        )


def _is_as_saved(text: str) -> bool:
    top, _, bottom = text.partition("/")
    return not _is_padded(text) and (not bottom or gcd(int(top), int(bottom)) == 1)


@contextmanager
def as_saved() -> Iterator[None]:
    """In this block, fractions in lowest terms are always fractions, since symcert itself may have written them."""
    token = _SAVED.set(True)
    try:
        yield
    finally:
        _SAVED.reset(token)
