"""Our refutations, as proofs for the checker of algebra.lean.

That checker has two rules: a split on the sign of a formula, and a formula that expands to zero though its signs say
that it is not. Whatever is `known` here is a fact there about the `term` of its value.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import mul

from symcert.errors import InputError, UndecidedError
from symcert.exact.laws import Step
from symcert.exact.refutations import Clash, Combination, Factors, Inside, Refutation, Split, Term, unmet
from symcert.exact.relations import Outside, Premise, Relation
from symcert.exact.satisfy import NO_HINTS, Hints, satisfy
from symcert.exact.values import ONE, RationalFunction, Value, denominator, names, substitute, variable_of
from symcert.render.lean.formulas import OPERATORS, TRUE, Expr, Formula, Formulas, balanced, irreducible_factors
from symcert.render.lean.writing import template
from symcert.signs.pruning import pruned
from symcert.signs.spelling import spelled_out

_UNTAKEN = {"cells": "the isolation of real roots", "slope": "the mean value theorem"}


class Argument:
    """A proof that is written step by step. A relation is shown by one of the `witnesses`, or else by a search."""

    def __init__(self, formulas: Formulas, hints: Hints = NO_HINTS, witnesses: Sequence[Refutation] = ()) -> None:
        self.formulas, self.hints, self.witnesses = formulas, hints, witnesses
        self.known: dict[Relation, None] = {}
        self._carried: set[tuple[str, str]] = set()
        self._steps: list[str] = []

    def branch(self) -> Argument:
        """An argument that starts from what is known now."""
        other = Argument(self.formulas, self.hints, self.witnesses)
        other.known, other._carried = dict(self.known), set(self._carried)
        return other

    def ending(self, last: str) -> str:
        steps = ",\n  ".join(self._steps)
        return f"(.steps [\n  {steps}] {last})" if steps else last

    def both(self, proofs: Sequence[str]) -> str:
        """The proof of a conjunction, from one of each part."""
        return self.ending("".join(f"(.both {proof} " for proof in proofs[:-1]) + proofs[-1] + ")" * (len(proofs) - 1))

    def assume(self, hypothesis: Formula) -> None:
        """Go on with the conclusion of an implication."""
        if hypothesis != TRUE:
            self._steps.append(".assume")
        for difference, sign in hypothesis.atoms:
            self.define(difference)
            self._without_poles(difference.value)
            self._lemma(Relation(difference.value, sign), difference)

    def establish(self, goal: Formula) -> None:
        """Make a conjunction of relations evident."""
        for difference, sign in goal.atoms:
            self.define(difference)
            self._carry(difference, sign)

    def conclude(self, goal: Formula) -> str:
        self.establish(goal)
        return self.ending(".evident")

    def cover(self, cases: Sequence[Formula]) -> str:
        """The proof that one of some conjunctions holds."""
        by_relations = {case.relations: case for case in cases}
        proof = self._found(*map(Outside, by_relations))
        return self._replayed(proof, lambda argument, case: argument.conclude(by_relations[case]))

    def contradiction(self) -> str:
        return self._replayed(self._found())

    def shows(self, relation: Relation) -> bool:
        """Whether a relation is defined, and could be shown."""
        if not names(relation.value):
            return relation.holds({})
        try:
            self.show(relation)
        except InputError:
            return False
        return True

    def show(self, relation: Relation, proof: Refutation | None = None) -> None:
        """`proof` refutes its opposite. Raises InputError if there is none that Lean can follow."""
        self._without_poles(relation.value)
        if unmet([relation], self.known):
            proof = proof or self._found(relation.opposite())
            self._split(relation, self._case(relation.opposite())._replayed(proof))

    def add_up(self, relation: Relation, terms: Iterable[Term]) -> None:
        """Show `value >= 0` if the value is a sum of terms on known facts, or `value <= 0` if its negative is."""
        denial = Term(-ONE if relation.operator == ">=" else ONE, facts=(relation.opposite(),))
        self.show(relation, Combination((*terms, denial)))

    def _found(self, *supposed: Premise) -> Refutation:
        premises = [*self.known, *supposed]
        if saved := next((step for step in self.witnesses if not unmet(step.premises, premises)), None):
            return saved
        try:
            if isinstance(answer := satisfy(premises, self.hints), Refutation):
                return pruned(spelled_out(answer), premises)
        except UndecidedError:
            pass
        wanted = supposed[0].opposite() if supposed and isinstance(supposed[0], Relation) else "the cases are right"
        raise InputError(f"Lean needs a proof by expansion that {str(wanted)[:200]}, and none was found")

    def _case(self, relation: Relation) -> Argument:
        (case := self.branch()).known[relation] = None
        return case

    def _split(self, relation: Relation, otherwise: str) -> None:
        self._steps.append(
            f".split {self.formulas.term(relation.value).code} {OPERATORS[relation.operator]} {otherwise}"
        )
        self.known[relation] = None

    def _lemma(self, relation: Relation, equal: Expr) -> None:
        """A relation follows from the signs of another spelling of its value."""
        if unmet([relation], self.known):
            self._split(relation, _absurd(self.formulas.term(relation.value) - equal))

    def _carry(self, expr: Expr, sign: str) -> None:
        """Show the sign of a value, and carry it over to another spelling."""
        if (expr.code, sign) not in self._carried:
            self.show(Relation(expr.value, sign))
            self._steps.append(f".split {expr.code} {OPERATORS[sign]} {_absurd(expr - self.formulas.term(expr.value))}")
            self._carried.add((expr.code, sign))

    def define(self, expr: Expr) -> None:
        """Show that none of its divisors is zero."""
        for divisor in expr.divisors:
            self._carry(divisor, "!=")

    def _without_poles(self, value: Value) -> None:
        """No factor of its denominator is zero, as a rule since that divides something that is known not to be."""
        term = self.formulas.term
        for factor in irreducible_factors(denominator(value)):
            if unmet([nonzero := Relation(factor, "!=")], self.known):
                whole = (r.value for r in self.known if 0 not in r.signs)
                multiple = next((v for v in whole if irreducible_factors(v).get(factor, 0) > 0), None)
                if multiple is None:
                    self.show(nonzero)
                else:
                    self._split(nonzero, _absurd(term(multiple) - term(factor) * term(multiple / factor)))

    def _replayed(self, step: Refutation, inside: Callable[[Argument, tuple[Relation, ...]], str] | None = None) -> str:
        """A whole proof, from a refutation of what is known. `inside` finishes one that has reached a case."""
        term = self.formulas.term
        match step:
            case Clash((first, *_)):
                return self.ending(_absurd(term(first.value) - term(first.value)))
            case Combination(terms):
                return self.ending(_absurd(balanced([self._product(one) for one in terms])))
            case Factors(relation, _):
                return self.ending(_absurd(term(relation.value) - self._in_factors(relation.value)))
            case Inside(case) if inside:
                return inside(self, case)
            case Split(value, (*others, (last, rest))):
                self._without_poles(value)
                for sign, branch in others:
                    case_of = Relation(value, sign)
                    self._split(case_of.opposite(), self._case(case_of)._replayed(branch, inside))
                self.known[Relation(value, last)] = None
                return self._replayed(rest, inside)
            case Step("defined" | "evaluated", _, rest):
                for relation in step.deduction.gives:
                    self._lemma(relation, self._in_factors(relation.value))
                return self._replayed(rest, inside)
            case Step("rewritten", (relation, old, new), rest):
                return self._rewritten(relation, old, new) or self._replayed(rest, inside)
        rule = step.law if isinstance(step, Step) else type(step).__name__.lower()
        raise InputError(f"Lean cannot follow a proof by {_UNTAKEN.get(rule, f'the rule {rule}')}")

    def _product(self, one: Term) -> Expr:
        term = self.formulas.term
        self._without_poles(one.weight)
        self._without_poles(one.base)
        square = [] if one.base == ONE else [term(one.base) ** 2]
        return reduce(mul, [*square, *(term(fact.value) for fact in one.facts)], term(one.weight))

    def _in_factors(self, value: Value) -> Expr:
        found = self.formulas.term(value.factors[0] if isinstance(value, RationalFunction) else value)
        for factor, power in irreducible_factors(value).items():
            raised = self.formulas.term(factor) ** abs(power)
            found = found.joined("*" if power > 0 else "/", raised)
        return found

    def _rewritten(self, relation: Relation, old: Value, new: Value) -> str | None:
        """Put `new` for a name: in the factors of the denominator, and then in the relation.

        Each differs from its image by a multiple of old − new. If a factor's image is zero, that ends the proof.
        """
        term = self.formulas.term
        poles = (Relation(factor, "!=") for factor in irreducible_factors(denominator(relation.value)))
        for one in *poles, relation:
            self._without_poles(image := substitute(one.value, {variable_of(old): new}))
            self._without_poles(multiple := (one.value - image) / (old - new))
            if image == 0 and 0 not in one.signs:
                return self.ending(_absurd(term(one.value) - term(old - new) * term(multiple)))
            self._lemma(Relation(image, one.operator), term(one.value) - term(old - new) * term(multiple))
        return None


def by_expansion(theorem: str, formulas: Formulas, statement: Formula, proof: str) -> str:
    """The definition of a statement for all values of some variables, and its proof by the checker of algebra.lean."""
    names = [variable.text for variable in formulas.variables.values()]
    scope, binder = (f" ∀ {' '.join(names)} : R,", f"fun {' '.join(names)} => ") if names else ("", "")
    return (
        f"def {theorem.title()} : Prop :={scope}\n  {statement.text}\n\n{template('algebra')}\n"
        f"{formulas.definitions()}noncomputable def goal : Formula := {statement.code}\n"
        f"noncomputable def proof : Proof := {proof}\n\n"
        f"theorem {theorem} : {theorem.title()} (R := R) :=\n"
        f"  {binder}Proof.proves (R := R) proof goal (by decide +kernel) [{', '.join(names)}]\n"
    )


def _absurd(expr: Expr) -> str:
    return f"(.absurd {expr.code})"
