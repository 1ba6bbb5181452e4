"""Certificates that release 0.1.0 saved, whose statements may hold text that is now refused as ambiguous.

That release read each such text in one way, and saved it as typed. Here it is respelled to say just what was read.
A typed file is never respelled, since its writer may have meant the other reading.
"""

import re
from collections.abc import Callable
from typing import Any

from symcert.exact.grammar import NAME, plain
from symcert.files import trees

OPENING = 1 << 20
"""The bytes at the start of a file that are compared with what 0.1.0 would have written."""

_UNQUOTED = re.compile(r"-?[\w(][\w .+*/^()<>=!-]*(?<! )", re.ASCII)
"""What that release wrote without quotes."""
_INDEXED_NAME = rf"{NAME}(?:\[[^][]*\])*"
_DIGITS = r"(?>[0-9]+\.?[0-9]*|\.[0-9]+)"
_NUMBER = rf"{_DIGITS}(?:[eE][-+]?[0-9]+)?+"
_FOR_ALL = r"for (?:all|every)\s"


def migrated(root: dict[str, Any], opening: bytes) -> dict[str, Any] | None:
    """The tree with its statements respelled. None if that changes nothing, or 0.1.0 did not save this certificate."""
    if "problem" not in root:
        return None
    changed = _respelled_at(root, "claims", "hints")
    changed["problem"] = _respelled_at(root["problem"], "assume", "constraints")
    if isinstance(root.get("cases"), list):
        changed["cases"] = [_respelled_at(case, "assume") for case in root["cases"]]
    return changed if changed != root and is_as_saved(root, opening) else None


def is_as_saved(root: dict[str, Any], opening: bytes) -> bool:
    """Whether the file is, to the letter, a certificate as that release writes it. Later releases open otherwise."""
    if "solution" not in root and "cases" not in root:
        return False
    tree = root | {"symcert": 1}
    written = "".join(trees.to_json(tree)) if opening.startswith(b"{") else trees.to_yaml(tree, _UNQUOTED)
    return written.encode(errors="backslashreplace").startswith(opening.replace(b"\r", b""))


def _respelled_at(node: Any, *keys: str) -> Any:
    if not isinstance(node, dict):
        return node
    return {key: _each_respelled(child) if key in keys else child for key, child in node.items()}


def _each_respelled(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: _each_respelled(child) for key, child in node.items()}
    return [_each_respelled(child) for child in node] if isinstance(node, list) else respelled(node)


def respelled(text: str) -> str:
    """A statement of 0.1.0, in a spelling that has only the meaning which that release gave it.

    >>> respelled("0 < a, b < 2e-1"), respelled("t <= 2 t^1/2 -1 <= x[1,2]")
    ('0 < a and b < (2*10^-1)', 't <= 2*t^(1)/2 - 1 <= x[1,2]')
    """
    found = plain(text)
    words = rf"and\b|with\b|{_FOR_ALL}" if re.search(_FOR_ALL, found) else r"and\b"
    found = _changed(found, rf"{_NUMBER}\s*+(?!{words})(?=[^\W\d])", lambda n: f"{n.strip()}*")
    found = _changed(found, rf"{_DIGITS}[eE][-+]?[0-9]+", lambda n: f"({n.lower().replace('e', '*10^')})")
    found = _changed(found, rf",(?!\s{_FOR_ALL})\s*", lambda _: " and ")
    found = _changed(found, r"(?<=[\w)\]}.])\s+-(?=\S)", lambda _: " - ")
    found = re.sub(r"(^|[-+*/^({<>=]|\b(?:and|all|every|with)\s)(?:\s*\+)+", r"\1", found).replace("+-", "+ -")
    found = re.sub(r"(\^|\*\*)\s*-\s+", r"\1-", found)
    found = re.sub(r"(\^|\*\*)\s*[({](-?[0-9]+)[)}](?=\s*(?:\^|\*\*))", r"\1(0 + \2)", found)
    found = re.sub(r"(\^|\*\*)\s*(-?1)(?=\s*/)", r"\1(\2)", found)
    return text if found == plain(text) else found


def _changed(text: str, pattern: str, change: Callable[[str], str]) -> str:
    """Change each match of a pattern that does not start inside a number, a name or its indices."""
    either = rf"({pattern})|{_INDEXED_NAME}|{_NUMBER}"
    return re.sub(either, lambda found: change(found[1]) if found[1] else found[0], text)
