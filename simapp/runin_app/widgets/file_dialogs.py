"""The file dialogs that ask what to open and where to save."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from runin.files import check_not_source, safe_file_name
from runin.progress import Cancelled
from runin_app.state.settings import last_folder, remember_folder
from runin_app.widgets import messages


def ask_for_files(parent: QWidget, title: str) -> list[str]:
    """Ask for files to read, and raise `Cancelled` if the user chooses none."""
    files, _ = QFileDialog.getOpenFileNames(parent, title, str(last_folder()))
    if not files:
        raise Cancelled
    return [str(Path(file).resolve()) for file in files]


def ask_where_to_save(
    parent: QWidget, title: str, suggestion: str | Path, kinds: Mapping[str, str]
) -> Path:
    """Ask for a path to save to, and raise `Cancelled` if the user chooses none.

    `kinds` maps each suffix to its name, with the default first. A `suggestion` that is a string
    is a file name in the folder last used. The path of a source file raises `InputError`.
    """
    filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
    default = next(iter(kinds))
    if isinstance(suggestion, str):
        # With several kinds, a suggested suffix would outlast a change of filter.
        suggestion = last_folder() / (safe_file_name(suggestion) + default * (len(kinds) == 1))
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(suggestion), ";;".join(filters))
    if not chosen:
        raise Cancelled
    has_suffix = Path(chosen).suffix.lower() in kinds
    path = Path(chosen if has_suffix else chosen + filters.get(kind, default))
    check_not_source(path)
    is_unasked = not has_suffix and path.exists()  # The dialog asked only about the name typed.
    if is_unasked and not messages.ask(parent, f"Replace {path.name}?", ["Replace"]):
        raise Cancelled
    remember_folder(path)
    return path
