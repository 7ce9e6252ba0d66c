"""The form for a knockout: its prize, who plays in it, and how they are paired."""

from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.brackets import semi_finals, third_place_tie, with_third_place
from runin.competition.knockout_edits import (
    Pairing,
    Qualifiers,
    entrant_count,
    pairing_of,
    qualifiers_of,
    with_pairing,
    with_qualifiers,
)
from runin.competition.rules import Rules
from runin.competition.season import Season
from runin.competition.stage_edits import unused_name, with_stage
from runin.competition.stages import Gap, KnockoutStage
from runin.competition.zones import TOP_OF_TABLE, zones_for
from runin.errors import InputError
from runin.grammar import counted, ordinal
from runin_app.dialogs.rules.fields import (
    StageForm,
    check_box,
    form,
    show_number,
    show_tick,
    spin_box,
)
from runin_app.dialogs.rules.rounds_editor import RoundsEditor
from runin_app.widgets.choice_box import ChoiceBox
from runin_app.widgets.layout import row
from runin_app.widgets.plain_text import Label

NEW_PLAY_OFF = "Play-off"

_PAIRINGS: dict[Pairing, str] = {
    "fixed": "A fixed bracket",
    "reseeded": "Reseeded: best against worst in each round",
    "drawn": "Drawn round by round",
}


class Prize(NamedTuple):
    """What a knockout decides. With none of these, it is the title."""

    winner_joins: str | None = None
    loser_joins: str | None = None
    decides_places: bool = False

    @property
    def words(self) -> str:
        joins = ("winner", self.winner_joins), ("loser", self.loser_joins)
        stakes = [f"the {who} joins {zone}" for who, zone in joins if zone]
        text = " and ".join(stakes + ["the final places"] * self.decides_places) or "the title"
        return text[0].upper() + text[1:]


class KnockoutForm(StageForm):
    """Edits a knockout field by field, so that a preset keeps the details that have no field."""

    def __init__(self, rules: Rules, season: Season, index: int) -> None:
        super().__init__(rules, season, index)
        stage, size = self.stage, season.place_count
        self._group_count = rules.table.group_count
        self._model = stage  # New places start from this, so that stepping back restores it.
        self._zones = {z.name: z for z in zones_for(rules, season) if z.round is None}
        prize = Prize(*stage.joins, stage.decides_places)
        prizes = {each: each.words for each in (*self._prizes(), prize)}
        self.prize = ChoiceBox("At stake", prizes, prize, self._change_prize)
        self.first = spin_box("From place", 1, (1, size), self._change_places)
        self.last = spin_box("To place", 1, (1, size), self._change_places)
        span = 0, self._group_count - 1
        self.rest = spin_box("Best of the next place", 0, span, self._change_places)
        self._rest_words, self._entrants = Label(), Label(tone="muted")
        self._pairings = {k: v for k, v in _PAIRINGS.items() if rules.has_table or k != "reseeded"}
        self.pairing = ChoiceBox("Pairing", self._pairings, "fixed", self._change_pairing)
        self.third_place = check_box("A match for third place", False, self._change_third_place)
        self.has_gap = check_box("", False, self._change_gap)
        self.gap = spin_box("Widest gap in points", 0, (0, 99), self._change_gap)
        self.rounds = RoundsEditor(season, self._take)
        places = self.first, Label("to"), self.last
        rest = Label("of each group, and the best"), self.rest, self._rest_words
        fields = form(
            ("Name", row((self.name, 2), Label("At stake"), (self.prize, 3))),
            (
                "Places" if rules.has_table else "Entrants",
                row(*places, *rest, self._entrants, None),
            ),
            ("Pairing", row((self.pairing, 1), self.third_place, gap=16)),
            ("Played", row(self.has_gap, self.gap, Label("points"), None)),
        )
        self.lay_out(fields, (self.rounds, 1), top=0)
        fields.setRowVisible(fields.rowCount() - 1, rules.has_table and not rules.table.groups)
        for unused in (*(() if rules.has_table else places), *(() if rules.table.groups else rest)):
            unused.hide()
        self._show_places(qualifiers_of(stage, self._group_count))
        self._show()

    @property
    def stage(self) -> KnockoutStage:
        stage = self.rules.stages[self.index]
        assert isinstance(stage, KnockoutStage)
        return stage

    def amend_stage(self, **changes: object) -> None:
        self._model = replace(self._model, **changes)
        super().amend_stage(**changes)

    def _prizes(self) -> list[Prize]:
        prizes = [Prize()] if self.rules.title_knockout is None else []
        if self.rules.has_table and not self.rules.table.groups:
            prizes.append(Prize(decides_places=True))
        zones = [(name, zone) for name, zone in self._zones.items() if name != TOP_OF_TABLE]
        return prizes + [Prize(name) if zone.wanted else Prize(None, name) for name, zone in zones]

    @property
    def _places(self) -> Qualifiers:
        return Qualifiers(self.first.value(), self.last.value(), self.rest.value())

    def _show_places(self, places: Qualifiers) -> None:
        for box, value in zip((self.first, self.last, self.rest), places, strict=True):
            show_number(box, value)

    def _show(self) -> None:
        stage = self.stage
        self._rest_words.setText(f"placed {ordinal(self.last.value() + 1)}")
        self._entrants.setText(counted(entrant_count(stage), "team"))
        self.pairing.offer(self._pairings, pairing_of(stage))
        self.pairing.setEnabled(len(stage.ties) > 1)
        show_tick(self.third_place, third_place_tie(stage) is not None)
        self.third_place.setEnabled(bool(semi_finals(stage)))
        gap = stage.gap or Gap((self.first.value(), self.first.value() + 1), self.gap.value())
        self.has_gap.setText(f"Only if {' and '.join(map(ordinal, gap.places))} are within")
        show_tick(self.has_gap, stage.gap is not None)
        show_number(self.gap, gap.at_most)
        self.has_gap.setEnabled(stage.gap is not None or not stage.decides_title)
        self.gap.setEnabled(stage.gap is not None)
        self.rounds.show_stage(stage, self.rules)

    def _take(self, stage: KnockoutStage) -> None:
        """Take any change but that of the places, whose fields then show the stage's own."""
        self._model = stage
        self._show_places(qualifiers_of(stage, self._group_count))
        self._put(stage)

    def _put(self, stage: KnockoutStage, problem: str = "") -> None:
        self.amend(with_stage(self.rules, self.index, stage), problem)
        self._show()

    def _change_prize(self) -> None:
        prize = self.prize.value
        zone = self._zones.get(prize.winner_joins or prize.loser_joins or "")
        skips = bool(zone and zone.wanted and zone.skips_ineligible)
        stage = replace(self.stage, skips_ineligible=skips, **prize._asdict())
        self._take(replace(stage, gap=None) if stage.decides_title else stage)
        if zone and stage.name.rstrip("0123456789 ") == NEW_PLAY_OFF:
            self.name.setText(unused_name(f"{zone.name} play-off", self.rules))
        if zone and self._prize_error():  # The usual entrants are those next to the zone.
            (top, bottom), count = zone.places, self.last.value() - self.first.value() + 1
            below = Qualifiers(bottom + 1, min(bottom + count, self.season.place_count))
            above = Qualifiers(top - (1 if self._group_count > 1 else 2), top - 1)
            self._show_places(below if zone.wanted else above)
            self._change_places()

    def _change_places(self) -> None:
        stage, places = self._model, self._places
        try:
            if places != qualifiers_of(stage, self._group_count):
                stage = with_qualifiers(stage, places, self._group_count)
        except InputError as error:
            self._put(self.stage, str(error))
        else:
            self._put(stage, self._prize_error())

    def _prize_error(self) -> str:
        (winner, loser), places = self.stage.joins, self._places
        if loser and not winner and places.team_count(self._group_count) > 2:
            return "A play-out is between two teams."
        zone = self._zones.get(winner or loser or "")
        if zone and places.first <= zone.places[1] and zone.places[0] <= places.last:
            return f"Choose places outside {zone.name} for its play-off."
        return ""

    def _change_pairing(self) -> None:
        self._take(with_pairing(self.stage, self.pairing.value))

    def _change_third_place(self) -> None:
        self._take(with_third_place(self.stage, self.third_place.isChecked()))

    def _change_gap(self) -> None:
        first = qualifiers_of(self.stage, self._group_count).first
        places = self.stage.gap.places if self.stage.gap else (first, first + 1)
        gap = Gap(places, self.gap.value()) if self.has_gap.isChecked() else None
        self._take(replace(self.stage, gap=gap))
