"""The search for a derivation: which rule to try, and in what order."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from flint import fmpq

from symcert.derivations.cancelling import Cancelling
from symcert.derivations.cases import Split, index_splits, likely_splits
from symcert.derivations.evident import Evident
from symcert.derivations.hints import Hints
from symcert.derivations.identities import Identities, Plan
from symcert.derivations.last import generalizing
from symcert.derivations.order import Order
from symcert.derivations.spelling import Speller, new_letter, opened, product, stand_ins, summed_over
from symcert.derivations.terms import Term
from symcert.exact.limits import Effort
from symcert.exact.relations import SIGNS, Signs
from symcert.exact.syntax import Call, Comparison, Name, Negative, Reciprocal, Tree, subtrees
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.rules import ABSURD, RULES, Derivation
from symcert.kernel.theorems.sums import Form, Monomial, collected, form_of, renamed, scaled
from symcert.kernel.theorems.witnesses import NOUGHT, POSITIVE
from symcert.model.theorems.terms import Statement, minus, position, slack

MODEST, LIGHT, QUICK, THOROUGH = range(4)
"""How hard to try. What a citation needs, such as the sign of a divisor, gets a modest search."""
PLANS = {
    MODEST: [Plan(rounds=3, terms=100, higher=0)],
    LIGHT: [Plan(rounds=3, terms=150, higher=1, halved=6), Plan(rounds=3, terms=150, higher=0, halved=6, wide=True)],
    QUICK: [Plan(rounds=4, terms=800, higher=1, halved=25), Plan(rounds=3, terms=800, higher=1, halved=25, wide=True)],
    THOROUGH: [Plan(6, terms=4000, higher=2, halved=60), Plan(4, terms=4000, higher=1, halved=60, wide=True)],
}
_LEFT_TO_SHOW = {NOUGHT: "is_zero", SIGNS[">="]: "is_nonnegative", POSITIVE: "is_positive"}
"""The law that leaves each sign of a term to a derivation of its own."""
_NESTING = 2
"""How deep the needs of citations may go before only evident signs are accepted."""
_DEPTH = 9
"""Rules inside one another."""
_SPLITS = 5
"""Case distinctions inside one another."""
_AVERAGED = 4
"""Letters of a multiple sum whose term is averaged over all their orders."""


@dataclass(frozen=True)
class Setting:
    """What a search hands on to the searches for its parts."""

    effort: Effort
    hints: Hints = field(default_factory=Hints)
    depth: int = 0
    nesting: int = 0
    splits: int = 0


class Search:
    """For one goal. A modest search uses the rule `identity` alone."""

    def __init__(self, goal: Goal, setting: Setting) -> None:
        self.stated, self.goal, self.scope, self.setting = goal, goal.opened(), goal.scope, setting
        self.evident = Evident(self.goal, self.holds)
        self.cancelling = Cancelling(self.evident, setting.effort)
        self.order = Order(self.goal)
        self.identities = Identities(self.cancelling, self.order, setting.hints, setting.effort)
        self.value, self.allowed = slack(goal.statement.relation)
        self.form = form_of(self.value, goal.scope)
        self._holds: dict[Statement, bool] = {}
        setting.effort.spend(20 + len(goal.facts))

    def derive(self, strength: int) -> Derivation | None:
        setting, hints = self.setting, self.setting.hints
        if setting.depth > _DEPTH:
            return None
        if hints.rules:
            rest = replace(setting, hints=replace(hints, rules=hints.rules[1:]))
            return self._apply(hints.rules[0], strength, rest)
        if self.order.is_impossible and self.goal.statement.relation != ABSURD:
            evident = self._evident(self.form, self.allowed) if self.order.clashes else None
            rule = Call("contradiction", ()) if evident is None else Call("identity", (evident,))
            return self._apply(rule, MODEST, setting)
        if strength > MODEST and (split := self._first_open(index_splits(self.order))):
            return self._apply(Call("cases", split), strength, setting)
        for witness in self._witnesses(strength):
            if witness is not None and (found := self._identity(witness, MODEST)):
                return found
        return None if strength == MODEST else next(filter(None, self._indirect(strength)), None)

    def remainder(self) -> Tree | None:
        left = self.identities.remainder(self.form, self.allowed == NOUGHT, PLANS[QUICK][0]._replace(rounds=2))
        return self.evident.speller.gathered(left) if left else None

    def holds(self, need: Statement) -> bool:
        """Whether a modest search derives something that a citation needs."""
        if need not in self._holds:
            self._holds[need] = False  # so that nothing rests on itself
            value, allowed = slack(need.relation)
            if (ordered := self.order.decides(need.relation)) is not None:
                self._holds[need] = ordered
            elif self._evident(form_of(value, self.scope), allowed) is not None:
                self._holds[need] = True
            elif self.setting.nesting < _NESTING:
                inner = Setting(self.setting.effort, nesting=self.setting.nesting + 1)
                self._holds[need] = Search(self.goal.about(need), inner).derive(MODEST) is not None
        return self._holds[need]

    def _evident(self, form: Form, allowed: Signs) -> Tree | None:
        """A witness for a form whose sign is evident, as it stands or once it is reduced."""
        if (found := self.evident.witness(form, allowed)) is not None:
            return found
        reduced = self.cancelling.reduced(form)
        if reduced == form or (found := self.evident.witness(reduced, allowed)) is None:
            return None
        return self.identities.completed([(fmpq(1), Term((), (self.evident.read(found),)))] if reduced else [], form)

    def _witnesses(self, strength: int) -> Iterator[Tree | None]:
        """What the author gave comes first."""
        hints, strictly, exactly = self.setting.hints, 0 not in self.allowed, self.allowed == NOUGHT
        if hints.terms:
            yield from self._either_way(lambda form: self.identities.hinted(form, strictly, exactly))
        yield self._evident(self.form, self.allowed)
        if self.evident.read(as_written := self.scope.unfolded(self.value)).signs <= self.allowed:
            yield as_written
        for one, other in self.order.clashes if self.goal.statement.relation == ABSURD else ():
            gap = minus(one.tree, other.tree)
            if (apart := self._evident(form_of(gap, self.scope), self.allowed)) is not None:
                yield minus(apart, Call("antisymmetry", (gap,)))
        if exactly and self.order.decides(self.goal.statement.relation):
            yield Call("antisymmetry", (self.value,))
        if strength > MODEST:
            self._learn_signs()
        for keys in (hints.named, None) if hints.named else (None,):
            for plan in PLANS[strength]:
                find = partial(self.identities.find, strictly=strictly, exactly=exactly, plan=plan, keys=keys)
                yield from self._either_way(find)

    def _either_way(self, find: Callable[[Form], Tree | None]) -> Iterator[Tree | None]:
        """A term that is not zero is tried as positive, and then as negative."""
        yield find(self.form)
        if -1 in self.allowed and self.form:
            found = find(scaled(self.form, -1))
            yield found and Negative(found)

    def _learn_signs(self) -> None:
        """The sign of a divisor, or of the argument of a function, may need a search of its own."""
        for part in self.identities.parts:
            match part:
                case Reciprocal(term) | Call("log" | "sqrt", (term,)):
                    cited = self.evident.read(Call("is_positive", (term,)))
                    if self.evident.witness(cited.form, POSITIVE) is None and self.evident.usable(cited.tree):
                        self.evident.learn(cited)

    def _identity(self, witness: Tree, strength: int) -> Derivation | None:
        return self._apply(Call("identity", (witness,)), strength, replace(self.setting, hints=Hints()))

    def _apply(self, rule: Call, strength: int, setting: Setting) -> Derivation | None:
        """The derivation by a rule, if all the goals that it leaves can be derived."""
        parts = []
        for goal in RULES[rule.function](self.stated, *rule.arguments):
            if (found := Search(goal, replace(setting, depth=setting.depth + 1)).derive(strength)) is None:
                return None
            parts.append(found)
        return Derivation(rule.function, rule.arguments, tuple(parts))

    def _indirect(self, strength: int) -> Iterator[Derivation | None]:
        setting, relation = self.setting, self.goal.statement.relation
        if -1 not in self.allowed and (witness := self._term_by_term()):
            yield self._identity(witness, strength)
        if setting.depth <= 1 and self.allowed == {0, 1}:
            yield from self._generalized(strength)
        if setting.splits < _SPLITS and (split := self._first_open(likely_splits(self.identities.parts, self.evident))):
            yield self._apply(Call("cases", split), strength, replace(setting, splits=setting.splits + 1))
        has_root = any(atom.name == "sqrt" for monomial in self.form for atom in monomial)
        if setting.depth == 0 and has_root and relation.operator in ("<=", ">="):
            sides = (relation.left, relation.right) if relation.operator == "<=" else (relation.right, relation.left)
            yield self._identity(Call("by_squares", sides), strength)
        if relation != ABSURD and not setting.splits:
            if self.allowed == NOUGHT:
                # Each of the two inequalities gets a search that is one grade weaker.
                yield self._identity(Call("antisymmetry", (self.value,)), MODEST if setting.depth else strength - 1)
            yield self._apply(Call("contradiction", ()), strength, replace(setting, splits=_SPLITS))
        if setting.depth == 0:
            for letter in filter(self._is_shifted, reversed(self.stated.statement.variables)):
                yield self._apply(Call("induction", (Name(letter),)), strength, setting)

    def _generalized(self, strength: int) -> Iterator[Derivation | None]:
        """By induction, with a letter in the place of a range's size, where that is an index."""
        value = self.scope.unfolded(self.value)
        bases = {position(i).base for part in subtrees(value) if isinstance(part, Name) for i in part.indices}
        for size in (size for size in self.scope.ranges if size in bases):
            if self._is_shifted(letter := new_letter(self.scope, size, self.goal.fixed)):
                setting = replace(self.setting, hints=Hints(rules=(Call("induction", (Name(letter),)),)))
                yield self._apply(Call("identity", (generalizing(value, size, letter),)), strength, setting)

    def _term_by_term(self) -> Tree | None:
        """A witness that leaves the sign of one term of each kind of sum, averaged over the orders of its letters."""
        groups: dict[tuple[str, ...], list[tuple[Monomial, fmpq]]] = defaultdict(list)
        for monomial, c in self.form.items():
            letters, factors = opened(monomial, self.scope, self.evident.fixed)
            if len(letters) > _AVERAGED:
                return None
            orders = stand_ins(letters, letters, self.scope)
            mean = ((renamed(factors, dict(zip(letters, order))), c / len(orders)) for order in orders)
            groups[self.scope.running(letters)] += mean
        if len(groups) != 1 or () in groups:
            return None
        ((letters, terms),) = groups.items()
        coefficient, parts = Speller(self.scope, (*self.goal.fixed, *letters)).factors(collected(terms))
        term = Call(_LEFT_TO_SHOW[self.allowed], (product(parts, 1 if coefficient > 0 else -1),))
        return product([summed_over(letters, term)], abs(coefficient))

    def _first_open(self, splits: Iterator[Split]) -> Split | None:
        """The first of which neither case is known to hold."""
        for one, other in splits:
            if not any(self.holds(Statement(Comparison(one, operator, other))) for operator in ("<=", ">")):
                return one, other
        return None

    def _is_shifted(self, letter: str) -> bool:
        """Whether some index is a letter of the same range plus a number, as an induction would need."""
        positions = (position(i) for part in self.identities.parts if isinstance(part, Name) for i in part.indices)
        return any(at.offset and self.scope.range_of(at.base) == self.scope.range_of(letter) for at in positions)
