"""The making of checks and verdicts. No module outside the kernel may import this one."""

from collections.abc import Iterable
from typing import Any

from symcert.exact.values import Value
from symcert.kernel.verdict import Check, Failure, Verdict


def _sealed[T: (Check, Verdict)](kind: type[T], **fields: Any) -> T:
    made = object.__new__(kind)
    vars(made).update(fields)
    return made


def decided(condition: str, **fields: Any) -> Check:
    """A check with the given fields. With none, it says that the condition holds."""
    return _sealed(Check, condition=condition, **fields)


def refuted(failure: Failure) -> Check:
    return decided(failure.condition, failures=(failure,), case=failure.case)


def issue(checks: Iterable[Check], gap: Value | None = None, tolerated: bool = False) -> Verdict:
    """The verdict on a statement, given every check that it needs."""
    if not (checks := tuple(checks)):
        raise TypeError("a verdict needs a check")
    return _sealed(Verdict, checks=checks, exact_gap=gap, tolerated=tolerated)
