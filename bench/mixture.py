"""Gaussian mixtures of 8 full components, beside scikit-learn and Armadillo, on one thread."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from densities import Array
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

import densketch as dsk

COMPONENTS = 8
ROWS = {2: 100_000, 8: 50_000, 32: 20_000}
# The usual distance between two means, in deviations of a component.
GAPS = {"overlapping": 2, "apart": 10}
# Runs of both lengths are timed, and their difference leaves out what is done only once. EM must
# not settle within the longer, since Armadillo would then stop.
SHORT, LONG = 1, 9


def draw(rows: int, columns: int, gap: float, seed: int = 0) -> Array:
    law, r = np.random.default_rng(columns), np.random.default_rng(seed)
    means = gap * law.normal(size=(COMPONENTS, columns)) / np.sqrt(2 * columns)
    shapes = np.eye(columns) + law.normal(size=(COMPONENTS, columns, columns)) / (4 * columns**0.5)
    labels = r.integers(0, COMPONENTS, rows)
    x = r.normal(size=(rows, columns))
    for k in range(COMPONENTS):
        x[labels == k] = means[k] + x[labels == k] @ shapes[k]
    return x


def cpu_seconds(job: Callable[[], object]) -> float:
    """The least of three runs. On a busy machine, the wall clock would favour the shortest jobs."""
    return min(timeit.repeat(job, timer=time.process_time, number=1, repeat=3))


def build_armadillo(folder: Path) -> Path:
    source, libraries = Path(__file__).with_name("armadillo_em.cpp"), f"{sys.prefix}/lib"
    flags = ["-O3", "-march=native", "-DNDEBUG", "-DARMA_NO_DEBUG", f"-I{sys.prefix}/include"]
    links = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-larmadillo"]
    subprocess.run(["c++", *flags, source, *links, "-o", folder / "armadillo_em"], check=True)
    return folder / "armadillo_em"


def time_armadillo(program: Path, x: Array, iterations: int) -> tuple[float, float]:
    """The least CPU seconds of three runs, and the mean log likelihood that they reach."""
    x.tofile(rows := program.with_name("rows.bin"))
    command = [program, rows, *map(str, (x.shape[1], COMPONENTS, iterations))]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    outputs = [subprocess.check_output(command, env=one_thread).split() for _ in range(3)]
    return min((float(seconds), float(score)) for seconds, score in outputs)


def iterate(estimator: Any, x: Array, iterations: int) -> Any:
    return estimator(
        COMPONENTS,
        tol=0,
        reg_covar=0,
        max_iter=iterations,
        init_params="random_from_data",
        weights_init=np.full(COMPONENTS, 1 / COMPONENTS),
        means_init=x[:COMPONENTS],
        precisions_init=np.tile(np.eye(x.shape[1]), (COMPONENTS, 1, 1)),
    ).fit(x)


def report_iterations(armadillo: Path) -> None:
    print("An iteration of EM from the same start, in ns a row:\n")
    print("| columns | clusters | densketch | scikit-learn | Armadillo | over the faster |")
    print("|---|---|---|---|---|---|")
    estimators = partial(dsk.GaussianMixture, n_jobs=1), GaussianMixture
    for columns, rows in ROWS.items():
        for kind, gap in GAPS.items():
            x = draw(rows, columns, gap)
            jobs = [partial(iterate, each, x, n) for each in estimators for n in (SHORT, LONG)]
            peer = [time_armadillo(armadillo, x, n) for n in (SHORT, LONG)]
            seconds = [*map(cpu_seconds, jobs), *(run[0] for run in peer)]
            scores = [iterate(each, x, LONG).score(x) for each in estimators]
            np.testing.assert_allclose(scores, peer[1][1], rtol=1e-6, err_msg="unequal work")
            ours, *peers = np.diff(seconds)[::2] / (LONG - SHORT) / rows * 1e9
            cells = " | ".join(f"{ns:.0f}" for ns in (ours, *peers))
            print(f"| {columns} | {kind} | {cells} | {min(peers) / ours:.1f}x |")


def report_fits() -> None:
    print("\nA whole fit with the defaults, and its lead in held-out nats a row:\n")
    print("| columns | clusters | rows | seconds | over scikit-learn | lead |")
    print("|---|---|---|---|---|---|")
    for columns, rows in ROWS.items():
        for kind, gap in GAPS.items():
            x, held = draw(rows, columns, gap), draw(rows, columns, gap, seed=1)
            ours = dsk.GaussianMixture(COMPONENTS, n_jobs=1)
            peer = GaussianMixture(COMPONENTS, random_state=0)
            seconds = [cpu_seconds(partial(each.fit, x)) for each in (ours, peer)]
            print(
                f"| {columns} | {kind} | {rows:,} | {seconds[0]:.3f} "
                f"| {seconds[1] / seconds[0]:.1f}x | {ours.score(held) - peer.score(held):+.3f} |"
            )


def report_one_pass(rows: int = 500_000, seeds: int = 5) -> None:
    print(f"\nHeld-out nats a row that one pass over {rows:,} sorted rows loses to batch EM:\n")
    print(f"| columns | clusters | mean of {seeds} seeds | worst |\n|---|---|---|---|")
    for columns in (2, 5, 8):
        for kind, gap in GAPS.items():
            held, losses = draw(100_000, columns, gap, seed=seeds), []
            for seed in range(seeds):
                x = draw(rows, columns, gap, seed)
                streamed = dsk.GaussianMixture(COMPONENTS, random_state=seed)
                for batch in np.array_split(x[np.argsort(x[:, 0])], 50):
                    streamed.partial_fit(batch)
                whole = dsk.GaussianMixture(COMPONENTS, random_state=seed).fit(x)
                losses.append(whole.score(held) - streamed.score(held))
            print(f"| {columns} | {kind} | {np.mean(losses):.3f} | {max(losses):.3f} |")


def run() -> None:
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*did not converge")
        report_iterations(build_armadillo(Path(folder)))
        report_fits()
        report_one_pass()
