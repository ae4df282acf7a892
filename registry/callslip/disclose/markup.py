"""The markers around what an agent is given, and keeping entries' text from forging them."""

from __future__ import annotations

# Ours, and those in which the hosts wrap a hook's text.
_RESERVED = ("callslip", "system-reminder", "hook_context")
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)])


def size(text: str) -> int:
    """Budgets are in UTF-8 bytes."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def inert(text: str) -> str:
    """The text without control characters, and with anything that looks like a marker escaped."""
    first, *pieces = text.translate(_CONTROLS).split("<")
    return first + "".join(("&lt;" if _opens_marker(piece) else "<") + piece for piece in pieces)


def _opens_marker(piece: str) -> bool:
    start = piece.lstrip(" \t\n/!-")[:64]
    if not start.isascii():
        start = "".join(filter(str.isprintable, start))
    return start.lower().startswith(_RESERVED)


def one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def wrap(tag: str, text: str, **attributes: str) -> str:
    """Put markers around text that is already inert."""
    written = "".join(f' {name}="{_quoted(value)}"' for name, value in attributes.items() if value)
    return f"<callslip-{tag}{written}>\n{text}\n</callslip-{tag}>\n"


def _quoted(value: str) -> str:
    line = value.translate(_CONTROLS).replace("\n", " ")
    return line.replace('"', "&quot;").replace("<", "&lt;").replace(">", "&gt;")


def shorten(text: str, limit: int) -> str:
    """At most `limit` bytes, cut at a word if one ends nearby, with an ellipsis to show the cut."""
    if size(text) <= limit:
        return text
    kept = text.encode(errors="replace")[: max(limit - 3, 0)].decode(errors="ignore")
    if (space := kept.rfind(" ")) > len(kept) * 0.7:
        kept = kept[:space]
    return kept.rstrip(" ,;:.") + "…"


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count} {noun[:-1]}ies" if noun.endswith("ry") else f"{count} {noun}s"
