"""Which conditions each claim about a problem needs. `duality.py` and `lagrangian.py` state them for their forms."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from symcert.exact.values import Value
from symcert.model.requirement import Requirement
from symcert.model.solution import Solution

type Requirements = Iterator[Requirement]
"""One condition. If it needs a part that the solution leaves out, it raises LeftOutError when it is judged."""
type Named = Iterator[tuple[str, Requirements]]
"""Conditions with their names. A name may come more than once."""


class Argument(ABC):
    """The conditions on one solution of one form, throughout a region of the parameters."""

    solution: Solution

    def conditions(self) -> Named:
        if self.solution.outcome == "infeasible":
            yield from self.signed()
            yield from self.infeasible()
        elif self.solution.outcome == "unbounded":
            yield from self.feasible()
            yield "ray", self.ray()
        else:
            yield from self.convex()
            yield from self.feasible()
            yield from self.signed()
            if self.solution.gap is None:
                yield from self.optimal()
            else:
                yield "gap", self.within_gap(self.solution.gap)

    def convex(self) -> Named:
        """The objective is convex, if the other conditions take that for granted."""
        yield from ()

    @abstractmethod
    def feasible(self) -> Named:
        """The values meet every constraint."""

    @abstractmethod
    def signed(self) -> Named:
        """No inequality has a negative multiplier."""

    @abstractmethod
    def optimal(self) -> Named:
        """The multipliers show that nothing feasible is better than the values."""

    @abstractmethod
    def within_gap(self, stated: Value) -> Requirements:
        """The multipliers show that nothing feasible is better than the values by more than the stated gap."""

    @abstractmethod
    def infeasible(self) -> Named:
        """The multipliers combine the constraints into one that nothing meets."""

    @abstractmethod
    def ray(self) -> Requirements:
        """Along the ray the values stay feasible, and the objective improves without end."""
