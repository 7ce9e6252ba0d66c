"""A knockout's bracket as data, from which every interface and file format draws its own."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runin.analysis.chance import CERTAIN, Chance
from runin.competition.match import Match, outcome_of
from runin.competition.rules import Rules
from runin.competition.season import Season, TieState
from runin.competition.slot_names import SlotNames
from runin.competition.slots import Entrant, LoserOf, Place, Slot, WinnerOf
from runin.competition.stages import KnockoutStage, Tie
from runin.simulation.forecast import Counts, Forecast
from runin.standings.bracket import own_feeders

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs


class Contender(NamedTuple):
    team: str
    chance: Chance


@dataclass(frozen=True)
class BracketSide:
    label: str  # In a few characters, such as "1A" or "W74".
    words: str  # In full, such as "Winner of Group A".
    contenders: list[Contender]  # The teams that fill it in some season, the likeliest first.

    @property
    def team(self) -> str | None:
        """The team on this side, if that is certain."""
        return next((each.team for each in self.contenders[:1] if each.chance == CERTAIN), None)


@dataclass(frozen=True)
class BracketTie:
    tie: Tie
    sides: tuple[BracketSide, BracketSide]
    winners: list[Contender]  # Each team's chance of winning the tie, the likeliest first.
    legs: list[Match]  # Real, pinned or still to play. Empty until both teams are known.
    winner: str | None
    is_pinned: bool  # A what-if has set one of its results, or who goes through.
    dates: list[dt.date]  # Of its matches, where the source gives them.
    feeders: list[str]  # The ties that send their winner or loser here. A coming draw has none.
    awaits_draw: bool

    @property
    def name(self) -> str:
        return self.tie.name

    @property
    def round(self) -> str:
        return self.tie.round


class KnownTie(NamedTuple):
    """A tie whose two teams are known. They are named as in its first match."""

    stage: str
    round: str
    teams: tuple[str, str]
    legs: list[Match]
    winner: str | None


def known_ties(season: Season, rules: Rules) -> list[KnownTie]:
    """List the ties of every knockout whose teams are known, in playing order."""
    matches, found = season.by_fixture(), []
    for stage in rules.knockouts:
        states = season.ties_of(stage.name)
        for tie in (tie for tie in stage.ties if tie.name in states):
            legs, winner = [matches[f] for f in states[tie.name].fixtures], states[tie.name].winner
            teams = legs[0].home, legs[0].away
            found.append(KnownTie(stage.name, tie.round, teams, legs, winner))
    return found


def bracket_ties(
    forecast: Forecast, stage: KnockoutStage, proofs: "Proofs | None" = None
) -> list[BracketTie]:
    """Describe each of the stage's ties, in playing order."""
    season, scenario = forecast.season, forecast.setup.scenario
    names, states = SlotNames.of(forecast.setup.rules, stage), season.ties_of(stage.name)
    matches = season.by_fixture()
    pinned = {edit.fixture for edit in scenario.edits if edit.pin}
    rows = []
    for tie, counts in zip(stage.ties, forecast.tie_counts[stage.name], strict=True):
        state = states.get(tie.name)
        known = state.teams if state else [_sure_team(s, stage, season, proofs) for s in tie.sides]
        one, other = (
            BracketSide(names.label(slot), names.words(slot), _contenders(forecast, own, team))
            for slot, own, team in zip(tie.sides, counts[:2], known, strict=True)
        )
        winner = state.winner if state else None
        legs = [matches[fixture] for fixture in state.fixtures] if state else []
        has_advance = scenario.pinned_winner(tie.round, [team for team in known if team])
        awaits_draw = not state and tie.is_drawn
        rows.append(
            BracketTie(
                tie,
                (one, other),
                _contenders(forecast, counts[2], winner),
                legs,
                winner,
                bool(has_advance) or any(match.fixture in pinned for match in legs),
                _dates(legs) or _dates(names.listed_for(tie, season.undrawn)),
                [] if awaits_draw else _feeders(stage, tie, states),
                awaits_draw,
            )
        )
    return rows


def goals_text(match: Match, dash: str = "–") -> str:
    """Write a score, or "W–L" for a walkover or any other award that the goals do not show."""
    if match.score and match.winner and match.winner != outcome_of(match.score):
        return dash.join({"home": "WL", "draw": "DD", "away": "LW", "neither": "LL"}[match.winner])
    return dash.join(map(str, match.score or ()))


def score_text(match: Match, dash: str = "–") -> str:
    """Write a result as in "2–1", "2–1 aet" or "1–1 aet, 4–2 pens". A fixture has no text."""
    if match.score is None:
        return ""
    text = goals_text(match, dash) + " aet" * match.extra_time
    if match.shoot_out:
        return f"{text}, {dash.join(map(str, match.shoot_out))} pens"
    winner = {"home": match.home, "away": match.away, None: ""}[match.shoot_out_winner]
    return f"{text}, {winner} on pens" if winner else text


def legs_text(legs: list[Match], first: str) -> str:
    """Write a tie's results, each with this team's goals first."""
    return "; ".join(score_text(match.with_first(first)) for match in legs if match.played)


def _contenders(forecast: Forecast, counts: Counts, sure: str | None) -> list[Contender]:
    if sure:
        return [Contender(sure, CERTAIN)]
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    chances = (counts / forecast.runs).tolist()
    return [Contender(forecast.teams[t], Chance(chances[t])) for t in order]


def _sure_team(
    slot: Slot, stage: KnockoutStage, season: Season, proofs: "Proofs | None"
) -> str | None:
    """Return the team that is certain to fill one slot of a tie whose pairing is still open."""
    match slot:
        case Entrant():
            return slot.team
        case WinnerOf() | LoserOf() if slot.tie not in season.might_be(stage.name):
            if (state := season.ties_of(stage.name).get(slot.tie)) and state.winner:
                return state.winner if isinstance(slot, WinnerOf) else state.loser
        case Place() if proofs and not stage.gap:
            if stage.skips_ineligible and {*proofs.rules.ineligible} & {*season.teams}:
                return None
            members = season.groups[slot.group].teams if season.groups else season.teams
            for team, best, worst in zip(season.teams, proofs.best, proofs.worst, strict=True):
                if best == worst == slot.place and team in members:
                    return team
    return None


def _feeders(stage: KnockoutStage, tie: Tie, states: dict[str, TieState]) -> list[str]:
    state = states.get(tie.name)
    feeders = own_feeders(stage, tie, state.teams, states) if state else stage.feeder_ties(tie)
    return [each.name for each in stage.ties if each.name in feeders]


def _dates(matches: list[Match]) -> list[dt.date]:
    return [match.date for match in matches if match.date]
