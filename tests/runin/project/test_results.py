import datetime as dt
import random

import pytest
from msgspec.structs import replace

from runin.competition.cutoff import Cutoff
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules
from runin.competition.scenario import Edit, Nudge, Scenario
from runin.competition.season import Deduction, season_of
from runin.errors import InputError
from runin.project.creation.new_league import new_league
from runin.project.edits.results import with_date, with_result
from runin.project.edits.team_edits import with_team_renamed, with_team_withdrawn
from runin.project.project import Origin, Project
from runin.project.updating.reload import reloaded
from runin.readers.read_options import Reading
from runin.standings.table import league_table
from tests.runin.project.small import split_rules

DAY = dt.date(2026, 9, 5)
AB, CD, AC = Fixture("A", "B"), Fixture("C", "D"), Fixture("A", "C")
PLAYED = (Match("A", "B", DAY, (2, 0), shots=(9, 4)), Match("C", "D", DAY, (1, 1)))


def from_file(*further, **fields):
    season = season_of("2026-27", (*PLAYED, *further))
    return Project("League", season, origin=Origin(("results.csv",)), **fields)


def reload(project, *further):
    return reloaded(project, Reading(from_file(*further).season))


def points(project):
    return {row.team: row.points for row in league_table(project.setup().season, project.rules)}


def test_a_result_is_entered_corrected_and_cleared():
    project = with_result(from_file(), AC, (0, 1), today=dt.date(2026, 9, 14))
    assert points(project) == {"A": 3, "B": 0, "C": 4, "D": 1}
    assert project.season.matches[-1] == Match("A", "C", dt.date(2026, 9, 14), (0, 1))
    project = with_result(project, AB, (2, 2))
    assert points(project) == {"A": 1, "B": 1, "C": 4, "D": 1}
    assert project.season.matches[0].shots == (9, 4)
    assert points(with_result(project, CD, None)) == {"A": 1, "B": 1, "C": 3, "D": 0}


def test_a_result_in_a_past_season_is_not_dated_today():
    project = with_result(from_file(), AC, (0, 1), today=dt.date(2030, 1, 1))
    assert project.season.matches[-1].date == DAY


@pytest.mark.parametrize("meetings", [1, 2, 3, 4])
def test_generated_fixtures_stay_put_in_any_order_and_the_last_result_counts(meetings):
    project = from_file(Match("E", "A"), rules=Rules().with_table(meetings=meetings))
    fixtures = {match.fixture for match in project.schedule.season.matches}
    due = [match.fixture for match in project.schedule.season.remaining]
    random.Random(meetings).shuffle(due)
    for fixture in due:
        project = with_result(project, fixture, (1, 0), today=DAY)
        assert sorted(m.fixture for m in project.schedule.season.matches) == sorted(fixtures)
    assert len(project.setup().season.results) == 10 * meetings


def test_a_split_league_is_entered_to_its_end():
    rules = split_rules(1, (2, 2), (2, 2))
    project = replace(new_league("", "ABCD", 1, DAY), rules=rules)
    for _ in range(10):
        match = project.schedule.season.remaining[0]
        score = (1, 0) if match.home < match.away else (0, 1)
        project = with_result(project, match.fixture, score, today=DAY)
    assert points(project) == {"A": 15, "B": 6, "C": 9, "D": 0}


def test_a_new_result_is_counted_and_a_correction_leaves_the_cut():
    rewound = from_file(cut=Cutoff(played=1))
    assert len(with_result(rewound, AC, (0, 1)).setup().season.results) == 3
    assert with_result(rewound, AB, (0, 1)).cut == rewound.cut


def test_a_real_result_ends_the_pins_on_its_match():
    edits = (Edit(AC, "home"), Edit(Fixture("C", "A"), "draw"))
    project = with_result(from_file(scenarios=(Scenario("Hope", edits),)), AC, (0, 1))
    assert project.scenarios[0].edits == edits[1:]


def test_a_match_is_moved_but_not_by_years():
    moved = with_date(from_file(), AB, dt.date(2026, 9, 8))
    assert [match.fixture for match in moved.season.matches] == [CD, AB]
    with pytest.raises(InputError, match="more than a year"):
        with_date(moved, AB, dt.date(2062, 9, 8))


def busy_project():
    project = from_file(
        history=(season_of("2025-26", [Match("A", "Old", score=(1, 0))]),),
        scenarios=(Scenario("Hope", (Edit(AC, "home"),), (Nudge("A", 5),)),),
        rules=Rules(given_order=("A", "B"), ineligible=("A",)),
    )
    return replace(project, season=replace(project.season, deductions=(Deduction("A", 1),)))


def test_a_team_is_renamed_everywhere():
    project = with_team_renamed(with_result(busy_project(), AB, (3, 0)), "A", " Zed ")
    assert "'A'" not in repr(replace(project, amendments=project.amendments.results))
    assert project.season.teams == ("B", "C", "D", "Zed")
    assert points(project)["Zed"] == 2


@pytest.mark.parametrize("name", ["b", "Old", " "])
def test_renaming_never_merges_two_clubs(name):
    with pytest.raises(InputError):
        with_team_renamed(busy_project(), "A", name)


def test_renaming_keeps_the_venues_of_generated_fixtures():
    project = from_file(rules=Rules().with_table(meetings=1))
    renamed = with_team_renamed(project, "A", "Z").schedule.season
    before = {str(m.fixture).replace("A", "Z") for m in project.schedule.season.matches}
    assert {str(match.fixture) for match in renamed.matches} == before


def test_withdrawing_annuls_results_and_keeps_history():
    project = with_team_withdrawn(with_result(busy_project(), Fixture("B", "A"), (1, 0)), "A")
    assert points(project) == {"B": 0, "C": 1, "D": 1}
    assert len(project.schedule.season.matches) == 6
    assert project.scenarios[0].is_empty
    assert project.history == busy_project().history
    with pytest.raises(InputError, match="at least two"):
        with_team_withdrawn(with_team_withdrawn(project, "B"), "C")


def test_everything_survives_reloading_the_same_source_twice():
    project = with_result(with_result(from_file(), AC, (0, 1), today=DAY), AB, (1, 3))
    project = with_team_withdrawn(with_team_renamed(project, "A", "Z"), "D")
    project = with_team_renamed(with_team_renamed(project, "B", "A"), "Z", "B")
    again, notes, _ = reload(reload(project).project)
    assert again.season == project.season
    assert points(again) == {"A": 3, "B": 0, "C": 3}
    assert "Results that you entered and the source lacks are kept: 2." in notes


def test_an_entry_survives_where_the_generated_venue_would_differ():
    project = with_team_renamed(from_file(rules=Rules().with_table(meetings=1)), "A", "Z")
    for match in project.schedule.season.remaining:
        project = with_result(project, match.fixture, (2, 1), today=DAY)
    assert points(reload(project).project) == points(project)


def test_entries_after_a_split_survive_with_their_dates():
    project = from_file(rules=split_rules(1, (2, 2), (2, 2)))
    for day in range(1, 7):
        fixture = project.schedule.season.remaining[0].fixture
        project = with_result(project, fixture, (day, 0), today=DAY + dt.timedelta(day))
    project = with_result(project, AB, (0, 9))  # The table at the split is now another.
    assert set(reload(project).project.season.results) == set(project.season.results)


def test_the_source_takes_over_when_it_catches_up():
    project = with_result(from_file(), AC, (0, 1), today=DAY)
    agreeing, notes, _ = reload(project, Match("A", "C", DAY, (0, 1), shots=(3, 8)))
    assert (agreeing.season.matches[-1].shots, agreeing.amendments.results) == ((3, 8), ())
    assert notes == ("No new results.",)
    differing, notes, _ = reload(project, Match("A", "C", DAY, (0, 2)))
    assert differing.season.matches[-1].score == (0, 2)
    assert "The source now has A v C as 0–2, which replaces your entry (0–1)." in notes
