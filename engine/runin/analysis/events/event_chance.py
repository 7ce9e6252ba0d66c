"""Counts the simulated seasons that answer a question, and proves the answer where it can."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from runin.analysis.chance import Chance, proved_or_sampled
from runin.analysis.events.conditions import Condition, Question, all_hold, verdict_of_all
from runin.analysis.events.sampling_error import ClusterCounts
from runin.progress import Progress, no_progress
from runin.simulation.forecast import Forecast
from runin.simulation.run import add_up_batches, batches
from runin.simulation.setup import Setup
from runin.simulation.simulated_seasons import SimulatedSeasons

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs


@dataclass(frozen=True)
class EventChance:
    question: Question
    runs: int
    seasons: int  # The runs that meet the given conditions.
    hits: int  # Those of them that meet the other conditions too.
    chance: Chance | None  # None if no run meets the given conditions.
    standard_error: float | None
    impossible: Condition | None = None  # The first condition that is proved never to hold.


def counted_batches(
    forecast: Forecast, progress: Progress = no_progress
) -> Iterator[SimulatedSeasons]:
    """Yield every batch that a forecast counted. It keeps the first, and the rest are replayed."""
    yield forecast.sample
    if forecast.sample.size < forecast.runs:
        yield from islice(batches(forecast.setup, progress, forecast.sample), 1, None)


def event_chance(
    question: Question,
    simulated: Forecast | Setup,
    prove: Callable[[], "Proofs"],
    progress: Progress = no_progress,
) -> EventChance:
    """Answer a question from every run. `prove` is called only if all seasons agree."""
    setup, first = (
        (simulated, None) if isinstance(simulated, Setup) else (simulated.setup, simulated.sample)
    )
    _, counts = add_up_batches(setup, partial(_counts_in, question), progress, first=first)
    runs = setup.runs
    hits, seasons = counts.hits, counts.seasons
    if 0 < hits < seasons:
        chance = Chance(hits / seasons)
        return EventChance(question, runs, seasons, hits, chance, counts.standard_error)
    proofs = prove()
    if not seasons:
        never = next((each for each in question.given if each.verdict(proofs) is False), None)
        return EventChance(question, runs, 0, 0, None, None, never)
    verdicts = {each: _verdict_given(each, question, proofs) for each in question.that}
    chance = proved_or_sampled(verdict_of_all([*verdicts.values()]), hits / seasons)
    never = next((each for each, verdict in verdicts.items() if verdict is False), None)
    return EventChance(question, runs, seasons, hits, chance, 0.0, never)


def _counts_in(question: Question, batch: SimulatedSeasons) -> ClusterCounts:
    given = all_hold(question.given, batch)
    return ClusterCounts.of(given & all_hold(question.that, batch), given, batch.rating_samples)


def _verdict_given(condition: Condition, question: Question, proofs: "Proofs") -> bool | None:
    if condition in question.given:
        return True
    opposite = replace(condition, negated=not condition.negated)
    if condition.subject.quantifier == "all" and opposite in question.given:
        return False
    return condition.verdict(proofs)
