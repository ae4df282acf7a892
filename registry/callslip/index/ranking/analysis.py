"""Index-time analysis: each entry's weighted terms and its vector."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from callslip.entries.model import BY_MATCH, Entry
from callslip.index.ranking import terms, vectors


@dataclass
class Batch:
    entries: list[tuple[int, str, str, bytes]]
    terms: list[dict[str, int]]


def shelf_of(entry: Entry) -> str:
    if entry.kind == "rule" and entry.activation != BY_MATCH:
        return "rule"
    return "memory" if entry.kind == "memory" else "skill"


def analyse(documents: Sequence[tuple[Entry, str]]) -> Batch:
    batch = Batch([], [])
    for entry, body in documents:
        about = f"{entry.description} {entry.when_to_use}"
        counts: dict[str, float] = {}
        for text, weight, length in ((entry.name, 3, 3), (about, 1, 40), (body[:8000], 0.15, 600)):
            chunks = terms.chunks(text)
            for chunk, count in Counter(chunks).items():
                for term in map(terms.stem, terms.keywords(chunk)):
                    counts[term] = counts.get(term, 0) + count * weight / (0.25 + 0.75 * len(chunks) / length)
        vector = np.array(vectors.table().embed(terms.keywords_of(f"{entry.name} {about}")))
        packed = np.rint(vector * 127 / (np.abs(vector).max() or 1)).astype(np.int8).tobytes()
        batch.entries.append((entry.id, shelf_of(entry), entry.name, packed))
        batch.terms.append({term: max(1, int(255 * count / (count + 1.2))) for term, count in counts.items()})
    return batch
