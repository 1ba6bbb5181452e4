"""The story of a monotone density."""

from collections.abc import Mapping
from itertools import groupby
from typing import ClassVar

from symcert.errors import UndecidedError, counted
from symcert.exact.column import Column
from symcert.exact.syntax import Call, Comparison, Name, Negative, Number, Product, Sum, Tree
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates.multipliers import Dual
from symcert.explain.transcripts.certificates.signs import pending_signs
from symcert.explain.transcripts.certificates.story import Story, look_like_decimals, point_of_height
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import (
    Columns,
    Passage,
    Passages,
    chain,
    cite,
    display,
    formulas,
    number,
    table,
)
from symcert.model.blocks import Block
from symcert.model.density import Density
from symcert.model.requirement import Place
from symcert.model.solution import Solution
from symcert.render.proof import Line, Math, commas, listed, math, say
from symcert.render.trees import Own, known, own, times, total

POSITIONS = 8
"""A density with no more positions than this is written out."""


def _log(tree: Tree) -> Tree:
    return Call("log", (tree,))


class DensityStory(Story[Density]):
    competitor, noun = "density", "mean log-likelihood"
    objective = Call("ℓ", (Own("f"),))
    theorem = "density-chain"
    meanings: ClassVar = {
        "heights": "the value of $f$ at the $i$-th position",
        "gaps": "the length of the step at the $i$-th position",
        "masses": "the share of the observations at the $i$-th position",
        "cdf": "the integral of $f$ up to the $i$-th position",
        "empirical_cdf": "the share of the observations up to the $i$-th position",
        "raw_heights": "the share of the observations at the $i$-th position over the length of its step",
    }
    limits = "The proposition is about these data and this end of the support, and makes no statistical claim."

    @property
    def is_small(self) -> bool:
        return self.problem.m <= POSITIONS

    @property
    def in_decimals(self) -> bool:
        return look_like_decimals([self.problem.x])

    @property
    def _next(self) -> str:
        """The index of the neighbour on the far side from the mode."""
        return "k+1" if self.problem.decreases else "k−1"

    def _at(self, k: int) -> Tree:
        return Call("f", (known(self.problem.positions[k]),))

    def subject(self) -> Passages:
        problem = self.problem
        support = math(t"({problem.mode}, ∞)" if problem.decreases else t"(−∞, {problem.mode}]")
        if not self.is_small:
            positions, rows = counted(problem.m, "distinct position"), counted(len(problem.x), "row")
            yield say(
                t"Let $x_j$ be the {positions} of the certificate's {rows}, in order, and $p_j$ the share of the count "
                t"at each."
            )
        yield say(t"Among {problem.shape} densities $f$ on {support}, the mean log-likelihood")
        if self.is_small:
            terms = (times(p, _log(self._at(k))) for k, p in enumerate(problem.masses))
            yield display(t"{self.objective} = {total(terms)}")
        else:
            yield display(t"{self.objective} = Σ_j p_j log f(x_j)")

    def _blocks(self, witness: Witness) -> list[tuple[Value, slice]]:
        """Each run of equal heights."""
        runs = ((q, [k for k, _ in run]) for q, run in groupby(enumerate(_heights(witness)), lambda entry: entry[1]))
        return [(q, slice(run[0], run[-1] + 1)) for q, run in runs]

    def optimum(self, witness: Witness) -> Tree | None:
        if not self.is_small:
            return None
        return total(times(self.problem.masses[run].total(), _log(known(q))) for q, run in self._blocks(witness))

    def values(self, solution: Solution) -> list[tuple[Tree, Value]]:
        return [(self._at(k), q) for k, q in enumerate(solution.column("heights"))]

    def when(self, witness: Witness) -> Line:
        return super().when(witness) if self.is_small else say("each $f(x_j)$ is the certificate's height $q_j$")

    def example(self, witness: Witness) -> Passages:
        if self.is_small:
            steps = listed(say(t"{q} on {self._interval(run)}") for q, run in self._blocks(witness))
            yield say(t"One such density is {steps}, and 0 elsewhere.")
        else:
            side = "from the position before" if self.problem.decreases else "up to the next position"
            yield say(t"One such density has the value $q_j$ at $x_j$ and on the step {side}.")

    def _interval(self, run: slice) -> Math:
        """Each step includes its observation, and the last one of an increasing density includes the end too."""
        edges = self.problem.edges
        opening = "(" if self.problem.decreases else "["
        closing = "]" if run.stop == self.problem.m or self.problem.decreases else ")"
        return math(t"{opening}{edges[run.start]}, {edges[run.stop]}{closing}")

    def quantity(self, name: Name) -> Tree | None:
        if self.is_small and (k := point_of_height(name)) is not None:
            return self._at(k)
        return self.objective if name == Name("mean_log_likelihood") else None

    # The proof with the numbers put in

    def unknown(self, block: Block, k: int) -> Tree:
        return own("t", k)

    def multiplier(self, place: Place) -> Tree:
        return own("η", *place.points)

    def attained(self, witness: Witness) -> Passages:
        areas = (Product((known(self.problem.gaps[run].total()), known(q))) for q, run in self._blocks(witness))
        mass = witness.decided(total(areas), "==", Number("1"))
        yield say(t"The stated values are positive and in order, and their steps have the mass {mass}.")

    def _mass(self) -> Tree:
        return total(times(gap, own("t", k)) for k, gap in enumerate(self.problem.gaps))

    def any_competitor(self, witnesses: list[Witness]) -> Passages:
        problem, t = self.problem, [own("t", k) for k in range(self.problem.m)]
        names = formulas(Comparison(name, "==", self._at(k)) for k, name in enumerate(t))
        order = math(t"{chain(t[problem.outward], '≥')} > 0")
        yield say(
            t"Let $f$ be any {problem.shape} density with a finite likelihood, and write {names}. Then {order}. "
            t"The steps with these heights lie under $f$, so their mass is $M = {self._mass()} ≤ 1$."
        )

    def own_argument(self, witness: Witness) -> list[Passage]:
        if witness.outcome != "optimal":
            raise UndecidedError("a bound on a density is argued in general")
        return list(self._by_tangents(witness))

    def _by_tangents(self, witness: Witness) -> Passages:
        """The chain (G4), with the witness's numbers."""
        held = [one for one in Dual(witness).held if not one.family.equalities]
        for p in self.problem.masses:
            witness.needs(p, ">", "as a share of the count")
        yield self.taken(held)
        yield from pending_signs(witness)
        ratios = [times(1 / q, own("t", k)) for k, q in enumerate(_heights(witness))]
        tangents = total(times(p, Sum((z, Negative(Number("1"))))) for p, z in zip(self.problem.masses, ratios))
        falls = [times(-one.multiplier, (-one.row).tree(self.unknown)) for one in held]
        right = total([Sum((Own("M"), Negative(Number("1")))), *falls])
        identity = witness.expanded(tangents, right, {Own("M"): self._mass()})
        yield say(t"Write $ℓ^*$ for the value at the stated heights. By $log z ≤ z − 1$ at $z = {commas(ratios)}$,")
        yield display(t"{self.objective} − ℓ^* ≤ {identity}.")
        yield say("No term on the right is positive, and the inequality is strict unless every $z$ is 1.")

    # The proof in general

    def notation(self) -> Passages:
        problem = self.problem
        yield say(
            t"Let $Δ_j$ be the length of the step between $x_j$ and its neighbour on the side of {problem.mode}, or "
            t"that end itself. A {problem.shape} density is at least $f(x_j)$ on that step. So the steps with its "
            t"heights have mass at most one, and rescale to a density that is at least as likely. It is enough, then, "
            t"to compare positive heights $q$ whose steps have mass one. Out of range, $q$ and its multipliers $η$ are "
            t"zero."
        )

    def identity(self) -> Passages:
        yield say(t"For any other such heights $q'$, the conditions give the chain {cite('G4')},")
        yield display(f"ℓ(q') − ℓ(q) ≤ Σ_j p_j (q'_j/q_j − 1) = −Σ_k η_k (q'_k − q'_{{{self._next}}}) ≤ 0.", label="G4")
        yield say(
            t"The first step is $log z ≤ z − 1$ at $z = q'_j/q_j$, and is strict unless $q' = q$. The second is "
            t"{cite('G3')}, summed by parts. The last holds since $η_k ≥ 0$ and $q'$ is in order."
        )

    @property
    def equations(self) -> Mapping[str, str]:
        return {"G2": "q(B) = (Σ_{j ∈ B} p_j)/(Σ_{j ∈ B} Δ_j)"}

    # Tables

    def data(self, most: int) -> Passages:
        problem = self.problem
        columns: Columns = {"$j$": number, "$x_j$": problem.positions, "$p_j$": problem.masses}
        columns |= {"$Δ_j$": problem.gaps, "$p_j/Δ_j$": problem.masses[:most] / problem.gaps[:most]}
        yield from table(columns, problem.m, most, "position")
        if problem.decreases and not problem.parameters:
            yield from self._merges(most)

    def _merges(self, most: int) -> Passages:
        from symcert.solvers.density import merges

        if record := merges(self.problem):
            yield say(t"The proof does not rely on it, but the heights come from these merges, by {cite('G2')}:")
            columns: Columns = {
                "block": lambda k: _block(record[k].left),
                "its height": lambda k: say(t"{record[k].left_height}"),
                "next block": lambda k: _block(record[k].right),
                "higher height": lambda k: say(t"{record[k].right_height}"),
                "pooled height": lambda k: say(t"{record[k].height}"),
            }
            yield from table(columns, len(record), most, "merge")

    def tables(self, solution: Solution, most: int) -> Passages:
        problem, q = self.problem, solution.get("heights")
        columns: Columns = {"$j$": number, "$x_j$": problem.positions, "$q_j$": q}
        columns["$η_j$"] = solution.get("multipliers")
        if q is not None:
            columns |= {"CDF": problem.cdf(q), "empirical CDF": problem.masses[:most].cumulative()}
        yield from table(columns, problem.m, most, "position")


def _heights(witness: Witness) -> Column:
    return witness.solution.column("heights")


def _block(points: range) -> Line:
    return (str(points.stop) if len(points) == 1 else f"{points.start + 1}–{points.stop}",)
