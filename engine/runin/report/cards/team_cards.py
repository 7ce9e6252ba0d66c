"""The cards about one team: where it will finish, and its run-in under a scenario."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from runin.analysis.chance import CERTAIN, Chance
from runin.analysis.clinching.proofs import proofs_of
from runin.analysis.match_preview import fixture_chances
from runin.analysis.zone_targets import proved_chances, reach_chances, usual_zone
from runin.competition.match import Fixture, Match
from runin.competition.rules import Zone
from runin.competition.split import awaits_halving, awaits_split
from runin.errors import InputError
from runin.grammar import counted, day_and_month, ordinal, possessive
from runin.report.cards import card_content as cards
from runin.report.cards.card_content import Entry, Field, KeyFigure, Listing, Panel, Story, Tag
from runin.report.cards.card_headlines import move_headline, prize, team_headline
from runin.report.cards.subject import Subject
from runin.report.knockout_rows import score_text
from runin.report.projection import place_chances
from runin.report.text.numbers import format_chance, points_text
from runin.simulation.forecast import Forecast

_FAINT, _FEWEST_PLACES, _MOST_PLACES = 0.005, 5, 24
# By whether there is a winner and whether it is the team: a real result, and a supposed one.
_RESULTS = {
    (True, True): ("Won", Tag("Win", "good")),
    (False, False): ("Drew", Tag("Draw", "muted")),
    (True, False): ("Lost", Tag("Lose", "bad")),
}


def team_story(subject: Subject) -> Story:
    forecast, team = subject.forecast, subject.team
    zone, index, colour = subject.zone_for(team), forecast.teams.index(team), subject.colour(team)
    figures = _zone_figures(subject, team, zone)
    chances = place_chances(forecast, subject.context.proofs, index)
    main: Panel
    if forecast.setup.rules.title_knockout:
        main = _rounds(subject, team)
    else:
        figures.append(_points_figure(subject, team))
        main = _places(chances[: forecast.season.places_for(team)], colour)
        main = _neighbours(subject, team) if CERTAIN in chances else main
    panels: list[list[Panel]] = [[cards.KeyFigures(figures)], [main]]
    if subject.is_wide:
        panels = [[cards.KeyFigures(figures), main]]
    elif ahead := [
        match for match in forecast.season.remaining if team in match.pair and not match.generated
    ]:
        panels.append([_fixtures(subject, team, ahead[: subject.by_shape(0, 3, 5)], "Next")])
    headline = team_headline(subject, team, zone)
    return Story(headline, _standing(subject, team), panels, subject.showing([team], zone))


def _zone_figures(subject: Subject, team: str, zone: Zone) -> list[KeyFigure]:
    """Give the team's chance of the zone, and of the one other that is most in doubt."""
    chances = {each: subject.chances(each)[team] for each in subject.forecast.zones}
    others = [each for each in chances if each != zone and _doubt(chances[each]) > _FAINT]
    zones = [zone, *sorted(others, key=lambda each: -_doubt(chances[each]))[:1]]
    return [
        KeyFigure(format_chance(chances[each], 0), subject.aim_title(each), ink)
        for each, ink in zip(zones, (subject.colour(team), "ink"), strict=False)
    ]


def _doubt(chance: Chance) -> float:
    return min(chance.value, 1 - chance.value)


def _rounds(subject: Subject, team: str) -> Listing:
    zones = [zone for zone in subject.forecast.zones if zone.round is not None][-6:]
    chances, colour = [subject.chances(zone)[team] for zone in zones], subject.colour(team)
    bars = [cards.Bar(format_chance(chance, 0), chance.value, colour) for chance in chances]
    rows = [(subject.aim_title(zone), bar) for zone, bar in zip(zones, bars, strict=True)]
    return Listing([Field(align="left"), Field()], rows)


def _neighbours(subject: Subject, team: str) -> Listing:
    """Show the part of the table around a team whose place is settled."""
    season, count = subject.forecast.season, subject.by_shape(6, 7, 9)
    table = [
        row for row in subject.forecast.table if season.group_of(row.team) == season.group_of(team)
    ]
    place = [row.team for row in table].index(team)
    shown = table[max(min(place - count // 2, len(table) - count), 0) :][:count]
    best = max(1, *(row.points for row in shown))
    rows: list[list[Entry]] = [
        [
            str(row.place),
            subject.name(row.team, row.team == team),
            cards.Bar(str(row.points), max(row.points, 0) / best, colour),
        ]
        for row in shown
        for colour in [subject.colour(team) if row.team == team else "edge"]
    ]
    return Listing([Field(align="right"), Field(align="left"), Field("Points", "left")], rows)


def _places(chances: Sequence[Chance], colour: str) -> cards.ColumnChart:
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
        cards.Bar(format_chance(chance, 0) * (chance.value >= 0.01), chance.value / peak, colour)
        for chance in shown
    ]
    places = [ordinal(start + number + 1) for number in range(len(shown))]
    return cards.ColumnChart("Chance of each final place", bars, places)


def _points_figure(subject: Subject, team: str) -> KeyFigure:
    forecast = subject.forecast
    is_open = forecast.point_chances[forecast.teams.index(team)].max() < 1
    points = f"{forecast.mean_points[forecast.teams.index(team)]:.0f}"
    label = "Projected points" if is_open else "Points"
    is_halved = awaits_halving(forecast.season, forecast.setup.rules)
    return KeyFigure(points, "Projected, after any halving" if is_halved else label)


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
    pinned = _pinned(subject)
    uses = Counter(team for fixture in sorted(pinned) for team in fixture[:2])
    team, baseline = subject.team, context.baseline(subject.progress)
    if uses and not (subject.spec.teams or context.team):
        team = max(sorted(uses), key=lambda each: (uses[each], *_stake(subject, baseline, each)))
    own = [match for match in forecast.season.matches if team in match.pair]
    matches = [match for match in own if match.fixture in pinned or not match.played]
    if not own:
        raise InputError(f"No match of {team} is known yet.")
    index = forecast.teams.index(team)
    zone = subject.chosen_zone or usual_zone(baseline, index)
    figures = _zone_figures(subject, team, zone)
    headline, now = team_headline(subject, team, zone), subject.chances(zone)[team]
    rules = forecast.setup.rules
    may_play_more = awaits_split(forecast.season, rules) or any(
        stage.decides_title or zone.name in stage.joins for stage in rules.knockouts
    )
    if baseline is forecast and matches and not (now.proved or may_play_more):
        goal = "in the race for" if zone.wanted else "to avoid"
        left = counted(len(matches), "match", "matches")
        headline = f"{subject.short(team)} have {left} left {goal} {prize(subject, zone)}"
    if baseline is not forecast:
        was = proved_chances(baseline, proofs_of(baseline, subject.progress), zone)[index]
        figures[1:] = [KeyFigure(format_chance(was, 0), "Without the what-ifs", "muted")]
        if not now.proved and format_chance(was, 0) != format_chance(now, 0):
            headline = move_headline(subject, team, zone, was, now)
    if not rules.title_knockout:
        figures.append(_points_figure(subject, team))
    panels, count = _run_in_panels(subject, team, cards.KeyFigures(figures), matches)
    subtitle = f"{possessive(subject.short(team))} run-in"
    if count < len(matches):
        subtitle += f": {count} of {len(matches)} matches"
    if uses[team] < count:
        subtitle += f", with the chance of {_win(matches)}"
    return Story(headline, subtitle, panels, subject.showing([team], zone))


def _stake(subject: Subject, baseline: Forecast, team: str) -> tuple[float, float]:
    """Return how far the what-ifs move the team's chance of its zone, and then its strength."""
    index = baseline.teams.index(team)
    zone = subject.chosen_zone or usual_zone(baseline, index)
    move = reach_chances(subject.forecast, zone)[index] - reach_chances(baseline, zone)[index]
    return abs(move), -baseline.mean_place[index]


def _run_in_panels(
    subject: Subject, team: str, figures: cards.KeyFigures, matches: Sequence[Match]
) -> tuple[list[list[Panel]], int]:
    """Lay out as many matches as fit, pinned ones first, and say how many that is.

    A short list is led by the latest real results, and a long one is set in two columns.
    """
    rows, pinned = subject.by_shape(8, 14, 19), _pinned(subject)
    kept = sorted(matches, key=lambda match: match.fixture not in pinned)
    kept = kept[: rows if subject.is_wide else 2 * rows]
    played = [m for m in subject.forecast.season.results if team in m.pair and m not in matches]
    form = played[::-1][: max(subject.by_shape(4, 5, 6) - len(kept), 0)][::-1]
    shown = [*form, *(match for match in matches if match in kept)]
    half = len(shown) if len(shown) <= rows else ceil(len(shown) / 2)
    halves = filter(None, [shown[:half], shown[half:]])
    lists = [_fixtures(subject, team, each, "", half < len(shown)) for each in halves]
    if lists[1:] and len(shown) % 2:  # A blank row keeps the two columns in line.
        lists[1] = replace(lists[1], rows=[*lists[1].rows, [""] * len(lists[1].fields)])
    return [[figures, *lists]] if subject.is_wide else [[figures], [*lists]], len(kept)


def _win(matches: Sequence[Match]) -> str:
    return "a win" + " before any extra time" * any(match.knockout for match in matches)


def _pinned(subject: Subject) -> set[Fixture]:
    return {edit.fixture for edit in subject.forecast.setup.scenario.edits if edit.pin}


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
        graphic = cards.Shade if is_narrow else cards.Bar
        result: Entry = graphic(format_chance(win, 0), win, subject.colour(team))
        if pin:
            real, tag = _RESULTS[pin != "draw", pin == ("home" if is_first else "away")]
            score = match.with_first(team)
            is_real = match.fixture not in _pinned(subject)
            text = f"{real if is_real else tag.text} {score_text(score)}".strip()
            result = text if is_real else tag._replace(text=text)
        venue = "" if match.neutral else "H" if team == match.host_first.home else "A"
        day = [day_and_month(match.date) if match.date else ""] * is_dated
        rows.append([*day, subject.name(match.away if is_first else match.home), venue, result])
    fields = [
        *[Field(align="left")] * is_dated,
        Field(title, "left"),
        Field(),
        Field(f"Chance of {_win(matches)}" * bool(title), "center" if is_narrow else "left"),
    ]
    return Listing(fields, rows)
