"""A form: minimise a sum of convex atoms over blocks of variables, under families of linear rows.

Each kind of problem reduces itself to a form. The kernel knows only forms.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

from symcert.exact.column import Column, Index
from symcert.exact.region import Region
from symcert.exact.values import ZERO, Value
from symcert.model.atoms import Atom
from symcert.model.blocks import Block
from symcert.model.linear import Linear, ones
from symcert.model.requirement import Places
from symcert.model.solution import Keys, Solution


@dataclass(frozen=True)
class Wording:
    """How reports write a family's row, its multiplier and their product, which may stand with the other sign."""

    row: str
    multiplier: str = ""
    product: str = ""
    product_sign: int = 1
    equation: str = "(7)"
    own: str | None = None
    """The number of the constraint itself, if it is not part of `equation`."""
    condition: str = "feasibility"


@dataclass(frozen=True, eq=False, kw_only=True)
class Family(ABC):
    """Constraints g_key <= 0, or g_key = 0 if it is one of `equalities`. The solution's `part` has its multipliers."""

    wording: Wording
    part: str
    equalities: bool = False

    @property
    @abstractmethod
    def blocks(self) -> tuple[Block, ...]:
        """Those in its rows."""

    @abstractmethod
    def rows(self, keys: Keys) -> Linear: ...

    @abstractmethod
    def places(self, keys: Keys) -> Places: ...

    @abstractmethod
    def enough(self) -> Keys:
        """Rows that imply all the others, whatever the values. There may be m² of them."""

    def cover(self, solution: Solution, region: Region) -> Iterator[tuple[Keys, str]]:
        """Batches of rows that imply all the others at these values, each with the lemma by which they do."""
        yield self.enough(), ""

    @abstractmethod
    def multipliers(self, solution: Solution) -> tuple[Keys, Column]:
        """Rows with their multipliers. Those of all other rows are zero."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Listed(Family):
    """A family that is short enough to be taken whole: its rows are `linear`, whatever keys are asked for.

    The multiplier of row k stands at numbers[k] in the solution's part, which has that `size`. With no part,
    every multiplier is 1.
    `label` has the rows' names, or a pattern for them; by default they go by number.
    """

    linear: Linear
    numbers: Index
    size: int
    at: Places
    label: str | tuple[str, ...] = ""

    def name(self, k: int) -> str | int:
        """Row k's key among the problem's `constraints`."""
        if isinstance(self.label, tuple):
            return self.label[k]
        return self.label.format(self.numbers[k] + 1) if self.label else int(self.numbers[k]) + 1

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(term.block for term in self.linear.terms)

    def rows(self, keys: Keys) -> Linear:
        return self.linear

    def places(self, keys: Keys) -> Places:
        return self.at

    def enough(self) -> Keys:
        return (self.numbers,)

    def multipliers(self, solution: Solution) -> tuple[Keys, Column]:
        return self.enough(), solution.column(self.part)[self.numbers] if self.part else ones(len(self.numbers))


@dataclass(frozen=True, eq=False)
class Form:
    """The problem's objective is `sense` × (the sum of the atoms + `constant`), so `sense` is −1 if it is maximised."""

    blocks: tuple[Block, ...]
    atoms: tuple[Atom, ...]
    families: tuple[Family, ...]
    constant: Value = ZERO
    sense: int = 1

    def objective(self, solution: Solution, region: Region) -> Value | None:
        """Its value, if that is rational."""
        total = self.constant
        for atom in self.atoms:
            if (value := atom.value(atom.argument.at(solution), region)) is None:
                return None
            total = total + value
        return self.sense * total

    def value_parts(self) -> list[str]:
        return list(dict.fromkeys(block.part for block in self.blocks))

    def equalities(self) -> Iterator[tuple[str, int, dict[int, str]]]:
        """Each part with multipliers of listed equalities, its size, and their names by their places in it."""
        for family in self.families:
            if isinstance(family, Listed) and family.equalities and family.part:
                yield family.part, family.size, {int(at): str(family.name(k)) for k, at in enumerate(family.numbers)}

    def needs(self, outcome: str) -> list[str]:
        """The parts without which a solution cannot show that outcome."""
        multipliers = list(dict.fromkeys(family.part for family in self.families if family.part))
        if outcome == "infeasible":
            return multipliers
        if outcome == "unbounded":
            return [*self.value_parts(), "ray"]
        subgradients = [atom.part for atom in self.atoms if atom.kinked and atom.own_block is None]
        return [*self.value_parts(), *multipliers, *subgradients]
