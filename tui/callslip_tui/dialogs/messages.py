"""The warnings and refusals so far."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from callslip_tui.dialogs.questions import Dialog
from callslip_tui.widgets.page import Page

_MOST_SHOWN = 500


class Messages(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q,w", "cancel", "Close", priority=True, id="leave")
    ]

    def __init__(self, messages: Sequence[str]) -> None:
        super().__init__("Warnings, newest first")
        self._messages = messages[: -_MOST_SHOWN - 1 : -1]

    def parts(self) -> ComposeResult:
        yield Page(Text("\n".join(f"• {message}" for message in self._messages) or "There are none."))
