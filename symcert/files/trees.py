"""YAML and JSON as one tree of mappings, lists and text. No value is converted, repeated or ignored."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import yaml

from symcert.errors import InputError, Key, quoted
from symcert.exact import limits
from symcert.exact.grammar import NAME, plain
from symcert.files.typed import FREE_TEXT, mended, unfenced

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SHARED_RANGE = re.compile(rf"[-0-9./]+ *([<>])=? *({NAME}), (?!\2\b){NAME} *\1=? *[-0-9./]+")
"""Two entries such as `0 <= x, y <= 1`."""
_UNQUOTED = re.compile(r"(?![-0-9./]+ *[<>]=? *[^\W\d])-?[\w(][\w .+*/^()<>=!-]*(?<! )", re.ASCII)
"""What is written without quotes. The first of two such entries is not."""
_LISTS_OF_FORMULAS = ("assume", "claims", "constraints", "domain", "hints")
"""Keys that take a list, or else one formula."""
_TOO_DEEP = f"nesting is past the limit of {limits.NESTING}"
_SLIPS = {
    "^```": "keep only what is between the lines of backquotes",
    "^[^#\"']*[；;]": "separate entries with commas",
    r"^(-|[^#\"']*:) +\|[^|]+\|": "put quotes round a formula that starts with |",
}


@dataclass
class Tree:
    root: Any = None
    lines: dict[tuple[Key, ...], int] = field(default_factory=dict)
    """The line on which each key and each entry of a YAML file stands."""
    doubt: InputError | None = None
    """Why the file, if a person typed it, may mean something else."""

    def note(self, path: tuple[Key, ...], event: Any) -> None:
        self.lines[tuple(map(_bare, path))] = _line(event)

    def line(self, path: tuple[Key, ...]) -> int | None:
        """The line of a path, or of as much of it as exists."""
        path = tuple(_bare(key) for key in path)
        return next((self.lines[path[:n]] for n in range(len(path), 0, -1) if path[:n] in self.lines), None)


def _bare(key: Key) -> Key:
    """An error names the key `2 → 1` as 2->1."""
    return key if isinstance(key, int) or key.isidentifier() else plain(key).replace(" ", "")


def from_json(data: bytes) -> Tree:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            repeated, _ = Counter(key for key, _ in pairs).most_common(1)[0]
            raise InputError(f"the key {quoted(repeated)} is repeated")
        return found

    try:
        data = unfenced(data.decode()).encode() if data.startswith(b"```") else data
        root = json.loads(data, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=mapping)
    except json.JSONDecodeError as error:
        raise _misformed_json(error) from None
    except UnicodeDecodeError:
        raise InputError("this is not Unicode text; save it as UTF-8") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    _require_text(root, ())
    return Tree(root)


def _misformed_json(error: json.JSONDecodeError) -> InputError:
    found = error.doc[error.pos : error.pos + 20].partition("\n")[0]
    where = f"{quoted(found)}, column {error.colno}" if found else "the end of the file"
    return InputError(f"not valid JSON at {where}: {error.msg.lower()}", source=f":{error.lineno}")


def _require_text(node: Any, path: tuple[Key, ...]) -> None:
    """Refuse null, true and false, and nesting that is too deep."""
    if isinstance(node, str):
        return
    if node is None or isinstance(node, bool):
        raise InputError(f"expected a value, not {json.dumps(node)}", *path)
    if len(path) >= limits.NESTING:
        raise InputError(_TOO_DEEP)
    keys, children = (node.keys(), node.values()) if isinstance(node, dict) else (range(len(node)), node)
    if set(map(type, children)) != {str}:  # a long list of numbers needs no loop
        for key, child in zip(keys, children):
            _require_text(child, (*path, key))


def from_yaml(text: str) -> Tree:
    try:
        return _Builder(mended(text)).document()
    except yaml.MarkedYAMLError as error:
        raise _misformed_yaml(error, text) from None
    except yaml.YAMLError:
        raise InputError("this is not text: it has control characters") from None


class _Builder:
    """Builds a tree from the parser's events, since PyYAML's own loaders keep the last of repeated keys."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, Tree()
        self.events: Iterator[Any] = yaml.parse(text, _LOADER)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.splitlines()

    def document(self) -> Tree:
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                first = next(self.events)
                if isinstance(first, yaml.ScalarEvent) and not first.value:
                    continue  # a stray `---`
                if self.tree.root is not None:
                    raise _at(event, "a file holds one certificate, but a second starts here")
                self.tree.root = self._node(first, ())
        return self.tree

    def _node(self, event: Any, path: tuple[Key, ...]) -> Any:
        if event.anchor or event.tag:
            raise _at(event, "anchors (&), aliases (*) and tags (!) are not allowed; write the value out", *path)
        if isinstance(event, yaml.ScalarEvent):
            if not event.value and not event.style:
                advice = slip_in(str(path[-1])) if path else ""
                raise _at(event, advice or "the value is blank", *path)
            return event.value
        if len(path) >= limits.NESTING:
            raise _at(event, _TOO_DEEP)
        return self._list(event, path) if isinstance(event, yaml.SequenceStartEvent) else self._mapping(path)

    def _list(self, start: Any, path: tuple[Key, ...]) -> list[Any]:
        items: list[Any] = []
        has_formulas = start.flow_style and path and path[-1] in (*_LISTS_OF_FORMULAS, "inequality", "show")
        unquoted = ""
        while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
            place = (*path, len(items))
            if not start.flow_style:
                self._refuse_stray_dash(item, place, below=_line(item))
            if not start.flow_style or _line(item) != _line(start):
                self.tree.note(place, item)  # any other entry is on the line of its list
            items.append(self._node(item, place))
            if has_formulas:
                before, unquoted = unquoted, item.value if isinstance(item, yaml.ScalarEvent) and not item.style else ""
                self._doubt_shared_range(item, f"{before}, {unquoted}", path)
        return items

    def _doubt_shared_range(self, event: Any, entries: str, path: tuple[Key, ...]) -> None:
        if _SHARED_RANGE.fullmatch(plain(entries)):
            advice = "put quotes round each if these are two relations, or give each name its own range"
            self.tree.doubt = _at(event, f"{quoted(entries)} is ambiguous: {advice}", *path)

    def _mapping(self, path: tuple[Key, ...]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while not isinstance(item := next(self.events), yaml.MappingEndEvent):
            if not isinstance(key := self._node(item, path), str):
                raise _at(item, "a key must be plain text; write a pair as 2->1", *path)
            if key in found:
                raise _at(item, f"the key {quoted(key)} is repeated", *path)
            place, value = (*path, key), next(self.events)
            if key in _LISTS_OF_FORMULAS:
                self._refuse_stray_dash(value, place, below=_line(item))
            self.tree.note(place, item)
            found[key] = self._node(value, place)
        return found

    def _refuse_stray_dash(self, event: Any, path: tuple[Key, ...], below: int) -> None:
        """A dash that is out of line, or lacks its space, starts no entry: YAML makes it a minus sign of the text.

        This looks at the lines of unquoted text that are `below` that of its own dash or key.
        """
        last = event.end_mark.line + 1
        is_unquoted_text = isinstance(event, yaml.ScalarEvent) and event.value and not event.style
        if not is_unquoted_text or path[0] in FREE_TEXT:
            return
        for number in range(below + 1, last + 1):
            if self.lines[number - 1].lstrip().startswith("-"):
                advice = "for an entry, line it up with the others and put a space after it; for a sign, add quotes"
                message = f"this dash could start an entry or be a minus sign; {advice}"
                raise InputError(message, *path, source=f":{number}")


def slip_in(text: str) -> str:
    """Advice on text that YAML reads otherwise than it was meant."""
    return next((advice for pattern, advice in _SLIPS.items() if re.search(pattern, text.strip()[:1000])), "")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _at(event: Any, message: str, *path: Key) -> InputError:
    return InputError(message, *path, source=f":{_line(event)}")


def _misformed_yaml(error: yaml.MarkedYAMLError, text: str) -> InputError:
    number = error.problem_mark.line if error.problem_mark else 0
    near = text.splitlines()[max(0, number - 1) : number + 1]
    advice = next(filter(None, map(slip_in, reversed(near))), "")
    if any(line.lstrip(" ").startswith("\t") for line in near):
        advice = "indent with spaces or with tabs, not both"
    elif "flow" in (error.context or ""):
        advice = advice or "close each bracket, and put a comma between entries"
    return InputError("; ".join(filter(None, [f"not valid YAML: {error.problem}", advice])), source=f":{number + 1}")


def to_json(node: Any, indent: str = "") -> Iterator[str]:
    """JSON in pieces, with a line for each key of the outer mappings."""
    if not isinstance(node, dict) or not node or len(indent) > 2:
        yield json.dumps(node)
        return
    for k, (key, child) in enumerate(node.items()):
        yield f"{',' if k else '{'}\n{indent}  {json.dumps(key)}: "
        yield from to_json(child, indent + "  ")
    yield f"\n{indent}}}" if indent else "\n}\n"


def to_yaml(root: Any, unquoted: re.Pattern[str] = _UNQUOTED) -> str:
    def node(item: Any) -> yaml.Node:
        if isinstance(item, dict):
            pairs = [(node(key), node(child)) for key, child in item.items()]
            flat = all(isinstance(child, str) for child in item.values())
            return yaml.MappingNode(yaml.BaseDumper.DEFAULT_MAPPING_TAG, pairs, flow_style=flat)
        if isinstance(item, list):
            flat = not any(isinstance(child, dict) for child in item)
            return yaml.SequenceNode(
                yaml.BaseDumper.DEFAULT_SEQUENCE_TAG, [node(child) for child in item], flow_style=flat
            )
        style = None if unquoted.fullmatch(str(item)) else '"'
        return yaml.ScalarNode(yaml.BaseDumper.DEFAULT_SCALAR_TAG, str(item), style=style)

    return str(yaml.serialize(node(root), Dumper=yaml.BaseDumper, allow_unicode=True, width=120))
