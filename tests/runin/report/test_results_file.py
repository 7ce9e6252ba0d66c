import datetime as dt

import pytest
from msgspec.structs import replace

import runin
from runin.competition.season import season_of
from runin.project.new_league import new_league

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
