"""A problem is the one that its user meant: with their names, their rows and their symbols."""

import pandas as pd
import pytest
import sympy
from cases import UNEQUAL, broken, unequal

import symcert
from symcert import Certificate, InputError, Isotonic, Program, Regression, check, solve
from symcert.model.typed import untyped

TABLE = pd.DataFrame({"dose": [0, 1, 3], "gain": [0, 2, 0], "n": [1, 2, 1]}, index=list("abc"))


@pytest.mark.parametrize("suffix", ["yaml", "json"])
def test_column_names_stay_with_the_problem_and_its_file(suffix, tmp_path):
    fit = solve(Regression(TABLE[["dose"]], TABLE["gain"], TABLE["n"]))
    symcert.save(fit, path := tmp_path / f"fit.{suffix}")
    names = {"x": ("dose",), "y": ("gain",), "weights": ("n",)}
    assert symcert.load(path).problem.column_names == fit.problem.replace(shape="concave").column_names == names
    assert "y" not in fit.problem.replace(y=[1, 2, 3]).column_names
    assert check(fit, Regression(**UNEQUAL)).proved


@pytest.mark.parametrize("key", ["y", "weights", "covariates", "height_max"])
def test_rows_are_never_paired_across_different_indexes(key):
    with pytest.raises(InputError, match=f"{key}: its index differs from that of x"):
        Isotonic(**{"x": TABLE["dose"], "y": TABLE["gain"], key: TABLE["n"].iloc[::-1]})


@pytest.mark.parametrize("word", ["integer", "nonnegative", "rational", "imaginary", "extended_positive"])
def test_a_variables_assumptions_are_never_dropped(word):
    n = sympy.Symbol("n", **{word: True})
    for variables in ["n"], [n]:
        with pytest.raises(InputError):
            Program(variables, minimize=(2 * n + 1) ** 2)


def test_a_loaded_family_is_in_the_users_symbols(tmp_path):
    t = sympy.Symbol("t", positive=True)
    symcert.save(solve(Regression([0, 1, 3], [0, t, 0], [1, 2, 1])), path := tmp_path / "family.yaml")
    assert symcert.load(path).heights[0] == 12 * t / 19
    path.write_text(path.read_text().replace("t: positive", "t: negative"))
    with pytest.raises(InputError, match="does not assume that t is negative"):
        symcert.load(path)


def test_nothing_of_a_problem_can_be_changed():
    program, fit = Program(["u"], minimize="u^2", constraints={"low": "u >= 1"}), Regression(**UNEQUAL, huber=1)
    for mapping in program.constraints, program.relations, program.symbols, fit.constraints, fit.levels:
        with pytest.raises(TypeError):
            mapping["more"] = 1


@pytest.mark.parametrize(
    "solution",
    [
        {"θ": "(24, 20, 12)/19", "ζ": "-4/19*(1, 1, 1)", "λ": {"(2,1)": "24/19", "2, 3": "12/19"}},
        {"Theta": r"\frac{1}{19}(24, 20, 12)", "mu": {"2": "12/19"}},
        {r"\theta": "24/19, 20/19, 12/19", "chord multipliers": {2: "12/19"}},
        {"heights": ["(24/19", "20/19", "12/19)"], "μ": {2: "12/19"}},
    ],
)
def test_answers_as_students_type_them(solution):
    certificate = Certificate(Regression(**UNEQUAL), solution)
    assert check(certificate).proved
    assert certificate.heights == unequal().heights


@pytest.mark.parametrize("text", ["1,5", "1 + (2, 3)", "(1, 2)/3 + 1", "max(1, 2)", "(1 + 2)/3", "(1, 2", "2^(1, 2)"])
def test_what_is_no_list_is_left_alone(text):
    assert untyped(text) == text


def test_rows_in_round_brackets():
    assert untyped(["(1", "0)", "(0", "1/2)"]) == [["1", "0"], ["0", "1/2"]]
    assert untyped(["(1", "0)"]) == ["1", "0"]
    with pytest.raises(InputError, match="a second time"):
        Certificate(Regression(**UNEQUAL), {"θ": [1, 1, 1], "heights": [1, 1, 1]})


def test_a_blank_answer_is_not_completed():
    done = symcert.complete(Certificate(Regression(**UNEQUAL)))
    assert (done.verdict.status, done.supplied) == ("undecided", ())


def test_the_sign_of_an_equalitys_multiplier_is_named():
    program = Program(["u", "v"], minimize="u^2 + v^2", constraints={"line": "u + v == 3", "low": "u >= 2"})
    answer = Certificate(program, values={"u": 2, "v": 1}, multipliers={"line": 2, "low": 2})
    assert broken(answer) == {"stationarity"}
    assert "The multiplier of line has the wrong sign" in " ".join(symcert.diagnose(answer))


def test_rejected_decimals_are_told_how_near_they_are():
    # The flat fit 1.0 is feasible, and its loss of 2 exceeds the optimum by 2/19, or 0.105.
    rounded = unequal(heights=[1, 1, 1], slopes=[0, 0, 0], multipliers={"2->1": "1.2", "2->3": "0.6"})
    said = " ".join(symcert.diagnose(rounded))
    assert "within 0.37 of those, and their loss within 0.11 of the optimum" in said
    assert "With `gap: 0.11`" in said


def test_new_values_for_the_rows_need_the_same_index():
    rows = pd.DataFrame({"x": [1, 2, 3], "y": [30, 10, 20]}, index=list("ABC"))
    problem, shuffled = Regression(rows.x, rows.y), rows.y.sort_values()
    for key in "x", "y", "weights", "covariates", "height_min":
        with pytest.raises(InputError, match=f"{key}: its index differs"):
            problem.replace(**{key: shuffled})
    with pytest.raises(InputError, match="fitted: its index differs"):
        symcert.audit(problem, shuffled)
    with pytest.raises(InputError, match="heights: its index differs"):
        symcert.interpolate(problem, shuffled)
    assert list(problem.replace(x=shuffled, y=shuffled).row_index) == list("BCA")


def test_a_series_for_the_inputs_is_matched_by_name():
    x, y = pd.DataFrame({"land": [1, 2], "labour": [2, 1]}), [0, 1]
    least = pd.Series({"labour": 2, "land": 0})
    assert Regression(x, y, slope_min=least).slope_min == Regression(x, y).replace(slope_min=least).slope_min == (0, 2)
    ways = pd.Series({"labour": "decreasing", "land": "increasing"})
    assert symcert.Isotonic(x, y, directions=ways).directions == ("increasing", "decreasing")
    with pytest.raises(InputError, match="have no names"):
        Regression(x.to_numpy(), y, slope_min=least)


@pytest.mark.parametrize("text", ["1,5, 2,5", "(1,000, 2,000)", "(0,5, 1)/2"])
def test_decimal_commas_do_not_part_a_list(text):
    with pytest.raises(InputError, match="x: expected a list"):
        symcert.Density(text)


def test_a_solution_is_in_the_parameters_of_its_own_problem():
    family = solve(Regression([0, 1, 2], [0, "t", 0], parameters=["t"]))
    for certificate in family, family.cases[0]:
        with pytest.raises(InputError, match="t is no parameter of this problem"):
            certificate.replace(problem=Regression([0, 1, 2], [0, "s", 0], parameters=["s"]))


def test_replace_takes_the_keys_that_a_solution_does():
    assert unequal().replace(θ=[1, 1, 1], Gap=1).heights == [1, 1, 1]
    assert broken(unequal().replace(Loss=1)) == {"loss"}
    with pytest.raises(InputError, match="did you mean 'heights'"):
        unequal().replace(hieghts=[1, 1, 1])
    with pytest.raises(InputError, match="not both"):
        unequal().replace(heights=[1, 1, 1], solution={})


def test_a_proved_fit_with_a_root_is_refused_where_rational_numbers_are_needed():
    fit = Certificate(Regression([0, 1, 2], [0, 1, 4]), heights=[0, 1, 4], slopes=[0, "sqrt(2)", 4], multipliers={})
    assert check(fit).proved
    for ask in fit.to_frame, lambda: symcert.predict(fit, "3/2"):
        with pytest.raises(InputError, match=r"sqrt\(2\) is not one"):
            ask()
    with pytest.raises(InputError, match="rational"):
        symcert.plot(fit)


def test_no_key_of_a_case_is_ignored():
    case = {"assume": [], "solution": {"heights": ["t"], "multipliers": {}}, "claims": ["t > 0"]}
    with pytest.raises(InputError, match="unknown key 'claims'"):
        Certificate(Isotonic([0], ["t"], parameters=["t"]), cases=[case])


def test_a_certificate_tells_the_gap_that_it_states():
    assert (unequal().gap, unequal(gap=2).gap) == (None, 2)


@pytest.mark.parametrize("listed", [{"denominators": ["t"]}, {"obligations": ["t > 0"]}], ids=str)
def test_what_a_solution_lists_as_needed_for_a_value_is_checked(listed):
    family = Isotonic([0], ["t"], parameters=["t"])
    assert broken(Certificate(family, heights=["t"], multipliers={}, **listed)) == {"defined"}
