"""The window's settings, which are kept between runs."""

from collections.abc import Collection
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QSettings

from runin.files import user_folder
from runin_app import theme

RECENT_KEPT, TEAMS_KEPT = 10, 100


def settings() -> QSettings:
    return QSettings(str(user_folder("window") / "settings.ini"), QSettings.Format.IniFormat)


def last_folder() -> Path:
    """Return the folder in which the user last opened or saved a file."""
    return Path(str(settings().value("folder", str(Path.home()))))


def remember_folder(file: Path) -> None:
    settings().setValue("folder", str(file.absolute().parent))


def followed_team(teams: Collection[str]) -> str | None:
    """Return the one of these teams that the user last chose from a list of teams, if any."""
    return next((team for team in _followed() if team in teams), None)


def follow_team(team: str) -> None:
    teams = [*dict.fromkeys([team, *_followed()])][:TEAMS_KEPT]
    settings().setValue("teams", "\n".join(teams))


def _followed() -> list[str]:
    return str(settings().value("teams", "")).splitlines()


def theme_choice() -> theme.Choice:
    choices: tuple[theme.Choice, ...] = get_args(theme.Choice)
    return next((choice for choice in choices if choice == settings().value("theme")), "system")


def choose_theme(choice: theme.Choice) -> None:
    settings().setValue("theme", choice)
    theme.apply(choice)


def recent_files() -> list[list[str]]:
    """List the recent files, newest first. Each entry holds files that were opened together."""
    entries = str(settings().value("recent", "")).split("\n\n")
    return [entry.split("\n") for entry in entries if entry]


def remember_recent(files: list[str]) -> None:
    entries = [files, *(entry for entry in recent_files() if entry != files)][:RECENT_KEPT]
    settings().setValue("recent", "\n\n".join("\n".join(entry) for entry in entries))
