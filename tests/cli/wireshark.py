"""Captures as tshark reads them."""

import io
import shutil
import subprocess

import pandas as pd
import pytest
from captures import packed


def wireshark(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def merged(paths):
    """One file, since tshark takes long to start."""
    wireshark("mergecap", "-aw", "all.pcapng", *paths)
    return "all.pcapng"


def tshark(path):
    """The program's columns, from each packet's outermost headers."""
    command = ["tshark", "-nr", path, "-o", "ip.defragment:FALSE", "-o", "ipv6.defragment:FALSE"]
    # Or it would find the ports of the packet that an ICMP error quotes.
    command += ["--disable-protocol", "icmp", "--disable-protocol", "icmpv6"]
    nexts = [f"ipv6{part}.nxt" for part in ["", ".hopopts", ".routing", ".fraghdr", ".dstopts"]]
    fields = ["frame.time_epoch", "frame.len", "ip.proto", "ip.ttl", "ipv6.hlim", "tcp.flags"]
    fields += [*nexts, "ah.next_header"]
    fields += [f"{ip}.{end}" for ip in ["ip", "ipv6"] for end in ["src", "dst"]]
    fields += [f"{kind}.{end}port" for kind in ["tcp", "udp", "sctp"] for end in ["src", "dst"]]
    command += ["-Tfields", "-Eoccurrence=f", *(f"-e{field}" for field in fields)]
    seen = pd.read_csv(io.StringIO(wireshark(*command)), sep="\t", names=fields, dtype=object)

    def first(*names):
        return seen[list(names)].bfill(axis=1).iloc[:, 0]

    seen = seen.mask(seen.isin(["0", "43", "44", "51", "60"]) & seen.columns.str.contains("nx|ah"))
    columns = {
        "time": seen["frame.time_epoch"],
        "bytes": seen["frame.len"],
        "protocol": first("ip.proto", *nexts, "ah.next_header"),
        "ttl": first("ip.ttl", "ipv6.hlim"),
        "tcp_flags": seen["tcp.flags"].map(lambda text: int(text, 16), na_action="ignore"),
    }
    for end in ["src", "dst"]:
        addresses = columns[f"{end}_ip"] = first(f"ip.{end}", f"ipv6.{end}")
        columns[f"{end}_port"] = first(f"tcp.{end}port", f"udp.{end}port", f"sctp.{end}port")
        octets = addresses.map(packed, na_action="ignore")
        columns[f"{end}_host"] = octets.map(lambda b: int.from_bytes(b[-2:]), na_action="ignore")
        columns[f"{end}_net"] = octets.map(lambda b: int.from_bytes(b[:2]), na_action="ignore")
    return pd.DataFrame(columns)
