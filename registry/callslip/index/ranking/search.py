"""Search across shelves, and the passage of an entry that answers a query."""

from collections.abc import Mapping, Set

from callslip.database import Connection
from callslip.index.ranking import terms
from callslip.index.ranking.ranker import Query, Ranked, rank


def search(
    db: Connection,
    shelves: Mapping[str, int],
    text: str,
    *,
    hidden: Set[int],
    boosts: Mapping[int, float],
    limit: int,
) -> list[Ranked]:
    query = Query(text)
    found = [
        result
        for shelf, size in shelves.items()
        for result in rank(db, shelf, query, hidden=hidden, size=size, boosts=boosts, limit=limit)
    ]
    return sorted(found, key=lambda result: -result.score)[:limit]


def best_passage(lines: list[tuple[int, str]], text: str) -> tuple[int, str]:
    wanted = set(map(terms.stem, terms.keywords_of(text)))
    return max(
        lines,
        key=lambda line: len(wanted & set(map(terms.stem, terms.keywords_of(line[1])))),
        default=(1, ""),
    )
