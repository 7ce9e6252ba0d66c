"""A row of pickers that reads as one condition: "Arsenal will end with at least 90 points"."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from runin.analysis.events.conditions import ANY_TEAM, NO_TEAM, Condition, Subject
from runin.analysis.events.predicates import (
    MEASURES,
    PLACE_RELATIONS,
    RELATIONS,
    RESULT_VERBS,
    UNBEATEN,
    Above,
    HasResult,
    Predicate,
    Threshold,
)
from runin.analysis.events.question_terms import QuestionTerms
from runin.errors import InputError
from runin.grammar import ordinal
from runin_app.widgets.layout import row

Value = TypeVar("Value")

_WIDEST = 250
_MOST = 999


class Choice(QComboBox, Generic[Value]):
    """A drop-down list in which each entry stands for a value."""

    def __init__(self, name: str, entries: Mapping[str, Value] | None = None) -> None:
        super().__init__(maxVisibleItems=25)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaximumWidth(_WIDEST)
        self.setAccessibleName(name)
        self._entries: Mapping[str, Value] = {}
        self.offer(entries or {})

    @property
    def value(self) -> Value:
        return self._entries[self.currentText()]

    def offer(self, entries: Mapping[str, Value]) -> None:
        """List these entries, and keep the chosen one if it is among them."""
        is_new, self._entries = [*entries] != [*self._entries], entries
        if is_new:
            chosen = self.currentText()
            with QSignalBlocker(self):
                self.clear()
                self.addItems([*entries])
                self.setCurrentText(chosen)
            self.view().setMinimumWidth(self.sizeHint().width())

    def choose(self, value: object) -> None:
        if titles := [title for title, each in self._entries.items() if each == value]:
            with QSignalBlocker(self):
                self.setCurrentText(titles[0])


class ConditionPicker(QWidget):
    changed = Signal()  # Only the user's choices emit it.

    def __init__(self, terms: QuestionTerms, team: str) -> None:
        super().__init__()
        self.who: Choice[Subject] = Choice("Who")
        self.negated = Choice("Will or will not", {"will": False, "will not": True})
        # An entry is a whole predicate, or else the kind of one that other pickers complete.
        self.what: Choice[Predicate | str] = Choice("What")
        self.place: Choice[int] = Choice("Place")
        beyond = {text.strip() or "exactly": each for each, text in PLACE_RELATIONS.items()}
        self.place_relation = Choice("Or higher or lower", beyond)
        self.relation = Choice("At least or at most", {v: k for k, v in RELATIONS.items()})
        self.number = QSpinBox(minimum=-_MOST, maximum=_MOST)
        self.number.setAccessibleName("Number")
        matches_each = 2 * len(terms.season.table_matches) // len(terms.season.teams)
        self.number.setValue(matches_each * terms.rules.win * 2 // 3)  # A strong team's points.
        self.measure = Choice("Of what", {plural: key for key, (_, plural) in MEASURES.items()})
        self.rival: Choice[str] = Choice("Rival")
        self.match: Choice[HasResult] = Choice("Match")
        self._details: dict[object, tuple[QWidget, ...]] = {
            "place": (self.place, self.place_relation),
            "total": (self.relation, self.number, self.measure),
            "above": (self.rival,),
            **dict.fromkeys(RESULT_VERBS, (self.match,)),
        }
        details = dict.fromkeys(each for parts in self._details.values() for each in parts)
        self.setLayout(row(self.who, self.negated, self.what, *details, None, gap=6))
        for box in self.findChildren(QComboBox):
            box.currentIndexChanged.connect(self._take_choice)
        self.number.valueChanged.connect(self._take_choice)
        self.set_terms(terms)
        self.set_team(team)

    @property
    def condition(self) -> Condition:
        """The condition on show. One that has no meaning raises `InputError`."""
        return self._terms.condition(self.who.value, self._predicate(), self.negated.value)

    def set_terms(self, terms: QuestionTerms) -> None:
        """Offer what this competition has, and keep every choice that it still allows."""
        self._terms = terms
        subjects = {"Any team": ANY_TEAM, "No team": NO_TEAM}
        if len(new := terms.newcomers) > 1:
            subjects["All the new clubs"] = Subject(new)
            subjects |= {"Any new club": Subject(new, "any"), "No new club": Subject(new, "none")}
        self.who.offer(subjects | {team: Subject((team,)) for team in terms.season.teams})
        self._offer_the_rest()

    def set_team(self, team: str) -> None:
        self.who.choose(Subject((team,)))
        self._offer_the_rest()

    def set_condition(self, condition: Condition) -> None:
        self.who.choose(condition.subject)
        self.negated.choose(condition.negated)
        self._offer_the_rest()
        match predicate := condition.predicate:
            case Threshold("place", relation, number):
                self.what.choose("place")
                self.place.choose(number)
                self.place_relation.choose(relation)
            case Threshold(measure, relation, number) if predicate != UNBEATEN:
                self.what.choose("total")
                self.relation.choose(relation)
                self.measure.choose(measure)
                with QSignalBlocker(self.number):
                    self.number.setValue(number)
            case Above(rival):
                self.what.choose("above")
                self.rival.choose(rival)
            case HasResult():
                self.what.choose(predicate.result)
                self._offer_the_rest()
                self.match.choose(predicate)
            case _:
                self.what.choose(predicate)
        self._offer_the_rest()

    def _predicate(self) -> Predicate:
        match kind := self.what.value:
            case "place":
                return Threshold("place", self.place_relation.value, self.place.value)
            case "total":
                return Threshold(self.measure.value, self.relation.value, self.number.value())
            case "above":
                return Above(self.rival.value)
            case str() if self.match.count():
                return self.match.value
            case str():
                raise InputError("Choose one team that has a match left, to ask about a result.")
        return kind

    def _take_choice(self) -> None:
        self._offer_the_rest()
        self.changed.emit()

    def _offer_the_rest(self) -> None:
        """Fill and show the pickers that depend on who and what is chosen."""
        terms, teams = self._terms, self.who.value.teams
        rules, season = terms.rules, terms.season
        kinds: dict[str, Predicate | str] = {e.phrase(rules, {}): e for e in terms.endings}
        if rules.has_table:
            kinds |= {"stay unbeaten": UNBEATEN, "finish…": "place", "end with…": "total"}
        kinds[Above("").phrase(rules, {}).rstrip() + "…"] = "above"
        self.what.offer(kinds | {f"{verb}…": result for result, verb in RESULT_VERBS.items()})
        self.place.offer({ordinal(place): place for place in range(1, season.place_count + 1)})
        self.rival.offer({team: team for team in season.teams if (team,) != teams})
        kind = self.what.value
        result = next((each for each in RESULT_VERBS if each == kind), None)
        matches = terms.results(teams[0], result) if result and len(teams) == 1 else []
        self.match.offer({each.opponent({}): each for each in matches})
        shown = self._details[kind] if isinstance(kind, str) else ()
        for parts in self._details.values():
            for part in parts:
                part.setVisible(part in shown)
