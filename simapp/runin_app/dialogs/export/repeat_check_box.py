"""The check box with which an export joins those that every update writes."""

from PySide6.QtWidgets import QCheckBox

from runin.project.export_set import with_export
from runin.project.saved_export import SavedExport
from runin_app.state.document import Document
from runin_app.widgets.plain_text import tip


class RepeatCheckBox(QCheckBox):
    def __init__(self, document: Document) -> None:
        super().__init__("Repeat at every update")
        self.setToolTip(
            tip("File ▸ Update projects then writes this file again, with the date in its name.")
        )
        self._document = document

    def remember(self, export: SavedExport) -> None:
        """Add the export that has just been saved to the project's set, if the box is ticked."""
        if self.isChecked():
            project = with_export(self._document.project, export)
            self._document.edit(f"Repeat {export.name} at every update", project)
