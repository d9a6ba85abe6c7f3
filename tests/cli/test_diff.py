import json

import numpy as np
import pytest
from program import normal_frame, refusal, run, shared, write


@pytest.fixture(autouse=True)
def tables(in_empty_folder):
    for name, seed in ("before", 0), ("same", 1), ("after", 2):
        frame = normal_frame(5000, seed).assign(status="ok")
        if name == "after":
            frame.loc[:499, ["y", "status"]] = -200, "bad\x1b[31m"
        frame.to_csv(f"{name}.csv", index=False)
        frame[["x", "y"]].to_csv(f"{name}.txt", index=False, header=False)


def verdict(*arguments, status):
    return json.loads(run("diff", *arguments, "--json", status=status)[0])


def test_the_status_and_the_words_say_whether_and_where():
    assert run("diff", "before.csv", "same.csv")[0].startswith("no change")
    with open("after.csv", "rb") as after:
        text, _ = run("diff", "before.csv", "-", stdin=after.read(), status=1)
    assert "y = -200: 0% -> 10% of rows" in text and 'status = "bad' in text and "\x1b" not in text
    run("diff", "before.csv", "after.csv", "-c", "x")


def test_sketches_and_tables_mix():
    run("fit", "before.csv", "-o", "before.dsk")
    run("fit", "after.csv", "-c", "y,x", "--frozen", "-o", "after.model")
    for sides in ("before.dsk", "after.model"), ("before.dsk", "after.csv"):
        assert verdict(*sides, status=1)["changed"]
    assert verdict("before.csv", "after.model", status=1)["columns"] == ["y"]
    only_x = verdict("before.dsk", "after.model", "-c", "X", status=0)
    assert [each["column"] for each in only_x["distances"]] == ["x"]


def test_columns_without_names_go_by_position():
    found = verdict("before.txt", "after.txt", status=1)
    assert found["columns"] == [2] and found["findings"][0]["box"][0]["low"] == -200
    assert np.isclose(found["distance"], 0.1, atol=0.02)
    assert verdict("before.txt", "after.csv", "-c", "1,2", status=1)["columns"] == ["y"]


def test_refusals():
    assert "no column of the same name" in refusal("diff", "before.csv", write("a,b\n1,2\n"))
    assert "standard input" in refusal("diff", "-", "-")
    assert "absent.dsk" in refusal("diff", "before.csv", "absent.dsk")


@pytest.mark.parametrize("name", ["tables/nyc_taxis.csv", "streams/occupancy.txt"])
def test_a_frozen_sketch_does_not_differ_from_its_own_table(name):
    run("fit", shared(name), "--frozen", "-o", "frozen.dsk")
    assert run("diff", "frozen.dsk", shared(name))[0].startswith("no change")
