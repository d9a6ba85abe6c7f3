"""The Python interface: what it accepts, what it returns, and what it says."""

import decimal
import pickle
import sys
import threading
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pytest import approx

import densketch as dsk

pytestmark = pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")

X = np.random.default_rng(0).integers(0, 100, (3000, 2)).astype(float)
COLUMNS = {"a": X[:, 0], "b": X[:, 1]}
EXPECTED = dsk.Density().fit(X).pdf(X)

TABLES = {
    "fortran": np.asfortranarray(X),
    "strided": np.repeat(X, 3, axis=1)[:, ::3],
    "big-endian": X.astype(">f8"),
    "list": X.tolist(),
    "pandas": pd.DataFrame(COLUMNS),
    "pandas nullable": pd.DataFrame(COLUMNS).astype("Int32"),
    "polars": pl.DataFrame(COLUMNS).cast({"a": pl.UInt8}),
    "arrow": pa.concat_tables([pa.table(COLUMNS).slice(0, 11), pa.table(COLUMNS).slice(11)]),
} | {kind: X.astype(kind) for kind in ["f2", "f4", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]}


@pytest.mark.parametrize("kind", TABLES)
def test_every_kind_of_table_gives_the_same_density(kind):
    assert dsk.Density().fit(TABLES[kind]).pdf(TABLES[kind]) == approx(EXPECTED, rel=1e-6)


@pytest.mark.parametrize(
    "column",
    [
        [1, None, 0, 1],
        np.ma.array([1, 9, 0, 1], mask=[0, 1, 0, 0]),
        pd.Series([1, pd.NA, 0, 1]),
        pd.Series([True, None, False, True], dtype="boolean"),
        pl.Series([True, None, False, True]),
        pa.chunked_array([pa.array([7, 1, None, 0, 1]).slice(1)]),
        pa.chunked_array([[decimal.Decimal(v) if v else None for v in ("1.00", "", "0", "1")]]),
        pa.chunked_array([[{"a": 1}, None, {"a": 0}, {"a": 1}]]),
    ],
)
def test_every_spelling_of_missing(column):
    info = dsk.Density().fit(column).info()
    assert (info["rows"], info["skipped_rows"]) == (3, 1)
    assert info["columns"][0]["mean"] == approx(2 / 3)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_columns_go_by_name(frame):
    density = dsk.Density().fit(frame(COLUMNS))
    shuffled = frame({"note": ["x"] * len(X), "b": X[:, 1], "a": X[:, 0]})
    assert density.pdf(shuffled) == approx(EXPECTED)
    assert density.pdf(X) == approx(EXPECTED)
    assert density.quantile(0.5, "b") == density.quantile(0.5, 1)
    with pytest.raises(dsk.Error, match='no column "a"'):
        density.partial_fit(frame({"A": [1.0], "b": [1.0]}))
    with pytest.raises(dsk.Error, match='column "note" does not hold numbers'):
        dsk.Density().fit(shuffled)


def test_shapes_of_answers():
    one, two = dsk.Density().fit(X[:, 0]), dsk.Density().fit(X)
    assert one.pdf([1, 2, 3]).shape == one.logpdf([[1], [2], [3]]).shape == (3,)
    assert two.pdf([1, 2]).shape == (1,)
    assert two.pdf([]).shape == (0,)
    assert all(isinstance(f(0.5), float) for f in (one.pdf, one.cdf, one.quantile))
    axes, values = two.grid(5, bounds={1: (10, 20)})
    assert values.shape == (5, 5)
    assert axes[1].tolist() == [10, 12.5, 15, 17.5, 20]
    assert values[1, 3] == approx(two.pdf([axes[0][1], 17.5])[0], rel=1e-5)


@pytest.mark.parametrize(
    "bounds", [(10, None), [(10, None), (10, np.inf)], {"a": (10, None), 1: [10, 200]}]
)
def test_forms_of_bounds(bounds):
    with pytest.warns(dsk.LeftOutWarning, match=f"{(X < 10).sum()} out of bounds"):
        density = dsk.Density(bounds=bounds).fit(pd.DataFrame(COLUMNS))
    assert (density.pdf([[9.9, 50], [50, 9.9], [10, 10]]) > 0).tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: dsk.Density().pdf(X), "no rows yet"),
        (lambda d: dsk.Density("kde").fit(X), 'no method "kde"'),
        (lambda d: dsk.Density(memory="lots").fit(X), "like 64MB"),
        (lambda d: dsk.Density(bounds=[(0, 1)] * 3).fit(X), "3 entries"),
        (lambda d: dsk.Density(bounds=5).fit(X), "must be"),
        (lambda d: dsk.Density().fit(np.c_[X, X * np.nan]).pdf(X), "column 2 has no values"),
        (lambda d: d.fit(["1", "2"]), "does not hold numbers"),
        (lambda d: d.fit(X * 1j), "real numbers"),
        (lambda d: d.fit(np.ones((2, 2, 2))), "shape"),
        (lambda d: d.partial_fit(np.ones((4, 3))), "3 features"),
        (lambda d: d.partial_fit(X, sample_weight=[1]), "one weight for each row"),
        (lambda d: d.partial_fit(TABLES["arrow"], sample_weight=np.ones(99)), "one weight"),
        (lambda d: d.merge(dsk.Density().fit([1])), "cannot merge"),
        (lambda d: d.cdf(1), "say which"),
        (lambda d: d.quantile(1.5, 0), "from 0 to 1"),
        (lambda d: d.grid(10**5), "past the limit"),
        (lambda d: d.save("/no/such/folder/d.dsk"), "cannot write"),
    ],
)
def test_mistakes_are_named_and_lose_nothing(call, message):
    density = dsk.Density().fit(X)
    with pytest.raises(dsk.Error, match=message):
        call(density)
    assert (density.pdf(X) == EXPECTED).all()


def test_fit_forgets_and_partial_fit_does_not():
    density = dsk.Density().fit([1, 2, 3])
    assert density.fit(X).partial_fit(X[0]).merge(dsk.Density()).info()["rows"] == len(X) + 1


def test_pickle():
    assert (pickle.loads(pickle.dumps(dsk.Density().fit(X))).pdf(X) == EXPECTED).all()


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        dsk.load(tmp_path / "none.dsk")


@pytest.mark.parametrize("wrap", [np.asarray, lambda x: pd.DataFrame(x, copy=False)])
def test_input_is_not_copied(wrap):
    rows = wrap(np.random.default_rng(0).random((10**6, 4), np.float32)[:, ::2])
    tracemalloc.start()
    dsk.Density().fit(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000


def test_the_gil_is_released_while_fitting():
    rows = np.random.default_rng(0).normal(size=(10**6, 2))
    density, started, steps = dsk.Density(n_jobs=1), threading.Event(), []

    def fit():
        started.set()
        density.fit(rows)
        steps.append("fitted")

    # With forced switches off, this thread can only go on if `fit` lets it.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        worker = threading.Thread(target=fit)
        worker.start()
        started.wait()
        steps.append("went on")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert steps == ["went on", "fitted"]


def test_threads_may_share_a_density():
    density = dsk.Density().fit(X)

    def work():
        for _ in range(20):
            density.partial_fit(X).pdf(X)

    workers = [threading.Thread(target=work) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert density.info()["rows"] == 61 * len(X)
