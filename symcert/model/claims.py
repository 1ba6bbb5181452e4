"""Further statements about a solution, such as `heights[2] >= t/2 for all t >= 0`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from symcert.errors import InputError, SymcertError, quoted
from symcert.exact.grammar import ASSUMED_OR_CLAIMED, NAME, parse, parse_comparisons, plain
from symcert.exact.reading import Reader, reading
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.syntax import Comparison, Name, Tree, subtrees
from symcert.exact.values import Value, names
from symcert.model.indexed_reading import IndexedReader, Rule
from symcert.model.predictions import rule_names, value_at
from symcert.model.problem import Problem
from symcert.model.quantities import Quantity, single
from symcert.model.solution import LeftOutError, Solution

_FOR_ALL = re.compile(r",?\s\bfor (?:all|every|each)\s(?:real\s(?!and\b|with\b)(?=\w))?")
_BETWEEN_PARTS = re.compile(r"(?!(?<=[0-9]),[0-9]),(?![^[]*\])|\band\b|\bwith\b")
"""What separates the parts of a range. A comma between digits, or inside square brackets, does not."""


@dataclass(frozen=True)
class Claim:
    """`relations` hold, as do their `obligations`, wherever the parameters in `over` meet the relations `given`.

    `instances` has each of the `links` at each value of its indices. It is None if a part that it needs is left out.
    """

    text: str
    instances: tuple[tuple[Relation, ...], ...] | None
    obligations: tuple[Relation, ...]
    over: frozenset[str]
    given: tuple[Relation, ...]
    particular: bool = False
    """Whether it speaks of something that other optimal solutions need not share."""
    links: tuple[Comparison, ...] = ()
    """The statement as it was typed. It is made for each value of the index `letters` that passes the `filters`."""
    letters: tuple[str, ...] = ()
    filters: tuple[Comparison, ...] = ()
    narrowed: tuple[str, ...] = ()
    """In words, each range that a shifted index has cut short."""

    @property
    def relations(self) -> tuple[Relation, ...] | None:
        return None if self.instances is None else tuple(chain(*self.instances))


@dataclass(frozen=True)
class _Scope:
    """What follows `for all`: parameters with the relations `given`, and index `letters` with their `filters`."""

    over: frozenset[str]
    given: tuple[Relation, ...]
    letters: tuple[str, ...]
    filters: tuple[Comparison, ...]


def read_claim(
    text: str,
    problem: Problem,
    solution: Solution,
    named: Mapping[str, Quantity] | None = None,
    region: Region | None = None,
) -> Claim:
    """`named` has quantities to be read in place of the solution's own. `region` is that of its case, if it has one."""
    statement, *ranges = _FOR_ALL.split(plain(text))
    quantities = _quantities(problem, problem.spelled_out(solution), region) | dict(named or {})
    rules: dict[str, Rule] = {name: partial(_predicted, problem, solution, name) for name in rule_names(problem)}
    scope = _read_scope(",".join(ranges), problem.parameters, quantities)
    _refuse_second_claim(ranges, scope)
    if problem.region.where(*scope.given).is_empty():
        raise InputError("no value of the parameters is in its range, so it claims nothing")
    reader = IndexedReader(problem.parameters, quantities, rules)
    with reading(statement):
        links = parse_comparisons(statement)
    try:
        with reading(statement):
            instances = tuple(tuple(_instances(link, links, scope, reader)) for link in links)
    except LeftOutError:
        instances = None
    if () in (instances or ()):
        raise InputError("no value of its indices is in its range, so it claims nothing")
    particular = _is_particular(reader, problem, solution)
    typed = tuple(links), scope.letters, scope.filters, tuple(reader.narrowed)
    return Claim(text, instances, tuple(reader.obligations), scope.over, scope.given, particular, *typed)


def _read_scope(text: str, parameters: Sequence[str], quantities: dict[str, Quantity]) -> _Scope:
    """A name in it that is neither a parameter nor a quantity is an index."""
    over, given, letters, filters = set[str](), list[str](), list[str](), list[Comparison]()
    for part in _BETWEEN_PARTS.split(text) if text else ():
        part = part.strip()
        is_lone_name = re.fullmatch(NAME, part) is not None
        with reading(part):
            links = [] if is_lone_name else parse_comparisons(part)
        trees = [parse(part)] if is_lone_name else _sides(links)
        found = [one for tree in trees for one in subtrees(tree) if isinstance(one, Name)]
        bare = [one.name for one in found if not one.indices]
        indices = [name for name in bare if name not in parameters and (is_lone_name or name not in quantities)]
        if indices or any(one.indices for one in found):
            letters += indices
            filters += links
        else:
            over |= set(bare)
            given += [] if is_lone_name else [part]
    relations = Reader(parameters, functions=True).assumptions(given)
    return _Scope(frozenset(over), relations, tuple(dict.fromkeys(letters)), tuple(filters))


def _refuse_second_claim(ranges: Sequence[str], scope: _Scope) -> None:
    """In `… for all i and heights[i] <= 5`, the last relation would choose the points at which it holds."""
    conditions = re.split(r"\bwith\b", ranges[-1], maxsplit=1)[1:] if ranges else []
    for link in scope.filters:
        found = (one for side in _sides([link]) for one in subtrees(side) if isinstance(one, Name))
        has_entries = any(one.indices for one in found)
        if has_entries and not any(link.written in text for text in conditions):
            raise InputError(f"{quoted(link.written)} {ASSUMED_OR_CLAIMED}")


def _sides(links: Sequence[Comparison]) -> list[Tree]:
    return [side for link in links for side in (link.left, link.right)]


def _instances(link: Comparison, links: list[Comparison], scope: _Scope, reader: IndexedReader) -> Iterator[Relation]:
    """One relation, at each value of the letters that passes the filters. No other relation narrows its range."""
    for _ in reader.running(scope.letters, _sides([link, *scope.filters]), _sides([*links, *scope.filters])):
        if all(_passes(reader.relation(condition)) for condition in scope.filters):
            at = ", ".join(f"{letter} = {number}" for letter, number in reader.bound.items())
            relation = reader.relation(link)
            yield replace(relation, written=f"{relation.written} at {at}") if at else relation


def _passes(condition: Relation) -> bool:
    if names(condition.value):
        raise InputError(f"{quoted(condition)} chooses among the indices, so it may not depend on the parameters")
    return condition.holds({})


def _is_particular(reader: IndexedReader, problem: Problem, solution: Solution) -> bool:
    """Whatever has a value without any solution is part of the problem's data. A bound shares nothing for certain."""
    of_data, shared = _quantities(problem, Solution()), problem.unique if solution.gap is None else ()
    try:
        for name, indices in reader.used.items():
            if name not in shared:
                of_data[name](indices)
    except LeftOutError:
        return True
    if "planes" in reader.predicted and "slopes" not in shared:
        return True
    return bool(reader.predicted) and "heights" not in shared  # every rule rests on the heights


def _predicted(problem: Problem, solution: Solution, rule: str, at: Sequence[Value]) -> Value:
    """A rule's search may fail on a solution that is not feasible, which the kernel then rejects for itself."""
    try:
        return value_at(problem, problem.spelled_out(solution), rule, at)
    except InputError:
        raise
    except SymcertError:
        raise LeftOutError from None


def _quantities(problem: Problem, solution: Solution, region: Region | None = None) -> dict[str, Quantity]:
    def entry(name: str) -> Quantity:
        return lambda indices: problem.layouts[name].entry(solution.part(name), indices)

    def loss() -> Value:
        if (value := problem.loss(solution, region)) is None:
            raise LeftOutError
        return value

    found = {name: entry(name) for name in problem.layouts} | ({"loss": single(loss)} if problem.has_loss else {})
    return found | problem.quantities(solution)
