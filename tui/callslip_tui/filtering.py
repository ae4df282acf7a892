"""The filter box: the query language of `callslip list`, with words that may be misspelt."""

import re
from collections.abc import Sequence

from callslip.entries.model import Entry, name_key
from callslip.entries.query import Term, parse_query, select

_WORD = re.compile(r"\w{3,}")
_SHORTEST_FORGIVEN = 4
_TWO_TYPOS_FROM = 8
_MOST_GUESSES = 6


class Filter:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._texts = {e.path: name_key(f"{e.name}\n{e.description}\n{e.when_to_use}") for e in entries}
        self._searched: list[Entry] = []
        self._found: dict[tuple[str, ...], list[Entry]] = {}  # in `_searched`, by the words typed
        self._cut: dict[int, set[str]] = {}
        self._vocabulary: set[str] = set()

    def apply(self, entries: list[Entry], query: str) -> list[Entry]:
        """Those that fit, with matches by name first. Raises UsageError for a term that makes no sense."""
        terms = parse_query(query)
        words = [term.values[0] for term in terms if not (term.field or term.negated)]
        if others := [term for term in terms if term.field or term.negated]:
            entries = select(entries, [Term("status", ("any",)), *others])
        if entries is not self._searched:
            self._searched, self._found = entries, {}
        for count, word in enumerate(words, 1):
            if (so_far := tuple(words[:count])) not in self._found:
                self._found[so_far] = self._holding(entries, [word]) or self._holding(
                    entries, self._guesses(word)
                )
            entries = self._found[so_far]
        return entries

    def _holding(self, entries: list[Entry], spellings: list[str]) -> list[Entry]:
        by_name: list[Entry] = []
        by_description: list[Entry] = []
        for entry in entries if spellings else ():
            text = self._texts[entry.path]
            for spelling in spellings:
                if spelling in text:
                    (by_name if text.index(spelling) < len(entry.name) else by_description).append(entry)
                    break
        return by_name + by_description

    def _guesses(self, word: str) -> list[str]:
        """The nearest words, or starts of words, since this one may be half typed."""
        if len(word) < _SHORTEST_FORGIVEN:
            return []
        return _nearest(word, [*self._starts(len(word)), *self._starts(len(word) + 1)])

    def _starts(self, length: int) -> set[str]:
        if length not in self._cut:
            self._cut[length] = {known[:length] for known in self.prepare()}
        return self._cut[length]

    def prepare(self) -> set[str]:
        """The words that the entries use. It is slow in a large library, so call it ahead of a typo."""
        if not self._vocabulary:
            _nearest("", [])  # imports rapidfuzz
            pieces = {piece for text in self._texts.values() for piece in text.split()}
            self._vocabulary = {word for piece in pieces for word in (piece, *_WORD.findall(piece))}
        return self._vocabulary


def _nearest(word: str, choices: list[str]) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    typos = 1 + (len(word) >= _TWO_TYPOS_FROM)
    near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=typos, limit=None)
    fewest = min((distance for _, distance, _ in near), default=0)
    return sorted({guess for guess, distance, _ in near if distance == fewest})[:_MOST_GUESSES]


def names_status(query: str) -> bool:
    return any(term.field == "status" for term in parse_query(query))
