"""The typefaces and text styles of exported pages."""

import base64
import io
import re
import textwrap
from functools import lru_cache
from typing import Any, NamedTuple, Self

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from runin.export.drawing.font_fallback import BUNDLED, SOURCE_SANS, fallbacks_for
from runin.report.palette import printed
from runin.text_direction import isolate_names

TEXT, HEADLINE = "Run-In Text", "Run-In Headline"
LINE_SPACING = 1.32

# A drawing program ignores an SVG's embedded typeface, and looks for the next two names.
_USUAL = TEXT, SOURCE_SANS.name, "Arial"
_PLACEHOLDER = (
    "Run-In Placeholder"  # matplotlib warns of each missing glyph unless it is asked for.
)
# Each family's regular and bold file. A fallback is added when a text first needs it.
FILES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_USUAL, SOURCE_SANS.files),
    _PLACEHOLDER: (f"{BUNDLED}/LastResortHE-Regular.ttf",) * 2,
    HEADLINE: (f"{BUNDLED}/STIXGeneralBol.ttf",) * 2,
}
_WEIGHTS = 400, 600
_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Latin, Greek and Cyrillic letters are measured singly. Others may join, so go by the word.
_MEASURED = re.compile("[\0-\u052f]|[^\0-\u052f]+")


class _BundledFont(FontProperties):
    """A font that finds its families in `FILES`, so that none is registered process-wide."""

    def get_file(self) -> Any:
        files = FILES.get(self.get_family()[0])
        return files and files[self.get_weight() == _WEIGHTS[1]]

    def __hash__(self) -> int:
        return hash((type(self), super().__hash__()))  # Keeps it apart in matplotlib's font cache.

    def __copy__(self) -> Self:
        copy = object.__new__(type(self))  # matplotlib's own copy would be of the base class.
        vars(copy).update(vars(self))
        return copy


class TextStyle(NamedTuple):
    size: float
    bold: bool = False
    colour: str = printed("ink")

    def font(self, text: str = "") -> FontProperties:
        return _BundledFont(family=families_for(text), weight=_WEIGHTS[self.bold], size=self.size)

    def properties(self) -> dict[str, Any]:
        """Return the arguments for a matplotlib `Text`, which then shows `$x$` as it is."""
        return {"font": self.font(), "color": self.colour, "parse_math": False, "usetex": False}

    def width(self, text: str) -> float:
        return self.size * sum(
            _advance(each, self.bold) for each in _MEASURED.findall(one_line(text))
        )

    def shortened(self, text: str, width: float) -> str:
        """Return `text` on one line, cut short with an ellipsis if it is too wide."""
        shown = text
        while text and self.width(shown) > width + 0.01:
            text = text[:-1].rstrip()
            shown = f"{text}…"
        return one_line(shown)

    def wrapped(self, text: str, width: float) -> list[str]:
        """Break `text` into the longest lines that fit."""
        text = _CONTROLS.sub(" ", text)
        most = min(len(text), int(1.2 * len(text) * width / (self.width(text) or 1)))
        attempts = (textwrap.wrap(text, letters) for letters in range(most, 0, -1))
        fitting = (each for each in attempts if all(self.width(x) <= width + 0.01 for x in each))
        return next(fitting, list(text))


MUTED = printed("muted")
LABEL, CREDIT = TextStyle(9.5, colour=MUTED), TextStyle(7.5, colour=MUTED)
CAPTION = TextStyle(11, colour=printed("ink", 0.85))


def one_line(text: str) -> str:
    """Replace control characters with spaces, and keep right-to-left names in their places."""
    return isolate_names(_CONTROLS.sub(" ", text))


def families_for(text: str) -> list[str]:
    """Name the families that matplotlib is to try in turn for each letter of the text."""
    fallbacks = dict(fallbacks_for(text))
    FILES.update({name: files for name, files in fallbacks.items() if name not in FILES})
    return [*_USUAL, *fallbacks, _PLACEHOLDER]


def embedded_css(text: str, *, headline: bool = False) -> str:
    """Return @font-face rules that embed the glyphs of `text` and no others."""
    from fontTools.subset import Options, Subsetter
    from fontTools.ttLib import TTFont

    rules = []
    for family, bold in [(TEXT, False), (TEXT, True), *[(HEADLINE, True)] * headline]:
        subsetter = Subsetter(Options(layout_features=[], hinting=False))
        subsetter.options.drop_tables += ["FFTM", "GPOS", "GSUB", "GDEF", "BASE"]
        subsetter.populate(text=text)
        file = io.BytesIO()
        with TTFont(FILES[family][bold], recalcTimestamp=False) as font:
            subsetter.subset(font)
            font.flavor = "woff"
            font.save(file)
        source = f"url(data:font/woff;base64,{base64.b64encode(file.getvalue()).decode()})"
        rules.append(
            f"@font-face{{font-family:'{family}';font-weight:{_WEIGHTS[bold]};src:{source}}}"
        )
    return "\n".join(rules)


@lru_cache(maxsize=8192)
def _advance(letters: str, bold: bool) -> float:
    """Return the width in ems of letters that are shaped together."""
    font, measure = TextStyle(1, bold).font(letters), text_to_path.get_text_width_height_descent
    # Between bars, the space on each side of the letters is measured too.
    return measure(f"|{letters}|", font, False)[0] - measure("||", font, False)[0]
