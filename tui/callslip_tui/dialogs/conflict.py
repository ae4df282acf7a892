"""A file changed while it was being edited: both versions, and the choice between them."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from callslip_tui.dialogs.questions import Dialog
from callslip_tui.pages.comparison import Comparison
from callslip_tui.widgets.page import Page

BOTH, YOURS = "both", "yours"


class Conflict(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("b", f"dismiss('{BOTH}')", "Combine both", id=BOTH),
        Binding("y", f"dismiss('{YOURS}')", "Save yours", id=YOURS),
        Binding("escape", "cancel", "Keep theirs", priority=True, id="leave"),
    ]

    def __init__(self, path: str, yours: str, theirs: str) -> None:
        super().__init__(f"{path} changed while you edited it")
        self._texts = yours, theirs

    def parts(self) -> ComposeResult:
        yield Page(Comparison((Text("Yours", "bold"), Text("Theirs, on disk now", "bold")), self._texts))
        yield Static("Neither is lost: undo brings theirs back, and yours is kept in a file.", id="verdict")
