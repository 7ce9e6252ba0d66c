"""An fpdf2 document with the app's typefaces, on which matplotlib figures are drawn as vectors."""

from typing import Any

from fpdf import FPDF
from matplotlib.colors import to_hex

from runin.export.drawing.font_fallback import (
    DEJAVU,
    SOURCE_SANS,
    Family,
    fallbacks_for,
    family_with,
)
from runin.export.drawing.fonts import TEXT, TextStyle, one_line
from runin.export.drawing.page import Page
from runin.export.drawing.svg import SvgRenderer
from runin.report.charts.label_placement import Pair


class Document(FPDF):
    """A PDF document whose lengths are in points. `letters` are all those that it will show."""

    def __init__(self, title: str, subject: str, letters: str, size: Pair | str = "A4") -> None:
        super().__init__(unit="pt", format=size)
        self.set_title(one_line(title))
        self.set_subject(one_line(subject))
        self.set_creator("Run-In")
        self.set_lang("en-GB")
        self.alias_nb_pages("")  # Otherwise "{nb}" in a name would become the page count.
        self.set_auto_page_break(False)
        self.c_margin = 0
        fallbacks = fallbacks_for(letters)
        if fallbacks or not all(map(family_with, {each for each in letters if each > "~"})):
            fallbacks = list(dict.fromkeys([DEJAVU, *fallbacks]))  # It has the placeholder.
            # Shaping is slow, and only other scripts need it. Widths are measured without kerning.
            self.set_text_shaping(True, {"kern": False, "liga": False})
        families = [Family(TEXT, SOURCE_SANS.files), *fallbacks]
        for name, files in families:
            for style, file in zip(("", "B"), files, strict=True):
                self.add_font(name, style, file)
        self.set_fallback_fonts([family.name for family in families], exact_match=False)

    def use(self, style: TextStyle, family: str = TEXT) -> None:
        self.set_font(family, "B" if style.bold else "", style.size)
        self.set_text_color(style.colour)

    def draw_figure(
        self, page: Page, left: float, top: float, scale: float = 1, alt: str = ""
    ) -> None:
        """Draw the shapes from SVG, then the text, as fpdf2's SVG text has no font fallback."""
        renderer = _ShapeRenderer(page)
        self.image(
            renderer.render().encode(), left, top, scale * page.size[0], alt_text=alt or None
        )
        for x, baseline, text, style in renderer.texts:
            self.use(style._replace(size=scale * style.size))
            self.x, self.y = left + scale * x, top + scale * (baseline - 0.8 * style.size)
            self.cell(text=text)

    def normalize_text(self, text: str) -> str:
        """Mark each letter that no font has, which fpdf2 would leave out with a warning."""
        return "".join(each if each < "~" or self.get_fallback_font(each) else "�" for each in text)


class _ShapeRenderer(SvgRenderer):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.texts: list[tuple[float, float, str, TextStyle]] = []

    def draw_text(self, gc: Any, x: float, y: float, s: str, prop: Any, *_: Any, **__: Any) -> None:
        style = TextStyle(prop.get_size(), prop.get_weight() != 400, to_hex(gc.get_rgb()))
        self.texts.append((x, y, s, style))
