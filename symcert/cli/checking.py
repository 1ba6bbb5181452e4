"""The command that judges what is written."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import click

import symcert
from symcert import progress
from symcert.cli import tables
from symcert.cli.console import STATUS, complain, say, status_of
from symcert.cli.options import not_negative
from symcert.cli.outputs import require_outputs, save
from symcert.errors import InputError

if TYPE_CHECKING:
    from symcert.kernel.verdict import Failure, Verdict
    from symcert.model.certificate import Certificate
    from symcert.model.problem import Problem
    from symcert.model.standalone import Standalone

_WORDS = {4: "error", 2: "unusable", 1: "rejected", 3: "undecided", 0: "proved"}
"""The exit statuses, worst first. Several files exit with the worst of theirs."""


@dataclass
class Mark:
    """What became of one file."""

    file: str
    status: int = 4
    problem: str = ""
    fit: str = ""
    """Of a rejected file, whether its fit is right, where that is known."""
    certificate: Certificate | Standalone | None = None
    verdict: Verdict | None = None
    error: str = ""
    supplied: tuple[str, ...] = ()
    statement: list[str] = field(default_factory=list)
    """Of a file that is no certificate, the formulas that the verdict is about."""
    notes: list[str] = field(default_factory=list)

    @property
    def word(self) -> str:
        if self.verdict is not None and not self.error:
            return self.verdict.status
        return _WORDS[self.status]


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--complete", is_flag=True, help="First search for the parts that are missing.")
@click.option("--problem", metavar="FILE", help="Require this problem; a file may then hold only a solution.")
@click.option("--data", metavar="TABLE", help="Require the rows of this table.")
@tables.READING
@click.option("--gap", metavar="T", help="Accept a proved bound, with R² within T of the optimum's.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option("-o", "--output", metavar="FILE", help="Save the certificate, as completed, if it is proved.")
def check(files: tuple[str, ...], problem: str | None, as_json: bool, **given: Any) -> int:
    """Judge certificates, and explain each rejection."""
    from symcert.explain.terminal import table
    from symcert.files.certificates import load_task

    if given["output"] is not None:
        if len(files) > 1:
            raise InputError("-o saves one certificate, so give one file")
        require_outputs(given["output"], None, *files, problem, given["data"])
    given["gap"] = not_negative(given["gap"], "--gap")
    task = None if problem is None else load_task(problem)
    marks = []
    for file in files:
        progress.report(file)
        marks.append(mark := Mark(file))
        try:
            _judge(mark, task, given)
        except Exception as error:
            mark.status, mark.error = status_of(error)
        try:
            if mark.certificate and mark.status == 0:
                save(mark.certificate, given["output"])
        finally:
            (_print_json if as_json else _print_text)(mark)
    if len(marks) > 1 and not as_json:
        counts = Counter(mark.word for mark in sorted(marks, key=lambda mark: mark.status))
        totals = ", ".join(f"{count} {word}" for word, count in counts.items())
        say(["", *table(["file", "verdict", "unmet", "fit"], map(_row, marks)), totals])
    return min((mark.status for mark in marks), key=list(_WORDS).index)


def _judge(mark: Mark, task: Certificate | None, given: dict[str, Any]) -> None:
    from symcert.explain.summaries import headline
    from symcert.model.standalone import Standalone

    required = None if task is None else task.problem
    certificate = symcert.load(mark.file, required)
    if isinstance(certificate, Standalone):
        if required is not None or given["data"] is not None:
            raise InputError(f"this is {certificate}, which has no problem or data to compare")
        mark.problem, mark.certificate, mark.verdict = str(certificate), certificate, symcert.check(certificate)
        mark.status, mark.statement = STATUS[mark.verdict.status], certificate.stated()
        return
    if task is not None and task.claims:
        claims = dict.fromkeys([*certificate.claims, *task.claims])
        certificate = certificate.replace(claims=list(claims), hints=[*certificate.hints, *task.hints])
    mark.problem = headline(certificate)
    problems = [] if required is None else [required]
    if given["data"] is not None:
        from symcert.explain.provenance import against_table

        posed, note = against_table(certificate, given["data"], **tables.settings(given))
        problems.append(posed)
        mark.notes.append(note)
    if given["complete"]:
        completion = symcert.complete(certificate, *problems, gap=given["gap"])
        certificate, mark.supplied, verdict = completion.certificate, completion.supplied, completion.verdict
    else:
        verdict = symcert.check(certificate, *problems, gap=given["gap"])
    mark.verdict, mark.status = verdict, STATUS[verdict.status]
    if verdict.status == "bounded":
        mark.notes += _on_a_bound(certificate, verdict, given["gap"])
        mark.status = 0 if verdict else STATUS["undecided"]
    if given["output"]:  # otherwise a class's certificates need not all stay in memory
        mark.certificate = certificate
    if verdict.failures:
        _diagnose(mark, certificate, verdict, required)
    elif not given["complete"] and any(doubt.condition == "complete" for doubt in verdict.doubts):
        mark.notes.append("Run it with --complete to search for the missing parts.")


def _diagnose(mark: Mark, certificate: Certificate, verdict: Verdict, required: Problem | None) -> None:
    """The search for a cause never changes the verdict, even if it fails."""
    if required and "problem" in verdict.passed and not required.parameters:
        with suppress(InputError):  # a program may list its variables in another order
            certificate = certificate.replace(problem=required)  # so that a whole class shares one solve
    try:
        mark.notes += symcert.diagnose(certificate, verdict)
        mark.fit = _fit_in_words(certificate, verdict)
    except Exception as error:
        mark.notes.append(f"The search for a cause stopped: {status_of(error)[1]}")


def _on_a_bound(certificate: Certificate, verdict: Verdict, tolerance: Any) -> list[str]:
    from symcert.explain.summaries import bound
    from symcert.explain.terminal import at_most

    notes = list(bound(certificate))
    if not verdict and (unit := certificate.problem.gap_unit(certificate.solution)) != 0:
        least = at_most(verdict.exact_gap / unit)  # type: ignore[operator, arg-type]
        notes.append(
            f"--gap {least} accepts it." if tolerance is None else f"That is too wide: it needs --gap {least}."
        )
    return notes


def _fit_in_words(certificate: Certificate, verdict: Verdict) -> str:
    from symcert.explain.diagnosis import fit_is_right

    failed = {failure.condition for failure in verdict.failures}
    if "problem" in failed or (right := fit_is_right(certificate)) is None:
        return ""
    if not right:
        return "wrong fit"
    return "right fit, wrong statement" if failed <= {"loss", "claim"} else "right fit, wrong witness"


def _print_text(mark: Mark) -> None:
    if mark.verdict is None or mark.error:
        complain(mark.error if mark.file in mark.error else f"{mark.file}: {mark.error}")
        return
    lines = list(mark.statement)
    lines += [f"supplied: {', '.join(mark.supplied)}"] if mark.supplied else []
    lines += [f"holds: {', '.join(mark.verdict.passed)}"] if mark.verdict.passed else []
    lines += [*mark.verdict.lines(), *mark.notes]
    say([f"{mark.file}: {mark.verdict.status}: {mark.problem}", *(f"  {line}" for line in lines)])


def _print_json(mark: Mark) -> None:
    import json

    verdict = mark.verdict
    passed, failures, doubts = ([], [], []) if verdict is None else (verdict.passed, verdict.failures, verdict.doubts)
    always = {"file": mark.file, "verdict": mark.word, "passed": passed, "failures": list(map(_described, failures))}
    if_any = {
        "problem": mark.problem,
        "open": list(map(_described, doubts)),
        "gap": str(verdict.exact_gap) if verdict is not None and mark.word == "bounded" else "",
        "fit": mark.fit,
        "supplied": mark.supplied,
        "diagnosis": mark.notes,
        "error": mark.error,
        "statement": mark.statement,
    }
    say(json.dumps(always | {key: item for key, item in if_any.items() if item}))


def _described(failure: Failure) -> dict[str, Any]:
    value = None if failure.exact is None else str(failure.exact)
    point = {name: str(number) for name, number in (failure.point or {}).items()}
    extras = {"parameters": point, "case": failure.case, "reason": failure.reason}
    return {"condition": failure.condition, "at": failure.at, "value": value} | {k: v for k, v in extras.items() if v}


def _row(mark: Mark) -> list[str]:
    unmet = [] if mark.verdict is None else mark.verdict.failures or mark.verdict.doubts
    return [mark.file, mark.word, ", ".join(dict.fromkeys(failure.condition for failure in unmet)), mark.fit]
