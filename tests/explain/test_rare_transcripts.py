"""The passages that only an unusual result calls for."""

from symcert import Inequality, Isotonic, Program, Regression, Theorem, solve, transcript

BUMP = Regression(x=[0, 1, 3], y=[0, "t", 0], weights=[1, 2, 1], parameters=["t"])
NAMES = [f"x{k}" for k in range(30)]
RISING = [f"x{k + 1} >= x{k} + 1" for k in range(29)]


def flat(statement):
    return " ".join(transcript(statement).text().split())


def test_a_large_infeasible_program():
    """The constraints of the cycle add up to 29 <= 0."""
    text = flat(solve(Program(NAMES, minimize="x0", constraints=[*RISING, "x0 >= x29"])))
    assert "There are no points of 30 real variables that meet the certificate's 30 inequalities." in text
    assert "its least value is 29 > 0" in text


def test_a_large_unbounded_program():
    text = flat(solve(Program(NAMES, minimize="-x0", constraints=RISING)))
    assert "has no lower bound" in text and "falls without end" in text


def test_a_claim_beside_a_bound_is_about_the_stated_values():
    """The optimum has x = y = 1, so the claim is false there."""
    exact = solve(Program(["x", "y"], minimize="x^2 + y^2", constraints={"sum": "x + y >= 2"}))
    near = {"values": {"x": "11/10", "y": 1}, "multipliers": {"sum": 2}, "gap": "1/4"}
    text = flat(exact.replace(solution=near, claims=["x > y"]))
    assert "is 221/100 when" in text and "The certificate's own values also have x > y." in text


def test_a_case_that_a_claim_leaves_out():
    assert "there is nothing to show for t > 0" in flat(solve(BUMP).replace(claims=["heights[1] > 0 for all t > 0"]))


def test_a_claim_with_a_sum():
    """The residuals of a convex fit sum to zero, and the weighted responses to 2t."""
    text = flat(solve(BUMP).replace(claims=["sum(i, weights[i]*heights[i]) == 2*t"]))
    assert "Every function that attains it has Σᵢ weightsᵢ heightsᵢ = 2 t." in text


def test_a_claim_about_a_prediction_names_its_rule():
    line = solve(Regression(x=[0, 1, 3], y=[0, 2, 6]))
    assert "Predictions are by the rule named: “envelope”." in flat(line.replace(claims=["envelope(2) == 4"]))


def test_many_cases_are_shown_to_cover_the_parameters_by_their_walls():
    """Each of the four bends is free or flat, which makes 16 cases."""
    text = flat(solve(Regression(x=list(range(6)), y=list("abcdef"), parameters=list("abcdef"))))
    assert "no straight walk from that point leaves the cases" in text


def test_bounds_from_a_column_are_named():
    x = list(range(40))
    text = flat(solve(Regression(x=x, y=[7 * k % 11 for k in x], height_min=[k // 8 for k in x])))
    assert "with f(xᵣ) at least each row's “height_min”" in text


def test_an_undecided_step_is_not_stated_as_a_proposition():
    """It is true, by the inequality of power means, but needs steps in between."""
    means = "sum(i, x[i]^7)*m^6 >= sum(i, x[i])^7"
    text = flat(Theorem(indices={"m": ["i"]}, assume={"positive": "x[i] > 0"}, show={"means": means}))
    assert "was neither derived nor refuted" in text and "Claim, not proved." in text and "Proposition" not in text


def test_a_fact_that_is_left_for_later_is_proved():
    means = "sum(i, x[i]^3)*sum(i, 1/x[i]^3) >= m^2"
    text = flat(Theorem(indices={"m": ["i"]}, assume={"positive": "x[i] > 0"}, show={"means": means}))
    assert "The right side is not negative" in text.partition("It remains to show that")[2]


def test_an_index_that_is_renamed_stays_a_subscript():
    """The user has j, and b and c, which would stand in for it."""
    family = solve(Isotonic([1, 2], ["b", "c"], parameters=["b", "c"]))
    claim = "heights[i] <= heights[j] for all i, j with x[i] < x[j]"
    assert r"g_{iJ} = \theta_{i} - \theta_{J}" in transcript(family.replace(claims=[claim]), full=True).latex()


def test_a_label_keeps_its_characters_in_markdown():
    best = solve(Program(["x"], maximize="x", constraints={"R&D_1": "x <= 1", "no_debt": "x >= 0"}))
    text = transcript(best).markdown()
    assert "(R\\&D\\_1)\n\n```math\nx \\le 1," in text and r"\text{(no}\_\text{debt)}" in text


def test_the_signs_of_factors_are_taken_by_cases():
    text = flat(Inequality("x*y >= 0", "x*y^3 >= 0"))
    assert all(f"): y {sign} 0." in text for sign in "<=>")
