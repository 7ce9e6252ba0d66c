"""A batch of simulated seasons, with every scoreline and table. Seasons are the last axis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from runin.arrays import FloatArray, IntArray
from runin.competition.match import Fixture, Match, Outcome
from runin.competition.rules import Rules, Zone
from runin.competition.season import Season
from runin.competition.zones import zone_if_cancelled
from runin.progress import Progress, no_progress
from runin.simulation.knockout_stage import PlayedKnockout
from runin.simulation.random_streams import RandomStreams
from runin.simulation.rating_samples import RatingSamples
from runin.simulation.result_frequencies import count_by_result
from runin.standings.batch_match import BatchMatch
from runin.standings.final_standings import Standings
from runin.standings.records import ROWS
from runin.standings.slot_filler import cells_of
from runin.standings.table import Standing, table_of
from runin.standings.tiebreak_inputs import Places

NOT_PLAYED = -1


class Records(NamedTuple):
    """Every team's final record, as signed (teams, seasons) arrays. Play-offs are not counted."""

    played: IntArray
    won: IntArray
    drawn: IntArray
    lost: IntArray
    goals_for: IntArray
    goals_against: IntArray


@dataclass(frozen=True, eq=False, repr=False)
class SimulatedSeasons:
    season: Season  # With the what-ifs applied.
    outcome_pins: dict[Fixture, Outcome]
    streams: RandomStreams
    rating_samples: RatingSamples
    batch_matches: dict[Fixture, BatchMatch]  # Both played and sampled matches.
    standings: Standings  # `places` there includes the deciders.
    knockouts: dict[str, PlayedKnockout]  # By the name of their stage.

    @property
    def size(self) -> int:
        return len(self.places[0])

    @property
    def rules(self) -> Rules:
        return self.standings.final.rules

    @property
    def places(self) -> Places:
        """Each team's final place in its table or drawn group, from 0, as (teams, seasons)."""
        return self.standings.places

    @property
    def points(self) -> IntArray:
        """Each team's final points, as (teams, seasons)."""
        return self.standings.final.points

    @cached_property
    def listing(self) -> IntArray:
        """The seasons' indices in display order, which takes one from each block in turn.

        The first few therefore have different rating samples.
        """
        length = self.rating_samples.block_length
        seasons = np.arange(self.rating_samples.count * length).reshape(-1, length).T.ravel()
        return seasons[seasons < self.size]

    def places_for(self, zone: Zone) -> Places:
        """Return the (teams, seasons) places, from 0, as this zone counts them."""
        if zone.table:
            return self.standings.aggregates[zone.table].places
        return self.standings.eligible_places if zone.skips_ineligible else self.places

    def goes_by_place(self, zone: Zone) -> bool:
        """Return whether a team's place in the main table alone decides if it is in the zone."""
        joined = any(zone.name in each.stage.joins for each in self.knockouts.values())
        is_plain = zone.round is None and not joined and not zone_if_cancelled(self.rules, zone)
        return is_plain and self.places_for(zone) is self.places

    def in_zone(self, zone: Zone) -> NDArray[np.bool_]:
        """Mark who ends in the zone, by place or by a knockout, as (teams, seasons)."""
        if zone.round is not None:
            played = next(each for each in self.knockouts.values() if each.stage.decides_title)
            return played.furthest_round >= zone.round
        inside = self._in_places(zone)
        stage, instead = zone_if_cancelled(self.rules, zone) or (None, zone)
        if stage and stage.name in self.knockouts:
            inside ^= (inside ^ self._in_places(instead)) & ~self.knockouts[stage.name].is_played
        for played in self.knockouts.values():
            for joins, team in zip(played.stage.joins, played.finalists, strict=True):
                if joins == zone.name:
                    inside.ravel()[cells_of(team)] = True
        return inside

    def _in_places(self, zone: Zone) -> NDArray[np.bool_]:
        first, last = zone.places
        inside: NDArray[np.bool_] = self.places_for(zone) - np.uint8(first - 1) < last + 1 - first
        return inside

    def table(self, number: int) -> tuple[Standing, ...]:
        """Return one season's final table."""
        return table_of(self.standings, self.season, number)

    def records(self) -> Records:
        """Unpack every team's final record in every season."""
        totals = self.standings.final.totals
        won, lost, scored, conceded, played = (totals.weighted({row: 1}) for row in ROWS)
        return Records(played, won, played - won - lost, lost, scored, conceded)

    @property
    def simulated_matches(self) -> list[Match]:
        """The league matches whose scores are sampled, with any that an open split might bring."""
        return [each.match for each in self._sampled]

    def goals(self, seasons: IntArray) -> NDArray[np.int16]:
        """Unpack the scores of the `simulated_matches` in the seasons with these indices.

        The result is (2, matches, seasons), home goals first. Both are `NOT_PLAYED` where a
        season's split puts the two teams in different groups.
        """
        goals = np.empty((2, len(self._sampled), len(seasons)), np.int16)
        for number, each in enumerate(self._sampled):
            goals[:, number] = each.goals_in(seasons)
            if each.happens is not None:
                np.copyto(goals[:, number], NOT_PLAYED, where=~each.happens_in(seasons))
        return goals

    def scorelines(self, number: int) -> list[Match]:
        """List the matches sampled in one season, with their scores."""
        scores = self.goals(np.array([number]))[..., 0].T.tolist()
        return [
            replace(match, score=tuple(score), in_play=None)
            for match, score in zip(self.simulated_matches, scores, strict=True)
            if NOT_PLAYED not in score
        ]

    def frequencies_by_result(
        self,
        matches: Sequence[Match],
        events: Iterable[NDArray[np.bool_]],
        chosen: IntArray,
        *,
        weighted: bool,
        progress: Progress = no_progress,
    ) -> tuple[FloatArray, FloatArray]:
        """Measure how often events occur after a home win, a draw and an away win in `matches`.

        The matches must be neither played nor pinned. Each array in `events` is (events, seasons),
        and their rows are numbered consecutively. `chosen` is (matches, k): the rows wanted for
        each match. If `weighted`, a season counts for 1 / P(result | its rating sample).

        Return the (matches, k, 3) frequencies and the (matches, 3) effective sample sizes.
        """
        sampled = [self.batch_matches[match.fixture] for match in matches]
        return count_by_result(
            sampled, self.rating_samples, self.size, events, chosen, weighted, progress
        )

    @cached_property
    def _sampled(self) -> list[BatchMatch]:
        return [each for each in self.standings.final.matches if not each.match.played]
