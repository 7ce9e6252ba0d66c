"""Computes the final standings from the matches, with deductions, splits and carried points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from runin.arrays import IntArray
from runin.bitplanes.arithmetic import pack
from runin.competition.rules import Rules
from runin.competition.season import Deduction, Season
from runin.competition.split import deductions_after_split, groups_from, listed_groups
from runin.competition.stages import TableStage
from runin.standings.batch_match import BatchMatch, by_team, played_match
from runin.standings.level_pairs import Reasons
from runin.standings.rank import Ranking, rank
from runin.standings.records import weights
from runin.standings.tiebreak_inputs import LATER_FIXTURES, LastResort, Places, TieBreakInputs
from runin.standings.totals import Totals, totals_of


@dataclass(frozen=True, eq=False)
class Standings:
    places: Places
    first_ranking: Ranking  # Before a split, it may leave level the ties that decide nothing.
    final_ranking: Ranking  # The same, unless the league splits.
    ineligible: tuple[int, ...]
    aggregates: Mapping[str, Ranking]  # By the name of their stage.
    terms: tuple[object, ...]  # Everything that was ranked on, apart from the matches.
    matches_by_team: Sequence[list[BatchMatch]]  # Before any split says which of them happen.

    @property
    def final(self) -> TieBreakInputs:
        """The table that the season ends on."""
        return self.final_ranking.inputs

    @cached_property
    def eligible_places(self) -> Places:
        """The places among the teams that may go up, with the others beyond every zone."""
        if not self.ineligible:
            return self.places
        eligible = self.places.copy()
        for pool in self.final.pools:
            for team in set(self.ineligible).intersection(pool.tolist()):
                eligible[pool] -= self.places[pool] > self.places[team]
        eligible[list(self.ineligible)] = len(eligible)
        return eligible

    @property
    def first_phase(self) -> TieBreakInputs:
        """The table before the split, or `final` if the league does not split."""
        return self.first_ranking.inputs


def standings(
    season: Season,
    rules: Rules,
    matches: Sequence[BatchMatch],
    season_count: int,
    last_resort: LastResort,
    *,
    threads: int = 1,
    reuse: Standings | None = None,
    reasons: Reasons | None = None,
) -> Standings:
    """Rank `season_count` seasons. `reuse` saves work on the teams whose matches are unchanged."""
    shape = len(season.teams), season_count
    matches = [each for each in matches if not each.match.knockout]
    is_split = rules.split is not None and (
        season.has_split or any(batch_match.match.after_split for batch_match in matches)
    )
    late = deductions_after_split(season) if is_split else []
    early = [deduction for deduction in season.deductions if deduction not in late]
    before = [batch_match for batch_match in matches if not batch_match.match.after_split]
    own = by_team(matches, shape[0])
    of_season = season.teams, season.groups, season.places_shown, season.earlier_tournament
    terms = rules, last_resort, season_count, is_split, early, late, *of_season
    alike = reuse if reuse and reuse.terms == terms else None
    changed = [n for n, each in enumerate(own) if not alike or each != alike.matches_by_team[n]]
    if alike and not changed:
        return replace(alike, places=alike.final_ranking.places)
    # The type must hold 128 goals a match, and a goal difference's whole span.
    dtype = np.int16 if max(map(len, own)) < 128 else np.int32
    totals = _records(before, shape, dtype, reuse.first_phase if reuse else None)
    points = weights("points", rules)
    given = {"given_order": _given_order(season, rules), LATER_FIXTURES: _order_shown(season)}
    last_steps = [LATER_FIXTURES] if season.places_shown else []
    first = TieBreakInputs(
        rules,
        (*rules.table.tiebreakers, *last_steps),
        before,
        totals,
        _after_deductions(totals.statistic(points), early, season),
        last_resort,
        _pools(season),
        given=given,
    )

    def finished(final: Ranking, opening: Ranking) -> Standings:
        barred = tuple(n for n, team in enumerate(season.teams) if team in rules.ineligible)
        was = alike.aggregates if alike and not is_split else {}
        tables = {
            each.name: rank(
                _aggregate(each, season, final.inputs), threads, None, was.get(each.name), changed
            )
            for each in rules.aggregates
        }
        return Standings(final.places, opening, final, barred, tables, terms, own)

    earlier = alike.first_ranking if alike else None
    if rules.split is None or not is_split:
        ranking = rank(first, threads, reasons, earlier, changed)
        return finished(ranking, ranking)

    steps = (*rules.split.tiebreakers, *last_steps)
    is_listed = listed_groups(season.teams, season.matches, rules.split) is not None
    lines = np.cumsum([each.size for each in rules.split.groups[:-1]]).tolist()
    needs_order = is_listed or any(
        "position_before_split" in each.tiebreakers for each in (rules.split, *rules.aggregates)
    )
    ranking = rank(first, threads, None, earlier, changed, () if needs_order else lines)
    places = ranking.places
    group = _listed_groups(season, rules.split, places) if is_listed else _groups(places, lines)
    after = _in_groups([each for each in matches if each.match.after_split], group, rules.split)
    # Goals are most of the adding up. They wait to be asked for, unless a tie-breaker needs them.
    needs_goals = any(isinstance(step, str) and "goal" in step for step in steps)
    added = _records(after if needs_goals else [m.without_goals() for m in after], shape, dtype)
    carried, half_point = _carry(first.points, group, rules.split)
    final = replace(
        first,
        tiebreakers=steps,
        matches=before + after,
        counted=totals.plus(added) if needs_goals else totals,
        uncounted=() if needs_goals else after,
        points=_after_deductions(carried + added.weighted(points), late, season),
        group=group,
        given={
            **first.given,
            "half_point": half_point,
            "position_before_split": -places.view(np.int8),
        },
    )
    earlier = alike.final_ranking if alike else None
    return finished(rank(final, threads, reasons, earlier, changed), ranking)


def _pools(season: Season) -> list[IntArray]:
    index = season.team_index
    return [np.array(sorted(index[team] for team in teams)) for teams in season.teams_by_group]


def _aggregate(stage: TableStage, season: Season, table: TieBreakInputs) -> TieBreakInputs:
    """Put all teams in one table of these matches, and of an earlier tournament's if asked."""
    earlier = season.earlier_tournament if stage.adds_earlier_tournament else ()
    added = [played_match(match, season.team_index) for match in earlier]
    whole = replace(table, tiebreakers=stage.tiebreakers, pools=[np.arange(len(table.points))])
    if not added and table.group is None:
        return whole
    totals = table.totals.plus(_records(added, table.points.shape, table.points.dtype))
    points = totals.weighted(weights("points", table.rules))
    return replace(
        whole,
        matches=[*added, *table.matches],
        counted=totals,
        uncounted=(),
        points=_after_deductions(points, season.deductions, season),
        group=None,
    )


def _order_shown(season: Season) -> IntArray:
    shown = dict(season.places_shown)
    return np.array([[-shown.get(team, 0)] for team in season.teams])


def _records(
    matches: Sequence[BatchMatch],
    shape: tuple[int, ...],
    dtype: DTypeLike,
    earlier: TieBreakInputs | None = None,
) -> Totals:
    own = by_team(matches, shape[0])
    if earlier is None:
        return totals_of(own, shape[1], dtype)
    return totals_of(own, shape[1], dtype, earlier.totals, earlier.teams_unchanged(own))


def _after_deductions(
    points: IntArray, deductions: Sequence[Deduction], season: Season
) -> IntArray:
    points = points.copy() if deductions else points
    for deduction in deductions:
        points[season.teams.index(deduction.team)] -= deduction.points
    return points


def _given_order(season: Season, rules: Rules) -> IntArray:
    value = {team: len(rules.given_order) - index for index, team in enumerate(rules.given_order)}
    return np.array([[value.get(team, 0)] for team in season.teams])


def _listed_groups(season: Season, split: TableStage, places: Places) -> Places:
    """Assign teams to groups as the fixture list shows."""
    group = np.zeros_like(places)
    order = [season.teams[team] for team in places.mean(axis=1).argsort(kind="stable")]
    for number, teams in enumerate(groups_from(order, season.matches, split)):
        group[[team in teams for team in season.teams]] = number
    return group


def _groups(places: Places, lines: Sequence[int]) -> Places:
    """Assign teams to groups by each season's own table."""
    group = np.zeros_like(places)
    for line in lines:
        group += places >= line
    return group


def _in_groups(matches: list[BatchMatch], group: Places, split: TableStage) -> list[BatchMatch]:
    """Restrict each possible second-phase match to the seasons that put its teams in one group."""
    length = max((each.bits.shape[-1] for each in matches if each.bits is not None), default=0)
    if not length:
        return matches
    members = [pack(group == number, length) for number in range(len(split.groups))]

    def if_together(batch_match: BatchMatch) -> BatchMatch:
        if batch_match.bits is None or not batch_match.needs_group_meetings:
            return batch_match
        happens = np.zeros(length, np.uint8)
        for each, inside in zip(split.groups, members, strict=True):
            if each.meetings >= batch_match.needs_group_meetings:
                happens |= inside[batch_match.home] & inside[batch_match.away]
        return batch_match.only_in(happens)

    return [if_together(batch_match) for batch_match in matches]


def _carry(points: IntArray, group: Places, split: TableStage) -> tuple[IntArray, IntArray]:
    """Return the points carried past the split, and +1 if rounded down or -1 if rounded up."""
    rounding = np.zeros(points.shape, np.int8)
    for number, each in enumerate(split.groups):
        if each.carry != "all":
            rounding += (group == number).view(np.int8) * (-1 if each.carry == "half_up" else 1)
    if not rounding.any():
        return points, rounding
    half_point = rounding * (points.astype(np.int8) & 1)
    lost = points + half_point
    lost >>= 1
    lost *= rounding != 0
    return points - lost, half_point
