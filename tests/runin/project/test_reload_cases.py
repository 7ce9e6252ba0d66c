"""Sources that change as real ones do, read from files."""

import pytest
from msgspec.structs import replace

from runin.competition.match import Fixture
from runin.competition.season import Deduction
from runin.competition.team_names import renamed_season, season_without
from runin.errors import InputError
from runin.project.edits.awards import with_award, without_award
from runin.project.edits.deductions import with_deduction
from runin.project.edits.results import with_result
from runin.project.edits.team_edits import with_team_renamed, with_team_withdrawn
from runin.project.edits.what_ifs import with_added, with_nudge, with_pin
from runin.project.from_sources import open_sources
from runin.project.project import Origin
from runin.project.storage.project_file import save_project
from runin.project.updating.reload import read_again, reloaded, reloaded_from
from runin.readers.read_options import Reading
from tests.runin.project.small import TEAMS, day, league, season

AC = Fixture("Ashby", "Corfe")
OPENING = ("2025-09-06,Ashby,Brill,1-0,", "2025-09-06,Corfe,Deal,2-2,")
FIXTURES_ONLY = league(0, origin=Origin(("results.csv",), awards_recorded=True))


@pytest.fixture
def source(tmp_path):
    def write(*rows):
        path = tmp_path / "results.csv"
        path.write_text("\n".join(["Date,Home,Away,Score,Status", *OPENING, *rows]))
        project = open_sources([str(path)])
        return replace(project, origin=replace(project.origin, awards_recorded=True))

    return write


def again(project):
    return reloaded(project, read_again(project))


def later_results(project):
    return [(m.home, m.away, m.score, m.status) for m in project.season.results[len(OPENING) :]]


def as_saved_by_0_2_0(project):
    origin = replace(project.origin, awards_recorded=False)
    return replace(project, origin=origin, amendments=replace(project.amendments, awards=()))


@pytest.mark.parametrize("listed", [(), ("2025-09-13,Ashby,Corfe,,", "2026-02-07,Corfe,Ashby,,")])
def test_an_entry_counts_once_when_the_source_switches_its_venue(source, listed):
    project = with_result(source(*listed), AC, (4, 0))
    source("2025-09-20,Corfe,Ashby,0-4,")
    fresh, notes, dropped = again(project)
    assert later_results(fresh) == [("Corfe", "Ashby", (0, 4), "normal")]
    assert (notes[0], dropped, fresh.amendments.results) == ("No new results.", (), ())


def test_the_return_match_does_not_replace_an_entry(source):
    project = with_result(source(), AC, (4, 0))
    source("2026-02-07,Corfe,Ashby,1-1,")
    assert [score for _, _, score, _ in later_results(again(project).project)] == [(4, 0), (1, 1)]


def test_a_differing_result_in_the_source_is_reported_as_dropping_the_entry(source):
    project = with_result(source(), AC, (4, 0))
    source("2025-09-13,Ashby,Corfe,4-1,")
    assert again(project).dropped == (
        "The source now has Ashby v Corfe as 4–1, which replaces your entry (4–0).",
    )


@pytest.mark.parametrize("cell", ["2-1", "0-3", ""])
def test_the_sources_award_goes_when_the_source_takes_it_back(source, cell):
    project = source("2025-09-13,Ashby,Corfe,0-3,Awarded")
    afresh = source(f"2025-09-13,Ashby,Corfe,{cell},")
    fresh, _, dropped = again(project)
    assert (fresh.season, dropped) == (afresh.season, ())


@pytest.mark.parametrize("saved", [lambda project: project, as_saved_by_0_2_0])
@pytest.mark.parametrize("cell", ["2-1", ""])
def test_the_users_award_stands_until_it_is_lifted(source, saved, cell):
    project = saved(with_award(source(f"2025-09-13,Ashby,Corfe,{cell},"), AC, (0, 3)))
    afresh = source("2025-09-13,Corfe,Ashby,1-2,")
    fresh, _, dropped = again(again(project).project)
    assert (later_results(fresh), dropped) == ([("Corfe", "Ashby", (3, 0), "awarded")], ())
    lifted = without_award(fresh, Fixture("Corfe", "Ashby"))
    assert (lifted.season, lifted.amendments) == (afresh.season, afresh.amendments)


def test_the_sources_award_stays_lifted(source):
    project = without_award(source("2025-09-13,Ashby,Corfe,0-3,Awarded"), AC)
    assert later_results(again(project).project) == []


def test_an_old_projects_award_of_unknown_origin_is_not_dropped_unasked(source):
    project = with_award(
        source("2025-09-13,Ashby,Corfe,0-3,Awarded"), Fixture("Deal", "Brill"), (3, 0)
    )
    source("2025-09-13,Ashby,Corfe,2-1,")
    fresh, _, (dropped,) = again(as_saved_by_0_2_0(project))
    assert "Ashby v Corfe as 2–1, which replaces 0–3 awarded" in dropped
    assert later_results(fresh) == [
        ("Ashby", "Corfe", (2, 1), "normal"),
        ("Deal", "Brill", (3, 0), "awarded"),
    ]


def test_a_league_without_a_source_keeps_its_results_when_given_one(source):
    files = source().origin.files
    typed = replace(source("2025-09-13,Ashby,Corfe,4-0,"), origin=Origin())
    source()
    fresh = reloaded_from(typed, files).project
    assert fresh.season == again(fresh).project.season == typed.season


def test_an_added_match_is_kept_or_becomes_the_real_one():
    project = with_pin(with_added(FIXTURES_ONLY, "Ashby", "Brill"), Fixture(*TEAMS[:2], 2), "home")
    assert reloaded(project, Reading(season(3))).project.scenarios == project.scenarios
    project = replace(project, rules=project.rules.with_table(meetings="listed"))
    extra = replace(season(0).matches[0], home="Brill", away="Ashby", meeting=2, date=day(11))
    more = replace(season(0), matches=(*season(0).matches, extra))
    (edit,) = reloaded(project, Reading(more)).project.scenario.edits
    assert (edit.fixture, edit.pin, edit.added) == (extra.fixture, "away", False)


@pytest.mark.parametrize(
    "names",
    [
        {"Ashby": "FC Ashby"},
        {team: f"FC {team}" for team in TEAMS},
        {team: f"{team} Rovers" for team in TEAMS},
        {"Ashby": "The Millers", "Brill": "Vale Athletic", "Cowes": "Cowes AFC"},
    ],
)
def test_clubs_respelt_before_any_result_keep_what_the_user_made(names):
    project = with_nudge(with_deduction(FIXTURES_ONLY, Deduction("Ashby", 6)), "Brill", 10, 0)
    project = with_team_renamed(with_team_withdrawn(project, "Cowes"), "Ashby", "Zennor")
    fresh, _, dropped = reloaded(project, Reading(renamed_season(season(0), names)))
    assert (fresh, dropped) == (project, ())


def test_a_known_club_that_takes_anothers_fixtures_does_not_take_its_deduction():
    project = replace(FIXTURES_ONLY, season=renamed_season(season(0), {"Ashby": "Everton"}))
    project = with_deduction(project, Deduction("Everton", 6))
    fresh, _, dropped = reloaded(project, Reading(renamed_season(season(0), {"Ashby": "Burnley"})))
    assert "Burnley" in fresh.season.teams
    assert dropped == ("Everton is no longer in the league, so its points adjustment is dropped.",)


def test_a_presets_deduction_goes_with_its_team_unasked():
    project = with_deduction(FIXTURES_ONLY, Deduction("Ashby", 6, from_preset=True))
    fresh, _, dropped = reloaded(project, Reading(season_without(season(0), ["Ashby"])))
    assert (fresh.season.deductions, dropped) == ((), ())


def last_season(is_dated):
    matches = (
        replace(m, date=day(m.round - 52) if is_dated else None, score=(m.score[0] + 1, 0))
        for m in season(10).matches
    )
    return replace(season(10), label="2025" if is_dated else "", matches=tuple(matches))


@pytest.mark.parametrize(("played", "is_dated"), [(0, True), (6, True), (6, False)])
def test_last_seasons_project_does_not_replace_this_season(tmp_path, played, is_dated):
    save_project(replace(league(), season=last_season(is_dated)), tmp_path / "last.runin")
    with pytest.raises(InputError, match="another season or league"):
        reloaded_from(league(played), [str(tmp_path / "last.runin")])


def test_a_newer_project_of_this_season_is_taken_in(tmp_path):
    save_project(league(7), tmp_path / "newer.runin")
    assert reloaded_from(league(6), [str(tmp_path / "newer.runin")]).project.season == season(7)


def test_another_league_with_the_same_pattern_of_fixtures_is_refused():
    others = dict(zip(TEAMS, ("Gale", "Hythe", "Ifold", "Jarrow", "Kew", "Looe"), strict=True))
    with pytest.raises(InputError, match="another season or league"):
        reloaded(FIXTURES_ONLY, Reading(renamed_season(season(2), others)))
