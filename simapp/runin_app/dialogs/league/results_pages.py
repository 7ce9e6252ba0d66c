"""The pages of fixtures and the short table beside them that the results sheet shows."""

import datetime as dt
from collections import defaultdict
from typing import Literal, NamedTuple

from runin.competition.knockout_rounds import fixtures_by_round, round_title
from runin.competition.match import Fixture, Match
from runin.competition.season import Season
from runin.grammar import date_text
from runin.project.edits.pairings import open_draws
from runin.project.project import Project
from runin.report.content import Column, Table
from runin.report.projection import group_names
from runin.standings.table import league_table

_TUESDAY = 1  # A football week starts here, so that Monday's match joins its weekend.


class ResultsPage(NamedTuple):
    title: str
    fixtures: tuple[Fixture, ...]
    kind: Literal["time", "group", "team"] = "time"  # Turning the page keeps to one kind.
    round: str = ""  # The name of its knockout round.


def pages_of(project: Project) -> list[ResultsPage]:
    """List the tables' rounds or weeks, the knockouts' rounds, each group and each team."""
    season, rules = project.schedule.season, project.rules
    weeks: dict[tuple[int, int, str], list[Fixture]] = defaultdict(list)
    for match in season.table_matches:
        weeks[_page_of(match)].append(match.fixture)
    pages = [ResultsPage(key[-1], tuple(fixtures)) for key, fixtures in sorted(weeks.items())]
    names = {round_title(rules, k, t.round): t.round for k in rules.knockouts for t in k.ties}
    to_draw = {draw.round for draw in open_draws(project)}
    for title, fixtures in fixtures_by_round(season, rules).items():
        if fixtures or names[title] in to_draw:
            pages.append(ResultsPage(title, tuple(fixtures), round=names[title]))
    for name, teams in ((group.name, group.teams) for group in season.groups if group.name):
        own = (m.fixture for m in season.table_matches if m.home in teams or m.away in teams)
        pages.append(ResultsPage(f"{name}: every match", tuple(own), "group"))
    for team in season.teams:
        if played := tuple(match.fixture for match in season.matches if team in match.pair):
            pages.append(ResultsPage(f"{team}: every match", played, "team"))
    return pages


def _page_of(match: Match) -> tuple[int, int, str]:
    if match.knockout:
        return 5, 0, match.knockout
    if match.round is not None:
        phase = " after the split" if match.after_split else ""
        return match.after_split, match.round, f"Round {match.round}{phase}"
    if match.date is not None:
        start = match.date - dt.timedelta((match.date.weekday() - _TUESDAY) % 7)
        return 2, start.toordinal(), f"Week from {date_text(start)}"
    return (3, 0, "Other results") if match.played else (4, 0, "Not yet scheduled")


def next_due(season: Season) -> Fixture | None:
    """Return the first unplayed fixture from the page of the last result onwards."""
    if not (matches := season.matches):
        return None
    last = max((index for index, match in enumerate(matches) if match.played), default=0)
    start = next(i for i, match in enumerate(matches) if _page_of(match) == _page_of(matches[last]))
    # A tournament's groups may end on different days, and all come before its knockout.
    due = (match for match in (*matches[start:], *matches[:start]) if not match.played)
    return min(due, key=lambda match: bool(match.knockout), default=matches[-1]).fixture


def side_table(project: Project, page: ResultsPage) -> Table:
    """Return the winners of the page's ties, or else the table of its teams' groups."""
    season = project.schedule.season
    if page.round or not project.rules.has_table:
        ties = dict.fromkeys(filter(None, map(season.tie_of, page.fixtures)))
        winners = [(tie.winner or " or ".join(tie.fixtures[0][:2]),) for tie in ties]
        return Table("The ties now", [Column("Winner")], winners)
    columns = [
        Column("#", "integer"),
        Column("Team"),
        Column("P", "integer"),
        Column("GD", "integer", signed=True),
        Column("Pts", "integer"),
    ]
    groups = group_names(season)
    shown = {groups.get(team) for fixture in page.fixtures for team in fixture[:2]}
    standings = [s for s in league_table(season, project.rules) if groups.get(s.team) in shown]
    rows = [(s.place, s.team, s.played, s.goal_difference, s.points) for s in standings]
    if len(shown) < 2:
        return Table(shown.pop() or "The table now", columns, rows)
    grouped = [(groups[row[1]].removeprefix("Group "), *row) for row in rows]
    return Table("The tables now", [Column("Group"), *columns], grouped)
