"""Running the `densketch` on PATH."""

import io
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

SHARED_DATA = Path(__file__).parents[3] / "shared" / "data"


def shared(name):
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not at ../shared/data")
    return SHARED_DATA / name


def write(content, name="table.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def run(*arguments, stdin=b"", status=0):
    """Returns standard output and standard error, as text."""
    result = subprocess.run(["densketch", *map(str, arguments)], input=stdin, capture_output=True)
    assert result.returncode == status, result.stderr
    return result.stdout.decode(), result.stderr.decode()


def refusal(*arguments, stdin=b""):
    """The one line with which the program turns down bad usage or input."""
    _, message = run(*arguments, stdin=stdin, status=2)
    assert message.count("\n") == 1, message
    return message


def parse(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


def table(*arguments, stdin=b""):
    return parse(run(*arguments, stdin=stdin)[0])


def summary(*arguments, stdin=b""):
    return json.loads(run(*arguments, "--json", stdin=stdin)[0])


def assert_table(actual, expected):
    """Exactly these columns, in order, with exactly these numbers."""
    expected = pd.DataFrame(expected)
    assert list(actual) == list(expected)
    np.testing.assert_array_equal(actual.to_numpy(float), expected.to_numpy(float))


def normal_frame(rows, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(rows, 2)), columns=["x", "y"])


def seconds(times):
    return (pd.to_datetime(times, format="ISO8601") - pd.Timestamp(0)).dt.total_seconds()
