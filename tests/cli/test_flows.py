"""Flows, against a grouping of the packets by brute force."""

import struct

import numpy as np
import pytest
from captures import START, TCP, UDP, ethernet, ipv4, ipv6, pcap, tcp, udp
from program import parse, run, seconds, shared, table, write

ENDS = ["src_ip", "src_port", "dst_ip", "dst_port", "protocol"]
COLUMNS = ["time", "duration", "src_ip", "dst_ip", "src_port", "dst_port", "packets", "bytes"]


def brute_force(packets, idle, active, two_way):
    packets = packets.assign(time=seconds(packets["time"])).fillna(-1)
    latest, flows = {}, []
    for packet in packets.itertuples():
        ends = [(packet.src_ip, packet.src_port), (packet.dst_ip, packet.dst_port)]
        key = (*(sorted(ends) if two_way else ends), packet.protocol)
        flow = latest.get(key)
        is_new = flow is None or packet.time - flow["end"] > idle
        if is_new or packet.time - flow["start"] >= active:
            ends = ends if is_new else flow["ends"]
            flow = latest[key] = {"ends": ends, "start": packet.time, "packets": 0, "bytes": 0}
            flows.append(flow)
        flow.update(end=packet.time, packets=flow["packets"] + 1)
        flow["bytes"] += packet.bytes
    return sorted(
        (*f["ends"][0], *f["ends"][1], f["packets"], f["bytes"], f["start"], f["end"] - f["start"])
        for f in flows
    )


def assert_flows(path, idle, active, two_way):
    options = ["--idle-timeout", idle, "--active-timeout", f"{active}s"] + ["--two-way"] * two_way
    flows = table("convert", path, "--flows", *options)
    assert list(flows) == COLUMNS
    flows = flows.assign(time=seconds(flows["time"])).fillna(-1)
    actual = sorted(flows[[*ENDS[:4], "packets", "bytes", "time", "duration"]].to_numpy().tolist())
    expected = brute_force(table("convert", path), idle, active, two_way)
    assert [tuple(flow[:6]) for flow in actual] == [flow[:6] for flow in expected]
    np.testing.assert_allclose([f[6:] for f in actual], [f[6:] for f in expected], 0, 1e-6)


@pytest.mark.parametrize(("idle", "active"), [(15, 1800), (0.0200005, 0.0500005)])
@pytest.mark.parametrize("two_way", [False, True])
def test_timeouts(idle, active, two_way):
    run("simulate", "scan", "-n", 6000, "-o", "scan.pcap")
    assert_flows("scan.pcap", idle, active, two_way)


def test_public_capture():
    assert_flows(shared("captures/ethernet_large_1.pcap"), 15, 1800, two_way=False)


def test_a_full_table_loses_no_packet():
    run("simulate", "scan", "-n", 6000, "-o", "scan.pcap")
    output, notes = run("convert", "scan.pcap", "--max-flows", 10)
    assert "early for want of room" in notes
    assert parse(output)["packets"].sum() == 6000
    assert parse(output)["bytes"].sum() == table("convert", "scan.pcap")["bytes"].sum()


def test_fragments_join_their_flow_and_other_packets_are_counted():
    v4 = [ipv4(UDP, udp(), fragment=place) for place in (0x2000, 0x2002, 4)]
    v6 = [ipv6(44, struct.pack("!BxHI", UDP, place, 5) + udp()) for place in (1, 16)]
    frames = [ethernet(0x0800, p) for p in v4] + [ethernet(0x86DD, p) for p in v6]
    output, notes = run("convert", write(pcap([*frames, ethernet(0x0806, b"")], 1)), "--flows")
    assert parse(output)[["dst_port", "packets"]].to_numpy().tolist() == [[6000, 3], [6000, 2]]
    assert "left 1 packet without an IP header" in notes


def test_further_columns():
    capture = pcap([ipv4(TCP, tcp(flags=flags)) for flags in (2, 16, 1)], times=[0, 1, 3])
    flow = table("convert", write(capture), "--flows", "-c", "end,tcp_flags,protocol,src_host")
    assert seconds(flow.pop("end"))[0] == START + 3
    assert flow.to_numpy().tolist() == [[19, TCP, 0x0203]]
    assert list(table("sample", "table.csv", "--flows", "-n", 1)) == COLUMNS
