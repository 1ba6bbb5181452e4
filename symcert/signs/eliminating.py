"""Exact simplifications: a name is solved for, a max is split into cases, logarithms and roots get common bases."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from math import lcm
from typing import TYPE_CHECKING

from symcert.exact import laws
from symcert.exact.functions import Extreme, Logarithm, Radical, log, root
from symcert.exact.refutations import Clash, Combination, Refutation, Split, Term
from symcert.exact.relations import FALSE, Relation, domain, is_linear, values_in
from symcert.exact.values import (
    ONE,
    ZERO,
    RationalFunction,
    Value,
    Variable,
    functions,
    names,
    numerator,
    partial,
    substitute,
    symbol,
    variable_of,
)
from symcert.signs.argument import Argument, StuckError
from symcert.signs.building import Answer, Move, Relations, split
from symcert.signs.probing import in_radicals
from symcert.signs.splitting import factors_of

if TYPE_CHECKING:
    from symcert.signs.search import Search

COMMON_INDEX = 24
"""Roots of one value are left as they are if a common index would exceed this."""


def mentions(value: Value, variable: Variable) -> bool:
    return variable in names(value) or variable in functions(value)


def _free_of(relations: Relations, variable: Variable) -> Relations:
    return tuple(relation for relation in relations if not mentions(relation.value, variable))


def rewritten(argument: Argument, relations: Relations, variable: Variable, new: Value) -> Relations:
    """The relations with a value for a variable, once the argument knows that the two are equal."""
    return tuple(
        argument.apply(laws.rewritten, r, symbol(variable), new)[0] if mentions(r.value, variable) else r
        for r in relations
    )


def equate(argument: Argument, equality: Relation, variable: Variable) -> Value:
    """The value of a variable, from a known equality whose numerator is linear in it."""
    new = symbol(variable) - numerator(equality.value) / _slope(equality, variable)
    solved = Relation(symbol(variable) - new, "==")
    if solved not in argument.known:
        ratio = solved.value / equality.value
        argument.require(*domain(ratio), *domain(solved.value))

        def refuted(operator: str, sign: Value) -> tuple[str, Combination]:
            side = Term(sign, facts=(Relation(solved.value, operator),))
            return operator, Combination((side, Term(-sign * ratio, facts=(equality,))))

        unequal = refuted("<", -ONE), refuted(">", ONE)
        argument.then([solved], lambda rest: Split(solved.value, (*unequal, ("==", rest))))
    return new


def _slope(equality: Relation, variable: Variable) -> Value:
    return partial(numerator(equality.value), variable)


def is_definition(equality: Relation, name: str) -> bool:
    """Whether it sets a name to a polynomial that is not linear."""
    return not names(_slope(equality, name)) and not is_linear(equality)


def without_equalities(search: Search, relations: Relations) -> Answer | None:
    """Solve one equality for a name in which it is linear, and put that in everywhere."""
    for equality, name in sorted(solvable(relations), key=lambda pair: _cost(search, relations, *pair)):
        others = tuple(relation for relation in relations if relation != equality)
        argument = Argument(search, relations[:-1], relations[-1])
        try:
            argument.require(Relation(slope := _slope(equality, name), "!="))
            new = equate(argument, equality, name)
        except StuckError:
            continue
        nonzero = [Relation(slope, "!=")] if names(slope) else []
        found = search.settle((*nonzero, *rewritten(argument, others, name, new)))
        if isinstance(found, Refutation):
            return argument.close(found)
        point = dict.fromkeys(names(new), ZERO) | in_radicals(found)
        return point | {name: substitute(new, point)}
    return None


def solvable(relations: Relations) -> Iterator[tuple[Relation, str]]:
    for equality in (relation for relation in relations if relation.operator == "=="):
        inside = names(*map(symbol, functions(equality.value)))
        for name in sorted(names(equality.value) - inside):
            if name not in names(_slope(equality, name)):
                yield equality, name


def _cost(search: Search, relations: Relations, equality: Relation, name: str) -> tuple[bool, ...]:
    """Best is a name that the hints give a value, with a constant coefficient, which is inside no function."""
    inside = names(*map(symbol, functions(*values_in(relations))))
    return name not in search.anchor, bool(names(_slope(equality, name))), name in inside


def by_extremes(search: Search, relations: Relations) -> Answer:
    """One case for each argument that the innermost max or min may equal."""
    extreme = next(f for f in functions(*values_in(relations[::-1])) if isinstance(f, Extreme))
    context = _free_of(relations, extreme)
    outer = Argument(search, context, *relations)
    outer.require(*domain(symbol(extreme)))

    def settle(cases: Relations, leader: Value, rivals: tuple[Value, ...]) -> Answer:
        if not rivals:
            argument = Argument(search, (*context, *cases), *outer.known)
            argument.apply(laws.attained, symbol(extreme), leader)
            return argument.close(search.settle((*cases, *rewritten(argument, relations, extreme, leader))))
        lead = extreme.side * (leader - rivals[0])
        outer.require(*domain(lead))

        def branch(case: Relation) -> Answer:
            known = (*cases, case)
            return settle(known, leader if case.operator == ">=" else rivals[0], rivals[1:])

        return split(lead, (">=", "<"), branch)

    return outer.close(settle((), extreme.arguments[0], extreme.arguments[1:]))


def with_simple_logarithms(search: Search, relations: Relations) -> Move | None:
    for logarithm in (f for f in functions(*values_in(relations)) if isinstance(f, Logarithm)):
        inner = logarithm.arguments[0]
        if isinstance(inner, RationalFunction) and names(inner):
            constant, powers = inner.factors
            if abs(constant) != 1 or [*powers.values()] != [1]:
                return lambda: _expand_logarithm(search, relations, logarithm)
    return None


def _expand_logarithm(search: Search, relations: Relations, logarithm: Logarithm) -> Answer:
    """Write the logarithm of a product as a sum. If the sign of a factor is open, each sign is a case."""
    inner, powers = logarithm.arguments[0], factors_of(logarithm.arguments[0])
    context = _free_of(relations[:-1], logarithm)
    argument = Argument(search, context, *relations)
    facts = {factor: argument.sign(factor, (">", "<")) for factor in powers}
    if unknown := [factor for factor, fact in facts.items() if fact is None]:
        argument.require(*domain(unknown[0]))
        return argument.close(split(unknown[0], (">", "<", "=="), lambda case: search.settle((case, *relations))))
    rest, known = inner, relations
    argument.require(Relation(inner, ">"))
    for factor, power in powers.items():
        base = factor if facts[factor] == Relation(factor, ">") else -factor
        for _ in range(abs(power)):
            smaller = rest / base if power > 0 else rest * base
            (law,) = argument.apply(laws.log_of_product, *((smaller, base) if power > 0 else (rest, base)))
            if law.value != 0 and isinstance(old := variable_of(log(rest)), Logarithm) and mentions(law.value, old):
                known = rewritten(argument, known, old, equate(argument, law, old))
            rest = smaller
    return argument.close(search.settle(known))


def with_common_roots(search: Search, relations: Relations) -> Move | None:
    """Write one root as a power of a higher root of the same value, if there is a second root of that value."""
    radicals = [f for f in functions(*values_in(relations)) if isinstance(f, Radical)]
    for a, b in combinations(sorted(radicals, key=lambda radical: radical.index), 2):
        if a.arguments == b.arguments and (index := lcm(a.index, b.index)) <= COMMON_INDEX:
            return lambda: _replace_root(search, relations, a, root(a.arguments[0], index) ** (index // a.index))
    return None


def with_simple_roots(search: Search, relations: Relations) -> Move | None:
    for radical in (f for f in functions(*values_in(relations)) if isinstance(f, Radical)):
        if names(*radical.arguments) and [*factors_of(radical.arguments[0]).values()] != [1]:
            return lambda: _expand_root(search, relations, radical)
    return None


def _expand_root(search: Search, relations: Relations, radical: Radical) -> Answer | None:
    """Write the root of a product as a product of roots, if the signs of the factors are known."""
    constant, powers = radical.arguments[0].factors  # type: ignore[union-attr]
    context = _free_of(relations[:-1], radical)
    argument, new = Argument(search, context), root(abs(constant), radical.index)
    for factor, power in powers.items():
        if (fact := argument.sign(factor)) is None:
            if power % radical.index or domain(factor):
                return None
            return split(factor, (">=", "<"), lambda case: search.settle((case, *relations)))
        new *= root(-factor if -1 in fact.signs else factor, radical.index) ** power
    return _replace_root(search, relations, radical, new)


def _replace_root(search: Search, relations: Relations, radical: Radical, new: Value) -> Answer:
    """Two values that are not negative are equal if their powers are."""
    old = symbol(radical)
    context = _free_of(relations[:-1], radical)
    argument = Argument(search, context, *relations)
    argument.apply(laws.bounded, old)
    argument.require(Relation(new, ">="))
    unequal = laws.Step("raised", (old, "!=", new, radical.index), Clash((FALSE,)))
    argument.require(*domain(old - new))
    argument.add(Relation(old - new, "=="), unequal)
    return argument.close(search.settle(rewritten(argument, relations, radical, new)))
