"""The common slips. One is named only if undoing it makes the kernel accept."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import InputError, UndecidedError
from symcert.exact.column import Column
from symcert.exact.printing import brief
from symcert.exact.values import ZERO, Value
from symcert.explain.diagnosis.unrounding import snapped, unrounded
from symcert.kernel.certificates import argument, checks
from symcert.kernel.optimum import against_optimum
from symcert.model.certificate import Case, Certificate
from symcert.model.linear import ones, spread
from symcert.model.problem import Problem
from symcert.model.solution import LeftOutError, Part, Solution

type Undoings = Iterator[tuple[str, Certificate]]

_FACTORS = {
    fmpq(2): "are twice the right ones, as for a loss without its factor 1/2",
    fmpq(-1): "are negated: each constraint is written g <= 0, with a multiplier >= 0",
    fmpq(1, 2): "are half the right ones",
}
_EQUALITY = "a constraint a == b stands for a − b, which is added to what is minimised"
_EQUALITIES_TRIED = 20
"""Among more equalities than this, only all of them together are tried with the other sign."""


def slip(certificate: Certificate, best: Certificate | None) -> str | None:
    """A sentence that names the slip, if one explains the whole rejection. `best` is the optimum, if it is known."""
    certificate = certificate.replace(claims=())
    searches: list[Callable[[Certificate], Undoings]] = [_other_problems, partial(_unrounded, best=best)]
    if best is None or not any(check.failures for check in against_optimum(certificate, best)):
        searches = [_equality_signs, _rescaled, _reversed, _chord_scales, *searches]  # these mend only a witness
    for undoings in searches:
        with suppress(InputError, UndecidedError, LeftOutError, ZeroDivisionError):  # the undoing does not apply
            for sentence, undone in undoings(certificate):
                if all(check.holds for check in checks(undone)):
                    return sentence
    return None


def loss_slip(problem: Problem, stated: Value | None, right: Value) -> str | None:
    """Why a stated loss differs from the right one, if it does so in a usual way."""
    usual = {"is twice the right one: the loss has the factor 1/2": 2 * right, "has the wrong sign": -right}
    if "weights" in problem.keywords():
        usual["leaves out the constant of (2): the loss is over the rows as given"] = right - problem.form.constant
    if isinstance(stated, fmpq) and snapped(stated, right) == right:
        usual["is rounded from the exact value"] = stated
    return next((f"The stated loss {how}." for how, value in usual.items() if value == stated != right), None)


def _changed(certificate: Certificate, change: Callable[[Solution], Solution]) -> Certificate:
    return certificate.replace(cases=[Case(case.assume, change(case.solution)) for case in certificate.branches])


def _times(solution: Solution, factor: Any, parts: list[str]) -> Solution:
    present = (name for name in parts if name in solution)
    return solution.changed(**{name: solution.part(name).mapped(lambda column: column * factor) for name in present})


def _equality_signs(certificate: Certificate) -> Undoings:
    """Textbooks differ on whether an equality's term is added or subtracted."""
    for part, size, named in certificate.problem.form.equalities():
        choices = [list(named)] if named else []
        if 1 < len(named) <= _EQUALITIES_TRIED:
            choices += [[at] for at in named]
        for chosen in choices:
            signs = spread(ones(len(chosen)) * -2, np.array(chosen), size) + 1
            one = len(chosen) == 1
            whose = f"multiplier of {named[chosen[0]]} has" if one else "multipliers of the equalities have"
            undone = _changed(certificate, partial(_times, factor=signs, parts=[part]))
            yield f"The {whose} the wrong sign: {_EQUALITY}.", undone


def _rescaled(certificate: Certificate) -> Undoings:
    """Stationarity is affine in a common factor of the multipliers, so one equation gives the only candidate."""
    problem = certificate.problem
    forms = problem.form, problem.smallest_form
    parts = [*{part for form in forms for part in form.needs("infeasible")}, "subgradients"]
    for case in certificate.branches:
        without, written = (_stationarity(problem, case, _times(case.solution, fmpq(s), parts)) for s in (0, 1))
        found = next((1 - b / a for a, b in zip(without, written) if a != 0), None)
        for factor in [found] if isinstance(found, fmpq) and found else _FACTORS:
            how = _FACTORS.get(factor, f"are {brief(factor)} times the right ones")
            undone = _changed(certificate, partial(_times, factor=1 / factor, parts=parts))
            yield f"The multipliers {how}.", undone
            yield f"The multipliers and the loss {how}.", _changed(undone, partial(_loss_over, factor=factor))


def _loss_over(solution: Solution, factor: fmpq) -> Solution:
    return solution if solution.loss is None else solution.changed(loss=solution.loss / factor)


def _stationarity(problem: Problem, case: Case, solution: Solution) -> Column:
    form, read = problem.readings(solution)[0]
    return argument(form, read, problem.region.where(*case.assume)).gradient(form.blocks[0])[0]


def _reversed(certificate: Certificate) -> Undoings:
    def turned(solution: Solution) -> Solution:
        return solution.changed(**{name: Part(part.columns, part.keys[::-1]) for name, part in solution.parts.items()})

    if any(part.keys for case in certificate.branches for part in case.solution.parts.values()):
        yield "The pairs are reversed: each multiplier written at i->j belongs at j->i.", _changed(certificate, turned)


def _chord_scales(certificate: Certificate) -> Undoings:
    if not any("chord_multipliers" in case.solution for case in certificate.branches):
        return
    problem: Any = certificate.problem
    _, middle, _, h, k = problem.chords.triples()
    divisors = {"h_{i−1} h_i": h * k, "h_{i−1} + h_i": h + k, "h_{i−1}": h, "h_i": k}
    divisors["h_{i−1} h_i (h_{i−1} + h_i)"] = h * k * (h + k)
    for name, divisor in divisors.items():
        factors = spread(Column([1]) / divisor, middle, problem.m)
        sentence = f"The chord multipliers are on another scale: they belong to c_i/({name}), so divide them by that."
        yield sentence, _changed(certificate, partial(_times, factor=factors, parts=["chord_multipliers"]))


def _other_problems(certificate: Certificate) -> Undoings:
    return ((sentence, certificate.replace(problem=other)) for sentence, other in _mistaken_for(certificate.problem))


@lru_cache(maxsize=1)  # a class is marked against one problem
def _mistaken_for(problem: Problem) -> list[tuple[str, Problem]]:
    fields = problem.fields()
    others: list[tuple[str, dict[str, Any]]] = []
    if shape := {"convex": "concave", "concave": "convex"}.get(fields.get("shape", "")):
        others.append((f"This is the solution for the opposite shape, {shape}.", {"shape": shape}))
    if "directions" in fields:
        turned = ["decreasing" if way == "increasing" else "increasing" for way in fields["directions"]]
        others.append((f"This is the solution for the opposite shape, {', '.join(turned)}.", {"directions": turned}))
    for key in "quantile", "expectile":
        if key in fields:
            level = 1 - fields[key]
            others.append((f"This is the solution at the {key} {level}: a residual is y less the fit.", {key: level}))
    for key in "weights", "counts":
        if key in fields and any(value != ZERO for value in fields[key] - 1):
            others.append((f"The {key} were ignored: this is the solution when they are all 1.", {key: None}))
    return [(sentence, problem.replace(**changes)) for sentence, changes in others]


def _unrounded(certificate: Certificate, best: Certificate | None) -> Undoings:
    sentence = "These decimals are rounded from the exact values. A certificate needs those, as fractions or formulas."
    return ((sentence, certificate.replace(solution=solution)) for solution in unrounded(certificate, best))
