"""The verdict on a certificate: every case meets its conditions, and the cases cover the parameters."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

from symcert.errors import InputError, NotProvedError, UndecidedError, inside
from symcert.exact.column import Column
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.exact.values import Value
from symcert.kernel import families
from symcert.kernel.argument import Named, Requirements
from symcert.kernel.comparisons import same_problem
from symcert.kernel.duality import Duality
from symcert.kernel.judge import decide, doubt
from symcert.kernel.lagrangian import Lagrangian
from symcert.kernel.seal import decided, issue
from symcert.kernel.verdict import Check, Verdict
from symcert.model.certificate import Certificate
from symcert.model.form import Form
from symcert.model.formulas import Formulas
from symcert.model.problem import Problem
from symcert.model.requirement import Requirement
from symcert.model.simplifying import simplified
from symcert.model.solution import LeftOutError, Solution
from symcert.model.standalone import Standalone

_accepted: WeakKeyDictionary[Certificate, str] = WeakKeyDictionary()
"""The certificates that were found proved or bounded. They are immutable, so one check is enough."""

JUDGES: dict[str, str] = {
    "inequality": "symcert.kernel.inequalities",
    "theorem": "symcert.kernel.theorems",
}
"""For each kind of statement that is no certificate, the module of the kernel that has its `check`."""


def check(
    certificate: Certificate | Standalone, problem: Problem | None = None, *others: Problem, gap: Any = None
) -> Verdict:
    """Judge a certificate or a lone statement in exact arithmetic: proved, bounded, rejected, or undecided.

    It must be about `problem`, if that is given. A bounded verdict is true as a Boolean only if the certificate's gap
    is at most `gap` times the least loss of a constant fit.

    >>> from symcert import Regression
    >>> check(Certificate(Regression(x=[0, 1], y=[0, 2]), heights=[1, 1], slopes=[0, 0], multipliers={}))
    rejected
      height-stationarity (8) at 1: w_i (θ_i − y_i) + outflow − inflow is 1, but must be 0
      height-stationarity (8) at 2: w_i (θ_i − y_i) + outflow − inflow is -1, but must be 0
    """
    if isinstance(certificate, Standalone):
        if problem is not None:
            raise InputError(f"this is {certificate}, which has no problem to compare")
        return import_module(JUDGES[certificate.kind]).check(certificate)  # type: ignore[no-any-return]
    if not isinstance(certificate, Certificate):
        raise InputError("expected a certificate, from symcert.solve, symcert.load or symcert.Certificate")
    tolerance = read_tolerance(gap)
    required = [same_problem(certificate.problem, one) for one in (problem, *others) if one is not None]
    stated = certificate.branches[0].solution.gap  # with a gap there are no parameters, and so no other case
    verdict = issue([*required, *checks(certificate)], stated, _is_tolerated(certificate, tolerance))
    if verdict.status in ("proved", "bounded"):
        _accepted[certificate] = verdict.status
    return verdict


def _is_tolerated(certificate: Certificate, tolerance: Any) -> bool:
    solution = certificate.branches[0].solution
    if solution.gap is None or tolerance is None:
        return False
    return bool(solution.gap <= tolerance * certificate.problem.gap_unit(solution))


def read_tolerance(gap: Any) -> Value | None:
    """A tolerance is only a threshold, so a float stands for the decimal that it prints as."""
    with inside("gap"):
        value: Any = None if gap is None else Reader().value(str(gap) if isinstance(gap, float) else gap)
        if value is not None and (Column.of([value]).symbolic or value < 0):
            raise InputError("it must be a rational number that is not negative")
    return value  # type: ignore[no-any-return]


def require_checked(certificate: Certificate) -> str:
    """Its status if that is "proved" or "bounded", and otherwise an error."""
    if isinstance(certificate, Certificate) and certificate in _accepted:
        return _accepted[certificate]
    if (verdict := check(certificate)).status not in ("proved", "bounded"):
        raise (NotProvedError if verdict.failures else UndecidedError)(f"the certificate is {verdict}")
    return verdict.status


def require_proved(certificate: Certificate) -> Certificate:
    """The certificate, if it is proved; otherwise an error."""
    if require_checked(certificate) != "proved":
        raise UndecidedError("the certificate is only bounded, and this needs the exact optimum: solve without a gap")
    return certificate


def checks(certificate: Certificate) -> Iterator[Check]:
    """Every decision that a verdict needs, one at a time."""
    problem, cases = certificate.problem, certificate.branches
    yield from (decide(requirement, problem.region) for requirement in families.defined(problem.obligations))
    for k, (case, claims) in enumerate(zip(cases, certificate.statements, strict=True), 1):
        number = k if len(cases) > 1 else None
        region = problem.region.where(*case.assume)
        for summands in certificate.summands:
            region = region.knowing(summands)
        if missing := problem.missing(case.solution):
            yield doubt("complete", f"the certificate leaves out {', '.join(missing)}", case=number)
        yield from judged(conditions(problem, case.solution, region), region, number)
        for claim in claims:
            yield from families.claim(claim, region, number, is_bound=case.solution.gap is not None)
    for claim in certificate.statements[0]:
        yield from families.claim_is_in_range(claim, problem.region)
    if any(case.assume for case in cases):
        yield families.coverage(problem.region, cases)


def conditions(problem: Problem, solution: Solution, region: Region) -> Named:
    """What one solution must meet throughout a region, by name."""
    yield "defined", families.defined([*solution.obligations, *solution.domain()])
    for form, read in problem.readings(solution):
        yield from argument(form, read, region).conditions()
    if solution.loss is not None:
        yield "loss", _loss(problem, solution, solution.loss, region)


def argument(form: Form, solution: Solution, region: Region) -> Duality | Lagrangian:
    """Weak duality for atoms and linear rows, and (D3) for any other formulas."""
    return Lagrangian(form, solution, region) if isinstance(form, Formulas) else Duality(form, solution, region)


def _loss(problem: Problem, solution: Solution, stated: Value, region: Region) -> Requirements:
    if (computed := problem.loss(solution, region)) is None:
        raise LeftOutError
    excess = simplified(stated - computed, region)
    yield Requirement("loss", "(1)", "the stated loss minus the computed one", Column.of([excess]), "==")


def judged(named: Iterable[tuple[str, Requirements]], region: Region, case: int | None = None) -> Iterator[Check]:
    """The checks of some conditions. One that cannot be stated in full is skipped, and so does not hold."""
    for name, requirements in named:
        try:
            for requirement in requirements:
                yield decide(requirement, region, case)
        except LeftOutError:
            yield decided(name, case=case, skipped=True)
        except UndecidedError as error:
            yield doubt(name, str(error), case=case)
