"""Build the context that reports need from a project and its forecast."""

from msgspec.structs import replace

from runin.analysis.clinching.proofs import Proofs
from runin.competition.rules import Zone
from runin.project.comparison import Since, earlier_forecast
from runin.project.edits.what_ifs import with_pin
from runin.project.project import Project
from runin.report.context import ReportContext
from runin.simulation.forecast import Forecast
from runin.standings.season_at_cutoff import season_at
from runin.standings.table import league_table


def report_context(
    project: Project,
    forecast: Forecast,
    proofs: Proofs,
    team: str | None = None,
    zone: Zone | None = None,
    since: Since = "last",
) -> ReportContext:
    """Build the context for a forecast of any of the project's scenarios."""
    whole = season_at(project.season, project.rules)
    is_look_back = whole.is_table_over and not forecast.season.is_table_over
    final = league_table(whole, project.rules) if is_look_back else ()
    actual = {row.team: row.place for row in final}
    notes = (*project.schedule.notes, *project.expectations_notes)
    shown = replace(project, scenarios=(forecast.setup.scenario,), active=0)
    return ReportContext(
        *(project.name, project.season, forecast, proofs, team, zone, actual, notes, project.looks),
        earlier=lambda day: earlier_forecast(shown, day or since),
        pinned=lambda fixture, outcome: with_pin(shown, fixture, outcome).setup(),
    )
