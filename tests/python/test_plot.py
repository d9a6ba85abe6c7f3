"""What `Density.plot` draws, against the laws and the rows that it was given."""

import base64
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import signal, stats

import densketch as dsk


@pytest.fixture
def r():
    return np.random.default_rng(0)


def plotted(X, **options):
    ax = Figure().subplots()
    assert dsk.Density().fit(X).plot(ax=ax, **options) is ax
    return ax


def tick_labels(axis):
    places = axis.get_majorticklocs()
    return dict(zip(axis.get_major_formatter().format_ticks(places), places, strict=True))


def texts(ax):
    return [text.get_text() for text in ax.texts]


def share_of_width(ax, low, high):
    to_axes = ax.transData + ax.transAxes.inverted()
    return np.ptp(to_axes.transform([(low, 0), (high, 0)])[:, 0])


def peaks(ax):
    y = ax.lines[0].get_ydata()
    return len(signal.find_peaks(y, prominence=0.05 * y.max())[0])


@pytest.mark.parametrize("law", [stats.norm(5, 2), stats.expon(), stats.uniform(1e9, 1e-3)])
def test_a_curve_is_the_density_in_the_users_units(r, law):
    ax = plotted(law.rvs(100_000, random_state=r))
    x, y = ax.lines[0].get_data()
    assert ax.get_xscale() == "linear"
    assert np.trapezoid(np.abs(y - law.pdf(x)), x) < 0.03


def test_a_heavy_tail_gets_a_log_axis_with_a_density_per_decade(r):
    ax = plotted(pd.DataFrame({"bytes": 10 ** r.normal(4, 0.8, 100_000)}))
    x, y = ax.lines[0].get_data()
    assert (ax.get_xscale(), ax.get_xlabel()) == ("log", "bytes (log scale)")
    assert np.abs(y - stats.norm(4, 0.8).pdf(np.log10(x))).max() < 0.02
    assert tick_labels(ax.xaxis).items() >= {"100": 100, "10k": 1e4, "1M": 1e6}.items()


@pytest.mark.parametrize("centre", [0, 5000])
def test_two_heavy_tails_leave_one_peak(r, centre):
    ax = plotted(centre + r.standard_cauchy(50_000))
    assert share_of_width(ax, centre - 1, centre + 1) > 0.07
    assert peaks(ax) == 1
    assert str(centre) in tick_labels(ax.xaxis)


@pytest.mark.parametrize("rows", [50, 300, 10_000])
def test_one_outlier_does_not_squash_the_rest(r, rows):
    assert share_of_width(plotted(np.r_[r.normal(size=rows), 1e12]), -2, 2) > 0.25


def test_far_clusters_and_markers_are_brought_together(r):
    ax = plotted(np.r_[r.normal(size=9000), r.normal(1e6, 1, 9000), np.full(2000, -9999)])
    assert share_of_width(ax, -2, 2) > 0.2
    assert share_of_width(ax, 1e6 - 2, 1e6 + 2) > 0.2
    assert "-9999" in tick_labels(ax.xaxis)
    assert sorted(texts(ax)) == ["-9999: 10%", "//", "//"]


def test_a_point_mass_is_a_labelled_stem_and_not_a_spike(r):
    ax = plotted(np.r_[np.full(3000, 2.5), r.normal(size=7000)])
    x, y = ax.lines[0].get_data()
    assert texts(ax) == ["2.5: 30%"]
    assert np.abs(y - 0.7 * stats.norm.pdf(x)).max() < 0.03


@pytest.mark.parametrize("share", [0.02, 0.09])
def test_a_slight_curve_beside_a_point_mass_is_still_shown(r, share):
    ax = plotted(np.where(r.random(50_000) < share, r.normal(8, 2, 50_000), 0))
    assert share_of_width(ax, 5, 11) > 0.25
    assert ax.get_xlim()[1] > 11
    assert ax.get_title("right") == ""


def test_counts_get_a_stem_each(r):
    counts = r.poisson(3, 20_000)
    ax = plotted(counts)
    values, percents = ax.collections[-1].get_offsets().T
    assert ax.get_ylabel() == "% of rows"
    assert np.abs(percents - 100 * np.bincount(counts)[values.astype(int)] / 20_000).max() < 0.5
    assert set(range(10)) <= set(values)


def test_a_comb_is_averaged_away_and_true_peaks_are_not(r):
    x = r.normal(size=300_000)
    comb = x[r.random(x.size) < np.cos(20 * x) ** 2]
    assert peaks(plotted(comb)) == 1
    assert peaks(plotted(comb, smooth=0)) > 15
    claw = np.r_[x[:100_000], r.normal(r.integers(-2, 3, 100_000) / 2, 0.1)]
    assert peaks(plotted(claw)) == 5


def test_contours_hold_their_shares_of_the_rows(r):
    z = r.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 50_000)
    X = np.c_[10 + z[:, 0], np.exp(1.5 * z[:, 1])]
    ax = plotted(X)
    assert (ax.get_xscale(), ax.get_yscale()) == ("linear", "log")
    held = [path.contains_points(X[:5000]).mean() for path in ax.collections[-1].get_paths()]
    assert held == pytest.approx([0.95, 0.8, 0.5], abs=0.025)


@pytest.mark.parametrize("face", ["white", "black"])
def test_lightness_changes_evenly_from_the_background(r, face):
    ax = Figure().add_subplot(facecolor=face)
    dsk.Density().fit(r.normal(size=(500, 2))).plot(ax=ax)
    rgb = ax.collections[0].get_cmap()(np.linspace(0, 1, 11))[:, :3]
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    cie_lightness = 116 * np.cbrt(linear @ [0.2126, 0.7152, 0.0722]) - 16
    steps = np.diff(cie_lightness) * (1 if face == "black" else -1)
    assert 0.7 * steps.mean() < steps.min() <= steps.max() < 1.3 * steps.mean()


def test_axes_that_are_in_use_keep_their_scale(r):
    x = r.lognormal(size=20_000)
    ax = Figure().subplots()
    ax.hist(x, density=True)
    dsk.Density().fit(x).plot(ax=ax)
    at, y = ax.lines[0].get_data()
    assert ax.get_xscale() == "linear"
    assert np.trapezoid(np.abs(y - stats.lognorm(1).pdf(at)), at) < 0.06


def test_columns_are_chosen_and_their_names_stay_text(r):
    names = ["a", r"$\oops$", "c"]
    density = dsk.Density().fit(pd.DataFrame(r.normal(size=(500, 3)), columns=names))
    figure = Figure()
    assert [ax.get_xlabel() for ax in density.plot(ax=figure.subplots(3))] == names
    figure.draw_without_rendering()
    ax = density.plot(["c", 0], Figure().subplots())
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("c", "a")
    assert len(density.plot(ax=Figure().subplots()).child_axes) == 3
    for wrong in [{"columns": "d"}, {"columns": ["a", "a"]}, {"smooth": -1}]:
        with pytest.raises(dsk.Error):
            density.plot(ax=Figure().subplots(), **wrong)


@pytest.mark.parametrize("method", ["wavelet", "copula", "mixture", "series"])
@pytest.mark.parametrize(
    "column", [[7.0] * 50, [1.0], [0.0, 1.0], [1e-300, 2e-300, 5e-300], [-1e150, 0.0, 1e150]]
)
def test_any_density_can_be_drawn(method, column):
    density = dsk.Density(method).fit(np.c_[column, column[::-1]])
    for columns in (0, None):
        ax = density.plot(columns, Figure().subplots())
        assert np.isfinite(ax.get_xlim()).all()
        assert ax.get_xlim()[0] <= np.median(column) <= ax.get_xlim()[1]


def test_a_notebook_shows_a_picture(r):
    bundle = dsk.Density().fit(r.normal(size=500))._repr_mimebundle_()
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert dsk.Density()._repr_mimebundle_() == {}


def test_matplotlib_is_optional():
    script = """
import sys
sys.modules["matplotlib"] = None
import densketch
density = densketch.Density().fit([1.0, 2.0, 4.0])
assert density._repr_mimebundle_() == {}
density.plot()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "plot() needs Matplotlib" in result.stderr
