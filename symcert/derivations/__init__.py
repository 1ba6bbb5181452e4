"""Untrusted: searches for the derivation of a step of a theorem, or for an instance at which it is false.

The kernel checks whatever they return, so a fault here can lose an answer but cannot give a wrong one. Work is
counted, never timed, so an answer does not depend on the machine.
"""

from contextlib import suppress

from symcert.derivations.examples import Examples
from symcert.derivations.hints import Hints, read_hints
from symcert.derivations.search import LIGHT, MODEST, QUICK, THOROUGH, Search, Setting
from symcert.errors import UndecidedError
from symcert.exact.limits import Effort
from symcert.exact.syntax import Tree
from symcert.kernel.theorems.goals import Goal
from symcert.kernel.theorems.instances import Instance
from symcert.kernel.theorems.rules import Derivation
from symcert.kernel.theorems.sums import form_of
from symcert.model.theorems.theorem import Line, Theorem

_WORK = {MODEST: 10_000, LIGHT: 20_000, QUICK: 40_000, THOROUGH: 100_000}
"""Terms expanded and monomials matched. About 20,000 take a second."""
_GLANCE, _GAZE, _LOOK = 6_000, 30_000, 100_000
"""The work spent on trial instances, before the light search, the quick one and the thorough one."""
_OBVIOUS = 1_500
"""The work spent on an obvious contradiction among the hypotheses, before the long search for an instance."""
_PATIENCE = 2
"""After so many steps that were not proved, the rest get no thorough search: they may well need those steps."""


def attempt(theorem: Theorem, goal: Goal, line: Line, is_step: bool) -> Derivation | Instance | Tree | None:
    """A derivation of the goal, or else a counterexample, or else what the nearest derivation leaves, or nothing.

    The goal is the step on that line, or something that the step needs in order to be defined.
    """
    _expand(goal)
    above = [other.name for other in (*theorem.hypotheses, *theorem.steps[: theorem.steps.index(line)])]
    hints = read_hints(line.by, goal, above) if is_step else Hints()
    if (hints.rules or hints.terms) and (hinted := _derived(goal, QUICK, hints)):
        return hinted
    if direct := _derived(goal, MODEST):
        return direct
    examples = Examples(theorem, goal, line.statement)
    found = examples.find(_GLANCE) or _derived(goal, LIGHT) or examples.find(_GAZE) or _derived(goal, QUICK)
    if isinstance(found, Instance):
        return examples.telling(found, _GLANCE)
    if found or sum(f"({name})" not in goal.facts for name in above) >= _PATIENCE:
        return found
    if found := examples.find(_LOOK) or _derived(goal, THOROUGH, hints):
        return found
    with suppress(UndecidedError):
        return Search(goal, Setting(Effort(_WORK[QUICK], "operations"))).remainder()
    return None


def instance_or_contradiction(theorem: Theorem, absurd: Goal) -> Derivation | Instance | None:
    """An instance at which the hypotheses and the goal's conditions hold, or else a derivation of the absurd goal."""
    try:
        _expand(absurd)
    except UndecidedError:
        return None
    examples = Examples(theorem, absurd)
    found = examples.find(_GLANCE) or _derived(absurd, MODEST, work=_OBVIOUS) or examples.find(_LOOK)
    if isinstance(found, Instance) and not absurd.statement.conditions:
        return examples.telling(found, _GLANCE)
    return found or _derived(absurd, LIGHT) or _derived(absurd, QUICK)


def _expand(goal: Goal) -> None:
    """Raises UndecidedError if a formula is too large to expand, which every search would otherwise find out again."""
    for statement in (goal.statement, *goal.facts.values()):
        for side in statement.sides:
            form_of(side, goal.scope)


def _derived(goal: Goal, strength: int, hints: Hints | None = None, work: int = 0) -> Derivation | None:
    with suppress(UndecidedError):
        return Search(goal, Setting(Effort(work or _WORK[strength], "operations"), hints or Hints())).derive(strength)
    return None
