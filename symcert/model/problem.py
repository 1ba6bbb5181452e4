"""What every kind of problem has: parameters and assumptions, a form, and the way back to what its user wrote."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from inspect import signature
from typing import TYPE_CHECKING, Any, ClassVar, Self

from flint import fmpq

from symcert import untrusted
from symcert.errors import InputError, UndecidedError, inside, unknown
from symcert.exact.column import Column
from symcert.exact.reading import Reader
from symcert.exact.region import Region, describe
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, Value, functions, names, symbol
from symcert.model.form import Form
from symcert.model.frozen import Frozen, locked
from symcert.model.keys import one_of, require_keys
from symcert.model.labels import in_order_of, read_names, require_index
from symcert.model.layouts import Layout
from symcert.model.parameters import (
    DECLARATIONS,
    declare,
    narrowed,
    own_assumptions,
    require_defined,
    require_name,
    substituted,
    sympy_symbol,
)
from symcert.model.quantities import Quantity
from symcert.model.signs import suspects
from symcert.model.solution import LeftOutError, Solution

if TYPE_CHECKING:
    from symcert.model.in_sympy import InSympy


class Problem(Frozen, ABC):
    """A problem that has been read and found usable at every parameter value that it allows."""

    kind: ClassVar[str]
    kind_in_files: ClassVar[str] = ""
    """What a file calls its kind, if that is another name."""
    has_loss: ClassVar[bool] = True
    """Whether its objective has a rational value, which a solution may state."""

    by_row: ClassVar[tuple[str, ...]] = ()
    by_input: ClassVar[tuple[str, ...]] = ()
    """The keywords that may have a value for each row, and for each coordinate of x."""

    column_names: Mapping[str, tuple[str, ...]]
    """The names of the columns that its keywords came from, where they had any."""
    row_index: Any
    """The pandas index of its rows, if they had one."""

    @property
    @abstractmethod
    def form(self) -> Form:
        """What it reduces to."""

    @property
    @abstractmethod
    def layouts(self) -> Mapping[str, Layout]:
        """The parts that its solution may have, and how each is written."""

    @property
    def unavailable(self) -> Mapping[str, str]:
        """Parts that only other problems of its kind have, each with the reason."""
        return {}

    @property
    def outcomes(self) -> tuple[str, ...]:
        return ("optimal",)

    @property
    def names_in_hints(self) -> tuple[str, ...]:
        """Those in the signs that the kernel will be asked about."""
        return self.parameters

    @property
    def unique(self) -> frozenset[str]:
        """The parts, and other quantities, that are known to be the same in every optimal solution."""
        return frozenset({"loss"})

    @property
    def smallest_form(self) -> Form:
        """The form that a solver should take. `spelled_out` leads from its solutions to those of `form`."""
        return self.form

    def readings(self, solution: Solution) -> list[tuple[Form, Solution]]:
        """Each form for which a solution is written, with the solution as that form reads it. All are checked."""
        return [(self.form, solution)]

    def spelled_out(self, solution: Solution) -> Solution:
        """The solution with any parts of `form` that its shorter notation stands for."""
        return solution

    def quantities(self, solution: Solution) -> dict[str, Quantity]:
        """What a claim may name, beside the solution's parts and `loss`."""
        return {}

    def loss(self, solution: Solution, region: Region | None = None) -> Value | None:
        """The objective at a solution, computed afresh. None if it is not rational, or a part is left out."""
        try:
            return self.form.objective(solution, region or self.region) if solution.outcome == "optimal" else None
        except LeftOutError:
            return None

    def missing(self, solution: Solution) -> list[str]:
        """The parts without which a solution cannot be proved."""
        needed = (
            part for form, read in self.readings(solution) for part in form.needs(read.outcome) if part not in read
        )
        return list(dict.fromkeys(needed))

    def gap_unit(self, solution: Solution) -> Value:
        """What a tolerance on the gap is a share of."""
        loss: Any = self.loss(solution)
        return ONE if loss is None else max(ONE, abs(loss))

    @cached_property
    def in_sympy(self) -> InSympy:
        from symcert.model.in_sympy import InSympy

        return InSympy(self.form, self.symbols)

    @property
    def variables(self) -> tuple[Any, ...]:
        """The unknowns, as sympy symbols."""
        return self.in_sympy.variables

    @property
    def objective(self) -> Any:
        """As a sympy expression, whether it is minimised or maximised."""
        return self.in_sympy.objective

    @property
    def constraints(self) -> Mapping[Any, Any]:
        """As sympy relations `g <= 0` or `h == 0`, by pair, number or name."""
        return self.in_sympy.constraints

    @classmethod
    def keywords(cls) -> dict[str, bool]:
        """Each key of its file, and whether it is required."""
        named = (key for key in signature(cls).parameters.values() if key.kind != key.VAR_KEYWORD)
        return {key.name: key.default is key.empty for key in named}

    @abstractmethod
    def fields(self) -> dict[str, Any]:
        """The keywords that build this problem again, but for `parameters` and `assume`."""

    def statement(self) -> dict[str, Any]:
        """What two problems must share to be the same one, apart from their assumptions."""
        return {"kind": self.kind, "parameters": sorted(self.parameters), **self.fields()}

    def _open(self, parameters: Any) -> Reader:
        reader = Reader(open_ended=True, functions=True)
        with inside("parameters"):
            declare(reader, parameters)
        return reader

    def _close(self, reader: Reader, assume: Any, variables: Iterable[str] = ()) -> None:
        """Fix the parameters and their region, once every value has been read."""
        with inside("assume"):
            stated = reader.assumptions(assume)
        self.parameters = tuple(name for name in reader.known if name not in variables)
        self.symbols = locked(dict(reader.symbols))
        for name, given in self.symbols.items():
            if own_assumptions(given) and name not in self.parameters:
                raise InputError(
                    f"declare {name} as a plain symbol, and put its sign among the constraints", "variables"
                )
        self.obligations = tuple(dict.fromkeys(r for r in reader.obligations if names(r.value).isdisjoint(variables)))
        self._require_usable(reader, variables)
        for name in reader.known:
            require_name(name)
        if stray := names(*(relation.value for relation in stated)) - set(self.parameters):
            raise InputError(f"{min(stray)} is a variable; put this among the constraints", "assume")
        own = [relation for name in self.parameters for relation in own_assumptions(self.symbols.get(name))]
        self.region = Region(self.parameters, tuple(dict.fromkeys([*own, *stated])))
        try:
            empty = self.region.point() is None
        except UndecidedError as error:
            raise UndecidedError(f"cannot tell whether anything meets the assumptions: {error}") from None
        if empty:
            raise InputError("no value of the parameters meets these assumptions, so they prove nothing", "assume")

    def _require_usable(self, reader: Reader, variables: Iterable[str]) -> None:
        """A form has no place for functions of its variables. Outside a family, reports take data to be rational."""
        for value in (*map(symbol, reader.applied), *(obligation.value for obligation in reader.obligations)):
            if not names(value).isdisjoint(variables):
                raise InputError(f"{value} must be free of the variables")
            if functions(value) and not self.parameters:
                raise InputError(f"{value} is not rational: round it, or assume that a parameter equals it")

    @property
    def assume(self) -> tuple[Relation, ...]:
        return self.region.assumptions

    def _require(self, given: Column | Value, operator: str, key: str, rule: str) -> None:
        """Refuse the problem unless a value, or each of a column, has the sign that `rule` asks for."""
        values = given if isinstance(given, Column) else Column.of([given])
        for k in suspects(values, operator):
            relation, path = Relation(values[k], operator), (key, k) if values is given else (key,)
            try:
                point = self.region.counterexample(relation)
            except UndecidedError as error:
                raise UndecidedError(f"{InputError(rule, *path)}, but {relation} is undecided: {error}") from None
            if point is not None:
                raise InputError(rule + (f"; that fails at {describe(point)}" if point else ""), *path)

    def expression(self, value: Value) -> Any:
        """A value in sympy, in the user's own symbols."""
        from symcert.exact.expressions import expression

        return expression(value, self.symbols)

    def expressions(self, values: Iterable[Value]) -> list[Any]:
        return [self.expression(value) for value in values]

    def at(self, *mapping: Any, **named: Any) -> dict[str, fmpq]:
        """Exact values for some parameters, given as to sympy's `subs`, or by keyword."""
        point = {}
        if len(mapping) == 2:  # a name and its value
            mapping = ([mapping],)
        for key, given in (dict(*mapping[:1]) | named).items():
            if str(key) not in self.parameters:
                raise InputError(unknown("parameter", key, list(self.parameters)))
            with inside(str(key)):
                point[str(key)] = fmpq(Reader().value(given))  # type: ignore[arg-type]
        return point

    def replace(self, **changes: Any) -> Self:
        """The problem with other values for some of its keywords."""
        if any(key in self.by_row and key not in changes for key in ("x", "y")):  # some of its rows stay
            require_index(self.row_index, {key: item for key, item in changes.items() if key in self.by_row})
        for key in self.by_input:
            if key in changes and "x" not in changes:
                with inside(key):
                    changes[key] = in_order_of(self.column_names.get("x"), changes[key])
        parameters = [self.symbols.get(name, name) for name in self.parameters]
        build: Any = type(self)
        kept: dict[str, Any] = {"parameters": parameters, "assume": self.assume}
        built: Self = build(**self.fields() | kept | changes)
        names = {key: own for key, own in self.column_names.items() if key not in changes} | {**built.column_names}
        index = self.row_index if built.row_index is None and "x" not in changes else built.row_index
        built = built._with(column_names=locked(names), row_index=index)
        return built.obliged(obligations=self.obligations) if set(changes) <= {"assume"} else built

    def obliged(self, denominators: Any = (), obligations: Any = ()) -> Self:
        """The problem with more that must hold for it to be defined, such as what cancelled from its values."""
        reader = Reader(self.parameters, functions=True)
        with inside("denominators"):
            reader.oblige_nonzero(denominators)
        with inside("obligations"):
            reader.oblige_all(obligations)
        return self._with(obligations=tuple(dict.fromkeys([*self.obligations, *reader.obligations])))

    def with_column_names(self, names: Any) -> Self:
        """The same problem, with names for the columns of some keywords, as in {"x": ["dose", "age"]}."""
        with inside("column_names"):
            return self._with(column_names=locked({**self.column_names, **read_names(names, self.fields())}))

    def _with(self, **attributes: Any) -> Self:
        twin = copy(self)
        vars(twin).update(attributes)
        vars(twin).pop("in_sympy", None)
        return twin

    def in_symbols(self, words: Any) -> Self:
        """The same problem, shown in sympy symbols declared with these words. Their signs must be assumed already."""
        require_keys(words, [*self.parameters, *getattr(self, "names", ())])
        symbols = {name: sympy_symbol(name, one_of(word, DECLARATIONS, "declaration")) for name, word in words.items()}
        for name, given in symbols.items():
            if not all(name in self.parameters and self.region.proves(sign) for sign in own_assumptions(given)):
                raise InputError(f"the problem does not assume that {name} is {words[name]}", name)
        return self._with(symbols=locked(self.symbols | symbols))

    def subs(self, *mapping: Any, **named: Any) -> Self:
        """The problem with numbers for some or all of its parameters, as in `subs(t=2)` or `subs({t: 2})`."""
        point = self.at(*mapping, **named)
        if (assume := narrowed(self.assume, point)) is None:
            raise InputError(f"{describe({**point})} does not meet the assumptions {', '.join(map(str, self.assume))}")
        left = [self.symbols.get(name, name) for name in self.parameters if name not in point]
        require_defined(self.obligations, point)
        problem = self.replace(**substituted(self.fields(), point), parameters=left, assume=assume)
        problem = problem._with(column_names=self.column_names, row_index=self.row_index)
        return problem.obliged(obligations=narrowed(self.obligations, point))

    def __repr__(self) -> str:
        family = f" in {', '.join(self.parameters)}" if self.parameters else ""
        return f"<{self}{family}>"

    def _repr_html_(self) -> str:
        return str(untrusted.ask("html", self))
