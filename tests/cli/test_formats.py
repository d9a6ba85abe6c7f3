"""Every format, from files and pipes, and back out."""

import contextlib
import gzip
import io
import json
import random
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from program import assert_table, normal_frame, parse, refusal, run, table, write

FRAME = normal_frame(70_000)
FRAME.iloc[::11, 0] = np.nan


def arrow_bytes(new_writer):
    sink = io.BytesIO()
    arrow = pa.table(FRAME)
    with new_writer(sink, arrow.schema) as writer:
        writer.write_table(arrow, max_chunksize=68_000)
    return sink.getvalue()


def csv_bytes():
    return FRAME.to_csv(index=False).encode()


def json_bytes():
    rows = zip(FRAME.x.tolist(), FRAME.y.tolist(), strict=True)
    return "".join(f'{{"x":{x},"y":{y}}}\n' for x, y in rows).replace("nan", "null").encode()


ENCODINGS = {
    "csv": csv_bytes,
    "gzip": lambda: b"".join(gzip.compress(part, 1) for part in csv_bytes().partition(b"7")),
    "zstd": lambda: pa.compress(csv_bytes(), "zstd", asbytes=True),
    "parquet": lambda: FRAME.to_parquet(row_group_size=30_000),
    "parquet in gzip": lambda: gzip.compress(FRAME.to_parquet(), 1),
    "arrow file": lambda: arrow_bytes(pa.ipc.new_file),
    "arrow stream": lambda: arrow_bytes(pa.ipc.new_stream),
    "json lines": json_bytes,
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_files_and_pipes_give_the_same_table_and_sketch(name):
    content = ENCODINGS[name]()
    assert_table(table("convert", write(content, "data"), "-c", "y,x"), FRAME[["y", "x"]])
    run("fit", "data", "-o", "file.dsk", "--threads", 1)
    run("fit", "-", "-o", "pipe.dsk", stdin=content)
    grids = [table("pdf", model, "--grid", 8).pdf for model in ["file.dsk", "pipe.dsk"]]
    np.testing.assert_allclose(*grids, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("name", [name for name in ENCODINGS if name not in ("csv", "json lines")])
def test_truncated_files_are_refused(name):
    content = ENCODINGS[name]()
    assert "data: " in refusal("fit", write(content[: len(content) // 2], "data"))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["f8", "f4", "f2", "i8", "u1"])
def test_npy(order, dtype):
    array = np.asarray(np.random.default_rng(0).uniform(0, 99, (70_000, 3)), dtype, order)
    np.save("a.npy", array)
    result = table("convert", "-", "-c", "3,1", stdin=Path("a.npy").read_bytes())
    assert_table(result, {"column3": array[:, 2], "column1": array[:, 0]})


@pytest.mark.parametrize("array", [np.zeros((2, 2, 2)), np.array(["a"]), np.zeros(2, "f8,f8")])
def test_npy_that_is_no_table(array):
    np.save("a.npy", array)
    assert "a.npy: " in refusal("fit", "a.npy")


def test_parquet_types():
    columns = {
        "nested": pa.array([{"a": 1, "b": 2}] * 2),
        "small": pa.array([1, None], pa.int8()),
        "money": pa.array([Decimal("12.25"), Decimal("-0.50")]),
        "wait": pa.array([1500, 250], pa.duration("ms")),
        "nothing": pa.array([None, None], pa.float64()),
        "flag": [True, False],
        "code": pa.array(["007", "12"]).dictionary_encode(),
        "when": pa.array([86_400_500, None], pa.timestamp("ms")),
    }
    pq.write_table(pa.table(columns), "a.parquet")
    expected = {"small": [1, np.nan], "money": [12.25, -0.5], "wait": [1.5, 0.25]}
    assert_table(table("convert", "a.parquet"), expected)
    output, _ = run("convert", "a.parquet", "-c", "flag,code,when")
    assert output == "flag,code,when\n1,7,1970-01-02 00:00:00.500000\n0,12,\n"
    assert "struct" in refusal("convert", "a.parquet", "-c", "nested")


def test_json_lines_with_gaps_and_faults():
    lines = ['{"x":1,"s":"a","o":{"k":[1]}}', "", '{"y":2,"x":"NA","s":3.5e}', '{"y":2,"x":"3"}']
    output, notes = run("convert", write("\n".join([*lines, "null", "{} null", "{}"]), "a.jsonl"))
    assert_table(parse(output), {"x": [1, 3, np.nan], "y": [np.nan, 2, np.nan]})
    assert "3 unreadable rows, the first at line 3" in notes
    assert "JSON Lines" in refusal("convert", write('[\n{"x":1},\n{"x":2},\n]', "a.json"))


def test_json_lines_with_comments():
    write('# exported today\n\n// by hand\n{"x":1}\n # more\n{"x":2}\n{"x":true}\n', "a.jsonl")
    output, notes = run("convert", "a.jsonl")
    assert output == "x\n1\n2\n"
    assert "1 unreadable row at line 7" in notes


def test_json_lines_are_judged_as_python_judges_them():
    rng = random.Random(0)
    pieces = [*'{}[],:" -.e1', '"k":', '"a"', "null", "true", "NaN", "25", "[]", "{}", '\\"']
    good = ['{"k":[1,{"k":"a"},[]],"a":{}}', "[-1.5e+1,null]", '"a\\"]"', "-Infinity", "25"]
    lines, expected = [], []
    for row in range(3000):
        value = rng.choice(good)
        if row % 2:
            at = rng.randrange(len(value))
            value = value[:at] + rng.choice(pieces) + value[at + rng.randrange(2) :]
        lines.append(f'{{"v": {value} , "x":{row}}}')
        with contextlib.suppress(ValueError):
            expected.append(json.loads(lines[-1])["x"])
    assert table("convert", write("\n".join(lines)), "-c", "x").x.tolist() == expected


@pytest.mark.parametrize("suffix", ["gz", "zst"])
def test_compressed_output_of_several_parts(suffix):
    plain, _ = run("simulate", "normal2", "-n", 150_000)
    run("simulate", "normal2", "-n", 150_000, "-o", f"a.csv.{suffix}")
    assert pa.input_stream(f"a.csv.{suffix}").read().decode() == plain
    assert run("convert", f"a.csv.{suffix}")[0] == plain


def test_json_keys():
    deep = "[" * 100_000 + "]" * 100_000
    write(f'{{"deep":{deep},"o":{{"k":1}},"s":"\\":1","\\u00b5": 1}}\n{{"µ":2}}\n', "a.jsonl")
    assert_table(table("convert", "a.jsonl", "--strict"), {"µ": [1, 2]})
    write("".join(f'{{"k{i}":1}}\n' for i in range(50_000)), "a.jsonl")
    assert "16,384 columns" in refusal("convert", "a.jsonl")


@pytest.mark.parametrize("pipe", [False, True])
@pytest.mark.parametrize("name", ["csv", "gzip", "parquet", "json lines"])
def test_column_whose_values_come_late(name, pipe):
    rows = 500_000
    frame = pd.DataFrame({"x": np.arange(rows), "never": np.nan, "late": np.nan})
    frame.loc[rows - 1, "late"] = 7.5
    text = "x,never,late\n" + "".join(f"{i:08},,\n" for i in range(rows - 1)) + f"{rows - 1},,7.5\n"
    content = {
        "csv": text.encode,
        "gzip": lambda: gzip.compress(text.encode(), 1),
        "parquet": frame.to_parquet,
        "json lines": lambda: (
            "".join(f'{{"x":{i}}}\n' for i in range(rows - 1)) + f'{{"x":{rows - 1},"late":7.5}}'
        ).encode(),
    }[name]()
    run("convert", "-" if pipe else write(content), "-o", "out.parquet", stdin=content * pipe)
    assert_table(pd.read_parquet("out.parquet"), frame[["x", "late"]])


def test_several_files_are_matched_by_name():
    write("x,y,late\n1,2,\n", "a.csv")
    write("LATE;other;Y;X\n5;z;4;3,5\n", "b.csv")
    write("x,y,late\n", "none.csv")
    pd.DataFrame({"y": [7], "late": [8], "x": [6]}).to_parquet("c.parquet")
    expected = {"x": [1, 3.5, 6], "y": [2, 4, 7], "late": [np.nan, 5, 8]}
    assert_table(table("convert", "a.csv", "b.csv", "none.csv", "c.parquet"), expected)
    assert 'd.csv: no column "y"' in refusal("fit", "a.csv", write("x,z\n1,2\n", "d.csv"))


READERS = {
    "a.csv.gz": lambda name: parse(gzip.decompress(Path(name).read_bytes()).decode()),
    "a.csv.zst": lambda name: parse(pa.input_stream(name).read().decode()),
    "a.TSV": lambda name: pd.read_csv(name, sep="\t", float_precision="round_trip"),
    "a.jsonl": lambda name: pd.read_json(name, lines=True, precise_float=True),
    "a.parquet": pd.read_parquet,
    "a.arrow": lambda name: pa.ipc.open_file(name).read_pandas(),
}


@pytest.mark.parametrize("name", READERS)
def test_output_takes_the_format_of_its_extension(name):
    run("convert", write(FRAME.to_parquet(), "data"), "-o", name)
    assert_table(READERS[name](name), FRAME)
