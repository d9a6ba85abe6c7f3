import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scenarios
from scipy import stats

import densketch as dsk

pytestmark = pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")


def normal(rows, columns=3, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def flows(rows, seed):
    r = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "port": np.where(
                r.random(rows) < 0.8, r.choice([53, 80, 443], rows), r.integers(1024, 65536, rows)
            ),
            "bytes": r.lognormal(6, 1.5, rows).round(),
            "host": r.choice([f"web{k}" for k in range(300)], rows),
        }
    )


def frozen(density, tmp_path):
    density.save(tmp_path / "frozen.dsk", frozen=True)
    return dsk.load(tmp_path / "frozen.dsk")


def share_in(box, x):
    inside = np.ones(len(x), bool)
    for column, low, high, value in box:
        inside &= x[:, column] == low if value else (low <= x[:, column]) & (x[:, column] < high)
    return inside.mean()


@pytest.mark.parametrize("rows", [5, 60, 2000])
def test_false_alarms_keep_to_alpha(rows):
    pairs = [
        (normal(rows, seed=s).round(s % 3), normal(rows, seed=s + 500).round(s % 3))
        for s in range(120)
    ]
    assert sum(dsk.compare(*pair, alpha=0.05).changed for pair in pairs) <= 9


@pytest.mark.parametrize(
    ("kind", "effect", "columns"),
    [
        ("shift", 0.15, [0]),
        ("scale", 0.1, [0]),
        ("flip", 0.1, [0, 1]),
        ("cluster", 0.01, [0, 1]),
        ("vanish", 0.02, [0, 1]),
        ("tails", 0.2, [0]),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_each_change_is_found_either_way_with_true_shares(kind, effect, columns, step):
    x = scenarios.plant(normal(20_000), kind, effect, 10_000, np.random.default_rng(1))
    before, after = np.split(x, 2)[::step]
    result = dsk.compare(before, after)
    assert result and result.p_value < 1e-3 and result.columns == columns
    found = result.findings[0]
    assert found.before == pytest.approx(share_in(found.box, before), abs=0.003, rel=0.05)
    assert found.after == pytest.approx(share_in(found.box, after), abs=0.003, rel=0.05)


def test_a_trivial_change_has_a_size_but_is_no_alarm():
    before, after = normal(300_000, 1), normal(300_000, 1, seed=1) + 0.012
    result = dsk.compare(before, after)
    assert not result.changed
    exact = stats.ks_2samp(before[:, 0], after[:, 0], method="asymp").statistic
    assert result.distance == pytest.approx(exact, abs=4e-4)
    assert dsk.compare(before, after, min_effect=0.005).changed


def test_constants():
    same = dsk.compare(np.full((50, 2), 7), np.full((900, 2), 7))
    assert (same.changed, same.distance, same.p_value) == (False, 0, 1)
    assert "7.5: 0% -> 100%" in str(dsk.compare(np.full(50, 7), np.full(50, 7.5)))


@pytest.mark.parametrize(
    "convert", [pd.DataFrame, pl.from_pandas, lambda f: pa.table(f).to_reader(3000)]
)
def test_exact_values_are_named_whatever_the_frame_or_column_order(convert):
    after = flows(10_000, 1)
    after.loc[:299, ["port", "host"]] = 50_022, "intruder"
    result = dsk.compare(convert(flows(10_000, 0).assign(extra=1)), convert(after.iloc[:, ::-1]))
    assert 'host = "intruder"' in str(result) and "port = 50022" in str(result)
    assert "bytes" not in result.columns and result.unmatched == ["extra"]


def test_missing_values_are_a_change():
    after = normal(5000, seed=1)
    after[:250, 1:] = np.nan
    findings = dsk.compare(normal(5000), after).findings
    assert [f.text for f in findings] == [
        f"column {j} is missing: 0% -> 5% of rows" for j in (1, 2)
    ]


def test_sorted_rows_past_the_sample_are_no_change():
    x = np.broadcast_to(np.sort(normal(50_000, 1), axis=0), (50_000, 256))
    assert not dsk.compare(x, x[::50], max_pairs=0)


def awkward(rows, seed):
    r = np.random.default_rng(seed)
    spikes = r.choice(np.random.default_rng(0).normal(size=60), rows)
    turn = r.uniform(0, 7, rows)
    spiky = np.where(r.random(rows) < 0.3, spikes, np.cos(turn))
    return pd.DataFrame({"spiky": spiky, "sine": np.sin(turn), "count": r.poisson(3, rows)})


@pytest.mark.parametrize("method", ["wavelet", "copula", "mixture", "series"])
def test_a_sketchs_own_error_is_no_change(method, tmp_path):
    other = dsk.Density(method).fit(awkward(20_000, 1).iloc[:, ::-1])
    for side in (dsk.Density().fit(awkward(100_000, 0)), awkward(500, 0)):
        assert not dsk.compare(side, other)
        assert not dsk.compare(frozen(other, tmp_path), side)


def test_sketches_show_more_than_their_pools_could(tmp_path):
    before, after = normal(500_000, 2), normal(500_000, 2, seed=1)
    after[:, 1] -= 0.03
    sketches = [dsk.Density().fit(x) for x in (before, after)]
    for side in (sketches[1], frozen(sketches[1], tmp_path)):
        assert dsk.compare(sketches[0], side).findings[0].text.startswith("column 1 fell")


def test_a_frozen_sketch_shows_a_flip(tmp_path):
    x = scenarios.plant(normal(40_000, 5), "flip", 0.2, 20_000, None)
    before, after = (frozen(dsk.Density().fit(half), tmp_path) for half in np.split(x, 2))
    assert dsk.compare(before, after).columns == [0, 1]


def test_weights_count():
    x = normal(4000, 1)
    tilted = dsk.Density().fit(x, sample_weight=np.exp(0.5 * x[:, 0]))
    assert not dsk.compare(tilted, normal(50_000, 1, seed=1) + 0.5)
    assert dsk.compare(tilted, normal(50_000, 1, seed=1))


@pytest.mark.parametrize(
    ("after", "options", "message"),
    [
        (normal(9, 2), {}, "have 3 and 2"),
        (normal(0), {}, "no rows after"),
        (normal(9), {"alpha": 2}, "between 0 and 1"),
        (dsk.Density(), {}, "no rows yet"),
    ],
)
def test_refusals(after, options, message):
    with pytest.raises(dsk.Error, match=message):
        dsk.compare(normal(9), after, **options)
