"""Run one piece of work in a process of its own, so that its peak memory is its own and no cache carries over."""

import gc
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

WARMED = [
    "networkx",
    "sympy.combinatorics",  # which sympy imports on its first sum
    "scipy.linalg",
    "scipy.optimize",
    "scipy.sparse.csgraph",
    "scipy.spatial",
    "benchmarks.peers",
    "symcert.solvers.density",
    "symcert.solvers.line",
    "symcert.solvers.line.knots",
    "symcert.solvers.isotonic",
    "symcert.solvers.isotonic.blocks",
    "symcert.solvers.restricted.finish",
    "symcert.solvers.planes",
    "symcert.solvers.planes.bounding",
    "symcert.solvers.planes.finish",
    "symcert.solvers.symbolic",
    "symcert.exact.decimals",
    "symcert.exact.expressions",
    "symcert.explore.predictions",
    "symcert.files.saving",
]
ENOUGH = 1.5
"""Seconds of work after which a measurement is not repeated."""


@dataclass(frozen=True)
class Task:
    """Only `work(*arguments)` is timed. `warm()` comes before it, and `score(result)`, such as a loss, after."""

    work: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    score: Callable[[Any], float] | None = None
    warm: Callable[[], Any] | None = None


@dataclass(frozen=True)
class Measurement:
    """`problem` says why there are no figures, if there are none."""

    seconds: float = float("nan")
    megabytes: float = float("nan")
    score: float = float("nan")
    problem: str = ""
    was_stopped: bool = False


@dataclass(frozen=True)
class Bench:
    """The settings of a run."""

    seed: int
    repeats: int
    limit: float
    folder: Path | None = None

    def measure(self, task: Task) -> Measurement:
        """The quickest of the repeats, or the first failure."""
        runs = [_isolated(task, self.limit)]
        while len(runs) < self.repeats and not runs[-1].problem and sum(run.seconds for run in runs) < ENOUGH:
            runs.append(_isolated(task, self.limit))
        return runs[-1] if runs[-1].problem else min(runs, key=lambda run: run.seconds)


def _isolated(task: Task, limit: float) -> Measurement:
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(WARMED)
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(task, sender))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(limit) else Measurement(problem=f"over {limit:g} s", was_stopped=True)
    except EOFError:
        return Measurement(problem="failed")  # its traceback is on standard error
    finally:
        process.kill()
        process.join()


def _run(task: Task, sender: Connection) -> None:
    if task.warm is not None:
        task.warm()
    gc.collect()  # a first collection would otherwise copy the parent's pages while the clock runs
    start = time.perf_counter()
    result = task.work(*task.arguments)
    seconds = time.perf_counter() - start
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    sender.send(Measurement(seconds, megabytes, task.score(result) if task.score else float("nan")))
