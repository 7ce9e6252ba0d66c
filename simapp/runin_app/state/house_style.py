"""The user's choices for cards, which are kept between runs and hold for every project."""

import base64

from PySide6.QtCore import QLocale

from runin.report.cards.card_spec import PAPERS, SHAPES, CardSpec, HouseStyle, Kind
from runin_app.state.settings import settings


def house_style() -> HouseStyle:
    credit, logo = (str(settings().value(f"cards/{key}", "")) for key in ("credit", "logo"))
    return HouseStyle(credit, base64.b64decode(logo))


def remember_house_style(style: HouseStyle) -> None:
    settings().setValue("cards/credit", style.credit)
    settings().setValue("cards/logo", base64.b64encode(style.logo).decode())


def usual_spec(kind: Kind) -> CardSpec:
    """Return a spec with the shape, theme and paper last chosen."""
    saved = settings()
    is_american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
    chosen_paper = saved.value("cards/paper", "letter" if is_american else "a4")
    return CardSpec(
        kind,
        next((shape for shape in SHAPES if shape == saved.value("cards/shape")), "wide"),
        saved.value("cards/theme") == "dark",
        paper=next((paper for paper in PAPERS if paper == chosen_paper), "a4"),
    )


def remember_choice(name: str, choice: str) -> None:
    settings().setValue(f"cards/{name}", choice)
