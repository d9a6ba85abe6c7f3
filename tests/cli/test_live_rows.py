"""A slow feed's rows are read as they come."""

import json
import signal
import subprocess
import time
from itertools import pairwise

import numpy as np
import pytest

PIPE = subprocess.PIPE
FEEDS = {
    "csv": ("Sensor log\r\nx,host,empty\r\n", "{},a,\r\n"),
    "json": ("", '{{"x":{},"host":"a"}}\n'),
    "zeek": (
        "#separator \\x09\n#open\t2024\n#fields\tx\thost\n#types\tdouble\tstring\n",
        "{}\ta\n",
    ),
}


@pytest.mark.parametrize(("top", "row"), FEEDS.values(), ids=FEEDS)
def test_an_alarm_does_not_wait_for_the_end(top, row):
    values = np.random.default_rng(0).normal(size=5000) + 50 * (np.arange(5000) >= 4500)
    text = (top + "".join(map(row.format, values))).encode()
    command = ["timeout", "20", "densketch", "watch", "-", "--window", "100", "--json"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        # The first bytes come one at a time, and the rest in pieces that end in mid-row.
        for start, end in pairwise([*range(150), *range(150, len(text), 4999), None]):
            process.stdin.write(text[start:end])
            time.sleep(0.003)
        events = map(json.loads, process.stdout)
        alarm = next(event for event in events if event["kind"] == "change")
        assert 4500 < alarm["row"] <= 4900
        assert alarm["columns"] == ["x"]
        process.send_signal(signal.SIGINT)
        process.wait(10)
        assert b"unreadable" not in process.stderr.read()
