import json

import runin
from runin_app.cli import main


def test_it_saves_a_new_project_and_never_over_the_old(tmp_path, capsys):
    old, new = tmp_path / "old.runin", tmp_path / "new.runin"
    runin.save_project(runin.read("demo"), old)
    saved = old.read_bytes()
    change = ["--drop", "Ullsbridge", "--add", "Oakley"]
    assert main(["next-season", str(old), *change, "--out", str(new), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["season"], answer["fixtures"]) == ("2027-28", 380)
    assert "Oakley" in runin.load_project(new).season.teams
    assert main(["next-season", str(old), "--out", str(old), "--overwrite"]) == 2
    assert old.read_bytes() == saved


def test_an_empty_drop_keeps_every_team(capsys):
    assert main(["next-season", "demo", "--drop", ""]) == 0
    assert capsys.readouterr().out.startswith("Demo League 2027-28 has 20 teams and 380 fixtures")
