import datetime as dt
import json

import pytest

from runin.competition.match import Match
from runin.downloads import web_client
from runin.downloads.downloadable import competitions, find_competition, matching
from runin.downloads.freshness import freshness
from runin.downloads.season_cache import cached_league
from runin.downloads.season_download import download
from runin.errors import InputError
from runin.presets.rulebook import preset_names
from runin.progress import Cancelled
from tests.openfootball import season_json

pytestmark = pytest.mark.usefixtures("server")

ENGLAND = find_competition("en.1")
CURRENT = "/2025-26/en.1.json"
UNCONFIRMED = "Neither its title nor its teams show this to be {}: check them."
WINTER = dt.date(2026, 1, 10)


def test_a_season_comes_with_the_two_before_it(server):
    fetched = download(ENGLAND, today=WINTER)
    assert (fetched.season, fetched.problem) == ("2025-26", None)
    assert fetched.notes == (UNCONFIRMED.format("Premier League"),)
    assert [file.read_bytes() for file in fetched.files] == list(server.pages.values())


def test_cached_files_are_known_when_opened_again():
    files = list(map(str, download(ENGLAND, "2025").files))
    assert cached_league(files) == "en.1"
    assert cached_league([*files, "/elsewhere/en.1_2025-26.json"]) is cached_league([]) is None


def test_a_calendar_year_league(server):
    server.pages = {f"/{year}/br.1.json": season_json(year, month=4) for year in (2025, 2026)}
    fetched = download(find_competition("Brasileirão"), today=dt.date(2026, 5, 1))
    assert [file.name for file in fetched.files] == ["br.1_2025.json", "br.1_2026.json"]
    assert fetched.notes == (
        "2024 is left out of the history: the source does not have that season.",
        UNCONFIRMED.format("Brasileirão"),
    )


def test_the_default_season_falls_back_and_a_named_one_does_not():
    fetched = download(ENGLAND, today=dt.date(2026, 7, 20))
    assert (fetched.season, len(fetched.files)) == ("2025-26", 3)
    assert "2026-27 could not be downloaded" in fetched.notes[0]
    with pytest.raises(InputError, match="does not have that season"):
        download(ENGLAND, "2026-27")


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (404, "does not have"),
        (503, "error 503"),
        (b"<!doctype html><title>Sign in to the Wi-Fi</title>", "not a whole list"),
        (b"", "not a whole list"),
        (b'{"message": "rate limit"}', "not a whole list"),
        (b'{"matches": []}', "not a whole list"),
        (season_json(2025)[:-40], "not a whole list"),
        (("cut", season_json(2025)), "cut off"),
        (season_json(2025, played=0), "only 0 of its 6"),
        (b" " * 6_000_000, "larger than 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_never_replaces_good_data(server, page, cause):
    good = download(ENGLAND, "2025-26").files[-1].read_bytes()
    server.pages[CURRENT] = page
    fetched = download(ENGLAND, "2025-26")
    assert fetched.files[-1].read_bytes() == good
    assert cause in fetched.problem
    assert "is the copy downloaded on" in fetched.notes[0]


def test_the_cache_serves_offline(server):
    online = download(ENGLAND, today=WINTER)
    server.shutdown()
    server.server_close()
    offline = download(ENGLAND, today=WINTER)
    assert offline.files == online.files
    assert "could not be reached" in offline.problem
    with pytest.raises(InputError, match="could not be reached"):
        download(find_competition("de.1"), today=WINTER)


def test_a_silent_server_is_waited_for_once(server, monkeypatch):
    monkeypatch.setattr(web_client, "TIMEOUT_SECONDS", 0.2)
    server.pages[CURRENT] = "silent"
    with pytest.raises(InputError, match="too long"):
        download(ENGLAND, today=WINTER)
    assert server.asked == [CURRENT]


def test_a_damaged_cache_is_not_served_and_is_mended(server):
    file = download(ENGLAND, "2025").files[-1]
    file.write_bytes(b"\xff{")
    good, server.pages[CURRENT] = server.pages[CURRENT], 500
    with pytest.raises(InputError, match="error 500"):
        download(ENGLAND, "2025")
    server.pages[CURRENT] = good
    assert download(ENGLAND, "2025").files[-1].read_bytes() == good


def test_older_files_group_their_matches_in_rounds(server):
    rounds = [{"name": "Matchday 1", "matches": json.loads(season_json(2025))["matches"]}]
    server.pages[CURRENT] = json.dumps({"rounds": rounds}).encode()
    assert download(ENGLAND, "2025").problem is None


def test_cancelling_asks_for_nothing_more(server):
    server.pages[CURRENT] = "silent"

    def cancel(share):
        if server.asked:
            raise Cancelled

    with pytest.raises(Cancelled):
        download(ENGLAND, "2025", progress=cancel)
    assert server.asked == [CURRENT]


def test_an_address_without_a_scheme_is_refused():
    with pytest.raises(InputError, match="not a web address"):
        download(ENGLAND, "2025", url="/a/folder")


@pytest.mark.parametrize("text", ["2025", "2025-26", "2025/26", "2025/2026", "25/26", " 2025–26 "])
def test_seasons_as_people_write_them(text):
    assert ENGLAND.year_of(text) == 2025


@pytest.mark.parametrize("text", ["2025-27", "1999", "last year", "../2025"])
def test_other_seasons_are_refused(text):
    with pytest.raises(InputError, match="Write it as 2025-26"):
        ENGLAND.year_of(text)


def test_leagues_go_by_code_rules_or_title():
    assert {find_competition(name).code for name in ("ES.1", "la-liga", "La Liga")} == {"es.1"}
    lacking = {"scottish-championship", "scottish-league-one", "scottish-league-two", "generic"}
    assert set(preset_names()) - {each.name for each in competitions()} == lacking
    with pytest.raises(InputError, match="Nearest: premier-league"):
        find_competition("premier")


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("prem", "en.1"),
        ("laliga", "es.1"),
        ("TURKEY", "tr.1"),
        ("euro", "euro"),
        ("ucl", "uefa.cl"),
    ],
)
def test_typing_finds_a_competition(typed, first):
    assert matching(typed)[0].code == first


def test_tournaments_come_every_four_years():
    world = find_competition("World Cup")
    assert [world.years(dt.date(2025, month, 9))[0] for month in (11, 12)] == [2022, 2026]
    with pytest.raises(InputError, match="Write it as 2022"):
        world.year_of("2023")


def test_a_source_without_fixtures_is_behind_once_its_results_dry_up():
    matches = [Match("A", "B", WINTER, (1, 0)), Match("B", "A", generated=True)]
    behind = [freshness(matches, WINTER + dt.timedelta(days)).is_behind for days in (7, 30)]
    assert behind == [False, True]
    assert not freshness(matches[:1], WINTER + dt.timedelta(30)).is_behind


def test_freshness_counts_only_fixtures_that_are_past():
    days = [dt.date(2026, 1, day) for day in (2, 3, 9, 10, 17)]
    matches = [Match("A", "B", day, (1, 0) if day.day == 3 else None) for day in days]
    state = freshness([*matches, Match("A", "C", days[0], status="postponed")], WINTER)
    assert state[:2] == (dt.date(2026, 1, 3), 2)
    assert "3 January 2026. 2 past fixtures still lack a result" in str(state)
