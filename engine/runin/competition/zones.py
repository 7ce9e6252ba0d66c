"""The zones that a season's teams play for, fitted to the size of its table."""

from msgspec.structs import replace

from runin.competition.rules import NO_PLACES, Rules, Zone
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage

TITLE, TOP_OF_TABLE, TOP_OF_GROUP = "Title", "Top of table", "Top of group"
_GOLD, _BLUE, _RED = "#e69f00", "#0072b2", "#d55e00"


class RoundWithByes(Zone, frozen=True):
    """A round that some teams skip. They count as having reached it."""


def zones_for(rules: Rules, season: Season) -> tuple[Zone, ...]:
    """Return the table's zones, with places from the top, and then the title knockout's rounds."""
    zones = []
    for zone in rules.zones or plain_zones(rules, season):
        size = len(season.teams) if zone.table else season.place_count
        first, last = (place if place > 0 else size + 1 + place for place in zone.places)
        if 1 <= first <= min(last, size):
            zones.append(replace(zone, places=(first, min(last, size))))
    taken = {zone.name for zone in zones}
    return (*zones, *(zone for zone in round_zones(rules) if zone.name not in taken))


def round_zones(rules: Rules) -> list[Zone]:
    """Make a zone for the title, and for each round of its knockout that some team must earn."""
    if (stage := rules.title_knockout) is None:
        return []
    rounds = list(enumerate(stage.rounds))[0 if rules.has_table else 1 :]
    zones = [
        (RoundWithByes if stage.has_byes(number) else Zone)(name, NO_PLACES, _BLUE, round=number)
        for number, name in rounds
    ]
    return [*zones, Zone(TITLE, NO_PLACES, _GOLD, round=len(stage.rounds))]


def plain_zones(rules: Rules, season: Season) -> list[Zone]:
    """Make zones for rules that name none. Nobody is relegated from an unknown league."""
    size = season.place_count
    if not rules.has_table:
        return []
    if season.groups:
        return [Zone(TOP_OF_GROUP, (1, 1), _GOLD)]
    if rules.title_knockout:
        return [Zone(TOP_OF_TABLE, (1, 1), _GOLD)]
    top, bottom = min(4, size // 3), min(3, max(1, size // 6))
    zones = [Zone(TITLE, (1, 1), _GOLD)]
    if top > 1:
        zones.append(Zone(f"Top {top}", (1, top)))
    if size > 2:
        name = f"Bottom {bottom}" if bottom > 1 else "Bottom place"
        zones.append(Zone(name if rules.assumption else "Relegation", (-bottom, -1), _RED, False))
    return zones


def with_neutral_zones(rules: Rules, season: Season) -> Rules:
    """Write out an unknown league's plain zones, so that knowing its schedule relegates nobody."""
    plain = plain_zones(replace(rules, assumption="unknown"), season)
    if rules.zones:
        plain = [zone for zone in plain if zone.name == TITLE or not zone.wanted]
    zones = sorted((*plain, *rules.zones), key=lambda zone: not zone.wanted)
    return replace(rules, zones=tuple(zones))


def last_good_place(zone: Zone) -> int:
    """Return the last place in a wanted zone, or the last above an unwanted one."""
    return zone.places[1] if zone.wanted else zone.places[0] - 1


def zone_if_cancelled(rules: Rules, zone: Zone) -> tuple[KnockoutStage, Zone] | None:
    """Return any play-off whose points gap bears on the zone, and the zone when it is not played.

    The zone of the play-off's own places is then empty. One with the same places as its prize,
    such as automatic promotion, takes in the team that wins without playing.
    """
    for stage in rules.knockouts:
        if not (stage.gap and any(stage.joins)) or zone.name in stage.joins or zone.table:
            continue
        (first, last), upper = zone.places, min(stage.gap.places)
        if stage.entry_places == {*range(first, last + 1)}:
            return stage, replace(zone, places=(upper + 1, upper))
        prize = (stage.winner_joins, zone.places)
        if last + 1 == upper and any((each.name, each.places) == prize for each in rules.zones):
            return stage, replace(zone, places=(first, upper))
    return None
