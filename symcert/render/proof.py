"""A proof as it is printed: words, formulas and tables, and steps that carry the kernel's decisions.

A formula of ours is written once, as it reads in a terminal (`Σ_j λ_ij (x_j − x_i) = 0`), and each format derives its
own. A formula of the user's is kept as its tree.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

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


def math(template: str, *fillers: Filler) -> Math:
    """A formula, with a filler for each @."""
    first, *rest = template.split("@")
    pieces: list[Piece] = [first]
    for filler, after in zip(fillers, rest, strict=True):
        pieces += [*_pieces(filler), after]
    return Math(tuple(filter(None, pieces)))


def _pieces(filler: Filler) -> tuple[Piece, ...]:
    if isinstance(filler, Math):
        return filler.pieces
    if isinstance(filler, str | Tree | Comparison):
        return (filler,)
    if isinstance(filler, Relation):
        return (compared(filler),)
    return (known(filler),)


def commas(fillers: Sequence[Filler]) -> Math:
    """Formulas in a row, as in "a, b, c"."""
    return math(", ".join("@" * len(fillers)), *fillers)


def say(template: str, *fillers: Filler | Line) -> Line:
    """Words, with formulas between dollar signs and a filler for each @. A user's text is only ever a filler.

    >>> say("@ has $m = @$", "$100 @ 5%", "3")
    ('$100 @ 5%', ' has ', Math(pieces=('m = ', '3')))
    """
    spans: list[str | Math] = []
    left = list(fillers)
    for part in filter(None, re.split(r"(\$[^$]*\$|@)", template)):
        if part.startswith("$"):
            spans.append(math(part[1:-1], *(left.pop(0) for _ in range(part.count("@")))))  # type: ignore[arg-type]
        else:
            filler = left.pop(0) if part == "@" else part
            if isinstance(filler, tuple):
                spans += filler
            else:
                spans.append(filler if isinstance(filler, str) else math("@", filler))
    return tuple(spans)


def paragraph(template: str, *fillers: Filler | Line, lead: str = "") -> Paragraph:
    return Paragraph(say(template, *fillers), lead)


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
