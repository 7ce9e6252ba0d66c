"""Which pages the Season tab has for a competition, and which of them opens first."""

from typing import Literal, NamedTuple

from runin.analysis.round_chances import main_knockout, played_knockouts
from runin.competition.stages import KnockoutStage
from runin.simulation.forecast import Forecast


class Page(NamedTuple):
    title: str
    kind: Literal["table", "groups", "aggregate", "bracket", "rounds"]
    stage: KnockoutStage | None = None  # On a page of groups, the one whose bracket is below them.


def pages_of(forecast: Forecast) -> list[Page]:
    """List the Season tab's pages. A decider gets a bracket once it is sure to be played."""
    rules, season, pages = forecast.setup.rules, forecast.season, []
    if rules.has_table and season.groups:
        are_groups = len(season.groups) > 2 or "group" in season.groups[0].name.casefold()
        is_small = len(season.groups) <= 3 and len(season.teams) <= 12  # They take half the tab.
        below = rules.title_knockout if is_small else None
        pages.append(Page("Groups" if are_groups else "Tables", "groups", below))
    elif rules.has_table:
        pages.append(Page("Table", "table"))
    pages += [
        Page(name, "aggregate") for name in dict.fromkeys(z.table for z in forecast.zones) if name
    ]
    stages = [
        s for s in played_knockouts(forecast) if not s.decides_places or season.ties_of(s.name)
    ]
    for stage in stages:
        is_plain = stage.decides_title and len(stages) == 1
        pages.append(Page("Bracket" if is_plain else stage.name, "bracket", stage))
    if (main := main_knockout(forecast)) and len(main.rounds) > 1:
        pages.append(Page("Rounds", "rounds", main))
    return pages


def opening_page(pages: list[Page], baseline: Forecast) -> Page:
    """Open on the tables until they are over, and then on the knockout for the title."""
    is_over = baseline.season.is_table_over and baseline.season.ties
    brackets = (p for p in pages if p.kind == "bracket" and p.stage and p.stage.decides_title)
    return next(brackets, pages[0]) if is_over else pages[0]
