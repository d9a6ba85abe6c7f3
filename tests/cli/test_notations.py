"""Times and addresses are numbers inside, and are written and read as people know them."""

import ipaddress

import pytest
from program import run, summary, table, write

ADDRESSES = ["10.0.0.6", "2001:db8:7:1::5", "fe80::1%eth0", "::ffff:192.0.2.1", "::1"]


def number_of(text):
    address = ipaddress.ip_address(text)
    if address.version == 6 and not address.ipv4_mapped:
        return 2**48 + (int(address) >> 80)
    return int(address) % 2**32


@pytest.mark.parametrize("address", ADDRESSES)
def test_addresses_as_numbers(address):
    column = summary("fit", write(f"ip\n{address}\n"), "-c", "ip")["columns"][0]
    assert column["min"] == number_of(address)


@pytest.mark.parametrize("name", ["copy.csv", "copy.jsonl", "copy.parquet"])
def test_addresses_are_copied_in_full(name):
    write("ip,x\n" + "".join(f"{address},1\n" for address in ["::2,broken", *ADDRESSES]))
    run("convert", "table.csv", "-c", "ip,x", "-o", name)
    copied = table("convert", name, "-c", "ip")["ip"]
    assert list(copied) == [address.removesuffix("%eth0") for address in ADDRESSES]
