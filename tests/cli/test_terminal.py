"""Pictures in the terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import unicodedata

import numpy as np
import pandas as pd
import pytest
from program import normal_frame, refusal, run, shared

BLOCKS = " ▁▂▃▄▅▆▇█"


def fitted(frame):
    frame = pd.DataFrame(frame)
    frame.to_csv("table.csv", index=False)
    every_column = ",".join(str(j + 1) for j in range(frame.shape[1]))
    run("fit", "table.csv", "-c", every_column, "-o", "model.dsk")
    return "model.dsk"


def plot(frame, *options):
    return run("plot", fitted(frame), *options)[0]


def in_terminal(columns, **variables):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, columns, 0, 0))
    environment = {"PATH": os.environ["PATH"], "TERM": "xterm-256color", **variables}
    with subprocess.Popen(["densketch", "plot", "model.dsk"], stdout=theirs, env=environment):
        os.close(theirs)
        output = b""
        with pytest.raises(OSError):  # This is how a terminal says that its writer has gone.
            while True:
                output += os.read(ours, 1 << 16)
    os.close(ours)
    return output.decode()


def widest(text):
    lines = re.sub(r"\x1b\[[\d;]*m", "", text).splitlines()
    return max(sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines)


def ticks_of(text):
    """Each label on the line below the axis, and the place of its tick."""
    lines = text.splitlines()
    axis = next(i for i, line in enumerate(lines) if "┬" in line)
    places = [i for i, c in enumerate(lines[axis]) if c == "┬"]
    return dict(zip(re.sub(r"(?<=[a-z]) ", "_", lines[axis + 1]).split(), places, strict=True))


def test_the_labels_say_where_the_curve_is():
    text = plot({"x": np.random.default_rng(0).normal(50, 4, 50_000)})
    rows = [line.ljust(80) for line in text.splitlines()]
    heights = np.array([[max(BLOCKS.find(c), 0) for c in row] for row in rows]).sum(axis=0)
    ticks = ticks_of(text)
    x = np.polyval(np.polyfit(list(ticks.values()), list(map(float, ticks)), 1), np.arange(80))
    mean = np.average(x, weights=heights)
    assert mean == pytest.approx(50, abs=0.3)
    assert np.average((x - mean) ** 2, weights=heights) ** 0.5 == pytest.approx(4, abs=0.3)


def test_a_heat_map_in_a_pipe_is_plain_and_the_right_way_up():
    frame = normal_frame(20_000)
    text = plot({"x": frame.x, "y": frame.x + 0.3 * frame.y})
    assert "\x1b" not in text
    ridge = [line.index("▒") for line in text.splitlines()[:-1] if "▒" in line]
    assert len(ridge) > 5
    assert ridge == sorted(ridge, reverse=True)


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_a_picture_fills_the_terminal_and_names_stay_text(columns):
    names = ["\x1b[2J\x07bell", "幅" * 90, "c", "d", "e"][:columns]
    fitted(pd.DataFrame(np.random.default_rng(0).normal(size=(500, columns)), columns=names))
    for width in (40, 133):
        text = in_terminal(width, NO_COLOR="1")
        assert width - 3 <= widest(text) <= width
        assert "\x1b" not in text and "\x07" not in text
        assert r"\x1b[2J\x07bell" in text


def test_colour_suits_the_terminal():
    fitted(normal_frame(500))
    assert ";48;5;" in in_terminal(80)
    assert ";48;2;" in in_terminal(80, COLORTERM="truecolor")
    assert "\x1b" in in_terminal(80, NO_COLOR="")
    assert "\x1b" not in in_terminal(80, TERM="dumb")


@pytest.mark.parametrize(
    ("span", "label", "title"),
    [
        ("20s", r"09:00:\d\d", "t (2024-03-05, UTC)"),
        ("5h", r"\d\d:\d0", "t (2024-03-05, UTC)"),
        ("20D", r"Mar_\d\d?", "t (2024, UTC)"),
        ("400D", r"202[45]-\d\d", "t (2024 to 2025, UTC)"),
        ("9000D", r"20\d[05]", "t (2026 to 2048, UTC)"),
    ],
)
def test_times_are_labelled_as_times(span, label, title):
    shares = np.random.default_rng(0).uniform(0.1, 1, 2000)
    text = plot({"t": pd.Timestamp("2024-03-05 09:00") + pd.to_timedelta(span) * pd.Series(shares)})
    assert text.startswith(title)
    assert len(ticks_of(text)) >= 2
    assert all(re.fullmatch(label, each) for each in ticks_of(text))


def test_neighbouring_hosts_and_far_networks_are_all_told_apart():
    hosts = ["10.0.0.1", "10.0.0.2", "10.0.0.3", "192.168.7.9"]
    text = plot({"src": np.repeat(hosts, [1000, 2000, 3000, 4000])})
    assert set(hosts) | {"10%", "20%", "30%", "40%"} <= set(text.split())


def test_the_scale_can_be_chosen():
    frame = {"x": np.random.default_rng(0).lognormal(size=5000)}
    assert "log scale" in plot(frame)
    assert "log scale" not in plot(frame, "--scale", "linear")


def test_bad_usage_is_refused():
    model = fitted({"price": [1, 2, 3], "carat": [3, 1, 2]})
    assert 'did you mean "price"' in refusal("plot", model, "-c", "prize")
    assert ".html" in refusal("plot", model, "-o", "picture.png")
    assert "--smooth" in refusal("plot", model, "--smooth", "-1")
    assert "auto, linear, log" in refusal("plot", model, "--scale", "square")
    assert "nowhere" in refusal("plot", model, "-o", "nowhere/report.html")


def test_zero_tips_are_a_stem():
    run("fit", shared("tables/nyc_taxis.csv"), "-c", "tip_amount", "-o", "model.dsk")
    assert "36%" in run("plot", "model.dsk")[0]
