"""The wavelet paper's tables and figures, with `series` and the default method side by side."""

from __future__ import annotations

import subprocess
import warnings
from functools import partial

import numpy as np
import series_figures
from densities import Array, Density, laplace, mixture, normal, paper_mixture
from timing import best_times

import densketch as dsk

METHODS = ("series", "auto")
LAWS = {"Gaussian": normal, "mixture": paper_mixture, "Laplace": laplace}
# As printed, by columns. Table 1: MAE, volume and CPU seconds. Table 2: rows, CPU seconds, MAEs.
TABLE_1 = {
    1: ("<1e-5", 0.999, 0.23),
    2: ("<1e-5", 0.9989, 5.0),
    3: ("<1e-5", 0.999, 172.5),
    4: ("5e-5", 1.082, 4646),
}
TABLE_2 = {
    1: (100, "<1e-6", (3.4e-3, 4.2e-3, 9.4e-3)),
    2: (500, "0.01", (5.6e-5, 8.9e-5, 5.9e-5)),
    3: (1000, "0.59", (9.5e-6, 1.7e-5, 1.3e-5)),
    4: (2500, "45.7", (1.3e-5, 1.6e-5, 1.1e-5)),
    5: (5000, "2596", (5.2e-5, 4.3e-5, 4.4e-5)),
}
FIGURE_1_ROWS = [5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000]
RUNS = 4
SCORED_ROWS = 10_000


def shifted_normal(columns: int, random: np.random.Generator) -> Density:
    return mixture([(1.0, random.uniform(-5, 5, columns), 1.0)], ((-11.0, 11.0),) * columns)


def fitted(method: str, x: Array, threads: int | None = None) -> dsk.Density:
    """With the estimate built, as the first query does."""
    density = dsk.Density(method, n_jobs=threads).fit(x)
    density.pdf(x[:1])
    return density


def errors(law: Density, rows: int, random: np.random.Generator) -> Array:
    """Equation 13 for each method, over the first rows of the sample and averaged over runs."""
    total = np.zeros(len(METHODS))
    for _ in range(RUNS):
        x = law.sample(random, rows)
        scored = x[:SCORED_ROWS]
        total += [np.abs(fitted(m, x).pdf(scored) - law.pdf(scored)).mean() for m in METHODS]
    return total / RUNS


def volume(density: dsk.Density, columns: int) -> float:
    axes, values = density.grid({1: 4001, 2: 501, 3: 131, 4: 51}[columns])
    for axis in reversed(axes):
        values = np.trapezoid(values, axis)
    return float(values)


def times(x: Array) -> list[float]:
    return best_times(*(partial(fitted, method, x, 1) for method in METHODS), seconds=0.3)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def print_head(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    print_row(*cells)
    print("|---" * len(cells) + "|")


def joined(form: str, values: list[float] | Array, printed: object) -> str:
    return " / ".join([*(format(value, form) for value in values), str(printed)])


def table_1(random: np.random.Generator) -> None:
    print_head("Table 1: series / default / paper", "Columns", "MAE", "Volume", "CPU seconds")
    for columns, (their_error, their_volume, their_time) in TABLE_1.items():
        law = shifted_normal(columns, random)
        x = law.sample(random, 500_000)
        print_row(
            columns,
            joined(".1e", errors(law, len(x), random), their_error),
            joined(".4f", [volume(fitted(m, x), columns) for m in METHODS], their_volume),
            joined(".3f", times(x), their_time),
        )


def table_2(random: np.random.Generator) -> None:
    print_head("Table 2: series / default / paper", "Columns", "Rows", "CPU seconds", *LAWS)
    for columns, (rows, their_time, their_errors) in TABLE_2.items():
        cells = [
            joined(".1e", errors(make(columns), rows, random), f"{theirs:.1e}")
            for make, theirs in zip(LAWS.values(), their_errors, strict=True)
        ]
        seconds = joined(".2g", times(normal(columns).sample(random, rows)), their_time)
        print_row(columns, rows, seconds, *cells)


def speed(random: np.random.Generator) -> None:
    heads = ("Columns", "Rows", "Basis", "Seconds, 1 thread", "2 threads", "MAE over mean density")
    print_head("Defaults, on Gaussian rows", *heads)
    for columns in range(1, 9):
        law = normal(columns)
        x = law.sample(random, 500_000 if columns <= 4 else 200_000)
        density, truth = fitted("series", x), law.pdf(x[:SCORED_ROWS])
        error = np.abs(density.pdf(x[:SCORED_ROWS]) - truth).mean() / truth.mean()
        series = density.info()["series"]
        one, two = best_times(*(partial(fitted, "series", x, n) for n in (1, 2)), seconds=0.3)
        basis = f"{series['wavelet']}, level {series['level']}"
        print_row(columns, f"{len(x):,}", basis, f"{one:.3f}", f"{two:.3f}", f"{error:.1%}")
        if columns == 3:
            ours = one / len(x)
            command = ["literal_series", series["wavelet"], str(series["level"]), "3", "1000"]
    literal = min(float(subprocess.check_output(command).split()[0]) for _ in range(3))
    print(
        f"\nIn three columns a row takes {ours * 1e9:.0f} ns, and {literal * 1e9:,.0f} ns by the "
        f"paper's algorithm: {literal / ours:,.0f}x."
    )


def figures(random: np.random.Generator) -> None:
    curves = {
        columns: np.array(
            [errors(shifted_normal(columns, random), n, random) for n in FIGURE_1_ROWS]
        )
        for columns in TABLE_1
    }
    series_figures.draw_errors(FIGURE_1_ROWS, curves)
    samples = {name: (make(2), make(2).sample(random, 10**6)) for name, make in LAWS.items()}
    series_figures.draw_surfaces(
        {name: (law, [fitted(m, x) for m in METHODS]) for name, (law, x) in samples.items()}
    )
    print(f"\nFigures 1 to 4 are in {series_figures.FOLDER}.")


def run() -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dsk.LeftOutWarning)
        for part in (table_1, table_2, speed, figures):
            part(np.random.default_rng(0))
