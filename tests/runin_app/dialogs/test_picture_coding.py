"""Pictures are decoded and encoded off the UI thread, without Qt's image plugins."""

import io
import re
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage

import runin_app
from runin_app.dialogs.export.save_export import image_from
from runin_app.dialogs.export.view_image import write_png


def test_a_picture_keeps_its_pixels_and_its_alt_text(qapp):
    painted = QImage(3, 2, QImage.Format.Format_RGB32)
    painted.fill(0x102030)
    painted.setPixel(2, 1, 0xFFC8102E)
    write_png(painted, file := io.BytesIO(), {"Description": "Beşiktaş 45%"})
    assert Image.open(file).getpixel((2, 1)) == (200, 16, 46)
    image = image_from(file.getvalue())
    assert [image.pixelColor(*at).name() for at in ((0, 0), (2, 1))] == ["#102030", "#c8102e"]
    assert image.text("Description") == "Beşiktaş 45%"


def test_nothing_reads_through_a_device_made_in_python():
    """Qt calls into such a device while it holds its own lock, which can deadlock the window."""
    files = Path(runin_app.__file__).parent.rglob("*.py")
    assert [f.name for f in files if re.search(r"\bQBuffer\b", f.read_text(encoding="utf-8"))] == []
