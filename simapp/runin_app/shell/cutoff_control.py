"""The control that moves the project's cut-off between the dates that its season offers."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from math import comb

from msgspec.structs import replace
from PySide6.QtCore import QObject

from runin.competition.cutoff import LATEST, Cutoff, cutoff_at_share, every_cutoff, rewind
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.tie_results import verdict_of
from runin.errors import InputError
from runin.grammar import date_text
from runin_app.shell.season_slider import SeasonSlider, Track
from runin_app.state.document import Document
from runin_app.state.stage_progress import sure_knockouts
from runin_app.widgets.plain_text import ElidedLabel


class CutoffControl(QObject):
    """Keeps the season slider and its summary line in step with the document's cut-off."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.slider = SeasonSlider()
        self.summary = ElidedLabel(tone="muted")
        self._shown: tuple[Season, int] | None = None
        self._cutoffs: list[Cutoff] = []
        self._is_waiting = False
        self.slider.moved.connect(self._move)
        self.slider.sliderPressed.connect(document.end_merge)
        self.slider.sliderReleased.connect(self._release)
        document.project_changed.connect(self._follow_project)
        document.forecast_changed.connect(self._catch_up)
        self._follow_project()

    def step(self, stops: int) -> None:
        self.slider.move_to(self.slider.value() + stops)

    def _move(self) -> None:
        # Abandoning every quick forecast for the next would show none until the drag ends.
        forecaster = self._document.forecaster
        self._is_waiting = self.slider.isSliderDown() and forecaster.is_drafting
        if not self._is_waiting:
            project = replace(self._document.project, cut=self._cutoffs[self.slider.value()])
            self._document.edit("Move the forecast date", project, merge="cut", draft=True)

    def _catch_up(self) -> None:
        if self._is_waiting:
            self._move()

    def _release(self) -> None:
        self._catch_up()
        self._document.end_merge()

    def _follow_project(self) -> None:
        project = self._document.project
        try:
            season, cut = project.schedule.season, project.effective_cutoff
            known = len(rewind(season, cut).results)
        except InputError:  # The forecast's refusal gives the reason.
            season, cut = project.season, LATEST
            known = len(season.results)
        total = match_count(season, project.rules)
        if (season, total) != self._shown:
            self._shown = season, total
            self._cutoffs, track = slider_stops(season, total)
            self.slider.show_track(track)
        if not self._is_waiting:
            self.slider.setValue(bisect_right(self.slider.track.stops, known) - 1)
        summary = _summary(season, known, total)
        self.summary.setText(f"{summary}  ·")
        self.slider.setAccessibleDescription(summary)


def match_count(season: Season, rules: Rules) -> int:
    """Count the matches that are sure to be played. A league's play-offs count once paired."""
    count = sum(not (match.knockout and match.generated) for match in season.matches)
    if rules.split and not season.has_split:
        count += sum(comb(group.size, 2) * group.meetings for group in rules.split.groups)
    listed = {match.fixture for match in season.matches if not match.generated}
    for stage in sure_knockouts(season, rules):
        states = season.ties_of(stage.name)
        for tie in stage.ties:
            if tie.name in states:
                count += len({*states[tie.name].fixtures} - listed)
            else:
                count += verdict_of(tie, (), {}).matches_due
    return count


def slider_stops(season: Season, total: int | None = None) -> tuple[list[Cutoff], Track]:
    """Return the cut-offs that the slider can select, and the track that positions them.

    `total` is the number of matches in all, if the schedule does not yet have every one.
    """
    played, total = len(season.results), len(season.matches) if total is None else total
    dates = [match.date for match in season.results if match.date]

    def known(cut: Cutoff) -> int:
        if cut.as_of is not None:
            return bisect_left(dates, cut.as_of)
        return played if cut.played is None else min(cut.played, played)

    half_way = cutoff_at_share(season, 0.5)
    cutoffs = {known(cut): cut for cut in every_cutoff(season)}
    since_half_way = _without_awarded(season.results[known(half_way) :])
    has_passed_half_way = known(half_way) > 0 and bool(since_half_way)
    if has_passed_half_way:
        cutoffs[known(half_way)] = half_way
    stops = sorted(cutoffs)
    marks = {played: "Latest" if played < total else "End"}
    if has_passed_half_way:
        marks[known(half_way)] = "Half-way"
    track = Track(max(total, 1), stops, marks, _calendar(season))
    return [cutoffs[stop] for stop in stops], track


def _calendar(season: Season) -> dict[int, str]:
    """Label the track position at which each month starts, or each round without dates."""
    months: dict[tuple[int, int], tuple[int, dt.date]] = {}
    rounds: dict[int, int] = {}
    for index, match in enumerate(season.results + season.remaining):
        if match.status == "awarded":
            continue
        if match.date is not None:
            months.setdefault((match.date.year, match.date.month), (index, match.date))
        elif match.round is not None:
            rounds.setdefault(match.round, index)
    named = {index: f"{date:%b}" for index, date in months.values()}
    return named or {index: f"R{number}" for number, index in rounds.items()}


def _without_awarded(results: Sequence[Match]) -> Sequence[Match]:
    """Leave out awarded matches, since one may be awarded months before its date."""
    return [match for match in results if match.status != "awarded"]


def _summary(season: Season, known: int, total: int) -> str:
    played = f"{known} of {total} played"
    if not known:
        return f"Before the first match  ·  {played}"
    results = season.results[:known]
    last = (_without_awarded(results) or results)[-1]
    if last.date is not None:
        return f"Results to {date_text(last.date)}  ·  {played}"
    return played if last.round is None else f"Results to round {last.round}  ·  {played}"
