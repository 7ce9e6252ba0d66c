"""Reloading a source agrees with opening it afresh, apart from what the user has made.

The test keeps its own list of a league's matches, each of which it can always tell from the others.
"""

import datetime as dt
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

import pytest
from msgspec.structs import replace

from runin.competition.amendments import Amendments, MatchResult, result_of
from runin.competition.cutoff import LATEST
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules
from runin.competition.schedule import round_robin
from runin.competition.season import Deduction, season_of
from runin.errors import InputError
from runin.project.edits.awards import with_award
from runin.project.edits.deductions import with_deduction
from runin.project.edits.editable_matches import supposed_season
from runin.project.edits.pairings import open_draws, with_pairing
from runin.project.edits.results import with_date, with_result
from runin.project.edits.what_ifs import with_advance, with_nudge, with_pin
from runin.project.from_sources import project_from
from runin.project.project import Origin
from runin.project.storage.project_file import load_project, save_project
from runin.project.updating.reload import reloaded
from runin.readers.read_options import Reading
from tests.runin.project.small import EIGHT, cup, day, tournament

TEAMS = ("Ashby", "Brill", "Corfe", "Dunlow", "Egton", "Frome")


@dataclass(eq=False)
class Game:
    home: str
    away: str
    date: dt.date
    round: int
    goals: dict  # By team: how it ends. No two meetings of a pair end alike.
    is_played: bool = False  # As far as the source knows.
    is_awarded: bool = False
    entered: bool = False
    award: dict | None = None
    pin: dict | None = None

    def score(self, goals):
        return goals[self.home], goals[self.away]


class League:
    def __init__(self, rng, meetings, layout):
        self.rng, self.layout = rng, layout
        self.names = {team: team for team in TEAMS}
        self.games, self.scores = [], {}
        for match in round_robin(TEAMS, meetings):
            date = dt.date(2024, 8, 3) + dt.timedelta(weeks=match.round)
            game = Game(match.home, match.away, date, match.round, {}, match.round <= 2)
            game.goals = self.new_goals(game)
            game.is_awarded = game.is_played and rng.random() < 0.3
            self.games.append(game)

    def new_goals(self, game):
        pair = tuple(sorted((game.home, game.away)))
        unused = self.scores.setdefault(pair, self.rng.sample([*permutations(range(7), 2)], 42))
        return dict(zip(pair, unused.pop(), strict=True))

    def reading(self):
        matches = (
            Match(
                self.names[game.home],
                self.names[game.away],
                game.date,
                game.score(game.goals) if game.is_played else None,
                round=game.round if self.layout == "rounds" else None,
                status="awarded" if game.is_awarded else "normal",
            )
            for game in self.games
            if game.is_played or self.layout != "results"
        )
        return Reading(season_of("2024-25", matches))

    def change(self):
        """Each pair's meetings change in one way at a time, which leaves them recognisable."""
        rng, changed = self.rng, set()
        last = max(game.date for game in self.games)
        for game in rng.sample(self.games, len(self.games)):
            pair, chance = frozenset(game.goals), rng.random()
            is_listed = game.is_played or self.layout != "results"
            if pair in changed:
                continue
            changed.add(pair)
            if chance < 0.25 and not game.is_played:
                game.is_played = True
                # Unlisted, a match at another venue is known only by the score entered for it.
                if rng.random() < 0.5 and (is_listed or game.entered):
                    game.home, game.away = game.away, game.home
            elif chance < 0.4 and is_listed:
                game.home, game.away = game.away, game.home
            elif chance < 0.55 and not game.is_played:
                game.date = last = last + dt.timedelta(days=5)
            elif chance < 0.7 and game.is_played:
                game.goals, game.is_awarded = self.new_goals(game), False
            elif game.entered and not game.is_played:
                game.is_played = True
        if rng.random() < 0.5:
            team = rng.choice(TEAMS)
            self.names[team] = rng.choice([f"FC {team}", f"{team} Rovers", team[::-1].title()])
        if self.layout == "results":
            self.catch_up()

    def catch_up(self):
        """A source of results alone has every earlier entry by the time it has a later result."""
        for game in self.games:
            if game.entered and any(
                other.is_played and other.goals.keys() == game.goals.keys() for other in self.games
            ):
                game.is_played = True

    def amend(self, project):
        for game in self.rng.sample(self.games, 8):
            if game.entered or game.award or game.pin:
                continue
            is_listed = game.is_played or self.layout != "results"
            same = [
                match.fixture
                for match in project.schedule.season.matches
                if (match.home, match.away) == (game.home, game.away)
                and (match.date == game.date if is_listed else not match.played)
            ]
            kind = self.rng.choice(["entry", "entry", "award", "pin"])
            if same and kind == "entry" and not game.is_played:
                game.entered = True
                project = with_result(project, same[0], game.score(game.goals))
                if not is_listed:  # The user's date need not be the right one.
                    late = dt.timedelta(self.rng.choice([0, 1, 4]))
                    project = with_date(project, same[0], game.date + late)
            elif is_listed and kind == "award":
                game.award = self.new_goals(game)
                project = with_award(project, same[0], game.score(game.award))
            elif is_listed and kind == "pin" and not game.is_played:
                game.pin = self.new_goals(game)
                project = with_pin(project, same[0], game.score(game.pin))
        return project


def opened(reading, meetings):
    project = project_from(reading, Origin(("results.csv",), awards_recorded=True))
    return replace(project, rules=Rules().with_table(meetings=meetings), cut=LATEST)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("layout", ["results", "dates", "rounds"])
@pytest.mark.parametrize("meetings", [1, 2, 3, 4])
def test_reloading_agrees_with_opening_afresh(tmp_path, meetings, layout, seed):
    league = League(random.Random(f"{meetings}{layout}{seed}"), meetings, layout)
    project = with_deduction(opened(league.reading(), meetings), Deduction("Brill", 2))
    project = with_nudge(project, "Corfe", 5, 0)
    for _ in range(3):
        save_project(league.amend(project), tmp_path / "a.runin")
        league.change()
        project = load_project(tmp_path / "a.runin")
        project, _, dropped = reloaded(project, league.reading())
        assert not dropped

        own = {name: team for team, name in league.names.items()}
        fresh = opened(league.reading(), meetings).schedule.season
        expected = Counter((own[m.home], own[m.away], m.score, m.status) for m in fresh.results)
        for game in league.games:
            status = "awarded" if game.is_awarded else "normal"
            sources = game.home, game.away, game.score(game.goals), status
            if game.award:
                expected[sources] -= game.is_played
                expected[game.home, game.away, game.score(game.award), "awarded"] += 1
            elif game.entered and not game.is_played:
                expected[sources] += 1
        season = project.schedule.season
        assert Counter((m.home, m.away, m.score, m.status) for m in season.results) == +expected
        assert len({match.fixture for match in season.matches}) == len(fresh.matches)

        dates = {match.fixture: match.date for match in season.matches}
        assert {(*e.fixture[:2], dates[e.fixture], e.pin) for e in project.scenario.edits} == {
            (game.home, game.away, game.date, game.score(game.pin))
            for game in league.games
            if game.pin and not game.is_played and not game.award
        }
        assert season.deductions == (Deduction("Brill", 2),)
        assert [nudge.team for nudge in project.scenario.nudges] == ["Corfe"]


def played_out(start, rng):
    """Play a tournament or a cup to its end, a round to a week, and return its matches."""
    project, week = start, 4
    while project.schedule.season.remaining or open_draws(project):
        while draws := open_draws(project):
            with suppress(InputError):  # The rules may keep the two apart.
                project = with_pairing(project, draws[0].round, *rng.sample(draws[0].teams, 2))
        for match in project.schedule.season.remaining:
            score = rng.randrange(3), rng.randrange(3)
            project = with_result(project, match.fixture, score, day(week))
            season = project.schedule.season
            tie = season.tie_of(match.fixture)
            if tie and not tie.winner and match.fixture == tie.fixtures[-1]:
                kicks = MatchResult(score, shoot_out=rng.choice([(4, 3), (2, 4)]))
                project = with_result(project, match.fixture, kicks)
            week += bool(tie)
    return project.schedule.season.matches


def state_of(project):
    season = project.schedule.season
    results = Counter((m.home, m.away, m.knockout, result_of(m)) for m in season.results)
    return results, {(frozenset(tie.teams), tie.winner) for tie in season.ties}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("lists_pairings", [False, True])
@pytest.mark.parametrize("shape", ["single", "two_legs", "replay", "cup"])
def test_reloading_a_tournament_week_by_week_agrees_with_opening_it_afresh(
    tmp_path, shape, lists_pairings, seed
):
    """The user is always a few results ahead of the source, which then catches up with some."""
    rng = random.Random(f"{shape}{seed}")
    start = cup() if shape == "cup" else tournament(2, shape)
    matches = played_out(start, rng)

    def afresh(known):
        ahead = [m.with_score(None) for m in matches[known:] if not m.knockout]
        if lists_pairings and not ahead:
            ahead = [match.with_score(None) for match in matches[known : known + 1]]
        season = season_of("2026", [*matches[:known], *ahead], teams=EIGHT)
        return replace(start, season=season, origin=Origin(("a.csv",), awards_recorded=True))

    in_source = entered = len(start.season.results)
    champion = next(tie.winner for tie in afresh(len(matches)).schedule.season.ties[::-1])
    project = with_advance(afresh(in_source), champion, "Final")
    while in_source < len(matches):
        for match in matches[entered : entered + rng.randrange(4)]:
            due = [m.fixture for m in project.schedule.season.remaining if m.pair == match.pair]
            if match.knockout and due[:1] != [match.fixture]:
                project = with_pairing(project, match.knockout, match.home, match.away)
            project = with_result(project, match.fixture, result_of(match), match.date)
            entered += 1
        in_source = min(in_source + rng.randint(1, 2), len(matches))
        entered = max(entered, in_source)
        save_project(project, tmp_path / "a.runin")
        reading = Reading(afresh(in_source).season)
        project, _, dropped = reloaded(load_project(tmp_path / "a.runin"), reading)
        assert not dropped
        (results, ties), (expected, expected_ties) = state_of(project), state_of(afresh(entered))
        assert results == expected
        assert {tie for tie in ties if tie[1]} == {tie for tie in expected_ties if tie[1]}
        assert project.scenario.is_empty == (entered == len(matches))
    assert project.season == afresh(in_source).season
    assert project.amendments == Amendments()


def test_a_final_that_only_a_scenario_has_keeps_its_pin_until_it_is_played():
    semis = Fixture("Ashby", "Frome"), Fixture("Egton", "Brill")
    project = tournament(origin=Origin(("a.csv",), awards_recorded=True))
    project = with_pin(with_pin(project, semis[0], "home"), semis[1], "away")
    final = next(m for m in supposed_season(project).matches if m.knockout == "Final")
    project = with_pin(project, final.fixture, (3, 2))
    later = [
        Match("Ashby", "Frome", day(4), (1, 0), knockout="Semi-finals"),
        Match("Egton", "Brill", day(4), (0, 1), knockout="Semi-finals"),
        Match(final.away, final.home, day(5), knockout="Final"),
    ]
    for count in range(4):
        project, _, dropped = reloaded(project, Reading(tournament(later=later[:count]).season))
        pinned = next(m for m in supposed_season(project).matches if m.knockout == "Final")
        assert not dropped
        assert dict(zip(pinned.fixture, pinned.score, strict=False))[final.home] == 3


def test_the_sources_own_draw_replaces_an_entered_pairing_and_says_so():
    start = cup(origin=Origin(("a.csv",), awards_recorded=True))
    project = with_pairing(start, "Quarter-finals", "Ashby", "Brill")
    project = with_pairing(project, "Quarter-finals", "Egton", "Frome")
    source = cup([Match("Cowes", "Ashby", day(1), knockout="Quarter-finals")])
    project, _, dropped = reloaded(project, Reading(source.season))
    assert dropped == (
        "The source has Cowes v Ashby in Quarter-finals, in place of your Ashby v Brill.",
    )
    assert [m.pair for m in project.season.matches] == [("Ashby", "Cowes"), ("Egton", "Frome")]
