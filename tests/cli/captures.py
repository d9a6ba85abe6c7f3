"""Packets and captures built byte by byte, and tshark's reading of them."""

import io
import ipaddress
import shutil
import struct
import subprocess

import pandas as pd
import pytest

START = 1_700_000_000
TCP, UDP = 6, 17


def tcp(source=1234, destination=80, flags=0x12):
    return struct.pack("!HH8xHH4x", source, destination, 0x5000 | flags, 1000)


def udp(source=5000, destination=6000, size=8):
    return struct.pack("!HHH2x", source, destination, 8 + size) + bytes(size)


def packed(*addresses):
    return b"".join(ipaddress.ip_address(address).packed for address in addresses)


def ipv4(protocol, body, ends=("10.1.2.3", "192.0.2.200"), options=b"", fragment=0):
    header = 20 + len(options)
    fields = (0x40 + header // 4, header + len(body), 7, fragment, 61, protocol)
    return struct.pack("!BxHHHBB2x", *fields) + packed(*ends) + options + body


def ipv6(protocol, body, ends=("2001:db8:1::a:b", "fe80::2")):
    return struct.pack("!IHBB", 6 << 28, len(body), protocol, 250) + packed(*ends) + body


def ethernet(kind, body):
    return bytes(12) + struct.pack("!H", kind) + body


def pcap(packets, link=101, order="<", nanoseconds=False, times=None, longest=65_535):
    magic, ticks = (0xA1B23C4D, 10**9) if nanoseconds else (0xA1B2C3D4, 10**6)
    parts = [struct.pack(order + "IHH8xII", magic, 2, 4, longest, link)]
    for i, packet in enumerate(packets):
        time = divmod(round((times[i] if times else i / 8) * ticks) + START * ticks, ticks)
        kept = packet[:longest]
        parts.append(struct.pack(order + "4I", *time, len(kept), len(packet)) + kept)
    return b"".join(parts)


def block(order, kind, layout, *fields, tail=b""):
    body = struct.pack(order + layout, *fields) + tail + bytes(-len(tail) % 4)
    size = struct.pack(order + "I", len(body) + 12)
    return struct.pack(order + "I", kind) + size + body + size


def pcapng(order="<"):
    """Two interfaces, with different link types and clocks, and each kind of packet block."""
    raw, framed = ipv6(UDP, udp(size=3)), ethernet(0x0800, ipv4(TCP, tcp()))
    clock = struct.pack(order + "HHB3xHHq4x", 9, 1, 0x80 + 10, 14, 8, START)
    ticks = divmod(START * 10**6 + 250_001, 2**32)
    return b"".join(
        [
            block(order, 0x0A0D0D0A, "IHHq", 0x1A2B3C4D, 1, 0, -1),
            block(order, 1, "H2xI", 1, 0),
            block(order, 6, "5I", 0, *ticks, len(framed), len(framed) + 100, tail=framed),
            block(order, 4, "4x"),
            block(order, 1, "H2xI", 101, 0, tail=clock),
            block(order, 6, "5I", 1, 0, 1536, len(raw), len(raw), tail=raw),
            block(order, 2, "H2x4I", 1, 0, 2048, len(raw), len(raw), tail=raw),
            block(order, 3, "I", len(framed), tail=framed),
        ]
    )


def seconds(times):
    return (pd.to_datetime(times, format="ISO8601") - pd.Timestamp(0)).dt.total_seconds()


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
