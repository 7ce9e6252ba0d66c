import pytest

from runin.report.content import Column, Table
from runin_app.cli import main
from runin_app.cli.output import WIDTH, print_table

FEW = ["--runs", "20000"]


@pytest.fixture
def season(data):
    return data / "seasons" / "premier-league" / "2023-24.csv"


def test_pinning_the_biggest_game_gives_its_figure(answer, season):
    asked = [season, "--played", 340, *FEW]
    team = answer("team", *asked, "--team", "arsenal", "--rival", "Man City")
    assert (team["team"], team["zone"], team["rival"]) == ("Arsenal", "Title", "Man City")
    game = team["big_games"][0]
    pinned = answer("forecast", *asked, "--pin", f"{game['home']} v {game['away']}=draw")
    arsenal = next(row for row in pinned["teams"] if row["team"] == "Arsenal")
    error = game["standard_errors"][1]
    assert arsenal["zones"]["Title"] == pytest.approx(game["chances"][1], abs=4 * error)
    assert team["above_rival"] == team["above"]["Man City"] >= team["chance"]
    assert team["above"]["Luton"] == 1


def test_the_last_day_in_words(capsys, season):
    assert main(["team", str(season), "--played", "370", "--team", "Man City", *FEW]) == 0
    printed = capsys.readouterr().out
    assert "and it is in their own hands." in printed
    assert "91 points to be certain" in printed
    assert "Man City v West Ham matters most." in printed


def test_the_timeline_stops_at_the_cut_off(answer, season):
    asked = ["--as-of", "2023-09-05", "--team", "Luton", "--zone", "relegation", "--runs", 500]
    team = answer("team", season, *asked, "--timeline")
    assert [point["played"] for point in team["timeline"]] == [0, 10, 19, 29, 39]
    assert team["timeline"][-1]["chances"]["Relegation"] == team["chance"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--team", "Ashbee"], "Nearest: Ashby"),
        (["--team", "Ashby", "--zone", "Europe"], "Choose from: Title"),
        (["--team", "Ashby", "--rival", "ashby"], "another team"),
    ],
)
def test_a_mistaken_question_is_refused(capsys, cases, options, message):
    assert main(["team", str(cases / "never-scored.csv"), *options]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("runs", [1, 300])
@pytest.mark.parametrize("case", ["dead-heat", "two-groups", "high-scores", "postponed"])
def test_awkward_leagues_get_an_answer(answer, capsys, cases, case, runs):
    path = cases / f"{case}.csv"
    name = answer("inspect", path)["teams"][0]
    for played in (0, 999):
        asked = [path, "--team", name, "--runs", runs, "--played", played, "--timeline"]
        team = answer("team", *asked)
        assert all(name in team["sentences"][key] for key in ("outlook", "place", "points"))
        assert main(["team", *map(str, asked)]) == 0
        assert team["sentences"]["points_needed"] in capsys.readouterr().out


def test_long_names_wrap_to_fit_the_terminal(capsys):
    names = [
        f"{town} Miners' Welfare and Athletic Club Reserves" for town in ("Ashbourne", "Brill")
    ]
    columns = [Column("Home"), Column("Away"), *[Column("If they win", "integer")] * 3]
    print_table(Table("Big games", columns, [(*names, 101, 202, 303)]))
    printed = capsys.readouterr().out
    assert max(map(len, printed.splitlines())) <= WIDTH
    assert printed.count("Reserves") == 2 and "101   202   303" in printed
