"""The fixed texts in `templates/`, and names, numbers and lists to fill them with."""

import re
from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import Any

from symcert.errors import InputError, quoted
from symcert.exact.printing import decimal_text

_CHARACTERS = 20_000_000
"""Of the whole source, which long answers can fill even when there are few of them."""
_AT_ONCE = 30
"""Entries of one list. Lean reads a longer one in parts whose type it does not know, which takes it minutes."""
_GREEK = "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|rho|sigma|tau|phi|psi|omega|Delta"
_NO_KEYWORD = re.compile(rf"(?:[A-Za-zα-κμ-ω][0-9]*|log|exp|sqrt|{_GREEK})'*|[A-Za-z]+(?:_[0-9]+)+")


def template(*names: str) -> str:
    """Some fixed texts, one after another."""
    folder = files(__package__) / "templates"
    return "\n".join((folder / f"{name}.lean").read_text(encoding="utf-8") for name in names)


def filled(name: str, /, **parts: Any) -> str:
    return Template(template(name)).substitute({key: term(part) for key, part in parts.items()})


def term(part: Any) -> str:
    """Lean for a number or a nest of lists of numbers. Text is Lean already."""
    if isinstance(part, str | int):
        return str(part)
    return _listed([*map(term, part)], ", ") if isinstance(part, Iterable) else decimal_text(part)


def optional(part: Any) -> str:
    return "none" if part is None else f"some ({term(part)})"


def lines(items: Iterable[Any]) -> str:
    return _listed([f"\n  {term(item)}" for item in items], ",")


def _listed(items: list[str], between: str) -> str:
    if len(items) <= _AT_ONCE:
        return f"[{between.join(items)}]"
    pieces = [_listed(items[start : start + _AT_ONCE], between) for start in range(0, len(items), _AT_ONCE)]
    return f"(List.flatten {_listed(pieces, ', ')})"


def record(parts: Iterable[Any]) -> str:
    return f"⟨{', '.join(map(term, parts))}⟩"


def require_at_most(most: int, size: int, what: str) -> None:
    if size > most:
        raise InputError(f"this is too large for Lean: {what} is {size:,}, and the limit is {most:,}")


def document(about: str, theorem: str, body: str, title: str = "") -> str:
    """A whole file, whose `body` defines a statement under the capitalised name of the theorem, and proves it."""
    require_at_most(_CHARACTERS, len(body), "the number of characters to write")
    heading = f"-- {quoted(title, 200)} (the title is not checked)\n" if title else ""
    return (
        f"{heading}-- Written by symcert, for {about}. Check it with `lean FILE`.\n"
        f"-- Read as far as the definition of `{theorem.title()}`; the theorem `{theorem}` at the end proves it.\n"
        f"{template('opening')}\n{body}\n"
        f"example : {theorem.title()} (R := Rat) := {theorem}\n#print axioms {theorem}\n"
    )


def identifier(name: str) -> str:
    """A name that is known to be no keyword stands as it is. Any other is put in Lean's quotation marks."""
    return name if _NO_KEYWORD.fullmatch(name) else f"«{name}»"
