"""The story of a program in any formulas: the point minimises the Lagrangian, which is (D3)."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

from symcert.errors import UndecidedError
from symcert.exact.relations import SYMBOLS, Relation
from symcert.exact.syntax import Comparison, Negative, Number, Sum, Tree
from symcert.exact.values import ZERO, names
from symcert.explain.transcripts.certificates import claims, in_numbers
from symcert.explain.transcripts.certificates.signs import note_signs, pending_signs, reason
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passage, Passages, all_of, display, formulas
from symcert.explain.transcripts.stories.program_rows import Row
from symcert.explain.transcripts.stories.programs import ProgramStory
from symcert.explain.worked import Affine
from symcert.kernel.minimum import BY_CONVEXITY, BY_TANGENTS, ON_DOMAIN, ON_EQUALITIES
from symcert.kernel.verdict import Check
from symcert.model.simplifying import simplified
from symcert.render.proof import Line, joined, listed, say
from symcert.render.trees import Own, known, times, total, value_of

LAGRANGIAN = Own("L")


class NonlinearStory(ProgramStory):
    problem: Any
    is_small = True

    @property
    def in_decimals(self) -> bool:
        return self._has_decimal_points()

    @cached_property
    def rows(self) -> list[Row]:
        """The constraints, and then the relations of the domain, which have no names."""
        named = [*self.problem.comparisons.items(), *(("", one) for one in self.problem.domain_comparisons)]
        return [Row(name, Affine({}, ZERO), one.operator == "==", one) for name, one in named]

    def _points(self) -> Line:
        defined = ", where the formulas have values," if self.rows else ", where the formulas have values"
        return *super()._points(), defined if self.problem.form.obligations else ""

    @property
    def is_unique(self) -> bool:
        return False

    def own_proof(self, witnesses: list[Witness]) -> list[Passage]:
        opening: list[Passage] = [("We take the cases in turn.",)] if len(witnesses) > 1 else []
        return opening + [passage for witness in witnesses for passage in self._proof(witness)]

    def _proof(self, witness: Witness) -> Passages:
        yield from in_numbers.opening_of_case(witness)
        if witness.outcome != "infeasible":
            yield from self.attained(witness)
        if witness.outcome == "unbounded":
            yield from self.worked_ray(witness)
        elif witness.outcome == "infeasible":
            yield from self._contradiction(witness)
        else:
            if not witness.number:
                yield NEW_PARAGRAPH
            yield from self._least(witness)
        yield from claims.proofs(self, witness)

    def attained(self, witness: Witness) -> Passages:
        point = say(t"The point {self.when(witness)}")
        point = point if witness.number or witness.outcome == "unbounded" else ("That point",)
        met: Line = ()
        with suppress(UndecidedError):  # the kernel has decided it in another form
            decided = [self._decided(row.written, witness) for row in self.rows]
            met = say(t": {formulas(decided)}") if decided else ()
        yield say(t"{point} is feasible{met}.")
        if witness.outcome != "unbounded":
            yield say(t"There $f = {witness.loss}$.")
        yield from self._signs(witness, "defined", "feasibility")

    def _decided(self, row: Comparison, witness: Witness) -> Comparison:
        left, right = (self._at(side, witness.solution) for side in (row.left, row.right))
        witness.vanish([simplified(value_of(left) - value_of(right), witness.region)], row.operator)
        return Comparison(left, row.operator, right)

    def _signs(self, witness: Witness, *conditions: str) -> Passages:
        """Those of constants go without saying."""
        note_signs(witness, self.multiplier, conditions)
        witness.signs = {relation: sign for relation, sign in witness.signs.items() if names(relation.value)}
        yield from pending_signs(witness)

    def _pulls(self, witness: Witness) -> tuple[Line, list[Tree]]:
        """The sentence that gives the multipliers which are not zero, and each times its constraint."""
        form = self.problem.form
        pairs = zip(form.multipliers(witness.solution), form.constraints)
        held = [(amount, one) for amount, one in pairs if amount != 0]
        given = [self._multiplier_for(one.name, amount) for amount, one in held]
        noun = "multipliers" if len(held) > 1 else "multiplier"
        sentence = say(t"Take the {noun} {listed(given)}.") if held else ()
        return sentence, [times(amount, _without_zero(one.tree)) for amount, one in held]

    def _least(self, witness: Witness) -> Passages:
        """That no feasible point does better, or better by more than the gap."""
        sentence, pulls = self._pulls(witness)
        checks = [check for check in witness.checks if check.condition in ("convexity", "gap")]
        rule: Any = checks[0].requirement
        is_direct = witness.outcome == "optimal" and rule.lemma not in (BY_CONVEXITY, ON_DOMAIN, ON_EQUALITIES)
        function = LAGRANGIAN if pulls and not is_direct else self._minimised
        if pulls:
            yield sentence
            yield from self._signs(witness, "multiplier-sign")
        if pulls and is_direct:
            yield ("The KKT conditions then hold, but are not shown to settle the matter, so we compare directly.",)
        elif pulls:
            yield ("The Lagrangian is",)
            yield display(t"{LAGRANGIAN} = {total([self._minimised, *pulls])}.")
            tight = ", with equality at the stated one" if witness.outcome == "optimal" else ""
            yield say(t"At any feasible point ${LAGRANGIAN} ≤ {self._minimised}${tight}.")
        if rule.lemma == BY_CONVEXITY:
            yield from self._by_convexity(witness, checks[0], function)
        else:
            yield from self._by_signs(witness, checks, function)

    def _by_convexity(self, witness: Witness, check: Check, function: Tree) -> Passages:
        rule: Any = check.requirement
        by_rule: dict[str, list[Tree]] = {}
        for found in rule.subject:
            by_rule.setdefault(found.rule, []).append(total(times(factor, tree) for factor, tree in found.terms))
        whys = [say(t"{formulas(trees)}, as {words}") for words, trees in by_rule.items()]
        domain = [relation for relation in rule.where if relation in self.problem.form.within]
        where = self._where(domain)
        if len(domain) < len(rule.where):
            where += (f" {'and' if where else 'where'} the affine constraints hold",)
        if whys:
            yield say(
                t"Now {function} is convex{where}, since its terms are affine, or are among these convex ones: "
                t"{joined(whys, '; ')}."
            )
        else:
            yield say(t"Now {function} is affine.")
        if rule.values[0] == 0:
            yield say(t"Its gradient is zero at the stated point, so {function} is least there.")
        else:
            yield say(t"Its slope from the stated point towards any other is {self._sign(witness, check)}.")
            yield say(t"So {function} is least at the stated point.")

    def _by_signs(self, witness: Witness, checks: list[Check], function: Tree) -> Passages:
        rules: list[Any] = [check.requirement for check in checks]
        least = self.problem.sign * witness.loss - witness.gap
        if rules[0].lemma == ON_DOMAIN:
            where = self._where(self.problem.form.within) or (" everywhere",)
        elif rules[0].lemma == ON_EQUALITIES:
            where = (" where the affine equalities hold",)
        else:
            where = (" at any feasible point",)
        bound = " at least" if rules[0].lemma == BY_TANGENTS else ""
        yield say(t"We have ${function} ≥ {least}${where}, since the difference is{bound}")
        if len(checks) > 1:
            terms = joined((self._sign(witness, check) for check in checks), "; and ")
            yield say(t"the sum of {terms}.")
        else:
            yield say(t"{self._sign(witness, checks[0])}.")
        if bound:
            yield ("In that bound, convex terms are replaced by their tangents at the stated point.",)

    def _contradiction(self, witness: Witness) -> Passages:
        sentence, pulls = self._pulls(witness)
        (check,) = (check for check in witness.checks if check.condition == "contradiction")
        yield sentence
        yield from self._signs(witness, "multiplier-sign")
        yield say(t"At a feasible point ${total(pulls)} ≤ 0$. But that sum is {self._sign(witness, check)}.")

    def worked_ray(self, witness: Witness) -> Passages:
        path = (Comparison(name, "==", along) for name, along in self._path(witness.solution).items())
        rules = (check.requirement for check in witness.checks if check.requirement and check.condition == "ray")
        (slope,) = (rule.values[0] for rule in rules if rule.operator == "<" and not rule.over)
        yield say(t"So is {formulas(path)} for every $t ≥ 0$.")
        yield say(
            t"There {self._minimised} is at most its first value minus {known(-slope)} times $log(1 + t)$, "
            t"so it falls without end."
        )

    def _sign(self, witness: Witness, check: Check) -> Line:
        """The one value of a check, with its sign and the kernel's reason."""
        rule: Any = check.requirement
        relation = Relation(rule.values[0], rule.operator)
        whys = (say(t", {reason(witness, relation, refutation)}") for _, refutation in check.witnesses)
        return say(t"${relation.value} {SYMBOLS[rule.operator]} 0${next(whys, ())}")

    def _where(self, relations: Iterable[Relation]) -> Line:
        return say(t" where {found}") if (found := all_of(relations)) else ()

    def notation(self) -> Passages:
        yield say(
            "Write $v$ for the point, each constraint as $g_k ≤ 0$ or $h_k = 0$, and $L = f + Σ_k λ_k g_k$. "
            "That sum takes in the equalities, whose multipliers may have either sign."
        )
        yield from self._turned()

    def identity(self) -> Passages:
        yield say(
            "Then any competitor $v'$ has $f(v') ≥ L(v') ≥ L(v) = f(v)$. A stationary point alone proves nothing."
        )

    def theorems(self, witnesses: list[Witness]) -> list[str]:
        return []

    def afterword(self, witnesses: list[Witness]) -> Passages:
        yield from ()


def _without_zero(side: Tree) -> Tree:
    """x for x − 0, and −x for 0 − x."""
    zeros = Number("0"), Negative(Number("0"))
    return total(term for term in side.terms if term not in zeros) if isinstance(side, Sum) else side
