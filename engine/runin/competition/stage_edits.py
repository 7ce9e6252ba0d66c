"""Add, change and remove a competition's stages, along with whatever refers to them."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from runin.competition.brackets import best_of_rest_needed, group_knockout
from runin.competition.groups import groups_of
from runin.competition.knockout_edits import (
    Qualifiers,
    entrant_count,
    qualifiers_of,
    with_entrants,
    with_qualifiers,
)
from runin.competition.rules import Rules
from runin.competition.season import Members, Season
from runin.competition.slot_names import group_name
from runin.competition.stages import Group, KnockoutStage, Stage, TableStage
from runin.competition.zones import TITLE, TOP_OF_GROUP, TOP_OF_TABLE
from runin.errors import InputError
from runin.grammar import numbered


def with_stage(rules: Rules, index: int, stage: Stage) -> Rules:
    """Replace a stage. Later tables that shared the opening one's tie-breakers still do."""
    old, stages = rules.stages[index], list(rules.stages)
    if not index and isinstance(old, TableStage) and isinstance(stage, TableStage):
        stages = [
            replace(each, tiebreakers=stage.tiebreakers)
            if isinstance(each, TableStage) and each.tiebreakers == old.tiebreakers
            else each
            for each in stages
        ]
    stages[index] = stage
    if old in rules.aggregates:
        zones = (replace(z, table=stage.name) if z.table == old.name else z for z in rules.zones)
        rules = replace(rules, zones=tuple(zones))
    return _with_one_title(replace(rules, stages=tuple(stages)))


def with_stage_added(rules: Rules, stage: Stage) -> Rules:
    """Add a table after the other tables, or a knockout last, under a name that is free."""
    stage = replace(stage, name=unused_name(stage.name, rules))
    at = len(rules.stages) - (len(rules.knockouts) if isinstance(stage, TableStage) else 0)
    return _with_one_title(replace(rules, stages=(*rules.stages[:at], stage, *rules.stages[at:])))


def without_stage(rules: Rules, index: int, teams: Sequence[str]) -> Rules:
    """Remove a stage. Without its opening table, a competition is a cup for all the teams."""
    if not index:
        cup = with_entrants(rules.main_knockout or rules.knockouts[0], teams)
        return replace(rules, stages=(cup,), zones=())
    gone = rules.stages[index]
    zones = (z for z in rules.zones if gone not in rules.aggregates or z.table != gone.name)
    return replace(rules, stages=rules.stages[:index] + rules.stages[index + 1 :], zones=(*zones,))


def with_opening_table(cup: Rules, team_count: int) -> Rules:
    """Put a table before a cup's knockout, which then takes its top places."""
    finals = with_qualifiers(cup.knockouts[0], Qualifiers(1, min(4, team_count)), 1)
    return replace(cup, stages=(TableStage(meetings=1), finals))


def with_groups(rules: Rules, members: Sequence[Members]) -> Rules:
    """Name every group's teams. With another number of groups, knockouts get new brackets."""
    before, after = rules.table.group_count, len(members) or 1
    sizes = [group.size for group in rules.table.groups] if before == after else [0] * after
    groups = tuple(
        Group(each.name, size and len(each.teams), each.teams)
        for each, size in zip(members, sizes, strict=False)
    )
    if before != after:
        stages = (
            _for_groups(stage, before, after) if isinstance(stage, KnockoutStage) else stage
            for stage in rules.stages
        )
        rules = replace(rules, stages=tuple(stages))
    return rules.with_table(groups=groups)


def divided(teams: Sequence[str], group_count: int) -> tuple[Members, ...]:
    """Fill groups in the order of the teams. Any larger groups come first."""
    size, larger = divmod(len(teams), group_count)
    bounds = pairwise(number * size + min(number, larger) for number in range(group_count + 1))
    return tuple(Members(group_name(n), tuple(teams[a:b])) for n, (a, b) in enumerate(bounds))


def members_of(season: Season, table: TableStage) -> tuple[Members, ...]:
    """Return the groups that the rules or the matches show, or else a division to start from."""
    if not table.groups:
        return ()
    try:
        return groups_of(season, table)
    except InputError:
        pairs = zip(table.groups, divided(season.teams, len(table.groups)), strict=True)
        return tuple(Members(group.name, usual.teams) for group, usual in pairs)


def with_members(season: Season, rules: Rules) -> Season:
    """Return the season with the rules' groups, which set the number of places."""
    return replace(season, groups=members_of(season, rules.table))


def usual_split(rules: Rules, team_count: int, group_count: int = 2) -> TableStage:
    groups = (Group(size=(team_count + n) // group_count, meetings=1) for n in range(group_count))
    return TableStage("Split", rules.table.tiebreakers, tuple(groups))


def usual_knockout(name: str, rules: Rules, team_count: int) -> KnockoutStage:
    """Build a knockout for the top four of a table, or the top two of each group."""
    if not (groups := len(rules.table.groups)):
        return group_knockout(name, 1, min(4, team_count))
    rest = best_of_rest_needed(groups, 2) if team_count >= 3 * groups else 0
    return group_knockout(name, groups, 2, best_of_rest=rest)


def unused_name(stem: str, rules: Rules) -> str:
    taken = {stage.name for stage in rules.stages}
    return next(name for name in numbered(stem) if name not in taken)


def _for_groups(stage: KnockoutStage, before: int, after: int) -> KnockoutStage:
    """Keep the number of entrants where it can be shared among the new groups."""
    first = qualifiers_of(stage, before).first
    per_group, rest = divmod(max(entrant_count(stage), after), after)
    return with_qualifiers(stage, Qualifiers(first, first + per_group - 1, rest), after)


def _with_one_title(rules: Rules) -> Rules:
    """Where a knockout crowns the champions, rename the table's Title and drop a plain "Top 3"."""
    if rules.title_knockout is None or all(zone.name != TITLE for zone in rules.zones):
        return rules
    top = TOP_OF_GROUP if rules.table.groups else TOP_OF_TABLE
    kept = (zone for zone in rules.zones if zone.name != f"Top {zone.places[1]}")
    zones = (replace(zone, name=top) if zone.name == TITLE else zone for zone in kept)
    return replace(rules, zones=tuple(zones))
