"""Start the season that follows a project's, as a new project."""

import datetime as dt
import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, groupby, islice, pairwise
from statistics import median_low
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from runin.competition.amendments import Amendments
from runin.competition.cutoff import LATEST, is_finished
from runin.competition.knockout_edits import with_entrants, with_pairing
from runin.competition.made_up_fixtures import made_up_fixtures
from runin.competition.match import Match
from runin.competition.rules import Rules
from runin.competition.schedule import meetings_of
from runin.competition.season import MAX_TABLE_TEAMS, MAX_TEAMS, Members, Season, season_of
from runin.competition.slots import Entrant
from runin.competition.stage_edits import divided, with_groups
from runin.competition.team_names import renamed_rules, tidied
from runin.errors import InputError, nearest
from runin.grammar import counted
from runin.presets.rule_checks import check_rules
from runin.presets.rulebook import CUP, GENERIC, find_rules, presets, usual_sizes
from runin.project.deductions import with_deductions_of
from runin.project.new_league import WEEKLY, checked_teams, group_fixtures, tie_placeholders
from runin.project.project import Origin, Project
from runin.project.promotion import Move, joiners, leavers, play_off_notes
from runin.project.saved_export import SavedExport
from runin.readers.read_options import ImportReport, ReadOptions
from runin.readers.teams.normalise import club_key
from runin.readers.values.season_labels import label_of, years_in
from runin.readers.values.stage_labels import closes_year, half_year_in
from runin.report.cells import date_text

STAND_IN = "a stand-in, to be renamed"
MADE_FIXTURES = (
    "Run-In made these fixtures and any dates. Reloading or refreshing brings in the real ones."
)
_YEARS_APART = {"world-cup": 4, "euro": 4}
_NEXT_HALF = {"Apertura": "Clausura", "Clausura": "Apertura"}
_NEXT_HALF |= {"1° Semestre": "2° Semestre", "2° Semestre": "1° Semestre"}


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
    if closes_year(half := half_year_in(label)) and half_year_in(old.label) == _NEXT_HALF[half]:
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
        rules = _for_teams(rules, season, successors)
        members = _members(played, rules, season, successors, groups or {})
        if rules.table.groups and (_is_drawn(rules) or any(g.teams for g in rules.table.groups)):
            rules = with_groups(rules, members)
        check_rules(rules, season.teams)
        matches = _dated(_fixtures(project, rules, season, members), project, start)
        listed = season_of(label, (match for match in matches if not match.knockout)).matches
        undrawn = tuple(match for match in matches if match.knockout)
        made = replace(fresh, rules=rules, season=replace(season, matches=listed, undrawn=undrawn))
        made.setup()  # It refuses rules that give no schedule.
        return with_deductions_of(made, rules.name)

    with suppress(InputError):  # The preset's next version may be for another number of teams.
        return under(_next_rules(project, season))
    return under(project.rules)


def next_label(project: Project, start: dt.date | None = None) -> str:
    """Name the season after this one, which may be in the same year if it begins at `start`."""
    label = re.sub(r" \(\d+\)$", "", project.season.label)
    if not (years := years_in(label)):
        numbered = re.fullmatch(r"(.*?)(\d{1,6})", label)
        return f"{numbered[1]}{int(numbered[2]) + 1}" if numbered else f"{label or 'Season'} 2"
    if half := half_year_in(label):
        label = label.replace(half, _NEXT_HALF[half])
        if not closes_year(half):
            return label
    step = _YEARS_APART.get(project.rules.name, 1)
    if start and not half:
        usual = usual_start(project)
        step = step + start.year - usual.year if usual else start.year - years[0]
    later = label_of((years[0] + step, years[1] + step))
    label = label.replace(label_of(years), later) if label_of(years) in label else later
    taken = {season.label for season in (project.season, *project.history)}
    return next(name for n in count(1) if (name := label + f" ({n})" * (n > 1)) not in taken)


def usual_start(project: Project) -> dt.date | None:
    """Return the weekday on which this season began, a season later, if it had dates."""
    if not (days := _round_days(project)):
        return None
    years = 0.5 if half_year_in(project.season.label) else _YEARS_APART.get(project.rules.name, 1)
    last = max(match.date for match in project.season.matches if match.date)
    weeks = max(round(years * 365.25 / WEEKLY), (last - days[0]).days // WEEKLY + 1)
    return days[0] + dt.timedelta(weeks=weeks)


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


def _next_rules(project: Project, season: Season) -> Rules:
    """Move a preset to its version for the new season, keeping whatever the user changed in it."""
    own = project.rules
    names = (n for n, title in presets() if own.name == n or own.title == f"{title} (edited)")
    if (name := next(names, GENERIC)) == GENERIC:
        return own
    rules: Rules = _merged(own, find_rules(name, project.season), find_rules(name, season))
    return rules


def _merged(own: Any, base: Any, new: Any) -> Any:
    """Make a three-way merge, in which `own` wins where both it and `new` have changed `base`."""
    if own == base or base == new:
        return new if own == base else own
    if isinstance(own, Struct) and type(own) is type(base) is type(new):
        return type(own)(*map(_merged, astuple(own), astuple(base), astuple(new)))
    if all(isinstance(each, tuple) and len(each) == len(own) for each in (own, base, new)):
        return tuple(map(_merged, own, base, new))
    return own


def _for_teams(rules: Rules, season: Season, successors: Mapping[str, str]) -> Rules:
    """Fit the rules to the season's teams: a cup's entrants, a split's sizes and any names."""
    teams = season.teams
    rules = replace(
        rules,
        given_order=tuple(team for team in rules.given_order if team in teams),
        ineligible=tuple(team for team in rules.ineligible if team in teams),
        hosts=tuple(team for team in rules.hosts if team in teams),
    )
    if not rules.has_table:
        cup, *later = renamed_rules(rules, successors).knockouts
        # The teams that entered last keep their byes.
        entrants = [slot.team for slot in cup.sources[::-1] if isinstance(slot, Entrant)]
        if {*entrants} != {*teams} or rules.name == CUP:
            order = dict.fromkeys((*(team for team in entrants if team in teams), *teams))
            cup = with_entrants(cup, list(order))
        # A bracket that was read from results is last season's draw.
        cup = with_pairing(cup, "drawn") if rules.name == CUP else cup
        return replace(rules, stages=(cup, *later)).as_chosen()
    if split := rules.split:
        *upper, bottom = split.groups
        bottom = replace(bottom, size=max(2, len(teams) - sum(group.size for group in upper)))
        resized = replace(split, groups=(*upper, bottom))
        rules = replace(rules, stages=tuple(resized if s is split else s for s in rules.stages))
    return rules


def _members(
    old: Season,
    rules: Rules,
    season: Season,
    successors: Mapping[str, str],
    chosen: Mapping[str, str],
) -> Sequence[Members]:
    """Keep each team in its group. A newcomer takes a leaver's place, or joins the smallest."""
    names = [group.name for group in rules.table.groups]
    if not names:
        if chosen:
            raise InputError("This competition has no groups to put a team in.")
        return [Members("", season.teams)] if rules.has_table else []
    before = old.groups if len(old.groups) == len(names) else divided(season.teams, len(names))
    group_of = {
        successors.get(team, team): name
        for name, group in zip(names, before, strict=True)
        for team in group.teams
    }
    for team, wanted in chosen.items():
        named = [n for n in names if wanted.casefold() in (n.casefold(), n.casefold().split()[-1])]
        if len(named) != 1:
            raise InputError(f'There is no group "{wanted}". Nearest: {nearest(wanted, names)}.')
        spelt = (each for each in season.teams if club_key(each) == club_key(team))
        group_of[season.find_team(team if team in season.teams else next(spelt, team))] = named[0]
    sizes = Counter(group_of[team] for team in season.teams if team in group_of)
    for team in (team for team in season.teams if team not in group_of):
        group_of[team] = min(names, key=sizes.__getitem__)
        sizes[group_of[team]] += 1
    if small := [name for name in names if sizes[name] < 2]:
        raise InputError(f"{small[0]} needs at least two teams.")
    return [Members(name, tuple(t for t in season.teams if group_of[t] == name)) for name in names]


def _is_drawn(rules: Rules) -> bool:
    """Return whether the table's fixtures are not a round robin."""
    return rules.table.meetings == "listed" or bool(rules.table.matches_each)


def _fixtures(
    project: Project, rules: Rules, season: Season, members: Sequence[Members]
) -> list[Match]:
    if not rules.has_table:
        return []
    old = project.schedule.season
    first_phase = [match for match in old.table_matches if not match.after_split]
    meetings = rules.table.meetings
    if isinstance(meetings, str):
        meetings = median_low(Counter(match.pair for match in first_phase).values() or [2])
    is_irregular = not old.groups and meetings_of(project.season, project.rules) is None
    if _is_drawn(rules) or (is_irregular and rules.table.meetings == "auto"):
        each = rules.table.matches_each or round(2 * len(first_phase) / len(old.teams))
        within = max(1, each // max(len(group.teams) for group in members) + 1)
        grouped = replace(season, groups=tuple(members))
        matches = list(_in_rounds(made_up_fixtures(grouped, each, within)))
    else:
        shuffle = random.Random(season.label).sample  # So that the order is not last season's.
        drawn = [Members(g.name, tuple(shuffle(g.teams, len(g.teams)))) for g in members]
        matches = group_fixtures(drawn, meetings)
    if rules.title_knockout and project.season.undrawn and not project.origin.report.sources:
        matches += tie_placeholders(rules, rules.title_knockout, matches[-1].round or 0)
    return matches


def _in_rounds(matches: Sequence[Match]) -> Iterator[Match]:
    """Put each match in the first round in which both of its teams are free."""
    busy: set[tuple[str, int]] = set()
    for match in matches:
        number = next(n for n in count(1) if busy.isdisjoint((team, n) for team in match.pair))
        busy.update((team, number) for team in match.pair)
        yield replace(match, round=number, generated=False)


def _round_days(project: Project) -> list[dt.date]:
    """Return the middle date of each round, or of each round's worth of unnumbered matches."""
    season = project.schedule.season
    dated = sorted(
        (m.round or 0, m.date) for m in season.table_matches if m.date and not m.after_split
    )
    if dated and dated[0][0]:
        rounds = groupby(dated, key=lambda each: each[0])
        return sorted(median_low([day for _, day in each]) for _, each in rounds)
    days = sorted(day for _, day in dated)
    size = max(1, sum(len(teams) // 2 for teams in season.teams_by_group))
    return days[size // 2 :: size] or days[:1]


def _dated(matches: list[Match], project: Project, start: dt.date | None) -> list[Match]:
    """Space the rounds as last season's were, and any further rounds at its usual interval."""
    if not (start := start or usual_start(project)):
        return matches
    last = max((match.date for match in project.season.results if match.date), default=None)
    if last and start <= last:
        raise InputError(f"The new season must start after the last result, of {date_text(last)}.")
    gaps = [(later - day).days for day, later in pairwise(_round_days(project))]
    usual = median_low(gaps or [WEEKLY])
    days = [start]
    try:
        for number in range(max((match.round or 1 for match in matches), default=1) - 1):
            gap = gaps[number] if number < len(gaps) else usual
            days.append(days[-1] + dt.timedelta(max(gap, min(usual, 1))))
    except OverflowError:
        raise InputError("These rounds would run past the end of the calendar.") from None
    return [replace(match, date=days[(match.round or 1) - 1]) for match in matches]
