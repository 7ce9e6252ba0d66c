"""A drop-down list in which each entry stands for a value."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QComboBox,
)

from runin.text_direction import isolate_names
from runin_app.widgets.buttons import Callback

Value = TypeVar("Value")


class ChoiceBox(Generic[Value], QComboBox):
    def __init__(
        self, name: str, options: Mapping[Value, str], value: Value, on_change: Callback
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(30)
        self.offer(options, value)
        self.currentIndexChanged.connect(lambda _: on_change())

    @property
    def value(self) -> Value:
        return self._values[self.currentIndex()]

    def offer(self, options: Mapping[Value, str], value: Value) -> None:
        self._values = list(options)
        with QSignalBlocker(self):
            self.clear()
            self.addItems([isolate_names(title) for title in options.values()])
            self.setCurrentIndex(self._values.index(value) if value in options else 0)

    def choose(self, value: Value) -> None:
        self.setCurrentIndex(self._values.index(value))
