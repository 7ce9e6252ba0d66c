"""Each format, read back by a library that did not write it."""

import csv
import datetime as dt
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from PIL import Image

from runin.analysis.chance import CERTAIN, IMPOSSIBLE, Chance
from runin.errors import InputError
from runin.export.write import FORMATS, write_report
from runin.progress import Cancelled
from runin.report.cells import clipboard_html, clipboard_text
from runin.report.content import Axis, Bars, Chart, Column, Grid, Line, Marker, Points, Table
from runin.report.report import Heading, Report

NAMES = ["=1+1", "<b>Brill</b>", "@Corfe", "Dun & Low", "A|B $x^2$", "Beşiktaş ΑΕΚ Зенит", "1860"]
CHANCES = [Chance(0.0), IMPOSSIBLE, 1.0, CERTAIN, 0.00001, Chance(0.123456), 0.5]
WRITTEN = [0.0, 0, 1.0, 1, 0.00001, 0.123456, 0.5]
DAY = dt.date(2026, 8, 15)
TABLE = Table(
    "Chances: [a/b]",
    [
        Column("Team"),
        Column("=Title", "chance", colour="#0072b2"),
        Column("GD", "integer", signed=True),
        Column("Date", "date"),
    ],
    [(name, chance, -3, DAY) for name, chance in zip(NAMES, CHANCES, strict=True)],
)
CHART = Chart(
    "Goals of <i>$all$</i>",
    Axis("Across"),
    Axis("Up"),
    [Points(range(7), range(7), labels=NAMES), Marker("x", 2, "Here")],
    "A finding.",
)
ABOUT = {"League": "Süper Lig", "Runs": 100_000, "Seed": 4321, "What-ifs": ["A v B 2–1"]}
EVERYTHING = Report("Süper <Lig>", ABOUT, [Heading("Part"), TABLE, CHART, "1. FC win."])


@pytest.fixture
def written(tmp_path):
    def write(suffix, *parts):
        path = tmp_path / f"out{suffix}"
        write_report(path, Report("League", ABOUT, parts) if parts else EVERYTHING)
        return path

    return write


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name.endswith(("src", "href"))]

    def handle_data(self, data):
        self.texts.append(data)


def test_csv_is_one_rectangle_of_numbers_and_harmless_names(written):
    path = written(".csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    head, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert head == ["Team", "'=Title", "GD", "Date", "About"]
    assert [row[0] for row in rows] == ["'=1+1", NAMES[1], "'@Corfe", *NAMES[3:]]
    assert [float(row[1]) for row in rows] == WRITTEN
    assert {(len(row), *row[2:4]) for row in rows} == {(5, "-3", "2026-08-15")}
    assert "Runs: 100,000 · Seed: 4321 · What-ifs: A v B 2–1" in rows[0][4]


def test_json_keeps_names_and_tells_a_proof_from_a_sample(written):
    document = json.loads(written(".json", TABLE, TABLE).read_bytes())
    assert document["about"]["runs"] == 100_000
    assert document["about"]["what_ifs"] == ["A v B 2–1"]
    assert list(document["tables"]) == ["chances_a_b", "chances_a_b_2"]
    rows = document["tables"]["chances_a_b"]
    assert [row["team"] for row in rows] == NAMES
    assert [repr(row["title"]) for row in rows] == list(map(repr, WRITTEN))


def test_markdown_names_cannot_become_markup_or_columns(written):
    text = written(".md").read_text("utf-8")
    lines = [line for line in text.splitlines() if line.startswith("|")]
    rows = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines[2:]]
    assert [row[1] for row in rows] == ["<0.1%", "0%", ">99.9%", "100%", "<0.1%", "12.3%", "50.0%"]
    assert [rows[1][0], rows[4][0]] == ["&lt;b&gt;Brill&lt;/b&gt;", r"A\|B &#36;x^2&#36;"]
    assert "\n1\\. FC win." in text
    assert "- Seed: 4321" in text


def test_markdown_keeps_a_right_to_left_name_on_its_side_of_a_score(written):
    text = written(".md", TABLE, "מכבי 3–0 הפועל").read_text("utf-8")
    assert "\u200eמכבי\u200e 3–0 \u200eהפועל\u200e" in text


def test_workbook_has_real_values_formats_colours_and_frozen_headers(written):
    book = openpyxl.load_workbook(written(".xlsx", TABLE, TABLE))
    assert book.sheetnames == ["Chances a b", "Chances a b 2", "About"]
    sheet = book.active
    teams, chances, _, dates = (column[1:] for column in sheet.columns)
    assert [(cell.value, cell.data_type) for cell in teams] == [(name, "s") for name in NAMES]
    assert [cell.value for cell in chances] == WRITTEN
    sampled = '[<0.001000]"<0.1%";[>0.999000]">99.9%";0.0%'
    assert [cell.number_format for cell in chances[:4]] == [sampled, "0%", sampled, "0%"]
    assert [cell.fill.fgColor.rgb for cell in chances[1:3]] == ["FFFFFFFF", "FF0072B2"]
    assert dates[0].value.date() == DAY
    assert sheet.freeze_panes == "B2"
    assert ("Seed", 4321) in book["About"].values


def test_web_page_needs_nothing_else_and_runs_nothing(written):
    text = written(".html").read_text("utf-8")
    page = Page(text)
    assert {"svg", "table"} <= page.tags
    assert not page.tags & {"b", "i", "lig", "script", "link", "img"}
    assert not page.links
    assert set(re.findall(r"url\((.)", text)) <= {"d", "#"}
    assert all(page.texts.count(name) == 2 for name in NAMES)  # In the table and on the chart.
    assert "4321" in page.texts


def test_svg_keeps_its_text_as_text(written):
    drawing = ElementTree.parse(written(".svg"))
    texts = [element.text for element in drawing.iter("{http://www.w3.org/2000/svg}text")]
    assert {*NAMES, CHART.title, CHART.caption} <= set(texts)
    assert "100,000 simulations · What-ifs: A v B 2–1 · Made with Run-In" in texts
    assert "Seed: 4321" in drawing.find(".//{*}source").text


def test_svg_clips_to_rectangles_that_a_browser_accepts(written):
    chart = Chart("Line", Axis(), Axis(reversed=True), [Line([1, 2], [3, 4])])
    (clip,) = ElementTree.parse(written(".svg", chart)).iterfind(".//{*}clipPath/{*}rect")
    assert min(float(clip.get("width")), float(clip.get("height"))) > 200


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
@pytest.mark.parametrize("parts", [(CHART,), (TABLE,)], ids=["picture", "report"])
def test_pdf_can_be_searched(written, parts):
    command = ["pdftotext", "-enc", "UTF-8", "-raw", written(".pdf", *parts), "-"]
    text = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert all(words in text for words in [*NAMES, "100,000", "A v B 2–1"])


def test_png_draws_bars_to_scale_at_print_resolution(written):
    bars = Bars([1, 2], [0.2, 0.6], ["#ff0000", "#00ff00"])
    with Image.open(written(".png", Chart("Bars", Axis(), Axis(percent=True), [bars]))) as image:
        pixels = np.asarray(image.convert("RGB"))
        assert round(image.info["dpi"][0]) == 300
        assert "Seed: 4321" in image.info["Source"]
    red, green = (np.argwhere((pixels == rgb).all(axis=2)) for rgb in ((255, 0, 0), (0, 255, 0)))
    assert len(green) / len(red) == pytest.approx(3, rel=0.02)
    assert red[:, 0].max() == green[:, 0].max()
    assert red[:, 1].max() < green[:, 1].min()


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
def test_empty_and_gappy_content_is_still_written(written, suffix):
    gappy = [1, float("nan"), 2, 3]
    layers = [
        [],
        [Bars([], [], [], name="None")],
        [Line(range(4), gappy, band=(gappy, gappy), dots=True), Points(range(4), gappy)],
        [Grid(np.zeros((1, 1)), [["東京\x01🙂"]])],
    ]
    charts = [Chart("Odd", Axis(), Axis(), each) for each in layers]
    assert written(suffix, *charts, Table("Empty", TABLE.columns, [])).stat().st_size > 5000


@pytest.mark.parametrize("suffix", FORMATS)
def test_cancelling_leaves_the_old_file(tmp_path, suffix):
    def cancel(share):
        raise Cancelled

    path = tmp_path / f"old{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write_report(path, EVERYTHING, cancel)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


@pytest.mark.parametrize(
    ("name", "parts", "cause"),
    [
        ("out.docx", [TABLE], "end its name with"),
        ("missing/out.csv", [TABLE], "no folder"),
        ("out.xlsx", [CHART], "save a chart as"),
        ("out.png", [Table("Long", [Column("A")], [["a"]] * 500)], "500 rows"),
    ],
)
def test_refusals_say_why(tmp_path, name, parts, cause):
    with pytest.raises(InputError, match=cause):
        write_report(tmp_path / name, Report("League", ABOUT, parts))
    assert not list(tmp_path.iterdir())


def test_clipboard_has_the_users_decimal_mark_and_no_formulas():
    lines = clipboard_text(TABLE, ",").splitlines()
    assert lines[1] == "'=1+1\t0,0\t-3\t2026-08-15"
    assert [line.split("\t")[1] for line in lines[2:5]] == ["0", "1,0", "1"]
    assert lines[6].split("\t")[1] == "0,123456"
    page = Page(clipboard_html(TABLE))
    assert "b" not in page.tags
    assert {"'=1+1", "<b>Brill</b>", "0.123456", "0.0"} <= set(page.texts)
