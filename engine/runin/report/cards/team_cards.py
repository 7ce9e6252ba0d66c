"""The cards about one team: where it will finish, and its run-in under a scenario."""

from collections import Counter
from collections.abc import Sequence

from runin.analysis.chance import Chance
from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.match_preview import fixture_chances
from runin.analysis.zone_targets import proved_chances, usual_zone
from runin.competition.match import Match
from runin.errors import InputError
from runin.grammar import counted, dashed, day_and_month, ordinal
from runin.report.cards import card_content as cards
from runin.report.cards.card_content import Entry, Field, KeyFigure, Listing, Panel, Story, Tag
from runin.report.cards.card_headlines import move_headline, prize, team_headline
from runin.report.cards.subject import Subject
from runin.report.projection import place_chances
from runin.report.text.numbers import format_chance, points_text
from runin.report.text.sentences import possessive

_FAINT, _FEWEST_PLACES, _MOST_PLACES = 0.005, 5, 24
_RESULTS = {1: Tag("Win", "good"), 0: Tag("Draw", "muted"), -1: Tag("Lose", "bad")}


def team_story(subject: Subject) -> Story:
    forecast, team = subject.forecast, subject.team
    zone, index, colour = subject.zone_for(team), forecast.teams.index(team), subject.colour(team)
    others = sorted(forecast.zones, key=lambda each: -_doubt(subject.chances(each)[team]))
    zones = [
        zone,
        *[z for z in others if z != zone and _doubt(subject.chances(z)[team]) > _FAINT][:1],
    ]
    figures = [
        KeyFigure(format_chance(subject.chances(each)[team], 0), subject.aim_title(each), ink)
        for each, ink in zip(zones, (colour, "ink"), strict=False)
    ]
    main: Panel
    if forecast.setup.rules.title_knockout:
        rounds = [(z.name, subject.chances(z)[team]) for z in forecast.zones if z.round is not None]
        bars: list[list[Entry]] = [
            [name, cards.Bar(format_chance(chance, 0), chance.value, colour)]
            for name, chance in rounds[-6:]
        ]
        main = Listing([Field(align="left"), Field()], bars)
    else:
        figures.append(_points_figure(subject, team))
        chances = place_chances(forecast, subject.context.proofs, index)
        main = _places(chances[: forecast.season.places_for(team)], colour)
    panels: list[list[Panel]] = [[cards.KeyFigures(figures)], [main]]
    if subject.is_wide:
        panels = [[cards.KeyFigures(figures), main]]
    elif ahead := [
        match for match in forecast.season.remaining if team in match.pair and not match.generated
    ]:
        panels.append([_fixtures(subject, team, ahead[: subject.by_shape(0, 3, 5)], "Next")])
    headline = team_headline(subject, team, zone)
    return Story(headline, _standing(subject, team), panels, subject.showing([team], zone))


def _doubt(chance: Chance) -> float:
    return min(chance.value, 1 - chance.value)


def _places(chances: Sequence[Chance], colour: str) -> cards.Uprights:
    """Keep the run of places that the team has a real chance of, and a few around them."""
    likely = sorted(range(len(chances)), key=lambda place: -chances[place].value)[:_MOST_PLACES]
    likely = [place for place in likely if chances[place].value >= _FAINT] or likely
    start, end = min(likely), max(likely) + 1
    start = max(
        min(start - max(_FEWEST_PLACES - end + start, 0) // 2, len(chances) - _FEWEST_PLACES), 0
    )
    shown = chances[start : max(end, start + _FEWEST_PLACES)]
    peak = max(chance.value for chance in shown)
    bars = [
        cards.Bar(
            format_chance(chance, 0) * (chance.value >= 0.01),
            chance.value / peak,
            colour,
            1 if chance.value == peak else 0.7,
        )
        for chance in shown
    ]
    places = [ordinal(start + number + 1) for number in range(len(shown))]
    return cards.Uprights("Chance of each final place", bars, places)


def _points_figure(subject: Subject, team: str) -> KeyFigure:
    forecast = subject.forecast
    is_open = forecast.point_chances[forecast.teams.index(team)].max() < 1
    points = f"{forecast.mean_points[forecast.teams.index(team)]:.0f}"
    return KeyFigure(points, "Projected points" if is_open else "Points")


def _standing(subject: Subject, team: str) -> str:
    forecast = subject.forecast
    row = next((row for row in forecast.table if row.team == team), None)
    if not (row and row.played and forecast.setup.rules.has_table):
        return (
            "Chance of each round"
            if forecast.setup.rules.title_knockout
            else "Before their first match"
        )
    group = forecast.season.group_of(team)
    where = f" in {group.name}" if group and group.name else ""
    matches = counted(row.played, "match", "matches")
    return f"{ordinal(row.place)}{where}, with {points_text(row.points)} from {matches}"


def run_in_story(subject: Subject) -> Story:
    forecast, context = subject.forecast, subject.context
    pinned = {edit.fixture for edit in forecast.setup.scenario.edits if edit.pin}
    uses = Counter(team for fixture in sorted(pinned) for team in fixture[:2])
    team = subject.team
    if uses and not (subject.spec.teams or context.team):
        team = max((forecast.teams[each] for each in forecast.order), key=uses.__getitem__)
    own = [match for match in forecast.season.matches if team in match.pair]
    matches = [match for match in own if match.fixture in pinned or not match.played]
    if not matches:
        raise InputError(f"{team} have no match left to play, and no pinned result.")
    baseline, index = context.baseline(subject.progress), forecast.teams.index(team)
    zone = subject.chosen_zone or usual_zone(baseline, index)
    figures = [
        KeyFigure(
            format_chance(subject.chances(zone)[team], 0),
            subject.aim_title(zone),
            subject.colour(team),
        )
    ]
    headline, now = team_headline(subject, team, zone), subject.chances(zone)[team]
    if baseline is forecast and not now.proved:
        goal = "in the race for" if zone.wanted else "to avoid"
        left = counted(len(matches), "match", "matches")
        headline = f"{subject.short(team)} have {left} left {goal} {prize(subject, zone)}"
    if baseline is not forecast:
        was = proved_chances(baseline, proofs_of(baseline, subject.progress), zone)[index]
        figures.append(KeyFigure(format_chance(was, 0), "Without the what-ifs", "muted"))
        if not now.proved and format_chance(was, 0) != format_chance(now, 0):
            headline = move_headline(subject, team, zone, was, now)
    if forecast.setup.rules.has_table and not forecast.setup.rules.title_knockout:
        figures.append(_points_figure(subject, team))
    rows = subject.by_shape(8, 12, 19)
    first = sorted(matches, key=lambda match: match.fixture not in pinned)[
        : rows * (1 if subject.is_wide else 2)
    ]
    shown = [match for match in matches if match in first]
    half = len(shown) if len(shown) <= rows else -(-len(shown) // 2)
    lists: list[Panel] = [
        _fixtures(subject, team, each, "", half < len(shown))
        for each in (shown[:half], shown[half:])
        if each
    ]
    panels = (
        [[cards.KeyFigures(figures), *lists]]
        if subject.is_wide
        else [[cards.KeyFigures(figures)], lists]
    )
    count = f"{len(shown)} of " * (len(shown) < len(matches)) + counted(
        len(matches), "match", "matches"
    )
    subtitle = f"{possessive(subject.short(team))} run-in: {count}"
    if any(match.fixture not in pinned for match in shown):
        subtitle += ", with the chance of a win" + " in the others" * bool(uses[team])
    return Story(headline, subtitle, panels, subject.showing([team], zone))


def _fixtures(
    subject: Subject, team: str, matches: Sequence[Match], title: str, is_narrow: bool = False
) -> Listing:
    """List the team's matches, each with its pinned result or else its chance of a win."""
    outcomes = subject.forecast.setup.scenario.outcome_pins
    is_dated = not is_narrow and any(match.date for match in matches)
    rows = []
    for match, chances in zip(
        matches, fixture_chances(subject.forecast.fit, matches).tolist(), strict=True
    ):
        is_first = team == match.home
        win, pin = chances[0 if is_first else 2], match.outcome or outcomes.get(match.fixture)
        result: Entry = cards.Bar(format_chance(win, 0), win, subject.colour(team))
        if pin:
            result = _RESULTS[
                0 if pin == "draw" else 1 if pin == ("home" if is_first else "away") else -1
            ]
            if score := match.score_for(team):
                result = result._replace(text=f"{result.text} {dashed(score)}")
        venue = "" if match.neutral else "H" if team == match.host_first.home else "A"
        day = [day_and_month(match.date) if match.date else ""] * is_dated
        rows.append([*day, subject.name(match.away if is_first else match.home), venue, result])
    fields = [
        *[Field(align="left")] * is_dated,
        Field(title, "left"),
        Field(),
        Field("Chance of a win" * bool(title), "left"),
    ]
    return Listing(fields, rows)
