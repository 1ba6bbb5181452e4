"""Linear programs beside SoPlex's exact mode, and quadratic ones against a limit on time and memory.

The folder holds `.mps` and `.qps` files, perhaps gzipped. If it has an `optima.tsv` with the columns file, variables,
outcome, loss and tolerance, each answer is compared with that.
"""

import csv
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import symcert
from benchmarks.measure import ENOUGH, Bench, Task
from benchmarks.tables import conclusion, figure, heading, row, seconds

SOPLEX = ["soplex", "--readmode=1", "--solvemode=2", "-f0", "-o0", "--int:checkmode=2"]
SECONDS, MEGABYTES, LARGE = 120, 4000, 3000
"""What a quadratic program may take, and the number of variables past which it counts as large."""
AGREES, UNDECIDED, DIFFERS = 1.0, 0.0, -1.0
_WORDS = {AGREES: "right", UNDECIDED: "undecided", DIFFERS: "**wrong**"}


def linear(bench: Bench) -> None:
    """symcert's time is from the file to the verdict, in this process. SoPlex's is that of its whole process."""
    if shutil.which(SOPLEX[0]) is None:
        raise SystemExit("this row needs soplex on the PATH")
    heading("Linear programs", ["file", "answer", "symcert, s", "SoPlex, s", "ratio"])
    times = []
    _warm()
    for path, published in _files(bench, ".mps"):
        ours, found = _quickest(bench, _solved, path)
        theirs, has_failed = _quickest(bench, partial(_soplex_fails, limit=bench.limit), path)
        agreement = _agreement(published, found)
        if has_failed:
            row(path.name, _WORDS[agreement], figure(ours), "no answer", "")
            continue
        times.append((ours if agreement == AGREES else np.nan, theirs))
        row(path.name, _WORDS[agreement], figure(ours), figure(theirs), figure(ours / theirs))
    conclusion([ours / theirs for ours, theirs in times], 0.5, by_mean=True)
    our_total, their_total = np.sum(times, axis=0)
    print(f"In all {figure(our_total)} s against {figure(their_total)} s; the target for that ratio is 0.5.")


def quadratic(bench: Bench) -> None:
    heading("Quadratic programs", ["file", "variables", "answer", "s", "MB"])
    met: dict[bool, list[bool]] = {False: [], True: []}
    for path, published in _files(bench, ".qps"):
        variables = len(symcert.load(path).problem.names)
        task = Task(_solved, (path,), partial(_agreement, published), _warm)
        run = replace(bench, repeats=1, limit=SECONDS).measure(task)
        met[variables > LARGE].append(run.score == AGREES and run.megabytes <= MEGABYTES)
        row(path.name, f"{variables:,}", _WORDS.get(run.score, ""), seconds(run), figure(run.megabytes))
    print(f"\nRight within {SECONDS} s and {MEGABYTES:,} MB: {sum(met[False])} of {len(met[False])} with up to")
    print(f"{LARGE:,} variables, and {sum(met[True])} of {len(met[True])} larger ones.")


def portfolio(bench: Bench) -> None:
    heading("A dense portfolio, with a target of 10 s for 300 assets", ["assets", "s", "MB"])
    for n in 100, 300, 600:
        random = np.random.default_rng(bench.seed)
        returns = random.normal(size=(2 * n, n)) + random.normal(size=(2 * n, 1))
        risk, mean = (returns.T @ returns / (2 * n)).round(4), random.uniform(0.01, 0.15, n).round(3)
        run = bench.measure(Task(_least_risk, (risk, mean), warm=_warm))
        row(str(n), seconds(run), figure(run.megabytes))


def _least_risk(risk: Any, mean: Any) -> Any:
    n = len(mean)
    return symcert.solve(symcert.Program.from_arrays(risk, [0] * n, -mean, [-0.1], [1] * n, [1], 0, decimals=True))


def _files(bench: Bench, suffix: str) -> list[tuple[Path, dict[str, str]]]:
    """Each with what is published of it."""
    if bench.folder is None:
        raise SystemExit("this row needs a --folder of programs")
    published = {}
    if (table := bench.folder / "optima.tsv").exists():
        with table.open() as file:
            published = {line["file"]: line for line in csv.DictReader(file, delimiter="\t")}
    return [(path, published.get(path.name, {})) for path in sorted(bench.folder.iterdir()) if suffix in path.suffixes]


def _quickest(bench: Bench, work: Callable[[Path], Any], path: Path) -> tuple[float, Any]:
    """The least time of the repeats, and the result."""
    times: list[float] = []
    while not times or (len(times) < bench.repeats and sum(times) < ENOUGH):
        start = time.perf_counter()
        result = work(path)
        times.append(time.perf_counter() - start)
    return min(times), result


def _warm() -> None:
    """Import what a solve needs."""
    import_module("symcert.files.certificates")
    for hessian in None, [[2, 3], [3, 5]]:
        symcert.solve(symcert.Program.from_arrays(hessian, [1, -1], [1, 1], [1], lb=0), "fast")


def _solved(path: Path) -> Any:
    try:
        return symcert.solve(symcert.load(path))
    except (symcert.InputError, symcert.UndecidedError) as error:
        return error


def _agreement(published: dict[str, str], found: Any) -> float:
    if isinstance(found, symcert.UndecidedError):
        return UNDECIDED
    if isinstance(found, symcert.InputError):
        return AGREES if published.get("outcome") == "not-convex" and "convex" in str(found) else DIFFERS
    if published.get("outcome", found.outcome) != found.outcome:
        return DIFFERS
    if not published.get("loss"):
        return AGREES
    loss, wanted = Fraction(int(found.loss.p), int(found.loss.q)), Fraction(published["loss"])
    return AGREES if abs(loss - wanted) <= Fraction(published["tolerance"]) * max(1, abs(wanted)) else DIFFERS


def _soplex_fails(path: Path, limit: float) -> bool:
    """It exits with status 0 even if it cannot read the file. If it is stopped, the limit counts as its time."""
    try:
        done = subprocess.run([*SOPLEX, str(path)], check=True, capture_output=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return False
    return b"problem is solved" not in done.stdout
