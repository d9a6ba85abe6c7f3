"""Which rows `sample` chooses."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import normal_frame, parse, refusal, run, table, write

import densketch as dsk


def numbered(rows):
    """Text ids, which do not guide the choice, tell which rows were chosen."""
    return normal_frame(rows).assign(id=[f"r{row}" for row in range(rows)])


def rows_in(sample):
    return sample["id"].str[1:].astype(int).tolist()


@pytest.mark.parametrize("method", ["balanced", "uniform"])
def test_same_rows_as_python_from_any_source(method):
    frame = numbered(40_000)
    frame.loc[::7, "x"] = np.nan
    frame.to_csv("all.csv", index=False)
    frame.to_parquet("all.parquet", row_group_size=9000)
    frame[:15_000].to_csv("head.csv", index=False, quoting=1)
    frame[15_000:][["id", "y", "x"]].to_parquet("tail.parquet", index=False)
    expected = dsk.subsample(frame[["x", "y"]], 50, method, random_state=3).tolist()

    options = ("-n", 50, "--method", method, "--seed", 3)
    files = (["all.csv", "--threads", 1], ["all.parquet"], ["head.csv", "tail.parquet"])
    for source in (*files, ["-"]):
        sample = table("sample", *source, *options, stdin=Path("all.csv").read_bytes())
        assert rows_in(sample) == expected
        pd.testing.assert_frame_equal(sample, frame.iloc[expected].reset_index(drop=True))


def test_columns_guide_the_choice_and_all_are_written():
    frame = numbered(5000)
    sample = table("sample", write(frame.to_csv(index=False)), "-n", 30, "-c", "y", "--pool", 900)
    assert list(sample) == ["x", "y", "id"]
    assert rows_in(sample) == dsk.subsample(frame[["y"]], 30, pool=900).tolist()


@pytest.mark.parametrize("classes", [["cat", "dog", None], [1.0, 2.5, np.nan]])
@pytest.mark.parametrize("name", ["table.csv", "table.parquet", "table.jsonl"])
def test_each_class_gets_its_share(classes, name):
    frame = numbered(2000).round(6)
    labels = np.random.default_rng(1).permutation(np.repeat([0, 1, 2], [1400, 400, 200]))
    frame["kind"] = [classes[label] for label in labels]
    frame.to_csv("table.csv", index=False)
    frame.to_parquet("table.parquet")
    frame.to_json("table.jsonl", orient="records", lines=True)
    rows = rows_in(table("sample", name, "-n", 100, "-c", "x,y", "--label", "kind"))
    assert rows == dsk.subsample(frame[["x", "y"]], 100, labels=labels).tolist()
    np.testing.assert_allclose(np.bincount(labels[rows]), [70, 20, 10], atol=1)


def test_coreset_adds_weights_under_a_free_name():
    frame = numbered(3000).rename(columns={"y": "weight"})
    out, told = run("sample", write(frame.to_csv(index=False)), "-n", 40, "--method", "coreset")
    rows, weights = dsk.subsample(frame[["x", "weight"]], 40, "coreset")
    np.testing.assert_array_equal(parse(out)["weight"], frame["weight"][rows])
    np.testing.assert_array_equal(parse(out)["weight_"], weights)
    assert '"weight_"' in told


def test_an_unreadable_cell_is_missing_and_a_broken_row_is_skipped():
    frame = numbered(600)
    lines = frame.astype({"x": object}).assign(x=lambda f: f.x.mask(f.index % 9 == 0, "oops"))
    lines = lines.to_csv(index=False).splitlines()
    lines[100:100] = ["1,2", "1,2,3,4"]
    frame.loc[::9, "x"] = np.nan
    out, told = run("sample", write("\n".join(lines)), "-n", 100)
    assert rows_in(parse(out)) == dsk.subsample(frame[["x", "y"]], 100).tolist()
    assert "oops" in out
    assert "skipped 2 unreadable rows, the first at line 101" in told
    assert "line 101" in refusal("sample", "table.csv", "-n", 100, "--strict")


def test_a_table_of_text():
    frame = pd.DataFrame({"id": [f"r{row}" for row in range(500)], "word": "some"})
    sample = table("sample", write(frame.to_csv(index=False)), "-n", 20)
    assert list(sample) == ["id", "word"]
    assert rows_in(sample) == dsk.subsample(frame, 20).tolist()


@pytest.mark.parametrize("header", ["from,to,to", ",from,to"])
def test_no_row_of_text_passes_for_the_header(header):
    out, _ = run("sample", write(f"{header}\na,b,c\n\nd,e,f\n"), "-n", 5)
    assert out.splitlines()[1:] == ["a,b,c", "d,e,f"]


def test_emr_adds_its_components():
    frame = numbered(3000)
    options = ("-n", 40, "--method", "emr", "--mixtures", 2, "--components")
    sample = table("sample", write(frame.to_csv(index=False)), *options)
    expected = dsk.Sampler(40, "emr", mixtures=2).partial_fit(frame)
    assert rows_in(sample) == expected.indices().tolist()
    np.testing.assert_array_equal(sample[["pc1", "pc2"]], expected.components())


def test_a_wide_table():
    frame = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (400, 300))).add_prefix("v")
    sample = table("sample", write(frame.to_csv(index=False)), "-n", 25)
    np.testing.assert_array_equal(sample, frame.iloc[dsk.subsample(frame, 25)])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-n", 0], "a sample has 1 to"),
        (["-n", 2, "--pool", 1], "at least as large"),
        (["-n", 1, "--method", "best"], "balanced"),
        (["-n", 1, "--components"], "needs --method emr"),
        (["-n", 1, "--mixtures", 2], "needs --method emr"),
        (["-n", 1, "--label", "nmae"], 'did you mean "name"'),
        (["-n", 1, "-c", "name"], "holds text"),
        (["empty.csv", "-n", 1], 'no column "x"'),
    ],
)
def test_a_refusal_leaves_the_output_alone(options, cause):
    write("a,b\n", "empty.csv")
    write("before", "out.csv")
    assert cause in refusal("sample", write("x,name\n1,a\n2,b\n"), *options, "-o", "out.csv")
    assert Path("out.csv").read_text() == "before"
