"""Captures, against tshark."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from captures import IP_PACKETS, LINKS, START, UDP, V4, V6, ipv4, pcap, pcapng, udp
from program import refusal, run, seconds, shared, summary, table, write
from wireshark import merged, tshark


def assert_agrees_with_tshark(ours, path):
    theirs = tshark(path)
    assert sorted(ours) == sorted(theirs)
    np.testing.assert_allclose(seconds(ours["time"]), theirs["time"].astype(float), 0, 1e-6)
    for name in ours.columns[1:]:
        if name.endswith("_ip"):
            assert list(ours[name].fillna("")) == list(theirs[name].fillna(""))
        else:
            np.testing.assert_array_equal(ours[name], theirs[name].astype(float), name)


def test_public_captures():
    paths = sorted(shared("captures").iterdir())
    ours = table("convert", *paths, "--strict")
    assert len(ours) == 5418
    assert_agrees_with_tshark(ours, merged(paths))
    pd.testing.assert_frame_equal(table("convert", "all.pcapng"), ours)


def test_link_types_and_headers():
    paths = [write(pcap(packets, link), f"{link}.pcap") for link, packets in LINKS.items()]
    paths.append(write(pcap([V4, V6], order=">", nanoseconds=True), "big.pcap"))
    paths.append(write(pcap([ipv4(UDP, udp(size=900))], longest=28), "short.pcap"))
    assert_agrees_with_tshark(table("convert", *paths), merged(paths))


def test_pcapng_blocks_and_sections():
    ours = table("convert", write(pcapng("<") + pcapng(">"), "a.pcapng"))
    assert list(seconds(ours["time"][:3]) - START) == pytest.approx([0.250001, 1.5, 2], abs=1e-6)
    assert_agrees_with_tshark(ours, "a.pcapng")


def test_fields_beyond_the_captured_bytes_are_missing():
    for longest, present in [(19, 2), (20, 10), (24, 12), (33, 12), (34, 13)]:
        row = table("convert", "-", stdin=pcap([V4], longest=longest)).iloc[0]
        assert (row.count(), row["bytes"]) == (present, 40)


@pytest.mark.parametrize("capture", [pcap([V4, V6, V4]), pcapng()], ids=["pcap", "pcapng"])
def test_cut_short(capture):
    whole = run("convert", "-", stdin=capture)[0].splitlines()
    for lost in [1, 41, 50]:
        output, notes = run("convert", write(capture[:-lost], "cut"))
        assert output.splitlines() == whole[:-1]
        assert f"cut: is cut short, after {len(whole) - 2} whole packets" in notes
    assert "cut short" in refusal("convert", "cut", "--strict")


def test_damage_is_refused_and_unknown_links_are_reported():
    good = pcap([V4, V4])
    assert "packet 3: the capture is damaged" in refusal("fit", write(good + bytes([255] * 40)))
    assert "packet 3: the capture is damaged" in refusal("fit", write(good + bytes(40)))
    assert "two sizes differ" in refusal("fit", write(pcapng()[:-1] + b"!"))
    assert "link type 127" in run("convert", write(pcap([V4], link=127)))[1]
    assert "no flows" in refusal("fit", write("x\n1\n"), "--flows")
    assert "--interface" in refusal("fit", write(good), "--filter", "tcp")
    assert "give an INPUT" in refusal("fit")


def test_every_way_in_gives_the_same():
    run("simulate", "scan", "-n", 70_000, "-o", "scan.pcap")
    capture = Path("scan.pcap").read_bytes()
    write(gzip.compress(capture, 1), "scan.gz")
    for command in [["convert"], ["convert", "--flows"], ["sample", "-n", 20], ["fit", "--json"]]:
        expected = run(*command, "scan.pcap")[0]
        assert run(*command, "-", "--threads", 1, stdin=capture)[0] == expected
        assert run(*command, "scan.gz")[0] == expected
    assert summary("fit", "-", "-c", "bytes", stdin=capture * 2)["rows"] == 140_000


def test_columns_that_no_packet_has_are_left_out():
    output, notes = run("fit", write(pcap([V6, V6])))
    assert "tcp_flags" not in output
    assert 'left out as empty: "tcp_flags"' in notes


def test_sample_gives_whole_packets():
    path = write(pcap(IP_PACKETS * 5), "a.pcap")
    chosen, every = table("sample", path, "-n", 12, "--label", "src_ip"), table("convert", path)
    for frame in (chosen, every):
        frame["time"] = seconds(frame["time"])
    assert len(chosen.merge(every)) == 12
    assert list(chosen) == list(every)


def test_simulated_scan():
    _, secret = run("simulate", "scan", "-n", 5000, "--seed", 1, "-o", "scan.pcap")
    assert "10.0.0.66 scans the ports of 10.0.0.5 from packet 3,001 to 3,500" in secret
    packets = table("convert", "scan.pcap")
    assert_agrees_with_tshark(packets, "scan.pcap")
    probes = packets.query("src_ip == '10.0.0.66' and src_port == 40000")
    assert probes["dst_port"].is_unique and len(probes) > 30
    assert probes.index[0] >= 3000 and probes.index[-1] < 3500
    assert "pcap" in refusal("simulate", "scan", "-n", 5, "-o", "scan.csv")
