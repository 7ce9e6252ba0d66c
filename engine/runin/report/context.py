"""Holds the forecast that a report describes, and any team and zone that it focuses on."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from runin.analysis.changes import Changes, Earlier, changes_since
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_chances import main_knockout, required_knockout
from runin.analysis.team_outlook import TeamOutlook, team_outlook
from runin.analysis.timeline import TIMELINE_RUNS, TimelinePoint, timeline_so_far
from runin.analysis.zone_targets import title_zone, usual_zone
from runin.competition.club_look import ClubLook
from runin.competition.match import Fixture, Outcome
from runin.competition.rules import Zone
from runin.competition.scenario import BASELINE
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage
from runin.progress import Progress
from runin.report.club_looks import Looks, club_looks
from runin.report.provenance import about_forecast, league_title
from runin.report.report import About, Part, Report
from runin.report.round_report import RoundReport
from runin.report.text.headline import headline
from runin.simulation.forecast import Forecast
from runin.simulation.run import simulate
from runin.simulation.setup import Setup


@dataclass(frozen=True, eq=False)
class ReportContext:
    league: str
    season: Season  # With every real result, for the timeline.
    forecast: Forecast
    proofs: Proofs
    team: str | None = None
    zone: Zone | None = None
    actual: Mapping[str, int] = field(default_factory=dict)  # Final places, if they are known.
    notes: Sequence[str] = ()
    chosen_looks: tuple[ClubLook, ...] = ()
    earlier: Callable[[dt.date | None], Earlier] | None = None  # Finds what to compare with.
    pinned: Callable[[Fixture, Outcome], Setup] | None = None  # Adds a pin, as the user would.

    @property
    def looks(self) -> Looks:
        return club_looks(self.forecast.teams, self.chosen_looks)

    @property
    def headline(self) -> str:
        return headline(self.forecast, proofs=self.proofs)

    @property
    def index(self) -> int:
        """Return the index of the chosen team, or else of the favourite."""
        if self.team:
            return self.forecast.teams.index(self.team)
        stage = main_knockout(self.forecast)
        if stage and stage.decides_title:
            return int(self.forecast.win_chances(stage).argmax())
        return self.forecast.order[0]

    @property
    def knockout(self) -> KnockoutStage:
        return required_knockout(self.forecast)

    @property
    def focus(self) -> int | None:
        """Return the index of the chosen team, or None for the whole league."""
        return self.index if self.team else None

    @property
    def aim(self) -> Zone:
        """Return the chosen zone, or else the team's most open zone, or else the title."""
        if not self.team and self.forecast.zones:
            return self.zone or title_zone(self.forecast.zones) or self.forecast.zones[0]
        return self.zone or usual_zone(self.forecast, self.index)

    def outlook(self, progress: Progress) -> TeamOutlook:
        return team_outlook(self.forecast, self.proofs, self.index, self.aim, progress)

    def next_round(self, progress: Progress) -> RoundReport:
        return RoundReport(self.forecast, self.proofs, self.team, self.zone, progress)

    def timeline(self, progress: Progress, last: int | None = None) -> list[TimelinePoint]:
        return timeline_so_far(self.season, self.forecast, self.proofs, progress, last)

    def changes(
        self, progress: Progress, since: dt.date | None = None, with_parts: bool = True
    ) -> Changes:
        """Return what has moved since this day, or else since the usual earlier forecast."""
        earlier = self.earlier(since) if self.earlier else Earlier(self.forecast.setup, "the start")
        compared = earlier, self.season, self.forecast, self.proofs
        return changes_since(*compared, progress, with_parts=with_parts)

    def baseline(self, progress: Progress) -> Forecast:
        if self.forecast.setup.scenario.is_empty:
            return self.forecast
        return simulate(replace(self.forecast.setup, scenario=BASELINE), progress, self.forecast)

    def report(
        self, parts: Sequence[Part], summary: str = "", *, looks_back: bool = False
    ) -> Report:
        setup, fit = self.forecast.setup, self.forecast.fit
        about = {
            **about_forecast(self.league, setup),
            **(about_timeline(setup.runs) if looks_back else {}),
        }
        notes = [f"Behind the ratings: {fit.evidence}.", *fit.notes, *self.notes]
        return Report(league_title(self.league, setup), about, parts, notes, summary)


def about_timeline(runs: int) -> About:
    return {"Runs for other rounds": TIMELINE_RUNS} if runs > TIMELINE_RUNS else {}
