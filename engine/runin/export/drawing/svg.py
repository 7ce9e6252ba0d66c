"""Writing a figure as SVG whose text stays text."""

import hashlib
import io
from typing import Any

from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG

from runin.export.drawing.fonts import TextStyle
from runin.export.drawing.page import POINTS_PER_INCH, Page

_LOGO_DOTS_PER_INCH = 360


class SvgRenderer(RendererSVG):
    """An SVG renderer that keeps text as text and ids stable, without any process-wide setting."""

    _draw_text_as_path = RendererSVG._draw_text_as_text
    # Shapes are written in place and groups are unnamed, as several drawings share a web page.
    draw_markers, draw_path_collection = (
        RendererBase.draw_markers,
        RendererBase.draw_path_collection,
    )
    open_group, close_group = RendererBase.open_group, RendererBase.close_group

    def __init__(self, page: Page, metadata: dict[str, Any] | None = None) -> None:
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"]) | (metadata or {})
        self._page, self._file = page, io.StringIO()
        super().__init__(*page.size, self._file, None, _LOGO_DOTS_PER_INCH, metadata=metadata)  # type: ignore[no-untyped-call]

    def render(self) -> str:
        self._page.set_dpi(POINTS_PER_INCH)
        self._page.draw(self)
        self.finalize()  # type: ignore[no-untyped-call]
        return self._file.getvalue()

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        """Measure without kerning, which neither the embedded typeface nor fpdf2 applies."""
        return TextStyle(prop.get_size(), prop.get_weight() != 400).width(s), 0, 0

    def _make_id(self, kind: str, content: object) -> str:
        return kind + hashlib.sha256(str(content).encode()).hexdigest()[:10]
