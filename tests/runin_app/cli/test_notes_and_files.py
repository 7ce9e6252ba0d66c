import csv

import pytest

import runin
from runin.readers.demo import demo_league
from runin_app.cli import main

FEW = "--runs", 500


@pytest.fixture
def small(cases):
    return cases / "never-scored.csv"


@pytest.mark.parametrize(
    ("options", "note"),
    [
        (["--award", "Ashby v Dunlow=3-0", "--played", 0], "its award does not count yet"),
        (["--deduct", "Ashby=2@2026-08-25", "--played", 1], "falls after the cut-off"),
        (["--pin", "Ashby v Dunlow=0-9"], "the pin replaces its result"),
        (["--pin", "Ashby v Dunlow=home"], "the pin changes nothing"),
        (["--played", 7], "all 6 count"),
        (["--rules", "premier-league"], "made for 20 teams, and this season has 4"),
    ],
)
def test_an_option_that_may_surprise_gets_a_note(answer, small, options, note):
    usual = answer("table", small)["notes"]
    assert any(note in each for each in answer("table", small, *options)["notes"])
    assert not any(note in each for each in usual)


def test_the_forecast_has_the_same_notes_as_in_python(answer):
    notes = answer("forecast", "demo", "--rules", "premier-league", *FEW)["notes"]
    assert notes == runin.forecast("demo", rules="premier-league", runs=500).notes
    assert any("may pass down" in note for note in notes)


def test_a_pinned_outcome_counts_in_the_table_with_its_goals_open(answer, small):
    table = answer("table", small, "--pin", "Dunlow v Ashby=home")
    row = next(row for row in table["teams"] if row["team"] == "Dunlow")
    assert (row["points"], row["goals_for"], row["open_scores"]) == (3, 0, 1)


def test_an_award_of_an_unlisted_fixture_counts_after_the_last_result(answer, small):
    table = answer("table", small, "--award", "Dunlow v Ashby=3-0", "--as-of", "2026-12-01")
    assert {row["team"]: row["points"] for row in table["teams"]}["Dunlow"] == 3


def test_a_saved_project_gives_the_same_forecast(answer, small, tmp_path):
    options = "--pin", "Dunlow v Ashby=away", "--deduct", "Brill=1", "--played", 5, "--seed", 7
    first = answer("forecast", small, *options, *FEW, "--out", tmp_path / "ours.runin")
    assert answer("forecast", tmp_path / "ours.runin") == first


def test_the_file_of_seasons_says_what_made_it(answer, small, tmp_path):
    answer("forecast", small, *FEW, "--out", tmp_path / "seasons.csv", "--simulated-seasons", 2)
    with (tmp_path / "seasons.csv").open(encoding="utf-8-sig", newline="") as file:
        first, *others = (row["About"] for row in csv.DictReader(file))
    assert "League: never-scored 2026-27" in first
    assert "Seed: 1" in first
    assert others == [""] * 7


def test_the_timeline_ends_at_the_forecast(answer, small):
    forecast = answer("forecast", small, "--timeline", *FEW)
    for row in forecast["teams"]:
        course = forecast["timeline"][row["team"]]
        assert [stop["played"] for stop in course] == [0, 2, 4, 6]
        assert course[-1]["points_mean"] == row["points_mean"]
    for move in forecast["movers"]:
        before, now = forecast["timeline"][move["team"]][-2:]
        chances = [stop["chances"][move["chance_of"]] for stop in (before, now)]
        assert chances == [move["was"], move["now"]]


def test_a_season_that_a_project_lacks_is_refused(capsys):
    assert main(["table", "demo", "--season", "1999-00"]) == 2
    assert "demo is of 2026-27" in capsys.readouterr().err
    assert main(["table", "demo", "--season", "2026/27"]) == 0


def test_a_mistaken_option_gets_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["table", "demo", "--runs", "many"])
    assert capsys.readouterr().err.count("\n") == 1


def test_the_readable_forecast_fits_a_terminal(capsys, data):
    assert (
        main(["forecast", str(data / "tables" / "premier-league-2023-24.csv"), "--runs=500"]) == 0
    )
    rows = [line for line in capsys.readouterr().out.splitlines() if "  " in line]
    assert 60 < max(map(len, rows)) <= 110


def test_a_finished_season_is_not_spoken_of_as_still_to_come(capsys, data):
    season = data / "tables" / "premier-league-2023-24.csv"
    assert main(["forecast", str(season), "--played=380", "--runs=10"]) == 0
    assert "Burnley, Luton and Sheffield United are relegated." in capsys.readouterr().out


def test_history_after_the_cut_off_is_unknown(answer, data, tmp_path):
    folder = data / "seasons" / "premier-league"
    heading, *rows = (folder / "2022-23.csv").read_text().splitlines()
    early = tmp_path / "2022-23.csv"
    early.write_text("\n".join([heading, *(row for row in rows if row < "2023-03-01")]))
    asked = "--as-of", "2023-03-01", "--home", "Arsenal", "--away", "Everton"
    whole, part = (
        answer("match", folder / "2023-24.csv", history, *asked)["outcome"]
        for history in (folder / "2022-23.csv", early)
    )
    assert whole == pytest.approx(part)


@pytest.mark.parametrize(
    ("file", "matches"),
    [
        ("austria-2021-22.csv", 192),
        ("belgium-2024-25.json", 312),
        ("champions-league-2024-25.json", 144),
        ("greece-2024-25.json", 236),
        ("scotland-2024-25.json", 228),
    ],
)
def test_generic_rules_invent_no_fixtures_for_a_finished_season(answer, data, file, matches):
    read = answer("inspect", data / "tables" / file, "--rules", "generic")
    assert (read["played"], read["unplayed_generated"]) == (matches, 0)


def test_points_needed_before_a_split_for_a_team_unsure_of_its_group(answer, data):
    file = data / "tables" / "belgium-2024-25.json"
    assert (
        answer("team", file, "--team", "Cercle Brugge", *FEW)["points_needed"]["at_split"] is True
    )


def test_a_file_named_after_its_league_is_recognised(answer, data):
    assert (
        answer("table", data / "tables" / "first-division-1998-99.csv")["rules"] == "championship"
    )


def test_a_dead_heat_has_no_favourite(capsys, cases):
    assert main(["forecast", str(cases / "dead-heat.csv"), "--played=2", "--runs=100"]) == 0
    assert "Ashby and Brill finish level at the top" in capsys.readouterr().out


def test_the_table_does_not_claim_that_lots_were_drawn(capsys, cases):
    assert main(["table", str(cases / "dead-heat.csv")]) == 0
    assert capsys.readouterr().out.count("level: lots") == 2


def test_listed_meetings_cannot_quietly_undo_a_split(small, tmp_path, capsys):
    rules = tmp_path / "split.toml"
    rules.write_text('title = ""\nsplit = { groups = [{ size = 2 }, { size = 2 }] }')
    assert main(["table", str(small), "--rules", str(rules), "--meetings", "listed"]) == 2
    assert "The split rules need a number of meetings" in capsys.readouterr().err


def test_a_report_looks_ahead_for_its_next_matches(answer, tmp_path):
    played, due = demo_league().season.results[0], demo_league().season.remaining[0]
    answer(
        "forecast",
        "demo",
        *FEW,
        "--pin",
        f"{played.fixture}=9-0",
        "--out",
        tmp_path / "a.html",
        "--full-report",
    )
    ahead = (tmp_path / "a.html").read_text("utf-8").split("Round 20, ")[-1].split("</table>")[0]
    assert due.home in ahead
    assert "9–0" not in ahead
