"""A season that is cut, sorted, joined or added to gives the same table, or a named cause."""

import datetime as dt

import pytest
from msgspec.structs import replace

from runin.competition.match import Match
from runin.errors import InputError
from runin.readers.questions import ClubsQuestion
from tests.runin.readers.leagues import TEAMS, facts, invented, lines, noted, read

CLUBS = (*TEAMS, "Goole", "Holt", "Ince", "Kelby")
SEASON = invented(teams=CLUBS, played=40)
RESULTS, FIXTURES = SEASON[:40], SEASON[40:]
UNDATED = "{h},{a},{s}", "Home,Away,Score"
GOALS = "{d},{h},{a},{x},{y}", "Date,Home,Away,HG,AG"


def table(folder, text, dated=True, **options):
    return facts(read(folder, text, **options).season.matches, dated)


def unplayed(matches):
    return [match.with_score(None) for match in matches]


def renamed(matches, old, new):
    names = {old: new}
    return [
        replace(m, home=names.get(m.home, m.home), away=names.get(m.away, m.away)) for m in matches
    ]


@pytest.mark.parametrize("meetings", [2, 3, 4])
def test_an_undated_list_by_team_has_each_match_once(tmp_path, meetings):
    season = invented(meetings=meetings, played=12)
    text = lines((m for team in TEAMS for m in season if team in m.pair), *UNDATED)
    assert table(tmp_path, text, False) == facts(season, False)


def test_an_undated_list_from_both_sides_is_refused(tmp_path):
    with pytest.raises(InputError, match="once for each team"):
        read(tmp_path, lines([*RESULTS, *(m.reversed() for m in RESULTS)], *UNDATED))


@pytest.mark.parametrize("meetings", [2, 3, 4])
def test_undated_results_added_below_the_programme_answer_its_fixtures(tmp_path, meetings):
    old, new = (invented(teams=CLUBS, meetings=meetings, played=n) for n in (20, 35))
    text = lines([*old, *new[15:35]], *UNDATED)
    assert table(tmp_path, text, False) == facts(new, False)


def test_fixtures_above_the_results_may_be_a_further_cycle(tmp_path):
    season = invented(meetings=4, played=24)[::-1]
    assert table(tmp_path, lines(season, *UNDATED), False) == facts(season, False)


def test_a_week_pasted_twice_counts_once_where_teams_host_each_other_again(tmp_path):
    season = invented(teams=CLUBS, meetings=4)[:130]
    text = lines([*season[:120], *season[115:]], *UNDATED)
    assert table(tmp_path, text, False) == facts(season, False)


def test_a_newer_list_below_an_older_one_gives_the_dates(tmp_path):
    old = [replace(m, date=m.date + dt.timedelta(1)) for m in unplayed(SEASON[30:])]
    assert table(tmp_path, lines([*SEASON[:30], *old]) + lines(SEASON)) == facts(SEASON)


def test_a_postponement_is_not_a_fourth_meeting_of_three(tmp_path):
    season = invented(meetings=3)
    due = replace(season[20], date=season[10].date, score=None)
    text = lines(season) + lines([due], "{d},{h},{a},P-P", "")
    assert table(tmp_path, text) == facts(season)


@pytest.mark.parametrize(
    "later",
    [
        ("{d},{a},{h},{y},{x}", "Date,Away,Home,AG,HG"),
        ("{d},15:00,{h},{a},{x},{y}", "Date,Time,HomeTeam,AwayTeam,FTHG,FTAG"),
        ("{d},{h},{a},0,0,{x},{y}", "Date,Home,Away,HTHG,HTAG,HG,AG"),
        ("{d},{h},{a},{x},{y}", "Date,HomeTeam,AwayTeam,FTHG,FTAG"),
        ("{d};{h};{a};{x};{y}", "Date;Home;Away;HG;AG"),
        ("{d}\t{h}\t{a}\t{x}\t{y}", ""),
    ],
)
def test_added_rows_follow_their_own_headings_and_separator(tmp_path, later):
    text = lines(RESULTS[:35], *GOALS) + lines(RESULTS[35:], *later)
    assert table(tmp_path, text) == facts(RESULTS)
    assert not read(tmp_path, text).report.warnings


@pytest.mark.parametrize(
    "layout",
    [
        ("{d},{h},Home,{x}\n{d},{a},Away,{y}", "Date,Team,Venue,Goals"),
        ("{d},{a},False,{y}\n,{h},True,{x}", "date,team,is_home,score"),
        ("{d},{h},1,{x}\n{d},{a},2,{y}", "date,team,team_num,score"),
    ],
)
def test_a_row_for_each_team_makes_one_match(tmp_path, layout):
    assert table(tmp_path, lines(SEASON, *layout)) == facts(SEASON)


def test_rows_sorted_by_team_are_paired_by_their_match(tmp_path):
    rows = lines(RESULTS, "{h},{d},{h}/{a},H,{x}\n{a},{d},{h}/{a},A,{y}", "").splitlines()
    text = "\n".join(["Team,Date,match_id,H/A,Goals", *sorted(rows)])
    assert table(tmp_path, text) == facts(RESULTS)


def test_a_team_with_two_rows_is_not_paired_with_itself(tmp_path):
    matches = [m for m in invented(teams=TEAMS[:3]) if m.round <= 3]
    matches = [replace(m, home=TEAMS[n], away=TEAMS[(n + 1) % 3]) for n, m in enumerate(matches)]
    text = lines(matches, "{d},{h},Home,{x}\n{d},{a},Away,{y}", "Date,Team,Venue,Goals")
    assert table(tmp_path, text) == facts(matches)


def test_a_file_of_separators_alone_is_refused(tmp_path):
    with pytest.raises(InputError, match="no matches"):
        read(tmp_path, ",\n,\n")


def test_rows_that_nothing_pairs_are_refused(tmp_path):
    rows = lines(RESULTS, "{d},{h},Home,{x}\n{d},{a},Away,{y}", "").splitlines()
    with pytest.raises(InputError, match="must name both teams"):
        read(tmp_path, "\n".join(["Date,Team,Venue,Goals", *sorted(rows)]))


@pytest.mark.parametrize("start", [20, 35])
def test_a_club_with_a_new_name_is_a_question(tmp_path, start):
    text = lines([*RESULTS[:start], *renamed(RESULTS[start:], "Kelby", "Phoenix")])
    assert "Phoenix" in text
    with pytest.raises(ClubsQuestion, match="stops where the other starts"):
        read(tmp_path, text)
    joined = read(tmp_path, text, same_clubs=(("Phoenix", "Kelby"),)).season.matches
    assert facts(renamed(joined, "Phoenix", "Kelby")) == facts(RESULTS)


@pytest.mark.parametrize("kept", [slice(2), slice(-9, None)], ids=["left", "joined"])
@pytest.mark.parametrize("form", [GOALS, UNDATED], ids=["dated", "undated"])
def test_a_member_that_left_or_joined_keeps_its_matches(tmp_path, kept, form):
    whole = invented(teams=(*CLUBS, "Lydd", "Marsh", "Nash", "Otley"), played=150)[:150]
    own = [match for match in whole if "Kelby" in match.pair][kept]
    season = [match for match in whole if "Kelby" not in match.pair or match in own]
    assert table(tmp_path, lines(season, *form), False) == facts(season, False)


def test_unlabelled_matches_with_outsiders_are_for_the_ratings_only(tmp_path):
    day, visitors = dt.date(2025, 9, 3), ("Yaxley", "Wrenn", "Upton", "Tring")
    ties = [Match(home, away, day, (2, 1)) for home, away in zip(CLUBS, visitors, strict=False)]
    reading = read(tmp_path, lines([*RESULTS[:20], *ties, *RESULTS[20:]]))
    assert facts(reading.season.matches) == facts(RESULTS)
    assert facts(reading.evidence[0].matches) == facts(ties)
    assert noted(reading, "taken as a cup tie or a friendly")


def test_a_note_may_give_a_cup_and_its_round(tmp_path):
    text = lines(RESULTS, "{d},{h},{a},{s},", "Date,Home,Away,Score,Notes")
    assert table(tmp_path, f"{text}2025-09-03,Ashby,Holt,5-4,League Cup R2\n") == facts(RESULTS)


@pytest.mark.parametrize("rounds", [2, 4])
def test_a_short_summer_and_one_new_club_divide_two_seasons(tmp_path, rounds):
    old = invented(dt.date(2025, 1, 25), CLUBS)[-5 * rounds :]
    new = invented(dt.date(2025, 8, 2), (*CLUBS, "Lydd"))[:20]
    assert table(tmp_path, lines([*old, *new])) == facts(new)


@pytest.mark.parametrize(
    ("start", "meetings", "form"),
    [
        (dt.date(2026, 4, 18), 4, ()),
        (dt.date(2026, 3, 21), 2, ()),
        (dt.date(2026, 3, 21), 3, ("{r},{d},{h},{a},{s}", "Round,Date,Home,Away,Score")),
    ],
    ids=["a holiday from June", "the return matches", "the rounds run on"],
)
def test_a_club_that_joins_after_a_summer_holiday_starts_no_season(tmp_path, start, meetings, form):
    whole = invented(start, CLUBS, meetings, pause=(10, 60))[:100]
    season = [match for match in whole if match.round >= 10 or "Kelby" not in match.pair]
    assert table(tmp_path, lines(season, *form)) == facts(season)


def test_a_spring_knockout_with_newcomers_belongs_to_the_autumn(tmp_path):
    clubs = [f"{name}{end}" for end in ("", "bury", "cote") for name in CLUBS][:24]
    matches = invented(dt.date(2025, 9, 6), clubs, 1)[:96]
    left, day = [*clubs[:12], "Yaxley", "Wrenn", "Upton", "Tring"], dt.date(2026, 2, 14)
    while left[1:]:
        matches += [Match(*left[n : n + 2], day, (1, 0)) for n in range(0, len(left), 2)]
        left, day = left[::2], day + dt.timedelta(7)
    reading = read(tmp_path, lines(matches))
    assert (reading.season.label, reading.history) == ("2025-26", ())


def test_a_season_and_part_of_the_next_with_no_dates_are_refused(tmp_path):
    new = invented(dt.date(2026, 8, 8), (*CLUBS[:8], "Lydd", "Moor"))[:50]
    with pytest.raises(InputError, match="several seasons"):
        read(tmp_path, lines([*invented(teams=CLUBS), *new], *UNDATED))


def test_dates_without_years_keep_their_season_when_fixtures_come_first(tmp_path):
    season = invented(teams=CLUBS, played=15, pause=(9, 140))
    text = lines([*season[15:], *season[14::-1]], "{d:%d %b},{h},{a},{s}")
    assert table(tmp_path, f"Season 2025-26\n{text}") == facts(season)


def test_days_and_months_that_a_program_swapped_are_swapped_back(tmp_path):
    rows = (
        lines([m], "{d:%Y-%d-%m},{h},{a},{s}" if m.date.day < 13 else "{d},{h},{a},{s}", "")
        for m in SEASON
    )
    assert table(tmp_path, lines([]) + "".join(rows)) == facts(SEASON)


def test_noughts_above_the_results_leave_a_real_goalless_draw(tmp_path):
    results = [RESULTS[0], RESULTS[1].with_score((0, 0)), *RESULTS[2:39]]
    results.append(RESULTS[39].with_score((1, 0)))
    text = lines([*results, *(m.with_score((0, 0)) for m in FIXTURES)][::-1], *UNDATED)
    assert table(tmp_path, text, False) == facts([*results, *FIXTURES], False)
