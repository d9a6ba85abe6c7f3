"""`densketch score`."""

import json

import numpy as np
import pandas as pd
import pytest
from program import normal_frame, parse, refusal, run, table, write

import densketch as dsk


@pytest.fixture
def model():
    run("fit", write(normal_frame(3000).to_csv(index=False), "old.csv"), "-o", "model.dsk")
    return "model.dsk"


def test_each_row_gets_the_answers_that_python_gives(model):
    new = normal_frame(500, seed=1)
    new.loc[3, "x"] = new.loc[4] = np.nan
    scored = table("score", model, write(new[["y", "x"]].to_csv(index=False)), "--shares")
    density = dsk.load(model)
    assert list(scored) == ["x", "y", "score", "tail_probability", "blame", "blame_x", "blame_y"]
    np.testing.assert_array_equal(scored[["x", "y"]], new)
    assert scored.loc[4].isna().all()
    scored, new = scored.drop(4), new.drop(4)
    np.testing.assert_allclose(scored["score"], density.anomaly_score(new))
    np.testing.assert_allclose(scored["tail_probability"], density.tail_probability(new))
    np.testing.assert_allclose(scored[["blame_x", "blame_y"]], density.blame(new))
    assert list(scored["blame"]) == list(np.array(["x", "y"])[density.blame(new).argmax(axis=1)])


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_top_gives_the_strangest_whole_rows_in_order(model, suffix):
    # Rounded, so that many rows tie, and long enough to come in several chunks.
    new = normal_frame(150_000, seed=1).round().assign(note=lambda f: "row, " + f.index.astype(str))
    paths = [f"{i}.{suffix}" for i in range(2)]
    for path, part in zip(paths, (new[:100_000], new[100_000:]), strict=True):
        getattr(part, f"to_{suffix}")(path, index=False)
    scores = dsk.load(model).anomaly_score(new)
    order = np.argsort(-scores, kind="stable")[:300]
    top = table("score", model, *paths, "--top", 300)
    assert list(top) == ["x", "y", "note", "score", "tail_probability", "blame"]
    assert list(top["note"]) == list(new["note"][order])
    np.testing.assert_allclose(top["score"], scores[order])


def test_top_keeps_types_and_gives_way_to_the_table_s_names(model):
    when = pd.to_datetime(["2020-01-01", "2021-01-01", "2022-01-01"])
    pd.DataFrame({"x": [0, 9, 3], "y": 0, "score": when}).to_parquet("new.parquet")
    run("score", model, "new.parquet", "--top", "1e9", "-o", "top.parquet")
    top = pd.read_parquet("top.parquet")
    assert list(top["score"]) == list(when[[1, 2, 0]])
    assert len(set(top)) == 6


def test_a_pipe_without_a_header_as_json(model):
    output, _ = run("score", model, "-", "--top", 1, "--json", stdin=b"0,0\n0.5,-40\n1,1\n")
    record = json.loads(output)
    assert record["blame"] == "y"
    assert record["tail_probability"] < 1e-6


@pytest.mark.parametrize("options", [[], ["--top", 50]])
def test_unreadable_rows_are_reported(model, options):
    path = write("x,y\n" + "1,1\n" * 30 + "oops,2\n")
    output, message = run("score", model, path, *options)
    assert len(parse(output)) == 31
    assert "line 32" in message
    assert "line 32" in run("score", model, path, "--strict", *options, status=2)[1]


def test_top_passes_over_broken_lines_of_json(model):
    lines = b'{"x":\n{"x":1,"y":1}\n{"x":1,"y":8,"tags":[1]}\n{"x":4}\n{"x":0,"y":0}\n'
    output, message = run("score", model, "-", "--top", 2, "--json", stdin=lines)
    first, second = map(json.loads, output.splitlines())
    assert (first["tags"], first["blame"], second["x"]) == ([1], "y", 4)
    assert "1 unreadable row" in message


def test_refusals(model):
    assert 'no column "y"' in refusal("score", model, write("x,z\n1,2\n"))
    assert "the model has 2" in refusal("score", model, "old.csv", "-c", "x")
    assert "--top" in refusal("score", model, "old.csv", "--top", 0)
    assert "old.csv" in refusal("score", model, "old.csv", "-o", "old.csv")
