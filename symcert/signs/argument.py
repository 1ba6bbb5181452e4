"""An argument that goes forward from some relations, step by step, and ends as a refutation of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from symcert.errors import UndecidedError
from symcert.exact import laws
from symcert.exact.refutations import Combination, Refutation, Term, unmet
from symcert.exact.relations import Relation, domain
from symcert.exact.values import ONE, ZERO, Value, names
from symcert.signs.building import Answer, Relations, uses, with_lemma

if TYPE_CHECKING:
    from symcert.signs.search import Search


class StuckError(UndecidedError):
    """A step needs something that was not shown."""


class Argument:
    """`context` holds the relations that searches for lemmas may use. `known` has those and all that was derived."""

    def __init__(self, search: Search, context: Iterable[Relation], *also: Relation) -> None:
        self.search, self.context = search, list(context)
        self.known = {*self.context, *also}
        self._steps: list[Callable[[Refutation], Answer]] = []

    def shows(self, relation: Relation) -> bool:
        """Whether a relation is known by now, as a lemma if need be."""
        if not unmet([relation], self.known):
            return True
        if not names(relation.value):
            with suppress(UndecidedError):
                return relation.holds({}) and bool(self.apply(laws.evaluated, relation))
        if not all(map(self.shows, domain(relation.value))):
            return False
        if (proof := self.search.refutation((*self.context, relation.opposite()))) is not None:
            self.add(relation, proof)
        return proof is not None

    def require(self, *relations: Relation) -> None:
        for relation in relations:
            if not self.shows(relation):
                raise StuckError(f"it was not shown that {relation}")

    def sign(self, value: Value, operators: Iterable[str] = (">", "<", ">=", "<=")) -> Relation | None:
        """The first of some relations on a value that is shown."""
        return next(filter(self.shows, (Relation(value, operator) for operator in operators)), None)

    def add(self, lemma: Relation, proof: Refutation) -> None:
        self._steps.append(partial(with_lemma, lemma, proof))
        self.known.add(lemma)

    def apply(self, law: Callable[..., laws.Deduction], *arguments: Any) -> list[Relation]:
        """What a law gives, once what it needs is shown."""
        needs, gives, _ = law(*arguments)
        self.require(*needs)
        self.then(gives, partial(laws.Step, law.__name__, arguments))
        return gives

    def then(self, gives: list[Relation], rule: Callable[[Refutation], Refutation]) -> None:
        """A rule under which the rest of the argument may use some relations. It is left out if that uses none."""
        self._steps.append(lambda rest: rule(rest) if uses(rest, *gives) else rest)
        self.known.update(gives)

    def add_up(self, *terms: Term) -> Relation:
        """Terms on known facts, none of them negative, give `T < 0` or `T <= 0` for the negative T of their sum."""
        total = Relation(
            -sum((term.value for term in terms), ZERO), "<" if any(t.signs == {1} for t in terms) else "<="
        )
        self.require(
            *(need for term in terms for need in domain(term.base) + domain(term.weight)), *domain(total.value)
        )
        if total not in self.known:
            self.add(total, Combination((*terms, Term(ONE, facts=(total.opposite(),)))))
        return total

    def close(self, answer: Answer) -> Answer:
        """From an answer for what is known now, one for what was known at the start. A point is left as it is."""
        for step in reversed(self._steps):
            answer = step(answer) if isinstance(answer, Refutation) else answer
        return answer

    def finish(self, *last: Relation) -> Answer:
        """Settle the context together with some relations that were derived."""
        relations: Relations = (*(relation for relation in self.context if relation not in last), *last)
        return self.close(self.search.settle(relations))


def positive(relation: Relation) -> Term:
    """The value of a one-sided relation, or its negative, whichever cannot be negative."""
    return Term(-ONE if -1 in relation.signs else ONE, facts=(relation,))


def product(*relations: Relation) -> Term:
    """That of the `positive` sides of some relations."""
    negatives = sum(-1 in relation.signs for relation in relations)
    return Term((-ONE) ** negatives, facts=relations)
