"""Reports and the live page, in a real browser."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from browser import Browser
from program import normal_frame, run, write
from selenium.webdriver import ActionChains
from serving import Watch, greatest_gain

HOSTILE = "</script><b id=found>x</b><a href='data:,'>%{x} $y$ &amp;</a>"
X_TICKS = "#columns .card:first-child .xtick"


@pytest.fixture(scope="module")
def shared_browser():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    assert shared_browser.errors() == []
    assert shared_browser.value("document.querySelector('#found, svg a')") is None


def open_report(browser):
    url = Path("report.html").resolve().as_uri()
    browser.open(url)
    return url


def pointer(browser, chart):
    """Actions that start at the middle of a chart's plot."""
    area = browser.find(f"{chart} .nsewdrag")[0]
    browser.value("arguments[0].scrollIntoView({block: 'center'})", area)
    return ActionChains(browser.driver, duration=0).move_to_element(area)


def test_a_report_draws_and_responds(browser):
    frame = normal_frame(5000)
    frame[HOSTILE] = frame.x + 0.5 * frame.y
    frame.loc[:999, "y"] = 0
    run("fit", write(frame.to_csv(index=False)), "-o", "model.dsk")
    run("plot", "model.dsk", "-o", "report.html")
    url = open_report(browser)

    browser.until(lambda: len(browser.find("#columns .js-plotly-plot")) == 3)
    assert browser.texts("#columns h3") == ["x", "y", HOSTILE]
    assert browser.texts("#columns .annotation-text") == ["0: 20%"]
    browser.find("#maps .hm image")
    assert len(browser.find("#maps .contourlevel")) == 3
    # The most dependent pair comes first.
    assert browser.texts("#maps .xtitle, #maps .ytitle") == ["x", HOSTILE]
    pointer(browser, "#maps").perform()
    hover = browser.find("#maps .hovertext")[0].get_attribute("textContent")
    assert HOSTILE in hover and "densest" in hover

    whole = browser.texts(X_TICKS)
    pointer(browser, "#columns").click_and_hold().move_by_offset(50, 0).release().perform()
    browser.until(lambda: "0.5" in browser.texts(X_TICKS) or "0.4" in browser.texts(X_TICKS))
    pointer(browser, "#columns").double_click().perform()
    browser.until(lambda: browser.texts(X_TICKS) == whole)

    browser.find("#thumbnails button")[1].click()
    browser.until(lambda: browser.texts("#maps .xtitle") == ["y"])
    light = browser.value("document.querySelector('#maps .hm image').href.baseVal")
    browser.find("#theme")[0].click()
    assert browser.value("document.querySelector('#maps .hm image').href.baseVal") != light
    browser.find("#surface")[0].click()
    browser.find("#maps .gl-container canvas")
    assert browser.requests() == {url}


def test_a_report_holds_no_input_row():
    frame = normal_frame(200).round(7)
    run("fit", write(frame.to_csv(index=False)), "-o", "model.dsk")
    page = run("plot", "model.dsk", "-o", "-")[0]
    data = page[page.index('id="settings"') : page.index("plotly.js")]
    assert not any(f"{abs(value):.7f}" in data for value in frame.to_numpy().flat)


def test_a_diff_shows_both_sides_and_outlines_the_box(browser):
    before, after = normal_frame(10_000), normal_frame(10_000, seed=1)
    after.iloc[:400] = [1, -1] + 0.05 * after.iloc[:400]
    write(before.assign(extra=1)[["extra", "y", "x"]].to_csv(index=False), "before.csv")
    run("fit", write(after.to_csv(index=False)), "-o", "after.dsk")
    printed, _ = run("diff", "before.csv", "after.dsk", "-o", "report.html", status=1)
    url = open_report(browser)

    browser.until(lambda: len(browser.find("#maps .hm image")) == 3)
    assert browser.texts("#maps p") == ["before", "after", "difference"]
    assert browser.texts("#findings li")[0] in printed
    assert len(browser.find("#maps .shapelayer path")) >= 3
    assert sorted(browser.texts("#columns h3")) == ["x", "y"]
    assert browser.requests() == {url}


def test_a_wide_diff_shows_a_small_cluster_where_it_is():
    random = np.random.default_rng(0)
    before, after = (
        pd.DataFrame(random.normal(size=(20_000, 6)), columns=[*"abcdef"]) for _ in "12"
    )
    after.loc[:199, ["e", "c"]] = [1, -0.5] + 0.05 * after.loc[:199, ["e", "c"]]
    after["a"] = np.nan
    files = [write(side.to_csv(index=False), f"{k}.csv") for k, side in enumerate([before, after])]
    page = run("diff", *files, "-c", "a,b,c,d,e,f", "-o", "-", status=1)[0]
    scene = json.loads(re.search(r'id="scene">(.*?)</script>', page)[1])
    assert greatest_gain(scene) == pytest.approx({"e": 1, "c": -0.5}, abs=0.15)


def test_a_diff_of_text_has_its_findings(browser):
    for name, share in (("before.csv", 0.01), ("after.csv", 0.3)):
        status = np.where(np.random.default_rng(0).random(3000) < share, HOSTILE, "fine")
        write(pd.DataFrame({"status": status}).to_csv(index=False), name)
    run("diff", "before.csv", "after.csv", "--header", "yes", "-o", "report.html", status=1)
    open_report(browser)
    assert "status" in browser.find("#findings li")[0].text


def test_the_live_page_updates_and_shows_an_event(browser):
    with Watch(header=f"x,{HOSTILE}") as watch:
        browser.open(watch.url)
        watch.feed(60)
        browser.find("#maps .hm image")
        browser.until(lambda: "60,000 rows" in browser.texts("#subtitle")[0])
        assert len(browser.find("#scores .js-line")) >= 2
        assert browser.texts("#events li") == []

        watch.feed(1, cluster=0.1)
        browser.find("#events .change button")[0].click()
        browser.until(lambda: browser.texts("#maps p") == ["before", "after", "difference"])
        browser.find("#maps .shapelayer path")
        assert "of rows" in browser.texts("#findings li")[0]

        browser.find("#back")[0].click()
        browser.until(lambda: browser.texts("#maps p") == [""])
        assert all(url.startswith(watch.url) for url in browser.requests())
        assert browser.value("document.querySelector('#found')") is None
        browser.driver.get("about:blank")
