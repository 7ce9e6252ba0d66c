"""Estimates how far each team goes in a knockout, and whom it meets on the way."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runin.analysis.chance import Chance, proved_or_sampled
from runin.analysis.favourites import CROWD, STANDARD_ERRORS
from runin.competition.rules import NO_PLACES, Zone
from runin.competition.stages import KnockoutStage
from runin.errors import InputError
from runin.simulation.forecast import Forecast
from runin.simulation.forecast_counts import reaching_counts

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

_FEWEST_MEETINGS = 30  # Two teams must meet in this many seasons for a chance to be given.


@dataclass(frozen=True)
class RoundsRow:
    """One team's chance of each round. A team with a bye past a round has reached it."""

    index: int  # In `Forecast.teams`.
    team: str
    reaches: dict[str, Chance]  # By round, from the first to the final.
    wins: Chance


class Opponent(NamedTuple):
    team: str
    meets: Chance  # Out of all seasons.
    beats: Chance | None  # Of going through if the two meet. None if they meet too seldom.


class RouteStep(NamedTuple):
    """One round of a team's route."""

    round: str
    plays: Chance  # Of playing in this very round.
    opponents: list[Opponent]  # The likeliest first.
    has_likeliest: bool = True  # False if a draw leaves several opponents as likely as the first.


def played_knockouts(forecast: Forecast) -> list[KnockoutStage]:
    """List the knockouts that the forecast plays: all, unless the table is too small for one."""
    return [stage for stage in forecast.setup.rules.knockouts if stage.name in forecast.tie_counts]


def main_knockout(forecast: Forecast) -> KnockoutStage | None:
    """Return the knockout for the title, or else a league's first play-offs, if it is played."""
    stage = forecast.setup.rules.main_knockout
    return stage if stage and stage.name in forecast.tie_counts else None


def required_knockout(forecast: Forecast) -> KnockoutStage:
    if (stage := main_knockout(forecast)) is None:
        raise InputError("This competition has no knockout.")
    return stage


def featured_knockout(forecast: Forecast) -> KnockoutStage | None:
    """Return the knockout that a summary shows. A league's play-offs wait until they are paired."""
    stage = main_knockout(forecast)
    return stage if stage and (stage.decides_title or forecast.season.ties_of(stage.name)) else None


def rounds_rows(
    forecast: Forecast, stage: KnockoutStage, proofs: "Proofs | None" = None
) -> list[RoundsRow]:
    """Return a row for each team, the likeliest winner first and the earliest to go out last."""
    counts, steps = forecast.tie_counts[stage.name], range(len(stage.rounds) + 1)
    chances = np.array([reaching_counts(stage, counts, step) for step in steps]) / forecast.runs
    rows = []
    for team in np.lexsort(-chances).tolist():
        *reaches, wins = (
            proved_or_sampled(_surely_reaches(proofs, team, stage, step), chance)
            for step, chance in enumerate(chances[:, team].tolist())
        )
        by_round = dict(zip(stage.rounds, reaches, strict=True))
        rows.append(RoundsRow(team, forecast.teams[team], by_round, wins))
    return rows


def round_bounds(proofs: "Proofs", team: int, stage: KnockoutStage) -> tuple[int, int]:
    """Return the proved limits of the team's `PlayedKnockout.furthest_round`."""
    steps = range(len(stage.rounds) + 1)
    verdicts = [_surely_reaches(proofs, team, stage, step) for step in steps]
    least = max((step for step in steps if verdicts[step]), default=-1)
    return least, max((step for step in steps if verdicts[step] is not False), default=-1)


def _surely_reaches(
    proofs: "Proofs | None", team: int, stage: KnockoutStage, step: int
) -> bool | None:
    if proofs is None:
        return None
    if stage == proofs.rules.title_knockout:
        return proofs.certain(team, Zone(stage.name, NO_PLACES, round=step))
    if step == len(stage.rounds):
        return proofs.wins(team, stage, stage.final.name)
    verdicts = [proofs.plays_in(team, stage, name) for name in stage.rounds[step:]]
    return True if True in verdicts else None if None in verdicts else False


def likely_route(
    forecast: Forecast, stage: KnockoutStage, team: int, proofs: "Proofs | None" = None
) -> list[RouteStep]:
    """List the team's opponents in each round that it plays in some simulated season."""
    played, size = forecast.sample.knockouts[stage.name], forecast.sample.size
    name, states = forecast.teams[team], forecast.season.ties_of(stage.name)
    route = []
    for round_name in stage.rounds:
        ties = [tie for tie in stage.ties_from(0) if tie.round == round_name]
        won, lost = np.zeros((2, len(forecast.teams)), np.intp)
        for tie in ties:
            winner, loser = played.ties[tie.name].outcome
            won += np.bincount(loser[(winner == team) & played.is_played], minlength=len(won))
            lost += np.bincount(winner[(loser == team) & played.is_played], minlength=len(won))
        met = won + lost
        own = (states[tie.name] for tie in ties if tie.name in states)
        state = next((each for each in own if name in each.teams), None)
        has_won = state.winner == name if state and state.winner else None
        opponents = [
            Opponent(
                forecast.teams[rival],
                proved_or_sampled(True if state else None, float(met[rival] / size)),
                proved_or_sampled(has_won, float(won[rival] / met[rival]))
                if state or met[rival] >= _FEWEST_MEETINGS
                else None,
            )
            for rival in np.argsort(-met, kind="stable")[: np.count_nonzero(met)]
        ]
        if opponents:
            is_sure = proofs.plays_in(team, stage, round_name) if proofs else None
            plays = proved_or_sampled(True if state else is_sure, float(met.sum() / size))
            noise = STANDARD_ERRORS * np.sqrt(met.max() + met)
            alike = np.count_nonzero((met > 0) & (met.max() - met < noise))
            is_open = alike >= CROWD and any(tie.is_drawn for tie in ties)
            route.append(RouteStep(round_name, plays, opponents, not is_open))
    return route
