import csv
import math
from pathlib import Path

import pytest

from runin_app.cli import main

pytestmark = pytest.mark.usefixtures("server")


def test_the_printed_files_serve_the_other_commands(capsys, answer):
    assert main(["download", "premier-league", "2025/26"]) == 0
    printed = capsys.readouterr()
    assert "10 October 2025. 6 past fixtures still lack a result" in printed.err
    files = printed.out.splitlines()
    assert len(files) == 3
    assert sum(row["played"] for row in answer("table", *files)["teams"]) == 12


def test_download_to_a_folder_and_to_a_project(tmp_path, answer):
    found = answer("download", "en.1", "2025", "--out", tmp_path / "new")
    assert sorted((tmp_path / "new").iterdir()) == list(map(Path, found["files"]))
    assert (found["last_played_date"], found["overdue"]) == ("2025-10-10", 6)
    project = tmp_path / "league.runin"
    for _ in range(2):
        answer("download", "en.1", "2025", "--out", project)
    assert len(answer("table", project)["teams"]) == 4
    project.write_text("Work of the user's own")
    assert main(["download", "en.1", "2025", "--out", str(project)]) == 2
    assert project.read_text() == "Work of the user's own"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["download", "mars.1"], "no league"),
        (["download", "en.1", "2012"], "does not have that season"),
        (["download", "en.1", "--out", "results.csv"], "give a folder"),
        (["backtest", "demo", "--cut-offs", "0.5"], "percentages"),
        (["backtest", "demo", "--cut-offs", "100"], "percentages"),
        (["tune", "demo", "--as-of", "2000-01-01"], "no results"),
    ],
)
def test_refusals(capsys, arguments, cause):
    assert main(arguments) == 2
    assert cause in capsys.readouterr().err


def test_the_exported_chances_give_the_reported_scores(tmp_path, answer):
    out = tmp_path / "matches.csv"
    found = answer("backtest", "demo", "--only", "matches", "--out", out, "--table", "each match")
    losses = []
    for row in csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()):
        if row["Classic home"]:
            lead = int(row["Home goals"]) - int(row["Away goals"])
            outcome = "home" if lead > 0 else "away" if lead else "draw"
            losses.append(-math.log(float(row[f"Calibrated {outcome}"])))
    ours = found["matches"]["scores"][0]
    assert len(losses) == ours["matches"]
    assert sum(losses) / len(losses) == pytest.approx(ours["log_loss"], abs=1e-6)


def test_seasons_are_scored_at_each_cut_off(answer):
    found = answer("backtest", "demo", "--only", "seasons", "--cut-offs", "90,10", "--runs", 500)
    early, late = found["seasons"]["cut_offs"]
    assert (early["share"], late["share"], found["matches"]) == (0.1, 0.9, None)
    assert early["scores"][0]["rps"] > late["scores"][0]["rps"]


def test_one_unfinished_season_is_scored_on_matches_beside_the_bookmakers(data, answer):
    found = answer("backtest", data / "formats" / "fd_E0_2526_midseason.csv")
    assert found["seasons"] is None
    assert any("needs a finished season" in note for note in found["notes"])
    assert found["matches"]["scores_with_odds"][-1]["forecaster"] == "bookmakers"


def test_tuning_reports_every_rate_and_the_best(answer):
    found = answer("tune", "demo", "--model", "classic")
    rates = found["rates"]
    assert [rate["xi"] for rate in rates] == pytest.approx([n * 0.0005 for n in range(41)])
    assert found["best_xi"] == max(rates, key=lambda rate: rate["log_likelihood"])["xi"]
    assert (rates[0]["half_life_days"], round(rates[13]["half_life_days"])) == (None, 373)
