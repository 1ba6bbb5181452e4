"""What every problem demands of its data and its solutions, and what a tolerance is a share of."""

from fractions import Fraction

import pandas as pd
import pytest
import sympy

from symcert import Certificate, InputError, Program, Regression, check
from symcert.exact.column import Column
from symcert.model.solution import Solution
from symcert.model.typed import untyped


@pytest.mark.parametrize("constant, unit", [(0, 1), (99, 100), (-101, 100)])
def test_a_programs_tolerance_is_a_share_of_its_objective_or_of_one(constant, unit):
    """At v = 1, the objective v² + c is 1 + c, and the optimum is 1 less."""
    problem = Program(["v"], minimize=f"v^2 + ({constant})")
    near = Certificate(problem, values={"v": 1}, multipliers={}, gap=1)
    assert check(near).status == "bounded"
    assert check(near, gap=Fraction(1, unit))
    assert not check(near, gap=Fraction(1, unit + 1))


def test_data_without_parameters_are_rational():
    with pytest.raises(InputError, match="is not rational"):
        Regression([0, 1, 2], [0, "sqrt(2)", 0])


@pytest.mark.parametrize(
    "problem, part",
    [(Program(["u", "v"], minimize="u^2 + v^2"), "values"), (Regression([0, 1, 2], [0, 1, 0]), "chord_multipliers")],
)
def test_a_part_of_another_length_is_not_broadcast(problem, part):
    with pytest.raises(InputError):
        Certificate(problem, Solution.of(**{part: Column([0])}))


def test_a_solution_cannot_be_changed():
    with pytest.raises(TypeError):
        Solution.of(heights=Column([0])).parts["heights"] = None


def test_a_minus_sign_before_a_vector_turns_each_entry():
    assert Regression([0, 1], untyped("-(1, 2 - 5)")).y.values() == [-1, 3]


def test_a_listed_denominator_must_not_vanish():
    problem = Regression([0, 1], [0, "t"], parameters=["t"])
    fit = {"heights": [0, "t"], "slopes": ["t", "t"], "multipliers": {}}
    assert check(Certificate(problem, **fit)).proved
    assert check(Certificate(problem.obliged(denominators=["t"]), **fit)).status == "rejected"


def test_only_a_parameter_can_be_set():
    with pytest.raises(InputError, match="parameter"):
        Regression([0, 1], [0, "t"], parameters=["t"]).at(t=1, s=2)


def test_a_parameter_is_set_in_lists_of_bounds_too():
    family = Regression([(0, 0), (1, 1)], [0, 1], slope_max=["t", "2*t"], parameters=["t"])
    assert list(family.subs(t=3).slope_max) == [3, 6]


def test_the_rows_keep_their_labels_until_the_inputs_are_replaced():
    problem = Regression(pd.Series([0, 1], index=["a", "b"]), [0, 1])
    assert list(problem.replace(y=[1, 0]).row_index) == ["a", "b"]
    assert problem.replace(x=[2, 3]).row_index is None


def test_a_solution_claims_only_an_outcome_that_its_problem_can_have():
    for outcome in "infeasible", "unbounded":
        with pytest.raises(InputError, match=f"cannot be {outcome}"):
            Certificate(Regression([0, 1], [0, 1]), Solution(outcome=outcome))


def test_slopes_in_two_dimensions_are_read_back_by_point():
    slopes = [[1, 2], [3, 4], [5, 6]]
    assert Certificate(Regression([(0, 0), (1, 0), (0, 1)], [0, 0, 0]), slopes=slopes).slopes == slopes


def test_a_variable_that_is_left_out_is_not_taken_for_zero():
    with pytest.raises(InputError, match="'v'"):
        Certificate(Program(["u", "v"], minimize="u^2 + v^2"), values={"u": 0})


def test_a_claim_names_a_variable_by_its_own_name():
    problem = Program(["u", "v"], minimize="(u - 1)^2 + (v - 2)^2")
    for claim, status in ("v == 2*u", "proved"), ("v == u", "rejected"):
        assert check(Certificate(problem, values={"u": 1, "v": 2}, multipliers={}, claims=claim)).status == status


def test_a_bound_is_false_as_a_boolean_without_a_tolerance():
    verdict = check(Certificate(Program(["v"], minimize="v^2"), values={"v": 1}, multipliers={}, gap=1))
    assert verdict.status == "bounded" and not verdict


def test_a_typed_list_with_decimal_commas_is_not_cut_at_them():
    with pytest.raises(InputError):
        Regression([0, 1, 2, 3], untyped("11,5, 12,5"))


def test_no_symbol_takes_a_name_that_claims_use():
    with pytest.raises(InputError, match="reserved"):
        Regression([0, 1], [0, sympy.Symbol("loss")])


def test_a_variable_that_cancels_from_a_coefficient_is_not_forgotten():
    with pytest.raises(InputError, match="free of the variables"):
        Program(["u"], minimize="u^2", constraints=[{"linear": {"u": "u/u"}, "max": 1}])
