"""From text to words, and from words to the terms that are indexed."""

from __future__ import annotations

import unicodedata

import Stemmer

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being both but by can could d
    did didn do does doesn doing don each for from had has have having he her here hers him his how i if im
    in into is isn it its just let ll m me my no nor not now of on or our ours please re s she should so some
    such t than that the their them then there these they this those to too us ve very was we were what
    whats when where which while who whom why will with would you your yours""".split()  # noqa: SIM905
)
LONGEST_WORD = 40

_BREAKS = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_stem = Stemmer.Stemmer("english", 0).stemWord


def chunks(text: str) -> list[bytes]:
    """`text` cut at ASCII spaces and punctuation: the quick first step, which leaves little to do."""
    return text.encode(errors="replace").translate(_BREAKS).split()


def runs(chunk: bytes) -> list[str]:
    """The words of a chunk, in their own case; a stretch of Chinese, Japanese or Korean is one."""
    text = chunk.decode()
    if text.isascii():
        return [text]
    spaced = []
    inside = False
    for character in unicodedata.normalize("NFKC", text):
        if is_cjk(character) != inside:
            inside = not inside
            spaced.append(" ")
        spaced.append(character if character.isalnum() or unicodedata.category(character)[0] == "M" else " ")
    return [run for run in "".join(spaced).split() if run[0].isalnum()]


def is_cjk(character: str) -> bool:
    return character >= "\u3040" and (
        character <= "\u9fff"
        or "\uac00" <= character <= "\ud7a3"
        or "\U00020000" <= character <= "\U0003ffff"
    )


def words(text: str) -> list[str]:
    """The lower-cased whole words of `text`, in order. Each CJK character is a word."""
    found: list[str] = []
    for chunk in chunks(text):
        for run in runs(chunk):
            if is_cjk(run[0]):
                found.extend(run)
            else:
                found.append(run.lower())
    return found


def keywords(chunk: bytes) -> list[str]:
    """What a chunk is matched by: its words but for stop words, an identifier's parts, CJK pairs."""
    found = []
    for run in runs(chunk):
        if is_cjk(run[0]):
            found += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
        elif len(run) <= LONGEST_WORD:
            found += [word for word in map(str.lower, (run, *_humps(run))) if word not in STOP_WORDS]
    return found


def stem(keyword: str) -> str:
    return _stem(keyword)  # type: ignore[no-any-return]


def keywords_of(text: str) -> list[str]:
    return [keyword for chunk in chunks(text) for keyword in keywords(chunk)]


def _humps(word: str) -> list[str]:
    """The parts of `getHTTPResponse`; none for a plain word."""
    if word[1:].islower() or word.isupper() or word.isdigit():
        return []
    starts = [
        at
        for at in range(1, len(word))
        if word[at].isupper()
        and (word[at - 1].islower() or (word[at + 1 : at + 3].islower() and word[at + 2 :]))
    ]
    parts = [word[start:end] for start, end in zip([0, *starts], [*starts, len(word)], strict=True)]
    return [part for part in parts if len(part) > 1] if starts else []
