"""Answers as students type them: what has one meaning is read, and free text is left alone."""

from pathlib import Path

import pytest
import yaml

from symcert import InputError, load, template
from symcert.files.templates import KINDS
from symcert.files.trees import from_json, from_yaml, to_yaml
from symcert.files.typed import mended

CLEAN = "solution:\n  heights: [24/19, 1]\n  multipliers: {2->1: 24/19, 2->3: -1}\n"
MEANT = {"solution": {"heights": ["24/19", "1"], "multipliers": {"2->1": "24/19", "2->3": "-1"}}}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(": ", ":"),
        CLEAN.replace(": ", ":").replace(", ", ",").replace("\n", "\r\n"),
        CLEAN.replace(": ", ":\u00a0").replace("  ", "\u00a0\u00a0"),
        CLEAN.replace(" ", "\u3000"),
        CLEAN.replace(": ", ":").replace(", ", ",").translate(str.maketrans(",:[]{}", "，：［］｛｝")),
        CLEAN.replace("[24/19, 1]", "【24/19、1】"),
        CLEAN.replace("2->1", "(2,1)").replace("2->3: ", "（2， 3）："),
        CLEAN.replace("2->1", "[2, 1]").replace("2->3: ", '"2->3":'),
        CLEAN.replace("2->1", "“2->1”"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("  ", "\t", 1),
        f"\n```yaml\n{CLEAN}```\n",
        "solution:\n  heights:\n  - 24/19\n  - 1\n  multipliers:\n    (2,1):24/19\n    2->3:-1 # a:b，c",
        "solution:{heights:[24/19, # one:two, [\n 1],\n multipliers:{2->1:24/19,2->3:-1,}}",
    ],
)
def test_slips_of_punctuation_give_the_clean_tree(text):
    assert from_yaml(text).root == MEANT


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("x: [(0, 0), (1，-1)]", [["0", "0"], ["1", "-1"]]),
        ('x: [“a, b”, \'c "d"\', "e"]', ["a, b", 'c "d"', "e"]),
        ("x: [max(a, min(b, c), d) , 2]", ["max(a, min(b, c), d)", "2"]),
        ("x:\n- a: 1\n  b:[1，2]\n- c: d\n  e:f", [{"a": "1", "b": ["1", "2"]}, {"c": "d", "e": "f"}]),
        ("x:\n  step[i]: [a[1], b[2]]", {"step[i]": ["a[1]", "b[2]"]}),
        ("x:\n\ta:\n\t\tb: 1\n\tc: 2", {"a": {"b": "1"}, "c": "2"}),
        ("x: [24, 20]/19", "(24, 20)/19"),
        ("x: {a: (24, 20)/19, b: (1 + 2)/3}", {"a": "(24, 20)/19", "b": "(1 + 2)/3"}),
        (r"x: [h[1] > 0, max(a, b') < 1, \frac{1}{2}]", ["h[1] > 0", "max(a, b') < 1", r"\frac{1}{2}"]),
        ("x:\n- assume:[t>0]\n  solution:{a:1}", [{"assume": ["t>0"], "solution": {"a": "1"}}]),
    ],
)
def test_brackets_inside_brackets(text, meant):
    assert from_yaml(text).root == {"x": meant}


@pytest.mark.parametrize(
    "text",
    [
        "title: 第一题：凸回归，{(2,1):1} at 10:30\n  more:text，here",
        "title: 'a:b，\n  c:[d，e]'",
        "notes: |\n  heights:[1，2]\n  ```\n\n  \tx:1\n  ```\n",
        "notes:\n- a:[b，c]\n- {k: v，w}\nsource:\n  table：a:b\n",
        "{title: a，b, x: [1]}",
        'x: ["a:b，c", \'[d\', 10:30]\ny: {"a:b": 1, c:d: 2}\nz:\n  - 10:30\n  - a，b:c\n    d:e',
        "show:\n  step[i]: >\n    a:b，c\n  r:1: u >= 0",
        "minimize:\n  -x\n  - y\nassume: -t > 0\nclaims:\n- -1 < 0 -\n  2\n- 'a\n  - b'\nnotes:\n- a\n  - b",
        "x: [1,2, 3]\ny: [1,2,\n  3,4]\nz: [[0,0], [1,1]]\nw: [1,2,3, 4,5,6]",
        to_yaml({"a": ["x:y，" * 100, "(1 + t)/2"], "b": {"k:1": 'it\'s "(2,1)"'}}),
        *map(template, KINDS),
        *(path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].glob("version-1/*.yaml"))),
    ],
)
def test_what_yaml_reads_well_is_not_touched(text):
    assert yaml.load(mended(text), yaml.BaseLoader) == yaml.load(text, yaml.BaseLoader)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("claims:\n  - loss > 0\n   - loss > 5", 3),
        ("y:\n- 3\n\n  - 2\n- 1", 4),
        ("assume:\n  -t > 0", 2),
        ("problem:\n  constraints: x >= 0\n    - y >= 0", 3),
    ],
)
def test_a_dash_that_starts_no_entry_does_not_become_a_minus_sign(text, line):
    with pytest.raises(InputError, match=f"^:{line}: .*entry or be a minus sign"):
        from_yaml(text)


@pytest.mark.parametrize("numbers", ["0,5, 1,5, 2", "1,000, 2", "-1,200.5, 3,400,500", "1, 2,05"])
def test_commas_inside_numbers_do_not_make_more_rows(numbers):
    for text in f"a: 1\nx: [{numbers}]", f"a: 1\nproblem: {{y: [1], x: [{numbers}], z: 1}}":
        with pytest.raises(InputError, match=r"^:2: .*one number or several"):
            from_yaml(text)


@pytest.mark.parametrize("entries", ["[y <= 1,5*x <= 3]", "[x > 0, x ≤ 1,000]", "{a: x = 2,5}"])
def test_a_comma_inside_a_number_does_not_make_more_relations(entries):
    with pytest.raises(InputError, match=r"^:2: .*comma between digits"):
        from_yaml(f"a: 1\nconstraints: {entries}")


@pytest.mark.parametrize("entries", ["[0 <= x, y <= 1]", "[x + y > 0, -1<x,y≤1.5, x > 0]", "[1 >= x, x1 > 0]"])
def test_a_range_that_two_entries_may_share_is_refused(entries, tmp_path):
    (tmp_path / "p.yaml").write_text(f"symcert: 1\ninequality: x + y <= 2\nassume: {entries}\n", encoding="utf-8")
    with pytest.raises(InputError, match=r":3: .*its own range"):
        load(tmp_path / "p.yaml")


@pytest.mark.parametrize(
    "entries", ['["0 <= x", y <= 1]', "[0 <= x, x <= 1]", "[0 <= x, y >= 1]", "[w <= x, y <= 1]", "[0 < x, y < 2*x]"]
)
def test_two_entries_with_one_reading_are_two_relations(entries):
    assert from_yaml(f"assume: {entries}").doubt is None


def test_relations_and_pairs_may_lack_the_space_after_their_comma():
    assert from_yaml("a: [0<s<1,0<t<1,u>2]\nb: [2->1,3->1]").root == {
        "a": ["0<s<1", "0<t<1", "u>2"],
        "b": ["2->1", "3->1"],
    }


def test_an_absolute_value_that_yaml_takes_for_a_block_is_told_to_have_quotes():
    with pytest.raises(InputError, match=r"^:2: .*quotes round a formula"):
        from_yaml("problem:\n  minimize: |x - 1| + |y|")


def test_json_may_be_fenced_too():
    assert from_json(b'```json\r\n{"a": 1}\r\n```').root == {"a": "1"}


def test_lines_keep_their_numbers():
    assert from_yaml("```\nsolution:\n\theights:[1，\n\t\t2]\n\tloss:3\n```").line(("solution", "loss")) == 5


@pytest.mark.parametrize(
    "text", ["a:\n  b:\n\tc: 2", "a:\n  b: 1\n    + 1\n\tc: 2", "a: {b: 1]", "a: [1", "Here:\n```\na: 1\n```"]
)
def test_what_has_no_one_meaning_is_refused(text):
    with pytest.raises(InputError, match="not valid YAML"):
        from_yaml(text)


def test_text_that_yaml_would_take_apart_is_written_in_quotes():
    root = {"a": ["1, 2", "b: c", "d #e", "", " f", "- g"], "h": {"i": "[j]"}}
    assert from_yaml(to_yaml(root)).root == root
