"""Writes the inputs that the fuzzers start from, a folder for each, in the current folder."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "cli"))
from captures import LINKS, pcap, pcapng

TEXTS = [
    "x,y\n1,2.5\n3,NA\n-4e2,\n",
    'Sensor log\r\nsite;temp;flow\r\nA;20,5;1.200,5\r\n"B";n/a;980\r\n;;\r\nTotal;20,5;2\r\n',
    '"a" "b"\n"1"  2   3\n"2" 4 5\n',
    "#separator \\x09\n#fields\tts\tip\n1.5\t10.0.0.1\n2.5\tfe80::1\n#close\n",
    '# t|note\n2024-01-31T13:05:09.5+01:00|"a\n""b"\n1/31/2024 1:05 PM|c\n',
    "0,1,2\n" + "0.5,1.5,2.5\n" * 10,
    "clock\n20:20:33.49\n\n09:00\n",
]
JSON_LINES = '{"t":"2024-01-31","x":1,"ok":true}\n{"x":"2","n":{"a":[1]},"\\u00b5":null}\n'
QUERIES = [
    "1e6",
    "1.5h",
    "-1:2.5",
    "2024-01-31T13:05:09Z..31.12.2024",
    "09:00:17:30",
    "10.0.0.0/8",
    "2001:db8::/32",
    "x>1e6,ip=10.0.0.0/8,0<=x<5,time>2024-01-31",
    ">100",
]


def npy():
    np.save(file := io.BytesIO(), np.arange(6.0).reshape(3, 2))
    return file.getvalue()


def saved(*arguments):
    """The file that a command writes, when its path is the last argument."""
    path = Path("seed.dsk")
    path.unlink(missing_ok=True)
    subprocess.run(["densketch", *arguments, path], check=True, capture_output=True)
    return path.read_bytes()


def sketches():
    random = np.random.default_rng(0)
    for method, columns, rows in [
        ("wavelet", 1, 40),
        ("wavelet", 2, 40),
        ("wavelet", 1, 20_000),
        ("wavelet", 2, 20_000),
        ("copula", 3, 40),
        ("mixture", 2, 40),
        ("series", 1, 40),
    ]:
        values = random.normal(size=(rows, columns))
        values[:, 1:] = values[:, 1:].round()
        np.save("rows.npy", values)
        for options in [[], ["--frozen"], ["--half-life", "5000"], ["--window", "30"]]:
            yield saved("fit", "rows.npy", "--method", method, "--memory", "4MB", *options, "-o")


def write_hosts(rows):
    values = np.random.default_rng(0).normal(size=(rows, 2))
    lines = (f"{x:.3f},{y:.3f},{'abc'[i % 3]}\n" for i, (x, y) in enumerate(values))
    Path("hosts.csv").write_text("x,y,host\n" + "".join(lines))


def groups():
    write_hosts(90)
    for options in [[], ["--frozen"], ["--window", "30"]]:
        yield saved("fit", "hosts.csv", "-c", "x", "--by", "host", *options, "-o")


def watches():
    for rows in [70, 2020]:
        write_hosts(rows)
        for options in [["-c", "x"], ["--text", "host"], ["-c", "x,y", "--flag-below", "1e-3"]]:
            yield saved("watch", "hosts.csv", "--window", "50", *options, "--state")


captures = [pcapng("<"), pcapng(">"), *(pcap(packets, link) for link, packets in LINKS.items())]
seeds = {
    "sketch": sketches(),
    "groups": groups(),
    "watch": watches(),
    "packets": captures,
    "dialect": TEXTS,
    "table": [*TEXTS, JSON_LINES, npy(), pcapng()],
    "query": QUERIES,
}
for name, inputs in seeds.items():
    Path(name).mkdir(exist_ok=True)
    for i, seed in enumerate(inputs):
        Path(name, f"seed{i}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
