"""Programs in any formulas: (D3), and above all that no point is passed which is not optimal."""

import pickle
from itertools import pairwise
from random import Random

import pytest
import sympy
import z3
from cases import broken
from flint import fmpq
from formulas import NOISE, high_precision, random_formula

from symcert import Certificate, InputError, Program, check, complete, diagnose, load, prove, save, solve
from symcert.exact import limits, satisfy
from symcert.exact.printing import text
from symcert.exact.reading import Reader
from symcert.exact.values import ONE, derivative, substitute
from symcert.kernel.convexity import why_convex
from symcert.kernel.kkt import Candidate
from symcert.kernel.minimum import BY_CONVEXITY, BY_TANGENTS, ON_DOMAIN, ON_EQUALITIES, ON_FEASIBLE, Minimum

XY = ["x", "y"]
VALID = {  # worked by hand; each optimum and its multipliers are unique
    "disc": ({"maximize": "x + 2*y", "constraints": ["x^2 + y^2 <= 1"]}, ["1/sqrt(5)", "2/sqrt(5)"], ["sqrt(5)/2"]),
    "entropy": (
        {"minimize": "x*log(x) + y*log(y)", "constraints": ["x + y == 1", "x >= 2/3"]},
        ["2/3", "1/3"],
        ["log(3) - 1", "log(2)"],
    ),
    "product": ({"maximize": "x*y", "constraints": ["x + 2*y == 4"]}, ["2", "1"], ["1"]),
    "fence": ({"maximize": "x*y", "constraints": ["x + y <= 2", "x >= 0", "y >= 0"]}, ["1", "1"], ["1", "0", "0"]),
    "kink": ({"maximize": "min(x, y)", "constraints": ["x + y == 2"]}, ["1", "1"], ["1/2"]),
    "edge": ({"minimize": "exp(x) + y^2", "constraints": ["y - x == 1"], "domain": ["x >= 0"]}, ["0", "1"], ["-2"]),
    "tip": ({"minimize": "sqrt(x^2 + y^2) + y", "constraints": ["x == 0", "y >= 1"]}, ["0", "1"], ["0", "2"]),
    "family": (
        {"minimize": "a/x + y", "constraints": ["x <= y"], "domain": "x > 0", "parameters": "a", "assume": "a > 0"},
        ["sqrt(a)", "sqrt(a)"],
        ["1"],
    ),
}


def certificate(keys, values, multipliers=None, variables=XY, **more):
    solution = {"values": dict(zip(variables, values))}
    if multipliers is not None:
        solution["multipliers"] = {f"c{k}": amount for k, amount in enumerate(multipliers, 1)}
    return Certificate(Program(variables, **keys), solution | more)


@pytest.fixture
def hurried(monkeypatch):
    """Signs that take long are left undecided, and are not remembered as such."""
    monkeypatch.setattr(limits, "SEARCHING", 100)
    yield
    satisfy.forget()


@pytest.mark.parametrize("name", VALID)
def test_a_change_to_any_one_entry_is_rejected(name):
    keys, values, multipliers = VALID[name]
    valid = certificate(keys, values, multipliers)
    assert check(valid).proved
    entries = [*values, *multipliers, text(valid.problem.loss(valid.solution))]
    for k in range(len(entries)):
        for change in "1/10^30", "-1/3":
            x, y, *amounts, loss = (f"{entry} + {change}" if j == k else entry for j, entry in enumerate(entries))
            assert check(certificate(keys, [x, y], amounts, loss=loss)).status == "rejected", (k, change)


@pytest.mark.parametrize("name", VALID)
def test_the_point_alone_is_completed(name):
    keys, values, multipliers = VALID[name]
    assert check(certificate(keys, values)).status == "undecided"
    completion = complete(certificate(keys, values))
    assert completion.proved and completion.supplied == ("multipliers",)
    assert completion.certificate.multipliers == certificate(keys, values, multipliers).multipliers


@pytest.mark.parametrize(
    ("keys", "x", "failing"),
    [
        ({"minimize": "x^3"}, "0", "convexity"),
        ({"minimize": "x^2 - x^4/10^40"}, "0", "convexity"),
        ({"minimize": "x + 1/x"}, "1", "convexity"),
        ({"minimize": "x^2 + 1/x^2 + max(0, x) - x"}, "1", None),
        ({"minimize": "x + 1/x", "domain": "x^2 >= 1/4"}, "1", "convexity"),
        ({"minimize": "x + 1/x", "domain": "x > 0"}, "1", None),
        ({"minimize": "x^3 - 3*x", "domain": "x >= -2"}, "1", None),
        ({"minimize": "x^3 - 3*x", "domain": "x >= -2.000001"}, "1", "convexity"),
        ({"minimize": "min(x^2, (x - 5)^2 - 1)"}, "0", "convexity"),
        ({"minimize": "-log(x^2) + x^2 + x"}, "(sqrt(17) - 1)/4", "convexity"),
        ({"minimize": "-abs(x)"}, "0", "stationarity"),
        ({"minimize": "abs(x) + 2*x"}, "0", "stationarity"),
        ({"minimize": "sqrt(abs(x)) - x"}, "0", "convexity"),
        ({"minimize": "x^2 + x/x"}, "0", "feasibility"),
        ({"minimize": "x^2 + 0*log(x)"}, "0", "feasibility"),
        ({"minimize": "(x + 1)^2 + sqrt(x)^2"}, "-3/2", "feasibility"),
        ({"minimize": "(x + 1)^2 + sqrt(x)^2"}, "0", None),
        ({"minimize": "x", "domain": "x > 0"}, "0", "feasibility"),
        ({"minimize": "x^2", "domain": "0 <= x <= 1"}, "1", "stationarity"),
        ({"minimize": "(x + 1)^4", "constraints": ["log(x) <= inf"]}, "-1", "feasibility"),
        ({"minimize": "x^2 + t*x^4", "parameters": "t", "assume": "t >= -1e-9"}, "0", "convexity"),
        ({"minimize": "x^2 + abs(x) + t*x", "parameters": "t", "assume": "t^2 <= 1"}, "0", None),
        ({"minimize": "x^2 + abs(x) + t*x", "parameters": "t", "assume": "t^2 <= 1.01"}, "0", "stationarity"),
        ({"minimize": "x^t - t*x", "parameters": "t", "assume": "t >= 1"}, "1", None),
        ({"minimize": "x^t - t*x", "parameters": "t", "assume": "t >= 1/2"}, "1", "convexity"),
    ],
)
def test_points_that_look_optimal(keys, x, failing):
    verdict = check(certificate(keys, [x], variables=["x"]))
    assert verdict.failures[0].condition == failing if failing else verdict.proved


def polynomial(random, degree):
    powers = [(i, j) for i in range(degree + 1) for j in range(degree + 1 - i) if i + j >= 2]
    cross = [f"{random.randint(-2, 2)}*x^{i}*y^{j}" for i, j in random.sample(powers, 2)]
    return " + ".join([f"{random.randint(0, 2)}*x^{degree}", f"{random.randint(0, 2)}*y^{degree}", *cross])


@pytest.mark.slow
def test_polynomial_verdicts_agree_with_z3(hurried):
    """The origin is a KKT point by construction, so only (D3) can tell whether it is optimal."""
    statuses = []
    for seed in range(40):
        random = Random(seed)
        operator, amount = random.choice(["<=", "=="]), random.randint(0, 2)
        side = f"x - 2*y + {random.choice(['0', polynomial(random, 2)])}"
        objective = f"{polynomial(random, random.choice([2, 4]))} - {amount}*(x - 2*y)"
        keys = {"minimize": objective, "constraints": [f"{side} {operator} 0"], "domain": random.choice([[], "y > -1"])}
        verdict, solver = check(certificate(keys, [0, 0], [amount])), z3.SolverFor("QF_NRA")
        solver.set("rlimit", 5_000)
        for relation in f"{objective} < 0", *keys["constraints"], *filter(None, [keys["domain"]]):
            code = relation.replace("x^0", "1").replace("y^0", "1").replace("^", "**")
            solver.add(eval(code, dict(zip(XY, z3.Reals("x y")))))  # noqa: S307
        is_beaten = any(failure.requirement.lemma == ON_FEASIBLE for failure in verdict.failures)
        if (verdict.proved or is_beaten) and (better := solver.check()) != z3.unknown:
            assert (better == z3.sat) == is_beaten, keys
            statuses.append(verdict.status)
    assert min(statuses.count("proved"), statuses.count("rejected")) >= 8


def sample(random):
    return {name: fmpq(random.randint(-40, 80), random.choice([7, 16, 50])) for name in XY}


@pytest.mark.slow
def test_no_sample_beats_a_proved_point(hurried):
    """A random formula is tilted so as to be stationary at a point."""
    statuses = []
    for seed in range(40):
        random = Random(seed)
        formula, point = random_formula(random, 2), {name: fmpq(random.randint(1, 4), 2) for name in XY}
        try:
            value = Program(XY, minimize=formula, domain=[]).written
            tilt = "".join(f" - ({text(substitute(derivative(value, name), point))})*{name}" for name in XY)
        except InputError, ZeroDivisionError:
            continue
        statuses.append(check(certificate({"minimize": formula + tilt, "domain": []}, point.values())).status)
        if statuses[-1] == "proved":
            least = high_precision(formula + tilt, point)
            others = (high_precision(formula + tilt, sample(random)) for _ in range(30))
            assert all(other is None or other - least > -NOISE for other in others), formula
    assert min(statuses.count("proved"), statuses.count("rejected")) >= 8


@pytest.mark.slow
def test_what_the_rules_call_convex_lies_below_its_chords(hurried):
    curved = 0
    for seed in range(160):
        random = Random(seed)
        formula = random.choice(["{}", "-({})"]).format(random_formula(random, 2))
        try:
            problem = Program(XY, minimize=formula, domain=random.choice([[], ["x > 0", "y > 0"]]))
        except InputError:
            continue
        within, reasons = why_convex(problem.form, problem.region, [(ONE, problem.form.tree)]) or ((), [])
        if reasons:
            curved += 1
            inside = [point for point in (sample(random) for _ in range(24)) if all(r.holds(point) for r in within)]
            for a, b in pairwise(inside):
                ends = high_precision(formula, a) + high_precision(formula, b)
                middle = high_precision(formula, {name: (a[name] + b[name]) / 2 for name in XY})
                assert ends - 2 * middle >= -1e-12 * (1 + abs(ends)), formula
    assert curved >= 20


@pytest.mark.parametrize(
    ("keys", "parts", "failing"),
    [
        ({"constraints": ["x^2 <= 1", "x >= 2"]}, {"multipliers": {"c1": 1, "c2": 4}}, None),
        ({"constraints": ["x^2 <= 4", "x >= 2"]}, {"multipliers": {"c1": 1, "c2": 4}}, "contradiction"),
        ({"constraints": ["x^2 >= -1"]}, {"multipliers": {"c1": -1}}, "multiplier-sign"),
        ({}, {"values": {"x": -1}, "ray": {"x": -1}}, None),
        ({}, {"values": {"x": -1}, "ray": {"x": 1}}, "ray"),
        ({"constraints": ["x^2 <= 10^9"]}, {"values": {"x": -1}, "ray": {"x": -1}}, "ray"),
        ({"domain": "x != -5"}, {"values": {"x": -1}, "ray": {"x": -1}}, "ray"),
        ({"minimize": "exp(x)"}, {"values": {"x": 0}, "ray": {"x": -1}}, "ray"),
        ({"minimize": "x + x^4/10^20"}, {"values": {"x": 0}, "ray": {"x": -1}}, "ray"),
        ({"minimize": "-log(x)"}, {"values": {"x": 1}, "ray": {"x": 1}}, None),
        ({"minimize": "1/x - 100", "domain": "x > 0"}, {"values": {"x": 1}, "ray": {"x": 1}}, "ray"),
        ({"minimize": "x^3", "domain": "x >= -1"}, {"values": {"x": -1}, "ray": {"x": 0}}, "ray"),
        ({"constraints": ["x^2 <= 0"]}, {"multipliers": {"c1": 1}}, "contradiction"),
    ],
)
def test_witnesses_that_there_is_no_optimum(keys, parts, failing):
    problem = Program(["x"], **{"minimize": "x^3"} | keys)
    verdict = check(Certificate(problem, outcome="unbounded" if "ray" in parts else "infeasible", **parts))
    assert (verdict.proved, broken(verdict)) == (not failing, {failing} - {None})


@pytest.mark.parametrize(
    ("keys", "parts"),
    [
        (
            {"minimize": "x^3", "constraints": ["x^2 + y <= z", "y == 1", "z == 0"]},
            {"outcome": "infeasible", "multipliers": {"c1": "1", "c2": "-1", "c3": "1"}},
        ),
        (
            {"minimize": "x^3", "constraints": ["y == 2*x + 1", "z == x"]},
            {"outcome": "unbounded", "values": {"x": -1, "y": -1, "z": -1}, "ray": {"x": -1, "y": -2, "z": -1}},
        ),
        (
            {"minimize": "x^4 - 4*x + y", "constraints": ["y == 1", "z == y"]},
            {"values": {"x": 0, "y": 1, "z": 1}, "multipliers": {"c1": -1}, "gap": 3},
        ),
    ],
    ids=["infeasible", "unbounded", "gap"],
)
def test_no_entry_of_another_outcome_can_be_lowered(keys, parts):
    problem = Program(["x", "y", "z"], **keys)
    assert check(Certificate(problem, parts)).status in ("proved", "bounded")
    changes = [{"gap": "3 - 1e-30"}] if "gap" in parts else []
    for key in {"values", "ray", "multipliers"} & set(parts) - ({"multipliers"} if "gap" in parts else set()):
        changes += [{key: parts[key] | {name: f"{entry} - 1e-30"}} for name, entry in parts[key].items()]
    for change in changes:
        assert check(Certificate(problem, parts | change)).status == "rejected", change


@pytest.mark.parametrize(
    ("keys", "values", "multipliers", "least", "lemma"),
    [
        ({"minimize": "x^4 - 4*x + y^2"}, [0, 0], None, "3", ON_FEASIBLE),
        ({"minimize": "x^4 - 4*x + y^4 - 4*y + 7"}, [0, 0], None, "6", ON_DOMAIN),
        ({"minimize": "x^4 + y^4", "constraints": ["x + y >= 2"]}, [2, 2], [4], "30", ON_DOMAIN),
        ({"minimize": "exp(x + y - 3) + (x - 1)^2 + (y - 2)^2 + 5"}, [1, 2], None, "1/2", BY_TANGENTS),
    ],
)
def test_a_gap_is_no_less_than_the_point_loses(keys, values, multipliers, least, lemma):
    """`least` is enough by the argument that `lemma` names. The point loses more than half of that."""
    verdict = check(certificate(keys, values, multipliers, gap=least))
    assert verdict.status == "bounded" and verdict.checks[-1].requirement.lemma == lemma
    assert check(certificate(keys, values, multipliers, gap=f"{least}/2")).status == "rejected"


@pytest.mark.parametrize(
    ("keys", "values", "multipliers", "lemma"),
    [
        ({"minimize": "exp(x) + y^2", "domain": "x >= 1"}, [1, 0], None, BY_CONVEXITY),
        ({"minimize": "x^4 - 2*x^2 + y^4 - 2*y^2"}, [1, -1], None, ON_DOMAIN),
        ({"minimize": "x^4 - 2*y^2", "constraints": ["x == y"]}, [1, 1], [-4], ON_EQUALITIES),
        (*VALID["fence"], ON_FEASIBLE),
    ],
)
def test_each_argument_that_a_point_is_least(keys, values, multipliers, lemma):
    verdict = check(certificate(keys, values, multipliers))
    assert verdict.proved and verdict.checks[-1].requirement.lemma == lemma


@pytest.mark.parametrize(
    ("keys", "values", "multipliers"),
    [
        ({"minimize": "x^4 - 2*y^2 + 100", "constraints": ["x == y"]}, [0, 0], [0]),
        ({"minimize": "x^3 + y^2", "constraints": ["y == 0", "x <= 0"]}, [0, 0], [0, 0]),
        ({"minimize": "x^4 - 2*x^2 + y^3 + 100"}, [1, 0], None),
        ({"minimize": "x^2 + y^2 + 3*x*y"}, [0, 0], None),
        ({"minimize": "x + y", "domain": "x*y >= 1, x + y >= -5"}, [1, 1], None),
        ({"minimize": "x^2 + 2*y^2", "domain": "x^2 + y^2 >= 1"}, [0, 1], None),
        ({"minimize": "-exp(-x) + y^2 + exp(1)*x^2", "domain": "-1 <= x <= 1"}, [1, 0], None),
        ({"minimize": "(x - 3)^2 + y^2", "domain": "x >= 1"}, [1, 0], None),
    ],
)
def test_no_argument_passes_a_point_that_is_not_least(keys, values, multipliers):
    assert check(certificate(keys, values, multipliers)).status == "rejected"


@pytest.mark.parametrize(
    ("values", "multipliers", "sentence"),
    [
        (["1/sqrt(5)", "2/sqrt(5)"], ["sqrt(5)"], "The multipliers are twice the right ones"),
        (["1/sqrt(5)", "2/sqrt(5)"], ["1"], "The point is optimal, but these multipliers do not show it."),
        (["0.447", "0.894"], ["1.118"], "These decimals are rounded from the exact values"),
        (["0", "1"], ["1"], "An optimum is x = sqrt(5)/5, y = 2*sqrt(5)/5, with the value sqrt(5) ≈ 2.236067977"),
    ],
)
def test_diagnosis(values, multipliers, sentence):
    assert sentence in " ".join(diagnose(certificate(VALID["disc"][0], values, multipliers)))


def test_a_multiplier_on_a_slack_constraint_proves_nothing():
    """x = 1 minimises L = x⁴ − 4x, but x = 0 is feasible and better."""
    slack = certificate({"minimize": "x^4", "constraints": ["x >= 0"]}, [1], [4], variables=["x"])
    assert broken(check(slack)) == {"complementarity"}
    beyond = certificate({"minimize": "x^4", "constraints": ["x >= 2"]}, [1], [4], variables=["x"])
    assert broken(check(beyond)) == {"feasibility", "complementarity"}


def test_a_point_is_undecided_if_no_argument_is(monkeypatch):
    given = certificate({"minimize": "x^4 + y^4 - 4*x*y"}, [1, 1])
    satisfy.forget()
    monkeypatch.setattr(limits, "SEARCHING", 0)
    verdict = check(given)
    satisfy.forget()
    assert verdict.status == "undecided" and {doubt.condition for doubt in verdict.doubts} == {"convexity"}


def test_the_slope_along_a_ray_must_have_a_value():
    problem = Program(["x"], minimize="-sqrt(x + t)", parameters="t", assume="t >= 0")
    verdict = check(Certificate(problem, outcome="unbounded", values={"x": 0}, ray={"x": 1}))
    assert any(failure.requirement.formula == "a denominator" for failure in verdict.failures)


def test_a_gap_by_tangents_puts_the_tangent_in_place_of_the_term():
    """At x = 1 the term exp(x − 1) has the tangent x, and f is 2."""
    given = certificate({"minimize": "exp(x - 1) + x^2"}, [1], variables=["x"], gap="9/4")
    rule = check(given).checks[-1].requirement
    assert (rule.lemma, rule.values[0]) == (BY_TANGENTS, Reader("x").value("x + x^2 - 2 + 9/4"))


def test_a_slope_that_is_known_only_for_some_parameters_is_not_relied_on():
    for assume, is_stationary in ("t > 0", True), ("t >= 0", False):
        given = certificate({"minimize": "max(x, t)", "parameters": "t", "assume": assume}, [0], variables=["x"])
        candidate = Candidate(given.problem.form, given.solution, given.problem.region)
        assert candidate.is_stationary == is_stationary
        assert (Minimum(candidate).on_domain[0].lemma == BY_CONVEXITY) == is_stationary


def test_a_local_optimum_is_rejected_with_a_better_point():
    local = certificate({"minimize": "3*x^4 - 4*x^3 - 12*x^2", "constraints": ["x <= 3/2"]}, [-1], [0], ["x"])
    x = check(local).failures[0].point["x"]
    assert x <= fmpq(3, 2) and 3 * x**4 - 4 * x**3 - 12 * x**2 < -5
    assert f"x = {x} is feasible and better" in diagnose(local)[0]


def test_a_hint_may_give_the_squares_but_is_not_believed():
    squares = ["(x^2 - y^2)^2 + 2*(x*y - 1)^2"]
    well = {"minimize": "x^4 + y^4 - 4*x*y"}
    assert check(certificate(well, [1, 1]).replace(hints=squares)).proved
    assert broken(certificate(well, [0, 0]).replace(hints=["x^4 + y^4 + (-4*x*y)"])) == {"convexity"}


def test_claims_about_a_family():
    family = certificate(*VALID["family"])
    assert prove("loss == 2*sqrt(a) and x*y == a", family).proved
    assert prove("loss <= 1 + a", family).proved
    assert prove("loss <= a", family).status == "rejected"


def test_what_was_written_is_kept():
    """Cancelling x/x, or putting in 0 for a factor, must not let in more competitors."""
    problem = Program(["x"], minimize="x + t*log(x)", domain="x >= 0", parameters="t")
    for kept in problem.subs(t=0), pickle.loads(pickle.dumps(problem.subs(t=0))):
        assert broken(Certificate(kept, values={"x": 0})) == {"feasibility"}
    wider = Program(["x"], minimize="x", domain="x >= 0")
    assert broken(check(Certificate(wider, values={"x": 0}), problem.subs(t=0))) == {"problem"}
    assert check(Certificate(wider, values={"x": 0}), Program(["x"], minimize="x", domain="0 <= x")).proved


def test_a_program_keeps_its_meaning_in_a_file_and_in_sympy(tmp_path):
    x, y = sympy.symbols("x y")
    keys = {"constraints": ["x^3 == y", "y >= 1"], "bounds": {x: [None, 2], y: [0, "inf"]}}
    save(Program([x, y], minimize=sympy.exp(x), **keys), tmp_path / "program.yaml")
    problem = load(tmp_path / "program.yaml").problem
    assert dict(problem.constraints) == {"c1": sympy.Eq(x**3 - y, 0), "c2": 1 - y <= 0}
    assert list(map(str, problem.domain)) == ["x <= 2", "y >= 0"]


def test_ranges_bounds_and_irrational_data():
    problem = Program(XY, maximize="x*y^2", constraints={"r": "1 <= x <= 2", "any": "y <= inf"}, bounds={"y": [0, 3]})
    assert check(Certificate(problem, values={"x": 2, "y": 3}, multipliers={"r.upper": 9})).proved
    line = Program(["x"], minimize="x^2", constraints=["x >= log(2)"])
    assert check(Certificate(line, values={"x": sympy.log(2)}, multipliers={"c1": "log(4)"})).proved


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"constraints": ["x^2 < 1"]}, "constraints.c1: .*<=, >= or =="),
        ({"constraints": {"c": "sin(x) <= 1"}}, "constraints.c: .*not a function"),
        ({"domain": ["x > 0", "z > 0"]}, "domain.*unknown name 'z'"),
        ({"domain": ["x"]}, "domain"),
        ({"bounds": {"z": [0, 1]}}, "bounds"),
        ({"bounds": {"x": [0]}}, "a lower and an upper bound"),
        ({"bounds": {"x": 0}}, "a lower and an upper bound"),
        ({"bounds": {"x": ["inf", "inf"]}}, "bounds"),
        ({"maximize": "x^4"}, "exactly one"),
        ({"constraints": {"c": "0 <= x^3 <= 1", "c.lower": "y >= 0"}}, "repeated"),
        ({"assume": "x > 0"}, "is a variable"),
        ({"minimize": "x^4 + log(-1)"}, "positive number"),
    ],
)
def test_unusable_programs(keys, message):
    with pytest.raises(InputError, match=message):
        Program(XY, **{"minimize": "x^4"} | keys)


def test_a_right_family_with_a_wrong_multiplier_is_a_right_fit():
    from symcert.explain.diagnosis import fit_is_right

    budget = {"constraints": {"budget": "x + y <= m"}, "parameters": ["m"], "assume": ["m > 0"]}
    problem = Program(["x", "y"], maximize="log(x) + log(y)", **budget)
    assert fit_is_right(Certificate(problem, values={"x": "m/2", "y": "m/2"}, multipliers={"budget": "4/m"})) is True
    assert fit_is_right(Certificate(problem, values={"x": "m/4", "y": "m"}, multipliers={"budget": "2/m"})) is False


def test_a_point_that_is_not_stationary_is_not_said_to_meet_the_kkt_conditions():
    from symcert import diagnose

    shrunk = Certificate(Program(["x"], minimize="(x - a)^2/2 + abs(x)", parameters=["a"]), values={"x": "a - 1"})
    said = " ".join(diagnose(shrunk))
    assert "not optimal" in said and "KKT" not in said


@pytest.mark.parametrize("objective", ["x^1/2", "x^-1/2", "x**1 / 3"])
def test_a_root_without_brackets_is_refused(objective):
    with pytest.raises(InputError, match="ambiguous"):
        Program(["x"], maximize=objective)


@pytest.mark.parametrize("objective", ["x²^3", "x⁻¹ ** 2", "x^{2}^3"])
def test_a_power_of_a_superscript_is_refused(objective):
    with pytest.raises(InputError, match="power of a power is ambiguous"):
        Program(["x"], minimize=objective)


def test_neither_of_two_objectives_is_ignored():
    with pytest.raises(InputError, match="exactly one"):
        Program(["x"], minimize="exp(x)", maximize="log(x)", domain="x > 0")


@pytest.mark.parametrize(
    ("changes", "best"),
    [({"bounds": {"x": [-1, 3]}}, 0), ({"bounds": {}}, 0), ({"bounds": {"x": [4, 5]}}, 4), ({"domain": ["x < 5"]}, 1)],
)
def test_bounds_and_domain_are_replaced_apart(changes, best, tmp_path):
    """exp(x) − x falls up to 0 and then rises."""
    save(Program(["x"], minimize="exp(x) - x", bounds={"x": [1, "inf"]}, domain="x > -7"), tmp_path / "p.yaml")
    assert solve(load(tmp_path / "p.yaml").problem.replace(**changes)).values == {"x": best}


def test_an_instance_keeps_the_domain_that_an_exponent_gave_its_family():
    family = Program(["x"], minimize="x^a - a*x", bounds={"x": ["-a", "a"]}, parameters=["a"], assume=["a > 1"])
    answer = Certificate(family, values={"x": 1})
    assert check(answer.subs(a=3)).proved  # though x³ − 3x is lower at −3
    assert str(family.subs(a=3)).endswith("x >= -3, x <= 3, x > 0")


def test_a_bound_is_no_range_once_numbers_are_put_in():
    family = Program(["x"], minimize="exp(x)", bounds={"x": ["a - b", None]}, parameters=["a", "b"])
    assert solve(family.subs(a=18, b=24)).values == {"x": -6}
