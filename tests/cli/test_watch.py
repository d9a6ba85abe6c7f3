import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from program import normal_frame, refusal, run, shared, write

import densketch as dsk


def lines(first, end, shift_from=10**9):
    """Rows of one endless table, after its header if they are the first."""
    frame = normal_frame(end)[first:]
    frame.loc[shift_from:, "y"] += 3
    return frame.to_csv(index=False, header=first == 0, float_format="%.6f").encode()


def events(*arguments, stdin=b""):
    return [
        json.loads(line) for line in run("watch", *arguments, "--json", stdin=stdin)[0].splitlines()
    ]


def brief(found):
    return [(event["kind"], event["row"]) for event in found]


@pytest.fixture
def start():
    started = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = ["densketch", "watch", *map(str, arguments), "--json"]
        started.append(subprocess.Popen(command, **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def feed(process, rows):
    process.stdin.write(rows)
    process.stdin.flush()


def saved_rows():
    return dsk.ChangeDetector.load("state").status()["rows"] if Path("state").exists() else 0


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("window", [1000, "1s"])
def test_a_port_scan_is_one_alarm_that_names_the_scanner(window):
    run("simulate", "scan", "-n", 200_000, "-o", "scan.pcap")
    change, _, end = events("scan.pcap", "--window", window)
    assert 120_000 < change["row"] < 124_000 and 'src_ip = "10.0.0.66"' in change["text"]
    assert end["kind"] == "end" and 140_000 < end["row"] < 146_000


def test_text_and_json_agree_with_python():
    write(lines(0, 5000, shift_from=4000))
    expected = dsk.ChangeDetector(100).update(np.loadtxt("table.csv", delimiter=",", skiprows=1))
    found = events("table.csv", "--window", 100)
    assert (
        brief(found) == [(e.kind, e.row) for e in expected] == [("change", 4100), ("settled", 4500)]
    )
    assert found[0]["columns"] == ["y"]
    assert run("watch", "table.csv", "--window", 100)[0].startswith(
        "row 4100  change (alarm 1): y "
    )
    assert "warm-up needs 27 windows more" in run("watch", "table.csv")[1]


def test_a_live_feed_gets_its_event_and_then_its_silence_while_the_pipe_is_open(start):
    process = start("-", "--window", 100, "--silence", "1s")
    feed(process, lines(0, 4100, shift_from=4000))
    assert brief(json.loads(process.stdout.readline()) for _ in "12") == [
        ("change", 4100),
        ("silence", 4100),
    ]
    feed(process, lines(4100, 4101))
    assert json.loads(process.stdout.readline())["kind"] == "end"


def test_references():
    write(lines(0, 4000), "good.csv")
    write(b"y,x\n" + lines(4000, 4100, shift_from=0), "bad.csv")
    run("fit", "good.csv", "-o", "good.dsk")
    run("watch", "good.csv", "--window", 100, "--state", "good.state")
    for reference in "good.csv", "good.state", "good.dsk":
        [event] = events("bad.csv", "--window", 100, "--reference", reference)
        assert (event["row"], event["columns"]) == (100, ["x"])
        assert event["provisional"] == (reference == "good.dsk")


@pytest.mark.parametrize("sent", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_pipe_resumes_with_no_second_warm_up(start, sent):
    process = start("-", "--window", 100, "--state", "state")
    feed(process, lines(0, 4050, shift_from=4000))
    if sent == signal.SIGKILL:
        wait_until(lambda: saved_rows() == 4050)
    else:
        feed(process, lines(4050, 4100, shift_from=4000))
        process.stdout.readline()
    process.send_signal(sent)
    assert process.wait() == (-sent if sent == signal.SIGKILL else 0)
    rest = b"x,y\n" + lines(saved_rows(), 4600, shift_from=4000)
    expected = [("change", 4100), ("settled", 4500)][sent != signal.SIGKILL :]
    assert brief(events("-", "--state", "state", stdin=rest)) == expected


def test_a_file_resumes_at_the_right_row_however_it_is_killed(start):
    x = np.random.default_rng(0).normal(size=(150_000, 2))
    x[:, 0] += 5 * (np.arange(len(x)) % 10_000 >= 8000)
    write("x,y\n" + "".join(f"{a:.6f},{b:.6f}\n" for a, b in x))
    arguments = "table.csv", "--window", 25, "--state", "state"
    expected, found = events(*arguments[:3]), []
    for delay in 0, 0.01, 0.03:
        process, reached = start(*arguments), saved_rows()
        wait_until(lambda: saved_rows() > reached or process.poll() is not None)  # noqa: B023
        time.sleep(delay)
        process.kill()
        told = [json.loads(line) for line in process.stdout.read().splitlines()]
        found += [event for event in told if event["row"] <= saved_rows()]
    assert found + events(*arguments) == expected and saved_rows() == len(x)


def test_a_file_that_grew_goes_on_and_another_file_starts_from_its_top():
    run("watch", write(lines(0, 50)), "--window", 100, "--state", "state")
    assert "resuming after 50 rows" in run("watch", write(lines(0, 700)), "--state", "state")[1]
    run("watch", write(b"x,y\n" + lines(700, 1000)), "--state", "state")
    assert saved_rows() == 1000


def test_a_full_disk_is_told_and_spares_the_last_checkpoint(start):
    run("watch", write(lines(0, 4000)), "--window", 100, "--state", "state")
    last = Path("state").read_bytes()
    process = start(
        "-",
        "--state",
        "state",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000,) * 2),
    )
    feed(process, b"x,y\n" + lines(4000, 4100, shift_from=0))
    assert b"state: cannot write" in process.stderr.readline()
    feed(process, lines(4100, 4500, shift_from=0))
    process.stdin.close()
    assert process.wait() == 2 and b"settled" in process.stdout.read()
    process.stdin = None
    assert Path("state").read_bytes() == last and len(list(Path().iterdir())) == 2


def test_refusals():
    table = write(lines(0, 300))
    run("watch", table, "--window", 100, "--state", "state")
    run("fit", table, "-o", "model.dsk")
    assert "windows of 100 rows" in refusal("watch", table, "--window", 50, "--state", "state")
    assert 'no column "y"' in refusal("watch", write("x,z\n1,2\n", "z.csv"), "--state", "state")
    assert "is a sketch" in refusal("watch", table, "--state", "model.dsk")
    assert "also an input" in refusal("watch", table, "--state", table)
    assert "cannot write" in refusal("watch", table, "--state", "absent/state")
    assert "--time" in refusal("watch", table, "--window", "1s")
    write(Path("state").read_bytes()[:-9], "state")
    assert "truncated" in refusal("watch", table, "--state", "state")


def test_the_floods_of_kdd():
    found = events(shared("streams/kddcup.data_10_percent.gz"), "-c", "5,6,23,24,25,33")
    rows = np.array([event["row"] for event in found if event["kind"] == "change"])
    assert len(rows) < 25
    for start in 53_583, 149_857:
        assert np.any((start < rows) & (rows < start + 10_000))
