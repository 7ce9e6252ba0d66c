"""Finds a font on this computer for each letter that the built-in typeface lacks."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import font_source_sans_pro as source_sans
import matplotlib
from fontTools.unicodedata import script, script_name
from matplotlib.font_manager import findSystemFonts
from matplotlib.ft2font import FaceFlags, FT2Font, StyleFlags

from runin.grammar import listed

BUNDLED = f"{matplotlib.get_data_path()}/fonts/ttf"


class Family(NamedTuple):
    name: str
    files: tuple[str, str]  # Regular, and then bold.


SOURCE_SANS = Family(
    "Source Sans Pro", (source_sans.SourceSansPro, source_sans.SourceSansProSemibold)
)
DEJAVU = Family("DejaVu Sans", (f"{BUNDLED}/DejaVuSans.ttf", f"{BUNDLED}/DejaVuSans-Bold.ttf"))
_NOTO_NAMES = dict.fromkeys(["Han", "Hangul", "Hiragana", "Katakana"], "CJK") | {
    "Common": "Symbols"
}


def fallbacks_for(text: Iterable[str]) -> list[Family]:
    """List the families that the text needs besides the built-in one."""
    found = {family_with(letter) for letter in set(text) if letter > "~"}
    return sorted(family for family in found if family and family != SOURCE_SANS)


def missing_font_notes(text: Iterable[str]) -> list[str]:
    """Return a sentence for each script that has letters in the text that no font can draw."""
    by_script: dict[str, list[str]] = {}
    for letter in sorted(set(text)):
        if unicodedata.category(letter)[0] in "LMNPS" and not family_with(letter):
            by_script.setdefault(script_name(script(letter)), []).append(letter)
    return [
        f"No font on this computer has the {'symbol' if name == 'Common' else f'{name} letter'}"
        f"{'s' * (len(letters) > 1)} {listed(letters)}, so a placeholder is shown. "
        f"Install one that does, such as Noto Sans {_NOTO_NAMES.get(name, name)}."
        for name, letters in by_script.items()
    ]


@cache
def family_with(letter: str) -> Family | None:
    """Return the first family that has the letter. The computer's are listed only if need be."""

    def has_letter(family: Family) -> bool:
        return bool(FT2Font(family.files[0]).get_char_index(ord(letter)))

    built_in = next(filter(has_letter, (SOURCE_SANS, DEJAVU)), None)
    return built_in or next(filter(has_letter, _installed()), None)


@cache
def _installed() -> list[Family]:
    """List the upright outline fonts, sans-serif first.

    matplotlib's own list is saved on its first run, so it would miss a font installed since.
    """
    styles: dict[str, list[tuple[bool, bool, str]]] = {}
    for file in findSystemFonts():
        with suppress(OSError, RuntimeError):  # FreeType cannot read every font file.
            font = FT2Font(file)
            is_plain = font.scalable and FaceFlags.COLOR not in font.face_flags
            is_placeholder = "lastresort" in font.postscript_name.casefold()
            if is_plain and not is_placeholder and StyleFlags.ITALIC not in font.style_flags:
                is_unusual = font.style_name not in ("Regular", "Bold")
                style = StyleFlags.BOLD in font.style_flags, is_unusual, file
                styles.setdefault(font.family_name, []).append(style)
    families = [
        Family(name, (min(found)[2], min(found, key=lambda each: (not each[0], each))[2]))
        for name, found in styles.items()
    ]
    return sorted(families, key=lambda each: ("Sans" not in each.name, len(each.name), each.name))
