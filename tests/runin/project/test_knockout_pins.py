"""Pinning scores and winners in a knockout."""

import random

import pytest
from msgspec.structs import replace

from runin.analysis.clinching.proofs import proofs_of
from runin.competition.match import Fixture, Match
from runin.competition.scenario import Advance
from runin.competition.stage_edits import divided
from runin.errors import InputError
from runin.project.creation.new_league import GoingThrough, new_tournament
from runin.project.edits import what_ifs
from runin.project.edits.editable_matches import supposed_season
from runin.project.edits.scenarios import scenario_words
from runin.project.edits.what_ifs import with_advance, with_pin, with_tie_winner
from runin.simulation.run import simulate
from tests.runin.project.small import cup, day, tournament

SEMI, OTHER_SEMI = Fixture("Ashby", "Frome"), Fixture("Egton", "Brill")


def winners(project):
    ties = supposed_season(project).ties
    return {" v ".join(sorted(tie.teams)): tie.winner for tie in ties}


def pinned(project):
    return {(each.team, each.round) for each in project.scenario.advances}


def final_of(project):
    return next(m for m in supposed_season(project).matches if m.knockout == "Final")


def test_an_advance_pins_every_round_up_to_its_own_and_the_same_call_takes_it_back():
    project = with_advance(tournament(1), "ashby", "final")
    assert pinned(project) == {("Ashby", "Semi-finals"), ("Ashby", "Final")}
    assert scenario_words(project.scenario) == "1 what-if"
    assert with_advance(project, "Ashby", "Final").scenario.is_empty
    assert with_advance(project, "Ashby", "Semi-finals").scenario.is_empty
    assert what_ifs.without_edits(project).scenario.is_empty


def test_taking_back_a_round_leaves_those_that_were_pinned_before_it():
    semi = with_advance(tournament(), "Ashby", "Semi-finals")
    assert with_advance(with_advance(semi, "Ashby", "Final"), "Ashby", "Final") == semi


def test_an_advance_takes_back_those_that_contradict_it():
    project = with_advance(with_advance(tournament(), "Ashby", "Final"), "Brill", "Final")
    assert pinned(project) == {
        ("Ashby", "Semi-finals"),
        ("Brill", "Semi-finals"),
        ("Brill", "Final"),
    }
    project = with_tie_winner(project, OTHER_SEMI, "Egton")
    assert pinned(project) == {("Ashby", "Semi-finals"), ("Egton", "Semi-finals")}


def test_the_final_that_pinned_semi_finals_make_can_be_pinned_and_cleared():
    semis = with_tie_winner(with_pin(tournament(), SEMI, (0, 2)), OTHER_SEMI, "Egton")
    final = final_of(semis)
    assert final.pair == ("Egton", "Frome")
    project = with_pin(semis, final.fixture, (3, 1))
    assert winners(project)["Egton v Frome"] == final.home
    assert what_ifs.without_edit(project, final.fixture) == semis
    assert not pinned(what_ifs.without_edit(semis, OTHER_SEMI))


def test_a_level_score_leaves_the_tie_open_and_agrees_with_a_pinned_winner():
    level = with_pin(tournament(), SEMI, (1, 1))
    assert winners(level)["Ashby v Frome"] is None
    both = with_tie_winner(level, SEMI, "Frome")
    assert (both.scenario.edits, winners(both)["Ashby v Frome"]) == (level.scenario.edits, "Frome")


def test_the_later_of_a_score_and_a_winner_that_disagree_holds():
    project = with_tie_winner(with_pin(tournament(), SEMI, (2, 0)), SEMI, "Frome")
    assert (project.scenario.edits, pinned(project)) == ((), {("Frome", "Semi-finals")})
    project = with_pin(with_advance(project, "Frome", "Final"), SEMI, (2, 0))
    assert (pinned(project), winners(project)["Ashby v Frome"]) == (set(), "Ashby")


def test_a_tie_that_the_team_really_won_needs_no_pin_and_one_that_it_lost_is_overturned():
    project = tournament(later=[Match("Ashby", "Frome", day(4), (2, 0), knockout="Semi-finals")])
    assert with_advance(project, "Ashby", "Final").scenario.advances == (Advance("Ashby", "Final"),)
    overturned = with_advance(project, "Frome", "Semi-finals")
    assert winners(overturned)["Ashby v Frome"] == "Frome"
    assert with_tie_winner(overturned, SEMI, "Ashby").scenario.is_empty


def test_winning_every_match_wins_the_tournament():
    project = what_ifs.with_every_match(tournament(1), "Ashby", "win")
    assert (len(project.scenario.edits), len(pinned(project))) == (2, 2)
    assert not pinned(what_ifs.with_every_match(project, "Ashby", "loss"))


def test_a_neutral_ground_can_be_taken_from_a_final_that_only_the_scenario_has():
    project = tournament()
    knockout = project.rules.knockouts[0]
    knockout = replace(
        knockout, ties=(*knockout.ties[:-1], replace(knockout.final, venue="neutral"))
    )
    project = replace(project, rules=replace(project.rules, stages=(project.rules.table, knockout)))
    semis = with_pin(with_pin(project, SEMI, "home"), OTHER_SEMI, "home")
    final = final_of(semis).fixture
    at_home = what_ifs.with_neutral(semis, final, False)
    assert not final_of(at_home).neutral
    assert what_ifs.with_neutral(at_home, final, True) == semis


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: with_advance(tournament(), "Ashby", "Semis"), "Nearest: .*Semi-finals"),
        (lambda: with_tie_winner(tournament(), SEMI, "Brill"), "does not play"),
        (lambda: with_tie_winner(tournament(1), SEMI, "Ashby"), "not part of a knockout tie"),
        (lambda: what_ifs.with_removed(tournament(), SEMI), "needs a winner"),
        (lambda: what_ifs.with_added(tournament(), "Ashby", "Hythe"), "different groups"),
        (lambda: what_ifs.with_added(cup(), "Ashby", "Hythe"), "no table"),
    ],
)
def test_what_cannot_be_supposed_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        change()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("series", ["single", "two_legs", "best_of_three", "replay"])
def test_after_any_pins_the_forecast_agrees_with_the_ties_and_clearing_restores_it(series, seed):
    rng = random.Random(f"{series}{seed}")
    project = replace(tournament(rng.choice([2, 3]), series), runs=200)
    for _ in range(25):
        season = supposed_season(project)
        match = rng.choice(season.remaining or season.matches[-6:])
        change = rng.choice(["score", "score", "outcome", "winner", "advance", "clear"])
        if change == "advance":
            project = with_advance(project, match.home, rng.choice(["Semi-finals", "Final"]))
        elif change == "winner" and match.knockout:
            project = with_tie_winner(project, match.fixture, match.away)
            first = season.tie_of(match.fixture).fixtures[0]
            assert supposed_season(project).tie_of(first).winner == match.away
        elif change == "clear":
            project = what_ifs.without_edit(project, rng.choice(season.matches).fixture)
        else:
            score = rng.randrange(3), rng.randrange(3)
            project = with_pin(project, match.fixture, "away" if change == "outcome" else score)
        forecast = simulate(project.setup())
        assert forecast.zone_chances[:, -1].sum() == pytest.approx(1)
        if (final := forecast.season.ties_of("Knockout").get("Final")) and final.winner:
            assert forecast.zone_chances[forecast.teams.index(final.winner), -1] == 1
    assert supposed_season(what_ifs.without_edits(project)) == project.schedule.season


def proved(project, team):
    forecast = simulate(project.setup())
    proofs, number = proofs_of(forecast), forecast.season.team_index[team]
    return [proofs.certain(number, zone) for zone in forecast.zones if zone.round is not None]


def test_a_team_pinned_through_is_certain_whoever_it_meets():
    assert proved(with_advance(tournament(), "Ashby", "Final"), "Ashby") == [True, True, True]
    assert proved(with_advance(tournament(), "Ashby", "Final"), "Egton") == [True, None, False]
    assert proved(with_advance(cup(), "Ashby", "Semi-finals"), "Ashby") == [True, True, None]


def test_a_pin_proves_nothing_if_the_team_may_not_get_there_or_may_meet_a_later_pin():
    assert proved(with_advance(tournament(1), "Ashby", "Final"), "Ashby") == [None] * 3
    both = with_advance(with_advance(cup(), "Ashby", "Quarter-finals"), "Brill", "Quarter-finals")
    assert (proved(both, "Ashby")[0], proved(both, "Brill")[0]) == (None, True)


def test_a_pin_holds_whether_or_not_the_team_gets_a_bye():
    project = new_tournament("", divided("ABCDEFGHIJKL", 3), GoingThrough(4))
    assert proved(with_advance(project, "A", "Quarter-finals"), "A")[1:] == [True, True, None, None]
