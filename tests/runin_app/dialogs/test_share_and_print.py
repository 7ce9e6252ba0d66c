import pytest
from PIL import Image
from PySide6.QtCore import QMarginsF, Qt
from PySide6.QtGui import QGuiApplication, QPageSize, QPdfWriter
from PySide6.QtWidgets import QFileDialog

from runin.errors import InputError
from runin.export.drawing import font_fallback
from runin.progress import no_progress
from runin_app.dialogs.export import print_dialog
from runin_app.dialogs.export.print_dialog import PrintDialog
from runin_app.dialogs.export.share_dialog import ShareDialog, opening_spec
from runin_app.dialogs.export.snapshot import Snapshot
from tests.pdf_pages import pages_and_size


def context_of(window):
    return Snapshot(window.document).subject(no_progress)


def shared(window):
    return ShareDialog(window, context_of(window))


def test_share_opens_on_the_card_for_the_tab_team_zone_and_match(window):
    document, context = window.document, context_of(window)
    assert opening_spec(window, context).kind == "table"
    fixture = context.forecast.season.remaining[7].fixture
    document.select_team("Cinderby")
    document.select_zone("Relegation")
    document.select_fixture(fixture)
    for tab, expected in {
        "Season": ("race", "Relegation", (), None),
        "Matches": ("match", "", (), fixture),
        "Team": ("team", "Relegation", ("Cinderby",), None),
        "This round": ("round", "", (), None),
    }.items():
        window.show_view(tab)
        spec = opening_spec(window, context)
        assert (spec.kind, spec.zone, spec.teams, spec.match) == expected


def test_two_clicks_copy_a_picture_even_before_its_preview(window, monkeypatch):
    def copy_at_once(dialog):
        dialog.copy_button.click()
        dialog.reject()

    monkeypatch.setattr(ShareDialog, "exec", copy_at_once)
    window.header.share.click()
    assert QGuiApplication.clipboard().image().size().toTuple() == (1600, 900)


def test_what_is_saved_is_what_was_last_chosen_and_joins_the_weekly_set(window, save_as, qtbot):
    dialog, path = shared(window), save_as("card.png")
    qtbot.waitUntil(lambda: dialog.drawn is not None)
    dropped, *kept = dialog.teams.ticked
    dialog.teams.item(0).setCheckState(Qt.CheckState.Unchecked)
    assert dialog.headline.text() == dialog.headline.placeholderText() and not dialog.spec.headline
    dialog.headline.selectAll()
    qtbot.keyClicks(dialog.headline, "Our year")
    assert dialog.drawn is None and dialog.picture.is_faded
    dialog.repeat.click()
    dialog.save_button.click()
    dialog.copy_alt.click()
    dialog.reject()
    with Image.open(path) as image:
        assert image.info["Title"] == "Our year"
        assert image.info["Description"] == QGuiApplication.clipboard().text()
        assert dropped not in image.info["Description"]
    (export,) = window.document.project.exports
    assert (export.name, export.card.teams) == ("card.png", tuple(kept))


def test_a_team_that_was_selected_need_not_be_picked_out_every_week(window):
    window.document.select_team("Cinderby")
    dialog = shared(window)
    assert "relegation" in dialog.current().card.headline
    dialog.team.setCurrentIndex(0)
    dialog.team.activated.emit(0)
    assert "title" in dialog.current().card.headline
    dialog.repeat.click()
    dialog.copy()
    dialog.reject()
    (export,) = window.document.project.exports
    assert (export.name, export.team) == ("Demo League table wide.png", None)


def test_too_many_teams_show_the_reason_and_no_old_picture(window, qtbot):
    dialog = shared(window)
    qtbot.waitUntil(lambda: dialog.drawn is not None)
    dialog.choose(teams=window.document.forecast.teams)
    qtbot.waitUntil(lambda: "Choose fewer" in dialog.note.text())
    assert dialog.picture.image.isNull() and not dialog.alt.toPlainText()
    with pytest.raises(InputError, match="Choose fewer"):
        dialog.copy()
    dialog.reset.click()
    qtbot.waitUntil(lambda: dialog.drawn is not None)
    assert len(dialog.teams.ticked) == 8 and not dialog.note.text()
    dialog.reject()


def test_the_house_style_is_remembered(window, monkeypatch, tmp_path):
    Image.new("RGB", (40, 20), "red").save(logo := tmp_path / "logo.jpg")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(logo), ""))
    first = shared(window)
    first.credit.setText("Gazette, @né")
    first.logo.click()
    first.shape.set_index(1)
    first.colours.set_index(1)
    first.colours.chosen.emit(1)
    first.reject()
    second = shared(window)
    assert second.house == first.house and second.house.logo.startswith(b"\x89PNG")
    assert (second.credit.text(), second.spec.shape, second.spec.dark) == (
        "Gazette, @né",
        "square",
        True,
    )
    second.logo.click()
    second.reject()
    assert not second.house.logo


def test_a_missing_font_is_named(window, qtbot, monkeypatch):
    usual = font_fallback.family_with
    monkeypatch.setattr(font_fallback, "family_with", lambda x: None if x == "한" else usual(x))
    dialog = shared(window)
    dialog.headline.setText("한")
    qtbot.waitUntil(lambda: dialog.drawn is not None)
    assert "Hangul letter 한" in dialog.note.text()
    dialog.reject()


def test_the_wall_sheet_fills_one_printed_page(window, monkeypatch, tmp_path):
    def pdf_file(parent, paper):
        writer = QPdfWriter(str(tmp_path / "printed.pdf"))
        writer.setPageSize(QPageSize(print_dialog.PAGE_SIZES[paper]))
        writer.setPageMargins(QMarginsF())
        return writer

    monkeypatch.setattr(print_dialog, "choose_printer", pdf_file)
    dialog = PrintDialog(window)
    dialog.paper.chosen.emit(1)
    dialog.print_button.click()
    assert pages_and_size(tmp_path / "printed.pdf") == pytest.approx((1, 612, 792), abs=0.6)
    assert b"/Width 2550" in (tmp_path / "printed.pdf").read_bytes()
    assert dialog.result() == PrintDialog.DialogCode.Accepted
