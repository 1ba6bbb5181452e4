"""Trusted: the only source of verdicts.

Each condition says which values must have which sign, and `judge.py` decides those signs. `certificates.py`
lists all that a certificate must meet, `argument.py` the conditions that each outcome needs, and `duality.py` what
those say of a form. No kind of problem is known here.
"""

from symcert.kernel.certificates import check, require_checked, require_proved
from symcert.kernel.judge import decide

__all__ = ["check", "decide", "require_checked", "require_proved"]
