"""What all programs share: variables and constraints that have names."""

import re
from collections.abc import Mapping
from functools import cached_property

from symcert.exact.grammar import NAME
from symcert.exact.syntax import Comparison, Tree
from symcert.model.layouts import ByName, Layout
from symcert.model.problem import Problem
from symcert.model.quantities import Quantity, single
from symcert.model.solution import Solution


class NamedVariables(Problem):
    """`names` are those of its variables, and `row_names` those of its constraints, each in order."""

    names: tuple[str, ...]
    row_names: tuple[str, ...]
    objective_tree: Tree | None
    comparisons: Mapping[str, Comparison]
    """The objective and the constraints as they were typed, as far as they were."""

    @property
    def has_formulas(self) -> bool:
        """Whether its variables are few, and have names that can stand in a formula."""
        return True

    @cached_property
    def layouts(self) -> Mapping[str, Layout]:
        return {
            "values": ByName(self.names, "variable", required=True),
            "multipliers": ByName(self.row_names, "constraint", symbols=("λ", "lambda", "μ", "mu", "ν", "nu")),
            "ray": ByName(self.names, "variable"),
        }

    @property
    def outcomes(self) -> tuple[str, ...]:
        return "optimal", "infeasible", "unbounded"

    def quantities(self, solution: Solution) -> dict[str, Quantity]:
        def variable(k: int) -> Quantity:
            return single(lambda: solution.column("values")[k])

        return {name: variable(k) for k, name in enumerate(self.names) if re.fullmatch(NAME, name)}
