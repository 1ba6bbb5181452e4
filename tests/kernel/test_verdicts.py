"""How decisions become a verdict, and what a verdict then says."""

import pytest
from cases import UNEQUAL, broken, unequal

import symcert
from symcert import Certificate, InputError, Isotonic, Regression, SymcertError, UndecidedError, check, solve
from symcert.exact.column import Column
from symcert.exact.region import Region
from symcert.exact.values import symbol
from symcert.kernel import decide
from symcert.kernel.judge import confirm
from symcert.kernel.optimum import against_optimum
from symcert.kernel.seal import decided, issue
from symcert.model.requirement import Requirement


def test_a_failure_behind_an_open_sign_is_still_found(monkeypatch):
    settle = Region.settle

    def only_numbers(region, relation):
        if relation.value == symbol("t"):
            raise UndecidedError("planted")
        return settle(region, relation)

    monkeypatch.setattr(Region, "settle", only_numbers)
    found = decide(Requirement("test", "", "it", Column.of([symbol("t"), 1, -1]), ">="), Region(("t",)))
    assert (len(found.doubts), len(found.failures), found.unmet) == (1, 1, 2)


def test_a_witness_that_fails_is_an_error():
    with pytest.raises(SymcertError, match="witness was rejected"):
        confirm(Requirement("test", "", "it", Column([1]), "=="))


def test_no_verdict_comes_of_no_checks_and_no_gap_is_tolerated_unasked():
    with pytest.raises(TypeError, match="needs a check"):
        issue([])
    assert not issue([decided("test")], gap=1)


def test_only_a_bounded_verdict_has_a_gap():
    assert check(unequal(heights=[0, 2, 0], gap=100)).gap is None
    assert check(unequal()).gap is None


def test_a_tolerance_is_not_negative():
    assert check(unequal(gap=0), gap=0)
    with pytest.raises(InputError, match="not negative"):
        check(unequal(gap=0), gap=-1)


def test_a_failure_names_its_case_and_its_parameters():
    family = Isotonic([0], ["t"], parameters=["t"])
    cases = [{"assume": [side], "solution": {"heights": [0], "multipliers": {}}} for side in ("t != 3", "t == 3")]
    assert str(check(Certificate(family, cases=cases)).failures[1]).startswith("height-stationarity (8) at case 2, 1")
    assert str(check(Certificate(family, cases=cases)).failures[1]).endswith("it fails at t = 3")


@pytest.mark.parametrize(
    "other",
    [
        {"x": [0, 1, 4]},
        {"x": [[0, 0], [1, 0], [3, 0]]},
        {"weights": [1, 2, 2]},
        {"shape": "concave"},
        {"slope_min": -9},
        {"slope_max": 9},
        {"height_min": -9},
        {"height_max": [9, None, 9]},
        {"returns": "constant"},
        {"ridge": 1},
        {"huber": 9},
        {"covariates": [0, 0, 0]},
    ],
    ids=str,
)
def test_every_keyword_makes_another_problem(other):
    plain, problem = unequal(), Regression(**UNEQUAL | other)
    assert broken(check(plain, problem)) == {"problem"}
    assert "problem" in broken(check(Certificate(problem), plain.problem))
    assert "problem" not in broken(check(Certificate(problem), Regression(**UNEQUAL | other)))


def test_bounds_on_other_rows_make_another_problem():
    some, every = (Regression(**UNEQUAL, height_min=bounds) for bounds in ([0, None, 0], 0))
    assert "it has [0, '-inf', 0], but one for each row is required" in str(check(Certificate(some), every))


def test_only_a_problem_can_be_required_and_only_of_a_certificate():
    with pytest.raises(InputError, match="expected a problem"):
        check(unequal(), unequal())
    with pytest.raises(InputError, match="no problem to compare"):
        check(symcert.Inequality("1 > 0"), unequal().problem)


def test_only_the_optimum_of_the_same_problem_refutes():
    with pytest.raises(SymcertError, match="another problem"):
        against_optimum(unequal(), solve(Regression([0, 1, 3], [0, 0, 0])))


def test_heights_that_are_not_unique_are_refuted_by_their_loss_alone():
    best = solve(problem := Isotonic([1, 2], [3, 1], quantile="1/2"))
    for heights, refuted in ([2, 2], False), ([5, 5], True), ([3, 1], True):
        assert any(one.failures for one in against_optimum(Certificate(problem, heights=heights), best)) == refuted
