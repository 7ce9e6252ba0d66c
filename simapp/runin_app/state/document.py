"""The document, which holds the open project, its undo history, selection and forecast."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from runin.analysis.round_chances import featured_knockout, rounds_rows
from runin.analysis.zone_targets import title_zone
from runin.competition.match import Fixture
from runin.competition.rules import Zone
from runin.competition.zones import zones_for
from runin.files import protect_sources, release_sources
from runin.project.project import Project
from runin.project.storage.source_files import source_files
from runin.simulation.forecast import Forecast
from runin_app.state.change_tracker import ChangeTracker
from runin_app.state.forecaster import Forecaster
from runin_app.state.settings import followed_team

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs


class UndoStep(NamedTuple):
    description: str
    project: Project


class Document(QObject):
    opened = Signal()  # A different project was opened. `project_changed` follows.
    project_changed = Signal()
    forecast_changed = Signal()
    proofs_changed = Signal()
    moves_changed = Signal()  # `tracker` has found what moved since an earlier forecast.
    selection_changed = Signal()
    file_changed = Signal()  # The path or the saved state changed.

    def __init__(
        self, project: Project, parent: QObject | None = None, path: Path | None = None
    ) -> None:
        super().__init__(parent)
        self.forecaster = Forecaster(self)
        self.forecaster.forecast_changed.connect(self.forecast_changed)
        self.forecaster.proofs_changed.connect(self.proofs_changed)
        self.tracker = ChangeTracker(self.forecaster)
        self.tracker.changed.connect(self.moves_changed)
        self.path: Path | None = None
        self.stored: Project | None = None  # What `path` held when it was last read or saved.
        self._owner = owner = object()
        self.destroyed.connect(lambda: release_sources(owner))
        self.file_changed.connect(self._protect_sources)
        self.open(project, path)

    def open(self, project: Project, path: Path | None = None, *, unsaved: bool = False) -> None:
        """Open a project with an empty undo history. `unsaved` means that no file holds it."""
        if not unsaved or path != self.path:
            self.stored = None if unsaved else project
        self.path = path
        release_sources(self._owner)
        self._protected: object = None
        self._done, self._undone = [UndoStep("", project)], list[UndoStep]()
        self._saved = None if unsaved else project
        self._merging: str | None = None
        self._team = followed_team(project.season.teams)
        self._zone: str | None = None
        self.fixture: Fixture | None = None
        self._before_entries = project
        self.tracker.since = "last"
        self.forecaster.clear()
        self.opened.emit()
        self._emit_changed()

    @property
    def project(self) -> Project:
        return self._done[-1].project

    def edit(
        self, description: str, project: Project, *, merge: str | None = None, draft: bool = False
    ) -> None:
        """Make `project` current, as an undo step named `description`.

        Edits in a row with the same `merge` key make one step, until `end_merge`. A `draft`
        gets a quick forecast of few runs, and the full one once the edits pause.
        """
        if project == self.project:
            return
        project = self._with_last_seen(project)
        if merge is not None and merge == self._merging:
            self._done.pop()
        self._merging = merge if project != self.project else None
        if project != self.project:
            self._done.append(UndoStep(description, project))
        self._undone.clear()
        self._emit_changed(draft=draft)

    def end_merge(self) -> None:
        self._merging = None

    @property
    def undo_description(self) -> str | None:
        return self._done[-1].description if len(self._done) > 1 else None

    @property
    def redo_description(self) -> str | None:
        return self._undone[-1].description if self._undone else None

    def undo(self) -> None:
        if len(self._done) > 1:
            self._move_step(self._done, self._undone)

    def redo(self) -> None:
        if self._undone:
            self._move_step(self._undone, self._done)

    @property
    def is_dirty(self) -> bool:
        """Whether there are unsaved changes. Moving the cut-off does not count as one."""
        return self._saved is None or replace(self.project, cut=self._saved.cut) != self._saved

    def mark_saved(self, project: Project, path: Path) -> None:
        self._saved, self.stored, self.path = project, project, path
        self.end_merge()
        self.file_changed.emit()

    @property
    def forecast(self) -> Forecast | None:
        """The latest forecast. Just after an edit, it is still that of the previous project."""
        return self.forecaster.forecast

    @property
    def baseline(self) -> Forecast | None:
        """The forecast without what-ifs. It is `forecast` itself when no scenario is active."""
        return self.forecaster.baseline

    @property
    def proofs(self) -> "Proofs | None":
        """The proofs of what is clinched in `forecast`, or None until they are computed."""
        return self.forecaster.proofs

    @property
    def team(self) -> str:
        """The selected team or, if the forecast lacks it, the favourite for the open prize."""
        forecast = self.forecast
        teams = forecast.teams if forecast else self.project.season.teams
        if self._team is not None and self._team in teams:
            return self._team
        if forecast and (title := title_zone(forecast.zones)):
            return teams[forecast.zone_counts[:, forecast.zones.index(title)].argmax()]
        if forecast and forecast.season.is_table_over and (stage := featured_knockout(forecast)):
            final = forecast.season.final_of(stage)
            if not (final and final.winner):
                return rounds_rows(forecast, stage)[0].team
        return teams[forecast.order[0] if forecast else 0]

    @property
    def chosen_team(self) -> str | None:
        return self._team if self._team == self.team else None

    @property
    def zone(self) -> Zone | None:
        """The selected zone, or None until the user chooses one that these rules have."""
        project, forecast = self.project, self.forecast
        zones = forecast.zones if forecast else zones_for(project.rules, project.season)
        return next((zone for zone in zones if zone.name == self._zone), None)

    def select_team(self, team: str) -> None:
        if team != self._team:
            self._team = team
            self.selection_changed.emit()

    def select_zone(self, name: str | None) -> None:
        if name != self._zone:
            self._zone = name
            self.selection_changed.emit()

    def select_fixture(self, fixture: Fixture | None) -> None:
        if fixture != self.fixture:
            self.fixture = fixture
            self.selection_changed.emit()

    def _with_last_seen(self, project: Project) -> Project:
        """Compare whatever is entered with the project as it was opened, or last reloaded."""
        old = self.project
        if project.last_seen != old.last_seen or project.season.teams != old.season.teams:
            self._before_entries, self.tracker.since = project, "last"
        elif project.season != old.season:
            from runin.project.comparison import with_last_seen

            start = self._before_entries
            return with_last_seen(replace(project, last_seen=start.last_seen), start)
        return project

    def _protect_sources(self) -> None:
        """Protect the source files from overwriting. Earlier ones stay protected, for Undo."""
        origin = self.project.origin
        if self._protected != (now := ((*origin.files, *origin.evidence), self.path)):
            self._protected = now
            protect_sources(self._owner, source_files(self.project, self.path))

    def _move_step(self, source: list[UndoStep], target: list[UndoStep]) -> None:
        target.append(source.pop())
        if not any(step.project is self._before_entries for step in self._done):
            self._before_entries = self.project
        self.end_merge()
        self._emit_changed()

    def _emit_changed(self, *, draft: bool = False) -> None:
        self.forecaster.request(self.project, draft=draft)
        self.project_changed.emit()
        self.file_changed.emit()
