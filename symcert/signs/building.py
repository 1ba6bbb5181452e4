"""Putting refutations together, without the steps that they turn out not to need."""

from collections.abc import Callable, Iterable

from symcert.errors import UndecidedError
from symcert.exact.refutations import Refutation, Split, unmet
from symcert.exact.relations import Relation
from symcert.exact.satisfy import Point
from symcert.exact.values import Value

type Answer = Point | Refutation
type Relations = tuple[Relation, ...]
type Move = Callable[[], Answer | None]


def uses(refutation: Refutation, *relations: Relation) -> bool:
    return len(unmet(refutation.premises, relations)) < len(refutation.premises)


def split(value: Value, operators: Iterable[str], settle: Callable[[Relation], Answer]) -> Answer:
    """Settle each case `value operator 0`. A point ends it, and so does a refutation that does not use its case."""
    branches, doubt = [], None
    for operator in operators:
        try:
            found = settle(case := Relation(value, operator))
        except UndecidedError as error:
            doubt = error
            continue
        if not isinstance(found, Refutation) or not uses(found, case):
            return found
        branches.append((operator, found))
    if doubt:
        raise doubt
    return Split(value, tuple(branches))


def with_lemma(lemma: Relation, proof: Refutation, rest: Answer) -> Answer:
    """`rest` may use a relation, since `proof` refutes its opposite."""
    if not isinstance(rest, Refutation) or not uses(rest, lemma):
        return rest
    if not uses(proof, lemma.opposite()):
        return proof
    return Split(lemma.value, ((lemma.opposite().operator, proof), (lemma.operator, rest)))


def with_lemmas(lemmas: dict[Relation, Refutation], rest: Answer) -> Answer:
    """The proof of each lemma may use those before it."""
    for lemma, proof in reversed(lemmas.items()):
        rest = with_lemma(lemma, proof, rest)
    return rest
