"""Treats a zone as a target to reach or to avoid.

Nobody in second place hopes to slip into the play-offs. So questions about a zone in mid-table
are answered for that zone or better, and for an unwanted one, that zone or worse.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from runin.analysis.chance import Chance, proved_or_sampled
from runin.arrays import FloatArray, UnsignedArray
from runin.competition.rules import Zone
from runin.competition.season import Season
from runin.competition.zones import RoundWithByes, last_good_place, zone_if_cancelled
from runin.errors import InputError
from runin.grammar import round_phrase
from runin.simulation.forecast import Forecast
from runin.simulation.simulated_seasons import SimulatedSeasons

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

_COMMON_NOUN = re.compile(r"title|top|bottom|play|promot|relegat|automatic|knockout|round|elimin")
_PROMOTION = re.compile(r"(automatic )?promot\w+", re.IGNORECASE)
_RANK = re.compile(r"(first|second|third|\w+th|\d\w+|last|bottom) place")
_TROPHY = re.compile(r"\b(Shield|Cup|Trophy|Plate)$")


def _places_in(season: Season, zone: Zone) -> int:
    """Count the places of the table that a zone is in: a group, or an aggregate of all teams."""
    return len(season.teams) if zone.table else season.place_count


def title_zone(zones: tuple[Zone, ...]) -> Zone | None:
    """Return the zone that stands for winning the title knockout, if there is one."""
    return next((zone for zone in reversed(zones) if zone.round is not None), None)


def reached(batch: SimulatedSeasons, zone: Zone) -> NDArray[np.bool_]:
    """Return whether each team ends in the zone or beyond it, as (teams, seasons)."""
    inside = batch.in_zone(zone)
    if _beyond(zone, batch.season):
        line: int | UnsignedArray = last_good_place(zone)
        cancelled = zone_if_cancelled(batch.rules, zone)
        if cancelled and (played := batch.knockouts.get(cancelled[0].name)):
            line = np.where(played.is_played, line, last_good_place(cancelled[1]))
            line = line.astype(np.uint8)  # As the places are, which is far quicker to compare.
        inside |= (batch.places_for(zone) < line) == zone.wanted
    return inside


def reach_chances(forecast: Forecast, zone: Zone) -> FloatArray:
    """Return each team's chance of ending in the zone or beyond it."""
    if not _beyond(zone, forecast.season):
        return forecast.zone_chances[:, forecast.zones.index(zone)]
    if forecast.sample.goes_by_place(zone):
        line = last_good_place(zone)
        places = slice(line) if zone.wanted else slice(line, None)
        chances: FloatArray = forecast.position_counts[:, places].sum(axis=1) / forecast.runs
        return chances
    counts = [np.count_nonzero(own) for own in reached(forecast.sample, zone)]
    return np.divide(counts, forecast.sample.size)


def proved_chances(forecast: Forecast, proofs: "Proofs | None", zone: Zone) -> list[Chance]:
    """Return `reach_chances`, marked as proved wherever there is a proof."""
    return [
        reach_chance(zone, proofs.secured(team, zone) if proofs else None, chance)
        for team, chance in enumerate(reach_chances(forecast, zone).tolist())
    ]


def reach_chance(zone: Zone, secured: bool | None, sampled: float) -> Chance:
    """Return the chance of the zone or beyond, given the verdict of `Proofs.secured`."""
    return proved_or_sampled(None if secured is None else secured == zone.wanted, sampled)


def prominence(forecast: Forecast, zone: Zone) -> float:
    """Return 1 for the main prize, 1/2 for the next and for relegation, and 1/4 for the rest."""
    zones = forecast.zones
    if title := title_zone(zones):
        prizes = [title, *(each for each in zones if each.round is not None)]
    else:  # Going up matters more than winning the division.
        prizes = [each for each in zones if each.wanted]
        prizes.sort(key=lambda each: (not _PROMOTION.fullmatch(each.name), each.places[1]))
    if zone in prizes[:2]:
        return 1 if zone == prizes[0] else 1 / 2
    return 1 / 4 if title or zone.wanted else 1 / 2


def usual_zone(forecast: Forecast, team: int, among: Sequence[Zone] = ()) -> Zone:
    """Return the zone most in the balance for this team or, if none is, the nearest to it."""
    place, title = forecast.mean_place[team], title_zone(forecast.zones)

    def interest(zone: Zone) -> tuple[float, float]:
        chance, size = float(reach_chances(forecast, zone)[team]), _places_in(forecast.season, zone)
        uncertainty = min(chance, 1 - chance)
        if zone.round is not None:
            uncertainty *= 4 if zone == title and chance > 0.05 else 1
            # Once all is settled, the story is the title that it won or the round that it missed.
            return uncertainty, zone.round if chance else 2 * len(forecast.zones) - zone.round
        if title and zone.wanted:
            uncertainty /= 4  # The table is only the way into the knockout.
        elif chance > 0.05 and zone.places in ((1, 1), (zone.places[0], size)):
            uncertainty *= 4  # The ends of the table are what a season is remembered for.
        elif any(zone.name == each.winner_joins for each in forecast.setup.rules.knockouts):
            if any(forecast.teams[team] in tie.teams for tie in forecast.season.ties):
                return uncertainty, 1  # The team is in the play-offs, so they are its story.
            uncertainty /= 100  # Mostly the luck of a knockout, which no league match moves.
        elif _beyond(zone, forecast.season):
            uncertainty /= 2
        return uncertainty, -abs(last_good_place(zone) + 0.5 - place)

    if not forecast.zones:
        raise InputError("None of these rules' zones fits a league of this size.")
    return max(among or forecast.zones, key=interest)


def find_zone(zones: tuple[Zone, ...], name: str) -> Zone:
    for zone in zones:
        if re.sub(r"[\s_-]", "", zone.name.casefold()) == re.sub(r"[\s_-]", "", name.casefold()):
            return zone
    known = ", ".join(zone.name for zone in zones)
    raise InputError(f'There is no zone "{name}" under these rules. Choose from: {known}.')


def aim_title(zone: Zone, season: Season) -> str:
    """Name the target for a heading, such as "Title" or "Play-offs or better"."""
    return zone.name + _beyond(zone, season) + _past_byes(zone)


def aim_phrase(zone: Zone, season: Season) -> str:
    return zone_phrase(zone) + _beyond(zone, season)


def zone_phrase(zone: Zone) -> str:
    """Name the zone to follow "chance of", such as "the title" or "a place in the play-offs"."""
    lower = zone.name[0].lower() + zone.name[1:]
    name = lower if _COMMON_NOUN.match(lower) else zone.name
    if name == "title":
        return "the title"
    if zone.round is not None:
        return f"a place in {round_phrase(zone.name)}{_past_byes(zone)}"
    if end := re.fullmatch(r"(top|bottom) of (?:the )?(.+)", name):
        return f"{'first' if end[1] == 'top' else 'last'} place in the {end[2]}"
    if zone.table and _TROPHY.search(name):
        return f"the {name}"
    if name == "eliminated":
        return "elimination"
    if name == "Premiers":
        return "the premiership"
    if name.endswith(" place"):
        return lower if _RANK.match(lower) else f"{'an' if lower[0] in 'aeio' else 'a'} {lower}"
    if name.endswith("tion"):
        return name
    return f"a place in {'' if name == 'Europe' else 'the '}{name}"


def good_end_phrase(zone: Zone, season: Season, is_automatic: bool = False) -> str:
    """Name what a team wants of this zone, such as "the title" or "safety from relegation"."""
    if zone.wanted:
        return aim_phrase(zone, season)
    phrase = aim_phrase(zone, season).removeprefix("a place in ")
    return f"safety from {'automatic ' * is_automatic}{phrase}"


def play_off_above(zones: Sequence[Zone], zone: Zone) -> Zone | None:
    """Return the zone just above relegation from which a team can still go down, if any."""
    above = (z for z in zones if not z.wanted and z.places[1] == last_good_place(zone))
    return next(above, None) if zone_phrase(zone) == "relegation" else None


def may_still_go_down(proofs: "Proofs | None", forecast: Forecast, team: int, zone: Zone) -> bool:
    """Return whether escaping this zone may leave the team in a play-off that is not simulated."""
    above = play_off_above(forecast.zones, zone)
    if above is None or any(zone.name in each.joins for each in forecast.setup.rules.knockouts):
        return False
    return not (proofs and proofs.secured(team, above))


def _past_byes(zone: Zone) -> str:
    return " or better" * isinstance(zone, RoundWithByes)


def _beyond(zone: Zone, season: Season) -> str:
    if zone.wanted:
        return " or better" if zone.places[0] > 1 else ""
    return " or worse" if zone.places[1] < _places_in(season, zone) else ""
