"""A project's format: working it out, asking about it, and recording the user's answer."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from runin.competition.rules import Rules
from runin.competition.schedule import first_phase_schedule
from runin.errors import InputError, Remedy
from runin.grammar import counted
from runin.inference.findings import Doubt, MeetingsChoice
from runin.inference.format_finder import find_format, without_guests
from runin.inference.table_shape import AS_LISTED, meeting
from runin.presets.rulebook import GENERIC, rules_from_line
from runin.project.edits.deductions import with_rules
from runin.project.project import Project
from runin.readers.values.season_labels import without_years

_MADE_UP = "the unlisted fixtures are made up"


class FormatOption(NamedTuple):
    meetings: MeetingsChoice
    shape: str
    left: int  # The matches of the table that it would leave to play.

    @property
    def text(self) -> str:
        left = counted(self.left, "match", "matches") if self.left else "none"
        return f"{self.shape.capitalize()}: {left} left to play"


class FormatQuestion(NamedTuple):
    """Why the format cannot be assumed, and the likely shapes, the likeliest first."""

    reason: str
    options: tuple[FormatOption, ...]


def with_format_found(project: Project) -> Project:
    """Give a new project the rules and deductions of whichever competition this seems to be."""
    return _under(project, _found(project)[0])


def with_stated_rules(project: Project, line: str) -> Project:
    """Use the rules that an exported results file states, or warn that they no longer fit it."""
    report = project.origin.report
    try:
        rules = rules_from_line(line, project.season, "The file’s own rules are not used")
    except InputError as error:
        warned = replace(
            report, notes=(str(error), *report.notes), warnings=(str(error), *report.warnings)
        )
        return replace(project, origin=replace(project.origin, report=warned))
    return replace(project, rules=_with_stated_points(project, rules))


def with_format_updated(project: Project) -> Project:
    """Work out the format again from newer results, unless the user chose or confirmed it.

    A format that was known stays so, although the newer results alone would leave it open.
    """
    old = project.rules
    if not old.inferred:
        return replace(project, season=without_guests(project.season)) if old.has_table else project
    new = _found(project)[0]
    if new.assumption and not old.assumption and old.has_table and _has_room(project):
        new = old
    return _under(project, new)


def format_question(project: Project) -> FormatQuestion | None:
    """Return what must be asked before a forecast, if the format cannot even be assumed."""
    if not (project.rules.inferred and project.rules.assumption):
        return None
    if (doubt := _found(project)[1]) is None:
        return None
    return FormatQuestion(doubt.reason, tuple(_option(project, each) for each in doubt.choices))


def check_format_settled(project: Project) -> None:
    """Raise the format question, if there is one, as an error with its options."""
    if question := format_question(project):
        options = " ".join(f"{each.text} ({each.meetings})." for each in question.options)
        raise InputError(
            f"The format of {project.name} is unclear. {question.reason} Choose one of these "
            f"settings for its meetings. {options}",
            Remedy("meetings", tuple(option.meetings for option in question.options)),
        )


def with_meetings(project: Project, meetings: MeetingsChoice) -> Project:
    """Set how often each pair meets. As the user's choice, it makes the format known.

    The exception is a drawn schedule that is not all listed, whose other fixtures are made up.
    """
    rules = project.rules
    if meetings == "listed" and rules.split:
        raise InputError(
            f"The {rules.title} rules need a number of meetings before their split. To play only "
            "the listed fixtures, in one table, choose the generic rules."
        )
    if not rules.has_table:
        if rules.name != GENERIC or not project.season.table_matches:
            raise InputError("A cup has no table, so no number of meetings can be set.")
        rules = Rules()  # The user is saying that these unlabelled matches are no cup.
    is_made_up = meetings != "listed" and _lacks_fixtures(project)
    rules = rules.with_table(meetings=meetings).as_chosen()
    return replace(project, rules=replace(rules, assumption=f"if {_MADE_UP}" * is_made_up))


def with_format_confirmed(project: Project) -> Project:
    return replace(project, rules=project.rules.as_chosen())


def name_of_files(files: Sequence[str]) -> str:
    """Return what the files' names share without the season, such as "Sunday League"."""
    names = {without_years(Path(file).stem).strip(" -_.") for file in files}
    return names.pop() if len(names) == 1 else ""


def _option(project: Project, meetings: MeetingsChoice) -> FormatOption:
    chosen = with_meetings(project, meetings)
    shape = AS_LISTED if meetings == "listed" else meeting(meetings)
    left = len(chosen.schedule.season.without_knockouts.remaining)
    return FormatOption(meetings, _MADE_UP if chosen.rules.assumption else shape, left)


def _lacks_fixtures(project: Project) -> bool:
    due = project.rules.table.matches_due(len(project.season.teams))
    return len(project.season.table_matches) < due


def _found(project: Project) -> tuple[Rules, Doubt | None]:
    files, seasons = project.origin.files, project.origin.report.seasons
    # Files that are named only for their seasons are often in a folder named for the league.
    name = name_of_files(files) or name_of_files([f"{Path(file).parent.name}.x" for file in files])
    is_over = project.season.label in seasons[:-1]
    rules, doubt = find_format(project.season, project.history, name, is_over=is_over)
    return _with_stated_points(project, rules), doubt


def _with_stated_points(project: Project, rules: Rules) -> Rules:
    points = zip(("win", "draw", "loss"), project.origin.report.points, strict=False)
    return replace(rules, **dict(points))


def _under(project: Project, rules: Rules) -> Project:
    season = without_guests(project.season) if rules.has_table else project.season
    project = replace(project, season=season)
    if rules.name == project.rules.name:
        return replace(project, rules=rules)
    return with_rules(project, rules)


def _has_room(project: Project) -> bool:
    """Return whether the project's rules hold every table match of its season."""
    season = without_guests(project.season)
    try:
        held = first_phase_schedule(season, project.rules).season
    except InputError:
        return False
    listed = sum(not match.generated for match in held.table_matches)
    return listed == len(season.table_matches) and len(held.remaining) <= len(season.remaining)
