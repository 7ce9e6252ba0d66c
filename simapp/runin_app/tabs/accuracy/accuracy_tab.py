"""The Accuracy view: how good this league's forecasts would have been."""

from runin_app import theme
from runin_app.state.document import Document
from runin_app.tabs.accuracy.backtest_pages import MatchesPage, SeasonsPage
from runin_app.tabs.accuracy.decay_page import DecayPage
from runin_app.tabs.view import View
from runin_app.widgets.buttons import Segmented, button
from runin_app.widgets.layout import Stack, column, row


class AccuracyView(View):
    follows = ("project",)
    needs_forecast = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.seasons, self.matches = SeasonsPage(document), MatchesPage(document)
        self.decay = DecayPage(document)
        self._pages = (self.seasons, self.matches, self.decay)
        self.choice = Segmented("Test", ["Season forecasts", "Match forecasts", "How results fade"])
        self.choice.chosen.connect(self.refresh)
        self.export_button = button("Export these results…", self._export)
        self._stack = Stack()
        controls = (page.controls for page in self._pages)
        top = row(self.choice, None, *controls, self.export_button, gap=16)
        self.setLayout(column(top, (self._stack, 1), gap=theme.GAP))
        for page in self._pages:
            self._stack.addWidget(page)
            page.controls.setVisible(False)
            page.answered.connect(self._offer_export)
        document.opened.connect(self._suit_competition)
        self._suit_competition()

    @property
    def page(self) -> SeasonsPage | MatchesPage | DecayPage:
        return self._pages[self.choice.index]

    def refresh(self) -> None:
        self.page.follow_project()
        self._stack.setCurrentWidget(self.page)
        for page in self._pages:
            page.controls.setVisible(page is self.page)
        self._offer_export()

    def _suit_competition(self) -> None:
        if not self.document.project.rules.has_table:  # A cup has only its matches to score.
            self.choice.set_index(self._pages.index(self.matches))

    def _offer_export(self) -> None:
        self.export_button.setEnabled(self.page.answer is not None)

    def _export(self) -> None:
        from runin_app.dialogs.export.save_export import save_report

        if report := self.page.report():
            save_report(self, report)
