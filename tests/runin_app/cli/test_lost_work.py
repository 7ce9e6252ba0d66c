import datetime as dt
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from runin.api import forecast_api
from runin.competition.match import Fixture
from runin.competition.season import Deduction
from runin.project.creation.new_league import new_league
from runin.project.edits import results, team_edits
from runin.project.edits.scenarios import with_name, with_new_scenario
from runin.project.storage.project_file import load_project, save_project
from runin_app.cli import main

RESULTS = """Date,Home,Away,HomeGoals,AwayGoals
2026-08-01,Ashby,Brill,2,0
2026-08-01,Corfe,Dunlow,1,0
2026-08-08,Ashby,Corfe,3,1
2026-08-08,Brill,Dunlow,2,1
2026-08-15,Dunlow,Ashby,0,1
2026-08-15,Brill,Corfe,1,1
2026-08-22,Brill,Ashby,,
2026-08-22,Dunlow,Corfe,,
2026-08-29,Corfe,Ashby,,
2026-08-29,Dunlow,Brill,,
2026-09-05,Ashby,Dunlow,,
2026-09-05,Corfe,Brill,,
"""
A_WEEK_ON = RESULTS.replace("Brill,Ashby,,", "Brill,Ashby,0,1").replace("w,Corfe,,", "w,Corfe,2,2")
SOURCE, PROJECT = Path("results.csv"), Path("league.runin")
SAVE = ["forecast", "results.csv", "--runs", "200", "--out", "league.runin"]
NEXT = Fixture("Brill", "Ashby")


@pytest.fixture(autouse=True)
def league(tmp_path, monkeypatch, private_home):
    monkeypatch.chdir(tmp_path)
    SOURCE.write_text(RESULTS)
    assert main(SAVE) == 0


@pytest.fixture
def refusal(capsys, monkeypatch):
    """The message of a command that must stop before it simulates, and change no file."""

    def run(*arguments):
        def contents():
            return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

        before = contents()
        with monkeypatch.context() as patch:
            patch.setattr(forecast_api, "simulate", None)
            assert main(arguments) == 2
        assert contents() == before
        return capsys.readouterr().err.splitlines()[-1]

    return run


def edit(change):
    save_project(change(load_project(PROJECT)), PROJECT)


@pytest.mark.parametrize("source", ["results.csv", "league.runin"])
@pytest.mark.parametrize(
    "command",
    [
        "forecast",
        "forecast --overwrite",
        "forecast --simulated-seasons 2",
        "table",
        "team --team Ashby",
        "match --home Ashby --away Brill",
        "backtest",
        "tune",
    ],
)
def test_no_command_exports_over_the_results(refusal, command, source):
    assert "one of the sources" in refusal(*command.split(), source, "--out", "results.csv")


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("link.csv", "results.csv"),
        ("link.runin", "results.csv"),
        ("link.json", "league.runin"),
        ("link.md", "ours.toml"),
    ],
)
@pytest.mark.parametrize("is_hard", [False, True])
def test_a_link_is_no_way_round(request, refusal, is_hard, name, target):
    link = os.link if is_hard else request.getfixturevalue("symlink")
    Path("ours.toml").write_text("win = 2")
    link(target, name)
    said = refusal("forecast", "league.runin", "--rules", "ours.toml", "--out", name, "--overwrite")
    assert "one of the sources" in said


def test_results_that_moved_with_their_project_are_still_its_source(refusal):
    Path("moved").mkdir()
    for file in (SOURCE, PROJECT):
        file.rename("moved" / file)
    assert "sources" in refusal("table", "moved/league.runin", "--out", "x/../moved/results.csv")


def test_an_earlier_export_is_replaced_and_protection_ends_with_the_command():
    for out in ("table.csv", "table.csv", "results.csv"):
        assert main(["table", "demo", "--out", out]) == 0
    assert SOURCE.read_text("utf-8") == Path("table.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "lost"),
    [
        (["--pin", "Brill v Ashby=home"], 'the scenario "What-if"'),
        (["--pin", "Brill v Ashby=0-1", "--nudge", "Brill=5,5"], 'the scenario "What-if"'),
        (["--deduct", "Corfe=3"], "the points adjustment for Corfe"),
        (["--award", "Ashby v Brill=0-3"], "the award of Ashby v Brill"),
        (["--award", "Corfe v Brill=3-0"], "the award of Corfe v Brill"),
        (["--rules", "ours.toml"], 'the rules "ours"'),
        (["--rules", "la-liga"], "the choice of rules (la-liga)"),
        (["--meetings", "4"], "the choice of meetings (4)"),
        (["--model", "classic"], "the choice of model (classic)"),
        (["--xi", "0"], "the choice of time decay (0.0)"),
        (["--seed", "5"], "the choice of seed (5)"),
        (["--date-order", "year-first"], "the answers about how to read its files"),
    ],
)
def test_options_can_be_run_again_but_not_dropped_unasked(refusal, options, lost):
    Path("ours.toml").write_text("win = 2")
    for text in (RESULTS, RESULTS, A_WEEK_ON):
        SOURCE.write_text(text)
        assert main([*SAVE, *options]) == 0
    assert load_project(PROJECT).season.matches[6].score == (0, 1)
    said = refusal(*SAVE)
    assert f"would lose {lost}." in said and "--overwrite" in said
    assert main([*SAVE, "--overwrite"]) == main(SAVE) == 0


@pytest.mark.parametrize(
    ("change", "lost"),
    [
        (lambda p: with_name(with_new_scenario(p), "Hope"), 'the scenario "Hope"'),
        (lambda p: results.with_result(p, NEXT, (4, 0)), "1 entered result"),
        (lambda p: results.with_result(p, Fixture("Ashby", "Brill"), None), "1 entered result"),
        (lambda p: results.with_date(p, NEXT, dt.date(2026, 8, 23)), "1 entered date"),
        (lambda p: team_edits.with_team_renamed(p, "Corfe", "Castle"), "1 renamed team"),
        (lambda p: team_edits.with_team_withdrawn(p, "Corfe"), "1 withdrawal"),
        (lambda p: replace(p, rules=replace(p.rules, win=2)), 'the rules "Generic"'),
        (lambda p: new_league("Ours", ["Egton", "Frome"]), "2 fixtures that no source has"),
    ],
)
def test_work_done_in_the_window_is_named(refusal, change, lost):
    edit(change)
    assert lost in refusal(*SAVE)


@pytest.mark.parametrize(
    "text",
    [
        A_WEEK_ON,
        RESULTS.replace("Ashby,Brill,2,0", "Ashby,Brill,2,2"),
        RESULTS.replace("Ashby,Brill,2,0", "Brill,Ashby,0,2").replace(
            "Brill,Ashby,,", "Ashby,Brill,,"
        ),
        RESULTS.replace("2026-08", "2026-07"),
        RESULTS.replace("Corfe", "Castle Rovers"),
    ],
)
def test_a_source_may_grow_and_correct_itself(text):
    SOURCE.write_text(text)
    assert main(SAVE) == 0
    fresh = load_project(PROJECT)
    assert main([*SAVE[:-1], "fresh.runin"]) == 0 and load_project(Path("fresh.runin")) == fresh


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        (RESULTS.replace("Brill,Corfe,1,1", "Brill,Corfe,,"), "1 result that no source has"),
        (RESULTS.replace("2026", "2027"), "6 results that no source has"),
    ],
)
def test_results_that_have_left_the_source_are_kept(refusal, text, lost):
    SOURCE.write_text(text)
    assert lost in refusal(*SAVE)


def test_a_source_may_take_back_its_own_award():
    text = RESULTS.replace("AwayGoals", "AwayGoals,Status").replace(
        "Brill,2,0", "Brill,0,3,Awarded"
    )
    for contents, status in ((text, "awarded"), (RESULTS, "normal")):
        SOURCE.write_text(contents)
        assert main(SAVE) == 0 and load_project(PROJECT).season.matches[0].status == status


def test_another_league_replaces_a_project_only_while_its_source_remains(refusal):
    demo = ["forecast", "demo", *SAVE[2:]]
    assert main(demo) == main(SAVE) == 0
    SOURCE.unlink()
    assert "6 results that no source has" in refusal(*demo)


def test_what_the_source_or_a_preset_supplies_is_no_loss():
    assert main([*SAVE, "--pin", "Dunlow v Corfe=draw", "--played", "6"]) == 0
    edit(lambda p: results.with_result(p, NEXT, (0, 1)))
    supplied = (Deduction("Corfe", 3, from_preset=True),)
    edit(lambda p: replace(p, season=replace(p.season, deductions=supplied)))
    SOURCE.write_text(A_WEEK_ON)
    assert main([*SAVE, "--runs", "300"]) == 0
    assert load_project(PROJECT).runs == 300


@pytest.mark.parametrize("damage", [("{", "["), ('"version": ', '"version": 9')])
def test_a_file_that_cannot_be_read_is_never_taken_for_empty(refusal, damage):
    PROJECT.write_text(PROJECT.read_text("utf-8").replace(*damage), "utf-8")
    assert "--overwrite" in refusal(*SAVE)
    assert main([*SAVE, "--overwrite"]) == 0 and load_project(PROJECT).runs == 200


def test_a_project_is_added_to_in_place():
    for pin in ("Brill v Ashby=home", "Brill v Ashby=1-1", "Corfe v Brill=away"):
        assert main(["forecast", "league.runin", "--pin", pin, "--out", "./league.runin"]) == 0
    assert [each.pin for each in load_project(PROJECT).scenario.edits] == [(1, 1), "away"]


@pytest.mark.parametrize("source", ["results.csv", "league.runin"])
def test_a_save_made_while_the_command_runs_survives(monkeypatch, source):
    simulate = forecast_api.simulate

    def interrupted(*arguments):
        edit(lambda project: replace(project, seed=9))
        return simulate(*arguments)

    monkeypatch.setattr(forecast_api, "simulate", interrupted)
    assert main(["forecast", source, *SAVE[2:]]) == 2
    assert load_project(PROJECT).seed == 9


def run_into(output, command, errors=subprocess.PIPE, unbuffered=""):
    start = "import sys; from runin_app.cli import main; sys.exit(main())"
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    arguments = [sys.executable, "-c", start, *command.split()]
    return subprocess.run(
        arguments, stdout=output, stderr=errors, encoding="utf-8", env=environment
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["--help", "table league.runin", "inspect demo --json"])
def test_a_full_disk_under_standard_output_gets_a_message(command, unbuffered):
    with Path("/dev/full").open("w") as full:
        done = run_into(full, command, unbuffered=unbuffered)
        assert run_into(full, command, full, unbuffered).returncode == done.returncode == 2
    assert done.stderr.endswith("runin: Cannot write the output: No space left on device.\n")
    assert "Traceback" not in done.stderr


def test_a_closed_pipe_ends_the_command_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = run_into(writing, "table league.runin")
    os.close(writing)
    assert done.returncode == 0 and "pipe" not in done.stderr
