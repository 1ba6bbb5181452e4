"""A proof in HTML, with MathML for its formulas, so that it needs no script and no network."""

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from latex2mathml.converter import convert

from symcert.render.notation import MARKS, tex, visible
from symcert.render.proof import Block, Equation, Heading, Line, Math, Paragraph, Proof, Step

type Figures = Iterable[tuple[str, str]]
"""Each a caption and the text of an SVG."""

_FOLDED = 12
"""A table with more rows than this opens on a click."""
_STYLE = """<style>
.symcert { max-width: 52rem; margin: auto; line-height: 1.55; overflow-wrap: anywhere }
.symcert math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", math }
.symcert .equation { display: flex; align-items: center; gap: 1em; margin: .5em 0; white-space: nowrap }
.symcert .equation > div { flex: 1; padding: .2em 0 }
.symcert p, .symcert .equation > div, .symcert .table { overflow: auto hidden }
.symcert table { border-collapse: collapse; margin: .6em auto; border-block: 1px solid; white-space: nowrap }
.symcert th { border-bottom: 1px solid; font-weight: normal }
.symcert th, .symcert td { padding: .25em .8em; text-align: right }
.symcert :is(msup, msubsup) > :last-child { font-feature-settings: "ssty" }
.symcert td math { math-style: normal }
.symcert .step { border-left: 3px solid var(--mark); padding: .1em 0 .1em .8em }
.symcert .step > b { color: var(--mark) }
.symcert .proved { --mark: #2a7d46 } .symcert .rejected { --mark: #c62828 } .symcert .undecided { --mark: #a56a00 }
.symcert summary { cursor: pointer } .symcert figure { text-align: center } .symcert img { max-width: 100% }
</style>"""


def page(proof: Proof, figures: Figures = ()) -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_escaped(proof.title)}</title>\n</head>\n"
        f'<body style="font-family: Georgia, serif; margin: 2rem 1rem">\n{element(proof, figures)}</body>\n</html>\n'
    )


def element(proof: Proof, figures: Figures = ()) -> str:
    """To go inside another page. Jupyter's MathJax is told to keep out, or it would typeset a user's dollar signs."""
    body = [f"<h1>{_escaped(proof.title)}</h1>"] if proof.title else []
    body += map(_block, proof.blocks)
    if images := [_figure(*figure) for figure in figures]:
        body += ["<h2>Figures</h2>", *images]
    return "\n".join(['<div class="symcert tex2jax_ignore mathjax_ignore">', _STYLE, *body, "</div>\n"])


def _escaped(text: str) -> str:
    return escape(visible(text))


@lru_cache(maxsize=1024)
def _mathml(formula: Math, display: str = "inline") -> str:
    source = tex(formula, inline=display == "inline")
    source = re.sub("'+", lambda primes: "^{" + r"\prime" * len(primes[0]) + "}", source)
    source = source.replace(r"\log ", r"\,\log\,")  # MathML puts no space round it
    mathml = convert(source, display=display)
    return mathml.replace(' xmlns="http://www.w3.org/1998/Math/MathML"', "")


def _line(line: Line) -> str:
    return "".join(_mathml(span) if isinstance(span, Math) else _escaped(span) for span in line)


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"<h{block.level + 1}>{_escaped(block.text)}</h{block.level + 1}>"
        case Paragraph():
            lead = f"<b>{_escaped(block.lead)}</b> " if block.lead else ""
            return f"<p>{lead}{_line(block.line)}</p>"
        case Equation():
            label = f"<span>({_escaped(block.label)})</span>" if block.label else ""
            return f'<div class="equation"><div>{_mathml(block.formula, "block")}</div>{label}</div>'
        case Step():
            return f'<p class="step {block.status}"><b>[{MARKS[block.status]}]</b> {_line(block.line)}</p>'
    rows = [_row(block.header, "th"), *(_row(row, "td") for row in block.rows)]
    table = "\n".join(['<div class="table"><table>', *rows, "</table></div>"])
    folded = f"<details><summary>A table of {len(block.rows)} rows</summary>\n{table}</details>"
    return folded if len(block.rows) > _FOLDED else table


def _row(cells: tuple[Line, ...], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag}>{_line(cell)}</{tag}>" for cell in cells) + "</tr>"


def _figure(caption: str, svg: str) -> str:
    """As an image, an SVG shares no identifiers with its neighbours and can run nothing."""
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    text = _escaped(caption)
    return f'<figure><img alt="{text}" src="{source}"><figcaption>{text}</figcaption></figure>'
