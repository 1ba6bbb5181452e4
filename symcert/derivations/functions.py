"""Which instances of the laws to try, given the values of functions that a goal and its facts mention."""

from collections.abc import Iterable, Iterator
from itertools import combinations, permutations

from symcert.derivations.spelling import new_letter
from symcert.exact.syntax import Call, Name, Number, Power, Product, Reciprocal, Tree, children
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import ONE, ZERO, as_sum, free, put

_PAIRED = 6
"""Values of one function. Each pair of the first so many gives a few more laws."""
_SINGLE = {
    "log": ["log_tangent"],
    "exp": ["exp_positive"],
    "sqrt": ["sqrt_sign"],
    "abs": ["abs_above", "abs_below", "abs_right", "abs_left"],
    "max": ["max_first", "max_second", "max_is_first", "max_is_second"],
    "min": ["min_first", "min_second", "min_is_first", "min_is_second"],
}


def parts_of(trees: Iterable[Tree], scope: Scope, fixed: frozenset[str]) -> Iterator[Tree]:
    """All that is in some terms and in the definitions that they use. No summed letter is one of the fixed."""
    for tree in trees:
        yield tree
        if found := as_sum(tree):
            letter, body = found
            if letter in fixed:
                body = put(body, {letter: Name(new_letter(scope, str(scope.range_of(letter)), fixed | free(body)))})
            yield from parts_of([body], scope, fixed)
        else:
            meaning = scope.meaning(tree)
            yield from parts_of(children(tree) if meaning is None else [meaning], scope, fixed)


def squares_in(parts: Iterable[Tree]) -> Iterator[Tree]:
    """A square that the author wrote is likely to be in the witness."""
    for part in parts:
        if isinstance(part, Power) and isinstance(part.exponent, Number) and int(part.exponent.written) > 1:
            yield Power(part.base, Number("2"))


def laws_for(parts: list[Tree], strictly: bool) -> Iterator[Tree]:
    """The strict laws are tried only `strictly`, since they need more."""
    calls = [part for part in parts if isinstance(part, Call) and not as_sum(part)]
    yield from (Call("inverse", (part.operand,)) for part in parts if isinstance(part, Reciprocal))
    yield from (Call(law, call.arguments) for call in calls for law in _SINGLE.get(call.function, ()))
    logs, exps = ([c.arguments[0] for c in calls if c.function == name][:_PAIRED] for name in ("log", "exp"))
    ratios = [*logs, *(Reciprocal(t) for t in logs), *(Product((t, Reciprocal(s))) for s, t in permutations(logs, 2))]
    ratios += [ratio for pair in map(Product, combinations(logs, 2)) for ratio in (pair, Reciprocal(pair))]
    pairs = list(permutations([ZERO, *exps], 2))
    for ending in ("tangent", "strict") if strictly else ("tangent",):
        yield from (Call(f"log_{ending}", (ratio,)) for ratio in ratios)
        yield from (Call(f"exp_{ending}", pair) for pair in pairs)


def equal_values(parts: list[Tree], scope: Scope) -> Iterator[Tree]:
    """Two values of one function are the same if the facts make their arguments so."""
    calls = [part for part in parts if isinstance(part, Call) and not as_sum(part) and scope.meaning(part) is None]
    for function in dict.fromkeys(call.function for call in calls):
        known = {"log": [Call("log", (ONE,))], "exp": [Call("exp", (ZERO,))]}.get(function, [])
        values = [*known, *(call for call in calls if call.function == function)][:_PAIRED]
        yield from (Call("same", pair) for pair in combinations(values, 2))
