"""A series from the command line."""

import numpy as np
import pytest
from program import normal_frame, refusal, run, summary, table

import densketch as dsk

BOUNDS = ["--bounds", "x=-2:2", "--bounds", "y=-3:3"]
SETTINGS = ["--method", "series", "--wavelet", "db3", "--level", 3, "--threshold", "soft"]


@pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")
def test_merged_shards_give_the_librarys_density():
    frame = normal_frame(4000)
    for name, shard in {"a": frame[:1000], "b": frame[1000:]}.items():
        shard.to_parquet(f"{name}.parquet")
        text, messages = run("fit", f"{name}.parquet", *SETTINGS, *BOUNDS, "-o", f"{name}.dsk")
        assert "db3 at level 3, threshold soft, on [-2, 2] x [-3, 3]" in text
        assert "outside the box" in messages
    info = summary("merge", "a.dsk", "b.dsk", "-o", "all.dsk")["series"]
    assert info["box"] == [[-2, 2], [-3, 3]]
    assert info["outside_rows"] == (frame.abs() > [2, 3]).any(axis=1).sum()

    density = dsk.Density("series", [(-2, 2), (-3, 3)], wavelet="db3", level=3, threshold="soft")
    found = table("pdf", "all.dsk", "--grid", 9).to_numpy()
    np.testing.assert_allclose(found[:, 2], density.fit(frame).pdf(found[:, :2]), atol=1e-12)


def test_bad_settings_are_refused():
    normal_frame(10).to_parquet("a.parquet")
    assert "too few" in refusal("fit", "a.parquet", "--method", "series", "--level", 12)
    assert "for method series" in refusal("fit", "a.parquet", "--wavelet", "db2")
