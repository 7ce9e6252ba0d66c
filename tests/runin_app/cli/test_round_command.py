"""`runin round`, and the same answer from the other commands and from Python."""

import csv

import pytest

import runin
from runin_app.cli import main


def test_the_commands_and_the_api_give_one_answer(answer):
    options = "demo", "--runs", "20000"
    own = answer("round", *options, "--team", "cinderby")
    assert (own["team"], own["zone"], len(own["matches"])) == ("Cinderby", "Relegation", 10)
    assert own["best"]["chance"] < own["chance"] < own["worst"]["chance"]
    assert all(sum(match["chances"]) == pytest.approx(1) for match in own["matches"])
    assert answer("team", *options, "--team", "Cinderby")["next_round"]["best"] == own["best"]
    assert answer("forecast", *options)["next_round"]["matches"] == own["matches"]
    scripted = runin.forecast("demo", runs=20_000).next_round("Cinderby")
    assert (scripted.sentence, scripted.best) == (own["team_sentence"], own["best"])
    assert scripted.matches["home"].tolist() == [match["home"] for match in own["matches"]]
    assert scripted.permutations.empty


def test_a_last_day_is_printed_and_exported(tmp_path, capsys):
    source, out = tmp_path / "league.csv", tmp_path / "needs.csv"
    source.write_text(
        "Home,Away,Score\nAsh,Box,1-0\nElm,Oak,3-0\nAsh,Elm,0-0\nBox,Oak,1-1\nAsh,Oak,\nBox,Elm,\n"
    )
    options = ["--rules", "generic", "--meetings", "1", "--zone", "title", "--runs", "500"]
    assert main(["round", str(source), *options, "--out", str(out), "--table", "permutations"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["Team"] for row in rows] == ["Elm", "Ash", "Box", "Oak"]
    assert all(row["What it takes"] in printed for row in rows)
    assert "Ash win the title if they win and Elm do not beat Box; or if" in printed


def test_every_simulated_answer_has_the_same_notes(answer):
    options = "demo", "--runs", "200", "--rules", "la-liga", "--played", "9999"
    notes = answer("forecast", *options)["notes"]
    assert all(any(said in note for note in notes) for said in ("9999", "Fair play", "cup winners"))
    assert answer("round", *options)["notes"] == notes
    assert answer("team", *options, "--team", "Cinderby")["notes"] == notes
    assert answer("chance", *options, "--that", "Cinderby: Title")["notes"] == notes


def test_a_cup_with_no_evidence_says_that_its_teams_are_hardly_known(answer, tmp_path):
    ties = ["Ash,Box,2,0", "Elm,Oak,1,0", "Fir,Yew,3,1", "Bay,Fig,0,1"]
    rows = [f"2026-03-01,Quarter-finals,{tie}" for tie in ties]
    (cup := tmp_path / "cup.csv").write_text("\n".join(["Date,Round,Home,Away,HG,AG", *rows]))
    notes = answer("forecast", str(cup), "--runs", "200")["notes"]
    assert any("know little of these teams" in note for note in notes)
    assert not any("know little" in note for note in answer("forecast", "demo")["notes"])
