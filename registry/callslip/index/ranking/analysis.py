"""Index-time analysis: from entries to their postings and profiles.

What an entry yields must not depend on its batch, so sums across words are taken in integers or per entry.
"""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from callslip.entries.model import Entry
from callslip.index.ranking import terms, vectors
from callslip.index.ranking.fields import Fields, dates_of, fields_of, shelf_of
from callslip.index.ranking.topics import topics_by_term

SATURATION = 1.2  # BM25's k1
PAIRED_WORDS = 2000  # how much of a body is kept for finding word pairs
MEMORY_VECTOR_WORDS = 150  # how much of a memory's body counts towards its vector
_UNIT = 1 << 16  # one occurrence at weight 1, in fixed point
_ON_TOPIC = 0.3 * _UNIT  # a word mentioned in passing does not put an entry in its topic
_FIELDS = len(Fields._fields)

Numbers = NDArray[np.int64]


class Profile(NamedTuple):
    """What ranking reads of a candidate; a row of the table `profiles`."""

    id: int
    shelf: str
    label: str  # breaks ties
    importance: int
    day: int  # of a memory's latest date, counted from 1970; 0 if it has none
    vector: bytes
    name: bytes  # these three are strings of `terms.code`
    purpose: bytes
    body: bytes


class Postings(NamedTuple):
    """Which entries of a shelf hold which terms, as three columns."""

    vocabulary: list[str]
    terms: NDArray[np.uint32]  # places in the vocabulary
    ids: NDArray[np.uint32]
    impacts: NDArray[np.uint8]  # the saturated term frequency, in 255ths


class Batch(NamedTuple):
    profiles: list[Profile]
    shelves: dict[str, Postings]


def analyse(documents: Sequence[tuple[Entry, str]]) -> Batch:
    """Analyse entries, each with its id set and beside its visible body."""
    batch = Batch([], {})
    for shelf in sorted({shelf_of(entry) for entry, _ in documents}):
        shelved = [(entry, fields_of(entry, body)) for entry, body in documents if shelf_of(entry) == shelf]
        text = _Text([fields for _, fields in shelved])
        batch.profiles.extend(_profile(*pair, text.codes(place)) for place, pair in enumerate(shelved))
        batch.shelves[shelf] = text.postings([entry.id for entry, _ in shelved])
    return batch


def numbering() -> defaultdict[Any, int]:
    """A mapping that gives each new key the next number."""
    return defaultdict(itertools.count().__next__)


class _Text:
    """Every field of several entries, as one array of term numbers. Each distinct chunk is read once."""

    def __init__(self, entries: list[Fields]) -> None:
        fields = [field for entry in entries for field in entry]
        distinct = numbering()
        every_chunk = itertools.chain.from_iterable(field.chunks for field in fields)
        chunks = np.fromiter(map(distinct.__getitem__, every_chunk), np.int64)
        self._numbers = numbering()
        self._terms, sizes = self._expand(chunks, list(map(_terms_of, distinct)))
        first_chunks = np.cumsum([0, *(len(field.chunks) for field in fields)])
        self._starts = np.concatenate([[0], np.cumsum(sizes)])[first_chunks]
        self._weights = np.array([round(field.weight * _UNIT) for field in fields])
        codes = b"".join(terms.code(term.lstrip()) for term in self._numbers)
        self._codes = np.frombuffer(codes, np.uint16)[self._terms]

    def codes(self, place: int) -> list[bytes]:
        bounds = itertools.pairwise(self._starts[place * _FIELDS : (place + 1) * _FIELDS + 1].tolist())
        return [self._codes[start:end][:PAIRED_WORDS].tobytes() for start, end in bounds]

    def postings(self, ids: list[int]) -> Postings:
        fields = np.repeat(np.arange(len(self._weights)), np.diff(self._starts))
        kept = np.array([term[0] != " " for term in self._numbers], bool)[self._terms]
        found = np.sort((self._terms * len(self._weights) + fields)[kept])
        # A key is a term's number times the number of entries, plus an entry's place.
        keys, counts = _totals(found // _FIELDS, self._weights[found % len(self._weights)])
        topic_keys, topic_counts = self._topics(
            keys[counts >= _ON_TOPIC], counts[counts >= _ON_TOPIC], len(ids)
        )
        numbers, places = np.divmod(np.concatenate([keys, topic_keys]), len(ids))
        frequency = np.concatenate([counts, topic_counts]) / _UNIT
        impacts = np.ceil(255 * frequency / (frequency + SATURATION)).clip(1).astype(np.uint8)
        return Postings(
            list(self._numbers), numbers.astype(np.uint32), np.array(ids, np.uint32)[places], impacts
        )

    def _topics(self, keys: Numbers, counts: Numbers, entries: int) -> tuple[Numbers, Numbers]:
        numbers, places = np.divmod(keys, entries)
        known = topics_by_term()
        topics, sizes = self._expand(
            numbers, [known.get(term, []) + terms.characters(term) for term in self._numbers]
        )
        found = topics * entries + np.repeat(places, sizes)
        order = np.argsort(found)
        return _totals(found[order], np.repeat(counts, sizes)[order])

    def _expand(self, items: Numbers, meanings: Sequence[Sequence[str]]) -> tuple[Numbers, Numbers]:
        """Replace each item by the numbers of the terms in `meanings[item]`; also gives how many each has."""
        flat = np.fromiter(map(self._numbers.__getitem__, itertools.chain.from_iterable(meanings)), np.int64)
        lengths = np.fromiter(map(len, meanings), np.int64)
        sizes = lengths[items]
        shifts = np.cumsum(lengths)[items] - np.cumsum(sizes)
        return flat[np.repeat(shifts, sizes) + np.arange(sizes.sum())], sizes


def _totals(keys: Numbers, values: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct keys of a sorted array, and the sum of each one's values."""
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[starts], np.add.reduceat(values, starts)


@functools.lru_cache(1 << 17)
def _terms_of(chunk: bytes) -> tuple[str, ...]:
    """A chunk's terms. A leading space marks a stop word, which counts only within a word pair."""
    return tuple(
        terms.stem(token) if terms.is_keyword(token) else f" {terms.stem(token)}"
        for token in terms.tokens(chunk)
    )


def _profile(entry: Entry, fields: Fields, codes: list[bytes]) -> Profile:
    shelf = shelf_of(entry)
    told = fields.body.chunks[:MEMORY_VECTOR_WORDS] if shelf != "skill" or not entry.description else []
    vector = _vector(itertools.chain(fields.name.chunks, fields.purpose.chunks, told))
    dates = dates_of(entry) if shelf == "memory" else []
    day = int(np.datetime64(dates[-1]).astype(int)) if dates else 0
    name, purpose, _, extra, body = codes
    if dates:
        body = extra + body  # so that "7 July" is found as a pair
    label = f"{entry.name} {entry.path}".encode(errors="replace").decode()
    return Profile(entry.id, shelf, label, entry.importance, day, vector, name, purpose, body)


def _vector(chunks: Iterable[bytes]) -> bytes:
    counts = Counter(chunks)
    spelt = [
        (row, factor * count**0.5) for chunk, count in counts.items() for row, factor in _spelling(chunk)
    ]
    if not spelt:
        return b""
    rows, factors = zip(*spelt, strict=True)
    table = np.asarray(vectors.table().rows).reshape(-1, vectors.DIMENSIONS)
    total = np.einsum("i,ij->j", np.array(factors), table[list(rows)])
    stored = vectors.CENTRE + vectors.RADIUS * total / np.sqrt(np.square(total).sum())
    return bytes(np.rint(stored).clip(0, 255).astype(np.uint8))


@functools.lru_cache(1 << 15)
def _spelling(chunk: bytes) -> list[tuple[int, float]]:
    table = vectors.table()
    return [
        piece for token in terms.tokens(chunk) if terms.is_keyword(token) for piece in table.spelling(token)
    ]
