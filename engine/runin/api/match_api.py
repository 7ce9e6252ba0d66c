"""`runin.fit` and `runin.match`: the ratings, and the chances that they give one match."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from runin.analysis.match_preview import MatchPreview, meeting_of, preview
from runin.api import checks
from runin.api.keyword_advice import advising
from runin.api.keywords import Options
from runin.api.request import Source, request_for
from runin.api.result import ReportedResult
from runin.competition.match import Match
from runin.competition.venues import at_neutral_ground
from runin.model.ratings import Fit
from runin.project.edits.editable_matches import supposed_season
from runin.report.charts import match_charts, ratings_chart
from runin.report.club_looks import club_looks
from runin.report.provenance import about_forecast
from runin.report.report import About, Report
from runin.simulation.scenario_ratings import ratings_for

if TYPE_CHECKING:
    import pandas as pd

_SIMULATION_FACTS = ("Rules", "Runs", "Seed", "Points adjusted")


@dataclass(frozen=True, eq=False, repr=False)
class _FittedResult(ReportedResult):
    model: Fit

    @property
    def rho(self) -> float:
        """Dixon and Coles's correction to the lowest scores."""
        return self.model.rho

    @property
    def home_advantage(self) -> float:
        """The home advantage, on the log scale."""
        return self.model.home_advantage

    @property
    def log_likelihood(self) -> float:
        """The log-likelihood of the fitted results, each weighted by its age."""
        return self.model.log_likelihood

    def plain_notes(self) -> list[str]:
        return [*self.request.notes(), *self.model.notes]

    def _about(self) -> About:
        facts = about_forecast(self.project.name, self.project.setup())
        return {name: fact for name, fact in facts.items() if name not in _SIMULATION_FACTS}


@dataclass(frozen=True, eq=False, repr=False)
class MatchResult(_FittedResult):
    """The chances of one match, all summed from one matrix of scores."""

    full_time: MatchPreview
    half_time: MatchPreview

    @property
    def expected_goals(self) -> tuple[float, float]:
        """The home side's and the away side's."""
        return self.full_time.expected_goals

    @property
    def outcome(self) -> "pd.Series[float]":
        """The chances of home_win, draw and away_win."""
        import pandas as pd

        from runin.api.frames import OUTCOME_COLUMNS

        return pd.Series(self.full_time.scores.outcome, OUTCOME_COLUMNS, name="chance")

    @property
    def market(self) -> "pd.Series[float] | None":
        """The same chances from the fixture's odds, without their margin. None if it has none."""
        import pandas as pd

        chances = self.full_time.market
        return None if chances is None else pd.Series(chances, self.outcome.index, name="market")

    @property
    def matrix(self) -> "pd.DataFrame":
        """The chance of each score, as home goals × away goals."""
        import pandas as pd

        frame = pd.DataFrame(self.full_time.scores.matrix, copy=True)
        return frame.rename_axis(index="home_goals", columns="away_goals")

    @property
    def both_score(self) -> float:
        return self.full_time.scores.both_score

    def over(self, goals: float) -> float:
        """Return the chance of more goals in all than this, such as 2.5."""
        return self.full_time.scores.over(checks.number("goals", goals, 0, 200))

    def sentences(self) -> list[str]:
        """Return the finding and the expected goals, in words."""
        match, (home, away) = self.full_time, self.expected_goals
        goals = f"Expected goals: {match.home} {home:.2f}, {match.away} {away:.2f}."
        return [match_charts.match_sentence(match), goals]

    def report(self, path: Path | None = None) -> Report:
        match = self.full_time
        parts = (
            match_charts.match_chances(match),
            match_charts.scoreline_chart(match),
            match_charts.margin_chart(match),
            match_charts.match_chances(self.half_time),
        )
        notes, summary = (self.model.evidence, *self.plain_notes()), " ".join(self.sentences())
        return Report(match_charts.match_title(match), self._about(), parts, notes, summary)

    def _summary(self) -> "tuple[str, pd.DataFrame]":
        title = match_charts.match_title(self.full_time)
        return f"{title}. {self.sentences()[1]}", self.outcome.to_frame()


@dataclass(frozen=True, eq=False, repr=False)
class FitResult(_FittedResult):
    """The fitted ratings of a season's teams."""

    @property
    def ratings(self) -> "pd.DataFrame":
        """By team, strongest first: log-scale ratings, and goals against an average side."""
        from runin.api.frames import ratings_frame

        return ratings_frame(self.model)

    def match(self, home: str, away: str, *, neutral: bool = False) -> MatchResult:
        """Return the chances of any pairing under these ratings.

        In a competition on neutral grounds, only a host is at home, whichever side it is named as.
        Nobody is if the two have only a neutral match left, such as a final.
        """
        find, neutral = self.project.season.find_team, checks.flag("neutral", neutral)
        home, away = find(checks.text("home", home)), find(checks.text("away", away))
        pairing, rules = Match(home, away, neutral=neutral), self.project.rules
        if rules.neutral_grounds and not neutral:
            pairing = at_neutral_ground(pairing, rules.hosts)
        season = supposed_season(self.project)
        left = [match for match in season.remaining if match.pair == pairing.pair]
        if left and all(match.neutral for match in left):
            pairing = left[0]
        pairing = meeting_of(pairing, season, self.project.setup().as_of)
        full, half = (preview(self.model, pairing, is_half, home) for is_half in (False, True))
        return MatchResult(self.request, self.model, full, half)

    def report(self, path: Path | None = None) -> Report:
        fit, looks = self.model, club_looks(self.model.teams, self.project.looks)
        parts = ratings_chart.ratings_chart(fit, looks), ratings_chart.strength_table(fit)
        about, notes = self._about(), (self.model.evidence, *self.plain_notes())
        return Report(str(about["League"]), about, parts, notes)

    def _summary(self) -> "tuple[str, pd.DataFrame]":
        heading = (
            f"Ratings of {self._about()['League']}: {self.model.kind} model, "
            f"home advantage {self.home_advantage:.3f}, rho {self.rho:.3f}"
        )
        return heading, self.ratings[["attack", "defence", "scores", "concedes", "margin"]]


def fit(source: Source, **options: Unpack[Options]) -> FitResult:
    """Fit the teams' ratings to every result, or to those before a cut-off.

    `runin.Options` describes the keywords.
    """
    request = request_for(source, options, every_result=True)
    with advising():
        return FitResult(request, ratings_for(request.project.setup()))


def match(
    source: Source, home: str, away: str, *, neutral: bool = False, **options: Unpack[Options]
) -> MatchResult:
    """Give the chances of any pairing, from every result or from those before a cut-off.

    `runin.Options` describes the keywords.
    """
    return fit(source, **options).match(home, away, neutral=neutral)
