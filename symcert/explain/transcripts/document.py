"""A checked proof, in each format."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from symcert.errors import InputError
from symcert.files import disk
from symcert.kernel.verdict import Verdict
from symcert.model.certificate import Certificate
from symcert.model.standalone import Standalone
from symcert.render import latex, markdown, text
from symcert.render.proof import Block, Blocks, Equation, Heading, Paragraph, Proof, checks_of, spans


class Transcript:
    """The proof or refutation of a certificate, or the proof of a theorem. `verdict` holds the checks of its steps."""

    def __init__(
        self,
        proof: Proof,
        verdict: Verdict,
        certificate: Certificate | Standalone | None = None,
        equations: Sequence[Block] = (),
    ) -> None:
        """`equations` are those that the caption of a figure may cite."""
        self._equations = equations
        self.proof, self.certificate = proof, certificate
        self.verdict = verdict.also(checks_of(proof.blocks))

    def text(self) -> str:
        """For a terminal."""
        return text.text(self.proof)

    __str__ = __repr__ = text

    def markdown(self) -> str:
        """With mathematics that GitHub typesets."""
        return markdown.markdown(self.proof)

    def latex(self, fragment: bool = False, prefix: str | None = None) -> str:
        """A document for pdflatex, or a fragment to \\input into one that loads amsmath.

        Equation (10) has the label `prefix:10`. The prefix by default differs from one transcript to the next.
        """
        prefix = prefix or f"symcert:{sha256(self.text().encode()).hexdigest()[:6]}"
        return latex.latex(self.proof, prefix, fragment)

    def html(self) -> str:
        """One page, with a certificate's figures, that needs no network."""
        from symcert.render.html import page

        if not isinstance(self.certificate, Certificate):
            return page(self.proof)
        from symcert.explain.plots import svgs

        figures, blocks = svgs(self.certificate), self.proof.blocks
        captions = [Paragraph((caption,)) for caption, _ in figures]
        cited = still_unstated(self._equations, [*blocks, *captions], "Equations that the figures cite")
        return page(Proof(self.proof.title, (*blocks, *cited)), figures)

    def _repr_html_(self) -> str:
        from symcert.render.html import element

        return element(self.proof)

    def save(self, path: disk.FileName, fragment: bool = False) -> None:
        """Write .txt, .md, .tex, .html, or .lean. In `fit.tex` the prefix is `symcert:fit`."""
        formats = {
            ".txt": self.text,
            ".md": self.markdown,
            ".tex": lambda: self.latex(fragment, f"symcert:{Path(path).stem}"),
            ".html": self.html,
            ".lean": self._lean,
        }
        if (suffix := disk.suffix(path)) not in formats:
            raise InputError(f"the name of a transcript must end in one of {', '.join(formats)}", source=str(path))
        if fragment and suffix != ".tex":
            raise InputError("only LaTeX comes as a fragment, so the name must end in .tex", source=str(path))
        disk.write(path, formats[suffix]())

    def _lean(self) -> str:
        from symcert.explain.lean import lean

        if self.certificate is None:
            raise InputError("this transcript has no Lean form; write it as .txt, .md, .tex or .html")
        return lean(self.certificate)


def still_unstated(
    equations: Iterable[Block], blocks: Sequence[Block], heading: str = "Other equations cited"
) -> Blocks:
    """An appendix of those of some equations that the blocks cite but do not state. (7a) is a part of (7)."""
    stated = {block.label.rstrip("abcd'") for block in blocks if isinstance(block, Equation)}
    words = " ".join(span for block in blocks for span in spans(block) if isinstance(span, str))
    cited = set(re.findall(r"(?<![+−] )(?<!·)\((G?\d+)\)", words)) - stated  # not a number in a worked sum
    if left := [one for one in equations if isinstance(one, Equation) and one.label in cited]:
        yield Heading(heading)
        yield from left
