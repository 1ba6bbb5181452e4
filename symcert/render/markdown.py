"""A proof in GitHub's Markdown. Formulas go in its code-quoted forms, which Markdown itself leaves alone."""

import re

from symcert.render.notation import MARKS, tex, visible
from symcert.render.proof import Block, Equation, Heading, Line, Math, Paragraph, Proof, Step


def markdown(proof: Proof) -> str:
    return "\n\n".join([f"# {escaped(proof.title)}", *map(_block, proof.blocks)]) + "\n"


def escaped(text: str) -> str:
    """GitHub looks for formulas after it has undone backslashes, so a dollar sign needs an element of its own."""
    marked = re.sub(r"[\\`*_\[\]<>|&#~@$]|:(?=\S)|(?<=www)\.", r"\\\g<0>", visible(text))
    return marked.replace(r"\$", r"<span>\$</span>")


def _line(line: Line) -> str:
    return "".join(f"$`{tex(span, inline=True)}`$" if isinstance(span, Math) else escaped(span) for span in line)


def _equation(equation: Equation) -> str:
    """In MathJax's text no escape works in every version, so a label with signs in it stands above the formula."""
    formula, label = tex(equation.formula), equation.label
    if re.search(r"[^\w ′'.-]", label):
        return f"({escaped(label)})\n\n```math\n{formula}\n```"
    if label:  # not \tag, which some browsers stack vertically on GitHub
        formula += r" \qquad " + r"\_".join(rf"\text{{{part}}}" for part in f"({label})".split("_"))
    return f"```math\n{formula}\n```"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * (block.level + 1)} {escaped(block.text)}"
        case Paragraph():
            return f"**{escaped(block.lead)}** {_line(block.line)}" if block.lead else _line(block.line)
        case Equation():
            return _equation(block)
        case Step():
            return f"**\\[{MARKS[block.status]}\\]** {_line(block.line)}"
    rows = [[_line(cell) for cell in row] for row in (block.header, *block.rows)]
    rows.insert(1, ["--:"] * len(block.header))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
