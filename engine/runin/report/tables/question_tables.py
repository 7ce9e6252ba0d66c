"""Tabulates the analysis of the run-in. Each caption states the finding in a sentence."""

from collections.abc import Sequence

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.analysis.clinching.proofs import Proofs, Prospect
from runin.analysis.importance import MatchImportance, important_games, with_proofs
from runin.analysis.points_needed import PointsLine, points_lines
from runin.analysis.rivals import chance_above, closest_rival, rivals_of
from runin.analysis.team_outlook import TeamOutlook
from runin.analysis.timeline import TimelinePoint, biggest_movers
from runin.analysis.zone_targets import aim_title
from runin.competition.rules import Zone
from runin.competition.season import Season
from runin.progress import Progress, no_progress
from runin.report.content import Cell, Column, Table
from runin.report.projection import group_names, projected_order
from runin.report.tables.forecast_tables import TEAM, with_groups, without_empty_columns
from runin.report.text import sentences
from runin.report.text.trend_sentences import movers_sentence
from runin.simulation.forecast import Forecast

AFTER_RESULTS = [Column(title, "chance") for title in ("If home win", "If draw", "If away win")]

_MATCH = [Column("Date", "date"), Column("Home"), Column("Away")]
_SWING = Column("Swing", "chance", colour="accent")


def big_games_table(outlook: TeamOutlook, most: int | None = None) -> Table:
    """Tabulate the matches whose swing stands out from sampling noise."""
    rows = [
        [*_importance_cells(game), sentences.cheer_text(game)] for game in outlook.big_games[:most]
    ]
    columns = [*_MATCH, *AFTER_RESULTS, _SWING, Column("Cheer for")]
    caption = sentences.big_games_sentence(outlook)
    return without_empty_columns(Table(f"Big games: {about(outlook)}", columns, rows, caption))


def important_games_table(
    forecast: Forecast, proofs: Proofs, most: int | None = None, progress: Progress = no_progress
) -> Table:
    games = [
        with_proofs(game, proofs, progress) for game in important_games(forecast, progress)[:most]
    ]
    season = forecast.season
    rows = [
        [*_importance_cells(game), game.team, aim_title(game.zone, season)]
        for game in games
        if game.is_clear
    ]
    columns = [*_MATCH, *AFTER_RESULTS, _SWING, Column("For"), Column("Chance of")]
    caption = sentences.games_sentence(games, season)
    return without_empty_columns(Table("Most important games", columns, rows, caption))


def points_needed_table(outlook: TeamOutlook) -> Table:
    points, zone = outlook.points, outlook.zone
    title = aim_title(zone, outlook.forecast.season) if zone.wanted else "Safety"
    columns = [
        Column(totals_title(outlook), "integer"),
        Column(title, "chance", colour=zone.colour if zone.wanted else "good"),
        Column("Seasons", "integer"),
    ]
    rows = list(
        zip(points.totals.tolist(), chances_by_total(outlook), points.seasons.tolist(), strict=True)
    )
    caption = sentences.needed_sentence(outlook)
    return Table(f"Points needed: {about(outlook)}", columns, rows, caption)


def totals_title(outlook: TeamOutlook) -> str:
    return "Points at the split" if outlook.points.at_split else "Final points"


def chances_by_total(outlook: TeamOutlook) -> list[Chance]:
    """Return the chance of success on each total, marked as proved wherever there is a proof."""
    points, enough = outlook.points, outlook.guarantee
    if outlook.prospect in ("secured", "lost"):
        return [CERTAIN if outlook.prospect == "secured" else IMPOSSIBLE] * len(points.totals)
    return [
        CERTAIN if enough is not None and total >= enough else Chance(chance)
        for total, chance in zip(points.totals.tolist(), points.chances.tolist(), strict=True)
    ]


def points_lines_table(forecast: Forecast) -> Table:
    lines, season = points_lines(forecast), forecast.season
    titles = ("Place", "Points", "80% low", "80% high", "Next team’s points")
    rows: list[list[Cell]] = [
        [_line_title(each), each.place, each.points, each.low, each.high, each.next_points]
        for each in lines
    ]
    ends = dict.fromkeys([*lines[:1], *lines[-1:]])
    caption = " ".join(sentences.line_sentence(line, season) for line in ends)
    columns = [Column("For"), *(Column(title, "integer") for title in titles)]
    return Table("Points it will take", columns, rows, caption)


def _line_title(line: PointsLine) -> str:
    name = "Elimination" if line.zone.name == "Eliminated" else line.zone.name
    title = name if line.zone.wanted else f"Avoiding {name[0].lower()}{name[1:]}"
    return title + ", at the split" * line.at_split + f", {line.group}" * bool(line.group)


def certainty_table(forecast: Forecast, proofs: Proofs, progress: Progress = no_progress) -> Table:
    season, rules, rows = forecast.season, forecast.setup.rules, list[list[Cell]]()
    for number, team in enumerate(projected_order(forecast)):
        progress(number / len(season.teams))
        bounds = (proofs.best[team], proofs.worst[team]) if rules.has_table else (None, None)
        marks = [mark(proofs.prospect(team, zone), zone) for zone in forecast.zones]
        rows.append([forecast.teams[team], *bounds, *marks])
    columns = [
        TEAM,
        Column("Best possible", "integer"),
        Column("Worst possible", "integer"),
        *(Column(aim_title(zone, season)) for zone in forecast.zones),
    ]
    caption = "Proved, not sampled. Own hands: winning every remaining match is enough."
    if rules.assumption:
        caption = "Nothing about the table can be proved while the format is only assumed."
    table = without_empty_columns(Table("What is certain", columns, rows, caption))
    return with_groups(table, group_names(season))


def mark(prospect: Prospect, zone: Zone) -> str:
    good, bad = ("Clinched", "Eliminated") if zone.wanted else ("Safe", "Certain")
    return {"secured": good, "lost": bad, "own_hands": "Own hands", "open": ""}[prospect]


def head_to_head_table(forecast: Forecast, proofs: Proofs | None, team: int) -> Table:
    rows: list[list[Cell]] = [
        [forecast.teams[rival], chance_above(forecast, proofs, team, rival)]
        for rival in rivals_of(forecast, team)
    ]
    doing = "finishing above" if forecast.setup.rules.has_table else "going further"
    columns = [Column("Rival"), Column(f"Chance of {doing}", "chance", colour="accent")]
    caption = sentences.head_to_head_sentence(forecast, proofs, team, closest_rival(forecast, team))
    return Table(f"Head to head: {forecast.teams[team]}", columns, rows, caption)


def timeline_table(
    timeline: Sequence[TimelinePoint],
    teams: Sequence[str],
    team: int | None = None,
    only: Sequence[Zone] = (),
) -> Table:
    """Tabulate the timeline, with a row for each round and team, or for one team's rounds.

    It has every zone, unless `only` lists some.
    """
    zones, season = only or list(timeline[-1].outlook.chances), timeline[-1].outlook.season
    has_table = bool(season.table_matches)
    columns = [
        Column("Round", "integer"),
        Column("Stage"),
        Column("Date", "date"),
        Column("Matches played", "integer"),
        *([TEAM] if team is None else []),
        Column("Projected points", "number"),
        *(Column(aim_title(zone, season), "chance", colour=zone.colour) for zone in zones),
    ]
    rows: list[list[Cell]] = [
        [
            *(stop.number, stop.name or None, stop.date, stop.played),
            *([teams[each]] if team is None else []),
            float(outlook.mean_points[each]) if has_table else None,
            *(outlook.chances[zone][each] for zone in zones),
        ]
        for stop, outlook in timeline
        for each in (range(len(teams)) if team is None else [team])
    ]
    title = "Timeline" if team is None else f"Timeline: {teams[team]}"
    caption = "The forecast after each round, from only the results known then."
    return without_empty_columns(Table(title, columns, rows, caption))


def movers_table(
    timeline: Sequence[TimelinePoint], teams: Sequence[str], most: int | None = None
) -> Table:
    """Tabulate the biggest changes between the last two points of the timeline."""
    columns = [TEAM, Column("Chance of"), Column("Was", "chance"), Column("Now", "chance")]
    if len(timeline) < 2 or timeline[-2].outlook.is_level:
        return Table("Biggest movers", columns, [], "There is no earlier round to compare with.")
    moves = biggest_movers(timeline[-2].outlook, timeline[-1].outlook)
    rows: list[list[Cell]] = [
        [teams[team], aim_title(zone, timeline[-1].outlook.season), before, after]
        for team, zone, before, after in moves[:most]
    ]
    caption = movers_sentence(moves, teams, timeline[-2])
    return Table("Biggest movers", columns, rows, caption)


def importance_record(game: MatchImportance, season: Season) -> dict[str, object]:
    """Return a JSON record, whose triples are after a home win, a draw and an away win."""
    return {
        "home": game.match.home,
        "away": game.match.away,
        "meeting": game.match.meeting,
        "date": game.match.date,
        "team": game.team,
        "chance_of": aim_title(game.zone, season),
        "chances": [chance.exported if chance else None for chance in game.chances],
        "standard_errors": game.errors,
        "swing": game.swing.exported,
        "cheer_for": game.cheer_for,
    }


def timeline_records(timeline: Sequence[TimelinePoint], team: int) -> list[dict[str, object]]:
    """Return JSON records of one team's forecast after each round."""
    season = timeline[-1].outlook.season
    return [
        {
            "round": stop.number,
            **({"knockout": stop.name} if stop.name else {}),
            "date": stop.date,
            "played": stop.played,
            "points_mean": outlook.mean_points[team],
            "chances": {
                aim_title(z, season): each[team].exported for z, each in outlook.chances.items()
            },
        }
        for stop, outlook in timeline
    ]


def line_record(line: PointsLine) -> dict[str, object]:
    return {
        "zone": line.zone.name,
        "place": line.place,
        "points": line.points,
        "points_80": [line.low, line.high],
        "next_points": line.next_points,
        "at_split": line.at_split,
        **({"group": line.group} if line.group else {}),
    }


def about(outlook: TeamOutlook) -> str:
    return f"{outlook.name}, {aim_title(outlook.zone, outlook.forecast.season)}"


def _importance_cells(game: MatchImportance) -> list[Cell]:
    return [game.match.date, game.match.home, game.match.away, *game.chances, game.swing]
