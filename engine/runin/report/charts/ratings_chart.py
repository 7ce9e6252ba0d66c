"""Presents the ratings as a chart, a table and a few sentences."""

import math

import numpy as np

from runin.analysis.goal_ratings import goal_ratings
from runin.arrays import FloatArray
from runin.model.ratings import Fit
from runin.model.score_matrix import outcome_chances, score_matrix
from runin.report.club_looks import Looks, prose_names
from runin.report.content import Axis, Cell, Chart, Column, Marker, Points, Table

_VISIBLE_GAP = 0.005  # Of goals or a chance: less than this rounds away.


def ratings_chart(fit: Fit, looks: Looks, highlight: str | None = None) -> Chart:
    ratings = goal_ratings(fit)
    scored, conceded = ratings.scored, ratings.conceded
    tips = [
        f"{team}\nScores {ours[0]:.2f} (80% range {ours[1]:.2f} to {ours[2]:.2f})\n"
        f"Concedes {theirs[0]:.2f} (80% range {theirs[1]:.2f} to {theirs[2]:.2f})"
        for team, ours, theirs in zip(fit.teams, scored.T, conceded.T, strict=True)
    ]
    teams = Points(
        scored[0],
        conceded[0],
        colours=[looks[team].colour for team in fit.teams],
        labels=["★ " * (team == highlight) + looks[team].short_name for team in fit.teams],
        x_range=(scored[1], scored[2]),
        y_range=(conceded[1], conceded[2]),
        tips=tips,
    )
    return Chart(
        "Attack and defence against an average side, with 80% ranges",
        Axis("Goals scored a match (better to the right)", limits=_limits(scored)),
        Axis("Goals conceded a match (better at the top)", limits=_limits(conceded), reversed=True),
        [
            Marker("x", ratings.average, "Average attack"),
            Marker("y", ratings.average, "Average defence"),
            teams,
        ],
        ratings_line(fit),
    )


def strength_table(fit: Fit, *, ranges: bool = True) -> Table:
    """Tabulate the ratings, with the strongest team first."""
    ratings = goal_ratings(fit)
    parts = ("", ", 80% low", ", 80% high") if ranges else ("",)
    columns = [
        Column("Team"),
        *(Column(goals + part, "number", 2) for goals in ("Scores", "Concedes") for part in parts),
        Column("Margin", "number", 2, signed=True),
    ]
    rows: list[list[Cell]] = [
        [
            fit.teams[team],
            *ratings.scored[: len(parts), team].tolist(),
            *ratings.conceded[: len(parts), team].tolist(),
            float(ratings.margin[team]),
        ]
        for team in (-ratings.margin).argsort(kind="stable")
    ]
    return Table(
        "Ratings", columns, rows, "Goals a match against an average side, on neutral ground."
    )


def ratings_line(fit: Fit) -> str:
    ratings = goal_ratings(fit)
    scored, conceded = ratings.scored[0], ratings.conceded[0]
    if max(scored.max() - scored.min(), conceded.max() - conceded.min()) < _VISIBLE_GAP:
        return "Nothing separates the teams’ ratings yet."
    names = list(prose_names(fit.teams).values())
    attack, defence = names[scored.argmax()], names[conceded.argmin()]
    return (
        f"{attack} have the best attack ({scored.max():.2f} goals a match) and "
        f"{'' if defence == attack else f'{defence} '}the best defence ({conceded.min():.2f})."
    )


def home_advantage_line(fit: Fit) -> str:
    home, away = _average_match(fit)
    change = math.expm1(fit.home_advantage)
    return (
        f"Teams score {abs(change):.0%} {'more' if change >= 0 else 'less'} at home: "
        f"two average sides would expect {home:.2f} goals to {away:.2f}."
    )


def rho_line(fit: Fit) -> str:
    adjusted, plain = (
        outcome_chances(score_matrix(*_average_match(fit), rho))[1] for rho in (fit.rho, 0)
    )
    if abs(adjusted - plain) < _VISIBLE_GAP:
        return (
            "0-0 and 1-1 are about as common as chance would have it: "
            f"average sides draw {adjusted:.0%} of the time."
        )
    return (
        f"0-0 and 1-1 are {'more' if fit.rho <= 0 else 'less'} common than chance would have it: "
        f"average sides draw {adjusted:.1%} of the time, not {plain:.1%}."
    )


def _limits(goals: FloatArray) -> tuple[float, float]:
    """Choose axis limits that cut off the outermost ranges, so that the teams are spread out."""
    middle, low, high = goals
    room = max(0.12 * float(np.ptp(middle)), 0.4 * float((high - low).min()), 0.05)
    return max(float(middle.min()) - room, 0), float(middle.max()) + room


def _average_match(fit: Fit) -> tuple[float, float]:
    return math.exp(fit.base + fit.home_advantage), math.exp(fit.base)
