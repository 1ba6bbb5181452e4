"""The story of a fit: convex, concave or isotonic, under any loss and any further constraints of its form."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar

from symcert.errors import counted
from symcert.exact.syntax import Call, Comparison, Name, Tree
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates.conditions import bound_terms
from symcert.explain.transcripts.certificates.expansion import Expansion
from symcert.explain.transcripts.certificates.multipliers import Dual, Held
from symcert.explain.transcripts.certificates.signs import pending_signs
from symcert.explain.transcripts.certificates.story import Story, look_like_decimals, point_of_height
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, cite, display, formulas, quotations
from symcert.explain.transcripts.stories import fit_losses, fit_tables, flows
from symcert.model.blocks import Block
from symcert.model.fit import Fit
from symcert.model.losses import SQUARED
from symcert.model.requirement import Place
from symcert.model.solution import Solution
from symcert.render.proof import Line, Math, joined, listed, say
from symcert.render.trees import Own, known, own

POINTS, ROWS, COLUMNS = 8, 12, 3
"""A fit with no more points, rows, and inputs or covariates than these is written out."""
EQUATIONS = {"1": "L(f) = ½ Σ_r w_r (f(x_r) − y_r)^2", "2": "Σ_r w_r (t − y_r)^2 = W (t − ȳ)^2 + Σ_r w_r (y_r − ȳ)^2"}
"""The numbered equations of every shape."""


class FitStory[F: Fit](Story[F]):
    """What every shape shares. A shape says what its functions are, and what its constraints mean."""

    competitor, noun = "function", "loss"
    meanings: ClassVar = {
        "heights": "the value of $f$ at the $i$-th distinct input",
        "slopes": "the certificate's slope at the $i$-th distinct input",
        "coefficients": "$δ_i$",
        "fitted": "the fitted value of row $i$",
        "responses": "the weighted mean response at the $i$-th distinct input",
        "weights": "the total weight at the $i$-th distinct input",
        "y": "the weighted mean response at the $i$-th distinct input",
        "x": "the $i$-th distinct input",
    }
    limits = "The proposition says nothing of the fit away from the inputs, and makes no statistical claim."

    @property
    def is_small(self) -> bool:
        fit = self.problem
        return fit.m <= POINTS and len(fit.y) <= ROWS and max(fit.d, len(fit.covariates)) <= COLUMNS

    @property
    def in_decimals(self) -> bool:
        return look_like_decimals([*self.problem.x, self.problem.y, self.problem.weights, *self.problem.covariates])

    @property
    def objective(self) -> Tree:
        return Call("L", (Own("f"), Own("δ")) if self.problem.covariates else (Own("f"),))

    # The statement

    @abstractmethod
    def functions(self) -> Line:
        """Such as "convex functions f"."""

    def _competitors(self) -> Line:
        fit, bounds = self.problem, self._height_bounds()
        line = say(t"{self.functions()} with {bounds}") if bounds else self.functions()
        return say(t"{line}, and coefficients $δ$") if fit.covariates else line

    def _height_bounds(self) -> Line:
        found = []
        for side, bound in self.problem.heights.bounds():
            sign = ">=" if side < 0 else "<="
            if len(bound.index) == self.problem.m and not (bound.values - bound.values[0]).tops.any():
                found.append(say(t"{Comparison(Own('f'), sign, known(bound.values[0]))} at every input"))
            elif self.is_small:
                limits = zip(bound.index.tolist(), bound.values)
                found += [say(t"{Comparison(self.at_point(i), sign, known(value))}") for i, value in limits]
            else:
                found.append(say(t"$f(x_r)$ {'at least' if side < 0 else 'at most'} each row's “{bound.name}”"))
        return listed(found)

    def subject(self) -> Passages:
        fit = self.problem
        yield from fit_losses.definition(fit)
        yield from self._named_columns()
        yield say(t"Among {self._competitors()}, the loss")
        if self.is_small:
            yield display(t"{self.objective} = {fit_losses.by_row(fit, self.stated)}")
        else:
            yield display(t"{self.objective} = {self.loss_in_symbols()}")
            yield (f"over the certificate's {counted(len(fit.y), 'row')}",)

    def impossible(self) -> Passages:
        yield say(t"There are no {self._competitors()}.")

    def _named_columns(self) -> Passages:
        letters = {"x": "x", "y": "y", "weights": "w", "covariates": "z"}
        named = [(letters[key], names) for key, names in self.problem.column_names.items() if key in letters]
        named = [(letter, names) for letter, names in named if list(names) != [letter]]
        if self.is_small:
            if "x" in self.problem.column_names:
                yield say(t"Let $f$ be a function of {quotations(self.problem.column_names['x'])}.")
        elif named:
            meanings = joined((say(t"${letter}$ for {quotations(names)}") for letter, names in named), "; ")
            yield say(t"Write {meanings}.")

    def loss_in_symbols(self) -> Math:
        return fit_losses.in_symbols(self.problem)

    def at_point(self, i: int) -> Tree:
        return Call("f", tuple(known(x[i]) for x in self.problem.points.x))

    def stated(self, block: Block, k: int) -> Tree:
        """A variable as the statement writes it."""
        return self.at_point(k) if block is self.problem.heights else self.unknown(block, k)

    @cached_property
    def _in_loss(self) -> list[Block]:
        atoms = self.problem.form.atoms
        return [block for block in self.problem.form.blocks if any(a.argument.involves(block) for a in atoms)]

    def values(self, solution: Solution) -> list[tuple[Tree, Value]]:
        return [(self.stated(b, k), value) for b in self._in_loss for k, value in enumerate(b.of(solution))]

    def when(self, witness: Witness) -> Line:
        if self.is_small:
            return super().when(witness)
        others = dict.fromkeys(block.part for block in self._in_loss[1:])
        rest = say(t", with its {quotations(others)}") if others else ()
        inputs = counted(self.problem.m, "distinct input")
        return say(t"$f$ has the certificate's heights $θ_i$ at the {inputs} $x_i${rest}")

    def others(self) -> Passages:
        if self.is_unique:
            return
        if "fitted" in self.problem.unique:
            yield ("Other optima may differ, but they have the same fitted values.",)
        else:
            yield ("Other values may do as well.",)

    def quantity(self, name: Name) -> Tree | None:
        if self.is_small and (i := point_of_height(name)) is not None:
            return self.at_point(i)
        return super().quantity(name)

    # The proof with the numbers put in

    def unknown(self, block: Block, k: int) -> Tree:
        return own("t" if block is self.problem.heights else "δ", k)

    def multiplier(self, place: Place) -> Tree:
        return own("λ", *place.points)

    def name_of_multiplier(self, held: Held) -> Tree:
        return own("ν", *held.place.points) if held.family.equalities else super().name_of_multiplier(held)

    @abstractmethod
    def is_feasible(self, witness: Witness) -> Line:
        """Why the stated values come from a function of the shape."""

    def attained(self, witness: Witness) -> Passages:
        loss = fit_losses.worked_out(self.problem, witness)
        has_bounds = any(block.bounds() for block in self.problem.form.blocks)
        kept = ", and the bounds are kept" if has_bounds else ""
        yield say(t"{self.is_feasible(witness)}{kept}. The loss is {loss}.")

    def any_competitor(self, witnesses: list[Witness]) -> Passages:
        heights = self.problem.heights
        names = (Comparison(self.unknown(heights, i), "==", self.at_point(i)) for i in range(heights.size))
        yield say(t"Take any competitor $f$, and write {formulas(names)}.")
        held = {one.place: one for w in witnesses for one in Dual(w).held if not one.family.equalities}
        yield from self.constraints(list(held.values()))

    @abstractmethod
    def constraints(self, held: list[Held]) -> Passages:
        """What any competitor meets, of the constraints that have multipliers."""

    def multipliers(self, expansion: Expansion) -> Passages:
        fit, witness = self.problem, expansion.witness
        expansion.definitions[self.objective] = fit_losses.by_row(fit, self.unknown)
        if fit.row_loss is not SQUARED and expansion.dual.atoms:
            yield from fit_losses.tangents(fit, expansion)
        yield self.taken(expansion.dual.held)
        yield from pending_signs(witness)
        if witness.outcome == "optimal" and fit.is_plain and not any(b.bounds() for b in fit.form.blocks):
            if expansion.dual.held:
                yield from flows.balanced(fit, witness, [expansion.derivative(b, k) for b, k in self._other_unknowns()])
        elif witness.outcome == "optimal" and (derivatives := self.derivatives(expansion, fit.form.blocks)):
            yield say(t"The derivative of the Lagrangian is then {derivatives}.")

    def _other_unknowns(self) -> list[tuple[Block, int]]:
        """Those beside the heights, point by point."""
        return [(block, k) for k in range(self.problem.m) for block in self.problem.form.blocks[1:]]

    # The proof in general

    def notation(self) -> Passages:
        fit = self.problem
        if fit.merges and fit.m < len(fit.y):
            yield say(
                t"Rows that share an input $x_i$ merge into one point, with their total weight $w_i$ and their "
                t"weighted mean $y_i$. That lowers every loss by the constant {fit.constant}."
            )
        yield from self.shape_in_symbols()
        yield say(
            "The multipliers $λ_ij$ of these pairs are a flow: the outflow of point $i$ is $Σ_j λ_ij$, and its inflow "
            "is $Σ_j λ_ji$."
        )
        if not fit.merges:
            yield say(
                "Row $r$ has the residual $e_r$, and its weighted loss has a slope $u_r$ there; the derivatives of $L$ "
                "are taken with those slopes."
            )

    @abstractmethod
    def shape_in_symbols(self) -> Passages:
        """Which heights come from a function of the shape."""

    def penalty_terms(self) -> str:
        """What a penalty on the slopes adds to identity (10)."""
        return ""

    def identity(self) -> Passages:
        fit = self.problem
        if fit.row_loss is not SQUARED:
            losses = "Σ_r (w_r ℓ(e'_r) − w_r ℓ(e_r) − u_r (e'_r − e_r))"
        else:
            losses = "½ Σ_i w_i (θ'_i − θ_i)^2" if fit.merges else "½ Σ_r w_r (e'_r − e_r)^2"
        pairs = f" {'−' if fit.sign > 0 else '+'} Σ_ij λ_ij g'_ij"
        yield say(t"Mark with a prime what belongs to any competitor. The conditions give identity {cite('10')},")
        yield display(f"L' − L = {losses}{self.penalty_terms()}{pairs}{bound_terms(fit.form)}.", label="10")
        reasons = [say("the losses are convex, with $w > 0$")] if fit.row_loss is not SQUARED else [say("$w > 0$")]
        reasons += [say("$λ_ij ≥ 0$"), say(t"$g'_ij {'≤' if fit.sign > 0 else '≥'} 0$")]
        reasons += [("a variable at a bound can only move away from it",)] if bound_terms(fit.form) else []
        only = ", with equality only at the stated values" if self.is_unique else ""
        yield say(t"No term on the right is negative, since {listed(reasons)}. So $L' ≥ L${only}.")

    def theorems(self, witnesses: list[Witness]) -> list[str]:
        has_merged = self.problem.merges and self.problem.m < len(self.problem.y)
        return [*super().theorems(witnesses), *(["merging"] if has_merged else [])]

    def balance(self, witness: Witness, most: int) -> Passages:
        if len(self.problem.form.families) == 1:
            yield from fit_tables.balance(self.problem, witness, most)

    # Tables

    def data(self, most: int) -> Passages:
        yield from fit_tables.data(self.problem, most)

    def tables(self, solution: Solution, most: int) -> Passages:
        yield from fit_tables.solution(self.problem, solution, most)


def in_coordinate(k: int, d: int) -> str:
    """Words that say which of d coordinates is meant, if there are several."""
    return f" in coordinate {k}" if d > 1 else ""
