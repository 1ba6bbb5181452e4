"""A user's own program in any formulas: polynomial, rational, or with roots, log, exp, abs, max and min."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from symcert.errors import InputError, counted, inside
from symcert.exact.grammar import parse
from symcert.exact.lists import is_list, is_sympy
from symcert.exact.printing import text
from symcert.exact.reading import Reader, comparisons, reading
from symcert.exact.relations import Relation, restricted
from symcert.exact.syntax import (
    Comparison,
    Name,
    Negative,
    Number,
    Sum,
    Tree,
    children,
    from_sympy,
    mapped,
)
from symcert.exact.values import ONE, Value, names
from symcert.exact.writing import written
from symcert.model.blocks import Block, Stationarity
from symcert.model.bounds import infinity, read_pair
from symcert.model.formulas import Constraint, Formulas
from symcert.model.frozen import locked
from symcert.model.keys import require_keys
from symcert.model.named_variables import NamedVariables
from symcert.model.parameters import declare
from symcert.model.problem import Problem
from symcert.model.program_reading import by_name, is_vacuous, named_links
from symcert.model.requirement import named
from symcert.model.solution import Solution


class NonlinearProgram(NamedVariables):
    """What `Program` gives for a program that is not a convex quadratic one. Signs are as there.

    A competitor meets the relations of the `domain`, which have no multipliers, and gives every formula a real value.

    >>> NonlinearProgram(["x"], maximize="log(x)", constraints={"cap": "x^2 <= 2"}).constraints
    {'cap': x**2 - 2 <= 0}
    """

    kind, kind_in_files = "nonlinear", "program"
    objective_tree: Tree

    def __init__(
        self,
        variables: Any,
        *,
        minimize: Any = None,
        maximize: Any = None,
        constraints: Any = (),
        bounds: Any = None,
        domain: Any = (),
        parameters: Any = (),
        assume: Any = (),
    ) -> None:
        reader = self._open(parameters)
        self.column_names, self.row_index = locked({}), None
        with inside("variables"):
            self.names = tuple(declare(reader, variables))
            if not self.names:
                raise InputError("there are none")
        if (minimize is None) == (maximize is None):
            raise InputError("give exactly one of minimize and maximize")
        self.sense, self.sign = ("minimize", 1) if maximize is None else ("maximize", -1)
        with inside(self.sense):
            given = minimize if maximize is None else maximize
            self.written = reader.value(given)
            self.objective_tree = _tree(reader, given)
        with inside("constraints"):
            self.comparisons: Mapping[str, Comparison] = locked(_rows(constraints))
            self.row_names = tuple(self.comparisons)
            self._rows = tuple(_constraint(reader, *item) for item in self.comparisons.items())
        with inside("bounds"):
            self._edges = tuple(_bounds(reader, self.names, {} if bounds is None else bounds))
        with inside("domain"):
            self._stated_domain = tuple(_domain(reader, domain))
        self.domain_comparisons = (*self._edges, *self._stated_domain)
        self.domain = tuple(reader.relation(replace(one, written=written(one))) for one in self.domain_comparisons)
        self._obligations = tuple(dict.fromkeys(r for r in reader.obligations if names(r.value) & set(self.names)))
        self._close(reader, assume, self.names)

    def _require_usable(self, reader: Reader, variables: Iterable[str]) -> None:
        """Any function may be used."""

    @cached_property
    def form(self) -> Formulas:
        stationarity = Stationarity("stationarity", "", "∇f + Σ_k λ_k ∇g_k")
        return Formulas(
            (Block("values", len(self.names), "v", self.names, named(self.names), stationarity),),
            (),
            (),
            sense=self.sign,
            names=self.names,
            function=self.sign * self.written,
            tree=self.objective_tree if self.sign == 1 else Negative(self.objective_tree),
            constraints=self._rows,
            obligations=self._obligations,
            domain=self.domain,
        )

    @property
    def names_in_hints(self) -> tuple[str, ...]:
        return *self.parameters, *self.names

    def gap_unit(self, solution: Solution) -> Value:
        """The objective need not be rational, so a tolerance is on the gap itself."""
        return ONE

    @property
    def objective(self) -> Any:
        return self.expression(self.written)

    @property
    def constraints(self) -> Mapping[Any, Any]:
        import sympy

        relations = ((one.name, sympy.Eq if one.equality else sympy.Le, one.side) for one in self._rows)
        return {name: relation(self.expression(side), 0, evaluate=False) for name, relation, side in relations}

    def fields(self) -> dict[str, Any]:
        """Formulas stay as they were written, since simplifying one may give it a value at more points."""
        found = {
            "variables": [self.symbols.get(name, name) for name in self.names],
            self.sense: written(self.objective_tree),
            "constraints": {name: written(comparison) for name, comparison in self.comparisons.items()},
        }
        bounds: dict[str, list[str]] = {}
        for edge in self._edges:
            bounds.setdefault(written(edge.left), ["-inf", "inf"])[edge.operator == "<="] = _alone(edge.right)
        optional = {"bounds": bounds, "domain": [*map(written, self._stated_domain)]}
        return found | {key: item for key, item in optional.items() if item}

    def statement(self) -> dict[str, Any]:
        """Each constraint stands as g <= 0 or h == 0, however it was written."""
        rows = {f"constraints.{one.name}": one.relation for one in self._rows}
        within = " and ".join(sorted({str(_plain(relation)) for relation in self.form.within})) or None
        own = {"variables": sorted(self.names), self.sense: self.written, "constraints": len(rows), "domain": within}
        return super().statement() | {"kind": self.kind_in_files} | own | rows

    def subs(self, *mapping: Any, **named: Any) -> Self:
        """What the family asked of the variables stays: x^a needs x > 0, though x^3 would not."""
        point = self.at(*mapping, **named)
        numbers = {name: parse(str(number)) for name, number in point.items()}

        def both_sides(one: Comparison) -> Comparison:
            return Comparison(_with_numbers(one.left, numbers), one.operator, _with_numbers(one.right, numbers))

        rewritten = self._with(
            objective_tree=_with_numbers(self.objective_tree, numbers),
            comparisons={name: both_sides(comparison) for name, comparison in self.comparisons.items()},
            _edges=tuple(map(both_sides, self._edges)),
            _stated_domain=tuple(map(both_sides, self._stated_domain)),
        )
        program = Problem.subs(rewritten, point)
        asked = restricted(self._obligations, point)
        lost = [str(one) for one in asked if self.form.moves(one.value) and one not in program.form.within]
        if not lost:
            return program
        domain = [*map(written, program._stated_domain), *dict.fromkeys(lost)]
        return program.replace(domain=domain).obliged(obligations=program.obligations)

    def __str__(self) -> str:
        words = f"program with {counted(len(self.names), 'variable')} and {counted(len(self._rows), 'constraint')}"
        return f"{words}, on the domain {', '.join(map(str, self.domain))}" if self.domain else words


def _tree(reader: Reader, given: Any) -> Tree:
    """Of a value that has been read."""
    if is_sympy(given):
        return from_sympy(given)
    return parse(given if isinstance(given, str) else text(reader.value(given)))


def _rows(constraints: Any) -> dict[str, Comparison]:
    found: dict[str, Comparison] = {}
    for name, given in by_name(constraints):
        with inside(name), reading(given):
            links = named_links(name, given)
        for row, link in links.items():
            if row in found:
                raise InputError("this name is repeated", row)
            found[row] = _without_infinity(link) if is_vacuous(link) else link
    return found


def _without_infinity(vacuous: Comparison) -> Comparison:
    """`e <= inf` says only that e has a value, and so does `e <= e`."""
    finite = [side for side in (vacuous.left, vacuous.right) if infinity(written(side)) not in ("inf", "-inf")]
    side = finite[0] if finite else Number("0")
    return Comparison(side, "<=", side)


def _bounds(reader: Reader, variables: tuple[str, ...], given: Any) -> list[Comparison]:
    """They have no multipliers, so they are part of the domain."""
    found = []
    pairs = {str(name): pair for name, pair in given.items()} if isinstance(given, Mapping) else given
    for name, pair in require_keys(pairs, variables).items():
        with inside(name):
            for bound, operator, absent in zip(read_pair(pair), (">=", "<="), ("-inf", "inf")):
                if bound is not None and infinity(bound) != absent:
                    reader.value(bound)
                    found.append(Comparison(Name(name), operator, _tree(reader, bound)))
    return found


def _alone(bound: Tree) -> str:
    """Without brackets, 18 - 24 and 1/2/24 would be refused as a range and a date."""
    return f"({written(bound)})" if len(children(bound)) > 1 else written(bound)


def _constraint(reader: Reader, name: str, comparison: Comparison) -> Constraint:
    low, high = comparison.left, comparison.right
    if comparison.operator == ">=":
        low, high = high, low
    side = Sum((low, Negative(high)))
    with inside(name), reading(written(comparison)):
        return Constraint(name, reader.evaluate(side), comparison.operator == "==", side)


def _domain(reader: Reader, given: Any) -> list[Comparison]:
    found = []
    for k, item in enumerate(given if is_list(given) else [given]):
        with inside(k):
            reader.relations(item)
            found += comparisons(item)
    return found


def _plain(relation: Relation) -> Relation:
    """0 < x as x > 0."""
    if relation.operator in ("<", "<="):
        return Relation(-relation.value, relation.operator.replace("<", ">"))
    return replace(relation, written="")


def _with_numbers(tree: Tree, numbers: Mapping[str, Tree]) -> Tree:
    if isinstance(tree, Name):
        return numbers.get(tree.name, tree)
    return mapped(tree, lambda child: _with_numbers(child, numbers))
