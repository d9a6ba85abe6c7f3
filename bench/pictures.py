"""How long a report takes to write, and what the live page costs a watch."""

from __future__ import annotations

import contextlib
import re
import subprocess
import tempfile
import threading
import urllib.request
from pathlib import Path

import numpy as np
import polars as pl
from timing import best_times


def table(rows: int, columns: int) -> pl.DataFrame:
    """Dependent columns, by turns bell-shaped, heavy-tailed, rounded and half zeros."""
    random = np.random.default_rng(0)
    z = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    kinds = [z, np.exp(z), z.round(1), np.maximum(z, 0)]
    return pl.DataFrame({f"c{j}": kinds[j % 4][:, j] for j in range(columns)})


def watch_with_a_browser(folder: str, command: list[str]) -> None:
    """Asks for the present picture once a second, as the page does."""
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--serve", "0"], cwd=folder, text=True, **pipes) as watch:
        url = re.search(r"http\S+", watch.stderr.readline())[0]
        ended = threading.Event()

        def browse() -> None:
            while not ended.wait(1):
                with contextlib.suppress(OSError):
                    urllib.request.urlopen(url + "now").read()

        threading.Thread(target=browse).start()
        watch.wait()
        ended.set()


def run() -> None:
    with tempfile.TemporaryDirectory() as folder:

        def call(*arguments: str) -> None:
            subprocess.run(["densketch", *arguments], cwd=folder, check=True, capture_output=True)

        print("| columns | terminal, s | report, s | report, MB |\n|---|---|---|---|")
        for columns in (2, 4, 8, 64):
            table(10**6 if columns <= 8 else 10**5, columns).write_ipc(Path(folder) / "rows.arrow")
            call("fit", "rows.arrow", "-o", "rows.dsk")
            terminal, report = best_times(
                lambda: call("plot", "rows.dsk"), lambda: call("plot", "rows.dsk", "-o", "r.html")
            )
            size = (Path(folder) / "r.html").stat().st_size / 1e6
            print(f"| {columns} | {terminal:.2f} | {report:.2f} | {size:.1f} |")

        table(2 * 10**6, 8).write_ipc(Path(folder) / "rows.arrow")
        watch = ["watch", *["rows.arrow"] * 10, "--window", "10000"]
        alone, served = best_times(
            lambda: call(*watch), lambda: watch_with_a_browser(folder, ["densketch", *watch])
        )
        print(
            f"\n`watch` on 8 columns takes {served / alone:.2f} times as long with its page open."
        )
