"""The footer: the keys that matter now, each of which can be clicked."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.widget import Widget


class KeyBar(Widget):
    """On a short line, keys give way from its end, but never those that are `kept` on the right."""

    ALLOW_SELECT = False

    def __init__(self, keys: Sequence[Binding] = ()) -> None:
        super().__init__()
        self._keys = keys
        self._kept: Sequence[Binding] = ()

    def show(self, keys: Sequence[Binding], kept: Sequence[Binding] = ()) -> None:
        if (keys, kept) != (self._keys, self._kept):
            self._keys, self._kept = keys, kept
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)

    def render(self) -> Text:
        right, line = Text("  ").join(map(self._label, self._kept)), Text(no_wrap=True)
        for label in map(self._label, self._keys):
            if line.cell_len + label.cell_len + 2 + right.cell_len > self.size.width:
                break
            line += label + "  "
        return line + " " * (self.size.width - line.cell_len - right.cell_len) + right

    def _label(self, binding: Binding) -> Text:
        label = Text.assemble((self.app.get_key_display(binding), "bold yellow"), f" {binding.description}")
        label.stylize(Style(meta={"key": binding.key}))
        return label
