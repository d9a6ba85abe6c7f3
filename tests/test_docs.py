"""The manual's examples run, each page's in order and in an empty folder."""

import doctest
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import densketch as dsk

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["bash", "-euo", "pipefail", "-c", "".join(blocks(page, "sh"))], check=True)
    exec("".join(blocks(page, "python")), {})
    examples = [path.read_text() for path in (ROOT / "examples").glob("*.cpp")]
    for block in blocks(page, "cpp"):
        assert any(block in example for example in examples), "C++ is quoted from examples/"
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("source", sorted((ROOT / "examples").glob("*.cpp")), ids=lambda s: s.name)
def test_cpp_example(source, tmp_path):
    assert subprocess.check_output([f"example_{source.stem}"], cwd=tmp_path)


@pytest.mark.parametrize("name", [name for name in dsk.__all__ if callable(getattr(dsk, name))])
def test_docstring(name):
    runner = doctest.DocTestRunner()
    for test in doctest.DocTestFinder().find(getattr(dsk, name), globs=vars(dsk) | {"np": np}):
        assert runner.run(test).failed == 0
