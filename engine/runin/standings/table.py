"""The real league table: the simulated seasons' ranking, run on one season."""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from runin.competition.match import LEAST_SCORES, Fixture, Match, Outcome
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage
from runin.standings.batch_match import played_match
from runin.standings.final_standings import Standings, standings
from runin.standings.level_pairs import Reasons
from runin.standings.open_goals import OPEN_GOALS, needs_open_goals
from runin.standings.tiebreak_inputs import LATER_FIXTURES, Places

_WORDS = {
    "goals_for": "goals scored",
    "half_point": "rounding at the split",
    "position_before_split": "position before the split",
    "given_order": "the given order",
    LATER_FIXTURES: "cards or lots, as later fixtures show",
}


class Standing(Struct, frozen=True):
    team: str
    place: int  # From 1, within its drawn group if the table has any.
    played: int
    wins: int
    draws: int
    losses: int
    goals_for: int
    goals_against: int
    points: int
    deducted: int = 0
    group: int | None = None  # An index of `Season.groups`, or after a split, 0 for the top group.
    # What parts this team from a neighbour level on points. "lots" or "decider" means that
    # nothing does yet, and they stand in alphabetical order. `OPEN_GOALS` means that it
    # may depend on the score of a match with a pinned outcome.
    decided_by: str | None = None
    open_scores: int = 0  # Matches with a pinned outcome: in the record, but not in the goals.
    open_margins: int = 0  # Those of them that are not draws, so leave the goal difference open.

    @property
    def goal_difference(self) -> int:
        return self.goals_for - self.goals_against


def league_table(
    season: Season, rules: Rules, outcome_pins: Mapping[Fixture, Outcome] | None = None
) -> tuple[Standing, ...]:
    """Rank the teams on every result in `season`, which `season_at` has prepared.

    A pinned outcome earns its points and adds no goals. It ranks as the least score that it allows.
    """
    index, pins = season.team_index, outcome_pins or {}
    pinned = [
        match.with_score(LEAST_SCORES[pins[match.fixture]])
        for match in season.remaining
        if match.fixture in pins and not match.knockout
    ]
    matches = [played_match(match, index) for match in [*season.results, *pinned]]
    reasons: Reasons = {}
    ranked = standings(season, rules, matches, 1, lambda teams, _: -teams, reasons=reasons)
    ranked = _with_real_deciders(ranked, season, reasons)
    if not pinned:
        return table_of(ranked, season, 0, reasons)
    places, level_with = ranked.places[:, 0].tolist(), defaultdict[int, set[int]](set)
    for pair in reasons:
        for team in pair:
            level_with[team] |= pair
    for pair, rule in list(reasons.items()):
        one, rival = pair
        if abs(places[one] - places[rival]) > 1:  # Only the reasons between neighbours are shown.
            continue
        level = {season.teams[team] for team in level_with[one] | level_with[rival]}
        names = [season.teams[team] for team in pair]
        if needs_open_goals(rule, names, level, ranked.final.tiebreakers, pinned):
            reasons[pair] = OPEN_GOALS
    return tuple(_with_goals_open(row, pinned) for row in table_of(ranked, season, 0, reasons))


def places_after_decider(places: Places, stage: KnockoutStage, season: Season) -> Places:
    """Give a finished decider's winner the best of its teams' places, and the loser the next."""
    ties, index = season.ties_of(stage.name), season.team_index
    if not (final := ties.get(stage.final.name)) or not final.winner:
        return places
    finalists = sorted(map(index.__getitem__, final.teams), key=index[final.winner].__ne__)
    others = {index[team] for tie in ties.values() for team in tie.teams} - {*finalists}
    entrants = finalists + sorted(others, key=lambda team: places[team, 0])
    decided = places.copy()
    decided[entrants] = np.sort(places[entrants], axis=0)
    return decided


def _with_real_deciders(ranked: Standings, season: Season, reasons: Reasons) -> Standings:
    places = ranked.places
    for stage in (stage for stage in ranked.final.rules.knockouts if stage.decides_places):
        places = places_after_decider(places, stage, season)
        final = season.final_of(stage)
        finalists = frozenset(
            map(season.teams.index, final.teams if final and final.winner else ())
        )
        if finalists in reasons:
            reasons[finalists] = "a_play-off"
    return dataclasses.replace(ranked, places=places)


def _with_goals_open(row: Standing, pinned: Sequence[Match]) -> Standing:
    """Return the row without the goals that stood in for its pinned outcomes."""
    own = [match for match in pinned if row.team in match.pair]
    winners = [m.home if m.outcome == "home" else m.away for m in own if m.outcome != "draw"]
    wins = winners.count(row.team)
    return replace(
        row,
        goals_for=row.goals_for - wins,
        goals_against=row.goals_against - (len(winners) - wins),
        open_scores=len(own),
        open_margins=len(winners),
    )


def table_of(
    ranked: Standings, season: Season, number: int, reasons: Reasons | None = None
) -> tuple[Standing, ...]:
    """Return the table of one among many ranked seasons, group by group."""
    final, places = ranked.final, ranked.places[:, number].tolist()
    pools = {team: group for group, pool in enumerate(final.pools) for team in pool.tolist()}
    order = sorted(pools, key=lambda team: (pools[team], places[team]))
    after_split = {} if final.group is None else dict(enumerate(final.group[:, number].tolist()))
    groups = pools if season.groups else after_split
    teams = np.arange(len(order))
    records = final.totals.at(teams, np.full_like(teams, number)).T.tolist()
    rows = []
    for place, team in enumerate(order):
        name = season.teams[team]
        wins, losses, scored, conceded, played = records[team]
        neighbours = order[place + 1 : place + 2] + order[max(place - 1, 0) : place]
        rules = [(reasons or {}).get(frozenset((team, other))) for other in neighbours]
        rows.append(
            Standing(
                team=name,
                place=places[team] + 1,
                played=played,
                wins=wins,
                draws=played - wins - losses,
                losses=losses,
                goals_for=scored,
                goals_against=conceded,
                points=int(final.points[team, number]),
                deducted=sum(each.points for each in season.deductions if each.team == name),
                group=groups.get(team),
                decided_by=next((describe_rule(rule) for rule in rules if rule), None),
            )
        )
    return tuple(rows)


def describe_rule(name: str) -> str:
    """Put a tie-breaker into words: "head_to_head_goals_for" is "head-to-head goals scored"."""
    for prefix, words in (("head_to_head_", "head-to-head"), ("opponents_", "opponents'")):
        if name.startswith(prefix):
            return f"{words} {describe_rule(name.removeprefix(prefix))}"
    return _WORDS.get(name, name.replace("_", " "))
