"""The project as it stood when an export was asked for, and exact answers about it."""

from msgspec.structs import replace

import runin
from runin.competition.rules import Zone
from runin.competition.scenario import Scenario
from runin.progress import Progress, part_of
from runin.project.report_context import report_context
from runin.report.context import ReportContext
from runin_app.state.document import Document


class Snapshot:
    """Created on the UI thread and used on a worker. It never exports a stale or draft result."""

    def __init__(self, document: Document) -> None:
        self.project, self._since = document.project, document.tracker.since
        self._known = list(document.forecaster.results or ())

    def subject(
        self,
        progress: Progress,
        scenario: Scenario | None = None,
        team: str | None = None,
        zone: Zone | None = None,
    ) -> ReportContext:
        """Describe the scenario on show, unless another is given."""
        project = self.project
        if scenario is not None:
            project = replace(project, scenarios=(scenario,), active=0)
        setup = project.setup()
        same = (each for each in self._known if each.simulation.setup == setup)
        nearest = next(same, self._known[0] if self._known else None)
        result = runin.forecast(project, progress=part_of(progress, 0, 2), reuse=nearest)
        proofs = result.prove(part_of(progress, 1, 2))
        if nearest is None or result.simulation is not nearest.simulation:
            self._known = [result, *self._known[-2:]]
        return report_context(self.project, result.simulation, proofs, team, zone, self._since)
