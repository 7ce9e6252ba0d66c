import json

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace

import runin
from runin.errors import InputError
from runin.project.edits.team_edits import with_team_renamed, with_team_withdrawn
from runin.project.overwriting import losses
from runin.project.storage.project_file import load_project, save_project
from runin.project.updating.reload import reloaded
from runin.readers.demo import demo_league
from runin_app.cli import main

TEAMS = demo_league().season.teams
POINTS = {TEAMS[0]: 80, TEAMS[1]: 30, TEAMS[2]: 55.5}


@pytest.fixture(scope="module")
def expected():
    return runin.forecast("demo", played=0, seed=7, expect={"points": POINTS})


def test_the_forecast_before_the_first_match_gives_the_points(expected):
    assert expected.table.points_mean[list(POINTS)].to_dict() == pytest.approx(POINTS, abs=0.2)


def test_results_take_over(expected):
    def gap(played):
        fits = (runin.fit(source, played=played) for source in (expected.project, "demo"))
        aided, plain = (each.ratings.margin[list(POINTS)] for each in fits)
        return (aided - plain).abs().max()

    assert gap(380) < gap(0) / 2


def test_a_book_is_reproduced_without_its_margin(tmp_path, capsys):
    chances = 0.6 ** np.arange(len(TEAMS))
    chances /= chances.sum()
    lines = (
        f"{team.upper()};{chance**-0.9:.3f}" for team, chance in zip(TEAMS, chances, strict=True)
    )
    path = tmp_path / "odds.csv"
    path.write_text("Club;Title odds\n" + "\n".join(lines), "utf-16")
    main(["forecast", "demo", "--played", "0", "--expect", str(path), "--seed", "5", "--json"])
    answer = json.loads(capsys.readouterr().out)
    given = {each["team"]: each["positions"][0] for each in answer["teams"]}
    assert [given[team] for team in TEAMS] == pytest.approx(chances, abs=0.008)
    assert "your expectations of 20 teams" in answer["evidence"]
    assert any("brought to 100%" in note for note in answer["notes"])


def test_relegation_chances_for_some_teams():
    frame = pd.DataFrame({"team": TEAMS[:2], "relegation": [0.7, 0.1]})
    table = runin.forecast("demo", played=0, expect=frame).table
    assert table.Relegation[list(TEAMS[:2])].tolist() == pytest.approx([0.7, 0.1], abs=0.01)


def test_ratings_on_any_scale_give_the_same_strengths():
    def margins(scale):
        marks = {team: scale(number % 10) for number, team in enumerate(TEAMS)}
        ratings = runin.fit("demo", played=0, expect={"rating": marks}).ratings
        return (ratings.attack - ratings.defence)[list(TEAMS)].to_numpy()

    plain = margins(float)
    assert margins(lambda mark: 50 + 3 * mark) == pytest.approx(plain)
    assert np.corrcoef(plain, np.arange(20) % 10)[0, 1] > 0.999


def test_an_elo_lead_gives_elos_expected_score():
    elo = {"elo": {TEAMS[0]: 1800, TEAMS[1]: 1650}}
    win, draw, _ = runin.match("demo", *TEAMS[:2], neutral=True, played=0, expect=elo).outcome
    assert win + draw / 2 == pytest.approx(1 / (1 + 10 ** (-150 / 400)), abs=0.015)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"expect": {"points": {TEAMS[0]: 500}}}, "cannot end this season"),
        ({"expect": {"title": dict.fromkeys(TEAMS, "60%")}}, "to share out"),
        ({"expect": {"rating": {TEAMS[0]: 5}}}, "at least two"),
        ({"expect": {"points": POINTS}, "model": "classic"}, "results alone"),
        ({"expect": "absent.csv"}, "Cannot read"),
    ],
)
def test_what_cannot_be_met_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        runin.fit("demo", **options)


def test_they_survive_saving_renaming_reloading_and_withdrawal(expected, tmp_path):
    project = with_team_renamed(expected.project, TEAMS[0], "Zed")
    save_project(project, tmp_path / "a.runin")
    project = reloaded(load_project(tmp_path / "a.runin"), demo_league()).project
    first, *others = expected.project.expectations
    assert project.expectations == (replace(first, team="Zed"), *others)
    assert with_team_withdrawn(project, "Zed").expectations == tuple(others)
    assert losses(project, replace(project, expectations=tuple(others))) == [
        "what was expected of Zed"
    ]
