"""A table that draws only the rows in view, so that its length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from callslip_tui.text import plain

R = TypeVar("R")

_GUTTER = 2


@dataclass(frozen=True)
class Column(Generic[R]):
    title: str
    width: int  # at least
    cell: Callable[[R], Text | str]
    share: int = 0  # of the room that is left over
    right: bool = False
    optional: bool = False  # left out when there is no room for it


class Rows(ScrollView, Generic[R], can_focus=True):
    """The cursor and the marks stay with a row's key when the rows are replaced."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor", "rows--header", "rows--marked"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, action, show=False, priority=True)
        for keys, action in (
            ("down,j", "step(1)"),
            ("up,k", "step(-1)"),
            ("pagedown", "leap(1)"),
            ("pageup", "leap(-1)"),
            ("home,g", "end(False)"),
            ("end,G", "end(True)"),
        )
    ]

    class Moved(Message):
        """The cursor, the marks or the rows changed."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Rows.Moved)

    class Opened(Message):
        """A row was clicked twice."""

    @dataclass
    class HeaderClicked(Message):
        title: str

    def __init__(self, columns: Sequence[Column[R]], key_of: Callable[[R], str], header: bool = True) -> None:
        super().__init__()
        self.columns, self.key_of = columns, key_of
        self.rows: Sequence[R] = ()
        self.cursor = 0
        self.marks: set[str] = set()
        self.arrows: dict[str, str] = {}  # shown beside the titles of these columns
        self._header = int(header)

    @property
    def current(self) -> R | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def marked(self) -> list[R]:
        """Only those in the list now, so that no key acts on what a filter hides."""
        return [row for row in self.rows if self.key_of(row) in self.marks] if self.marks else []

    @property
    def chosen(self) -> list[R]:
        """What an action applies to: the marked rows, or else the one under the cursor."""
        return self.marked or list(self.rows[self.cursor : self.cursor + 1])

    def show(self, rows: Sequence[R], from_top: bool = False) -> None:
        """If the cursor's row is gone, it goes to the next one that is still there."""
        onward, self.rows = self.rows[self.cursor :], rows
        place = 0
        if onward and not from_top:
            places = {key: number for number, key in enumerate(map(self.key_of, rows))}
            place = next((places[key] for key in map(self.key_of, onward) if key in places), len(rows))
        top = self.scroll_offset.y + place - self.cursor
        self.virtual_size = Size(0, len(rows) + self._header)
        self.scroll_to(y=max(top, 0), animate=False, immediate=True, force=True)
        self.move_to(place)

    def go_to(self, key: str) -> bool:
        place = next((number for number, row in enumerate(self.rows) if self.key_of(row) == key), None)
        if place is not None:
            self.move_to(place)
        return place is not None

    def move_to(self, place: int) -> None:
        self.cursor = max(min(place, len(self.rows) - 1), 0)
        self._keep_cursor_in_view()
        self.refresh()
        self.post_message(self.Moved())

    def toggle_mark(self) -> None:
        if self.current is not None:
            self.marks ^= {self.key_of(self.current)}
            self.move_to(self.cursor)

    def set_marks(self, rows: Sequence[R]) -> None:
        self.marks = set(map(self.key_of, rows))
        self.move_to(self.cursor)

    def action_step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_leap(self, pages: int) -> None:
        self.move_to(self.cursor + pages * self._rows_in_view)

    def action_end(self, last: bool) -> None:
        self.move_to(len(self.rows) * last)

    def on_resize(self) -> None:
        self.call_after_refresh(self._keep_cursor_in_view)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        place = self.scroll_offset.y + offset.y - self._header
        if offset.y < self._header:
            if title := event.style.meta.get("column"):
                self.post_message(self.HeaderClicked(title))
        elif place < len(self.rows):
            self.move_to(place)
            if offset.x < _GUTTER or event.ctrl:
                self.toggle_mark()
            elif event.chain == 2:
                self.post_message(self.Opened())

    def render_line(self, y: int) -> Strip:
        style, place = self.rich_style, self.scroll_offset.y + y - self._header
        gutter = " " * _GUTTER
        cells: list[tuple[Column[R], int, Text | str]] = []
        if y < self._header:
            style += self.get_component_rich_style("rows--header")
            cells = [(column, width, self._title(column)) for column, width in self._layout_columns()]
        elif place < len(self.rows):
            row = self.rows[place]
            marked, here = self.key_of(row) in self.marks, place == self.cursor
            gutter = ("▌" if here else " ") + ("●" if marked else " ")
            if here or marked:
                style += self.get_component_rich_style("rows--cursor" if here else "rows--marked")
            cells = [(column, width, column.cell(row)) for column, width in self._layout_columns()]
        segments = [Segment(gutter, Style(color="yellow"))]
        for column, width, cell in cells:
            segments += _fitted(cell, width, column.right).render(self.app.console, end=" ")
        return Strip(segments).apply_style(style).adjust_cell_length(self.size.width, style)

    @property
    def _rows_in_view(self) -> int:
        return max(self.size.height - self._header, 1)

    def _keep_cursor_in_view(self) -> None:
        top = min(max(self.scroll_offset.y, self.cursor - self._rows_in_view + 1), self.cursor)
        if self.size.height and top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def _title(self, column: Column[R]) -> Text:
        return Text(self.arrows.get(column.title, "") + column.title, Style(meta={"column": column.title}))

    def _layout_columns(self) -> list[tuple[Column[R], int]]:
        room = self.scrollable_content_region.width - _GUTTER
        room -= sum(column.width + 1 for column in self.columns if not column.optional)
        shown = []
        for column in self.columns:
            if not column.optional or room > column.width:
                room -= (column.width + 1) * column.optional
                shown.append(column)
        shares = sum(column.share for column in shown) or 1
        return [(column, max(column.width + room * column.share // shares, 1)) for column in shown]


def _fitted(cell: Text | str, width: int, right: bool) -> Text:
    text = plain(" ".join(cell[: 4 * width].split())) if isinstance(cell, str) else cell.copy()
    text.truncate(width, overflow="ellipsis")
    text.align("right" if right else "left", width)
    # Without a span, Rich would render the text without its own style.
    return Text.assemble(text)
