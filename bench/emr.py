"""The EMR paper's experiments, for emr, uniform and balanced samples. Redraws docs/images."""

from __future__ import annotations

import itertools
import warnings
from pathlib import Path

import emr_learners as learners
import emr_parameters
import numpy as np
from densities import Array
from emr_parameters import METHODS
from matplotlib.figure import Figure
from scipy import stats
from threadpoolctl import threadpool_limits

import densketch as dsk

PLOTS = Path(__file__).parents[1] / "docs" / "images"
# The paper's numbers of rows. The rest of each table is held out.
TRAINING_ROWS = {"BreastCancer": 466, "PimaIndiansDiabetes": 512, "DNA": 2000, "Satellite": 4435}
PERCENTS = (1, *range(5, 51, 5))
ORDERS = {"shuffled": "-", "sorted": ":"}
REPEATS = 10
# Each learner, and whether its samplers may see the classes.
LEARNERS = {"k-means": (learners.k_means_errors, False), "C4.5": (learners.tree_errors, True)}

# For each table, the percent error on all rows, and by repeat, order, method and sample size.
Results = dict[str, tuple[float, Array]]


def measure(learner: str, table: learners.Table, rows: int) -> tuple[float, Array]:
    errors_of, supervised = LEARNERS[learner]
    wholes, samples = [], []
    for seed in range(REPEATS):
        shuffled, test = np.split(np.random.default_rng(seed).permutation(len(table.x)), [rows])
        by_class = shuffled[np.argsort(table.labels[shuffled], kind="stable")]
        wholes.append((shuffled, test))
        for train, method, percent in itertools.product((shuffled, by_class), METHODS, PERCENTS):
            chosen = dsk.subsample(
                table.x[train],
                round(rows * percent / 100),
                method,
                labels=table.labels[train] if supervised else None,
                random_state=seed,
                mixtures=table.classes,
                n_jobs=1,
            )
            samples.append((train[chosen], test))
    errors = 100 * np.array(errors_of(table, wholes + samples))
    return errors[:REPEATS].mean(), errors[REPEATS:].reshape(REPEATS, len(ORDERS), len(METHODS), -1)


def gap(differences: Array) -> str:
    """The mean and its standard error. Only the repeats, along the first axis, are independent."""
    each = differences.reshape(REPEATS, -1).mean(axis=1)
    return f"{each.mean():+.1f} ± {stats.sem(each):.1f}"


def report(learner: str, results: Results) -> None:
    print(f"\n{learner}: percent of held-out rows wrong, and gaps in points over all sizes.\n")
    columns = (
        "emr at 10% | emr at 25% | emr - uniform | balanced - uniform | emr, sorted - shuffled"
    )
    print(f"| table | all rows | {columns} |\n|---|---|---|---|---|---|---|")
    for name, (whole, errors) in results.items():
        emr, uniform, balanced = np.moveaxis(errors, 2, 0)
        cells = [f"{emr[:, 0, PERCENTS.index(percent)].mean():.1f}" for percent in (10, 25)]
        cells += [gap(emr - uniform), gap(balanced - uniform), gap(emr[:, 1] - emr[:, 0])]
        print(f"| {name} | {whole:.1f} | {' | '.join(cells)} |")


def plot(learner: str, results: Results) -> None:
    figure = Figure(figsize=(11, 3.1), layout="constrained")
    panels = figure.subplots(1, len(results))
    for panel, (name, (whole, errors)) in zip(panels, results.items(), strict=True):
        for (order, style), curves in zip(ORDERS.items(), errors.mean(axis=0), strict=True):
            panel.set_prop_cycle(color=["#d55e00", "#0072b2", "#009e73"])
            for method, curve in zip(METHODS, curves, strict=True):
                panel.plot(PERCENTS, curve, style, label=f"{method}, {order}")
        panel.axhline(whole, color="black", linewidth=0.8, label="all rows")
        panel.set(title=name, xlabel="sample, % of the rows")
    panels[0].set_ylabel(f"{learner} error, %")
    lines = panels[0].get_lines()
    figure.legend(handles=lines, loc="outside lower center", ncols=len(lines), fontsize=8)
    PLOTS.mkdir(exist_ok=True)
    figure.savefig(PLOTS / f"emr-{learner.lower().replace('.', '')}.png", dpi=90)


def run() -> None:
    emr_parameters.report()
    if not learners.is_installed():
        print(f"\nk-means and C4.5 skipped. On Debian: apt-get install {learners.PACKAGES}")
        return
    tables = {name: learners.read(name) for name in TRAINING_ROWS}
    for learner in LEARNERS:
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Number of distinct clusters")
            results = {n: measure(learner, tables[n], rows) for n, rows in TRAINING_ROWS.items()}
        report(learner, results)
        plot(learner, results)
