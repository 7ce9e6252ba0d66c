"""What a card is about: the forecast, and the teams and zone that its spec chooses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from runin.analysis.chance import Chance
from runin.analysis.zone_targets import (
    aim_phrase,
    aim_title,
    find_zone,
    proved_chances,
    usual_zone,
)
from runin.competition.club_look import ClubLook
from runin.competition.match import Fixture
from runin.competition.rules import Zone
from runin.errors import InputError
from runin.progress import Progress
from runin.report.cards.card_content import Name
from runin.report.cards.card_spec import CardSpec
from runin.report.club_looks import clash
from runin.report.content import Colour
from runin.report.context import ReportContext
from runin.simulation.forecast import Forecast

_LEAST_DOUBT = 0.04  # The variance of a race that is all but over: a 98% favourite and one rival.


@dataclass(frozen=True, eq=False)
class Subject:
    context: ReportContext
    spec: CardSpec
    progress: Progress

    @property
    def forecast(self) -> Forecast:
        return self.context.forecast

    @property
    def is_wide(self) -> bool:
        return self.spec.shape == "wide"

    def by_shape(self, wide: int, square: int, portrait: int) -> int:
        return {"wide": wide, "square": square, "portrait": portrait}[self.spec.shape]

    def find_team(self, name: str) -> str:
        """Find a team by its own name, or by the short one that cards print."""
        by_short = {self.short(team).casefold(): team for team in self.forecast.teams}
        return self.forecast.season.find_team(
            name if name in self.forecast.teams else by_short.get(name.strip().casefold(), name)
        )

    def chosen_teams(self, most: int) -> list[str]:
        """Return the spec's teams, or refuse if the card cannot hold them."""
        teams = list(dict.fromkeys(map(self.find_team, self.spec.teams)))
        if len(teams) > most:
            raise InputError(
                f"A {self.spec.shape} {self.spec.kind} card holds {most} of the {len(teams)} "
                "teams chosen. Choose fewer."
            )
        return teams

    @property
    def team(self) -> str:
        """The one team that the card is about: the chosen one, or else the favourite."""
        return (self.chosen_teams(1) or [self.forecast.teams[self.context.index]])[0]

    @property
    def chosen_zone(self) -> Zone | None:
        name = self.spec.zone
        return find_zone(self.forecast.zones, name) if name else self.context.zone

    def zone_for(self, team: str) -> Zone:
        return self.chosen_zone or usual_zone(self.forecast, self.forecast.teams.index(team))

    @cached_property
    def race(self) -> Zone:
        """The chosen zone; or else the title, relegation or any other that is still in doubt."""
        if self.chosen_zone or self.context.team or not self.forecast.zones:
            return self.zone_for(self.forecast.teams[self.context.index])
        dangers = [zone for zone in self.forecast.zones if not zone.wanted]
        zones = self.context.aim, *dangers[-1:], max(self.forecast.zones, key=self.doubt)
        return next((zone for zone in zones if self.doubt(zone) > _LEAST_DOUBT), zones[0])

    def doubt(self, zone: Zone) -> float:
        chances = self.forecast.zone_chances[:, self.forecast.zones.index(zone)]
        return float(chances @ (1 - chances))

    def chances(self, zone: Zone) -> Mapping[str, Chance]:
        """Return each team's chance of the zone or beyond it."""
        if zone not in self._chances:
            chances = proved_chances(self.forecast, self.context.proofs, zone)
            self._chances[zone] = dict(zip(self.forecast.teams, chances, strict=True))
        return self._chances[zone]

    @cached_property
    def _chances(self) -> dict[Zone, Mapping[str, Chance]]:
        return {}

    def aim(self, zone: Zone) -> str:
        return aim_phrase(zone, self.forecast.season)

    def aim_title(self, zone: Zone) -> str:
        return aim_title(zone, self.forecast.season)

    def short(self, team: str) -> str:
        return self.context.looks[team].short_name

    def colour(self, team: str) -> Colour:
        return self.context.looks[team].colour

    def name(self, team: str, bold: bool = False) -> Name:
        return Name(self.short(team), self.colour(team), bold or team == self.context.team)

    def outcome_colours(self, home: str, away: str) -> list[Colour]:
        """Colour a home win, a draw and an away win. Of two like colours, the visitors change."""
        looks = self.context.looks
        change = "away" if clash(looks[home], ClubLook("", "", "#000000")) else "ink"
        visitors = change if clash(looks[home], looks[away]) else self.colour(away)
        return [self.colour(home), "draw", visitors]

    def showing(
        self,
        teams: Sequence[str] = (),
        zone: Zone | None = None,
        columns: Sequence[str] = (),
        match: Fixture | None = None,
    ) -> CardSpec:
        """Return the spec with what the card shows filled in."""
        shown = {"teams": tuple(teams), "columns": tuple(columns), "match": match}
        return replace(self.spec, zone=zone.name if zone else "", **shown)
