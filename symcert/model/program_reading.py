"""From what a user gives for a program to its coefficients. A formula is text, sympy, or a mapping."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from symcert.errors import InputError, Key, inside, unknown
from symcert.exact import limits
from symcert.exact.bounds import Bounds
from symcert.exact.column import Array, Column
from symcert.exact.grammar import parse
from symcert.exact.lists import entries, is_sympy
from symcert.exact.printing import text
from symcert.exact.reading import comparisons, reading
from symcert.exact.relations import Relation
from symcert.exact.sparse import Matrix
from symcert.exact.syntax import Comparison, Name, Negative, Number, Sum, Tree, children, from_sympy
from symcert.exact.values import ZERO, RationalFunction
from symcert.exact.writing import written
from symcert.model.bounds import infinity, read_pair
from symcert.model.coefficients import Coefficients
from symcert.model.keys import require_keys
from symcert.model.polynomials import Polynomial, PolynomialReader


class ProgramReading:
    """The `coefficients`, and the formulas as they were typed: the `objective`, and `comparisons` by row."""

    def __init__(
        self, reader: PolynomialReader, variables: Any, sense: str, objective: Any, constraints: Any, bounds: Any
    ) -> None:
        self.reader = reader
        self.objective: Tree | None = None
        self.comparisons: dict[str, Comparison] = {}
        self._rows: list[str] = []
        self._lows, self._highs, self._entries = _Numbers(), _Numbers(), _Numbers()
        self._places: list[tuple[int, int]] = []
        with inside("constraints"):
            constraints = by_name(constraints)
        in_formulas = not all(isinstance(given, Mapping) for given in (objective, *(c for _, c in constraints)))
        with inside("variables"):
            reader.declare_variables(variables, in_formulas)
        with inside(sense):
            hessian, costs, constant = self._objective(objective)
        with inside("constraints"):
            for name, given in constraints:
                with inside(name):
                    (self._add_coefficients if isinstance(given, Mapping) else self._add_formula)(name, given)
            rows, columns = np.array(self._places, np.intp).reshape(-1, 2).T
            matrix = Matrix(len(self._rows), len(reader.variables), rows, columns, self._entries.read(reader))
            sides = _bounds(reader, self._lows, self._highs)
        with inside("bounds"):
            within = self._variable_bounds(bounds)
        self.coefficients = Coefficients(
            variables=tuple(reader.variables),
            maximize=sense == "maximize",
            hessian=hessian,
            costs=costs,
            constant=constant,
            constraints=tuple(self._rows),
            matrix=matrix,
            sides=sides,
            bounds=within,
        )

    def _objective(self, given: Any) -> tuple[Matrix, Column, Any]:
        """H, q and c of ½ vᵀHv + q·v + c.

        Each term is read as c v_i v_j, where a missing factor is v_n = 1. If it has both, it adds c to H_ij and H_ji.
        """
        n, numbers, pairs = len(self.reader.variables), _Numbers(), []
        for variables, item, path in self._objective_terms(given):
            missing = [n] * (2 - len(variables))
            pairs.append((*variables, *missing))
            numbers.add(item, *path)
        (i, j), c = np.array(pairs, np.intp).reshape(-1, 2).T, numbers.read(self.reader)
        curved, straight = np.flatnonzero(j < n), np.flatnonzero(j == n)
        rows, columns = np.append(i[curved], j[curved]), np.append(j[curved], i[curved])
        rest = c[straight].sum_by(i[straight], n + 1)
        return Matrix(n, n, rows, columns, Column.joined(c[curved], c[curved])).merged(), rest[:n], rest[n]

    def _objective_terms(self, given: Any) -> Iterator[tuple[tuple[int, ...], Any, tuple[Key, ...]]]:
        """For each term, the numbers of its variables, its coefficient, and the place of that in what was given."""
        if not isinstance(given, Mapping):
            with reading(given):
                tree = self._tree(given)
            yield from ((key, c, ()) for key, c in self._expanded(given, tree, 2).items())
            self.objective = tree if isinstance(given, str) or _reads_back(tree) else None
            return
        require_keys(given, ["quadratic", "linear", "constant"])
        for i, first, row in self._by_variable(given.get("quadratic", {}), "quadratic"):
            for j, second, item in self._by_variable(row, "quadratic", first):
                yield (i, j), item, ("quadratic", first, second)
        for i, name, item in self._by_variable(given.get("linear", {}), "linear"):
            yield (i,), item, ("linear", name)
        yield (), given.get("constant", "0"), ("constant",)

    def _tree(self, given: Any) -> Tree:
        if is_sympy(given):
            return from_sympy(given)
        if not isinstance(given, str):
            given = text(given if isinstance(given, RationalFunction) else self.reader.value(given))
        return parse(given)

    def _expanded(self, given: Any, tree: Tree, degree: int) -> Polynomial:
        with reading(given):
            found = self.reader.polynomial(tree, degree)
        if found is None:
            rule = "linear" if degree == 1 else "of degree two at most"
            raise NotQuadraticError(f"it must be {rule} in the variables, with none of them in a denominator")
        return found

    def _by_variable(self, given: Any, *path: str) -> Iterator[tuple[int, str, Any]]:
        """Each key's number among the variables, its name, and its item."""
        if not isinstance(given, Mapping):
            raise InputError("expected variables with values, such as {x: 1}", *path)
        numbers, names = self.reader.variables, list(map(str, given))
        if len(set(names)) < len(names):
            raise InputError("a variable is given twice", *path)
        for name, item in zip(names, given.values()):
            if name not in numbers:
                raise InputError(unknown("variable", name, list(numbers)), *path, name)
            yield numbers[name], name, item

    def _add_coefficients(self, name: str, given: Mapping[str, Any]) -> None:
        require_keys(given, ["linear", "min", "max", "equals"], ["linear"])
        is_equality = given.get("equals") is not None
        if is_equality == ("min" in given or "max" in given):
            raise InputError("give either equals, or min or max or both")
        for j, variable, item in self._by_variable(given["linear"], "linear"):
            self._places.append((len(self._rows), j))
            self._entries.add(item, name, "linear", variable)
        for side, key in (self._lows, "min"), (self._highs, "max"):
            key = "equals" if is_equality else key
            side.add(given.get(key), name, key)
        self._rows.append(name)

    def _add_formula(self, name: str, given: Any) -> None:
        with reading(given):
            links = named_links(name, given)
        for row, link in links.items():
            terms = {} if is_vacuous(link) else self._expanded(given, Sum((link.left, Negative(link.right))), 1)
            side = -terms.pop((), ZERO)
            for (j,), c in terms.items():
                self._places.append((len(self._rows), j))
                self._entries.add(c)
            self._lows.add(None if link.operator == "<=" else side)
            self._highs.add(None if link.operator == ">=" else side)
            self._rows.append(row)
            if link.written or _reads_back(Sum((link.left, link.right))):
                self.comparisons[row] = replace(link, written=link.written or written(link))

    def _variable_bounds(self, given: Any) -> Bounds:
        lows, highs = _Numbers(), _Numbers()
        pairs = {name: pair for _, name, pair in self._by_variable({} if given is None else given)}
        for name in self.reader.variables:
            with inside(name):
                low, high = read_pair(pairs.get(name, (None, None)))
            lows.add(low, name)
            highs.add(high, name)
        return _bounds(self.reader, lows, highs)


class NotQuadraticError(InputError):
    """A formula is no polynomial in the variables, or has too high a degree."""


class _Numbers:
    """Numbers that are gathered from many places, since a whole column is quicker to read."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self.paths: list[tuple[Key, ...]] = []

    def add(self, item: Any, *path: Key) -> None:
        self.items.append(item)
        self.paths.append(path)

    def read(self, reader: PolynomialReader, present: Array | None = None) -> Column:
        """With 0 for those that are not `present`."""
        items = self.items if present is None else [item if kept else "0" for item, kept in zip(self.items, present)]
        try:
            column = reader.column(items)
            for k, value in enumerate(column if column.symbolic else ()):
                if isinstance(value, RationalFunction) and not value.names.isdisjoint(reader.variables):
                    raise InputError("a coefficient or a bound must be free of the variables", k)
        except InputError as error:
            error.path = self.paths[int(error.path[0])] if error.path else ()
            raise
        return column


def _present(items: list[Any], absent: str) -> Array:
    """Whether each is a bound, and not None or the infinity that stands for none."""
    return np.array([item is not None and infinity(item) != absent for item in items], bool)


def _bounds(reader: PolynomialReader, lows: _Numbers, highs: _Numbers) -> Bounds:
    has_low, has_high = _present(lows.items, "-inf"), _present(highs.items, "inf")
    return Bounds(lows.read(reader, has_low), highs.read(reader, has_high), has_low, has_high)


def by_name(constraints: Any) -> list[tuple[str, Any]]:
    """Those in a list are named c1, c2 and so on."""
    if isinstance(constraints, Mapping):
        return [(str(name), given) for name, given in constraints.items()]
    return [(f"c{k}", given) for k, given in enumerate(entries(constraints), 1)]


def named_links(name: str, given: Any) -> dict[str, Comparison]:
    """The rows of one constraint. Those of `a <= f <= b` are NAME.lower and NAME.upper, unless a side is infinite."""
    links = _links(given)
    if any(link.operator not in ("<=", "==", ">=") for link in links):
        raise InputError("a constraint is made with <=, >= or ==")
    links = [link for link in links if not is_vacuous(link)] or links[:1]
    if len(links) == 1:
        return {name: links[0]}
    first, second, *more = links
    if not more and first.right == second.left and first.operator == second.operator != "==":
        lower, upper = (first, second) if first.operator == "<=" else (second, first)
        return {f"{name}.lower": lower, f"{name}.upper": upper}
    return {f"{name}.{k}": link for k, link in enumerate(links, 1)}


def _links(given: Any) -> list[Comparison]:
    """The comparisons in text, a relation or a formula of sympy, which has left only the truth of `0*x <= 1`."""
    if isinstance(given, Relation):
        return comparisons(str(Relation(given.value, given.operator)))
    if is_sympy(given) and given.is_Boolean and given.is_Atom and not given.is_Symbol:
        return [Comparison(Number("0" if given else "1"), "<=", Number("0"))]
    if is_sympy(given) and type(given).__name__ == "And":
        return [link for part in given.args for link in _links(part)]
    if getattr(given, "rel_op", None):
        left, right = map(_side_in_sympy, given.args)
        return [Comparison(left, given.rel_op, right)]
    return comparisons(given)


def _side_in_sympy(side: Any) -> Tree:
    return parse(infinity(side)) if infinity(side) in ("inf", "-inf") else from_sympy(side)


def is_vacuous(link: Comparison) -> bool:
    """Whether a side is infinite, so that it says nothing."""
    left, right = _infinite_sign(link.left), _infinite_sign(link.right)
    if not left and not right:
        return False
    if (link.operator == "<=" and left < right) or (link.operator == ">=" and left > right):
        return True
    raise InputError("nothing can meet this infinite side")


def _infinite_sign(side: Tree) -> int:
    """1 for `inf`, −1 for `-inf`, and 0 for anything else."""
    if side == Name("inf"):
        return 1
    return -1 if side == Negative(Name("inf")) else 0


def _reads_back(tree: Tree) -> bool:
    """Whether its text is surely within the limit on nesting, which sympy's formulas need not be."""
    level = [tree]
    for _ in range(limits.NESTING // 2):
        level = [child for part in level for child in children(part)]
    return not level
