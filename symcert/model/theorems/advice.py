"""What to tell the author of a step that is not proved. No verdict depends on it."""

from symcert.exact.syntax import Call, subtrees
from symcert.model.theorems.terms import free
from symcert.model.theorems.theorem import Line, Theorem


def single_numbers(theorem: Theorem, step: Line) -> str:
    """A hypothesis that applies an arbitrary function to numbers that the step lacks may be meant for all of them."""
    scope = theorem.scope
    own = {name for side in step.statement.sides for name in free(scope.unfolded(side))}
    for line in theorem.hypotheses:
        parts = [part for side in line.statement.sides for part in subtrees(scope.unfolded(side))]
        calls = [part for part in parts if isinstance(part, Call) and part.function in scope.unknowns]
        names = sorted({name for call in calls for name in free(call) if name in scope.unknowns})
        if set(names) - own:
            listed, are = ", ".join(names), "are single numbers" if len(names) > 1 else "is a single number"
            return f"In {line.name}, {listed} {are}; to assume it of all numbers, end it with `for all {listed}`"
    return ""


def way_on(theorem: Theorem, is_step: bool) -> str:
    """For an undecided step, or else for something that it needs to be defined, which takes no hint."""
    advice = (
        "Add a step in between, or say how under `by:`"
        if is_step
        else "Assume that, or show it in an earlier step, with `by:` if need be"
    )
    if general := [line.name for line in theorem.hypotheses if line.statement.reals]:
        advice += f". It may also be false: no counterexample can be checked against the `for all` of {general[0]}"
    return advice
