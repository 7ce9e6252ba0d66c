"""How people write a season down, or paste it, when no program has shaped it."""

import json
from datetime import date

import pytest
from msgspec.structs import replace

from runin.errors import InputError
from tests.runin.readers.leagues import facts, invented, lines, noted, read

TEAMS = ("Red Lion", "St. Mary's", "Holt 2", "Kings Arms", "Jura 09", "Kirk & District")
SEASON = invented(date(2025, 9, 7), TEAMS, played=21)


def by_day(played, to_come, day="{:%d %B %Y}", top=""):
    text = top
    for start in range(0, len(SEASON), 3):
        matches = SEASON[start : start + 3]
        text += day.format(matches[0].date) + "\n"
        text += lines(matches, played if matches[0].score else to_come, "")
    return text


def table(head, played, to_come=None):
    return lines(SEASON[:21], played, head) + lines(SEASON[21:], to_come or played, "")


PAGE_ROW = "<tr><td>{h}<td>{s}<td>{a}"
WRITINGS = {
    "scorers": by_day("{h} {s} {a} (Smith, Jones 2, Lee)", "{h} v {a}"),
    "a remark": by_day("{h} v {a} {s} great game", "{h} v {a}"),
    "kick-offs": by_day("{h} {s} {a}", "{h} v {a} (10.30am)"),
    "local times": by_day("18:00 (19:00 EEST ) {h} {s} {a}", "21:00 (20:00 UTC+1) {h} v {a}"),
    "KO": by_day("{h} {s} {a}", "{h} v {a}, 2pm KO"),
    "newspaper": by_day("{h} {x}, {a} {y}", "{h} v {a}"),
    "half-time in brackets": by_day("{h} (0) {x} {a} (0) {y}", "{h} v {a}"),
    "commas in dates": table("", "{d:%a, %b %d, %Y} {h} {s} {a}", "{d:%a, %b %d, %Y} {h} v {a}"),
    "a line each": by_day("{h}\n{a}\n{x}\n{y}", "{h}\n{a}\n-\n-"),
    "with badges": by_day("{h}\n{h}\n{a}\n{a}\n{x}\n{y}", "{h}\n{h}\n{a}\n{a}\n-\n-"),
    "with a ground": by_day("The Rec\n{h}\n{x} - {y}\n{a}", "The Rec\n{h}\nv\n{a}"),
    "a time between": by_day("{h}\n{x}\n{a}\n{y}\nFT", "{h}\n15:00\n{a}"),
    "a time above": by_day("FT\n{h}\n{a}\n{x}\n{y}", "15:00\n{h}\n{a}"),
    "emoji": by_day("⚽ {h} {s} {a} ✅", "🕙 {h} v {a}", "📅 {:%d/%m/%Y}"),
    "a chat": table("", "[{d:%d/%m/%Y}, 18:22:01] Dave: {h} {s} {a}", "{d}: {h} v {a}"),
    "dashes": by_day("{h} - {a} - {s}", "{h} - {a}"),
    "dots": by_day("{h:.<22} {s} {a}", "{h:.<22} v {a}"),
    "aligned": table(f"{'Date':12}{'Home':22}{'Score':7}Away", "{d}  {h:22}{s:7}{a}"),
    "nearly alphabetical": table("Away,Date,Home,Score,crowd", "{a},{d},{h},{s},100"),
    "away first": table("Date,Away,Score,Home", "{d},{a},{y}-{x},{h}", "{d},{a},,{h}"),
    "alphabetical": table("away,date,home,score", "{a},{d},{h},{s}"),
    "keys": json.dumps(
        [{"date": str(m.date), "away": m.away, "home": m.home, "score": m.score} for m in SEASON]
    ),
    "keyed by day": json.dumps(
        {
            str(SEASON[n].date): [
                {"home": m.home, "away": m.away, "score": m.score} for m in SEASON[n : n + 3]
            ]
            for n in range(0, 30, 3)
        }
    ),
    "for and against": table("Date,Home,F,A,Away", "{d},{h},{x},{y},{a}"),
    "periods": table(
        "Date,Home,Away,Home Score 1,Away Score 1,Home Score Total,Away Score Total",
        "{d},{h},{a},0,1,{x},{y}",
        "{d},{h},{a},,,,",
    ),
    "a form": table("Timestamp,Match date,Home,Away,Score", "2026-01-01 18:22,{d},{h},{a},{s}"),
    "scheduled and played": table(
        "Scheduled Date,Date Played,Home,Away,Score", "2025-09-01,{d},{h},{a},{s}", "{d},,{h},{a},"
    ),
    "played and scheduled": table(
        "Date played,Home,Away,Score,Original date", "{d},{h},{a},{s},", "TBC,{h},{a},,{d}"
    ),
    "an original score": table(
        "Date,Home,Away,Score,Original score", "{d},{h},{a},{s},", "{d},{h},{a},,1-0"
    ),
    "ticks": table("Date,Home,Away,HG,AG,Played", "{d},{h},{a},{x},{y},x", "{d},{h},{a},0,0,"),
    "week commencing": table("Week commencing,Home,Away,Score", "w/c {d:%d/%m/%Y},{h},{a},{s}"),
    "a dotted time": table("Date,Home,Away,Score", "{d:%d %B %Y} 10.30am,{h},{a},{s}"),
    "Japanese dates": table("", "{d.year}年{d.month}月{d.day}日,{h},{s},{a}"),
    "bold": table("| Date | Home | Score | Away |", "| {d} | **{h}** | {s} | [{a}](a.html) |"),
    "scripts": table(
        "<table>",
        "<tr><td>{d}<td><svg><title>Badge</title></svg>{h}<td>{s}<td>{a}<script>x</script>",
    ),
    "a badge's table": table(
        "<table>", "<tr><td>{d}<td><table><tr><td><td>{h}</table><td>{s}<td>{a}"
    ),
    "a table a day": by_day(PAGE_ROW, PAGE_ROW, "</table><h3>{:%d %B %Y}</h3><table>", "<html>"),
    "a date across rows": by_day(PAGE_ROW, PAGE_ROW, "<tr><td rowspan=4>{}", "<table>"),
}


@pytest.mark.parametrize("name", WRITINGS)
def test_each_gives_the_same_season(tmp_path, name):
    reading = read(tmp_path, WRITINGS[name])
    assert facts(reading.season.matches) == facts(SEASON)
    assert not reading.report.warnings


def test_a_stray_figure_among_single_lines_is_refused(tmp_path):
    with pytest.raises(InputError, match=r'row 6: "1" belongs to no match'):
        read(tmp_path, by_day("{h}\n{a}\n{x}\n{y}\n1", "{h}\n{a}\n-\n-"))


def test_one_line_full_of_commas_makes_no_table(tmp_path):
    text = by_day("{h} {s} {a}", "{h} v {a}", top="Pitches, kit, and fees, as agreed\n")
    assert facts(read(tmp_path, text).season.matches) == facts(SEASON)


def test_an_away_team_before_the_home_team_and_the_score_is_a_warning(tmp_path):
    reading = read(tmp_path, table("Date,Away,Home,Score", "{d},{a},{h},{y}-{x}", "{d},{a},{h},"))
    assert facts(reading.season.matches) == facts(SEASON)
    assert "away team comes first" in reading.report.warnings[0]


@pytest.mark.parametrize(
    ("won", "lost"),
    [("W 3-1", "L 2-0"), ("W 3-1", "L 0-2"), ("3-1", "2-0 to Ashby"), ("3-1", "Ashby won 2-0")],
)
def test_the_winners_goals_may_come_first(tmp_path, won, lost):
    season = read(tmp_path, f"Home,Away,Result\nAshby,Brill,{won}\nBrill,Ashby,{lost}\n").season
    assert [match.score for match in season.matches] == [(3, 1), (0, 2)]


def test_scores_that_no_away_side_wins_are_a_warning(tmp_path):
    matches = [replace(m, score=sorted(m.score, reverse=True)) for m in SEASON[:21]]
    assert noted(read(tmp_path, lines(matches)), "No away side ever wins")


def test_dittos_byes_and_cup_ties(tmp_path):
    text = (
        "Date,Home,Away,Score,Notes\n2025-09-07,Ashby,Brill,1-0,\n"
        "〃,Corfe,Eyam,2-2,Tired from the cup\n"
        "〃,Frome,No game,,\n2025-09-14,Ashby,Corfe,5-0,County Cup\n"
    )
    assert facts(read(tmp_path, text).season.matches) == [
        ("Ashby", "Brill", "2025-09-07", (1, 0)),
        ("Corfe", "Eyam", "2025-09-07", (2, 2)),
    ]


@pytest.mark.parametrize(
    "day", ["28 grudnia 2025", "28 Aralık 2025", "28. desember 2025", "28 декабря 2025 г."]
)
def test_further_names_of_months(tmp_path, day):
    season = read(tmp_path, f"Date,Home,Away,Score\n{day},Ashby,Brill,1-0\n").season
    assert season.matches[0].date == date(2025, 12, 28)


def test_unreadable_dates_under_an_unknown_heading_are_a_warning(tmp_path):
    text = table("Pvm,Home,Away,Score", "{d.day}. elokuuta 2025,{h},{a},{s}")
    assert "elokuuta" in read(tmp_path, text).report.warnings[0]


def test_a_grid_with_two_scores_in_a_cell(tmp_path):
    text = ",A,B,C\nAshby,,2-1 / 0-0,1-0\nBrill,1-1,,3-0 1-2\nCorfe,0-4,2-2,\n"
    season = read(tmp_path, text).season
    assert len(season.matches) == 8
    assert [m.score for m in season.matches if m.home == "Brill"] == [(1, 1), (3, 0), (1, 2)]


def test_two_strangers_early_in_the_season_are_no_play_off(tmp_path):
    season = invented(teams=(*TEAMS, "Gale", "Ince"))
    season[0] = replace(season[0], home="Zennor", away="Yelling")
    assert noted(read(tmp_path, lines(season)), '"Zennor" has only 1')


def test_a_cell_may_reach_down_past_an_empty_row(tmp_path):
    text = "<table><tr><td rowspan=3>2025-09-07<td>Ashby<td>1-0<td>Brill"
    text += "<tr><tr><td>Eyam<td>2-2<td>Ince"
    assert [m.date for m in read(tmp_path, text).season.matches] == [date(2025, 9, 7)] * 2


def test_a_stage_may_number_its_rounds_and_a_date_may_be_left_open(tmp_path):
    text = """= Vale League 2026/27
        ▪ Regular Season - 1
        Sat Aug 8 2026
          Ashby  1-0 (0-0)  Brill
          Corfe  2-2 (1-0)  Deal
        ▪ Regular Season - 2
        Sat Aug 15
          Brill v Corfe
        TBC (put off for the fair)
          Deal v Ashby
        ▪ Round 3
        Sat Aug 22
          Ashby v Corfe
          Brill v Deal
        ▪ Round 4 (date TBC)
          Brill v Ashby
          Deal v Corfe"""
    matches = read(tmp_path, text).season.matches
    assert sorted((m.round, m.home, m.date and m.date.day) for m in matches) == [
        *[(1, "Ashby", 8), (1, "Corfe", 8), (2, "Brill", 15), (2, "Deal", None)],
        *[(3, "Ashby", 22), (3, "Brill", 22), (4, "Brill", None), (4, "Deal", None)],
    ]


def test_a_marked_heading_with_a_dash_is_no_fixture(tmp_path):
    played = invented(date(2025, 9, 7), TEAMS)
    text = lines(played, "{d} {h} {s} {a}", "") + (
        "▪ Play-offs - 1st Round\n2026-06-06 Red Lion 2-1 Kings Arms\n"
        "▪ Play-offs - Final\n2026-06-13 Red Lion 0-1 St. Mary's\n"
    )
    season = read(tmp_path, text).season
    assert set(season.teams) == set(TEAMS)
    assert [m.knockout for m in season.matches if m.knockout] == ["1st Round", "Final"]
