"""The commands that operate the main window's own tabs and header."""

from runin_app.actions.command import Command, Role
from runin_app.shell.header import Header
from runin_app.shell.tab_stack import TITLES


def view_commands(header: Header) -> list[Command]:
    """Return the commands that switch tabs, move the cut-off and open the model settings."""

    def show_tab(number: int, title: str) -> Command:
        return Command(
            f"view.{title.split()[-1].lower()}",
            title,
            "View",
            lambda window: window.show_view(title),
            f"Ctrl+{number}",
            group=10,
        )

    def move_cut_off(name: str, steps: int, shortcut: str) -> Command:
        return Command(
            f"cut.{name.lower()}",
            f"&{name} forecast date",
            "View",
            lambda _: header.cut_off.step(steps),
            shortcut,
            group=20,
        )

    return [
        *(show_tab(number, title) for number, title in enumerate(TITLES, 1)),
        move_cut_off("Earlier", -1, "Ctrl+["),
        move_cut_off("Later", 1, "Ctrl+]"),
        Command(
            "model.settings",
            "&Model settings…",
            "League",
            lambda _: header.show_model_panel(),
            "Ctrl+,",
            group=80,
            role=Role.PreferencesRole,
        ),
    ]
