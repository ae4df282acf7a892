"""Two texts side by side, with the words in which they differ marked."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from callslip.entries.body import with_line_feeds
from callslip_tui.text import printable

_PIECE = re.compile(r"[\u3000-\u9fff]|\w+|\s+|.")
_MOST_PIECES = 2_000  # comparing takes quadratic time
_DIFFERENT = "bold underline yellow"


@dataclass
class Comparison:
    titles: tuple[Text, Text]
    texts: tuple[str, str]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        table = Table(
            box=box.MINIMAL, expand=True, show_edge=False, pad_edge=False, border_style="dim", header_style=""
        )
        for title in self.titles:
            table.add_column(title, ratio=1, overflow="fold", vertical="top")
        left, right = (printable(with_line_feeds(text)).strip("\n").split("\n") for text in self.texts)
        for verb, start, end, other_start, other_end in SequenceMatcher(None, left, right).get_opcodes():
            ours, theirs = "\n".join(left[start:end]), "\n".join(right[other_start:other_end])
            table.add_row(*((Text(ours), Text(theirs)) if verb == "equal" else _marked(ours, theirs)))
        yield table


def _marked(left: str, right: str) -> tuple[Text, Text]:
    ours, theirs = _PIECE.findall(left), _PIECE.findall(right)
    if max(len(ours), len(theirs)) > _MOST_PIECES:
        return Text(left, "yellow"), Text(right, "yellow")
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    texts = Text(), Text()
    for verb, start, end, other_start, other_end in matcher.get_opcodes():
        for text, pieces in zip(texts, (ours[start:end], theirs[other_start:other_end]), strict=True):
            text.append("".join(pieces), "" if verb == "equal" else _DIFFERENT)
    return texts
