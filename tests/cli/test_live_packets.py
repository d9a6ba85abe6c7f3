"""Packets as they come, from a pipe and from the loopback interface."""

import json
import signal
import socket
import subprocess
import time

import pytest
from captures import TCP, ipv4, pcap, tcp
from program import refusal

PIPE = subprocess.PIPE
PACKET = ipv4(TCP, tcp())


def start(*arguments):
    return subprocess.Popen(["densketch", *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE)


def send(process, content):
    process.stdin.write(content)
    process.stdin.flush()


def test_packets_are_not_held_back():
    capture = pcap([PACKET] * 3)
    with start("convert", "-", "-c", "dst_port", "--json") as process:
        for first, end in [(0, 90), (90, 137), (137, None)]:
            send(process, capture[first:end])
            assert json.loads(process.stdout.readline()) == {"dst_port": 80}


def test_interrupt_ends_a_piped_capture_with_its_result():
    with start("fit", "-", "-c", "bytes", "--json") as process:
        # More than a pipe holds, so the program has begun to read once it is written.
        send(process, pcap([PACKET] * 4000))
        process.send_signal(signal.SIGINT)
        assert process.wait(10) == 0
        rows = json.loads(process.stdout.read())["rows"]
        assert f"stopped after {rows:,} packets" in process.stderr.read().decode()


def test_interface():
    try:
        socket.socket(socket.AF_PACKET, socket.SOCK_RAW).close()
    except (AttributeError, PermissionError):
        pytest.skip("capturing is not allowed here")
    with socket.socket(type=socket.SOCK_DGRAM) as own:
        own.bind(("127.0.0.1", 0))
        port = own.getsockname()[1]
        options = ["--interface", "lo", "--filter", f"udp port {port}", "--stop-after", "3"]
        with start("convert", "--json", "--flows", *options) as process:
            while process.poll() is None:
                own.sendto(bytes(1000), own.getsockname())
                time.sleep(0.01)
            flow = json.loads(process.stdout.read())
    assert (flow["src_ip"], flow["dst_port"]) == ("127.0.0.1", port)
    assert (flow["packets"], flow["bytes"]) == (3, 3 * 1042)
    assert "syntax error" in refusal("fit", "--interface", "lo", "--filter", "udp udp (")
