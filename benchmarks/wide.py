"""Every other feature, at its usual size and at ten times that."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import symcert
from benchmarks import ours, peers
from benchmarks.designs import sample
from benchmarks.measure import Bench, Task
from benchmarks.one_dimension import observations
from benchmarks.tables import figure, heading, row, seconds

type Feature = Callable[[int, int, Path], Task]
"""Prepares its task from a size, a seed and a scratch folder."""


def fit(work: Callable[..., Any], d: int, decimals: int = 3, **options: Any) -> Feature:
    return lambda m, seed, _: Task(partial(work, **options), (sample(m, d, decimals=decimals, seed=seed),))


def standardised(m: int, seed: int, _: Path) -> Task:
    """Scaling in floats bends a grid's lines by 1e-17, which ordinary floats cannot see but the exact fit can."""
    grid = sample(m, 2, design="grid", seed=seed)
    return Task(ours.regress, (replace(grid, x=(grid.x - grid.x.mean(axis=0)) / grid.x.std(axis=0)),))


def density(n: int, seed: int, _: Path) -> Task:
    return Task(ours.density, (observations(n, "exponential", None, seed),))


def family(m: int, seed: int, _: Path) -> Task:
    """One response is the parameter, over the whole real line."""
    y: list[Any] = np.random.default_rng(seed).integers(0, 10, m).tolist()
    y[m // 2] = "t"
    return Task(_solved, (symcert.Regression, {"x": list(range(m)), "y": y, "parameters": ["t"]}))


def program(n: int, seed: int, _: Path) -> Task:
    """The nearest increasing sequence within a budget."""
    names = [f"v{k}" for k in range(n)]
    aims = np.random.default_rng(seed).integers(1, 10, n)
    rules = {f"rise{k}": f"{names[k - 1]} <= {names[k]}" for k in range(1, n)}
    fields = {
        "variables": names,
        "minimize": " + ".join(f"({name} - {aim})^2" for name, aim in zip(names, aims)),
        "constraints": rules | {"budget": f"{' + '.join(names)} <= {3 * n}"},
    }
    return Task(_solved, (symcert.Program, fields))


def _solved(kind: Any, fields: dict[str, Any]) -> Any:
    return symcert.solve(kind(**fields))


def _saved(m: int, d: int, seed: int, folder: Path) -> Path:
    if not (path := folder / f"fit-{m}-{d}.json").exists():
        symcert.save(ours.regress(sample(m, d, decimals=3 if d > 1 else 6, seed=seed)), path)
    return path


def transcript(suffix: str) -> Feature:
    return lambda m, seed, folder: Task(
        ours.command, ("transcript", _saved(m, 2, seed, folder), "-o", folder / f"proof{suffix}")
    )


def completion(m: int, seed: int, folder: Path) -> Task:
    proved, path = symcert.load(_saved(m, 2, seed, folder)), folder / "heights.json"
    symcert.save(symcert.Certificate(proved.problem, heights=proved.solution.column("heights")), path)
    return Task(ours.command, ("check", "--complete", path))


def predictions(queries: int, seed: int, folder: Path) -> Task:
    return Task(_predicted, (_saved(200, 2, seed, folder), sample(queries, 2, seed=seed + 1).x))


def _predicted(path: Path, at: Any) -> Any:
    return symcert.predict(symcert.load(path), symcert.decimals(at))


def table(d: int, *options: str, command: str = "regress") -> Feature:
    """On a line, three decimals leave at most 2,001 distinct inputs, so a long table is mostly reading."""

    def task(rows: int, seed: int, folder: Path) -> Task:
        data, path, inputs = sample(rows, d, seed=seed), folder / "table.csv", ",".join("abcd"[:d])
        np.savetxt(path, np.column_stack([data.x, data.y]), "%.3f", ",", header=f"{inputs},y", comments="")
        return Task(ours.command, (command, path, "--x", inputs, "--y", "y", *options))

    return task


def _cyclic_claim(n: int) -> str:
    squares, products = (" + ".join(f"a{k}*a{(k + shift) % n}" for k in range(n)) for shift in (0, 1))
    return f"{squares} >= {products}"


def inequality(n: int, seed: int, _: Path) -> Task:
    return Task(symcert.prove, (_cyclic_claim(n),))


def inequality_by_command(n: int, seed: int, _: Path) -> Task:
    return Task(ours.command, ("prove", _cyclic_claim(n)))


def _water_filling(n: int, seed: int, folder: Path) -> Path:
    levels, path = np.random.default_rng(seed).integers(1, 9, n), folder / "channels.json"
    problem = {
        "kind": "program",
        "variables": [f"p{k}" for k in range(n)],
        "maximize": " + ".join(f"log({level} + p{k})" for k, level in enumerate(levels)),
        "constraints": {f"sign{k}": f"p{k} >= 0" for k in range(n)}
        | {"power": f"{' + '.join(f'p{k}' for k in range(n))} <= {n}"},
    }
    path.write_text(json.dumps({"symcert": 1, "problem": problem}))
    return path


def exercise(n: int, seed: int, folder: Path) -> Task:
    return Task(_solved_file, (_water_filling(n, seed, folder),))


def exercise_by_command(n: int, seed: int, folder: Path) -> Task:
    return Task(ours.command, ("solve", _water_filling(n, seed, folder)))


def _solved_file(path: Path) -> Any:
    return symcert.solve(symcert.load(path))


def theorem(steps: int, seed: int, folder: Path) -> Task:
    """Each step bounds a weighted sum of products by sums of squares."""
    shown = {
        f"step{k}": f"{2 * k}*sum(i, w[i]*x[i]*y[i]) <= sum(i, w[i]*x[i]^2) + {k * k}*sum(i, w[i]*y[i]^2)"
        for k in range(1, steps + 1)
    }
    fields = {"indices": {"points": ["i"]}, "assume": {"weights": "w[i] > 0"}, "show": shown}
    (path := folder / "theorem.json").write_text(json.dumps({"symcert": 1, "theorem": fields}))
    return Task(ours.command, ("check", path))


def picture(m: int, seed: int, folder: Path) -> Task:
    return Task(ours.command, ("plot", _saved(m, 2, seed, folder), "-o", folder / "fit.png"))


def saving(d: int, suffix: str) -> Feature:
    return lambda m, seed, folder: Task(_copied, (_saved(m, d, seed, folder), folder / f"copy{suffix}"))


def _copied(source: Path, target: Path) -> None:
    symcert.save(symcert.load(source), target)


def audit(m: int, seed: int, folder: Path) -> Task:
    """Of the main peer's heights."""
    data, path = sample(m, 2, seed=seed), folder / "audit.csv"
    columns = [data.x, data.y, peers.piqp_cutting_planes(data.x, data.y).fitted]
    np.savetxt(path, np.column_stack(columns), "%.6f", ",", header="a,b,y,fitted", comments="")
    return Task(ours.command, ("audit", path, "--x", "a,b", "--y", "y", "--fitted", "fitted"))


FEATURES: dict[str, tuple[int, Feature]] = {
    "concave and increasing, d = 2": (100, fit(ours.regress, 2, shape="concave", slope_min=0)),
    "Lipschitz, d = 2": (100, fit(ours.regress, 2, slope_min=-1, slope_max=1)),
    "isotonic, d = 1": (10_000, fit(ours.isotonic, 1, 6)),
    "isotonic, d = 2": (2000, fit(ours.isotonic, 2)),
    "isotonic, d = 4": (500, fit(ours.isotonic, 4)),
    "17 digits, d = 1": (1000, fit(ours.regress, 1, 17)),
    "17 digits, d = 2": (100, fit(ours.regress, 2, 17)),
    "17 digits, d = 2, a standardised grid": (100, standardised),
    "17 digits, density": (100_000, density),
    "d = 8": (30, fit(ours.regress, 8)),
    "family in one parameter": (4, family),
    "program, by variables": (3, program),
    "predictions from 200 points, d = 2, by queries": (100, predictions),
    "`transcript` as Markdown, d = 2": (30, transcript(".md")),
    "`transcript` as HTML, d = 2": (30, transcript(".html")),
    "`check --complete` of heights, d = 2": (40, completion),
    "`audit`, d = 2": (40, audit),
    "`regress` of a table, d = 1": (30_000, table(1)),
    "`regress`, d = 2": (200, table(2)),
    "`regress --gap 1e-9`, d = 2": (500, table(2, "--gap", "1e-9")),
    "`regress --quantile 0.9`, d = 2": (200, table(2, "--quantile", "0.9")),
    "`regress --ridge 0.01 --gap 1e-9`, d = 2": (200, table(2, "--ridge", "0.01", "--gap", "1e-9")),
    "`isotonic --huber 0.2`, d = 2": (2000, table(2, "--huber", "0.2", command="isotonic")),
    "an inequality, by names": (3, inequality),
    "`prove`, by names": (3, inequality_by_command),
    "an exercise with logarithms, by variables": (2, exercise),
    "`solve` of that exercise": (2, exercise_by_command),
    "`check` of a theorem, by steps": (2, theorem),
    "`plot`, d = 2": (30, picture),
    "load and save as .json, d = 1": (3000, saving(1, ".json")),
    "load and save as .json.gz, d = 2": (100, saving(2, ".json.gz")),
    "load and save as .yaml, d = 2": (20, saving(2, ".yaml")),
}


def wide(bench: Bench) -> None:
    heading("Other features", ["feature", "usual size", "usual, s", "ten times, s", "growth", "ten times, MB"])
    with TemporaryDirectory() as folder:
        for name, (size, feature) in FEATURES.items():
            usual, large = (bench.measure(feature(n, bench.seed, Path(folder))) for n in (size, 10 * size))
            growth = large.seconds / usual.seconds
            row(name, f"{size:,}", seconds(usual), seconds(large), figure(growth), figure(large.megabytes))
