"""One match: its scorelines, its winning margins, and the chances that follow from them."""

from itertools import zip_longest

import numpy as np

from runin.analysis.match_preview import MatchPreview
from runin.competition.match import outcome_of
from runin.grammar import dashed
from runin.report.content import Axis, Bars, Chart, Column, Grid, Points, Table
from runin.report.text.numbers import format_chance, signed

GOAL_LINES = (0.5, 1.5, 2.5, 3.5, 4.5)
LIKELIEST_SCORES = 5
_LONGEST_ODDS = 1000
_DARKEST = 0.7
_LEAST_GOALS_SHOWN, _MOST_SQUARES_WITH_TEXT = 4, 8
_SHARE_IN_LAST_ROW, _LEAST_MARGIN_CHANCE = 0.04, 0.003


def match_title(match: MatchPreview) -> str:
    venue = ", neutral venue" * match.neutral + f", with {match.away} at home" * match.away_is_host
    when = ", at half-time" * match.half_time + ", as forecast before kick-off" * match.is_past
    live = f", from {match.in_play}" if match.in_play else ""
    return f"{match.home} v {match.away}{venue}{when}{live}"


def match_sentence(match: MatchPreview) -> str:
    home, draw, away = (format_chance(chance, 0) for chance in match.scores.outcome)
    (goals, against), _ = match.scores.likeliest(1)[0]
    win, level = ("lead at half-time", "level") if match.half_time else ("win", "a draw")
    state = match.in_play
    start = f"From {dashed(state.score)} ({state.clock}), " if state else ""
    return (
        f"{start}{match.home} {win} {home} of the time and {match.away} {away}; "
        f"it is {level} in {draw}. The likeliest score is {goals}–{against}."
    )


def scoreline_chart(match: MatchPreview) -> Chart:
    """Chart the scorelines. The last row and column include higher scores, so all sum to 100%."""
    matrix = match.scores.matrix
    starts = [np.arange(_last_shown(matrix.sum(axis=axis).tolist()) + 1) for axis in (1, 0)]
    shown = np.add.reduceat(np.add.reduceat(matrix, starts[0], axis=0), starts[1], axis=1)
    rows, columns = ([*map(str, goals[:-1]), f"{goals[-1]}+"] for goals in starts)
    has_room = max(shown.shape) <= _MOST_SQUARES_WITH_TEXT
    grid = Grid(
        shades=_DARKEST * shown / shown.max(),
        texts=[[f"{c:.0%}" if has_room and c >= 0.005 else "" for c in row] for row in shown],
        colours=[[outcome_of((h, a)) for a in range(len(columns))] for h in range(len(rows))],
        tips=[
            [
                f"{match.home} {home}, {match.away} {away}: {format_chance(chance)}"
                for away, chance in zip(columns, row, strict=True)
            ]
            for home, row in zip(rows, shown, strict=True)
        ],
    )
    return Chart(
        f"Scorelines: {match_title(match)}",
        Axis(f"{match.away} goals", ticks=list(enumerate(columns))),
        Axis(f"{match.home} goals", ticks=list(enumerate(rows)), reversed=True),
        [grid],
        match_sentence(match),
    )


def margin_chart(match: MatchPreview) -> Chart:
    adjusted, plain = match.scores.margins, match.unadjusted.margins
    likely = [margin for margin, chance in adjusted.items() if chance >= _LEAST_MARGIN_CHANCE]
    margins = range(min(*likely, -2), max(*likely, 2) + 1)
    has_rho = not match.half_time
    tips = [
        f"{_margin_words(match, margin)}: {format_chance(adjusted[margin])}"
        + f"\nWithout the low-score adjustment: {format_chance(plain[margin])}" * has_rho
        for margin in margins
    ]
    step = 1 + len(margins) // 13
    ticks = [(m, signed(m)) for m in margins if m % step == 0]
    colours = [outcome_of((margin, 0)) for margin in margins]
    bars = Bars(margins, [adjusted[margin] for margin in margins], colours, tips=tips)
    dots = Points(margins, [plain[margin] for margin in margins], "ink", tips=tips)
    caption = (
        "Adjusting for low scores takes the chance of a level score from "
        f"{format_chance(plain[0])} to {format_chance(adjusted[0])}."
    )
    return Chart(
        f"Goal difference: {match_title(match)}",
        # The home side is on the left, as in a fixture list.
        Axis(f"{match.home}’s margin{' (dots: unadjusted)' * has_rho}", ticks=ticks, reversed=True),
        Axis(percent=True),
        [bars, dots] if has_rho else [bars],
        caption * has_rho,
    )


def match_chances(match: MatchPreview) -> Table:
    scores, verb = match.scores, "lead" if match.half_time else "win"
    level = "Level" if match.half_time else "Draw"
    outcomes = (f"{match.home} {verb}", level, f"{match.away} {verb}")
    chances = [
        *zip(outcomes, scores.outcome.tolist(), strict=True),
        ("Both score", scores.both_score),
        *((f"Score {h}–{a}", chance) for (h, a), chance in scores.likeliest(LIKELIEST_SCORES)),
    ]
    for line in GOAL_LINES:
        over = scores.over(line)
        chances += [(f"Over {line} goals", over), (f"Under {line} goals", 1 - over)]
    half_time = "Half-time" + ", as forecast before kick-off" * match.is_past
    columns = [
        Column(half_time if match.half_time else "Full time"),
        Column("Chance", "chance"),
        Column("Fair odds", "number", 2),
    ]
    rows = [(name, chance, fair_odds(chance)) for name, chance in chances]
    if match.market is None:
        return Table(match_title(match), columns, rows)
    return Table(
        match_title(match),
        [*columns, Column("Market", "chance")],
        [(*row, market) for row, market in zip_longest(rows, match.market.tolist())],
        "Market is the chance that the fixture’s odds imply, without the bookmakers’ margin.",
    )


def fair_odds(chance: float) -> float | None:
    """Return decimal odds with no bookmaker's margin, or None if they are too long to be useful."""
    return 1 / chance if chance * _LONGEST_ODDS >= 1 else None


def _last_shown(goal_chances: list[float]) -> int:
    counts = range(_LEAST_GOALS_SHOWN, len(goal_chances))
    return next(goals for goals in counts if sum(goal_chances[goals:]) < _SHARE_IN_LAST_ROW)


def _margin_words(match: MatchPreview, margin: int) -> str:
    return f"{match.home if margin > 0 else match.away} by {abs(margin)}" if margin else "Level"
