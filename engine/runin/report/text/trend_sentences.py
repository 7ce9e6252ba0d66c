"""Says how the chances and the projected points have moved over the season."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from runin.analysis.chance import Chance
from runin.analysis.timeline import ForecastSummary, Move, TimelinePoint, comparable_points
from runin.analysis.zone_targets import aim_phrase
from runin.competition.rules import Zone
from runin.grammar import listed, possessive
from runin.report.club_looks import prose_names
from runin.report.text.numbers import FINE_SWING, format_chance

_LEADERS = 3


def movers_sentence(moves: Sequence[Move], teams: Sequence[str], since: TimelinePoint) -> str:
    when = _since(since)
    if not moves:
        return f"No chance has clearly moved since {when}."
    team, zone, before, after = moves[0]
    name, aim = prose_names(tuple(teams))[teams[team]], aim_phrase(zone, since.outlook.season)
    return f"Since {when}, {change_clause(name, aim, before, after)}."


def team_trend_sentence(
    timeline: Sequence[TimelinePoint], teams: Sequence[str], team: int, zone: Zone
) -> str:
    """Describe how one team's chance of a zone has moved this season."""
    compared, aim = comparable_points(timeline), aim_phrase(zone, timeline[-1].outlook.season)
    chances = [point.outlook.chances[zone][team] for point in compared]
    first, last = compared[0].stop, chances[-1]
    if len(compared) == 1:
        return f"{possessive(teams[team])} chance of {aim} is {format_chance(last)}."
    when = f"since {first.phrase}" if first.number else "this season"
    story = f"{change_clause(teams[team], aim, chances[0], last)} {when}"
    start, end = chances[0].value, last.value
    if abs(end - start) < FINE_SWING / 2 < min(end, 1 - end):
        then = f"in {first.phrase}" if first.number else "at the start"
        story = (
            f"{possessive(teams[team])} chance of {aim} is {format_chance(last, 0)}, much as {then}"
        )
    if last.proved:
        # A later ruling on points can undo a proof, so only the last unbroken run counts.
        *_, settled = takewhile(lambda at: at.outlook.chances[zone][team] == last, timeline[::-1])
        return f"{story}, and was settled by {settled.stop.phrase}."
    peak = max(range(len(chances)), key=lambda index: chances[index].value)
    if chances[peak].value > max(start, end) + FINE_SWING:
        top, when = format_chance(chances[peak], 0), compared[peak].stop.phrase
        return f"{story}, after a peak of {top} in {when}."
    return f"{story}."


def league_trend_sentence(
    timeline: Sequence[TimelinePoint], teams: Sequence[str], zone: Zone
) -> str:
    """Describe how the whole league's chances of a zone have moved this season."""
    return _league_trend(
        timeline,
        teams,
        f"the chance of {aim_phrase(zone, timeline[-1].outlook.season)}",
        lambda outlook: outlook.chances[zone],
        lambda chance: format_chance(chance, 0),
        FINE_SWING,
    )


def points_trend_sentence(
    timeline: Sequence[TimelinePoint], teams: Sequence[str], team: int | None
) -> str:
    """Describe how projected points have moved, for one team or, with None, the whole league."""
    if team is None:
        return _league_trend(
            timeline,
            teams,
            "the projected total of points",
            lambda outlook: outlook.mean_points.tolist(),
            "{:.0f}".format,
            1,
        )
    compared = comparable_points(timeline)
    then, now = (f"{compared[end].outlook.mean_points[team]:.0f}" for end in (0, -1))
    if len(compared) == 1:
        return f"{teams[team]} are heading for {now} points."
    when = f"after {compared[0].stop.phrase}" if compared[0].stop.number else "at the start"
    return (
        f"{teams[team]} were heading for {then} points {when}, and for {now} at the latest count."
    )


def change_clause(name: str, aim: str, before: Chance, after: Chance) -> str:
    gain = after.value - before.value
    old, new = (format_chance(each, int(abs(gain) < FINE_SWING)) for each in (before, after))
    verb = "risen" if gain > 0 else "fallen"
    change = f"stayed at {new}" if old == new else f"{verb} from {old} to {new}"
    return f"{possessive(name)} chance of {aim} has {change}"


def _league_trend(
    timeline: Sequence[TimelinePoint],
    teams: Sequence[str],
    figure: str,
    values: Callable[[ForecastSummary], Sequence[Chance | float]],
    written: Callable[[Chance | float], str],
    least_move: float,
) -> str:
    """Describe a figure's biggest rise and fall or, if it has barely moved, name its leaders."""
    compared, everyone = comparable_points(timeline), range(len(teams))
    then, now = (values(compared[end].outlook) for end in (0, -1))
    gains = [float(new) - float(old) for old, new in zip(then, now, strict=True)]
    by_gain = sorted(everyone, key=gains.__getitem__)
    moves = [
        f"{verb} most for {teams[team]} ({written(then[team])} to {written(now[team])})"
        for verb, team in (("risen", by_gain[-1]), ("fallen", by_gain[0]))
        if gains[team] * (1 if verb == "risen" else -1) >= least_move
    ]
    if moves:
        return f"Since {_since(compared[0])}, {figure} has {listed(moves)}."
    if compared[-1].outlook.is_level:
        return "Every team starts level: nothing is known of them yet."
    leaders = sorted(everyone, key=lambda team: -float(now[team]))[:_LEADERS]
    names = [f"{teams[team]} ({written(now[team])})" for team in leaders if float(now[team])]
    return f"{figure[0].upper()}{figure[1:]} is highest for {listed(names or ['nobody'])}."


def _since(point: TimelinePoint) -> str:
    return point.stop.phrase if point.stop.number else "the season began"
