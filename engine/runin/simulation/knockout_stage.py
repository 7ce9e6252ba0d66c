"""Play a knockout stage in every season of a batch, round by round."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray
from runin.competition.match import Fixture
from runin.competition.scenario import Advance
from runin.competition.season import Season, TieState
from runin.competition.slots import Place
from runin.competition.stages import KnockoutStage, Tie
from runin.progress import Progress
from runin.simulation.random_streams import RandomStreams
from runin.simulation.rating_samples import RatingSamples
from runin.simulation.tally import tally
from runin.simulation.tie_sampler import Flags, LineUp, SampledLeg, TieSampler
from runin.standings.batch_match import BatchMatch
from runin.standings.final_standings import Standings
from runin.standings.slot_filler import SlotFiller, Teams, cells_of, season_numbers, swapped
from runin.standings.tiebreak_inputs import Places


class PlayedTie(NamedTuple):
    sides: Teams  # (2, seasons), in the order of the tie's slots.
    outcome: Teams  # (2, seasons): the winner, and then the loser.
    sampler: TieSampler
    line_up: LineUp
    second_side_won: Flags  # On the pitch, before any pin. Of the line-up's sides.


@dataclass(frozen=True, eq=False)
class PlayedKnockout:
    stage: KnockoutStage
    ties: Mapping[str, PlayedTie]  # Every tie, even in seasons where the stage is not played.
    is_played: Flags  # (seasons,): false where the points gap is too wide.
    finalists: Teams  # (2, seasons): the winner and the loser, by the final or by walkover.
    entrants: Teams | None  # (places, seasons played), best first, if it decides their places.
    team_count: int
    counted: Mapping[str, IntArray]  # Rows of `counts` that an earlier run has already worked out.
    inputs: "KnockoutInputs"

    @cached_property
    def furthest_round(self) -> NDArray[np.int8]:
        """Each team's last round as (teams, seasons): an index of `stage.rounds`, or -1 for none.

        The winner of the final is one round beyond it.
        """
        size, rounds = len(self.is_played), self.stage.rounds
        furthest = np.full((self.team_count, size), -1, np.int8)
        for tie in self.stage.ties_from(0):  # Every team but one ends with a defeat.
            furthest.ravel()[cells_of(self.ties[tie.name].outcome[1])] = rounds.index(tie.round)
        furthest.ravel()[cells_of(self.finalists[0])] = len(rounds)
        return furthest

    @cached_property
    def counts(self) -> IntArray:
        """Count the seasons in which each team is on each side, and wins, as (ties, 3, teams)."""
        return np.array(
            [
                self.counted[name] if name in self.counted else self._count(name)
                for name in self.ties
            ]
        )

    def _count(self, name: str) -> IntArray:
        tie, size = self.ties[name], self.team_count
        first, second = tie.sides
        # One pass counts who wins, against whom, and from which side.
        cells = (tie.outcome[0] != first).astype(np.min_scalar_type(2 * size**2))
        for side in first, second:
            cells *= size
            cells += side
        if not self.is_played.all():
            cells = cells.compress(self.is_played)
        won, lost = tally(cells, 2 * size**2).reshape(2, size, size)
        met = won + lost
        return np.array([met.sum(axis=1), met.sum(axis=0), won.sum(axis=1) + lost.sum(axis=0)])

    def legs(self, seasons: IntArray) -> Iterator[SampledLeg]:
        """Play these seasons' ties again, to give their matches.

        A tie is left out of a season in which a pin or a later fixture overruled its scores.
        """
        seasons = seasons[self.is_played[seasons]]
        for tie in self.ties.values():
            on_pitch = swapped(tie.line_up.sides, tie.second_side_won)[0]
            log: list[SampledLeg] = []
            stands = seasons[on_pitch[seasons] == tie.outcome[0, seasons]]
            tie.sampler.second_side_wins(tie.line_up.part(stands), log)
            yield from log

    def placed(self, places: Places) -> Places:
        """Give the winner the best of the entrants' places, and the loser the next."""
        assert self.entrants is not None
        seasons, entrants = np.flatnonzero(self.is_played), self.entrants
        won, lost = (entrants == team for team in self.finalists.take(seasons, axis=1))
        order = 1 + (~(won | lost)).cumsum(axis=0)
        order[won], order[lost] = 0, 1
        decided = places.copy()
        decided[entrants, seasons] = np.take_along_axis(places[entrants, seasons], order, axis=0)
        return decided


@dataclass(frozen=True)
class KnockoutInputs:
    """What a batch has settled by the time that its knockouts begin."""

    season: Season
    standings: Standings
    matches: Mapping[Fixture, BatchMatch]
    advances: tuple[Advance, ...]
    rating_samples: RatingSamples
    streams: RandomStreams

    def starts_as(self, other: "KnockoutInputs", stage: KnockoutStage) -> bool:
        """Return whether the stage follows the very same table, and knows the same ties."""
        is_same_table = self.standings.places is other.standings.places
        return is_same_table and self.season.ties_of(stage.name) == other.season.ties_of(stage.name)


def play_knockout(
    stage: KnockoutStage, inputs: KnockoutInputs, progress: Progress, reuse: PlayedKnockout | None
) -> PlayedKnockout | None:
    """Return None if the table is too small for the stage.

    `reuse` is this stage with the same ratings and random numbers. It never affects the result:
    a tie is played again only in the seasons where its line-up has changed.
    """
    season, index = inputs.season, inputs.season.team_index
    filler = SlotFiller(
        stage,
        season,
        inputs.standings,
        lambda purpose: np.random.Generator(inputs.streams.source(stage.name, purpose)),
    )
    if not filler.has_every_place:
        return None
    states = season.ties_of(stage.name)
    known = {name: [index[team] for team in state.teams] for name, state in states.items()}
    is_played = filler.is_played | bool(states)
    played: dict[str, PlayedTie] = {}
    is_as_before = reuse is not None and inputs.starts_as(reuse.inputs, stage)
    for ties in stage.ties_by_round:
        progress(len(played) / len(stage.ties))
        # The filler must see a known pairing, which can move other teams in later rounds.
        if reuse and is_as_before and not any(tie.name in known for tie in ties):
            pairings = [reuse.ties[tie.name].sides for tie in ties]
        else:
            pairings = filler.sides_of(ties, known)
        for tie, sides in zip(ties, pairings, strict=True):
            state, earlier = states.get(tie.name), reuse.ties[tie.name] if reuse else None
            sampler = _sampler(stage, tie, state, inputs)
            line_up = _line_up(sampler, sides, filler)
            second_won = _second_side_wins(sampler, line_up, is_played, earlier, reuse)
            outcome = swapped(line_up.sides, second_won)
            pinned = [each.team for each in inputs.advances if each.round == tie.round]
            for team in [state.winner] if state and state.winner else pinned:
                outcome = swapped(outcome, outcome[1] == index[team])
            played[tie.name] = PlayedTie(sides, outcome, sampler, line_up, second_won)
            filler.outcomes[tie.name] = outcome
            if earlier and is_as_before:
                is_as_before = np.array_equal(outcome, earlier.outcome)
    finalists = filler.outcomes[stage.final.name]
    if stage.gap:
        walkover = filler.walkover
        finalists = walkover ^ (walkover ^ finalists) * is_played.view(np.uint8)
    entrants = _entrants(stage, filler, played, is_played) if stage.decides_places else None
    counted = _unchanged_counts(played, is_played, reuse) if reuse else {}
    return PlayedKnockout(
        stage, played, is_played, finalists, entrants, len(index), counted, inputs
    )


def _unchanged_counts(
    played: Mapping[str, PlayedTie], is_played: Flags, earlier: PlayedKnockout
) -> dict[str, IntArray]:
    if not np.array_equal(is_played, earlier.is_played):
        return {}
    return {
        name: counts
        for (name, was), counts in zip(earlier.ties.items(), earlier.counts, strict=True)
        if np.array_equal(was.sides, played[name].sides)
        and np.array_equal(was.outcome, played[name].outcome)
    }


def _sampler(
    stage: KnockoutStage, tie: Tie, state: TieState | None, inputs: KnockoutInputs
) -> TieSampler:
    teams, rules = inputs.season.teams, inputs.standings.final.rules
    listed = [inputs.matches[fixture] for fixture in state.fixtures] if state else []
    hosts = tuple(teams.index(host) for host in rules.hosts_of(tie) if host in teams)
    return TieSampler(stage.name, tie, listed, hosts, inputs.rating_samples, inputs.streams)


def _line_up(sampler: TieSampler, sides: Teams, filler: SlotFiller) -> LineUp:
    tie = sampler.tie
    if sampler.listed:
        first = sampler.listed[0]
        sides = swapped(sides, (sides[0] == first.home) == (tie.series == "two_legs"))
    else:
        sides = filler.host_first(tie, sides)
    return LineUp(season_numbers(filler.size), sides, filler.leads(tie, sides))


def _second_side_wins(
    sampler: TieSampler,
    line_up: LineUp,
    is_played: Flags,
    earlier: PlayedTie | None,
    reuse: PlayedKnockout | None,
) -> Flags:
    second_won, to_play = np.zeros(len(is_played), np.bool_), is_played
    if reuse and earlier and earlier.sampler.listed == sampler.listed:
        second_won = earlier.second_side_won.copy()
        to_play = is_played & (line_up.differs_from(earlier.line_up) | ~reuse.is_played)
    if to_play.all():
        return sampler.second_side_wins(line_up)
    seasons = np.flatnonzero(to_play)
    second_won[seasons] = sampler.second_side_wins(line_up.part(seasons))
    return second_won


def _entrants(
    stage: KnockoutStage, filler: SlotFiller, played: Mapping[str, PlayedTie], is_played: Flags
) -> Teams:
    """List the teams whose places are at stake. A real pairing may differ from the table's."""
    teams = {Place(place): filler.team_in(Place(place)) for place in sorted(stage.entry_places)}
    for tie in stage.ties:
        for slot, side in zip(tie.sides, played[tie.name].sides, strict=True):
            if isinstance(slot, Place):
                teams[slot] = side
    entrants = np.stack(list(teams.values()))
    seasons = np.flatnonzero(is_played)
    order = np.argsort(~filler.seed_of(entrants).take(seasons, axis=1), axis=0, kind="stable")
    return np.take_along_axis(entrants.take(seasons, axis=1), order, axis=0)
