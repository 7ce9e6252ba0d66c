"""Layouts that are met in public data sets and amateur sheets, with invented matches."""

import json
from collections import Counter
from datetime import date

import pytest

from runin.errors import InputError
from runin.readers.read_options import Column
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read

SEASON = invented(played=20)
OTHERS = ("Gale", "Holt", "Ince", "Jura", "Kirk", "Looe")
GROUPS = {
    letter: invented(date(2026, 6, 12), teams, meetings=1)
    for letter, teams in (("A", TEAMS[:4]), ("B", OTHERS[:4]))
}


def groups(form, head):
    return head + "".join(lines(ms, form.replace("$", letter), "") for letter, ms in GROUPS.items())


def parts(reading):
    return Counter(match.knockout or match.group for match in reading.season.matches)


@pytest.mark.parametrize(
    ("form", "head"),
    [
        ("{d},{h},{a},{x},{y};;;", "Date,Home,Away,HG,AG;;;"),
        ("{d};{h};{a};{x};{y},,", "Date;Home;Away;HG;AG,,"),
        ('"{d};{h};{a};{x};{y}",,', '"Date;Home;Away;HG;AG",,'),
        ("{d};{h};{x};x;{y};{a}", "Data;Time A;Gols M;x;Gols V;Time B"),
        ("{d},{a},{y},{x},{h}", "Date,Away,Goals T,Goals H,Home"),
        ("{d},Vale - Journée {r},{h},{a},{s}", "Date,Competition,Home,Away,Score"),
        ("{d},{h},{a},{s},Cup tie next week", "Date,Home,Away,Score,Other"),
    ],
)
def test_a_layout_gives_the_same_matches(tmp_path, form, head):
    reading = read(tmp_path, lines(SEASON, form, head))
    assert facts(reading.season.matches) == facts(SEASON)
    assert parts(reading) == {"": 30}


@pytest.mark.parametrize("cell", ["Vale - Journée {r}", "Vale, {r}. Spieltag", "Vale GW{r}"])
def test_a_round_within_the_competition_is_no_division(tmp_path, cell):
    text = lines(SEASON, f"{{d}};{cell};{{h}};{{a}};{{s}}", "Date;Competition;Home;Away;Score")
    season = read(tmp_path, text).season
    assert season.competition == "Vale"
    assert Counter(match.round for match in season.matches) == dict.fromkeys(range(1, 11), 3)


def test_one_match_of_another_competition_is_not_the_league(tmp_path):
    text = "League,Home,Away,Score\nShield,Gale,Holt,1-0\n"
    text += "Vale,Ashby,Brill,2-1\nVale,Corfe,Eyam,0-0\n"
    assert read(tmp_path, text).report.division == "Vale"


def test_a_club_lists_the_home_matches_of_two_sides(tmp_path):
    rows = [
        f"2026-09-{4 * n + 1:02},{league},Ashby{side},{rival}{side}"
        for n, rival in enumerate(OTHERS)
        for league, side in (("Vale", ""), ("Moor", " II"))
    ]
    season = read(tmp_path, "\n".join(["Date,League,Home,Away", *rows])).season
    assert set(season.teams) == {"Ashby", *OTHERS}


def test_a_known_club_may_be_at_home_throughout(tmp_path):
    rows = [f"{n},Everton,{rival},2026-09-1{n}" for n, rival in enumerate(OTHERS[:3], 1)]
    season = read(tmp_path, "\n".join(rows)).season
    assert [(m.home, m.away) for m in season.matches] == [("Everton", t) for t in OTHERS[:3]]
    with pytest.raises(InputError, match="no column is found for the home team"):
        read(tmp_path, "\n".join(rows).replace("Everton", "England"))


@pytest.mark.parametrize("rounds", [True, False], ids=["rounds restart", "clubs change"])
def test_the_end_of_a_season_is_kept_from_the_start_of_the_next(tmp_path, rounds):
    old = invented(date(2026, 3, 14))[15:]
    new = invented(date(2026, 8, 15), TEAMS if rounds else TEAMS[:4] + OTHERS[:2])[:9]
    layout = ("{r},{d},{h},{a},{s}", "Round,Date,Home,Away,Score") if rounds else ()
    reading = read(tmp_path, lines(old + new, *layout))
    assert facts(reading.season.matches) == facts(new)
    assert facts(reading.history[0].matches) == facts(old)


def test_a_grid_of_hyphenated_names(tmp_path):
    text = ",Ashby-SP,Brill-RJ,Corfe-MG\n"
    text += "Ashby-SP,-,1x3,2x0\nBrill-RJ,0x0,-,\nCorfe-MG,4x1,2x2,-\n"
    assert {(m.home[0], m.away[0], m.score) for m in read(tmp_path, text).season.matches} == {
        ("A", "B", (1, 3)),
        ("A", "C", (2, 0)),
        ("B", "A", (0, 0)),
        ("C", "A", (4, 1)),
        ("C", "B", (2, 2)),
    }


def test_noughts_stand_for_most_results(tmp_path):
    known = [m if "Ashby" in m.pair and any(m.score) else m.with_score(None) for m in invented()]
    reading = read(tmp_path, lines(m if m.score else m.with_score((0, 0)) for m in known))
    assert facts(reading.season.matches) == facts(known)
    assert noted(reading, "all 0-0")


def test_a_real_goalless_draw_survives_the_noughts_of_fixtures(tmp_path):
    known = [SEASON[0].with_score((0, 0)), *invented(played=6)[1:]]
    reading = read(tmp_path, lines(m if m.score else m.with_score((0, 0)) for m in known))
    assert facts(reading.season.matches) == facts(known)


@pytest.mark.parametrize("names", [("Välierä", "Loppuottelu"), ("Półfinał", "Mecz o złoto")])
@pytest.mark.parametrize("heading", ["Stage", "Round"])
def test_rounds_after_the_groups_are_knockouts_in_any_language(tmp_path, names, heading):
    text = groups("{d},Group $,{h},{a},{s}", f"Date,{heading},Home,Away,Score\n")
    text += "2026-07-01,{0},Ashby,Holt,1-0\n2026-07-02,{0},Gale,Corfe,2-0\n".format(*names)
    text += f"2026-07-05,{names[1]},Ashby,Gale,3-1\n"
    assert parts(read(tmp_path, text)) == {"Group A": 6, "Group B": 6, names[0]: 2, names[1]: 1}


def test_stages_under_an_unknown_heading_keep_friendlies_out(tmp_path):
    text = groups("{d},{h},{a},{s},Qualification Group $", "Date,Home,Away,Score,Nature\n")
    reading = read(tmp_path, text + "2026-07-01,Ashby,Gale,1-0,Friendly\n")
    assert parts(reading) == {"Group A": 6, "Group B": 6}


def test_a_late_match_within_a_group_is_no_knockout(tmp_path):
    text = groups("{d},$,Round {r},{h},{a},{s}", "Date,Group,Round,Home,Away,Score\n")
    reading = read(tmp_path, text + "2026-07-01,,Round 4,Ashby,Corfe,1-0\n")
    assert not any(match.knockout for match in reading.season.matches)


def test_final_under_an_unknown_heading_may_be_a_status(tmp_path):
    matches = invented(played=3)
    text = lines(matches[:3], "{d},{h},{a},{s},Final", "Date,Home,Away,Score,Detail")
    text += lines(matches[3:], "{d},{h},{a},,Soon", "")
    assert parts(read(tmp_path, text)) == {"": 30}


def test_groups_marked_by_a_letter_alone_are_one_competition(tmp_path):
    assert len(read(tmp_path, groups("{h};{a};$", "")).season.matches) == 12


def test_flags_of_extra_time_and_shoot_outs(tmp_path):
    text = (
        "date,stage,group,home,away,score,extra_time,penalty_shootout,score_penalties\n"
        "2026-07-01,semi-finals,not applicable,Ashby,Brill,2-1,1,0,0-0\n"
        "2026-07-02,semi-finals,not applicable,Corfe,Eyam,1-0,0,0,0-0\n"
        "2026-07-05,final,not applicable,Ashby,Corfe,1-1,1,1,3-4\n"
    )
    assert [
        (m.knockout, m.extra_time, m.shoot_out) for m in read(tmp_path, text).season.matches
    ] == [
        ("Semi-finals", True, None),
        ("Semi-finals", False, None),
        ("Final", True, (3, 4)),
    ]


def test_teams_a_and_b_by_their_identifiers(tmp_path):
    text = "fase;idTimeA;idTimeB;golsA;golsB;idVencedorPenaltis\n"
    text += "Semifinal;1;2;2;0;0\nSemifinal;3;4;0;1;0\nFinal;1;4;1;1;4\n"
    final = read(tmp_path, text).season.matches[-1]
    assert (final.home, final.away, final.score) == ("1", "4", (1, 1))
    assert final.shoot_out_winner == "away"


@pytest.mark.parametrize(
    "rules", ["premier-league", json.dumps({"void": ["a, b"] * 1800})], ids=len
)
def test_the_rules_of_an_export_are_passed_on_as_written(tmp_path, rules):
    cell = rules.replace('"', '""')
    text = lines(SEASON, "{h},{a},{s},", "Home,Away,Score,Run-In rules")
    reading = read(tmp_path, text.replace(",\n", f',"{cell}"\n', 1))
    assert reading.rules == rules
    assert facts(reading.season.matches, False) == facts(SEASON, False)
    assert [column.role for column in reading.report.sources[0].columns] == [
        "home",
        "away",
        "score",
    ]


def test_markdown_escapes_are_undone(tmp_path):
    text = "| Home | Away | Score |\n|---|---|---|\n"
    text += r"| **Ash\_by \| Vale** | \*\*Brill\*\* \[A\] B\C\\| 2-1 |"
    [match] = read(tmp_path, text).season.matches
    assert (match.home, match.away) == ("Ash_by | Vale", "**Brill** [A] B\\C\\")


def test_cells_set_apart_by_one_space(tmp_path):
    matches = invented(teams=OTHERS)
    text = lines(matches, "{r} {x} {y} 0 0 {h} {a}", "")
    with pytest.raises(InputError, match="columns 2 and 3 may be goals"):
        read(tmp_path, text)
    goals = Column("home_goals", "2"), Column("away_goals", "3")
    assert facts(read(tmp_path, text, columns=goals).season.matches, False) == facts(matches, False)


@pytest.mark.parametrize("cell", ["#DIV/0!", "#N/A"])
def test_a_spreadsheet_error_is_no_round(tmp_path, cell):
    text = f"Round,Home,Away,Score\n{cell},Ashby,Brill,1-0\n1,Corfe,Eyam,2-2\n"
    assert {match.round for match in read(tmp_path, text).season.matches} == {None, 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2\nAshby;11;Brill;12\nBrill;14;Ashby;9\n", 'may be goals.*1 "Ashby", 2 "11", 3 "Brill"'),
        ("('Ashby', 'Brill', 2, 1),\n('Brill', 'Ashby', 3, 0),\n", "columns 3 and 4 may be goals"),
        ("game,team,goals\n1,Ashby,2\n1,Brill,0\n", "Each row must name both teams"),
    ],
)
def test_a_refusal_names_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)
