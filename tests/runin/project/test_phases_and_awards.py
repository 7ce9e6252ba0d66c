import datetime as dt

import pytest
from msgspec.structs import replace

import runin
from runin.competition.cutoff import Cutoff
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules
from runin.competition.schedule import round_robin
from runin.competition.season import season_of
from runin.errors import InputError
from runin.progress import no_progress
from runin.project.edits.awards import with_award, without_award
from runin.project.edits.deductions import with_rules
from runin.project.edits.editable_matches import known_season
from runin.project.edits.results import with_date
from runin.project.from_sources import open_sources
from runin.project.project import Project
from runin.project.updating.reload import read_again, reloaded
from runin.report.provenance import notes_on_awards
from tests.runin.project.small import split_rules

START = dt.date(2026, 8, 1)


def weekly(teams, played_rounds):
    return [
        replace(
            match,
            date=START + dt.timedelta(7 * match.round),
            score=(1, 0) if match.round <= played_rounds else None,
        )
        for match in round_robin(teams, 2)
    ]


def test_awarding_any_generated_meeting_keeps_the_schedule():
    project = Project("Ours", season_of("", [], teams="ABCD"), rules=Rules().with_table(meetings=4))
    due = sorted(match.fixture for match in project.schedule.season.matches)
    for fixture in due:
        season = with_award(project, fixture, (3, 0)).schedule.season
        assert sorted(match.fixture for match in season.matches) == due
        assert [match.fixture for match in season.results] == [fixture]


def test_awarding_a_match_far_ahead_does_not_move_the_cut_off():
    project = Project("Ours", season_of("2026", weekly("ABCD", 2)))
    awarded = with_award(project, project.season.matches[-1].fixture, (3, 0))
    assert awarded.setup().as_of == project.setup().as_of == dt.date(2026, 8, 16)


def test_a_match_cannot_be_moved_into_the_next_phase():
    later = [Match(*pair, dt.date(2026, 10, 1)) for pair in ("AB", "CD")]
    season = season_of("2026", weekly("ABCD", 6) + later)
    project = Project("Ours", season, rules=split_rules(2, (2, 1), (2, 1)))
    assert with_date(project, Fixture("B", "A"), dt.date(2026, 9, 30)) != project
    with pytest.raises(InputError, match="another phase"):
        with_date(project, Fixture("B", "A"), dt.date(2026, 10, 2))


def test_a_presets_award_survives_a_reload_and_goes_with_the_preset(data):
    project = open_sources([str(data / "seasons/serie-a/2020-21.csv")])

    def score(project):
        return project.season.by_fixture()[Fixture("Verona", "Roma")].score

    assert score(project) == score(reloaded(project, read_again(project)).project) == (3, 0)
    assert [*notes_on_awards(project.season)] == [
        "Verona v Roma ended 0–0, but was awarded 3–0 on 22 Sep 2020."
    ]
    assert score(with_rules(project, Rules())) == (0, 0)
    lifted = without_award(project, Fixture("Verona", "Roma"))
    assert score(reloaded(lifted, read_again(lifted)).project) == (0, 0)


def test_a_presets_award_counts_only_after_the_day_of_the_ruling(data):
    project = open_sources([str(data / "seasons/serie-a/2020-21.csv")])
    fixture, ruling = Fixture("Verona", "Roma"), dt.date(2020, 9, 22)

    def score(project, cut):
        return known_season(replace(project, cut=cut)).by_fixture()[fixture].score

    for each in (project, reloaded(project, read_again(project)).project):
        assert score(each, Cutoff(ruling)) == score(each, Cutoff(played=4)) == (0, 0)
        assert score(each, Cutoff(ruling + dt.timedelta(1))) == (3, 0)
    assert score(with_award(project, fixture, (2, 0)), Cutoff(ruling)) == (2, 0)


def test_a_ruling_moves_the_chances_as_a_correction(data):
    source = data / "seasons/ligue-1/2013-14.csv"
    context = runin.forecast(source, as_of="2014-02-14", runs=5000).context()
    moves = context.changes(no_progress, dt.date(2014, 2, 11)).by_team()
    parts = next(move.parts for move in moves if move.team == "Nantes")
    assert max(parts, key=lambda cause: abs(parts[cause])) == "corrections"
