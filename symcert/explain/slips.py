"""The common slips. One is named only if undoing it makes the kernel accept."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

import numpy as np
from flint import fmpq

from symcert.errors import InputError
from symcert.exact.column import Column
from symcert.exact.printing import brief, decimal_text
from symcert.exact.region import Region
from symcert.kernel.certificates import checks, optimality
from symcert.kernel.comparisons import as_good
from symcert.model.certificate import Case, Certificate, loss_of
from symcert.model.flow import chords
from symcert.model.least_squares import LeastSquares
from symcert.model.problem import Problem
from symcert.model.regression import Regression
from symcert.model.solution import Solution

Change = Callable[[Solution], Solution]
Undoings = Iterator[tuple[str, Certificate]]
Search = Callable[[Certificate], Undoings]
_FACTORS = {
    2: "are twice the right ones, as for a loss without its factor 1/2",
    -1: "are negated: each constraint is written g <= 0, with a multiplier >= 0",
    Fraction(1, 2): "are half the right ones",
}


def slip(certificate: Certificate, best: Solution | None) -> str | None:
    """A sentence that names the slip, if one explains the whole rejection. `best` is the optimum, if it is known."""
    certificate = certificate.replace(claims=())
    in_witness: list[Search] = [_rescaled, _reversed, _chord_scales]
    if best is not None and as_good(certificate.problem, certificate.solution, best, Region()).failures:
        in_witness = []  # no witness can mend a fit that is not optimal
    searches: list[Search] = [*in_witness, _other_problems, partial(_unrounded, best=best)]
    for undoings in searches:
        with suppress(InputError, ZeroDivisionError):  # the undoing does not apply
            for sentence, undone in undoings(certificate):
                if not any(check.failures or check.doubts for check in checks(undone)):
                    return sentence
    return None


def loss_slip(problem: Problem, solution: Solution) -> str | None:
    """Why a stated loss differs from the right one, if it does so in a usual way."""
    if (right := loss_of(problem, solution)) is None:
        return None
    usual = {"is twice the right one: the loss has the factor 1/2": 2 * right, "has the wrong sign": -right}
    if isinstance(problem, LeastSquares):
        usual["leaves out the constant of (2): the loss is over the rows as given"] = right - problem.constant
    if isinstance(right, fmpq) and isinstance(solution.loss, fmpq):
        usual["is rounded from the exact value"] = _snapped(solution.loss, right) - right + solution.loss
    return next((f"The stated loss {how}." for how, value in usual.items() if value == solution.loss != right), None)


def _changed(certificate: Certificate, change: Change) -> Certificate:
    return certificate.replace(cases=[Case(case.assume, change(case.solution)) for case in certificate.branches])


def _times(solution: Solution, factor: Any, parts: Sequence[str] = ("multipliers", "chord_multipliers")) -> Solution:
    present = (key for key in parts if getattr(solution, key) is not None)
    return replace(solution, **{key: getattr(solution, key) * factor for key in present})


def _rescaled(certificate: Certificate) -> Undoings:
    """Stationarity is affine in a common factor of the multipliers, so one equation gives the only candidate."""
    problem = certificate.problem
    for case in certificate.branches:
        without, written = (_stationarity(problem, _times(case.solution, fmpq(s))) for s in (0, 1))
        if isinstance(factor := next((1 - b / a for a, b in zip(without, written) if a != 0), None), fmpq):
            how = _FACTORS.get(Fraction(int(factor.p), int(factor.q)), f"are {brief(factor)} times the right ones")
            undone = _changed(certificate, partial(_times, factor=1 / factor))
            yield f"The multipliers {how}.", undone
            yield (
                f"The multipliers and the loss {how}.",
                _changed(undone, partial(_times, factor=1 / factor, parts=["loss"])),
            )
            return


def _stationarity(problem: Problem, solution: Solution) -> Column:
    found = optimality(problem, replace(solution, slopes=None), problem.region)
    return next((r.values for r in found if r.condition in ("height-stationarity", "stationarity")), Column([]))


def _reversed(certificate: Certificate) -> Undoings:
    if any(case.solution.pairs is not None for case in certificate.branches):
        undone = _changed(certificate, lambda s: replace(s, pairs=s.pairs and (s.pairs[1], s.pairs[0])))
        yield "The pairs are reversed: each multiplier written at i->j belongs at j->i.", undone


def _chord_scales(certificate: Certificate) -> Undoings:
    problem = certificate.problem
    if not isinstance(problem, Regression) or problem.line is None:
        return
    if all(case.solution.chord_multipliers is None for case in certificate.branches):
        return
    _, middle, _, h, k = chords(problem, problem.line)
    divisors = {"h_{i−1} h_i": h * k, "h_{i−1} + h_i": h + k, "h_{i−1}": h, "h_i": k}
    divisors |= {"h_{i−1} h_i (h_{i−1} + h_i)": h * k * (h + k)}
    for name, divisor in divisors.items():
        by = (Column([1]) / divisor).sum_by(middle, problem.m)
        undone = _changed(certificate, partial(_times, factor=by, parts=["chord_multipliers"]))
        yield (
            f"The chord multipliers are on another scale: they belong to c_i/({name}), so divide them by that.",
            undone,
        )


def _other_problems(certificate: Certificate) -> Undoings:
    return ((sentence, certificate.replace(problem=other)) for sentence, other in _mistaken_for(certificate.problem))


@lru_cache(maxsize=1)  # a class is marked against one problem
def _mistaken_for(problem: Problem) -> list[tuple[str, Problem]]:
    fields = problem.fields()
    others: list[tuple[str, dict[str, Any]]] = []
    if "shape" in fields:
        shape = "concave" if fields["shape"] == "convex" else "convex"
        others.append((f"This is the solution for the opposite shape, {shape}.", {"shape": shape}))
    if "directions" in fields:
        turned = ["decreasing" if way == "increasing" else "increasing" for way in fields["directions"]]
        others.append((f"This is the solution for the opposite shape, {', '.join(turned)}.", {"directions": turned}))
    for key in {"weights", "counts"} & set(fields):
        if np.any((fields[key] - 1).tops):
            others.append((f"The {key} were ignored: this is the solution when they are all 1.", {key: None}))
    return [(sentence, problem.replace(**changes)) for sentence, changes in others]


def _unrounded(certificate: Certificate, best: Solution | None) -> Undoings:
    """Slopes and multipliers need not be those of our optimum, so also try the simplest fractions nearby."""
    if certificate.problem.parameters:
        return
    stated = certificate.solution
    parts = [p for p in (stated.heights, stated.values, stated.multipliers, stated.chord_multipliers) if p is not None]
    if not any(_places(value) for part in parts for value in part[:100].values()):
        return
    sentence = "These decimals are rounded from the exact values. A certificate needs those, as fractions."
    for target in [None] if best is None else [best, None]:
        changes: dict[str, Any] = {}
        for key in "heights", "values", "chord_multipliers", "multipliers":
            if (written := getattr(stated, key)) is not None:
                changes[key] = _all_snapped(written, _matching(stated, target, key))
        if stated.slopes is not None:
            exact = (target and target.slopes) or [None] * len(stated.slopes)
            changes["slopes"] = tuple(map(_all_snapped, stated.slopes, exact))
        undone = replace(stated, **changes)
        if isinstance(stated.loss, fmpq) and isinstance(right := loss_of(certificate.problem, undone), fmpq):
            undone = replace(undone, loss=_snapped(stated.loss, right))
        yield sentence, certificate.replace(solution=undone)


def _matching(stated: Solution, best: Solution | None, key: str) -> Any:
    """The optimum's values for the entries of one part."""
    if best is None or key != "multipliers" or stated.pairs is None or best.pairs is None:
        return getattr(best, key, None)
    by_pair = dict(zip(zip(*best.pairs), best.multipliers or ()))
    return [by_pair.get(pair, fmpq(0)) for pair in zip(*stated.pairs)]


def _all_snapped(written: Column, exact: Any) -> Column:
    return Column.of(map(_snapped, written.values(), [None] * len(written) if exact is None else exact))


def _places(value: fmpq) -> int:
    return len(decimal_text(value).partition(".")[2])


def _snapped(written: fmpq, exact: fmpq | None) -> fmpq:
    """The exact value, or else a simple fraction, if the decimal written is within one in its last place of it."""
    if "/" in decimal_text(written) or (places := max(_places(written), 1)) > 40:
        return written
    if exact is None:
        near = (Fraction(int(written.p), int(written.q)).limit_denominator(2**k) for k in range(4 * places))
        fractions = (fmpq(f.numerator, f.denominator) for f in near)
        return next((f for f in fractions if abs(f - written) * 2 * 10**places <= 1), written)
    return exact if abs(exact - written) * 10**places < 1 else written
