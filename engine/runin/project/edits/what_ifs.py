"""Make what-ifs. Every function returns a new project, whose real results are untouched.

An edit belongs to its fixture, wherever the cut-off goes afterwards. When it is made, whatever
part of it agrees with the season as known at the cut-off is dropped.
"""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any, Literal

from msgspec.structs import replace

from runin.competition.match import MAX_GOALS, OUTCOMES, Fixture, InPlay, Match, Outcome, outcome_of
from runin.competition.match_clock import at_final_whistle, fitted_to_match, moved_on
from runin.competition.scenario import BASELINE, MAX_NUDGE, Advance, Edit, Nudge, Pin, Scenario
from runin.competition.split import listed_groups
from runin.errors import InputError
from runin.project.edits import advances
from runin.project.edits.editable_matches import editable_matches, known_season, supposed_season
from runin.project.edits.results import check_date
from runin.project.edits.scenarios import with_scenario
from runin.project.project import Project
from runin.readers.values.live_scores import parse_live_score
from runin.standings.scenario_season import has_real_groups, season_under
from runin.standings.season_at_cutoff import first_phase, possible_after_split

_SCORE = re.compile(r"(\d{1,9})(?:\s*[-:‐‑‒–—−]\s*|\s+)(?!0\d\d)(\d{1,9})(?:\s*ft)?")


def parse_pin(text: str) -> Pin:
    """Parse a score such as "2-1" or "2:1", a live one such as "1-0 60'", or home, draw or away.

    The first letter of an outcome is enough.
    """
    word = text.strip().casefold()
    for outcome in OUTCOMES:
        if word in (outcome, outcome[0]):
            return outcome
    if not (found := _SCORE.fullmatch(word)):
        if live := parse_live_score(text):
            return live
        raise InputError(
            f'"{text}" is not a result. Give a score such as 2-1, home, draw or away, or a live '
            "score such as 1-0 60', with an r for a red card: 1-0r 60'."
        )
    score = int(found[1]), int(found[2])
    if max(score) > MAX_GOALS:
        raise InputError(f'"{text}" has too many goals: a side can score at most {MAX_GOALS}.')
    return score


def outcome_of_pin(pin: Pin | None) -> Outcome | None:
    """Return the outcome that a pin fixes. A live score fixes none."""
    if pin is None or isinstance(pin, InPlay):
        return None
    return pin if isinstance(pin, str) else outcome_of(pin)


def with_pin(project: Project, fixture: Fixture, pin: Pin | None) -> Project:
    """Suppose a score, an outcome or a live score, in place of any real result.

    None takes the pin away. In a knockout, a score or an outcome is the result after 90 minutes,
    and a level one goes on to extra time.
    """
    if project.rules.split and isinstance(pin, tuple | InPlay) and not _is_due(project, fixture):
        _require(editable_matches(project), fixture)
        raise InputError(
            f"{fixture} is played only if the split puts both in one group. Pick an outcome, or "
            "first pick a score for every match before the split."
        )
    fields: dict[str, Any] = {"pin": pin, "removed": False}
    if isinstance(pin, InPlay):
        state = fitted_to_match(pin, fixture, supposed_season(project), project.rules)
        fields |= {"pin": state, "unplayed": True}  # It stays unplayed only over a known result.
    elif any(e.fixture == fixture and isinstance(e.pin, InPlay) for e in project.scenario.edits):
        fields["unplayed"] = False
    changed = _changed(project, {fixture: fields})
    return changed if pin is None else _left_to_results(changed, fixture)


def with_clocks_moved(project: Project, minutes: int | None) -> Project:
    """Move every match in play on by some minutes or, with None, to its final whistle."""
    changes = {
        match.fixture: {"pin": moved_on(state, minutes) if minutes else at_final_whistle(state)}
        for match in supposed_season(project).matches
        if (state := match.in_play)
    }
    return reduce(_left_to_results, changes, _changed(project, changes))


def with_advance(project: Project, team: str, round_name: str) -> Project:
    """Suppose that a team wins every tie up to and including this round, if it gets there.

    The same call again takes that back.
    """
    team, rules = project.season.find_team(team), project.rules
    route = advances.route_to(rules, round_name)
    if (pin := Advance(team, route[-1])) in project.scenario.advances:
        return with_scenario(project, advances.taken_back(project.scenario, rules, pin))
    return _advanced(project, team, route)


def with_tie_winner(project: Project, fixture: Fixture, team: str | None) -> Project:
    """Suppose that a team wins the tie that this match is part of. None takes the pin away."""
    tie = supposed_season(project).tie_of(fixture)
    if tie is None:
        raise InputError(f"{fixture} is not part of a knockout tie whose teams are known.")
    round_name = editable_matches(project)[fixture].knockout
    if team is None:
        return with_scenario(project, advances.unpinned(project.scenario, tie.teams, round_name))
    if (team := project.season.find_team(team)) not in tie.teams:
        raise InputError(f"{team} does not play in {fixture}.")
    return _advanced(project, team, [round_name])


def with_unplayed(project: Project, fixture: Fixture) -> Project:
    """Leave a played match to be simulated like any other fixture."""
    return _changed(project, {fixture: {"pin": None, "unplayed": True, "removed": False}})


def with_removed(project: Project, fixture: Fixture) -> Project:
    """Suppose that a match is never played. Removing an added match takes back the addition."""
    if supposed_season(project).tie_of(fixture):
        raise InputError(f"{fixture} is a knockout match, which needs a winner. Pick one instead.")
    return _changed(project, {fixture: {"removed": True}})


def with_neutral(project: Project, fixture: Fixture, neutral: bool) -> Project:
    return _changed(project, {fixture: {"neutral": neutral}})


def with_date(project: Project, fixture: Fixture, date: dt.date | None) -> Project:
    """Move a match, which stays played or unplayed. None gives back its real date."""
    if date:
        check_date(project.season, date)
    return _changed(project, {fixture: {"date": date}})


def with_added(
    project: Project, home: str, away: str, date: dt.date | None = None, neutral: bool = False
) -> Project:
    fixture = _spare_fixture(project, home, away)
    scenario = project.scenario
    edit = Edit(fixture, added=True, neutral=neutral or None)
    added = with_scenario(project, replace(scenario, edits=(*scenario.edits, edit)))
    return with_date(added, fixture, date)


def with_every_match(project: Project, team: str, result: Literal["win", "loss"]) -> Project:
    """Pin all of a team's remaining matches as wins or losses, even after an undecided split.

    A score already pinned stays if it agrees. Winning includes every round of a title knockout.
    """
    team = project.season.find_team(team)
    edits = {edit.fixture: edit for edit in project.scenario.edits}
    matches, due = editable_matches(project), supposed_season(project)
    fixtures = {match.fixture for match in due.matches}
    matches = {
        f: m for f, m in matches.items() if f in fixtures or not (m.knockout or due.has_split)
    }
    changes: dict[Fixture, dict[str, Any]] = {}
    for fixture, match in matches.items():
        edit = edits.get(fixture, Edit(fixture))
        if team not in match.pair or edit.removed or (match.played and not edit.unplayed):
            continue
        outcome = "home" if (match.home == team) == (result == "win") else "away"
        if outcome_of_pin(edit.pin) != outcome:
            changes[fixture] = {"pin": outcome}
    changed = _changed(project, changes)
    if result == "loss":
        kept = tuple(each for each in changed.scenario.advances if each.team != team)
        return with_scenario(changed, replace(changed.scenario, advances=kept))
    title = project.rules.title_knockout
    # A team that has lost a tie has no remaining matches, and winning them brings it no more.
    is_out = any(team in tie.teams and tie.winner not in (None, team) for tie in due.ties)
    return _advanced(changed, team, title.rounds) if title and not is_out else changed


def with_nudge(
    project: Project,
    team: str,
    attack: float,
    defence: float,
    start: dt.date | None = None,
    end: dt.date | None = None,
) -> Project:
    """Make a team better (positive) or worse by these percentages, from one day to another.

    This replaces the team's nudge with the same dates, and adds to any others. Zeros take that
    nudge away or, without dates, all of the team's.
    """
    team = project.season.find_team(team)
    if not (abs(attack) <= MAX_NUDGE and abs(defence) <= MAX_NUDGE):
        raise InputError(f"A change of rating lies between −{MAX_NUDGE}% and +{MAX_NUDGE}%.")
    if start and end and end < start:
        raise InputError(f"The change of rating for {team} ends before it starts.")
    clears = not (attack or defence or start or end)
    nudges = {
        (each.team, each.start, each.end): each
        for each in project.scenario.nudges
        if not (clears and each.team == team)
    }
    nudges[team, start, end] = Nudge(team, float(attack), float(defence), start, end)
    kept = tuple(nudge for nudge in nudges.values() if nudge.attack or nudge.defence)
    return with_scenario(project, replace(project.scenario, nudges=kept))


def without_edit(project: Project, fixture: Fixture) -> Project:
    """Take back everything supposed about a match, and any pinned winner of its tie."""
    if supposed_season(project).tie_of(fixture):
        project = with_tie_winner(project, fixture, None)
    kept = tuple(edit for edit in project.scenario.edits if edit.fixture != fixture)
    return with_scenario(project, replace(project.scenario, edits=kept))


def without_edits(project: Project) -> Project:
    """Clear every edit, nudge and pinned winner. The scenario keeps its name."""
    return with_scenario(project, replace(project.scenario, edits=(), nudges=(), advances=()))


def _advanced(project: Project, team: str, rounds: Sequence[str]) -> Project:
    """Pin a team to win these rounds, and take back the pins that say otherwise."""
    scenario, rules, known = project.scenario, project.rules, known_season(project)
    for name in rounds:
        ties = [tie for stage in rules.knockouts for tie in stage.ties if tie.round == name]
        rivals = {each.team for each in scenario.advances} if len(ties) == 1 else set()
        scenario = advances.stopped(scenario, rules, rivals - {team}, name)
    needed: list[str] = []
    season = season_under(known, rules, scenario)
    for name in rounds:
        needed.append(name)
        legs = [m for m in season.matches if m.knockout == name and team in m.pair]
        if not legs or not (tie := season.tie_of(legs[0].fixture)):
            continue  # A pin changes no fixture until its tie is known.
        scenario = advances.stopped(scenario, rules, {*tie.teams} - {team}, name)
        if tie.winner:
            unaided = advances.unpinned(advances.advanced(scenario, team, needed), [team], name)
            if _winner(project, unaided, legs[0].fixture) not in (None, team):
                scenario = scenario.without_pins(tie.fixtures)
                unaided = unaided.without_pins(tie.fixtures)
            if known.tie_of(legs[0].fixture) and all(
                _winner(project, each, legs[0].fixture) == team for each in (BASELINE, unaided)
            ):
                needed.pop()  # It really won.
        if name != rounds[-1]:
            season = season_under(known, rules, advances.advanced(scenario, team, needed))
    return with_scenario(project, advances.advanced(scenario, team, needed))


def _left_to_results(project: Project, fixture: Fixture) -> Project:
    """Take back a tie's pinned winner if the tie's results, pinned or real, give the other team."""
    if not project.scenario.advances or not (tie := supposed_season(project).tie_of(fixture)):
        return project
    name = editable_matches(project)[fixture].knockout
    winner = _winner(project, advances.unpinned(project.scenario, tie.teams, name), fixture)
    losers = {*tie.teams} - {winner} if winner else set()
    return with_scenario(project, advances.stopped(project.scenario, project.rules, losers, name))


def _winner(project: Project, scenario: Scenario, fixture: Fixture) -> str | None:
    tie = season_under(known_season(project), project.rules, scenario).tie_of(fixture)
    return tie.winner if tie else None


def _is_due(project: Project, fixture: Fixture) -> bool:
    """Return whether the scenario has this match, or would but for removing it."""
    removed = (edit.fixture for edit in project.scenario.edits if edit.removed)
    return fixture in removed or any(m.fixture == fixture for m in supposed_season(project).matches)


def _spare_fixture(project: Project, home: str, away: str) -> Fixture:
    """Return a further fixture between two teams, numbered so as never to clash with a real one."""
    home, away = project.season.find_team(home), project.season.find_team(away)
    if home == away:
        raise InputError(f"{home} cannot play itself. Choose two teams.")
    known, split = known_season(project), project.rules.split
    if not project.rules.has_table:
        raise InputError("A cup has no table for a further match to count in.")
    if known.group_of(home) != known.group_of(away) and project.rules.table.meetings != "listed":
        raise InputError(f"{home} and {away} are in different groups.")
    if split and has_real_groups(known):
        groups = listed_groups(known.teams, known.matches, split)
        if groups and not any(group >= {home, away} for group in groups):
            raise InputError(f"{home} and {away} are in different groups since the split.")
    taken = (
        *editable_matches(project),
        *(match.fixture for match in project.schedule.season.matches),
        *(match.fixture for match, _ in possible_after_split(first_phase(known), project.rules)),
        *(edit.fixture for edit in project.scenario.edits),
    )
    meetings = (each.meeting for each in taken if each[:2] == (home, away))
    return Fixture(home, away, max(meetings, default=0) + 1)


def _simplified(edit: Edit, real: Match) -> Edit | None:
    """Return the part of `edit` that differs from the real match, if any does."""
    if edit.removed:
        return None if edit.added else Edit(edit.fixture, removed=True)
    # An awarded match is not learnt from and may have another winner, so its score is a change.
    same_score = edit.pin == real.score and real.status != "awarded"
    is_real = real.played and (same_score or (edit.pin == real.outcome and not edit.unplayed))
    edit = replace(
        edit,
        pin=None if is_real or edit.pin == real.in_play else edit.pin,
        unplayed=edit.unplayed and real.played and not is_real,
        date=None if edit.date == real.date else edit.date,
        neutral=None if edit.neutral == real.neutral else edit.neutral,
    )
    return None if edit == Edit(edit.fixture) else edit


def _changed(project: Project, changes: Mapping[Fixture, Mapping[str, Any]]) -> Project:
    matches = editable_matches(project)
    edits = {edit.fixture: edit for edit in project.scenario.edits}
    for fixture, fields in changes.items():
        _require(matches, fixture)
        wanted = replace(edits.get(fixture, Edit(fixture)), **fields)
        if edit := _simplified(wanted, matches[fixture]):
            edits[fixture] = edit
        else:
            edits.pop(fixture, None)
    return with_scenario(project, replace(project.scenario, edits=tuple(edits.values())))


def _require(matches: Mapping[Fixture, Match], fixture: Fixture) -> None:
    if fixture not in matches:
        raise InputError(
            f"There is no match {fixture} in this season, as known on the forecast date."
        )
