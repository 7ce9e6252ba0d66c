"""A chart, a table or a card as a picture, with its alt text and provenance in its metadata."""

from runin.export.drawing.card_drawing import card_figure
from runin.export.drawing.figure import report_figure
from runin.export.drawing.fonts import embedded_css, one_line
from runin.export.drawing.page import POINTS_PER_INCH, Page
from runin.export.drawing.svg import SvgRenderer
from runin.progress import Progress
from runin.report.alt_text import alt_text
from runin.report.cards.card_content import Card
from runin.report.report import Report

CARD_PIXELS = 1600


def render(report: Report, suffix: str, progress: Progress, dots_per_inch: int = 300) -> bytes:
    page, shown = report_figure(report), report.pictured
    progress(0.2)
    words = shown.title, alt_text(shown, report.title), report.credit(most=None)
    return _file(page, suffix, dots_per_inch, *words)


def card_bytes(card: Card, suffix: str = ".png", pixels: int = CARD_PIXELS) -> bytes:
    """Return the card as a PNG file that is `pixels` wide, or as an SVG or PDF file."""
    page, provenance = card_figure(card), Report("", card.about, ()).credit(most=None)
    dots_per_inch = POINTS_PER_INCH * (pixels + 0.01) / page.width  # matplotlib rounds down.
    return _file(page, suffix, dots_per_inch, card.headline, alt_text(card), provenance)


def _file(
    page: Page, suffix: str, dots_per_inch: float, title: str, alt: str, provenance: str
) -> bytes:
    if suffix == ".pdf":
        from runin.export.drawing.pdf_document import Document

        letters = "".join(text.get_text() for text in page.written())
        pdf = Document(title, provenance, letters, page.size)
        pdf.add_page()
        pdf.draw_figure(page, 0, 0, alt=alt)
        return bytes(pdf.output())
    words = {"Title": title, "Description": alt, "Source": provenance}
    metadata = {key: one_line(text) for key, text in words.items()}
    if suffix == ".png":
        return page.png(dots_per_inch, metadata)
    svg = SvgRenderer(page, metadata).render()
    return svg.replace("</style>", f"\n{embedded_css(svg)}</style>", 1).encode()
