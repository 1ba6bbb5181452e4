"""The order of moves for relations with roots, log, exp, max or min. Each leads towards polynomial relations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact import laws
from symcert.exact.functions import Exponential, Extreme, Logarithm, Radical
from symcert.exact.refutations import Clash, unmet
from symcert.exact.relations import Relation, domain, shortfall, values_in
from symcert.exact.values import (
    Applied,
    Value,
    denominator,
    derivative,
    functions,
    names,
    numerator,
    symbol,
    variable_of,
)
from symcert.signs import eliminating, slopes, tangents
from symcert.signs.argument import Argument, product
from symcert.signs.building import Answer, Move, Relations, split
from symcert.signs.polynomials import completing_squares
from symcert.signs.probing import Cloud
from symcert.signs.splitting import by_factors, factors_of, is_plain

if TYPE_CHECKING:
    from symcert.signs.search import Search

FEW_EXTREMES = 4
"""With more, cases for all of them are tried only after their bounds alone."""
DIGITS = (0, 3, 12)
"""To which a constant is enclosed when it gets a name. Fewer give a shorter proof, so they are tried first."""
ORDERS = (3, 7)
"""Of the Taylor polynomials of exp that are tried when its tangents are not enough."""


def settle(search: Search, relations: Relations, start: dict[str, fmpq]) -> Answer | None:
    if (tidier := _tidied(search, relations)) is not None:
        return tidier
    cloud = Cloud(relations, start)
    if (point := cloud.point()) is not None:
        return point
    return search.fairly(relations, _moves(search, relations, cloud))


def _tidied(search: Search, relations: Relations) -> Answer | None:
    """Decide the relations between constants, and those that one function's own facts settle. State each domain."""
    argument, kept = Argument(search, (), *relations), list[Relation]()
    for relation in relations:
        for own in (*argument.apply(laws.defined, relation), relation):
            fact = _at_sight(argument, own)
            if fact is not None and not fact.signs & own.signs:
                return argument.close(Clash((own, fact)))
            is_settled = fact is not None and fact.signs <= own.signs
            if not is_settled and (own is relation or unmet([own], [*kept, *relations])):
                kept.append(own)
    return None if tuple(kept) == relations else argument.close(search.settle(tuple(kept)))


def _at_sight(argument: Argument, relation: Relation) -> Relation | None:
    """What is known of a relation's value without a search."""
    if not names(relation.value):
        if (sign := argument.search.sign_of(relation.value)) is not None:
            return argument.apply(laws.evaluated, Relation.among(relation.value, frozenset({sign})))[0]
    elif isinstance(variable_of(relation.value), Exponential | Radical):
        return argument.apply(laws.bounded, relation.value)[0]
    return None


def _moves(search: Search, relations: Relations, cloud: Cloud) -> Iterator[Move]:
    *context, goal = relations
    rational = tuple(relation for relation in relations if not functions(relation.value))
    if rational and (rational[-1] == goal or search.depth == 1):
        yield partial(search.refutation, rational)
    yield partial(search.hurriedly, partial(tangents.by_naming, search, relations))
    if names(goal.value) & search.anchor.keys() and (free := [r for r in context if r.operator != "=="]) != context:
        yield partial(search.refutation, (*free, goal))
    if any(eliminating.solvable(relations)):
        yield partial(eliminating.without_equalities, search, relations)
    if search.depth <= 3:
        yield partial(search.descend, cloud)
        yield cloud.extreme_point
    if extremes := [f for f in functions(*values_in(relations)) if isinstance(f, Extreme)]:
        if len(extremes) > FEW_EXTREMES:
            yield partial(tangents.by_naming, search, relations)
        yield partial(eliminating.by_extremes, search, relations)
        return
    only, *more = functions(*values_in(relations))
    if not more and names(*only.arguments) and goal.operator not in ("==", "!="):
        yield from tangents.by_powers(search, relations)  # the shortest proof for one root, if it works
    for simplify in eliminating.with_simple_logarithms, eliminating.with_common_roots:
        if (move := simplify(search, relations)) is not None:
            yield move
            return
    goals = [relation for relation in reversed(relations) if functions(relation.value)]
    for chosen in goals[:3]:
        yield from _for_goal(search, (*(other for other in relations if other != chosen), chosen), cloud)
    has_constants = any(not names(*function.arguments) for function in functions(*values_in(relations)))
    for digits in DIGITS if has_constants else (0,):
        yield partial(tangents.by_naming, search, relations, digits)


def _for_goal(search: Search, relations: Relations, cloud: Cloud) -> Iterator[Move]:
    """Moves that work on the last relation: by its factors, then from the hinted anchor, then from guessed ones."""
    *context, goal = relations
    pieces = [factor for factor in factors_of(goal.value) if names(factor) and functions(factor)]
    is_product = len(factors_of(numerator(goal.value))) > 1 or any(k > 1 for k in factors_of(goal.value).values())
    below = denominator(goal.value)
    if goal.operator == "!=" or (is_product and pieces) or len(tangents.summands(below)) > 1:
        yield partial(by_factors, search, goal, tuple(context))
        return
    if goal.operator == "==":
        yield from (partial(search.settle, (*context, Relation(goal.value, side))) for side in ("<=", ">="))
        yield partial(_both_sides, search, relations)
        return
    applied = functions(goal.value)
    moving = [function for function in applied if names(*function.arguments)]
    anchor = {name: at for name, at in search.anchor.items() if name in names(goal.value)}
    is_algebraic = all(isinstance(function, Radical) for function in moving)
    if not moving:
        yield from completing_squares(search, relations)
    if anchor and not is_algebraic:
        yield from tangents.by_tangents(search, relations, anchor)
    if anchor:
        yield from slopes.anchored(search, relations)
        yield partial(tangents.by_convex_parts, search, relations, anchor)
    if is_algebraic and not is_plain(goal):
        yield partial(by_factors, search, goal, tuple(context))
        return
    if is_algebraic:
        yield from _for_roots(search, relations, moving)
    yield partial(tangents.by_exponentiating, search, relations)
    yield partial(tangents.by_logarithms, search, relations)
    if is_algebraic:
        return
    yield from tangents.by_tangents(search, relations, None)
    for name in sorted(names(goal.value)):
        for critical in slopes.zeros(derivative(goal.value, name), name):
            yield from tangents.by_tangents(search, relations, {name: critical})
    anchors = [*cloud.lowest()]
    for point in anchors:
        yield from tangents.by_tangents(search, relations, point)
    for radical in moving:
        if radical.index and isinstance(variable_of(radical.arguments[0]), str):
            yield partial(tangents.by_naming, search, relations, only=radical)
    yield from _isolated(search, relations)
    yield from slopes.guessed(search, relations)
    for point in anchors:
        yield partial(tangents.by_convex_parts, search, relations, point)
    if anchors and any(map(tangents.is_exponential, moving)):
        for order in ORDERS:
            yield from tangents.by_tangents(search, relations, anchors[-1], order)
    if not is_plain(goal):
        yield partial(by_factors, search, goal, tuple(context))


def _for_roots(search: Search, relations: Relations, moving: list[Applied]) -> Iterator[Move]:
    if all(isinstance(variable_of(radical.arguments[0]), str) for radical in moving) and moving:
        yield partial(tangents.by_naming, search, relations)
    if (move := eliminating.with_simple_roots(search, relations)) is not None:
        yield move
    yield from tangents.by_powers(search, relations)


def _both_sides(search: Search, relations: Relations) -> Answer | None:
    """An equality with one logarithm or one exponential in it may be solved for a name, which gives a point."""
    *context, goal = relations
    for name in sorted(names(goal.value)):
        for zero in slopes.zeros(goal.value, name):
            with suppress(UndecidedError):
                found = search.settle((*context, Relation(symbol(name) - zero, "==")))
                if isinstance(found, dict):
                    return found
    return None


def _isolated(search: Search, relations: Relations) -> Iterator[Move]:
    """Divide the goal by the coefficient of its one logarithm, so that its derivative has none."""
    parts = tangents.summands(shortfall(relations[-1]))
    coefficients = [c for key, c in parts.items() if isinstance(variable_of(key), Logarithm)]
    if coefficients and names(coefficients[0]) and not names(*(c / coefficients[0] for c in coefficients)):
        yield partial(_divided, search, relations, coefficients[0])


def _divided(search: Search, relations: Relations, divisor: Value) -> Answer:
    *context, goal = relations

    def settle(case: Relation) -> Answer:
        if case.operator == "==":
            return search.settle((*context, case, goal))
        if proof := search.refutation((*context, case)):
            return proof
        argument = Argument(search, (*context, case), *outer.known)
        argument.require(inverse := Relation(1 / divisor, case.operator))
        return argument.finish(argument.add_up(product(goal, inverse)))

    outer = Argument(search, context, goal)
    outer.apply(laws.defined, goal)
    outer.require(*domain(divisor))
    return outer.close(split(divisor, (">", "<", "=="), settle))
