"""What hangs on each match of the next round, for the league and for one team."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from runin.analysis.chance import Chance
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.conditional_chances import open_matches
from runin.analysis.importance import (
    MatchImportance,
    big_games,
    important_games,
    secured_after,
    with_proofs,
)
from runin.analysis.match_preview import fixture_chances
from runin.analysis.next_round import Order, Round, next_round
from runin.analysis.zone_targets import proved_chances, reach_chance, reached, usual_zone
from runin.competition.match import OUTCOMES, Fixture, Match, Outcome
from runin.competition.rules import Zone
from runin.competition.scenario import Edit, edited
from runin.progress import THREADS, Progress, no_progress, part_of
from runin.simulation.forecast import Forecast
from runin.simulation.plan import plan_for
from runin.simulation.play_batch import play_batch
from runin.simulation.simulated_seasons import SimulatedSeasons

_LEAST_SWING = 0.002  # A smaller swing hardly matters, even where it stands out from the noise.


class RoundMatch(NamedTuple):
    match: Match  # With the what-ifs applied, so it may have a score or be in play.
    chances: tuple[float, ...]  # Of a home win, a draw and an away win. Empty if it has a score.
    stake: MatchImportance | None  # The most that hangs on it for either side, if anything does.
    pinned: Outcome | None = None  # An outcome that is pinned without a score.
    is_supposed: bool = False  # Its score or outcome is a what-if.

    @property
    def weight(self) -> float:
        return self.stake.weight if self.stake else 0


@dataclass(frozen=True, eq=False)
class RoundPreview:
    forecast: Forecast
    order: Order
    matches: tuple[RoundMatch, ...]  # In playing order. Empty if nothing is left to play.

    @property
    def open(self) -> list[RoundMatch]:
        """The matches that are neither played nor pinned."""
        return [each for each in self.matches if each.chances and not each.pinned]

    @property
    def stakes(self) -> list[MatchImportance]:
        """The stakes, the weightiest first."""
        ranked = sorted(self.matches, key=lambda each: -each.weight)
        return [each.stake for each in ranked if each.stake]

    @property
    def biggest(self) -> MatchImportance | None:
        return next(iter(self.stakes), None)


@dataclass(frozen=True, eq=False)
class CheeringGuide:
    """The round as one team's supporters see it."""

    preview: RoundPreview
    team: str
    zone: Zone
    chance: Chance  # Of ending in the zone or beyond it.
    games: dict[Fixture, MatchImportance]  # The open matches that matter, the biggest first.
    proofs: Proofs | None = None


class Extreme(NamedTuple):
    """The best or the worst results for a team, in the matches of a round that matter to it."""

    results: dict[Fixture, Outcome]
    likelihood: float  # That all of them happen, taking the matches as independent.
    chance: Chance  # The team's chance once they have.


def round_of(forecast: Forecast) -> Round:
    """Return the forecast's next round. Pinning its results does not bring on the one after."""
    setup = forecast.setup
    moves = tuple(replace(edit, pin=None) for edit in setup.scenario.edits)
    calendar = edited(setup.season, replace(setup.scenario, edits=moves))
    return next_round(calendar, setup.rules, setup.as_of)


def round_preview(
    forecast: Forecast, proofs: Proofs | None = None, progress: Progress = no_progress
) -> RoundPreview:
    """Find the next round, with each match's chances and what hangs on it."""
    found, pins = round_of(forecast), forecast.sample.outcome_pins
    supposed = forecast.season.by_fixture()
    real = [match for match in found.matches if match.fixture in supposed]
    matches = [supposed[match.fixture] for match in real]
    undecided = [match for match in open_matches(forecast) if match in matches]
    games = important_games(forecast, progress, undecided) if undecided else []
    stakes = _that_matter(games, proofs, progress)
    chances = fixture_chances(forecast.fit, matches).tolist() if matches else []
    listed = (
        RoundMatch(
            match,
            () if match.played else tuple(own),
            stakes.get(match.fixture),
            pins.get(match.fixture),
            match.fixture in pins or match.score != was.score,
        )
        for match, was, own in zip(matches, real, chances, strict=True)
    )
    return RoundPreview(forecast, found.order, tuple(listed))


def cheering_guide(
    preview: RoundPreview,
    proofs: Proofs | None,
    team: int,
    zone: Zone | None = None,
    progress: Progress = no_progress,
) -> CheeringGuide:
    """Weigh the round for a team's chance of a zone, by default the one most in the balance."""
    forecast, matches = preview.forecast, [each.match for each in preview.open]
    zone = zone or usual_zone(forecast, team)
    games = big_games(forecast, team, zone, progress, matches) if matches else []
    chance = proved_chances(forecast, proofs, zone)[team]
    found = _that_matter(games, proofs, progress)
    return CheeringGuide(preview, forecast.teams[team], zone, chance, found, proofs)


def best_and_worst(
    guide: CheeringGuide, proofs: Proofs | None, progress: Progress = no_progress
) -> tuple[Extreme, ...]:
    """Return the team's best round and its worst, or neither if no result matters.

    Each is simulated with its results pinned, so its chance is the one that pinning them gives,
    except that a match in play goes on from its live score.
    """
    if not guide.games:
        return ()
    return tuple(
        _extreme(guide, proofs, is_best, part_of(progress, number, 2))
        for number, is_best in enumerate((True, False))
    )


def _extreme(
    guide: CheeringGuide, proofs: Proofs | None, is_best: bool, progress: Progress
) -> Extreme:
    forecast, zone = guide.preview.forecast, guide.zone
    team = forecast.teams.index(guide.team)
    results = _results_that_move_most(guide, team, sign=1 if is_best == zone.wanted else -1)
    sampled = float(reached(_played_with(forecast, results, progress), zone)[team].mean())
    chances = {each.match.fixture: each.chances for each in guide.preview.open}
    odds = {f: chances[f][OUTCOMES.index(outcome)] for f, outcome in results.items()}
    secured = None
    if proofs and sampled in (0, 1):
        needed = {guide.games[fixture].match: outcome for fixture, outcome in results.items()}
        secured = secured_after(proofs, needed, team, zone, progress)
        # Once the matter is settled, results that add nothing go, the least likely first.
        for match in sorted(needed, key=lambda m: odds[m.fixture]) if secured is not None else ():
            others = {each: outcome for each, outcome in needed.items() if each != match}
            if others and secured_after(proofs, others, team, zone, progress) is secured:
                needed = others
        results = {match.fixture: outcome for match, outcome in needed.items()}
    likelihood = prod(odds[fixture] for fixture in results)
    return Extreme(results, likelihood, reach_chance(zone, secured, sampled))


def _results_that_move_most(guide: CheeringGuide, team: int, sign: int) -> dict[Fixture, Outcome]:
    """Choose results that raise the chance, or with a `sign` of -1 lower it, biggest match first.

    A result that helps alone may hurt with those already chosen, as by changing who meets whom.
    So it gives way to one that is clearly better in the seasons that have them all.
    """
    sample, results = guide.preview.forecast.sample, {}
    inside, seasons = reached(sample, guide.zone)[team], np.arange(sample.size)
    for fixture, game in guide.games.items():
        # A draw must stand out from the noise to be chosen over a win that is as good.
        alone = {
            n: (sign * chance.value - 2 * (game.errors[n] or 0) * (n == 1), n != 1, -n)
            for n, chance in enumerate(game.chances)
            if chance is not None
        }
        usual = max(alone, key=alone.__getitem__)
        home, away = sample.batch_matches[fixture].goals_in(seasons)
        ends = np.add(home <= away, home < away, dtype=np.intp)  # Indices of `OUTCOMES`.
        # Laplace's rule keeps a handful of seasons from looking certain.
        counts = np.bincount(ends, minlength=3) + 2
        shares = (np.bincount(ends, inside[seasons], minlength=3) + 1) / counts
        variances = shares * (1 - shares) / counts
        leads = sign * (shares - shares[usual]) - 3 * np.sqrt(variances + variances[usual])
        leads[usual] = 0
        chosen = max(alone, key=leads.__getitem__)
        results[fixture], seasons = OUTCOMES[chosen], seasons[ends == chosen]
    return results


def _played_with(
    forecast: Forecast, results: Mapping[Fixture, Outcome], progress: Progress
) -> SimulatedSeasons:
    """Play the forecast's first batch with these results. A match in play keeps its live score."""
    scenario, sample = forecast.setup.scenario, forecast.sample
    edits = {edit.fixture: edit for edit in scenario.edits}
    live = {match.fixture for match in forecast.season.remaining if match.under_way}
    for fixture, outcome in results.items():
        if fixture not in live:
            edits[fixture] = replace(edits.get(fixture, Edit(fixture)), pin=outcome)
    pinned = replace(scenario, edits=tuple(edits.values()))
    plan = plan_for(replace(forecast.setup, scenario=pinned))
    plan = dataclasses.replace(plan, outcome_pins={**plan.outcome_pins, **results})
    return play_batch(
        plan, sample.streams, sample.size, progress=progress, threads=THREADS, reuse=sample
    )


def _that_matter(
    games: Sequence[MatchImportance], proofs: Proofs | None, progress: Progress
) -> dict[Fixture, MatchImportance]:
    return {
        game.match.fixture: with_proofs(game, proofs, progress)
        for game in games
        if game.is_clear and game.swing.value >= _LEAST_SWING
    }
