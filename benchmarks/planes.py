"""Regression in several dimensions: the other models, awkward tables, and many points within a gap."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import symcert
from benchmarks import model_peer, ours, peers
from benchmarks.designs import Floats, Sample
from benchmarks.measure import Bench, Measurement, Task
from benchmarks.tables import conclusion, figure, heading, row, seconds
from benchmarks.targets import Pair, compare, samples

MODELS: dict[str, dict[str, Any]] = {
    "quantile 0.9": {"quantile": 0.9},
    "expectile 0.9": {"expectile": 0.9},
    "Huber 0.2": {"huber": 0.2},
    "two covariates": {"covariates": 2},
    "heights from 0.3 to 1.5": {"height_min": 0.3, "height_max": 1.5},
    "constant returns": {"returns": "constant"},
}


def fit(data: Sample, model: dict[str, Any], gap: str | None = None) -> Any:
    exact = {key: value if isinstance(value, str) else symcert.decimals(value) for key, value in model.items()}
    return symcert.solve(symcert.Regression(symcert.decimals(data.x), symcert.decimals(data.y), **exact), gap=gap)


def _with_model(bench: Bench, cases: Iterator[tuple[str, Sample]], model: dict[str, Any]) -> Iterator[Pair]:
    """Covariates are drawn and added to the responses. For constant returns the inputs are made positive."""
    for name, data in cases:
        x, y, own = data.x, data.y, model
        if "covariates" in model:
            z = np.random.default_rng([bench.seed, 1]).standard_normal((len(y), model["covariates"])).round(2)
            y, own = (y + z.sum(axis=1)).round(3), model | {"covariates": z}
        if "returns" in model:
            x = (x - x.min(axis=0) + 0.1).round(3)
        yield name, Task(fit, (Sample(x, y), own), ours.loss), Task(model_peer.least_loss, (x, y, own), float)


def models(bench: Bench) -> None:
    for name, model in MODELS.items():
        pairs = _with_model(bench, samples(bench, [(2, 500), (2, 1000), (2, 2000)], variants=3), model)
        conclusion(compare(bench, f"The plane with {name}, against PIQP", pairs), 0.5, by_mean=True)


def ridge(bench: Bench) -> None:
    pairs = _with_model(bench, samples(bench, [(2, 300)], variants=3), {"ridge": 0.01})
    conclusion(compare(bench, "The plane with a ridge of 0.01, against PIQP", pairs), 2, by_mean=True)


def awkward_tables(seed: int) -> Iterator[tuple[str, Sample]]:
    """What a script computes in floats, without rounding it to the digits that were measured."""
    rng = np.random.default_rng(seed)

    def inputs(m: int, d: int) -> Floats:
        return rng.integers(1001, size=(m, d)) / 100

    def standardised(x: Floats) -> Floats:
        return np.asarray((x - x.mean(axis=0)) / x.std(axis=0))

    def bowl(x: Floats, noise: float) -> Floats:
        return np.asarray((standardised(x) ** 2).sum(axis=1) + rng.normal(0, noise, len(x))).round(2)

    yield "a plane without noise, d = 3", Sample(x := inputs(2000, 3), x @ [0.3, 1.0, 1.7])
    yield "a cone without noise, d = 3", Sample(x := inputs(1000, 3), abs(x - 5).sum(axis=1))
    x = inputs(2000, 2)
    yield "a column that two others add up to", Sample(x := np.column_stack([x, x @ [0.1, 0.7]]), bowl(x, 1))
    yield "the wrong shape, d = 5", Sample(x := inputs(2000, 5), -bowl(x, 0.1))
    x = np.log1p(rng.lognormal(3, 1, (2000, 4)).round())
    yield "logarithms of counts, d = 4", Sample(x, 0.3 * x.sum(axis=1) + rng.normal(0, 0.3, len(x)))
    x = rng.integers(1, 6, (1000, 4))
    yield "standardised ratings, d = 4", Sample(standardised(x), rng.normal(x.mean(axis=1)).round().clip(1, 5))


def _is_proved(data: Sample) -> float:
    try:
        fit(data, {})
    except symcert.UndecidedError:
        return 0
    return 1


def awkward(bench: Bench) -> None:
    heading("Awkward tables, exactly", ["case", "outcome", "s", "MB"])
    for name, data in awkward_tables(bench.seed):
        run = bench.measure(Task(_is_proved, (data,), float))
        outcome = "" if run.problem else "proved" if run.score else "undecided"
        row(name, outcome, seconds(run), figure(run.megabytes))
    print("\nThe target is 60 s and 4 GB for each, with five proved.")
    cases = [(name, data, _peer(bench, data)) for name, data in awkward_tables(bench.seed)]
    _against_peer(bench, "The same within a gap of 1e-9, against PIQP", cases, "1e-9", 0.5)


def _peer(bench: Bench, data: Sample) -> Measurement:
    return bench.measure(Task(peers.piqp_cutting_planes, (data.x, data.y)))


@cache
def _peer_on_5000(bench: Bench) -> list[Measurement]:
    """Rows of one run share these."""
    return [_peer(bench, data) for _, data in samples(bench, [(2, 5000)], variants=3)]


def _file_megabytes(certificate: Any) -> float:
    with TemporaryDirectory() as folder:
        symcert.save(certificate, path := Path(folder, "fit.json"))
        return path.stat().st_size / 1e6


def _against_peer(
    bench: Bench, title: str, cases: list[tuple[str, Sample, Measurement]], gap: str | None, target: float
) -> None:
    """A peer that was stopped counts with the limit as its time, which can only overstate the ratio."""
    heading(title, ["case", "symcert, s", "peer, s", "ratio", "symcert, MB", "file, MB"])
    ratios = []
    for name, data, peer in cases:
        run = bench.measure(Task(fit, (data, {}, gap), _file_megabytes if gap else None))
        ratios.append(run.seconds / (bench.limit if peer.was_stopped else peer.seconds))
        row(name, seconds(run), seconds(peer), *map(figure, (ratios[-1], run.megabytes, run.score)))
    conclusion(ratios, target, by_mean=True)


def _many(m: int, gap: str | None, target: float) -> Callable[[Bench], None]:
    def measure(bench: Bench) -> None:
        how = f"within a gap of {gap}" if gap else "exactly"
        cases = [(*case, peer) for case, peer in zip(samples(bench, [(2, m)], variants=3), _peer_on_5000(bench))]
        _against_peer(bench, f"{m:,} points in the plane {how}, against PIQP on 5,000", cases, gap, target)

    return measure


plane_5000, plane_20000, plane_100000 = _many(5000, None, 0.5), _many(20_000, "1e-9", 0.5), _many(100_000, "1e-5", 5)
