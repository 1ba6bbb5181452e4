"""A proof for the terminal."""

import re
import textwrap

from symcert.render.notation import MARKS, plain, visible, width
from symcert.render.proof import Block, Equation, Heading, Line, Math, Paragraph, Proof, Step, Table, joined, math

_COLUMNS, _SHORT = 100, 60
"""Characters in a line, and in a formula or a bracket that is never broken."""
_GLUE = "\0"  # stands for the spaces of a short formula while lines are broken; `visible` lets no other through


def text(proof: Proof) -> str:
    blocks = [_underlined(proof.title, "="), *map(_block, proof.blocks)]
    return "\n\n".join(blocks) + "\n"


def words(line: Line) -> str:
    return "".join(plain(span) if isinstance(span, Math) else visible(span) for span in line)


def column_widths(table: Table) -> list[int]:
    return [max(width(words(cell)) for cell in column) for column in zip(table.header, *table.rows)]


def records(table: Table) -> list[Line]:
    """The rows of a table that is too wide for a page, each as a line that can be broken."""
    return [joined((_named(name, cell) for name, cell in zip(table.header, row) if cell), "; ") for row in table.rows]


def _named(name: Line, cell: Line) -> Line:
    match name, cell:
        case (Math() as left,), (Math() as right,):
            return (math(t"{left} = {right}"),)
    return *name, ": ", *cell


def _block(block: Block) -> str:
    match block:
        case Heading():
            return _underlined(block.text, "-" if block.level == 1 else "·")
        case Paragraph():
            return _wrapped((f"{block.lead} ", *block.line) if block.lead else block.line)
        case Equation():
            return _wrapped((block.formula,), f"  ({visible(block.label)}) ".ljust(9) if block.label else " " * 9)
        case Step():
            return _wrapped(block.line, f"[{MARKS[block.status]}] ")
    return _table(block)


def _underlined(title: str, rule: str) -> str:
    return f"{visible(title)}\n{rule * min(width(visible(title)), _COLUMNS)}"


def _wrapped(line: Line, lead: str = "") -> str:
    glued = "".join(_glued(plain(span)) if isinstance(span, Math) else visible(span) for span in line)
    glued = glued.replace(" ∎", f"{_GLUE}∎")
    wrapper = textwrap.TextWrapper(_COLUMNS, lead, " " * len(lead), break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(glued).replace(_GLUE, " ")


def _glued(formula: str) -> str:
    """A short formula stays on one line. A long one breaks before a sign or after a comma, outside short brackets."""
    if len(formula) < _SHORT:
        return formula.replace(" ", _GLUE)
    glued, opened = re.sub("(?<![, ]) (?![ +−=≤≥<>≈])", _GLUE, formula), []
    for k, character in enumerate(formula):
        if character == "(":
            opened.append(k)
        elif character == ")" and opened and k - (start := opened.pop()) < _SHORT:
            glued = glued[:start] + glued[start:k].replace(" ", _GLUE) + glued[k:]
    return glued


def _table(table: Table) -> str:
    widths = column_widths(table)
    if sum(widths) + 2 * len(widths) > _COLUMNS + 20:
        return "\n".join(_wrapped(record, "  - ") for record in records(table))
    rows = [[words(cell) for cell in row] for row in (table.header, *table.rows)]
    rows.insert(1, ["-" * size for size in widths])
    return "\n".join("".join(" " * (2 + size - width(cell)) + cell for cell, size in zip(row, widths)) for row in rows)
