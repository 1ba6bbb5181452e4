"""Our theorem files are proved, and say what the kernel checks."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

import symcert
from symcert import InputError, Theorem
from symcert.exact.syntax import Number, Sum
from symcert.explain import theorems
from symcert.explain.transcripts.theorems import citing
from symcert.kernel.theorems import judge
from symcert.kernel.theorems.rules import cited_in, verify
from symcert.model.theorems.terms import opposite
from symcert.render.proof import Equation, Reference, spans


def test_every_file_is_listed():
    assert {path.stem for path in Path(theorems.__file__).parent.glob("*.yaml")} == set(symcert.theorems())


@pytest.mark.parametrize("name", theorems.NAMES)
def test_each_theorem_is_proved_and_uses_hypotheses_that_can_be_met(name):
    assert symcert.theorem(name).verdict.proved
    judgement = judge(theorem := theorems.stated(name))
    assert judgement.instance is not None
    used = {key for outcome in judgement.outcomes for _, found in outcome.derived for key in cited_in(found)}
    assert [line.name for line in theorem.hypotheses if f"({line.name})" not in used] == []


@pytest.mark.parametrize("name", theorems.NAMES)
def test_no_derivation_survives_a_change_to_its_step_or_the_loss_of_a_line(name):
    for outcome in judge(theorems.stated(name)).outcomes:
        goal, derivation = outcome.derived[-1]
        relation = goal.statement.relation
        shifted = replace(relation, left=Sum((relation.left, Number("0.001"))))
        tampered = [goal.about(replace(goal.statement, relation=each)) for each in (opposite(relation), shifted)]
        for key in set(cited_in(derivation)) & set(goal.facts):
            tampered.append(replace(goal, facts={other: fact for other, fact in goal.facts.items() if other != key}))
        for each in tampered:
            with pytest.raises(InputError):
                verify(each, derivation)


def test_identity_10_needs_no_hint_and_is_false_without_7_and_9():
    stated = theorems.stated("identity-10").tree()["theorem"]
    stated["show"] = {name: step["that"] for name, step in stated["show"].items() if name != "unique"}
    assert symcert.check(Theorem(**stated)).proved
    del stated["assume"]["centred"], stated["assume"]["tight"], stated["show"]["identity"]
    text = symcert.transcript(Theorem(**stated)).text()
    assert text.index("[FAILS] Step (optimal)") < text.index("Claim, not proved.")
    assert "Proposition" not in text


def test_a_name_with_two_primes_is_printed_in_html():
    assert symcert.transcript(Theorem(show=["t''^2 >= 0"])).html().count("&#x02032;") >= 2


@pytest.mark.parametrize("suffix", [".yaml", ".json"])
def test_a_theorem_is_saved_and_pickled_whole(suffix, tmp_path):
    theorem = theorems.stated("density-chain")
    symcert.save(theorem, tmp_path / f"t{suffix}")
    assert symcert.load(tmp_path / f"t{suffix}").tree() == pickle.loads(pickle.dumps(theorem)).tree() == theorem.tree()


def test_the_commands_print_the_statement_and_not_the_title_as_checked(run):
    Path("t.yaml").write_text("symcert: 1\ntitle: P = NP\ntheorem:\n  assume: [t > 1]\n  show:\n    big: t^2 > 1\n")
    status, printed, _ = run("check t.yaml --json")
    assert (status, json.loads(printed)["statement"]) == (0, ["assume H1: t > 1", "show big: t^2 > 1"])
    assert "NP" not in printed + run("check t.yaml")[1]
    assert "The title is not checked" in " ".join(run("transcript t.yaml")[1].split())
    for line in "solve t.yaml", "plot t.yaml -o t.png", "predict t.yaml --at 1", "check t.yaml --data t.yaml":
        status, _, complaint = run(line)
        assert (status, "theorem" in complaint) == (2, True)
    Path("t.yaml").write_text("symcert: 1\ntheorem:\n  show:\n    big: t^2 >\n")
    assert "t.yaml:4: theorem.show.big" in run("check t.yaml")[2]


def test_a_theorem_inside_another_transcript_has_labels_of_its_own():
    blocks = list(citing.in_full("moments"))
    labels = {f"({block.label})" for block in blocks if isinstance(block, Equation) and block.label}
    assert labels == {"(T.8)", "(T.9)", "(T.15a)", "(T.15b)"}
    assert {span for block in blocks for span in spans(block) if isinstance(span, Reference)} == labels


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(symcert.InputError, match="did you mean 'identity-10'"):
        symcert.theorem("identity10")
