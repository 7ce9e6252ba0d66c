"""Sorting rows into seasons and divisions, and the rows that are not league matches."""

from datetime import date, timedelta

import pytest
from msgspec.structs import replace

from runin.competition.rules import Rules
from runin.competition.schedule import first_phase_schedule
from runin.errors import InputError
from runin.readers.questions import ChoiceQuestion
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read

BIG = tuple(f"{name}{end}" for name in TEAMS for end in ("", " Vale", " Moor"))
OTHERS = ("Gale", "Holt", "Ince", "Jura", "Kirk", "Looe")
SEASON = invented()


def labels(reading):
    return [(s.label, len(s.matches)) for s in (*reading.history, reading.season)]


@pytest.mark.parametrize(
    ("seasons", "expected"),
    [
        ([(date(2021, 8, 7), 0), (date(2022, 8, 6), 0)], ["2021-22", "2022-23"]),
        ([(date(2021, 3, 6), 0), (date(2022, 3, 5), 0)], ["2021", "2022"]),
        ([(date(2021, 7, 17), 85), (date(2022, 7, 16), 85)], ["2021-22", "2022-23"]),
        ([(date(2021, 2, 20), 45), (date(2022, 2, 19), 45)], ["2021", "2022"]),
    ],
)
def test_seasons_are_told_apart_by_their_dates(tmp_path, seasons, expected):
    matches = [m for start, days in seasons for m in invented(start, BIG, pause=(20, days))]
    assert labels(read(tmp_path, lines(matches))) == [(label, 306) for label in expected]


def test_the_season_that_ran_into_august_2020(tmp_path):
    matches = invented(date(2019, 8, 24), BIG, pause=(29, 112)) + invented(date(2020, 9, 12), BIG)
    assert matches[305].date == date(2020, 8, 1)
    assert labels(read(tmp_path, lines(matches))) == [("2019-20", 306), ("2020-21", 306)]


def test_one_match_opens_a_new_season_but_a_mistyped_year_does_not(tmp_path):
    old = invented(date(2024, 8, 10), BIG)
    opener = invented(date(2025, 8, 9), BIG)[:1]
    assert labels(read(tmp_path, lines(old + opener))) == [("2024-25", 306), ("2025-26", 1)]
    for year in (2023, 2025, 2052):
        old[3] = replace(old[3], date=old[3].date.replace(year=year))
        reading = read(tmp_path, lines(old))
        assert labels(reading) == [("2024-25", 306)]
        assert noted(reading, "row 5", "far outside")


def test_files_in_any_order_and_a_chosen_season(tmp_path):
    texts = [lines(invented(date(year, 8, 9))) for year in (2024, 2025, 2023)]
    assert [label for label, _ in labels(read(tmp_path, *texts))][-1] == "2025-26"
    for wanted in ("2024-25", "2024/2025", "24/25", "2024"):
        reading = read(tmp_path, *texts, season=wanted)
        assert labels(reading) == [("2023-24", 30), ("2024-25", 30)]
    assert reading.report.seasons == ("2023-24", "2024-25", "2025-26")
    with pytest.raises(ChoiceQuestion, match="no season 1999-00") as asked:
        read(tmp_path, *texts, season="1999-00")
    assert asked.value.remedy[:2] == ("season", ("2023-24", "2024-25", "2025-26"))


def test_undated_seasons_go_by_their_files_names_or_are_refused(tmp_path):
    seasons = [invented(date(year, 8, 9)) for year in (2025, 2024)]
    texts = [lines(matches, "{r},{h},{a},{s}", "Round,Home,Away,Score") for matches in seasons]
    reading = read(tmp_path, *texts, names=["vale_2526.csv", "vale 2024-25.csv"])
    assert labels(reading) == [("2024-25", 30), ("2025-26", 30)]
    with pytest.raises(InputError, match="another score"):
        read(tmp_path, *texts)


def divisions():
    text = "Div,Date,Home,Away,Score\n"
    for year, top in ((2024, (*TEAMS[:5], "Looe")), (2025, TEAMS)):
        lower = [team for team in TEAMS + OTHERS if team not in top]
        text += lines(invented(date(year, 8, 9), top), "One,{d},{h},{a},{s}", "")
        text += lines(invented(date(year, 8, 16), lower), "Two,{d},{h},{a},{s}", "")
    return text


def test_the_first_division_is_read_unless_another_is_chosen(tmp_path):
    first, second = read(tmp_path, divisions()), read(tmp_path, divisions(), division="two")
    assert (first.season.teams, first.season.competition) == (TEAMS, "One")
    assert [season.competition for season in second.history] == ["Two"]
    assert second.season.teams == OTHERS
    assert first.report.divisions == ("One", "Two")
    assert "Two" in first.report.warnings[0]
    assert [(s.rows, s.used) for s in first.report.sources] == [(120, 120)]
    assert [each.matches for each in first.evidence] == [
        each.matches for each in (*second.history, second.season)
    ]


def test_two_leagues_in_two_files_are_not_mixed(tmp_path):
    texts = lines(SEASON), lines(invented(teams=OTHERS))
    assert read(tmp_path, *texts).season.teams == TEAMS
    assert read(tmp_path, *texts, division="b.csv").season.teams == OTHERS


@pytest.mark.parametrize("meetings", [2, 4])
@pytest.mark.parametrize("first", [0, 18])
@pytest.mark.parametrize("form", ["{d},{h},{a},{r}", ",{h},{a},{r}"])
def test_fixtures_join_results(tmp_path, meetings, first, form):
    season = invented(meetings=meetings, played=18)
    planned = [replace(m, date=m.date - timedelta(1)) for m in season[first:]]
    fixtures = lines(planned, form, "Date,Home,Away,Round")
    reading = read(tmp_path, fixtures, lines(season[:18]))
    assert facts(reading.season.results) == facts(season[:18])
    assert facts(reading.season.remaining, False) == facts(season[18:], False)


@pytest.mark.parametrize("played", [3, 21, 45, 48])
@pytest.mark.parametrize("dated", ["results", "fixtures"])
def test_a_split_leagues_whole_list_joins_its_results_without_dates(tmp_path, played, dated):
    season = invented(meetings=3)
    for group in (TEAMS[:3], TEAMS[3:]):
        season += invented(date(2025, 12, 6), group, meetings=1)
    forms = {"results": "{h},{a},{s},", "fixtures": "{h},{a},,"}
    forms[dated] += "{d}"
    results = lines(season[:played], forms["results"], "Home,Away,Score,Date")
    read_ = read(tmp_path, results, lines(season, forms["fixtures"], "Home,Away,Score,Date")).season
    assert facts(read_.results, False) == facts(season[:played], False)
    assert facts(read_.remaining, False) == facts(
        [match.with_score(None) for match in season[played:]], False
    )


def test_the_second_half_of_four_meetings_is_not_a_copy_of_the_first(tmp_path):
    season = invented(meetings=4, played=30)
    joined = read(tmp_path, lines(season[:30]), lines(season[30:])).season
    assert facts(joined.matches) == facts(season)


def test_a_match_brought_forward_is_not_also_a_fixture(tmp_path):
    early = replace(SEASON[-1], date=SEASON[5].date + timedelta(3))
    fixtures = lines(SEASON, "{d},{h},{a}", "Date,Home,Away")
    season = read(tmp_path, lines([*SEASON[:6], early]), fixtures).season
    assert (len(season.results), len(season.remaining)) == (7, 23)


def test_two_sources_of_the_same_results_pool_their_figures(tmp_path):
    shots = lines(SEASON, "{d},{h},{a},{s},9,8", "Date,Home,Away,Score,HS,AS")
    xg = lines(SEASON, "{d},{h} FC,{a} FC,{s},1.5,0.5", "Date,Home,Away,Score,xg1,xg2")
    season = read(tmp_path, shots, xg).season
    assert facts(season.matches) == facts(SEASON)
    assert {(m.shots, m.xg) for m in season.matches} == {((9, 8), (1.5, 0.5))}


@pytest.mark.parametrize("first", ["P-P,", ",Postponed", "1-0,Abandoned", "A-A,", ","])
def test_a_match_and_its_replay_are_one(tmp_path, first):
    m = SEASON[20]
    text = lines(SEASON, head="Date,Home,Away,Score,Notes")
    reading = read(tmp_path, f"{text}{m.date - timedelta(11)},{m.home},{m.away},{first}\n")
    assert facts(reading.season.matches) == facts(SEASON)
    assert noted(reading, "row 32", "set aside")


def test_repeats_without_dates(tmp_path):
    form, head = "{h},{a},{s}", "Home,Away,Score"
    assert len(read(tmp_path, lines(SEASON + SEASON[:1], form, head)).season.matches) == 30
    assert len(read(tmp_path, lines(SEASON * 2, form, head)).season.matches) == 30
    longer = invented(meetings=4)
    longer[30] = replace(longer[30], score=longer[0].score)
    for count in (39, 60):
        assert len(read(tmp_path, lines(longer[:count], form, head)).season.matches) == count


def test_the_last_fixtures_of_a_long_season_join_its_results(tmp_path):
    season = invented(date(2019, 8, 24), BIG, played=300, pause=(29, 112))
    assert labels(read(tmp_path, lines(season[:300]), lines(season[300:]))) == [("2019-20", 306)]


def test_a_season_pasted_twice_counts_once(tmp_path):
    assert facts(read(tmp_path, lines(SEASON) * 2).season.matches) == facts(SEASON)


@pytest.mark.parametrize(
    ("score", "note", "expected"),
    [
        ("2-1", "Postponed from 3 August", ((2, 1), "normal", None)),
        ("2-1", "Penalty awarded in the last minute", ((2, 1), "normal", None)),
        ("2-1", "Smith suspended for two games", ((2, 1), "normal", None)),
        ("2-1", "Live on the radio", ((2, 1), "normal", None)),
        ("2-1", "IN_PLAY", (None, "normal", None)),
        ("2-1", "Abandoned after 60 minutes", (None, "abandoned", None)),
        ("2-1", "Abandoned, result stands", ((2, 1), "normal", None)),
        ("0-0", "Match awarded to Brill", ((0, 0), "awarded", "away")),
        ("0:2 (Wertung)", "", ((0, 2), "awarded", None)),
        ("H-W", "", ((0, 0), "awarded", "home")),
        ("0-0", "Away Walkover", ((0, 0), "awarded", "away")),
        ("", "Home Walkover", ((0, 0), "awarded", "home")),
        ("3-0", "Away Walkover", ((3, 0), "awarded", None)),
        ("V - V", "", (None, "postponed", None)),
        ("aplazado", "", (None, "postponed", None)),
        ("", "Awarded", (None, "normal", None)),
        ("19:45", "", (None, "normal", None)),
    ],
)
def test_statuses(tmp_path, score, note, expected):
    text = f'Home,Away,Score,Notes\nAshby,Brill,{score},"{note}"\nBrill,Ashby,1-1,\n'
    match = read(tmp_path, text).season.matches[0]
    assert (match.score, match.status, match.winner) == expected


def staged(**stages):
    text = lines(SEASON, "{d},{h},{a},{s},{r}", "Date,Home,Away,Score,Round")
    for name, matches in stages.items():
        text += lines(matches, "{d},{h},{a},{s}," + name.replace("_", " ") + " {r}", "")
    return text


def test_play_offs_are_ties_and_a_split_is_not(tmp_path):
    after = date(2025, 11, 1)
    pair, four = invented(after, TEAMS[:2]), invented(after, TEAMS[2:])
    for stage in ("Playoffs", "Semi-final", "Barrages"):
        reading = read(tmp_path, staged(**{stage: pair}))
        assert len(reading.season.table_matches) == 30
        assert [m.knockout[: len(stage)] for m in reading.season.matches[30:]] == [stage] * 2
    split = read(tmp_path, staged(Championship_play_off=four)).season
    assert [m.round for m in split.matches[30:]] == [m.round + 10 for m in four]
    begun = read(tmp_path, staged(Playoff_A=four[:2], Playoff_B=pair[:1])).season
    assert len(begun.table_matches) == 33


def test_a_stage_beside_the_weeks_number(tmp_path):
    text = lines(SEASON, "Regular season,{r},{d},{h},{a},{s}", "Round,Wk,Date,Home,Away,Score")
    reading = read(tmp_path, text + "Promotion play-offs,,2025-10-25,Ashby,Corfe,1-0\n")
    assert [m.round for m in reading.season.matches] == [*(m.round for m in SEASON), None]
    assert reading.season.matches[-1].knockout == "Promotion play-offs"


def test_what_does_not_add_up_is_pointed_out(tmp_path):
    season = invented(teams=BIG)
    season[40] = replace(season[40], home="Zennor")
    extra = replace(season[0], date=season[-1].date + timedelta(4))
    reading = read(tmp_path, lines([*season, extra]))
    assert noted(reading, "row 42", '"Zennor" has only 1')
    assert noted(reading, "308", "meet 3 times")


def test_a_fault_in_the_history_costs_only_its_row(tmp_path):
    old = lines(invented(date(2024, 8, 9))) + "2024-10-20,Ashby,Corfe,lost\n"
    reading = read(tmp_path, old, lines(SEASON))
    assert labels(reading) == [("2024-25", 30), ("2025-26", 30)]
    assert noted(reading, "a.csv, row 32")


def test_dates_that_read_two_ways_are_a_question(tmp_path):
    text = "Date,Home,Away,Score\n05/09/2026,Ashby,Brill,1-0\n"
    with pytest.raises(ChoiceQuestion, match="two ways") as asked:
        read(tmp_path, text)
    assert asked.value.remedy.setting == "date_order"
    assert asked.value.choices == {"day-first": "5 September 2026", "month-first": "9 May 2026"}
    assert read(tmp_path, text, date_order="month-first").season.matches[0].date == date(2026, 5, 9)
    with pytest.raises(InputError, match="all the dates one way"):
        read(tmp_path, text + "13/09/2026,Brill,Ashby,1-0\n09/20/2026,Corfe,Ashby,1-0\n")


def test_dates_without_years_are_a_question(tmp_path):
    season = invented(teams=BIG)
    text = lines(season, "{d:%d %b},{h},{a},{s}")
    with pytest.raises(ChoiceQuestion, match="no year") as asked:
        read(tmp_path, text)
    assert asked.value.remedy.setting == "season"
    assert facts(read(tmp_path, text, season="2025-26").season.matches) == facts(season)


def test_dates_that_a_spreadsheet_half_swapped_are_mended(tmp_path):
    text = lines([m for m in SEASON if m.date.day > 12], "{d:%d/%m/%Y},{h},{a},{s}")
    text += lines([m for m in SEASON if m.date.day <= 12], "{d:%Y-%d-%m},{h},{a},{s}", "")
    reading = read(tmp_path, text)
    assert facts(reading.season.matches) == facts(SEASON)
    assert noted(reading, "swapped")


@pytest.mark.parametrize("saved_at", [0, -6])
@pytest.mark.parametrize("played", [12, 60, 132, 150, 186])
def test_an_undated_list_of_a_split_leagues_remaining_fixtures(tmp_path, played, saved_at):
    teams = (*TEAMS, *OTHERS)
    season = invented(date(2025, 7, 26), teams)
    groups = (invented(date(2026, 1, 3), group) for group in (TEAMS, OTHERS))
    season += sorted((match for group in groups for match in group), key=lambda m: m.date)
    fixtures = lines(season[played + saved_at :], "{h},{a}", "Home,Away")
    joined = read(tmp_path, lines(season[:played]), fixtures).season
    assert facts(joined.results) == facts(season[:played])
    assert facts(joined.remaining, False) == facts(
        [match.with_score(None) for match in season[played:]], False
    )


@pytest.mark.parametrize("meetings", [3, 4])
@pytest.mark.parametrize("played", [15, 21, 27])
def test_an_undated_list_of_what_is_left_loses_no_cycle(tmp_path, meetings, played):
    season = invented(meetings=meetings)
    fixtures = lines(season[played:], "{h},{a}", "Home,Away")
    assert len(read(tmp_path, lines(season[:played]), fixtures).season.matches) == 15 * meetings


@pytest.mark.parametrize("rows", [slice(9, 18), slice(40, 41), slice(100, None)])
def test_an_old_undated_list_adds_no_third_meeting(tmp_path, rows):
    season = invented(teams=BIG)
    joined = read(tmp_path, lines(season), lines(season[rows], "{h},{a}", "Home,Away")).season
    assert facts(joined.matches) == facts(season)


@pytest.mark.parametrize(("before", "played", "due"), [(1, 6, 15), (4, 6, 60), (1, 18, 30)])
def test_the_format_of_the_last_season_is_expected_again(tmp_path, before, played, due):
    texts = lines(invented(date(2024, 8, 10), meetings=before)), lines(SEASON[:played])
    season = first_phase_schedule(read(tmp_path, *texts).season, Rules()).season
    assert len(season.matches) == due
    earlier = read(tmp_path, *texts, season="2024-25").season
    assert first_phase_schedule(earlier, Rules()).season == earlier


def test_where_a_first_round_was_played_is_no_division(tmp_path):
    text = lines(SEASON[:3], "{d},{h},{a},{s},Shield,{h}", "Date,Home,Away,Score,League,Country")
    assert facts(read(tmp_path, text).season.matches) == facts(SEASON[:3])


@pytest.mark.parametrize(("heading", "year"), [("season", 2023), ("Season_End_Year", 2024)])
def test_an_undated_season_is_named_by_one_of_its_years(tmp_path, heading, year):
    matches = invented(teams=("Arsenal", "Chelsea", "Everton", "Fulham"))
    text = lines(matches, f"{year},{{h}},{{a}},{{s}}", f"{heading},Home,Away,Score")
    assert read(tmp_path, text).season.label == "2023-24"


@pytest.mark.parametrize(
    ("head", "names"),
    [("", ("League One", "League Two")), ("Home,Away,Played in,Date,Score", ("Лига А", "Лига Б"))],
)
@pytest.mark.parametrize("played", [0, 3])
def test_leagues_named_under_an_unknown_heading_are_not_merged(tmp_path, head, names, played):
    upper = invented(played=played)[: played or 9 : 1 if played else 2]
    lower = [replace(m, home=f"Old {m.home}", away=f"Old {m.away}") for m in upper]
    first, second = (f"{{h}},{{a}},{name},{{d}},{{s}}" for name in names)
    reading = read(tmp_path, lines(upper, first, head) + lines(lower, second, ""))
    assert facts(reading.season.matches) == facts(upper)
    assert reading.report.divisions == names
