"""Start the season that follows a project's, as a new project."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, islice
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.amendments import Amendments
from runin.competition.cutoff import LATEST, is_finished
from runin.competition.rules import Rules
from runin.competition.season import MAX_TABLE_TEAMS, MAX_TEAMS, Season, season_of
from runin.competition.stage_edits import with_groups
from runin.competition.team_names import tidied
from runin.errors import InputError
from runin.grammar import counted, date_text
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import usual_sizes
from runin.project.creation.new_league import checked_teams
from runin.project.edits.deductions import with_deductions_of
from runin.project.project import Origin, Project
from runin.project.rollover.next_season_dates import NEXT_HALF, next_label, with_dates
from runin.project.rollover.next_season_fixtures import (
    has_drawn_fixtures,
    next_fixtures,
    next_groups,
)
from runin.project.rollover.next_season_rules import next_rules, rules_for_teams
from runin.project.rollover.promotion import Move, joiners, leavers, play_off_notes
from runin.project.saved_export import SavedExport
from runin.readers.read_options import ImportReport, ReadOptions
from runin.readers.teams.normalise import club_key
from runin.readers.values.stage_labels import closes_year, half_year_in

STAND_IN = "a stand-in, to be renamed"
MADE_FIXTURES = (
    "Run-In made these fixtures and any dates. Reloading or refreshing brings in the real ones."
)


class Suggestion(NamedTuple):
    leaving: list[Move]
    joining: list[Move]
    notes: list[str]  # What is not yet settled, which the user should weigh.


def suggested_changes(project: Project, drop: Sequence[str] | None = None) -> Suggestion:
    """Suggest who leaves, unless `drop` says, and who joins. Stand-ins fill any places left."""
    old = project.season
    leaving = leavers(project) if drop is None else [Move(old.find_team(t), "") for t in drop]
    sizes = usual_sizes(project.rules.name, replace(old, label=next_label(project), matches=()))
    is_resized = sizes and len(old.teams) not in sizes
    size = sizes[0] if is_resized else len(old.teams)
    places = max(0, size - len(old.teams) + len({move.team for move in leaving}))
    known = {team for season in (old, *project.history) for team in season.teams}
    stand_ins = (Move(t, STAND_IN) for n in count(1) if (t := f"New team {n}") not in known)
    joining = joiners(project)[:places] if places else []
    joining += islice(stand_ins, places - len(joining))
    return Suggestion(leaving, joining, [*_unfinished(project), *play_off_notes(project)])


def next_season(
    project: Project,
    drop: Sequence[str] = (),
    add: Sequence[str] = (),
    groups: Mapping[str, str] | None = None,
    start: dt.date | None = None,
    label: str | None = None,
) -> Project:
    """Return the next season, without the teams in `drop` and with those in `add`.

    `groups` names the group of any team that is not to keep its own or take a leaver's. `start` is
    the day of the first round.
    """
    old, played = project.season, project.schedule.season
    drop = list(dict.fromkeys(map(old.find_team, drop)))
    add = [_known_spelling(project, tidied(team)) for team in add if tidied(team)]
    most = MAX_TEAMS if played.groups else MAX_TABLE_TEAMS
    teams = checked_teams([*(team for team in old.teams if team not in drop), *add], most)
    label = tidied(label or "") or next_label(project, start)
    if label in (season.label for season in (old, *project.history)):
        raise InputError(f'There has already been a season "{label}". Give this one another name.')
    season = Season(label, tuple(sorted(teams)), (), old.competition)
    if closes_year(half := half_year_in(label)) and half_year_in(old.label) == NEXT_HALF[half]:
        season = replace(season, earlier_tournament=tuple(played.results))
    successors = dict(zip(drop, add, strict=False))
    fresh = replace(
        project,
        name=project.name.replace(old.label, label) if old.label else project.name,
        history=(*project.history, replace(old, matches=tuple(played.results), undrawn=()))
        if old.results
        else project.history,
        cut=LATEST,
        scenarios=(),
        active=None,
        origin=_origin(project.origin),
        amendments=Amendments(names=project.amendments.names),
        expectations=(),
        expectations_basis=None,
        last_seen=None,
        exports=tuple(each for each in project.exports if _still_applies(each, teams)),
    )

    def under(rules: Rules) -> Project:
        rules = rules_for_teams(rules, season, successors)
        members = next_groups(played, rules, season, successors, groups or {})
        if rules.table.groups and (
            has_drawn_fixtures(rules) or any(g.teams for g in rules.table.groups)
        ):
            rules = with_groups(rules, members)
        check_rules(rules, season.teams)
        matches = with_dates(next_fixtures(project, rules, season, members), project, start)
        listed = season_of(label, (match for match in matches if not match.knockout)).matches
        undrawn = tuple(match for match in matches if match.knockout)
        made = replace(fresh, rules=rules, season=replace(season, matches=listed, undrawn=undrawn))
        made.setup()  # It refuses rules that give no schedule.
        return with_deductions_of(made, rules.name)

    with suppress(InputError):  # The preset's next version may be for another number of teams.
        return under(next_rules(project, season))
    return under(project.rules)


def season_summary(fresh: Project) -> str:
    """Say in a sentence what a new season holds."""
    season = fresh.season
    days = [match.date for match in season.matches if match.date]
    fixtures = counted(len(season.matches), "fixture") if season.matches else "a knockout"
    when = f", from {date_text(days[0])} to {date_text(days[-1])}" if days else ""
    later = " before the split" * bool(fresh.rules.split)
    title = fresh.name if season.label in fresh.name else f"{fresh.name} {season.label}"
    return f"{title} has {len(season.teams)} teams and {fixtures}{later}{when}."


def _unfinished(project: Project) -> Iterator[str]:
    season = project.schedule.season
    if not is_finished(season, project.rules):
        left = sum(not (match.knockout and match.generated) for match in season.remaining)
        what = f"{counted(left, 'match', 'matches')} to play" if left else "a knockout to finish"
        yield (
            f"{season.label or 'This season'} is not over: it has {what}. Only its results so far "
            "are carried over, and later ones will not follow."
        )


def _known_spelling(project: Project, name: str) -> str:
    """Spell a club as the earlier seasons or other competitions do, so that its results count."""
    seasons = (project.season, *project.history[::-1], *project.evidence[::-1])
    known = [team for season in seasons for team in season.teams]
    if name in known:
        return name
    others = (team for team in known if team not in project.season.teams)
    return next((team for team in others if club_key(team) == club_key(name)), name)


def _still_applies(export: SavedExport, teams: Sequence[str]) -> bool:
    """Return whether a saved export names no scenario, match or team that is left behind."""
    card = export.card
    named = {export.team, *(card.teams if card else ())} - {None}
    return not (export.scenario or (card and card.match)) and named <= {*teams}


def _origin(old: Origin) -> Origin:
    """Keep the download and the evidence files. The old season's files are not the new one's."""
    kept = Origin(
        evidence=old.evidence, removed_evidence=old.removed_evidence, providers=old.providers
    )
    if not (old.files or old.download or MADE_FIXTURES in old.report.notes):
        return kept
    answers = ReadOptions(
        same_clubs=old.options.same_clubs, different_clubs=old.options.different_clubs
    )
    report = ImportReport(notes=(MADE_FIXTURES,))
    return replace(
        kept, options=answers, report=report, download=old.download, awards_recorded=True
    )
