"""Rows that are affine in a form's variables.

A row's formula is stated once, as a sum of terms. From that come its value at a solution, the gradient of any
combination of rows, and the matrix from which solvers and sympy expressions are built.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from symcert.exact.column import Column, Index, dot
from symcert.exact.sparse import Matrix
from symcert.model.blocks import Block
from symcert.model.flow import net_outflow
from symcert.model.solution import Keys, Solution


@dataclass(frozen=True, eq=False)
class Term(ABC):
    """A linear map M from one block to some rows."""

    block: Block

    @abstractmethod
    def applied(self, v: Column) -> Column:
        """M v."""

    @abstractmethod
    def transposed(self, u: Column) -> Column:
        """Mᵀ u."""

    @abstractmethod
    def matrix(self) -> Matrix: ...


@dataclass(frozen=True, eq=False)
class Entries(Term):
    """Row k has factors[k] × v[index[k]]."""

    index: Index | slice
    factors: Column | int = 1

    def applied(self, v: Column) -> Column:
        return _times(v[self.index], self.factors)

    def transposed(self, u: Column) -> Column:
        return spread(_times(u, self.factors), self.index, self.block.size)

    def matrix(self) -> Matrix:
        columns = np.arange(self.block.size)[self.index]
        return Matrix(
            len(columns), self.block.size, np.arange(len(columns)), columns, ones(len(columns)) * self.factors
        )


@dataclass(frozen=True, eq=False)
class Edges(Term):
    """Row k has factors[k] × (v_i − v_j) for the k-th of some distinct pairs, so its multipliers are a flow."""

    pairs: Keys
    factors: Column | int = 1

    def applied(self, v: Column) -> Column:
        return _times(v[self.pairs[0]] - v[self.pairs[1]], self.factors)

    def transposed(self, u: Column) -> Column:
        return net_outflow(self.block.size, self.pairs, _times(u, self.factors))

    def matrix(self) -> Matrix:
        count = len(self.pairs[0])
        entries = Column.joined(ones(count) * self.factors, ones(count) * -self.factors)
        return Matrix(count, self.block.size, np.tile(np.arange(count), 2), np.concatenate(self.pairs), entries)


@dataclass(frozen=True, eq=False)
class Dense(Term):
    """Row k has Σ_c columns[c][k] × v_c, for a block of few variables."""

    columns: tuple[Column, ...]

    def applied(self, v: Column) -> Column:
        total: Column = dot(self.columns, v.values())
        return total

    def transposed(self, u: Column) -> Column:
        return Column.of((u * column).total() for column in self.columns)

    def matrix(self) -> Matrix:
        count = len(self.columns[0])
        columns, rows = np.divmod(np.arange(count * self.block.size), count)
        return Matrix(count, self.block.size, rows, columns, Column.joined(*self.columns))


@dataclass(frozen=True, eq=False)
class Total(Term):
    """One row, Σ_k factors[k] × v_k."""

    factors: Column

    def applied(self, v: Column) -> Column:
        return Column.of([(self.factors * v).total()])

    def transposed(self, u: Column) -> Column:
        return self.factors * u[0]

    def matrix(self) -> Matrix:
        size = self.block.size
        return Matrix(1, size, np.zeros(size, np.intp), np.arange(size), self.factors)


@dataclass(frozen=True, eq=False)
class Sparse(Term):
    entries: Matrix

    def applied(self, v: Column) -> Column:
        return self.entries @ v

    def transposed(self, u: Column) -> Column:
        return self.entries.transposed() @ u

    def matrix(self) -> Matrix:
        return self.entries


@dataclass(frozen=True, eq=False)
class Linear:
    """Rows that are the sum of some terms and a constant, which is zero if it is None."""

    terms: tuple[Term, ...]
    constant: Column | None = None

    def at(self, solution: Solution) -> Column:
        return self.along(solution) if self.constant is None else self.along(solution) + self.constant

    def along(self, direction: Solution) -> Column:
        """How much each row changes over a step."""
        return reduce(add, (term.applied(term.block.of(direction)) for term in self.terms))

    def gradient(self, u: Column, block: Block) -> list[Column]:
        """The gradient of Σ_k u_k row_k in a block, term by term."""
        return [term.transposed(u) for term in self.terms if term.block is block]

    def involves(self, block: Block) -> bool:
        return any(term.block is block for term in self.terms)


def _times(column: Column, factors: Column | int) -> Column:
    return column if isinstance(factors, int) and factors == 1 else column * factors


def ones(count: int) -> Column:
    return Column(np.ones(count, np.int64))


def zeros(count: int) -> Column:
    return Column(np.zeros(count, np.int64))


def spread(amounts: Column, index: Index | slice, size: int) -> Column:
    """A column of that size with each amount added at its index. Amounts that never meet need no common denominator."""
    if isinstance(index, slice):
        start, stop, _ = index.indices(size)
        if stop - start == size:
            return amounts
        if not amounts.symbolic and not amounts.tops.any():
            return zeros(size)
        return Column.joined(zeros(start), amounts, zeros(size - stop))
    source = np.full(size, len(index))
    source[index] = np.arange(len(index))
    if np.count_nonzero(source < len(index)) < len(index):
        return amounts.sum_by(index, size)
    return Column.joined(amounts, zeros(1))[source]
