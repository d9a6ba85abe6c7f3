"""`query` and `generate`, and `fit` with groups or forgetting, against the table itself."""

import json

import numpy as np
import pandas as pd
import pytest
from program import refusal, run, summary, table
from pytest import approx

ROWS = 60_000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("questions")


@pytest.fixture(scope="module")
def flows(folder):
    r = np.random.default_rng(0)
    port = r.choice([22, 443, 8080], ROWS, p=[0.1, 0.6, 0.3])
    frame = pd.DataFrame(
        {
            "at": pd.Timestamp("2026-03-01") + pd.to_timedelta(np.arange(ROWS), unit="s"),
            "host": r.choice(["web", "db", "a,b"], ROWS, p=[0.6, 0.3, 0.1]),
            "source": r.choice(["10.0.0.7", "10.0.9.1", "192.168.1.1"], ROWS),
            "port": port,
            "bytes": r.lognormal(np.where(port == 443, 9, 6) + np.arange(ROWS) // 50_000),
        }
    )
    frame.to_csv(folder / "flows.csv", index=False)
    return frame


@pytest.fixture(scope="module")
def model(folder, flows):
    run("fit", folder / "flows.csv", "-c", "port,bytes", "-o", folder / "flows.dsk")
    return folder / "flows.dsk"


@pytest.mark.parametrize(
    ("asked", "expression"),
    [
        ("bytes>1e3,port<8080", "bytes > 1e3 and port < 8080"),
        ("port<=443", "port <= 443"),
        ("port<443", "port < 443"),
        ("PORT == 443", "port == 443"),
        ("22<port<=8080, 100 <= bytes < 5000", "port > 22 and 100 <= bytes < 5000"),
        ("1000>bytes", "bytes < 1000"),
        ("port=444", "port == 444"),
    ],
)
def test_probabilities(model, flows, asked, expression):
    [value] = table("query", model, "--prob", asked).value
    assert value == approx(flows.eval(expression).mean(), abs=0.006)


def test_questions_given_conditions(model, flows):
    https = flows[flows.port == 443].bytes
    answers = table(
        "query", model, "--given", "port=443", "--quantile", "0.5,p90", "--prob", "bytes>1e4"
    )
    assert answers.question.tolist() == ["probability", "quantile", "quantile"]
    assert answers.value.tolist() == approx(
        [(https > 1e4).mean(), *https.quantile([0.5, 0.9])], rel=0.04
    )
    [value] = table("query", model, "--given", "bytes>1e3", "--prob", "bytes>1e4").value
    assert value == approx((flows.bytes > 1e4).sum() / (flows.bytes > 1e3).sum(), abs=0.005)


def test_moments_modes_and_regions_as_json(model, flows):
    lines = run("query", model, "-c", "port", "--moments", "--modes", "--region", "50%", "--json")[
        0
    ]
    answers = (
        pd.DataFrame(map(json.loads, lines.splitlines())).groupby("question").value.apply(list)
    )
    assert answers["mean"] + answers["variance"] == approx(
        [flows.port.mean(), flows.port.var()], rel=0.005
    )
    assert answers["mode"] == [443, 8080, 22]
    assert answers["region_from"] == answers["region_to"] == [443]


def test_times_and_addresses_are_asked_and_answered_as_such(folder, flows):
    run("fit", folder / "flows.csv", "-c", "at,source", "-o", folder / "when.dsk")
    asked = ["--prob", "source=10.0.0.0/8", "--prob", "at<2026-03-01T04:10:00"]
    assert table("query", folder / "when.dsk", *asked).value.tolist() == approx(
        [2 / 3, 0.25], abs=0.005
    )
    least = table("query", folder / "when.dsk", "--quantile", "0").value
    assert (pd.Timestamp(least[0]).tz_localize(None), least[1]) == (flows["at"][0], "10.0.0.7")
    assert set(table("generate", folder / "when.dsk", "-n", 300).source) == set(flows.source)


def test_generated_rows_are_like_the_table(model, flows):
    rows = table("generate", model, "-n", 20_000)
    assert rows.port.value_counts(normalize=True).to_dict() == approx(
        {443: 0.6, 8080: 0.3, 22: 0.1}, abs=0.015
    )
    medians = rows.groupby("port").bytes.median()
    assert medians.tolist() == approx(flows.groupby("port").bytes.median().tolist(), rel=0.08)
    assert rows[:50].equals(table("generate", model, "-n", 50, "--threads", 1))
    assert not rows[:50].equals(table("generate", model, "-n", 50, "--seed", 1))
    given = table("generate", model, "-n", 5000, "--given", "port=443")
    assert given.bytes.median() == approx(medians[443], rel=0.08)
    assert list(given) == ["bytes"]


@pytest.mark.parametrize(
    "options", [["--window", "9600"], ["--window", "160m"], ["--half-life", "20m", "--time", "at"]]
)
def test_fit_forgets(folder, flows, options):
    run("fit", folder / "flows.csv", "-c", "bytes", *options, "-o", folder / "late.dsk")
    [value] = table("query", folder / "late.dsk", "--prob", ">1e4").value
    assert value == approx((flows.bytes[50_000:] > 1e4).mean(), abs=0.02)
    assert value > (flows.bytes > 1e4).mean() + 0.1


def test_groups(folder, flows):
    path = folder / "hosts.dsk"
    fitted = summary("fit", folder / "flows.csv", "-c", "bytes", "--by", "host", "-o", path)
    assert {
        group["value"]: group["rows"] for group in fitted["groups"]
    } == flows.host.value_counts().to_dict()
    assert fitted["rows"] == ROWS

    medians = table("query", path, "--quantile", "0.5").set_index("host").value.to_dict()
    assert medians == approx(flows.groupby("host").bytes.median().to_dict(), rel=0.06)
    assert table("query", f"{path}:a,b", "--quantile", "0.5").value.tolist() == [medians["a,b"]]
    assert 'did you mean "web"' in refusal("query", f"{path}:wep")
    assert len(table("pdf", path, "--grid", 10)) == 10

    run("merge", path, path, "-o", folder / "twice.dsk")
    assert summary("info", f"{folder}/twice.dsk:db")["rows"] == 2 * (flows.host == "db").sum()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--prob", "byte>1"], 'did you mean "bytes"'),
        (["--prob", "bytes"], "not a comparison"),
        (["--prob", "port!=22"], "not a comparison"),
        (["--prob", "bytes>lots"], '"lots"'),
        (["--quantile", "99"], "from 0 to 1"),
        (["--given", "port=23.5"], "probability zero"),
        (["--given", "port=22,bytes=3"], "every column is given"),
    ],
)
def test_bad_questions(model, arguments, message):
    assert message in refusal("query", model, *arguments)


def test_a_duration_needs_times_and_times_a_duration(folder, flows):
    assert "needs a duration" in refusal(
        "fit", folder / "flows.csv", "--time", "at", "--window", "50"
    )
    flows[["bytes"]].to_csv(folder / "bare.csv", index=False)
    assert "--time" in refusal("fit", folder / "bare.csv", "--window", "5m")


def test_a_summary_shows_each_shape(model):
    assert run("info", model)[0].count("█") >= 2


def test_a_date_is_a_whole_day(folder, flows):
    later = flows.assign(at=flows["at"] + pd.Timedelta(hours=20))
    later.to_csv(folder / "later.csv", index=False)
    run("fit", folder / "later.csv", "-c", "at", "-o", folder / "later.dsk")
    asked = [word for sign in ("=", "<=", ">", "<") for word in ("--prob", f"at{sign}2026-03-01")]
    assert table("query", folder / "later.dsk", *asked).value.tolist() == approx(
        [0.24, 0.24, 0.76, 0], abs=0.003
    )


def test_text_from_a_table_stays_text(tmp_path):
    hosts = ["=1+1", "\x1b[31mred", "-5"]
    pd.DataFrame({"host": hosts * 30, "@ms": np.arange(90.0) - 50}).to_csv(
        tmp_path / "t.csv", index=False
    )
    run("fit", tmp_path / "t.csv", "--by", "host", "-o", tmp_path / "t.dsk")
    safe = {"'=1+1", "\\x1b[31mred", "-5"}
    answers = table("query", tmp_path / "t.dsk")
    assert (set(answers.host), set(answers.column)) == (safe, {"'@ms"})
    assert set(table("score", tmp_path / "t.dsk", tmp_path / "t.csv", "--top", 90).host) == safe
    run("diff", f"{tmp_path}/t.dsk:-5", f"{tmp_path}/t.dsk:=1+1")


def test_a_watch_does_not_resume_in_another_file_that_begins_alike(tmp_path):
    x = np.random.default_rng(0).normal(size=9000)
    pd.DataFrame({"x": x}).to_csv(tmp_path / "first.csv", index=False)
    pd.DataFrame({"x": x + 50 * (np.arange(9000) >= 3000)}).to_csv(
        tmp_path / "second.csv", index=False
    )
    options = ["--window", 100, "--state", tmp_path / "state"]
    run("watch", tmp_path / "first.csv", *options)
    assert "change" in run("watch", tmp_path / "second.csv", *options)[0]
