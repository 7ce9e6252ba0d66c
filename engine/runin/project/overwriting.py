"""Work out what would be lost if one project were saved over another."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from pathlib import Path

from msgspec.structs import asdict, replace

from runin.competition.amendments import MatchResult, result_of
from runin.competition.match import Fixture, Match
from runin.competition.rules import Rules
from runin.competition.scenario import Edit, Scenario
from runin.competition.season import Season
from runin.competition.team_names import renamed_seasons
from runin.downloads.season_cache import cached_league
from runin.errors import InputError
from runin.grammar import counted, listed
from runin.presets.rulebook import find_rules, preset_names
from runin.project.edits.advances import overtaken
from runin.project.edits.authorship import own_awards, unattributed_awards
from runin.project.edits.deductions import with_deductions_of
from runin.project.edits.scenarios import FIRST_NAME
from runin.project.from_sources import project_from
from runin.project.project import Project
from runin.project.storage.project_file import load_project
from runin.readers.demo import demo_league
from runin.readers.read_options import Reading
from runin.readers.teams.saved_aliases import with_remembered

_SETTINGS = {
    "use_odds": "using odds",
    "kind": "model",
    "xi": "time decay",
    "runs": "number of runs",
    "seed": "seed",
}
_edition = attrgetter("competition", "label")
_pair, _fixture = attrgetter("pair"), attrgetter("home", "away", "date")


class WouldLoseWork(InputError):
    """Replacing a project file would destroy something that exists nowhere else."""


def check_nothing_lost(path: Path, new: Project) -> None:
    """Refuse to replace a file with `new` unless all that it holds is kept or can be read again."""
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        old = load_project(path)
    except InputError as error:
        raise WouldLoseWork(f"Replacing {path} could lose work. {error}") from error
    if lost := losses(old, new):
        raise WouldLoseWork(f"Replacing {path} would lose {'; '.join(lost)}.")


def losses(old: Project, new: Project) -> list[str]:
    """Describe each piece of work in `old` that `new` lacks. The cut-off does not count as work."""
    return [
        *_scenarios(old, new),
        *_deductions(old, new),
        *_expectations(old, new),
        *(f"the chosen look of {each.team}" for each in old.looks if each not in new.looks),
        *_amendments(old, new),
        *_choices(old, new),
        *_matches(old, new),
        *_evidence(old, new),
        *(f'the export "{each.name}"' for each in old.exports if each not in new.exports),
    ]


def _scenarios(old: Project, new: Project) -> Iterator[str]:
    known = {match.fixture for match in old.season.results}
    arrived = {m.fixture: m for m in new.season.results if m.fixture not in known}

    def has_come_true(edit: Edit) -> bool:
        match = arrived.get(edit.fixture)
        return match is not None and edit.pin in (match.score, match.outcome)

    for scenario in old.scenarios:
        schedules = [
            each.schedule.season if scenario.advances else each.season for each in (old, new)
        ]
        namesakes = (each for each in new.scenarios if each.name == scenario.name)
        kept = next(namesakes, Scenario(FIRST_NAME))
        if (
            scenario.name != kept.name
            or scenario.ratings_learn > kept.ratings_learn
            or not set(scenario.nudges) <= set(kept.nudges)
            or not {*overtaken(scenario, new.rules, *schedules).advances} <= {*kept.advances}
            or not all(edit in kept.edits or has_come_true(edit) for edit in scenario.edits)
        ):
            yield f'the scenario "{scenario.name}"'


def _deductions(old: Project, new: Project) -> Iterator[str]:
    own = Counter(each for each in old.season.deductions if not each.from_preset)
    if teams := sorted({each.team for each in own - Counter(new.season.deductions)}):
        yield f"the points adjustment for {listed(teams)}"
    if old.origin.awards_recorded:  # Projects from 0.2.0 never had a preset's deductions to remove.
        supplied = with_deductions_of(old, old.rules.name).season.deductions
        restored = (set(supplied) - set(old.season.deductions)) & set(new.season.deductions)
        if teams := sorted({each.team for each in restored}):
            yield f"the table without the preset's deduction for {listed(teams)}"


def _expectations(old: Project, new: Project) -> Iterator[str]:
    kept = {(each.team, each.figures) for each in new.expectations}
    if teams := [each.team for each in old.expectations if (each.team, each.figures) not in kept]:
        yield f"what was expected of {listed(teams)}"


def _amendments(old: Project, new: Project) -> Iterator[str]:
    """Describe the user's amendments that would be lost, except those that the source now has."""
    was, now = old.amendments, new.amendments
    results = {match.fixture: result_of(match) for match in new.season.matches}
    dates = {match.fixture: match.date for match in new.season.matches}
    if awards := [
        str(each) for each, result in _awards(old).items() if results.get(each) != result
    ]:
        yield f"the award of {listed(awards)}"
    counts = {
        "entered result": sum(
            each.fixture not in results or not results[each.fixture].includes(each.result)
            for each in was.results
        ),
        "entered date": sum(dates.get(each.fixture) != each.date for each in was.dates),
        "entered pairing": len({*was.pairings} - results.keys() - {e.fixture for e in was.results}),
        "renamed team": len(set(was.names) - set(now.names)),
        "withdrawal": len(set(was.withdrawn) - set(now.withdrawn)),
    }
    yield from (counted(count, kind) for kind, count in counts.items() if count)


def _awards(project: Project) -> dict[Fixture, MatchResult]:
    """Return the awards that the user made, or may have made."""
    unattributed = {match.fixture: result_of(match) for match in unattributed_awards(project)}
    return {award.fixture: award.result for award in own_awards(project)} | unattributed


def _choices(old: Project, new: Project) -> Iterator[str]:
    """Describe the settings that would fall back to their defaults.

    A changed setting is not lost.
    """
    projects = old, new, _by_default(old), _by_default(new)
    was, now, usual_then, usual_now = map(_settings, projects)
    if _has_own_rules(old, projects[2].rules):
        del was["rules"], was["meetings"]
        rules = new.rules
        if replace(old.rules, unconfirmed=rules.unconfirmed, inferred=rules.inferred) != rules:
            yield f'the rules "{old.rules.title}"'
    for name, value in was.items():
        if value not in (None, usual_then[name], now[name]) and now[name] == usual_now[name]:
            yield f"the choice of {name} ({value})"
    if set(old.origin.files) & set(new.origin.files):
        given, kept = (asdict(with_remembered(each.origin.options)) for each in (old, new))
        if any(value and not kept[name] for name, value in given.items()):
            yield "the answers about how to read its files"


def _by_default(project: Project) -> Project:
    return project_from(Reading(project.season), project.origin)


def _settings(project: Project) -> dict[str, object]:
    values, rules = asdict(project) | asdict(project.model), project.rules
    settings = {title: values[name] for name, title in _SETTINGS.items()}
    is_usual = rules.inferred or any(
        rules.table.meetings == each.table.meetings for each in _preset_of(project)
    )
    return settings | {"rules": rules.name, "meetings": None if is_usual else rules.table.meetings}


def _preset_of(project: Project) -> list[Rules]:
    """Return the preset that the project's rules are named after, if there is one."""
    name = project.rules.name
    return [find_rules(name, project.season)] if name in preset_names() else []


def _has_own_rules(project: Project, by_default: Rules) -> bool:
    """Return whether the rules differ, in more than their meetings, from those on offer."""

    def essence(rules: Rules) -> Rules:
        rules = replace(rules.as_chosen(), unconfirmed=())
        return rules.with_table(meetings="auto", matches_each=None) if rules.has_table else rules

    return essence(project.rules) not in map(essence, (by_default, *_preset_of(project)))


def _matches(old: Project, new: Project) -> Iterator[str]:
    """Return the results and fixtures that neither `new` nor the old project's source has."""
    kept = [match for season in (*new.history, new.season) for match in season.matches]
    entered = {entry.fixture for entry in old.amendments.results} | _awards(old).keys()
    entered.update(old.amendments.pairings)
    own = tuple(match for match in old.season.matches if match.fixture not in entered)
    source = cache(partial(_source_now, old))
    lost: list[Match] = []
    for season in (*old.history, replace(old.season, matches=own)):
        listed_fixtures = [match for match in season.remaining if not match.generated]
        missing = _without(season.results, kept, _result)
        missing += _without(listed_fixtures, kept, _pair if old.origin.files else _fixture)
        if missing:
            lost += set(missing).intersection(_not_in_source(season, source()))
    results = sum(match.played for match in lost)
    for count, kind in ((results, "result"), (len(lost) - results, "fixture")):
        if count:
            yield f"{counted(count, kind)} that no source has"


def _evidence(old: Project, new: Project) -> Iterator[str]:
    """Name the other competitions that `new` lacks, unless they came with the old one's season."""
    gone = set(map(_edition, old.evidence)) - set(map(_edition, (*new.evidence, *new.history)))
    if gone and not all(cached_league([file]) for file in old.origin.evidence or [""]):
        gone -= set(map(_edition, _source_now(old)))
        if names := sorted({name or "another competition" for name, _ in gone}):
            yield f"the evidence from {listed(names)}"


def _source_now(project: Project) -> list[Season]:
    """Return the seasons in the project's files today, or none if they cannot be read."""
    from runin.readers.read import read_sources

    origin, names = project.origin, dict(project.amendments.names)
    if origin.files:
        try:
            reading = read_sources(list(map(Path, origin.files)), origin.options, ask=False)
        except InputError:
            return []
    elif (reading := demo_league()).report != origin.report:
        return []
    return list(renamed_seasons((*reading.evidence, *reading.history, reading.season), names))


def _not_in_source(season: Season, source: Sequence[Season]) -> Sequence[Match]:
    """Return the matches that the source lacks, allowing for its corrections and rearrangements."""
    same = (each for each in reversed(source) if each.label.startswith(season.label[:4]))
    if (now := next(same, None)) is None:
        return season.matches
    changed = _without(season.results, now.results, _result)
    arrived = _without(now.results, season.results, _result)
    for key in (attrgetter("home", "away", "score"), attrgetter("date", "score")):
        changed, arrived = _without(changed, arrived, key), _without(arrived, changed, key)
    is_another_season = 2 * len(changed) > len(season.matches)
    return changed if is_another_season else _without(changed, arrived, _pair)


def _result(match: Match) -> Hashable:
    return _fixture(match), result_of(match)


def _without(
    matches: Iterable[Match], others: Iterable[Match], key: Callable[[Match], Hashable]
) -> list[Match]:
    """Return the matches left once each of `others` has cancelled one with the same key."""
    spare, left = Counter(map(key, others)), []
    for match in matches:
        spare[key(match)] -= 1
        if spare[key(match)] < 0:
            left.append(match)
    return left
