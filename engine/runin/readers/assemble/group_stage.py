"""Tell the groups of one competition from divisions that merely share a file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from runin.competition.groups import separate_sets
from runin.competition.season import MAX_TABLE_TEAMS
from runin.readers.assemble.elimination import by_date
from runin.readers.assemble.placeholders import placeholders
from runin.readers.assemble.plausibility import keeps_teams_apart, separate_groups, teams_in
from runin.readers.assemble.season_breaks import Part
from runin.readers.read_log import Entry
from runin.readers.teams.normalise import club_key
from runin.readers.values.stage_labels import group_in, group_named, is_knockout
from runin.readers.vocabulary import squashed

LARGEST_GROUP = 10  # With no knockout to join them, larger "groups" are regional leagues.
LARGEST_UNNAMED_GROUP = 6


def divisions_of(part: Part, wanted: str = "") -> list[Part]:
    """Make a division of each set of teams that never meets the others, unless they are groups.

    Groups become divisions too, if one of them is the division `wanted`.
    """
    unknown = placeholders(part.entries)
    table: list[Entry] = []
    ties: list[Entry] = []
    for entry in part.entries:
        match = entry.match
        is_tie = entry.stage and is_knockout(entry.stage) and not match.group
        (ties if is_tie or match.home in unknown or match.away in unknown else table).append(entry)
    labelled = _labelled_sets(table)
    sets = list(labelled.values()) or separate_groups(table)
    matches = [entry.match for entry in by_date(table)]
    # The first ties of an unlabelled knockout join only some of the groups.
    if len(sets) == 1 or (not labelled and separate_sets([*teams_in(table)], matches)[len(sets) :]):
        return [part]
    names = list(labelled) or [rows[0].mark for rows in sets]
    if len(set(names) - {""}) < len(sets):
        names = []
    set_of = {club_key(team): n for n, rows in enumerate(sets) for team in teams_in(rows)}
    others = [*ties, *(entry for entry in table if labelled and not entry.match.group)]
    joins = sum(
        len({set_of.get(club_key(team)) for team in entry.match.pair} - {None}) == 2
        or unknown.issuperset(entry.match.pair)
        for entry in others
    )
    is_one = _are_one_competition(sets, names, joins)
    names = names or [f"Group of {min(teams_in(rows) - unknown)}" for rows in sets]
    is_group_wanted = wanted in names or group_in(group_named(wanted))
    if is_one and (not is_group_wanted or squashed(wanted) == squashed(part.division)):
        return [part]
    later = [replace(part, entries=others, division=f"{part.division} Knockout".strip())]
    for entry in () if is_one else others:
        known = (set_of[key] for key in map(club_key, entry.match.pair) if key in set_of)
        sets[next(known, -1)].append(entry)
    _clear_groups(part.entries)
    return [
        replace(part, entries=rows, division=f"{part.division} {name}".strip())
        for rows, name in zip(sets, names, strict=True)
    ] + (later if is_one and others else [])


def _labelled_sets(table: Sequence[Entry]) -> dict[str, list[Entry]]:
    """Gather the rows of each named group. Groups that teams move between lose their names."""
    labels = [entry.match.group for entry in table]
    if not any(labels):
        return {}
    if not keeps_teams_apart(labels, [entry.match.pair for entry in table]):
        _clear_groups(table)
    sets = defaultdict(list)
    for entry in table:
        if entry.match.group:
            sets[entry.match.group].append(entry)
    return sets


def _clear_groups(entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.match.group:
            entry.match = structs.replace(entry.match, group="")


def _are_one_competition(sets: Sequence[Sequence[Entry]], names: Sequence[str], joins: int) -> bool:
    """Weigh the sets' names, sizes and dates, and the `joins`: matches between two of them."""
    sizes = [len(set(map(club_key, teams_in(rows)))) for rows in sets]
    if sum(sizes) > MAX_TABLE_TEAMS:
        return False
    if names and all(map(group_in, names)):
        return joins > 0 or max(sizes) <= LARGEST_GROUP
    is_even = max(sizes) - min(sizes) <= 1
    # Two divisions may be joined too, by the two legs of a play-off for promotion.
    if joins > 2 or (joins and is_even and max(sizes) <= LARGEST_GROUP):
        return True
    spans = [span for rows in sets if (span := Part(list(rows)).span)]
    together = not spans or max(start for start, _ in spans) <= min(end for _, end in spans)
    is_small = max(sizes) <= LARGEST_UNNAMED_GROUP - (len(sets) == 2)
    # A letter alone is as likely to name a group as a division.
    is_unnamed = all(len(name) == 1 and name.isalpha() for name in names)
    return is_unnamed and is_even and is_small and together
