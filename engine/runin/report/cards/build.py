"""Builds a card from a forecast, and lists the kinds of card with the choices that each heeds."""

from collections.abc import Callable
from typing import NamedTuple

from runin.analysis.round_chances import main_knockout
from runin.progress import Progress, no_progress
from runin.report.cards import league_cards, match_cards, team_cards, trend_cards, wall_card
from runin.report.cards.card_content import Card, Story
from runin.report.cards.card_spec import CardSpec, HouseStyle, Kind
from runin.report.cards.subject import Subject
from runin.report.context import ReportContext
from runin.report.report import reader_facts
from runin.report.text.headline import starts_level


class CardKind(NamedTuple):
    title: str
    story: Callable[[Subject], Story]
    choices: tuple[str, ...]  # The fields of `CardSpec` that it heeds; "team" is one of `teams`.


KINDS: dict[Kind, CardKind] = {
    "race": CardKind("One race", league_cards.race_story, ("zone", "teams", "columns")),
    "table": CardKind("The table", league_cards.table_story, ("zone", "teams", "columns")),
    "changes": CardKind("What changed", trend_cards.changes_story, ("zone", "teams", "since")),
    "round": CardKind("This round", match_cards.round_story, ("teams",)),
    "bracket": CardKind("The bracket", match_cards.bracket_story, ()),
    "team": CardKind("One team", team_cards.team_story, ("team", "zone")),
    "match": CardKind("One match", match_cards.match_story, ("match",)),
    "timeline": CardKind("The race over time", trend_cards.timeline_story, ("zone", "teams")),
    "run-in": CardKind("My run-in", team_cards.run_in_story, ("team", "zone")),
    "wall": CardKind("Wall sheet", wall_card.wall_story, ("paper",)),
}


def build_card(
    context: ReportContext,
    spec: CardSpec,
    style: HouseStyle = HouseStyle(),  # noqa: B008  It is frozen.
    progress: Progress = no_progress,
) -> Card:
    """Build the card, or raise `InputError` if the forecast has nothing for it to show."""
    story = KINDS[spec.kind].story(Subject(context, spec, progress))
    setup, report = context.forecast.setup, context.report((), looks_back=spec.kind == "timeline")
    facts = dict(report.about)
    if starts_level(context.forecast):  # Any favourite would be due to sampling or to the venue.
        story = story._replace(headline="Nothing is known of the teams yet, so all are rated alike")
    elif setup.scenario.goes_beyond_live_scores:
        story = story._replace(headline=f"What-if: {story.headline}")
    elif context.forecast.season.in_play:
        story = story._replace(headline=f"Live: {story.headline}")
        facts["What-ifs"] = []  # They are only the live scores, which are listed already.
    assumption = setup.rules.assumption
    footer = [*reader_facts(facts), *([f"Format: {assumption}"] if assumption else [])]
    league = report.title.removesuffix(f", {assumption}")
    return Card(spec, style, league, story, " · ".join(footer), report.about)


def kinds_for(context: ReportContext) -> list[Kind]:
    """List the kinds of card that suit the competition as it stands."""
    forecast = context.forecast
    has_matches = bool(forecast.season.remaining)
    suits = {
        "bracket": bool(main_knockout(forecast)),
        "changes": bool(forecast.setup.season.results),
        "timeline": bool(forecast.setup.season.results),
        "round": bool(forecast.setup.season.remaining),
        "match": has_matches,
        "wall": False,  # It is for printing, not posting.
        "run-in": has_matches or not forecast.setup.scenario.is_empty,
    }
    return [kind for kind in KINDS if suits.get(kind, True)]


def columns_for(context: ReportContext) -> list[str]:
    """List the headings of the columns that a race or a table may have."""
    return list(league_cards.table_columns(Subject(context, CardSpec("table"), no_progress)))
