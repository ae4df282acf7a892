"""Find the fenced and indented code blocks of a Markdown body."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Span = tuple[int, int]

_FENCE = re.compile(r"\n(?P<before>[ \t>*+\-.)\d]*+)(?P<mark>`{3,}+(?![^\n`]*+`)|~{3,}+)(?P<info>[^\n]*+)")
_DEEP_INDENT = re.compile(r"[ >*+\-.)\d]*?(?: {4}|\t)")
_PARSED_CHARACTERS = 256 * 1024  # the parser needs seconds for a megabyte


def code_blocks(body: str, points: list[int]) -> list[Span]:
    """The code blocks of `body`, exact at least where they hold one of the sorted offsets in `points`.

    Fences at the margin need no parser. What an indent means depends on the lists around it, and does.
    """
    fences, at_margin = _fences(body, points[-1])
    if len(body) > _PARSED_CHARACTERS or (at_margin and not _any_indented(body, points, fences)):
        return fences
    return parsed_blocks(body[: body.find("\n", points[-1]) + 1 or None])


def inside(spans: list[Span], offset: int) -> bool:
    index = bisect_left(spans, (offset + 1, 0))
    return index > 0 and offset < spans[index - 1][1]


def _fences(body: str, last_point: int) -> tuple[list[Span], bool]:
    spans, at_margin = [], True
    opening = None
    for fence in _FENCE.finditer("\n" + body):  # so each match starts at its line's offset in `body`
        if opening is None:
            if fence.start() > last_point:
                break
            opening = fence
            at_margin = at_margin and not fence["before"]
        elif _closes(opening, fence):
            spans.append((opening.start(), fence.end() - 1))
            opening = None
    if opening:
        spans.append((opening.start(), len(body)))
    return spans, at_margin


def _closes(opening: re.Match[str], fence: re.Match[str]) -> bool:
    indent = fence["before"].expandtabs(4)
    if indent.strip(" >" if ">" in opening["before"] else " ") or len(indent) > len(opening["before"]) + 3:
        return False
    return fence["mark"].startswith(opening["mark"]) and not fence["info"].strip(" \t\r")


def _any_indented(body: str, points: list[int], fences: list[Span]) -> bool:
    line_end = -1
    for point in points:
        if point > line_end and not inside(fences, point):
            if _DEEP_INDENT.match(body, body.rfind("\n", 0, point) + 1):
                return True
            line_end = body.find("\n", point) % (len(body) + 1)
    return False


def parsed_blocks(body: str) -> list[Span]:
    starts = [0, *(newline.end() for newline in re.finditer("\n", body)), len(body)]
    blocks = (token.map for token in _parser().parse(body) if token.type in ("fence", "code_block"))
    return [(starts[lines[0]], starts[lines[1]]) for lines in blocks if lines]


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Without HTML, a fence directly under a tag such as <example> is code, as its author meant.
    parser = MarkdownIt("commonmark", {"html": False})
    return parser.disable(["inline", "text_join", "reference"])
