"""The commands' results, against NumPy and SciPy."""

import contextlib
import json
import os
import pty
import subprocess
import time

import numpy as np
import pandas as pd
import pytest
from program import normal_frame, refusal, run, summary, table, write
from scipy import stats


def fit_normal():
    frame = normal_frame(50_000) * [1, 2] + [0, 5]
    frame.to_parquet("normal.parquet")
    run("fit", "normal.parquet", "-o", "normal.dsk")
    return frame


def normal_pdf(points):
    return stats.norm.pdf(points.x) * stats.norm.pdf(points.y, 5, 2)


def test_fit_and_info_are_exact():
    frame = fit_normal()
    info = summary("info", "normal.dsk")
    assert info == summary("fit", "normal.parquet") | {"memory": info["memory"]}
    assert (info["rows"], info["skipped_rows"], info["method"]) == (50_000, 0, "wavelet")
    for column in info["columns"]:
        values = frame[column["name"]]
        assert (column["min"], column["max"], column["missing"]) == (values.min(), values.max(), 0)
        assert column["mean"] == pytest.approx(values.mean(), abs=1e-12)


def test_what_is_left_out_is_reported():
    write("x,y,w\n1,2,1\n,3,3\ninf,,1\n-5,4,1\n2,5,0\n3,6,2\n")
    output, notes = run("fit", "table.csv", "--weights", "w", "--bounds", "X=0:", "--json")
    info = json.loads(output)
    x, y = info["columns"]
    assert (info["rows"], info["skipped_rows"], info["weightless_rows"]) == (4, 2, 1)
    assert (x["missing"], x["out_of_bounds"], x["bounds"], y["missing"]) == (2, 1, [0, None], 1)
    assert y["mean"] == pytest.approx(np.average([2, 3, 4, 6], weights=[1, 3, 1, 2]))
    for part in ["3 values as missing", "1 value outside the bounds", "1 row with a weight"]:
        assert part in notes


def test_a_likely_marker_is_pointed_out():
    assert "--missing -9999" in run("fit", write("x\n1\n-9999\n2\n"))[1]
    assert "--missing" not in run("fit", "table.csv", "--missing", -9999)[1]


def test_real_rows_are_disclosed_unless_frozen():
    fit_normal()
    assert "real rows" in run("fit", "normal.parquet")[0]
    assert "real rows" in run("info", "normal.dsk")[0]
    assert "real rows" not in run("fit", "normal.parquet", "--frozen", "-o", "a.dsk")[0]
    run("merge", "normal.dsk", "--frozen", "-o", "b.dsk")
    for model in ["a.dsk", "b.dsk"]:
        assert summary("info", model)["held_rows"] == 0
        assert run("pdf", model, "--grid", 5) == run("pdf", "normal.dsk", "--grid", 5)
    assert "a.dsk: " in refusal("merge", "a.dsk", "normal.dsk", "-o", "c.dsk")
    assert "a.dsk: " in refusal("merge", "normal.dsk", "a.dsk", "-o", "c.dsk")


def test_pdf_on_a_grid():
    fit_normal()
    grid = table("pdf", "normal.dsk", "--grid", 301, "--range", "x=-6:6", "--range", "y=-7:17")
    assert list(grid) == ["x", "y", "pdf"]
    np.testing.assert_allclose(grid.x, np.linspace(-6, 6, 301).repeat(301), atol=1e-12)
    np.testing.assert_allclose(grid.y, np.tile(np.linspace(-7, 17, 301), 301), atol=1e-12)
    np.testing.assert_allclose(grid.pdf, normal_pdf(grid), atol=0.006)
    assert grid.pdf.sum() * 0.04 * 0.08 == pytest.approx(1, abs=0.005)
    plain, log = (table("pdf", "normal.dsk", "--grid", 9, *flag) for flag in [[], ["--log"]])
    np.testing.assert_allclose(np.exp(log.logpdf), plain.pdf, rtol=1e-4, atol=1e-9)


def test_pdf_answers_every_row():
    fit_normal()
    write("id,Y,x\na,5,0\nb,,1\nc,oops,1\nd,6\ne,4,0.5\n,,\n")
    result = table("pdf", "normal.dsk", "table.csv")
    assert list(result) == ["x", "y", "pdf"]
    np.testing.assert_array_equal(result.x, [0, 1, np.nan, np.nan, 0.5, np.nan])
    np.testing.assert_allclose(result.pdf, normal_pdf(result), rtol=0.08)
    answer = summary("pdf", "normal.dsk", "-", "--log", stdin=b"0,5\n")
    assert answer == {"x": 0, "y": 5, "logpdf": pytest.approx(np.log(result.pdf[0]), abs=1e-5)}


def test_model_without_names_goes_by_position():
    np.save("a.npy", normal_frame(20_000).to_numpy() + np.array([0, 9]))
    run("fit", "a.npy", "--bounds", "2=0:", "-o", "a.dsk")
    result = table("pdf", "a.dsk", write("p,q\n0,9\n"))
    assert result.pdf[0] == pytest.approx(1 / (2 * np.pi), rel=0.1)
    assert "with -c" in refusal("pdf", "a.dsk", write("p,q,r\n1,9,0\n"))
    assert table("pdf", "a.dsk", "table.csv", "-c", "r,q").equals(result)


@pytest.mark.parametrize(
    "options",
    [[], ["--grid", 1e5], ["--grid", 0], ["--grid", 5, "normal.parquet"], ["--range", "x=0:1"]],
)
def test_pdf_usage(options):
    fit_normal()
    refusal("pdf", "normal.dsk", *options)


def test_bounds_and_step_with_one_column():
    values = np.random.default_rng(0).exponential(size=20_000).round(1)
    pd.DataFrame({"x": values}).to_csv("table.csv", index=False)
    info = summary("fit", "table.csv", "--bounds", "-0.05:", "--step", 0.1, "-o", "a.dsk")
    assert info["columns"][0]["step"] == 0.1
    result = table("pdf", "a.dsk", "-", stdin=b"-0.1\n1.05\n")
    np.testing.assert_allclose(result.pdf, stats.expon.pdf(result.x), rtol=0.1)


def test_merge():
    frame = fit_normal()
    for i, part in enumerate([frame[:100], frame[100:20_000], frame[20_000:]]):
        run("fit", write(part.to_parquet()), "-o", f"{i}.dsk")
    info = summary("merge", "0.dsk", "1.dsk", "2.dsk", "-o", "0.dsk")
    assert info["rows"] == 50_000
    assert info["columns"][1]["mean"] == pytest.approx(frame.y.mean())
    grid = table("pdf", "0.dsk", "--grid", 40)
    np.testing.assert_allclose(grid.pdf, normal_pdf(grid), atol=0.006)
    run("fit", "normal.parquet", "-c", "x", "-o", "x.dsk")
    assert "x.dsk: " in refusal("merge", "0.dsk", "x.dsk", "-o", "all.dsk")


def mixture_cdf(*parts):
    return lambda x: sum(weight * stats.norm.cdf(x, mean, sd) for weight, mean, sd in parts)


@pytest.mark.parametrize(
    ("name", "values", "cdf"),
    [
        ("normal4", "(x + y + z + w) / 2", stats.norm.cdf),
        ("laplace2", "y", stats.laplace.cdf),
        ("lognormal", "x", stats.lognorm(1).cdf),
        ("correlated2", "x - y", stats.norm(0, 0.1**0.5).cdf),
        ("paper_mixture2", "x - y", mixture_cdf((0.3, -2, 0.8**0.5), (0.7, 3, 1))),
        ("claw", "x", mixture_cdf((0.5, 0, 1), *((0.1, k / 2 - 1, 0.1) for k in range(5)))),
        ("requests", "bytes", stats.lognorm(1.4, scale=np.exp(8.5)).cdf),
    ],
)
def test_simulated_laws(name, values, cdf):
    frame = table("simulate", name, "-n", "4e4")
    assert len(frame) == 40_000
    assert stats.kstest(frame.eval(values), cdf).pvalue > 0.001


def test_simulate_is_seeded():
    outputs = [run("simulate", "claw", "-n", 9999, *o) for o in [[], ["--threads=1"], ["--seed=1"]]]
    assert outputs[0] == outputs[1] != outputs[2]
    assert "paper_mixture4" in refusal("simulate", "unknown", "-n", 1)


def test_progress_is_shown_on_a_terminal_and_erased():
    terminal, stderr = pty.openpty()
    with subprocess.Popen(
        ["densketch", "fit", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=stderr
    ) as process:
        os.close(stderr)
        # More than is read to find the columns, and then a pause long enough for a frame.
        process.stdin.write(b"x\n" + b"1.5\n" * 1_500_000)
        time.sleep(0.3)
        process.communicate(b"2.5\n")
    shown = b""
    with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error.
        while part := os.read(terminal, 4096):
            shown += part
    os.close(terminal)
    assert b"rows/s" in shown
    assert shown.endswith(b"\r\x1b[K")
