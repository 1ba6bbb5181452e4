"""Certificate files, version 1: writing them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from symcert.errors import InputError, UndecidedError
from symcert.exact.arrays import Array, changes
from symcert.exact.column import Column
from symcert.exact.lists import is_list
from symcert.exact.printing import decimal_text, text
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, RationalFunction, Value, denominator, numerator
from symcert.files import disk, trees
from symcert.files.certificates import MOST_JSON, MOST_YAML, VERSION
from symcert.model.certificate import Case, Certificate
from symcert.model.flow import GRAPH_EDGES
from symcert.model.parameters import declared_as
from symcert.model.problem import Problem
from symcert.model.standalone import Standalone

FORMATS = (".json", ".yaml", ".yml")
_SORTED = 10_000
"""Edges. More than anyone reads stay in the solver's order, which keeps neighbours together and is quicker to check."""
_YAML_OPENING, _JSON_OPENING = "# Recheck this file with `symcert check`.\n", '{"symcert": '
"""No file of 0.1.0 opens like these, so text that is typed into a file later is never respelled."""
_LONG, _BATCH = 2000, 32
"""From so many bits a gcd costs several times what a product does, so one is taken for this many numbers together."""


def save(certificate: Certificate | Problem | Standalone, path: disk.FileName) -> None:
    """Write a certificate, a problem alone or a statement to `.yaml`, `.json` or `.json.gz`, whole or not at all."""
    require_format(path)
    if isinstance(certificate, Standalone):
        root = {"symcert": VERSION, **certificate.tree()}
    else:
        root = tree(certificate if isinstance(certificate, Certificate) else Certificate(certificate))
    is_json = disk.suffix(path) == ".json"
    most = MOST_JSON if is_json else MOST_YAML
    pieces = list(trees.to_json(root))
    pieces[0] = _JSON_OPENING  # the version is the first key
    size = sum(map(len, pieces))
    if not is_json and size <= most:  # YAML is slow to write, so the size of the JSON is tried first
        pieces = [_YAML_OPENING + trees.to_yaml(root)]
        size = len(pieces[0].encode(errors="backslashreplace"))
    if size > most:
        advice = "" if is_json else "; save it as .json or .json.gz"
        raise InputError(f"it would be past the limit of {most // disk.MB:,} MB{advice}", source=str(path))
    disk.write(path, pieces)


def require_format(path: disk.FileName) -> None:
    if disk.suffix(path) not in FORMATS:
        raise InputError("a certificate's name must end in .yaml, .json or .json.gz", source=str(path))


def tree(certificate: Certificate) -> dict[str, Any]:
    problem, (first, *others) = certificate.problem, certificate.branches
    root: dict[str, Any] = {"symcert": VERSION}
    root |= {key: as_texts(item) for key in ("title", "notes", "source") if (item := getattr(certificate, key))}
    root |= {**_labels(problem), "problem": _problem(problem)}
    if not certificate.claims:  # which could name a part that is dropped
        first = _in_one_form(problem, first)
    if others or first.assume:
        cases = certificate.branches
        root["cases"] = [{"assume": as_texts(c.assume), "solution": _solution(problem, c)} for c in cases]
    elif solution := _solution(problem, first):
        root["solution"] = solution
    return root | {key: list(items) for key in ("claims", "hints") if (items := getattr(certificate, key))}


def _labels(problem: Problem) -> dict[str, Any]:
    """What the problem remembers of its source, but is no part of its statement."""
    words = {name: word for name, given in problem.symbols.items() if (word := declared_as(given))}
    return {key: as_texts(item) for key, item in (("column_names", problem.column_names), ("symbols", words)) if item}


def _problem(problem: Problem) -> dict[str, Any]:
    family = {key: item for key, item in (("parameters", problem.parameters), ("assume", problem.assume)) if item}
    fields = {"kind": problem.kind_in_files or problem.kind, **family, **problem.fields()}
    for key in "weights", "counts":
        if key in fields and _is_all_ones(fields[key]):
            del fields[key]
    if problem.obligations:
        fields |= _cancelled(problem.obligations, problem.replace(**problem.fields()).obligations)
    return {key: as_texts(item, decimal_text) for key, item in fields.items()}


def _is_all_ones(column: Column) -> bool:
    return bool((column.tops == column.bottoms[column.which]).all())


def _in_one_form(problem: Problem, case: Case) -> Case:
    """A file always has the multipliers of pairs. Those of chords say the same, and on a long line take much room."""
    stated = case.solution
    if set(stated.parts) & {"chord_multipliers", "slopes", "multipliers"} != {"chord_multipliers"}:
        return case
    if len(stated.column("chord_multipliers")) <= GRAPH_EDGES:
        return case
    return Case(case.assume, problem.spelled_out(stated).changed(chord_multipliers=None))


def _solution(problem: Problem, case: Case) -> dict[str, Any]:
    solution = problem.spelled_out(case.solution)
    found: dict[str, Any] = {} if solution.outcome == "optimal" else {"outcome": solution.outcome}
    for name, layout in problem.layouts.items():
        if name in solution:
            found[name] = _keyed_by_text(layout.written(solution.part(name), as_texts))
    loss = solution.loss
    if loss is None:
        with suppress(UndecidedError):  # a residual may change sides within the case
            loss = problem.loss(solution, problem.region.where(*case.assume))
    found |= {key: text(value) for key, value in (("loss", loss), ("gap", solution.gap)) if value is not None}
    return found | {key: as_texts(lost) for key, lost in _cancelled(solution.obligations, solution.domain()).items()}


def _keyed_by_text(part: Any) -> Any:
    """A pair is written i->j."""
    if not isinstance(part, dict):
        return part
    if not isinstance(next(iter(part), None), tuple):
        return {str(key): item for key, item in part.items()}
    return {f"{i}->{j}": item for (i, j), item in (sorted(part.items()) if len(part) <= _SORTED else part.items())}


def _cancelled(obligations: Sequence[Relation], remaining: Sequence[Relation]) -> dict[str, list[Any]]:
    """What was written but the values no longer show. The file keeps it, so that its verdict stays."""
    shown = [ONE, *(relation.value for relation in remaining if relation.operator == "!=")]
    divisors = [relation.value for relation in obligations if relation.operator == "!="]
    others = [relation for relation in obligations if relation.operator != "!="]

    def is_shown(divisor: Value) -> bool:
        """A factor of something that must not vanish cannot vanish either."""
        return divisor != 0 and any(denominator(nonzero / numerator(divisor)) == 1 for nonzero in shown)

    lost: dict[str, list[Any]] = {
        "denominators": [divisor for divisor in divisors if not is_shown(divisor)],
        "obligations": [relation for relation in others if relation not in remaining],
    }
    return {key: items for key, items in lost.items() if items}


def as_texts(item: Any, printed: Callable[[Value], str] = text) -> Any:
    """Any nest of values as a tree of text. Several columns are written row by row."""
    if isinstance(item, fmpq | RationalFunction):
        return printed(item)
    if isinstance(item, Column):
        return _column(item, printed)
    if isinstance(item, tuple) and item and isinstance(item[0], Column):
        columns = [as_texts(column, printed) for column in item]
        return columns[0] if len(columns) == 1 else [list(row) for row in zip(*columns)]
    if isinstance(item, Mapping):
        return {str(key): as_texts(child, printed) for key, child in item.items()}
    if is_list(item) and not isinstance(item, Relation):
        return [as_texts(child, printed) for child in item]
    return str(item)


def _column(column: Column, printed: Callable[[Value], str]) -> list[str]:
    """Many entries are stored alike, and each new one costs a gcd."""
    if column.tops.dtype == column.bottoms.dtype == np.int64:
        return _short_column(column.tops, column.bottoms[column.which], printed)
    firsts: dict[tuple[Any, int], int] = {}
    like = [firsts.setdefault(stored, k) for k, stored in enumerate(zip(column.tops.tolist(), column.which.tolist()))]
    by_bottom: dict[int, list[int]] = {}
    for (_, which), k in firsts.items():
        by_bottom.setdefault(which, []).append(k)
    shown: dict[int, str] = {}
    for which, places in by_bottom.items():
        bottom = fmpz(column.bottoms.item(which))
        if printed is text and not column.symbolic and bottom.bit_length() > _LONG and len(places) > 1:
            shown.update(zip(places, _over(column.tops[places].tolist(), bottom)))
        else:
            shown.update((k, printed(column[k])) for k in places)
    return [shown[k] for k in like]


def _over(tops: list[Any], bottom: fmpz) -> Iterator[str]:
    """Fractions with one long denominator, in lowest terms.

    Whatever a numerator shares with it, the product of several numerators does too. That is usually a short factor.
    """
    below = {bottom: ""}  # what follows a numerator, by the factor that cancels
    for start in range(0, len(tops), _BATCH):
        batch, product = tops[start : start + _BATCH], fmpz(1)
        for top in filter(None, batch):
            product = product * top % bottom
        shared = bottom.gcd(product)
        for top in batch:
            common = shared.gcd(top) if top else bottom
            if common not in below:
                below[common] = f"/{bottom // common}"
            yield f"{top // common}{below[common]}"


def _short_column(tops: Array, bottoms: Array, printed: Callable[[Value], str]) -> list[str]:
    """What `printed` gives, without making a value of each entry if all are fractions or all are decimals."""
    new = changes(tops) | changes(bottoms)
    tops, bottoms = tops[new], bottoms[new]
    places = len(str(bottoms.max(initial=1))) - 1
    if printed is text:
        common = np.gcd(tops, bottoms)
        shown = [
            f"{p}/{q}" if q > 1 else str(p) for p, q in zip((tops // common).tolist(), (bottoms // common).tolist())
        ]
    elif places and (bottoms == 10**places).all():
        padded = (str(top).zfill(places + 1 + (top < 0)) for top in tops.tolist())
        shown = [f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".") for digits in padded]
    else:
        shown = [printed(fmpq(p, q)) for p, q in zip(tops.tolist(), bottoms.tolist())]
    return list(np.array(shown, object)[np.cumsum(new) - 1])
