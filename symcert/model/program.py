"""A user's own program: a linear or quadratic objective under linear constraints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sized
from functools import cached_property
from typing import Any, Self

import numpy as np

from symcert.errors import InputError, counted, inside
from symcert.exact import limits
from symcert.exact.column import Array, Column
from symcert.exact.lists import is_list
from symcert.exact.reading import Reader
from symcert.exact.region import Region
from symcert.exact.relations import Relation
from symcert.exact.syntax import Comparison, Tree
from symcert.exact.values import Value, symbol
from symcert.exact.writing import written
from symcert.model.blocks import Block, Bound, Stationarity
from symcert.model.coefficients import Coefficients
from symcert.model.form import Form, Listed, Wording
from symcert.model.frozen import locked
from symcert.model.linear import Entries, Linear, Sparse
from symcert.model.named_variables import NamedVariables
from symcert.model.nonlinear import NonlinearProgram
from symcert.model.parameters import declare, require_name
from symcert.model.polynomials import PolynomialReader
from symcert.model.program_arrays import read_arrays
from symcert.model.program_reading import NotQuadraticError, ProgramReading, by_name
from symcert.model.quadratic import Quadratic
from symcert.model.requirement import named

MOST_IN_FORMULAS = 100
"""With up to so many variables, a program also has its formulas as exact values, which reports can print."""
MOST_NOT_CONVEX = 12
"""With up to so many, a quadratic program that is not convex is taken as a nonlinear one."""
_SIDES = {"<=": "max", ">=": "min", "==": "equals"}


class Program(NamedVariables):
    """Minimise or maximise an objective of degree at most two in `variables`, under named linear `constraints`.

    Write them in sympy, as text, or as coefficients by name. `bounds` maps a variable to its lower and upper bound,
    which need no multipliers. The program is held as: minimise f = ½ vᵀ hessian v + linear·v + constant, where
    each row of `matrix` v + `constants` is <= 0, or == 0 where `equalities`. `a <= b` and `a == b` stand for a − b,
    `a >= b` for b − a, and f is the negative of what is maximised. A two-sided constraint has two rows.
    An upper bound that is below its lower one is held as a row too, so that a multiplier can show the contradiction.

    With other formulas or a `domain`, or if it is small and not convex, the result is a `NonlinearProgram`.

    >>> Program(variables=["u", "v"], minimize="u^2 + v^2", constraints={"line": "u + v >= 2"}).constraints["line"]
    -u - v + 2 <= 0
    """

    kind = "program"
    objective_tree: Tree | None
    """The objective as it was typed, if it was."""
    comparisons: Mapping[str, Comparison]
    """Likewise, each row that was typed."""

    def __new__(
        cls,
        variables: Any,
        *,
        minimize: Any = None,
        maximize: Any = None,
        constraints: Any = (),
        bounds: Any = None,
        domain: Any = None,
        parameters: Any = (),
        assume: Any = (),
    ) -> Any:
        # They may be read twice, and an iterator would then be empty.
        variables, constraints, parameters, assume = map(_kept, (variables, constraints, parameters, assume))
        given = {"minimize": minimize, "maximize": maximize, "constraints": constraints, "bounds": bounds}
        given |= {"parameters": parameters, "assume": assume}
        if domain is not None:
            return NonlinearProgram(variables, domain=domain, **given)
        program = object.__new__(cls)
        try:
            program._read(variables, **given)
        except NotQuadraticError:
            is_large = is_list(variables) and len(variables) > limits.NAMES
            if is_large or not _in_formulas(minimize, maximize, constraints):
                raise
            return NonlinearProgram(variables, **given)
        if program._is_small_and_not_convex() and _in_formulas(minimize, maximize, constraints):
            return NonlinearProgram(variables, **given)
        return program

    def __reduce__(self) -> tuple[Any, ...]:
        return object.__new__, (type(self),), vars(self)

    def _require_usable(self, reader: Reader, variables: Iterable[str]) -> None:
        """Data that a form cannot hold, such as irrational numbers, make it a nonlinear program."""
        try:
            super()._require_usable(reader, variables)
        except InputError as error:
            raise NotQuadraticError(error.message) from None

    def _is_small_and_not_convex(self) -> bool:
        """Whether it has constraints or bounds, and plainly is not convex. No verdict rests on this."""
        is_constrained = self.row_names or (self.bounds.has_low | self.bounds.has_high).any()
        if len(self.names) > MOST_NOT_CONVEX or not is_constrained or not len(self.hessian.rows):
            return False
        return _is_never_semidefinite([row.values() for row in self.hessian.dense()], self.region)

    def _read(
        self, variables: Any, minimize: Any, maximize: Any, constraints: Any, bounds: Any, parameters: Any, assume: Any
    ) -> None:
        reader = PolynomialReader()
        with inside("parameters"):
            declare(reader, parameters)
        if (minimize is None) == (maximize is None):
            raise InputError("give exactly one of minimize and maximize")
        sense, objective = ("minimize", minimize) if maximize is None else ("maximize", maximize)
        read = ProgramReading(reader, variables, sense, objective, constraints, bounds)
        self.objective_tree, self.comparisons = read.objective, locked(read.comparisons)
        self._take(read.coefficients, reader, assume)

    @classmethod
    def from_arrays(
        cls,
        P: Any,
        q: Any,
        G: Any = None,
        h: Any = None,
        A: Any = None,
        b: Any = None,
        lb: Any = None,
        ub: Any = None,
        *,
        decimals: bool = False,
    ) -> Self:
        """Minimise ½ vᵀPv + qᵀv with Gv <= h, Av = b and lb <= v <= ub. Matrices are dense or scipy.sparse.

        P is symmetric, or None. The variables are named v1, v2, …, and the rows G1, G2, … and A1, A2, ….
        A float must be whole or infinite, unless `decimals` says to read each as the decimal that it prints as.

        >>> Program.from_arrays(None, [1, 2], G=[[-1, -1]], h=["-1/2"], lb=0).constraints["G1"]
        -v1 - v2 + 1/2 <= 0
        """
        return cls.from_coefficients(read_arrays(P, q, G, h, A, b, lb, ub, decimals))

    @classmethod
    def from_coefficients(cls, table: Coefficients) -> Self:
        program = object.__new__(cls)
        program.objective_tree, program.comparisons = None, locked({})
        program._take(table, PolynomialReader(), ())
        return program

    def _take(self, table: Coefficients, reader: PolynomialReader, assume: Any) -> None:
        self.column_names, self.row_index = locked({}), None
        self._close(reader, assume, frozenset(table.variables))
        crossed, self._stated_bounds = table.crossed(self.region), table.bounds
        table = table.with_upper_bounds_as_rows(crossed)
        self.names, self.bounds = table.variables, table.bounds
        self.sense, self.sign = ("maximize", -1) if table.maximize else ("minimize", 1)
        self.hessian = table.hessian.merged().scaled(self.sign)
        self.linear, self.constant = table.costs * self.sign, table.constant * self.sign
        self.row_names, self.operators, self.matrix, self.constants = table.one_sided()
        self._stated_rows = self.row_names[: len(self.row_names) - len(crossed)]
        self.equalities = tuple(operator == "==" for operator in self.operators)
        if len(set(self.row_names)) < len(self.row_names):
            raise InputError("this name is repeated", "constraints", Counter(self.row_names).most_common(1)[0][0])
        if self.parameters:
            self._require_ordered_bounds()

    def _require_ordered_bounds(self) -> None:
        """Bounds that cross for only some values of the parameters would need a row for only those."""
        both = np.flatnonzero(self.bounds.has_low & self.bounds.has_high)
        rule = "its lower bound must not exceed its upper one, unless one of them is written as a constraint"
        try:
            self._require(self.bounds.high[both] - self.bounds.low[both], ">=", "", rule)
        except InputError as error:
            error.path = "bounds", self.names[both[int(error.path[1])]]
            raise

    @cached_property
    def form(self) -> Form:
        stationarity = Stationarity("stationarity", "", "∇f + Σ_k λ_k ∇g_k")
        low = _bound("the lower bound", self.bounds.low, self.bounds.has_low)
        high = _bound("the upper bound", self.bounds.high, self.bounds.has_high)
        v = Block("values", len(self.names), "v", self.names, named(self.names), stationarity, low=low, high=high)
        objective = Quadratic(Linear((Entries(v, slice(None)),)), v.places, self.hessian, self.linear)
        families = [self._family(v, equalities=False)]
        if any(self.equalities):
            families.append(self._family(v, equalities=True))
        return Form((v,), (objective,), tuple(families), self.constant, self.sign)

    def _family(self, v: Block, equalities: bool) -> Listed:
        numbers = np.flatnonzero(np.array(self.equalities, bool) == equalities)
        own = tuple(self.row_names[k] for k in numbers.tolist())
        return Listed(
            wording=Wording("h_k") if equalities else Wording("g_k", "λ_k", "λ_k g_k"),
            part="multipliers",
            equalities=equalities,
            linear=Linear((Sparse(v, self.matrix.taken(numbers)),), self.constants[numbers]),
            numbers=numbers,
            size=len(self.row_names),
            at=named(own),
            label=own,
        )

    @cached_property
    def has_formulas(self) -> bool:
        """Whether `unknowns`, `written`, `sides` and `relations` may be asked for."""
        return len(self.names) <= MOST_IN_FORMULAS and all(map(_is_plain, self.names))

    @cached_property
    def unknowns(self) -> Column:
        """The variables, as exact values."""
        return Column.of(map(symbol, self.names))

    @cached_property
    def written(self) -> Value:
        """The objective, whether it is minimised or maximised."""
        v = self.unknowns
        return self.sign * ((((self.hessian @ v) / 2 + self.linear) * v).total() + self.constant)

    @cached_property
    def sides(self) -> Column:
        """Each constraint's g or h, in the unknowns."""
        return self.matrix @ self.unknowns + self.constants if self.row_names else self.constants

    @cached_property
    def relations(self) -> Mapping[str, Relation]:
        """Each row, the way round that it was written."""
        found = {}
        for name, g, operator in zip(self.row_names, self.sides, self.operators):
            typed = self.comparisons[name].written if name in self.comparisons else ""
            found[name] = Relation(-g if operator == ">=" else g, operator, typed)
        return locked(found)  # type: ignore[no-any-return]

    def fields(self) -> dict[str, Any]:
        """What was typed stays as it was, and everything else is given by its coefficients."""
        rows = self._rows_by_name() if len(self.comparisons) < len(self._stated_rows) else {}
        rows |= {name: typed.written for name, typed in self.comparisons.items()}
        found = {
            "variables": [self.symbols.get(name, name) for name in self.names],
            self.sense: self._objective_by_name() if self.objective_tree is None else written(self.objective_tree),
            "constraints": {name: rows[name] for name in self._stated_rows},
        }
        return found | ({"bounds": bounds} if (bounds := self._bounds_by_name()) else {})

    def subs(self, *mapping: Any, **named: Any) -> Self:
        """Numbers go into the expanded program, and not into what was typed."""
        expanded = self._with(objective_tree=None, comparisons=locked({}))
        program = super(Program, expanded).subs(*mapping, **named)
        if not program.has_formulas:
            return program
        constraints = {name: program.relations[name] for name in program._stated_rows}
        formulas = {program.sense: program.written, "constraints": constraints}
        return program.replace(**formulas).obliged(obligations=program.obligations)

    def _objective_by_name(self) -> dict[str, Any]:
        quadratic: dict[str, dict[str, Value]] = {}
        hessian = self.hessian.scaled(self.sign)
        for i, j, entry in zip(hessian.rows.tolist(), hessian.columns.tolist(), hessian.entries):
            if i <= j:
                quadratic.setdefault(self.names[i], {})[self.names[j]] = entry / 2 if i == j else entry
        linear = {name: c for name, c in zip(self.names, self.linear * self.sign) if c != 0}
        return {"quadratic": quadratic, "linear": linear, "constant": self.constant * self.sign}

    def _rows_by_name(self) -> dict[str, Any]:
        turns = Column(np.array([-1 if operator == ">=" else 1 for operator in self.operators], np.int64))
        rows = self.matrix.scaled(turns[self.matrix.rows]).by_row()
        return {
            name: {"linear": {self.names[j]: c for j, c in row.items()}, _SIDES[operator]: side}
            for name, row, operator, side in zip(self.row_names, rows, self.operators, -self.constants * turns)
        }

    def _bounds_by_name(self) -> dict[str, list[Any]]:
        bounds = self._stated_bounds
        lows = (low if present else "-inf" for low, present in zip(bounds.low, bounds.has_low))
        highs = (high if present else "inf" for high, present in zip(bounds.high, bounds.has_high))
        every = zip(self.names, lows, highs, bounds.has_low | bounds.has_high)
        return {name: [low, high] for name, low, high, is_bounded in every if is_bounded}

    def statement(self) -> dict[str, Any]:
        """Each constraint stands as g <= 0 or h == 0, however it was written."""
        found = {"kind": self.kind, "parameters": sorted(self.parameters), "variables": sorted(self.names)}
        stated = self._as_formulas() if self.has_formulas else dict(self._by_coefficient())
        bounds = {f"bounds.{name}": pair for name, pair in self._bounds_by_name().items()}
        return found | {"constraints": len(self.row_names)} | stated | bounds

    def _as_formulas(self) -> dict[str, Any]:
        sides = zip(self.row_names, self.sides, self.equalities)
        rows = {f"constraints.{name}": Relation(g, "==" if equality else "<=") for name, g, equality in sides}
        return {self.sense: self.written} | rows

    def _by_coefficient(self) -> Iterator[tuple[str, Any]]:
        yield self.sense, self.sign * self.constant
        for name, c, row in zip(self.names, self.linear, self.hessian.by_row()):
            yield f"{self.sense}[{name!r}]", self.sign * c
            yield from ((f"hessian[{name!r}][{self.names[j]!r}]", entry) for j, entry in row.items())
        for name, row, c, equality in zip(self.row_names, self.matrix.by_row(), self.constants, self.equalities):
            yield f"constraints[{name!r}]", f"… {'==' if equality else '<='} {-c}"
            yield from ((f"constraints[{name!r}][{self.names[j]!r}]", entry) for j, entry in row.items())

    def __str__(self) -> str:
        return f"program with {counted(len(self.names), 'variable')} and {counted(len(self.row_names), 'constraint')}"


def _kept(given: Any) -> Any:
    """An iterator as a list, and anything else as it is."""
    return list(given) if is_list(given) and not isinstance(given, Sized) else given


def _is_never_semidefinite(rows: list[list[Value]], region: Region) -> bool:
    """Whether elimination meets a pivot that is negative throughout the region, or 0 beside an entry that never is."""
    while rows:
        (pivot, *beside), *below = rows
        if pivot == 0:
            if any(region.proves(Relation(entry, "!=")) for entry in beside):
                return True
            rows = [rest for _, *rest in below]
        elif region.proves(Relation(pivot, ">")):
            rows = [[b - a * first / pivot for a, b in zip(beside, rest)] for first, *rest in below]
        else:
            return region.proves(Relation(pivot, "<"))
    return False


def _in_formulas(minimize: Any, maximize: Any, constraints: Any) -> bool:
    """Whether nothing is given by its coefficients."""
    return not any(isinstance(given, Mapping) for given in (minimize, maximize, *dict(by_name(constraints)).values()))


def _bound(name: str, values: Column, present: Array) -> Bound | None:
    return Bound(name, np.flatnonzero(present), values[np.flatnonzero(present)]) if present.any() else None


def _is_plain(name: str) -> bool:
    """Whether it can stand in a formula."""
    try:
        require_name(name)
    except InputError:
        return False
    return True
