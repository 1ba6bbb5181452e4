"""Lists as people type them: in round brackets, and with a common factor or denominator."""

import re
from typing import Any

from symcert.exact.grammar import plain

_VECTOR = re.compile(r"(?:(?P<factor>[^,]+?)\s*\*?\s*)??[(\[](?P<entries>.*,.*)[)\]]\s*(?P<below>/[^,]+)?", re.DOTALL)
_LONGEST = 100_000
"""Characters. Nobody types more, and matching takes time that grows faster than the length."""


def untyped(given: Any) -> Any:
    """A list for `(24, 20, 12)/19`, `1/19*(24, 20, 12)` or `1, 2, 3`, and rows for `[(1, 0), (0, 1)]`.

    YAML cuts that last at every comma. Anything else is left as it is, such as `1,5`, which may be one and a half.
    """
    if isinstance(given, list) and given and isinstance(given[0], str) and not _is_balanced(given[0]):
        given = ", ".join(given) if all(isinstance(item, str) for item in given) else given
    if not isinstance(given, str) or len(given) > _LONGEST or not _is_balanced(text := plain(given)):
        return given
    if len(items := _split(text)) > 1:
        return [untyped(item) for item in items] if ", " in text and not _has_decimal_commas(text) else given
    found = _VECTOR.fullmatch(text)
    if not found or not _is_balanced(found["entries"]) or len(items := _split(found["entries"])) == 1:
        return given
    if _has_decimal_commas(found["entries"]):
        return given
    factor, below = found["factor"], found["below"] or ""
    if (factor and not _is_one_term(factor)) or not _is_one_term(below):
        return given
    return [_scaled(untyped(item), "-1" if factor == "-" else factor, below) for item in items]


def _scaled(item: Any, factor: str | None, below: str) -> Any:
    if isinstance(item, list):
        return [_scaled(inner, factor, below) for inner in item]
    if factor:
        return f"({factor})*({item}){below}"
    return f"({item}){below}" if below else item


def _depths(text: str) -> list[int]:
    """How many brackets are open after each character."""
    depths = [0]
    for character in text:
        depths.append(depths[-1] + (character in "([") - (character in ")]"))
    return depths[1:]


def _is_balanced(text: str) -> bool:
    depths = _depths(text) if "(" in text or "[" in text else [-(")" in text)]
    return min(depths) >= 0 and depths[-1] == 0


def _outer_commas(text: str) -> list[int]:
    return [k for k, (character, depth) in enumerate(zip(text, _depths(text))) if character == "," and depth == 0]


def _has_decimal_commas(text: str) -> bool:
    """Whether it is like `1,5, 2,5` or `1,000, 2,000`, where only the commas before a space may part the entries."""
    around = [text[max(k - 1, 0) : k + 2] for k in _outer_commas(text)]
    return any(re.fullmatch(r"\d,\d", one) for one in around) and any(one.endswith(" ") for one in around)


def _split(text: str) -> list[str]:
    cuts = _outer_commas(text)
    return [text[start + 1 : stop].strip() for start, stop in zip([-1, *cuts], [*cuts, len(text)])]


def _is_one_term(text: str) -> bool:
    """Whether it is no sum, and names no function, so that it can only multiply or divide the whole list."""
    outer = "".join(character for character, depth in zip(text, _depths(text)) if depth == 0)
    return _is_balanced(text) and not re.search(r"(?<=.)[-+]|[a-z]{2}$|\^$", outer)
