"""Defines the content of an exported file, whatever its format."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from runin.grammar import date_text
from runin.report.content import Chart, Table

Holds = Literal["table", "tables", "picture", "report"]
Fact = str | int | dt.date | Sequence[str]
About = Mapping[str, Fact]
"""What made the figures, by label: {"League": "Serie A", "Runs": 100000, ...}."""

_LISTED_IN_A_LINE, _LONGEST_LIST_IN_FOOTER = 8, 72
_NOT_FOR_READERS = {
    *("League", "Rules", "Model", "Seed", "Runs for other rounds"),
    *("Points adjusted", "Scenario", "Ratings"),
}


@dataclass(frozen=True)
class Heading:
    text: str


Part = Table | Chart | Heading | str
"""A str is a paragraph."""


@dataclass(frozen=True)
class Report:
    title: str
    about: About
    parts: Sequence[Part]
    notes: Sequence[str] = ()  # Small print: the evidence used, and any doubts about it.
    summary: str = ""  # The main finding, which a report sets under its title.

    @property
    def tables(self) -> list[Table]:
        return [part for part in self.parts if isinstance(part, Table)]

    @property
    def charts(self) -> list[Chart]:
        return [part for part in self.parts if isinstance(part, Chart)]

    @property
    def pictured(self) -> Chart | Table:
        """Return the part that a picture shows: the first chart, or else the first table."""
        return (self.charts or self.tables)[0]

    @property
    def paragraphs(self) -> list[str]:
        return [part for part in (self.summary, *self.parts) if part and isinstance(part, str)]

    @property
    def letters(self) -> str:
        """Return each letter that is anywhere in the report, to choose fonts by."""
        return letters_in(self)

    def footer(self) -> str:
        """Write the line that goes under a picture."""
        return " · ".join([*reader_facts(self.about), "Made with Run-In"])

    def credit(self, most: int | None = _LISTED_IN_A_LINE) -> str:
        """Write `about` on one line, with at most `most` items of any list."""
        facts = [f"{label}: {fact_text(label, fact, most)}" for label, fact in self.about.items()]
        return " · ".join([*facts, "Made with Run-In"])


def letters_in(value: object) -> str:
    """Return each letter of every string within a value, and some ASCII besides."""
    return "".join(set(ascii(value).encode().decode("unicode_escape")))


def reader_facts(about: About) -> list[str]:
    """Pick out what the reader of a picture needs: the date, the simulations and any what-ifs."""
    facts = []
    for label, fact in about.items():
        if label in _NOT_FOR_READERS or not fact:
            continue
        text = fact_text(label, fact)
        if label == "Cut-off":
            day, is_dated, _ = text.partition(" (")
            facts.append(f"Results {day}" if is_dated else text)
        elif label == "Runs":
            facts.append(f"{text} simulations")
        elif isinstance(fact, list) and fact[1:] and len(text) > _LONGEST_LIST_IN_FOOTER:
            is_count = label in ("What-ifs", "In play")
            first = f"{label}: {fact[0]} and {len(fact) - 1} more"
            facts.append(f"{len(fact)} {label.lower()}" if is_count else first)
        else:
            facts.append(f"{label}: {text}")
    return facts


def fact_text(label: str, fact: Fact, most: int | None = None) -> str:
    if isinstance(fact, dt.date):
        return date_text(fact)
    if isinstance(fact, int):
        return str(fact) if label == "Seed" else f"{fact:,}"  # A seed is typed back in.
    if isinstance(fact, str):
        return fact
    shown = list(fact[:most])
    if len(shown) < len(fact):
        shown.append(f"and {len(fact) - len(shown)} more")
    return "; ".join(shown) or "none"
