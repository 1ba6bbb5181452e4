"""Moves by the sign of a derivative: if T falls until x = c and rises after it, T < 0 gives T(c) < 0."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from symcert.errors import UndecidedError
from symcert.exact import laws, values
from symcert.exact.functions import Exponential, Logarithm, Radical, exp, log, root
from symcert.exact.refutations import Inside, Refutation, Term
from symcert.exact.relations import Relation, domain, guarded, is_linear, shortfall
from symcert.exact.values import ONE, ZERO, Applied, Value, derivative, functions, names, numerator, substitute, symbol
from symcert.signs.argument import Argument, StuckError, positive
from symcert.signs.building import Answer, Move, Relations, split
from symcert.signs.eliminating import equate, rewritten
from symcert.signs.probing import Cloud
from symcert.signs.splitting import factors_of

if TYPE_CHECKING:
    from symcert.signs.search import Search

STARTS = 5
"""Values of one name that are tried as the place of the least value."""


def anchored(search: Search, relations: Relations) -> Iterator[Move]:
    """For the first name that the hints give a value. This settles a sum of convex functions of one name each."""
    for name in sorted(names(relations[-1].value) & search.anchor.keys())[:1]:
        yield partial(_from_start, search, relations, name, search.anchor[name])


def guessed(search: Search, relations: Relations) -> Iterator[Move]:
    """For each name, from where the derivative vanishes, from the ends of its range, and from 0, 1 and other names."""
    value = shortfall(relations[-1])
    own = sorted(names(value), key=lambda name: (name not in search.anchor, name))
    for name in own:
        ends = [zero for relation in relations[:-1] if is_linear(relation) for zero in zeros(relation.value, name)]
        rays = [symbol(other) * search.anchor.get(name, ONE) / (search.anchor.get(other) or ONE) for other in own]
        starts = chain(zeros(derivative(value, name), name), ends, (ZERO, ONE), rays)
        for start in islice(dict.fromkeys(start for start in starts if name not in names(start)), STARTS):
            yield partial(_from_start, search, relations, name, start)


def zeros(value: Value, name: str) -> list[Value]:
    """Formulas for a name at which a value may vanish: where a factor is linear in it or in one function of it."""
    found: list[Value] = []
    with suppress(UndecidedError, ZeroDivisionError):
        for factor in factors_of(numerator(value)):
            moving = [variable for variable in factor.variables if name in names(symbol(variable))]
            if len(moving) != 1:
                continue
            (variable,), rest = moving, substitute(factor, {moving[0]: ZERO})
            power = max(dict(powers).get(variable, 0) for powers in values.terms(factor))
            coefficient = (factor - rest) / symbol(variable) ** power
            if name in names(coefficient):
                continue
            level = root(-rest / coefficient, power)
            if isinstance(variable, str):
                found.append(level)
            elif (argument := _argument_at(variable, level)) is not None:
                found += zeros(variable.arguments[0] - argument, name)
    return found


def _argument_at(function: Applied, level: Value) -> Value | None:
    """Where a function of one argument takes a value."""
    match function:
        case Radical():
            return level**function.index
        case Logarithm():
            return exp(level)
        case Exponential():
            return log(level)
    return None


def _from_start(search: Search, relations: Relations, name: str, start: Value) -> Answer | None:
    *context, goal = relations
    value, x = shortfall(goal), symbol(name)
    at_start = Relation(substitute(value, {name: start}), "<")
    if Cloud((*context, Relation(value - at_start.value, "<")), {}).point():
        return None
    outer = Argument(search, context, goal)
    outer.apply(laws.defined, goal)
    outer.require(*domain(start), *domain(x - start))

    def settle(case: Relation) -> Answer:
        if proof := search.refutation((*context, case)):
            return proof
        argument = Argument(search, (*context, case), *outer.known)
        if case.operator == "==":
            new = equate(argument, case, name)
            return argument.close(search.settle(rewritten(argument, relations, name, new)))
        for operator in (">", ">=") if 0 in goal.signs else (">=",):
            with suppress(StuckError):
                rise = _rise(argument, value, name, start, case.operator, operator)
                lower = argument.add_up(positive(goal), Term(ONE, facts=(rise,)))
                return argument.close(search.refutation((*context, lower)) or search.settle((*context, case, lower)))
        raise StuckError("the derivative has no one sign")

    def refute(case: Relation) -> Refutation:
        if not isinstance(found := settle(case), Refutation):
            raise StuckError("the value at the start is not large enough")
        return found

    if not functions(at_start.value) and not names(at_start.value) and at_start.holds({}):
        return None
    return outer.close(split(x - start, (">", "<", "=="), refute))


def _rise(argument: Argument, value: Value, name: str, start: Value, side: str, operator: str) -> Relation:
    """By the mean value theorem, that the value is larger than at the start."""
    between = argument.search.fresh("ξ")
    needs, given, shown, gives = laws.mean_value(value, name, start, side, operator, between)
    argument.require(*needs)
    inner = Argument(argument.search, (*argument.context, *given))
    inner.require(*guarded(shown))
    proof = inner.close(Inside(tuple(shown)))
    argument.then(gives, partial(laws.Slope, value, name, start, side, operator, between, proof))  # type: ignore[arg-type]
    return gives[0]
