"""The server of `watch --serve`, without a browser."""

import json
import os
import pty
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from program import refusal, write
from serving import WINDOW, Watch, greatest_gain


def metrics(watch):
    lines = watch.request("/metrics")[1].splitlines()
    declared = {line.split()[2] for line in lines if line.startswith("# TYPE")}
    samples = dict(line.split(" ") for line in lines if not line.startswith("#"))
    assert {re.fullmatch(r'(\w+)(\{kind="\w+"\})?', name)[1] for name in samples} == declared
    return {name.removeprefix("densketch_"): float(value) for name, value in samples.items()}


def test_metrics_follow_the_stream():
    with Watch("--json") as watch:
        assert metrics(watch)["rows_total"] == 0
        watch.feed(60)
        calm = metrics(watch)
        assert (calm["rows_total"], calm["armed"], calm["alarms_total"]) == (60 * WINDOW, 1, 0)
        assert calm["change_score"] < calm["change_threshold"]
        watch.feed(1, cluster=0.1)
        alarmed = metrics(watch)
        assert alarmed['events_total{kind="change"}'] == alarmed["alarm_open"] == 1
        assert alarmed["change_score"] > calm["change_threshold"]
        (listed,) = watch.json("/status")["events"]
        assert listed["row"] == json.loads(watch.process.stdout.readline())["row"]


def test_an_events_picture_has_the_gain_within_its_box():
    with Watch() as watch:
        watch.feed(60)
        watch.feed(1, cluster=0.1)
        scene = watch.json("/events/1")["scene"]
    assert greatest_gain(scene) == pytest.approx({"x": 2, "y": -2}, abs=0.3)


def test_a_long_window_is_thinned_fairly():
    row = np.arange(100_000)
    with Watch(window=len(row)) as watch:
        watch.send(np.c_[row % 2, row // 25_000])
        cycle, quarter = (each["curves"][0] for each in watch.json("/now")["scene"]["columns"])
    assert [stem["mass"] for stem in cycle["stems"]] == pytest.approx([0.5] * 2, abs=0.02)
    assert [stem["mass"] for stem in quarter["stems"]] == pytest.approx([0.25] * 4, abs=0.02)


def test_the_page_outlasts_a_file_for_a_person_at_a_terminal():
    ours, theirs = pty.openpty()
    command = ["densketch", "watch", write("x\n1\n2\n"), "--serve", "0"]
    with subprocess.Popen(command, stderr=theirs) as watch, open(ours) as messages:
        os.close(theirs)
        assert any("Ctrl-C" in line for line in messages)
        assert watch.poll() is None
        watch.send_signal(signal.SIGINT)
        assert watch.wait(20) == 0


def test_no_input_row_is_served():
    with Watch("--flag-below", "1e-4") as watch:
        watch.feed(60)
        watch.process.stdin.write("31.4159,-27.1828\n")
        watch.rows += 1
        rows = watch.feed(1)
        assert metrics(watch)['events_total{kind="anomaly"}'] >= 1
        served = watch.request("/status")[1] + watch.request("/now")[1]
    assert "31.41" not in served
    assert not any(f"{x:.6f}" in served and f"{y:.6f}" in served for x, y in rows[:100])


def test_it_is_read_only_and_for_known_hosts_on_the_loopback():
    with Watch("--allow-host", "watch.test") as watch:
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        listening = {s[1] for s in sockets if s[1].endswith(f":{watch.port:04X}") and s[3] == "0A"}
        assert listening == {f"0100007F:{watch.port:04X}"}
        for host in ("localhost", "LOCALHOST:1", "127.0.0.1:80", "[::1]:80", "watch.test:443"):
            assert watch.request("/metrics", Host=host)[0] == 200
        for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test", "192.0.2.1", ""):
            assert watch.request("/metrics", Host=host)[0] == 403
        for method in ("POST", "PUT", "DELETE"):
            assert watch.request("/", method)[0] == 405
        assert watch.request("/page.html")[0] == 404
        assert watch.json("/events/99") == {}
        assert "in use" in refusal("watch", "-", "--serve", watch.port)
    assert "HOST:PORT" in refusal("watch", "-", "--serve", "70000")
    assert "--serve" in refusal("watch", "-", "--allow-host", "watch.test")


def test_a_stalled_browser_holds_up_nothing_and_is_dropped():
    with Watch() as watch, socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", watch.port))
        stalled.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
        watch.feed(20)
        whole = len(watch.request("/")[1])
        time.sleep(7)
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        assert len(stalled.makefile("rb").read()) < whole
        watch.process.communicate(timeout=20)
        assert watch.process.returncode == 0
