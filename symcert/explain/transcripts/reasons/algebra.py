"""The witness of a sign that uses no law of a function, as a clause such as "since t ≥ 0"."""

from collections.abc import Iterable
from contextlib import suppress

from flint import fmpq

from symcert.errors import SymcertError, UndecidedError
from symcert.exact.functions import Radical
from symcert.exact.refutations import (
    Cells,
    Clash,
    Combination,
    Factors,
    Inside,
    Refutation,
    Split,
    Term,
    known_signs,
    unmet,
)
from symcert.exact.region import Region
from symcert.exact.relations import SIGNS, Premise, Relation, is_linear
from symcert.exact.syntax import Comparison, Negative, Product, Sum, Tree
from symcert.exact.values import ONE, ZERO, Value, degree, denominator, names, numerator, variable_of
from symcert.explain.transcripts.passages import as_written, formulas
from symcert.explain.transcripts.reasons.structure import is_evident, lemma_of, turned
from symcert.render.proof import Line, joined, say
from symcert.render.text import words
from symcert.render.trees import Known, compared, known, positive_first, square, term_by_term, times, value_of
from symcert.signs.building import uses

_LONG = 60
"""Characters. A longer formula is not repeated in its own reason."""


class Algebra:
    """Relations that are `assumed` are printed as their author wrote them. A lemma is proved when first used.

    `sides` has, for some values, two formulas of which that value is the difference. They are printed in its place.
    """

    def __init__(self, assumed: Iterable[Relation]) -> None:
        self.assumed = list(assumed)
        self.proved: set[Relation] = set()
        self.sides: dict[Value, tuple[Tree, Tree]] = {}
        self._stronger: dict[Relation, Relation] = {}

    def spell(self, value: Value, left: Tree, right: Tree) -> None:
        """Print a relation on this value as one between two sides, if it really is their difference."""
        if not isinstance(value, fmpq) and value_of(left) - value_of(right) == value:
            self.sides.setdefault(value, (left, right))

    def stated(self, relation: Relation) -> Comparison:
        """An assumption stands for what is weaker."""
        same = (one for one in self.assumed if one.value == relation.value and one.signs <= relation.signs)
        if found := next(same, self._stronger.get(relation)):
            return as_written(found)
        for form in relation, turned(relation):
            if form.value in self.sides:
                left, right = self.sides[form.value]
                return Comparison(left, form.operator, right)
        return compared(relation)

    def all_of(self, relations: Iterable[Relation]) -> Line:
        """Those about plain numbers go without saying."""
        return formulas(dict.fromkeys(self.stated(r) for r in relations if not isinstance(r.value, fmpq)))

    def because(self, goal: Relation, refutation: Refutation) -> Line:
        """A clause to follow a relation whose opposite is refuted."""
        if reason := self.at_sight(goal):
            return reason
        lemmas: list[Line] = []
        while isinstance(refutation, Split):
            found = lemma_of(refutation, (not uses(branch, goal.opposite()) for _, branch in refutation.branches))
            if found is None:
                break
            relation, proof, refutation = found
            lemmas.append(self.lemma(relation, proof))
        reason, lemmas = self._directly(goal, refutation), [lemma for lemma in lemmas if lemma]
        return say(t"{reason} (here {joined(lemmas, '; ')})") if lemmas else reason

    def at_sight(self, goal: Relation) -> Line:
        """A reason that is plainer than any witness, if there is one."""
        if goal in self.assumed:
            return ("as assumed",)
        if one := self._one_bound(goal):
            return self._since([one])
        if goal.operator == "!=" and denominator(goal.value) != 1 and isinstance(numerator(goal.value), fmpq):
            return ("as a fraction is 0 only where its numerator is",)
        with suppress(UndecidedError):  # it may be too large to factor
            if bounds := self._under_roots(goal):
                return self._since(bounds)
        return ()

    def _one_bound(self, goal: Relation) -> Relation | None:
        """An assumed bound on a name from which a linear relation in it follows at sight, as n + 1 > 0 from n > 0."""
        used = names(goal.value)
        if len(used) != 1 or not is_linear(Relation(goal.value, "==")):
            return None
        bounds = (one for one in self.assumed if names(one.value) == used and is_linear(one))
        return next((one for one in bounds if Region(tuple(used), (one,)).proves(goal)), None)

    def _under_roots(self, goal: Relation) -> list[Relation]:
        """For a product with roots in it, assumed bounds that make every factor positive, if there are such.

        The product then has the sign of its constant, so they are a reason only for a goal that allows that sign.
        """
        if isinstance(goal.value, fmpq) or not goal.value.functions:
            return []
        constant, factors = goal.value.factors
        if not known_signs(constant, ()) <= goal.signs:
            return []
        bounds = []
        for factor in factors:
            variable = variable_of(factor)
            base = variable.arguments[0] if isinstance(variable, Radical) else factor
            if not isinstance(base, fmpq):
                bounds.append(self._one_bound(Relation(base, ">")))
            elif base <= 0:
                return []
        return sorted(filter(None, bounds), key=self.assumed.index) if all(bounds) else []

    def lemma(self, relation: Relation, proof: Refutation) -> Line:
        """A relation with its reason, or nothing if that would only repeat it."""
        if relation in self.proved or (is_evident(proof) and uses(proof, relation.opposite())):
            return ()
        if one := self._one_bound(relation):
            self._stronger[relation] = one
            return ()
        self.proved.add(relation)
        stated, reason = say(t"{self.stated(relation)}"), self.because(relation, proof)
        return () if words(reason) in ("as assumed", f"since {words(stated)}") else say(t"{stated}, {reason}")

    def _directly(self, goal: Relation, refutation: Refutation) -> Line:
        opposite = goal.opposite()
        match refutation:
            case _ if not uses(refutation, opposite):
                return say(t"as this cannot happen: {self.absurd(refutation)}")
            case Clash(relations):
                return self._since(_besides(opposite, relations))
            case Factors(relation, facts) if relation.value == goal.value:
                given = [self._where_defined(fact, goal.value) for fact in _besides(opposite, (relation, *facts))]
                return self._since(given) if given else ("as a multiple of a square",)
            case Factors(relation, facts):
                return self._as_factor(relation, _besides(opposite, facts))
            case Cells(premises) if all(isinstance(premise, Relation) for premise in premises):
                others = self._given(_besides(opposite, premises))
                return say(t"by a table of signs at and between the real roots{others}")
            case Combination(terms) if identity := self._as_sum(goal, terms):
                return identity
            case Split(value, branches) if value == goal.value and (reason := self._by_own_sign(goal, branches)):
                return reason
            case Split(value, branches):
                allowed = known_signs(value, self.assumed)
                possible = [(sign, rest) for sign, rest in branches if SIGNS[sign] & allowed]
                possible = [(s, rest) for s, rest in possible if uses(rest, opposite) or not is_evident(rest)]
                possible = possible or list(branches)
                if len(possible) == 1:
                    return self.because(goal, possible[0][1])
                cases = ((compared(Relation(value, sign)), self._in_a_case(goal, rest)) for sign, rest in possible)
                clauses = joined((say(t"if {case}, {why}") for case, why in cases), "; ")
                return say(t"by cases ({clauses})")
        return say(t"since if {compared(opposite)}, then {self.absurd(refutation)}")

    def _where_defined(self, fact: Relation, value: Value) -> Relation:
        """A fact about a factor of a value. One below the line is not 0: 1/t is positive for t > 0, not for t ≥ 0."""
        if isinstance(value, fmpq) or not any(f == fact.value and n < 0 for f, n in value.factors[1].items()):
            return fact
        strict = Relation.among(fact.value, fact.signs - {0} or fact.signs)
        return self._one_bound(strict) or strict

    def _as_factor(self, product: Relation, facts: list[Relation]) -> Line:
        """A factor has the sign that is left to it by those of the product and of the other factors."""
        stated, factored = say(t"{self.stated(product)}"), say(t"{compared(product)}")
        source = () if words(stated) == words(factored) else say(t" (from {stated})")
        return say(t"by the signs of the factors in {factored}{source}{self._given(facts)}")

    def _by_own_sign(self, goal: Relation, branches: tuple[tuple[str, Refutation], ...]) -> Line:
        """As for r > 0, "since r ≥ 0, and if r = 0, then …"."""
        cases = [(Relation(goal.value, sign), rest) for sign, rest in branches if not SIGNS[sign] <= goal.signs]
        argued = [(case, rest) for case, rest in cases if not is_evident(rest)]
        if len(argued) != 1 or len(cases) != 2 or len(goal.signs) != 1 or len(argued[0][0].signs) != 1:
            return ()
        ((case, rest),) = argued
        known_sign = Relation.among(goal.value, goal.signs | case.signs)
        if isinstance(rest, Factors) and rest.facts == (case,) and not uses(rest, goal.opposite()):
            return self._since([known_sign, rest.relation])
        return say(t"since {self.stated(known_sign)}, and if {compared(case)}, then {self.absurd(rest)}")

    def _in_a_case(self, goal: Relation, refutation: Refutation) -> Line:
        """Its lemmas hold only there."""
        proved = set(self.proved)
        reason, self.proved = self.because(goal, refutation), proved
        return reason

    def _since(self, facts: Iterable[Relation]) -> Line:
        return say(t"since {given}") if (given := self.all_of(facts)) else ("as it is a constant",)

    def _given(self, facts: Iterable[Relation]) -> Line:
        return say(t", given {given}") if (given := self.all_of(facts)) else ()

    def _as_sum(self, goal: Relation, terms: tuple[Term, ...]) -> Line:
        """M × the goal's value is a sum of terms that have a sign, unless that value is a factor of a term twice."""
        multiples, others, denied = list[Term](), list[Term](), goal.opposite().signs
        for term in terms:
            rest = tuple(fact for fact in term.facts if fact.value != goal.value or not denied <= fact.signs)
            if len(term.facts) - len(rest) > 1:
                return ()
            (others if rest == term.facts else multiples).append(Term(term.weight, term.base, rest))
        factor = -sum((term.value for term in multiples), ZERO)
        facts = [fact for term in (*multiples, *others) for fact in term.facts]
        where = say(t", where {given}") if (given := self.all_of(facts)) else ()
        if factor == 0:
            return ()
        sign, value = self._factor(goal)
        if not isinstance(factor, fmpq):
            multiple = Product((self._sum(multiples, -sign), value))
            _require_equal(multiple, equal := self._sum(others, ONE))
            return say(t"since ${multiple} = {equal}${where}")
        _require_equal(value, equal := self._sum(others, sign / factor))
        is_same = sorted(words(say(t"{equal}"))) == sorted(words(say(t"{value}")))
        if is_same or (isinstance(value, Known) and _is_plain_to_see(goal, others)):
            return self._since(facts) if given else ("as its terms are squares",)
        if len(words(say(t"{value}"))) > _LONG and self.stated(goal).left == value:
            return say(t"since its left side is {equal}{where}")
        return say(t"since ${value} = {equal}${where}")

    def _factor(self, relation: Relation) -> tuple[fmpq, Tree]:
        """1 or −1, and the relation's value times that, which is its greater side minus its lesser."""
        sign = -ONE if relation.operator in ("<", "<=") else ONE
        value = sign * relation.value
        if value in self.sides:
            return sign, _minus(*self.sides[value])
        return sign, _minus(*self.sides[-value][::-1]) if -value in self.sides else known(value)

    def _sum(self, terms: Iterable[Term], scale: Value) -> Tree:
        return term_by_term(positive_first([self._product(term, scale) for term in terms]))

    def _product(self, term: Term, scale: Value) -> Tree:
        weight, factors = term.weight * scale, list[Tree]()
        if isinstance(term.base, fmpq):
            weight *= term.base**2
        else:
            factors.append(square(known(term.base)))
        for fact in term.facts:
            if isinstance(fact.value, fmpq):
                weight *= fact.value
            else:
                sign, factor = self._factor(fact)
                weight, factors = weight * sign, [*factors, factor]
        if not factors:
            return known(weight)
        return times(weight, factors[0] if len(factors) == 1 else Product(tuple(factors)))

    def absurd(self, refutation: Refutation) -> Line:
        """Why some premises cannot all hold."""
        match refutation:
            case Clash(relations):
                return say(t"{formulas(map(self.stated, relations))} would hold")
            case Factors(relation, facts):
                return say(t"the signs of its factors rule out {self.stated(relation)}{self._given(facts)}")
            case Combination(terms):
                given = self._given(fact for term in terms for fact in term.facts)
                _require_equal(positive := self._sum(terms, ONE), known(ZERO))
                return say(t"{positive} expands to 0, yet is positive{given}")
            case Split(value, branches):
                cases = (say(t"if {compared(Relation(value, s))}, {self.absurd(rest)}") for s, rest in branches)
                return say(t"there are cases ({joined(cases, '; ')})")
            case Inside(case):
                return self.all_of(case)
            case Cells(premises):
                stated = self.all_of(premise for premise in premises if isinstance(premise, Relation))
                return say(t"none of the real roots, and no interval between them, has {stated}")
        return ("the kernel finds a contradiction",)


def _besides(denial: Relation, premises: Iterable[Premise]) -> list[Relation]:
    """The relations of a witness that may be given as reasons: not those that only the goal's denial makes true."""
    return [one for one in unmet(premises, [denial]) if isinstance(one, Relation)]


def _is_plain_to_see(goal: Relation, terms: list[Term]) -> bool:
    """Whether the sum only repeats the goal's own terms, or the goal is linear and follows from one fact."""
    if not all(isinstance(term.base, fmpq) for term in terms):
        return False
    facts = {fact.value for term in terms for fact in term.facts if not isinstance(fact.value, fmpq)}
    if len(facts) == 1 and denominator(goal.value) == 1 and degree(goal.value) == 1:
        return True
    return all(variable_of(value) is not None or variable_of(-value) is not None for value in facts)


def _require_equal(left: Tree, right: Tree) -> None:
    """The kernel expanded the witness. This expands the very formulas that are printed of it."""
    if value_of(left) != value_of(right):
        raise SymcertError("a step of the transcript is false, though not its witness")


def _minus(left: Tree, right: Tree) -> Tree:
    if value_of(right) == 0:
        return left
    return Negative(right) if value_of(left) == 0 else Sum((left, Negative(right)))
