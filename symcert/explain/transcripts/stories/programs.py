"""The story of a linear or quadratic program: that a point is optimal, that none is feasible, or that none is best."""

from functools import cached_property

from symcert.errors import counted
from symcert.exact.syntax import Comparison, Name, Negative, Number, Product, Tree
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates.conditions import bound_terms
from symcert.explain.transcripts.certificates.expansion import Expansion
from symcert.explain.transcripts.certificates.multipliers import Held
from symcert.explain.transcripts.certificates.signs import pending_signs
from symcert.explain.transcripts.certificates.story import Story, look_like_decimals
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Columns, Passages, cite, display, formulas, table
from symcert.explain.transcripts.stories import dual_program
from symcert.explain.transcripts.stories.program_rows import Row, half_form, rows_of
from symcert.model.blocks import Block
from symcert.model.program import Program
from symcert.model.requirement import Place
from symcert.model.solution import Solution
from symcert.render.lettering import stem
from symcert.render.proof import Line, listed, say
from symcert.render.trees import (
    Own,
    known,
    own,
    parts_of,
    plus,
    positive_first,
    replaced,
    square,
    times,
    total,
    value_of,
)

VARIABLES, CONSTRAINTS = 8, 12
"""A program with no more than these is written out."""
LABEL = 24
"""The most characters in the name of a constraint that fit in the margin."""
STEP = Own("t")
"""The distance along a ray."""


class ProgramStory(Story[Program]):
    competitor, noun = "point", "objective"
    objective = Own("f")
    limits = ""
    wherever = "At any feasible point, "
    theorem = "identity-10-program"

    @property
    def _block(self) -> Block:
        return self.problem.form.blocks[0]

    @property
    def is_small(self) -> bool:
        problem = self.problem
        return len(problem.names) <= VARIABLES and len(problem.equalities) <= CONSTRAINTS and problem.has_formulas

    @property
    def in_decimals(self) -> bool:
        problem = self.problem
        if not self.is_small or problem.objective_tree is None:
            return look_like_decimals([problem.linear, problem.constants, problem.matrix.entries])
        return self._has_decimal_points()

    def _has_decimal_points(self) -> bool:
        parts = (part for typed in (self.typed, *self.problem.comparisons.values()) for part in parts_of(typed))
        return any(isinstance(part, Number) and "." in part.written for part in parts)

    @cached_property
    def users_letters(self) -> set[str]:
        return set(map(stem, (*self.problem.parameters, *self.problem.names)))

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of(self.problem)

    @cached_property
    def typed(self) -> Tree:
        """The objective as its author wrote it, or else from its coefficients."""
        problem = self.problem
        if problem.objective_tree is not None:
            return problem.objective_tree
        linear = (times(problem.sign * c, Name(name)) for name, c in zip(problem.names, problem.linear) if c != 0)
        return total(plus([*half_form(problem, problem.sign), *linear], problem.sign * problem.constant))

    @property
    def _minimised(self) -> Tree:
        return self.objective if self.problem.sign > 0 else Negative(self.objective)

    # The statement

    def _points(self) -> Line:
        if self.is_small:
            return say(t"real {formulas(map(Name, self.problem.names))}")
        return (f"points of {counted(len(self.problem.names), 'real variable')}",)

    def _under_constraints(self, last: str) -> Passages:
        """Each one displayed under its name, with some punctuation after the `last`."""
        yield ("with",)
        for row in self.rows:
            punctuation = last if row is self.rows[-1] else ","
            yield display(t"{row.written}{punctuation}", label=self._label(row.name))

    def _label(self, name: str) -> str:
        """A name that is too long for the margin, or is that of our identity, gives way to the constraint's number."""
        return name if len(name) <= LABEL and name != "10" else f"no. {self._numbers[name] + 1}"

    def _long_names(self) -> Passages:
        for name in (name for name in self.problem.row_names if self._label(name) != name):
            yield (f"The constraint “{name}” is {self._label(name)} below.",)

    def _counted_constraints(self) -> Line:
        equalities = sum(self.problem.equalities)
        inequalities = len(self.problem.equalities) - equalities
        bounds = sum(len(bound.index) for _, bound in self._block.bounds())
        sizes = (inequalities, "inequality", "inequalities"), (equalities, "equality", "equalities")
        found = [(f"{n:,} {one if n == 1 else many}",) for n, one, many in (*sizes, (bounds, "bound", "bounds")) if n]
        return say(t" that meet the certificate's {listed(found)}") if found else ()

    def subject(self) -> Passages:
        if not self.is_small:
            degree = "quadratic" if len(self.problem.hessian.entries) else "linear"
            yield say(t"Among the {self._points()}{self._counted_constraints()}, the {degree} objective $f$")
            return
        yield from self._long_names()
        yield say(t"Among {self._points()}{'' if self.rows else ','}")
        if self.rows:
            yield from self._under_constraints(",")
        yield ("the objective",)
        yield display(t"{self.objective} = {self.typed}")

    def impossible(self) -> Passages:
        if self.is_small:
            yield from self._long_names()
            yield say(t"There {'is' if len(self.problem.names) == 1 else 'are'} no {self._points()}")
            yield from self._under_constraints(".")
        else:
            yield say(t"There are no {self._points()}{self._counted_constraints()}.")

    def values(self, solution: Solution) -> list[tuple[Tree, Value]]:
        return list(zip(map(Name, self.problem.names), solution.column("values")))

    def when(self, witness: Witness) -> Line:
        return super().when(witness) if self.is_small else ("the variables have the certificate's values",)

    # The proof with the numbers put in

    def unknown(self, block: Block, k: int) -> Tree:
        return Name(self.problem.names[k])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: k for k, name in enumerate(self.problem.row_names)}

    def multiplier(self, place: Place) -> Tree:
        return own("λ", self._numbers[place.name])

    def _in_order(self, held: list[Held]) -> list[Held]:
        return sorted(held, key=lambda one: self._numbers[one.place.name])

    def listed_multipliers(self, held: list[Held]) -> Line:
        return listed(self._multiplier_for(one.place.name, one.multiplier) for one in self._in_order(held))

    def _multiplier_for(self, name: str, amount: Value) -> Line:
        return say(t"${self.multiplier(Place(name=name))} = {amount}$ for {cite(self._label(name))}")

    def _at(self, tree: Tree, solution: Solution) -> Tree:
        point = {name: known(value) for name, value in self.values(solution)}
        return replaced(tree, point.get)

    def _met(self, witness: Witness) -> Line:
        """Each constraint with the values put in."""

        def one(row: Row) -> Line:
            left, right = (self._at(side, witness.solution) for side in (row.written.left, row.written.right))
            return say(t"{witness.decided(left, row.written.operator, right)}")

        return listed(map(one, self.rows))

    def attained(self, witness: Witness) -> Passages:
        is_stated = witness.outcome != "unbounded" and not witness.number
        point = ("That point",) if is_stated else say(t"The point {self.when(witness)}")
        feasible = say(t"{point} is feasible: {self._met(witness)}.") if self.rows else ()
        if witness.outcome == "unbounded":
            yield feasible or say(t"{point} is feasible, as every point is.")
            return
        value = witness.worked_out(self._at(self.typed, witness.solution), witness.loss)
        yield say(t"{feasible} There $f = {value}$.") if feasible else say(t"{point} has $f = {value}$.")

    def multipliers(self, expansion: Expansion) -> Passages:
        expansion.definitions[self.objective] = self.typed
        held = self._in_order(expansion.dual.held)
        yield self.taken(held)
        yield from pending_signs(expansion.witness)
        if held and expansion.witness.outcome == "optimal" and (slopes := self.derivatives(expansion, [self._block])):
            terms = (Product((self.multiplier(one.place), one.row.tree(self.unknown))) for one in held)
            lagrangian = total([self._minimised, *terms])
            yield say(t"At that point, the derivative of the Lagrangian {lagrangian} is {slopes}.")

    def _path(self, solution: Solution) -> dict[Tree, Tree]:
        """Each variable along the ray, as a formula in the `STEP`."""
        moves = zip(self.values(solution), solution.column("ray"))
        return {name: total(plus([times(r, STEP)] if r != 0 else [], start)) for (name, start), r in moves}

    def worked_ray(self, witness: Witness) -> Passages:
        """The objective and each slack along the ray, as polynomials in the step."""
        solution, step, path = witness.solution, STEP, self._path(witness.solution)
        point = formulas(Comparison(name, "==", tree) for name, tree in path.items())
        yield say(t"For $t ≥ 0$, take {point}.")
        ray, slacks = solution.changed(values=solution.part("ray")), []
        for row in (row for row in self.rows if not row.is_equality):
            slack = -row.affine
            along = _line(slack.at(solution), slack.at(ray) - slack.constant, step)
            slacks.append(witness.expanded(replaced(slack.tree(self.unknown), path.get), along, {}).right)
        if slacks:
            kept = ", and the equalities still hold" if any(row.is_equality for row in self.rows) else ""
            yield say(t"The inequalities then have the slacks {formulas(slacks)}, which are never negative{kept}.")
        elif self.rows:
            yield ("The equalities still hold.",)
        yield from pending_signs(witness)
        problem, r = self.problem, solution.column("ray")
        slope = ((problem.hessian @ solution.column("values") + problem.linear) * r).total() * problem.sign
        bend = (problem.hessian @ r * r).total() * problem.sign / 2
        curved = [times(bend, square(step))] if bend != 0 else []
        along = total(plus([*curved, times(slope, step)], value_of(self._at(self.typed, solution))))
        witness.expanded(replaced(self.typed, path.get), along, {})
        yield say(t"And $f = {along}$, which {'falls' if problem.sign > 0 else 'rises'} without end.")

    # The proof in general

    def notation(self) -> Passages:
        yield say(
            "Write $v$ for the variables, $H$ for the Hessian of $f$, and each constraint as $g_k ≤ 0$ or $h_k = 0$. "
            "A sum over $λ_k g_k$ takes in the equalities, whose multipliers may have either sign."
        )
        yield from self._turned()

    def _turned(self) -> Passages:
        if self.problem.sign < 0:
            yield say("From here on, $f$ is the negative of the objective, and is minimised.")

    def identity(self) -> Passages:
        yield say(t"For any competitor $v'$, the conditions give identity {cite('10')},")
        bounds = bound_terms(self.problem.form)
        yield display(f"f(v') − f(v) = ½ (v' − v)ᵀ H (v' − v) − Σ_k λ_k g_k(v'){bounds}.", label="10")
        reasons = [say("$H$ is semidefinite"), say("$λ_k ≥ 0$")]
        reasons += [("a variable at a bound can only move away from it",)] if bounds else []
        yield say(t"If $v'$ is feasible no term on the right is negative, since {listed(reasons)}.")

    def ray(self, witness: Witness) -> Passages:
        yield say(
            "The certificate's values $v$ are feasible. Along its ray $r$ no inequality rises, no equality changes, "
            "and no bound comes nearer, so $v + t r$ is feasible for all $t ≥ 0$. There $f$ is "
            "$f(v) + t r·∇f + ½ t^2 rᵀHr$, which falls without end, since $r·∇f < 0$ and $rᵀHr ≤ 0$."
        )

    def afterword(self, witnesses: list[Witness]) -> Passages:
        if solved := [witness for witness in witnesses if witness.outcome == "optimal"]:
            yield from dual_program.written_out(self.rows, solved) if self.is_small else dual_program.in_general(solved)

    # Tables

    def tables(self, solution: Solution, most: int) -> Passages:
        names, rows = self.problem.names, self.problem.row_names
        columns: Columns = {"value": solution.get("values"), "ray": solution.get("ray")}
        if any(column is not None for column in columns.values()):
            yield from table({"variable": lambda k: (names[k],), **columns}, len(names), most, "variable")
        if (multipliers := solution.get("multipliers")) is not None:
            used = multipliers.tops.nonzero()[0]
            columns = {"constraint": lambda k: (rows[used[k]],), "multiplier": multipliers[used]}
            yield from table(columns, len(used), most, "nonzero multiplier")


def _line(start: Value, slope: Value, step: Tree) -> Tree:
    return total(positive_first(plus([times(slope, step)] if slope != 0 else [], start)))
