"""Names in every script are legible, and right-to-left ones stay on their own side."""

import re
import shutil
import subprocess

import pytest
from matplotlib.font_manager import fontManager, get_font
from matplotlib.ft2font import LoadFlags

from runin.export.drawing import font_fallback
from runin.export.drawing.figure import table_figure
from runin.export.write import write_report
from runin.report.alt_text import alt_text
from runin.report.content import Axis, Bars, Chart, Column, Line, Table
from runin.report.report import Report
from runin.text_direction import isolate_names

HOME, AWAY = "מכבי חיפה", "הפועל"
OTHERS = ["울산", "บุรีรัมย์", "क्रिकेट", "鹿島"]
needs_noto = pytest.mark.skipif(
    not all(map(font_fallback.family_with, "".join(OTHERS))), reason="needs the Noto fonts"
)
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def table_of(*names):
    return Table("Table", [Column("Team")], [(name,) for name in names])


def glyphs(line):
    """Return the glyphs that matplotlib draws for a line in a table, from left to right."""
    page = table_figure(table_of(line))
    page.png(20)
    text = page.texts[-1]
    font = get_font(fontManager._find_fonts_by_props(text.get_fontproperties()))
    return sorted(font._layout(text.get_text(), LoadFlags.NO_HINTING), key=lambda glyph: glyph.x)


def pdf_words(path):
    """Return each word of a PDF file with its left and right edges."""
    page = subprocess.run(["pdftotext", "-bbox", path, "-"], capture_output=True, check=True)
    found = re.findall(r'xMin="(.+?)".*?xMax="(.+?)".*?>(.+?)</word>', page.stdout.decode())
    return [(word.strip("\u200e"), float(left), float(right)) for left, right, word in found]


@pytest.mark.parametrize(
    ("line", "seen"),
    [
        (f"{HOME} 3–0 {AWAY}", f"{HOME[::-1]} 3–0 {AWAY[::-1]}"),
        (f"{HOME} v {AWAY} 3-0", f"{HOME[::-1]} v {AWAY[::-1]} 3-0"),
        (f"{HOME}, {AWAY} (12%)", f"{HOME[::-1]}, {AWAY[::-1]} (12%)"),
        (f"{AWAY} 1928 {HOME} win", f"{HOME[::-1]} 1928 {AWAY[::-1]} win"),
    ],
)
def test_a_picture_keeps_the_sides_and_the_score_in_order(line, seen):
    assert "".join(glyph.char for glyph in glyphs(line)).replace("\u200e", "") == seen
    assert isolate_names(isolate_names(line)) == isolate_names(line)


@needs_poppler
@pytest.mark.parametrize("part", [f"{HOME} 3–0 {AWAY}", table_of(f"{HOME} 3–0 {AWAY}")])
def test_a_pdf_keeps_the_sides_and_the_score_in_order(tmp_path, part):
    write_report(tmp_path / "a.pdf", Report("League", {}, [part]))
    found = sorted(pdf_words(tmp_path / "a.pdf"), key=lambda word: word[1])
    seen = "".join(word for word, *_ in found if re.search("[א-ת–]", word))
    assert seen == f"{HOME[::-1]}3–0{AWAY[::-1]}".replace(" ", "")


def test_a_web_page_isolates_each_name(tmp_path):
    write_report(tmp_path / "a.html", Report("League", {}, [f"{HOME} 3–0 {AWAY} <b>"]))
    expected = f"\u200e{HOME}\u200e 3–0 \u200e{AWAY}\u200e &lt;b&gt;"
    assert expected in (tmp_path / "a.html").read_text(encoding="utf-8")


@needs_noto
@pytest.mark.parametrize("name", [*OTHERS, "الهلال", "★"])
def test_a_picture_draws_every_letter_in_a_real_font(name):
    assert not any("Last Resort" in glyph.ft_object.family_name for glyph in glyphs(name))


@needs_noto
def test_hindi_is_shaped():
    assert len(glyphs("क्ष")) == 1  # Three characters make one conjunct.


@needs_noto
@needs_poppler
def test_a_pdf_embeds_the_fonts_and_keeps_a_starred_headline_on_the_page(tmp_path):
    report = Report("Ligue ★ des étoiles " * 4, {}, [table_of(*OTHERS)])
    assert write_report(tmp_path / "a.pdf", report) == []
    found = pdf_words(tmp_path / "a.pdf")
    assert all(41 < left <= right < 555 for _, left, right in found)
    assert set("".join(OTHERS) + "★") <= set("".join(word for word, *_ in found))


@pytest.mark.parametrize("suffix", [".png", ".pdf"])
def test_a_missing_font_is_named_by_its_script(tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(font_fallback, "_installed", list)
    font_fallback.family_with.cache_clear()
    try:
        notes = write_report(tmp_path / f"a{suffix}", Report("", {}, [table_of("울산", "ก", HOME)]))
    finally:
        font_fallback.family_with.cache_clear()
    assert [re.search(r"the (\w+) letter.*(Noto.*)\.", note).groups() for note in notes] == [
        ("Thai", "Noto Sans Thai"),
        ("Hangul", "Noto Sans CJK"),
    ]


def test_alt_text_reads_out_a_tables_rows_and_a_charts_marks():
    columns = [Column("Team"), Column("Pts", "integer"), Column("Title", "chance")]
    table = Table("Table", columns, [("Ely", 9, 0.75), ("Rye", 3, 0.0001)], "Ely lead.")
    assert (
        alt_text(table, "Cup")
        == "Cup. Table: Table. Ely lead. Ely, Pts 9, Title 75.0%. Rye, Pts 3."
    )
    layers = [Bars([1, 2], [0.2, 0.8]), Line([1, 2], [0.1, 0.6], name="Ely")]
    assert alt_text(Chart("Race", Axis(), Axis(percent=True), layers)) == (
        "Chart: Race. Ely runs from 10% to 60%. Highest bars: 80% at 2, 20% at 1."
    )
