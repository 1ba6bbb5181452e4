"""Moves for polynomial relations that are irreducible, and that no quick combination refutes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from flint import fmpq

from symcert.exact import limits
from symcert.exact.refutations import Combination, Refutation, Term
from symcert.exact.relations import Relation, is_linear, shortfall, values_in
from symcert.exact.values import ONE, ZERO, Value, degree, derivative, names, substitute, symbol
from symcert.signs import slopes
from symcert.signs.argument import Argument, positive
from symcert.signs.building import Answer, Move, Relations, split
from symcert.signs.eliminating import without_equalities
from symcert.signs.linear import facts_of
from symcert.signs.parametric import by_parametric_farkas
from symcert.signs.probing import Cloud
from symcert.signs.squares import is_homogeneous, sum_of_squares

if TYPE_CHECKING:
    from symcert.signs.search import Search

LAST_PROBES = 40
"""Points to probe from, along the axes, in a branch that no quick combination refutes."""
HIGHER = 4
"""By so much may the degree of a sum of squares exceed that of the relations."""


def settle(search: Search, relations: Relations, start: dict[str, fmpq]) -> Answer | None:
    cloud = Cloud(relations, start)
    if point := cloud.point() or search.descend(cloud) or search.probe(relations, start, LAST_PROBES // len(start) + 2):
        return point
    return search.first(relations, _moves(search, relations, cloud))


def _moves(search: Search, relations: Relations, cloud: Cloud) -> Iterator[Move]:
    goal = relations[-1]
    anchored = goal.operator != "==" and not names(goal.value).isdisjoint(search.anchor)
    if anchored:
        yield from completing_squares(search, relations)
    yield partial(by_parametric_farkas, search, relations)
    own = tuple(relation for relation in relations if names(relation.value) <= names(goal.value))
    yield partial(_by_squares, search, own, 0)
    if anchored:
        yield from slopes.anchored(search, relations)
    yield partial(without_equalities, search, relations)
    for higher in range(HIGHER + 1):
        for chosen in dict.fromkeys([own, relations]):
            if higher or chosen != own:
                yield partial(_by_squares, search, chosen, higher)
        if higher == 2 and not anchored:
            yield from completing_squares(search, relations)
        if higher == 2:
            yield from (partial(_shifted, search, relations, point) for point in cloud.lowest())
    for higher in range(4):
        yield partial(search.by_products, relations, higher, limits.COMBINING)


def _by_squares(search: Search, relations: Relations, higher: int) -> Answer | None:
    """A form that needs a multiplier needs a positive one, so the origin is then a case of its own."""
    values = values_in(relations)
    if Cloud(relations, {}).point():
        return None
    top = max(map(degree, values)) + higher
    if not higher or not all(map(is_homogeneous, values)) or any(0 not in r.signs for r in relations[:-1]):
        return sum_of_squares(relations, top, search)
    linear = [fact.polynomial for fact in facts_of(filter(is_linear, relations))]
    squares = [symbol(name) ** 2 for name in sorted(names(*values))]
    size = sum(linear if names(*linear) == names(*values) else squares, ZERO)
    if not names(size) or Relation(size, "<=") in relations:
        return sum_of_squares(relations, top, search)
    if (away := sum_of_squares((Relation(size, ">"), *relations), top, search)) is None:
        return None
    return split(size, (">", "<="), lambda case: away if case.operator == ">" else search.settle((case, *relations)))


def _shifted(search: Search, relations: Relations, centre: dict[str, Value]) -> Refutation | None:
    """Squares in coordinates about a point where the goal is tight, so that no float has to find that point."""
    if not any(centre.values()):
        return None
    there, back = ({name: symbol(name) + s * value for name, value in centre.items()} for s in (1, -1))
    moved = {Relation(substitute(relation.value, there), relation.operator): relation for relation in relations}

    def moved_back(term: Term) -> Term:
        facts = tuple(moved[fact] for fact in term.facts)
        return Term(substitute(term.weight, back), substitute(term.base, back), facts)

    top = max(map(degree, values_in(relations)))
    for higher in 0, 1, 2:
        if found := sum_of_squares(tuple(moved), top + higher, search):
            return Combination(tuple(map(moved_back, found.terms)))
    return None


def completing_squares(search: Search, relations: Relations) -> Iterator[Move]:
    """For a goal a x² + b x + c < 0. These are the steps of L D Lᵀ, on a Hessian that may have parameters."""
    value = shortfall(relations[-1])
    curvatures = {name: derivative(derivative(value, name), name) for name in sorted(names(value))}
    quadratic = [name for name, second in curvatures.items() if second != 0 and name not in names(second)]
    constrained = names(*values_in(relations[:-1]))
    quadratic.sort(key=lambda name: (name not in search.anchor, name in constrained, len(names(curvatures[name]))))
    return (partial(_complete_square, search, relations, name) for name in quadratic[:2])


def _complete_square(search: Search, relations: Relations, name: str) -> Answer | None:
    *context, goal = relations
    slope = derivative(shortfall(goal), name)
    second = derivative(slope, name)
    argument = Argument(search, context, goal)
    if not (curved := argument.sign(second, (">", ">="))):
        return None

    def settle(case: Relation) -> Answer:
        if case.operator != ">":
            return search.settle((*context, Relation(second, "<="), curved, goal))
        inner = Argument(search, [*context, case], goal)
        return inner.finish(inner.add_up(positive(goal), Term(ONE / 2, slope / second, (case,))))

    return argument.close(settle(curved) if curved.operator == ">" else split(second, (">", "<="), settle))
