"""Measure how well colours can be seen and told apart."""

import colorsys
from functools import lru_cache

import numpy as np

from runin.arrays import FloatArray

LEAST_CONTRAST = 3  # WCAG 2.1, success criterion 1.4.11, for graphics.
_LEAST_DISTANCE = 0.1  # In Oklab, where black to white is 1.
_BLACK = 0.2
_VIVID = 0.8  # The most saturation that is kept. With more, a lightened navy looks electric.

_LINEAR = [  # The light in each of an sRGB channel's 256 levels.
    each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
    for each in (level / 255 for level in range(256))
]
# Full colour vision, then protanopia and deuteranopia (Machado, Oliveira and Fernandes, 2009).
_VISIONS = np.array(
    [
        np.eye(3),
        [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
        [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    ]
)
# The two matrices of Oklab (Ottosson, 2020).
_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
_OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def contrast(one: str, other: str) -> float:
    """Return the WCAG contrast ratio of two "#rrggbb" colours, from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=2048)
def visible_on(colour: str, background: str, least: float = LEAST_CONTRAST) -> str:
    """Darken or lighten a colour, keeping its hue, until it stands out."""
    if contrast(colour, background) >= least:
        return colour
    hue, start, saturation = colorsys.rgb_to_hls(*_channels(colour))
    is_dark = _is_dark(background)
    if is_dark and max(_channels(colour)) < _BLACK:  # A team in black is then white, not grey.
        start = 1 - start
    for lightness in np.linspace(start, is_dark, 101):
        rgb = colorsys.hls_to_rgb(hue, lightness, min(saturation, _VIVID))
        shown = "#" + bytes(round(255 * each) for each in rgb).hex()
        if contrast(shown, background) >= least:
            break
    return shown


def fill_on(colour: str, background: str) -> str:
    """Return the fill of a shape whose edge is `visible_on`, so that a yellow club stays yellow."""
    return visible_on(colour, background) if _is_dark(background) else colour


def are_alike(one: str, other: str) -> bool:
    """Return whether a reader, perhaps colour-blind, could take one colour for the other."""
    return bool(np.linalg.norm(_as_seen(one) - _as_seen(other), axis=1).min() < _LEAST_DISTANCE)


@lru_cache(maxsize=2048)
def _as_seen(colour: str) -> FloatArray:
    seen: FloatArray = np.cbrt(np.clip(_VISIONS @ _linear(colour), 0, 1) @ _CONES.T) @ _OKLAB.T
    return seen


def _is_dark(colour: str) -> bool:
    return contrast(colour, "#ffffff") > contrast(colour, "#000000")


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def _linear(colour: str) -> list[float]:
    return [_LINEAR[channel] for channel in bytes.fromhex(colour[1:])]


def _luminance(colour: str) -> float:
    red, green, blue = _linear(colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
