"""Formulas as terminal text and as TeX, and what every format does to plain text."""

import re
import unicodedata

from symcert.render.formulas import LETTERS, as_tex, as_text, commands, notation_as_text
from symcert.render.numerals import Numerals
from symcert.render.proof import Math, Piece

MARKS = {"proved": "checked", "rejected": "FAILS", "undecided": "undecided"}

SIGNS = commands("≤le ≥ge ≠ne ≈approx →to ·cdot ×times ∇nabla ∞infty …dots ∈in ±pm ∂partial")
SIGNS |= {"−": "-", "ᵀ": "^{T}", "∎": r"\rule{1ex}{1ex}"}
"""The TeX for each sign that is not ASCII."""
_NOTATION = LETTERS | SIGNS | {"Σ": r"\sum ", "½": r"\frac{1}{2}", "ȳ": r"\bar{y}", "|": r"\vert ", ",  ": r",\quad "}
_NOTATION |= {word: f"\\{word} " for word in ("log", "max", "min")}
_NOTATION[",  if  "] = r"\quad \text{if} \; "
_NOTATION[",  for all real  "] = r"\quad \text{for all real} \; "


def visible(text: str) -> str:
    """Text on one line, with control and other unprintable characters spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in re.sub(r"[\s]+", " ", text))


def width(text: str) -> int:
    """In the cells of a terminal."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text if not unicodedata.combining(c))


def plain(formula: Math) -> str:
    return "".join(map(_plain, formula.pieces)).replace("= ≈", "≈ ")


def _plain(piece: Piece) -> str:
    if isinstance(piece, str):
        return notation_as_text(piece)
    return visible(as_text(Numerals().spelled(piece)))


def tex(formula: Math, inline: bool = False) -> str:
    """For LaTeX, MathJax and MathML alike. Within a line fractions are smaller, and so are their brackets."""
    text = "".join(map(_tex, formula.pieces))
    if inline:
        text = re.sub(r"\\Big([lr])", r"\\big\1", text)
    return re.sub(" +", " ", text).replace(r"= \approx", r"\approx").replace(r"\approx -", r"\approx {-}").strip()


def _tex(piece: Piece) -> str:
    if isinstance(piece, str):
        return _notation(piece)
    return as_tex(Numerals().spelled(piece))


def _notation(text: str) -> str:
    def token(found: re.Match[str]) -> str:
        word = found[0]
        if word[0] in "_^":
            inner = word[1:].strip("{}")
            return f"{word[0]}{{{inner if len(inner) <= 2 and inner.isascii() else _notation(inner)}}}"
        if word in _NOTATION:
            return _NOTATION[word]
        return rf"\mathrm{{{word}}}" if len(word) > 1 and word.isalpha() else word

    converted = re.sub(r"[_^](?:\{[^{}]*\}|[a-z0-9]+|[α*])|[a-z]{2,}|,  (?:if|for all real)  |,  |.", token, text)
    return re.sub(r" +(?=[_^'])", "", converted).replace("1/2 ", r"\frac{1}{2} ")
