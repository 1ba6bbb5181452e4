"""Predictions, and the estimator's error and cost."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import symcert
from benchmarks import ours
from benchmarks.designs import Floats, Sample, sample
from benchmarks.measure import Bench, Task
from benchmarks.tables import conclusion, figure, heading, row, seconds
from benchmarks.targets import compare

TABLES: list[dict[str, Any]] = [
    {"m": 60, "d": 1, "trend": "quadratic"},
    {"m": 50, "d": 2, "trend": "cone", "noise": 0.1},
    {"m": 150, "d": 2, "design": "grid", "trend": "quadratic"},
    {"m": 120, "d": 3, "design": "heavy-tailed", "trend": "softplus"},
    {"m": 100, "d": 3, "trend": "affine"},
    {"m": 500, "d": 2, "trend": "quadratic", "noise": 1.0},
]
_loaded: list[Any] = []


def _load(path: Path) -> None:
    _loaded.append(symcert.load(path))
    symcert.check(_loaded[-1])


def _predict(at: Floats) -> None:
    symcert.predict(_loaded[-1], symcert.decimals(at))


def _slope_ranges() -> None:
    _loaded[-1].to_frame(slope_ranges=True)


def predictions(bench: Bench) -> None:
    heading("1,000 predictions under all four rules", ["fit", "predictions, s", "every slope's range, s"])
    times = []
    with TemporaryDirectory() as folder:
        path = Path(folder, "fit.json")
        for m, d in (500, 5), (1000, 2):
            symcert.save(ours.regress(sample(m, d, seed=bench.seed)), path)
            at, warm = sample(1000, d, seed=bench.seed + 1).x, partial(_load, path)
            predicting, ranging = (
                bench.measure(Task(*work, warm=warm)) for work in ((_predict, (at,)), (_slope_ranges,))
            )
            row(f"d = {d}, m = {m:,}", seconds(predicting), seconds(ranging))
            times.append(predicting.seconds)
    conclusion(times, 3)


def _tables(bench: Bench) -> Iterator[tuple[str, dict[str, Any], Sample]]:
    for table in TABLES:
        name = f"d = {table['d']}, m = {table['m']}, {table.get('design', 'uniform')}, {table['trend']}"
        yield name, table, sample(**table, seed=bench.seed)


def _fit(x: Floats, y: Floats, options: dict[str, Any]) -> Any:
    from symcert.sklearn import ShapeRegressor

    return ShapeRegressor(**options).fit(x, y)


def _fitting(x: Floats, y: Floats, **options: Any) -> Task:
    """A small fit comes first, so that imports are not timed."""
    return Task(_fit, (x, y, options), warm=partial(_fit, x[:15], y[:15], options))


def estimator(bench: Bench) -> None:
    from sklearn.linear_model import LinearRegression

    heading("The estimator's error on new rows, over a line's", ["table", "default", "plain", "flexibility"])
    ratios = []
    for name, table, data in _tables(bench):
        new = sample(**table | {"m": 1000 if table.get("design") != "grid" else table["m"]}, seed=bench.seed + 1)
        models = [_fit(data.x, data.y, {}), _fit(data.x, data.y, {"flexibility": None})]
        models.append(LinearRegression().fit(data.x, data.y))
        default, plain, line = (float(np.linalg.norm(model.predict(new.x) - new.y)) for model in models)
        ratios.append(default / line)
        row(name, figure(default / line), figure(plain / line), f"{models[0].flexibility_:g}")
    conclusion(ratios, 0.8, by_mean=True)
    conclusion(ratios, 1.35)
    pairs = ((name, _fitting(t.x, t.y), _fitting(t.x, t.y, flexibility=None)) for name, _, t in _tables(bench))
    conclusion(compare(bench, "The cost of the default estimator", pairs, ("default", "plain")), 10)


def standardised(bench: Bench) -> None:
    plain = {"flexibility": None}
    for title, options, gap in [
        ("the default estimator", {}, None),
        ("the plain estimator", plain, None),
        ("the plain estimator, within a gap of 1e-9", plain, 1e-9),
    ]:
        pairs = []
        for name, _, t in _tables(bench):
            scaled = (t.x - t.x.mean(axis=0)) / t.x.std(axis=0)
            pairs.append((name, _fitting(scaled, t.y, gap=gap, **options), _fitting(t.x, t.y, **options)))
        conclusion(compare(bench, f"A standardised table in {title}", pairs, ("standardised", "raw")), 3)
