"""What the story of an isotonic fit adds to that of any fit."""

from collections.abc import Mapping

from symcert.errors import counted
from symcert.exact.syntax import Comparison
from symcert.explain.transcripts.certificates.multipliers import Held
from symcert.explain.transcripts.certificates.witness import Witness
from symcert.explain.transcripts.passages import Passages, display, formulas
from symcert.explain.transcripts.stories.fits import EQUATIONS, FitStory, in_coordinate
from symcert.model.isotonic import Isotonic
from symcert.render.proof import Line, listed, say


class IsotonicStory(FitStory[Isotonic]):
    def functions(self) -> Line:
        ways = self.problem.directions
        if len(ways) == 1:
            return say(t"weakly {ways[0]} functions $f$")
        if len(set(ways)) == 1:
            return say(t"functions $f$ that are weakly {ways[0]} in each of {counted(len(ways), 'variable')}")
        each = listed((way + in_coordinate(k, len(ways)),) for k, way in enumerate(ways, 1))
        return say(t"functions $f$ that are weakly {each}")

    def is_feasible(self, witness: Witness) -> Line:
        return ("The stated values are in order, so a monotone step function has them",)

    def constraints(self, held: list[Held]) -> Passages:
        if held:
            pairs = ([self.unknown(self.problem.heights, i) for i in one.place.points] for one in held)
            order = formulas(Comparison(low, "<=", high) for low, high in pairs)
            yield say(t"It is monotone, so {order}.")

    def shape_in_symbols(self) -> Passages:
        yield say(
            "Point $i$ comes before point $j$ if no coordinate of $x_i$ is beyond that of $x_j$, in its direction. "
            "Heights $θ_i$ at the distinct inputs come from a monotone function exactly when, for all these pairs,"
        )
        yield display(self.equations["3"] + ".", label="3")

    @property
    def theorem(self) -> str:
        return "identity-10-isotonic" if self.problem.is_plain else "weak-duality"

    @property
    def equations(self) -> Mapping[str, str]:
        return EQUATIONS | {"3": "g_ij = θ_i − θ_j ≤ 0"}
