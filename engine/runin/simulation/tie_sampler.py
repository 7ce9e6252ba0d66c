"""Play one tie in many seasons at once: its matches, extra time and shoot-out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from runin.arrays import IntArray
from runin.competition.match import Match
from runin.competition.stages import Settler, Tie
from runin.competition.tie_results import winner_over
from runin.model.in_play import EXTRA_TIME_SHARE
from runin.simulation.goal_sampler import sample_goals
from runin.simulation.random_streams import RandomStreams
from runin.simulation.rating_samples import MAX_RATE, RatingSamples
from runin.standings.batch_match import BatchMatch
from runin.standings.slot_filler import Teams

Flags = NDArray[np.bool_]


@dataclass
class SampledLeg:
    """One match of a tie, in the seasons that play it. Pairs of rows are (home, away)."""

    tie: Tie
    number: int  # From 0.
    seasons: IntArray
    teams: Teams
    goals: IntArray  # With any extra time.
    extra_time: Flags
    shoot_out: IntArray  # 1 if the home side won one, -1 if it lost one, and otherwise 0.


@dataclass(frozen=True)
class LineUp:
    """All that a tie takes from earlier stages, in some of a batch's seasons."""

    seasons: IntArray
    sides: Teams  # (2, seasons), with the side that has home advantage first.
    leads: Mapping[Settler, IntArray]  # 1 or -1 where the table favours the first or second side.

    def part(self, chosen: IntArray) -> "LineUp":
        leads = {settler: lead.take(chosen) for settler, lead in self.leads.items()}
        return LineUp(self.seasons.take(chosen), self.sides.take(chosen, axis=1), leads)

    def differs_from(self, other: "LineUp") -> Flags:
        differs: Flags = (self.sides[0] != other.sides[0]) | (self.sides[1] != other.sides[1])
        for settler, lead in self.leads.items():
            differs |= lead != other.leads[settler]
        return differs


@dataclass(frozen=True)
class TieSampler:
    """Plays one tie. Each season has its own random numbers, so any can be replayed alone."""

    stage_name: str
    tie: Tie
    listed: Sequence[BatchMatch]  # Its matches on the fixture list, played or sampled there.
    hosts: tuple[int, ...]
    rating_samples: RatingSamples
    streams: RandomStreams

    def second_side_wins(self, line_up: LineUp, log: list[SampledLeg] | None = None) -> Flags:
        """Play the tie. Each match is added to `log`, if there is one."""
        lost: Flags
        if self.tie.series == "best_of_three":
            lost, lost_again = self._decide(line_up, [0], log), self._decide(line_up, [1], log)
            shared = np.flatnonzero(lost != lost_again)
            lost[shared] = self._decide(line_up.part(shared), [2], log)
            return lost
        if self.tie.series == "replay":
            own, other = self._leg(line_up, 0, log)
            lost = np.asarray(own < other, np.bool_)
            drawn = np.flatnonzero(own == other)
            lost[drawn] = self._decide(line_up.part(drawn), [1], log)
            return lost
        return self._decide(line_up, [0, 1] if self.tie.series == "two_legs" else [0], log)

    def _decide(self, line_up: LineUp, legs: list[int], log: list[SampledLeg] | None) -> Flags:
        """Play these legs for an aggregate, and then the settlers where that is level."""
        goals = [self._leg(line_up, number, log) for number in legs]
        last = legs[-1]
        real = self.listed[last] if last < len(self.listed) else None
        is_over = real and real.match.played and len(legs) == 1
        if real and is_over and (winner := winner_over([real.match], self.tie, {})):
            team = real.home if winner == real.match.home else real.away
            second_won: Flags = line_up.sides[1] == team
            return second_won
        total = reduce(np.add, goals)
        lead = total[0] - total[1]
        away_lead = goals[0][0] - goals[-1][1] if len(legs) == 2 else None
        is_away = self._is_away(last)
        settlers = self.tie.if_level
        if real and _includes_extra_time(real.match) and "extra_time" in settlers:
            settlers = settlers[settlers.index("extra_time") + 1 :]
            if log is not None:
                log[-1].extra_time[:] = True
        # A shoot-out is a coin toss, and settles whatever the listed steps leave level.
        for settler in (*settlers, "penalties"):
            level = np.flatnonzero(lead == 0)
            if not len(level):
                break
            if settler == "extra_time":
                extra = self._sample(line_up.part(level), last, settler, log)
                lead[level] = extra[0] - extra[1]
                if away_lead is not None:
                    away_lead[level] -= extra[1]
                if log is not None:
                    log[-1].goals[:, level] += extra[::-1] if is_away else extra
                    log[-1].extra_time[level] = True
            elif settler == "away_goals" and away_lead is not None:
                lead[level] = away_lead[level]
            elif settler in line_up.leads:
                lead[level] = line_up.leads[settler][level]
            elif settler == "penalties":
                toss = self._numbers(line_up.seasons.take(level), last, settler) & 2
                lead[level] = toss.astype(np.int16) - 1
                if log is not None:
                    log[-1].shoot_out[level] = lead[level] * (-1 if is_away else 1)
        lost: Flags = lead < 0
        return lost

    def _is_away(self, number: int) -> bool:
        """Return whether the first side is the visitor in this leg."""
        return (number + (self.tie.series == "two_legs")) % 2 == 1

    def _leg(self, line_up: LineUp, number: int, log: list[SampledLeg] | None) -> IntArray:
        """Return the (2, seasons) goals in one match, with the line-up's first side first."""
        seasons, count = line_up.seasons, len(line_up.seasons)
        if number >= len(self.listed):
            goals = self._sample(line_up, number, "match", log)
        else:
            listed = self.listed[number]
            score = listed.match.score
            own = listed.goals_in(seasons) if score is None else np.array(score)[:, None]
            goals = np.where(line_up.sides[0] == listed.home, own, own[::-1]).astype(np.int16)
        if log is not None:
            order = slice(None, None, -1 if self._is_away(number) else 1)
            blank = np.zeros(count, np.bool_), np.zeros(count, np.int8)
            teams = line_up.sides[order]
            log.append(SampledLeg(self.tie, number, seasons, teams, goals[order].copy(), *blank))
        return goals

    def _sample(
        self, line_up: LineUp, number: int, part: str, log: list[SampledLeg] | None
    ) -> IntArray:
        order = slice(None, None, -1 if self._is_away(number) else 1)
        pairings = self.rating_samples.pairing_rates(self.tie.venue == "neutral", self.hosts)
        rates = pairings.in_seasons(line_up.sides[order], line_up.seasons)
        fit, sides = self.rating_samples.fit, line_up.sides[order]
        if fit.dated_nudges:
            attack, defence = np.exp(fit.dated_nudges.in_round(fit.teams, self.tie.round, number))
            np.minimum(rates * attack[sides] * defence[sides[::-1]], MAX_RATE, out=rates)
        if part == "extra_time":
            rates *= EXTRA_TIME_SHARE
        numbers = self._numbers(line_up.seasons, number, part)
        outcome_only = log is None and self.tie.series != "two_legs"
        goals = sample_goals(rates, fit.rho, numbers, outcome_only=outcome_only)
        return goals[order].astype(np.int16)

    def _numbers(self, seasons: IntArray, number: int, part: str) -> NDArray[np.uint64]:
        return self.streams.numbers_at(seasons, self.stage_name, self.tie.name, f"{part} {number}")


def _includes_extra_time(match: Match) -> bool:
    """Return whether a listed match's goals, known or sampled, run to the end of extra time."""
    return match.extra_time or bool(match.in_play and match.in_play.in_extra_time)
