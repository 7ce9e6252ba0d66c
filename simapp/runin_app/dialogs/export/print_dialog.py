"""The Print dialog, which previews the sheet for the clubhouse wall, and prints or saves it."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageSize, QPainter
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QFormLayout, QWidget

from runin.errors import InputError
from runin.progress import Cancelled
from runin.report.cards.card_spec import PAPERS, Paper
from runin_app import theme
from runin_app.dialogs.export.card_dialog import CardDialog
from runin_app.dialogs.export.save_export import image_from
from runin_app.state.house_style import remember_choice, usual_spec
from runin_app.widgets.buttons import Segmented, button
from runin_app.widgets.document_window import DocumentWindow
from runin_app.widgets.layout import Rule, column, row
from runin_app.widgets.task import run_task

PAGE_SIZES = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
_PIXELS_ACROSS = 2550  # At least 300 dots an inch.


class PrintDialog(CardDialog):
    def __init__(self, window: DocumentWindow) -> None:
        title = "Print a sheet for the wall"
        super().__init__(window, title, window.document, usual_spec("wall"), None)
        self.paper = Segmented("Paper", [paper.capitalize() for paper in PAPERS])
        self.paper.set_index(list(PAPERS).index(self.spec.paper))
        self.paper.chosen.connect(self._choose_paper)
        self.print_button = button("Print…", self.print, primary=True)
        self.save_button = button("Save as PDF…", lambda: self.save_as((".pdf",)))
        form = QFormLayout(verticalSpacing=8)
        form.addRow("Paper", row(self.paper, None))
        form.addRow("Headline", self.headline)
        form.addRow("Credit", self.credit)
        form.addRow("", row(self.logo, None))
        self.lay_out(
            (row((column(form, self.note, None), 2), (self.picture, 3), gap=theme.MARGIN), 1),
            Rule(),
            row(
                self.repeat, None, button("Close", self.reject), self.save_button, self.print_button
            ),
        )
        self.print_button.setDefault(True)
        self.resize(860, min(860, window.height()))

    @property
    def card_name(self) -> str:
        return "wall sheet.pdf"

    def print(self) -> None:
        from runin.export.image import card_bytes

        card, printer = self.current().card, choose_printer(self, self.spec.paper)
        image = run_task(
            self, "Printing…", lambda _: image_from(card_bytes(card, pixels=_PIXELS_ACROSS))
        )
        run_task(self, "Printing…", lambda _: _fill_page(printer, image))
        self.finish(self.file_name, "Sent the sheet to be printed")

    def finish(self, file_name: str, outcome: str) -> None:
        super().finish(file_name, outcome)
        self.accept()

    def _choose_paper(self, index: int) -> None:
        self.choose(paper=list(PAPERS)[index])
        remember_choice("paper", self.spec.paper)


def choose_printer(parent: QWidget, paper: Paper) -> QPagedPaintDevice:
    """Ask which printer to use, or raise `Cancelled`."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setDocName("Run-In wall sheet")
    printer.setPageSize(QPageSize(PAGE_SIZES[paper]))
    printer.setFullPage(True)  # The sheet has its own margins.
    dialog = QPrintDialog(printer, parent)
    is_accepted = dialog.exec()
    dialog.deleteLater()
    if not is_accepted:
        raise Cancelled
    return printer


def _fill_page(printer: QPagedPaintDevice, image: QImage) -> None:
    """Draw the sheet as large as it fits, whichever paper the printer was given."""
    painter = QPainter()
    if not painter.begin(printer):
        raise InputError("Cannot print: the printer, or the file chosen, could not be opened.")
    page = painter.viewport()
    area = QRect(
        page.topLeft(), image.size().scaled(page.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    area.moveCenter(page.center())
    painter.drawImage(area, image)
    painter.end()
