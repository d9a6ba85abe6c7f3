"""The files of every format version still open, whole. Never save them again."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from kinds import answers_of, load, rows
from pytest import approx

import densketch as dsk

FOLDERS = sorted(Path(__file__).parent.glob("version-*"), key=lambda f: int(f.name.split("-")[1]))
FILES = [path for folder in FOLDERS for path in sorted(folder.iterdir()) if path.suffix != ".json"]
SKETCHES = [path for path in FILES if path.suffix == ".dsk" and path.stem != "watch"]

pytestmark = pytest.mark.filterwarnings("ignore::densketch.LeftOutWarning")


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.name}")


@each(FILES)
def test_it_answers_as_it_did(path):
    counts, estimates = json.loads(path.with_name("answers.json").read_text())[path.name]
    found_counts, found = answers_of(load(path))
    assert json.loads(json.dumps(found_counts)) == counts
    # A live sketch is estimated afresh, perhaps by a better estimator.
    tolerance = 1e-5 if path.stem.startswith("frozen") else 0.1
    assert found == approx(estimates, rel=tolerance, abs=tolerance)


@each([path for path in FILES if path.suffix == ".dsk" and path.parent == FOLDERS[-1]])
def test_nothing_is_lost_on_the_way_in(path, tmp_path):
    load(path).save(tmp_path / "again.dsk")
    assert (tmp_path / "again.dsk").read_bytes() == path.read_bytes()


@each(SKETCHES)
def test_the_program_opens_it_and_scores_rows(path):
    table = rows().head(50).assign(tip=lambda t: t.tip.where(t.index != 7, 1e9))
    table.loc[7, "y"] = 1e9
    command = ["densketch", "score", path, "-", "--top", "1"]
    scored = subprocess.check_output(command, input=table.to_csv(index=False), text=True)
    assert "1000000000" in scored


@each(
    [
        path
        for path in SKETCHES
        if path.stem in ("wavelet", "joint", "copula", "mixture", "series", "window")
    ]
)
def test_a_live_sketch_goes_on(path):
    density = load(path)
    density.partial_fit(rows()).merge(load(path))
    assert density.info()["rows"] == 9000
    name = density.feature_names_in_[0]
    assert density.cdf(np.quantile(rows()[name], 0.7), name) == approx(0.7, abs=0.04)


@each([path for path in FILES if path.stem == "watch"])
def test_a_watch_goes_on(path):
    events = dsk.ChangeDetector.load(path).update(rows(200).x.to_numpy() + 10)
    assert events[0].kind == "change"
