"""Refutations as a file holds them: numbered steps, each of which names a rule and may cite steps above it.

The keys of a step are the fields of its rule in `exact/refutations.py`, or the arguments of its law in `exact/laws.py`.
Reading a step checks only its form. Asking it for its `premises` checks what it says.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from inspect import signature
from typing import Any

from symcert.errors import InputError, inside, quoted
from symcert.exact.grammar import NAME
from symcert.exact.laws import LAWS, Slope, Step
from symcert.exact.lists import is_list
from symcert.exact.printing import text
from symcert.exact.reading import Reader
from symcert.exact.refutations import Cells, Clash, Combination, Factors, Inside, Refutation, Split, Term
from symcert.exact.relations import SIGNS, Outside, Premise, Relation
from symcert.exact.syntax import Name
from symcert.exact.values import ONE, Value
from symcert.model.keys import one_of, require_keys

RULES: dict[str, Any] = {
    rule.__name__.lower(): rule for rule in (Clash, Combination, Factors, Cells, Inside, Split, Slope)
}
STEPS, DEPTH = 10_000, 200
"""The most steps in a witness, and the longest chain of steps that each cite the one before."""


def parts(step: Refutation) -> dict[str, Any]:
    """What a step is made of, by key."""
    if isinstance(step, Step):
        return {**dict(zip(signature(LAWS[step.law]).parameters, step.arguments)), "rest": step.rest}
    return {field.name: getattr(step, field.name) for field in fields(step)}  # type: ignore[arg-type]


def cited(step: Refutation) -> list[Refutation]:
    if isinstance(step, Split):
        return [branch for _, branch in step.branches]
    return [part for part in parts(step).values() if isinstance(part, Refutation)]


def in_order(refutations: Iterable[Refutation]) -> list[Refutation]:
    """Every step of some refutations once, after those that it cites."""
    found: dict[int, Refutation] = {}

    def visit(step: Refutation) -> None:
        if id(step) not in found:
            for earlier in cited(step):
                visit(earlier)
            found[id(step)] = step

    for refutation in refutations:
        visit(refutation)
    return list(found.values())


def written_steps(refutations: Iterable[Refutation]) -> dict[str, Any]:
    steps = in_order(refutations)
    numbers = {id(step): str(k) for k, step in enumerate(steps, 1)}

    def written(part: Any) -> Any:
        match part:
            case Refutation():
                return numbers[id(part)]
            case Relation():
                return f"{text(part.value)} {part.operator} 0"
            case Outside():
                return {"outside": written(part.case)}
            case Term(weight, base, facts):
                square = {} if base == ONE else {"square": text(base)}
                return {"weight": text(weight), **square} | ({"facts": written(facts)} if facts else {})
            case ((str(), Refutation()), *_):  # the branches of a split
                return {operator: written(branch) for operator, branch in part}
            case tuple():
                return [written(item) for item in part]
        return text(part)

    return {
        numbers[id(step)]: {
            "rule": step.law if isinstance(step, Step) else type(step).__name__.lower(),
            **{key: written(part) for key, part in parts(step).items()},
        }
        for step in steps
    }


def read_steps(given: Any) -> dict[str, Refutation]:
    """Each step under its number."""
    if not isinstance(given, Mapping):
        raise InputError("expected numbered steps, as `symcert prove -o` writes them")
    if len(given) > STEPS:
        raise InputError(f"it is past the limit of {STEPS:,} steps")
    reader, depths = _StepReader(), dict[int, int]()
    for number, entry in given.items():
        with inside(str(number)):
            step = reader.step(entry)
            depths[id(step)] = 1 + max((depths[id(earlier)] for earlier in cited(step)), default=0)
            if depths[id(step)] > DEPTH:
                raise InputError(f"it ends a chain that is past the limit of {DEPTH} steps")
        reader.steps[str(number)] = step
    return reader.steps


class _StepReader(Reader):
    """Any name may occur, since a step may bring in a new one."""

    def __init__(self) -> None:
        super().__init__(functions=True)
        self.steps: dict[str, Refutation] = {}

    def named(self, name: Name) -> Value:
        if name.name not in self.known:
            self.known.append(name.name)
        return super().named(name)

    def step(self, given: Any) -> Refutation:
        if not isinstance(given, Mapping) or "rule" not in given:
            raise InputError("expected a step, which starts with the key 'rule'")
        with inside("rule"):
            rule = one_of(given["rule"], [*RULES, *LAWS], "rule")
        keys = [*signature(RULES[rule]).parameters] if rule in RULES else [*signature(LAWS[rule]).parameters, "rest"]
        require_keys(given, ["rule", *keys], keys)
        found = [self._part(given, key) for key in keys]
        return RULES[rule](*found) if rule in RULES else Step(rule, tuple(found[:-1]), found[-1])

    def _part(self, given: Mapping[str, Any], key: str) -> Any:
        premise = self._premise if given.get("rule") == "cells" else self._relation
        with inside(key):
            match key:
                case "rest" | "proof":
                    return self._cited(given[key])
                case "branches":
                    return tuple((sign, self._cited(step)) for sign, step in require_keys(given[key], SIGNS).items())
                case "relation":
                    return self._relation(given[key])
                case "relations" | "facts" | "case" | "outside":
                    return _each(premise, given[key])
                case "terms":
                    return _each(self._term, given[key])
                case "operator" | "side":
                    return one_of(given[key], SIGNS, "operator")
                case "name" | "between":
                    return _matching(rf"{NAME}'*", given[key], "a name")
                case "power" | "order":
                    return int(_matching("[0-9]{1,9}", given[key], "a whole number"))
            return self.value(given[key])

    def _cited(self, given: Any) -> Refutation:
        if not isinstance(given, str) or given not in self.steps:
            raise InputError(f"{quoted(given)} is not the number of a step above this one")
        return self.steps[given]

    def _relation(self, given: Any) -> Relation:
        relation, *others = self.relations(given)
        if others:
            raise InputError("expected one relation")
        return Relation(relation.value, relation.operator)

    def _premise(self, given: Any) -> Premise:
        if isinstance(given, Mapping):
            return Outside(self._part(require_keys(given, ["outside"], ["outside"]), "outside"))
        return self._relation(given)

    def _term(self, given: Any) -> Term:
        given = {"square": "1", "facts": [], **require_keys(given, ["weight", "square", "facts"], ["weight"])}
        return Term(*(self._part(given, key) for key in ("weight", "square", "facts")))


def _each(read: Callable[[Any], Any], given: Any) -> tuple[Any, ...]:
    if not is_list(given):
        raise InputError("expected a list")
    found = []
    for k, item in enumerate(given):
        with inside(k):
            found.append(read(item))
    return tuple(found)


def _matching(pattern: str, given: Any, what: str) -> str:
    if not isinstance(given, str) or not re.fullmatch(pattern, given):
        raise InputError(f"expected {what}, not {quoted(given)}")
    return given
