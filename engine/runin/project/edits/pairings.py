"""Enter the pairings of a drawn round, and find those that the results no longer lead to."""

import datetime as dt
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.cutoff import LATEST
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules
from runin.competition.season import Season, TieState
from runin.competition.slots import Entrant, Place, Seeded, Slot, Source, WinnerOf
from runin.competition.stages import KnockoutStage, Tie
from runin.errors import InputError
from runin.project.edits.results import (
    is_own_pairing,
    match_of,
    with_date,
    with_match,
    without_match,
)
from runin.project.project import Project
from runin.standings.bracket import finished_groups
from runin.standings.bracket_trials import BracketTrials, ranked_with_lots
from runin.standings.season_at_cutoff import whole_schedule


class OpenDraw(NamedTuple):
    """A round that awaits its pairings, and the teams in it that have no opponent yet."""

    round: str
    teams: tuple[str, ...]


def open_draws(project: Project) -> list[OpenDraw]:
    """List each knockout's first round in which the user may say who meets whom."""
    season, rules = project.schedule.season, project.rules
    draws = (next(_open_draws(season, rules, stage), None) for stage in rules.knockouts)
    return [draw for draw in draws if draw]


def with_pairing(
    project: Project, round_name: str, home: str, away: str, date: dt.date | None = None
) -> Project:
    """Enter one pairing of a draw. `home` is at home in the only match, or the first."""
    home, away = project.season.find_team(home), project.season.find_team(away)
    if home == away:
        raise InputError(f"{home} cannot play itself. Choose two teams.")
    waiting = {t for draw in open_draws(project) if draw.round == round_name for t in draw.teams}
    # The last two teams in a pot are sure to meet, but the draw still says who is at home.
    for match in project.schedule.season.matches:
        if match.knockout == round_name and {*match.pair} == {home, away}:
            waiting.update(match.pair if match.generated else ())
            break
    if absent := [team for team in (home, away) if team not in waiting]:
        raise InputError(f"{absent[0]} is not waiting for an opponent in {round_name}.")
    listed = (*project.season.matches, *project.schedule.season.table_matches)
    earlier = max((m.meeting for m in listed if (m.home, m.away) == (home, away)), default=0)
    match = Match(home, away, meeting=earlier + 1, knockout=round_name)
    changed = with_match(project, match)
    if not _is_allowed(changed, match):
        raise InputError(f"The rules do not let {home} meet {away} in {round_name}.")
    changed = replace(changed, cut=LATEST)
    return with_date(changed, match.fixture, date) if date else changed


def without_pairing(project: Project, fixture: Fixture) -> Project:
    """Take back a pairing that the user entered, with its dates and any other legs."""
    season = project.schedule.season
    if not (tie := season.tie_of(fixture)) or not is_own_pairing(project, tie.fixtures[0]):
        raise InputError(f"{fixture} is not a pairing that you entered.")
    if any(match_of(project, leg).played for leg in tie.fixtures):
        raise InputError(f"{' v '.join(tie.teams)} has a result. Clear that first.")
    for leg in tie.fixtures:
        project = without_match(project, leg)
    return project


def with_venue_switched(project: Project, fixture: Fixture) -> Project:
    """Let the other team start a tie at home. The tie must not have begun."""
    if not (tie := project.schedule.season.tie_of(fixture)):
        raise InputError(f"{fixture} is not part of a knockout tie.")
    first = match_of(project, tie.fixtures[0])
    unpaired = project if first.generated else without_pairing(project, fixture)
    return with_pairing(unpaired, first.knockout, first.away, first.home, first.date)


def knockout_warnings(before: Project, after: Project) -> list[str]:
    """Describe each listed knockout match that a change has cut off from the results before it."""
    was, now = _rounds(before.schedule.season), _rounds(after.schedule.season)
    listed = [match for match in after.season.matches if match.fixture in was]
    lines = [
        f"{m.home} v {m.away} ({was[m.fixture]}) no longer fits the knockout, and is set aside."
        for m in listed
        if m.fixture not in now
    ]
    if listed and (cut_off := _unsupported(after)):
        already = _unsupported(before)
        lines += (
            f"{m.home} v {m.away} ({m.knockout}) stands, though the results no longer lead to it."
            for m in cut_off.values()
            if m.fixture not in already
        )
    return lines


def _is_allowed(project: Project, match: Match) -> bool:
    """Return whether the match is bound to a tie of its round, with each team in its own slot."""
    season, rules = project.schedule.season, project.rules
    if not (state := season.tie_of(match.fixture)):
        return False
    stage = next(each for each in rules.knockouts if each.name == state.stage)
    tie = rules.tie(state.stage, state.name)
    holders = _Holders(season, rules, stage)
    return tie.round == match.knockout and all(
        team in holders.of(slot) for slot, team in zip(tie.sides, state.teams, strict=True)
    )


def _rounds(season: Season) -> dict[Fixture, str]:
    return {match.fixture: match.knockout for match in season.matches if match.knockout}


def _unsupported(project: Project) -> dict[Fixture, Match]:
    """Find the first leg of each listed tie that would not follow from the earlier results."""
    season, rules = project.schedule.season, project.rules
    found: dict[Fixture, Match] = {}
    matches = season.by_fixture()
    for stage in rules.knockouts:
        states = season.ties_of(stage.name)
        later = {fixture for state in states.values() for fixture in state.fixtures}
        for ties in stage.ties_by_round:
            legs = [states[tie.name].fixtures for tie in ties if tie.name in states]
            if firsts := [matches[each[0]] for each in legs if not matches[each[0]].generated]:
                earlier = tuple(m for m in project.season.matches if m.fixture not in later)
                then = whole_schedule(replace(project.season, matches=earlier), rules).season
                due = [{*state.teams} for state in _states(then, stage, ties)]
                free = set(_unpaired(then, rules, stage, ties))
                found |= {
                    m.fixture: m for m in firsts if {*m.pair} not in due and not {*m.pair} <= free
                }
            later.difference_update(*legs)
    return found


def _open_draws(season: Season, rules: Rules, stage: KnockoutStage) -> Iterator[OpenDraw]:
    for ties in stage.ties_by_round:
        if len(teams := _unpaired(season, rules, stage, ties)) > 1:
            yield OpenDraw(ties[0].round, teams)


def _unpaired(
    season: Season, rules: Rules, stage: KnockoutStage, ties: list[Tie]
) -> tuple[str, ...]:
    """Return the teams that are known to be in a round, and whose opponents a draw decides.

    Lots, and an earlier draw that is not fully known, leave pairings open as well.
    """
    states, holders = season.ties_of(stage.name), _Holders(season, rules, stage)
    teams = {
        team
        for tie in ties
        if tie.name not in states
        if tie.is_drawn or all(map(holders.of, stage.sources_of(*tie.sides)))
        for slot in tie.sides
        for team in holders.of(slot)
    }
    return tuple(sorted(teams.difference(*(s.teams for s in _states(season, stage, ties)))))


def _states(season: Season, stage: KnockoutStage, ties: list[Tie]) -> list[TieState]:
    states = season.ties_of(stage.name)
    return [states[tie.name] for tie in ties if tie.name in states]


class _Holders:
    """Finds the team in a slot that is settled, or those that only lots or a draw can part."""

    def __init__(self, season: Season, rules: Rules, stage: KnockoutStage) -> None:
        self._season, self._rules, self._stage = season, rules, stage
        self._states, self._finished = season.ties_of(stage.name), finished_groups(season, rules)

    def of(self, slot: Slot) -> set[str]:
        teams = set[str]().union(*map(self._of_source, self._stage.sources_of(slot)))
        is_ranked = teams and isinstance(slot, Seeded) and slot.ranks_places
        return teams & self._trials.candidates(slot) if is_ranked else teams

    def _of_source(self, source: Source) -> set[str]:
        if isinstance(source, Entrant):
            return {source.team}
        if isinstance(source, Place):
            is_settled = source.group in self._finished and self._trials.has_every_place
            return self._trials.candidates(source) if is_settled else set()
        if not (tie := self._states.get(source.tie)):
            return set()
        team = tie.winner if isinstance(source, WinnerOf) else tie.loser
        return {team} if team else set()

    @cached_property
    def _trials(self) -> BracketTrials:
        # The places that earlier pairings suggest must not rule out the later ones.
        table = replace(self._season.without_knockouts, places_shown=())
        return BracketTrials(self._stage, table, ranked_with_lots(table, self._rules))
