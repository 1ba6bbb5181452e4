"""Proofs that no point meets some premises. A search builds one, and its rules say what it proves.

Each class is one rule, and `laws.py` has two more. Asking a refutation for its `premises` checks it, and gives the
relations that it shows cannot all hold. A relation that holds at a point is defined there, so every value in a premise
is a real number.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import prod

from flint import fmpq

from symcert.errors import SymcertError
from symcert.exact import roots
from symcert.exact.relations import ANY_SIGN, SIGNS, Outside, Premise, Relation, Signs, domain, values_in
from symcert.exact.values import ONE, ZERO, RationalFunction, Value, functions, names, sign

type Premises = frozenset[Premise]


class WitnessError(SymcertError):
    """A witness that does not show what it should. From one of our own searches, that is a bug."""

    def __init__(self, fault: str) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return f"a witness of a sign is wrong: {self.fault}"


def require(true: object, fault: str) -> None:
    if not true:
        raise WitnessError(fault)


class Refutation(ABC):
    @cached_property
    def premises(self) -> Premises:
        """What it shows to be contradictory. Raises WitnessError if it shows nothing."""
        try:
            return frozenset(unmet(self._check(), ()))
        except ZeroDivisionError:
            raise WitnessError("it uses something that has no value") from None

    @abstractmethod
    def _check(self) -> Iterable[Premise]: ...


@dataclass(frozen=True)
class Clash(Refutation):
    """Relations on one value that leave it no sign, such as t > 0 and t <= 0, or 1 < 0 alone."""

    relations: tuple[Relation, ...]

    def _check(self) -> Iterable[Premise]:
        values = set(values_in(self.relations))
        require(len(values) == 1 and not known_signs(values.pop(), self.relations), "the relations do not clash")
        return self.relations


@dataclass(frozen=True)
class Term:
    """weight · base² · the values of the `facts`. The weight is a number, unless one of the facts is an equality."""

    weight: Value
    base: Value = ONE
    facts: tuple[Relation, ...] = ()

    @property
    def value(self) -> Value:
        return prod(values_in(self.facts), start=self.weight * self.base * self.base)

    @property
    def signs(self) -> Signs:
        """Those that it can have where the facts hold."""
        square = signs_of_power(known_signs(self.base, ()), 2)
        return signs_of_product([known_signs(self.weight, ()), square, *(fact.signs for fact in self.facts)])


@dataclass(frozen=True)
class Combination(Refutation):
    """Terms that expand to zero in sum, though none is negative and one is positive."""

    terms: tuple[Term, ...]

    def _check(self) -> Iterable[Premise]:
        require(not any(-1 in term.signs for term in self.terms), "a term may be negative")
        require(any(term.signs == {1} for term in self.terms), "no term is positive")
        require(sum((term.value for term in self.terms), ZERO) == 0, "the terms do not add up to zero")
        return [fact for term in self.terms for fact in (*term.facts, *domain(term.weight), *domain(term.base))]


@dataclass(frozen=True)
class Factors(Refutation):
    """The `facts` give signs to irreducible factors of the value of `relation`, and with those it cannot hold."""

    relation: Relation
    facts: tuple[Relation, ...]

    def _check(self) -> Iterable[Premise]:
        require(not signs_by_factors(self.relation.value, self.facts) & self.relation.signs, "the factors allow it")
        return self.relation, *self.facts


@dataclass(frozen=True)
class Cells(Refutation):
    """Premises in one name, which fail at a sample of each cell between their real roots. See `roots.py`."""

    relations: tuple[Premise, ...]

    def _check(self) -> Iterable[Premise]:
        values = values_in(self.relations)
        require(len(names(*values)) <= 1 and not functions(*values), "cells are for rational functions of one name")
        require(next(roots.solutions(self.relations), None) is None, "a cell meets the relations")
        return self.relations


@dataclass(frozen=True)
class Inside(Refutation):
    """Every relation of a case holds, so the point is not outside it."""

    case: tuple[Relation, ...]

    def _check(self) -> Iterable[Premise]:
        return Outside(self.case), *self.case


@dataclass(frozen=True)
class Split(Refutation):
    """Where `value` is defined it has a sign. Each branch is an operator, and a proof that may use `value operator 0`.

    A lemma is a split too: one branch refutes its opposite, and the other goes on with it.
    """

    value: Value
    branches: tuple[tuple[str, Refutation], ...]

    def _check(self) -> Iterable[Premise]:
        require({s for operator, _ in self.branches for s in SIGNS[operator]} == ANY_SIGN, "a sign has no branch")
        yield from domain(self.value)
        for operator, branch in self.branches:
            yield from unmet(branch.premises, [Relation(self.value, operator)])


def unmet(premises: Iterable[Premise], known: Iterable[Premise]) -> list[Premise]:
    """The premises that are not known, or weaker than a known relation on the same value, or true of a number."""
    known = set(known)

    def met(premise: Premise) -> bool:
        if premise in known or isinstance(premise, Outside):
            return premise in known
        if isinstance(premise.value, fmpq) and premise.holds({}):
            return True
        return any(Relation(premise.value, stronger) in known for stronger in _STRONGER[premise.operator])

    return [premise for premise in premises if not met(premise)]


_STRONGER = {operator: [other for other in SIGNS if SIGNS[other] < signs] for operator, signs in SIGNS.items()}


def known_signs(value: Value, facts: Iterable[Relation]) -> Signs:
    """The signs left to a value by those facts that are about the value itself."""
    own = frozenset({sign(value)}) if isinstance(value, fmpq) else ANY_SIGN
    return own.intersection(*(fact.signs for fact in facts if fact.value == value))


def signs_of_power(base: Signs, power: int) -> Signs:
    """A base that is zero has no negative power."""
    return frozenset(s ** abs(power) for s in base if s != 0 or power > 0)


def signs_of_product(factors: Iterable[Signs]) -> Signs:
    product = frozenset({1})
    for signs in factors:
        product = frozenset(a * b for a in product for b in signs)
    return product


def signs_by_factors(value: Value, facts: tuple[Relation, ...]) -> Signs:
    """The signs that a value can have where it is defined and some facts about its irreducible factors hold."""
    constant, factors = value.factors if isinstance(value, RationalFunction) else (value, {})
    powers = (signs_of_power(known_signs(factor, facts), power) for factor, power in factors.items())
    return signs_of_product([known_signs(constant, ()), *powers])
