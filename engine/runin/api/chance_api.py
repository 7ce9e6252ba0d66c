"""`runin.chance`: the chance of any event, counted over every simulated season."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from msgspec.structs import replace

from runin.analysis.clinching.proofs import Proofs, proofs_of
from runin.analysis.events.condition_parser import parse_question
from runin.analysis.events.conditions import Question
from runin.analysis.events.event_chance import EventChance, event_chance
from runin.analysis.events.question_terms import QuestionTerms
from runin.api import checks
from runin.api.keyword_advice import advising
from runin.api.keywords import Options
from runin.api.request import Request, Source, request_for
from runin.api.result import Result
from runin.progress import Progress, no_progress
from runin.report.text.event_sentences import answer_sentence, count_sentence
from runin.simulation.forecast import Forecast
from runin.simulation.run import simulate
from runin.simulation.setup import Setup

if TYPE_CHECKING:
    import pandas as pd

Conditions = str | Sequence[str]


@dataclass(frozen=True, eq=False, repr=False)
class ChanceResult(Result):
    """The chance of an event. It and its error are None if no season meets the given conditions."""

    chance: float | None
    standard_error: float | None  # From sampling alone. It says nothing of the model's own error.
    seasons: int  # How many were counted: every run, or those that meet the given conditions.
    hits: int  # How many of those have the event.
    proved: bool  # The chance is 0 or 1 whatever the remaining results.
    sentence: str
    basis: str  # What the chance rests on, in words.
    _model_notes: Sequence[str]

    def plain_notes(self) -> list[str]:
        return self.request.forecast_notes(self._model_notes)

    def figures(self) -> dict[str, float | None]:
        """Return the numbers by name."""
        names = "chance", "standard_error", "seasons", "hits", "proved"
        return {name: getattr(self, name) for name in names}

    def _summary(self) -> "tuple[str, pd.DataFrame]":
        import pandas as pd

        return self.sentence, pd.DataFrame(self.figures(), index=[""])


def chance(
    source: Source,
    that: Conditions,
    given: Conditions = (),
    *,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> ChanceResult:
    """Count the seasons that meet every condition of `that`, among those that meet all of `given`.

    A condition is "TEAM: TEST", such as "Arsenal: place <= 4" or "any: points >= 100".
    `runin.Options` describes the keywords, and the seasons are those that `forecast` counts.
    """
    return chance_for(request_for(source, options), that, given, progress)


def chance_for(
    request: Request, that: Conditions, given: Conditions, progress: Progress
) -> ChanceResult:
    """Simulate the request's seasons once, and count them as they come."""
    checks.callback("progress", progress)
    with advising():
        setup = request.project.setup()
        question = _question(that, given, setup)
        # Neither the proofs nor the model's notes depend on the number of runs.
        brief = simulate(replace(setup, runs=1))
        answer = event_chance(question, setup, lambda: proofs_of(brief), progress)
    return _result(request, brief, answer)


def chance_in(
    request: Request,
    forecast: Forecast,
    prove: Callable[[], Proofs],
    that: Conditions,
    given: Conditions,
) -> ChanceResult:
    """Count the seasons of a forecast that has been made."""
    question = _question(that, given, forecast.setup)
    return _result(request, forecast, event_chance(question, forecast, prove))


def _question(that: object, given: object, setup: Setup) -> Question:
    def texts(name: str, value: object) -> list[str]:
        values = value if isinstance(value, list | tuple) else [] if value is None else [value]
        return [checks.text(f"Each condition of {name}", each) for each in values]

    return parse_question(texts("that", that), texts("given", given), QuestionTerms(setup))


def _result(request: Request, forecast: Forecast, answer: EventChance) -> ChanceResult:
    found, setup = answer.chance, forecast.setup
    return ChanceResult(
        request,
        found.exported if found else None,
        answer.standard_error,
        answer.seasons,
        answer.hits,
        bool(found and found.proved),
        answer_sentence(answer, setup),
        count_sentence(answer, setup),
        forecast.fit.notes,
    )
