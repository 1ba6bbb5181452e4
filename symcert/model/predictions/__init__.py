"""What a solution says at other inputs. Each kind of problem has its rules in one file here."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from symcert.errors import InputError, counted, unknown
from symcert.exact.column import Column
from symcert.model.predictions.density import DensityRules
from symcert.model.predictions.isotonic import IsotonicRules
from symcert.model.predictions.regression import RegressionRules
from symcert.model.predictions.rules import Rules
from symcert.model.problem import Problem
from symcert.model.solution import Solution

RULES: dict[str, type[Rules]] = {"regression": RegressionRules, "isotonic": IsotonicRules, "density": DensityRules}


def rule_names(problem: Problem) -> tuple[str, ...]:
    return RULES.get(problem.kind, Rules).names


def value_at(problem: Problem, solution: Solution, rule: str, at: Sequence[Any]) -> fmpq:
    """The finite value of one rule at one input, for a solution whose feasibility the caller checks."""
    kind = RULES.get(problem.kind, Rules)
    if rule not in kind.names:
        raise InputError(unknown("rule", rule, list(kind.names)))
    if problem.parameters or solution.formulas():
        raise InputError(f"{rule} needs a problem and a solution in rational numbers, without parameters")
    if len(at) != kind.width(problem) or not all(isinstance(c, fmpq) for c in at):
        raise InputError(f"{rule} takes {counted(kind.width(problem), 'rational number')}")
    values = kind(problem, solution, [Column.of([c]) for c in at]).values(rule)
    if values is None:
        raise InputError(f"{rule} is about all optimal fits, and those may have other heights than this solution")
    if values.infinite[0]:
        raise InputError(f"{rule} has no finite value at ({', '.join(map(str, at))})")
    value: fmpq = values.finite.values()[0]
    return value
