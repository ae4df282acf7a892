"""Static word vectors, read from a mapped file with the standard library alone.

The file, which `registry/build_vectors.py` writes, holds in little-endian order: a 32-byte signature, the
number of word pieces, a hash table of their numbers, where each one's text ends, each row's scale, the rows
as signed bytes, and the texts. A piece that starts a word starts with a space.
"""

from __future__ import annotations

import math
import mmap
import zlib

from callslip.errors import StorageError
from callslip.folders import shipped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

DIMENSIONS = 256
_MAGIC = b"callslip vectors 1\n".ljust(32, b"\0")
_SLOTS = 1 << 16
_LONGEST_PIECE = 16


class Table:
    """The word pieces and their vectors."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise StorageError(f"{path} does not hold Callslip's word vectors; reinstall Callslip")
            self._rest = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[len(_MAGIC) :]
        count = self._take(4).cast("I")[0]
        self._slots = self._take(2 * _SLOTS).cast("H")
        self._ends = self._take(4 * (count + 1)).cast("I")
        self.scales = self._take(4 * count).cast("f")
        self.rows = self._take(DIMENSIONS * count).cast("b")
        self._texts = self._rest

    def _take(self, size: int) -> memoryview:
        taken, self._rest = self._rest[:size], self._rest[size:]
        return taken

    def _find(self, piece: bytes) -> int | None:
        slot = zlib.crc32(piece) % _SLOTS
        while number := self._slots[slot]:
            if self._texts[self._ends[number - 1] : self._ends[number]] == piece:
                return number - 1
            slot = (slot + 1) % _SLOTS
        return None

    def pieces(self, word: str) -> list[int]:
        """The rows that spell `word`, by longest match. Characters that the table lacks are passed over."""
        found = []
        rest = " " + word
        while rest:
            for size in range(min(len(rest), _LONGEST_PIECE), 0, -1):
                if (row := self._find(rest[:size].encode())) is not None:
                    found.append(row)
                    break
            rest = rest[size:]
        return found

    def embed(self, words: Iterable[str]) -> list[float]:
        """The sum of the words' vectors."""
        total = [0.0] * DIMENSIONS
        for word in words:
            for row in self.pieces(word):
                scale = self.scales[row]
                values = self.rows[row * DIMENSIONS : (row + 1) * DIMENSIONS]
                total = [held + scale * value for held, value in zip(total, values, strict=True)]
        return total


_loaded: list[Table] = []


def table() -> Table:
    if not _loaded:
        _loaded.append(Table(shipped("vectors.bin")))
    return _loaded[0]


def cosine(first: Sequence[float], second: Sequence[float]) -> float:
    # math.dist and math.hypot loop in C, several times faster than a dot product written here.
    one, other = math.hypot(*first), math.hypot(*second)
    if not one or not other:
        return 0.0
    return (one * one + other * other - math.dist(first, second) ** 2) / (2 * one * other)
