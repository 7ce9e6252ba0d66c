"""The items and file formats that the Export dialog offers."""

from dataclasses import dataclass
from typing import Literal

from runin.project.saved_export import SavedExport
from runin.report.catalogue import CHARTS, TABLES, Item
from runin_app.dialogs.export.save_export import PICTURES

ExportKind = Literal["page", "report", "tables", "picture", "table", "seasons", "scorelines"]

SUFFIXES: dict[ExportKind, tuple[str, ...]] = {
    "page": (".html",),
    "report": (".html", ".pdf"),
    "tables": (".xlsx", ".json", ".md"),
    "picture": PICTURES,
    "table": (".csv", ".xlsx", ".json", ".md", ".pdf"),
    "seasons": (".csv",),
    "scorelines": (".csv",),
}
FORMAT_NAMES = {".html": "Web page", ".xlsx": "Excel", ".md": "Markdown"}
EXPLANATIONS: dict[ExportKind, str] = {
    "page": "One file for phones, with this table, the races, a team picker and results to tap.",
    "report": "Findings, charts and tables in one file, for the league or one team. It opens with:",
    "tables": "Every table in one file, starting with:",
    "picture": "PNG is 300 dots an inch. SVG and PDF stay sharp at any size.",
    "table": "Figures are saved as numbers, with more digits than are shown here.",
    "seasons": "A row for each team in each season. The first season:",
    "scorelines": "A row for each simulated match in each season. The first season:",
}


@dataclass(frozen=True)
class ExportChoice:
    title: str
    kind: ExportKind
    item: Item | None = None

    @property
    def needs_team(self) -> bool:
        return self.item is not None and self.item.team == "needed"

    @property
    def uses_team(self) -> bool:
        return self.item.team != "ignored" if self.item else not self.is_of_seasons

    def uses_zone(self, *, has_team: bool) -> bool:
        return self.item.heeds_zone if self.item else has_team

    def saved_as(self, name: str) -> SavedExport:
        """Return this choice in the form that a project keeps."""
        if self.kind == "page" or self.kind == "seasons" or self.kind == "scorelines":
            return SavedExport(name, self.kind)
        items = CHARTS if self.kind == "picture" else TABLES
        if key := next((key for key, item in items.items() if item is self.item), None):
            return SavedExport(name, "chart" if self.kind == "picture" else "table", key)
        return SavedExport(name)

    @property
    def is_of_seasons(self) -> bool:
        return self.kind in ("seasons", "scorelines")


GROUPS = {
    "Everything": [
        ExportChoice("Page for readers", "page"),
        ExportChoice("Report", "report"),
        ExportChoice("All tables", "tables"),
    ],
    "Pictures": [ExportChoice(item.title, "picture", item) for item in CHARTS.values()],
    "Tables": [ExportChoice(item.title, "table", item) for item in TABLES.values()],
    "Simulated seasons": [
        ExportChoice("Final tables", "seasons"),
        ExportChoice("Scorelines", "scorelines"),
    ],
}
