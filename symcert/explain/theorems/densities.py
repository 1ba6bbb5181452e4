"""Theorems on the decreasing density."""

from symcert.explain.theorems.writing import add, by, minus, sign
from symcert.model.theorem import Hypothesis, Part, Theorem, Use

_INDICES = "Here $j$ runs over the $m$ positions, which have the gaps $Δ_j$ and the masses $p_j$."
_POSITIVE = Hypothesis("q", "q_j > 0", "The heights are positive")
_MASSES = Hypothesis("p", "Σ_j p_j = 1", "The masses sum to one")
_MASS = Hypothesis("G1a", "Σ_j Δ_j q_j = 1", "The heights have total mass one")
_LIKELIHOODS = (
    Hypothesis("ℓ", "ℓ(q) = Σ_j p_j log q_j", "The log-likelihood"),
    Hypothesis("ℓ'", "ℓ(q') = Σ_j p_j log q'_j"),
)
_BALANCE = Hypothesis("G3a", "η_j − η_{j−1} = Δ_j − p_j/q_j", "The multipliers meet (G3)")
_SIGN = Hypothesis("G3b", "η_j ≥ 0")
_RATIO, _FALL = "Σ_j p_j (q'_j/q_j − 1)", "η_j (q'_j − q'_{j+1})"

CHAIN = Theorem(
    "The chain (G4): a certificate proves its density the most likely, and the only one",
    "conditions (G1) and (G3) give the chain (G4), so the heights are optimal and unique",
    (
        Part(
            f"{_INDICES} A competitor $q'$ with a zero height has likelihood zero, so take one that has none.",
            (
                _POSITIVE,
                Hypothesis("q'", "q'_j > 0"),
                Hypothesis("p+", "p_j > 0", "The masses are positive, and sum to one"),
                Hypothesis("p", _MASSES.statement),
                *_LIKELIHOODS,
                _BALANCE,
                _SIGN,
                Hypothesis("G3c", "η_0 = 0"),
                Hypothesis("G1a", "Σ_j Δ_j q'_j = 1", "The competitor is a decreasing density"),
                Hypothesis("G1b", "q'_j ≥ q'_{j+1}"),
                Hypothesis("G1c", "q'_{m+1} = 0"),
            ),
            (
                by(
                    "log of a product",
                    *("split", "log q'_j = log q_j + log(q'_j/q_j)", "q", "q'"),
                    terms=("q'_j", "q_j", "q'_j/q_j"),
                ),
                add("gain", "ℓ(q') − ℓ(q) = Σ_j p_j log(q'_j/q_j)", "ℓ'", minus("ℓ"), Use("split", "p_j")),
                by("log bound", "tangent", "log(q'_j/q_j) ≤ q'_j/q_j − 1", "q", "q'", terms=("q'_j/q_j",)),
                sign("term", "p_j (log(q'_j/q_j) − q'_j/q_j + 1) ≤ 0", "tangent", "p+"),
                add("G4a", f"ℓ(q') − ℓ(q) ≤ {_RATIO}", "gain", "term", words="The competitor gains at most"),
                by(
                    "telescoping",
                    *("parts", "Σ_j (η_j q'_{j+1} − η_{j−1} q'_j) = η_m q'_{m+1} − η_0 q'_1"),
                    terms=("η_{j−1} q'_j",),
                ),
                add(
                    "G4b",
                    f"{_RATIO} = −Σ_j {_FALL}",
                    *(Use("G3a", "q'_j"), "G1a", minus("p"), minus("parts"), Use("G1c", "−η_m"), Use("G3c", "q'_1")),
                    words="That bound is",
                ),
                sign("step", f"{_FALL} ≥ 0", "G3b", "G1b"),
                add("G4c", "ℓ(q') ≤ ℓ(q)", "G4a", "G4b", minus("step"), words="So it is no more likely"),
            ),
        ),
        Part(
            "",
            (
                Hypothesis("tie", "ℓ(q') ≥ ℓ(q)", "The competitor does as well"),
                Hypothesis("u", "u_j > 0", "Write $u_j$ for the square root of the ratio of the heights"),
                Hypothesis("root", "q'_j/q_j = u_j^2"),
            ),
            (
                by(
                    "log of a product",
                    *("twice", "log(q'_j/q_j) = 2 log u_j", "u", "root"),
                    terms=("q'_j/q_j", "u_j", "u_j"),
                ),
                by("log bound", "sharper", "log u_j ≤ u_j − 1", "u", terms=("u_j",)),
                sign("each", "p_j (log u_j − u_j + 1) ≤ 0", "sharper", "p+"),
                add(
                    "total",
                    "Σ_j p_j (u_j − 1)^2 ≤ 0",
                    *("gain", minus("tie"), Use("twice", "p_j"), Use("each", "2"), Use("root", "−p_j")),
                    *("G4b", minus("step")),
                ),
                sign("square", "p_j (u_j − 1)^2 ≥ 0", "p+"),
                by("one term", "one", "Σ_j p_j (u_j − 1)^2 ≥ p_j (u_j − 1)^2", "square"),
                add("none", "p_j (u_j − 1)^2 ≤ 0", "total", minus("one")),
                sign("unit", "u_j = 1", "none", "p+"),
                add(
                    "unique",
                    "q'_j = q_j",
                    *(Use("root", "q_j"), Use("unit", "q_j (u_j + 1)")),
                    words="Its heights are the same, so the optimum is unique",
                ),
            ),
            continues=True,
        ),
    ),
)

SCALING = Theorem(
    "Scaling the positions (G5)",
    "multiplying the positions by c keeps the blocks, divides the heights by c and lowers ℓ by log c (G5)",
    (
        Part(
            f"{_INDICES} Multiplying the positions by $c$ makes the gaps $c Δ_j$. Take the heights $q_j/c$ and the "
            "multipliers $c η_j$.",
            (
                Hypothesis("c", "c > 0"),
                _POSITIVE,
                _MASSES,
                _MASS,
                Hypothesis("G1b", "q_j ≥ q_{j+1}", "They decrease, to $q_{m+1} = 0$"),
                _BALANCE,
                _SIGN,
                Hypothesis("G3c", "η_j (q_j − q_{j+1}) = 0"),
                _LIKELIHOODS[0],
                Hypothesis("ℓ'", "ℓ(q') = Σ_j p_j log(q_j/c)"),
            ),
            (
                add("mass", "Σ_j (c Δ_j) (q_j/c) = 1", "G1a", words="The new heights have total mass one"),
                sign("order", "q_j/c ≥ q_{j+1}/c", "G1b", "c", words="They decrease"),
                add("blocks", "c (q_j/c − q_{j+1}/c) = q_j − q_{j+1}", words="They are level where the old ones are"),
                add(
                    "balance",
                    "c η_j − c η_{j−1} = c Δ_j − p_j/(q_j/c)",
                    Use("G3a", "c"),
                    words="They meet the equation of (G3)",
                ),
                sign("sign", "c η_j ≥ 0", "c", "G3b", words="The new multipliers are not negative"),
                add("slack", "c η_j (q_j/c − q_{j+1}/c) = 0", "G3c", words="They vanish where the heights fall"),
                by("log of a product", "split", "log q_j = log(q_j/c) + log c", "q", "c", terms=("q_j", "q_j/c", "c")),
                add(
                    "G5",
                    "ℓ(q') = ℓ(q) − log c",
                    *("ℓ'", minus("ℓ"), Use("split", "−p_j"), Use("p", "−log c")),
                    words="So the new heights are optimal, with the log-likelihood",
                ),
            ),
        ),
    ),
)

UNBOUNDED = Theorem(
    "With an observation at the origin, the likelihood has no maximum (G6)",
    "with an observation at the origin, a narrow spike makes the likelihood as large as one likes (G6)",
    (
        Part(
            "The origin has the mass $p_0$, and $j$ runs over the other positions. Take a positive decreasing density "
            "$g$. Let $f$ be $g/2$ plus a spike of height $s$ up to some $ε < x_1$. As a sum of decreasing functions, "
            "$f$ is decreasing. Take any $T$.",
            (
                Hypothesis("p", "p_0 > 0"),
                Hypothesis("g", "g(0) > 0"),
                Hypothesis("ε", "ε > 0"),
                Hypothesis("T", "T > 0"),
                Hypothesis("s", "s = 1/(2 ε)", "The height of the spike"),
                Hypothesis("narrow", "2 ε T ≤ 1", "It is narrow enough"),
                Hypothesis("f", "f(0) = g(0)/2 + s", "The density at the origin"),
                Hypothesis("ℓ", "ℓ(f) = p_0 log f(0) + Σ_j p_j log(g_j/2)", "The log-likelihood, with $g_j = g(x_j)$"),
            ),
            (
                add("mass", "1/2 + ε s = 1", Use("s", "ε"), words="The total mass is one"),
                add("area", "2 ε (s − T) ≥ 0", Use("mass", "2"), minus("narrow")),
                sign("tall", "f(0) > T", "area", "ε", "f", "g"),
                by(
                    "log of a product",
                    *("split", "log T = log f(0) + log(T/f(0))", "tall", "T"),
                    terms=("T", "f(0)", "T/f(0)"),
                ),
                by("log bound", "tangent", "log(T/f(0)) ≤ T/f(0) − 1", "tall", "T", terms=("T/f(0)",)),
                sign("ratio", "T/f(0) < 1", "tall", "T"),
                add("log", "log T < log f(0)", "split", "tangent", "ratio"),
                sign("term", "p_0 (log f(0) − log T) > 0", "log", "p"),
                add(
                    "G6",
                    "ℓ(f) > p_0 log T + Σ_j p_j log(g_j/2)",
                    *("ℓ", "term"),
                    words="The log-likelihood exceeds a bound in which only $log T$ moves, and $T$ is arbitrary",
                ),
            ),
        ),
    ),
)
