"""Commands for what-ifs and scenarios. Their dialogs load on first use."""

from collections.abc import Callable

from runin.competition.match import Fixture, Match
from runin.errors import InputError
from runin.project.edits import scenarios, what_ifs
from runin.project.edits.editable_matches import supposed_season
from runin.project.project import Project
from runin_app.actions.command import Command, always
from runin_app.state.document import Document
from runin_app.widgets.document_window import DocumentWindow

Action = Callable[[DocumentWindow], object]


def _selected(document: Document) -> Match | None:
    """Return the selected match, if the active scenario has it."""
    try:
        return _match_in(document.project, document.fixture) if document.fixture else None
    except InputError:  # The rules do not fit the season, as the window already says.
        return None


def _match_in(project: Project, fixture: Fixture) -> Match | None:
    hosted = (m for m in supposed_season(project).matches if m.home == fixture.home)
    return next((match for match in hosted if match.fixture == fixture), None)


def _has_match(document: Document) -> bool:
    return _selected(document) is not None


def _is_played(document: Document) -> bool:
    return (match := _selected(document)) is not None and match.played


def _is_neutral(document: Document) -> bool:
    return (match := _selected(document)) is not None and match.neutral


def _is_edited(document: Document) -> bool:
    project, match = document.project, _selected(document)
    is_advanced = match and project.scenario.pinned_winner(match.knockout, match.pair)
    return bool(is_advanced) or any(e.fixture == document.fixture for e in project.scenario.edits)


def _is_in_table(document: Document) -> bool:
    return (match := _selected(document)) is not None and not match.knockout


def _has_table(document: Document) -> bool:
    return document.project.rules.has_table


def _has_edits(document: Document) -> bool:
    return not document.project.scenario.is_empty


def _is_scenario(document: Document) -> bool:
    return document.project.active is not None


def _has_scenarios(document: Document) -> bool:
    return bool(document.project.scenarios)


def _edit(description: str, change: Callable[[Project], Project]) -> Action:
    return lambda window: window.document.edit(description, change(window.document.project))


def _edit_match(verb: str, change: Callable[[Project, Fixture], Project]) -> Action:
    def run(window: DocumentWindow) -> None:
        document = window.document
        if (fixture := document.fixture) is not None:
            document.edit(f"{verb} {fixture}", change(document.project, fixture))
            window.show_view("Matches")

    return run


def _with_other_venue(project: Project, fixture: Fixture) -> Project:
    match = _match_in(project, fixture)
    return what_ifs.with_neutral(project, fixture, not (match and match.neutral))


def _with_other_learning(project: Project) -> Project:
    return scenarios.with_learning(project, not project.scenario.ratings_learn)


def _pin_a_run(window: DocumentWindow) -> None:
    from runin_app.dialogs.what_ifs.what_if_dialogs import WinOrLoseAllDialog

    WinOrLoseAllDialog(window, window.document).ask()


def _nudge(window: DocumentWindow) -> None:
    from runin_app.dialogs.what_ifs.what_if_dialogs import NudgeDialog

    NudgeDialog(window, window.document).ask()


def _add_fixture(window: DocumentWindow) -> None:
    from runin_app.dialogs.what_ifs.what_if_dialogs import AddFixtureDialog

    AddFixtureDialog(window, window.document).ask()


def _move_match(window: DocumentWindow) -> None:
    from runin_app.dialogs.what_ifs.what_if_dialogs import MoveMatchDialog

    MoveMatchDialog(window, window.document).ask()


def _rename(window: DocumentWindow) -> None:
    from runin_app.dialogs.what_ifs.what_if_dialogs import RenameDialog

    RenameDialog(window, window.document).ask()


def _compare(window: DocumentWindow) -> None:
    from runin_app.dialogs.what_ifs.comparison_dialog import compare

    compare(window, window.document)


def _command(
    name: str,
    title: str,
    run: Action,
    enabled: Callable[[Document], bool] = always,
    shortcut: str | None = None,
    checked: Callable[[Document], bool] | None = None,
) -> Callable[[int], Command]:
    return lambda group: Command(name, title, "What-if", run, shortcut, enabled, group, checked)


_GROUPS = (
    (
        _command("whatif.wins", "A team &wins or loses all…", _pin_a_run),
        _command("whatif.nudge", "Make a team stron&ger or weaker…", _nudge),
        _command("whatif.add", "&Add a fixture…", _add_fixture, _has_table),
    ),
    (
        _command(
            "whatif.unplay",
            "&Un-play match",
            _edit_match("Un-play", what_ifs.with_unplayed),
            _is_played,
        ),
        _command(
            "whatif.neutral",
            "Neutral &venue",
            _edit_match("Change the venue of", _with_other_venue),
            _has_match,
            checked=_is_neutral,
        ),
        _command("whatif.date", "&Move match to another day…", _move_match, _has_match),
        _command(
            "whatif.remove",
            "Rem&ove match",
            _edit_match("Remove", what_ifs.with_removed),
            _is_in_table,
        ),
    ),
    (
        _command(
            "whatif.clear",
            "Clear &this what-if",
            _edit_match("Clear", what_ifs.without_edit),
            _is_edited,
        ),
        _command(
            "whatif.clear_all",
            "&Clear all what-ifs",
            _edit("Clear all what-ifs", what_ifs.without_edits),
            _has_edits,
        ),
    ),
    (
        _command(
            "whatif.learn",
            "&Let what-ifs change the ratings too",
            _edit("Switch whether what-ifs change the ratings", _with_other_learning),
            shortcut="Ctrl+L",
            checked=lambda document: document.project.scenario.ratings_learn,
        ),
    ),
    (
        _command(
            "scenario.new", "&New scenario", _edit("New scenario", scenarios.with_new_scenario)
        ),
        _command(
            "scenario.duplicate",
            "&Duplicate scenario",
            _edit("Duplicate the scenario", scenarios.with_duplicate),
            _is_scenario,
            "Ctrl+D",
        ),
        _command("scenario.rename", "&Rename scenario…", _rename, _is_scenario),
        _command(
            "scenario.delete",
            "D&elete scenario",
            _edit("Delete the scenario", scenarios.without_scenario),
            _is_scenario,
        ),
        _command("scenario.compare", "Com&pare scenarios…", _compare, _has_scenarios),
    ),
)

COMMANDS = tuple(make(number) for number, group in enumerate(_GROUPS) for make in group)
