"""What the parts of a witness are to a reader: evident steps, lemmas, real cases, and the denial of the goal."""

from collections.abc import Iterable
from itertools import permutations

from flint import fmpq

from symcert.exact.functions import Exponential, Radical
from symcert.exact.laws import Slope, Step
from symcert.exact.refutations import Clash, Combination, Factors, Refutation, Split, known_signs
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, denominator, numerator, terms
from symcert.model.steps import in_order


def scaled(relation: Relation) -> Relation:
    """The same relation on a value whose leading coefficient is 1, so that multiples of one value can be compared."""
    leading = next(iter(terms(numerator(relation.value)).values()), ONE)
    return Relation.among(relation.value / leading, frozenset(s if leading > 0 else -s for s in relation.signs))


def is_evident(refutation: Refutation) -> bool:
    """Whether it only says that relations on multiples of one value conflict, as t > 0 and −2 t ≥ 0 do."""
    if isinstance(refutation, Factors):
        relation, facts = scaled(refutation.relation), [*map(scaled, refutation.facts)]
        return not known_signs(relation.value, [relation, *facts])
    if not isinstance(refutation, Combination):
        return isinstance(refutation, Clash)
    values = set()
    for term in refutation.terms:
        facts = [fact for fact in term.facts if not isinstance(fact.value, fmpq)]
        if len(facts) > 1 or not isinstance(term.weight * term.base, fmpq):
            return False
        values |= {scaled(fact).value for fact in facts}
    return len(values) == 1


def is_sign_of_functions(relation: Relation) -> bool:
    """Whether it only says that roots are not negative, or that exponentials are positive, in sums and products."""
    one = scaled(relation)
    if isinstance(one.value, fmpq) or denominator(one.value) != 1 or min(terms(one.value).values()) < 0:
        return False
    if all(isinstance(variable, Radical) for variable in one.value.variables):
        return {0, 1} <= one.signs
    return all(isinstance(variable, Exponential) for variable in one.value.variables) and 1 in one.signs


def lemma_of(split: Split, is_aside: Iterable[bool]) -> tuple[Relation, Refutation, Refutation] | None:
    """If just one of two branches is an aside, it proves the other's relation: that, its proof, and the rest."""
    asides = list(is_aside)
    if sorted(asides) != [False, True]:
        return None
    (_, proof), (operator, rest) = split.branches if asides[0] else split.branches[::-1]
    return Relation(split.value, operator), proof, rest


def turned(relation: Relation) -> Relation:
    """The same relation, on the negative of its value."""
    return Relation.among(-relation.value, frozenset(-sign for sign in relation.signs))


def refuted_by(refutation: Refutation) -> list[Relation]:
    """Those that it refutes, in an order that does not depend on their hashes."""
    return sorted((premise for premise in refutation.premises if isinstance(premise, Relation)), key=str)


def has_laws(refutation: Refutation) -> bool:
    return any(isinstance(step, Step | Slope) for step in in_order([refutation]))


def denial_among(relations: Iterable[Relation], goal: Relation) -> Relation | None:
    """The first that is, up to a multiple, the goal's opposite, a part of it, or a consequence of it."""
    opposite = scaled(goal.opposite())
    for relation in relations:
        one = scaled(relation)
        if one.value == opposite.value and (one.signs <= opposite.signs or opposite.signs <= one.signs):
            return relation
    return None


def implies(relation: Relation, goal: Relation) -> bool:
    """Whether it is the goal or stronger, up to a multiple."""
    one, wanted = scaled(relation), scaled(goal)
    return one.value == wanted.value and one.signs <= wanted.signs


def open_cases(split: Split) -> list[tuple[Relation, Refutation]]:
    """Without those that are evidently ruled out by what is known of the same value."""
    cases = [(Relation(split.value, operator), branch) for operator, branch in split.branches]

    def is_closed(relation: Relation, branch: Refutation) -> bool:
        return is_evident(branch) and {scaled(one).value for one in refuted_by(branch)} == {scaled(relation).value}

    return [case for case in cases if not is_closed(*case)] or cases[-1:]


def past_closed_cases(step: Refutation) -> Refutation:
    """A split that leaves one case open only restates what is known, and is passed over."""
    while isinstance(step, Split) and len(cases := open_cases(step)) == 1:
        ((_, step),) = cases
    return step


def first_lemma(step: Refutation, goal: Relation | None) -> tuple[Relation, Refutation, Refutation] | None:
    """Of two opposite cases, the quicker that is ruled out without the goal proves the other's relation.

    This gives that relation, its proof, and the rest. A sign of roots or exponentials is the lemma, however long its
    proof.
    """
    if not isinstance(step, Split) or len(step.branches) != 2:
        return None
    quicker_first = sorted(step.branches, key=lambda branch: len(in_order([branch[1]])))
    quicker_first.sort(key=lambda branch: not is_sign_of_functions(Relation(step.value, branch[0]).opposite()))
    for (denied, proof), (operator, rest) in permutations(quicker_first):
        lemma = Relation(step.value, operator)
        if lemma.opposite().operator == denied and not (goal and denial_among(refuted_by(proof), goal)):
            return lemma, proof, rest
    return None
