"""`subsample` and `Sampler`."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from discrepancy import Discrepancy
from more_densities import random_mixture
from pytest import approx
from scipy import stats

import densketch as dsk

FAIR = ["balanced", "uniform"]
METHODS = [*FAIR, "coreset", "emr"]


@pytest.fixture
def r():
    return np.random.default_rng(0)


def streamed(batches, n, *args, **options):
    sampler = dsk.Sampler(n, *args, **options)
    for batch in batches:
        sampler.partial_fit(batch)
    return sampler


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("rows", "n"), [(1, 1), (7, 3), (10, 50), (999, 998), (30_000, 101)])
def test_exactly_n_distinct_rows_in_order(r, method, rows, n):
    x = r.normal(size=(rows, 3))
    sampler = streamed(np.array_split(x, 9), n, method)
    indices = sampler.indices()
    assert len(indices) == min(n, rows)
    assert (np.diff(indices) > 0).all()
    assert (sampler.sample() == x[indices]).all()
    assert sampler.weights().sum() == approx(rows)


@pytest.mark.parametrize("method", METHODS)
def test_batches_and_threads_do_not_change_the_rows(r, method):
    x = r.normal(size=(150_000, 2))
    whole = dsk.Sampler(100, method, n_jobs=1).partial_fit(x).indices()
    cuts = np.sort(r.integers(0, len(x), 2000))
    assert (streamed(np.split(x, cuts), 100, method, n_jobs=2).indices() == whole).all()
    assert (dsk.Sampler(100, method, random_state=1).partial_fit(x).indices() != whole).any()


@pytest.mark.parametrize("method", FAIR)
@pytest.mark.parametrize(("rows", "n"), [(37, 11), (301, 3)])
@pytest.mark.parametrize("labelled", [False, True])
def test_every_row_is_equally_likely(r, method, rows, n, labelled):
    x = np.sort(r.lognormal(0, 2, (rows, 2)), axis=0)
    x[::5, 0] = np.nan
    labels = np.arange(rows) > 2 if labelled else None
    counts = np.zeros(rows)
    for seed in range(3000):
        counts[dsk.subsample(x, n, method, labels, seed)] += 1
    chance = n / rows
    z = (counts - 3000 * chance) / np.sqrt(3000 * chance * (1 - chance))
    assert np.abs(z).max() < 4.5
    assert stats.chi2.sf((z**2).sum(), rows) > 1e-4


@pytest.mark.parametrize("columns", [1, 2, 8])
def test_balanced_is_far_closer_than_uniform(r, columns):
    x = random_mixture(columns, 5, 0).sample(r, 50_000)
    discrepancy = Discrepancy(x)
    balanced, uniform = (
        discrepancy.mean_of(dsk.subsample(x, 256, method, random_state=seed) for seed in range(8))
        for method in FAIR
    )
    assert balanced < 0.3 * uniform


def test_heavy_tails_are_matched_too(r):
    x = r.standard_t(2, (30_000, 8))
    discrepancy = Discrepancy(x)
    balanced = discrepancy.mean_of(dsk.subsample(x, 1500, random_state=seed) for seed in range(4))
    assert balanced < 0.3 * discrepancy.of_uniform(1500)


def test_a_uniform_sample_does_not_depend_on_the_pool(r):
    x = r.normal(size=100_000)
    assert (dsk.subsample(x, 50, "uniform") == streamed([x], 50, "uniform").indices()).all()


def test_a_shard_with_no_rows_leaves_the_types_alone():
    empty = dsk.Sampler(5).partial_fit(pd.DataFrame({"x": []}, dtype=object))
    full = dsk.Sampler(5).partial_fit(pd.DataFrame({"x": range(100)}))
    assert dsk.Sampler(5).merge(empty).merge(full).merge(empty).sample()["x"].dtype == np.int64


def test_labels_get_their_shares(r):
    x = r.normal(size=(4000, 5))
    labels = r.choice(["a", "b", "c", None], 4000, p=[0.6, 0.25, 0.1, 0.05])
    for seed in range(10):
        chosen = labels[dsk.subsample(x, 100, labels=labels, random_state=seed)]
        for label in set(labels):
            assert abs((chosen == label).sum() - (labels == label).sum() / 40) <= 2


def test_a_coreset_keeps_a_rare_cluster_and_is_unbiased(r):
    x = r.normal(size=(200_000, 4))
    x[:200] += 6
    totals = []
    for seed in range(20):
        indices, weights = dsk.subsample(x, 1024, "coreset", random_state=seed)
        assert (indices < 200).any()
        totals.append([weights[indices < 200].sum(), weights @ x[indices, 0] ** 2])
    errors = np.mean(totals, axis=0) - [200, (x[:, 0] ** 2).sum()]
    assert (np.abs(errors) < 4 * stats.sem(totals)).all()


@pytest.mark.parametrize("method", METHODS)
def test_awkward_columns(r, method):
    x = r.normal(size=(3000, 1)) * [0, 1e-200, 1e190, 1, np.nan, 1, 1] + [7, 0, 0, 1e15, 0, 0, 0]
    x[::3, 5], x[1, 6] = np.inf, 1e150
    text = [] if method == "emr" else [np.array(["a", "b"] * 1500)]
    for table in (x, x[:, :1], x[:, 4], *text):
        assert len(set(dsk.Sampler(40, method).partial_fit(table).indices())) == 40


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_whole_rows_come_back_unchanged(r, frame):
    def table(rows):
        return frame(
            {
                "id": 2**62 + rows,
                "text": [f"row {i}" for i in rows],
                "gappy": [None if i % 3 else i / 7 for i in rows],
                "kind": np.where(rows % 10, "common", "rare"),
            }
        )

    sampler = dsk.Sampler(30)
    for rows in np.array_split(np.arange(9000), 7):
        sampler = pickle.loads(pickle.dumps(sampler.partial_fit(table(rows), labels="kind")))
    sample, indices = sampler.sample(), sampler.indices()
    assert type(sample) is type(table(indices))
    assert np.asarray(sample["id"]).tolist() == (2**62 + indices).tolist()
    assert np.asarray(sample["text"]).tolist() == [f"row {i}" for i in indices]
    assert (indices % 3 != 0).any()
    assert abs((indices % 10 == 0).sum() - 3) <= 1


def test_an_arrow_stream_gives_the_rows_that_a_table_does(r):
    table = pa.table({"a": r.normal(size=20_000), "b": r.normal(size=20_000)})
    labels = r.integers(0, 3, 20_000)
    expected = dsk.subsample(table, 50, labels=labels)
    assert (dsk.subsample(table.to_reader(777), 50, labels=labels) == expected).all()
    assert (
        dsk.subsample(table, 50, columns=["a"]) == dsk.subsample(table["a"].to_numpy(), 50)
    ).all()


@pytest.mark.parametrize("method", FAIR)
def test_uneven_shards(method):
    ones = 0
    for seed in range(40):
        zeros = dsk.Sampler(1000, method, seed).partial_fit(np.zeros(10**6))
        ones += (
            zeros.merge(dsk.Sampler(1000, method, seed).partial_fit(np.ones(1000))).sample().sum()
        )
    assert ones == approx(40, abs=20)


@pytest.mark.parametrize("method", FAIR)
def test_many_sorted_shards_with_one_seed(method):
    shard = dsk.Sampler(500, method).partial_fit(np.arange(200))
    merged = dsk.Sampler(500, method)
    for _ in range(1000):
        merged.merge(shard)
    assert (merged.sample() == merged.indices() % 200).all()
    assert stats.kstest(merged.sample(), stats.uniform(0, 200).cdf).pvalue > 0.001
    assert stats.kstest(merged.indices(), stats.uniform(0, 200_000).cdf).pvalue > 0.001


def test_memory_is_a_multiple_of_the_sample(r):
    sampler = dsk.Sampler(10)
    for _ in range(300):
        assert len(pickle.dumps(sampler.partial_fit(r.normal(size=(3000, 2))))) < 100_000


def test_no_rows():
    assert dsk.subsample(np.empty((0, 2)), 5).tolist() == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: dsk.Sampler(0), "a sample has 1 to"),
        (lambda s: dsk.Sampler(5, "best"), 'no method "best"'),
        (lambda s: dsk.Sampler(5).sample(), "no rows yet"),
        (lambda s: s.partial_fit(np.ones((4, 3))), "differ from the earlier"),
        (lambda s: s.partial_fit(np.ones((4, 2)), [1, 2]), "one label for each row"),
        (lambda s: s.partial_fit(np.ones((2, 2)), [1, 2]), "with every batch"),
        (lambda s: s.merge(dsk.Sampler(6).partial_fit(np.ones((4, 2)))), "different sizes"),
        (lambda s: s.components(), "only method"),
        (lambda s: dsk.subsample(pd.DataFrame({"kind": [1]}), 1, labels="knd"), "did you mean"),
    ],
)
def test_mistakes_are_named_and_lose_nothing(r, call, message):
    x = r.normal(size=(100, 2))
    sampler = dsk.Sampler(5).partial_fit(x)
    with pytest.raises(dsk.Error, match=message):
        call(sampler)
    assert (sampler.partial_fit(x).indices() == dsk.subsample(np.r_[x, x], 5)).all()
