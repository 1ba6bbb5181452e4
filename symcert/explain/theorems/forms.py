"""Theorems on the chord and Jensen forms of the constraints, and the lifts of their multipliers."""

from symcert.explain.theorems.geometry import FEASIBLE, GAPS
from symcert.explain.theorems.optimality import INDICES
from symcert.explain.theorems.writing import add, by, minus, sign
from symcert.model.theorem import Hypothesis, Part, Theorem, Use

_CHORD = (
    Hypothesis("left", "h_{a−1} = x_a − x_{a−1}", "The gaps beside it"),
    Hypothesis("right", "h_a = x_{a+1} − x_a"),
    Hypothesis("h−", "h_{a−1} > 0"),
    Hypothesis("h+", "h_a > 0"),
    Hypothesis("g−", "g_{a,a−1} = θ_a + ζ_a (x_{a−1} − x_a) − θ_{a−1}", "Its constraints towards its neighbours"),
    Hypothesis("g+", "g_{a,a+1} = θ_a + ζ_a (x_{a+1} − x_a) − θ_{a+1}"),
    Hypothesis("11", "c_a = −h_a θ_{a−1} + (h_{a−1} + h_a) θ_a − h_{a−1} θ_{a+1}", "Its chord constraint"),
)
_INNER = "Let $d = 1$, with the inputs in increasing order, and take any inner point $a$."
_BOTH = add(
    "both",
    "c_a = h_a g_{a,a−1} + h_{a−1} g_{a,a+1}",
    *("11", Use("g−", "−h_a"), Use("g+", "−h_{a−1}"), Use("left", "−h_a ζ_a"), Use("right", "h_{a−1} ζ_a")),
)

CHORDS = Theorem(
    "On a line, heights are feasible exactly when their chord slopes do not decrease (11)",
    "on a line, heights are feasible exactly when the slopes of their chords do not decrease (11)",
    (
        Part(
            _INNER,
            (
                *_CHORD,
                Hypothesis("s−", "h_{a−1} s_{a−1} = θ_a − θ_{a−1}", "The slopes of the chords"),
                Hypothesis("s+", "h_a s_a = θ_{a+1} − θ_a"),
                Hypothesis("holds−", "g_{a,a−1} ≤ 0", "The heights are feasible, with some slope $ζ_a$"),
                Hypothesis("holds+", "g_{a,a+1} ≤ 0"),
            ),
            (
                add(
                    "scale",
                    "c_a = h_{a−1} h_a (s_{a−1} − s_a)",
                    *("11", Use("s−", "−h_a"), Use("s+", "h_{a−1}")),
                    words="The chord constraint compares the two slopes",
                ),
                _BOTH,
                sign("one", "h_a g_{a,a−1} ≤ 0", "h+", "holds−"),
                sign("two", "h_{a−1} g_{a,a+1} ≤ 0", "h−", "holds+"),
                add("turn", "h_{a−1} h_a (s_{a−1} − s_a) ≤ 0", "both", minus("scale"), "one", "two"),
                sign("rising", "s_{a−1} ≤ s_a", "turn", "h−", "h+", words="They do not decrease"),
            ),
        ),
        Part(
            "Conversely, start at any point, and number the points 0, 1, 2, … from it, to the right ($σ = 1$) or to "
            "the left ($σ = −1$). Past the last, go on along the last chord.",
            (
                Hypothesis("away", "σ (x_{n+1} − x_n) > 0", "The walk keeps its direction"),
                Hypothesis("s", "s_n (x_{n+1} − x_n) = θ_{n+1} − θ_n", "The slopes of the chords on the way"),
                Hypothesis("bend", "σ (s_{n+1} − s_n) ≥ 0", "From left to right they do not decrease"),
                Hypothesis("ζ", "σ (s_0 − ζ) ≥ 0", "The slope $ζ$ is between those of the chords beside the start"),
                Hypothesis("g", "g_n = θ_0 + ζ (x_n − x_0) − θ_n", "The constraint from the start to point $n$"),
            ),
            (
                by("induction", "steeper", "σ (s_n − ζ) ≥ 0", "ζ", "bend"),
                sign("behind", "(x_{n+1} − x_n) (s_n − ζ) ≥ 0", "away", "steeper"),
                add("falls", "g_{n+1} ≤ g_n", Use("g", at="n=n+1"), minus("g"), "s", minus("behind")),
                by("induction", "all", "g_n ≤ 0", Use("g", at="n=0"), "falls", words="Every constraint holds"),
            ),
        ),
    ),
)

CHORD_LIFT = Theorem(
    "A chord multiplier lifts to two pairwise multipliers",
    "a multiplier of the chord form (11) lifts to a flow that meets (7) and (9)",
    (
        Part(
            f"{_INNER} The lifts at different points add.",
            (
                *_CHORD,
                Hypothesis("λ−", "λ_{a,a−1} = μ_a h_a", "The lift of its multiplier $μ_a$"),
                Hypothesis("λ+", "λ_{a,a+1} = μ_a h_{a−1}"),
            ),
            (
                add(
                    "9",
                    "λ_{a,a−1} (x_{a−1} − x_a) + λ_{a,a+1} (x_{a+1} − x_a) = 0",
                    *(Use("λ−", "x_{a−1} − x_a"), Use("λ+", "x_{a+1} − x_a")),
                    *(Use("left", "μ_a h_a"), Use("right", "−μ_a h_{a−1}")),
                    words="The lift is centred on its point",
                ),
                _BOTH,
                add(
                    "same",
                    "λ_{a,a−1} g_{a,a−1} + λ_{a,a+1} g_{a,a+1} = μ_a c_a",
                    *(Use("λ−", "g_{a,a−1}"), Use("λ+", "g_{a,a+1}"), Use("both", "−μ_a")),
                    words="For all heights and slopes it adds the same to the Lagrangian, and so to (8)",
                ),
            ),
        ),
        Part(
            "",
            (
                Hypothesis("μ", "μ_a ≥ 0", "The chord form meets (7)"),
                Hypothesis("tight", "μ_a c_a = 0"),
                Hypothesis("holds−", "g_{a,a−1} ≤ 0", "The slope is feasible"),
                Hypothesis("holds+", "g_{a,a+1} ≤ 0"),
            ),
            (
                sign("7a", "λ_{a,a−1} ≥ 0", "λ−", "μ", "h+", words="The lift is not negative, to the left"),
                sign("7b", "λ_{a,a+1} ≥ 0", "λ+", "μ", "h−", words="And to the right"),
                sign("one", "λ_{a,a−1} g_{a,a−1} ≤ 0", "7a", "holds−"),
                sign("two", "λ_{a,a+1} g_{a,a+1} ≤ 0", "7b", "holds+"),
                add("other", "λ_{a,a−1} g_{a,a−1} ≥ 0", "same", "tight", minus("two")),
                sign("7c", "λ_{a,a−1} g_{a,a−1} = 0", "one", "other", words="It is only on tight pairs, to the left"),
                add("7d", "λ_{a,a+1} g_{a,a+1} = 0", "same", "tight", minus("7c"), words="And to the right"),
            ),
            continues=True,
        ),
    ),
)

JENSEN_LIFT = Theorem(
    "A Jensen multiplier lifts to pairwise multipliers",
    "a multiplier of a tight Jensen constraint (6) lifts to a flow that meets (7) and (9)",
    (
        Part(
            f"{INDICES} Take any point $a$. The lifts of different constraints add.",
            (
                GAPS,
                Hypothesis("5a", "Σ_j α_j = 1", "The point is a combination of the inputs"),
                Hypothesis("5b", "Σ_j α_j x_jk = x_ak"),
                Hypothesis("6", "J = θ_a − Σ_j α_j θ_j", "Its Jensen constraint is $J ≤ 0$"),
                Hypothesis("λ", "λ_aj = μ α_j", "The lift of its multiplier $μ$, in which the loop $λ_aa$ is idle"),
            ),
            (
                add(
                    "9",
                    "Σ_j λ_aj (x_jk − x_ak) = 0",
                    *(Use("λ", "x_jk − x_ak"), Use("5b", "μ"), Use("5a", "−μ x_ak")),
                    words="The lift is centred on its point",
                ),
                add(
                    "same",
                    "Σ_j λ_aj g_aj = μ J",
                    *(Use("3", "λ_aj", "i=a"), Use("9", "ζ_ak"), Use("λ", "θ_a − θ_j")),
                    *(Use("5a", "μ θ_a"), Use("6", "−μ")),
                    words="For all heights and slopes it adds the same to the Lagrangian, and so to (8)",
                ),
            ),
        ),
        Part(
            "",
            (
                Hypothesis("5c", "α_j ≥ 0", "The combination is convex"),
                Hypothesis("μ", "μ ≥ 0", "The Jensen form meets (7)"),
                Hypothesis("tight", "μ J = 0"),
                FEASIBLE,
            ),
            (
                sign("7a", "λ_aj ≥ 0", "λ", "μ", "5c", words="The lift is not negative"),
                sign("edge", "−λ_aj g_aj ≥ 0", "7a", Use("feasible", at="i=a")),
                by("one term", "each", "−Σ_j λ_aj g_aj ≥ −λ_aj g_aj", "edge"),
                add("other", "λ_aj g_aj ≥ 0", "each", "same", "tight"),
                sign("7b", "λ_aj g_aj = 0", "edge", "other", words="It is only on tight pairs, whichever the slopes"),
            ),
            continues=True,
        ),
    ),
)
