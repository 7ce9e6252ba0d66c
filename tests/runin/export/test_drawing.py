"""Figures of charts and tables, and the choices that they share with the window."""

import io
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from PIL import Image

from runin.export import html, image, pdf
from runin.export.drawing.figure import chart_figure, table_figure
from runin.progress import no_progress
from runin.report.charts.axes import named_ticks, tick_spacing
from runin.report.charts.label_placement import Box, place_labels
from runin.report.content import Axis, Bars, Chart, Column, Line, Marker, Points, Table
from runin.report.report import Report

NAMES = ["$x^$ United", "_Reserves {nb}", "Зенит ★"]  # Source Sans Pro has no star.
CHART = Chart(
    "Title $a^$",
    Axis("Across $b^$", ticks=list(enumerate(NAMES))),
    Axis("Up", percent=True),
    [Bars([x], [0.2 * (x + 1)], name=name) for x, name in enumerate(NAMES)],
    "A finding.",
)
TABLE = Table("Table", [Column("Team"), Column("GD", "integer")], [(name, 1) for name in NAMES])
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def rendered(writer, suffix, *parts):
    return writer.render(Report("League", {"Seed": 1}, parts), suffix, no_progress)


def pdf_pages(pdf):
    command = ["pdftotext", "-enc", "UTF-8", "-layout", "-", "-"]
    text = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def visible_ticks(axis):
    low, high = sorted(axis.get_view_interval())
    ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=True)
    return [label.get_text() for value, label in ticks if low <= value <= high]


def test_a_chart_becomes_ordinary_matplotlib_axes():
    figure = chart_figure(CHART)
    (axes,) = figure.axes
    assert isinstance(figure, Figure)
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([0.2, 0.4, 0.6])
    assert visible_ticks(axes.xaxis) == NAMES
    assert visible_ticks(axes.yaxis) == ["0%", "10%", "20%", "30%", "40%", "50%", "60%"]
    assert [text.get_text() for text in axes.get_legend().get_texts()] == NAMES
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Across $b^$", "Up")


def test_a_reversed_axis_of_counts_has_whole_ticks_and_true_minus_signs():
    (axes,) = chart_figure(Chart("", Axis(reversed=True), Axis(), [Line([-1, 1], [0, 1])])).axes
    assert axes.xaxis_inverted()
    assert visible_ticks(axes.xaxis) == ["−1", "0", "1"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("draw", "content"), [(chart_figure, CHART), (table_figure, TABLE)])
def test_a_figure_shows_in_a_notebook_and_can_be_saved(draw, content):
    figure, saved = draw(content), io.BytesIO()
    png, _ = figure._repr_png_()
    figure.savefig(saved, format="png", dpi=192)
    shown = np.asarray(Image.open(io.BytesIO(png)))
    assert shown.min() < 50
    assert np.array_equal(shown, np.asarray(Image.open(saved)))


def test_exports_leave_matplotlib_as_it_was():
    def state():
        return dict(dict.items(matplotlib.rcParams)), list(fontManager.ttflist)

    before, during = state(), []
    publication = Report("League", {}, [CHART, CHART])
    html.render(publication, ".html", lambda _: during.append(state()))
    assert all(each == before for each in [*during, state()])
    assert not any("Run-In" in font.name for font in fontManager.ttflist)
    users_font = FontProperties(family=["Arial"], weight=400, size=9.5)
    assert "SourceSans" not in fontManager.findfont(users_font)


def test_the_users_matplotlib_settings_do_not_spoil_an_export():
    usual = rendered(image, ".png", CHART)
    settings = {
        "text.usetex": True,
        "font.size": 30,
        "font.style": "italic",
        "figure.autolayout": True,
        "figure.facecolor": "black",
        "axes.facecolor": "black",
        "axes.grid": True,
        "xtick.top": True,
        "savefig.bbox": "tight",
    }
    with matplotlib.rc_context(settings):
        assert rendered(image, ".png", CHART) == usual


@pytest.mark.parametrize(("writer", "suffix"), [(image, ".png"), (image, ".svg")])
def test_threads_draw_the_same_file(writer, suffix):
    with ThreadPoolExecutor(4) as pool:
        files = set(pool.map(lambda _: rendered(writer, suffix, CHART), range(8)))
    assert files == {rendered(writer, suffix, CHART)}


@needs_poppler
@pytest.mark.parametrize("writer", [pdf, image])
@pytest.mark.parametrize("content", [CHART, TABLE], ids=["chart", "table"])
def test_pdf_keeps_names_that_need_a_fallback_font(writer, content):
    (page,) = pdf_pages(rendered(writer, ".pdf", content))
    assert all(name in page for name in NAMES)


@needs_poppler
@pytest.mark.parametrize("writer", [pdf, image])
def test_pdf_marks_a_letter_that_no_font_has(writer, caplog):
    table = Table("Table", [Column("Team")], [("Ash\U000ffff0by",)])
    (page,) = pdf_pages(rendered(writer, ".pdf", table))
    assert "Ash�by" in page.replace(" ", "") and not caplog.records


@needs_poppler
def test_a_long_pdf_table_repeats_its_headings_and_loses_no_row():
    table = Table("Long", TABLE.columns, [(f"Club{n}", n) for n in range(150)])
    pages = pdf_pages(rendered(pdf, ".pdf", table))
    assert ["Team GD" in page for page in pages] == [True] * 3
    assert all(f"Club{n} {n} " in " ".join(pages) for n in range(150))


@needs_poppler
def test_a_chart_of_eighty_teams_stays_on_one_pdf_page():
    teams = [(n, f"Club{n}") for n in range(80)]
    chart = Chart("Tall", Axis(), Axis(ticks=teams), [Points(range(80), range(80))])
    (page,) = (each.split() for each in pdf_pages(rendered(pdf, ".pdf", chart)) if "Club" in each)
    assert {name for _, name in teams} <= set(page)


@pytest.mark.parametrize(
    ("limits", "percent", "step", "label"),
    [((0, 1), True, 0.1, "10%"), ((0, 0.04), True, 0.005, "0.5%"), ((0, 170), False, 20, "20")],
)
def test_tick_steps_are_round(limits, percent, step, label):
    spacing = tick_spacing(Chart("", Axis(percent=percent, limits=limits), Axis(), []), "x", 600)
    assert (spacing.step, spacing.template.format(x=step)) == (pytest.approx(step), label)


def test_named_ticks_are_thinned_until_they_fit():
    chart = Chart("", Axis(ticks=list(enumerate("abcdefg")), limits=(0, 6)), Axis(), [])
    kept = [named_ticks(chart, "x", length, lambda _: 20) for length in (180, 90, 60)]
    assert ["".join(text for _, text in ticks) for ticks in kept] == ["abcdefg", "aceg", "adg"]


def test_labels_cover_no_point_and_no_other_label():
    x, y = np.random.default_rng(1).uniform(20, 380, (2, 24))
    names = [f"Club {n}" for n in range(24)]
    markers = [Marker("x", 200, "A"), Marker("x", 201, "B"), Marker("y", 900, "Off the chart")]
    layers = [Points(x, y, labels=names), *markers]
    labels = place_labels(layers, Box(0, 0, 400, 400), lambda *at: at, lambda _: (50, 11))
    assert {label.text for label in labels} == {*names, "A", "B"}
    boxes = [label.box for label in labels]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(box.contains(*at) for box in boxes for at in zip(x, y, strict=True))
