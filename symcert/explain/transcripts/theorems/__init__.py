"""A theorem as it would stand in a paper: the proposition, its proof, and what the machine checked."""

import re
from collections.abc import Iterable, Iterator

from symcert.exact.syntax import Comparison, Name, subtrees
from symcert.explain.transcripts.document import Transcript
from symcert.explain.transcripts.passages import NEW_PARAGRAPH, Passage, cite, formulas, opening, paragraphs
from symcert.explain.transcripts.theorems.derivations import Argument, formula, law
from symcert.kernel.theorems import Judgement, Outcome, judge
from symcert.kernel.theorems.goals import definedness
from symcert.kernel.theorems.instances import Instance, assignments
from symcert.kernel.theorems.rules import cited_in
from symcert.model.theorems.laws import LAWS
from symcert.model.theorems.scope import FUNCTIONS
from symcert.model.theorems.terms import as_sum, position
from symcert.model.theorems.theorem import Line as Stated
from symcert.model.theorems.theorem import Theorem
from symcert.render.proof import (
    Block,
    Blocks,
    Equation,
    Line,
    Paragraph,
    Proof,
    Step,
    joined,
    listed,
    math,
    paragraph,
    say,
)

_RECENT = 6
"""A sentence on why something is defined is not repeated within so many sentences."""


def transcript(theorem: Theorem) -> Transcript:
    judgement = judge(theorem)
    closing = what_was_checked(theorem, judgement) + ((" The title is not checked.",) if theorem.title else ())
    blocks = (*proposition_and_proof(theorem, judgement), *_instance(theorem, judgement), Paragraph(closing))
    return Transcript(Proof(theorem.title or "A theorem", blocks), judgement.verdict, theorem)


def proposition_and_proof(theorem: Theorem, judgement: Judgement) -> list[Block]:
    """Any step that is not proved comes first."""
    proved, results = judgement.verdict.proved, judgement.results
    unmet = [outcome for outcome in judgement.outcomes if not outcome.check.holds]
    blocks: list[Block] = [block for outcome in unmet for block in _unmet(theorem, outcome)]
    blocks += [*statement(theorem, results, "Proposition." if proved else "Claim, not proved."), *_remarks(theorem)]
    proof: list[Passage] = []
    for outcome in (outcome for outcome in judgement.outcomes if outcome.check.holds):
        proof.append(NEW_PARAGRAPH if proof else opening("Proof." if proved else "The steps that hold."))
        proof += _argued(theorem, judgement, outcome, results)
    if proved:
        proof.append(("∎",))
    return [*blocks, *paragraphs(proof)]


def statement(theorem: Theorem, results: Iterable[Stated], lead: str) -> Blocks:
    scope = theorem.scope
    sentences: list[Passage] = list(_setting(theorem))
    if scope.definitions:
        sentences.append(("Write",))
        sentences += [Equation(math(t"{Comparison(head, '==', body)}")) for head, _, body in scope.definitions.values()]
    if theorem.hypotheses:
        every = any(scope.running(line.statement.variables) for line in theorem.hypotheses)
        sentences.append(("Suppose that, for all values of the free indices," if every else "Suppose that",))
        sentences += [Equation(formula(line.statement), line.label) for line in theorem.hypotheses]
    results = list(results)
    every = any(line.statement.variables for line in results)
    sentences.append(("Then, for all values of the free indices," if every else "Then",))
    sentences += [Equation(formula(line.statement), line.label) for line in results]
    yield from paragraphs([opening(lead), *sentences])


def _setting(theorem: Theorem) -> Iterator[Line]:
    """The ranges, and what sort of thing each name is."""
    scope = theorem.scope
    sides = [scope.unfolded(side) for line in (*theorem.hypotheses, *theorem.steps) for side in line.statement.sides]
    parts = [part for side in sides for part in subtrees(side)]
    positions = {position(index) for part in parts if isinstance(part, Name) for index in part.indices}
    summed = [found[0] for part in parts if (found := as_sum(part))]
    alone = [part.name for part in parts if isinstance(part, Name) and not part.indices]
    shifted = any(at.offset and at != ("", 1) for at in positions)
    is_counted = shifted or any(not scope.range_of(at.base) for at in positions)
    for name, letters in scope.ranges.items():
        running = scope.running(letters)
        words = say(t"Let {formulas(map(Name, running))} run")
        as_values = sum(alone.count(i) - summed.count(i) for i in letters) + alone.count(name)
        if is_counted or as_values or len(name) == 1:
            yield say(t"{words} from 1 to {Name(name)}, for any ${Name(name)} ≥ 1$.")
        else:
            yield say(t"{words} over any finite, non-empty set of {name}.")
        if fixed := [say(t"{Name(letter)}") for letter in letters if letter not in running]:
            yield say(t"Fix any {listed(fixed)} among them.")
    if shifted:
        yield ("An index outside its range stands for a further number, on which a hypothesis may bear.",)
    if functions := [say(t"{Name(name)}") for name, shape in scope.unknowns.items() if shape.is_function]:
        yield say(t"Let {listed(functions)} be any real {'functions' if len(functions) > 1 else 'function'}.")
    if len(functions) < len(scope.unknowns):
        yield ("All other letters stand for real numbers.",) if scope.ranges or functions else ("Take real numbers.",)


def _remarks(theorem: Theorem) -> Blocks:
    lines = [line for line in (*theorem.hypotheses, *theorem.steps) if line.says]
    said = [say(t"{cite(line.label)} {_sentence(line.says)}") for line in lines]
    if words := [*((_sentence(text),) for text in (theorem.summary, theorem.notes) if text), *said]:
        yield Paragraph(joined(words, " "), "In words (not checked).")
    if theorem.cites:
        cited = ((_sentence(text),) for text in theorem.cites)
        yield Paragraph(joined(cited, " "), "Cited, and taken on trust.")


def _sentence(text: str) -> str:
    """With a capital, unless it starts with a symbol, and with a full stop."""
    first = text[0].upper() if re.match(r"[a-z]{2}|a [a-z]", text) else text[0]
    return first + text[1:] + ("" if text[-1] in ".?!" else ".")


def _argued(theorem: Theorem, judgement: Judgement, outcome: Outcome, results: list[Stated]) -> list[Passage]:
    argument = Argument({f"({line.name})": line.label for line in (*theorem.hypotheses, *theorem.steps)})
    line, number = outcome.line, judgement.outcomes.index(outcome)
    pieces: list[Passage] = []
    if line not in results:
        word = "First," if number == 0 else ("Further,", "Next,")[number % 2]
        pieces += [(word,), Equation(formula(line.statement), line.label)]
    elif len(judgement.outcomes) > 1:
        pieces.append(say(t"{'We show' if number == 0 else 'Now for'} {cite(line.label)}."))
    *needs, (goal, derivation) = outcome.derived
    pieces += argument.pieces(goal, derivation)
    for need in needs:
        recent = pieces[-_RECENT:]
        pieces += [piece for piece in argument.since(*need) if piece not in recent or isinstance(piece, Equation)]
    used = _hypotheses_used(theorem, judgement, outcome)
    if line in results and len(results) > 1 and 0 < len(used) < len(theorem.hypotheses):
        pieces.append(say(t"This rests only on {listed((cite(each.label),) for each in used)}."))
    return pieces


def _hypotheses_used(theorem: Theorem, judgement: Judgement, outcome: Outcome) -> list[Stated]:
    """Those that a step cites, itself or through other steps. If it relies on something being defined, all of them."""
    keys = {f"({outcome.line.name})"}
    for earlier in reversed(judgement.outcomes):
        if f"({earlier.line.name})" in keys:
            keys.update(key for _, derivation in earlier.derived for key in cited_in(derivation))
    every = any(key.startswith("defined") for key in keys)
    return [line for line in theorem.hypotheses if every or f"({line.name})" in keys]


def _values(theorem: Theorem, instance: Instance) -> Line:
    return joined(say(t"${name} = {text.replace('-', '−')}$") for name, text in assignments(instance, theorem.scope))


def _unmet(theorem: Theorem, outcome: Outcome) -> Blocks:
    """A step that is false, with its counterexample, or one that is undecided, with what was left of it."""
    step = say(t"Step {cite(outcome.line.label)}, {formula(outcome.line.statement)},")
    checks = (outcome.check,)
    if outcome.counterexample and outcome.breach:
        breach, values = outcome.breach, _values(theorem, outcome.counterexample)
        where = joined(say(t"${Name(letter)} = {str(member)}$") for letter, member in breach.at.items())
        given = say(t" Take {values}.") if values else ()
        given += (" The hypotheses hold.",) if theorem.hypotheses else ()
        it = say(t"At {where}, it") if where else ("It",)
        if breach.needed:
            failure = say(t"{it} needs {breach.relation}, whose left side is {breach.left}.")
        else:
            failure = say(t"{it}s left side is {breach.left} and its right side is {breach.right}.")
        yield Step(say(t"{step} is {'not defined' if breach.needed else 'false'}.{given} {failure}"), checks)
    elif outcome.unsettled is None:
        yield Step(say(t"{step} could not be decided: {outcome.check.doubts[0].reason}."), checks)
    else:
        is_step = outcome.unsettled is outcome.line.statement
        what = () if is_step else say(t" is defined only if {formula(outcome.unsettled)}, which")
        yield Step(say(t"{step}{what} was neither derived nor refuted."), checks)
        if outcome.remainder is not None:
            yield paragraph("Of the difference of its sides, the nearest derivation does not account for")
            yield Equation(math(t"{outcome.remainder}."))
    if outcome.advice:
        yield Paragraph((outcome.advice.replace("`", '"') + ".",))


def _instance(theorem: Theorem, judgement: Judgement) -> Blocks:
    if judgement.instance is not None and theorem.hypotheses:
        yield paragraph(t"The hypotheses can be met, for instance by {_values(theorem, judgement.instance)}.")
    yield from (Paragraph((words,)) for words in judgement.caveats)


def what_was_checked(theorem: Theorem, judgement: Judgement) -> Line:
    derivations = [derivation for outcome in judgement.outcomes for _, derivation in outcome.derived]
    used = {name for derivation in derivations for name in cited_in(derivation)}
    laws = [say(t"{formula(law(name))}") for name in LAWS if name in used and name.split("_")[0] in FUNCTIONS]
    steps = "every step" if judgement.verdict.proved else "each step that is said to hold"
    further = say(t", and these laws: {joined(laws, '; ')}") if laws else ()
    words = say(
        t"symcert checked {steps} in exact arithmetic, for ranges of every size. It takes on trust the rules of finite "
        t"sums and of ordered fields{further}."
    )
    if any(name.startswith("defined") for name in used) and assumes_definedness(theorem):
        words += (" A hypothesis is taken to say also that its divisors and functions are defined.",)
    return words


def assumes_definedness(theorem: Theorem) -> bool:
    return any(definedness(line.statement, theorem.scope) for line in theorem.hypotheses)


def theorem_html(theorem: Theorem) -> str:
    """For Jupyter. Showing a theorem checks nothing, and says so."""
    from symcert.render.html import element

    closing = paragraph("symcert.check gives the verdict, and symcert.transcript the proof.")
    return element(Proof("", (*statement(theorem, theorem.steps, "Claim."), closing)))
