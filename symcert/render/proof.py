"""A proof as it is printed: words, formulas and tables, and steps that carry the kernel's decisions.

A formula of ours is written once, as it reads in a terminal (`Σ_j λ_ij (x_j − x_i) = 0`), and each format derives its
own. A formula of the user's is kept as its tree.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from string.templatelib import Interpolation, Template
from typing import Any

from symcert.exact.relations import Relation
from symcert.exact.syntax import Comparison, Tree
from symcert.exact.values import Value
from symcert.kernel.verdict import Check, Status, status_of
from symcert.render.trees import compared, known


@dataclass(frozen=True)
class Math:
    pieces: tuple[Piece, ...]


class Reference(str):
    """The label of an equation, as cited in the text: `Reference("(8)")`."""


type Piece = str | Tree | Comparison
type Filler = str | Math | Value | Relation | Tree | Comparison
type Line = tuple[str | Math, ...]
"""A string here is plain text, whoever wrote it: no format reads markup in it."""


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """`lead` is a word that opens it in bold, such as "Proposition."."""

    line: Line
    lead: str = ""


@dataclass(frozen=True)
class Equation:
    formula: Math
    label: str = ""


@dataclass(frozen=True)
class Table:
    header: tuple[Line, ...]
    rows: tuple[tuple[Line, ...], ...]


@dataclass(frozen=True)
class Step:
    """A statement with the kernel's checks of it. Only these decide how it is marked."""

    line: Line
    checks: tuple[Check, ...]

    @property
    def status(self) -> Status:
        return status_of(self.checks)


type Block = Heading | Paragraph | Equation | Table | Step
type Blocks = Iterator[Block]


@dataclass(frozen=True)
class Proof:
    title: str
    blocks: tuple[Block, ...]


def math(template: str | Template) -> Math:
    """A formula in our notation, with the fillers of a template string in their places."""
    (parts,) = _between_dollars(template)
    return _formula(parts)


def _formula(parts: Iterable[Filler]) -> Math:
    return Math(tuple(piece for part in parts for piece in _pieces(part) if piece))


def _pieces(filler: Filler) -> tuple[Piece, ...]:
    if isinstance(filler, Math):
        return filler.pieces
    if isinstance(filler, str | Tree | Comparison):
        return (filler,)
    if isinstance(filler, Relation):
        return (compared(filler),)
    return (known(filler),)


def separated(fillers: Iterable[Filler], separator: str) -> Math:
    parts = [part for filler in fillers for part in (separator, filler)]
    return _formula(parts[1:])


def commas(fillers: Iterable[Filler]) -> Math:
    """Formulas in a row, as in "a, b, c"."""
    return separated(fillers, ", ")


def say(template: str | Template) -> Line:
    """Words, with formulas between dollar signs. A user's text is only ever a filler, which is not read for markup.

    Outside a formula, a filler may also be a whole line.

    >>> name, m = "from $5 to $9", 3000
    >>> say(t"{name} has $m = {m:,}$")
    ('from $5 to $9', ' has ', Math(pieces=('m = ', '3,000')))
    """
    spans: list[str | Math] = []
    for k, parts in enumerate(_between_dollars(template)):
        if k % 2:
            spans.append(_formula(parts))
        else:
            spans += (span for part in parts for span in _as_line(part))
    return tuple(spans)


def _as_line(part: Filler | Line) -> Line:
    if isinstance(part, tuple):
        return part
    return (part if isinstance(part, str) else _formula([part]),)


def _between_dollars(template: str | Template) -> list[list[Any]]:
    """A template's text and fillers in order, cut at each dollar sign of its own text."""
    stretches: list[list[Any]] = []
    current: list[Any] = []
    for part in Template(template) if isinstance(template, str) else template:
        if isinstance(part, Interpolation):
            current.append(format(part.value, part.format_spec) if part.format_spec else part.value)
            continue
        for text in filter(None, re.split(r"(\$)", part)):
            if text == "$":
                stretches.append(current)
                current = []
            else:
                current.append(text)
    return [*stretches, current]


def paragraph(template: str | Template, lead: str = "") -> Paragraph:
    return Paragraph(say(template), lead)


def joined(lines: Iterable[Line], separator: str = ", ") -> Line:
    spans: list[str | Math] = []
    for k, line in enumerate(lines):
        spans += (separator, *line) if k else line
    return tuple(spans)


def listed(lines: Iterable[Line], last: str = "and") -> Line:
    """As in "a, b and c"."""
    *first, final = [*lines] or [()]
    return (*joined(first), f" {last} ", *final) if first else final


def checks_of(blocks: Iterable[Block]) -> tuple[Check, ...]:
    return tuple(dict.fromkeys(check for block in blocks if isinstance(block, Step) for check in block.checks))


def spans(block: Block) -> Line:
    """Everything that a block says."""
    match block:
        case Heading():
            return (block.text,)
        case Equation():
            return (block.formula,)
        case Table():
            return tuple(span for row in (block.header, *block.rows) for cell in row for span in cell)
    return block.line


def with_formulas(block: Block, change: Callable[[Math], Math]) -> Block:
    """The block with each of its formulas changed."""

    def changed(line: Line) -> Line:
        return tuple(change(span) if isinstance(span, Math) else span for span in line)

    match block:
        case Heading():
            return block
        case Equation():
            return replace(block, formula=change(block.formula))
        case Table():
            return Table(tuple(map(changed, block.header)), tuple(tuple(map(changed, row)) for row in block.rows))
    return replace(block, line=changed(block.line))
