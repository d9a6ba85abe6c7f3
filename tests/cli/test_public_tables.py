"""Real files, as their publishers saved them, against pandas told how to read each."""

import pandas as pd
import pytest
from program import assert_table, parse, run, shared, summary, table


@pytest.mark.parametrize(
    ("name", "rows", "options"),
    [
        ("tables/old_faithful.csv", 272, {}),
        ("tables/diamonds.csv", 53_940, {}),
        ("tables/nyc_taxis.csv", 6_500, {}),
        ("tables/gistemp_GLB.Ts+dSST.csv", 143, {"skiprows": 1, "na_values": "***"}),
        ("tables/marvel_characters.csv", 16_376, {}),
        ("streams/occupancy.txt", 8_143, {}),
        ("streams/elec.csv", 45_312, {}),
        ("streams/nfdump.csv", 271, {"nrows": 271}),
        ("streams/argus.csv", 155, {}),
        ("uci/BreastCancer.csv", 699, {}),
    ],
)
def test_numeric_columns(name, rows, options):
    expected = pd.read_csv(shared(name), float_precision="round_trip", **options)
    assert len(expected) == rows
    result = table("convert", shared(name), "--strict")
    assert_table(result, expected.select_dtypes("number").dropna(axis=1, how="all"))


def test_air_quality():
    path = shared("tables/AirQualityUCI.csv")
    # Line 9332 has the cell "5,NaN", and line 9345 has lost a field.
    expected = pd.read_csv(path, sep=";", decimal=",", skiprows=[9331, 9344], nrows=9355)
    expected = expected.iloc[:, 2:15]
    output, notes = run("convert", path, "--missing", -200)
    assert_table(parse(output), expected.mask(expected == -200))
    assert "2 unreadable rows, the first at line 9332" in notes
    info = summary("fit", path, "-c", "date,t")
    assert info["rows"] + info["skipped_rows"] == 9_357
    assert info["columns"][0]["min"] == pd.Timestamp("2004-03-10").timestamp()


def test_zeek():
    path = shared("streams/zeek_conn.log")
    expected = pd.read_csv(path, sep="\t", comment="#", header=None, na_values="-")
    result = table("convert", path, "-c", "ts,id.orig_h,duration", "--strict")
    assert len(result) == 360
    pd.testing.assert_frame_equal(result.set_axis([0, 2, 8], axis=1), expected[[0, 2, 8]])


def test_kdd_cup():
    path = shared("streams/kddcup.data_10_percent.gz")
    expected = pd.read_csv(path, header=None, usecols=[4, 22], names=["column5", "column23"])
    assert len(expected) == 494_021
    assert_table(table("convert", path, "-c", "5,23"), expected)


def test_parquet():
    path = shared("anomaly/thyroid.parquet")
    assert_table(table("convert", path), pd.read_parquet(path))
