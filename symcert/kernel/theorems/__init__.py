"""The verdict on a theorem. A search offers a derivation or a counterexample for each step; the kernel checks it."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from symcert import untrusted
from symcert.errors import InputError, SymcertError, UndecidedError, inside
from symcert.exact.syntax import Tree
from symcert.exact.writing import written
from symcert.kernel.judge import caveat, doubt
from symcert.kernel.seal import decided, issue, refuted
from symcert.kernel.theorems.goals import Goal, definedness, facts_of_ranges
from symcert.kernel.theorems.instances import Breach, Evaluation, Instance, describe
from symcert.kernel.theorems.rules import ABSURD, Derivation, cited_in, verify
from symcert.kernel.verdict import Check, Failure, Verdict
from symcert.model.theorems.advice import single_numbers, way_on
from symcert.model.theorems.terms import Statement
from symcert.model.theorems.theorem import Line, Theorem


@dataclass(frozen=True)
class Outcome:
    """What became of one step. If it is proved, `derived` has what it needs to be defined, and last the step itself."""

    line: Line
    check: Check
    derived: tuple[tuple[Goal, Derivation], ...] = ()
    counterexample: Instance | None = None
    breach: Breach | None = None
    unsettled: Statement | None = None
    remainder: Tree | None = None
    """What the search could not account for in the `unsettled` statement. It is advice, and is not checked."""
    advice: str = ""


@dataclass(frozen=True)
class Judgement:
    """`instance` meets the hypotheses, if one was looked for and found. `caveats` say where none was."""

    outcomes: tuple[Outcome, ...]
    verdict: Verdict
    instance: Instance | None = None
    caveats: tuple[str, ...] = ()

    @property
    def results(self) -> list[Line]:
        """The steps that no later one uses, and those of which the author says something."""
        used = {key for outcome in self.outcomes for _, derivation in outcome.derived for key in cited_in(derivation)}
        return [o.line for o in self.outcomes if o.line.says or f"({o.line.name})" not in used]


NO_INSTANCE = "No instance that meets {} was found, and no contradiction among them either."
_judged: WeakKeyDictionary[Theorem, Judgement] = WeakKeyDictionary()


def check(theorem: Theorem) -> Verdict:
    return judge(theorem).verdict


def judge(theorem: Theorem) -> Judgement:
    """Raises InputError if the hypotheses contradict each other, or the conditions of a result contradict them."""
    if theorem not in _judged:
        _judged[theorem] = _with_instances(theorem, derive(theorem))
    return _judged[theorem]


def _with_instances(theorem: Theorem, judgement: Judgement) -> Judgement:
    """A result says nothing unless the hypotheses and its conditions can be met. Where that is not shown, say so."""
    known = _after(assuming(theorem), *judgement.outcomes)
    instance = _possible(theorem, known, "the hypotheses contradict each other", "assume")
    unmet = []
    for line in judgement.results:
        if line.statement.conditions:
            vacuous = known.about(replace(line.statement, relation=ABSURD))
            if _possible(theorem, vacuous, "its conditions never hold under the hypotheses", *line.path) is None:
                unmet.append(line.name)
    if instance is None and theorem.hypotheses:
        caveats = [NO_INSTANCE.format("the hypotheses")]
    else:
        caveats = [NO_INSTANCE.format(f"the conditions of {name}") for name in unmet]
    verdict = judgement.verdict
    if verdict.proved:
        verdict = verdict.also(caveat(theorem.steps[-1].name, words) for words in caveats)
    return Judgement(judgement.outcomes, verdict, instance, tuple(caveats))


def _possible(theorem: Theorem, absurd: Goal, otherwise: str, *path: str | int) -> Instance | None:
    """An instance of the hypotheses and the goal's conditions, if one is found. Raises InputError if none exists."""
    found: Derivation | Instance | None = untrusted.ask("instance_or_contradiction", theorem, absurd)
    if isinstance(found, Derivation):
        _confirm(absurd, found)
        used = ", ".join(key[1:-1] for key in cited_in(found) if key.startswith("("))
        advice = f": see {used}" if used else ""
        raise InputError(f"{otherwise}, so nothing would be shown{advice}", "theorem", *path)
    if found is not None and _meeting(theorem, found).meets(absurd.statement):
        raise SymcertError("the search's instance was rejected: the conditions hold nowhere in it")
    return found


def assuming(theorem: Theorem) -> Goal:
    """The goal of a contradiction, given the hypotheses. To assume a relation is also to assume that it is defined."""
    scope = theorem.scope
    facts = {f"({line.name})": line.statement for line in theorem.hypotheses}
    needs = (need for line in theorem.hypotheses for need in definedness(line.statement, scope))
    goal = Goal(scope, facts | facts_of_ranges(scope), scope.fixed, Statement(ABSURD))
    return goal.knowing("defined", *dict.fromkeys(needs))


def derive(theorem: Theorem) -> Judgement:
    """Each step in turn, from the hypotheses and the steps that were proved before it."""
    known, outcomes = assuming(theorem), []
    for line in theorem.steps:
        with inside("theorem", *line.path):
            outcomes.append(outcome := _step(theorem, known, line))
        known = _after(known, outcome)
    return Judgement(tuple(outcomes), issue(outcome.check for outcome in outcomes))


def _after(known: Goal, *outcomes: Outcome) -> Goal:
    """With the steps that were proved, and all that they needed, as facts."""
    for outcome in (outcome for outcome in outcomes if outcome.check.holds):
        known = known.knowing("defined", *(goal.statement for goal, _ in outcome.derived[:-1]))
        known = replace(known, facts={**known.facts, f"({outcome.line.name})": outcome.line.statement})
    return known


def _step(theorem: Theorem, known: Goal, line: Line) -> Outcome:
    needs = [need for need in definedness(line.statement, theorem.scope) if need not in known.facts.values()]
    derived = []
    for statement in (*needs, line.statement):
        goal, is_step = known.about(statement), statement is line.statement
        try:
            found = untrusted.ask("attempt", theorem, goal, line, is_step)
            if isinstance(found, Instance):
                return _refuted(theorem, line, found)
            if not isinstance(found, Derivation):
                return _open(theorem, line, statement, found)
            _confirm(goal, found)
        except UndecidedError as error:
            return Outcome(line, doubt(line.name, str(error)))
        derived.append((goal, found))
        known = known.knowing("defined", statement)
    return Outcome(line, decided(line.name), tuple(derived))


def _confirm(goal: Goal, derivation: Derivation) -> None:
    try:
        verify(goal, derivation)
    except InputError as error:
        raise SymcertError(f"the search's derivation was rejected: {error}") from None


def _refuted(theorem: Theorem, line: Line, instance: Instance) -> Outcome:
    if (breach := _meeting(theorem, instance).breach(line.statement)) is None:
        raise SymcertError("the search's counterexample was rejected: the step holds there")
    values = describe(instance, theorem.scope)
    reason = f"it fails for {values}: {breach}" if values else f"it is false: {breach}"
    advice = single_numbers(theorem, line)
    failure = Failure(line.name, reason=f"{reason}. {advice}" if advice else reason)
    return Outcome(line, refuted(failure), counterexample=instance, breach=breach, advice=advice)


def _open(theorem: Theorem, line: Line, statement: Statement, remainder: Tree | None) -> Outcome:
    what = "it" if statement is line.statement else f"{statement}, which it needs to be defined,"
    reason = f"{what} was neither derived nor refuted"
    if remainder is not None:
        reason += f"; the nearest derivation leaves {written(remainder)}"
    advice = way_on(theorem, statement is line.statement)
    return Outcome(
        line, doubt(line.name, f"{reason}. {advice}"), unsettled=statement, remainder=remainder, advice=advice
    )


def _meeting(theorem: Theorem, instance: Instance) -> Evaluation:
    evaluation = Evaluation(theorem.scope, instance)
    for line in theorem.hypotheses:
        if line.statement.reals:
            raise SymcertError(f"the search's instance was rejected: none can be checked against {line.name}")
        if evaluation.breach(line.statement):
            raise SymcertError(f"the search's instance was rejected: it does not meet {line.name}")
    return evaluation
