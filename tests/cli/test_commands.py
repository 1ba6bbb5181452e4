"""The command line, as people and scripts use it."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from cases import UNEQUAL, unequal

import symcert
from symcert import Regression, load, save

TABLE = "name,x,y,w,other\n=cmd,0,0,1,1.25\nb,1,2,2,1.0625\nc,2,,1,\nd,3,0,1,0.625\n"
FIT = "t.csv --x x --y y --weights w --drop-missing"


@pytest.fixture(autouse=True)
def files(run):
    Path("t.csv").write_text(TABLE)
    Path("broken.yaml").write_text("symcert: [")
    save(unequal(), "right.yaml")
    save(unequal(multipliers={}), "wrong.yaml")
    save(unequal(slopes=None, multipliers=None), "heights.yaml")
    save(Regression(**UNEQUAL), "task.yaml")


def test_regress(run):
    status, out, err = run(f"regress {FIT} -o fit.json --fitted-out fit.csv")
    assert (status, err) == (0, "")
    assert all(phrase in out for phrase in ("dropped 1 row", "proved: convex regression", "36/19", "24/19"))
    assert load("fit.json").source["dropped"] == ["4"]
    rows = list(csv.DictReader(Path("fit.csv").read_text().splitlines()))
    assert [(row["name"], row["fitted_exact"]) for row in rows] == [
        ("'=cmd", "24/19"),
        ("b", "20/19"),
        ("c", ""),
        ("d", "12/19"),
    ]
    assert (float(rows[1]["fitted"]), float(rows[1]["residual"])) == pytest.approx((20 / 19, 18 / 19), rel=1e-15)


@pytest.mark.parametrize(
    ("line", "heights"),
    [
        (f"regress {FIT} --shape concave", "0 2 0"),
        (f"regress {FIT} --increasing X", "1 1 1"),
        (f"regress {FIT} --shape concave --decreasing x", "4/3 4/3 0"),
        (f"regress {FIT} --lipschitz 1/10", "9/8 41/40 33/40"),
        (f"isotonic {FIT}", "0 4/3 4/3"),
        (f"isotonic {FIT} --decreasing x", "4/3 4/3 0"),
        ("density t.csv --x x --counts w --origin -1", "3/10 3/10 1/5 1/5"),
        ("solve wrong.yaml --method symbolic", "24/19 20/19 12/19"),
    ],
)
def test_options_pose_the_problem_meant(run, line, heights):
    assert run(f"{line} -o fit.yaml")[0] == 0
    assert list(map(str, load("fit.yaml").heights)) == heights.split()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("regress t.csv --x x --y y", "line 4 (row 3), column 'y'"),
        ("regress t.csv --x w --y w --weights x", "line 2 (row 1), column 'x': a weight must be positive"),
        ("density t.csv --x x", "likelihood"),
        (f"regress {FIT} --increasing w", "unknown input 'w'"),
        (f"regress {FIT} --increasing x --decreasing x", "both"),
        (f"regress {FIT} --lipschitz -1", "negative"),
        (f"regress {FIT} --fitted-out t.csv", "overwrite"),
        (f"regress {FIT} --fitted-out none/fit.csv", "no such folder"),
        ("regress t.csv --x x", "--y"),
        ("solve none.yaml", "No such file"),
    ],
)
def test_bad_input_gets_status_2_and_no_file(run, line, message):
    status, _, err = run(f"{line} -o fit.json")
    assert (status, message in err, Path("fit.json").exists()) == (2, True, False), err
    assert Path("t.csv").read_text() == TABLE


def test_an_output_is_never_an_input(run):
    os.link("right.yaml", "link.yaml")
    before = Path("right.yaml").read_text()
    for line in "solve right.yaml -o ./right.yaml", "solve right.yaml -o link.yaml", "check right.yaml -o right.yaml":
        assert run(line)[0] == 2
    assert Path("right.yaml").read_text() == before


@pytest.mark.parametrize(
    ("names", "status"),
    [("right", 0), ("heights right", 3), ("heights wrong right", 1), ("wrong broken heights right", 2)],
)
def test_every_file_is_judged_and_the_worst_status_wins(run, names, status):
    paths = [f"{name}.yaml" for name in names.split()]
    code, out, _ = run(f"check --json {' '.join(paths)}")
    words = {"right": "proved", "heights": "undecided", "wrong": "rejected", "broken": "unusable"}
    marks = [json.loads(line) for line in out.splitlines()]
    assert (code, [(mark["file"], mark["verdict"]) for mark in marks]) == (status, [(p, words[p[:-5]]) for p in paths])
    assert run(f"check {' '.join(paths)}")[0] == status


def test_failures_in_json_and_the_closing_table(run):
    mark = json.loads(run("check --json wrong.yaml")[1])
    assert mark["failures"][1] == {"condition": "height-stationarity", "at": "2", "value": "-36/19"}
    assert "feasibility" in mark["passed"]
    lines = run("check right.yaml wrong.yaml broken.yaml --problem task.yaml")[1].splitlines()
    assert lines[-3].split()[:3] == ["wrong.yaml", "rejected", "height-stationarity"]
    assert lines[-1] == "1 proved, 1 rejected, 1 unusable"


def test_the_claims_of_a_task_are_asked_of_each_answer(run):
    task = "symcert: 1\nproblem: {kind: program, variables: [x], minimize: (x - 2)^2}\n"
    Path("answer.yaml").write_text("values: {x: 2}\nmultipliers: {}\n")
    for ending, status in ("claims: [x >= 5]", 1), ("claims: [x >= 1]", 0), ("claims: [x >= 5]\nsolution: {}", 0):
        Path("posed.yaml").write_text(task + ending)
        assert run("check answer.yaml --problem posed.yaml")[0] == status


def test_completing(run):
    assert "--complete" in run("check heights.yaml")[1]
    status, out, _ = run("check --complete heights.yaml -o whole.yaml")
    assert (status, "supplied: slopes, multipliers" in out, run("check whole.yaml")[0]) == (0, True, 0)


def test_a_certificate_is_about_a_table(run):
    run(f"regress {FIT} -o fit.json")
    assert run("check fit.json --data t.csv")[0] == 0
    Path("plain.csv").write_text("id,wt,dose,gain\na,1,0,0\nb,2,1,2\nc,1,3,0\n")
    status, out, _ = run("check right.yaml --data plain.csv")
    assert (status, "x: dose; y: gain; weights: wt" in out) == (0, True)
    for old, new in ("b,1,2,2", "b,1,2.01,2"), ("b,1,2,2", "b,1,2,1"), ("c,2,,", "c,2,5,"):
        Path("t.csv").write_text(TABLE.replace(old, new))
        status, out, _ = run("check --json fit.json --data t.csv")
        assert (status, json.loads(out)["failures"][0]["condition"]) == (1, "problem")


def test_audit_fails_only_past_a_given_tolerance(run):
    assert "36/19" in run(f"audit {FIT} --fitted other")[1]
    Path("gap.csv").write_text(TABLE.replace("c,2,,", "c,2,7,"))
    run("audit gap.csv --x x --y y --fitted other --drop-missing -o exact.yaml")
    assert run("check exact.yaml")[0] == 0
    assert run("check exact.yaml --data gap.csv")[0] == 1  # the audit left out a row that has its x and y
    tolerances = ["", "--tolerance 1/76", "--tolerance 0.013"]  # 24/19 − 5/4 = 1/76
    assert [run(f"audit {FIT} --fitted other {tolerance}")[0] for tolerance in tolerances] == [0, 0, 1]


def test_audit_of_a_program_goes_by_name(run):
    Path("p.yaml").write_text("symcert: 1\nproblem: {kind: program, variables: [u, v], minimize: (u - 1)^2 + v^2}\n")
    for table, status in ("n,a\nv,0\nu,1\n", 0), ("a\n0\n1\n", 1), ("n,a\nv,0\nw,1\n", 2), ("n,a\nv,0\nv,1\n", 2):
        Path("a.csv").write_text(table)
        assert run("audit a.csv --program p.yaml --fitted a --tolerance 0")[0] == status
    assert "--quantile" in run("audit a.csv --program p.yaml --fitted a --quantile 1/2")[2]


def test_predict(run):
    expected = {"planes": "16/19", "envelope": "16/19", "lowest": "16/19", "highest": "16/19"}
    assert json.loads(run("predict right.yaml --at 2 --json")[1]) == expected
    lines = run("predict right.yaml --table t.csv --x x --json")[1].splitlines()
    assert [json.loads(line)["planes"] for line in lines] == ["24/19", "20/19", "16/19", "12/19"]
    assert "inf" in run("predict right.yaml --at -1")[1]
    lines = ["wrong.yaml --at 2", "heights.yaml --at 2", "right.yaml --at 1,2", "right.yaml"]
    assert [run(f"predict {line}")[0] for line in lines] == [1, 3, 2, 2]


def test_transcripts_theorems_plots_and_templates(run):
    assert [run(f"transcript {name}.yaml")[0] for name in ("right", "wrong", "broken", "heights")] == [0, 1, 2, 3]
    assert [run(f"transcript right.yaml -o p.{end}")[0] for end in ("md", "tex", "lean", "doc")] == [0, 0, 0, 2]
    assert [run(line)[0] for line in ("theorem", "theorem identity-10", "theorem none", "template none")] == [
        0,
        0,
        2,
        2,
    ]
    assert run("plot right.yaml -o fit.svg")[0] == 0
    assert "<svg" in Path("fit.svg").read_text()
    assert run("template density")[1] == symcert.template("density")


def test_a_crash_or_an_interrupt_never_reads_as_a_verdict(run, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(symcert, "diagnose", fail, raising=False)
    error = ZeroDivisionError()
    assert run("check wrong.yaml")[0] == 1
    monkeypatch.setattr(symcert, "check", fail, raising=False)
    status, _, err = run("check right.yaml broken.yaml")
    assert (status, "internal error" in err, "Traceback" in err) == (4, True, False)
    error = KeyboardInterrupt()
    assert run("check right.yaml")[0] == 130


def test_a_title_cannot_steer_the_terminal(run):
    save(unequal(loss=1).replace(title="\x1b[2J\nright.yaml: proved"), "titled.yaml")
    out = run("check titled.yaml")[1]
    assert "\x1b" not in out
    assert "\nright.yaml" not in out


@pytest.mark.parametrize("line", ["regress - --x x,w --y y", "check right.yaml wrong.yaml", "transcript right.yaml"])
def test_output_is_the_same_bytes_under_optimisation_and_any_hash_seed(line):
    rows = "x,w,y\n" + "".join(f"{k % 5},{k % 7},{k * k % 11}\n" for k in range(30))

    def output(*flags, **variables):
        command = [sys.executable, *flags, "-m", "symcert", *line.split()]
        return subprocess.run(command, input=rows.encode(), capture_output=True, env=os.environ | variables).stdout

    assert output(PYTHONHASHSEED="1") == output("-O", PYTHONHASHSEED="2", PYTHONIOENCODING="ascii") != b""
