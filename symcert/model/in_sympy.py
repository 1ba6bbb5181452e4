"""A form in sympy: its variables, objective and constraints. Importing this imports sympy."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import sympy

from symcert.exact.expressions import expression
from symcert.exact.values import Value
from symcert.model.atoms import Atom
from symcert.model.form import Family, Form, Listed
from symcert.model.linear import Linear
from symcert.model.pairs import Pairs
from symcert.model.solution import Keys


class InSympy:
    """`symbols` has those of each block. The user's `own` stand for the names that they have."""

    def __init__(self, form: Form, own: Mapping[str, Any]) -> None:
        self.form, self.own = form, own
        names = {block: map(block.name, range(block.size)) for block in form.blocks}
        self.symbols = {block: [own.get(name) or sympy.Symbol(name) for name in names[block]] for block in names}

    def exact(self, value: Value) -> Any:
        return expression(value, self.own)

    @cached_property
    def variables(self) -> tuple[Any, ...]:
        """Part by part, with the coordinates of each entry together."""
        parts = ([self.symbols[b] for b in self.form.blocks if b.part == part] for part in self.form.value_parts())
        return tuple(symbol for coordinates in parts for entry in zip(*coordinates) for symbol in entry)

    def rows(self, linear: Linear) -> list[Any]:
        matrices = [(term.matrix(), self.symbols[term.block]) for term in linear.terms]
        terms: list[list[Any]] = [[] for _ in range(matrices[0][0].height)]
        for matrix, symbols in matrices:
            for row, column, entry in zip(matrix.rows.tolist(), matrix.columns.tolist(), matrix.entries):
                terms[row].append(self.exact(entry) * symbols[column])
        for own, constant in zip(terms, linear.constant or ()):
            own.append(self.exact(constant))
        return [sympy.Add(*own) for own in terms]

    def atom(self, atom: Atom) -> Any:
        return atom.expression(self.rows(atom.argument), self.exact)

    @cached_property
    def objective(self) -> Any:
        return self.form.sense * sympy.Add(*map(self.atom, self.form.atoms), self.exact(self.form.constant))

    def relations(self, family: Family, keys: Keys) -> list[Any]:
        relation = sympy.Eq if family.equalities else sympy.Le
        return [relation(row, 0, evaluate=False) for row in self.rows(family.rows(keys))]

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints(self)

    @cached_property
    def listed(self) -> dict[Any, Any]:
        """Every constraint but those of pairs. A bound goes by its name, its place and any coordinate, from 1."""
        by_part: dict[str, dict[int, tuple[Any, Any]]] = {}
        for family in self.form.families:
            if isinstance(family, Listed):
                for k, relation in enumerate(self.relations(family, family.enough())):
                    by_part.setdefault(family.part, {})[family.numbers[k]] = family.name(k), relation
        found = dict(rows[number] for rows in by_part.values() for number in sorted(rows))
        for block in self.form.blocks:
            for sign, bound in block.bounds():
                for k, value in zip(bound.index.tolist(), bound.values):
                    side = sign * (self.symbols[block][k] - self.exact(value))
                    found[bound.name, k + 1, block.coordinate + 1] = sympy.Le(side, 0, evaluate=False)
        return found


class Constraints(Mapping[Any, Any]):
    """Sympy relations by name. Those of pairs (i, j) are built when asked for, since there may be m² of them."""

    def __init__(self, source: InSympy) -> None:
        self._source = source
        self._pairs = [family for family in source.form.families if isinstance(family, Pairs)]

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) and len(key) == 2 and all(isinstance(end, Integral) for end in key):
            for family in self._pairs:
                if 1 <= min(key) <= max(key) <= family.heights.size:
                    i, j = (np.array([end - 1]) for end in key)
                    if family.has(i, j)[0]:
                        return self._source.relations(family, (i, j))[0]
        if key not in self._source.listed:
            raise KeyError(f"there is no constraint {key!r}; points are numbered from 1")
        return self._source.listed[key]

    def __iter__(self) -> Iterator[Any]:
        for family in self._pairs:
            points = np.arange(family.heights.size)
            for i in points:
                yield from (
                    (int(i) + 1, int(j) + 1) for j in np.flatnonzero(family.has(np.full_like(points, i), points))
                )
        yield from self._source.listed

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return "<constraints by pair>" if self._pairs else repr(self._source.listed)
