"""A seeded search over small problems for one whose fit breaks a conjecture."""

import random
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np

from symcert import progress
from symcert.errors import InputError, inside, unknown
from symcert.exact.lists import is_sympy
from symcert.explore.kinds import KINDS
from symcert.explore.results import optimum
from symcert.kernel import require_proved
from symcert.model.certificate import Certificate
from symcert.model.keys import one_of

type Rows = tuple[tuple[int, ...], ...]
"""Each row is (x…, y, weight), or for a density (x, count)."""


def find_counterexample(
    predicate: Callable[[Certificate], Any],
    *,
    kind: str = "regression",
    d: int = 1,
    rows: int = 6,
    largest: int = 5,
    weighted: bool = True,
    seed: int = 0,
    tries: int = 1000,
    **options: Any,
) -> Certificate | None:
    """A proved certificate of which `predicate` is false, or None, which proves nothing.

    This solves `tries` problems with up to `rows` rows of whole numbers up to `largest` in size. The first that
    breaks the predicate is shrunk until no row can go and no number can get simpler. `options` go to each problem:
    any of a regression's or an isotonic fit's that do not depend on the rows.

    >>> from symcert.explore import pooled_fit
    >>> len(find_counterexample(lambda fit: pooled_fit(fit).excess == 0).heights)
    3
    """
    with inside("kind"):
        kind = one_of(kind, KINDS, "kind")
    _require_settings(predicate, kind, options, d=d, rows=rows, largest=largest, tries=tries)
    heaviest = largest if weighted else 1
    ranges = [*[(0, largest)] * d, (-largest, largest)] if _has_responses(kind) else [(1, largest)]
    ranges.append((1, heaviest))

    @cache
    def refuting(table: Rows) -> Certificate | None:
        certificate = require_proved(optimum(_problem(kind, table, options)))
        holds = predicate(certificate)
        if not isinstance(holds, bool | np.bool_) and not (is_sympy(holds) and holds.is_Boolean and holds.is_Atom):
            raise InputError(f"it must return True or False, not a {type(holds).__name__}", "predicate")
        return None if holds else certificate

    rng, simplest = random.Random(seed), [max(low, 0) for low, _ in ranges]
    for k in range(tries):
        progress.report(f"trying problem {k + 1:,} of {tries:,}")
        table = tuple(sorted(tuple(rng.randint(*span) for span in ranges) for _ in range(rng.randint(1, rows))))
        if refuting(table):
            while smaller := next(filter(refuting, _simpler(table, simplest)), None):
                table = smaller
            return refuting(table)
    return None


def _require_settings(predicate: Any, kind: str, options: dict[str, Any], **counts: Any) -> None:
    if not callable(predicate):
        raise InputError("expected a function of a certificate", "predicate")
    for key in sorted(options.keys() - set(KINDS[kind].options)):
        raise InputError(unknown("option", key, list(KINDS[kind].options)))
    for key, count in counts.items():
        if not isinstance(count, int | np.integer) or count < 1:
            raise InputError("expected a whole number, 1 or more", key)
    if not _has_responses(kind) and counts["d"] != 1:
        raise InputError("a density has one coordinate", "d")


def _has_responses(kind: str) -> bool:
    return "y" in KINDS[kind].problem.keywords()


def _problem(kind: str, table: Rows, options: dict[str, Any]) -> Any:
    *_, last, weights = zip(*table)
    columns = ([row[:-2] for row in table], last) if _has_responses(kind) else (last,)
    return KINDS[kind].problem(*columns, weights, **options)


def _simpler(table: Rows, simplest: list[int]) -> Iterator[Rows]:
    """Tables with a row fewer, or with a column or a number nearer to its simplest. Negative comes after positive."""

    def size(rows: Any) -> tuple[int, int]:
        return int(abs(rows - simplest).sum()), int((rows < 0).sum())

    if len(table) > 1:
        yield from (table[:r] + table[r + 1 :] for r in range(len(table)))
    rows = np.array(table)
    for k, least in enumerate(simplest):
        above = rows[:, k] - least
        columns = [above - above.min(), above // 2, np.minimum(above, 1)]
        for r, value in enumerate(above):
            nearer = (0, abs(value), value - np.sign(value))
            columns += [np.where(np.arange(len(rows)) == r, other, above) for other in nearer]
        for column in columns:
            changed = rows.copy()
            changed[:, k] = column + least
            if size(changed) < size(rows):
                yield tuple(sorted(map(tuple, changed.tolist())))
