"""Chooses what the page for readers shows: its tables, its races, the round and each team."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from runin.analysis.chance import CERTAIN, IMPOSSIBLE
from runin.analysis.round_preview import RoundPreview, round_preview
from runin.analysis.zone_targets import title_zone, usual_zone
from runin.competition.match import Match
from runin.competition.rules import Zone
from runin.competition.split import awaits_halving
from runin.competition.zones import last_good_place
from runin.grammar import listed
from runin.progress import Progress, no_progress, part_of
from runin.report.cards.card_headlines import race_headline
from runin.report.cards.card_spec import CardSpec
from runin.report.cards.subject import Subject
from runin.report.context import ReportContext
from runin.report.page.page_figures import Figure, Figures, page_figures
from runin.report.page.page_round import PageMatch, played_match, round_matches
from runin.report.report import About, fact_text, reader_facts
from runin.report.text.live_text import COUNTED_AS_THEY_STAND, what_if_label
from runin.report.text.numbers import FAINT, format_chance
from runin.report.text.round_sentences import UNKNOWN_ORDER, round_title

_ZONES_ON_A_PHONE, _ZONES_ON_A_DESK = 3, 6
_MOST_IN_A_RACE, _MOST_IN_A_KNOCKOUT, _MOST_MOVERS, _LATEST_ROUNDS = 7, 16, 5, 3


class PageTeam(NamedTuple):
    name: str
    short_name: str
    colour: str
    group: str
    aim: int | None  # The index of the zone that its story is about.
    zones: Sequence[int]  # Those that are worth a bar.


class PageColumn(NamedTuple):
    key: str  # As in `Figures`.
    title: str
    meaning: str = ""  # Of an abbreviated title.
    colour: str = ""  # Of a zone.
    on_phones: bool = True


class Sheet(NamedTuple):
    """A table. Its rows are sorted by the column `order`."""

    title: str
    columns: Sequence[PageColumn]
    teams: Sequence[int]
    order: str = "place"
    lines: Sequence[int] = ()  # The places that a zone's line runs beneath.


class Section(NamedTuple):
    title: str
    note: str
    sheets: Sequence[Sheet]


class Race(NamedTuple):
    zone: int
    teams: Sequence[int]  # Empty once it is settled.
    note: str


class Mover(NamedTuple):
    team: int
    zone: str
    was: str
    now: str
    is_good: bool


@dataclass(frozen=True)
class ReadersPage:
    """The page's content. Teams and zones are given by their indices in the forecast."""

    league: str
    headline: str
    summary: str
    footer: str
    about: About
    teams: Sequence[PageTeam]
    chosen: int | None  # The team that the page opens on.
    aims: Sequence[str]  # The title of each zone, as a target.
    team_columns: Sequence[PageColumn]
    figures: Figures
    sections: Sequence[Section]
    races: Sequence[Race]
    round_title: str
    round_note: str
    matches: Sequence[PageMatch]
    knockout_results: Sequence[PageMatch]
    since: str
    movers: Sequence[Mover]

    def effects(self) -> dict[str, object]:
        """Return what each tap changes, as indices of a list of the distinct figures."""
        distinct: dict[Figure, int] = {}

        def changed(figures: Figures) -> dict[str, int]:
            new = {key: each for key, each in figures.items() if each != self.figures[key]}
            return {key: distinct.setdefault(each, len(distinct)) for key, each in new.items()}

        taps = [[changed(tap.figures) for tap in match.taps] for match in self.matches]
        return {"taps": taps, "figures": list(distinct)}


def readers_page(context: ReportContext, progress: Progress = no_progress) -> ReadersPage:
    forecast, report = context.forecast, context.report(())
    teams, rules = forecast.teams, forecast.setup.rules
    subject = Subject(replace(context, team=None), CardSpec("table"), no_progress)
    aims = {team: usual_zone(forecast, n) for n, team in enumerate(teams) if forecast.zones}
    if context.team and context.zone:
        aims[context.team] = context.zone
    figures = page_figures(subject, aims, {})
    preview = round_preview(forecast, None, part_of(progress, 0, 8))
    since, movers = _movers(context, part_of(progress, 1, 8))
    matches = round_matches(subject, preview, aims, figures, lambda n: progress((1 + 3 * n) / 4))
    states = [figures, *(tap.figures for match in matches for tap in match.taps)]
    assumed = [f"Format: {rules.assumption}"] * bool(rules.assumption)
    if adjusted := report.about.get(label := "Points adjusted"):
        assumed.append(f"{label}: {fact_text(label, adjusted)}")
    return ReadersPage(
        league=report.title.removesuffix(f", {rules.assumption}"),
        headline=what_if_label(forecast.setup.scenario) + _headline(subject),
        summary=context.headline.removeprefix("What-if: "),
        footer=" · ".join([*reader_facts(report.about), *assumed, "Made with Run-In"]),
        about=report.about,
        teams=[_team(subject, team, aims.get(team)) for team in teams],
        chosen=context.focus,
        aims=list(map(subject.aim_title, forecast.zones)),
        team_columns=_record_columns(subject) if rules.has_table else [],
        figures=figures,
        sections=_sections(subject, figures),
        races=list(_races(subject, states)),
        round_title=_round_title(preview),
        round_note=_round_note(preview),
        matches=matches,
        knockout_results=_knockout_results(subject, [each.match for each in preview.matches]),
        since=since,
        movers=movers,
    )


def _headline(subject: Subject) -> str:
    """Lead on the chosen zone, or else the title, unless another race is all that is in doubt."""
    zones = subject.forecast.zones
    if not zones:
        return "How it stands"
    is_about_places = _is_table_open(subject) and not title_zone(zones)
    return race_headline(subject, subject.race if is_about_places else subject.context.aim)


def _round_title(preview: RoundPreview) -> str:
    title = round_title(preview)
    return f"This round: {title}" if title[0].isdigit() else title


def _round_note(preview: RoundPreview) -> str:
    notes = [UNKNOWN_ORDER] * (preview.order == "unknown")
    if any(each.match.knockout for each in preview.open):
        notes.append("A knockout match’s chances are for 90 minutes.")
    return " ".join(notes)


def _team(subject: Subject, team: str, aim: Zone | None) -> PageTeam:
    zones, look = subject.forecast.zones, subject.context.looks[team]
    shown = [n for n, z in enumerate(zones) if z == aim or subject.chances(z)[team].value >= FAINT]
    sure = [n for n in shown if subject.chances(zones[n])[team] == CERTAIN and zones[n].wanted]
    best = max(sure, key=lambda n: zones[n].round or 0, default=None)  # It implies the others.
    shown = [n for n in shown if n not in sure or n == best]
    group = subject.forecast.season.group_name_by_team.get(team, "")
    aim_number = zones.index(aim) if aim else None
    return PageTeam(team, look.short_name, look.colour, group, aim_number, shown)


def _record_columns(subject: Subject) -> list[PageColumn]:
    columns = [
        PageColumn("played", "P", "Played"),
        PageColumn("gd", "GD", "Goal difference", on_phones=not _is_table_open(subject)),
        PageColumn("pts", "Pts", "Points"),
    ]
    return columns + [PageColumn("proj", "Proj", "Projected points")] * _is_table_open(subject)


def _zone_columns(subject: Subject, by_interest: Sequence[Zone]) -> list[PageColumn]:
    """Make columns of as many zones as fit, in the rules' order."""
    kept = list(dict.fromkeys(by_interest))[:_ZONES_ON_A_DESK]
    return [
        PageColumn(f"in{n}", zone.name, "", zone.colour, zone in kept[:_ZONES_ON_A_PHONE])
        for n, zone in enumerate(subject.forecast.zones)
        if zone in kept
    ]


def _sections(subject: Subject, figures: Figures) -> list[Section]:
    """Return the table and the knockout for the title, whichever is being played first."""
    tables = [_table_section(subject, figures)] if subject.forecast.setup.rules.has_table else []
    title = title_zone(subject.forecast.zones)
    if not title or CERTAIN in subject.chances(title).values():
        return tables
    knockout = _knockout_section(subject, title)
    return [*tables, knockout] if _is_table_open(subject) else [knockout, *tables]


def _table_section(subject: Subject, figures: Figures) -> Section:
    forecast, season = subject.forecast, subject.forecast.season
    zones = [zone for zone in forecast.zones if not zone.round]
    ends = [*zones[:1], *(zone for zone in zones[-1:] if not zone.wanted)]
    if (title := title_zone(forecast.zones)) and _is_table_open(subject):
        ends = [*(zone for zone in zones if zone.round == 0), title, *ends]
    by_interest = [*ends, *sorted(zones, key=lambda z: (z.places[0] != 1, -subject.doubt(z)))]
    columns = [*_record_columns(subject), *_zone_columns(subject, by_interest)]
    lines = {last_good_place(zone) for zone in zones if zone.round is None and not zone.table}
    order = sorted(range(len(season.teams)), key=lambda team: -figures[f"{team}.place"].size)
    groups = {group.name: group.teams for group in season.groups} or {"": season.teams}
    sheets = [
        Sheet(name, columns, [n for n in order if season.teams[n] in teams], lines=sorted(lines))
        for name, teams in groups.items()
    ]
    notes = [COUNTED_AS_THEY_STAND] * bool(season.in_play)
    if _is_table_open(subject):
        notes += ["Proj is the projected final points. A blank is under 1%, and ✓ is certain."]
    if awaits_halving(season, forecast.setup.rules):
        notes += ["Teams do not keep all their points when the league splits."]
    name = "The table" if _is_table_open(subject) else "The final table"
    return Section("The groups" if len(groups) > 1 else name, " ".join(notes), sheets)


def _knockout_section(subject: Subject, title: Zone) -> Section:
    forecast, wins = subject.forecast, subject.chances(title)
    alive = [team for team in forecast.teams if wins[team] != IMPOSSIBLE]
    teams = sorted(alive, key=lambda team: -wins[team].value)[:_MOST_IN_A_KNOCKOUT]
    rounds = [
        zone
        for zone in reversed(forecast.zones)
        if zone.round is not None and not all(subject.chances(zone)[t].proved for t in teams)
    ]
    indices = [forecast.season.team_index[team] for team in teams]
    sheet = Sheet("", _zone_columns(subject, rounds), indices, f"in{forecast.zones.index(title)}")
    note = "The chance of reaching each round. A blank is under 1%, and ✓ is certain."
    if len(teams) < len(alive):
        note += f" These are the {len(teams)} likeliest winners of the {len(alive)} teams left."
    return Section("The knockout", note, [sheet])


def _races(subject: Subject, states: Sequence[Figures]) -> Iterator[Race]:
    """Yield the races that the whole competition is in, and that no knockout table shows."""
    forecast, title = subject.forecast, title_zone(subject.forecast.zones)
    for number, zone in enumerate(forecast.zones):
        if zone.round is not None and (zone != title or not _is_table_open(subject)):
            continue
        if zone.round is None and not zone.table and len(forecast.season.groups) > 1:
            continue
        chances = list(subject.chances(zone).values())
        if not all(chance.proved for chance in chances):
            yield _race(subject, number, states)
        elif CERTAIN in chances:
            yield Race(number, [], "")


def _race(subject: Subject, zone: int, states: Sequence[Figures]) -> Race:
    """List the teams with a chance after any tap or, of too many, the run most in the balance."""
    chances = subject.chances(subject.forecast.zones[zone])
    values = {n: chance.value for n, chance in enumerate(chances.values())}
    sizes = {n: [state[f"{n}.to{zone}"].size for state in states] for n in values}
    order = sorted((n for n in values if max(sizes[n])), key=lambda n: -values[n])
    doubts = [values[n] * (1 - values[n]) for n in order]
    starts = range(max(len(order) - _MOST_IN_A_RACE, 0) + 1)
    start = max(starts, key=lambda first: round(sum(doubts[first : first + _MOST_IN_A_RACE]), 1))
    shown, note = order[start : start + _MOST_IN_A_RACE], ""
    if start:
        ahead = [subject.short(subject.forecast.teams[n]) for n in order[:start]]
        note = f"Likelier still: {listed(ahead)}."
    return Race(zone, shown, note)


def _knockout_results(subject: Subject, shown: Sequence[Match]) -> list[PageMatch]:
    """List the results of the last few knockout rounds, the latest round first."""
    played = [m for m in subject.forecast.setup.season.results if m.knockout and m not in shown]
    rounds = list(dict.fromkeys(match.knockout for match in reversed(played)))[:_LATEST_ROUNDS]
    by_round = [[match for match in played if match.knockout == name] for name in rounds]
    return [
        played_match(subject, match, match.knockout or "")
        for matches in by_round
        if len(matches) <= _MOST_IN_A_KNOCKOUT
        for match in matches
    ]


def _movers(context: ReportContext, progress: Progress) -> tuple[str, list[Mover]]:
    forecast = context.forecast
    if forecast.season.is_table_over or not forecast.setup.season.results:
        return "", []
    changes = context.changes(progress, with_parts=False)
    movers = (
        Mover(
            forecast.season.team_index[move.team],
            move.zone.name,
            format_chance(move.was, 0),
            format_chance(move.now, 0),
            (move.difference > 0) == move.zone.wanted,
        )
        for move in changes.by_team()
    )
    return changes.since, [mover for mover in movers if mover.was != mover.now][:_MOST_MOVERS]


def _is_table_open(subject: Subject) -> bool:
    return not subject.forecast.season.is_table_over
