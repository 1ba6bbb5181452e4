"""What 0.1.0 saved opens with the meaning that it had there. The same text is refused where someone typed it."""

import json
from pathlib import Path

import pytest
from cases import BUMP

from symcert import InputError, Program, Regression, check, load, save, solve
from symcert.files.certificates import load_problem
from symcert.files.migration import respelled

SAVED = Path(__file__).parents[1] / "version-1"
FAMILY = (SAVED / "ambiguous.yaml").read_text()


def test_a_saved_program_keeps_its_meaning():
    meant = Program(["d", "e"], minimize="d^2 + e^2", constraints={"least": "d + e >= 1/5", "half": "d/2 >= 1"})
    assert check(load(SAVED / "ambiguous.json"), meant).proved
    assert load_problem(SAVED / "ambiguous.json").problem.constraints == meant.constraints


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_saved_family_keeps_its_meaning_and_can_be_saved_again(end, tmp_path):
    (tmp_path / "old.yaml").write_text(FAMILY.replace("more than one reading", "2 readings"), newline=end)
    save(load(tmp_path / "old.yaml"), tmp_path / "new.yaml")
    again = load(tmp_path / "new.yaml")
    meant = Regression([0, 1, 3], [0, "e", 0], [1, 2, 1], parameters=["e", "b"], assume=["e > 1/5", "b/2 > 0"])
    assert check(again, meant).proved
    assert again.title.endswith("have 2 readings")
    assert [[link.written for link in claim.links] for claim in again.statements[0]] == [
        ["0 < e", "b < 1"],
        ["heights[3] <= 2*heights[2]", "2*heights[2] <= 3*e - e/2"],
    ]


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("spaced.yaml", FAMILY.replace("[0, 1, 3]", "[0,1,3]")),
        ("unsolved.yaml", FAMILY.partition("solution:")[0]),
        ("dumped.json", json.dumps(json.loads((SAVED / "ambiguous.json").read_text()))),
    ],
    ids=["spaced", "unsolved", "dumped"],
)
def test_a_typed_file_is_not_respelled(name, typed, tmp_path):
    (tmp_path / name).write_text(typed)
    with pytest.raises(InputError, match="ambiguous"):
        load(tmp_path / name)


@pytest.mark.parametrize("name", ["c.yaml", "c.json"])
def test_nor_is_a_claim_that_is_edited_in_a_file_of_this_release(name, tmp_path):
    save(solve(BUMP).replace(claims=["loss^2 >= 0"]), path := tmp_path / name)
    path.write_text(path.read_text().replace("loss^2", "loss^1/2"))
    with pytest.raises(InputError, match="ambiguous"):
        load(path)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("a ≥ b", "a ≥ b"),
        ("x2 + b1e1 >= slopes[1,2] + multipliers[1 ->2]", "x2 + b1e1 >= slopes[1,2] + multipliers[1 ->2]"),
        ("2e1t >= 2e", "(2*10^1)*t >= 2*e"),
        ("t +- 1 >= +-2*-+t^- 2", "t + - 1 >=-2*-t^-2"),
        ("t^-1/2 < t^10/2", "t^(-1)/2 < t^10/2"),
        ("t²^3 >= t⁻¹**2", "t^(0 + 2)^3 >= t^(0 + -1)**2"),
        ("2 when > 1 and 2with > 0", "2*when > 1 and 2*with > 0"),
        ("a < 1, for all a,b > 1 with a < 0", "a < 1, for all a and b > 1 with a < 0"),
    ],
)
def test_respelling(text, meant):
    assert respelled(text) == meant


def test_a_problem_of_a_later_format_is_not_read_as_one_of_this(tmp_path):
    (tmp_path / "p.yaml").write_text("symcert: 2\nproblem: {kind: isotonic, x: [0], y: [0]}\n")
    with pytest.raises(InputError, match="format version 1"):
        load_problem(tmp_path / "p.yaml")


def test_two_saved_relations_that_look_like_one_range_stay_two(tmp_path):
    meant = Regression([0, 1, 3], [0, "t/(a - 1)", 0], parameters=["t", "a"], assume=["0 < t", "a < 1", "a > -3"])
    old = load(SAVED / "two-relations.yaml")
    assert check(old, meant).proved
    save(old, tmp_path / "new.yaml")
    assert check(load(tmp_path / "new.yaml"), meant).proved
