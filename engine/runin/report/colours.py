"""Measure how well colours can be seen and told apart."""

from functools import lru_cache

import numpy as np

from runin.arrays import FloatArray

LEAST_CONTRAST = 3  # WCAG 2.1, success criterion 1.4.11, for graphics.
_LEAST_DISTANCE = 0.1  # In Oklab, where black to white is 1.
_BLACK = 0.2

_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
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
    darker, lighter = sorted(float(_linear(colour) @ _LUMINANCE) for colour in (one, other))
    return (lighter + 0.05) / (darker + 0.05)


@lru_cache(maxsize=2048)
def visible_on(colour: str, background: str, least: float = LEAST_CONTRAST) -> str:
    """Mix a colour with black or white until it stands out from the background."""
    rgb = np.array(_channels(colour))
    towards = float(contrast(background, "#ffffff") > contrast(background, "#000000"))
    if towards and rgb.max() < _BLACK:  # A team in black is white on a dark page, not grey.
        rgb = 1 - rgb
    for share in np.linspace(0, 1, 51):
        mixed = "#" + bytes(round(255 * each) for each in rgb + share * (towards - rgb)).hex()
        if contrast(mixed, background) >= least:
            break
    return mixed


def are_alike(one: str, other: str) -> bool:
    """Return whether a reader, perhaps colour-blind, could take one colour for the other."""
    return bool(np.linalg.norm(_as_seen(one) - _as_seen(other), axis=1).min() < _LEAST_DISTANCE)


@lru_cache(maxsize=2048)
def _as_seen(colour: str) -> FloatArray:
    seen: FloatArray = np.cbrt(np.clip(_VISIONS @ _linear(colour), 0, 1) @ _CONES.T) @ _OKLAB.T
    return seen


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def _linear(colour: str) -> FloatArray:
    rgb = np.array(_channels(colour))
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
