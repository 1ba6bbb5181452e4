"""The proposition that a certificate proves."""

from typing import Any

from symcert.errors import counted
from symcert.exact.syntax import Name
from symcert.explain.transcripts.certificates.story import Story
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Cells, Columns, Passages, all_of, formulas, number, table
from symcert.model.problem import Problem
from symcert.render.proof import Line, say
from symcert.render.trees import known

CASES = 30
"""A table of more cases than this is cut short, unless the transcript is full."""
COLUMNS = 8
"""The most values that the table of cases gives for each."""


def scope(problem: Problem) -> Passages:
    if problem.parameters:
        numbers = "any real number" if len(problem.parameters) == 1 else "any real numbers"
        assumed = say(t" with {all_of(problem.assume)}") if problem.assume else ()
        yield say(t"Let {formulas(map(Name, problem.parameters))} be {numbers}{assumed}.")


def extreme(problem: Problem) -> str:
    return "least" if problem.form.sense > 0 else "greatest"


def task(story: Story[Any]) -> Passages:
    """The problem alone."""
    yield from scope(story.problem)
    yield from story.subject()
    yield (f"is to be {'minimised' if story.problem.form.sense > 0 else 'maximised'}.",)


def whole(story: Story[Any], witnesses: list[Witness]) -> Passages:
    """The problem with its result."""
    if all(witness.outcome == "infeasible" for witness in witnesses):
        yield from story.impossible()
    else:
        yield from story.subject()
        yield from result(story, witnesses)


def result(story: Story[Any], witnesses: list[Witness]) -> Passages:
    """The rest of a sentence whose subject is the objective."""
    (witness, *others), minimised = witnesses, story.problem.form.sense > 0
    if others:
        yield from _cases(story, witnesses)
    elif witness.outcome == "unbounded":
        yield (f"has no {'lower' if minimised else 'upper'} bound.",)
    elif witness.outcome == "bounded":
        yield from _bound(story, witness)
    else:
        optimum = story.optimum(witness)
        at = say(t", at {optimum},") if optimum is not None else ()
        when = "exactly when" if story.is_unique else "when"
        yield say(t"is {extreme(story.problem)}{at} {when} {story.when(witness)}.")
        yield from story.example(witness)
        yield from story.others()


def _bound(story: Story[Any], witness: Witness) -> Passages:
    optimum, gap = story.optimum(witness), witness.gap
    if optimum is None:
        yield say(t"is within {gap} of its {extreme(story.problem)} value when {story.when(witness)}.")
    else:
        when, competitor = story.when(witness), story.competitor
        yield say(t"is {optimum} when {when}, and no other {competitor} improves on that by more than {gap}.")
    yield from story.example(witness)
    yield ("It is not claimed to be optimal.",)


def _cases(story: Story[Any], witnesses: list[Witness]) -> Passages:
    solved = [witness for witness in witnesses if witness.outcome == "optimal"]
    names = [name for name, _ in story.values(solved[0].solution)] if solved and story.is_small else []
    if len(solved) < len(witnesses):
        yield (f"has the outcome that this table gives, in {counted(len(witnesses), 'case')}.",)
    elif names and len(names) <= COLUMNS:
        only = "exactly at" if story.is_unique else "at"
        yield (f"is {extreme(story.problem)} {only} the values in this table.",)
    else:
        yield (f"has the {extreme(story.problem)} value in this table. The certificate says where it is attained.",)
    if solved:
        yield from story.others()

    def optimum(k: int) -> Line:
        if witnesses[k].outcome != "optimal":
            return (witnesses[k].outcome,)
        value = story.optimum(witnesses[k])
        return () if value is None else say(t"{value}")

    def column(place: int) -> Cells:
        def cell(k: int) -> Line:
            is_solved = witnesses[k].outcome == "optimal"
            return say(t"{known(story.values(witnesses[k].solution)[place][1])}") if is_solved else ()

        return cell

    columns: Columns = {"case": number, "where": lambda k: all_of(witnesses[k].assume) or ("always",)}
    if len(names) <= COLUMNS:
        columns |= {say(t"{name}"): column(place) for place, name in enumerate(names)}
    yield from table(
        columns | {say(t"{story.objective}"): optimum}, len(witnesses), None if witnesses[0].full else CASES, "case"
    )
