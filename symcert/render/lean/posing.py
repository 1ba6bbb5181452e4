"""A problem with every formula written out: as it was typed, or else from its form."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from symcert.errors import InputError
from symcert.exact.column import Column
from symcert.exact.grammar import parse
from symcert.exact.printing import text
from symcert.exact.relations import Relation
from symcert.exact.syntax import Comparison, Tree
from symcert.exact.values import ZERO, Value, symbol
from symcert.kernel.duality import Duality
from symcert.model.atoms import Atom, Likelihood, Losses
from symcert.model.form import Family, Listed
from symcert.model.formulas import Formulas
from symcert.model.named_variables import NamedVariables
from symcert.model.pairs import Pairs
from symcert.model.problem import Problem
from symcert.model.solution import Keys, Solution
from symcert.render.lean.claims import in_unknowns
from symcert.render.lean.formulas import unused

_BOUNDS = {-1: ">=", 1: "<="}


class Posed:
    """`names` are those of the variables, block by block. `constraints` have multipliers, and the `domain` has none."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.form = problem, problem.form
        program = problem if isinstance(problem, NamedVariables) else None
        self._has_own_names = program is None or program.has_formulas
        self._typed_objective = program.objective_tree if program and self._has_own_names else None
        self.unknowns = {block: [self._name(block.name(k), k) for k in range(block.size)] for block in self.form.blocks}
        self.names = [name for own in self.unknowns.values() for name in own]
        self.general = in_unknowns(Solution(), self.unknowns)
        self.typed: dict[Any, Comparison] = dict(program.comparisons) if program and self._has_own_names else {}
        self.domain: tuple[Comparison, ...] = getattr(problem, "domain_comparisons", ())

    def _name(self, name: str, k: int) -> str:
        return unused(name if self._has_own_names else f"v{k + 1}", self.problem.parameters)

    def values(self, solution: Solution) -> list[Value]:
        return [value for block in self.form.blocks for value in block.of(solution)]

    def objective(self) -> Tree:
        if self._typed_objective is not None:
            return self._typed_objective
        constant = [text(self.form.sense * self.form.constant)] if self.form.constant != 0 else []
        return parse(" + ".join([*(term for atom in self.form.atoms for term in self._terms(atom)), *constant]))

    def _terms(self, atom: Atom) -> Iterator[str]:
        e = atom.argument.at(self.general)
        if isinstance(atom, Likelihood) or (isinstance(atom, Losses) and atom.loss.breaks):
            what = "a density" if isinstance(atom, Likelihood) else "a quantile, expectile or Huber loss"
            raise InputError(f"Lean cannot state {what} with parameters: put in numbers for them")
        if isinstance(atom, Losses):
            for weight, residual in zip(atom.weights, e):
                yield ("" if weight == 1 else f"({text(weight)})*") + f"({text(residual)})^2/2"
        else:
            yield text(self.form.sense * (atom.value(e, self.problem.region) or ZERO))

    def constraints(self) -> list[Comparison | Relation]:
        if isinstance(self.form, Formulas):
            return [*self.typed.values()]
        found: list[Comparison | Relation] = []
        for family in self.form.families:
            for k, g in enumerate(family.rows(written_rows(family)).at(self.general)):
                typed = self.typed.get(family.name(k)) if isinstance(family, Listed) else None
                found.append(typed or Relation(g, "==" if family.equalities else "<="))
        for block, own in self.unknowns.items():
            for side, bound in block.bounds():
                found += [Relation(symbol(own[k]) - b, _BOUNDS[side]) for k, b in zip(bound.index, bound.values)]
        return found

    def multipliers(self, solution: Solution) -> list[Multiplier]:
        """One for each constraint."""
        if isinstance(self.form, Formulas):
            return [*map(Multiplier, self.form.multipliers(solution))]
        found = []
        for family in self.form.families:
            keys, amounts = family.multipliers(solution)
            stated = dict(zip(zip(*keys), amounts))
            found += [Multiplier(stated.get(key, ZERO)) for key in zip(*written_rows(family))]
        for block, r in self._left(solution):
            found += [Multiplier(-side * r[int(k)], True) for side, bound in block.bounds() for k in bound.index]
        return found

    def _left(self, solution: Solution) -> Iterator[tuple[Any, Column]]:
        """The gradient of the Lagrangian, which stands for the multipliers of the bounds."""
        duality = Duality(self.form, solution, self.problem.region)
        for block in (block for block in self.form.blocks if block.bounds()):
            if solution.outcome == "infeasible":
                yield block, duality.pull(block)
            else:
                yield block, duality.gradient(block)[0] if solution.gap is None else duality.gap_slopes[1][block]


@dataclass(frozen=True)
class Multiplier:
    """That of a bound counts only `if_positive`, since otherwise it belongs to the opposite bound."""

    amount: Value
    if_positive: bool = False


def written_rows(family: Family) -> Keys:
    """The statement has every pair, and not only those that imply the rest."""
    return family.every_pair() if isinstance(family, Pairs) else family.enough()
