"""Times and addresses are numbers inside, and are written and read as people know them."""

import ipaddress

import pandas as pd
import pytest
from program import refusal, run, summary, table, write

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


@pytest.mark.parametrize(
    "form",
    ["%d %b %Y", "%B %d, %Y %H:%M", "%d-%b-%Y", "%d/%b/%Y:%H:%M:%S +0000", "%Y-%m-%d %H:%M:%S UTC"],
)
def test_months_by_name_and_zones_by_letters(form):
    times = pd.Series(pd.date_range("2024-01-02", periods=12, freq="31D"))
    pd.DataFrame({"t": times.dt.strftime(form), "x": 1}).to_csv("table.csv", index=False)
    assert list(pd.to_datetime(table("convert", "table.csv", "-c", "t")["t"])) == list(times)


@pytest.fixture
def model():
    days = pd.date_range("2024-01-01", periods=60)
    rows = [f"{day:%F},{day:%F} 06:30:00.5,09:{i:02},10.0.0.{i}" for i, day in enumerate(days)]
    run("fit", write("\n".join(["d,t,c,ip", *rows])), "-c", "d,t,c,ip", "-o", "model.dsk")
    return "model.dsk"


def test_summaries(model):
    least = ["2024-01-01", "2024-01-01 06:30:00.500000", "09:00:00", "10.0.0.0"]
    assert [column["spelled"]["min"] for column in summary("info", model)["columns"]] == least
    text = run("info", model)[0]
    assert all(f" {value.removesuffix('.500000')} " in text for value in least)


def test_intervals_and_grids(model):
    ranges = ["d=2024-01-05:2024-01-07", "t=2024-01-05T10:00:2024-01-05 11:00:30"]
    ranges += ["c=09:10:09:20", "ip=10.0.0.9/30"]
    grid = table("pdf", model, "--grid", 2, *(f"--range={text}" for text in ranges))
    assert grid.iloc[[0, -1], :4].to_numpy().tolist() == [
        ["2024-01-05", "2024-01-05 10:00:00", "09:10:00", "10.0.0.8"],
        ["2024-01-07", "2024-01-05 11:00:30", "09:20:00", "10.0.0.11"],
    ]
    for text, message in [("c=09:10", "09:00..17:30"), ("d=01/02/2024..", "year first")]:
        assert message in refusal("pdf", model, "--grid", 2, "--range", text)


def test_whole_numbers_keep_their_digits():
    numbers = [*range(101), *(7**i for i in range(19)), 10**15, -5]
    text = "".join(f"{cell}\n" for cell in ["x", *numbers])
    assert run("convert", write(text))[0] == text
