"""A problem together with a solution for each case, and any further claims."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symcert import untrusted
from symcert.errors import InputError, counted, inside, on_command_line, substituting
from symcert.exact.lists import entries, is_sympy
from symcert.exact.reading import Reader
from symcert.exact.region import describe
from symcert.exact.relations import Relation
from symcert.exact.values import Value
from symcert.model.claims import Claim, read_claim
from symcert.model.fit import Fit
from symcert.model.flow import flow_graph
from symcert.model.frozen import Frozen, fixed, locked
from symcert.model.keys import require_keys
from symcert.model.layouts import ByName
from symcert.model.parameters import narrowed, require_defined, substituted
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.model.written import folded, read_solution, require_parameters, require_shape, solution_keys


@dataclass(frozen=True, eq=False)
class Case:
    """A solution that is claimed wherever `assume` holds, beside the problem's own assumptions."""

    assume: tuple[Relation, ...]
    solution: Solution


class Certificate(Frozen):
    """A claimed optimum with its witness. Only `symcert.check` says whether it proves anything.

    Give the parts of a solution as keywords, as `solution`, or as `cases`, all as in a certificate file.
    `heights`, `slopes`, `multipliers`, `values` and `loss` read them back in sympy.

    >>> from symcert import Regression
    >>> problem = Regression(x=[0, 1, 2], y=[0, 1, 0])
    >>> Certificate(problem, heights=["1/3"] * 3, chord_multipliers={2: "1/3"}).multipliers
    {(2, 1): 1/3, (2, 3): 1/3}
    """

    def __init__(
        self,
        problem: Problem,
        solution: Any = None,
        *,
        cases: Any = None,
        claims: Any = (),
        hints: Any = (),
        title: str = "",
        notes: Any = None,
        source: Any = None,
        **parts: Any,
    ) -> None:
        if not isinstance(problem, Problem):
            raise InputError("a certificate starts with a problem, such as a symcert.Regression")
        if (solution is not None) + (cases is not None) + bool(parts) > 1:
            raise InputError("give either a solution or cases, not both", "cases")
        if not isinstance(title, str):
            raise InputError("expected text", "title")
        if isinstance(source, Mapping) and "columns" in source and not problem.column_names:
            with suppress(InputError):  # a source is free-form
                problem = problem.with_column_names(source["columns"])
        self.problem, self.title, self.notes, self.source = problem, title, notes, source
        if cases is None:
            self.branches: tuple[Case, ...] = (self._case((), parts if solution is None else solution),)
        else:
            with inside("cases"):
                self.branches = tuple(self._read_case(k, case) for k, case in enumerate(entries(cases)))
                if not self.branches:
                    raise InputError("there are none")
                if len(self.branches) > 1 and not problem.parameters:
                    raise InputError("a problem without parameters has one solution")
        self.claims, self.hints = _texts(claims, "claims"), _texts(hints, "hints")
        self.statements = tuple(self._read_claims(case) for case in self.branches)
        """For each case, the claims with its values put in."""
        self.summands = tuple(self._read_hint(k, hint) for k, hint in enumerate(self.hints))
        """For each hint, the terms of its sum."""

    def _read_case(self, k: int, given: Any) -> Case:
        with inside(k):
            if isinstance(given, Case):
                return self._case(given.assume, given.solution)
            require_keys(given, ["assume", "solution"], ["assume", "solution"])
            with inside("assume"):
                assume = Reader(self.problem.parameters, functions=True).assumptions(given["assume"])
                if self.problem.region.where(*assume).is_empty():
                    raise InputError("no value of the parameters is in this case")
            return self._case(assume, given["solution"])

    def _case(self, assume: tuple[Relation, ...], given: Any) -> Case:
        with inside("solution"):
            solution = given if isinstance(given, Solution) else read_solution(self.problem, given)
            require_shape(self.problem, solution)
            relations = (*assume, *solution.obligations)
            require_parameters(self.problem, [*solution.formulas(), *(relation.value for relation in relations)])
        return Case(assume, solution)

    def _read_claims(self, case: Case) -> tuple[Claim, ...]:
        found, region = [], self.problem.region.where(*case.assume)
        for k, text in enumerate(self.claims):
            with inside("claims", k):
                found.append(read_claim(text, self.problem, case.solution, region=region))
        return tuple(found)

    def _read_hint(self, k: int, hint: str) -> list[Value]:
        with inside("hints", k):
            return Reader(self.problem.names_in_hints, functions=True).summands(hint)

    def replace(self, **changes: Any) -> Certificate:
        """A certificate that differs in `problem`, `heights`, `solution`, `claims`, `title` or the like."""
        kept = {key: getattr(self, key) for key in ("problem", "claims", "hints", "title", "notes", "source")}
        problem = changes.get("problem", self.problem)
        if parts := {key: changes.pop(key) for key in list(changes) if key not in (*kept, "solution", "cases")}:
            if "solution" in changes or "cases" in changes:
                raise InputError("give either a whole solution or some of its parts, not both", min(parts))
            changes["solution"] = self._with_parts(problem, parts)
        if not {"solution", "cases"} & set(changes) and _names(problem) != _names(self.problem):
            rule = "a solution fits only a program with the same variables and constraints, in order"
            raise InputError(rule, "problem")
        kept["cases"] = None if "solution" in changes else self.branches
        return Certificate(**kept | changes)

    def _with_parts(self, problem: Problem, parts: dict[str, Any]) -> Solution:
        """Its solution, with some parts written anew."""
        new, meanings = read_solution(problem, parts), solution_keys(problem)
        claimed = {meanings[folded(key)] for key in parts} & {"outcome", "loss", "gap"}
        changes = {**new.parts, **{key: getattr(new, key) for key in claimed}}
        return self.solution.changed(**changes, obligations=(*self.solution.obligations, *new.obligations))

    @property
    def solution(self) -> Solution:
        """The exact parts, of a certificate that has one case."""
        if len(self.branches) > 1:
            advice = f"put in numbers with {substituting(self.problem.parameters)}"
            advice += "" if on_command_line.get() else ", or take one from .cases"
            raise InputError(f"this family has {len(self.branches)} cases: {advice}")
        return self.branches[0].solution

    @fixed
    def cases(self) -> list[Certificate]:
        """Each case as a certificate of its own, whose problem has the case's assumptions too."""
        problems = (self.problem.replace(assume=[*self.problem.assume, *case.assume]) for case in self.branches)
        return [self.replace(problem=p, solution=case.solution, claims=()) for p, case in zip(problems, self.branches)]

    @property
    def assume(self) -> list[Any]:
        """The problem's assumptions, as sympy relations."""
        import sympy

        return [sympy.Rel(self.problem.expression(r.value), 0, r.operator, evaluate=False) for r in self.problem.assume]

    def subs(self, *mapping: Any, **named: Any) -> Certificate:
        """The certificate at numbers for some or all parameters, as in `subs(t=2)`. It keeps no claims or hints."""
        point = self.problem.at(*mapping, **named)
        problem, cases = self.problem.subs(point), []
        for case in self.branches:
            assume = narrowed(case.assume, point)
            if assume is not None and not problem.region.where(*assume).is_empty():
                require_defined([*case.solution.obligations, *case.solution.domain()], point)
                cases.append(Case(tuple(assume), Solution(**substituted(vars(case.solution), point))))
        if not cases:
            raise InputError(f"no case covers {describe({**point})}")
        return self.replace(problem=problem, cases=cases if problem.parameters else cases[:1], claims=(), hints=())

    def part(self, name: str) -> Any:
        """A part of the solution in sympy, laid out as in a file, or None if it is left out."""
        solution = self.problem.spelled_out(self.solution)
        if name not in solution:
            return None
        return locked(self.problem.layouts[name].written(solution.part(name), self.problem.expressions))

    @property
    def outcome(self) -> str:
        """What is claimed: "optimal", "infeasible" or "unbounded"."""
        return self.solution.outcome

    @cached_property
    def heights(self) -> Any:
        """One for each point."""
        return self.part("heights")

    @cached_property
    def slopes(self) -> Any:
        """One for each point: a number if d = 1, and otherwise a list of d."""
        return self.part("slopes")

    @cached_property
    def coefficients(self) -> Any:
        """One for each covariate."""
        return self.part("coefficients")

    @cached_property
    def multipliers(self) -> Any:
        """By pair (i, j) for a fit, by name for a program, and the list η for a density."""
        return self.part("multipliers")

    @cached_property
    def values(self) -> Any:
        """A program's variables, by name."""
        return self.part("values")

    @cached_property
    def ray(self) -> Any:
        """The direction in which an unbounded program improves for ever."""
        return self.part("ray")

    @cached_property
    def loss(self) -> Any:
        """The loss over the rows as given, or a program's objective as written. A density has none."""
        value = self.problem.loss(self.solution, self.problem.region.where(*self.branches[0].assume))
        return None if value is None else self.problem.expression(value)

    @property
    def gap(self) -> Any:
        """None if it claims an optimum, and otherwise the most by which it claims that the optimum is better."""
        return None if self.solution.gap is None else self.problem.expression(self.solution.gap)

    def to_frame(self, slope_ranges: bool = False) -> Any:
        """A pandas frame of floats under the rows' own index: `fitted`, `residual`, and `slope_NAME` for each input.

        `slope_ranges` adds `slope_NAME_lowest` and `slope_NAME_highest`: how far the data leave each slope open.
        """
        return untrusted.ask("frame", self, slope_ranges)

    def flow_graph(self) -> Any:
        """A networkx.DiGraph with the `weight` λ_ij on each edge, and the weighted `residual` at each point."""
        problem, solution = self.problem, self.problem.spelled_out(self.solution)
        if not isinstance(problem, Fit) or solution.outcome != "optimal" or set(problem.missing(solution)) - {"slopes"}:
            raise InputError("only the certificate of a fit, with heights and multipliers, has a flow")
        graph = flow_graph(solution.part("multipliers").keys, self.multipliers.values(), range(1, problem.m + 1))
        for i, residual in enumerate(problem.expressions(problem.residuals(solution)), 1):
            graph.nodes[i]["residual"] = residual
        return graph

    def __repr__(self) -> str:
        cases = f", {counted(len(self.branches), 'case')}" if len(self.branches) > 1 else ""
        return f"<certificate for {repr(self.problem)[1:-1]}{cases}>"

    def _repr_html_(self) -> str:
        return str(untrusted.ask("html", self))


def _names(problem: Problem) -> list[tuple[str, ...]]:
    """Those by which a solution's values are kept in order."""
    return [layout.names for layout in problem.layouts.values() if isinstance(layout, ByName)]


def _texts(given: Any, key: str) -> tuple[str, ...]:
    with inside(key):
        items = [given] if isinstance(given, str | bool) or is_sympy(given) else entries(given)
        return tuple(_text(k, item) for k, item in enumerate(items))


def _text(k: int, item: Any) -> str:
    """A sympy value or relation is kept as it prints, once it is known to be exact."""
    with inside(k):
        if isinstance(item, str):
            return item
        if not (is_sympy(item) or isinstance(item, bool)):
            raise InputError("expected text; put it in quotes if it holds brackets or commas")
        if getattr(item, "is_scalar", False) and not item.is_Relational:
            Reader(open_ended=True, functions=True).value(item)
            return str(item)
        Reader(open_ended=True, functions=True).relations(item)
        parts = [item] if item.is_Relational else item.args
        return " and ".join(f"{part.lhs} {part.rel_op} {part.rhs}" for part in parts)
