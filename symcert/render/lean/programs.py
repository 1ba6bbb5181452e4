"""A program, or a family of any kind, as one polynomial statement about all parameters and competitors.

Its proof is identity (10): the objective's excess is a sum of multipliers times constraints, and of squares.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from flint import fmpq

from symcert.errors import InputError, quoted
from symcert.exact.refutations import Term
from symcert.exact.relations import Relation
from symcert.exact.values import ONE, ZERO, Value, denominator, derivative, names, substitute, symbol
from symcert.model.certificate import Case, Certificate
from symcert.model.claims import Claim
from symcert.model.problem import Problem
from symcert.model.solution import Solution
from symcert.render.lean.arguments import Argument, by_expansion
from symcert.render.lean.claims import LOSS, in_unknowns, relations_of
from symcert.render.lean.formulas import FALSE, Expr, Formula, Formulas, all_of, any_of, applied, unused
from symcert.render.lean.posing import Posed, written_rows
from symcert.render.lean.writing import require_at_most

_VARIABLES, _CONSTRAINTS, _COEFFICIENTS, _CASES = 30, 200, 3000, 100
"""The checker of algebra.lean scans its facts at each step, so its work grows faster than the constraints."""

type Part = tuple[Formula, str]
"""A statement with its proof."""


def require_small(problem: Problem) -> None:
    blocks = problem.form.blocks
    require_at_most(_VARIABLES, variables := sum(block.size for block in blocks), "the number of variables")
    bounds = sum(len(bound.index) for block in blocks for _, bound in block.bounds())
    rows = sum(len(written_rows(family)[0]) for family in problem.form.families)
    require_at_most(_CONSTRAINTS, rows + bounds, "the number of constraints")
    require_at_most(_COEFFICIENTS, variables * (rows + bounds), "variables × constraints")


def body(certificate: Certificate, theorem: str) -> str:
    require_at_most(_CASES, len(certificate.branches), "the number of cases")
    writer = _Writer(certificate)
    formulas, problem = writer.formulas, certificate.problem
    argument = Argument(formulas, problem.region.hints._replace(sums=tuple(map(tuple, certificate.summands))))
    argument.assume(assumed := all_of(formulas.stated(problem.assume)))
    ranges = [all_of(formulas.stated(case.assume)) for case in certificate.branches]
    parts = [(any_of(ranges), argument.branch().cover(ranges))] if all(one.atoms for one in ranges) else []
    for case, within, claims in zip(certificate.branches, ranges, certificate.statements):
        parts.append(writer.case(argument.branch(), case, within, claims))
    statement = assumed.implies(all_of([formula for formula, _ in parts], "\n  "))
    proof = argument.both([proof for _, proof in parts])
    return writer.definitions + by_expansion(theorem, formulas, statement, proof)


class _Writer:
    def __init__(self, certificate: Certificate) -> None:
        self.problem, self.posed = certificate.problem, Posed(certificate.problem)
        outcomes = {case.solution.outcome for case in certificate.branches}
        own = [*self.problem.parameters, *self.posed.names]
        self.step = unused("s", own)
        """The distance along a ray."""
        self.formulas = Formulas([*own, self.step] if "unbounded" in outcomes else own)
        self.parameters = [self.formulas.variables[name] for name in self.problem.parameters]
        self.competitor = [self.formulas.variables[name] for name in self.posed.names]
        self.tree, self.constraints = self.posed.objective(), self.posed.constraints()
        self.signature = f"({' '.join(one.text for one in (*self.parameters, *self.competitor))} : R)"
        self.sense, self.claims = self.problem.form.sense, dict[tuple[Relation, ...], str]()
        given = ", ".join(quoted(block.name(k)) for block in self.posed.unknowns for k in range(block.size))
        self.definitions = (
            f"-- The variables are {given}. The objective is {'minimised' if self.sense == 1 else 'maximised'}.\n"
            f"def objective {self.signature} : R :=\n  {self.formulas.of_tree(self.tree).text}\n\n"
            f"def Feasible {self.signature} : Prop :=\n  {self._feasible({}).text}\n\n"
        )

    def _feasible(self, meanings: dict[str, Expr]) -> Formula:
        defined = self.formulas.guards(self.formulas.of_tree(self.tree, meanings))
        return all_of([*defined, *self.formulas.stated([*self.posed.domain, *self.constraints], meanings)], "\n  ")

    def _meanings(self, point: Sequence[Expr]) -> dict[str, Expr]:
        """A definition is the same formula at every point, so each coordinate passes for a plain variable in it."""
        coordinates = zip(self.posed.names, self.competitor, point)
        return {name: Expr(variable.text, at.code, at.value) for name, variable, at in coordinates}

    def _applied(self, function: str, point: Sequence[Expr], meaning: Any) -> Any:
        function += "" if self.parameters or point is self.competitor else " (R := R)"
        return applied(function, [*self.parameters, *point], meaning)

    def feasible(self, point: Sequence[Expr]) -> Formula:
        return self._applied("Feasible", point, self._feasible(self._meanings(point)))  # type: ignore[no-any-return]

    def objective(self, point: Sequence[Expr]) -> Expr:
        return self._applied("objective", point, self.formulas.of_tree(self.tree, self._meanings(point)))  # type: ignore[no-any-return]

    def case(self, argument: Argument, case: Case, within: Formula, claims: Sequence[Claim]) -> Part:
        argument.assume(within)
        solution = self.problem.spelled_out(case.solution)
        values = [] if solution.outcome == "infeasible" else self.posed.values(solution)
        point = [self.formulas.named(self.formulas.of_value(value)) for value in values]
        outcome = {"optimal": self._optimal, "infeasible": self._infeasible, "unbounded": self._unbounded}
        parts = [*outcome[solution.outcome](argument, solution, point)]
        parts += [self._claim(argument.branch(), claim, solution, point) for claim in claims]
        conclusion = all_of([formula for formula, _ in parts], "\n    ")
        return within.implies(conclusion, "\n    "), argument.both([proof for _, proof in parts])

    def _defined(self, argument: Argument, exprs: Sequence[Expr]) -> Iterator[Part]:
        for expr in exprs:
            argument.define(expr)
        if guards := self.formulas.guards(*exprs):
            argument.establish(defined := all_of(guards))
            yield defined, ".evident"

    def _optimal(self, argument: Argument, solution: Solution, point: Sequence[Expr]) -> Iterator[Part]:
        attained, other = self.objective(point), self.objective(self.competitor)
        loss = self.formulas.of_value(attained.value if solution.loss is None else solution.loss)
        yield from self._defined(argument, [*point, loss])
        reached = all_of([self.feasible(point), self.formulas.compared(attained, "==", loss)], "\n    ")
        yield reached, argument.branch().conclude(reached)
        if solution.gap is not None:
            loss = loss.joined("-" if self.sense == 1 else "+", self.formulas.of_value(solution.gap))
        no_better = self.formulas.compared(other, ">=" if self.sense == 1 else "<=", loss)
        terms, excess = self._weighted(argument, solution), self.sense * (other.value - loss.value)
        squares, rest = self._squares(argument, excess - sum((term.value for term in terms), ZERO))
        if names(rest).isdisjoint(self.posed.names):
            argument.shows(Relation(rest, ">="))
        (inner := argument.branch()).assume(feasible := self.feasible(self.competitor))
        if inner.shows(remainder := Relation(rest, ">=")):
            inner.add_up(no_better.relations[0], [*terms, *squares, Term(ONE, facts=(remainder,))])
        yield feasible.implies(no_better), inner.conclude(no_better)

    def _infeasible(self, argument: Argument, solution: Solution, point: Sequence[Expr]) -> Iterator[Part]:
        terms = self._weighted(argument, solution)
        (inner := argument.branch()).assume(feasible := self.feasible(self.competitor))
        inner.add_up(Relation(sum((term.value for term in terms), ZERO), ">="), terms)
        yield feasible.implies(FALSE), inner.contradiction()

    def _unbounded(self, argument: Argument, solution: Solution, point: Sequence[Expr]) -> Iterator[Part]:
        """Along a ray that stays feasible, the objective improves at least at a fixed rate."""
        formulas, ray = self.formulas, [self.formulas.of_value(value) for value in solution.column("ray")]
        along = [start + formulas.variables[self.step] * direction for start, direction in zip(point, ray)]
        moving = self.objective(along)
        start, rate = (
            formulas.of_value(substitute(f, {self.step: ZERO}))
            for f in (moving.value, derivative(moving.value, self.step))
        )
        yield from self._defined(argument, [*point, *ray, start, rate])
        improves = formulas.compared(rate, "<" if self.sense == 1 else ">", formulas.of_value(ZERO))
        yield improves, argument.branch().conclude(improves)
        line = start + formulas.variables[self.step] * rate
        goal = all_of([self.feasible(along), formulas.compared(moving, "<=" if self.sense == 1 else ">=", line)])
        (inner := argument.branch()).assume(onward := all_of(formulas.stated([Relation(symbol(self.step), ">=")])))
        yield onward.implies(goal), inner.conclude(goal)

    def _weighted(self, argument: Argument, solution: Solution) -> list[Term]:
        """−λ g for each constraint g, once the signs of the multipliers are shown."""
        terms = []
        for constraint, multiplier in zip(self.constraints, self.posed.multipliers(solution), strict=True):
            amount, relation = multiplier.amount, self.formulas.stated([constraint])[-1].relations[0]
            if amount == 0 or (multiplier.if_positive and not argument.shows(Relation(amount, ">="))):
                continue
            if relation.operator == "==":
                terms.append(Term(-amount, facts=(relation,)))
            else:
                argument.show(sign := Relation(amount, ">="))
                terms.append(Term(ONE if relation.operator == ">=" else -ONE, facts=(sign, relation)))
        return terms

    def _squares(self, argument: Argument, rest: Value) -> tuple[list[Term], Value]:
        """Complete the square in each variable in turn, as L D Lᵀ does. What is left is as a rule zero."""
        found, variables = [], frozenset(self.posed.names)
        for name in self.posed.names:
            curvature = derivative(slope := derivative(rest, name), name)
            if curvature == 0 or variables & names(curvature, denominator(slope)):
                continue
            pivot, base = Relation(curvature, ">="), slope / curvature
            if argument.shows(pivot) and argument.shows(Relation(denominator(base), "!=")):
                found.append(Term(fmpq(1, 2), base, (pivot,)))
                rest -= found[-1].value
        return found, rest

    def _claim(self, argument: Argument, claim: Claim, solution: Solution, point: Sequence[Expr]) -> Part:
        """It is defined once, for any point, unless it speaks of multipliers or other values that differ by case."""
        general = in_unknowns(solution, self.posed.unknowns) if point else solution
        relations = tuple(relations_of(claim, self.problem, general))

        def at(own: Sequence[Expr]) -> Formula:
            loss = replace(self.objective(own), divisors=())
            return all_of(self.formulas.stated(relations, self._meanings(own) | {LOSS: loss}), "\n  ")

        if not point:
            raise InputError(f"Lean cannot state the claim {quoted(claim.text)} where there is no solution")
        if relations not in self.claims:
            name = self.claims[relations] = f"Claim{len(self.claims) + 1}"
            self.definitions += (
                f"-- {quoted(claim.text, 200)}\ndef {name} {self.signature} : Prop :=\n  {at(self.competitor).text}\n\n"
            )
        argument.assume(given := all_of(self.formulas.stated(claim.given)))
        argument.define(self.objective(point))
        goal = self._applied(self.claims[relations], point, at(point))
        return given.implies(goal), argument.conclude(goal)
