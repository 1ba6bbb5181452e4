"""Trusted: the only source of verdicts.

Each condition is a function that says which values must have which sign. `judge.py` decides those signs, and
`certificates.py` lists the conditions that each kind of certificate must meet.
"""

from symcert.kernel.certificates import check, require_proved
from symcert.kernel.judge import decide

__all__ = ["check", "decide", "require_proved"]
