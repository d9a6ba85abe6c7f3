"""Every command as a whole process, beside the fastest script that does the like of its job.

The table has a Pareto column, a sorted one, one of ties, timestamps, and text that needs quotes.
A ratio above 1 is in densketch's favour. The limit is Arrow's bare read of the input.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

SIZES = (10**3, 10**5, 10**7)
TWO = "['latency', 'elapsed']"
IMPORTS = {
    "pl.": "import polars as pl",
    "np.": "import numpy as np",
    "duckdb.": "import duckdb",
    "stats.": "from scipy import stats",
    "plt.": "import matplotlib.pyplot as plt",
    "FFTKDE": "from KDEpy import FFTKDE",
    "Interpolator": "from scipy.interpolate import RegularGridInterpolator",
    "GaussianMixture": "from sklearn.mixture import GaussianMixture",
    "pyarrow.": "import pyarrow.csv, pyarrow.json, pyarrow.parquet",
}


def read(name: str) -> str:
    if name.endswith("jsonl"):
        return f"pl.scan_ndjson('{name}').select({TWO}).collect()"
    if name.endswith("parquet"):
        return f"pl.read_parquet('{name}', columns={TWO})"
    source = "open(0, 'rb').read()" if name == "-" else repr(name)
    return f"pl.read_csv({source}, columns={TWO})"


def bare_read(name: str) -> str:
    if name.endswith("jsonl"):
        return f"pyarrow.json.read_json('{name}')"
    if name.endswith("parquet"):
        return f"pyarrow.parquet.read_table('{name}', columns={TWO})"
    options = f"pyarrow.csv.ConvertOptions(include_columns={TWO})"
    return f"pyarrow.csv.read_csv('{name}', convert_options={options})"


@dataclass
class Job:
    command: str
    peer: str
    script: str
    # The file that it reads, which "-" in the command takes from a pipe.
    source: str = ""


def fit(name: str) -> Job:
    script = f"FFTKDE(bw=1).fit({read(name)}.to_numpy()).evaluate(256)"
    source = "plain.csv" if name == "-" else name
    return Job(f"fit {name} -c latency,elapsed -o a.dsk", "Polars, KDEpy", script, source)


def in_duckdb(command: str, query: str, source: str = "") -> Job:
    return Job(command, "DuckDB", f'duckdb.sql("{query}")', source)


def sample(name: str) -> Job:
    query = f"copy (from '{name}' using sample 500 rows) to 'few.csv'"
    return in_duckdb(f"sample {name} -n 500 -o few.csv", query, name)


def jobs(rows: int) -> list[Job]:
    plain = f"x = {read('plain.csv')}"
    typed = f"x = {read('rows.parquet')}.to_numpy()"
    write = "write_csv('/dev/null')"
    window = max(rows // 1000, 100)
    return [
        *map(fit, ["plain.csv", "quoted.csv", "plain.csv.gz", "-", "rows.jsonl", "rows.parquet"]),
        *map(sample, ["quoted.csv", "rows.parquet"]),
        in_duckdb(
            "fit quoted.csv -c latency --by path",
            "copy (select path, approx_quantile(latency, 0.99) from 'quoted.csv' group by 1)"
            " to '/dev/null'",
            "quoted.csv",
        ),
        Job(
            "convert plain.csv -o b.parquet",
            "Polars",
            "pl.scan_csv('plain.csv').sink_parquet('b.parquet', compression='snappy')",
            "plain.csv",
        ),
        Job(
            "convert rows.parquet -c latency,elapsed",
            "Polars",
            f"{read('rows.parquet')}.{write}",
            "rows.parquet",
        ),
        Job(
            "pdf a.dsk plain.csv",
            "Polars, SciPy",
            f"{plain}; axes = [np.linspace(0, 1e5, 256)] * 2;"
            "pdf = RegularGridInterpolator(axes, np.random.rand(256, 256), bounds_error=False);"
            f"x.with_columns(pdf=pdf(x.to_numpy())).{write}",
            "plain.csv",
        ),
        Job(
            "score a.dsk plain.csv",
            "Polars, scikit-learn",
            f"{plain}; mixture = GaussianMixture(4).fit(x.sample(1000).to_numpy());"
            f"x.with_columns(score=mixture.score_samples(x.to_numpy())).{write}",
            "plain.csv",
        ),
        Job(
            "diff plain.csv rows.parquet -c latency,elapsed",
            "Polars, SciPy",
            f"{typed}; stats.ks_2samp(x, {read('plain.csv')}.to_numpy(), method='asymp')",
            "plain.csv",
        ),
        Job(
            f"watch plain.csv -c latency,elapsed --window {window}",
            "Polars, SciPy",
            f"{plain}.to_numpy().reshape(-1, {window}, 2);"
            "stats.ks_2samp(x[1:], x[:-1], axis=1, method='asymp')",
            "plain.csv",
        ),
        Job(
            f"generate a.dsk -n {rows}",
            "SciPy, Polars",
            "kde = stats.gaussian_kde(np.random.rand(2, 1000));"
            f"pl.DataFrame(kde.resample({rows}).T).{write}",
        ),
        Job(
            f"simulate normal2 -n {rows}",
            "NumPy, Polars",
            f"pl.DataFrame(np.random.default_rng().normal(size=(2, {rows})).T).{write}",
        ),
        # These peers go back to the rows, having no sketch.
        in_duckdb(
            "info a.dsk",
            "copy (select min(latency), avg(latency), max(latency) from 'rows.parquet')"
            " to '/dev/null'",
        ),
        Job("query a.dsk", "Polars", f"{read('rows.parquet')}.quantile(0.99)"),
        Job("plot a.dsk -o a.html", "Matplotlib", f"{typed}; plt.hist2d(*x.T); plt.savefig('a')"),
        Job("merge a.dsk a.dsk -o b.dsk", "", ""),
    ]


def write_inputs(folder: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    plain = pl.DataFrame(
        {
            "latency": 1 + 20 * random.pareto(1.5, rows),
            "elapsed": np.sort(random.exponential(1000, rows)).round(3),
            "status": random.choice([200, 301, 404, 500], rows, p=[0.85, 0.05, 0.07, 0.03]),
        }
    )
    paths = pl.Series([f'GET /item/{i}, "v2"' for i in range(500)])
    table = plain.with_columns(
        path=paths.gather(random.zipf(1.3, rows) % 500),
        time=pl.from_epoch(pl.Series(1_704_067_200_000 + 7 * np.arange(rows)), "ms"),
    )
    plain.write_csv(folder / "plain.csv")
    plain.write_csv(folder / "plain.csv.gz", compression="gzip", compression_level=1)
    table.write_csv(folder / "quoted.csv")
    table.write_parquet(folder / "rows.parquet")
    table.write_ndjson(folder / "rows.jsonl")


def seconds(folder: str, *command: str) -> tuple[float, bytes]:
    start = time.perf_counter()
    result = subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - start, result.stdout


def time_script(folder: str, script: str, pipe: str = "") -> tuple[float, float]:
    """With Python's start and its imports, and without."""
    lines = [line for mark, line in IMPORTS.items() if mark in script]
    lines += ["import time; start = time.perf_counter()", script]
    lines += ["print('\\n', time.perf_counter() - start)"]
    Path(folder, "peer.py").write_text("\n".join(lines))
    whole, output = seconds(folder, "sh", "-c", f"{pipe} '{sys.executable}' peer.py")
    return whole, float(output.split()[-1])


def run() -> None:
    print("| rows | command | seconds | peer | over it | without its start | over the limit |")
    print("|---" * 7 + "|")
    for rows in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_inputs(Path(folder), rows)
            limits: dict[str, float] = {}
            for job in jobs(rows):
                pipe = f"cat {job.source} |" if " - " in job.command else ""
                line = f"{pipe} densketch {job.command} > /dev/null"
                ours = min(seconds(folder, "sh", "-c", line)[0] for _ in range(2))
                times = time_script(folder, job.script, pipe) if job.script else ()
                ratios = [f"{each / ours:.1f}x" for each in times] or ["", ""]
                if job.source and job.source not in limits and rows == max(SIZES):
                    limits[job.source] = time_script(folder, bare_read(job.source))[1]
                limit = f"{limits[job.source] / ours:.2f}x" if job.source in limits else ""
                cells = [f"{rows:,}", f"`{job.command}`", f"{ours:.3f}", job.peer, *ratios, limit]
                print(f"| {' | '.join(cells)} |")
