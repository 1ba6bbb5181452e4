"""A theorem file as a theorem of Lean 4, for ranges of every size, proved in core Lean.

The proof follows the derivations that the kernel checked. Nothing here is trusted: a wrong one makes Lean fail.
"""

from symcert.errors import NotProvedError, UndecidedError, quoted
from symcert.kernel.theorems import Outcome, assuming, judge
from symcert.kernel.theorems.goals import facts_of_ranges
from symcert.kernel.theorems.rules import cited_in
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.terms import Statement, names_in
from symcert.model.theorems.theorem import Theorem
from symcert.render.lean.theorems.derivations import Prover, nonempty
from symcert.render.lean.theorems.equalities import Equalities
from symcert.render.lean.theorems.terms import Writer, identifier, membership
from symcert.render.lean.writing import document, require_at_most, template

_ABSTRACT = ("log", "exp", "sqrt")
"""Core Lean has none of these. The statement is about all functions that obey the laws that its proof uses."""
_BY_HAND = ("by_squares", "abs_product")
"""The laws that `rules.lean` proves. For the others, `grind` is enough."""
_EQUALITIES = 3000
"""The most equalities between terms that a proof may have."""


def lean(theorem: Theorem) -> str:
    """Raises NotProvedError or UndecidedError unless the kernel proves the theorem."""
    judgement = judge(theorem)
    if not (verdict := judgement.verdict).proved:
        raise (NotProvedError if verdict.failures else UndecidedError)(f"the theorem is {verdict}")
    export = _Export(theorem, judgement.outcomes)
    proof = export.proof()
    require_at_most(_EQUALITIES, len(export.equalities.steps), "the number of equalities")
    lines = [
        template("ranges"),
        "def Statement : Prop :=",
        *(f"  {line}" for line in export.statement()),
        "",
        template("rules"),
        *(f"theorem {name} {text}" for text, name in export.equalities.lemmas.items()),
        "",
        "theorem statement : Statement (R := R) := by",
        *(f"  {line}" for line in proof),
    ]
    return document("a theorem", "statement", "\n".join(lines) + "\n", theorem.title)


class _Export:
    """`premises` and `results` are statements, each with a comment."""

    def __init__(self, theorem: Theorem, outcomes: tuple[Outcome, ...]) -> None:
        self.scope, self.writer = theorem.scope, Writer(theorem.scope)
        self.equalities = Equalities(self.writer)
        self.derived = [pair for outcome in outcomes for pair in outcome.derived]
        cited = {name for _, derivation in self.derived for name in cited_in(derivation)}
        self.laws = {name: law for name, law in LAWS.items() if name in cited}
        self.premises = {law: f"the law {name}" for name, law in self.laws.items() if _abstract_in([law])}
        self.premises |= {line.statement: quoted(line.name) for line in theorem.hypotheses}
        for key, fact in assuming(theorem).facts.items():
            if key.startswith("defined") and key in cited:
                self.premises.setdefault(fact, "a hypothesis is defined")
        self.results = {goal.statement: "a step is defined" for goal, _ in self.derived}
        self.results |= {line.statement: quoted(line.name) for line in theorem.steps}
        self.unknowns = {name: len(shape.ranges) for name, shape in self.scope.unknowns.items()}
        used = _abstract_in([s.mapped(self.writer.converted) for s in (*self.premises, *self.results)])
        self.unknowns |= {name: 1 for name in _ABSTRACT if name in used | cited}

    def statement(self) -> list[str]:
        prover, ranges = Prover(self.writer, self.equalities, {}), map(identifier, self.scope.ranges)
        lines = [f"∀ {size} : Nat, 1 ≤ {size} →" for size in ranges]
        lines += [f"∀ {self.writer.bound(letter)}," for letter in self.scope.fixed]
        lines += [f"∀ {identifier(name)} : {'R → ' * count}R," for name, count in self.unknowns.items()]
        for premise, comment in self.premises.items():
            lines += [f"-- Suppose: {comment}", f"({prover.stated(premise)}) →"]
        for result, comment in self.results.items():
            lines += [f"-- Then: {comment}", f"({prover.stated(result)}) ∧"]
        return [*lines[:-1], lines[-1].removesuffix(" ∧")]

    def proof(self) -> list[str]:
        """The equalities come first, since they hold whatever is assumed."""
        prover, premises = Prover(self.writer, self.equalities, self._truths()).knowing(*self.premises)
        names = [word for size in self.scope.ranges for word in (identifier(size), nonempty(size))]
        names += [word for letter in self.scope.fixed for word in (identifier(letter), membership(letter))]
        names += [*map(identifier, self.unknowns), *premises]
        steps = []
        for goal, derivation in self.derived:
            if goal.statement not in prover.known:
                proof = prover.proof(goal, derivation)
                prover, (name,) = prover.knowing(goal.statement)
                steps.append(f"have {name} : {prover.stated(goal.statement)} := {proof}")
        results = [prover.known[result] for result in self.results]
        closing = f"exact ⟨{', '.join(results)}⟩" if len(results) > 1 else f"exact {results[0]}"
        return [f"intro {' '.join(names)}" if names else "unfold Statement", *self.equalities.steps, *steps, closing]

    def _truths(self) -> dict[Statement, str]:
        """What is true of every range, and the laws that Lean proves."""
        found = {}
        for key, fact in facts_of_ranges(self.scope).items():
            word, size = key.split()
            found[fact] = f"(_{word} (R := R) {identifier(size)})"
        for name, law in self.laws.items():
            if law not in self.premises:
                tactic = f"exact _{name}" if name in _BY_HAND else "grind [absolute, greater, lesser]"
                found[law] = f"({self.equalities.lemma(f': {self.writer.statement(law)}', tactic)} (R := R))"
        return found


def _abstract_in(statements: list[Statement]) -> set[str]:
    return {name for statement in statements for side in statement.sides for name in names_in(side)} & set(_ABSTRACT)
