"""The witness of a sign, in words. The kernel's witness refutes the opposite sign; a reader gets it forwards.

`algebra` has the clause for a witness without laws, and `laws` the sentence for one law. Here a whole witness is told
in `sentences`, by its `structure`, and without what a teacher would leave out: that −t < 0 if t > 0, or each single
law of logarithms.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from string import ascii_lowercase
from typing import NamedTuple

from symcert.errors import UndecidedError
from symcert.exact.functions import Exponential
from symcert.exact.laws import Slope, Step
from symcert.exact.refutations import Combination, Factors, Refutation, Split
from symcert.exact.relations import Relation
from symcert.exact.values import functions, variable_of
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passages
from symcert.explain.transcripts.reasons import laws
from symcert.explain.transcripts.reasons.algebra import Algebra
from symcert.explain.transcripts.reasons.laws import BY_LOGARITHMS, BY_SUBSTITUTION
from symcert.explain.transcripts.reasons.sentences import Sentence, needed, position_of, source_of
from symcert.explain.transcripts.reasons.structure import (
    denial_among,
    first_lemma,
    has_laws,
    implies,
    is_evident,
    is_sign_of_functions,
    open_cases,
    past_closed_cases,
    refuted_by,
    scaled,
)
from symcert.model.steps import in_order
from symcert.render.proof import Line, joined, listed, say
from symcert.render.text import words
from symcert.render.trees import compared
from symcert.signs.pruning import pruned
from symcert.signs.spelling import spelled_out

_ROUTINE = ("defined", "evaluated", "bounded", "named", "rewritten", "log_of_product")
"""The laws that a reader can apply on being told their names."""


class _Case(NamedTuple):
    label: str
    relation: Relation


class Reasons(Algebra):
    def readable(self, goal: Relation, refutation: Refutation) -> Refutation:
        """With expansions in place of real roots where those are found, and no lemma twice."""
        with suppress(UndecidedError):
            return pruned(spelled_out(refutation), [*self.assumed, goal.opposite()])
        return refutation

    def because(self, goal: Relation, refutation: Refutation) -> Line:
        return self._clause(goal, refutation) or say(t"as follows ({_inline(self.told(goal, refutation))})")

    def absurd(self, refutation: Refutation) -> Line:
        if not has_laws(refutation):
            return super().absurd(refutation)
        return say(t"there is a contradiction ({_inline(self.told(None, refutation))})")

    def _clause(self, goal: Relation, refutation: Refutation) -> Line:
        """The whole reason, if it fits in a clause."""
        if not has_laws(refutation):
            return super().because(goal, refutation)
        if is_sign_of_functions(goal):
            return (laws.sign_of_function(scaled(goal).value),)
        return self.at_sight(goal) or self._by_routine(goal, refutation)

    def _by_routine(self, goal: Relation, refutation: Refutation) -> Line:
        """The names of its laws, if a witness has only routine ones and then compares signs."""
        step, whys = past_closed_cases(refutation), set[str]()
        while True:
            if isinstance(step, Step) and _is_routine(step):
                whys.add(laws.why(step))
                step = past_closed_cases(step.rest)
            elif (lemma := first_lemma(step, None)) and _is_side_condition(lemma[0], lemma[2]):
                step = past_closed_cases(lemma[2])
            else:
                break
        if not is_evident(step) and (BY_LOGARITHMS in whys or not isinstance(step, Factors)):
            return ()
        facts = [one for one in refuted_by(refutation) if not denial_among([one], goal)]
        if BY_LOGARITHMS in whys:  # that the logarithms are defined goes without saying
            facts = [one for one in facts if functions(one.value) or one.operator == "=="]
        reasons = listed((why,) for why in sorted(whys - {"", BY_SUBSTITUTION} or whys - {""}))
        given = self.all_of(facts)
        return say(t"{reasons}, given {given}") if reasons and given else reasons

    def told(
        self, goal: Relation | None, refutation: Refutation, is_claim: bool = False, case: _Case | None = None
    ) -> Passages:
        """Sentences that prove a goal, or without one reach a contradiction, perhaps within a `case`."""
        if goal and has_laws(refutation) and (reason := self._clause(goal, refutation)):
            is_about_factors = any(isinstance(step, Factors) for step in in_order([refutation]))
            yield self._conclusion(goal, is_claim, reason, is_about_factors and BY_LOGARITHMS not in words(reason))
            return
        with self._scope():
            sentences, end = self._sentences(goal, refutation)
            for sentence in needed(sentences, refuted_by(end)):
                if goal and denial_among(sentence.needs, goal):
                    yield say(t"Suppose instead that {self.stated(goal.opposite())}.")
                    goal = None
                if sentence.line:
                    yield sentence.line
            if not isinstance(end, Split):
                denial = denial_among(refuted_by(end), goal) if goal else None
                if goal and denial and not implies(denial.opposite(), goal):  # as t ≥ 0 is not yet t > 0
                    yield say(t"Suppose instead that {self.stated(goal.opposite())}.")
                    goal = None
                supposed = [Sentence((), (case.relation,), ())] if case else []
                yield self._ending(goal, is_claim, end, [*supposed, *sentences])
                return
            yield ("We take cases.",)
            for letter, (relation, branch) in zip(ascii_lowercase, open_cases(end)):
                yield NEW_PARAGRAPH
                inner = _Case((case.label if case else "") + letter, relation)
                yield say(t"Case ({inner.label}): {self.stated(relation)}.")
                yield from self.told(goal, branch, is_claim, inner)

    @contextmanager
    def _scope(self) -> Iterator[None]:
        """What is shown on the way to a goal may rest on its case, or on its denial, and so holds only there."""
        proved, sides = set(self.proved), dict(self.sides)
        yield
        self.proved, self.sides = proved, sides

    def _sentences(self, goal: Relation | None, step: Refutation) -> tuple[list[Sentence], Refutation]:
        """One for each law and lemma, as far as the last step or a split into real cases; and that step."""
        sentences: list[Sentence] = []
        while True:
            step = past_closed_cases(step)
            if isinstance(step, Step):
                sentence, step = self._merged(laws.by_law(step, self, sentences), sentences), step.rest
            elif isinstance(step, Slope):
                sentence, step = laws.by_slope(step, self), step.rest
            elif (lemma := first_lemma(step, goal)) and (goal or self._fits_in_a_clause(*lemma[:2])):
                relation, proof, step = lemma
                needs = tuple(one for one in refuted_by(proof) if one != relation.opposite())
                sentence = Sentence(needs, (relation,), self._shown(relation, proof))
            else:
                return sentences, step
            sentences.append(sentence)
            if goal and denial_among(sentence.needs, goal):
                goal = None

    def _fits_in_a_clause(self, lemma: Relation, proof: Refutation) -> bool:
        with self._scope():
            return bool(self._clause(lemma, proof))

    def _shown(self, lemma: Relation, proof: Refutation) -> Line:
        if is_sign_of_functions(lemma):
            return ()
        with self._scope():  # the sentence may turn out not to be needed, and then nothing in it has been shown
            clause = self.lemma(lemma, proof)
        return say(t"Here {clause}.") if clause else ()

    def _merged(self, sentence: Sentence, earlier: list[Sentence]) -> Sentence:
        """A run of substitutions is one step, from the first relation to the last. It takes in laws of logarithms."""
        if sentence.why != BY_SUBSTITUTION:
            return sentence
        relation, *_, equality = sentence.needs
        needs, whys = [], set()
        for need, taken_in in (relation, (BY_SUBSTITUTION, BY_LOGARITHMS)), (equality, (BY_LOGARITHMS,)):
            if (source := source_of(need, earlier)) is None or source.why not in taken_in:
                needs.append(need)
            else:
                needs += () if source.is_identity else source.needs
                whys.add(source.why)
        why = BY_LOGARITHMS if BY_LOGARITHMS in whys else BY_SUBSTITUTION
        return Sentence(tuple(needs), sentence.gives, laws.with_reason(why, sentence.gives, self), why)

    def _ending(self, goal: Relation | None, is_claim: bool, end: Refutation, sentences: list[Sentence]) -> Line:
        """The last step, which is about the goal, or else about the newest relation that it refutes."""
        premises = sorted(refuted_by(end), key=lambda one: position_of(one, sentences))
        if goal and (denial := denial_among(premises, goal)):
            others = [one for one in premises if one != denial]
            if is_evident(end) and len(others) == 1 and source_of(others[0], sentences):
                return ("That is the claim.",) if is_claim else say(t"So {self.stated(goal)}.")
            reason = super().because(denial.opposite(), end)
            return self._conclusion(denial.opposite(), is_claim, reason, not isinstance(end, Combination))
        if is_evident(end) or not premises:
            older = self.all_of(premises[:-1])
            return say(t"That contradicts {older}.") if older else ("That is absurd.",)
        strongest = min((one for one in premises if implies(one, premises[-1])), key=lambda one: len(one.signs))
        truth = (end.relation if isinstance(end, Factors) else strongest).opposite()
        stated = self.stated(truth) if isinstance(end, Combination) else compared(truth)
        return say(t"But {stated}, {super().because(truth, end)}.")

    def _conclusion(self, goal: Relation, is_claim: bool, reason: Line, is_about_factors: bool) -> Line:
        """A reason that is about the factors or the roots of the goal's value needs that value to be shown."""
        name = ("The claim",) if is_claim else say(t"Now {self.stated(goal)}")
        if is_about_factors and words(say(t"{compared(goal)}")) != words(say(t"{self.stated(goal)}")):
            return say(t"{name} comes to {compared(goal)}, which holds {reason}.")
        return say(t"{name} holds, {reason}.")


def _is_routine(step: Step) -> bool:
    """A name for a root brings an equation with it, which has to be seen."""
    return step.law in _ROUTINE and (step.law != "named" or isinstance(variable_of(step.arguments[1]), Exponential))


def _is_side_condition(lemma: Relation, rest: Refutation) -> bool:
    """Whether a law of logarithms needs a lemma, to apply."""
    steps = (step for step in in_order([rest]) if isinstance(step, Step) and step.law == "log_of_product")
    return any(need.value == lemma.value for step in steps for need in step.deduction.needs)


def _inline(passages: Passages) -> Line:
    """Sentences to stand in brackets, without the last full stop."""
    *spans, last = joined((passage for passage in passages if isinstance(passage, tuple)), " ")
    return *spans, last.removesuffix(".") if isinstance(last, str) else last
