"""Measures the importance of a match as how far its result would move a team's chance."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import hypot, isnan

import numpy as np
from msgspec import structs

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.conditional_chances import ConditionalChances, given_results, open_matches
from runin.analysis.zone_targets import prominence, reach_chance, reached, title_zone
from runin.arrays import FloatArray
from runin.competition.match import LEAST_SCORES, OUTCOMES, Match, Outcome
from runin.competition.rules import Zone
from runin.competition.tie_results import verdict_of
from runin.progress import Progress, no_progress
from runin.simulation.forecast import Forecast

_CLEAR_LEAD = 2  # Standard errors by which one result must beat another to be preferred.
_ROUNDING = 1e-5  # Weighted seasons are summed in single precision.


@dataclass(frozen=True)
class MatchImportance:
    """The effect of one match on one team's chance of ending in a zone or beyond it."""

    match: Match
    team: str
    zone: Zone
    chances: tuple[Chance | None, ...]  # After a home win, a draw, an away win; None if too rare.
    errors: tuple[float | None, ...]  # The standard errors of those chances.
    swing: Chance  # The highest of the chances minus the lowest.
    is_clear: bool  # False if noise could explain the swing: then it is not a finding.
    cheer_for: tuple[Outcome, ...]  # The best result, and any that cannot be told from it.
    weight: float  # The expected move of the chance, times the zone's prominence. 0 if not clear.


def big_games(
    forecast: Forecast,
    team: int,
    zone: Zone,
    progress: Progress = no_progress,
    matches: list[Match] | None = None,
) -> list[MatchImportance]:
    """Rank the open matches for one team: clear swings by size, then the rest in playing order."""
    matches = open_matches(forecast) if matches is None else matches
    event, chosen = reached(forecast.sample, zone)[[team]], np.zeros((len(matches), 1), int)
    found = given_results(forecast, matches, [event], chosen, progress)
    games = _weighed(matches, found, np.ones(1), lambda _, __: (forecast.teams[team], zone))
    return sorted(games, key=lambda game: -game.swing.value * game.is_clear)


def important_games(
    forecast: Forecast, progress: Progress = no_progress, matches: list[Match] | None = None
) -> list[MatchImportance]:
    """Rank the open matches by the greatest weight for either of their teams, in any zone.

    A match in the title knockout is judged by the title, since each one settles the next round.
    """
    zones = forecast.zones
    if not zones:
        return []
    matches = open_matches(forecast) if matches is None else matches
    index = forecast.season.team_index
    events = (reached(forecast.sample, zone) for zone in zones)
    rows = np.arange(len(zones) * len(index)).reshape(len(zones), -1).T  # (teams, zones)
    chosen = rows[[index[team] for match in matches for team in match.pair]]
    stage, title = forecast.setup.rules.title_knockout, title_zone(zones)
    ties = forecast.season.ties_of(stage.name).values() if stage and title else ()
    for_title = {fixture for tie in ties for fixture in tie.fixtures}
    if title:
        is_for_title = np.repeat([match.fixture in for_title for match in matches], 2).astype(bool)
        chosen[is_for_title] = chosen[is_for_title][:, [zones.index(title)]]
    found = given_results(forecast, matches, events, chosen.reshape(-1, 2 * len(zones)), progress)

    def target_of(match: Match, event: int) -> tuple[str, Zone]:
        zone = title if title and match.fixture in for_title else zones[event % len(zones)]
        return match.pair[event // len(zones)], zone

    worth = np.repeat([prominence(forecast, zone) for zone in zones], len(index))
    games = _weighed(matches, found, worth[chosen].reshape(-1, 2 * len(zones)), target_of)
    return sorted(games, key=lambda game: -game.weight)


def with_proofs(
    game: MatchImportance, proofs: Proofs | None, progress: Progress = no_progress
) -> MatchImportance:
    """Mark as proved the chance after each result that would settle the matter."""
    if proofs is None or not game.is_clear:
        return game
    team, chances = proofs.season.team_index[game.team], list(game.chances)
    for number, (outcome, chance) in enumerate(zip(OUTCOMES, game.chances, strict=True)):
        if chance is not None and min(chance.value, 1 - chance.value) < _ROUNDING:
            secured = secured_after(proofs, {game.match: outcome}, team, game.zone, progress)
            chances[number] = reach_chance(game.zone, secured, chance.value)
    swing = CERTAIN if {CERTAIN, IMPOSSIBLE} <= set(chances) else game.swing
    return replace(game, chances=tuple(chances), swing=swing)


def secured_after(
    proofs: Proofs, results: Mapping[Match, Outcome], team: int, zone: Zone, progress: Progress
) -> bool | None:
    """Return `Proofs.secured` as it would be after these results, in the table or a knockout."""
    for match, outcome in results.items():
        proofs = _after_tie_match(proofs, match, outcome) if match.knockout else proofs
    pins = {match.fixture: outcome for match, outcome in results.items() if not match.knockout}
    return proofs.secured_after(pins, team, zone, progress) if pins else proofs.secured(team, zone)


def _after_tie_match(proofs: Proofs, match: Match, outcome: Outcome) -> Proofs:
    """Give the match's tie its winner, if this outcome settles it whatever the score."""
    season, played = proofs.season, match.with_score(LEAST_SCORES[outcome])
    state = season.tie_of(match.fixture)
    assert state is not None
    tie = proofs.rules.tie(state.stage, state.name)
    matches = season.by_fixture() | {played.fixture: played}
    legs = [matches[fixture] for fixture in state.fixtures]
    winner = verdict_of(structs.replace(tie, if_level=()), legs, {}).winner
    # A side that survives the narrowest defeat might not survive a wider one.
    beaten = {"home": match.away, "away": match.home}.get(outcome)
    if state.winner or winner in (None, beaten):
        return proofs
    ties = (structs.replace(each, winner=winner) if each is state else each for each in season.ties)
    return replace(proofs, season=structs.replace(season, ties=tuple(ties)))


def _weighed(
    matches: list[Match],
    found: ConditionalChances,
    worth: FloatArray,
    target_of: Callable[[Match, int], tuple[str, Zone]],
) -> list[MatchImportance]:
    """Describe each match by whichever of its events has the most weight."""
    if not matches:
        return []
    swings = found.swing
    clear = found.beyond_noise(swings.size)
    weights = found.expected_move * worth
    chosen = np.arange(len(matches)), (weights + clear).argmax(axis=1)
    chances = found.chances[chosen]
    errors = np.sqrt(chances * (1 - chances) / found.seasons[chosen].clip(1))
    of_event = (each[chosen] for each in (swings, clear, weights * clear))
    figures = (each.tolist() for each in (chances, errors, *of_event))
    return [
        _importance(match, *target_of(match, event), *own)
        for match, event, *own in zip(matches, chosen[1].tolist(), *figures, strict=True)
    ]


def _importance(
    match: Match,
    team: str,
    zone: Zone,
    chances: list[float],
    errors: list[float],
    swing: float,
    is_clear: bool,
    weight: float,
) -> MatchImportance:
    cheer_for: tuple[Outcome, ...] = ()
    if is_clear:
        known = [each for each in zip(chances, errors, OUTCOMES, strict=True) if not isnan(each[0])]
        best, best_error, _ = (max if zone.wanted else min)(known)
        cheer_for = tuple(
            outcome
            for chance, error, outcome in known
            if abs(best - chance) <= _CLEAR_LEAD * hypot(error, best_error)
        )
    figures = tuple(None if isnan(chance) else Chance(chance) for chance in chances)
    margins = tuple(None if isnan(error) else error for error in errors)
    return MatchImportance(
        match, team, zone, figures, margins, Chance(swing), is_clear, cheer_for, weight
    )
