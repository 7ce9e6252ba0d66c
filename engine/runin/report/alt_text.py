"""Describes a table, a chart or a card in words, for a reader who cannot see the picture."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from runin.analysis.chance import Chance
from runin.grammar import counted
from runin.report.cards import card_content as cards
from runin.report.cells import cell_text
from runin.report.content import Axis, Bars, Chart, Grid, Line, Points, Table
from runin.report.text.numbers import format_chance

LONGEST = 1000  # Social sites accept about this many characters.
_FAINT, _HIGHEST_BARS = 0.005, 3


def alt_text(content: Table | Chart | cards.Card, league: str = "") -> str:
    """State the finding, and then as many of the figures as fit."""
    if isinstance(content, cards.Card):
        opening = [content.league, content.headline, content.story.subtitle]
        details = [
            line for row in content.story.panels for each in row for line in _panel(each) if line
        ]
    else:
        kind = "Table" if isinstance(content, Table) else "Chart"
        opening = [league, f"{kind}: {content.title}", content.caption]
        details = list(_table(content) if isinstance(content, Table) else _chart(content))
    return summary_of(opening, details)


def summary_of(opening: Sequence[str], details: Sequence[str]) -> str:
    """Write the opening as sentences, and then as many of the details as fit."""
    text = " ".join(_sentence(each) for each in opening if each)
    for number, detail in enumerate(details):
        rest = f" And {len(details) - number} more."
        if len(longer := f"{text} {_sentence(detail)}") + len(rest) > LONGEST:
            return text + rest
        text = longer
    return text


def _sentence(text: str) -> str:
    text = " ".join(text.split())
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _row(titles: Iterable[str], texts: Iterable[str]) -> str:
    pairs = zip(titles, texts, strict=True)
    return ", ".join(f"{title} {text}".strip() for title, text in pairs if text)


def _table(table: Table) -> Iterator[str]:
    """Read out each row, without its heat map or its remote chances."""
    titles = [column.title * (column.kind != "text") for column in table.columns]
    for row in table.rows:
        texts = (
            ""
            if column.square
            or (
                column.kind == "chance"
                and isinstance(cell, float | Chance)
                and float(cell) < _FAINT
            )
            else cell_text(cell, column)
            for cell, column in zip(row, table.columns, strict=True)
        )
        yield _row(titles, texts)


def _chart(chart: Chart) -> Iterator[str]:
    def value(axis: Axis, number: float) -> str:
        usual = format_chance(float(number), 0) if axis.percent else f"{number:.3g}"
        return dict(axis.ticks or ()).get(number, usual)

    for layer in reversed(chart.layers):
        match layer:
            case Line() if layer.end_label:
                yield f"{layer.end_label}, from {value(chart.y, layer.y[0])}"
            case Line() if layer.name and len(layer.y):
                start, end = (value(chart.y, layer.y[each]) for each in (0, -1))
                yield f"{layer.name} runs from {start} to {end}"
            case Bars() if len(layer.x):
                bars = sorted(zip(layer.heights, layer.x, strict=True), reverse=True)
                tallest = (
                    f"{value(chart.y, height)} at {value(chart.x, x)}"
                    for height, x in bars[:_HIGHEST_BARS]
                )
                yield f"{layer.name or 'Highest bars'}: {', '.join(tallest)}"
            case Points():
                yield from layer.tips or [counted(len(layer.x), "point")]
            case Grid():
                yield "A grid of {} rows and {} columns".format(*layer.shades.shape)


def _panel(panel: cards.Panel) -> Iterator[str]:
    match panel:
        case cards.Listing():
            titles = [field.title for field in panel.fields]
            yield from (_row(titles, map(_entry, row)) for row in panel.rows)
        case cards.KeyFigures():
            yield from (f"{each.label}: {each.text}" for each in panel.figures)
        case cards.ColumnChart():
            bars = zip_longest(panel.labels, [bar.text for bar in panel.bars], panel.notes)
            texts = (
                " ".join([label, text, f"({note})" * bool(note)])
                for label, text, note in bars
                if text
            )
            yield ": ".join(filter(None, [panel.title, ", ".join(map(str.strip, texts))]))
        case cards.Bracket():
            yield f"{panel.winner.label}: {panel.winner.text}"
            for name, ties in reversed(panel.rounds):
                sides = ([f"{s.name.text} {s.figure}".strip() for s in tie.sides] for tie in ties)
                yield f"{name}: {'; '.join(map(' v '.join, sides))}"
        case Chart():
            yield from _chart(panel)


def _entry(entry: cards.Entry) -> str:
    if isinstance(entry, cards.Split):
        return "{} / draw {} / {}".format(*(format_chance(each, 0) for each in entry.chances))
    return entry if isinstance(entry, str) else entry.text
