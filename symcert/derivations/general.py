"""Where to cite a fact that holds for all real numbers: at values that turn its calls into those in sight."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from symcert.derivations.functions import parts_of
from symcert.derivations.spelling import Speller
from symcert.errors import UndecidedError
from symcert.exact.syntax import Call, Negative, Tree, subtrees
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.sums import Form, added, form_of, multiplied, scaled
from symcert.model.theorems.scope import Scope
from symcert.model.theorems.terms import ONE, ZERO, Statement, as_sum, free, put, slack

type Values = dict[str, Tree]

_SIGHT, _TRIED, _KEPT = 12, 600, 30
"""Calls that are matched, assignments that are looked at, and instances of one fact."""


def values_for(fact: Statement, goal: Goal) -> list[tuple[Tree, ...]]:
    """For the real variables of a fact, in their order."""
    particular = [goal.statement, *(other for other in reversed([*goal.facts.values()]) if not other.reals)]
    sides = [side for statement in particular for side in statement.sides]
    functions = {call.function for call in _calls(fact, goal.scope)}
    parts = parts_of(sides, goal.scope, frozenset(goal.fixed))
    calls = dict.fromkeys(part for part in parts if isinstance(part, Call) and part.function in functions)
    return _values(fact, tuple(calls)[:_SIGHT], goal.scope, goal.fixed)


@lru_cache(maxsize=1024)
def _values(fact: Statement, sight: tuple[Call, ...], scope: Scope, fixed: tuple[str, ...]) -> list[tuple[Tree, ...]]:
    """Those that bring in the fewest new calls come first. An instance that says nothing is left out."""
    matching = _Matching(fact, sight, Speller(scope, fixed))
    known = [form_of(call, scope) for call in sight]
    novelty = {}
    for values in islice(matching.completions({}), _TRIED):
        if len(values) < len(fact.reals):
            continue
        with suppress(UndecidedError):
            value, signs = slack(fact.at(values).relation)
            if form_of(value, scope) or 0 not in signs:
                new = sum(form_of(put(call, values), scope) not in known for call in matching.calls)
                novelty[tuple(values[variable] for variable in fact.reals)] = new
    return sorted(novelty, key=novelty.__getitem__)[:_KEPT]


def _calls(fact: Statement, scope: Scope) -> list[Call]:
    """Those that depend on a real variable."""
    parts = dict.fromkeys(part for side in fact.sides for part in subtrees(scope.unfolded(side)))
    return [part for part in parts if isinstance(part, Call) and not as_sum(part) and free(part) & set(fact.reals)]


class _Matching:
    def __init__(self, fact: Statement, sight: tuple[Call, ...], speller: Speller) -> None:
        self.reals, self.speller, self.scope = fact.reals, speller, speller.scope
        self.calls = _calls(fact, self.scope)
        self.equations = [
            pair
            for own in self.calls
            for other in sight
            if own.function == other.function
            for pair in zip(own.arguments, other.arguments)
        ] or [(slack(fact.relation)[0], ZERO)]
        """Each is a term of the fact, with a value that it might take."""
        self.seen: set[frozenset[tuple[str, Tree]]] = set()

    def completions(self, values: Values) -> Iterator[Values]:
        """Some values, and all that extend them. A variable that no equation settles takes 0, 1 and −1."""
        if (key := frozenset(values.items())) in self.seen:
            return
        self.seen.add(key)
        yield values
        if left := [variable for variable in self.reals if variable not in values]:
            solved = [found for own, other in self.equations for found in self._solved(put(own, values), other)]
            plain = [{left[0]: value} for value in (ZERO, ONE, Negative(ONE))]
            for more in solved if solved and self.calls else solved + plain:
                yield from self.completions(values | more)

    def _solved(self, own: Tree, other: Tree) -> Iterator[Values]:
        """The value that makes two terms equal, if the first is linear in one variable and has no other."""
        if len(left := free(own) & set(self.reals)) == 1:
            (variable,) = left
            at_zero, at_one = (form_of(put(own, {variable: value}), self.scope) for value in (ZERO, ONE))
            wanted, less = form_of(other, self.scope), scaled(at_zero, -1)
            for quotient in _quotients(added(wanted, less), added(at_one, less)):
                yield {variable: self.speller.expanded(quotient)}
                return


def _quotients(dividend: Form, divisor: Form) -> Iterator[Form]:
    """Exact ones, as far as dividing by one term of the divisor finds them."""
    for own, c in divisor.items():
        part = Counter(own)
        found = {tuple((Counter(m) - part).elements()): k / c for m, k in dividend.items() if part <= Counter(m)}
        if multiplied(found, divisor) == dividend:
            yield found
