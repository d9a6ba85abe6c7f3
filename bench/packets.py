"""Whole processes on captures, beside `tshark -T fields` for the same fields."""

from __future__ import annotations

import shutil
import struct
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from timing import best_times

FIELDS = "frame.time_epoch frame.len ip.proto ip.ttl tcp.flags ip.src ip.dst"
FIELDS += " tcp.srcport tcp.dstport udp.srcport udp.dstport"
TSHARK = ["tshark", "-n", "-Tfields", *(f"-e{field}" for field in FIELDS.split())]
# tshark slows down as it goes, so a short run flatters it.
TSHARK_PACKETS = 100_000
COMMANDS = ["fit -c bytes,dst_port", "fit", "fit --flows", "sample -n 1000", "convert"]
COMMANDS += ["convert -o packets.parquet"]


def call(*command: object, folder: Path | None = None) -> None:
    quiet = subprocess.DEVNULL
    subprocess.run(list(map(str, command)), cwd=folder, check=True, stdout=quiet, stderr=quiet)


def add_payloads(path: Path) -> None:
    """Pads each packet to its size on the wire."""
    headers = path.read_bytes()
    with path.open("wb") as whole:
        whole.write(headers[:16] + struct.pack("<I", 65_535) + headers[20:24])
        at = 24
        while at < len(headers):
            time, kept, size = struct.unpack_from("<QII", headers, at)
            packet = headers[at + 16 : at + 16 + kept]
            whole.write(struct.pack("<QII", time, size, size) + packet.ljust(size, b"\0"))
            at += 16 + kept


def report(path: Path, kind: str, packets: int) -> None:
    peer = None
    if shutil.which("tshark"):
        (seconds,) = best_times(partial(call, *TSHARK, "-c", TSHARK_PACKETS, "-r", path))
        peer = TSHARK_PACKETS / seconds
    jobs = [
        partial(call, "densketch", *command.split(), path, folder=path.parent)
        for command in COMMANDS
    ]
    for command, seconds in zip(COMMANDS, best_times(*jobs, seconds=0.3), strict=True):
        rate = packets / seconds
        ratio = f"{rate / peer:.0f}x" if peer else "tshark is not installed"
        print(f"| {kind} | `{command}` | {rate / 1e6:.1f}M | {ratio} |")


def run() -> None:
    print("| capture | command | packets a second | over tshark |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scan.pcap"
        call("densketch", "simulate", "scan", "-n", 5_000_000, "-o", path)
        report(path, "headers", 5_000_000)
        call("densketch", "simulate", "scan", "-n", 3_000_000, "-o", path)
        add_payloads(path)
        report(path, "whole packets", 3_000_000)
