"""The rows that `sample` writes are the rows that it read."""

import csv
import datetime as dt
import io
import json
import random
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from program import assert_table, parse, refusal, run, summary, table, write

ROWS = [
    ["note", "code", "price", "id", "time"],
    ['say "hi", twice', "007", "1.50", "9223372036854775807", "2024-01-31T13:05:09+01:00"],
    ["two\nlines\r\n", "010", "NA", "1234567890123456789", "31.01.2024"],
    ["=1+1", "", "-2e3", "-5", " padded  "],
    ["# 1, and no comment", "7", "", "0", "é;ü"],
]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def everything(*arguments):
    return run("sample", *arguments, "-n", 10_000)[0]


def cells(text, **dialect):
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("delimiter", [",", "\t", "|", " "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cells_are_unchanged(delimiter, line_end):
    text = delimited(ROWS, delimiter=delimiter, lineterminator=line_end, quoting=csv.QUOTE_ALL)
    assert cells(everything(write(text), "--verbatim")) == ROWS


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_plain_lines_are_unchanged(line_end):
    lines = [",x,code", "0,1.50,007", "1,,a@", "2,1e3,b c"]
    assert everything(write(line_end.join(lines) + line_end)).splitlines() == lines


@pytest.mark.parametrize("letters", ['ab,"', 'ab,"\n'])
def test_quotes_across_many_blocks(letters):
    rng = random.Random(0)
    rows = [[str(row), "".join(rng.choices(letters, k=30)), "z"] for row in range(30_000)]
    text = delimited([["row", "text", "end"], *rows])
    chosen = cells(run("sample", write(text), "-n", 30_000)[0])
    assert chosen[1:] == rows


def test_a_quote_in_mid_cell_hides_no_delimiter():
    out, told = run("sample", write('x,size\n1,a\n2,b\n3,5" by, 6"\n4,"c,d"\n'), "-n", 9)
    assert cells(out)[1:] == [["1", "a"], ["2", "b"], ["4", "c,d"]]
    assert "3 fields instead of 2" in told


def test_formulas_stay_text_and_nothing_else_changes():
    formulas = ["=1+1", "@SUM(A1)", "-2+3+cmd|' /C calc'!A0", "+44 20 7946", "\t=A1"]
    harmless = ["-5", "+1.5e3", "-1,234.5", "-inf", "-", "->", "a=b", "'quoted'", "'-5", "👩‍🔬"]
    write(delimited([["x", "text"], *enumerate([*formulas, *harmless, "\x1b[2J\x9b"])]))
    out, told = run("sample", "table.csv", "-n", 99)
    expected = [*("'" + text for text in formulas), *harmless, "\\x1b[2J\\x9b"]
    assert [text for _, text in cells(out)[1:]] == expected
    assert "6 cells" in told
    # Read back, they are the cells that they were.
    assert everything(write(out, "out.csv")) == everything("out.csv", "--verbatim") == out
    texts = [row["text"] for row in objects(everything("out.csv", "--json"))]
    assert texts[:-1] == formulas + harmless
    groups = summary("fit", "out.csv", "-c", "x", "--by", "text")["groups"]
    assert "=1+1" in [group["value"] for group in groups]


def test_other_encodings_pass_through():
    run("sample", write(b"x,city\n1,K\xf6ln\n"), "-n", 1, "-o", "out.csv")
    assert Path("out.csv").read_bytes() == b"x,city\n1,K\xf6ln\n"


def test_one_column_keeps_its_missing_rows():
    assert cells(everything(write("x\n1\n\n3\n"))) == [["x"], ["1"], [""], ["3"]]


def test_decimal_commas_become_points():
    text = "site;flow;code;\nA, north;1.200,50;007;\nB;-0,5;123 456;\nC;2.000;1;\n"
    out = everything(write(text))
    assert out == 'site,flow,code\n"A, north",1200.50,007\nB,-0.5,123 456\nC,2000,1\n'
    assert parse(out)["flow"].tolist() == [1200.5, -0.5, 2000]
    assert_table(table("convert", write(out), "-c", "flow"), {"flow": [1200.5, -0.5, 2000]})
    assert "--decimal" in refusal("sample", write("a;b\n1;1.234\n"), "-n", 1, "-c", "a")


def test_cells_get_types_that_do_them_no_harm():
    everything(write(delimited(ROWS)), "-o", "out.parquet")
    note, _, _, ids, time = zip(*ROWS[1:], strict=True)
    expected = {
        "note": note,
        "code": ["007", "010", None, "7"],
        "price": [1.5, None, -2000.0, None],
        "id": list(map(int, ids)),
        "time": time,
    }
    assert pq.read_table("out.parquet").equals(pa.table(expected))
    assert objects(everything("table.csv", "--json")) == pa.table(expected).to_pylist()


def write_arrow(rows, name):
    with pa.ipc.new_file(name, rows.schema) as file:
        file.write_table(rows, max_chunksize=4)


def read_arrow(name):
    return pa.ipc.open_file(name).read_all()


def typed_table():
    moment = dt.datetime(2024, 1, 31, 13, 5, 9, 7, dt.UTC)
    columns = {
        "x": pa.array([0.5, None, 2], pa.float32()),
        "id": [2**63 - 1, None, -(2**53) - 1],
        "hash": pa.array([2**64 - 1, 0, 1], pa.uint64()),
        "text": ["007", "", None],
        "view": pa.array(["longer than twelve bytes", "a", None], pa.string_view()),
        "level": pa.DictionaryArray.from_arrays([1, 0, 1], ["low", "high"], ordered=True),
        "flag": [True, None, False],
        "items": [[1, 2], [], None],
        "place": [{"name": "a", "at": [1.5]}, None, {"name": None, "at": []}],
        "money": [Decimal("1.50"), Decimal("-0.10"), None],
        "time": pa.array([moment, None, moment], pa.timestamp("ns", "Europe/Paris")),
    }
    return pa.table(columns)


@pytest.mark.parametrize("source", ["in.parquet", "in.arrow"])
def test_types_survive(source):
    rows = pa.concat_tables([typed_table()] * 5)
    pq.write_table(rows, "in.parquet", row_group_size=4)
    write_arrow(rows, "in.arrow")
    for name, read in (("out.parquet", pq.read_table), ("out.arrow", read_arrow)):
        everything(source, "-o", name)
        assert read(name).schema.equals(rows.schema)
        assert read(name).to_pylist() == rows.to_pylist()


def test_categories_as_polars_keeps_them():
    names = pa.array(["low", "high"], pa.string_view())
    write_arrow(pa.table({"level": pa.DictionaryArray.from_arrays([1, 0], names)}), "in.arrow")
    everything("in.arrow", "-o", "out.parquet")
    assert pq.read_table("out.parquet")["level"].to_pylist() == ["high", "low"]


def test_values_that_text_has_no_form_for():
    columns = {"x": [2.0], "bytes": [b"\xff\0"], "wait": pa.array([1500], pa.duration("ms"))}
    pq.write_table(pa.table(columns), "in.parquet")
    assert everything("in.parquet") == "x,bytes,wait\n2.0,FF00,1.500\n"


def test_typed_values_as_text():
    rows = typed_table()
    pq.write_table(rows, "in.parquet")
    written = pd.read_csv(io.StringIO(everything("in.parquet")), dtype=str).iloc[0]
    assert written[["id", "text", "money"]].tolist() == [str(2**63 - 1), "007", "1.50"]
    assert pd.Timestamp(written["time"]) == rows["time"][0].as_py()

    rows = rows.drop_columns(["money", "time"])
    pq.write_table(rows, "in.parquet")
    assert objects(everything("in.parquet", "--json")) == rows.to_pylist()


def test_json_lines_keep_their_values():
    rows = [
        {"x": 1.5, "id": 2**63 - 1, "text": 'a "b",\né}', "flag": True, "more": {"k": [1, "]"]}},
        {"x": True, "id": -1, "text": "007", "flag": False},
        {"x": None, "text": "", "late": "here"},
    ]
    lines = [json.dumps(row) for row in rows]
    write("\n".join([lines[0], "{broken", *lines[1:]]), "in.jsonl")
    blank = dict.fromkeys(["x", "id", "text", "flag", "more", "late"])
    assert objects(everything("in.jsonl", "--json")) == [blank | row for row in rows]
    everything("in.jsonl", "-o", "out.parquet")
    expected = pa.table({key: [row.get(key) for row in rows] for key in ("id", "text", "flag")})
    assert pq.read_table("out.parquet", columns=expected.column_names).equals(expected)


def test_files_keep_the_columns_that_others_lack():
    pq.write_table(pa.table({"b": ["q"], "X": [2**60 + 1]}), "second.parquet")
    out = everything(write("x,a\n1,p\n"), "second.parquet")
    assert out == f"x,a,b\n1,p,\n{2**60 + 1},,q\n"
