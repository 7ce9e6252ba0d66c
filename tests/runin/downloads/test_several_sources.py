"""Choosing among the sources, and holding each to the competition and season asked for."""

import asyncio
import datetime as dt
import json
import re
import shutil

import pytest
from msgspec.structs import replace

import runin
from runin.competition.match import InPlay
from runin.competition.scenario import Edit, Scenario
from runin.downloads.downloadable import competitions, find_competition
from runin.downloads.providers import OPENFOOTBALL, OPENLIGADB, PROVIDERS, addresses
from runin.downloads.season_cache import cache_folder, provider_of
from runin.downloads.season_download import download
from runin.downloads.verification import read_reply
from runin.downloads.web_client import Unavailable
from runin.errors import InputError
from runin.progress import no_progress
from runin.project.edits.results import with_result
from runin.project.missing_evidence import downloaded, most_helpful, with_missing
from runin.project.updating.from_download import refreshed
from runin.readers.read_options import ReadOptions
from runin_app.cli import main
from tests.openfootball import (
    EVERY_SOURCE,
    football_data,
    openligadb,
    season_json,
    season_text,
    serving,
)
from tests.runin.readers.leagues import read_text

GERMANY = find_competition("de.1")
WINTER = dt.date(2026, 1, 10)
PAGES = {
    "football-json": ("/2025-26/de.1.json", season_json),
    "openfootball": ("/openfootball/deutschland/master/2025-26/1-bundesliga.txt", season_text),
    "openligadb": ("/getmatchdata/bl1/2025", openligadb),
    "football-data": ("/v4/competitions/BL1/matches?season=2025", football_data),
}
JSON, TEXT, LIGA, DATA = (path for path, _ in PAGES.values())


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("RUNIN_FOOTBALL_DATA_KEY", "0123abcd")
    with serving(monkeypatch, EVERY_SOURCE) as server:
        server.pages = {path: write(2025, 4) for path, write in PAGES.values()}
        server.pages["/2024-25/de.1.json"] = season_json(2024)
        yield server


def scores(season):
    return [match.score for match in season.results]


@pytest.mark.parametrize("freshest", PAGES)
def test_the_freshest_source_is_taken_and_credited(server, freshest):
    path, write = PAGES[freshest]
    server.pages[path] = write(2025, 7)
    project = runin.download("bundesliga", 2025)
    assert scores(project.season) == [(n % 3, n % 2) for n in range(7)]
    assert [each.teams for each in project.history] == [project.season.teams]
    assert project.origin.providers[0] == freshest
    said = "24 October 2025. 5 past fixtures still lack a result"
    assert any(said in note and PROVIDERS[freshest].credit in note for note in project.notes)


@pytest.mark.parametrize("suffix", ["csv", "md", "json", "html"])
def test_exports_carry_the_credit(server, tmp_path, suffix):
    server.pages[LIGA] = openligadb(2025, 7)
    runin.forecast(runin.download("de.1", 2025), runs=200).export(tmp_path / f"out.{suffix}")
    assert OPENLIGADB.credit in (tmp_path / f"out.{suffix}").read_text(encoding="utf-8")


def test_copied_files_keep_their_credit(server, tmp_path):
    server.pages[LIGA] = openligadb(2025, 7)
    assert main(["download", "de.1", "2025", "--out", str(tmp_path)]) == 0
    assert runin.read(tmp_path / "de.1_2025-26.json").origin.credit == OPENLIGADB.credit


def test_ties_that_await_their_draw_are_no_faults():
    finals = "\n▪ Finals, Semifinals\nSat Apr 4\nN.N. v N.N.\nSun Apr 5\nN.N. v N.N."
    copy = read_reply(season_text(2025, 4) + finals.encode(), OPENFOOTBALL, GERMANY, 2025)
    assert (len(copy.season.results), copy.content.count(b"N.N.")) == (4, 4)
    assert not any("left out" in warning for warning in copy.warnings)


def test_a_failure_names_only_the_source_that_has_the_season(server):
    server.pages = {TEXT: 500}
    with pytest.raises(InputError, match=r"downloaded: at openfootball, [^;]* error 500\.$"):
        download(GERMANY, "2025")


@pytest.mark.parametrize("path", [LIGA, DATA])
def test_a_match_that_was_never_ended_is_overdue_and_not_in_play(server, path):
    later = "2025-12-01T00:20:00"
    result = {"resultName": "Endergebnis", "pointsTeam1": 2, "pointsTeam2": 1, "resultTypeID": 2}
    server.pages[path] = {
        LIGA: openligadb(2025, 5, matchResults=[result], lastUpdateDateTime=later),
        DATA: football_data(2025, 5, status="IN_PLAY", lastUpdated=f"{later}Z"),
    }[path]
    season = runin.download("de.1", 2025).season
    assert (len(season.results), [m for m in season.matches if m.in_play]) == (5, [])


def test_failing_sources_do_not_stop_the_rest(server):
    server.pages |= {JSON: 500, TEXT: b"<html>Sign in</html>", DATA: 400}
    fetched = download(GERMANY, "2025")
    assert (provider_of(fetched.files[-1]), fetched.problem) == ("openligadb", None)
    assert "football-data.org was passed over: your key was refused." in fetched.notes


@pytest.mark.parametrize("failure", [429, 500, 503, b"{}"])
def test_only_a_season_that_every_source_lacks_gives_way_to_the_last(server, failure):
    server.pages |= {JSON: 404, TEXT: 404, DATA: 404, LIGA: b"[]"}
    assert download(GERMANY, today=WINTER).season == "2024-25"
    server.pages[TEXT] = failure
    with pytest.raises(InputError, match="2025-26 could not be downloaded"):
        download(GERMANY, today=WINTER)


def test_a_change_of_source_keeps_names_pins_and_entries(server):
    project = runin.download("de.1", 2025)
    *_, pinned, entered = (match.fixture for match in project.season.matches)
    scenarios = (Scenario("Hope", edits=(Edit(pinned, pin=(4, 4)),)),)
    project = replace(with_result(project, entered, (7, 0)), scenarios=scenarios)
    teams = project.season.teams
    renamed = openligadb(2025, 6).replace(b"SV Cowden", b"Viktoria 1904")
    for played, page in ((6, {LIGA: renamed}), (8, {DATA: football_data(2025, 8)})):
        server.pages |= page
        project, notes, dropped = refreshed(project)[:3]
        assert (notes[0], dropped) == ("2 new results.", ())
        assert "now come from another source" in notes[-1]
        assert not any("Ashby" in note for note in notes)
        assert (project.season.teams, project.history[0].teams) == (teams, teams)
        assert scores(project.season) == [*((n % 3, n % 2) for n in range(played)), (7, 0)]
        assert project.scenarios == scenarios


def test_a_staler_source_takes_no_results_away_while_the_freshest_is_down(server):
    server.pages[LIGA] = openligadb(2025, 6)
    project = runin.download("de.1", 2025)
    server.pages[LIGA] = 500
    assert len(runin.download("de.1", 2025).season.results) == 6
    for _ in ("with the cache", "on another computer"):
        with pytest.raises(InputError, match=r"fewer results.*Nothing changed"):
            refreshed(project)
        shutil.rmtree(cache_folder())
    server.pages[LIGA] = openligadb(2025, 5)  # It has annulled a result of its own.
    assert len(refreshed(project).project.season.results) == 5


def test_a_project_saved_without_its_sources_still_refreshes(server):
    project = runin.download("de.1", 2025)
    old = replace(project, origin=replace(project.origin, providers=(), files=()))
    assert old.origin.credit == OPENFOOTBALL.credit
    server.pages[TEXT] = season_text(2025, 5)
    assert refreshed(old).notes[0] == "1 new result."


@pytest.mark.parametrize("early", [range(6), range(6, 12), range(9), [4]], ids=str)
@pytest.mark.parametrize("title", ["Test League 2025/26", "Test League"])
def test_matches_dated_a_year_early_never_open_as_another_season(server, early, title):
    page = json.loads(season_json(2025))
    days = [dt.date.fromisoformat(match["date"]) for match in page["matches"]]
    for n in early:
        page["matches"][n]["date"] = str(days[n].replace(year=days[n].year - 1))
    server.pages = {JSON: json.dumps(page | {"name": title}).encode()}
    project = runin.download("de.1", 2025)
    assert (project.season.label, project.history) == ("2025-26", ())
    assert [match.date for match in project.season.matches] == days
    assert any("year" in note and "dated" in note for note in project.notes)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (season_json(2024), "another season, 2024-25"),
        (season_json(2024).replace(b"2024/25", b"2025/26"), "not all of 2025-26"),
        (season_json(2025).replace(b"Test League", b"Spanish La Liga"), "competition, La Liga"),
        (season_text(2025, teams=("Elm", "Fir", "Oak", "Yew")), "with other teams"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_season_or_league_never_replaces_the_good_copy(server, page, cause):
    good = download(GERMANY, "2025").files[-1].read_bytes()
    server.pages = {TEXT: page}
    fetched = download(GERMANY, "2025")
    assert cause in fetched.problem
    assert fetched.files[-1].read_bytes() == good


@pytest.mark.parametrize("code", ["en.1", "es.2", "sco.1"])
def test_real_clubs_give_a_league_away_whatever_its_title(data, code):
    page = json.loads((data / "competitions/england/championship-2024-25.json").read_bytes())
    untitled = json.dumps({"matches": page["matches"]}).encode()
    with pytest.raises(Unavailable, match="another competition, Championship"):
        read_reply(untitled, OPENFOOTBALL, find_competition(code), 2024)


@pytest.mark.parametrize(
    ("file", "code", "year"),
    [
        ("competitions/england/championship-2024-25.txt", "en.2", 2024),
        ("competitions/mexico/2024-25.txt", "mx.1", 2024),
        ("competitions/mls/2024.txt", "mls", 2024),
        ("competitions/uefa/cl-2025-26.txt", "uefa.cl", 2025),
        ("competitions/euro/2028.txt", "euro", 2028),
        ("formats/footballdataorg_PL_2025.json", "en.1", 2025),
    ],
)
def test_the_cached_copy_reads_as_the_real_reply_does(data, file, code, year):
    reply = (data / file).read_bytes()
    provider = OPENFOOTBALL if file.endswith("txt") else PROVIDERS["football-data"]
    cached = read_reply(reply, provider, find_competition(code), year).content
    one, other = (read_text(each.decode(), ReadOptions()) for each in (reply, cached))
    assert (one.season, one.history) == (other.season, other.history)


def test_one_faulty_row_does_not_cost_the_season(server):
    server.pages = {JSON: season_json(2025).replace(b"2025-08-15", b"2025-08-45")}
    project = runin.download("de.1", 2025)
    assert len(project.season.results) == 11
    assert any('row 2: left out, as "2025-08-45" is not a date' in each for each in project.notes)


def test_awards_and_called_off_matches_survive_the_cache():
    lines = season_text(2025, 3).decode().split("\n")
    remarks = ["3-0 [awarded]", "[postponed]", "1-0 [abandoned]", "0-0 [away walkover]"]
    remarks += ["[home walkover]", "[double forfeit]", "2-1 [awarded to the away team]"]
    for n, remark in enumerate(remarks):
        lines[13 + 3 * n] += remark
    text = "\n".join(lines)
    season = read_text(text, ReadOptions()).season
    assert {"awarded", "postponed", "abandoned"} < {match.status for match in season.matches}
    assert read_reply(text.encode(), OPENFOOTBALL, GERMANY, 2025).season == season


GOALS = [{"scoreTeam1": 0, "scoreTeam2": 1, "matchMinute": 9}]
KICKS = {"fullTime": {"home": 3, "away": 2}, "penalties": {"home": 2, "away": 1}}


@pytest.mark.parametrize(
    ("path", "keys", "state", "is_estimated"),
    [
        (DATA, {"status": "IN_PLAY", "minute": 67}, InPlay((2, 1), 67), False),
        (
            DATA,
            {"status": "IN_PLAY", "minute": "90", "injuryTime": 3},
            InPlay((2, 1), 90, 3),
            False,
        ),
        (DATA, {"status": "PAUSED"}, InPlay((2, 1), 45, at_break=True), False),
        (DATA, {"status": "PENALTY_SHOOTOUT", "score": KICKS}, InPlay((1, 1), 120, 0, True), False),
        (DATA, {"status": "IN_PLAY"}, InPlay((2, 1), 30), True),
        # Updated 80 minutes after the kick-off, of which 18 were stoppages and the interval.
        (LIGA, {"goals": GOALS}, InPlay((0, 1), 63), True),
        (LIGA, {"goals": [GOALS[0] | {"matchMinute": 70}]}, InPlay((0, 1), 70), True),
    ],
)
def test_a_match_in_play_is_a_live_score_and_no_result(server, path, keys, state, is_estimated):
    page = server.pages[path] = (football_data if path == DATA else openligadb)(2025, 4, **keys)
    saved, project = read_text(page.decode(), ReadOptions()), runin.download("de.1", 2025)
    for season, notes in ((saved.season, saved.report.notes), (project.season, project.notes)):
        assert scores(season) == [(n % 3, n % 2) for n in range(4)]
        assert [match.in_play for match in season.remaining] == [state] + [None] * 7
        assert any("is estimated" in note for note in notes) == is_estimated
    assert any("1 match is in play" in note for note in project.notes)


def test_kicks_are_taken_out_of_a_second_leg_that_was_not_level():
    """Liverpool 0-1 Paris Saint-Germain in March 2025, and 1-4 on penalties."""
    parts = {"fullTime": (1, 5), "regularTime": (0, 1), "extraTime": (0, 0), "penalties": (1, 4)}
    score = {part: {"home": home, "away": away} for part, (home, away) in parts.items()}
    page = football_data(2025, 4, status="FINISHED", score=score)
    match = read_text(page.decode(), ReadOptions()).season.results[-1]
    assert (match.score, match.shoot_out) == ((0, 1), (1, 4))


def test_older_openligadb_files_start_their_keys_with_capitals():
    page = openligadb(2025, 7, goals=GOALS).decode()
    older = re.sub(r'"[a-z](?=\w*":)', lambda found: found[0].upper(), page)
    assert read_text(older, ReadOptions()).season == read_text(page, ReadOptions()).season


def test_a_download_takes_a_missing_minute_from_the_clock():
    kick_off = dt.datetime.now(dt.UTC) - dt.timedelta(minutes=20)
    year = GERMANY.years(kick_off.date())[0]
    page = openligadb(year, 4, goals=GOALS, matchDateTimeUTC=kick_off.isoformat())
    matches = read_reply(page, OPENLIGADB, GERMANY, year).season.matches
    assert [match.in_play for match in matches if match.in_play] == [InPlay((0, 1), 20)]


def test_a_world_cup_comes_with_the_internationals(server, data):
    header, *rows = (data / "internationals/results.csv").read_bytes().splitlines(keepends=True)
    cup = (data / "competitions/worldcup/2026-before.json").read_bytes()
    server.pages = {
        "/openfootball/worldcup.json/master/2026/worldcup.json": cup,
        "/martj42/international_results/master/results.csv": b"".join([header, *rows[-1500:]]),
    }
    project = runin.download("World Cup", 2026)
    assert (project.rules.name, project.season.results) == ("world-cup", [])
    assert {*project.season.teams} <= {team for each in project.evidence for team in each.teams}
    assert "Mart Jürisoo" in project.origin.credit
    assert project.origin.providers == ("openfootball", "internationals")

    from_file = runin.read(data / "competitions/worldcup/2026-before.json")
    missing = most_helpful(from_file)._replace(year=2026)
    files = downloaded(missing, no_progress)
    added = with_missing(from_file, missing.kind, files, no_progress).project
    assert (added.evidence, added.origin.providers) == (project.evidence, ("internationals",))


def test_a_european_cup_comes_with_its_clubs_leagues_and_its_last_seasons(server, data):
    cup = "/openfootball/champions-league/master/{}/cl.txt"
    server.pages = {
        cup.format(label): (data / f"competitions/uefa/cl-{label}.txt").read_bytes()
        for label in ("2024-25", "2025-26")
    }
    server.pages["/2025-26/en.1.json"] = (
        data / "formats/openfootball_2025-26_en.1.json"
    ).read_bytes()
    project = runin.download("champions-league", 2025)
    assert (project.rules.name, project.history) == ("champions-league", ())
    shared = [len({*each.teams} & {*project.season.teams}) for each in project.evidence]
    assert [each.label for each in project.evidence] == ["2024-25", "2025-26"]
    assert shared[1] == 6  # England's entrants.
    assert sum("/v4/" in path for path in server.asked) == 1


def test_finished_earlier_seasons_are_not_asked_for_again(server):
    for _ in range(2):
        download(GERMANY, "2025")
    assert (server.asked.count(JSON), server.asked.count("/2024-25/de.1.json")) == (2, 1)


def test_downloading_works_inside_a_running_event_loop(server):
    async def in_a_notebook():
        return runin.download("de.1", 2025)

    assert len(asyncio.run(in_a_notebook()).season.results) == 4


def test_the_command_lists_competitions_and_each_sources_answer(server, capsys):
    server.pages |= {LIGA: openligadb(2025, 6), TEXT: 500}
    assert main(["download", "--list", "germany", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["competitions"]
    assert [each["code"] for each in listed] == ["de.1", "de.2", "de.3"]
    assert main(["download", "de.1", "2025", "--json"]) == 0
    printed = capsys.readouterr()
    found = json.loads(printed.out)
    assert [each["results"] for each in found["sources"]] == [None, 4, 6, 4]
    assert found["source"] == "openligadb" and OPENLIGADB.credit in printed.err


def test_a_mirror_turns_the_other_sources_off(monkeypatch):
    monkeypatch.delenv("RUNIN_DOWNLOAD_URL")
    assert {each.id for each in addresses()} == PROVIDERS.keys()
    assert [each.id for each in addresses("http://127.0.0.1:1")] == ["football-json"]
    for each in competitions():
        assert each.paths.keys() <= PROVIDERS.keys()
        assert all(map(find_competition, each.evidence))


def test_a_league_that_nothing_confirms_comes_with_a_warning(data):
    unknown = read_reply(season_text(2025), OPENFOOTBALL, GERMANY, 2025)
    assert "nor its teams show this to be Bundesliga" in unknown.warnings[-1]
    page = (data / "competitions/england/championship-2024-25.json").read_bytes()
    assert not read_reply(page, OPENFOOTBALL, find_competition("en.2"), 2024).warnings
