"""A proof in LaTeX, for pdflatex with amsmath."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import groupby
from math import ceil

from symcert.render.formulas import LETTERS
from symcert.render.notation import MARKS, SIGNS, tex, visible
from symcert.render.proof import Equation, Heading, Line, Math, Paragraph, Proof, Reference, Step, Table
from symcert.render.text import column_widths, records

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath}
\usepackage[margin=25mm]{geometry}
\begin{document}
"""
_OPENING = r"""% A transcript from symcert. It needs \usepackage{amsmath}.
% pdflatex has no glyph for most of Unicode, so it prints a code point; other engines get the character.
\providecommand{\symcertchar}[2]{\ifdefined\Umathcode#2\else\mbox{[U+#1]}\allowbreak\fi}
\begingroup\setlength{\parindent}{0pt}\setlength{\parskip}{0.6ex}\sloppy\emergencystretch=8em\allowdisplaybreaks"""

_CHARACTERS = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "–": r"\textendash{}",
    "—": r"\textemdash{}",
    '"': r"\texttt{\char34}",
    "‘": "`{}",
    "’": "'{}",
    "“": "``",
    "”": r"\textquotedblright{}",
    "²": r"\textsuperscript{2}",
    "′": "$'$",
}
"""The TeX for each character of plain text that TeX would not print as itself."""
_CHARACTERS |= {c: "\\" + c for c in "#$%&_{}"} | {c: f"{{{c}}}" for c in "[]*"}
_CHARACTERS |= {c: rf"\ensuremath{{{code.strip()}}}" for c, code in (LETTERS | SIGNS).items()}
_CHARACTERS |= {c: rf"\{name}{{}}" for c, name in zip("ßæÆøØłŁ", ["ss", "ae", "AE", "o", "O", "l", "L"])}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"))
_TABLE_WIDTH, _TABLE_ROWS, _EQUATION_WIDTH = 92, 30, 62
"""About what fits on a page: characters across a table, rows down it, and characters across a display."""
_BRACKET, _RELATION = 25, 15
"""In characters of imbalance: the cost of breaking a display inside a bracket, and the gain at its = or ≤."""


def latex(proof: Proof, prefix: str, fragment: bool = False) -> str:
    """Each numbered equation has the label `prefix:number`."""
    labels = dict.fromkeys(block.label for block in proof.blocks if isinstance(block, Equation) and block.label)
    keys: dict[str, str] = {}
    for label in labels:
        key = re.sub(r"[^A-Za-z0-9:'-]", "-", f"{prefix}:{label}")
        keys[label] = f"{key}:{len(keys)}" if key in keys.values() else key
    unused = dict(keys)
    body = f"{_OPENING}\n\n\\section*{{{escaped(proof.title)}}}"
    for _, run in groupby(proof.blocks, type):
        blocks = list(run)
        if equations := [block for block in blocks if isinstance(block, Equation)]:
            body += "\n" + _displays(equations, unused)  # they go on with the paragraph before them
        body += "".join("\n\n" + _block(block, keys) for block in blocks if not isinstance(block, Equation))
    body += "\n\n\\endgroup\n"
    return body if fragment else f"{_PREAMBLE}{body}\\end{{document}}\n"


def escaped(text: str) -> str:
    return re.sub(r"([-,'])(?=\1)", r"\1{}", "".join(map(_character, visible(text))))  # no ligatures


def _character(c: str) -> str:
    if c in _CHARACTERS or c.isascii():
        return _CHARACTERS.get(c, c)
    if (parts := re.fullmatch("([A-Za-z])(.)", unicodedata.normalize("NFD", c))) and parts[2] in _ACCENTS:
        return f"\\{_ACCENTS[parts[2]]}{{{parts[1]}}}"
    return rf"\symcertchar{{{ord(c):04X}}}{{{c}}}"


def _formula(formula: Math, inline: bool = False) -> str:
    return "".join(c if c.isascii() else rf"\text{{{_character(c)}}}" for c in tex(formula, inline))


def _line(line: Line, keys: Mapping[str, str] | None = None) -> str:
    return "".join(_span(span, keys or {}) for span in line)


def _span(span: str | Math, keys: Mapping[str, str]) -> str:
    if isinstance(span, Math):
        return f"${_formula(span, inline=True)}$"
    if isinstance(span, Reference) and span[1:-1] in keys:
        return rf"\eqref{{{keys[span[1:-1]]}}}"
    return escaped(span)


def _block(block: Heading | Paragraph | Step | Table, keys: Mapping[str, str]) -> str:
    match block:
        case Heading():
            return rf"\{'sub' * block.level}section*{{{escaped(block.text)}}}"
        case Paragraph():
            lead = rf"\textbf{{{escaped(block.lead)}}} " if block.lead else ""
            return lead + _line(block.line, keys)
        case Step():
            return rf"\hangindent=2em \textbf{{[{MARKS[block.status]}]}} {_line(block.line, keys)}"
    return _table(block)


def _displays(equations: list[Equation], keys: dict[str, str]) -> str:
    """Equations that follow each other. An equation may be stated twice, so each takes its key out of `keys`."""
    lines = []
    for equation in equations:
        lines += _broken(_formula(equation.formula), max(_EQUATION_WIDTH - len(equation.label), _EQUATION_WIDTH // 3))
        if equation.label:
            lines[-1] += rf" \tag{{{escaped(equation.label)}}}"
        if key := keys.pop(equation.label, ""):
            lines[-1] += rf"\label{{{key}}}"
    kind = "gather*" if len(equations) > 1 else "multline*" if len(lines) > 1 else "equation*"
    return "\n".join([rf"\begin{{{kind}}}", " \\\\\n".join(lines), rf"\end{{{kind}}}"])


def _broken(body: str, most: int) -> list[str]:
    """A formula in lines of about `most` characters or fewer, broken at signs within the fewest brackets."""
    if (size := _size(body)) <= most:
        return [body]
    signs = (found.start() for found in re.finditer(r" (?:[-+=<>]|\\[lgn]e) |\\quad", body))
    cuts = [k for k in signs if k and not _depth(body[:k], "{", "}") and not _depth(body[:k], r"\left", r"\right")]
    if not cuts:
        return [body]
    share = size / ceil(size / most)

    def badness(k: int) -> float:
        is_relation = body[k + 1] not in "+-"
        return abs(_size(body[:k]) - share) + _BRACKET * _depth(body[:k], "(", ")") - _RELATION * is_relation

    cut = min(cuts, key=badness)
    return [*_broken(body[:cut], most), *_broken(body[cut:], most)]


def _depth(body: str, opening: str, closing: str) -> int:
    return body.count(opening) - body.count(closing)


def _size(body: str) -> int:
    """Roughly how many characters wide a formula is set."""
    body = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda found: max(found.groups(), key=_size) + "#", body)
    body = re.sub(r"\\sum *_\{[^{}]*\}|\\q?quad", "###", body)
    body = re.sub(r"\\(?:Big[lr]|left|right|math[a-z]+|frac|,)", "", body)
    return len(re.sub(r"[_^'{} ]", "", re.sub(r"\\[A-Za-z]+", "#", body)))


def _table(table: Table) -> str:
    if sum(size + 3 for size in column_widths(table)) > _TABLE_WIDTH:
        return "\n\n".join(rf"{{\raggedright\hangindent=2em {_line(record)}\par}}" for record in records(table))
    header, *rows = (" & ".join(map(_line, row)) + r" \\" for row in (table.header, *table.rows))
    opening = (
        rf"\begin{{center}}\small\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{{'r' * len(table.header)}}}"
    )
    pages = (rows[start : start + _TABLE_ROWS] for start in range(0, len(rows), _TABLE_ROWS))
    closing = r"\hline\end{tabular}\end{center}"
    return "\n".join(line for page in pages for line in (opening, rf"\hline {header} \hline", *page, closing))
