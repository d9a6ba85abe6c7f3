"""A `watch --serve` on a free port of the loopback, fed through a pipe."""

import http.client
import json
import re
import subprocess
import time

import numpy as np

WINDOW = 1000


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Watch:
    def __init__(self, *options, header="x,y", window=WINDOW):
        command = ["densketch", "watch", "-", "--window", window, "--silence", "1h", "--serve", 0]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([*map(str, command), *options], text=True, **pipes)
        self.url, port = re.search(r"(http://\S+:(\d+)/)", self.process.stderr.readline()).groups()
        self.port = int(port)
        self.process.stdin.write(header + "\n")
        self.random = np.random.default_rng(0)
        self.rows = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def feed(self, windows, cluster=0.0):
        """Normal rows, with a share of them in a tight cluster at (2, -2)."""
        rows = self.random.normal(size=(windows * WINDOW, 2))
        moved = self.random.random(len(rows)) < cluster
        rows[moved] = [2, -2] + 0.1 * rows[moved]
        return self.send(rows)

    def send(self, rows):
        """Waits until the watch has taken them."""
        self.process.stdin.write("".join(f"{x:.6f},{y:.6f}\n" for x, y in rows.tolist()))
        self.process.stdin.flush()
        self.rows += len(rows)
        eventually(lambda: self.json("/status")["rows"] == self.rows)
        return rows

    def request(self, path, method="GET", **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    def json(self, path):
        return json.loads(self.request(path)[1])


def greatest_gain(scene):
    """Where the first pair of a page's scene gained most. It must be within a finding's box."""
    pair = scene["pairs"][0]
    columns = [scene["columns"][pair[side]] for side in "yx"]
    cells = len(columns[0]["mapLabels"])
    place = {}
    for column, cell in zip(columns, divmod(np.argmax(pair["difference"]), cells), strict=True):
        assert all(
            low <= (cell + 0.5) / cells <= high for low, high in filter(None, column["sides"])
        )
        place[column["name"]] = float(column["mapLabels"][cell])
    assert any(side for column in columns for side in column["sides"])
    return place
