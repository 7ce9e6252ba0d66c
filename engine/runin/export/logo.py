"""Reads a picture to use as the logo on cards."""

import io
from pathlib import Path

from PIL import Image, ImageOps

from runin.errors import InputError

_LARGEST = 400, 200  # In pixels: more than a card shows, and little enough to save in a project.


def read_logo(path: Path) -> bytes:
    """Return the picture as a small PNG file."""
    try:
        with Image.open(path, formats=("PNG", "JPEG", "WEBP", "GIF", "BMP")) as image:
            logo = ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        cause = (
            getattr(error, "strerror", None) or "it must be a PNG, JPEG, WebP, GIF or BMP picture"
        )
        raise InputError(f"Cannot use {path} as a logo: {cause}.") from error
    logo.thumbnail(_LARGEST)
    logo.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
