import datetime as dt

import pytest
from msgspec.structs import replace

import runin
from runin.competition.rules import Zone
from runin.competition.season import Deduction, season_of
from runin.errors import InputError
from runin.project.creation.new_league import new_league
from runin.project.edits.deductions import with_deduction
from runin.project.from_sources import open_sources
from runin.project.updating.reload import read_again, reloaded
from tests.runin.project.small import tournament

SUFFIXES = pytest.mark.parametrize("suffix", [".csv", ".xlsx"])


def read_back(source, path):
    forecast = runin.forecast(source, runs=128)
    forecast.export(path, table="results")
    return forecast, runin.forecast(path, runs=128)


@SUFFIXES
def test_awkward_names_and_every_kind_of_result_read_back(suffix, tmp_path):
    names = ["=1+1", "-Minus", "@Home", "+Plus", 'Brill, "the Bees"', "Köln Süd"]
    project = new_league("Sunday", names, 2, dt.date(2024, 9, 1))
    kinds = [
        {"score": (3, 0), "status": "awarded"},
        {"score": (0, 0), "status": "awarded", "winner": "away"},
        {"score": (0, 0), "status": "awarded", "winner": "neither"},
        {"score": (2, 1), "status": "awarded", "winner": "away"},
        {"score": (0, 0), "status": "awarded"},
        {"status": "postponed"},
        {"status": "abandoned"},
        {"score": (1, 1), "neutral": True, "shoot_out": (4, 5)},
        {"score": (1, 1), "shoot_out_winner": "away"},
        {"score": (3, 2), "extra_time": True, "score_at_90": (2, 2)},
        {"score": (1, 0), "shots": (9, 4), "shots_on_target": (3, 1), "xg": (1.37, 0.4)},
        {"score": (0, 2), "odds": (2.1, 3.3, 3.6), "over_under": (1.9, 1.95)},
        {"score": (4, 2), "odds": (2.0, 3.4, 3.8), "opening_odds": (2.2, 3.3, 3.3)},
    ]
    matches = [
        replace(match, **kinds[number]) if number < len(kinds) else match
        for number, match in enumerate(project.season.matches)
    ]
    project = replace(project, season=season_of(project.season.label, matches, "Sunday"))
    before, after = read_back(project, tmp_path / f"out{suffix}")
    assert after.project.season.matches == project.season.matches
    assert after.positions.equals(before.positions)


@pytest.mark.parametrize(
    ("source", "suffix"),
    [
        ("competitions/worldcup/2026-during.json", ".csv"),
        ("competitions/mls/2024.txt", ".csv"),
        ("competitions/england/facup-2023-24.txt", ".xlsx"),
        ("competitions/mexico/2024-25.json", ".xlsx"),
        ("shapes/ro.1_2023-24.csv", ".csv"),
    ],
)
def test_a_real_competition_gives_the_same_forecast(data, source, suffix, tmp_path):
    before, after = read_back(data / source, tmp_path / f"out{suffix}")
    assert after.project.schedule.season.matches == before.project.schedule.season.matches
    assert after.table.equals(before.table)


def test_the_earlier_seasons_come_too(tmp_path):
    before, after = read_back("demo", tmp_path / "out.csv")
    assert [s.matches for s in after.project.history] == [s.matches for s in before.project.history]
    assert after.positions.equals(before.positions)


def sunday_league():
    project = new_league("Sunday", ["Ashby", "=Brill", "Cole", "Dean"], 2, dt.date(2024, 9, 1))
    played = [replace(m, score=(n % 3, 1)) for n, m in enumerate(project.season.matches[:8])]
    season = replace(project.season, matches=(*played, *project.season.matches[8:]))
    return replace(project, season=season)


@SUFFIXES
def test_deductions_and_the_points_for_a_win_read_back(suffix, tmp_path):
    project = sunday_league()
    project = replace(project, rules=replace(project.rules, win=2))
    made = (
        Deduction("=Brill", 4, dt.date(2024, 9, 10), "no referee, 2-1 up"),
        Deduction("Cole", -1),
        Deduction("Cole", 3, dt.date(2024, 9, 3)),
    )
    for deduction in made:
        project = with_deduction(project, deduction)
    before, after = read_back(project, tmp_path / f"out{suffix}")
    assert set(after.project.season.deductions) == set(made)
    assert after.table.equals(before.table)
    assert not after.project.origin.report.warnings


@SUFFIXES
def test_a_presets_rulings_stay_as_they_were_left(data, suffix, tmp_path):
    source = data / "seasons/premier-league/2023-24.csv"
    lifted = runin.forecast(source, runs=128, deduct={"Everton": 0}).project
    awarded = open_sources([str(data / "seasons/serie-a/2020-21.csv")])
    for number, project in enumerate((lifted, awarded)):
        season = read_back(project, tmp_path / f"out{number}{suffix}")[1].project.season
        assert season.deductions == project.season.deductions
        assert season.matches == project.season.matches


@SUFFIXES
def test_the_users_own_rules_read_back(suffix, tmp_path):
    project = sunday_league()
    rules = project.rules.with_table(tiebreakers=("wins",), meetings=4)
    zones = (Zone('Up | "Köln", away', (1, 2)),)
    own = replace(project, rules=replace(rules, name="custom", zones=zones, ineligible=("Cole",)))
    borrowed = runin.forecast("demo", rules="la-liga", runs=128).project
    for number, each in enumerate((own, borrowed, tournament(3))):
        before, after = read_back(each, tmp_path / f"out{number}{suffix}")
        assert after.project.rules == each.rules
        assert after.table.equals(before.table)


@pytest.mark.parametrize("line", ["../ours.toml", "[1]", '{"win": null}', '{"win": 99}'])
def test_rules_that_cannot_be_read_are_warned_of(line, tmp_path):
    path, cell = tmp_path / "league.csv", line.replace('"', '""')
    path.write_text(f'Home,Away,Score,Run-In rules\nAsh,Box,1-0,"{cell}"\nBox,Elm,2-2,\n')
    project = runin.read(path)
    assert len(project.season.results) == 2
    assert "own rules are not used" in project.origin.report.warnings[0]


def test_a_typed_deduction_follows_its_file_through_reloads(tmp_path):
    path = tmp_path / "league.csv"
    rows = "Date,Home,Away,Score,points deducted\n14/9/24,Ashby,Brill,1-0\n21/9/24,Cole,Ashby,2-2\n"
    path.write_text(f"{rows}1/10/24,ashby,,,-3\n")
    project = open_sources([str(path)])
    assert project.season.deductions == (Deduction("Ashby", 3, dt.date(2024, 10, 1)),)
    project = with_deduction(project, Deduction("Cole", 1))
    path.write_text(f"{rows},Brill,,,2\n")
    for _ in range(2):
        project = reloaded(project, read_again(project)).project
        assert project.season.deductions == (Deduction("Cole", 1), Deduction("Brill", 2))
    for row, fault in (
        (",Bril,,,2", "no team"),
        (",Cole,,,x", "number"),
        ("32/9/24,Cole,,,1", "date"),
    ):
        path.write_text(rows + row)
        with pytest.raises(InputError, match=f"row 4.*{fault}"):
            open_sources([str(path)])
