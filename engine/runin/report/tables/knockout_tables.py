"""Tabulates a knockout: each team's chance of each round, the ties, and one team's route."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from runin.analysis.chance import CERTAIN, IMPOSSIBLE
from runin.analysis.favourites import crowd_around
from runin.analysis.round_chances import (
    RouteStep,
    likely_route,
    main_knockout,
    played_knockouts,
    rounds_rows,
)
from runin.competition.stages import KnockoutStage
from runin.competition.zones import TITLE
from runin.report.content import Cell, Column, Table
from runin.report.knockout_rows import BracketSide, Contender, KnownTie, bracket_ties, legs_text
from runin.report.projection import group_names
from runin.report.tables.forecast_tables import TEAM, without_empty_columns
from runin.report.text.headline import starts_level
from runin.report.text.knockout_sentences import route_sentence
from runin.report.text.numbers import format_chance
from runin.simulation.forecast import Forecast

if TYPE_CHECKING:
    from runin.analysis.clinching.proofs import Proofs

_ROUND = Column("Round", divides=True)
_OPPONENTS_LISTED = 3
_LONGEST_LABEL = 12  # A longer one would crowd out its team.
_SCORES = "Scores have the first team’s goals first."


def rounds_table(
    forecast: Forecast, stage: KnockoutStage, proofs: "Proofs | None", finding: str = ""
) -> Table:
    """Tabulate every team's chance of reaching each round, with the likeliest winner first."""
    groups, rows = group_names(forecast.season), rounds_rows(forecast, stage, proofs)
    columns = [TEAM, Column("Group"), *(Column(n, "chance", colour="accent") for n in stage.rounds)]
    columns.append(Column(TITLE if stage.decides_title else "Winner", "chance", colour="away"))
    cells: list[list[Cell]] = [
        [row.team, groups.get(row.team), *row.reaches.values(), row.wins] for row in rows
    ]
    reading = "The chance of reaching each round, or of a bye past it."
    caption, note = (finding, reading) if finding else (reading, "")
    return without_empty_columns(Table("Round by round", columns, cells, caption, note))


def still_open(rounds: Table) -> Table:
    """Shorten a `rounds_table` to the teams that are still in, and the rounds still in doubt."""
    rows = [row for row in rounds.rows if row[-1] != IMPOSSIBLE]
    if len(rows) < 2:
        return rounds
    kept = [
        index
        for index, column in enumerate(rounds.columns)
        if column.kind != "chance" or any(row[index] != CERTAIN for row in rows)
    ]
    columns = [rounds.columns[index] for index in kept]
    note = f"{rounds.note} {'Teams that are out are not listed.' * (len(rows) < len(rounds.rows))}"
    cells = [[row[index] for index in kept] for row in rows]
    return replace(rounds, columns=columns, rows=cells, note=note.strip())


def results_table(ties: Sequence[KnownTie]) -> Table:
    """Tabulate the ties whose teams are known, with their results."""
    has_stages = len({tie.stage for tie in ties}) > 1
    rows: list[list[Cell]] = [
        [
            _round_title(tie.stage, tie.round, has_stages),
            *tie.teams,
            legs_text(tie.legs, tie.teams[0]) or None,
            tie.winner,
        ]
        for tie in ties
    ]
    columns = [_ROUND, TEAM, *map(Column, ("Opponent", "Score", "Winner"))]
    return without_empty_columns(Table("Ties", columns, rows, _SCORES))


def ties_table(
    forecast: Forecast, proofs: "Proofs | None", only: KnockoutStage | None = None
) -> Table:
    """Tabulate every tie: its teams or the likeliest ones, any scores, and who may win it.

    Ties that wait for a draw are left out, because nothing tells them apart.
    """
    rows: list[list[Cell]] = []
    stages, is_level = [only] if only else played_knockouts(forecast), starts_level(forecast)
    for stage in stages:
        for tie in (tie for tie in bracket_ties(forecast, stage, proofs) if not tie.awaits_draw):
            one, other = (
                (s.team or s.label) if is_level else _side_text(forecast, s) for s in tie.sides
            )
            has_favourite = not is_level and _has_favourite(forecast, tie.winners)
            favourite, chance = tie.winners[0] if has_favourite else (None, None)
            title, date = (
                _round_title(stage.name, tie.round, len(stages) > 1),
                min(tie.dates, default=None),
            )
            score, pinned = legs_text(tie.legs, one) or None, "picked" if tie.is_pinned else None
            rows.append([title, date, one, other, score, favourite, chance, pinned])
    columns = [_ROUND, Column("Date", "date"), TEAM, Column("Opponent"), Column("Score")]
    columns += [Column("Likeliest winner"), Column("Chance", "chance", colour="accent")]
    caption = f"An open slot shows its likeliest team. {_SCORES}" if rows else "No draw is known."
    return without_empty_columns(Table("Ties", [*columns, Column("What-if")], rows, caption))


def route_table(
    forecast: Forecast, stage: KnockoutStage, team: int, proofs: "Proofs | None"
) -> Table:
    """Tabulate the team's likeliest opponents in each round."""
    name, route = forecast.teams[team], likely_route(forecast, stage, team, proofs)
    columns = [_ROUND, Column("Opponent"), Column("Chance of meeting", "chance", colour="accent")]
    columns.append(Column("Chance of winning if they meet", "chance"))
    rows: list[list[Cell]] = [
        [step.round, *opponent] for step in route for opponent in step.opponents[:_OPPONENTS_LISTED]
    ]
    return Table(f"Likely route: {name}", columns, rows, route_sentence(name, route))


def rounds_records(forecast: Forecast, proofs: "Proofs | None") -> dict[str, dict[str, object]]:
    """Return JSON records by team of its chances in the main knockout, if there is one."""
    stage = main_knockout(forecast)
    return {
        row.team: {
            "reaches": {name: chance.value for name, chance in row.reaches.items()},
            "wins": row.wins.value,
        }
        for row in (rounds_rows(forecast, stage, proofs) if stage else ())
    }


def route_records(route: Sequence[RouteStep]) -> list[dict[str, object]]:
    return [
        {
            "round": step.round,
            "plays": step.plays.exported,
            "opponents": [
                {"team": team, "meets": meets.exported, "beats": beats.exported if beats else None}
                for team, meets, beats in step.opponents
            ],
        }
        for step in route
    ]


def _round_title(stage: str, round_name: str, has_stages: bool) -> str:
    return f"{stage}: {round_name}" if has_stages and stage != round_name else round_name


def _has_favourite(forecast: Forecast, ranked: Sequence[Contender]) -> bool:
    return bool(ranked) and not crowd_around(forecast, ranked[0].team, ranked)


def _side_text(forecast: Forecast, side: BracketSide) -> str:
    if side.team or not _has_favourite(forecast, side.contenders):
        return side.team or side.label
    team, chance = side.contenders[0]
    label = f"{side.label}: " if len(side.label) <= _LONGEST_LABEL else ""
    return f"{label}{team} {format_chance(chance, 0)}"
