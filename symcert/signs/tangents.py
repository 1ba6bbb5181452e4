"""Moves that replace a function in the goal by a bound on it, or that undo it on both sides."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import fmpq

from symcert.exact import laws
from symcert.exact.constants import roughly
from symcert.exact.functions import Exponential, Logarithm, Radical, exp, log
from symcert.exact.refutations import Combination
from symcert.exact.relations import Relation, domain, shortfall, values_in
from symcert.exact.values import (
    ONE,
    ZERO,
    Applied,
    Monomial,
    Value,
    Variable,
    denominator,
    derivative,
    functions,
    monomial,
    names,
    numerator,
    substitute,
    symbol,
    terms,
    variable_of,
)
from symcert.exact.values import partial as partial_derivative
from symcert.signs.argument import Argument, StuckError, positive, product
from symcert.signs.building import Answer, Move, Relations, split
from symcert.signs.eliminating import rewritten

if TYPE_CHECKING:
    from symcert.signs.search import Search

type Anchor = Mapping[str, Value]


def is_exponential(variable: Any) -> bool:
    """Whether it is exp of something with names, or a root of that."""
    if isinstance(variable, Radical):
        return is_exponential(variable_of(variable.arguments[0]))
    return isinstance(variable, Exponential) and bool(names(*variable.arguments))


def summands(value: Value, roots: bool = False) -> dict[Value, Value]:
    """The coefficient of each product of functions of names, with 1 for the empty product.

    A root counts as such a function only if `roots`, or if it is an exponential.
    """

    def counts(variable: Variable) -> bool:
        if isinstance(variable, str) or not names(*variable.arguments):
            return False
        return roots or not variable.index or is_exponential(variable)

    def moving(powers: Monomial) -> Value:
        return monomial(tuple((variable, power) for variable, power in powers if counts(variable)))

    below = denominator(value)
    shared = {moving(powers) for powers in terms(below)}
    divisor = shared.pop() if len(shared) == 1 else ONE
    found: dict[Value, Value] = {}
    for powers, c in terms(numerator(value)).items():
        key = moving(powers) / divisor
        found[key] = found.get(key, ZERO) + c * monomial(powers) / moving(powers)
    return {key: coefficient * divisor / below for key, coefficient in found.items()}


def by_tangents(search: Search, relations: Relations, anchor: Anchor | None, order: int = 1) -> Iterator[Move]:
    """Bound each logarithm and exponential by its tangent at an anchor, or logarithms of one coefficient together."""
    parts = summands(shortfall(relations[-1]))
    logs = {key: c for key, c in parts.items() if isinstance(variable_of(key), Logarithm)}
    powers = {key: c for key, c in parts.items() if key != 1 and all(map(is_exponential, key.variables))}  # type: ignore[union-attr]
    grouped: dict[Value, Value] = {}
    for key, c in logs.items():
        shared = next((other for other in grouped if isinstance(c / other, fmpq)), c)
        grouped[shared] = grouped.get(shared, ZERO) + key * c / shared
    singly, together = [(c, key) for key, c in logs.items()], list(grouped.items())
    if singly or powers:
        yield partial(_bounded, search, relations, singly, powers, anchor, order)
    if together != singly:
        yield partial(_bounded, search, relations, together, powers, anchor, order)


def _bounded(
    search: Search,
    relations: Relations,
    logs: list[tuple[Value, Value]],
    powers: dict[Value, Value],
    anchor: Anchor | None,
    order: int,
) -> Answer:
    """`logs` are sums of logarithms, each after its coefficient. `powers` gives each exponential its coefficient."""
    *context, goal = relations
    argument = Argument(search, context, goal)
    argument.apply(laws.defined, goal)
    parts = [positive(goal)]
    for coefficient, inner in [*logs, *((c, key) for key, c in powers.items())]:
        if (sign := argument.sign(coefficient)) is None:
            argument.require(*domain(coefficient))
            return argument.close(split(coefficient, (">=", "<"), lambda case: search.settle((*context, case, goal))))
        side, strict = -1 if -1 in sign.signs else 1, 0 in goal.signs
        if inner in powers:
            # exp(w) = exp(w0) exp(w − w0). From above only exp(w0 − w) has a tangent, so that one is divided by.
            w = side * _from_anchor(log(inner), anchor)
            operator = ">" if strict and argument.shows(Relation(w, "!=")) else ">="
            (bound,) = argument.apply(laws.exp_bound, w, operator, order)
            scale = inner / exp(w) if side > 0 else inner / (exp(w) - bound.value)
            argument.require(scaled := Relation(scale, ">"))
            parts.append(product(sign, scaled, bound))
        else:
            w = exp(-side * _from_anchor(inner, anchor))
            operator = "<" if strict and argument.shows(Relation(w - 1, "!=")) else "<="
            (bound,) = argument.apply(laws.log_bound, w, operator)
            parts.append(product(sign, bound))
    return argument.finish(argument.add_up(*parts))


def _from_anchor(value: Value, anchor: Anchor | None) -> Value:
    """Without an anchor, the tangents are those of exp at 0 and of log at 1."""
    return value if anchor is None else value - substitute(value, anchor)


def by_convex_parts(search: Search, relations: Relations, anchor: Anchor) -> Answer | None:
    """Show on its own that each summand with a function lies above its tangent plane at the anchor, and add up."""
    *context, goal = relations
    parts = [
        c * key for key, c in summands(shortfall(goal), roots=True).items() if key != 1 and names(key) & anchor.keys()
    ]
    argument, lemmas = Argument(search, context, goal), []
    argument.apply(laws.defined, goal)
    for part in parts:
        slopes = (substitute(derivative(part, name), anchor) * (symbol(name) - at) for name, at in anchor.items())
        above = Relation(part - substitute(part, anchor) - sum(slopes, ZERO), ">=")
        if isinstance(above.value / shortfall(goal), fmpq):
            return None
        argument.require(above)
        lemmas.append(positive(above))
    return argument.finish(argument.add_up(positive(goal), *lemmas)) if lemmas else None


def by_exponentiating(search: Search, relations: Relations) -> Answer | None:
    """For logarithms with rational coefficients, up to a common factor."""
    *context, goal = relations
    outer = [f for f in functions(goal.value) if isinstance(f, Logarithm) and partial_derivative(goal.value, f) != 0]
    slopes = [partial_derivative(goal.value, logarithm) for logarithm in outer]
    ratios: list[Any] = [slope / slopes[0] for slope in slopes]
    is_nested = any(names(symbol(function)) for function in functions(*slopes))
    if not ratios or is_nested or not all(isinstance(ratio, fmpq) for ratio in ratios):
        return None
    content = ZERO
    for ratio in ratios:
        content = content.gcd(ratio)
    argument = Argument(search, context, goal)
    argument.apply(laws.defined, goal)
    if (divisor := argument.sign(1 / (slopes[0] * content), (">", "<"))) is None:
        return None
    scaled = argument.add_up(product(goal, divisor))
    above = sum((symbol(f) * k for f in outer if (k := partial_derivative(scaled.value, f)) > 0), ZERO)  # type: ignore[operator]
    (undone,) = argument.apply(laws.exponentiated, above, scaled.operator, above - scaled.value)
    return argument.finish(undone) if _weight(undone.value) < _weight(goal.value) else None


def _weight(value: Value) -> int:
    """How many logarithms and exponentials there are, with those inside others counted again."""
    moving = [function for function in functions(value) if names(*function.arguments) or not names(value)]
    return sum(1 + len(functions(*function.arguments)) for function in moving if not function.index)


def by_logarithms(search: Search, relations: Relations) -> Answer | None:
    """For a goal that compares one product of exponentials with something that has none, or with one more product."""
    *context, goal = relations
    parts = {key: c * key for key, c in summands(goal.value).items()}
    powers = [key for key in parts if key != 1 and any(map(is_exponential, key.variables))]  # type: ignore[union-attr]
    if not powers or len(parts) > 2:
        return None
    a = parts[powers[0]]
    argument = Argument(search, context, goal)
    argument.apply(laws.defined, goal)
    if (sign := argument.sign(a, (">", "<"))) is None:
        return None
    a, b = (a, a - goal.value) if sign.operator == ">" else (goal.value - a, -a)
    if _weight(log(a) - log(b)) > _weight(goal.value):
        return None
    other = b if sign.operator == ">" else a
    argument.require(*domain(other))

    def settle(case: Relation) -> Answer:
        if case.operator != ">":
            return search.refutation((*context, case)) or by_naming(search, (*context, case, goal))
        inner = Argument(search, (*context, case), *argument.known)
        return inner.finish(*inner.apply(laws.logarithms, a, goal.operator, b))

    return argument.close(split(other, ("<=", ">"), settle))


def by_powers(search: Search, relations: Relations) -> Iterator[Move]:
    """For each outer root r: write the goal as a + b r^k, and raise both sides to the index."""
    value = numerator(relations[-1].value)
    inner = functions(*(argument for function in functions(value) for argument in function.arguments))
    radicals = [f for f in functions(value) if isinstance(f, Radical) and f not in inner and not is_exponential(f)]
    radicals.sort(key=lambda radical: (not names(*radical.arguments), -len(str(symbol(radical)))))
    for radical in radicals[:3]:
        if len({dict(powers).get(radical) for powers in terms(value)} - {None}) == 1 and value == relations[-1].value:
            yield partial(_raise, search, relations, radical)


def _raise(search: Search, relations: Relations, radical: Radical) -> Answer:
    """The goal is a + b < 0, where one part has the root. If a >= 0 >= b, then aⁿ < (−b)ⁿ, which has it no more."""
    *context, goal = relations
    value = shortfall(goal)
    rooted = sum((c * monomial(m) for m, c in terms(value).items() if radical in dict(m)), ZERO)
    below = Relation(value, "<=" if 0 in goal.signs else "<")
    rest = value - rooted

    def settle(argument: Argument, facts: dict[Value, Relation]) -> Answer:
        for part in (rooted, rest):
            if part not in facts and (fact := argument.sign(part, (">=", "<="))):
                facts = facts | {part: fact}
            if part not in facts:
                argument.require(*domain(part))

                def case(fact: Relation, facts: dict[Value, Relation] = facts) -> Answer:
                    inner = Argument(search, [*argument.context, fact], *argument.known)
                    return settle(inner, facts | {fact.value: fact})

                return argument.close(split(part, (">=", "<"), case))
        a, b = sorted(facts, key=lambda part: -1 in facts[part].signs)
        if -1 in facts[a].signs or -1 not in facts[b].signs:  # both have one sign
            return argument.close(by_naming(search, (*argument.context, *facts.values(), below)))
        argument.add(Relation(-b, ">="), Combination((positive(facts[b]), positive(Relation(-b, "<")))))
        return argument.finish(*argument.apply(laws.raised, a, below.operator, -b, radical.index))

    outer = Argument(search, context, goal)
    outer.apply(laws.defined, goal)
    outer.add_up(positive(goal))
    return outer.close(settle(Argument(search, context, *outer.known), {}))


def by_naming(search: Search, relations: Relations, digits: int = 0, only: Applied | None = None) -> Answer:
    """Give each function, or `only` one, a name. Only its own facts are known of it, and of a constant some digits."""
    argument = Argument(search, (), *relations)
    for relation in relations:
        argument.apply(laws.defined, relation)
    while applied := [f for f in functions(*values_in(relations)) if only in (None, f)]:
        function = applied[0]
        known = _digits(argument, symbol(function), digits) if not names(*function.arguments) else []
        name = search.name_for(function)
        argument.context = [relation for relation in relations if not functions(relation.value)]
        _, *facts = argument.apply(laws.named, name, symbol(function))
        relations = (*facts, *rewritten(argument, (*known, *relations), function, symbol(name)))
    return argument.close(search.settle(relations))


def _digits(argument: Argument, constant: Value, digits: int) -> list[Relation]:
    """Bounds on a constant that differ in the last of so many decimals, or of so many digits if it is small."""
    middle, unit = roughly(constant), fmpq(1, 10**digits)
    if middle.height_bits() > 1000:
        raise StuckError("a constant is too long to enclose")
    while 0 < abs(middle) < unit * 10**digits / 10:
        unit /= 10
    low = (middle / unit).floor() * unit
    bounds = [Relation(constant - low, ">="), Relation(constant - low - unit, "<=")]
    return [bound for bound in bounds if argument.shows(bound)]
