"""What people keep in a sheet or a text beside the matches."""

from datetime import date
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import replace

from runin.errors import InputError
from runin.project.creation.new_league import new_league
from runin.readers.read import read_sources
from runin.readers.read_options import ReadOptions
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read

SEASON = invented()
LOWER = invented(teams=("Gale", "Holt", "Ince", "Jura"))
STANDINGS = "Team,P,W,D,L,GF,GA,Pts\n" + "".join(
    f"{team},10,{wins},2,3,9,9,12\n" for wins, team in enumerate(TEAMS)
)


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks(suffix):
    """Saved by LibreOffice, with a title, date cells and a fixture."""
    path = Path(__file__).with_name("workbooks") / f"vale.{suffix}"
    season = read_sources([path], ReadOptions()).season
    assert season.competition == "Vale League"
    assert facts(season.matches) == [
        ("Ashby", "Brill", "2025-08-09", (2, 0)),
        ("Brill", "Dünlow", "2025-08-16", (0, 0)),
        ("Dünlow", "Ashby", "2025-09-06", ()),
    ]


def test_a_workbook_that_the_library_cannot_hold_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = -1e300
    book.active["A1"].number_format = "yyyy-mm-dd"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="cannot be read as a spreadsheet"):
        read_sources([tmp_path / "a.xlsx"], ReadOptions())


@pytest.mark.parametrize("form", ["{table}\n{matches}", "{matches}\n{table}"])
def test_a_league_table_above_or_below_is_not_matches(tmp_path, form):
    matches = lines(SEASON, "{d},{h},{a},{x},{y}", "Date,Home,Away,HG,AG")
    season = read(tmp_path, form.format(table=STANDINGS, matches=matches)).season
    assert (facts(season.matches), season.competition) == (facts(SEASON), "")


def test_blocks_side_by_side_are_all_read(tmp_path):
    halves = (lines(half).splitlines() for half in (SEASON[:15], SEASON[15:]))
    text = "\n".join(map(",,".join, zip(*halves, strict=True)))
    assert facts(read(tmp_path, text).season.matches) == facts(SEASON)


@pytest.mark.parametrize("layout", [(), ("{d} {h} {s} {a}", "")])
def test_divisions_one_below_another_stay_apart(tmp_path, layout):
    text = f"Premier\n{lines(SEASON, *layout)}\nDivision One\n{lines(LOWER, *layout)}"
    assert facts(read(tmp_path, text).season.matches) == facts(SEASON)
    assert facts(read(tmp_path, text, division="one").season.matches) == facts(LOWER)


def test_remarks_between_matches_are_not_divisions(tmp_path):
    text = lines(SEASON[:3], "A fine day at {h}\n{d} {h} {s} {a}", "")
    assert facts(read(tmp_path, text).season.matches) == facts(SEASON[:3])


def test_a_competition_is_known_by_its_code_rather_than_its_kind(tmp_path):
    head = "competition_id,date,home,away,score,competition_type"
    text = lines(SEASON, "V1,{d},{h},{a},{s},league", head)
    text += lines(LOWER, "V2,{d},{h},{a},{s},league", "")
    assert read(tmp_path, text).report.divisions == ("V1", "V2")


def test_a_numbered_list(tmp_path):
    rows = lines(SEASON, "{h} {s} {a}", "").splitlines()
    text = "\n".join(f"{number}. {row}" for number, row in enumerate(rows, 1))
    assert facts(read(tmp_path, text).season.matches, False) == facts(SEASON, False)


def test_cup_ties_friendlies_and_undrawn_finals_are_set_aside(tmp_path):
    text = lines(SEASON, "League,{d},{h},{a},{s}", "Type,Date,Home,Away,Score")
    text += "Cup,2025-09-03,Ashby,Corfe,9-0\nFriendly,2025-08-02,Eyam,Corfe,9-0\n"
    text += ",2025-11-01,1st Place,4th Place,\n,2025-11-08,Winner SF1,Winner SF2,\n"
    assert facts(read(tmp_path, text).season.matches) == facts(SEASON)


def test_a_year_column_does_not_end_a_season_at_christmas(tmp_path):
    season = invented(date(2024, 11, 30))
    text = lines(season, "{d:%Y},{d},{h},{a},{s}", "Year,Date,Home,Away,Score")
    assert facts(read(tmp_path, text).season.matches) == facts(season)


def test_a_clausura_starts_afresh_with_the_apertura_as_history(tmp_path):
    first = invented(date(2024, 7, 6), meetings=1)
    second = invented(date(2025, 1, 11), meetings=1, played=6)
    text = lines(first, "Apertura Matchday {r},{d},{h},{a},{s}", "Round,Date,Home,Away,Score")
    text += lines(second, "Clausura Matchday {r},{d},{h},{a},{s}", "")
    reading = read(tmp_path, "Liga 2024/25\n" + text)
    assert facts(reading.season.matches) == facts(second)
    assert [facts(season.matches) for season in reading.history] == [facts(first)]


def test_a_vague_date_costs_a_fixture_only_its_date(tmp_path):
    last = SEASON[-1]
    reading = read(tmp_path, lines(SEASON[:-1]) + f"Oct/Nov 2025,{last.home},{last.away},\n")
    assert facts(reading.season.remaining) == [(last.home, last.away, "None", ())]
    assert noted(reading, "row 31", "date cannot be read")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("Date,Home,Away,Score\n9 elokuuta 2025,Ashby,Brill,1-0\n", '"9 elokuuta 2025" cannot'),
        ("Ashby 2-1 Brill\nCorfe 0-1\nEyam 1-1 Ashby\n", "row 2: set aside"),
        ("Home,Away,HG,AG\nAshby,Brill,2,1\n,Eyam,0,1\n", "row 3: set aside"),
        (lines(SEASON[:24] + [replace(m, score=(0, 0)) for m in SEASON[24:]]), "all 0-0"),
    ],
    ids=["dates", "a line", "a row", "noughts for fixtures"],
)
def test_what_may_have_been_lost_is_a_warning(tmp_path, text, warning):
    assert warning in read(tmp_path, text).report.warnings[0]


def test_a_score_may_touch_a_name(tmp_path):
    season = read(tmp_path, "Ashby 2-1 Brill\nCorfe Castle0-1 Eyam\nEyam 1-1Ashby\n").season
    assert [(m.home, m.score, m.away) for m in season.matches[1:]] == [
        ("Corfe Castle", (0, 1), "Eyam"),
        ("Eyam", (1, 1), "Ashby"),
    ]


@pytest.mark.parametrize("typed", [False, True])
def test_a_name_may_be_as_long_in_a_file_as_typed(tmp_path, typed):
    def teams(name):
        if typed:
            return new_league("", [name, "Brill"]).season.teams
        return read(tmp_path, f"Home,Away,Score\n{name},Brill,1-0\n").season.teams

    assert teams("A" * 80 + "\u200b ") == ("A" * 80, "Brill")
    with pytest.raises(InputError, match="80 characters"):
        teams("A" * 81)
