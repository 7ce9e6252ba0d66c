"""Build the API's DataFrames. Callers import this module late, because it loads pandas."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from runin.analysis.goal_ratings import goal_ratings
from runin.analysis.match_preview import fixture_chances, goal_rates, preview
from runin.analysis.round_chances import rounds_rows
from runin.competition.match import Match
from runin.competition.season import Season
from runin.competition.stages import KnockoutStage
from runin.model.ratings import Fit
from runin.report.knockout_rows import KnownTie, bracket_ties, legs_text
from runin.report.projection import projected_order, projected_rows, standing_record
from runin.simulation.forecast import Forecast
from runin.standings.table import Standing

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    from runin.analysis.clinching.proofs import Proofs

OUTCOME_COLUMNS = ["home_win", "draw", "away_win"]
_KICKS = ("home_penalties", "away_penalties")


def by_team(
    forecast: Forecast, values: ArrayLike, columns: Iterable[Any], name: str
) -> pd.DataFrame:
    """Label an array that has a row for each of `forecast.teams`, and put it in projected order."""
    teams, labels = pd.Index(forecast.teams, name="team"), pd.Index(list(columns), name=name)
    return pd.DataFrame(np.asarray(values), teams, labels).take(projected_order(forecast))


def projected_frame(forecast: Forecast, proofs: "Proofs") -> pd.DataFrame:
    """Tabulate `projected_rows`. A zone's column has the zone's own name."""
    rows = projected_rows(forecast, proofs)
    figures: dict[str, list[Any]] = {
        "played": [row.standing.played for row in rows],
        "points_now": [row.standing.points for row in rows],
        "goal_difference": [row.standing.goal_difference for row in rows],
        "points_mean": [row.mean_points for row in rows],
        "points_low": [row.points_range[0] for row in rows],
        "points_high": [row.points_range[1] for row in rows],
        "place_mean": forecast.mean_place[[row.index for row in rows]].tolist(),
        "best_possible": [proofs.best[row.index] for row in rows],
        "worst_possible": [proofs.worst[row.index] for row in rows],
    }
    if not forecast.setup.rules.has_table:
        figures = {}
    elif forecast.season.groups:
        figures = {"group": [row.group for row in rows], **figures}
    for number, zone in enumerate(forecast.zones):
        name = f"{zone.name} (zone)" if zone.name in figures else zone.name
        figures[name] = [float(row.zones[number].value) for row in rows]
    return pd.DataFrame(figures, pd.Index([row.team for row in rows], name="team"))


def rounds_frame(forecast: Forecast, stage: KnockoutStage, proofs: "Proofs") -> pd.DataFrame:
    rows = rounds_rows(forecast, stage, proofs)
    cells = [[float(chance) for chance in (*row.reaches.values(), row.wins)] for row in rows]
    teams = pd.Index([row.team for row in rows], name="team")
    return pd.DataFrame(cells, teams, pd.Index([*stage.rounds, "wins"], name="round"))


def bracket_frame(
    forecast: Forecast, stages: Sequence[KnockoutStage], proofs: "Proofs"
) -> pd.DataFrame:
    """Tabulate each team that plays in each tie in some season."""
    rows = []
    for stage in stages:
        for tie in bracket_ties(forecast, stage, proofs):
            wins, plays = dict(tie.winners), defaultdict[str, float](float)
            for team, chance in (each for side in tie.sides for each in side.contenders):
                plays[team] += chance.value
            names = stage.name, tie.round, tie.name
            rows += [(*names, team, plays[team], float(wins.get(team, 0))) for team in plays]
    return pd.DataFrame(rows, columns=["stage", "round", "tie", "team", "plays", "wins"])


def ties_frame(ties: Sequence[KnownTie]) -> pd.DataFrame:
    rows = [
        (tie.stage, tie.round, *tie.teams, legs_text(tie.legs, tie.teams[0]) or None, tie.winner)
        for tie in ties
    ]
    columns = ["stage", "round", "team", "opponent", "score", "winner"]
    return pd.DataFrame(rows, columns=columns, dtype="string")


def standings_frame(standings: Sequence[Standing], season: Season) -> pd.DataFrame:
    """Tabulate a table. `group` is a drawn group's name, or after a split a number from 0."""
    rows = [{"place": row.place, **standing_record(row, season)} for row in standings]
    frame = pd.DataFrame(rows).set_index("team").drop(columns="open_margins")
    return frame.astype({"group": "string" if season.groups else "Int64", "decided_by": "string"})


def matches_frame(matches: Sequence[Match]) -> pd.DataFrame:
    """Tabulate matches. The columns about groups and knockouts appear only if there are any."""
    scores = [match.score or (None, None) for match in matches]
    frame = pd.DataFrame(
        {
            "date": pd.to_datetime(pd.Series([match.date for match in matches], dtype=object)),
            "round": pd.array([match.round for match in matches], "Int64"),
            "home": [match.home for match in matches],
            "away": [match.away for match in matches],
            "home_goals": pd.array([home for home, _ in scores], "Int64"),
            "away_goals": pd.array([away for _, away in scores], "Int64"),
            "neutral": np.array([match.neutral for match in matches], bool),
        }
    )
    if any(match.group for match in matches):
        frame["group"] = pd.array([match.group or None for match in matches], "string")
    if any(match.away_is_host for match in matches):
        frame["away_is_host"] = [match.away_is_host for match in matches]
    if any(match.knockout for match in matches):
        frame["knockout"] = pd.array([match.knockout or None for match in matches], "string")
        frame["extra_time"] = [match.extra_time for match in matches]
        for side, name in enumerate(_KICKS):
            frame[name] = pd.array([m.shoot_out and m.shoot_out[side] for m in matches], "Int64")
    return frame


def fixtures_frame(fit: Fit, matches: Sequence[Match]) -> pd.DataFrame:
    results = ["home_goals", "away_goals", "extra_time", *_KICKS]
    frame = matches_frame(matches).drop(columns=results, errors="ignore")
    frame[OUTCOME_COLUMNS] = fixture_chances(fit, matches)
    goals = goal_rates(fit, matches)
    for number, match in enumerate(matches):
        if match.under_way:
            goals[number] = preview(fit, match).expected_goals
    frame[["home_expected_goals", "away_expected_goals"]] = goals
    if any(match.in_play for match in matches):
        frame["in_play"] = pd.array(
            [str(m.in_play) if m.in_play else None for m in matches], "string"
        )
    return frame


def ratings_frame(fit: Fit) -> pd.DataFrame:
    goals = goal_ratings(fit)
    columns = {"attack": fit.attack, "defence": fit.defence}
    for name, figures in (("scores", goals.scored), ("concedes", goals.conceded)):
        columns |= dict(zip((name, f"{name}_low", f"{name}_high"), figures, strict=True))
    frame = pd.DataFrame({**columns, "margin": goals.margin}, pd.Index(fit.teams, name="team"))
    return frame.sort_values("margin", ascending=False, kind="stable")


def scores_frame(scores: Iterable["DataclassInstance"], columns: Sequence[str]) -> pd.DataFrame:
    """Tabulate these fields of backtest scores, by forecaster."""
    rows = list(map(asdict, scores))
    return pd.DataFrame(rows, columns=["forecaster", *columns]).set_index("forecaster")
