"""The form of a program whose objective and constraints are any formulas. (D3) is the argument for it."""

from collections.abc import Iterator
from dataclasses import dataclass

from symcert.exact.region import Region
from symcert.exact.relations import Relation, restricted
from symcert.exact.syntax import Sum, Tree
from symcert.exact.values import Value, denominator, functions, names, substitute, symbol, terms
from symcert.model.form import Form
from symcert.model.simplifying import simplified, tidy
from symcert.model.solution import LeftOutError, Solution

type Assignment = dict[str, Value]
"""A value for each variable, which may hold parameters."""
_UNWRITTEN = Sum(())


@dataclass(frozen=True)
class Constraint:
    """side <= 0, or side == 0 if it is an `equality`."""

    name: str
    side: Value
    equality: bool = False
    tree: Tree = _UNWRITTEN
    """The side as it was written. A solver's own constraints, which no kernel sees, leave it out."""

    @property
    def relation(self) -> Relation:
        return Relation(self.side, "==" if self.equality else "<=")


@dataclass(frozen=True, eq=False, kw_only=True)
class Formulas(Form):
    """Minimise `function` of the variables `names` under `constraints`. It has one block, and no atoms or families.

    A competitor meets the `obligations`, which hold exactly where all that was written has a value, and the `domain`.
    Each obligation is defined where those before it hold.
    """

    names: tuple[str, ...]
    function: Value
    tree: Tree
    """The function as it was written."""
    constraints: tuple[Constraint, ...]
    obligations: tuple[Relation, ...]
    domain: tuple[Relation, ...]

    @property
    def within(self) -> tuple[Relation, ...]:
        """All that a competitor meets without a multiplier."""
        return tuple(dict.fromkeys([*self.obligations, *self.domain]))

    @property
    def feasible(self) -> tuple[Relation, ...]:
        """All that a competitor meets."""
        return *self.within, *(constraint.relation for constraint in self.constraints)

    def point(self, solution: Solution) -> Assignment:
        return dict(zip(self.names, solution.column("values"), strict=True))

    def multipliers(self, solution: Solution) -> list[Value]:
        return list(solution.column("multipliers")) if self.constraints else []

    def moves(self, value: Value) -> bool:
        """Whether a value depends on the variables."""
        return not names(value).isdisjoint(self.names)

    def is_polynomial(self, value: Value) -> bool:
        """In the variables. Its coefficients may be anything."""
        return not any(map(self.moves, [denominator(value), *map(symbol, functions(value))]))

    def is_affine(self, value: Value) -> bool:
        degrees = (sum(power for variable, power in powers if variable in self.names) for powers in terms(value))
        return self.is_polynomial(value) and max(degrees, default=0) <= 1

    def objective(self, solution: Solution, region: Region) -> Value | None:
        point = self.point(solution)
        if not all(names(relation.value) or relation.holds({}) for relation in restricted(self.obligations, point)):
            return None
        return self.sense * tidy(simplified(value_at(self.function, point), region))

    def equalities(self) -> Iterator[tuple[str, int, dict[int, str]]]:
        yield "multipliers", len(self.constraints), {k: c.name for k, c in enumerate(self.constraints) if c.equality}

    def needs(self, outcome: str) -> list[str]:
        multipliers = ["multipliers"] if self.constraints else []
        return {"infeasible": multipliers, "unbounded": ["values", "ray"]}.get(outcome, ["values", *multipliers])


def value_at(value: Value, point: Assignment) -> Value:
    """Where it plainly has none, the point is not feasible, and a condition that needs it cannot be stated."""
    try:
        return substitute(value, point)
    except ZeroDivisionError:
        raise LeftOutError from None
