"""The page for readers, as a reader's browser shows it."""

import csv
import re
from itertools import permutations

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select

import runin
from runin.export.web_page import write_page
from runin.report.page.readers_page import readers_page
from runin_app.cli import main
from tests import browser as chrome
from tests.runin.report.competitions import context_of, project_of

RUNS = 1000
HOSTILE = [
    "</script><script>window.hacked=1</script>",
    "<img src=x onerror=window.hacked=1>",
    'The "XI" {{x}} <!--',
    "__proto__",
    "O'Neill",
    "Line\u2028Break ⚽🔥",
    "Llanfairpwllgwyngyll" * 4,
    "הפועל חיפה",
    "الأهلي",
]


@pytest.fixture(scope="module")
def browser():
    if not (chrome.BROWSER and chrome.DRIVER):
        pytest.skip("Chromium and its driver are not installed")
    with chrome.chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    path, result = tmp_path_factory.mktemp("page") / "demo.html", runin.forecast("demo", runs=RUNS)
    result.export(path)
    return path, result


def find(within, selector):
    return within.find_elements("css selector", selector)


def table_on(browser):
    """Read each row as its team's index, its points and its zones' cells."""
    return browser.execute_script(
        """return [...document.querySelectorAll("#tables0 tbody tr")].map((row) => [
            +row.dataset.team,
            ...[...row.querySelectorAll(".pts, .zone")].map((cell) => cell.textContent),
        ])"""
    )


def table_of(result):
    """Write the same from the API's figures."""
    forecast, frame = result.simulation, result.table

    def cell(team, zone):
        chance = frame.loc[team, zone.name]
        if result.prove().certain(forecast.teams.index(team), zone):
            return "✓"
        return "" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"

    return [
        [forecast.teams.index(r.team), str(r.points), *(cell(r.team, z) for z in forecast.zones)]
        for r in forecast.table
    ]


def assert_sound(browser, width):
    assert browser.execute_script("return document.documentElement.scrollWidth") <= width
    assert browser.execute_script("return performance.getEntriesByType('resource')") == []
    assert browser.get_log("browser") == []


def test_a_tap_shows_what_pinning_that_result_gives(browser, demo):
    path, result = demo
    chrome.show(browser, path)
    assert table_on(browser) == table_of(result)
    for match, (number, outcome) in zip(
        find(browser, "[data-match]"), enumerate(("home", "draw", "away")), strict=False
    ):
        sides = (int(side.get_attribute("data-team")) for side in find(match, "[data-team]"))
        pins = {tuple(result.simulation.teams[side] for side in sides): outcome}
        chrome.tap(browser, find(match, "button")[number])
        assert table_on(browser) == table_of(runin.forecast("demo", runs=RUNS, pins=pins))
        assert len(find(browser, "[aria-pressed=true]")) == 1
        assert find(browser, "[role=status]")[0].text.startswith("If ")
    assert_sound(browser, 360)
    chrome.tap(browser, find(browser, "#effect button")[0])
    assert table_on(browser) == table_of(result)


def test_the_keyboard_does_the_same_on_a_desktop(browser, demo):
    path, result = demo
    chrome.show(browser, path, 1280, dark=True)
    button = find(browser, "[data-match] button")[0]
    button.send_keys(Keys.SPACE)
    assert table_on(browser) != table_of(result)
    button.send_keys(Keys.ESCAPE)
    assert table_on(browser) == table_of(result)
    assert_sound(browser, 1280)


def test_without_scripts_it_opens_on_the_chosen_team_and_offers_no_dead_control(
    browser, demo, tmp_path
):
    result, path = demo[1], tmp_path / "team.html"
    team = result.simulation.table[-1].team
    result.export(path, team=team)
    chrome.show(browser, path, scripts=False)
    assert table_on(browser) == table_of(result)
    shown = [each for each in find(browser, ".panel") if each.is_displayed()]
    assert [each.get_attribute("aria-label") for each in shown] == [team]
    assert not any(e.is_displayed() and e.is_enabled() for e in find(browser, "button, select"))
    assert_sound(browser, 360)


def test_hostile_names_stay_text_and_in_their_places(browser, tmp_path):
    source, path = tmp_path / "league.csv", tmp_path / "page.html"
    with source.open("w", encoding="utf-8", newline="") as file:
        rows = [
            (home, away, *((n % 4, n % 3) if n % 5 else ("", "")))
            for n, (home, away) in enumerate(permutations(HOSTILE, 2))
        ]
        csv.writer(file).writerows([("Home", "Away", "Home goals", "Away goals"), *rows])
    result = runin.forecast(source, runs=500)
    result.export(path)
    chrome.show(browser, path)
    names = {
        name.get_attribute("textContent").strip("\u200e") for name in find(browser, "th .name")
    }
    assert names >= {*HOSTILE[:5], *HOSTILE[6:]}
    chrome.tap(browser, find(browser, "[data-match] button")[0])
    picker = Select(find(browser, "select")[0])
    for index, team in enumerate(result.simulation.teams):
        picker.select_by_value(str(index))
        (panel,) = find(browser, ".panel:not([hidden])")
        assert panel.get_attribute("aria-label").replace("\u200e", "") == team
        assert_sound(browser, 360)
    browser.refresh()  # The address now names the team.
    assert find(browser, ".panel:not([hidden])")[0].get_attribute("id") == f"panel{index}"
    for sides in find(browser, ".sides"):
        lefts = [each.rect["x"] for each in find(sides, ":scope > *")]
        assert lefts == sorted(lefts)
    assert browser.execute_script("return [window.hacked, document.images.length]") == [None, 0]


def test_the_full_report_fits_a_phone(browser, tmp_path):
    path = tmp_path / "report.html"
    runin.forecast("demo", runs=100, played=10).export(path, full_report=True)
    chrome.show(browser, path)
    assert "How this was made" in find(browser, "footer")[0].text
    assert not find(browser, "script")
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize("shape", ["groups", "cup", "play-offs"])
@pytest.mark.parametrize("results", [0, 6, 10_000])
def test_every_format_has_a_page_at_every_stage(shape, results, tmp_path):
    context = context_of(project_of(shape, results, runs=200))
    write_page(path := tmp_path / "page.html", context)
    body = path.read_text("utf-8").split("<body>")[1]
    assert ("data-match=" in body) == bool(context.forecast.season.remaining)
    assert not re.search(r"\d\.\d%|>None<|https?:", body)


def test_a_tap_adds_to_the_what_ifs_and_ends_a_live_score():
    first, second = runin.forecast("demo", runs=100).simulation.season.remaining[:2]
    pins = {first.fixture[:2]: "1-0@60", second.fixture[:2]: (0, 3)}
    page = readers_page(runin.forecast("demo", runs=RUNS, pins=pins).context())
    live, supposed = page.matches[:2]
    assert page.headline.startswith("What-if: ")
    assert (live.score, supposed.score, supposed.note) == ("1–0", "0–3", "What-if")
    assert not supposed.taps
    lost = runin.forecast("demo", runs=RUNS, pins={**pins, first.fixture[:2]: "away"}).simulation
    shown = [live.taps[2].figures[f"{team}.proj"].text for team in range(len(lost.teams))]
    assert shown == [f"{points:.0f}" for points in lost.mean_points]


@pytest.mark.parametrize("flags", [[], ["--full-report"]])
def test_the_commands_write_the_page_unless_the_report_is_asked_for(flags, tmp_path):
    project, path = str(tmp_path / "demo.runin"), tmp_path / "once.html"
    assert not main(["forecast", "demo", "--runs", "100", "--played", "6", "--out", project])
    assert not main(["forecast", project, "--out", str(path), *flags])
    assert not main(["update", project, "--add", "weekly.html", *flags])
    for file in (path, next(tmp_path.glob("*/* weekly.html"))):
        assert ("Tap a result" in file.read_text("utf-8")) == (not flags)
