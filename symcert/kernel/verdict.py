"""What the kernel found. Checks and verdicts have no constructor: only `seal.py` makes them, for the kernel alone."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

from symcert import untrusted
from symcert.exact.printing import brief
from symcert.exact.refutations import Refutation
from symcert.exact.region import describe
from symcert.exact.satisfy import Point
from symcert.exact.values import Value
from symcert.model.requirement import Place, Requirement

type Status = Literal["proved", "bounded", "rejected", "undecided"]


@dataclass(frozen=True)
class Failure:
    """One place where a condition is false, at the parameter values `point`, or is undecided for the `reason` given."""

    condition: str
    place: Place = field(default_factory=Place)
    exact: Value | None = None
    requirement: Requirement | None = None
    point: Point | None = None
    case: int | None = None
    """Counted from 1, in a certificate that has several."""
    reason: str = ""

    @property
    def at(self) -> str:
        return str(self.place)

    @property
    def value(self) -> Any:
        """The offending value in sympy, if the failure has one."""
        from symcert.exact.expressions import expression

        return None if self.exact is None else expression(self.exact)

    def __str__(self) -> str:
        rule, name, details = self.requirement, self.condition, []
        if rule and rule.equation:
            name += f" {rule.equation}"
        if where := [part for part in (f"case {self.case}" if self.case else "", self.at) if part]:
            name += f" at {', '.join(where)}"
        if rule and self.exact is not None:
            allowed = rule.allowed or f"must be {rule.operator} 0".replace("== ", "")
            details.append(f"{rule.formula} is {brief(self.exact)}, but {allowed}")
        if self.reason:
            details.append(self.reason)
        if self.point:
            details.append(f"it fails at {describe(self.point)}")
        return f"{name}: {'; '.join(details)}"


class _Sealed:
    def __init__(self, *_: Any, **__: Any) -> None:
        raise TypeError(f"only the kernel makes a {type(self).__name__}: call symcert.check or symcert.prove")

    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__:
            raise TypeError("what the kernel says cannot be subclassed")


@dataclass(frozen=True, eq=False, init=False)
class Check(_Sealed):
    """One decision of the kernel. `failures` lists the first of the `failed` places, and `doubts` those left open.

    A condition is `skipped` where a part that it needs is left out. It then neither holds nor fails.
    """

    condition: str
    requirement: Requirement | None = None
    failures: tuple[Failure, ...] = ()
    doubts: tuple[Failure, ...] = ()
    failed: int = 0
    case: int | None = None
    skipped: bool = False
    witnesses: tuple[tuple[int, Refutation], ...] = ()
    """(k, the refutation of the opposite sign) for the k-th value unless it is rational. Coverage has one, at 0."""

    @property
    def holds(self) -> bool:
        return not (self.failures or self.doubts or self.skipped)

    @property
    def unmet(self) -> int:
        """How many places are known to fail or to be open, listed or not."""
        return max(self.failed, len(self.failures)) + len(self.doubts)


def status_of(checks: Iterable[Check]) -> Status:
    """A word for some checks, which says nothing of whether they are all that a statement needs."""
    checks = list(checks)
    if any(check.failures for check in checks):
        return "rejected"
    return "proved" if checks and all(check.holds for check in checks) else "undecided"


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Verdict(_Sealed):
    """The kernel's checks of one whole statement.

    If the statement is only that a solution is within `exact_gap` of the optimum, it is "bounded" where it would be
    "proved". `tolerated` says whether that gap is within the one that the caller would accept.
    """

    checks: tuple[Check, ...]
    exact_gap: Value | None = None
    tolerated: bool = False

    @property
    def failures(self) -> list[Failure]:
        return [failure for check in self.checks for failure in check.failures]

    @property
    def doubts(self) -> list[Failure]:
        return [doubt for check in self.checks for doubt in check.doubts]

    @property
    def status(self) -> Status:
        status = status_of(self.checks)
        return "bounded" if status == "proved" and self.exact_gap is not None else status

    @property
    def proved(self) -> bool:
        return self.status == "proved"

    @property
    def gap(self) -> Any:
        """If it is bounded, the most by which the solution's objective can be worse than the optimum, in sympy."""
        from symcert.exact.expressions import expression

        return expression(self.exact_gap) if self.status == "bounded" and self.exact_gap is not None else None

    @property
    def passed(self) -> list[str]:
        """The conditions that were checked and hold everywhere."""
        unmet = {check.condition for check in self.checks if not check.holds}
        return list(dict.fromkeys(check.condition for check in self.checks if check.condition not in unmet))

    def __bool__(self) -> bool:
        """Whether it is proved, or bounded within the gap that the caller would accept."""
        return self.proved or (self.status == "bounded" and self.tolerated)

    def also(self, checks: Iterable[Check]) -> Verdict:
        """The verdict with further checks, which can only make it less favourable."""
        longer = copy(self)
        vars(longer)["checks"] = tuple(dict.fromkeys([*self.checks, *checks]))
        return longer

    def lines(self, most: int = 5) -> list[str]:
        """The first few failures and doubts of each condition, in words."""
        lines = []
        for condition in dict.fromkeys(check.condition for check in self.checks):
            checks = [check for check in self.checks if check.condition == condition]
            listed = [str(failure) for check in checks for failure in check.failures[:most]]
            listed += [f"open: {doubt}" for check in checks for doubt in check.doubts[:most]]
            lines += listed[:most]
            if (count := sum(check.unmet for check in checks)) > most:
                lines.append(f"{condition}: and at least {count - most:,} more")
        remarks = (check.requirement.remark for check in self.checks if check.requirement and check.holds)
        return lines + [remark for remark in dict.fromkeys(remarks) if remark]

    def __repr__(self) -> str:
        return "\n  ".join([self.status, *self.lines()])

    def _repr_html_(self) -> str:
        return str(untrusted.ask("html", self))
