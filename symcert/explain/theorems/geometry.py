"""Theorems on the finite program (3): merging, extension, strict feasibility, and what it leaves open."""

from symcert.explain.theorems.optimality import GAP, INDICES
from symcert.explain.theorems.writing import add, by, minus, sign
from symcert.model.theorem import Hypothesis, Part, Theorem, Use

GAPS = Hypothesis("3", f"g_ij = {GAP}", "The constraints")
FEASIBLE = Hypothesis("feasible", "g_ij ≤ 0", "The heights and slopes are feasible")


def _plane(i: str, z: str) -> str:
    return f"θ_{i} + Σ_k ζ_{i}k ({z}k − x_{i}k)"


MERGING = Theorem(
    "Merging rows that share an input (2)",
    "rows that share an input may be merged, which lowers the loss by a constant (2)",
    (
        Part(
            "Here $r$ runs over the rows that share one input, and $t$ is any height there.",
            (
                Hypothesis("W", "W = Σ_r w_r", "The merged weight"),
                Hypothesis("mean", "W ȳ = Σ_r w_r y_r", "The merged response is the weighted mean"),
            ),
            (
                add(
                    "2",
                    "Σ_r w_r (t − y_r)^2 = W (t − ȳ)^2 + Σ_r w_r (y_r − ȳ)^2",
                    *(Use("W", "ȳ^2 − t^2"), Use("mean", "2 (t − ȳ)")),
                    words="The two losses differ by a term that is free of $t$",
                ),
            ),
        ),
    ),
)

EXTENSION = Theorem(
    "Feasible heights and slopes extend to a convex function (4)",
    "the largest of the planes is convex, and has the given heights and subgradients (4)",
    (
        Part(
            f"{INDICES} Let $f$ be the largest of the $m$ planes, so that it is finite. Take any $u$, $v$, and $z$ "
            "between them.",
            (
                Hypothesis("4a", f"f(u) ≥ {_plane('i', 'u_')}", "No plane is above $f$"),
                Hypothesis("at v", f"f(v) ≥ {_plane('i', 'v_')}"),
                Hypothesis("4b", f"f(z) = {_plane('a', 'z_')}", "Some plane $a$ is the largest at $z$"),
                Hypothesis("z", "z_k = t u_k + (1 − t) v_k", "The point between"),
                Hypothesis("t", "t ≥ 0"),
                Hypothesis("1 − t", "t ≤ 1"),
            ),
            (
                sign("u", f"t (f(u) − ({_plane('a', 'u_')})) ≥ 0", "t", Use("4a", at="i=a")),
                sign("v", f"(1 − t) (f(v) − ({_plane('a', 'v_')})) ≥ 0", "1 − t", Use("at v", at="i=a")),
                add(
                    "convex",
                    "f(z) ≤ t f(u) + (1 − t) f(v)",
                    *("4b", Use("z", "ζ_ak"), minus("u"), minus("v")),
                    words="The function is convex",
                ),
            ),
        ),
        Part(
            "Take any point $b$.",
            (
                GAPS,
                FEASIBLE,
                Hypothesis("over", f"f(x_b) ≥ {_plane('i', 'x_b')}", "As before, no plane is above $f$"),
                Hypothesis("top", f"f(x_b) = {_plane('e', 'x_b')}", "Some plane $e$ is the largest at $x_b$"),
            ),
            (
                add("at least", "f(x_b) ≥ θ_b", Use("over", at="i=b")),
                add("at most", "f(x_b) ≤ θ_b", "top", minus("3", "i=e j=b"), Use("feasible", at="i=e j=b")),
                sign("height", "f(x_b) = θ_b", "at least", "at most", words="The function has the given heights"),
                add(
                    "subgradient",
                    "f(u) ≥ f(x_b) + Σ_k ζ_bk (u_k − x_bk)",
                    *(Use("4a", at="i=b"), minus("height")),
                    words="The given slopes are subgradients",
                ),
            ),
            continues=True,
        ),
    ),
)

SLATER = Theorem(
    "A strictly feasible point",
    "the paraboloid meets every constraint of (3) strictly, so multipliers exist by Slater's condition",
    (
        Part(
            f"{INDICES} Take any two points $a$ and $b$.",
            (
                GAPS,
                Hypothesis("θ", "θ_i = Σ_k x_ik^2", "The heights and slopes are those of the paraboloid"),
                Hypothesis("ζ", "ζ_ik = 2 x_ik"),
                Hypothesis("distinct", "x_ac ≠ x_bc", "The inputs are distinct, so they differ in some coordinate $c$"),
            ),
            (
                add(
                    "distance",
                    "g_ij = −Σ_k (x_ik − x_jk)^2",
                    *("3", "θ", minus("θ", "i=j"), Use("ζ", "x_jk − x_ik")),
                    words="Each constraint is minus a squared distance",
                ),
                sign("square", "(x_ak − x_bk)^2 ≥ 0"),
                by("one term", "each", "Σ_k (x_ak − x_bk)^2 ≥ (x_ak − x_bk)^2", "square"),
                sign("apart", "(x_ac − x_bc)^2 > 0", "distinct"),
                add(
                    "strict",
                    "g_ab < 0",
                    *(Use("distance", at="i=a j=b"), minus("each", "k=c"), minus("apart")),
                    words="It holds strictly",
                ),
            ),
        ),
    ),
)

PREDICTION = Theorem(
    "Heights do not fix predictions (12)",
    "the same heights extend to convex functions that predict −M between them, for every M >= 0 (12)",
    (
        Part(
            "Take the inputs 0 and 2, both with height 0, and any $M ≥ 0$. The zero function is the case $M = 0$.",
            (
                Hypothesis("M", "M ≥ 0"),
                Hypothesis("ζ1", "ζ_1 = −M", "The slopes"),
                Hypothesis("ζ2", "ζ_2 = M"),
                Hypothesis("g12", "g_12 = ζ_1 (2 − 0)", "The two constraints"),
                Hypothesis("g21", "g_21 = ζ_2 (0 − 2)"),
                Hypothesis(
                    "f", "(f(1) − ζ_1 (1 − 0)) (f(1) − ζ_2 (1 − 2)) = 0", "The fit is on one of its planes at 1"
                ),
            ),
            (
                sign("one", "g_12 ≤ 0", "g12", "ζ1", "M", words="The first constraint holds"),
                sign("two", "g_21 ≤ 0", "g21", "ζ2", "M", words="So does the second"),
                sign("12", "f(1) = −M", "f", "ζ1", "ζ2", words="The prediction is as low as one likes"),
            ),
        ),
    ),
)
