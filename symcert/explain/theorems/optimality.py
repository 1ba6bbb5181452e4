"""Identity (10) for each kind of problem, and what else follows from (7) to (9)."""

import re
from dataclasses import replace

from symcert.explain.theorems.writing import Cited, add, by, minus, sign
from symcert.model.theorem import Hypothesis, Inference, Part, Theorem, Use

GAP = "θ_i + Σ_k ζ_ik (x_jk − x_ik) − θ_j"
INDICES = "Here $i$ and $j$ run over the $m$ points, and $k$ over the $d$ coordinates."
WEIGHTS = Hypothesis("w", "w_i > 0", "The weights are positive")
_FLOW, _PULL = "Σ_j λ_ij − Σ_j λ_ji", "Σ_j λ_ij (x_jk − x_ik)"
_BALANCE = Hypothesis("8", f"w_i (θ_i − y_i) + {_FLOW} = 0", "The flow balances the residuals")
_CENTRED = Hypothesis("9", f"{_PULL} = 0", "The outflow from each point is centred on it")
_SQUARE = "w_i (θ'_i − θ_i)^2/2"


def primed(text: str) -> str:
    """The same of the other fit: each of its letters gains a prime, or loses the one that it has."""
    return re.sub(r"([θζλyg])('?)(?=[_)])", lambda found: found[1] + "'" * (not found[2]), text)


def _conditions(gap: str) -> tuple[Hypothesis, ...]:
    return (
        Hypothesis("3", f"g_ij = {gap}", "The constraints"),
        Hypothesis("3'", primed(f"g_ij = {gap}"), "The same, with primes"),
        Hypothesis("7a", "λ_ij ≥ 0", "The multipliers are not negative"),
        Hypothesis("7b", "λ_ij g_ij = 0", "Only tight constraints have any"),
    )


def _cancelling() -> tuple[Cited, ...]:
    """Added to the multiple of (9), these give Σ w (θ − y)(θ' − θ) + Σ λ g' = 0."""
    return Use("8", "θ'_i − θ_i"), Use("3'", "λ_ij"), Use("3", "−λ_ij"), "7b"


def _identity(setting: str, hypotheses: tuple[Hypothesis, ...], cited: tuple[Cited, ...], extra: str = "") -> Part:
    losses = (
        Hypothesis("1", "L(θ) = Σ_i w_i (θ_i − y_i)^2/2", "The loss"),
        Hypothesis("1'", "L(θ') = Σ_i w_i (θ'_i − y_i)^2/2", "The loss of a competitor"),
    )
    statement = f"L(θ') − L(θ) = Σ_i {_SQUARE} − Σ_i Σ_j λ_ij g'_ij{extra}"
    words = "For any competitor, feasible or not"
    identity = add("10", statement, "1'", minus("1"), *_cancelling(), *cited, words=words)
    return Part(f"{INDICES} {setting}", (*losses, *hypotheses), (identity,))


def _optimal(feasible: Hypothesis, *bounds: Hypothesis, steps: tuple[Inference, ...] = ()) -> tuple[Part, Part]:
    """`steps` end by showing that a generic term of any third sum in (10) is not negative."""
    third = [step.name for step in steps[-1:]]
    better = (
        sign("edge", "λ_ij g'_ij ≤ 0", "7a", feasible.name),
        *steps,
        add("gain", f"L(θ') − L(θ) ≥ Σ_i {_SQUARE}", "10", minus("edge"), *third),
        sign("square", f"{_SQUARE} ≥ 0", "w"),
        add("optimal", "L(θ') ≥ L(θ)", "gain", "square", words="No feasible competitor does better"),
    )
    same = (
        by("one term", "each", f"Σ_i {_SQUARE} ≥ {_SQUARE}", "square"),
        add("none", f"{_SQUARE} ≤ 0", "tie", minus("gain"), minus("each")),
        sign("unique", "θ'_i = θ_i", "none", "w", words="Its heights are the same, so the optimal heights are unique"),
    )
    tie = Hypothesis("tie", "L(θ') ≤ L(θ)", "The competitor does as well")
    return Part("", (WEIGHTS, feasible, *bounds), better, True), Part("", (tie,), same, True)


_FEASIBLE = Hypothesis("feasible", "g'_ij ≤ 0", "The competitor is feasible")
_PLANES = "A fit has heights $θ$ and slopes $ζ$, and a competitor has $θ'$ and $ζ'$."
_MOVED = Use("9", "ζ'_ik − ζ_ik")

CONVEX = Theorem(
    "Identity (10): a certificate proves its heights optimal, and the only optimum",
    "conditions (7)-(9) give identity (10), so the heights are optimal and unique",
    (_identity(_PLANES, (*_conditions(GAP), _BALANCE, _CENTRED), (_MOVED,)), *_optimal(_FEASIBLE)),
)

ISOTONIC = Theorem(
    "Identity (10) for isotonic fits",
    "conditions (7) and (8) give identity (10) under order alone, so the heights are optimal and unique",
    (
        _identity(
            "Let $e_ij$ be 1 if point $i$ comes before point $j$ in the order, and otherwise 0.",
            (
                *_conditions("e_ij (θ_i − θ_j)"),
                Hypothesis("order", "λ_ij e_ij = λ_ij", "Only ordered pairs have multipliers"),
                _BALANCE,
            ),
            (Use("order", "θ'_i − θ'_j − θ_i + θ_j"),),
        ),
        *_optimal(_FEASIBLE),
    ),
)

BOUNDED = Theorem(
    "Identity (10) for either shape, with bounds on the slopes",
    "identity (10) holds for either shape and any bounds on the slopes, so the heights are optimal and unique",
    (
        _identity(
            f"{_PLANES} The sign $σ$ is 1 for a convex fit and −1 for a concave one.",
            (
                *_conditions(f"σ ({GAP})"),
                replace(_BALANCE, statement=f"w_i (θ_i − y_i) + σ ({_FLOW}) = 0"),
                Hypothesis("9", f"σ {_PULL} = α_ik − β_ik", "What is left of (9) has the parts $α$ and $β$"),
            ),
            (_MOVED,),
            " + Σ_i Σ_k (α_ik − β_ik) (ζ'_ik − ζ_ik)",
        ),
        *_optimal(
            _FEASIBLE,
            Hypothesis(
                "low", "ζ'_ik ≥ l_k", "Its slopes are within the bounds (for no bound, take a far enough number)"
            ),
            Hypothesis("high", "ζ'_ik ≤ u_k"),
            Hypothesis("α", "α_ik ≥ 0", "The positive part is only at a lower bound"),
            Hypothesis("at low", "α_ik (ζ_ik − l_k) = 0"),
            Hypothesis("β", "β_ik ≥ 0", "The negative part is only at an upper bound"),
            Hypothesis("at high", "β_ik (u_k − ζ_ik) = 0"),
            steps=(
                sign("above", "α_ik (ζ'_ik − l_k) ≥ 0", "α", "low"),
                sign("below", "β_ik (u_k − ζ'_ik) ≥ 0", "β", "high"),
                add("bound", "(α_ik − β_ik) (ζ'_ik − ζ_ik) ≥ 0", "above", "below", minus("at low"), minus("at high")),
            ),
        ),
    ),
)

PROGRAM = Theorem(
    "The optimality identity of a convex program",
    "the KKT conditions prove the optimum of a linear or convex quadratic program",
    (
        Part(
            "Here $i$ and $j$ run over the variables, and $r$ over the constraints, among which an equality counts as "
            "two inequalities. The solution is $v$, and a competitor is $v'$.",
            (
                Hypothesis("f", "f(v) = Σ_i Σ_j H_ij v_i v_j/2 + Σ_i b_i v_i + C", "The objective"),
                Hypothesis("f'", "f(v') = Σ_i Σ_j H_ij v'_i v'_j/2 + Σ_i b_i v'_i + C"),
                Hypothesis("g", "g_r = Σ_i A_ri v_i + e_r", "The constraints"),
                Hypothesis("g'", "g'_r = Σ_i A_ri v'_i + e_r"),
                Hypothesis("7b", "λ_r g_r = 0", "Only tight constraints have multipliers"),
                Hypothesis("still", "Σ_j (H_ij + H_ji) v_j/2 + b_i + Σ_r λ_r A_ri = 0", "The Lagrangian is stationary"),
            ),
            (
                add(
                    "10",
                    "f(v') − f(v) = Σ_i Σ_j H_ij (v'_i − v_i) (v'_j − v_j)/2 − Σ_r λ_r g'_r",
                    *("f'", minus("f"), Use("still", "v'_i − v_i"), Use("g'", "λ_r"), Use("g", "−λ_r"), "7b"),
                    words="For any competitor",
                ),
            ),
        ),
        Part(
            "",
            (
                Hypothesis("convex", "Σ_i Σ_j H_ij (v'_i − v_i) (v'_j − v_j) ≥ 0", "The Hessian is semidefinite"),
                Hypothesis("7a", "λ_r ≥ 0", "The multipliers are not negative"),
                Hypothesis("feasible", "g'_r ≤ 0", "The competitor is feasible"),
            ),
            (
                sign("row", "λ_r g'_r ≤ 0", "7a", "feasible"),
                add("optimal", "f(v') ≥ f(v)", "10", Use("convex", "1/2"), minus("row"), words="It does no better"),
            ),
            continues=True,
        ),
    ),
)

MOMENTS = Theorem(
    "The moments (15)",
    "at the optimum the weighted residuals sum to zero and are orthogonal to the inputs (15)",
    (
        Part(
            INDICES,
            (_BALANCE, _CENTRED),
            (
                add("15a", "Σ_i w_i (θ_i − y_i) = 0", "8", words="The residuals sum to zero"),
                add("15b", "Σ_i w_i (θ_i − y_i) x_ik = 0", Use("8", "x_ik"), "9", words="So do their first moments"),
            ),
        ),
    ),
)


def _other(line: Hypothesis) -> Hypothesis:
    return Hypothesis(line.name + "'", primed(line.statement), "The same of the second fit" * (line == _OWN[0]))


_OWN = (*_conditions(GAP)[2:], Hypothesis("7c", "g_ij ≤ 0", "The fit is feasible"), _BALANCE, _CENTRED)
_OBTUSE = "Σ_i w_i (y_i − θ_i) (θ'_i − θ_i) ≤ 0"
_OTHERS = (Use("8'", "θ'_i − θ_i"), Use("3", "−λ'_ij"), Use("3'", "λ'_ij"), minus("7b'"), Use("9'", "ζ'_ik − ζ_ik"))

NONEXPANSIVE = Theorem(
    "The fit is non-expansive (14)",
    "in the weighted norm, the fitted heights move no more than the responses do (14)",
    (
        Part(
            f"{INDICES} The responses $y$ and $y'$ each have a certificate; primes mark the second.",
            (WEIGHTS, *_conditions(GAP)[:2], *_OWN, *map(_other, _OWN)),
            (
                sign("edge", "λ_ij g'_ij ≤ 0", "7a", "7c'"),
                add("sum", "Σ_i w_i (θ_i − y_i) (θ'_i − θ_i) + Σ_i Σ_j λ_ij g'_ij = 0", *_cancelling(), _MOVED),
                add("14a", _OBTUSE, "edge", minus("sum"), words="The residual is at an obtuse angle to the other fit"),
                sign("edge'", "λ'_ij g_ij ≤ 0", "7a'", "7c"),
                add("obtuse", primed(_OBTUSE), "edge'", *_OTHERS),
                add(
                    "14b", "Σ_i w_i (θ_i − θ'_i)^2 ≤ Σ_i w_i (θ_i − θ'_i) (y_i − y'_i)", "14a", "obtuse", words="Hence"
                ),
                sign("square", "w_i (θ_i − θ'_i − y_i + y'_i)^2 ≥ 0", "w"),
                add(
                    "14c",
                    "Σ_i w_i (θ_i − θ'_i)^2 ≤ Σ_i w_i (y_i − y'_i)^2",
                    *(Use("14b", "2"), minus("square")),
                    words="The heights move no more than the responses, in this weighted norm",
                ),
            ),
        ),
    ),
)
