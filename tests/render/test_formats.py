"""Each format prints the same steps, and a user's text stays text in all of them."""

import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

import symcert
from symcert import Certificate, Program, Regression, solve, transcript
from symcert.exact.reading import Reader
from symcert.render.notation import tex
from symcert.render.proof import Step, math

PROOFS = Path(__file__).parents[2] / "proofs"
AWKWARD = r"<script>alert(1)</script> \input{nothing} 5% a_b|c $x$ -/ `*#&~^ αΩ 价格 é"
ESCAPES = "\x1b[2J\u202e\x07"
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


@pytest.fixture(scope="module")
def awkward():
    """Every place where a user chooses the text, in a certificate that is rejected, so that failures name them too."""
    names = ["价格", "unit__cost_", "β"]
    constraints = {AWKWARD + ESCAPES: "价格 + unit__cost_ <= β", "[*": "价格 >= 0"}
    problem = Program(names[:2], minimize="价格^2", constraints=constraints, parameters=names[2:])
    return Certificate(
        problem,
        values={"价格": 0, "unit__cost_": 1},
        multipliers={},
        claims=[r"$unit__cost_ \le \frac{1}{2}$", "价格 = 0"],
        title=AWKWARD + ESCAPES,
        notes=f"one\n\n# two\n{AWKWARD}",
        source={"table": AWKWARD, "x": [ESCAPES]},
    )


@pytest.fixture(scope="module")
def small():
    return transcript(symcert.load(PROOFS / "unequal-spacing.yaml"))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.words = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.words += data


def compiled(folder, source):
    (folder / "paper.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    return log


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("Σ_j λ_ij (x_j − x_i) ≤ 0", r"\sum_{j} \lambda_{ij} (x_{j} - x_{i}) \le 0"),
        ("1/2 (θ'_{i−1})^2", r"\frac{1}{2} (\theta'_{i-1})^{2}"),
        ("log q_12 + outflow", r"\log q_{12} + \mathrm{outflow}"),
    ],
)
def test_tex_is_derived_from_the_notation(formula, expected):
    assert tex(math(formula)) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("-24/19", r"-\frac{24}{19}"),
        ("1e-30/3", r"\approx 3.333333333 \times 10^{-31}"),
        ("(a + 1)*(a + 2)/(3*(a - 1))", r"\frac{(a + 1) (a + 2)}{3 (a - 1)}"),
        ("(a + 1)/a^12", r"\frac{a + 1}{a^{12}}"),
        ("2*net_cost", r"2 \, \mathit{net\_cost}"),
        ("β*y_2", r"y_{2} \beta"),
    ],
)
def test_tex_of_a_value(value, expected):
    read = Reader(["a", "net_cost", "β", "y_2"]).value(value)
    assert tex(math(t"{read}")) == expected


def test_every_format_prints_every_step(small):
    count = sum(isinstance(block, Step) for block in small.proof.blocks)
    printed = small.text(), small.markdown().replace("\\", ""), small.latex(), small._repr_html_()
    assert [text.count("[checked]") for text in printed] == [count] * 4
    assert str(small) == small.text()


def test_text_keeps_a_users_words_and_spells_out_escapes(awkward):
    proof = transcript(awkward)
    assert proof.text().startswith(AWKWARD + r"\x1b[2J\u202e\x07")
    for text in proof.text(), proof.markdown(), proof.latex(), proof._repr_html_():
        assert text.replace("\n", "").isprintable()


def test_markdown_has_no_markup_of_a_users(awkward):
    text = transcript(awkward).markdown()
    prose = re.sub(r"```math\n.*\n```|\$`[^`|]*`\$", "", text).replace(r"<span>\$</span>", "")
    assert not set("<>$`_~&") & set(re.sub(r"\\.", "", prose))
    assert re.sub(r"\\(.)", r"\1", re.sub("</?span>", "", text)).startswith(f"# {AWKWARD}")
    assert "\n# two" not in text
    for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        assert len({re.sub(r"\\.", "", row).count("|") for row in table.splitlines()}) == 1


def test_html_has_no_markup_of_a_users(awkward):
    proof = transcript(awkward)
    for shown in awkward, awkward.problem, proof, proof.verdict:
        page = Page(shown._repr_html_())
        assert "script" not in page.tags
        assert "math" in page.tags
        assert AWKWARD in page.words
    for formula in re.findall("<math.*?</math>", proof._repr_html_()):
        assert "\\" not in "".join(ElementTree.fromstring(formula).itertext())


def test_the_page_has_its_figures_inside_it(small, tmp_path):
    small.save(tmp_path / "a.html")
    page = Page((tmp_path / "a.html").read_text(encoding="utf-8"))
    assert page.links
    assert all(link.startswith("data:image/svg+xml") for link in page.links)
    assert not {"script", "link"} & set(page.tags)


def test_long_tables_are_folded(small):
    assert "<details>" in solve(Regression(list(range(20)), [k % 3 for k in range(20)]))._repr_html_()
    assert "<details>" not in small._repr_html_()


def test_a_comparison_of_problems_is_not_shown_as_coverage(small):
    shown = symcert.check(small.certificate, small.certificate.problem)._repr_html_()
    assert "Problem: it is the one required." in shown
    assert "in some case" not in shown


def test_showing_a_certificate_claims_no_check():
    shown = symcert.load(PROOFS / "balanced-flow.yaml")._repr_html_()
    assert not re.search(r"\[checked\]|Proved", shown)


@needs_tex
def test_a_document_with_awkward_text_compiles(awkward, tmp_path):
    source = transcript(awkward).latex()
    assert r"\input" not in source
    assert "价" in source
    assert "Missing character" not in compiled(tmp_path, source)


@needs_tex
def test_fragments_compile_together_with_labels_of_their_own(awkward, small, tmp_path):
    proofs = [transcript(symcert.load(PROOFS / f"{name}.yaml")) for name in ("two-blocks", "any-bump", "distant-pair")]
    proofs += [small, transcript(awkward), *map(symcert.theorem, symcert.theorems())]
    body = "".join(proof.latex(fragment=True) for proof in proofs)
    labels = re.findall(r"\\label\{(.*?)\}", body)
    assert len(set(labels)) == len(labels) > 100
    assert all(label.startswith("symcert:") for label in labels)
    log = compiled(
        tmp_path, rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    assert not re.search(r"Overfull \\hbox \(\d\d", log)


def test_save_goes_by_the_extension(small, tmp_path):
    for name, expected in ("a.txt", small.text()), ("a.MD", small.markdown()):
        small.save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8") == expected
    small.save(tmp_path / "my fit.tex", fragment=True)
    assert r"\label{symcert:my-fit:10}" in (fragment := (tmp_path / "my fit.tex").read_text(encoding="utf-8"))
    assert r"\documentclass" not in fragment
    small.save(tmp_path / "a.lean")
    assert "theorem optimal" in (tmp_path / "a.lean").read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "fragment"), [("a.pdf", False), ("a", False), ("a.md", True)])
def test_save_refuses_what_it_cannot_write(name, fragment, tmp_path):
    with pytest.raises(symcert.InputError):
        symcert.theorem("merging").save(tmp_path / name, fragment)
    assert not list(tmp_path.iterdir())


def test_output_is_the_same_under_another_hash_seed():
    code = (
        "import sys, symcert; sys.stdout.buffer.write(symcert.transcript(symcert.load(sys.argv[1])).latex().encode())"
    )
    path, environment = PROOFS / "any-bump.yaml", {**os.environ, "PYTHONHASHSEED": "7"}
    done = subprocess.run([sys.executable, "-c", code, path], env=environment, capture_output=True, check=True)
    assert done.stdout.decode() == transcript(symcert.load(path)).latex()
