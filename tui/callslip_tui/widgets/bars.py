"""A bar for each budget, divided among those who use it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

_LABEL_WIDTH = 19
_FIGURES_WIDTH = 15
_NARROWEST_BAR = 12


class Bar(NamedTuple):
    label: str
    used: int
    budget: int
    shares: Sequence[tuple[int, bool]]  # each one's size, and whether to point it out
    note: str


class Bars(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Chosen(Message):
        place: int

    def __init__(self) -> None:
        super().__init__()
        self._bars: Sequence[Bar] = ()
        self._active = 0

    def show(self, bars: Sequence[Bar], active: int) -> None:
        self._bars, self._active = bars, active
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        if event.y < len(self._bars):
            self.post_message(self.Chosen(event.y))

    def render(self) -> Text:
        notes = max((len(bar.note) for bar in self._bars), default=0)
        width = max(self.size.width - _LABEL_WIDTH - _FIGURES_WIDTH - notes - 3, _NARROWEST_BAR)
        lines = [
            Text.assemble(
                ("▌" if place == self._active else " ", "yellow"),
                (bar.label.ljust(_LABEL_WIDTH), Style(bold=place == self._active)),
                _filled(bar, width),
                f"{bar.used:,} / {bar.budget:,}".rjust(_FIGURES_WIDTH),
                (f" {bar.note}", "yellow"),
            )
            for place, bar in enumerate(self._bars)
        ]
        return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _filled(bar: Bar, width: int) -> Text:
    """The shares, what frames them, and the free room. Shape tells them apart without colour."""
    text = Text()
    ends = accumulate(size for size, _ in bar.shares)
    shade = 0
    for end, (_, pointed) in zip(ends, bar.shares, strict=True):
        if cells := max(round(end * width / bar.budget) - len(text), pointed):
            shade += 1
            text.append(
                ("█" if pointed else "▆") * cells, "yellow" if pointed else ("blue", "cyan")[shade % 2]
            )
    text.append("▃" * (-(-bar.used * width // bar.budget) - len(text)), "dim")
    text.append("·" * (width - len(text)), "dim")
    return text[:width]
