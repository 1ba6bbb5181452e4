"""Relations that are linear in most names, with coefficients in a few others, as the cases of a weighted fit are.

Farkas's multipliers at one sample of the few are solved again as formulas. Where those keep their signs they refute
the relations, and the rest is a case of its own.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from symcert.exact.refutations import Combination, Refutation, Term
from symcert.exact.relations import Relation, values_in
from symcert.exact.values import ONE, ZERO, Value, denominator, derivative, names, substitute
from symcert.signs.argument import Argument
from symcert.signs.building import Answer, Relations, split
from symcert.signs.linear import UNIT, Fact, facts_of, separate
from symcert.signs.probing import in_radicals

if TYPE_CHECKING:
    from symcert.signs.search import Search


def by_parametric_farkas(search: Search, relations: Relations) -> Answer | None:
    unknowns = _linear_names(relations)
    outer = tuple(relation for relation in relations if names(relation.value).isdisjoint(unknowns))
    facts = [UNIT, *facts_of(relation for relation in relations if relation not in outer)]
    if len(facts) < 3 or isinstance(sample := search.settle(outer), Refutation):
        return None
    sample = dict.fromkeys(names(*values_in(relations)) - set(unknowns), ZERO) | in_radicals(sample)
    # The base of each term is the number of its fact, so that a combination tells which facts it has used.
    sampled = [Fact(substitute(f.polynomial, sample), f.strict, Term(ONE, ONE * k)) for k, f in enumerate(facts)]
    found = separate(sampled)
    if not isinstance(found, Combination):
        return sample | {name: found.get(((name, 1),), ZERO) / found[()] for name in unknowns}
    used = [facts[int(term.base)] for term in found.terms if term.base != 0]  # type: ignore[arg-type]
    if (weights := _dependence(used, unknowns)) is None:
        return None
    if substitute(weights[0], sample) < 0:  # type: ignore[operator]
        weights = [-weight for weight in weights]
    return _where_positive(search, outer, relations, list(zip(weights, used)), ())


def _linear_names(relations: Relations) -> list[str]:
    """Many names in which all the relations together are linear. A name that is bounded alone comes last."""
    bounded = {name for relation in relations if len(names(relation.value)) == 1 for name in names(relation.value)}
    chosen: list[str] = []
    for name in sorted(names(*values_in(relations)), key=lambda name: (name in bounded, name)):
        if names(*(derivative(relation.value, name) for relation in relations)).isdisjoint([*chosen, name]):
            chosen.append(name)
    return chosen


def _dependence(facts: list[Fact], unknowns: list[str]) -> list[Value] | None:
    """Polynomial weights under which the unknowns cancel from some facts, if they are unique up to a factor."""
    rows = [[derivative(fact.polynomial, name) for fact in facts] for name in unknowns]
    solved: dict[int, list[Value]] = {}
    for row in rows:
        for k, pivot_row in solved.items():
            row = [a - row[k] * b for a, b in zip(row, pivot_row)]
        if (k := next((k for k, entry in enumerate(row) if entry != 0), -1)) >= 0:
            row = [entry / row[k] for entry in row]
            solved = {j: [a - other[k] * b for a, b in zip(other, row)] for j, other in solved.items()} | {k: row}
    free = [k for k, fact in enumerate(facts) if k not in solved]
    if len(free) != 1:
        return None
    weights = [-solved[k][free[0]] if k in solved else ONE * int(k == free[0]) for k in range(len(facts))]
    for k in range(len(weights)):
        weights = [weight * denominator(weights[k]) for weight in weights]
    return weights


def _where_positive(
    search: Search, outer: Relations, relations: Relations, left: list[tuple[Value, Fact]], terms: tuple[Term, ...]
) -> Answer:
    """Split by the sign of each weight. If all are positive, their combination has no unknowns left."""
    if not left:
        argument = Argument(search, outer, *relations)
        return argument.finish(argument.add_up(*terms))
    (weight, fact), *rest = left

    def settle(case: Relation) -> Answer:
        if case.operator == ">":
            term = Term(fact.term.weight, facts=(case, *fact.term.facts))
            return _where_positive(search, (*outer, case), relations, rest, (*terms, term))
        return search.refutation((*outer, case)) or search.settle((case, *relations))

    return split(weight, ("<=", ">"), settle)
