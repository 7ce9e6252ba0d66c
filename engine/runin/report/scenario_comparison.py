"""Compares scenarios with the baseline, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from runin.analysis.chance import Chance
from runin.analysis.clinching.proofs import proofs_of
from runin.competition.rules import Zone
from runin.competition.scenario import Scenario
from runin.progress import Progress, no_progress, part_of
from runin.report.content import Cell, Column, Table
from runin.report.projection import projected_order, zone_chances
from runin.report.provenance import about_forecast, what_ifs
from runin.report.report import Report
from runin.simulation.forecast import Forecast
from runin.simulation.run import simulate


@dataclass(frozen=True, eq=False)
class Summary:
    """A scenario's forecast without its simulated seasons, so that any number fit in memory."""

    scenario: Scenario
    mean_points: list[float]
    zone_chances: list[list[Chance]]  # By team, and then by zone.


def summarise(
    baseline: Forecast, scenarios: Sequence[Scenario], progress: Progress = no_progress
) -> list[Summary]:
    """Forecast each scenario, and return the baseline's summary followed by theirs."""
    steps = 2 * len(scenarios) + 1
    summaries = [_summary(baseline, part_of(progress, 0, steps))]
    for number, scenario in enumerate(scenarios, 1):
        setup = replace(baseline.setup, scenario=scenario)
        forecast = simulate(setup, part_of(progress, 2 * number - 1, steps), reuse=baseline)
        summaries.append(_summary(forecast, part_of(progress, 2 * number, steps)))
    return summaries


def _summary(forecast: Forecast, progress: Progress) -> Summary:
    proofs = proofs_of(forecast, progress)
    chances = [zone_chances(forecast, proofs, team) for team in range(len(forecast.teams))]
    return Summary(forecast.setup.scenario, forecast.mean_points.tolist(), chances)


def comparison_report(league: str, baseline: Forecast, summaries: Sequence[Summary]) -> Report:
    """Build a report with a table for each zone, and then one of projected points."""
    about = dict(about_forecast(league, baseline.setup))
    del about["What-ifs"]
    for scenario in (summary.scenario for summary in summaries[1:]):
        ratings = "ratings learn" if scenario.ratings_learn else "ratings held as fitted"
        about[f"Scenario “{scenario.name}”"] = [*what_ifs(scenario, baseline.setup.rules), ratings]
    zones = (*baseline.zones, None) if baseline.setup.rules.has_table else baseline.zones
    tables = [comparison_table(baseline, summaries, zone) for zone in zones]
    return Report(f"{about['League']} scenarios", about, tables)


def comparison_table(baseline: Forecast, summaries: Sequence[Summary], zone: Zone | None) -> Table:
    """Tabulate one zone's chances by scenario or, with no zone, the projected points."""
    order = projected_order(baseline)

    def figures(of: Summary) -> list[float | Chance]:
        if zone is None:
            return [of.mean_points[team] for team in order]
        return [of.zone_chances[team][baseline.zones.index(zone)] for team in order]

    def column(title: str) -> Column:
        return Column(title, "chance", colour=zone.colour) if zone else Column(title, "number")

    plain = figures(summaries[0])
    columns = [Column("Team"), column("Baseline")]
    cells: list[Sequence[Cell]] = [[baseline.teams[team] for team in order], plain]
    for summary in summaries[1:]:
        supposed = figures(summary)
        changes = (
            (float(new) - float(old)) * (100 if zone else 1)
            for new, old in zip(supposed, plain, strict=True)
        )
        columns += [column(summary.scenario.name), Column("Change", "number", signed=True)]
        cells += [supposed, [change if round(change, 1) else None for change in changes]]
    return Table(
        f"{f'{zone.name} chance' if zone else 'Projected points'} by scenario",
        columns,
        list(zip(*cells, strict=True)),
        f"Each change is against no what-ifs, in {'percentage ' if zone else ''}points.",
    )
