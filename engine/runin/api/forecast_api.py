"""`runin.forecast`: simulate the rest of a season, and prove what is certain."""

import datetime as dt
import os
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Literal, Unpack

from runin.api import checks
from runin.api.keyword_advice import advising
from runin.api.keywords import Options
from runin.api.request import Source, request_for
from runin.api.result import Result, export_report, figure_of, find_part, wanted_part, writable
from runin.errors import InputError
from runin.progress import Progress, no_progress, part_of
from runin.simulation.forecast import Forecast
from runin.simulation.run import batches, simulate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from runin.analysis.clinching.proofs import Proofs
    from runin.api.card_api import CardOptions, CardResult
    from runin.api.chance_api import ChanceResult, Conditions
    from runin.api.round_api import RoundResult
    from runin.api.simulated_frames import SimulatedFrames
    from runin.report.cards.card_spec import Kind
    from runin.report.catalogue import Item
    from runin.report.context import ReportContext

_NOT_PRINTED = ["goal_difference", "place_mean", "best_possible", "worst_possible"]


@dataclass(frozen=True, eq=False, repr=False)
class ForecastResult(Result):
    """The rest of a season, simulated. Teams stand in projected order, and places count from 1."""

    simulation: Forecast
    _proofs: "list[Proofs]" = field(default_factory=list)  # Empty until they are first needed.
    since: dt.date | Literal["last"] | None = None  # What `changes` compares with.

    def __getstate__(self) -> dict[str, object]:
        """Leave out the proofs, which hold a solver, and the large sample of seasons."""
        names = (each.name for each in fields(Forecast) if each.name != "sample")
        counts = {name: getattr(self.simulation, name) for name in names}
        return {"request": self.request, "counts": counts, "since": self.since}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Play the first batch of seasons again, which the seed makes identical."""
        counts = state["counts"]
        simulation = Forecast(**counts, sample=next(batches(counts["setup"])))
        vars(self).update(request=state["request"], simulation=simulation, _proofs=[])
        vars(self)["since"] = state.get("since")

    def prove(self, progress: Progress = no_progress) -> "Proofs":
        """Return each team's proved best and worst place, which are worked out only once."""
        from runin.analysis.clinching.proofs import proofs_of

        if not self._proofs:
            self._proofs.append(proofs_of(self.simulation, progress))
        return self._proofs[0]

    @property
    def table(self) -> "pd.DataFrame":
        """By team: points now and projected, the chance of each zone, and the places possible."""
        from runin.api.frames import projected_frame

        return projected_frame(self.simulation, self.prove())

    @property
    def positions(self) -> "pd.DataFrame":
        """The chance of each final place, within any group, as team × place."""
        from runin.api.frames import by_team

        each = self.simulation
        return by_team(each, each.position_chances, range(1, each.season.place_count + 1), "place")

    @property
    def points(self) -> "pd.DataFrame":
        """The chance of each final total, as team × points."""
        from runin.api.frames import by_team

        each = self.simulation
        return by_team(each, each.point_chances, each.point_totals, "points")

    @property
    def rounds(self) -> "pd.DataFrame":
        """The chance of reaching each knockout round and of winning the final, as team × round."""
        from runin.analysis.round_chances import required_knockout
        from runin.api.frames import rounds_frame

        return rounds_frame(self.simulation, required_knockout(self.simulation), self.prove())

    @property
    def ties(self) -> "pd.DataFrame":
        """A row for each knockout tie and team: the chance that it plays in it, and wins it."""
        from runin.analysis.round_chances import played_knockouts
        from runin.api.frames import bracket_frame

        return bracket_frame(self.simulation, played_knockouts(self.simulation), self.prove())

    @property
    def fixtures(self) -> "pd.DataFrame":
        """The matches left, with the model's chances and expected goals, pinned or not."""
        from runin.api.frames import fixtures_frame

        return fixtures_frame(self.simulation.fit, self.simulation.season.remaining)

    @property
    def ratings(self) -> "pd.DataFrame":
        """The ratings that the seasons were played with, as in `FitResult.ratings`."""
        from runin.api.frames import ratings_frame

        return ratings_frame(self.simulation.fit)

    @property
    def changes(self) -> "pd.DataFrame":
        """A row for each team and zone that has clearly moved, with the parts that add up to it."""
        from runin.api.changes_frame import changes_frame

        return changes_frame(self.context().changes(no_progress))

    @property
    def simulated(self) -> "SimulatedFrames":
        """Every simulated season's places, points and scorelines."""
        from runin.api.simulated_frames import SimulatedFrames

        return SimulatedFrames(self.simulation)

    def chance(self, that: "Conditions", given: "Conditions" = ()) -> "ChanceResult":
        """Count any event in these seasons, as `runin.chance` does."""
        from runin.api.chance_api import chance_in

        return chance_in(self.request, self.simulation, self.prove, that, given)

    def next_round(self, team: str | None = None, zone: str | None = None) -> "RoundResult":
        """Return the next matches and what hangs on them, for the league or for one team."""
        from runin.api.round_api import RoundResult

        return RoundResult(self.context(team, zone).next_round(no_progress))

    def interval(self, zone: str, level: float = 0.95) -> "pd.DataFrame":
        """Return each team's chance of a zone, with Clopper-Pearson limits for sampling error.

        The runs are not independent, so they count for as many as would give the standard error
        of `chance` (Korn and Graubard's method). The limits say nothing of the model's own error.
        """
        from runin.analysis.events.sampling_error import design_effects
        from runin.analysis.zone_targets import find_zone
        from runin.api.frames import by_team
        from runin.evaluation.metrics import clopper_pearson

        each = self.simulation
        found = find_zone(each.zones, checks.text("zone", zone))
        chances = each.zone_chances[:, each.zones.index(found)]
        runs = each.runs / design_effects(each.sample.in_zone(found), each.sample.rating_samples)
        low, high = clopper_pearson(chances * runs, runs, checks.number("level", level, 0, 1))
        rows = list(zip(chances, low, high, strict=True))
        return by_team(each, rows, ("chance", "low", "high"), found.name)

    def chart(
        self, name: str | None = None, *, team: str | None = None, zone: str | None = None
    ) -> "Figure":
        """Draw a chart as a matplotlib figure: by default the heat map, or a team's final place."""
        from runin.report.forecast_report import forecast_report

        item = catalogue_item(None, name, has_team=team is not None)
        return figure_of(forecast_report(self.context(team, zone), "picture", item))

    def card(
        self,
        kind: "Kind" = "race",
        *,
        progress: Progress = no_progress,
        **options: "Unpack[CardOptions]",
    ) -> "CardResult":
        """Make a picture to post. `runin.api.card_api.CardOptions` describes the keywords."""
        from runin.api.card_api import CardResult, card_choices
        from runin.report.cards.build import build_card

        spec, style = card_choices(kind, options)
        card = build_card(self.context(options.get("team")), spec, style, progress)
        return CardResult(card, tuple(self.request.files))

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        table: str | None = None,
        chart: str | None = None,
        team: str | None = None,
        zone: str | None = None,
        full_report: bool = False,
        progress: Progress = no_progress,
    ) -> str:
        """Write a file in the format that its extension names, or just one table or chart.

        An .html file is the page for readers or, with `full_report`, the long report.
        The result is a picture's alt text, and is empty for any other file.
        """
        from runin.export.web_page import is_web_page, write_page
        from runin.export.write import check_path
        from runin.report.forecast_report import forecast_report

        with writable(path, self.request.files) as target:
            holds = check_path(target).holds
            item = catalogue_item(table, chart, has_team=team is not None)
            if is_web_page(target) and not (item or full_report):
                write_page(target, self.context(team, zone), progress)
                return ""
            report = forecast_report(self.context(team, zone), holds, item, part_of(progress, 0, 2))
            return export_report(target, report, part_of(progress, 1, 2))

    def context(self, team: str | None = None, zone: str | None = None) -> "ReportContext":
        """Return what the report layer needs to describe the league, or one team in it."""
        from runin.analysis.zone_targets import find_zone
        from runin.project.report_context import report_context

        each = self.simulation
        name = None if team is None else each.season.find_team(checks.text("team", team))
        aim = None if zone is None else find_zone(each.zones, checks.text("zone", zone))
        return report_context(self.project, each, self.prove(), name, aim, self.since or "last")

    def plain_notes(self) -> list[str]:
        return self.request.forecast_notes(self.simulation.fit.notes)

    def _summary(self) -> "tuple[str, pd.DataFrame]":
        from runin.report.provenance import league_title

        setup = self.simulation.setup
        heading = (
            f"Forecast of {league_title(self.project.name, setup)}: "
            f"{len(setup.season.results):,} played, {setup.runs:,} runs, seed {setup.seed}"
        )
        if not setup.scenario.is_empty:
            heading += ", with what-ifs"
        if (stage := setup.rules.title_knockout) and stage.name in self.simulation.tie_counts:
            return heading, self.rounds
        return heading, self.table.drop(columns=_NOT_PRINTED).round({"points_mean": 1})


def forecast(
    source: Source,
    *,
    progress: Progress = no_progress,
    reuse: ForecastResult | None = None,
    since: dt.date | str | None = None,
    **options: Unpack[Options],
) -> ForecastResult:
    """Simulate the rest of the season. With no cut-off, a finished season is cut at half-way.

    `runin.Options` describes the keywords. `progress` is called with the share of the work done.
    `reuse` is an earlier forecast, which makes a small change quick and never alters the result.
    `since` is the day that `changes` compares with: by default the last update, or the last round.
    """
    if not isinstance(reuse, ForecastResult | None):
        raise checks.refusal("reuse", "an earlier forecast", reuse)
    checks.callback("progress", progress)
    day = None if since is None or str(since) == "last" else checks.date("since", since)
    request = request_for(source, options)
    with advising():
        setup = request.project.setup()
        if reuse and reuse.simulation.setup == setup:
            return ForecastResult(request, reuse.simulation, reuse._proofs, day)
        simulation = simulate(setup, progress, reuse.simulation if reuse else None)
    if reuse and proof_inputs(reuse.simulation) == proof_inputs(simulation):
        return ForecastResult(request, simulation, reuse._proofs, day)
    return ForecastResult(request, simulation, since=day)


def proof_inputs(simulation: Forecast) -> object:
    """Return all that a forecast's proofs depend on."""
    return simulation.season, simulation.setup.rules, simulation.setup.scenario.outcome_pins


def catalogue_item(
    table: str | None, chart: str | None, *, has_team: bool, advice: str = "name the team"
) -> "Item | None":
    """Find the forecast's table or chart with this name, if one is named."""
    if (wanted := wanted_part(table, chart)) is None:
        return None
    from runin.report.catalogue import CHARTS, TABLES

    item = find_part(*wanted, TABLES if chart is None else CHARTS)
    if item.team == "needed" and not has_team:
        raise InputError(f'"{wanted[1]}" is about one team: {advice}.')
    return item
