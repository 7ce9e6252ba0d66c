"""The presets' deductions. Places and points are those of the published final tables."""

import datetime as dt

import pytest
from msgspec.structs import replace

from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import season_of
from runin.presets.preset_deductions import preset_deductions, rulings_of
from runin.presets.rulebook import preset_names
from runin.project.backtests import backtest_project
from runin.project.edits.deductions import with_known_deductions, with_rules
from runin.project.from_sources import open_sources
from runin.project.storage.project_file import save_project
from runin_app.cli import main
from runin_data import FOLDER

ENGLAND = """Arsenal, Aston Villa, Bournemouth, Brentford, Brighton, Burnley, Chelsea, Fulham,
Crystal Palace, Liverpool, Man City, Man United, Newcastle, Sheffield United, Tottenham, West Ham,
Wolves, Luton"""


@pytest.fixture
def england(data):
    return data / "tables" / "premier-league-2023-24.csv"


@pytest.fixture
def row(answer):
    def row(team, *arguments):
        teams = answer("table", *arguments)["teams"]
        return next({**each, "place": n} for n, each in enumerate(teams, 1) if each["team"] == team)

    return row


def season_with(*teams, suffix=""):
    names = [name.strip() + suffix for name in (*ENGLAND.split(","), *teams)]
    return season_of("2023-24", [Match(*names[:2])], teams=names)


@pytest.mark.parametrize(
    ("file", "team", "place", "points"),
    [
        ("seasons/serie-a/2022-23", "Juventus", 7, 62),
        ("seasons/serie-a/2005-06", "Inter", 1, 76),
        ("seasons/serie-a/2006-07", "Fiorentina", 6, 58),
        ("seasons/serie-a/2012-13", "Napoli", 2, 78),
        ("seasons/serie-a/2012-13", "Siena", 19, 30),
        ("seasons/serie-b/2018-19", "Foggia", 17, 37),
        ("seasons/league-one/2015-16", "Bury", 16, 57),
        ("pyramid/eng.4/2019-20", "Macclesfield", 24, 19),
    ],
)
def test_final_tables_are_official_by_default(row, data, file, team, place, points):
    found = row(team, data / f"{file}.csv")
    assert (found["place"], found["points"]) == (place, points)


@pytest.mark.parametrize(
    ("day", "deducted"),
    [("2023-01-20", 0), ("2023-01-21", 15), ("2023-04-21", 0), ("2023-05-23", 10)],
)
def test_each_ruling_counts_from_its_day(row, data, day, deducted):
    file = data / "tables" / "serie-a-2022-23.csv"
    assert row("Juventus", file, "--as-of", day)["deducted"] == deducted


@pytest.mark.parametrize(("played", "deducted"), [(100, 0), (190, 10), (290, 6)])
def test_a_file_that_stops_early_knows_no_later_ruling(row, england, tmp_path, played, deducted):
    lines = england.read_text(encoding="utf-8").splitlines()[: played + 1]
    (tmp_path / "E0.csv").write_text("\n".join(lines), encoding="utf-8")
    assert row("Everton", tmp_path / "E0.csv")["deducted"] == deducted


@pytest.mark.parametrize(
    ("options", "everton", "forest"),
    [
        ([], 40, 32),
        (["--deduct", "Everton=8"], 40, 32),
        (["--deduct", "everton=6", "--deduct", "Everton=2@2024-04-08"], 40, 32),
        (["--deduct", "Everton=0"], 48, 32),
        (["--rules", "generic"], 48, 36),
        (["--rules", "Premier League"], 40, 32),
    ],
)
def test_options_replace_or_lift_them(row, england, options, everton, forest):
    assert row("Everton", england, *options)["points"] == everton
    assert row("Nott'm Forest", england, *options)["points"] == forest


def test_they_are_noted_with_their_reasons(answer, england):
    notes = answer("table", england, "--as-of", "2024-03-01")["notes"]
    assert "Everton: 4 points added on 26 Feb 2024 (returned on appeal)." in notes
    assert not any("Forest" in note for note in notes)


def test_a_saved_project_gains_them_only_when_asked(row, england, tmp_path):
    project = open_sources([str(england)])
    bare = replace(project, season=replace(project.season, deductions=()))
    save_project(bare, saved := tmp_path / "old.runin")
    assert row("Everton", saved)["points"] == 48
    assert row("Everton", saved, "--rules", "premier-league")["points"] == 40
    assert with_known_deductions(bare) == project


@pytest.mark.parametrize(
    ("first", "second", "lost"), [("2022-23", "2023-24", 10), ("2005-06", "2006-07", 0)]
)
def test_a_backtest_scores_the_deductions_made_by_the_last_match(data, first, second, lost):
    files = [str(data / "seasons" / "serie-a" / f"{name}.csv") for name in (first, second)]
    project = open_sources(files)
    juventus = project.history[0].team_index["Juventus"]
    errors = [
        backtest_project(each, [0.25], runs=100).trials[2].points_errors[juventus]
        for each in (project, with_rules(project, Rules()))
    ]
    assert errors[0] - errors[1] == pytest.approx(lost)


@pytest.mark.parametrize("forest", ["Nottingham Forest FC", "Nott'ham Forest", "NOTTS FOREST"])
def test_a_club_is_found_however_it_is_spelt(forest):
    found = preset_deductions("premier-league", season_with("Everton F.C.", forest))
    assert {each.team for each in found} == {"Everton F.C.", forest}


def test_no_other_club_is_hit():
    village = [f"Village {letter}" for letter in "ABCDEFGHIJKLMNOPQRS"]
    for season in (
        season_with("Everton Vale", "Notts County"),
        season_with("Everton", "Nottingham Forest", suffix=" U21"),
        season_with("Everton"),
        season_of("2023-24", [], teams=["Everton", *village]),
    ):
        assert preset_deductions("premier-league", season) == ()


@pytest.mark.parametrize("preset", sorted(p.stem for p in (FOLDER / "deductions").glob("*.toml")))
def test_rulings_are_in_their_season_and_appeals_follow_deductions(preset):
    assert preset in preset_names()
    for year, rulings in rulings_of(preset).items():
        start = dt.date(year, 7, 1)
        for club in {ruling.club for ruling in rulings}:
            own = [ruling for ruling in rulings if ruling.club == club]
            days = [start, *(ruling.date or start for ruling in own), dt.date(year + 1, 8, 31)]
            assert days == sorted(days)
            assert all(sum(r.points for r in own[: n + 1]) >= 0 for n in range(len(own)))


def test_a_double_forfeit_is_a_loss_for_both(row, england):
    award = "--award", "Man City v Arsenal=0-0 neither"  # It was drawn, and they had 91 and 89.
    assert [row(team, england, *award)["points"] for team in ("Man City", "Arsenal")] == [90, 88]


@pytest.mark.parametrize("line", ["win = {}", "win = 0x{}", "places = {{ Title = [1, 0x{}] }}"])
def test_an_enormous_number_in_a_rules_file_is_refused(tmp_path, capsys, line):
    (tmp_path / "ours.toml").write_text(line.format("9" * 5000))
    assert main(["table", "demo", "--rules", str(tmp_path / "ours.toml")]) == 2
    assert "far too large" in capsys.readouterr().err


def test_an_enormous_meeting_number_is_refused(england, capsys):
    assert main(["table", str(england), "--award", f"Luton v Fulham #{'9' * 5000}=1-0"]) == 2
    assert "Nearest" in capsys.readouterr().err


def test_lifting_a_presets_deduction_is_work_that_a_save_keeps(england, tmp_path, capsys):
    save = ["forecast", str(england), "--runs", "50", "--out", str(tmp_path / "league.runin")]
    lifted = [*save, "--deduct", "Everton=0"]
    assert [main(each) for each in (save, save, lifted, lifted, save)] == [0, 0, 0, 0, 2]
    assert "without the preset's deduction for Everton." in capsys.readouterr().err
