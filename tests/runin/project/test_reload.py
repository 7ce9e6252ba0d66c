import pytest
from msgspec.structs import replace

from runin.competition.cutoff import LATEST, Cutoff
from runin.competition.season import Deduction
from runin.competition.team_names import renamed_season, season_without
from runin.errors import InputError
from runin.project.edits import scenarios, what_ifs
from runin.project.edits.awards import with_award
from runin.project.edits.deductions import with_deduction
from runin.project.edits.editable_matches import known_season
from runin.project.edits.results import with_result
from runin.project.edits.team_edits import with_team_renamed
from runin.project.edits.what_ifs import with_pin
from runin.project.from_sources import open_sources
from runin.project.project import Origin
from runin.project.updating.reload import read_again, reloaded
from runin.readers.read_options import Reading
from tests.runin.project.small import SPLIT, day, league, season

PROJECT = league(6, origin=Origin(("results.csv",), awards_recorded=True))
SOON, LATE = season(7).results[-1], PROJECT.season.matches[-1]


def pins(project):
    return [{edit.fixture: edit.pin for edit in each.edits} for each in project.scenarios]


def test_real_results_replace_pins_in_every_scenario_and_the_rest_stay():
    past = PROJECT.season.results[0].fixture
    project = with_pin(with_pin(PROJECT, SOON.fixture, (9, 9)), LATE.fixture, "draw")
    project = with_pin(scenarios.with_new_scenario(project), SOON.fixture, "away")
    project = with_pin(project, past, (8, 8))
    fresh, notes, _ = reloaded(project, Reading(season(7)))
    assert fresh.season == season(7)
    assert pins(fresh) == [{LATE.fixture: "draw"}, {past: (8, 8)}]
    ended = f"{SOON.fixture} ended {SOON.score[0]}–{SOON.score[1]}"
    assert notes == (
        "3 new results.",
        f"What-if: {ended}, which replaces 9–9.",
        f"What-if 2: {ended}, which replaces away win.",
    )


def test_the_same_source_changes_nothing():
    project = with_deduction(with_pin(PROJECT, LATE.fixture, "home"), Deduction("Brill", 3))
    project = what_ifs.with_added(with_award(project, SOON.fixture, (3, 0)), "Ashby", "Brill")
    assert reloaded(project, Reading(season(6))) == (project, ("No new results.",), ())


def test_rules_settings_deductions_and_awards_are_kept():
    project = with_deduction(replace(PROJECT, rules=SPLIT, seed=7), Deduction("Brill", 3))
    fresh, *_ = reloaded(with_award(project, SOON.fixture, (0, 7)), Reading(season(8)))
    assert (fresh.rules, fresh.seed, fresh.season.deductions) == (
        SPLIT,
        7,
        (Deduction("Brill", 3),),
    )
    (award,) = (match for match in fresh.season.matches if match.status == "awarded")
    assert (award.fixture, award.score, award.score_as_played) == (SOON.fixture, (0, 7), SOON.score)


@pytest.mark.parametrize("cut", [None, LATEST, Cutoff(played=18), Cutoff(as_of=day(7))])
def test_a_project_that_counted_everything_counts_the_final_round_too(cut):
    fresh, *_ = reloaded(replace(PROJECT, cut=cut), Reading(season(10)))
    assert len(known_season(fresh).results) == 30


def test_a_rewound_project_keeps_its_cut_off_and_the_pins_beyond_it():
    project = with_pin(replace(PROJECT, cut=Cutoff(played=9)), SOON.fixture, "draw")
    fresh, notes, _ = reloaded(project, Reading(season(7)))
    assert (fresh.cut, fresh.scenarios) == (project.cut, project.scenarios)
    assert "forecast date stays" in notes[1]


def test_whatever_belonged_to_a_departed_team_is_accounted_for():
    gone = LATE.home
    project = what_ifs.with_nudge(with_pin(PROJECT, LATE.fixture, "home"), gone, 10, 0)
    project = with_deduction(what_ifs.with_added(project, gone, LATE.away), Deduction(gone, 1))
    fresh, notes, _ = reloaded(project, Reading(season_without(season(6), [gone])))
    assert fresh.scenario.is_empty and not fresh.season.deductions
    text = "\n".join(notes)
    for part in (
        "what-if (home win)",
        "what-if (added)",
        "rating change",
        "adjustment",
        "has a result",
    ):
        assert part in text


def test_a_corrected_score_is_named():
    first, *rest = season(6).matches
    mended = replace(season(6), matches=(replace(first, score=(9, 1)), *rest))
    _, notes, _ = reloaded(PROJECT, Reading(mended))
    assert (
        notes[1] == f"{first.fixture} is corrected from {first.score[0]}–{first.score[1]} to 9–1."
    )


def test_clubs_that_the_source_respells_keep_their_what_ifs():
    project = what_ifs.with_nudge(with_pin(PROJECT, LATE.fixture, "home"), "Ashby", 10, 0)
    names = {team: f"Real {team[::-1]}" for team in PROJECT.season.teams[:4]}
    fresh, notes, _ = reloaded(project, Reading(renamed_season(season(7), names)))
    assert (fresh.season, fresh.scenarios) == (season(7), project.scenarios)
    assert '"Real ybhsA" in the source is taken to be Ashby.' in notes


def test_the_users_own_names_and_results_survive():
    project = with_team_renamed(with_result(PROJECT, LATE.fixture, (4, 4)), "Ashby", "Zennor")
    fresh, notes, _ = reloaded(what_ifs.with_nudge(project, "Zennor", 5, 5), Reading(season(7)))
    assert notes[0] == "3 new results."
    assert (fresh.season.matches[-1].score, fresh.scenario.nudges[0].team) == ((4, 4), "Zennor")


def test_another_season_or_league_is_refused():
    later = [replace(match, date=day(52 + match.round)) for match in season(3).matches]
    others = {team: f"{team[::-1]} Rovers" for team in PROJECT.season.teams}
    for other in (replace(season(3), matches=tuple(later)), renamed_season(season(0), others)):
        with pytest.raises(InputError, match="another season or league"):
            reloaded(PROJECT, Reading(other))


def test_a_file_is_read_again_for_the_projects_own_season(tmp_path):
    def write(*years):
        lines = [
            f"{year},{m.date.replace(year=year)},{m.home},{m.away},{m.score[0]}-{m.score[1]}"
            for year, rounds in years
            for m in season(rounds).results
        ]
        path.write_text("\n".join(["Season,Date,Home,Away,Score", *lines]))

    path = tmp_path / "results.csv"
    write((2024, 6))
    project = open_sources([str(path)])
    write((2024, 10), (2025, 2))
    assert reloaded(project, read_again(project)).notes[0] == "12 new results."
    path.unlink()
    with pytest.raises(InputError, match=r"results\.csv"):
        read_again(project)
