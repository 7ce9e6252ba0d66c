import pytest

from runin.competition.amendments import MatchResult, result_of
from runin.competition.match import Fixture, Match
from runin.errors import InputError
from runin.project.edits.results import with_result
from runin.project.edits.typed_results import result_cell, typed_result
from runin.project.from_sources import open_sources
from runin.project.storage.project_file import load_project, save_project
from runin.project.updating.reload import read_again, reloaded
from runin.standings.table import league_table

MATCH = Match("Ashby", "Corfe")


@pytest.mark.parametrize("text", ["2-1", "21", "2 1", "2:1", "2.1", "2+1", " 2 – 1 ", "2-1 (1-0)"])
def test_scores_as_people_type_them(text):
    assert typed_result(text, MATCH) == MatchResult((2, 1))


@pytest.mark.parametrize("text", ["2", "101", "2-", "-2-1", "home", "100-1", "w/o"])
def test_doubtful_scores_are_refused(text):
    with pytest.raises(InputError):
        typed_result(text, MATCH)


@pytest.mark.parametrize(
    ("text", "shown", "points", "played"),
    [
        ("H-W", "H–W", (3, 0), 1),
        ("aw", "A–W", (0, 3), 1),
        ("L-L", "L–L", (0, 0), 1),
        ("P-P", "P–P", (0, 0), 0),
        ("postponed", "P–P", (0, 0), 0),
        ("A-A", "A–A", (0, 0), 0),
        ("0-3 awarded", "0–3", (0, 3), 1),
    ],
)
def test_a_typed_cell_counts_as_in_a_file_and_survives_saving_and_reloading(
    tmp_path, text, shown, points, played
):
    def opened(name, cell):
        rows = ["Date,Home,Away,Score", "2026-09-05,Brill,Deal,1-0", "2026-09-12,Ashby,Corfe,"]
        (tmp_path / name).write_text("\n".join(rows) + cell)
        return open_sources([str(tmp_path / name)])

    project = with_result(opened("a.csv", ""), MATCH.fixture, typed_result(text, MATCH))
    save_project(project, tmp_path / "a.runin")
    saved = load_project(tmp_path / "a.runin")
    again, _, dropped = reloaded(saved, read_again(saved))
    assert again.season.matches == opened("b.csv", text).season.matches
    assert not dropped
    table = {row.team: row for row in league_table(again.setup().season, again.rules)}
    assert (table["Ashby"].points, table["Corfe"].points) == points
    assert table["Ashby"].played == played
    result = result_of(again.season.matches[-1])
    assert result_cell(result) == shown
    assert shown == "0–3" or typed_result(shown, MATCH) == result
    cleared = with_result(again, Fixture("Ashby", "Corfe"), None)
    assert result_of(cleared.season.matches[-1]) == MatchResult()
    assert not cleared.amendments.results
