"""A theorem: its ranges, definitions and hypotheses, and the steps to show."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from symcert import untrusted
from symcert.errors import InputError, counted, inside, quoted
from symcert.exact.grammar import parse, plain
from symcert.exact.lists import is_list
from symcert.exact.reading import Reader, reading
from symcert.exact.syntax import Call, Name, Number, Power, Product, Sum, Tree, subtrees
from symcert.exact.writing import written
from symcert.model.free_names import refuse_misleading, refuse_product
from symcert.model.keys import require_keys
from symcert.model.standalone import Standalone
from symcert.model.theorems.clauses import statements_in
from symcert.model.theorems.indexed import Translation
from symcert.model.theorems.scope import FUNCTIONS, Scope, require_name
from symcert.model.theorems.terms import Statement, names_in

MOST_LINES = 500
"""Definitions, hypotheses and steps together."""


@dataclass(frozen=True)
class Line:
    """A hypothesis or a step. A chain such as 0 <= t <= 1 gives a line for each link: `NAME_1` and `NAME_2`.

    `path` is its place in the file. Only the search reads `by`. `label` and `says` are for a transcript.
    """

    name: str
    statement: Statement
    path: tuple[str | int, ...]
    label: str
    by: tuple[str, ...] = ()
    says: str = ""


class Theorem(Standalone):
    """A theorem for ranges of every size. Formulas are text, or sympy expressions with `Sum` and `Indexed`.

    `indices` gives each range its letters, of which those in `fixed` are particular members. `define` holds
    abbreviations. Each relation in `assume` and `show` holds for all values of its free indices, and a hypothesis
    may end in `for all t, u`, for real variables of its own. `cites` names results that the author relies on beside
    the steps. Raises InputError for a name with two meanings, and the like.

    >>> Theorem(indices={"points": ["i"]}, assume={"sign": "w[i] > 0"}, show={"total": "sum(i, w[i]) > 0"})
    a theorem with 1 hypothesis and 1 step
    """

    kind = "theorem"

    def __init__(
        self,
        indices: Any = None,
        *,
        show: Any,
        assume: Any = (),
        define: Any = (),
        fixed: Any = (),
        cites: Any = (),
        title: str = "",
        summary: str = "",
        notes: Any = (),
    ) -> None:
        given = {"indices": indices or {}, "fixed": fixed, "define": define, "assume": assume, "show": show}
        fields = Translation().fields(given)
        self.title, self.summary = _words(title, "title"), _words(summary, "summary")
        self.notes = "\n".join(_words(item, "notes") for item in _listed(notes))
        self.cites = tuple(filter(None, (_words(item, "cites") for item in _listed(cites))))
        self.fields = MappingProxyType({key: item for key, item in fields.items() if item})
        self.scope = _scope(fields["indices"], fields["fixed"])
        sections = [fields[key] for key in ("define", "assume", "show")]
        if sum(len(section) for section in sections if isinstance(section, Mapping | list)) > MOST_LINES:
            raise InputError(f"past the limit of {MOST_LINES} definitions, hypotheses and steps")
        self._define(fields["define"])
        self.hypotheses = tuple(self._lines("assume", fields["assume"], "H"))
        self.steps = tuple(self._lines("show", fields["show"], "S"))
        if not self.steps:
            raise InputError("there is nothing to show", "show")
        self._require_plain_names()
        self._require_plain_numbers()
        self._refuse_powers_of_products()
        self._require_local()
        self._require_readable_hints()
        self.scope.closed = True

    def __repr__(self) -> str:
        hypotheses = "1 hypothesis" if len(self.hypotheses) == 1 else f"{len(self.hypotheses) or 'no'} hypotheses"
        return f"a theorem with {hypotheses} and {counted(len(self.steps), 'step')}"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_tree, (self.tree(),)

    def _repr_html_(self) -> str:
        return str(untrusted.ask("theorem_html", self))

    def stated(self) -> list[str]:
        lines = [f"define {written(head)}: {written(body)}" for head, _, body in self.scope.definitions.values()]
        lines += [f"assume {line.name}: {line.statement}" for line in self.hypotheses]
        return lines + [f"show {line.name}: {line.statement}" for line in self.steps]

    def tree(self) -> dict[str, Any]:
        words = {"title": self.title, "summary": self.summary, "notes": self.notes}
        theorem = deepcopy(dict(self.fields)) | ({"cites": list(self.cites)} if self.cites else {})
        return {key: text for key, text in words.items() if text} | {"theorem": theorem}

    def _define(self, given: Any) -> None:
        if given and not isinstance(given, Mapping):
            raise InputError("expected names with what they stand for, as in `L: sum(i, x[i]^2)`", "define")
        for head in given:
            with _at(given[head], "define", head):
                self.scope.define(parse(head), parse(given[head]))
        for head, definition in zip(given, self.scope.definitions.values()):
            with inside("define", head):
                self._refuse_misleading(given[head])
                self.scope.unfolded(definition.body)  # which refuses a definition that uses itself
                self.scope.require_own_arguments(definition)

    def _lines(self, section: str, given: Any, letter: str) -> Iterator[Line]:
        """Relations in a list have the names H1, H2, … or S1, S2, …."""
        items = given.items() if isinstance(given, Mapping) else enumerate(_listed(given))
        for key, item in items:
            name = f"{letter}{key + 1}" if isinstance(key, int) else key
            with inside(section, key):
                keys = ["that", "says", "label"] if section == "assume" else ["that", "by", "says", "label"]
                parts = require_keys(item, keys, ["that"]) if isinstance(item, Mapping) else {"that": item}
                with _at(parts["that"]):
                    links = statements_in(parts["that"], self.scope, is_assumed=section == "assume")
                    self._refuse_misleading(parts["that"])
                label, says = (_words(parts.get(word, ""), word) for word in ("label", "says"))
                by = tuple(_words(hint, "by") for hint in _listed(parts.get("by", ())))
            for k, statement in enumerate(links, 1):
                suffix, remark = f"_{k}" if len(links) > 1 else "", says if k == 1 else ""
                yield Line(name + suffix, statement, (section, key), (label or name) + suffix, by, remark)

    def _refuse_misleading(self, text: str) -> None:
        refuse_misleading(text, declared=[*self.scope.definitions, *self.scope.ranges])

    def _refuse_powers_of_products(self) -> None:
        """`af(x)^2` beside `a` and `f`, and `a(x - h)^2` where nothing else shows `a` to be a function."""
        lines, unknowns = (*self.hypotheses, *self.steps), self.scope.unknowns
        parts = [(line, part) for line in lines for side in line.statement.sides for part in self._parts(side)]
        calls = [part for _, part in parts if isinstance(part, Call)]
        functions = {call.function for call in calls if not _may_be_a_product(call)}
        for line, power in parts:
            match power:
                case Power(Name(name) | Call(name) as base) if name in unknowns:
                    with inside(*line.path):
                        refuse_product(name, [*self.scope.shapes, *FUNCTIONS])
                        if isinstance(base, Call) and name not in functions:
                            advice = "write * for a product, or call the function f, g or h"
                            raise InputError(f"{quoted(written(power))} is ambiguous: {advice}")

    def _parts(self, side: Tree) -> Iterator[Tree]:
        return subtrees(self.scope.unfolded(side))

    def _require_local(self) -> None:
        """A real variable is no other name of the hypotheses, which would seem to bear on it."""
        sides = [self.scope.unfolded(side) for line in self.hypotheses for side in line.statement.sides]
        shared = set[str]().union(*map(names_in, sides))
        for line in self.hypotheses:
            if twice := [variable[1:] for variable in line.statement.reals if variable[1:] in shared]:
                raise InputError(
                    f"{twice[0]} runs over all real numbers here, but the hypotheses also use it outside a `for all`; "
                    "rename one, or put its conditions after `if` on this line",
                    *line.path,
                )

    def _require_readable_hints(self) -> None:
        """So that a slip in a late hint is told at once, and not after the searches for the steps above it."""
        names = {line.name for line in (*self.hypotheses, *self.steps)}
        for line in self.steps:
            for hint in line.by:
                if hint not in names:
                    with _at(hint, *line.path, "by"):
                        parse(hint)

    def _require_plain_names(self) -> None:
        """A line's name and label are printed beside what was checked, so they must not read as a part of that."""
        lines = (*self.hypotheses, *self.steps)
        for k, line in enumerate(lines):
            if re.search("[:<>=]", plain(line.name + line.label)):
                raise InputError("a name or a label cannot hold a colon or a relation", *line.path)
            if any(line.name == other.name or line.label == other.label for other in lines[:k]):
                raise InputError(f"an earlier line is also called {quoted(line.label)}", *line.path)

    def _require_plain_numbers(self) -> None:
        """No number such as 2e-1 might be 2 e − 1."""
        scope, lines = self.scope, (*self.hypotheses, *self.steps)
        arguments = (name for definition in scope.definitions.values() for name in definition.parameters)
        reals = (name[1:] for line in lines for name in line.statement.reals)
        reader = Reader({*scope.shapes, *scope.letters, *scope.ranges, *arguments, *reals})
        for line in lines:
            with inside(*line.path):
                for part in (part for side in line.statement.sides for part in self._parts(side)):
                    if isinstance(part, Number):
                        reader.number(part)


def _may_be_a_product(call: Call) -> bool:
    """As a(x - h) may. Brackets round a lone name would be needless in a product."""
    is_a_letter = len(call.function) == 1 and call.function.lower() not in "fgh"
    return is_a_letter and len(call.arguments) == 1 and isinstance(call.arguments[0], Sum | Product)


def from_tree(root: Any) -> Theorem:
    """From a file, where the author's words may stand at the top or beside the formulas."""
    words = ["title", "summary", "notes"]
    outer = {key: item for key, item in require_keys(root, ["symcert", "theorem", *words]).items() if key in words}
    with inside("theorem"):
        inner = require_keys(
            root["theorem"], ["indices", "fixed", "define", "assume", "show", "cites", *words], ["show"]
        )
        if twice := [key for key in outer if key in inner]:
            raise InputError("this is also given at the top of the file", twice[0])
        return Theorem(**inner, **outer)


@contextmanager
def _at(text: Any, *path: str | int) -> Iterator[None]:
    """Say which formula an error of this block is about, and where it stands."""
    with inside(*path):
        if not isinstance(text, str):
            raise InputError("expected one formula; put quotes round one that starts with a bracket")
        with reading(text):
            yield


def _listed(given: Any) -> list[Any]:
    return list(given) if is_list(given) else [given]


def _words(given: Any, key: str) -> str:
    if not isinstance(given, str):
        raise InputError("expected text", key)
    return given.strip()


def _names(given: Any) -> tuple[str, ...]:
    """From a list, or from text such as `i, j`."""
    names = re.split(r"[,\s]+", plain(given)) if isinstance(given, str) else _listed(given)
    for name in names:
        require_name(name)
    return tuple(names)


def _scope(indices: Any, fixed: Any) -> Scope:
    if not isinstance(indices, Mapping):
        raise InputError("expected each range with its letters, as in {points: [i, j]}", "indices")
    with inside("fixed"):
        particular = _names(fixed)
    ranges: dict[str, tuple[str, ...]] = {}
    taken = set(indices)
    for name, given in indices.items():
        with inside("indices", name):
            require_name(name)
            ranges[name] = _names(given)
            for letter in ranges[name]:
                if letter in taken:
                    raise InputError(f"{letter} is declared twice")
                taken.add(letter)
            if not set(ranges[name]) - set(particular):
                raise InputError("a range needs a letter that is not fixed")
    if stray := [letter for letter in particular if letter not in taken or letter in ranges]:
        raise InputError(f"{stray[0]} is not a letter of a range; declare it in `indices` too", "fixed")
    return Scope(ranges, tuple(dict.fromkeys(particular)))
