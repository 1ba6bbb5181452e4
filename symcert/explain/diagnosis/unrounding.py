"""The exact values from which a solution's decimals may have been rounded."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from symcert.exact.column import Column
from symcert.exact.constants import roughly
from symcert.exact.printing import decimal_text
from symcert.exact.values import Value, names
from symcert.explain.diagnosis.nearness import has_decimals
from symcert.model.certificate import Certificate
from symcert.model.solution import Part, Solution

_PLACES = 40
"""A decimal with more places than this was not rounded by hand."""


def unrounded(certificate: Certificate, best: Certificate | None) -> Iterator[Solution]:
    """By the optimum, and then by simple fractions nearby, since slopes and multipliers need not be the solver's."""
    problem = certificate.problem
    if problem.parameters or not has_decimals(stated := certificate.solution):
        return
    for exact in [Solution()] if best is None else [problem.spelled_out(best.solution), Solution()]:
        undone = stated.changed(**{name: _part(part, exact.parts.get(name)) for name, part in stated.parts.items()})
        if isinstance(stated.loss, fmpq) and (right := problem.loss(undone)) is not None:
            undone = undone.changed(loss=snapped(stated.loss, right))
        yield undone


def _part(written: Part, exact: Part | None) -> Part:
    targets: list[Any] = [[None] * len(column) for column in written.columns]
    if exact is not None and exact.keys:
        by_key = dict(zip(zip(*exact.keys), exact.columns[0]))
        targets = [[by_key.get(key, fmpq(0)) for key in zip(*written.keys)]]
    elif exact is not None:
        targets = list(exact.columns)
    columns = (Column.of(map(snapped, column.values(), target)) for column, target in zip(written.columns, targets))
    return Part(tuple(columns), written.keys)


def snapped(written: fmpq, exact: Value | None) -> Value:
    """The exact value, or else a simple fraction, if the decimal written is within one in its last place of it."""
    text = decimal_text(written)
    if not isinstance(written, fmpq) or "/" in text or (places := max(len(text.partition(".")[2]), 1)) > _PLACES:
        return written
    if exact is None:
        near = (Fraction(int(written.p), int(written.q)).limit_denominator(2**k) for k in range(4 * places))
        fractions = (fmpq(f.numerator, f.denominator) for f in near)
        return next((f for f in fractions if abs(f - written) * 2 * 10**places <= 1), written)
    return exact if not names(exact) and abs(roughly(exact - written)) * 10**places < 1 else written
