import datetime as dt
import json

import pytest
from msgspec.structs import replace

import runin
from runin.api import update_api
from runin.project.edits.what_ifs import with_nudge
from runin.project.saved_export import SavedExport
from runin.project.storage.project_file import load_project, save_project
from runin_app.cli import main
from tests.runin.project.small import day, write_results


def saved(folder, name="vale", **fields):
    """Save a project after five rounds, and then give its source seven."""
    (folder / "data").mkdir(parents=True, exist_ok=True)
    source = folder / "data" / f"{name}.csv"
    project = runin.read(write_results(source, 5), runs=2000)
    save_project(replace(project, **fields), path := folder / f"{name}.runin")
    write_results(source, 7)
    return path


def dated(path, name):
    return path.parent / f"{path.stem} exports" / f"{dt.date.today()} {name}"


def test_since_gives_the_two_forecasts(answer, tmp_path):
    source = write_results(tmp_path / "vale.csv", 8), "--runs", 2000
    now = answer("forecast", *source, "--since", day(4))
    then = answer("forecast", *source, "--as-of", day(4))
    zones = [{row["team"]: row["zones"] for row in each["teams"]} for each in (then, now)]
    assert now["changes"] and "changes" not in then
    for move in now["changes"]:
        assert [move["was"], move["now"]] == [each[move["team"]][move["zone"]] for each in zones]


def test_an_update_saves_writes_and_can_be_repeated_after_a_move(answer, tmp_path):
    path = saved(tmp_path / "old")
    answer("update", path, "--add", "moves.csv", "--table", "what-changed")
    listed = answer("update", path, "--add", "race.svg", "--card", "race", "--shape", "square")
    assert listed["exports"][str(path)] == {
        "moves.csv": "What changed, and why",
        "race.svg": "Race card, square",
    }
    was = runin.forecast(path).table
    path = (tmp_path / "old").rename(tmp_path / "new") / path.name
    (first,) = answer("update", path.parent / "*.runin")["projects"]
    assert first["notes"][0] == "6 new results." and len(load_project(path).season.results) == 21
    assert first["written"] == [str(dated(path, name)) for name in ("moves.csv", "race.svg")]
    assert first["changes"]
    assert all(move["was"] == was.loc[move["team"], move["zone"]] for move in first["changes"])
    files = {each: each.read_bytes() for each in (path, dated(path, "moves.csv"))}
    (second,) = answer("update", path)["projects"]
    assert (second["notes"], second["moved"]) == (["No new results."], [])
    assert all(each.read_bytes() == contents for each, contents in files.items())
    assert [*answer("update", path, "--remove", "MOVES.csv")["exports"][str(path)]] == ["race.svg"]


def test_one_failure_does_not_stop_the_rest(tmp_path, capsys):
    exports = SavedExport("gone.csv", scenario="Gone"), SavedExport("table.csv")
    paths = tmp_path / "missing.runin", saved(tmp_path, "one", exports=exports), saved(tmp_path)
    assert main(["update", *map(str, paths), "--json"]) == 2
    found = json.loads(capsys.readouterr().out)["projects"]
    assert [each["ok"] for each in found] == [False, False, True]
    assert found[1]["written"] == [str(dated(paths[1], "table.csv"))]


def test_work_is_dropped_only_when_allowed(tmp_path):
    path = saved(tmp_path)
    save_project(with_nudge(load_project(path), "Dunlow", 10, 0), path)
    source, before = tmp_path / "data/vale.csv", path.read_bytes()
    source.write_text("\n".join(r for r in source.read_text().splitlines() if "Dunlow" not in r))
    assert runin.update(path)[0].would_drop and path.read_bytes() == before
    assert not runin.update(path, allow_drops=True)[0].problems
    assert "Dunlow" not in load_project(path).season.teams


def test_a_stale_source_does_not_replace_good_results(tmp_path):
    path = saved(tmp_path)
    write_results(tmp_path / "data/vale.csv", 3)
    assert "6 results fewer" in runin.update(path)[0].problems[0]
    assert len(load_project(path).season.results) == 15


def test_a_save_made_meanwhile_is_kept(tmp_path, monkeypatch):
    path, reload = saved(tmp_path), update_api.newer_results

    def slow(project, *rest):
        save_project(replace(project, seed=9), path)
        return reload(project, *rest)

    monkeypatch.setattr(update_api, "newer_results", slow)
    assert "changed elsewhere" in runin.update(path)[0].problems[0]
    assert load_project(path).seed == 9


def test_exports_stay_in_their_folder(tmp_path):
    names = "../../up.csv", f"{tmp_path}/whole.csv", "..\\back.csv", "script.sh"
    path = saved(tmp_path / "in", exports=tuple(map(SavedExport, names)))
    dated(path, "").parent.mkdir()
    before = set(tmp_path.rglob("*"))
    (done,) = runin.update(path)
    assert (len(done.written), len(done.problems)) == (3, 1)
    assert {each.parent for each in set(tmp_path.rglob("*")) - before} == {dated(path, "").parent}


def test_an_export_is_not_written_through_a_link(tmp_path, symlink):
    path = saved(tmp_path / "in", exports=(SavedExport("link.csv"),))
    (mine := tmp_path / "mine.csv").write_text("mine")
    dated(path, "").parent.mkdir()
    symlink(mine, dated(path, "link.csv"))
    (done,) = runin.update(path)
    assert (len(done.written), len(done.problems), mine.read_text()) == (0, 1, "mine")


@pytest.mark.parametrize("wrong", [("--add", "a.csv", "--team", "Nobody"), ("--add", "a.exe")])
def test_an_export_that_cannot_be_written_is_not_added(tmp_path, wrong):
    path = saved(tmp_path)
    assert main(["update", str(path), *wrong]) == 2
    assert not load_project(path).exports
