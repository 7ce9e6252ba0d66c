"""Writes the findings about one team or one match as plain sentences that could be quoted."""

from collections.abc import Mapping, Sequence

from runin.analysis.clinching.proofs import Proofs
from runin.analysis.importance import MatchImportance
from runin.analysis.points_needed import PointsLine
from runin.analysis.rivals import chance_above, comparison_of
from runin.analysis.team_outlook import TeamOutlook
from runin.analysis.zone_targets import aim_phrase, good_end_phrase, may_still_go_down, zone_phrase
from runin.competition.season import Season
from runin.competition.split import awaits_halving, awaits_split
from runin.grammar import listed, ordinal, possessive
from runin.report.club_looks import prose_names
from runin.report.text.numbers import FINE_SWING, format_chance, points_text
from runin.simulation.forecast import Forecast

_LEAP = 0.15
_AT_SPLIT, _HALVED = " at the split", " after any halving"
_DOING_BETTER = {
    "table": ("finish above", "finishing above"),
    "knockout": ("go further than", "going further than"),
    "groups": ("finish higher in their group than", "finishing higher in their group than"),
}


def outlook_sentence(outlook: TeamOutlook) -> str:
    zone, season = outlook.zone, outlook.forecast.season
    name, aim = prose_names(season.teams)[outlook.name], aim_phrase(zone, season)
    if outlook.prospect == "secured" and zone.round is not None and aim == "the title":
        return f"{name} have won the title."
    if outlook.prospect == "secured":
        danger = "automatic " * _may_go_down(outlook) + aim.removeprefix("a place in ")
        return f"{name} have clinched {aim}." if zone.wanted else f"{name} are safe from {danger}."
    if outlook.prospect == "lost":
        verdict = "are out of the race for" if zone.wanted else "can no longer avoid"
        if not (season if zone.round is not None else season.without_knockouts).remaining:
            if aim == "relegation":
                return f"{name} are relegated."
            verdict = "have missed out on" if zone.wanted else "have not avoided"
        return f"{name} {verdict} {aim}."
    chance = f"{possessive(name)} chance of {aim} is {format_chance(outlook.chance)}"
    if outlook.prospect == "own_hands":
        return f"{chance}, and {'it' if zone.wanted else 'escape'} is in their own hands."
    return f"{chance}."


def aim_of(outlook: TeamOutlook) -> str:
    """Name what the team wants of the outlook's zone."""
    return good_end_phrase(outlook.zone, outlook.forecast.season, _may_go_down(outlook))


def _may_go_down(outlook: TeamOutlook) -> bool:
    return may_still_go_down(outlook.proofs, outlook.forecast, outlook.team, outlook.zone)


def place_sentence(forecast: Forecast, proofs: Proofs | None, team: int) -> str:
    chances, season = forecast.position_chances[team], forecast.season
    name, group = _name(forecast, team), season.group_of(forecast.teams[team])
    where, size = (f" in {group.name}", len(group.teams)) if group else ("", len(chances))
    if proofs and proofs.best[team] == proofs.worst[team]:
        verb = "finish" if season.is_table_over else "are certain to finish"
        return f"{name} {verb} {ordinal(proofs.best[team])}{where}."
    place, chance = ordinal(int(chances.argmax()) + 1), format_chance(float(chances.max()), 0)
    likeliest = f"{name} are likeliest to finish {place}{where} ({chance})"
    if not proofs or proofs.worst[team] - proofs.best[team] == size - 1:
        return f"{likeliest}."
    best, worst = ordinal(proofs.best[team]), ordinal(proofs.worst[team])
    return f"{likeliest}: {best} at best, {worst} at worst."


def points_sentence(forecast: Forecast, team: int) -> str:
    name, mean = _name(forecast, team), forecast.mean_points[team]
    is_over = forecast.season.is_table_over and not forecast.setup.rules.assumption
    if is_over and forecast.point_chances[team].max() == 1:
        return f"{name} finish on {points_text(round(mean))}."
    low, high = forecast.points_range()[team].tolist()
    spread = f"; at least 80% of seasons end on {low} to {high}" if low < high else ""
    # Near the end, the mean can be a total that no results give.
    total = "about " * bool(forecast.point_chances[team].max() < 1) + points_text(round(mean))
    when = _HALVED * awaits_halving(forecast.season, forecast.setup.rules)
    return f"{name} are heading for {total}{when}{spread}."


def needed_sentence(outlook: TeamOutlook) -> str:
    season, rules = outlook.forecast.season, outlook.forecast.setup.rules
    name = prose_names(season.teams)[outlook.name]
    aim, points = aim_of(outlook), outlook.points
    has_match = any(outlook.name in match.pair for match in season.without_knockouts.remaining)
    is_split_ahead = awaits_split(season, rules)
    if not has_match and (points.at_split or not is_split_ahead):
        when = " before the split" * is_split_ahead
        return f"{name} have no {'more ' * rules.has_table}points to play for{when}."
    if outlook.prospect in ("secured", "lost"):
        return (
            f"{name} need no more points for {aim}."
            if outlook.prospect == "secured"
            else f"No total that {name} can reach is enough for {aim}."
        )
    chances = dict(zip(points.totals.tolist(), points.chances.tolist(), strict=True))
    # Where one total passes two levels, only the higher is mentioned.
    worth = {
        total: _level_text(level, chances.get(total, level))
        for level, total in points.needed.items()
        if total is not None and total != outlook.guarantee
    }
    needs = [f"{total} for {chance}" for total, chance in worth.items()]
    needs += [] if outlook.guarantee is None else [f"{outlook.guarantee} to be certain"]
    if needs:
        total, purpose = needs[0].split(" ", 1)
        when = _AT_SPLIT if points.at_split else _HALVED * awaits_halving(season, rules)
        needs[0] = f"{points_text(int(total))}{when} {purpose}"
        return f"For {aim}, {name} need {listed(needs)}."
    if not len(outlook.points.totals):
        return "Too few seasons were simulated to say how many points are needed."
    if outlook.points.chances[0] >= 0.5:
        return f"Any total that {name} are likely to get will probably be enough for {aim}."
    return f"No total that {name} are likely to get gives an even chance of {aim}."


def importance_sentence(game: MatchImportance, season: Season) -> str:
    """State the team's chance after each result of the match."""
    match, digits = game.match, int(game.swing.value < FINE_SWING)
    names = _names_in(game)
    home, away = (f"if {'they' if t == game.team else names[t]} win" for t in match.fixture[:2])
    parts = [
        f"{format_chance(chance, digits)} {result}"
        for chance, result in zip(game.chances, (home, "after a draw", away), strict=True)
        if chance is not None
    ]
    parts = parts[::-1] if match.away == game.team else parts
    aim = aim_phrase(game.zone, season)
    return f"{possessive(names[game.team])} chance of {aim} is {listed(parts)}."


def match_name(game: MatchImportance) -> str:
    return " v ".join(_names_in(game)[team] for team in game.match.fixture[:2])


def _names_in(game: MatchImportance) -> Mapping[str, str]:
    return prose_names(tuple(sorted({game.team, *game.match.pair})))


def games_sentence(games: Sequence[MatchImportance], season: Season) -> str:
    """Describe the first match of a ranked list from `big_games` or `important_games`."""
    if not games:
        return "No listed match is left to be decided."
    if not games[0].is_clear:
        return "No single match moves the chances by more than sampling noise."
    return f"{match_name(games[0])} matters most. {importance_sentence(games[0], season)}"


def big_games_sentence(outlook: TeamOutlook) -> str:
    if outlook.games and outlook.prospect in ("secured", "lost"):
        return f"No result can change this for {outlook.name}."
    return games_sentence(outlook.games, outlook.forecast.season)


def cheer_text(game: MatchImportance) -> str:
    """Name the results to cheer for, such as "Leeds", "A draw" or "Leeds or a draw"."""
    home, away = (_names_in(game)[team] for team in game.match.fixture[:2])
    names = {"home": home, "away": away, "draw": "a draw"}
    text = " or ".join(name for outcome, name in names.items() if outcome in game.cheer_for)
    return "A draw" if game.cheer_for == ("draw",) else text


def line_sentence(line: PointsLine, season: Season) -> str:
    zone = line.zone
    aim = zone_phrase(zone) if zone.wanted else good_end_phrase(zone, season, line.is_automatic)
    spread = f" (80% of seasons: {line.low} to {line.high})" if line.low < line.high else ""
    points = points_text(line.points) + _AT_SPLIT * line.at_split + _HALVED * line.is_halved
    points += f" in {line.group}" * bool(line.group)
    return f"{aim[0].upper()}{aim[1:]} is likely to take {points}{spread}."


def head_to_head_sentence(forecast: Forecast, proofs: Proofs | None, team: int, rival: int) -> str:
    name, other = _name(forecast, team), _name(forecast, rival)
    chance = chance_above(forecast, proofs, team, rival)
    comparison, season = comparison_of(forecast, team, rival), forecast.season
    do, doing = _DOING_BETTER[comparison]
    if comparison == "table" and forecast.season.ties:  # They may yet meet in a knockout.
        other += " in the table"
    if chance.proved and comparison == "table" and season.is_table_over:
        return f"{name} finish {'above' if chance.value else 'below'} {other}."
    if chance.proved and not season.remaining:
        return f"{name} {'' if chance.value else 'do not '}{do} {other}."
    if chance.proved:
        return f"{name} {'are certain to' if chance.value else 'cannot'} {do} {other}."
    return f"{possessive(name)} chance of {doing} {other} is {format_chance(chance)}."


def _name(forecast: Forecast, team: int) -> str:
    return prose_names(forecast.teams)[forecast.teams[team]]


def _level_text(level: float, chance: float) -> str:
    """Name the level, or the actual chance where one more point takes it far past the level."""
    if chance > level + _LEAP:
        return f"a chance of {format_chance(chance, 0)}"
    return "an even chance" if level == 0.5 else f"{level:.0%}"
