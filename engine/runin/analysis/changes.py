"""Compares a forecast with an earlier one, and shares each change among its causes.

The earlier forecast is turned into the later a step at a time, on the same random numbers: each
result and deduction in order, and last the ratings. A cause is credited with what its
steps moved, so the parts add up to the whole.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import sqrt
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs

from runin.analysis.chance import CERTAIN, Chance, proved_or_sampled
from runin.analysis.clinching.proofs import Proofs, proofs_of
from runin.analysis.zone_targets import reach_chances
from runin.arrays import FloatArray
from runin.competition.amendments import MatchResult, result_of, with_match_result
from runin.competition.cutoff import Cutoff
from runin.competition.match import Fixture, Match
from runin.competition.match_pairing import carried_result, pair_matches
from runin.competition.rules import Rules, Zone
from runin.competition.season import Season
from runin.progress import THREADS, Progress, no_progress, part_of
from runin.simulation.forecast import Forecast
from runin.simulation.plan import plan_for
from runin.simulation.play_batch import play_batch
from runin.simulation.random_streams import RandomStreams
from runin.simulation.run import simulate
from runin.simulation.setup import Setup
from runin.simulation.simulated_seasons import SimulatedSeasons
from runin.standings.bracket import with_ties_settled
from runin.standings.season_at_cutoff import season_at
from runin.work_sharing import share_out

Cause = Literal[
    "own_results", "rivals_results", "ratings",
    "corrections", "deductions", "draw", "fixtures", "live_scores", "what_ifs",
]  # fmt: skip
USUAL_CAUSES: tuple[Cause, ...] = ("own_results", "rivals_results", "ratings")

_SMALLEST_MOVE = 0.005
_CLEAR_MOVE = 3.5  # Standard errors: a league's teams and zones make about a hundred tests.
_MOST_RESULTS = 3
_CACHE_SIZE = 40
# Every step plays the seasons again, so a long list of steps plays fewer of them.
_SEASONS_IN_ALL_STEPS, _FEWEST_SEASONS = 3_000_000, 20_000
_STEPS_IN_A_TASK = 24


class Earlier(NamedTuple):
    """The forecast to compare with."""

    setup: Setup
    phrase: str  # Follows "since": "1 January 2024", "round 18". Empty if there is no earlier.


@dataclass(frozen=True)
class Change:
    """A move in one team's chance of one zone that is too big to be sampling noise."""

    team: str
    zone: Zone
    was: Chance
    now: Chance
    noise: float  # A part that is smaller than this may be sampling noise.
    parts: Mapping[Cause, float] = field(default_factory=dict)  # They add up to `difference`.
    results: Sequence[tuple[Match, float]] = ()  # Those that mattered most, and what each moved.

    @property
    def difference(self) -> float:
        return self.now.value - self.was.value


@dataclass(frozen=True, eq=False)
class Changes:
    since: str  # As `Earlier.phrase`.
    season: Season  # Of the later forecast.
    moves: Sequence[Change] = ()  # The most newsworthy first.

    def by_team(self) -> list[Change]:
        """Return each team's most newsworthy move, the biggest first."""
        first: dict[str, Change] = {}
        for move in self.moves:
            first.setdefault(move.team, move)
        return list(first.values())


class _Step(NamedTuple):
    cause: Cause | Match  # A new result, or anything else.
    setup: Setup


_cache: dict[object, Changes] = {}


def noise_between(was: float, now: float, runs_then: int, runs_now: int) -> float:
    """Return the difference that two sampled chances must exceed to count as a change."""
    mean = (was + now) / 2
    error = sqrt(mean * (1 - mean) * (1 / runs_then + 1 / runs_now))
    return max(_CLEAR_MOVE * error, _SMALLEST_MOVE)


def changes_since(
    earlier: Earlier,
    season: Season,
    forecast: Forecast,
    proofs: Proofs | None,
    progress: Progress = no_progress,
    preview: Callable[[Changes], None] | None = None,
    with_parts: bool = True,
) -> Changes:
    """Find what has moved and why. `season` is the source's, with every real result.

    `preview` is given the moves without their parts, which take most of the time.
    """
    key = earlier, season, forecast.setup, proofs is None
    if (changes := _cache.get((key, True)) or _cache.get((key, with_parts))) is None:
        changes = _compare(earlier, season, forecast, proofs, progress, preview, with_parts)
        if len(_cache) >= _CACHE_SIZE:
            _cache.clear()
        _cache[key, with_parts] = changes
    return changes


def _compare(
    earlier: Earlier,
    season: Season,
    forecast: Forecast,
    proofs: Proofs | None,
    progress: Progress,
    preview: Callable[[Changes], None] | None,
    with_parts: bool,
) -> Changes:
    changes = Changes(earlier.phrase, forecast.season)
    if earlier.setup == forecast.setup:
        return changes
    before = simulate(earlier.setup, part_of(progress, 0, 4))
    then_proofs = proofs and proofs_of(before, lambda _: progress(0.25))
    changes = replace(changes, moves=_moves(before, then_proofs, forecast, proofs))
    if not (changes.moves and with_parts):
        return changes
    if preview:
        preview(changes)
    steps = list(_steps(earlier.setup, forecast.setup, season))
    size = min(max(_SEASONS_IN_ALL_STEPS // (len(steps) or 1), _FEWEST_SEASONS), before.sample.size)
    effects = _effects(before, steps, forecast, size, lambda share: progress(0.25 + 0.75 * share))
    causes: list[Cause | Match] = [*(step.cause for step in steps), "ratings"]
    moves = [
        _explained(
            replace(move, noise=noise_between(move.was.value, move.now.value, size, size)),
            causes,
            effects[:, forecast.teams.index(move.team), forecast.zones.index(move.zone)].tolist(),
        )
        for move in changes.moves
    ]
    return replace(changes, moves=moves)


def _moves(
    before: Forecast, then_proofs: Proofs | None, after: Forecast, proofs: Proofs | None
) -> list[Change]:
    def chance(forecast: Forecast, proofs: Proofs | None, team: int, zone: Zone) -> Chance:
        sampled = float(forecast.zone_chances[team, forecast.zones.index(zone)])
        return proved_or_sampled(proofs.certain(team, zone) if proofs else None, sampled)

    found = []
    for zone in after.zones:
        beyond = reach_chances(after, zone) - reach_chances(before, zone)
        for team, name in enumerate(after.teams):
            was, now = chance(before, then_proofs, team, zone), chance(after, proofs, team, zone)
            noise = noise_between(was.value, now.value, before.runs, after.runs)
            move = Change(name, zone, was, now, noise)
            if abs(move.difference) > noise or now == CERTAIN != was:
                # Leaving the play-off places by climbing above them is not the team's story.
                news = min(abs(move.difference), beyond[team] * np.sign(move.difference))
                found.append((news, move))
    return [move for _, move in sorted(found, key=lambda each: -each[0])]


def _steps(then: Setup, now: Setup, source: Season) -> Iterator[_Step]:
    """Yield the setups that lead from `then` to `now`, but for the ratings, and what each adds."""
    if then.scenario.without_live_scores != (supposed := now.scenario.without_live_scores):
        then = structs.replace(then, scenario=supposed)
        yield _Step("what_ifs", then)
    last = then.season
    for cause, season in _seasons(then.season, now.season, source, now.rules):
        day = cause.date if isinstance(cause, Match) else None
        due = (each for each in now.season.deductions if day and each.date and each.date <= day)
        if made := [each for each in due if each not in last.deductions]:
            last = structs.replace(last, deductions=(*last.deductions, *made))
            yield _Step("deductions", structs.replace(then, season=last))
        season = structs.replace(season, deductions=last.deductions)
        if (undrawn := _before_draw(season, last, now.rules)) is not None:
            yield _Step(cause, structs.replace(then, season=undrawn))
            cause = "draw"
        if season != last:
            yield _Step(cause, structs.replace(then, season=season))
        last = season
    if now.season.deductions != last.deductions:
        yield _Step("deductions", structs.replace(then, season=now.season))
    if then.scenario.edits != now.scenario.edits:
        yield _Step("live_scores", structs.replace(then, season=now.season, scenario=now.scenario))


def _seasons(
    then: Season, now: Season, source: Season, rules: Rules
) -> Iterator[tuple[Cause | Match, Season]]:
    """Yield the season on the later fixture list, and again after each correction or new result."""
    pairing, results = pair_matches(then.results, now.results), now.results
    had = {
        pairing[match.fixture]: carried_result(
            result_of(match), match.fixture, pairing[match.fixture]
        )
        for match in then.results
        if match.fixture in pairing
    }
    known = max((n for n, match in enumerate(results, 1) if match.fixture in had), default=0)
    # A correction, or a result that was reported late, lies among the results that were known.
    behind: dict[Fixture, MatchResult] = {
        match.fixture: had.get(match.fixture, MatchResult())
        for match in results[:known]
        if had.get(match.fixture) != result_of(match)
    }

    # An award that has now been made is a correction, whichever result came next.
    if made := {match.fixture for match in results if match.awarded_on}:
        undated = (
            structs.replace(m, awarded_on=None) if m.fixture in made else m for m in source.matches
        )
        source = structs.replace(source, matches=tuple(undated))

    # A fixture that no list had keeps its guessed venue until its result comes.
    paired = pair_matches(then.matches, now.matches)
    guessed = {paired.get(m.fixture) for m in then.remaining if m.generated and not m.knockout}

    def season_after(count: int) -> Season:
        unlisted = guessed.intersection(match.fixture for match in results[count:])
        matches = (
            with_match_result(match, behind[match.fixture]) if match.fixture in behind else match
            for match in source.matches
            if match.fixture not in unlisted
        )
        whole = structs.replace(source, matches=tuple(matches)) if behind or unlisted else source
        missing = sum(result.score is None for result in behind.values())
        return season_at(whole, rules, Cutoff(played=count - missing))

    is_live = any(match.in_play for match in (*then.matches, *now.matches))
    other: Cause = "live_scores" if is_live else "fixtures"
    yield other if len(had) == len(then.results) else "corrections", season_after(known)
    for number, match in enumerate(results, 1):
        if behind.pop(match.fixture, None) is not None or number > known:
            yield "corrections" if match.fixture in had else match, season_after(max(number, known))
    yield other, now


def _before_draw(season: Season, last: Season, rules: Rules) -> Season | None:
    """Return the season without the ties that a draw has just made, or None if there are none."""
    known = {(tie.stage, tie.name) for tie in last.ties}
    kept = [
        tie
        for tie in season.ties
        if (tie.stage, tie.name) in known or not rules.tie(tie.stage, tie.name).is_drawn
    ]
    hidden = {fixture for tie in season.ties if tie not in kept for fixture in tie.fixtures}
    if not hidden or any(match.fixture in hidden for match in season.results):
        return None
    return with_ties_settled(structs.replace(season, ties=tuple(kept)), rules)


def _effects(
    before: Forecast, steps: Sequence[_Step], after: Forecast, size: int, progress: Progress
) -> FloatArray:
    """Return what each step moves, and then the ratings, as (steps + 1, teams, zones)."""
    # A change of what-ifs comes first, and the ratings are then held as it leaves them.
    rated_as = steps[0].setup if steps and steps[0].cause == "what_ifs" else before.setup
    pairs = [(before.setup, before.setup), *((step.setup, rated_as) for step in steps)]
    tasks = [pairs[n : n + _STEPS_IN_A_TASK] for n in range(0, len(pairs), _STEPS_IN_A_TASK)]
    work = partial(_zone_shares, after.zones, before.sample.streams, size)
    if len(tasks) == 1:
        shares = work(pairs, progress, before.sample)
    else:
        shares = [each for some in share_out(work, tasks, progress) for each in some]
    effects = np.diff(shares, axis=0)
    rest = after.zone_chances - before.zone_chances - effects.sum(axis=0)
    return np.concatenate([effects, rest[None]])


def _zone_shares(
    zones: Sequence[Zone],
    streams: RandomStreams,
    size: int,
    setups: Sequence[tuple[Setup, Setup]],
    progress: Progress,
    batch: SimulatedSeasons | None = None,
) -> list[FloatArray]:
    """Play each setup with the ratings of its partner, and return its chances as (teams, zones)."""
    shares = []
    for number, pair in enumerate(setups):
        report = part_of(progress, number, len(setups))
        report(0)
        batch = play_batch(
            plan_for(*pair), streams, size, progress=report, threads=THREADS, reuse=batch
        )
        counts = [list(map(np.count_nonzero, batch.in_zone(zone))) for zone in zones]
        shares.append(np.transpose(counts) / size)
    return shares


def _explained(move: Change, causes: Sequence[Cause | Match], effects: Sequence[float]) -> Change:
    parts, results = dict.fromkeys(USUAL_CAUSES, 0.0), []
    for cause, effect in zip(causes, effects, strict=True):
        if isinstance(cause, Match):
            results.append((cause, effect))
            cause = "own_results" if move.team in cause.pair else "rivals_results"
        if effect:
            parts[cause] = parts.get(cause, 0.0) + effect
    clear = (each for each in results if abs(each[1]) > move.noise)
    biggest = sorted(clear, key=lambda each: -abs(each[1]))[:_MOST_RESULTS]
    biggest.sort(key=lambda each: each[1] * move.difference < 0)  # Any that resisted go last.
    return replace(move, parts=parts, results=biggest)
