"""Ranks one shelf for a prompt, and decides what to load, what to hint at and when to keep silent."""

from __future__ import annotations

import math

from callslip.index.ranking import terms, vectors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence, Set

    from callslip.database import Connection


class Query:
    """What a prompt asks for."""

    def __init__(self, text: str, *, paths: Sequence[str] = (), previous: str = "") -> None:
        if len(text) > 4000:
            text = f"{text[:2000]} {text[-2000:]}"
        self.words = terms.words(text)
        self.keywords = terms.keywords_of(text)


class Ranked:
    """An entry's place in a ranking."""

    def __init__(self, id: int, score: float, terms: list[str]) -> None:
        self.id = id
        self.score = score
        self.terms = terms
        self.verdict = ""
        self.reason = ""


def rank(
    db: Connection,
    shelf: str,
    query: Query,
    *,
    hidden: Set[int],
    size: int,
    boosts: Mapping[int, float] = {},
    limit: int = 10,
) -> list[Ranked]:
    scores: dict[int, float] = {}
    matched: dict[int, list[str]] = {}
    possible = 0.0
    for term, word in {terms.stem(word): word for word in query.keywords}.items():
        rows = db.execute("SELECT id, impact FROM postings WHERE shelf = ? AND term = ?", (shelf, term))
        found = [row for row in rows if row[0] not in hidden]
        idf = math.log(1 + (max(size - len(found), 0) + 10.5) / (len(found) + 0.5))
        possible += idf
        for number, impact in found:
            scores[number] = scores.get(number, 0) + idf * impact / 255
            matched.setdefault(number, []).append(word)
    best = sorted(scores.values(), reverse=True)[: max(20, limit)]
    vector = vectors.table().embed(query.keywords)
    ranked = []
    for number, score in scores.items():
        if score >= best[-1]:
            name, packed = db.execute("SELECT name, vector FROM profiles WHERE id = ?", (number,)).fetchone()
            blend = score / best[0] + 1.5 * max(
                0, vectors.cosine(vector, memoryview(packed).cast("b").tolist())
            )
            ranked.append((-blend * boosts.get(number, 1), name, number))
    results = [Ranked(number, -score, matched[number]) for score, _, number in sorted(ranked)[:limit]]
    for place, result in enumerate(results):
        strength = (result.score - 1) * math.sqrt(scores[result.id] / possible)
        if place < 3 and strength > 0.2:
            result.verdict = "load" if place == 0 and strength > 0.5 else "hint"
        result.reason = f"strength {strength:.2f}, where a hint needs 0.20 and a load 0.50"
    return results
