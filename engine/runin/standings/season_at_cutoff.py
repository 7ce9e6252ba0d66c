"""A season's fixtures at any cut-off. After a split they depend on the table."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from msgspec.structs import replace

from runin.competition.cutoff import LATEST, Cutoff, rewind, without_future_deductions
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.schedule import (
    Schedule,
    added_text,
    as_knockout,
    first_phase_schedule,
    meetings_of,
    missing_fixtures,
    set_aside_notes,
)
from runin.competition.season import Season, TieState
from runin.competition.split import deductions_after_split, groups_from
from runin.competition.stages import KnockoutStage, TableStage
from runin.competition.tie_results import verdict_of
from runin.standings.bracket import (
    finished_groups,
    own_feeders,
    with_listed_ties,
    with_ties_settled,
)
from runin.standings.table import league_table


@lru_cache(maxsize=8)
def whole_schedule(season: Season, rules: Rules) -> Schedule:
    """List every match that is known to be due, with all the results in the source."""
    position = {match.fixture: number for number, match in enumerate(season.matches)}
    season, notes, remedies = first_phase_schedule(season, rules)
    table, knockout = season.without_knockouts, [m for m in season.matches if m.knockout]
    if rules.split and _has_split(table):
        table, more, _ = _second_phase(table, rules, rules.split)
        notes += more
    knockout += (match for match in table.matches if match.knockout)
    knockout.sort(key=lambda match: position[match.fixture])
    season = replace(table, matches=(*table.table_matches, *knockout))
    season, surplus = with_listed_ties(season, rules)
    return Schedule(season, (*set_aside_notes(surplus, rules), *notes), remedies)


@lru_cache(maxsize=64)  # Enough for a timeline, which a pin plays again.
def season_at(season: Season, rules: Rules, cut: Cutoff = LATEST) -> Season:
    """Return the schedule as known at the cut-off, with later groups and pairings hidden."""
    whole = whole_schedule(season, rules).season
    known = rewind(whole, cut)
    # A season that is ranked on points per game was curtailed: it is over, with matches unplayed.
    if cut.as_of is None and rules.rank_by == "points":
        known = without_future_deductions(known)
    if rules.split and not _has_split(known.without_knockouts):
        return first_phase(known)
    if not known.ties or (known.results == whole.results and known.deductions == whole.deductions):
        return known
    ties = (tie for stage in rules.knockouts for tie in _ties_known(known, stage, rules, cut))
    return with_ties_settled(replace(known, ties=tuple(ties)), rules)


def _ties_known(
    known: Season, stage: KnockoutStage, rules: Rules, cut: Cutoff
) -> Iterator[TieState]:
    """Yield the ties that had begun at the cut-off, or whose pairing gives nothing away.

    A draw is known once everything that feeds it is over, or once one of its ties has begun. An
    expulsion is known on the day of the match that shows it.
    """
    matches = known.by_fixture()
    states = known.ties_of(stage.name)
    legs = {name: [matches[each] for each in state.fixtures] for name, state in states.items()}
    begun = {name for name in states if any(match.played for match in legs[name])}
    over = {name for name in states if all(m.played or m.generated for m in legs[name])}
    overruled = {
        tie.name
        for tie in stage.ties
        if tie.name in over
        and verdict_of(tie, legs[tie.name], {}).winner not in (None, states[tie.name].winner)
    }
    deciders = (known.ties_of(each.name).values() for each in rules.deciders_before(stage))
    is_ranked = all(matches[tie.fixtures[-1]].played for ties in deciders for tie in ties)
    finished = finished_groups(known, rules) if is_ranked else set()
    for ties in stage.ties_by_round:
        drawn = [tie for tie in ties if tie.is_drawn]
        is_drawn = any(tie.name in begun for tie in drawn) or all(
            stage.feeder_ties(tie) <= over
            and stage.feeder_groups(tie, len(known.groups)) <= finished
            for tie in drawn
        )
        for tie in (tie for tie in ties if tie.name in states):
            feeders = own_feeders(stage, tie, states[tie.name].teams, states)
            day = legs[tie.name][0].date
            is_paired = (
                (is_drawn or tie not in drawn)
                and feeders <= over
                and stage.feeder_groups(tie, len(known.groups)) <= finished
                and not (feeders & overruled and cut.as_of and day and cut.as_of < day)
            )
            if is_paired or tie.name in begun:
                yield states[tie.name]
            else:
                over.discard(tie.name)


def first_phase(season: Season) -> Season:
    """Return the season with only the matches of its opening table."""
    matches = tuple(match for match in season.table_matches if not match.after_split)
    return replace(season, matches=matches, ties=(), places_shown=())


@lru_cache(maxsize=8)
def possible_after_split(season: Season, rules: Rules) -> tuple[tuple[Match, int], ...]:
    """List every match that a coming split might bring, with which further meeting it is."""
    if rules.split is None or season.has_split:
        return ()
    possible: list[tuple[Match, int]] = []
    matches = season.table_matches
    before = meetings_of(season, rules) or 0
    for further in range(1, rules.meetings_after_split + 1):
        cycle = missing_fixtures(season.teams, matches, before + further)
        possible += [(replace(match, after_split=True), further) for match in cycle]
        matches += cycle
    return tuple(possible)


def _has_split(season: Season) -> bool:
    return all(match.played for match in season.matches if not match.after_split) or any(
        match.played for match in season.matches if match.after_split
    )


def _second_phase(season: Season, rules: Rules, split: TableStage) -> Schedule:
    """Complete each group's fixtures, and mark the play-offs that follow them."""
    late = deductions_after_split(season)
    early = tuple(deduction for deduction in season.deductions if deduction not in late)
    table = league_table(replace(first_phase(season), deductions=early), rules)
    groups = groups_from([row.team for row in table], season.matches, split)
    before = meetings_of(season, rules) or 0
    room: Counter[tuple[str, str]] = Counter()
    missing = []
    for teams, group in zip(map(sorted, groups), split.groups, strict=True):
        room.update(dict.fromkeys(combinations(teams, 2), group.meetings))
        missing += missing_fixtures(teams, season.matches, before + group.meetings)
    league: list[Match] = []
    surplus: list[Match] = []
    for match in season.matches:
        room[match.pair] -= match.after_split
        (surplus if room[match.pair] < 0 else league).append(match)
    notes = (f"{added_text(missing)} to complete the split's groups.",) if missing else ()
    league += [replace(match, after_split=True) for match in missing]
    return Schedule(replace(season, matches=(*league, *as_knockout(surplus))), notes)
