"""The round in words: what a team needs, its best and worst results, and the other races."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from runin.analysis.clinching.permutations import Permutations
from runin.analysis.clinching.proofs import Proofs
from runin.analysis.round_preview import RoundPreview
from runin.analysis.zone_targets import aim_title
from runin.competition.match import Fixture, Outcome
from runin.report.club_looks import prose_names
from runin.report.round_report import RoundReport
from runin.report.text import round_sentences as words
from runin.report.text.headline import headline
from runin.report.text.numbers import format_chance
from runin.report.text.permutation_sentences import Wording, permutation_wording
from runin.report.text.sentences import match_name
from runin_app import theme
from runin_app.widgets.buttons import link
from runin_app.widgets.layout import Part, Rule, column, row, section_title
from runin_app.widgets.plain_text import ElidedLabel, Label

_MATCHES_DESCRIBED = 4
# A World Cup's last group matches have too many statements to lay out in one turn.
_PARTS_AT_ONCE, _PAUSE_MS = 12, 5


class Section(NamedTuple):
    title: str
    statements: tuple[Wording, ...]
    text: str  # For the clipboard.
    aim: str = ""  # What the figure is a chance of.
    figure: str = ""
    tone: str = "ink"
    picks: dict[Fixture, Outcome] | None = None


def sections_of(report: RoundReport) -> list[Section]:
    """Write the story of a team's round. This simulates, so it is for a background job."""
    forecast, guide, sections = report.forecast, report.guide, list[Section]()
    assert guide is not None
    races = RoundReport(forecast, None, progress=report.progress).permutations
    own = [each for each in races if each.team == guide.team]
    group = forecast.season.group_of(guide.team)
    # The team's own race comes first, and then those of its group. Races all but over go last.
    others = sorted(
        (each for each in races if each.team != guide.team),
        key=lambda each: (
            forecast.season.group_of(each.team) != group,
            each.is_exact and not any(way.results or way.choices for way in each.ways),
            each.line.zone != guide.zone,
        ),
    )

    def add_races(title: str, found: Sequence[Permutations]) -> None:
        if said := tuple(permutation_wording(forecast, each) for each in found):
            sections.append(Section(title, said, "\n".join(map(str, said))))

    add_races(f"What {prose_names(forecast.teams)[guide.team]} need", own)
    aim = aim_title(guide.zone, forecast.season)
    kinds = {"best": ("Best results", "good"), "worst": ("Worst results", "bad")}
    for name, extreme in report.named_extremes.items():
        title, tone = kinds[name]
        results = tuple(words.result_phrase(guide, *each) for each in extreme.results.items())
        said = Wording("", results, (words.likelihood_sentence(extreme),))
        text = f"{title}: {words.extreme_sentence(guide, extreme)}"
        figure = format_chance(extreme.chance, words.digits_for(report.extremes))
        # A pick would replace the live score that the figure counts on.
        is_live = any(guide.games[fixture].match.under_way for fixture in extreme.results)
        picks = None if is_live else extreme.results
        sections.append(Section(title, (said,), text, aim, figure, tone, picks))
    add_races("Who else needs what" if own else "Who needs what", others)
    return sections + _biggest_matches(report.preview, report.proofs)


def _biggest_matches(preview: RoundPreview, proofs: Proofs | None) -> list[Section]:
    """Describe the match that matters most in each race, and others up to a column's worth."""
    by_zone = {game.zone: game for game in reversed(preview.stakes)}
    games = sorted(preview.stakes, key=lambda game: by_zone[game.zone] is not game)
    said = [
        (match_name(game), words.stake_sentence(preview, game))
        for game in games[: max(len(by_zone), _MATCHES_DESCRIBED)]
    ]
    if not said and preview.matches:
        said = [("Elsewhere", words.round_sentence(preview))]
        if not preview.open:
            said = [("After this round", headline(preview.forecast, proofs=proofs))]
    return [Section(title, (Wording("", (), (text,)),), f"{title}: {text}") for title, text in said]


class StoryPanel(QScrollArea):
    picked = Signal(str, object)  # A section's title and its `picks`.

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("The round in words")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sections: Sequence[Section] = ()

    def show_sections(self, sections: Sequence[Section]) -> None:
        if sections == self.sections:
            return
        self.sections, scroll = sections, self.verticalScrollBar().value()
        parts = (part for n, each in enumerate(sections) for part in self._parts(each, n > 0))
        page = QWidget()
        page.setLayout(layout := column(None, gap=8))
        layout.setContentsMargins(0, 4, 6, 0)
        if old := self.takeWidget():
            page.setMinimumHeight(old.height())  # Keeps the reader's place while the page fills.
            old.deleteLater()

        def add_more() -> None:
            if some := list(islice(parts, _PARTS_AT_ONCE)):
                block = QWidget()
                block.setLayout(column(*some, gap=8))
                layout.insertWidget(layout.count() - 1, block)
                pause.start()
            else:
                page.setMinimumHeight(0)

        pause = QTimer(page, singleShot=True, interval=_PAUSE_MS)
        pause.timeout.connect(add_more)
        add_more()
        self.setWidget(page)
        self.verticalScrollBar().setValue(scroll)

    def _parts(self, section: Section, is_ruled: bool) -> Iterator[Part]:
        if is_ruled:
            yield Rule()
        title = section_title(section.title)
        if not section.figure:
            title.setWordWrap(True)
            yield title
            yield from map(_statement, section.statements)
            return
        aim = ElidedLabel(section.aim, "small", "muted")
        aim.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        (said,) = section.statements
        pick = partial(self.picked.emit, section.title, section.picks)
        links = [link("Pick these", pick)] if section.picks else []
        yield row(title, (aim, 1), Label(section.figure, "title", section.tone))
        yield _text("\n".join(said.ways))
        yield row((_text(said.remarks[0], "small", "muted"), 1), *links)


def _statement(said: Wording) -> Part:
    """Set a statement out with a bullet for each of its ways, and its remarks in small type."""
    if not said.ways:
        return _text(str(said))
    lines: list[Part] = [_text(str(said._replace(remarks=())))]
    if len(said.ways) > 1:
        lines = [_text(f"{said.opening}:")]
        for way in said.ways:
            bullet = Label("•")
            bullet.setAlignment(Qt.AlignmentFlag.AlignTop)
            end = "." if way is said.ways[-1] else ", or"
            lines.append(row(bullet, (_text(way + end), 1), gap=6))
    lines += [_text(" ".join(said.remarks), "small", "muted")] if said.remarks else []
    return column(*lines, gap=1)


def _text(text: str, kind: theme.Type = "body", tone: str = "ink") -> Label:
    label = Label(text, kind, tone, wrap=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
