"""The "Get a competition…" dialog, and the command that refreshes a download."""

import datetime as dt
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
)

from runin.downloads.api_key import REGISTER_URL, current_key, save_key
from runin.downloads.downloadable import Competition, matching
from runin.downloads.providers import INTERNATIONALS, PROVIDERS, credit_of
from runin.downloads.season_cache import last_downloaded
from runin.errors import InputError
from runin.grammar import date_text
from runin.progress import Cancelled, Progress
from runin.project.project import Project
from runin.project.updating.reload import Reloaded
from runin.readers.read_options import ReadOptions
from runin.readers.teams.saved_aliases import remember
from runin_app.dialogs.importing.import_report_dialog import ImportReportDialog
from runin_app.dialogs.importing.importer import Importer
from runin_app.dialogs.importing.reload_flow import apply_reload, show_changes
from runin_app.state.menu_advice import advised_notes, error_text
from runin_app.state.settings import settings
from runin_app.widgets.buttons import link
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.forms import Form
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.task import run_task

if TYPE_CHECKING:  # The network's libraries and the reader load on the worker thread.
    from runin.downloads.season_download import Download

GET, OPEN_ANYWAY = "Get it", "Open it anyway"
_ABOUT = "Run-In takes the most up-to-date source, and adds the earlier results that it needs."
_NONE_FOUND = "No source has that competition. If you have a file of its results, open that."
_ABOUT_KEY = (
    "football-data.org has the big leagues, the Champions League, the World Cup and the Euros, "
    f"often sooner than the other sources. Get a free key at {REGISTER_URL} and paste it here. It "
    "stays on this computer, outside your projects, and is sent only to that site."
)
_ADVICE = "You can add the rest yourself, with League ▸ Enter results."
_MOST_NOTES = 2  # The project keeps them all.
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def get_league(window: DocumentWindow) -> None:
    GetLeagueDialog(window).ask()


def refresh(window: DocumentWindow) -> None:
    before = window.document.project

    def ask_again(progress: Progress) -> tuple[Reloaded, str]:
        from runin.project.updating.from_download import freshness_of, refreshed

        fresh = refreshed(before, progress)
        return fresh, str(freshness_of(fresh.project))

    fresh, state = run_task(window, "Downloading…", ask_again)
    apply_reload(window, "Refresh the results", fresh)
    outcome, *changes = fresh.notes
    window.show_status(f"{outcome} {state}")
    if changes:
        show_changes(window, outcome, [state, *advised_notes(fresh.project, changes)])


class GetLeagueDialog(Form):
    def __init__(self, window: DocumentWindow) -> None:
        super().__init__(window, "Get a competition")
        self._window = window
        self._listed: list[Competition] = []
        self._waiting: tuple[Project, str] | None = None  # Out of date, and not yet opened.
        self.search = QLineEdit()  # Qt takes 40 ms to find a clear button's icon.
        self.search.setAccessibleName("Search")
        self.search.setPlaceholderText("Type a league, a cup or a country")
        self.search.installEventFilter(self)
        self.leagues = QTreeWidget()
        self.leagues.setRootIsDecorated(False)
        self.leagues.setAccessibleName("Competitions")
        self.leagues.setHeaderLabels(["Competition", "Where", "Last downloaded"])
        self.leagues.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.season = QComboBox()
        self.season.setAccessibleName("Season")
        self.season.setMinimumWidth(150)
        self.problem = Label(wrap=True)
        self.credit = Label(kind="small", tone="muted", wrap=True)
        self.key = link("", self._ask_for_key)
        self.key.setAutoDefault(False)
        box, self.download_button = self.buttons(GET)
        self.lay_out(
            Label("Get a competition", "title"),
            Label(_ABOUT, tone="muted", wrap=True),
            self.search,
            (self.leagues, 1),
            self.problem,
            row((self.credit, 1), self.key),
            row(Label("Season"), self.season, None, box),
        )
        self.resize(640, 620)
        self.search.textChanged.connect(self._list_competitions)
        self.leagues.currentItemChanged.connect(self._show_chosen)
        self.leagues.itemDoubleClicked.connect(self.accept)
        self.season.currentIndexChanged.connect(self._start_again)
        self._list_competitions()
        self.search.setFocus()

    @property
    def league(self) -> Competition | None:
        index = self.leagues.currentIndex().row()
        return self._listed[index] if index >= 0 else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Let the arrow keys move through the list while the user is typing."""
        is_for_list = isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS
        return is_for_list and QApplication.sendEvent(self.leagues, event)

    def accept(self) -> None:
        """Download and open the competition. The dialog stays open to tell of any shortcoming."""
        if (league := self.league) is None:
            return
        if self._waiting is None:
            try:
                project, state, doubts = self._download(league)
            except InputError as error:
                self._say(error_text(error), "bad")
                return
            except Cancelled:
                return
            self._waiting = project, state
            self.credit.setText(f"Data: {project.origin.credit}.")
            if doubts:
                self._say("\n\n".join(doubts), "ink")
                self.download_button.setText(OPEN_ANYWAY)
                return
        project, state = self._waiting
        settings().setValue("league", league.code)
        if self._window.replace_project(project):
            self._window.show_status(f"Opened {state}")
            super().accept()

    def _download(self, league: Competition) -> tuple[Project, str, list[str]]:
        """Return the project, a line on how fresh it is, and any reasons not to rely on it."""
        season = self.season.currentText() if self.season.currentIndex() else None

        def fetch(progress: Progress) -> "Download":
            from runin.downloads.season_download import download

            return download(league, season, progress=progress)

        fetched = run_task(self, f"Downloading {league.title}…", fetch)
        read = self._read(tuple(map(str, fetched.files)))

        def finish(_: Progress) -> tuple[Project, str, list[str]]:
            from runin.project.updating.from_download import as_downloaded, freshness_of

            project = as_downloaded(read, fetched)
            fresh = freshness_of(project)
            state = f"{project.name} {project.season.label}. {fresh}"
            if fresh.is_behind:
                return project, state, [f"{state} {_ADVICE}", *fetched.notes[:_MOST_NOTES]]
            is_doubtful = fetched.problem or fetched.is_substitute
            return project, state, [state, *fetched.notes[:_MOST_NOTES]] if is_doubtful else []

        return run_task(self, "Opening…", finish)

    def _read(self, files: tuple[str, ...]) -> Project:
        """Read the download, asking about any clubs that the sources spell in several ways."""
        importer = Importer(files)
        project = importer.read(self, ReadOptions())
        if project.origin.report.proposals:
            report = ImportReportDialog(self._window, project, importer, is_open=False)
            if not report.ask():
                raise Cancelled
            project = report.project
            run_task(self, "Remembering the clubs…", lambda _: remember(project.origin.options))
        return project

    def _list_competitions(self) -> None:
        typed = self.search.text().strip()
        self.leagues.setCurrentIndex(self.leagues.rootIndex())
        self.leagues.clear()
        self._listed = matching(typed)
        usual = None if typed else settings().value("league")
        for league in self._listed:
            saved = last_downloaded(league)
            texts = [league.title, league.country, date_text(saved) if saved else ""]
            item = QTreeWidgetItem(self.leagues, texts)
            item.setSizeHint(0, QSize(0, 24))
            if league.code in (self._listed[0].code, usual):
                self.leagues.setCurrentItem(item)
        self._show_chosen()

    def _show_chosen(self) -> None:
        league, chosen = self.league, self.season.currentText()
        self.season.clear()
        self.season.addItem("Current or latest")
        if league:
            self.season.addItems([league.label(year) for year in league.years(dt.date.today())])
            self.season.setCurrentText(chosen)
        self._start_again()

    def _start_again(self) -> None:
        """Forget the last download's outcome, and name the sources that the next would ask."""
        league, has_key, self._waiting = self.league, bool(current_key()), None
        self._say("" if league else _NONE_FOUND, "muted")
        self.download_button.setText(GET)
        self.download_button.setEnabled(league is not None)
        self.key.setText("Change your key…" if has_key else "Add a key for fresher results…")
        self.key.setVisible(bool(league and any(PROVIDERS[e].needs_key for e in league.paths)))
        asked = [e for e in league.paths if has_key or not PROVIDERS[e].needs_key] if league else []
        asked += [INTERNATIONALS.id] if league and league.kind == "national" else []
        self.credit.setText(f"Data: {credit_of(tuple(asked))}." if asked else "")

    def _say(self, text: str, tone: str) -> None:
        self.problem.show_message(text, tone)
        self.problem.setVisible(bool(text))

    def _ask_for_key(self) -> None:
        if KeyDialog(self).ask():
            self._start_again()


class KeyDialog(Form):
    def __init__(self, parent: Form) -> None:
        super().__init__(parent, "Your football-data.org key")
        about = Label(_ABOUT_KEY, wrap=True)
        about.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key.setAccessibleName("Key")
        self.key.setPlaceholderText("Save this empty to forget your key" if current_key() else "")
        self.problem = Label(tone="bad", wrap=True)
        box, self.save_button = self.buttons("Save")
        self.lay_out(about, self.key, self.problem, box)
        self.resize(540, self.heightForWidth(540))
        self.key.setFocus()

    def accept(self) -> None:
        try:
            save_key(self.key.text())
        except InputError as error:
            self.problem.setText(error_text(error))
        else:
            super().accept()
