"""Guess which Windows code page a file that is not UTF-8 was saved in."""

import re

_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_CYRILLIC_WORD = re.compile(rb"[\xc0-\xff\xa8]?[\xe0-\xff\xb8\xb3\xba\xbf]+")
_SAMPLE_BYTES = 64 * 1024

# What nearly all non-ASCII characters look like when the guess is right. Korean bytes also decode as
# Chinese, while only some Chinese ones decode as Hangul, so Korean is tried first.
_PUNCTUATION = "\u2010-\u2026\u3000-\u303f\uff01-\uff5e"
_SCRIPTS = (
    ("cp949", "euc-kr", re.compile(f"[\uac00-\ud7a3{_PUNCTUATION}]")),
    ("gb18030", "gb2312", re.compile(f"[\u4e00-\u9fff{_PUNCTUATION}]")),
    ("cp932", "shift-jis", re.compile(f"[\u3040-\u30ff\u4e00-\u9fff{_PUNCTUATION}]")),
    ("cp950", "big5", re.compile(f"[\u4e00-\u9fff{_PUNCTUATION}]")),
)


def is_mostly_utf8(data: bytes) -> bool:
    text = data.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    return _count_non_ascii(text) - stray >= stray


def guess_encoding(data: bytes) -> str:
    """An encoding that reads all of `data`, and writes the same bytes back."""
    return next(encoding for encoding in _candidates(data[:_SAMPLE_BYTES]) if _round_trips(data, encoding))


def _candidates(sample: bytes) -> list[str]:
    runs = _HIGH_RUN.findall(sample)
    found = []
    lengths = [len(run) for run in runs]
    if max(lengths, default=0) >= 4 and sum(lengths) >= 2 * len(
        runs
    ):  # Western accents come in ones and twos
        if sum(1 for run in runs if _CYRILLIC_WORD.fullmatch(run)) > 0.7 * len(runs):
            found.append("cp1251")
        for encoding, common_part, script in _SCRIPTS:
            text = sample.decode(common_part, "replace")
            if len(script.findall(text)) > 0.9 * _count_non_ascii(text):
                found.append(encoding)
    return [*found, "cp1252", "latin-1"]


def _count_non_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _round_trips(data: bytes, encoding: str) -> bool:
    try:
        return data.decode(encoding).encode(encoding) == data
    except UnicodeError:
        return False
