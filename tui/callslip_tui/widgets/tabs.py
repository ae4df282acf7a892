"""One line of choices, of which one is active."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget


class Tabs(Widget):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"tabs--active"}

    @dataclass
    class Chosen(Message):
        tabs: "Tabs"
        name: str

        @property
        def control(self) -> "Tabs":
            return self.tabs

    def __init__(self, labels: Mapping[str, str], active: str, id: str, keys: str = "") -> None:
        super().__init__(id=id)
        self._keys = keys
        self._labels, self._active = labels, active

    def show(self, labels: Mapping[str, str], active: str) -> None:
        if (labels, active) != (self._labels, self._active):
            self._labels, self._active = labels, active
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        if name := event.style.meta.get("tab"):
            self.post_message(self.Chosen(self, name))

    def render(self) -> Text:
        """Where the labels do not fit, all but the active one give way to their names."""
        fits = sum(len(label) + 2 for label in self._labels.values()) <= self.size.width
        active = self.get_component_rich_style("tabs--active")
        line = Text(no_wrap=True, overflow="ellipsis")
        for name, label in self._labels.items():
            if name == self._active:
                line.append(f" {label} ", active)
            else:
                line.append(f" {label if fits else name} ", Style(meta={"tab": name}))
        if len(self._labels) > 1 and line.cell_len + len(self._keys) < self.size.width:
            line.append(f" {self._keys}", "yellow")
        return line
