"""The page of named, coloured ranges of places."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QLineEdit, QMenu, QPushButton, QScrollArea, QWidget

from runin.competition.rules import Rules, Zone
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage, Stage
from runin.competition.zones import TITLE, plain_zones
from runin.presets.rule_versions import standard_zones
from runin_app.dialogs.rules.fields import RulesPage, hint, plain_button, show_number, spin_box
from runin_app.widgets.buttons import Callback, menu_button
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.layout import column, row
from runin_app.widgets.plain_text import Label

COLOURS = {
    "Gold": "#e69f00",
    "Blue": "#0072b2",
    "Sky blue": "#56b4e9",
    "Green": "#009e73",
    "Olive": "#999933",
    "Pink": "#cc79a7",
    "Red": "#d55e00",
}
_KINDS = {(True, False): "To aim for", (False, False): "To avoid", (True, True): "Eligible only"}
_COMMON = ("Title", "Promotion", "Play-offs", "Europe", "Relegation play-off", "Relegation")


def swatch(colour: str) -> QIcon:
    square = QPixmap(14, 14)
    square.fill(QColor(colour))
    return QIcon(square)


class ZoneLine(QWidget):
    def __init__(self, zone: Zone, page: "ZonesPage") -> None:
        super().__init__()
        self.zone, self._page = zone, page
        self.known_as = zone.name  # The play-offs refer to the zone by this name.
        self.colour_button = QPushButton(swatch(zone.colour), " ", autoDefault=False)
        self.colour_button.setAccessibleName("Colour")
        menu = QMenu(self.colour_button)
        for name, colour in COLOURS.items():
            menu.addAction(swatch(colour), name, partial(self.set_colour, colour))
        menu.addAction("Another colour…", self._ask_colour)
        self.colour_button.setMenu(menu)
        self.name = QLineEdit(zone.name, maxLength=max(len(zone.name), 40))
        self.name.setAccessibleName("Zone name")
        self.name.setCursorPosition(0)
        self.name.textChanged.connect(lambda text: self._amend(name=text.strip()))
        self.first, self.last = (
            spin_box(name, 1, (1, 1), partial(self._move_end, end))
            for end, name in enumerate(("From place", "To place"))
        )
        tables = {"": page.rules.table.name} | {t.name: t.name for t in page.rules.aggregates}
        self.table = ChoiceBox("Table", tables, zone.table, self._change_table)
        kind = zone.wanted, zone.wanted and zone.skips_ineligible
        self.kind = ChoiceBox("Kind of zone", _KINDS, kind, self._change_kind)
        self.kind.setMinimumContentsLength(8)
        self.up = plain_button("↑", partial(page.move_up, self), "Move this zone up")
        self.remove = plain_button("×", partial(page.remove, self), "Remove this zone")
        parts = self.first, Label("to"), self.last, self.table, self.kind, self.up, self.remove
        self.setLayout(row(self.colour_button, (self.name, 1), *parts, gap=5))
        self.table.setVisible(len(tables) > 1)
        self._show_places()

    @property
    def places(self) -> range:
        return range(self.first.value(), self.last.value() + 1)

    def set_colour(self, colour: str) -> None:
        self.colour_button.setIcon(swatch(colour))
        self._amend(colour=colour)

    @property
    def _size(self) -> int:
        season = self._page.season
        return len(season.teams) if self.zone.table else season.place_count

    def _stored(self, place: int, wanted: bool) -> int:
        """Count relegation from the bottom, so that it stays there if the league changes size."""
        return place if wanted else place - self._size - 1

    def _show_places(self) -> None:
        for box, place in zip((self.first, self.last), self.zone.places, strict=True):
            show_number(box, place if place > 0 else self._size + 1 + place)
            box.setMaximum(max(self._size, box.value()))

    def _move_end(self, end: int) -> None:
        places = list(self.zone.places)
        places[end] = self._stored((self.first, self.last)[end].value(), self.zone.wanted)
        self._amend(places=tuple(places))

    def _change_kind(self) -> None:
        wanted, skips = self.kind.value
        places = tuple(self._stored(box.value(), wanted) for box in (self.first, self.last))
        self._amend(places=places, wanted=wanted, skips_ineligible=skips)

    def _change_table(self) -> None:
        self._amend(table=self.table.value)
        self._show_places()

    def _amend(self, **changes: object) -> None:
        self.zone = replace(self.zone, **changes)
        self._page.take_zones()

    def _ask_colour(self) -> None:
        chosen = QColorDialog.getColor(QColor(self.zone.colour), self, "Zone colour")
        if chosen.isValid():
            self.set_colour(chosen.name())


class ZonesPage(RulesPage):
    def __init__(self, rules: Rules, season: Season) -> None:
        super().__init__(rules, season)
        self.lines: list[ZoneLine] = []
        self._column = column(gap=6)
        self.add_button = menu_button("Add a zone", self._additions)
        inside = QWidget()
        inside.setLayout(column(self._column, row(self.add_button, None), None, gap=10))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(inside)
        advice = "Each zone gets its own chances. A place in two takes the colour of the first."
        within = " Places count within each group." if season.groups else ""
        self.lay_out(hint(advice + within), (scroll, 1))
        for zone in rules.zones or plain_zones(rules, season):
            self._append(zone)
        self._arrange()

    def take_zones(self) -> None:
        """Amend the rules' zones. A play-off follows its zone's name, and who is eligible."""
        zones = tuple(line.zone for line in self.lines)
        names = {zone.name for zone in zones}
        if "" in names or len(names) < len(zones):
            self.amend_rules(zones=zones)  # Refused, and the play-offs keep their links.
            return
        skipped = {zone.name: zone.skips_ineligible for zone in self.rules.zones}
        now: dict[str | None, Zone] = {line.known_as: line.zone for line in self.lines}
        for line in self.lines:
            line.known_as = line.zone.name

        def following(stage: Stage) -> Stage:
            if not isinstance(stage, KnockoutStage):
                return stage
            winner, loser = (now[name].name if name in now else name for name in stage.joins)
            zone = now.get(stage.winner_joins)
            if zone and zone.skips_ineligible != skipped.get(stage.winner_joins or "", False):
                stage = replace(stage, skips_ineligible=zone.skips_ineligible)
            return replace(stage, winner_joins=winner, loser_joins=loser)

        self.amend_rules(zones=zones, stages=tuple(map(following, self.rules.stages)))

    def add(self, name: str) -> None:
        known = standard_zones().get(name, {})
        wanted, size = known.get("wanted", True), self.season.place_count
        taken = {place for line in self.lines for place in line.places}
        free = [place for place in range(1, size + 1) if place not in taken] or [1]
        place = 1 if name == TITLE else free[0] if wanted else free[-1] - size - 1
        zones = [line.zone for line in self.lines]
        unused = [c for c in COLOURS.values() if c not in {zone.colour for zone in zones}]
        colour = known.get("colour") or [*unused, COLOURS["Blue"]][0]
        line = self._append(Zone(name, (place, place), colour, wanted))
        self.lines.sort(key=lambda each: each.kind.value[0], reverse=True)
        self._arrange()
        line.name.setFocus()
        line.name.selectAll()
        self.take_zones()

    def move_up(self, line: ZoneLine) -> None:
        index = self.lines.index(line)
        self.lines.insert(index - 1, self.lines.pop(index))
        self._arrange()
        self.take_zones()

    def remove(self, line: ZoneLine) -> None:
        self.lines.remove(line)
        line.hide()
        line.deleteLater()
        self._arrange()
        self.take_zones()

    def _additions(self) -> list[tuple[str, Callback]]:
        used = {line.zone.name for line in self.lines}
        used |= {TITLE} if self.rules.title_knockout else set()
        own = next(f"Zone {n}" for n in range(1, len(used) + 2) if f"Zone {n}" not in used)
        common = [(name, partial(self.add, name)) for name in _COMMON if name not in used]
        return [*common, ("With a name of your own", partial(self.add, own))]

    def _append(self, zone: Zone) -> ZoneLine:
        self.lines.append(ZoneLine(zone, self))
        return self.lines[-1]

    def _arrange(self) -> None:
        for index, line in enumerate(self.lines):
            self._column.removeWidget(line)
            self._column.addWidget(line)
            line.up.setEnabled(index > 0)
            line.remove.setEnabled(len(self.lines) > 1)
