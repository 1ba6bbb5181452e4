"""Inequalities on their own: verdicts against z3 and mpmath, and witnesses that are checked without any search."""

import copy
import re
from random import Random

import pytest
import sympy
import z3
from cases import MOTZKIN, SQUARES
from flint import fmpq
from formulas import NOISE, high_precision, random_formula

import symcert
from symcert import Inequality, InputError, NotProvedError, check, prove, untrusted
from symcert.exact import limits, satisfy
from symcert.exact.laws import LAWS
from symcert.model.inequality import from_tree
from symcert.model.steps import RULES

POSITIVE = "a, b, c > 0"
CLASSICS = {
    "Cauchy-Schwarz": ("(a*x + b*y + c*z)^2 <= (a^2 + b^2 + c^2)*(x^2 + y^2 + z^2)", []),
    "Motzkin": ("x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2", []),
    "Nesbitt": ("a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", [POSITIVE]),
    "Schur": ("a^3 + b^3 + c^3 + 3*a*b*c >= a*b*(a + b) + b*c*(b + c) + c*a*(c + a)", [POSITIVE]),
    "Vasc": ("(a^2 + b^2 + c^2)^2 >= 3*(a^3*b + b^3*c + c^3*a)", []),
    "means": ("sqrt(a*b) <= (a + b)/2", ["a > 0", "b > 0"]),
    "entropy": ("x*log(x) >= x - 1", ["x > 0"]),
    "Taylor": ("log(1 + x) >= x - x^2/2", ["x >= 0"]),
    "Young": ("x*y <= exp(x) + y*log(y) - y", ["y > 0"]),
    "extremes": ("max(a, b) + min(a, b) == a + b", []),
    "Bernoulli": ("(1 + x)^5 >= 1 + 5*x", ["x >= -1"]),
    "disc": ("x + y <= sqrt(2)", ["x^2 + y^2 <= 1"]),
    "tiny": ("log(1 + 1e-40) > 0", []),
    "expansion": ("(x + y)^2 == x^2 + 2*x*y + y^2", []),
}


@pytest.fixture
def no_search(monkeypatch):
    def forbid():
        satisfy.forget()
        monkeypatch.delitem(untrusted.PROVIDERS, "settle")

    return forbid


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(limits, "SEARCHING", 1000)
    yield satisfy.forget()
    satisfy.forget()


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_is_proved_and_its_file_is_checked_without_a_search(name, tmp_path, no_search):
    found = Inequality(*CLASSICS[name]).with_witness()
    assert "cells" not in [step["rule"] for step in found.tree()["witness"].values()]
    no_search()
    for path in tmp_path / "proof.yaml", tmp_path / "proof.json":
        symcert.save(found, path)
        assert check(loaded := symcert.load(path)).proved
        assert loaded.stated() == found.stated()


@pytest.mark.parametrize(
    ("claim", "assume", "condition", "is_counterexample"),
    [
        ("x^4 + y^4 - 4*x*y + 2 >= 1e-30", [], "claim", lambda x, y: x**4 + y**4 - 4 * x * y + 2 < fmpq(1, 10**30)),
        ("a^2 + b^2 > 2*a*b", [], "claim", lambda a, b: a == b),
        ("sqrt(t^2) == t", [], "claim", lambda t: t < 0),
        ("exp(x) >= 1 + x + x^2/2", [], "claim", lambda x: x < 0),
        ("0 <= x^2 <= 1", ["x > 0"], "claim", lambda x: x > 1),
        ("log(t^2) == 2*log(t)", [], "defined", lambda t: t <= 0),
        ("x/x == 1", [], "defined", lambda x: x == 0),
        ("sqrt(x)^2 == x", [], "defined", lambda x: x < 0),
        ("0*log(x) <= 0", ["x >= 0"], "defined", lambda x: x == 0),
        (CLASSICS["Nesbitt"][0], [], "defined", lambda a, b, c: (a + b) * (b + c) * (a + c) == 0),
    ],
)
def test_a_false_claim_gets_an_exact_counterexample(claim, assume, condition, is_counterexample):
    failure = prove(claim, assume=assume).failures[0]
    assert failure.condition == condition
    assert is_counterexample(**failure.point)
    with pytest.raises(NotProvedError):
        Inequality(claim, assume).with_witness()


@pytest.mark.parametrize(
    ("claim", "assume", "is_counterexample"),
    [
        ("log(x) < 100", ["x > 0"], lambda x: x > 2.7e43),  # exp(100) is 2.69e43
        ("log(x) > -100", ["x > 0"], lambda x: 0 < x < 3.7e-44),
        ("log(-x) < 100", ["x < 0"], lambda x: x < -2.7e43),
        ("log(x) < 100 + y", ["x > 0", "1 < y < 2"], lambda x: x > 2e44),
    ],
)
def test_a_counterexample_may_be_very_large_or_very_small(claim, assume, is_counterexample):
    (failure,) = prove(claim, assume=assume).failures
    assert is_counterexample(float(failure.point["x"]))


def test_an_assumption_holds_only_where_it_is_defined():
    assert prove("x >= 0", assume="sqrt(x)^2 == x").proved
    assert prove("x^2 > 0", assume="x/x == 1").proved


def test_it_is_said_when_no_values_that_meet_the_assumptions_are_found():
    witness = {"1": {"rule": "clash", "relations": ["x - 1 > 0", "x - 1 <= 0"]}}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "SEARCHING", 0)
        doubtful = Inequality("x > 1", ["x > 1", "exp(x) == 3*x"], witness=witness)
    satisfy.forget()
    assert check(doubtful).proved and "there may be none" in repr(check(doubtful))
    assert repr(check(Inequality("x > 1", "x > 1", witness=witness))) == "proved"


def test_ranges_as_people_write_them():
    stated = ["for all real a, b with a > 0 and b > 0: a*b > 0"]
    for given in ("a*b > 0", "a, b > 0"), ("a*b > 0 for all a, b > 0",), ("a*b > 0, for all real a > 0 and b > 0",):
        assert Inequality(*given).stated() == stated
    assert prove("a*b > 0 for all a, b").status == "rejected"
    assert Inequality("a*b <= 1", "a, b > 0 and a + b == 2").stated() == [
        "for all real a, b with a > 0 and b > 0 and a + b == 2: a*b <= 1"
    ]
    assert Inequality("a*b > 0 for all a > 0 with b > 0").stated() == stated
    for ending in "for all a and b > 0", "for all a and b with b > 0":
        assert Inequality(f"a^2 + b > 0 {ending}").stated() == ["for all real a, b with b > 0: a^2 + b > 0"]


def test_a_word_that_is_plainly_one_name_may_have_a_power(tmp_path):
    assert prove("beta^2 + b^2 + eta^2 >= 0").proved
    assert prove("(ab)^2 + mu^2 + Rho^2 + cost^2 + x1^2 + x_max^2 + xy >= xy").proved
    symcert.save(Inequality(sympy.Symbol("dx") ** 2 >= 0), tmp_path / "a.yaml")
    assert symcert.load(tmp_path / "a.yaml").names == ("dx",)


def test_sympy_is_a_way_in_and_a_symbols_sign_is_kept(tmp_path):
    x, p = sympy.Symbol("x"), sympy.Symbol("p", positive=True)
    assert prove(p + 1 / p >= 2).proved
    assert prove(x + 1 / x >= 2).status == "rejected"
    symcert.save(Inequality(x / p + p / x >= 2, [x > 0, p > 0]).with_witness(), tmp_path / "a.yaml")
    loaded = symcert.load(tmp_path / "a.yaml")
    assert check(loaded).proved
    assert "p > 0 and x > 0" in loaded.stated()[0]
    with pytest.raises(InputError, match="declared otherwise"):
        prove(sympy.Symbol("n", integer=True) ** 2 >= sympy.Symbol("n", integer=True))
    with pytest.raises(InputError, match="two different"):
        prove(p >= sympy.Symbol("p"))


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("x > 1", {"assume": ["x > 0", "x < 0"]}, "anything would follow"),
        ("x > 1", {"assume": ["x^2 + y^2 < 2*x*y"]}, "anything would follow"),
        ("a^2 + b^2 >= 2ab", {}, r"write a\*b"),
        ("x_1^2 + x_2^2 >= 2x_1x_2", {}, r"write x_1\*x_2"),
        ("x₁^2 + x₂^2 >= 2x₁x₂", {}, r"write x₁\*x₂"),
        ("ab^2 + bc^2 + ca^2 >= 0", {}, r"write a\*b for the product, or put brackets"),
        ("a_nx^2 >= 0", {"assume": "a_n < 0 and x > 0"}, r"write a_n\*x"),
        ("2¹⁄₂ < 2", {}, "follows no name"),
        ("2axy² >= 0", {}, r"write a\*x\*y"),
        ("dabc ** 2 >= 0", {}, r"write d\*a\*b\*c"),
        ("t > 0", {"assume": "t > ax^2"}, r"write a\*x"),
        ("2ˣ + 2ˣ == 4ˣ", {}, r"write a power with \^"),
        (r"\exp-x > -x", {}, "cannot be the name"),
        ("x^2 >= 0 for all x and x^3 >= 0", {}, "a condition or a further claim"),
        ("x^2 >= 0 for all x, y and x >= y", {}, "a condition or a further claim"),
        ("x > 0", {"assume": "x in (0, 1)"}, "write a range with inequalities"),
        ("x =< x + 1", {}, "write <= or >="),
        ("x < inf", {}, "cannot be the name"),
        ("x[1]^2 >= 0", {}, "theorem file"),
        ("x^2", {}, "expected one of"),
        ([], {}, "expected a relation"),
        ("sin(x) <= 1", {}, "not a function"),
        ("1/0 > 0", {}, "division by zero"),
        ("x^2 >= 0", {"hints": "z^2"}, "unknown name 'z'"),
        ("x^2 >= 0", {"certificate": ["x > 0"]}, "assume="),
    ],
)
def test_unusable_input_is_refused(claim, given, message):
    with pytest.raises(InputError, match=message):
        prove(claim, **given)


def test_a_hint_is_used_but_not_believed(without_squares):
    assert prove(f"{MOTZKIN} >= 0").status == "undecided"
    assert prove(f"{MOTZKIN} >= 0", hints=" + ".join(SQUARES)).proved
    assert prove("x^2 + x*y >= 0", hints="x^2 + x*y").status == "rejected"


def test_the_command(run):
    assert run("prove '-log(x) >= 1 - x' --assume 'x > 0' -o log.yaml")[0] == 0
    status, output, _ = run("check log.yaml")
    assert (status, "for all real x with x > 0: -log(x) >= 1 - x" in output) == (0, True)
    assert run("transcript log.yaml -o log.tex")[0] == 0
    status, output, _ = run("prove 'log(e) == 1' -o false.yaml")
    assert (status, "exp(1)" in output) == (1, True)
    assert run("check false.yaml")[0] == 2
    assert run("prove 'x >= 0' -o proof.txt")[0] == 2


def _polynomial(random, names, degree, count):
    powers = ("*".join(random.choices([*names, "1"], k=degree)) for _ in range(count))
    return "(" + " + ".join(f"({random.randint(-3, 3)})*{power}" for power in powers) + ")"


@pytest.mark.parametrize("seed", range(40))
def test_polynomial_verdicts_agree_with_z3(seed, hurried):
    """The claims are sums of squares times assumptions, so true and often tight, and half are then disturbed."""
    random = Random(seed)
    names = "xyz"[: random.choice([1, 2, 2, 3])]
    assume = [f"{_polynomial(random, names, 1, 2)} + {name}/7" for name in names[: random.randint(0, 2)]]
    parts = [f"{factor}*{_polynomial(random, names, 1 + (len(names) < 3), 2)}^2" for factor in ("1", "2")]
    parts += [f"({factor})*{_polynomial(random, names, 1, 2)}^2" for factor in assume]
    parts += random.choice([[], [], ["(-1/1000)"], ["x/100"]])
    claim = f"{' + '.join(parts)} {random.choice(['>=', '>=', '>'])} 0"
    assume = [f"{side} >= 0" for side in assume]

    def in_z3(text):
        code = re.sub("[0-9]+", r"N(\g<0>)", text).replace("^N(2)", "**2")
        return eval(code, {"N": z3.RealVal} | {name: z3.Real(name) for name in names})  # noqa: S307

    solver = z3.SolverFor("QF_NRA")
    solver.add(*map(in_z3, assume), z3.Not(in_z3(claim)))
    assert prove(claim, assume=assume).status == {"sat": "rejected", "unsat": "proved"}[str(solver.check())]


def test_verdicts_with_functions_agree_with_sampling(hurried):
    random, seen = Random(1), []
    numbers = [fmpq(p, q) for p in range(-6, 7) for q in (1, 3, 100)] + [fmpq(40)]
    for _ in range(60):
        formula = f"{random_formula(random, 2)} - {random_formula(random, 1)} + {random.choice('013')}"
        try:
            inequality = Inequality(f"{formula} >= 0", "x, y > 0")
        except InputError:
            assert high_precision(formula, {"x": fmpq(2), "y": fmpq(3)}) is None
            continue
        seen.append((verdict := check(inequality)).status)
        if verdict.proved:
            assert check(inequality.with_witness()).proved
            for _ in range(12):
                value = high_precision(formula, {name: abs(random.choice(numbers)) or fmpq(1, 2) for name in "xy"})
                assert value is not None and value > -NOISE, formula
        elif verdict.failures and all(isinstance(x, fmpq) for x in verdict.failures[0].point.values()):
            value = high_precision(formula, verdict.failures[0].point)
            assert value is None or value < 0, formula
    assert min(seen.count("proved"), seen.count("rejected")) >= 10


def _entries(node, path=()):
    if isinstance(node, str):
        yield path, node
    else:
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _entries(child, (*path, key))


def _changed(key, entry):
    """An entry of the same sort with another meaning."""
    if key in ("rest", "proof", "<", "<=", "==", "!=", ">=", ">"):
        return str(int(entry) + 1)
    if key in ("rule", "operator", "side", "name", "between"):
        return {"rule": "inside" if entry == "clash" else "clash", "name": "x", "between": "x"}.get(key, "!=")
    if re.search("[<>=]", entry):
        return f"1000 + {entry}" if "<" not in entry else f"-1000 + {entry}"
    return str(int(entry) + 1) if key in ("power", "order") else f"2*({entry}) + 1000"


def _is_proved(tree):
    try:
        return check(from_tree(tree)).proved
    except InputError:
        return False


TAMPERED = {name: CLASSICS[name] for name in ("Motzkin", "Nesbitt", "Young", "Taylor", "disc", "entropy", "extremes")}
TAMPERED |= {
    "logarithms": ("exp(x) >= 2", ["x >= log(2)"]),
    "exponentiated": ("log(x) >= 0", ["x >= 1"]),
    "cells": ("x^2 + 1 > 0", [], [], {"1": {"rule": "cells", "relations": ["x^2 + 1 <= 0"]}}),
}


def test_the_witnesses_that_are_changed_use_every_rule():
    trees = (Inequality(*statement).with_witness().tree() for statement in TAMPERED.values())
    assert {step["rule"] for tree in trees for step in tree["witness"].values()} == {*RULES, *LAWS}


@pytest.mark.parametrize("name", TAMPERED)
def test_no_entry_of_a_witness_can_be_changed_or_left_out(name, no_search):
    tree = Inequality(*TAMPERED[name]).with_witness().tree()
    no_search()
    for (*path, key), entry in _entries(tree["witness"]):
        changed = copy.deepcopy(tree)
        parent = changed["witness"]
        for step in path:
            parent = parent[step]
        parent[key] = _changed(key, entry)
        assert parent[key] == entry or not _is_proved(changed), (path, key)
    for number in tree["witness"]:
        assert not _is_proved(tree | {"witness": {n: step for n, step in tree["witness"].items() if n != number}})


def test_a_witness_proves_its_own_statement_alone():
    tree = Inequality(*CLASSICS["Nesbitt"]).with_witness().tree()
    claim = tree["inequality"]
    stronger = [claim.replace(">=", ">"), claim.replace("3/2", "1.5001"), f"0/(a - 2) + {claim}", [claim, "a > 1"]]
    for change in [*({"inequality": one} for one in stronger), {"assume": ["a > 0", "b > 0"]}, {"witness": {}}]:
        verdict = check(from_tree(tree | change))
        assert [failure.condition for failure in verdict.failures] == ["witness"]
    with pytest.raises(InputError, match="does not meet"):
        from_tree(tree | {"example": {"a": "0", "b": "1", "c": "1"}})


def test_cells_are_saved_where_no_expansion_is_found():
    cells = {"rule": "cells", "relations": ["x > 0", {"outside": ["x + 1 > 0"]}]}
    inequality = Inequality("x^2 + 1 > 0", witness={"1": cells, "2": {"rule": "cells", "relations": ["x^2 + 1 <= 0"]}})
    assert check(inequality).proved
    assert inequality.tree()["witness"]["1"] == cells | {"relations": ["x > 0", {"outside": ["x + 1 > 0"]}]}


def test_a_file_holds_the_whole_statement():
    stated = Inequality(["0 < x < 2", "x != y"], ["x^2 == 2", "x > y", "y > 0"], example={"x": "sqrt(2)", "y": "1"})
    assert from_tree(stated.tree()).stated() == stated.stated()
    assert stated.stated() == ["for all real x, y with x^2 == 2 and x > y and y > 0: 0 < x and x < 2 and x != y"]
    assert Inequality("1 < 2").stated() == ["1 < 2"]
    assert Inequality("4!=25").stated() == ["4 != 25"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"asume": "x > 0"}, "unknown key"),
        ({"inequality": sympy.Symbol("a + b") > 0}, "cannot be the name"),
        ({"inequality": [f"x{k} > 0" for k in range(201)]}, "limit of 200"),
        ({"hints": [1]}, "a hint is text"),
        ({"witness": [{"rule": "clash"}]}, "numbered steps"),
        ({"witness": dict.fromkeys(range(10_001))}, "limit of 10,000"),
        ({"witness": {"1": {"relations": []}}}, "the key 'rule'"),
        ({"witness": {"1": {"rule": "clash", "relations": "1 < 0"}}}, "a list"),
        ({"witness": {"1": {"rule": "clash", "relations": ["0 < x < 0"]}}}, "one relation"),
        ({"witness": {"1": {"rule": "inside", "case": [{"outside": []}]}}}, "expected a relation"),
        ({"witness": {"1": {"rule": "named", "name": "2x", "value": "exp(x)", "rest": "1"}}}, "expected a name"),
    ],
)
def test_a_malformed_file_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        from_tree({"inequality": "x^2 >= 0"} | keys)


def test_a_step_that_cannot_be_decided_or_has_no_value_proves_nothing():
    def status(**step):
        steps = {"1": {"rule": "clash", "relations": ["x > 0", "x <= 0"]}, "2": step | {"rest": "1"}}
        return check(Inequality("x > 0", "x > 0", witness=steps)).status

    assert status(rule="evaluated", relation="exp(1) > 0") == "proved"
    assert status(rule="evaluated", relation="exp(1e13) > 1") == "undecided"
    assert status(rule="log_bound", w="0", operator="<=") == "rejected"


def test_a_long_chain_of_steps_is_refused():
    chain = {str(k): {"rule": "defined", "relation": "x > 0", "rest": str(k - 1)} for k in range(2, 300)}
    with pytest.raises(InputError, match="limit of 200"):
        Inequality("x^2 >= 0", witness={"1": {"rule": "clash", "relations": ["1 < 0"]}, **chain})


def test_the_transcript_prints_the_squares_or_the_counterexample():
    squares = [{"weight": "1", "square": "x^2 - y^2"}, {"weight": "2", "square": "x*y - 1"}]
    denial = {"weight": "-1", "facts": ["x^4 + y^4 - 4*x*y + 2 < 0"]}
    by_hand = Inequality(
        "x^4 + y^4 - 4*x*y + 2 >= 0", witness={"1": {"rule": "combination", "terms": [*squares, denial]}}
    )
    assert "2 (x y − 1)²" in " ".join(symcert.transcript(by_hand).text().split())
    refuted = " ".join(symcert.transcript(Inequality("x^2 > 0")).text().split())
    assert "not proved" in refuted and "x = 0" in refuted and "Proposition" not in refuted
    assert "cases" not in symcert.transcript(Inequality(*CLASSICS["means"])).text()
    for statement in CLASSICS.values():
        assert symcert.transcript(Inequality(*statement).with_witness()).verdict.proved
