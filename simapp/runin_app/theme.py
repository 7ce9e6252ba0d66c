"""The window's colour roles and type scale, in light and dark themes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from string import Template
from typing import Literal

import font_source_sans_pro as source_sans
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from runin.report import palette
from runin_data import FOLDER

Choice = Literal["system", "light", "dark"]
Type = Literal[
    "title", "headline", "heading", "body", "medium", "strong", "figures", "small", "tiny", "caps"
]

ROLES = palette.ROLES
# Pixels and weight.
SCALE: dict[Type, tuple[int, QFont.Weight]] = {
    "title": (23, QFont.Weight.Bold),
    "headline": (17, QFont.Weight.Normal),
    "heading": (15, QFont.Weight.DemiBold),
    "body": (14, QFont.Weight.Normal),
    "medium": (14, QFont.Weight.Medium),
    "figures": (13, QFont.Weight.Normal),  # In columns: every digit is as wide as the next.
    "strong": (14, QFont.Weight.DemiBold),
    "small": (12, QFont.Weight.Normal),
    "tiny": (11, QFont.Weight.Normal),
    "caps": (11, QFont.Weight.DemiBold),
}
SERIFS = ("Georgia", "Charter", "Noto Serif", "P052", "Liberation Serif", "DejaVu Serif")
RESTYLED_ON_SHOW = "restyled_on_show"  # A hidden widget's property: it calls `restyle` itself.
MARGIN, GAP = 20, 12  # Around a view, and between its parts.

_Role = QPalette.ColorRole
# The style sheet reads each colour from the first of its palette roles. Qt has no role for the
# last four, so they borrow ones that nothing else here is painted with.
_PALETTE = {
    "paper": (_Role.Window,),
    "card": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.Light),
    "wash": (_Role.AlternateBase,),
    "rule": (_Role.Midlight,),
    "edge": (_Role.Mid, _Role.Dark),
    "muted": (_Role.PlaceholderText,),
    "ink": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText),
    "accent": (_Role.Highlight, _Role.Accent),
    "selection": (_Role.LinkVisited,),
    "good": (_Role.Link,),
    "bad": (_Role.BrightText,),
    "whatif": (_Role.Shadow,),
}


class _State(QObject):
    changed = Signal()
    choice: Choice = "system"
    dark = False
    hidden = ""  # A role that is painted as transparent.


_state = _State()
changed = _state.changed
"""This signal follows a change of theme, so that widgets can drop any colours they cache."""


def chosen() -> Choice:
    return _state.choice


def is_dark() -> bool:
    return _state.dark


def colour(name: str, alpha: float = 1.0) -> QColor:
    """Return the colour of a role in the current theme, or parse a "#rrggbb" colour."""
    found = QColor(ROLES[name][_state.dark] if name in ROLES else name)
    if alpha < 1 or name == _state.hidden:
        found.setAlphaF(alpha * (name != _state.hidden))
    return found


@contextmanager
def without_selection() -> Iterator[None]:
    """Paint no highlight behind what is selected, as in a picture that is to be shared."""
    _state.hidden = "selection"
    try:
        yield
    finally:
        _state.hidden = ""


def shade(name: str, strength: float) -> QColor:
    """Blend a heat-map colour, from the background at strength 0 to the full colour at 1."""
    ends = zip(_channels(colour("paper")), _channels(colour(name)), strict=True)
    red, green, blue = (low + (high - low) * strength for low, high in ends)
    return QColor.fromRgbF(red, green, blue)


def ink_on(background: QColor) -> QColor:
    return QColor(palette.ink_on(background.name()))


@cache
def font(kind: Type = "body") -> QFont:
    """Return a font of the type scale. It is shared, so copy it before changing it."""
    size, weight = SCALE[kind]
    serifs = filter(QFontDatabase.hasFamily, SERIFS if kind in ("title", "headline") else ())
    made = QFont(next(serifs, _sans_serif()))
    made.setPixelSize(size)
    made.setWeight(weight)
    made.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # Keeps its spacing.
    if kind == "figures":
        made.setFeature(QFont.Tag("tnum"), 1)
    if kind == "caps":
        made.setCapitalization(QFont.Capitalization.AllUppercase)
        made.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 0.5)
    return made


def apply(choice: Choice) -> None:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if choice == "system" else choice == "dark"
    _state.choice = choice
    if app.styleSheet() and dark == _state.dark:
        return
    _state.dark = dark
    app.setPalette(_palette())
    if app.styleSheet():
        for window in app.topLevelWidgets():
            restyle(window)
    else:
        app.setStyle("Fusion")  # The only style that obeys a palette on every platform.
        app.setFont(font())
        app.setStyleSheet(_style_sheet())
    changed.emit()


def restyle(widget: QWidget) -> None:
    """Read the style sheet's colours anew, which is far quicker than setting another sheet."""
    style, waiting = QApplication.style(), [widget]
    while waiting:
        style.polish(each := waiting.pop())
        for child in each.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if not child.isWindow() and not (child.isHidden() and child.property(RESTYLED_ON_SHOW)):
                waiting.append(child)


def _style_sheet() -> str:
    def css_name(role: QPalette.ColorRole) -> str:
        return re.sub(r"\B(?=[A-Z])", "-", role.name).lower()

    colours = {name: f"palette({css_name(roles[0])})" for name, roles in _PALETTE.items()}
    sheet = Template((FOLDER / "window.qss").read_text(encoding="utf-8"))
    return sheet.substitute(colours, controls=(FOLDER / "controls").as_posix())


@cache
def _sans_serif() -> str:
    """Load the exports' typeface and return its name, so that text fits alike on every system."""
    for face in ("SourceSansPro", "SourceSansProSemibold"):
        QFontDatabase.addApplicationFont(source_sans.font_files_ttf[face])  # The OTFs draw heavier.
    return "Source Sans Pro"


def _palette() -> QPalette:
    made = QPalette(colour("card"), colour("paper"))
    for name, roles in _PALETTE.items():
        for role in roles:
            made.setColor(role, colour(name))
    made.setColor(_Role.HighlightedText, ink_on(colour("accent")))
    for role in _PALETTE["ink"]:
        made.setColor(QPalette.ColorGroup.Disabled, role, shade("muted", 0.65))
    return made


def _channels(of: QColor) -> tuple[float, float, float]:
    return of.redF(), of.greenF(), of.blueF()
