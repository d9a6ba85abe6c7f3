"""Faults are reported, limits are kept, and nothing is destroyed."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from program import parse, refusal, run, summary, table, write

GOOD = "x,y\n1,2\n3,4\n5,7\n"


@pytest.mark.parametrize("row", ["1,oops", "1", "1,2,3", "1,2.5kg", "1,--2", "1,1e999"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_unreadable_rows_are_counted_and_located(row, ending):
    lines = ["Title", "x,y", *["1.5,2.5"] * 90_000, "", "# note", "1,2", row, "1,2", row, "1,2"]
    write(ending.join(lines))
    output, notes = run("fit", "table.csv", "--json")
    assert (json.loads(output)["rows"], json.loads(output)["skipped_rows"]) == (90_003, 2)
    assert "skipped 2 unreadable rows, the first at line 90006: " in notes
    assert "table.csv: line 90006: " in refusal("fit", "table.csv", "--strict")


def test_lines_are_counted_within_quotes():
    write('x,note\n1,"a\nb"\n2,c\noops,d\n3,e\n')
    assert 'line 5: "oops" in column "x"' in refusal("convert", "table.csv", "--strict")


def test_column_of_mixed_text_is_used_only_on_request():
    write("x,ticket\n" + "1,17\n2,18\n3,A/5\n" * 10)
    assert list(table("convert", "table.csv")) == ["x"]
    assert len(table("convert", "table.csv", "-c", "ticket")) == 20


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", [], "table.csv: is empty"),
        ("\n\n", [], "has no rows"),
        ("x,y\n", [], "has no rows"),
        ("x,y\n", ["-c", "x"], "has no rows"),
        ("x,y\nNA,1\n", ["-c", "x,y"], 'column "x" has no usable values'),
        ("a,b\nc,d\n", [], "no column of numbers"),
        ("x,y\n1,red\n2,blue\n", ["-c", "y"], 'column "y" holds text, such as "red"'),
        ("x\n" + "1.5\n" * 70_000 + "3 kg\n" * 80_000, [], '"3 kg" in column "x"'),
        ("x,y\n" + "1,2\n" * 200 + "1;2\n" * 300, [], "most rows cannot be read"),
        ('x,y\n1,a\n2,"b\n3,c\n', [], "line 3: a quote is never closed"),
        (GOOD + "1," + "2" * 3_000_000 + "\n", [], "line 5: a row is longer than the limit"),
        ("," * 5_000_000, [], "line 1 is longer than the limit of 2 MiB"),
        ("1," * 20_000 + "1\n", [], "more than the limit of 16,384 columns"),
        ("1," * 300 + "1\n", [], "256"),
        (GOOD.encode("utf-16"), [], "UTF-8"),
        (GOOD, ["-c", "x,X"], "twice"),
        (GOOD, ["--bounds", "0:1"], "needs a column"),
        (GOOD, ["--bounds", "x=2:1"], "low to high"),
        (GOOD, ["--bounds", "z=0:1"], '"x", "y"'),
        (GOOD, ["--bounds", "x=8:"], "3 out of bounds"),
        (GOOD, ["--method", "best"], "--method: "),
        (GOOD, ["--threads", "-1"], "--threads: "),
        (GOOD, ["--colour"], "--colour"),
        ("x,w\n1,1\n2,-1\n", ["--weights", "w"], "weight of -1"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals_leave_the_output_alone(content, options, message):
    write("old", "model.dsk")
    assert message in refusal("fit", write(content), "-o", "model.dsk", *options)
    assert Path("model.dsk").read_text() == "old"
    assert sorted(os.listdir()) == ["model.dsk", "table.csv"]


@pytest.mark.parametrize("output", ["out.csv", "out.csv.gz", "out.parquet", "out.arrow"])
def test_failure_part_way_leaves_the_table_alone(output):
    write("x\n" + "1\n" * 400_000 + "oops\n")
    refusal("convert", "table.csv", "--strict", "-o", write("old", output))
    assert Path(output).read_text() == "old"
    assert len(os.listdir()) == 2


def test_bad_paths():
    write(GOOD)
    assert "absent.csv: no such file" in refusal("fit", "table.csv", "absent.csv")
    assert "directory" in refusal("fit", ".")
    assert "cannot write" in refusal("fit", "table.csv", "-o", "absent/model.dsk")
    assert ".parquet" in refusal("convert", "table.csv", "-o", "a.xlsx")
    assert 'did you mean "merge"' in refusal("merg")


@pytest.mark.parametrize("command", ["fit", "convert"])
def test_an_input_is_never_overwritten(command):
    os.symlink(write(GOOD), "link.csv")
    assert "also an input" in refusal(command, "table.csv", "-o", "link.csv")
    assert Path("table.csv").read_text() == GOOD


def test_damaged_models():
    run("fit", write(GOOD), "-o", "good.dsk")
    good = Path("good.dsk").read_bytes()
    for content in [b"", GOOD, good[:-9], good[:60] + bytes([good[60] ^ 1]) + good[61:]]:
        write(content, "bad.dsk")
        assert "bad.dsk: " in refusal("info", "bad.dsk")
        assert "bad.dsk: " in refusal("merge", "good.dsk", "bad.dsk", "-o", "merged.dsk")


def test_names_stay_text():
    write(b'=cmd(),"a,""b""",\x1b[31mred,\xb5g\n1,2,3,4\n2,4,5,7\n')
    output, _ = run("convert", "table.csv")
    assert list(parse(output)) == ["'=cmd()", 'a,"b"', "\\x1b[31mred", "\\xb5g"]
    assert "\x1b" not in "".join(run("fit", "table.csv", "-o", "model.dsk"))
    assert "\x1b" not in refusal("fit", "table.csv", "-c", "unknown")
    names = ["=cmd()", 'a,"b"', "\x1b[31mred", "\ufffdg"]
    assert [column["name"] for column in summary("info", "model.dsk")["columns"]] == names
    assert list(json.loads(run("convert", "table.csv", "--json")[0].splitlines()[0])) == names
    # The names as written still find their columns.
    assert len(table("pdf", "model.dsk", "-", stdin=output.encode())) == 2


def shell(script):
    return subprocess.run(["bash", "-o", "pipefail", "-c", script], capture_output=True, text=True)


def test_closed_pipe_ends_quietly():
    result = shell("densketch simulate normal -n 1e12 | head -n 1")
    assert (result.returncode, result.stdout, result.stderr) == (0, "x\n", "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("ending", ["> /dev/full", "-o /dev/full", "| densketch fit - > /dev/full"])
def test_full_disk_is_an_error(ending):
    result = shell(f"densketch simulate normal -n 9 {ending}")
    assert result.returncode == 2
    assert "No space left" in result.stderr


def peak_megabytes(script):
    """A child starts with its parent's peak, so a small process in between does the measuring."""
    measure = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1], shell=True, check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output(["python", "-c", measure, script])) / 1e3


def test_memory_is_bounded():
    assert peak_megabytes("densketch simulate normal2 -n 8e6 | densketch fit -") < 200
    assert peak_megabytes("densketch simulate normal2 -n 8e6 | densketch sample - -n 1000") < 200
    values = np.random.default_rng(0).random(15_000_000)
    columns = pa.table({"x": values, "y": values})
    pq.write_table(columns, "a.parquet", len(values), use_dictionary=False, compression="none")
    assert peak_megabytes("densketch fit a.parquet") < 200
    assert peak_megabytes("densketch sample a.parquet -n 1000") < 200
    os.remove("a.parquet")
