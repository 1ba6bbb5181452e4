"""Sentences, displays and tables, and the paragraphs that they make."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from string.templatelib import Template

from symcert.errors import counted
from symcert.exact.column import Column
from symcert.exact.grammar import parse_comparisons
from symcert.exact.relations import SYMBOLS, Relation
from symcert.exact.syntax import Comparison, Tree
from symcert.exact.values import Value
from symcert.model.requirement import Place
from symcert.render.proof import (
    Block,
    Equation,
    Filler,
    Line,
    Math,
    Paragraph,
    Reference,
    Table,
    commas,
    listed,
    math,
    say,
    separated,
)
from symcert.render.trees import compared, known

type Passage = Line | Block
"""A line goes on with the paragraph before it."""
type Passages = Iterator[Passage]
type Cells = Column | tuple[Column, ...] | Callable[[int], Line] | None
"""A column of a table: values, vectors, a function of the row, or a part that is left out."""
type Columns = dict[str | Line, Cells]
"""Those of a table, by their headings."""

NEW_PARAGRAPH = Paragraph(())


def opening(lead: str) -> Paragraph:
    """A new paragraph that starts with a word in bold."""
    return Paragraph((), lead)


def paragraphs(passages: Iterable[Passage]) -> list[Block]:
    blocks: list[Block] = []
    for passage in passages:
        if not isinstance(passage, tuple):
            blocks.append(passage)
        elif blocks and isinstance(last := blocks[-1], Paragraph):
            blocks[-1] = replace(last, line=(*last.line, " ", *passage) if last.line else passage)
        else:
            blocks.append(Paragraph(passage))
    return [block for block in blocks if block != NEW_PARAGRAPH]


def display(template: str | Template, label: str = "") -> Equation:
    return Equation(math(template), label)


def cite(label: str) -> Reference:
    return Reference(f"({label})")


def formulas(trees: Iterable[Filler], last: str = "and") -> Line:
    """As in "a, b and c"."""
    return listed((say(t"{tree}") for tree in trees), last)


def quotations(texts: Iterable[str]) -> Line:
    """As in "“a”, “b” and “c”"."""
    return listed((f"“{text}”",) for text in texts)


def equalities(values: Iterable[tuple[Tree, Value]]) -> Line:
    """As in "a = b = 1 and c = 2". Neighbours with the same value stand together."""
    runs = ([*(name for name, _ in run), known(value)] for value, run in groupby(values, lambda pair: pair[1]))
    return formulas(map(chain, runs))


def chain(trees: Sequence[Tree], sign: str = "=") -> Math:
    return separated(trees, f" {sign} ")


def vector(entries: Sequence[Tree]) -> Math:
    """One entry stands alone, and several in brackets."""
    return commas(entries) if len(entries) == 1 else math(t"({commas(entries)})")


def as_written(relation: Relation) -> Comparison:
    return parse_comparisons(relation.written)[0] if relation.written else compared(relation)


def chained(links: Iterable[Comparison]) -> Line:
    """0 < a and a < 1 are 0 < a < 1 again."""
    chains: list[Math] = []
    last = None
    for link in links:
        start = chains.pop() if link.left == last else math(t"{link.left}")
        chains.append(math(t"{start} {SYMBOLS[link.operator]} {link.right}"))
        last = link.right
    return formulas(chains)


def all_of(relations: Iterable[Relation]) -> Line:
    return chained(map(as_written, relations))


def number(k: int) -> Line:
    return (str(k + 1),)


def place_in_words(place: Place) -> str:
    """Such as "point 2, coordinate 1", "2→1", or a name in quotes. It is empty for no place."""
    if place.name:
        return f"“{place}”"
    return f"point {place}" if len(place.points) == 1 else str(place).replace("->", "→")


def table(columns: Columns, count: int, most: int | None = None, noun: str = "row") -> Passages:
    """Columns by their headings. Of `count` rows it has the first `most`, and then says so."""
    present = {heading: cells for heading, cells in columns.items() if cells is not None}
    shown = count if most is None else min(count, most)
    if shown:
        header = tuple(say(heading) if isinstance(heading, str) else heading for heading in present)
        yield Table(header, tuple(tuple(_cell(cells, k) for cells in present.values()) for k in range(shown)))
    if shown < count:
        yield (f"These are the first {shown:,} of {counted(count, noun)}.",)


def _cell(cells: Column | tuple[Column, ...] | Callable[[int], Line], k: int) -> Line:
    if callable(cells):
        return cells(k)
    return (vector([known(column[k]) for column in (cells if isinstance(cells, tuple) else (cells,))]),)
