"""Certificate files: what is saved opens again, and what YAML or JSON would misread is refused."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import sympy
from cases import SHAPES, UNEQUAL, broken, fractions, random_problem, unequal

from symcert import Certificate, InputError, Program, Regression, check, decimals, load, save, solve, template
from symcert.files import disk
from symcert.files.certificates import load_problem, load_task
from symcert.files.saving import tree
from symcert.files.templates import KINDS

VERSION_1 = sorted((Path(__file__).parents[1] / "version-1").iterdir())
PLAIN = """\
symcert: 1
problem:
  kind: regression
  x: [0, 1, 3]
  y: [0, 2, 0]
  weights: [1, 2, 1]
solution:
  heights: [24/19, 20/19, 12/19]
  slopes: [-4/19, -4/19, -4/19]
  multipliers: {2->1: 24/19, 2->3: 12/19}
"""


def opened(folder, content, name="c.yaml", **keywords):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(folder / name, **keywords)


@pytest.mark.parametrize("path", VERSION_1, ids=lambda path: path.name)
def test_saved_version_1_certificates_always_open_and_prove(path):
    """These files are never regenerated: they stand for users' files."""
    certificate = load(path)
    assert check(certificate).proved
    assert certificate.title


@pytest.mark.parametrize("kind", KINDS)
def test_templates_prove(kind, tmp_path):
    assert check(opened(tmp_path, template(kind))).proved


@pytest.mark.parametrize("name", ["c.yaml", "c.json", "c.JSON.gz"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_saved_certificate_opens_whole(shape, name, tmp_path):
    extras = {"title": 'Ünï "x": [1], # 价\n', "notes": {"a": ["- b", "", "~"]}, "claims": ["1 < 2"], "hints": ["2^2"]}
    saved = solve(random_problem(shape, 3)).replace(**extras, source={"table": "t.csv"})
    save(saved, tmp_path / name)
    again = load(tmp_path / name)
    assert check(again, saved.problem).proved
    assert tree(again) == tree(saved)
    assert (again.heights, again.slopes, again.values, again.loss) == (
        saved.heights,
        saved.slopes,
        saved.values,
        saved.loss,
    )
    assert {key: getattr(again, key) for key in extras} == extras | {"claims": ("1 < 2",), "hints": ("2^2",)}


def test_what_is_written(tmp_path):
    chords = unequal(slopes=None, multipliers=None, chord_multipliers={2: "12/19"})
    save(chords.replace(problem=Regression(**UNEQUAL | {"x": ["1/2", "3/2", "7/2"]})), tmp_path / "c.json")
    assert json.loads((tmp_path / "c.json").read_text()) == {
        "symcert": 1,
        "problem": {"kind": "regression", "shape": "convex", "x": ["0.5", "1.5", "3.5"]}
        | {"y": ["0", "2", "0"], "weights": ["1", "2", "1"]},
        "solution": {"heights": ["24/19", "20/19", "12/19"], "slopes": ["-4/19"] * 3, "loss": "36/19"}
        | {"multipliers": {"2->1": "24/19", "2->3": "12/19"}, "chord_multipliers": {"2": "12/19"}},
    }


def test_saving_never_changes_a_verdict(tmp_path):
    u, whole = sympy.Symbol("u"), {"heights": [1], "slopes": [0], "multipliers": {}}

    def point(y, height):
        return Certificate(Regression([0], [y], parameters=["t"]), heights=[height], slopes=[0], multipliers={})

    for certificate in [
        unequal(loss=1),
        unequal(slopes=None),
        unequal(chord_multipliers={2: 1}),
        unequal().replace(claims=["loss > 2"]),
        solve(Program([u], minimize=u**2, constraints=[2 * u >= 2, sympy.Eq(5, 5 * u)])),
        Certificate(Program([u], minimize=u**2, constraints={"a": 2 * u >= 2}), values={u: 1}, multipliers={"a": 2}),
        solve(Program([u], minimize="u^2", constraints=["-t*u <= -6"], parameters=["t"])).subs(t=3),
        Certificate(point("t/t", 1).problem),
        unequal(denominators=[0]),
        point(1, "t/t"),
        Certificate(point(1, 1).problem, cases=[{"assume": ["t > 0"], "solution": whole}]),
        Certificate(point(1, 1).problem, cases=[{"assume": [], "solution": s} for s in (whole, whole | {"loss": 1})]),
        point("t/t", 1),
        solve(Regression([0, 1, 3], [0, "1/t", 0], parameters=["t"], assume=["t != 0"])),
        solve(Program(["u"], minimize="t*u", constraints=["u >= 0", "t*u >= t^2 - 2"], parameters=["t"])),
    ]:
        save(certificate, tmp_path / "c.yaml")
        before, after = check(certificate), check(load(tmp_path / "c.yaml"))
        assert (after.status, broken(after)) == (before.status, broken(before))


@pytest.mark.parametrize(
    "y",
    [
        ["-0.005", "0", "0.05", "120", "-3.25", "10.001"],
        ["0.5", "-10"],
        ["1/11", "3/11"],
        ["1/20", "7"],
        ["1/3", "0.5"],
    ],
)
def test_a_problem_alone_is_saved_with_its_own_numbers(y, tmp_path):
    saved = Regression(range(len(y)), y, weights=[2] * len(y))
    save(saved, tmp_path / "c.json")
    problem = json.loads((tmp_path / "c.json").read_text())["problem"]
    assert (fractions(problem["y"]), problem["weights"]) == (fractions(y), ["2"] * len(y))


def test_decimals_are_saved_as_typed(tmp_path):
    y = ["-0.005", "0", "0.05", "120", "-3.25", "10.001"] * 200
    save(Regression(range(len(y)), decimals(list(map(float, y)))), tmp_path / "c.json")
    assert json.loads((tmp_path / "c.json").read_text())["problem"]["y"] == y


def test_a_problem_is_read_with_its_claims_and_without_its_solution(tmp_path):
    (tmp_path / "c.yaml").write_text(PLAIN.replace("24/19,", "what,") + "claims: [loss > 0]\n")
    found = load_problem(tmp_path / "c.yaml")
    assert (found.problem.m, found.claims, found.heights) == (3, ("loss > 0",), None)


def test_numbers_in_json_are_read_as_text(tmp_path):
    text = '{"symcert": 1, "problem": {"kind": "regression", "x": [0.1], "y": [1e-400]}, "solution": {"heights": [%s]}}'
    certificate = opened(tmp_path, text % ("1" + "0" * 5000), "c.json")
    assert (str(certificate.problem.x[0][0]), certificate.problem.y[0] * 10**400) == ("1/10", 1)
    assert certificate.heights == [10**5000]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(encoding, tmp_path):
    text = ("---\ntitle: Größe  # été\n" + PLAIN.replace("regression", "Regression") + "---\n").replace("\n", "\r\n")
    certificate = opened(tmp_path, text.encode(encoding))
    assert (check(certificate).proved, certificate.title) == (True, "Größe")


def test_a_file_may_hold_only_a_solution_if_the_problem_is_given(tmp_path):
    text = "symcert: 1\n" + PLAIN[PLAIN.index("solution") :]
    assert check(opened(tmp_path, text, problem=Regression(**UNEQUAL))).proved
    assert opened(tmp_path, PLAIN, problem=Regression([0], [0])).problem.m == 3
    with pytest.raises(InputError, match="'problem' is missing"):
        opened(tmp_path, text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("weights", "wieghts", "c.yaml:6: problem.wieghts: unknown key 'wieghts'; did you mean 'weights'"),
        ("weights", "counts", "c.yaml:6: problem.counts: unknown key"),
        ("solution", "soluton", "c.yaml:7: .*did you mean 'solution'"),
        ("  y: [0, 2, 0]\n", "", "the key 'y' is missing"),
        ("symcert: 1", "symcert: 2", "version 1, not '2'"),
        ("symcert: 1\n", "", "'symcert' is missing"),
        ("2->3: 12/19", "2->1: 12/19", "c.yaml:10: .*'2->1' is repeated"),
        ("2->1: 24/19", "2 → 0: 24/19", "c.yaml:10: .*numbered from 1"),
        ("[0, 1, 3]", "0,1,3", "c.yaml:4: problem.x: expected a list"),
        ("[0, 1, 3]", "[0 1 3]", "c.yaml:4: .*cannot read '0 1 3'"),
        ("[0, 2, 0]", "\n  - 0\n  - 2/0\n  - 0", r"c.yaml:7: problem.y\[2\]: cannot read '2/0'"),
        ("[1, 2, 1]", "", "c.yaml:6: problem.weights: the value is blank"),
        ("[1, 2, 1]", "~", "c.yaml:6"),
        ("[1, 2, 1]", "&w [1, 2, 1]", "anchors"),
        ("[1, 2, 1]", "*w", "aliases"),
        ("[1, 2, 1]", "!!python/tuple [1, 2, 1]", "tags"),
        ("[1, 2, 1]", "[" * 1000, "nesting"),
        ("[1, 2, 1]", "[1, 2, 1", "not valid YAML.*close each bracket"),
        ("  kind", " \tkind", "c.yaml:3: .*tabs"),
        ("solution:", "---\nsolution:", "a second starts here"),
        ("solution:", "---\n---\nsolution:", "a second starts here"),
        ("regression", "regression\0", "control characters"),
    ],
)
def test_unusable_yaml(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        opened(tmp_path, PLAIN.replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"title": "", "symcert": 1, "symcert": 1}', "'symcert' is repeated"),
        ('{"symcert": 1, "problem": {"kind": "density", "x": [1], "counts": null}}', "problem.counts: .* not null"),
        ('{"symcert": 1, "problem": {"kind": "density", "x": [true]}}', r"x\[1\]: .* not true"),
        ('{"symcert": 1, "problem": {"kind": "density", "x": [NaN]}}', "NaN"),
        ('{"symcert": 1,\n}', "c.json:1: .*column 14: illegal trailing comma"),
        ("[" * 100_000, "nesting"),
        ("[" * 60 + "]" * 60, "nesting"),
        ("[]", "not a certificate"),
        (b'"\xff"', "UTF-8"),
    ],
)
def test_unusable_json(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        opened(tmp_path, text, "c.json")


def test_files_that_cannot_be_read(tmp_path):
    with open(tmp_path / "big.yaml", "wb") as file:
        file.truncate(33 * disk.MB)
    (tmp_path / "cut.json.gz").write_bytes(gzip.compress(b"{}")[:-9])
    for name, message in (
        ("big.yaml", "limit of 32 MB"),
        ("none.yaml", "No such"),
        ("", "directory"),
        ("cut.json.gz", "read"),
    ):
        with pytest.raises(InputError, match=message):
            load(tmp_path / name)
    (tmp_path / "zeros.gz").write_bytes(gzip.compress(bytes(disk.MB + 1)))
    with pytest.raises(InputError, match="limit of 1 MB"):
        disk.read(tmp_path / "zeros.gz", disk.MB)
    assert len(disk.read(tmp_path / "zeros.gz", disk.MB + 1)) == disk.MB + 1


def test_standard_input_is_read_and_left_open(tmp_path):
    (tmp_path / "in").write_bytes(b"abc")
    with open(os.dup(0)) as before, open(tmp_path / "in") as given:
        os.dup2(given.fileno(), 0)
        try:
            assert (disk.read("-", 100), os.read(0, 1)) == (b"abc", b"")
        finally:
            os.dup2(before.fileno(), 0)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "c.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save(unequal(), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_kill_during_a_write_leaves_the_old_file(tmp_path):
    (path := tmp_path / "c.json").write_text("old")
    script = "import os, sys; from symcert.files.disk import write; "
    script += "write(sys.argv[1], (os.kill(os.getpid(), 9) if k else 'new' * 10**5 for k in range(2)))"
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -9
    assert path.read_text() == "old"


def test_a_name_that_gives_no_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="must end in"):
        save(unequal(), tmp_path / "c.txt")


def test_a_bare_solution_is_about_the_problem_given(tmp_path):
    bare = "title: Mine\n" + PLAIN[PLAIN.index("  heights") :].replace("  ", "")
    certificate = opened(tmp_path, bare, problem=Regression(**UNEQUAL))
    assert (check(certificate).proved, certificate.title) == (True, "Mine")
    for rest in "solution: {loss: 1}\n", PLAIN[: PLAIN.index("solution")]:
        with pytest.raises(InputError, match="unknown key 'heights'"):
            opened(tmp_path, bare + rest, problem=Regression(**UNEQUAL))


def test_fractions_like_months_are_fractions_only_beside_a_solution(tmp_path):
    text = "symcert: 1\nproblem: {kind: isotonic, x: [11/2023, 12/2023], y: [0, 1]}\n"
    (path := tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match="dates"):
        load_problem(path)
    path.write_text(text + "solution: {heights: [0, 1]}")
    assert load_problem(path).problem.m == 2


def test_rows_and_halves_are_saved_whole(tmp_path):
    problem = Regression([[0, 1], [2, 3]], [0, 1])
    written = tree(Certificate(problem, heights=["1/2", "3"], slopes=[[4, 5], [6, 7]]))
    assert written["problem"]["x"] == [["0", "1"], ["2", "3"]]
    assert (written["solution"]["heights"], written["solution"]["slopes"]) == (["1/2", "3"], [["4", "5"], ["6", "7"]])


@pytest.mark.parametrize("value", ["sqrt(t) - sqrt(t)", "0*log(t)", "1/t - 1/t"])
def test_what_cancelled_in_a_solution_must_still_be_defined_after_saving(value, tmp_path):
    problem = Program(["u"], minimize="exp(u) - u", parameters=["t"])
    save(Certificate(problem, values={"u": value}, multipliers={}), tmp_path / "c.json")
    assert check(load(tmp_path / "c.json")).status == "rejected"


def test_one_case_keeps_its_assumption(tmp_path):
    problem = Regression([0], [1], parameters=["t"])
    case = {"assume": ["t > 0"], "solution": {"heights": [1], "slopes": [0], "multipliers": {}}}
    save(Certificate(problem, cases=[case]), tmp_path / "c.json")
    assert [failure.condition for failure in check(load(tmp_path / "c.json")).failures] == ["coverage"]


def test_an_unknown_key_is_answered_with_the_keys_of_its_own_kind(tmp_path):
    (tmp_path / "p.yaml").write_text("symcert: 1\nproblem: {kind: program, variables: [u], minimize: u, whole: [u]}")
    with pytest.raises(InputError, match=r"unknown key 'whole'.*variables") as refusal:
        load(tmp_path / "p.yaml")
    assert "weights" not in str(refusal.value)


@pytest.mark.parametrize(("ending", "claims"), [("", 1), ("solution: {values: {x: 2}}", 0)])
def test_a_task_keeps_its_claims_unless_it_has_a_solution(ending, claims, tmp_path):
    problem = "problem: {kind: program, variables: [x], minimize: (x - 2)^2}"
    (tmp_path / "task.yaml").write_text(f"symcert: 1\n{problem}\nclaims: [x >= 1]\n{ending}")
    assert len(load_task(tmp_path / "task.yaml").claims) == claims


def test_a_task_may_be_an_mps_file(tmp_path):
    (tmp_path / "task.mps").write_text("ROWS\n N cost\nCOLUMNS\n v cost 3\nENDATA\n")
    assert solve(load_task(tmp_path / "task.mps").problem).values == {"v": 0}
