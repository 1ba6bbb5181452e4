"""Linear programs over polynomials, with each monomial as an unknown of its own.

Either a combination of some facts expands to zero, or some values of the monomials make them all look true (Farkas).
For linear facts those values are a point, so this decides them.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpq_mat

from symcert.exact.limits import Effort
from symcert.exact.refutations import Combination, Term
from symcert.exact.relations import Relation, values_in
from symcert.exact.values import ONE, Monomial, Value, names, terms
from symcert.signs import simplex


class Fact(NamedTuple):
    """polynomial >= 0, or polynomial > 0 if strict, because it is the value of `term`."""

    polynomial: Value
    strict: bool
    term: Term

    def times(self, other: Fact) -> Fact:
        a, b = self.term, other.term
        term = Term(a.weight * b.weight, a.base * b.base, a.facts + b.facts)
        return Fact(self.polynomial * other.polynomial, self.strict and other.strict, term)


UNIT = Fact(ONE, True, Term(ONE))


def facts_of(relations: Iterable[Relation]) -> list[Fact]:
    return [fact for relation in relations for fact in _sides(relation)]


@lru_cache(maxsize=4096)
def _sides(relation: Relation) -> list[Fact]:
    """A value that is never negative gives one fact, and one that is never positive gives another."""
    sides = [s for s in (1, -1) if -s not in relation.signs]
    return [Fact(s * relation.value, 0 not in relation.signs, Term(fmpq(s), facts=(relation,))) for s in sides]


@lru_cache(maxsize=4096)
def linear_point(relations: tuple[Relation, ...]) -> dict[str, fmpq] | Combination:
    """A point that meets linear relations (not !=), or their refutation."""
    found = separate([UNIT, *facts_of(relations)])
    if isinstance(found, Combination):
        return found
    return {name: found[((name, 1),)] / found[()] for name in sorted(names(*values_in(relations)))}


def separate(facts: list[Fact], effort: Effort | None = None) -> dict[Monomial, fmpq] | Combination:
    """A combination that expands to zero and has a strict fact, or else a value for each monomial."""
    expansions = [terms(fact.polynomial) for fact in facts]
    monomials = list(dict.fromkeys(m for expansion in expansions for m in expansion))
    if effort:
        effort.spend(len(monomials) * (len(monomials) + 4 * len(facts)))
    rows = [[expansion.get(m, 0) for expansion in expansions] for m in monomials]
    strict = [int(fact.strict) for fact in facts]
    outcome = simplex.minimize(fmpq_mat([*rows, strict]), [0] * len(rows) + [1], None, effort)
    if outcome.status == "infeasible":
        return {m: -y for m, y in zip(monomials, outcome.dual)}
    used = [(weight, facts[k].term) for k, weight in sorted(outcome.point.items())]
    return Combination(tuple(Term(weight * term.weight, term.base, term.facts) for weight, term in used))
