"""Works out in the background what has changed since an earlier forecast, and why."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from runin.progress import Progress
from runin.project.project import Project
from runin.simulation.forecast import Forecast
from runin_app.state.forecaster import Forecaster
from runin_app.state.jobs import Job

if TYPE_CHECKING:
    from runin.analysis.changes import Changes
    from runin.analysis.clinching.proofs import Proofs
    from runin.project.comparison import Since


class ChangeTracker(QObject):
    """Starts only once a forecast has its proofs, so that it never delays an answer.

    The table has no arrows under what-ifs, so those are compared only `in_detail` or to `tell`.
    """

    changed = Signal()

    def __init__(self, forecaster: Forecaster) -> None:
        super().__init__(forecaster)
        self.since: Since = "last"
        self.changes: Changes | None = None  # Without their parts, while `job` is busy.
        self.problem = ""
        self.in_detail = False
        self.job, self._forecaster = Job(self), forecaster
        self._asked: object = None
        self._listener: Callable[[Changes], None] | None = None
        self.job.partly_ready.connect(self._accept)
        self.job.ready.connect(self._finish)
        self.job.refused.connect(self._refuse)
        forecaster.requested.connect(self._interrupt)
        forecaster.forecast_changed.connect(self.follow)
        forecaster.proofs_changed.connect(self.follow)

    def compare_with(self, since: "Since") -> None:
        self.since = since
        self.follow()

    def tell(self, listener: Callable[["Changes"], None]) -> None:
        """Pass on the changes of the forecast under way, unless an edit overtakes it."""
        self._listener = listener

    def follow(self) -> None:
        """Drop changes that no longer describe the forecast, and find new ones if it is ready."""
        source = self._forecaster
        project, forecast, proofs = source.answered, source.forecast, source.proofs
        asked = forecast, project and project.last_seen, self.since
        if asked == self._asked:
            return
        self.job.cancel()
        self._asked = None
        self._accept(None)
        is_wanted = forecast and (
            self.in_detail or self._listener or forecast.setup.scenario.is_empty
        )
        if project and forecast and proofs and is_wanted and source.is_settled:
            self._asked = asked
            self.job.stream(partial(_changes, project, forecast, proofs, self.since))

    def _interrupt(self) -> None:
        self._listener = None
        if self.job.busy:
            self.job.cancel()
            self._asked = None

    def _refuse(self, problem: str) -> None:
        if self.in_detail or self.since == "last":
            self._accept(None, problem)
        else:  # The forecast date has been moved back past the chosen day.
            self.compare_with("last")

    def _finish(self, changes: "Changes") -> None:
        self._accept(changes)
        listener, self._listener = self._listener, None
        if listener:
            listener(changes)

    def _accept(self, changes: "Changes | None", problem: str = "") -> None:
        if changes or problem or self.changes or self.problem:
            self.changes, self.problem = changes, problem
            self.changed.emit()


def _changes(
    project: Project,
    forecast: Forecast,
    proofs: "Proofs",
    since: "Since",
    progress: Progress,
    publish: Callable[["Changes"], None],
) -> "Changes":
    from runin.analysis.changes import changes_since
    from runin.project.comparison import earlier_forecast

    earlier = earlier_forecast(project, since)
    return changes_since(earlier, project.season, forecast, proofs, progress, publish)
