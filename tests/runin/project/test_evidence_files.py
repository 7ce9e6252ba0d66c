import datetime as dt
import io

import pandas as pd
import pytest
from msgspec.structs import replace

import runin
from runin.analysis.timeline import forecast_rounds, round_ends
from runin.competition.match import Match
from runin.competition.season import season_of
from runin.downloads.downloadable import find_competition
from runin.downloads.season_download import download
from runin.errors import InputError
from runin.project.edits.team_edits import with_team_renamed
from runin.project.overwriting import losses
from runin.project.project import STALE_EXPECTATIONS, Project
from runin.project.updating.from_download import open_download, refreshed
from runin.project.updating.reload import read_again, reloaded
from runin.readers.questions import ChoiceQuestion
from tests.openfootball import season_json, serving
from tests.runin.readers.leagues import TEAMS, facts, invented, lines

LAST_YEAR = dt.date(2024, 8, 10)
LOWER = ("Gale", "Holt", "Ince", "Jura", "Kirk", "Looe")
BELOW_LAST_YEAR = invented(LAST_YEAR, ("Frome", *LOWER[1:]))
BELOW = invented(dt.date(2025, 8, 12), LOWER)
HALF = dt.date(2025, 9, 13)  # The day of the sixth round.


@pytest.fixture
def write(tmp_path):
    def written(name, content, *form):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else lines(content, *form), "utf-8")
        return path

    return written


def results(seasons):
    return facts(match for season in seasons for match in season.matches)


def teams(project):
    return {team for season in project.evidence for team in season.teams}


def priced(matches, later="1.8,3.5,4.5,1.9,1.9"):
    """A file whose prices from the sixth round on are `later`."""
    rows = lines(matches, head="").splitlines()
    prices = ("2.2,3.4,3.2,2,1.8" if match.date < HALF else later for match in matches)
    return "\n".join(["Date,Home,Away,Score,1,X,2,O2.5,U2.5", *map("{},{}".format, rows, prices)])


def test_another_divisions_last_season_is_not_history(write):
    files = write("below.csv", BELOW_LAST_YEAR), write("top.csv", invented(played=0))
    for project in (runin.read(files), runin.read(files[1], evidence=files[0])):
        assert (project.season.teams, project.history) == (TEAMS, ())
        assert results(project.evidence) == facts(BELOW_LAST_YEAR)


def test_the_first_file_named_is_forecast_and_that_is_said(write):
    files = [write("top.csv", invented()), write("below.csv", BELOW)]
    for named, expected in ((files, TEAMS), (files[::-1], LOWER)):
        project = runin.read(named)
        assert project.season.teams == expected
        assert project.notes[0].startswith(f"{named[0].name} is read. For the ratings only")


def test_cup_rows_in_a_leagues_file_are_evidence(write):
    text = lines(invented(), "{d},{h},{a},{s},", "Date,Home,Away,Score,Notes")
    project = runin.read(write("a.csv", text + "2025-09-02,Ashby,Gale,9-0,County Cup\n"))
    assert facts(project.season.matches) == facts(invented())
    assert results(project.evidence) == [("Ashby", "Gale", "2025-09-02", (9, 0))]


def test_a_data_frame_is_evidence_and_outlasts_a_reload(write):
    frame = pd.read_csv(io.StringIO(lines(BELOW)))
    project = runin.read(write("top.csv", invented()), evidence=frame)
    assert results(reloaded(project, read_again(project)).project.evidence) == facts(BELOW)


def test_the_seasons_own_matches_lend_their_odds_and_are_not_counted_twice(write):
    project = runin.read(write("a.csv", invented()), evidence=write("b.csv", priced(invented())))
    assert project.evidence == ()
    assert all(match.odds and match.over_under for match in project.season.matches)


def test_clubs_get_one_name_and_namesakes_stay_apart(write):
    english = ("Arsenal", "Chelsea", "Everton", "Fulham", "Liverpool", "Man City")
    cup = [
        Match("Manchester City FC (ENG)", "Liverpool (URU)", dt.date(2025, 9, 2), (1, 0)),
        Match("Liverpool FC (ENG)", "Nacional (PAR)", dt.date(2025, 9, 2), (2, 0)),
        Match("Liverpool (URU)", "Manchester City FC (ENG)", dt.date(2025, 9, 9), (0, 0)),
    ]
    chile = invented(dt.date(2024, 3, 2), ("Everton", *LOWER[1:]))
    beside = invented(teams=("Arsenal", "Mells", "Nunney", "Oake", "Pill", "Rode"))
    beside = [replace(match, score=match.score[::-1]) for match in beside]
    evidence = write("cup.csv", cup), write("chile.csv", chile), write("county.csv", beside)
    project = runin.read(write("top.csv", invented(teams=english)), evidence=evidence)
    assert teams(project) & set(english) == {"Man City", "Liverpool"}
    assert {"Liverpool (URU)", "Everton (chile)", "Arsenal (county)"} <= teams(project)


def test_a_similar_name_is_proposed_without_stopping(write):
    below = write("b.csv", invented(LAST_YEAR, ("Frome Town", *LOWER[1:])))
    top = write("a.csv", invented(played=0))
    (proposal,) = runin.read(top, evidence=below).origin.report.proposals
    assert proposal.names == ("Frome Town", "Frome")
    assert "Frome" in teams(runin.read(top, evidence=below, same_clubs=[proposal.names]))


@pytest.mark.parametrize(
    ("played", "cutoff", "rounds"),
    [(30, {"as_of": "2025-08-26"}, 2), (30, {"played": 9}, 3), (30, {"played": 0}, 0), (15, {}, 5)],
)
def test_evidence_stops_at_the_cut_off(write, played, cutoff, rounds):
    source = write("a.csv", invented(played=played))
    setup = runin.read(source, evidence=write("b.csv", BELOW), **cutoff).setup()
    assert results(setup.evidence) == facts(BELOW[: 3 * rounds])


def test_with_no_dated_fixture_evidence_stops_at_the_last_result(write):
    project = runin.read(write("a.csv", invented()[:15]), evidence=write("b.csv", BELOW))
    assert results(project.setup().evidence) == facts(BELOW[:12])


def test_an_undated_season_that_is_rewound_has_only_earlier_evidence(write):
    source = write("a-2025-26.csv", invented(played=15), "{h},{a},{s}", "Home,Away,Score")
    evidence = write("b.csv", BELOW_LAST_YEAR + BELOW)
    assert results(runin.read(source, evidence=evidence, played=6).setup().evidence) == facts(
        BELOW_LAST_YEAR
    )
    assert len(runin.read(source, evidence=evidence).setup().evidence) == 2


@pytest.mark.parametrize("played", [15, 21, 30])
@pytest.mark.parametrize("cutoff", [{"as_of": HALF}, {"played": 15}])
def test_a_rewound_forecast_sees_no_later_price_or_evidence(write, played, cutoff):
    def table(later, goals):
        cup = [Match("Ashby", "Brill Town", dt.date(2025, 9, 17), (goals, 0))]
        source, evidence = (
            write("a.csv", priced(invented(played=played), later)),
            write("b.csv", cup),
        )
        return runin.forecast(source, evidence=evidence, runs=500, **cutoff).table

    assert table("1.1,9,21,1.3,3.4", 9).equals(table("15,7,1.2,3.4,1.3", 0))


def test_neither_does_the_timeline_nor_a_backtest(write):
    def answers(later):
        source = write("a.csv", priced(invented(played=21), later))
        project = runin.read(source, runs=500)
        stops = round_ends(project.season, project.rules)[:6]
        points = forecast_rounds(
            project.season, project.setup(), [s for s in stops if s.played <= 15]
        )
        earlier = write("b.csv", invented(LAST_YEAR))
        predicted = runin.backtest([earlier, source], runs=200).predictions
        return repr(list(points)), predicted[predicted.date <= pd.Timestamp(HALF)].filter(
            regex="^(?!book|open)"
        )

    (points, predicted), (same_points, same) = (
        answers("1.1,9,21,1.3,3.4"),
        answers("15,7,1.2,3.4,1.3"),
    )
    assert points == same_points
    assert len(predicted) == 48
    pd.testing.assert_frame_equal(predicted, same, rtol=0, atol=1e-7)  # The solver's tolerance.


def test_coming_prices_count_at_the_latest_result_unless_odds_are_off(write):
    source = write("a.csv", priced(invented(played=15), "1.1,9,21,1.3,3.4"))
    plain = runin.forecast(write("b.csv", invented(played=15)), runs=500).table
    assert not runin.forecast(source, runs=500).table.equals(plain)
    assert runin.forecast(source, runs=500, odds=False).table.equals(plain)


def test_evidence_is_saved_renamed_reloaded_and_protected(write, tmp_path):
    top, below = write("a.csv", invented(played=15)), write("b.csv", BELOW_LAST_YEAR[:20])
    runin.save_project(runin.read(top), tmp_path / "p.runin")
    project = with_team_renamed(runin.read(tmp_path / "p.runin", evidence=below), "Frome", "Vale")
    runin.save_project(project, tmp_path / "p.runin")
    assert runin.load_project(tmp_path / "p.runin") == project
    assert "the evidence from b" in losses(project, runin.read(top))
    with pytest.raises(InputError, match=r"b\.csv"):
        runin.forecast(project, runs=100).export(below)
    write("b.csv", BELOW_LAST_YEAR)
    fresh = reloaded(project, read_again(project)).project
    assert (len(results(fresh.evidence)), teams(fresh)) == (30, {"Vale", *LOWER[1:]})
    below.unlink()
    outcome = reloaded(fresh, read_again(fresh))
    assert outcome.project.evidence == fresh.evidence
    assert "no longer there" in outcome.notes[-1]


def test_a_download_brings_whichever_tiers_beside_it_exist(monkeypatch):
    def tier(year, played):
        page = season_json(year, played).replace(b"Test League", b"Second Tier")
        for old, new in zip((b"Ashby", b"Brinkworth", b"Cowden", b"Dunlow"), LOWER, strict=False):
            page = page.replace(old, new.encode())
        return page

    with serving(monkeypatch) as server:
        server.pages["/2025-26/en.2.json"] = tier(2025, 4)
        project = open_download(download(find_competition("en.1"), "2025"))
        assert [(e.competition, len(e.matches)) for e in project.evidence] == [("Second Tier", 4)]
        server.pages |= {"/2025-26/en.2.json": tier(2025, 6), "/2024-25/en.2.json": tier(2024, 12)}
        assert [len(each.matches) for each in refreshed(project).project.evidence] == [12, 6]


INTERNATIONALS = """date,home_team,away_team,home_score,away_score,tournament,neutral
1950-06-01,Ghana,Togo,1,0,Friendly,FALSE
2016-06-01,Swaziland,Togo,1,0,Friendly,FALSE
2016-09-01,Ghana,Zaire,2,0,Qualifiers,FALSE
2016-09-09,Togo,Ghana,2,2,Qualifiers,FALSE
2017-06-01,Ghana,Togo,3,0,Coast Games,TRUE
2017-06-05,Togo,Benin,1,1,Coast Games,TRUE
2017-06-09,Benin,Ghana,0,1,Coast Games,TRUE
"""


def test_internationals_offer_their_tournaments_and_the_rest_is_evidence(write):
    former = "current,former,start_date,end_date\nDR Congo,Zaire,1971-01-10,2016-12-31\n"
    files = write("results.csv", INTERNATIONALS), write("former_names.csv", former)
    with pytest.raises(ChoiceQuestion) as asked:
        runin.read(files)
    assert list(asked.value.choices) == ["Coast Games", "Qualifiers"]
    project = runin.read(files, division="Coast Games")
    assert [match.neutral for match in project.season.matches] == [True] * 3
    assert (project.history, len(results(project.evidence))) == ((), 3)
    assert teams(project) == {"Swaziland", "Togo", "Ghana", "DR Congo"}


def test_beside_a_tournaments_own_file_internationals_are_evidence(write):
    own = "Date,Home,Away,Score\n2017-06-02,Togo,Ghana,0-3\n2017-06-05,Togo,Benin,\n"
    own += "2017-06-09,Benin,Ghana,"
    project = runin.read([write("results.csv", INTERNATIONALS), write("games.csv", own)])
    assert (len(project.season.results), len(results(project.evidence))) == (1, 3)


@pytest.mark.parametrize(
    ("evidence", "message"), [(3, "a path"), ("no.csv", "Cannot read"), ("p.runin", "is a project")]
)
def test_bad_evidence_is_refused(evidence, message):
    with pytest.raises(InputError, match=message):
        runin.read("demo", evidence=evidence)


def test_a_league_that_was_typed_in_takes_evidence(write):
    empty = Project("Vale", season_of("2025-26", (), teams=TEAMS))
    project = runin.read(empty, evidence=write("b.csv", BELOW_LAST_YEAR))
    assert results(project.setup().evidence) == facts(BELOW_LAST_YEAR)


def test_the_real_world_cup_among_all_internationals(data):
    files = sorted((data / "internationals").glob("*.csv"))
    own = runin.read(files, division="FIFA World Cup", season=2022, played=0)
    beside = runin.read(data / "competitions/worldcup/2022.json", evidence=files, played=0)
    assert (own.rules.name, len(own.season.results)) == ("world-cup", 64)
    for project in (own, beside):
        known = project.setup().evidence
        assert set(project.season.teams) <= set(known[-1].teams)
        assert known[-1].matches[-1].date == dt.date(2022, 11, 19)
    assert len(results(own.evidence)) == len(results(beside.evidence))


def test_the_leagues_earlier_seasons_are_history_even_as_evidence(write):
    top, below = write("a.csv", invented(played=9)), write("c.csv", invented(LAST_YEAR, LOWER))
    earlier = write("b.csv", invented(dt.date(2023, 8, 12)) + invented(LAST_YEAR))
    given = runin.read(top, evidence=[below, earlier])
    assert [each.label for each in given.setup().history] == ["2023-24", "2024-25"]
    assert [each.teams for each in given.setup().evidence] == [LOWER]
    assert runin.fit(given).ratings.equals(runin.fit([top, earlier], evidence=below).ratings)


def test_the_tier_below_is_evidence_even_if_it_was_saved_as_history(write):
    fresh = runin.read([write("a.csv", invented(played=0)), write("b.csv", BELOW_LAST_YEAR)])
    assert replace(fresh, history=fresh.evidence, evidence=()).setup() == fresh.setup()


def test_expectations_say_when_their_evidence_has_changed(write):
    top, earlier = write("a.csv", invented(played=9)), write("b.csv", invented(LAST_YEAR))
    expected = runin.read(top, expect={"elo": {"Ashby": 1700, "Frome": 1500}})
    assert STALE_EXPECTATIONS not in expected.notes
    assert STALE_EXPECTATIONS in runin.forecast(expected, evidence=earlier, runs=100).notes
    write("a.csv", invented(played=15))
    assert STALE_EXPECTATIONS not in reloaded(expected, read_again(expected)).project.notes
    again = runin.read(expected, evidence=earlier, expect={"elo": {"Ashby": 1700, "Frome": 1500}})
    assert STALE_EXPECTATIONS not in again.notes


def test_a_backtest_cuts_earlier_seasons_that_came_as_evidence(write):
    earlier = write("b.csv", invented(dt.date(2023, 8, 12)) + invented(LAST_YEAR))
    top = write("a.csv", invented())
    scored = runin.backtest(top, evidence=earlier, as_of="2024-09-20", runs=100).predictions
    assert pd.Timestamp(LAST_YEAR) < scored.date.max() < pd.Timestamp("2024-09-20")
