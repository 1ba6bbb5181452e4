"""Checked proofs, arranged as arguments. `render/` prints them.

Each sort of statement has a module or a folder:

- `certificates/` has what the transcripts of all certificates share. Start with its `outline.py`.
- `stories/` has the words that belong to one kind of problem, such as a density.
- `inequalities.py` and `theorems/` have the other two.

All of them write with the sentences and tables of `passages.py`, and give the `Transcript` of `document.py`.
`reasons/` puts the witness of a sign into words.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from symcert.model.standalone import Standalone

if TYPE_CHECKING:
    from symcert.explain.transcripts.document import Transcript
    from symcert.model.certificate import Certificate

_STANDALONE = {"inequality": "inequalities", "theorem": "theorems"}
"""For each kind of statement that is no certificate, the module that has its `transcript`."""


def transcript(certificate: Certificate | Standalone, full: bool = False) -> Transcript:
    """Check a certificate, a theorem or an inequality, and give its proof, or else what fails.

    For a certificate, `full` adds the data, the witness, a table of every condition, and the general theorem.

    >>> from symcert import Regression, solve
    >>> proof = transcript(solve(Regression(x=[0, 1, 3], y=[0, 2, 0], weights=[1, 2, 1])))
    >>> proof.verdict.proved, "36/19" in proof.text()
    (True, True)
    """
    if isinstance(certificate, Standalone):
        written: Transcript = import_module(f"{__name__}.{_STANDALONE[certificate.kind]}").transcript(certificate)
        return written
    from symcert.explain.transcripts.certificates import outline

    return outline.transcript(certificate, full)
