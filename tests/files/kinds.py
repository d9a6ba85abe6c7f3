"""One small file of each kind. Run with the number of a new format version, it saves them."""

import json
import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import densketch as dsk

LEVELS = [0.1, 0.5, 0.9]


def rows(count=3000):
    """A heavy tail with a point mass, a column that follows another, a count, and gaps."""
    r = np.random.RandomState(0)  # Its draws are the same in every release of NumPy.
    tip = np.where(r.rand(count) < 0.3, 0, r.lognormal(0, 1.5, count))
    x = r.normal(size=count)
    table = {"tip": tip, "x": x, "y": x + 0.1 * r.normal(size=count), "n": r.poisson(20, count)}
    return pd.DataFrame(table | {"gaps": np.where(r.rand(count) < 0.1, np.nan, r.rand(count))})


def sketches():
    table, times = rows(), np.arange(3000.0)
    tip, pair = table[["tip"]], table[["x", "y"]]
    small = {"memory": "64kB"}
    live = {
        "wavelet": dsk.Density(bounds=(0, None), **small).fit(tip, 1 + table.n % 2),
        "joint": dsk.Density(**small).fit(pair),
        "copula": dsk.Density("copula", **small).fit(table),
        "mixture": dsk.Density("mixture", **small).fit(pair),
        "series": dsk.Density("series", (-6, 6), level=4).fit(pair),
        "groups": dsk.GroupedDensity(memory="256kB").fit(tip, by=table.n > 15),
    }
    return (
        live
        | {f"frozen-{kind}": sketch for kind, sketch in live.items()}
        | {
            "waiting": dsk.Density().fit(table[:100]),
            "half-life": dsk.Density(half_life=500, **small).fit(tip, time=times),
            "window": dsk.Density(window=800).fit(tip),
            "frozen-conditional": live["copula"]
            .conditional({"x": (0, None)})
            .marginal(["tip", "y"]),
        }
    )


def others():
    pair = rows(1000)[["x", "y"]].to_numpy()
    detector = dsk.ChangeDetector(window=25)
    detector.update(pair[:, 0])
    return detector, {
        "density": dsk.Density().fit(pair[:100]),
        "mixture": dsk.GaussianMixture(2).fit(pair[:200]),
        "sampler": dsk.Sampler(5).partial_fit(pair),
    }


def load(path):
    if path.suffix == ".pickle":
        return pickle.loads(path.read_bytes())
    return dsk.ChangeDetector.load(path) if path.stem == "watch" else dsk.load(path)


def answers_of(held):
    """Counts, which are exact, and estimates."""
    if isinstance(held, dsk.ChangeDetector):
        return [held.status()["rows"]], []
    if isinstance(held, dsk.GaussianMixture):
        return [held.n_components_], held.means_.ravel().tolist()
    if isinstance(held, dsk.Sampler):
        return list(held.sample().shape), []
    if isinstance(held, dsk.GroupedDensity):
        counts, estimates = zip(*map(answers_of, held.values()), strict=True)
        return [list(held), *counts], np.concatenate(estimates).tolist()
    info = held.info()
    counts = [info["rows"], info["held_rows"], info["frozen"], info["columns"]]
    quantiles = np.column_stack([held.quantile(LEVELS, j) for j in range(len(info["columns"]))])
    estimates = [*quantiles.ravel()]
    if info["frozen"]:
        estimates += [*held.logpdf(quantiles)]
    return counts, estimates


if __name__ == "__main__":
    warnings.simplefilter("ignore", dsk.LeftOutWarning)
    folder = Path(__file__).with_name(f"version-{sys.argv[1]}")
    folder.mkdir()
    for kind, sketch in sketches().items():
        sketch.save(folder / f"{kind}.dsk", frozen=kind.startswith("frozen"))
    detector, pickled = others()
    detector.save(folder / "watch.dsk")
    for kind, held in pickled.items():
        (folder / f"{kind}.pickle").write_bytes(pickle.dumps(held))
    answers = {path.name: answers_of(load(path)) for path in sorted(folder.iterdir())}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(one)}" for name, one in answers.items())
    (folder / "answers.json").write_text(f"{{\n{lines}\n}}\n")
