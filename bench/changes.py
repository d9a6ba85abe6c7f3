"""Change detection: false alarms, power beside KS, speed beside ADWIN, and real streams."""

from __future__ import annotations

import copy
import gzip
import itertools
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE

import numpy as np
import scenarios
from erratic import STREAMS
from scipy import stats
from timing import best_times

import densketch as dsk

DATA = Path(__file__).parents[2] / "shared" / "data" / "streams"
WINDOW = 1000
WARM_UP = 32
ALARMS = ("change", "missing", "rate")


def false_alarms(checks: int = 5000, seeds: int = 2, columns: int = 4) -> None:
    print(
        f"False alarms over the promise, in {seeds} runs of {checks} checks of {columns} columns\n"
    )
    print(
        "| stream | arl 100 | arl 1000 | notices at 1000 | smallest flood |\n|---|---|---|---|---|"
    )
    for name, stream in STREAMS.items():
        kinds = {100: Counter[str](), 1000: Counter[str]()}
        floods = []
        for seed in range(seeds):
            x = stream(np.random.default_rng(100 + seed), WINDOW * (checks + WARM_UP), columns)
            for arl, counts in kinds.items():
                detector = dsk.ChangeDetector(WINDOW, arl)
                counts.update(event.kind for event in detector.update(x))
            floods.append(detector.status()["smallest_flood"])
        ratios = [sum(kinds[arl][k] for k in ALARMS) * arl / checks / seeds for arl in kinds]
        notices = ", ".join(f"{kinds[1000][k]} {k}" for k in ("drift", "dull") if kinds[1000][k])
        print(f"| {name} | {ratios[0]:.2f} | {ratios[1]:.2f} | {notices} | {np.mean(floods):.1%} |")


def smallest_effect(power: Callable[[float], float], low: float, high: float) -> str:
    """Where the power crosses 80%, by bisection of the logarithm."""
    if power(high) < 0.8:
        return "never"
    for _ in range(7):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if power(middle) < 0.8 else (low, middle)
    return f"{high:.2g}"


def power(window: int = WINDOW, trials: int = 60, columns: int = 8) -> None:
    print(
        f"\nThe smallest effect found in one window of {window} rows, 80% of the time, at arl 100\n"
    )
    print("| change | densketch | KS |\n|---|---|---|")
    # KS has the same eight windows of reference, and shares its 1% among the columns.
    old = 8 * window
    critical = stats.kstwobign.isf(0.01 / columns) * (1 / window + 1 / old) ** 0.5

    def rows(kind: scenarios.Change, effect: float, seed: int, before: int) -> np.ndarray:
        rng = np.random.default_rng(seed)
        return scenarios.plant(
            rng.normal(size=(before + window, columns)), kind, effect, before, rng
        )

    def ks(kind: scenarios.Change, effect: float) -> float:
        runs = (rows(kind, effect, seed, old) for seed in range(trials))
        gaps = [stats.ks_2samp(x[:old, :2], x[old:, :2], method="asymp").statistic for x in runs]
        return float(np.mean(np.max(gaps, axis=1) > critical))

    def ours(kind: scenarios.Change, effect: float) -> float:
        found = 0
        # Several changes are tried on copies of each warmed-up detector.
        for seed in range(trials // 10):
            warm = dsk.ChangeDetector(window, 100)
            warm.update(rows(kind, effect, seed, 48 * window)[:-window])
            for trial in range(10):
                events = copy.deepcopy(warm).update(rows(kind, effect, 1000 + 10 * seed + trial, 0))
                found += any(event.kind == "change" for event in events)
        return found / trials

    for kind in ("shift", "scale", "flip", "cluster", "vanish"):
        sizes = [smallest_effect(lambda e, f=f, k=kind: f(k, e), 0.002, 0.5) for f in (ours, ks)]
        print(f"| {kind} | {sizes[0]} | {sizes[1]} |")


def speed(columns: int = 8) -> None:
    from river.drift import ADWIN

    x = np.random.default_rng(0).normal(size=(2_000_000, columns))
    few = x[:100_000].T.tolist()

    def adwin() -> None:
        for column in few:
            update = ADWIN().update
            for value in column:
                update(value)

    print(f"\nMillions of rows a second, {columns} columns\n")
    print("| window | one thread | all threads | one thread over ADWIN |\n|---|---|---|---|")
    for window in (1000, 10_000, 100_000):
        one, every = (dsk.ChangeDetector(window, n_jobs=jobs) for jobs in (1, None))
        times = best_times(lambda d=one: d.update(x), lambda d=every: d.update(x), adwin)
        rates = [
            count / 1e6 / took for count, took in zip((len(x), len(x), 1e5), times, strict=True)
        ]
        print(f"| {window:,} | {rates[0]:.1f} | {rates[1]:.1f} | {rates[0] / rates[2]:.1f}x |")


def memory(rows: int = 10**9) -> None:
    rng = np.random.default_rng(0)
    detector, x = dsk.ChangeDetector(10_000), rng.normal(size=(10**6, 3))
    peaks = []
    for k in range(rows // len(x)):
        # A step now and then keeps alarms and new cells coming.
        x[:, 0] += 20 * (k % 7 == 0)
        detector.update(x)
        peaks.append(int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6)
    early, late = max(peaks[: len(peaks) // 10]), max(peaks)
    print(f"\nMemory: {early:.0f} MB after {rows // 10:,} rows, {late:.0f} MB after {rows:,}")


def latency(trials: int = 10) -> None:
    x = np.random.default_rng(0).normal(size=(WINDOW * (40 + 12 * trials), 8))
    command = ["densketch", "watch", "-", "--json", "--state", "state"]
    delays = []
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, 0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=folder) as watch,
    ):

        def send(rows: np.ndarray) -> None:
            np.savetxt(watch.stdin, rows, "%.5f", ",")

        send(x[: 40 * WINDOW])
        for stretch in np.split(x[40 * WINDOW :], trials):
            stretch[:WINDOW, 0] += 5
            send(stretch[: WINDOW - 1])
            time.sleep(0.5)
            sent = time.perf_counter()
            send(stretch[WINDOW - 1 : WINDOW])
            watch.stdout.readline()
            delays.append(1000 * (time.perf_counter() - sent))
            send(stretch[WINDOW:])
            watch.stdout.readline()
    print(f"\nLast row to event: median {np.median(delays):.0f} ms, most {max(delays):.0f} ms")


def floods_found(x: np.ndarray, window: int, share: float, trials: int = 10) -> int:
    """Floods of ten windows, each planted alone at a row of the stream's own."""
    found = 0
    rng = np.random.default_rng(0)
    for start in np.linspace(WARM_UP + 2, len(x) // window - 10, trials).astype(int) * window:
        y = x[: start + 10 * window].copy()
        y[start:][rng.random(10 * window) < share] = x[rng.integers(len(x))]
        events = dsk.ChangeDetector(window).update(y)
        found += any(event.kind == "change" and event.row > start for event in events)
    return found


def real_streams() -> None:
    import polars as pl

    if not DATA.is_dir():
        print("\nThe real streams are skipped: they are not at ../shared/data.")
        return
    kdd = pl.read_csv(
        gzip.decompress((DATA / "kddcup.data_10_percent.gz").read_bytes()),
        has_header=False,
        infer_schema_length=None,
    )
    labels, kdd = kdd[:, -1].to_list(), kdd[:, :-1]
    occupancy = pl.read_csv(DATA / "occupancy.txt", has_header=False, skip_rows=1)[:, 2:]
    streams = {
        "elec": (
            pl.read_csv(DATA / "elec.csv", infer_schema_length=None).select(pl.selectors.numeric()),
            336,
        ),
        "nyc_taxi": (pl.read_csv(DATA / "nyc_taxi.csv").select("value"), 48),
        "occupancy": (occupancy, 60),
        "kdd": (kdd, 500),
    }
    print("\n| stream | window | checks | events | floods of 20% found |\n|---|---|---|---|---|")
    for name, (frame, window) in streams.items():
        events = dsk.ChangeDetector(window).update(frame)
        kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(e.kind for e in events).items())
        planted = (
            ""
            if name == "kdd"
            else f"{floods_found(frame.to_numpy().astype(float), window, 0.2)} of 10"
        )
        print(f"| {name} | {window} | {len(frame) // window} | {kinds} | {planted} |")

    told = np.array([event.row for event in events if event.kind == "change"])
    print("\nKDD's attacks of two windows or more\n")
    print("| first row | rows | label | rows to its alarm |\n|---|---|---|---|")
    start = 0
    for label, run in itertools.groupby(labels):
        length = len(list(run))
        delays = told[(told > start) & (told <= start + min(length + window, 12 * window))] - start
        if length >= 2 * window and label != "normal.":
            print(f"| {start} | {length} | {label} | {delays[0] if len(delays) else 'missed'} |")
        start += length


def run() -> None:
    false_alarms()
    power()
    power(10_000, trials=30)
    speed()
    latency()
    memory()
    real_streams()
