"""What a kind of problem tells of itself. The rest of a transcript comes from the form and the kernel's checks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import ClassVar

from flint import fmpq

from symcert.errors import UndecidedError
from symcert.exact.column import Column
from symcert.exact.printing import decimal_text
from symcert.exact.syntax import Name, Tree
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates.expansion import Expansion
from symcert.explain.transcripts.certificates.multipliers import Held
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passage, Passages, equalities
from symcert.model.blocks import Block
from symcert.model.problem import Problem
from symcert.model.requirement import Place
from symcert.model.solution import Solution
from symcert.render.lettering import stem
from symcert.render.numerals import Numerals
from symcert.render.proof import Line, joined, say
from symcert.render.trees import known

SAMPLED = 50
"""Values of each column that decide whether data are decimals."""


class Story[P: Problem](ABC):
    competitor: ClassVar[str]
    """What the problem chooses among, such as a "function"."""
    noun: ClassVar[str]
    """What its objective is called."""
    meanings: ClassVar[Mapping[str, str]] = {}
    """For names in a claim that need explaining."""
    wherever: ClassVar[str] = ""
    """Where the terms of its identity have their signs, unless `any_competitor` has said so."""
    limits: ClassVar[str]
    """What a proof does not claim."""

    def __init__(self, problem: P) -> None:
        self.problem = problem

    # The statement

    @property
    @abstractmethod
    def is_small(self) -> bool:
        """Whether the problem can be written out with its numbers."""

    @property
    @abstractmethod
    def in_decimals(self) -> bool:
        """Whether its author writes decimals."""

    @cached_property
    def numerals(self) -> Numerals:
        return Numerals(self.in_decimals)

    @cached_property
    def users_letters(self) -> set[str]:
        """Those of the user's own names, without their subscripts."""
        return set(map(stem, self.problem.parameters))

    @property
    @abstractmethod
    def objective(self) -> Tree:
        """Its name, such as L(f)."""

    @abstractmethod
    def subject(self) -> Passages:
        """The start of a sentence about the objective: "Among convex functions f, the loss L(f) = …"."""

    def impossible(self) -> Passages:
        """The statement that nothing is feasible."""
        yield (f"No {self.competitor} meets the constraints.",)

    def optimum(self, witness: Witness) -> Tree | None:
        """The objective's value."""
        return known(witness.loss)

    @abstractmethod
    def values(self, solution: Solution) -> list[tuple[Tree, Value]]:
        """For a small problem, each thing on which the objective depends, with its value."""

    def when(self, witness: Witness) -> Line:
        """What follows "is least when". A large problem says where its values are."""
        return equalities(self.values(witness.solution))

    def example(self, witness: Witness) -> Passages:
        """What has those values."""
        yield from ()

    def quantity(self, name: Name) -> Tree | None:
        """How the statement writes a name of a claim, if otherwise than the claim does."""
        return self.objective if name == Name("loss") else None

    @property
    def is_unique(self) -> bool:
        """Whether every optimum is known to have the same `values`."""
        form = self.problem.form
        return {term.block.part for atom in form.atoms for term in atom.argument.terms} <= self.problem.unique

    def others(self) -> Passages:
        """What is known of other optima, if the values are not known to be unique."""
        yield from ()

    # The proof with the numbers put in

    @abstractmethod
    def unknown(self, block: Block, k: int) -> Tree:
        """A competitor's k-th variable of a block."""

    @abstractmethod
    def multiplier(self, place: Place) -> Tree:
        """The name of that of an inequality."""

    def constraint(self, place: Place) -> Tree | None:
        """The name of the left side of an inequality g <= 0, if it has one."""
        return None

    @abstractmethod
    def attained(self, witness: Witness) -> Passages:
        """That the values are feasible, and what the objective is there."""

    def any_competitor(self, witnesses: list[Witness]) -> Passages:
        """Its unknowns, and what they meet."""
        yield from ()

    def multipliers(self, expansion: Expansion) -> Passages:
        """The multipliers, and why they are the right ones. It adds the objective and any names to the definitions."""
        yield from ()

    def own_argument(self, witness: Witness) -> list[Passage] | None:
        """That no competitor does better, for a kind of problem in which identity (10) does not show it."""
        return None

    def derivatives(self, expansion: Expansion, blocks: Iterable[Block]) -> Line:
        """Those of the Lagrangian that have any terms, as in "2 − 2 = 0 in u; 3 in v"."""
        found = ((expansion.derivative(b, k), self.unknown(b, k)) for b in blocks for k in range(b.size))
        return joined((say(t"{worked} in {unknown}") for worked, unknown in found if worked is not None), "; ")

    def taken(self, held: list[Held]) -> Line:
        """A sentence with the multipliers that are not zero."""
        if not held:
            return ("No multiplier is needed.",)
        noun = "multipliers" if len(held) > 1 else "multiplier"
        return say(t"Take the {noun} {self.listed_multipliers(held)}.")

    def listed_multipliers(self, held: list[Held]) -> Line:
        return equalities((self.name_of_multiplier(one), one.multiplier) for one in held)

    def name_of_multiplier(self, held: Held) -> Tree:
        return self.multiplier(held.place)

    def own_proof(self, witnesses: list[Witness]) -> list[Passage] | None:
        """The whole proof, for a kind of problem whose form has no atoms and linear rows to tell it from."""
        return None

    def worked_ray(self, witness: Witness) -> Passages:
        """The objective along the ray on which it improves without end, for a kind of problem in which it can."""
        raise UndecidedError("this ray is argued in general")

    # The proof in general

    @abstractmethod
    def notation(self) -> Passages:
        """The variables and the constraints in symbols."""

    @abstractmethod
    def identity(self) -> Passages:
        """Why the conditions of an optimum settle the matter."""

    @property
    @abstractmethod
    def theorem(self) -> str:
        """The name of the theorem that proves the identity for every size."""

    def theorems(self, witnesses: list[Witness]) -> list[str]:
        """Those on which the proof in general rests."""
        names = {"optimal": self.theorem, "bounded": "gap-bound", "infeasible": "infeasible", "unbounded": "unbounded"}
        return list(dict.fromkeys(names[witness.outcome] for witness in witnesses))

    def ray(self, witness: Witness) -> Passages:
        """That the objective improves without end, for a kind of problem in which it can."""
        yield from ()

    def balance(self, witness: Witness, most: int) -> Passages:
        """Some of the witness's numbers, in tables of at most so many rows."""
        yield from self.tables(witness.solution, most)

    def afterword(self, witnesses: list[Witness]) -> Passages:
        """What follows the proof, such as the dual of a program."""
        yield from ()

    @property
    def equations(self) -> Mapping[str, str]:
        """The numbered equations that a diagnosis or a figure may cite."""
        return {}

    # Tables

    def data(self, most: int) -> Passages:
        """The problem's own numbers, unless the statement is all that is shown of them."""
        yield from ()

    @abstractmethod
    def tables(self, solution: Solution, most: int) -> Passages:
        """The parts of a solution, of which any may be left out."""


def point_of_height(name: Name) -> int | None:
    """For `heights[2]` in a claim, its point counted from 0. None for any other name."""
    is_height = name.name == "heights" and len(name.indices) == 1 and name.indices[0].isdecimal()
    return int(name.indices[0]) - 1 if is_height else None


def look_like_decimals(columns: Iterable[Column]) -> bool:
    """Whether the numbers are all decimals that end, and some is not just a half or a quarter."""
    numbers = [value for column in columns for value in column[:SAMPLED] if isinstance(value, fmpq)]
    return all("/" not in decimal_text(value) for value in numbers) and any(value.q % 5 == 0 for value in numbers)
