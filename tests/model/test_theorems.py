"""Reading a theorem, from text or sympy: it says what was written, or is refused."""

import pytest
import sympy
from sympy import Eq, Implies, Sum
from terms import POINTS, claim

from symcert import InputError, Theorem
from symcert.exact.writing import written
from symcert.model.theorems.theorem import from_tree


@pytest.mark.parametrize(
    ("text", "stated", "variables"),
    [
        ("t^-2 + t^(1/2) >= t^(-3/2) + t^0 + t^1", "1/t^2 + sqrt(t) >= 1/sqrt(t)^3 + t^0 + t", ""),
        ("max(a, b, c) >= min(a, b, c, d)", "max(a, max(b, c)) >= min(a, min(b, min(c, d)))", ""),
        ("x[1+i-3] > x[-1] + x[m+0]", "x[i-2] > x[-1] + x[m]", "i"),
        ("x[j] > sum(i, x[i]) for all j, whenever j < m", "x[j] > sum(i, x[i]) if j < m", "j"),
        ("x[i] > 0 for all i < m and t > 0", "x[i] > 0 if i < m and t > 0", "i"),
        ("x[i] > 0 for all x[i] > t", "x[i] > 0 if x[i] > t", "i"),
        ("f(tt) > x[i] for all tt if tt > 0", "f(tt) > x[i] if tt > 0, for all real tt", "i $tt"),
        ("Gamma + γ + x1 + x2 + y1[i] + y2[i] > 0", "Gamma + γ + x1 + x2 + y1[i] + y2[i] > 0", "i"),
    ],
)
def test_what_a_line_says(text, stated, variables):
    (line,) = claim(text, "0 < 1").hypotheses
    assert (str(line.statement), line.statement.variables) == (stated, tuple(variables.split()))


def test_a_definition_is_written_out_at_its_indices():
    theorem = Theorem(POINTS, define={"g[i]": "i*x[i+1] + sum(j, A[i,j])"}, show="g[j-2] > g[-3]")
    sides = [written(theorem.scope.unfolded(side)) for side in theorem.steps[0].statement.sides]
    assert sides == ["(j - 2)*x[j-1] + sum(j', A[j-2,j'])", "-3*x[-2] + sum(j, A[-3,j])"]


def test_what_is_taken_on_trust_stays_in_the_file():
    assert from_tree(Theorem(show="t > 0", cites=["Farkas"]).tree()).cites == ("Farkas",)


def test_each_link_of_a_chain_is_a_line_with_the_conditions_of_all():
    stated = Theorem(POINTS, show={"box": "0 <= x[i] < x[i+1] if i < m"}).stated()
    assert stated == ["show box_1: 0 <= x[i] if i < m", "show box_2: x[i] < x[i+1] if i < m"]


@pytest.mark.parametrize(
    ("assume", "show", "message"),
    [
        ("f(t) > 0 for all t > 0", "f(1) > 0", "needs the names"),
        ("f(t) > 0 for all t > x[i]", "f(1) > 0", "needs the names"),
        ("t > 0; f(t) > 0 for all t", "f(0) > 0", "outside a `for all`"),
        ("t(t) > 0 for all t", "a > 0", "outside a `for all`"),
        ("a > 0 if f(t) > 0 for all t", "a > 0", "some or all"),
        ("a > 0 for all t", "a > 0", "not a number in the relation"),
        ("f(m) > 0 for all m", "f(1) > 0", "cannot take m"),
        ("t > 0", "t > 0 for all t", "leave out"),
        ("", "x_i > 0", r"write x\[i\]"),
        ("", "x[n] > 0", "index 'n'"),
        ("x > 0", "x[i] > 0", "one meaning"),
        ("", "a(b + 1) == a*b + a", r"write \* for a product"),
        ("", "sum(i, w[i]) > 0 if w[i] > 0", "some or all"),
        ("", "x[i] > 0 for some i", "cannot read"),
        ("", "max(i, x[i]) >= x[j]", "no max over an index"),
        ("", "sin(t) <= 1", "cannot use sin"),
        ("", "theta == θ", "look alike"),
        ("", "x[i]^i > 0", "exponent"),
        ("", "x[i*j] > 0", "not an index"),
        ("", "x[i+j] > 0", "not an index"),
        ("", "x[1.5] > 0", "not an index"),
        ("", "t^(1/3) > 0", "exponent"),
        ("", "t^101 > 0", "exponent"),
        ("", "theta_hat_i > 0", r"write theta_hat\[i\]"),
        ("", "A_ij' > 0", r"write A\[i,j\]"),
        ("", "Aᵢⱼ > 0", r"write A\[i,j\]"),
        ("", "sum(i, xi)^2 >= m*sum(i, xi^2)", r"write x\[i\]"),
        ("", "t^2 >= 0 only if t > 0", "found 'only'"),
        ("", "t^2 >= 0 except if t > 0", "found 'except'"),
        ("", "x1 == x[1]", "look alike"),
        ("", "x[1] == x_1", "look alike"),
        ("", "Gamma == Γ", "look alike"),
        ("", "x[i] == x[i,j]", "one meaning"),
        ("", "f(1) == f[1]", "one meaning"),
        ("", "i[1] > 0", "name of an index or a range"),
        ("", "m(1) > 0", "name of an index or a range"),
        ("", "same(s, t) > 0", "reserved"),
        ("", "log(s, t) > 0", "one argument"),
        ("", "sum(i) > 0", r"as sum\(i, term\)"),
        ("", "sum(t, t) > 0", "index 't'"),
        ("", "2e-1 < e", "ambiguous"),
        ("", "ax^2 >= 0", r"write a\*x"),
        ("w < 0", "sum(i, wx[i]^2) >= 0", r"write w\*x"),
        ("a < 0 and f(t) > 0", "af(t)^2 >= 0", r"write a\*f"),
        ("t < 0", "tlog(t)^2 >= 0", r"write t\*log"),
        *(("", f"a({inner})^2 >= 0", "call the function f, g or h") for inner in ("t - s", "t/2")),
        *(("", f"{name}(t)^2 >= 0", "cannot use") for name in ("log_2", "log₂", "lg", "arcsin")),
        *(("", f"sum(i, {name}) == m*{name}", "whatever the index") for name in ("xiyi", "aij", "x_i1", "thetai")),
        ("x[i] <= x[j] and i - j <= 0", "x[m] <= x[1]", "would be assumed for every i"),
        ("t >= 2ˣ", "t >= 2*t", r"write a power with \^"),
        ("f(e) > 2e-1 for all e", "f(1) > 0", "ambiguous"),
        ("x[i] <= x[j] and i <= j", "x[m] <= x[1]", "'i <= j' would be assumed for every i"),
        ("x[i] >= 1, i = 1", "x[m] >= 1", "after `if`"),
        ("x[i] >= 1 and 1 <= i <= t", "x[m] >= 1", "after `if`"),
        ("f(t) > 0 if t", "f(1) > 0", "cannot take t"),
        ("", "a^2 >= 0 if s > 0, b > 0 if t > 0", "one `if`"),
        ("", "a^2 >= 0 for all s > 0 and b > 0 for all t > 0", "one `if`"),
    ],
)
def test_what_may_not_mean_what_it_seems_to_is_refused(assume, show, message):
    with pytest.raises(InputError, match=message):
        claim(assume, show)


@pytest.mark.parametrize(
    ("define", "message"),
    [
        ({"L": "x[i]"}, "neither summed over nor an index"),
        ({"L": "L + 1"}, "use itself"),
        ({"L": "ax^2"}, r"write a\*x"),
        ({"M": "1", "L": "M + ax^2"}, r"write a\*x"),
        ({"L": "1", "g[i,i]": "x[i]"}, "different letters"),
        ({"L": "1", "h(x)": "x[1]"}, "one number"),
        ({"L": "1", "h(f)": "f(1)"}, "one number"),
        ({"L": "1", "h(t, t)": "t"}, "name of its own"),
        ({"L": "1", "h(i)": "i"}, "name of its own"),
        ({"L": "1", "h(m)": "m"}, "name of its own"),
        ({"L": "1", "g[i]": "1", "g[j]": "2"}, "defined twice"),
        ({"L": "g", "g[i]": "x[i]"}, "one meaning"),
        ({"L": "h(1, 2)", "h(t)": "t"}, "one meaning"),
        ({"L": "1", "h(2)": "1"}, "not a name"),
        ({"L": "1", "a + b": "1"}, "a name to define"),
        ({"L": "y - t", "h(t)": "L^2"}, "t is an argument here"),
        ({"h(t)": "k(t)", "k(u)": "u + L", "L": "t"}, "t is an argument here"),
    ],
)
def test_a_definition_that_has_no_plain_meaning_is_refused(define, message):
    with pytest.raises(InputError, match=message):
        Theorem(POINTS, define=define, show=["L == L"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"indices": {"m": "i", "n": "i"}}, "declared twice"),
        ({"indices": {"m": "i, m"}}, "declared twice"),
        ({"indices": {"m": ["i'"]}}, "not a name"),
        ({"indices": ["i"]}, "each range with its letters"),
        ({"indices": {"m": "i"}, "fixed": "i"}, "not fixed"),
        ({"indices": {"m": "i"}, "fixed": "a"}, "not a letter"),
        ({"indices": {"m": "i"}, "fixed": "m"}, "not a letter"),
        ({"indices": {"m": "i a"}, "fixed": "a", "show": "sum(a, x[a]) > 0"}, "is fixed"),
        ({"indices": {"m": "i", "n": "k"}, "show": "x[1] + x[i] > x[k]"}, "different ranges"),
        ({"indices": {"m": "i", "n": "k"}, "show": "x[i] + x[1] > x[n]"}, "different ranges"),
        ({"assume": {"S1": {"that": "t > 0", "label": "other"}}}, "also called"),
        ({"assume": {"sign": {"that": "t > 0", "label": "S1"}}}, "also called"),
        ({"assume": [{"that": "t > 0", "by": "t"}]}, "unknown key"),
        ({"show": ["t > 0", {"that": "t > 1", "by": ["S1", "t <= 2"]}]}, r"show\[2\].by: cannot read"),
        ({"show": {"big: t > 9 and": "0 < 1"}}, "a colon or a relation"),
        ({"show": [{"that": "0 < 1", "label": "t ≥ 9"}]}, "a colon or a relation"),
        ({"indices": {"edges": "e"}, "show": "2e-1 < 1"}, "ambiguous"),
        ({"define": {"h(e)": "2e-1"}, "show": "h(5) < 1"}, "ambiguous"),
        ({"indices": {"m": "i"}, "show": "m*ax^2 >= 0"}, r"write a\*x"),
        ({"define": ["L"]}, "what they stand for"),
        ({"show": []}, "nothing to show"),
        ({"show": [["t > 0"]]}, "one formula"),
        ({"show": ["t > 0"] * 501}, "limit of 500"),
        ({"show": [f"t{k} > 0" for k in range(201)]}, "limit of 200"),
        ({"show": {1: "t > 0", "1": "t < 0"}}, "repeated"),
        ({"title": "Two"}, "also given"),
    ],
)
def test_a_file_that_has_no_one_meaning_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        from_tree({"title": "One", "theorem": {"show": ["t > 0"]} | keys})


i, j, m, n = sympy.symbols("i j m n", integer=True, positive=True)
a, b, c = sympy.symbols("a b c")
w, x = sympy.IndexedBase("w", positive=True), sympy.IndexedBase("x")
k = sympy.Idx("k", m)


@pytest.mark.parametrize(
    ("keys", "stated"),
    [
        (
            {"show": [Sum(w[i] * x[j] ** 2, (i, 1, m), (j, 1, m)) >= Sum(w[i] * x[i], (i, 1, m))]},
            "assume H1: w[i] > 0; show S1: sum(j, sum(i, w[i]*x[j]^2)) >= sum(i, w[i]*x[i])",
        ),
        (
            {"indices": {"points": "i, j"}, "assume": {"low": "a > 0"}, "show": Sum(w[i], (i, 1, m)) >= m},
            "assume low: a > 0; assume w[i]_is_declared: w[i] > 0; show S1: sum(i, w[i]) >= points",
        ),
        (
            {"assume": "a > 0", "show": Eq(a, sympy.Symbol("z", nonpositive=True))},
            "assume H1: a > 0; assume H2: z <= 0; show S1: a == z",
        ),
        ({"show": Sum(x[i + 1], (i, 0, m - 1)) >= m}, "show S1: sum(i, x[i+1]) >= m"),
        ({"show": x[k] >= 0}, "show S1: x[k] >= 0"),
        ({"show": 1 / a > b**-3}, "show S1: 1/a > 1/b^3"),
        ({"define": {a: b**2}, "show": a >= 0}, "define a: b^2; show S1: a >= 0"),
        ({"show": Implies(a > 0, Implies((b > 0) & (b < 1), c > 0))}, "show S1: c > 0 if a > 0 and b > 0 and b < 1"),
    ],
)
def test_sympy_states_the_same_theorem_as_text(keys, stated):
    assert "; ".join(Theorem(**keys).stated()) == stated


@pytest.mark.parametrize(
    ("indices", "show", "message"),
    [
        (None, Sum(x[i], (i, 2, m + 1)) >= 0, "from 1"),
        (None, Sum(x[i], (i, 1, m - 1)) >= 0, "from 1"),
        (None, Sum(i * x[i], (i, 0, m - 1)) >= 0, "count from 1"),
        (None, Sum(x[i], (i, 0, m - 1)) >= x[0], "count from 1"),
        (None, Sum(x[i], (i, 0, m - 1)) >= Sum(x[j], (j, 1, m)), "some sums start"),
        (None, Sum(x[i], (i, 1, m)) >= Sum(x[i], (i, 1, n)), "one size"),
        ({"p": "i", "q": "j"}, Sum(x[i], (i, 1, m)) >= Sum(a, (j, 1, m)), "one size"),
        ({"m": "i", "n": "j"}, Eq(Sum(x[j], (j, 1, i), (i, 1, m)), m * Sum(x[j], (j, 1, i))), "up to the index i"),
        ({"m": "i j"}, Eq(Sum(1, (j, 1, i)), m), "up to the index i"),
        ({"m": "i", "n": "j"}, Eq(Sum(1, (i, 1, n)), m), "declared in the range m"),
        ({"a": "i"}, Sum(1, (i, 1, m)) <= a, "use one name"),
        (None, Sum(x[i], (i, 1, sympy.Symbol("m", nonnegative=True))) > 0, "never empty"),
        (None, Sum(x[i], (i, 1, sympy.Symbol("m", negative=True))) > 0, "never empty"),
        (None, sympy.Function("exp")(a) > 0, "cannot be called exp"),
        (None, Implies(Implies(a > 0, b > 0), b > 0), "cannot use"),
        (None, Implies(a > 0, b > 0) & (c > 0), "cannot use"),
        (None, (a > 0) | (b > 0), "cannot use"),
        (None, x[i] == x[j], "already False"),
        (None, sympy.true, "already True"),
        (None, a >= sympy.Symbol("a", real=True), "two different"),
        (None, sympy.Symbol("a + b") >= 0, "not a name"),
        (None, sympy.Symbol("ａ") >= 0, "not a name"),
        (None, n >= a, "real numbers"),
        (None, Eq(sympy.Symbol("z", imaginary=True), a), "real numbers"),
    ],
)
def test_sympy_that_no_text_would_say_is_refused(indices, show, message):
    with pytest.raises(InputError, match=message):
        Theorem(indices, show=[show])


def test_a_word_that_is_defined_or_is_a_symbol_may_have_a_power():
    assert Theorem({"m": "i"}, show="sum(i, price + t) >= 0").stated() == ["show S1: sum(i, price + t) >= 0"]
    assert Theorem(define={"SS": "t^2"}, show="SS^2 >= 0").stated()[-1] == "show S1: SS^2 >= 0"
    assert Theorem(show=sympy.Symbol("dx") ** 2 >= 0).stated() == ["show S1: dx^2 >= 0"]
    assert Theorem(show=sympy.IndexedBase("dx")[1] ** 2 >= 0).stated() == ["show S1: dx[1]^2 >= 0"]


@pytest.mark.parametrize("show", ["f(t - s)^2 >= 0", "u(t - s)^2 >= u(t)", "u(t - s, 1)^2 >= 0", "u(t - s) >= 0"])
def test_what_is_plainly_a_function_stays_one(show):
    assert Theorem(show=show).stated() == [f"show S1: {show}"]


@pytest.mark.parametrize("assume", [["x[i] >= i"], "x[m] >= 0", {"label": {"that": "t >= i*x[1]"}}])
def test_text_about_indices_does_not_go_with_a_sum_from_zero(assume):
    with pytest.raises(InputError, match="count from 1"):
        Theorem(assume=assume, show=Sum(x[i], (i, 0, m - 1)) >= m)
    assert Theorem(assume="t > 0", show=Sum(x[i], (i, 0, m - 1)) >= m).stated()[-1] == "show S1: sum(i, x[i]) >= m"


def test_text_cannot_name_a_size_that_its_range_has_replaced():
    with pytest.raises(InputError, match="use one name"):
        Theorem({"points": "i"}, assume="m < 0", show=Sum(1, (i, 1, m)) >= 1)
