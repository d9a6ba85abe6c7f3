import datetime
import itertools
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scenarios
from erratic import STREAMS

import densketch as dsk


def normal(rows, columns=3, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, columns))


def kinds(events):
    return [event.kind for event in events]


def alarms(events):
    return [event for event in events if event.kind in ("change", "missing", "rate", "silence")]


@pytest.mark.parametrize("name", STREAMS)
def test_false_alarms_keep_to_the_promise(name):
    x = STREAMS[name](np.random.default_rng(7), 500 * 632, 2)
    assert len(alarms(dsk.ChangeDetector(500, arl=100).update(x))) <= 9


@pytest.mark.parametrize(
    ("kind", "effect", "columns"),
    [
        ("shift", 0.4, [0]),
        ("scale", 0.3, [0]),
        ("flip", 0.2, [0, 1]),
        ("cluster", 0.04, [0, 1]),
        ("vanish", 0.08, [0, 1]),
        ("tails", 0.3, [0]),
    ],
)
def test_one_alarm_for_one_change(kind, effect, columns):
    x = scenarios.plant(normal(90_000), kind, effect, 50_000, np.random.default_rng(1))
    change, settled = dsk.ChangeDetector().update(x)
    assert (change.kind, change.row, change.columns) == ("change", 51_000, columns)
    assert (settled.kind, settled.alarm, change.provisional) == ("settled", 1, False)


@pytest.mark.parametrize("size", [0.6, 50])
@pytest.mark.parametrize("rows", [1000, 2700, 4950, 30_300])
def test_the_end_of_a_change_is_not_another_alarm(size, rows):
    x = normal(100_000, 2)
    x[40_200 : 40_200 + rows, 1] += size
    events = [e for e in dsk.ChangeDetector().update(x) if e.kind != "settled"]
    assert kinds(events) == ["change", "end"]
    assert 0 < events[1].row - (40_200 + rows) <= 3000


def test_an_overshoot_is_no_all_clear():
    x = normal(110_000, 2)
    x[40_000:, 0] += 0.6
    x[60_000:, 0] -= 1.2
    assert kinds(dsk.ChangeDetector().update(x)) == ["change", "settled"] * 2


def test_many_changes_do_not_deafen_it():
    x = normal(300_000, 2)
    starts = range(40_000, 300_000, 30_000)
    for start in starts:
        x[start : start + 10_000, 0] += 0.6
    assert [e.row - 1000 for e in alarms(dsk.ChangeDetector().update(x))] == list(starts)


def test_the_cells_follow_a_column_beyond_their_range():
    x = normal(120_000, 2)
    x[40_000:, 0] += 1e6
    x[90_000:, 0] += 0.5
    assert [event.row for event in alarms(dsk.ChangeDetector().update(x))] == [41_000, 91_000]


def test_slow_drift_is_a_notice():
    events = dsk.ChangeDetector().update(scenarios.ramp(normal(200_000), 5e-6, 40_000))
    assert set(kinds(events)) == {"drift"} and events[0].columns == [0]


@pytest.mark.parametrize("seed", range(3))
def test_elephant_flows_do_not_hide_a_lasting_flood(seed):
    r = np.random.default_rng(seed)
    x = scenarios.null_stream("pareto_bursts", r, 230_000, 2)
    events = dsk.ChangeDetector().update(scenarios.plant(x, "cluster", 0.5, 200_000, r))
    assert any(event.kind == "change" and 200_000 < event.row <= 212_000 for event in events)


def test_it_says_when_it_is_dull():
    x = np.repeat(normal(300, 2), 300, axis=0)
    detector = dsk.ChangeDetector()
    assert "dull" in kinds(detector.update(x)) and detector.status()["smallest_flood"] > 0.25


def test_a_replayed_row_shows_among_wandering_columns():
    x = (10 * scenarios.ar1(np.random.default_rng(0), 8000, 4, 0.999) + normal(8000, 4)).round(1)
    x[7000::5] = x[100]
    first = alarms(dsk.ChangeDetector(100).update(x))[0]
    assert 7000 < first.row <= 7400
    assert [side.low for side in first.findings[0].box] == x[100].tolist()


def test_a_wide_table_watches_its_dependent_pairs():
    x = normal(20_000, 40)
    x[:, 31] += np.where(np.arange(20_000) < 18_000, 0.4, -0.4) * x[:, 7]
    [event] = dsk.ChangeDetector(500, max_pairs=10).update(x[:18_500])
    assert event.columns == [7, 31]


def requests(rows, seed=0):
    r = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "at": pd.Timestamp("2024-01-01", tz="UTC")
            + pd.to_timedelta(r.exponential(0.01, rows).cumsum(), "s"),
            "ms": r.lognormal(3, 1, rows),
            "status": r.choice([200, 404, 500], rows, p=[0.95, 0.049, 0.001]),
            "client": [f"client{k}" for k in r.zipf(1.1, rows)],
        }
    )


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
def test_exact_values_are_named(convert):
    frame = requests(45_000)
    frame.loc[42_000::20, ["status", "client"]] = 503, "intruder"
    [event] = dsk.ChangeDetector("10s").update(convert(frame))
    assert "status = 503" in event.text and 'client = "intruder"' in event.text
    assert 0 < event.time - frame["at"][42_000].timestamp() <= 20 and event.time % 10 == 0


def test_a_jump_in_missing_values():
    x = normal(50_000)
    x[40_000:42_000:5, 2] = np.inf
    missing, end = dsk.ChangeDetector().update(x)
    assert (missing.kind, missing.columns, missing.findings[0].after) == ("missing", [2], 0.2)
    assert end.kind == "end"


@pytest.mark.parametrize("window", [1000, datetime.timedelta(seconds=10)])
@pytest.mark.parametrize("factor", [0.4, 3])
def test_a_jump_in_the_row_rate(window, factor):
    gaps = np.random.default_rng(0).exponential(0.01, 70_000)
    gaps[45_000:] /= factor
    [rate] = alarms(dsk.ChangeDetector(window, arl="1d").update(normal(70_000), gaps.cumsum()))
    assert rate.kind == "rate" and rate.findings[0].before == pytest.approx(100, rel=0.05)


def test_a_reference_may_have_times_of_its_own():
    times = np.arange(5000) / 100
    detector = dsk.ChangeDetector("1s", reference=normal(5000), reference_time=times)
    assert kinds(alarms(detector.update(normal(600, seed=1), times[:600] / 5))) == ["rate"]


def test_times_in_whole_seconds_are_no_jump():
    assert dsk.ChangeDetector(100).update(normal(60_000, 1), np.arange(60_000) // 20_000) == []


def test_a_gap_and_a_pause_are_each_one_silence():
    x, times = normal(20_000, 1), np.arange(20_000) / 100 + 1000 * (np.arange(20_000) >= 10_000)
    assert kinds(dsk.ChangeDetector("1s").update(x, times)) == ["silence", "end"]
    live = dsk.ChangeDetector("1s")
    live.update(x[:10_000], times[:10_000])
    assert [kinds(live.idle(seconds)) for seconds in (1, 4, 900)] == [[], ["silence"], []]
    assert kinds(live.update(x[10_000:], times[10_000:])) == ["end"]


def test_batches_threads_and_restarts_change_nothing(tmp_path):
    frame = requests(30_000)
    frame.loc[20_000:24_000:4, "client"] = "intruder"
    options = {"window": "3s", "flag_below": 1e-4}
    expected = dsk.ChangeDetector(**options, n_jobs=1).update(frame)
    assert {"change", "settled", "end", "anomaly"} <= set(kinds(expected))
    detector, events = dsk.ChangeDetector(**options), []
    cuts = [0, 1, 2, 777, *range(3000, 30_001, 1500)]
    for first, end in itertools.pairwise(cuts):
        events += detector.update(frame[first:end])
        detector.save(tmp_path / "state")
        detector = pickle.loads(pickle.dumps(dsk.ChangeDetector.load(tmp_path / "state")))
    assert events == expected


def test_single_rows_raise_what_one_batch_does():
    x = normal(4500, 2).round(1)
    x[3700:, 0] += 2
    detector = dsk.ChangeDetector(100)
    events = [event for row in (x[:1], *x[1:]) for event in detector.update(row)]
    assert events and events == dsk.ChangeDetector(100).update(x)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
def test_small_frames_raise_what_an_array_does(convert):
    x = normal(4000, 2).round()
    x[3700::2, 1] = np.nan
    frame, detector = (
        convert(pd.DataFrame({"a": x[:, 0].astype(int), "b": x[:, 1]})),
        dsk.ChangeDetector(100),
    )
    [event] = [
        e for first in range(0, 4000, 50) for e in detector.update(frame[first : first + 50])
    ]
    assert (event.kind, event.row, event.columns) == ("missing", 3800, ["b"])


def test_a_copy_keeps_its_threads():
    detector = dsk.ChangeDetector(reference=normal(500), n_jobs=1)
    assert pickle.loads(pickle.dumps(detector))._detector.options() == detector._detector.options()


def test_the_state_does_not_grow_with_new_texts():
    detector, sizes = dsk.ChangeDetector(2000), []
    for first in range(0, 400_000, 20_000):
        detector.update(pd.DataFrame({"id": np.arange(first, first + 20_000).astype(str)}))
        sizes.append(len(pickle.dumps(detector)))
    assert max(sizes[10:]) < 1.2 * max(sizes[3:10])


def test_references_need_no_warm_up():
    good, bad = normal(40_000), normal(1000, seed=1) + np.eye(3)[2]
    warm = dsk.ChangeDetector()
    warm.update(good)
    for reference, provisional in (
        (good, False),
        (warm, False),
        (good[:3000], True),
        (dsk.Density().fit(good), True),
    ):
        assert dsk.ChangeDetector(reference=reference).update(normal(3000, seed=2)) == []
        [event] = dsk.ChangeDetector(reference=reference).update(bad)
        assert (event.row, event.columns, event.provisional) == (1000, [2], provisional)


def test_what_a_frozen_sketch_misses_is_no_alarm(tmp_path):
    r, window = np.random.default_rng(0), 5000
    x = r.lognormal(size=(20_000 + 12 * window, 6)).round(2)
    x[:, 1] = r.integers(0, 2, len(x))
    x[:, 2] *= x[:, 1]
    x[:, 3] = x[:, 0] + x[:, 2]
    dsk.Density().fit(x[:20_000]).save(tmp_path / "frozen.dsk", frozen=True)
    sketch, new = dsk.load(tmp_path / "frozen.dsk"), x[20_000:]
    [event] = dsk.ChangeDetector(window, reference=sketch).update(new[:window] + np.eye(6)[4])
    assert event.columns == [4]
    # Once real rows have taken its place, a small change shows too.
    new[-window::25, 1] = 1 - new[-window::25, 1]
    [event] = dsk.ChangeDetector(window, reference=sketch).update(new)
    assert event.row == len(new)


@pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")
def test_a_frozen_reference_knows_of_rounding_and_gaps(tmp_path):
    x = normal(34_000, 5) * [0.7, 1, 1, 1, 1]
    x[:, 0] = x[:, 0].round(1) + 0.03
    x[x[:, 1] < 1, 2] = np.nan
    dsk.Density().fit(x[:30_000]).save(tmp_path / "frozen.dsk", frozen=True)
    assert dsk.ChangeDetector(reference=dsk.load(tmp_path / "frozen.dsk")).update(x[30_000:]) == []


def test_a_sketch_calibrates_to_a_dependent_stream():
    x = scenarios.null_stream("ar0.99", np.random.default_rng(0), 400_000, 2)
    detector = dsk.ChangeDetector(reference=dsk.Density().fit(x[:200_000]))
    assert sum(not event.provisional for event in alarms(detector.update(x[200_000:]))) <= 1
    assert detector.status()["windows_to_calibrate"] == 0


def test_a_stream_that_turns_erratic_is_learnt_again():
    wild = scenarios.null_stream("ar0.99", np.random.default_rng(0), 300_000, 2)
    found = alarms(dsk.ChangeDetector().update(np.r_[normal(50_000, 2), wild]))
    assert 0 < len(found) <= 12 and found[-1].row < 200_000


def test_single_rows_are_scored_before_they_are_learnt():
    x = normal(20_000)
    x[[1023, 15_000], 1] = 40
    events = dsk.ChangeDetector(flag_below=1e-7).update(x)
    assert [(e.kind, e.row, e.columns) for e in events] == [
        ("anomaly", row, [1]) for row in (1024, 15_001)
    ]


def test_scores_show_the_warm_up():
    detector = dsk.ChangeDetector(100)
    detector.update(normal(1))
    for row in normal(149):
        detector.update(row)
    detector.update(normal(4850))
    assert np.isnan(detector.scores()).tolist() == [True] * 31 + [False] * 18


@pytest.mark.parametrize(
    ("options", "rows", "message"),
    [
        ({"window": 0}, None, "whole number of rows"),
        ({"window": "soon"}, None, "duration"),
        ({"arl": 1}, None, "two windows"),
        ({"window": "1s"}, normal(5), "need times"),
        ({"reference": normal(500)}, normal(5, 2), "2 columns of numbers"),
        ({"reference": normal(0)}, None, "no rows"),
    ],
)
def test_refusals(options, rows, message):
    with pytest.raises(dsk.Error, match=message):
        dsk.ChangeDetector(**options).update(rows)
