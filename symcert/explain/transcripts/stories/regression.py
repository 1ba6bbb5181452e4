"""What the story of a convex or concave fit adds to that of any fit."""

from collections.abc import Mapping, Sequence
from itertools import count

from symcert.errors import counted
from symcert.exact.column import dot
from symcert.exact.syntax import Call, Comparison, Negative, Tree
from symcert.exact.values import Value
from symcert.explain.transcripts.certificates.expansion import Expansion
from symcert.explain.transcripts.certificates.multipliers import Held
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, display, formulas
from symcert.explain.transcripts.stories.fit_losses import penalties
from symcert.explain.transcripts.stories.fits import EQUATIONS, FitStory, in_coordinate
from symcert.model.blocks import Block
from symcert.model.regression import Regression
from symcert.model.requirement import Place
from symcert.render.proof import Line, Math, joined, listed, math, say
from symcert.render.trees import Own, known, own, plus, positive_first, times, total, value_of

type Plane = tuple[tuple[Value, ...], Value]
"""Its slopes and its intercept."""

_OF_CONVEX_FITS = EQUATIONS | {
    "3": "g_ij = θ_i + ζ_i·(x_j − x_i) − θ_j ≤ 0",
    "4": "f(x) = max_i (θ_i + ζ_i·(x − x_i))",
    "5": "α_j ≥ 0,  Σ_j α_j = 1,  Σ_j α_j x_j = x_i",
    "6": "θ_i ≤ Σ_j α_j θ_j,  α_j ≥ 0,  Σ_j α_j = 1,  Σ_j α_j x_j = x_i",
    "11": "c_i = −h_i θ_{i−1} + (h_{i−1} + h_i) θ_i − h_{i−1} θ_{i+1} ≤ 0",
    "13": "G(x) = min_α Σ_i α_i θ_i,  α_i ≥ 0,  Σ_i α_i = 1,  Σ_i α_i x_i = x",
}
_OF_CONCAVE_FITS = _OF_CONVEX_FITS | {
    "3": _OF_CONVEX_FITS["3"].replace("≤", "≥"),
    "4": _OF_CONVEX_FITS["4"].replace("max", "min"),
    "6": _OF_CONVEX_FITS["6"].replace("≤", "≥"),
    "11": "c_i = h_i θ_{i−1} − (h_{i−1} + h_i) θ_i + h_{i−1} θ_{i+1} ≤ 0",
    "13": _OF_CONVEX_FITS["13"].replace("min", "max"),
}


class RegressionStory(FitStory[Regression]):
    @property
    def _gradient(self) -> str:
        return "subgradient" if self.problem.sign > 0 else "supergradient"

    def functions(self) -> Line:
        fit, bounds = self.problem, []
        for k, low, high in zip(count(1), fit.slope_min, fit.slope_max):
            sides = [say(t"at {side} {end}") for side, end in (("least", low), ("most", high)) if end is not None]
            bounds += [say(t"{listed(sides)}{in_coordinate(k, fit.d)}")] if sides else []
        shape = f"positively homogeneous {fit.shape}" if fit.constant_returns else fit.shape
        line = say(t"{shape} functions $f$")
        if fit.d > 1:
            line = say(t"{line} of {counted(fit.d, 'variable')}")
        if bounds:
            line = say(t"{line} whose slopes are {joined(bounds)}")
        if penalties(self.problem):
            slope = "s_i" if self.is_small else "ζ_i"
            line = say(t"{line} (each with a {self._gradient} ${slope}$ at the $i$-th distinct input)")
        return line

    def loss_in_symbols(self) -> Math:
        loss = super().loss_in_symbols()
        return math(t"{loss} + ½ ρ Σ_i ζ_i·ζ_i,  ρ = {self.problem.ridge},") if penalties(self.problem) else loss

    def penalty_terms(self) -> str:
        return " + ½ ρ Σ_i (ζ'_i − ζ_i)·(ζ'_i − ζ_i)" if penalties(self.problem) else ""

    def example(self, witness: Witness) -> Passages:
        extreme = "max" if self.problem.sign > 0 else "min"
        if not self.is_small:
            yield say(f"With the certificate's slopes $ζ_i$, one such function is ${extreme}_i (θ_i + ζ_i·(x − x_i))$.")
            return
        name, formula = self._function(witness)
        yield say(t"The {name} {formula} is one such function.") if name else say(t"One such function is {formula}.")

    def _function(self, witness: Witness) -> tuple[str, Comparison]:
        """Its name if it is affine, and its formula."""
        fit = self.problem
        x = (Own("x"),) if fit.d == 1 else tuple(own("x", k) for k in range(fit.d))
        first, *others = (_plane(plane, x) for plane in self._planes(witness))
        if others:
            return "", Comparison(Call("f", x), "==", Call("max" if fit.sign > 0 else "min", (first, *others)))
        return {1: "line", 2: "plane"}.get(fit.d, "affine function"), Comparison(Call("f", x), "==", first)

    def _planes(self, witness: Witness) -> list[Plane]:
        """Enough of the solution's planes that one passes through each point, and all if their slopes are penalised."""
        fit, theta = self.problem, witness.solution.column("heights")
        points = list(zip(*fit.points.x))
        slopes = zip(*(block.of(witness.solution) for block in fit.slopes))
        planes = dict.fromkeys((zeta, height - dot(zeta, x)) for zeta, height, x in zip(slopes, theta, points))
        through = {
            plane: {i for i, x in enumerate(points) if value_of(_plane(plane, list(map(known, x)))) == theta[i]}
            for plane in planes
        }
        for plane in sorted(planes, key=lambda plane: len(through[plane])):
            by_others = {i for other in through if other != plane for i in through[other]}
            if through[plane] <= by_others and not penalties(self.problem):
                del through[plane]
        return list(through)

    def unknown(self, block: Block, k: int) -> Tree:
        if block not in self.problem.slopes:
            return super().unknown(block, k)
        return own("s", k) if self.problem.d == 1 else own("s", k, block.coordinate)

    def constraint(self, place: Place) -> Tree:
        """g_ij is not positive for a convex function, and not negative for a concave one."""
        name = own("g", *place.points)
        return name if self.problem.sign > 0 else Negative(name)

    def is_feasible(self, witness: Witness) -> Line:
        name, formula = self._function(witness)
        function = say(t"The {name or 'function'} {formula}") if witness.number else (f"That {name or 'function'}",)
        return say(t"{function} is {self.problem.shape} and has the stated values")

    def _defined(self, held: Held) -> Comparison:
        row = held.row if self.problem.sign > 0 else -held.row
        return Comparison(own("g", *held.place.points), "==", total(positive_first(row.terms(self.unknown))))

    def constraints(self, held: list[Held]) -> Passages:
        fit = self.problem
        if not (held or fit.bounded or fit.constant_returns):
            return
        slope = "s_i" if fit.d == 1 else "(" + ", ".join(f"s_{{i{k}}}" for k in range(1, fit.d + 1)) + ")"
        yield say(t"It has a {self._gradient} ${slope}$ at the $i$-th of these inputs.")
        if fit.constant_returns:
            yield ("Being homogeneous, it has tangents that pass through the origin.",)
        if held:
            side, sign = ("below", "≤") if fit.sign > 0 else ("above", "≥")
            relations = formulas(math(t"{self._defined(one)} {sign} 0") for one in held)
            yield say(t"Its tangents lie {side} it, so {relations}.")

    def multipliers(self, expansion: Expansion) -> Passages:
        pairs = (self._defined(held) for held in expansion.dual.held if not held.family.equalities)
        expansion.definitions |= {pair.left: pair.right for pair in pairs}
        yield from super().multipliers(expansion)

    def shape_in_symbols(self) -> Passages:
        fit = self.problem
        yield say(
            t"A {fit.shape} function has a height $θ_i$ and a {self._gradient} $ζ_i$ at each distinct input $x_i$. "
            t"Heights and slopes come from such a function exactly when, for all $i ≠ j$,"
        )
        yield display(self.equations["3"] + ".", label="3")
        if fit.constant_returns:
            yield say("It is homogeneous if also $θ_i = ζ_i·x_i$, which has a multiplier $ν_i$ of either sign.")

    @property
    def theorem(self) -> str:
        if not self.problem.is_plain:
            return "weak-duality"
        return "identity-10-bounded" if self.problem.bounded or self.problem.sign < 0 else "identity-10"

    @property
    def equations(self) -> Mapping[str, str]:
        return _OF_CONVEX_FITS if self.problem.sign > 0 else _OF_CONCAVE_FITS


def _plane(plane: Plane, x: Sequence[Tree]) -> Tree:
    slopes, intercept = plane
    return total(positive_first(plus((times(c, v) for c, v in zip(slopes, x) if c != 0), intercept)))
