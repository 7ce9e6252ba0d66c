"""The Share dialog, which designs a card to post, and opens on the one that suits the tab."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
)

from runin.analysis.round_chances import main_knockout
from runin.competition.match import Fixture
from runin.report.cards.build import KINDS, columns_for, kinds_for
from runin.report.cards.card_spec import CARD_SUFFIXES, SHAPES, CardSpec, Kind
from runin.report.context import ReportContext
from runin.text_direction import isolate_names
from runin_app import theme
from runin_app.dialogs.export.card_dialog import CardDialog, Drawn
from runin_app.dialogs.export.snapshot import Snapshot
from runin_app.state.house_style import remember_choice, usual_spec
from runin_app.widgets.buttons import Segmented, button, link
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.plain_text import Label
from runin_app.widgets.task import run_task

PHONE_WIDTH = 400
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def share(window: DocumentWindow) -> None:
    context = run_task(window, "Simulating…", Snapshot(window.document).subject)
    ShareDialog(window, context).ask()


def opening_spec(window: DocumentWindow, context: ReportContext) -> CardSpec:
    """Choose the card for the tab on show, with the selected team, zone and match."""
    document, tab, forecast = (
        window.document,
        window.current_view.accessibleName(),
        context.forecast,
    )
    fixture = document.fixture
    is_to_play = any(match.fixture == fixture for match in forecast.season.remaining)
    is_knockout = main_knockout(forecast) and forecast.season.is_table_over
    by_tab: dict[str, Kind] = {
        "Season": "table" if is_knockout or not document.zone else "race",
        "This round": "round",
        "Team": "team" if forecast.setup.scenario.is_empty else "run-in",
        "Matches": "match" if is_to_play else "round",
        "Timeline": "timeline",
    }
    kind = by_tab.get(tab, "race")
    if getattr(getattr(window.current_view, "shown_page", None), "kind", "") == "bracket":
        kind = "bracket"
    kind = kind if kind in kinds_for(context) else "race"
    zone = document.zone.name if document.zone else ""
    return _for_kind(usual_spec(kind), kind, document.team, zone, fixture if is_to_play else None)


def _for_kind(spec: CardSpec, kind: Kind, team: str, zone: str, match: Fixture | None) -> CardSpec:
    """Return a spec in the same shape and theme, with only the choices that this kind heeds."""
    heeds = KINDS[kind].choices
    spec = CardSpec(kind, spec.shape, spec.dark, zone * ("zone" in heeds))
    return replace(
        spec,
        teams=(team,) * bool(team and "team" in heeds),
        match=match if "match" in heeds else None,
    )


class ShareDialog(CardDialog):
    def __init__(self, window: DocumentWindow, context: ReportContext) -> None:
        document, forecast = window.document, context.forecast
        is_of_team = window.current_view.accessibleName() in ("Team", "Timeline")
        team = document.team if is_of_team else document.chosen_team
        super().__init__(window, "Share", document, opening_spec(window, context), team)
        kinds = {each: KINDS[each].title for each in kinds_for(context)}
        teams = {"": "None in particular"} | {each: each for each in forecast.teams}
        zones = {"": "Whichever matters most"} | {zone.name: zone.name for zone in forecast.zones}
        matches: dict[Fixture | None, str] = {None: "The biggest to come"}
        matches |= {match.fixture: str(match.fixture) for match in forecast.season.remaining}
        zone = document.zone.name if document.zone else ""
        self.kind = ChoiceBox("Card", kinds, self.spec.kind, self._choose_kind)
        self.team = ChoiceBox("Team", teams, team or "", self._choose_team)
        self.zone = ChoiceBox("Race", zones, zone, self._choose_zone)
        self.match: ChoiceBox[Fixture | None] = ChoiceBox(
            "Match", matches, self.spec.match, lambda: self.choose(match=self.match.value)
        )
        ranked = (forecast.teams[each] for each in forecast.order)
        self.teams = _Ticks("Teams", {team: context.looks[team].short_name for team in ranked})
        self.columns = _Ticks("Columns", {title: title for title in columns_for(context)})
        self.reset = link("Choose for me", lambda: self.choose(teams=(), columns=()))
        self.shape = Segmented("Shape", ["16:9", "Square", "4:5"])
        self.shape.set_index(list(SHAPES).index(self.spec.shape))
        self.colours = Segmented("Colours", ["Light", "Dark"])
        self.colours.set_index(self.spec.dark)
        self.phone = QCheckBox("Phone size")
        self.alt = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.alt.setMaximumHeight(58)
        self.alt.setAccessibleName("Alt text")
        self.alt.setFont(theme.font("small"))
        self.copy_alt = link("Copy alt text", self._copy_alt_text)
        self.copy_button = button("Copy", self.copy, primary=True)
        self.save_button = button("Save…", lambda: self.save_as(CARD_SUFFIXES))
        self.outcome = Label(tone="good")
        self._arrange()
        self.teams.changed.connect(lambda: self.choose(teams=self.teams.ticked))
        self.columns.changed.connect(lambda: self.choose(columns=self.columns.ticked))
        self.shape.chosen.connect(self._choose_look)
        self.colours.chosen.connect(self._choose_look)
        self.phone.toggled.connect(lambda is_on: self.picture.limit(PHONE_WIDTH * is_on))
        self.resize(min(1200, window.width()), min(720, window.height()))

    def copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.current().image)
        self.finish(self.file_name, "Copied the picture")

    def finish(self, file_name: str, outcome: str) -> None:
        """Stay open, since the alt text is wanted next, or the same card in another shape."""
        super().finish(file_name, outcome)
        self.outcome.setText(outcome)

    def show_drawn(self, drawn: Drawn) -> None:
        super().show_drawn(drawn)
        self.alt.setPlainText(isolate_names(drawn.alt_text))
        self.teams.tick(drawn.card.story.chosen.teams)
        self.columns.tick(drawn.card.story.chosen.columns)
        self.outcome.clear()

    def show_refusal(self, reason: str) -> None:
        super().show_refusal(reason)
        self.alt.clear()
        self.outcome.clear()

    @property
    def card_name(self) -> str:
        spec = self.spec
        team = spec.teams[0] if len(spec.teams) == 1 else ""
        words = spec.kind, team, spec.zone, spec.shape, "dark" * spec.dark
        return f"{' '.join(filter(None, words))}.png"

    def _arrange(self) -> None:
        self._form = form = QFormLayout(verticalSpacing=8)
        for each in (self.kind, self.team, self.zone, self.match, self.headline, self.credit):
            form.addRow(each.accessibleName(), each)
        form.addRow("", row(self.logo, None))
        self._ticks = row((self.teams, 1), (self.columns, 1))
        left = column(form, (self._ticks, 1000), row(self.reset, None), None)
        right = column(
            row(self.shape, self.colours, None, self.phone),
            (self.picture, 1),
            self.note,
            row((self.alt, 1), self.copy_alt),
        )
        close = button("Close", self.reject)
        ending = row(self.repeat, None, self.outcome, close, self.save_button, self.copy_button)
        self.lay_out((row((left, 3), (right, 7), gap=theme.MARGIN), 1), Rule(), ending)
        self.copy_button.setDefault(True)
        self._offer_choices()

    def _offer_choices(self) -> None:
        heeds = KINDS[self.spec.kind].choices
        for name, box in (("zone", self.zone), ("match", self.match)):
            self._form.setRowVisible(box, name in heeds)
        self.teams.setHidden("teams" not in heeds)
        self.reset.setHidden("teams" not in heeds)
        self.columns.setHidden("columns" not in heeds)

    def _choose_kind(self) -> None:
        self.headline.clear()  # It was written for the other card.
        chosen = self.kind.value, self.team.value, self.zone.value, self.match.value
        self.spec = _for_kind(self.spec, *chosen)
        self._offer_choices()
        self.choose()

    def _choose_team(self) -> None:
        """Make the team the subject of a card about one team, or set it in bold on any other."""
        self._team = self.team.value or None
        is_subject = "team" in KINDS[self.spec.kind].choices
        self.choose(teams=(self._team,) * bool(self._team) if is_subject else self.spec.teams)

    def _choose_zone(self) -> None:
        is_race = self.spec.kind in ("race", "timeline")  # Another race has other teams in it.
        self.choose(zone=self.zone.value, teams=() if is_race else self.spec.teams)

    def _choose_look(self) -> None:
        self.choose(shape=list(SHAPES)[self.shape.index], dark=bool(self.colours.index))
        remember_choice("shape", self.spec.shape)
        remember_choice("theme", "dark" if self.spec.dark else "light")

    def _copy_alt_text(self) -> None:
        QGuiApplication.clipboard().setText(self.current().alt_text)
        self.outcome.setText("Copied the alt text")


class _Ticks(QListWidget):
    """A list of check boxes. Only the user's choice emits `changed`."""

    changed = Signal()

    def __init__(self, name: str, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(120)
        self._items = {option: QListWidgetItem(title, self) for option, title in titles.items()}
        self.tick(())
        self.itemChanged.connect(self.changed)

    @property
    def ticked(self) -> tuple[str, ...]:
        return tuple(name for name, item in self._items.items() if item.checkState() == _TICKED)

    def tick(self, options: Sequence[str]) -> None:
        with QSignalBlocker(self):
            for name, item in self._items.items():
                item.setCheckState(_TICKED if name in options else _UNTICKED)
