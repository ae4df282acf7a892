"""Tells the request in a prompt from the logs, code and data pasted beside it."""

from __future__ import annotations

from callslip.index.ranking.terms import is_cjk, words
from callslip.index.ranking.wordlists import STOP_WORDS

_FENCES = ("```", "~~~")
_PUNCTUATION = ".,;:!?'\"()`*“”‘’…"
_LIST_MARKS = ("- ", "* ", "• ")


def request_of(prompt: str) -> str:
    """The paragraphs of a prompt that a person wrote; if none looks so, its first and last lines that do."""
    lines = prompt.strip("\n").splitlines()
    if len(lines) < 4 and not any(line.startswith(_FENCES) for line in lines):
        return prompt
    paragraphs = _paragraphs(lines)
    kept = [line for paragraph in paragraphs if _is_written(paragraph) for line in paragraph]
    if paragraphs and not kept:
        # With no blank line to set it apart, the request stands first or last.
        kept = [line for line in dict.fromkeys((paragraphs[0][0], paragraphs[-1][-1])) if _is_prose(line)]
    return "\n".join(kept)


def _paragraphs(lines: list[str]) -> list[list[str]]:
    """The runs of lines between blank lines, without fenced blocks."""
    found: list[list[str]] = [[]]
    fenced = False
    for line in lines:
        fence = line.lstrip().startswith(_FENCES) and line.count("```") < 2
        fenced ^= fence
        if fence or fenced or not line.strip():
            found.append([])
        else:
            found[-1].append(line)
    return [paragraph for paragraph in found if paragraph]


def _is_written(paragraph: list[str]) -> bool:
    if len(paragraph) == 1:
        return _is_prose(paragraph[0], share=0.5)
    if 2 * sum(map(_is_prose, paragraph)) <= len(paragraph):
        return False
    # Logs can be made of plain words too, but unlike sentences they have few small ones.
    said = words(" ".join(paragraph))
    small = sum(word in STOP_WORDS or is_cjk(word[0]) for word in said)
    return small >= 0.15 * len(said) or any(line.lstrip().startswith(_LIST_MARKS) for line in paragraph)


def _is_prose(line: str, share: float = 0.7) -> bool:
    if line.lstrip().startswith(_LIST_MARKS):
        line = line.lstrip()[2:]
    if line.startswith(("  ", "+", ">", "|", "<", "{", "[", "$ ")) or "\t" in line or "   " in line.rstrip():
        return False
    if not line.isascii() and 4 * sum(map(is_cjk, line)) >= len(line):
        return True
    parts = line.split()
    plain = sum(part.strip(_PUNCTUATION).replace("'", "").replace("-", "").isalpha() for part in parts)
    return plain >= share * len(parts)
