"""Packets and captures built byte by byte."""

import ipaddress
import struct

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


V4, V6 = ipv4(TCP, tcp()), ipv6(UDP, udp())
EXTENSIONS = bytes([60, 0, 1, 4, 0, 0, 0, 0, 51, 1, 1, 12, *bytes(12), TCP, 2, *bytes(14)])
IP_PACKETS = [
    V4,
    V6,
    ipv4(TCP, tcp(0, 65_535, flags=0x1C0), options=bytes([1] * 8)),
    ipv4(1, bytes([3, 3, *bytes(6)]) + V4),
    ipv4(132, udp()),
    ipv4(UDP, udp(), fragment=0x2000),
    ipv4(UDP, udp(), fragment=2),
    ipv4(UDP, b"") + bytes([9] * 20),
    ipv6(0, EXTENSIONS + tcp()),
    ipv6(44, struct.pack("!BxHI", UDP, 1, 5) + udp()),
    ipv6(44, struct.pack("!BxHI", UDP, 16, 5) + udp()),
    ipv6(59, b""),
]
LINKS = {
    1: [
        ethernet(0x0800, V4),
        ethernet(0x86DD, V6),
        ethernet(0x0806, bytes(28)),
        ethernet(0x88A8, bytes.fromhex("0001 8100 0002 86dd") + V6),
        ethernet(0x8847, bytes.fromhex("00010040 00020140") + V4),
        ethernet(0x8864, bytes.fromhex("1100 0001 002a 0021") + V4),
        ethernet(48, bytes.fromhex("aaaa03 000000 0800") + V4),
        bytes(5),
    ],
    0: [struct.pack("<I", 2) + V4, struct.pack(">I", 30) + V6, struct.pack("<I", 0x0800) + V4],
    101: IP_PACKETS,
    108: [struct.pack(">I", 2) + V4],
    113: [bytes.fromhex("0000 0001 0006") + bytes(8) + bytes.fromhex("8100 0001 0800") + V4],
    228: [V4],
    229: [V6],
    276: [bytes.fromhex("86dd 0000 00000001 0001 00 06") + bytes(8) + V6],
}
