"""The base of the Share and Print dialogs: a card's live preview, its words, and saving it."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from runin.progress import Cancelled, Progress, part_of
from runin.project.saved_export import SavedExport
from runin.report.alt_text import alt_text
from runin.report.cards.build import build_card
from runin.report.cards.card_content import Card
from runin.report.cards.card_spec import CardSpec, HouseStyle
from runin.report.context import ReportContext
from runin_app.dialogs.export import save_export
from runin_app.dialogs.export.export_preview import Picture
from runin_app.dialogs.export.repeat_check_box import RepeatCheckBox
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.state.document import Document
from runin_app.state.house_style import house_style, remember_house_style
from runin_app.state.jobs import Job
from runin_app.state.settings import last_folder
from runin_app.widgets.buttons import button
from runin_app.widgets.forms import Form
from runin_app.widgets.plain_text import Label
from runin_app.widgets.task import run_task

_PAUSE_MS = 150  # A burst of typing or ticking makes one preview.
_LONGEST_HEADLINE, _LONGEST_CREDIT = 200, 80


class Drawn(NamedTuple):
    context: ReportContext
    card: Card
    image: QImage
    alt_text: str
    font_notes: list[str]


class CardDialog(Form):
    """Subclasses lay the controls out. `drawn` is None whenever the preview lags the choices."""

    def __init__(
        self, parent: QWidget, title: str, document: Document, spec: CardSpec, team: str | None
    ) -> None:
        super().__init__(parent, title)
        self.spec, self.house, self._team = spec, house_style(), team
        self.drawn: Drawn | None = None
        self._snapshot = Snapshot(document)
        self._context: ReportContext | None = None
        self._kept: str | None = None
        self.picture, self.note = Picture(), Label(tone="bad", wrap=True)
        self.headline = QLineEdit(maxLength=_LONGEST_HEADLINE)
        self.headline.setAccessibleName("Headline")
        self.credit = QLineEdit(self.house.credit, maxLength=_LONGEST_CREDIT)
        self.credit.setAccessibleName("Credit")
        self.credit.setPlaceholderText("Your name or handle")
        self.logo = button("", self._add_or_remove_logo)
        self.logo.setAutoDefault(False)
        self.repeat = RepeatCheckBox(document)
        self.job, self._pause = Job(self), QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.job.ready.connect(self.show_drawn)
        self.job.refused.connect(self.show_refusal)
        self._pause.timeout.connect(self._draw)
        self.headline.textChanged.connect(lambda text: self.choose(headline=text))
        self.credit.textChanged.connect(lambda text: self._restyle(credit=text))
        self.choose()

    @property
    def file_name(self) -> str:
        return f"{self._snapshot.project.name} {self.card_name}"

    @property
    def card_name(self) -> str:
        """A name that differs from card to card, so that none displaces another from the set."""
        raise NotImplementedError

    def choose(self, **choices: object) -> None:
        """Change fields of the spec, and fade the preview until it has been drawn again."""
        self.spec, self.drawn = replace(self.spec, **choices), None
        self.job.cancel()
        self.picture.fade()
        self.logo.setText("Remove logo" if self.house.logo else "Add logo…")
        self._pause.start(_PAUSE_MS if self._context else 0)

    def show_drawn(self, drawn: Drawn) -> None:
        self.drawn, self._context = drawn, drawn.context
        self.picture.show_image(drawn.image)
        self.picture.setAccessibleDescription(drawn.alt_text)
        self.headline.setPlaceholderText(drawn.card.story.headline)
        is_being_typed = self.headline.hasFocus() and not self.headline.text()
        if not (self.spec.headline or is_being_typed):
            self._suggest(drawn.card.story.headline)
        self.note.setText(" ".join(drawn.font_notes))

    def show_refusal(self, reason: str) -> None:
        self.picture.show_image(QImage())
        self.note.setText(reason)

    def current(self) -> Drawn:
        """Return the card as it is now chosen, drawing it if the preview has yet to."""
        spec, style = self.spec, self.house
        return self.drawn or run_task(self, "Drawing…", lambda done: self._make(spec, style, done))

    def save_as(self, suffixes: tuple[str, ...]) -> None:
        from runin.export.write import write_card

        card = self.current().card
        path = save_export.choose_path(self, self.file_name.removesuffix(suffixes[0]), suffixes)
        run_task(self, f"Writing {path.name}…", lambda _: write_card(path, card))
        self.finish(path.name, f"Saved {path.name}")

    def finish(self, file_name: str, outcome: str) -> None:
        """Say what was done, and add the card to the project's set if the box is ticked."""
        self._keep(file_name)
        save_export.announce(self, outcome)

    def done(self, result: int) -> None:
        self._pause.stop()
        self.job.cancel()
        remember_house_style(self.house)
        if self._kept is None and self.drawn:  # The tick alone is enough.
            self._keep(self.file_name)
        super().done(result)

    def _keep(self, file_name: str) -> None:
        if self.repeat.isChecked():
            project, self._kept = self._snapshot.project, file_name
            scenario = None if project.active is None else project.scenario.name
            export = SavedExport(file_name, "card", team=self._team, scenario=scenario)
            spec = replace(self.spec, match=None)  # Each week has its own match.
            self.repeat.remember(replace(export, card=spec, style=self.house))

    def _draw(self) -> None:
        spec, style = self.spec, self.house
        self.job.start(lambda progress: self._make(spec, style, progress))

    def _make(self, spec: CardSpec, style: HouseStyle, progress: Progress) -> Drawn:
        """Draw on a worker. matplotlib gives each thread its own copy of every font."""
        from runin.export.drawing.font_fallback import missing_font_notes
        from runin.export.image import card_bytes

        context = self._context or self._snapshot.subject(part_of(progress, 0, 2))
        context = dataclasses.replace(context, team=self._team)
        card = build_card(context, spec, style, part_of(progress, 1, 2))
        progress(1)
        image = save_export.image_from(card_bytes(card))
        return Drawn(context, card, image, alt_text(card), missing_font_notes(card.letters))

    def _suggest(self, headline: str) -> None:
        """Offer the card's own headline for editing. Until it is edited, it follows the card."""
        if headline != self.headline.text():
            with QSignalBlocker(self.headline):
                self.headline.setText(headline)
            self.headline.setCursorPosition(0)

    def _restyle(self, **changes: object) -> None:
        self.house = replace(self.house, **changes)
        self.choose()

    def _add_or_remove_logo(self) -> None:
        self._restyle(logo=b"" if self.house.logo else self._ask_for_logo())

    def _ask_for_logo(self) -> bytes:
        from runin.export.logo import read_logo

        kinds = "Pictures (*.png *.jpg *.jpeg *.webp *.gif *.bmp)"
        name, _ = QFileDialog.getOpenFileName(self, "Choose a logo", str(last_folder()), kinds)
        if not name:
            raise Cancelled
        return run_task(self, "Reading the logo…", lambda _: read_logo(Path(name)))
